//! Saving a page's samples beside those that were saved, and perhaps edited, before.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::support::files;

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// A saved sample's file that says otherwise than the page. It is left as it is.
#[derive(Debug)]
pub struct Mismatch {
    pub path: PathBuf,
    pub saved: String,
    pub sent: String,
    /// For an input, the new file that holds the page's; `None` for an answer.
    pub successor: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Saved {
    /// How many samples were added, or got their answer back.
    pub new: usize,
    pub mismatches: Vec<Mismatch>,
}

/// Saves the samples that `folder` lacks as `sample-N.in` and `.out`. A sample is known by its input.
pub fn save(samples: &[Sample], folder: &Path) -> Result<Saved> {
    let path = |number: usize| folder.join(format!("sample-{number}.in"));
    let is_taken = |number| {
        ["in", "out", "ans"]
            .iter()
            .any(|end| path(number).with_extension(end).exists())
    };
    let known = saved_inputs(folder)?;
    let mut saved = Saved::default();
    for (sample, position) in samples.iter().zip(1..) {
        if let Some((input, _)) = known.iter().find(|(_, text)| is_same(text, &sample.input)) {
            // A page may show several right answers to one input.
            let is_offered = |answer: &str| {
                (samples.iter())
                    .any(|other| other.input == sample.input && is_same(&other.output, answer))
            };
            match ["ans", "out"]
                .iter()
                .find_map(|end| read(input.with_extension(end)))
            {
                Some((_, answer)) if is_offered(&answer) => {}
                Some((path, answer)) => saved.mismatches.push(Mismatch {
                    path,
                    saved: answer,
                    sent: sample.output.clone(),
                    successor: None,
                }),
                None => {
                    let answer = input.with_extension("out");
                    saved.new += usize::from(files::create_new(&answer, sample.output.as_bytes())?);
                }
            }
            continue;
        }
        let input = path((1..).find(|&number| !is_taken(number)).unwrap_or(position));
        // The answer comes first, so that a watcher never finds an input without it.
        files::create_new(&input.with_extension("out"), sample.output.as_bytes())?;
        files::create_new(&input, sample.input.as_bytes())?;
        saved.new += 1;
        let is_withdrawn = |text| !samples.iter().any(|sample| is_same(text, &sample.input));
        let former = known
            .iter()
            .find(|(old, text)| *old == path(position) && is_withdrawn(text));
        saved.mismatches.extend(former.map(|(path, text)| Mismatch {
            path: path.clone(),
            saved: text.clone(),
            sent: sample.input.clone(),
            successor: Some(input),
        }));
    }
    Ok(saved)
}

fn saved_inputs(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let failed = || format!("cannot read the folder {}", files::shown(folder));
    let mut inputs = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(failed)? {
        let entry = entry.with_context(failed)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("sample-") && name.ends_with(".in") {
            inputs.extend(read(entry.path()));
        }
    }
    inputs.sort();
    Ok(inputs)
}

fn read(path: PathBuf) -> Option<(PathBuf, String)> {
    let text = files::read_text(&path).ok()??;
    Some((path, text))
}

/// Whether two texts differ only in what an editor changes on saving.
fn is_same(left: &str, right: &str) -> bool {
    let lines = |text| str::trim_end(text).lines().map(str::trim_end);
    lines(left).eq(lines(right))
}
