//! Reads a case file: a header of expectations, then a project.

use std::collections::BTreeSet;
use std::fmt;

/// A project with a binary `app`, and what bundling it must give.
#[derive(Debug, Default)]
pub struct Case<'a> {
    /// Added to every mode's.
    pub flags: Vec<&'a str>,
    pub modes: Vec<Mode<'a>>,
    pub absent: Vec<&'a str>,
    pub present: Vec<&'a str>,
    pub warnings: Vec<Message<'a>>,
    pub error: Option<Message<'a>>,
    pub files: &'a str,
}

/// One way to bundle a case.
#[derive(Debug)]
pub struct Mode<'a> {
    pub flags: BTreeSet<&'a str>,
    pub arguments: &'a str,
    pub max_bytes: Option<usize>,
}

/// The pieces that one warning or error must hold.
#[derive(Debug)]
pub struct Message<'a> {
    place: &'a str,
    texts: Vec<&'a str>,
}

impl<'a> Case<'a> {
    pub fn parse(name: &str, text: &'a str) -> Result<Self, String> {
        let (header, files) = text.split_at(text.find("//- /").ok_or("the case has no files")?);
        let mut case = Self {
            files,
            ..Self::default()
        };
        case.mode("");
        case.mode("--minify --squeeze");
        if name.starts_with("shake-") {
            case.mode("--no-shake");
        }
        let lines = header.lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            case.read(line)
                .ok_or_else(|| format!("cannot read the header line `{line}`"))?;
        }
        Ok(case)
    }

    fn read(&mut self, line: &'a str) -> Option<()> {
        let (key, value) = line.split_once(": ")?;
        match key {
            "flags" => self.flags.extend(value.split_whitespace()),
            // It only keeps the case from being tried in memory.
            "needs" => {}
            "absent" => self.absent.extend(value.split_whitespace()),
            "present" => self.present.extend(value.split_whitespace()),
            "warning" => self.warnings.push(Message::parse(value)?),
            "error" if self.error.is_none() => self.error = Some(Message::parse(value)?),
            "max-bytes" => {
                let (bytes, arguments) = value.split_once(' ').unwrap_or((value, ""));
                self.mode(arguments).max_bytes = Some(bytes.parse().ok()?);
            }
            _ => return None,
        }
        Some(())
    }

    /// The mode with these arguments, which is added if it is new.
    fn mode(&mut self, arguments: &'a str) -> &mut Mode<'a> {
        let flags = arguments.split_whitespace().collect();
        let known = self.modes.iter().position(|mode| mode.flags == flags);
        let index = known.unwrap_or_else(|| {
            self.modes.push(Mode {
                flags,
                arguments,
                max_bytes: None,
            });
            self.modes.len() - 1
        });
        &mut self.modes[index]
    }
}

impl<'a> Message<'a> {
    fn parse(value: &'a str) -> Option<Self> {
        let (place, text) = value.split_once(": ")?;
        let texts = text.split(" ... ").collect();
        Some(Self { place, texts })
    }

    pub fn is_in(&self, said: &str) -> bool {
        let said = said.replace('\\', "/");
        // Neither `algo/src/lib.rs:1` nor `src/lib.rs:12` is the place `src/lib.rs:1`.
        let is_placed = said.match_indices(self.place).any(|(at, place)| {
            !said[..at].ends_with('/') && !said[at + place.len()..].starts_with(char::is_numeric)
        });
        is_placed && self.texts.iter().all(|text| said.contains(text))
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.texts.join(" ... "))
    }
}
