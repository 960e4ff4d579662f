//! The JSON that Competitive Companion posts for each problem.

use serde::Deserialize;

use crate::project::{Page, Sample, one_line};

const LONGEST_TITLE: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes, by which judges mean MiB.
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    #[serde(default)]
    pub batch: Batch,
}

/// The problems that one click sends.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Debug, Deserialize)]
struct Stream {
    r#type: String,
}

impl Message {
    /// The title, fit for a terminal.
    pub fn title(&self) -> String {
        one_line(&self.name).chars().take(LONGEST_TITLE).collect()
    }

    pub fn uses_files(&self) -> bool {
        let mut streams = self.input.iter().chain(&self.output);
        streams.any(|stream| !["stdin", "stdout"].contains(&&*stream.r#type))
    }

    /// A limit that no setting could hold, such as zero, counts as not given.
    pub fn into_page(self) -> Page {
        Page {
            title: Some(self.title()),
            url: self.url.filter(|url| !url.is_empty()),
            time_limit: self
                .time_limit
                .and_then(|limit| format!("{limit:.0}ms").parse().ok()),
            memory_limit: self
                .memory_limit
                .and_then(|limit| format!("{limit}MiB").parse().ok()),
            interactive: self.interactive == Some(true),
            samples: self.tests,
        }
    }
}
