//! The JSON that Competitive Companion posts for each problem.

use anyhow::Result;
use serde::Deserialize;

use crate::problem::{FileName, Page, Sample, one_line};

const LONGEST_TITLE: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    name: String,
    group: Option<String>,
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
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

impl Message {
    /// The title, fit for a terminal.
    pub fn title(&self) -> String {
        one_line(&self.name).chars().take(LONGEST_TITLE).collect()
    }

    /// Whether the contestant downloads an input and uploads the output, as in Hacker Cup.
    pub fn is_run_at_home(&self) -> bool {
        (self.input.as_ref()).is_some_and(|stream| stream.r#type == "regex")
    }

    /// The files that stand for standard input and output, or why one's name is refused.
    pub fn files(&self) -> [Option<Result<FileName>>; 2] {
        [&self.input, &self.output].map(|stream| {
            let stream = stream
                .as_ref()
                .filter(|stream| stream.r#type == "file" && !self.is_run_at_home())?;
            Some(stream.file_name.as_deref().unwrap_or_default().parse())
        })
    }

    /// A limit that no setting could hold, such as zero, counts as not given.
    pub fn into_page(self) -> Page {
        let [input_file, output_file] = self.files().map(|file| file?.ok());
        Page {
            input_file,
            output_file,
            title: Some(self.title()),
            group: self
                .group
                .map(|group| group.chars().take(LONGEST_TITLE).collect()),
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
