//! What a problem's web page says. All of it is a stranger's text, and is kept as text.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use toml_edit::Value;

use super::{Judge, MemorySize, Settings, TimeSpan, files};

/// The facts that a new problem starts with.
#[derive(Debug, Default)]
pub struct Page {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<TimeSpan>,
    pub memory_limit: Option<MemorySize>,
    pub interactive: bool,
    pub samples: Vec<Sample>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Page {
    /// Whether `settings` are those of this problem. The title counts as well as the address,
    /// because some contests put all their problems on one page.
    pub(super) fn is_described_by(&self, settings: &Settings) -> bool {
        match &settings.title {
            Some(_) => settings.title == self.title && settings.url == self.url,
            None => settings.url.is_some() && settings.url == self.url,
        }
    }

    /// The comment that opens the solution.
    pub(super) fn heading(&self) -> String {
        let lines = self.title.iter().chain(&self.url);
        let comment: String = lines
            .map(|text| format!("// {}\n", one_line(text)))
            .collect();
        if comment.is_empty() {
            comment
        } else {
            comment + "\n"
        }
    }

    /// The entries of its `problem.toml`.
    pub(super) fn settings(
        &self,
        judge: Option<&Judge>,
    ) -> impl Iterator<Item = (&'static str, Value)> {
        let texts = [
            ("title", self.title.clone()),
            ("url", self.url.clone()),
            ("judge", judge.map(|judge| judge.id.clone())),
            ("time-limit", self.time_limit.map(|limit| limit.to_string())),
            (
                "memory-limit",
                self.memory_limit.map(|limit| limit.to_string()),
            ),
        ];
        let texts = texts
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?.into())));
        texts.chain(self.interactive.then(|| ("interactive", true.into())))
    }

    /// Saves the samples that `folder` lacks as `sample-N.in` and `.out`, and counts them.
    /// A sample is known by its input, so a corrected answer stays corrected.
    pub(super) fn save_samples(&self, folder: &Path) -> Result<usize> {
        let path = |number: usize, extension| folder.join(format!("sample-{number}.{extension}"));
        let is_taken = |number| {
            ["in", "out", "ans"]
                .iter()
                .any(|end| path(number, *end).exists())
        };
        let mut known = Vec::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with("sample-") && name.ends_with(".in") {
                known.extend(files::read_text(&entry.path()).ok().flatten());
            }
        }
        let is_known = |sample: &&Sample| {
            known
                .iter()
                .any(|input| input.lines().eq(sample.input.lines()))
        };
        let fresh: Vec<_> = self
            .samples
            .iter()
            .filter(|sample| !is_known(sample))
            .collect();
        let free_numbers = (1..).filter(|&number| !is_taken(number));
        for (sample, number) in fresh.iter().zip(free_numbers) {
            // The answer comes first, so that a watcher never finds an input without it.
            files::create_new(&path(number, "out"), sample.output.as_bytes())?;
            files::create_new(&path(number, "in"), sample.input.as_bytes())?;
        }
        Ok(fresh.len())
    }
}

/// `text` without what could end a comment line, drive a terminal or reorder the text around it.
pub fn one_line(text: &str) -> String {
    let is_break = |letter: char| {
        letter.is_control()
            || letter.is_whitespace()
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let words = text.split(is_break).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
