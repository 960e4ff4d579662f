//! Cases that another tool's file lists one by one, and may hold the text of.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::files;

/// In characters, each of which may take four of the 255 bytes of a file's name.
const LONGEST_NAME: usize = 50;

#[derive(Clone, Debug)]
pub struct ListedCase {
    /// Fit for a file's name, and no other case's.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// An input or an answer.
pub(super) enum Text {
    File(PathBuf),
    Inline(String),
}

#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// The file that lists them.
    pub file: PathBuf,
    /// The other files and folders that decide which cases there are.
    pub sources: Vec<PathBuf>,
    cases: Vec<ListedCase>,
    /// In lower case, as some file systems would see them.
    names: HashSet<String>,
    /// A program reads a file, so each inline text gets one in this folder of our own.
    folder: PathBuf,
    inline: Vec<(PathBuf, String)>,
}

impl Listed {
    pub(super) fn new(file: &Path, folder: &Path) -> Self {
        Self {
            file: file.to_owned(),
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    /// Adds a case, and returns the path of its input. Without a name it goes by its number.
    pub(super) fn add(&mut self, name: Option<&str>, input: Text, answer: Option<Text>) -> PathBuf {
        let number = self.cases.len() + 1;
        let is_plain = |letter: char| !letter.is_control() && !r#"/\:*?"<>|"#.contains(letter);
        let letters = name.unwrap_or_default().trim().trim_matches('.').chars();
        let mut name: String = (letters.take(LONGEST_NAME))
            .map(|letter| if is_plain(letter) { letter } else { '_' })
            .collect();
        if name.is_empty() {
            name = number.to_string();
        }
        while !self.names.insert(name.to_lowercase()) {
            name = format!("{name}-{number}");
        }
        let mut path_of = |text, extension| match text {
            Text::File(path) => path,
            Text::Inline(text) => {
                let path = self.folder.join(format!("{name}.{extension}"));
                self.inline.push((path.clone(), text));
                path
            }
        };
        let input = path_of(input, "in");
        let answer = answer.map(|answer| path_of(answer, "out"));
        self.cases.push(ListedCase {
            name,
            input: input.clone(),
            answer,
        });
        input
    }

    /// The cases, once each has its files.
    pub fn cases(&self) -> Result<&[ListedCase]> {
        for (path, text) in &self.inline {
            if !fs::read(path).is_ok_and(|known| known == text.as_bytes()) {
                files::write_atomically(path, text.as_bytes())?;
            }
        }
        Ok(&self.cases)
    }
}
