//! What `init` has written into `engine/`, by which a later one tells the user's lines from its own.

use std::collections::BTreeMap;
use std::fmt;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Where a workspace keeps its record.
pub const RECORD: &str = "engine/.written";

/// The crate's root, where the user's lines may stand anywhere.
pub const ROOT: &str = "engine/src/lib.rs";

/// The files of one engine, by their paths.
#[derive(Debug, PartialEq)]
pub struct Record(pub BTreeMap<String, Written>);

/// How many lines a file had, and a hash of each line for the [`ROOT`], or else of them all.
#[derive(Debug, PartialEq)]
pub struct Written {
    lines: usize,
    hashes: Vec<u64>,
}

/// FNV-1a, which no later compiler changes.
fn hash(lines: &[&str]) -> u64 {
    let bytes = lines.iter().flat_map(|line| line.bytes().chain(*b"\n"));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Written {
    pub fn of(path: &str, text: &str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let hashes = match path {
            ROOT => lines.chunks(1).map(hash).collect(),
            _ => vec![hash(&lines)],
        };
        let lines = lines.len();
        Self { lines, hashes }
    }

    /// The lines that the user has added to what is now `text`; `None` if there is any other edit.
    /// They may stand anywhere in the root, and at the end of another file.
    pub fn additions<'t>(&self, path: &str, text: &'t str) -> Option<Vec<&'t str>> {
        let lines: Vec<_> = text.lines().collect();
        if path != ROOT {
            let (own, added) = lines.split_at_checked(self.lines)?;
            return (self.hashes == [hash(own)]).then(|| added.to_vec());
        }
        let edits =
            capture_diff_slices(Algorithm::Myers, &self.hashes, &Self::of(path, text).hashes);
        let mut added = Vec::new();
        let mut lost = Vec::new();
        for (tag, old, new) in edits.iter().map(|edit| edit.as_tag_tuple()) {
            if tag != DiffTag::Equal {
                added.extend(&lines[new]);
                lost.extend(
                    old.filter(|&line| line >= HEAD_LINES)
                        .map(|line| self.hashes[line]),
                );
            }
        }
        // A line that has only moved, as when rustfmt sorts the modules, is no edit.
        for lost in lost.into_iter().filter(|&lost| lost != hash(&[""])) {
            added.remove(added.iter().position(|&line| hash(&[line]) == lost)?);
        }
        Some(added)
    }
}

/// The root starts with a comment this long, which the user may well replace.
const HEAD_LINES: usize = 2;

impl Record {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let entry = |&(path, text): &(&str, &str)| (path.to_owned(), Written::of(path, text));
        Self(files.iter().map(entry).collect())
    }

    /// Lines that are no entry are passed over, and so is one that names a file elsewhere.
    pub fn parse(text: &str) -> Self {
        let entry = |line: &str| {
            let mut words = line.split_whitespace();
            let is_plain =
                |part: &str| !part.is_empty() && part != ".." && !part.contains(['\\', ':']);
            let path = words.next()?;
            let lines = words.next()?.parse().ok()?;
            let hashes = words.map(|word| u64::from_str_radix(word, 16).ok());
            let hashes = hashes.collect::<Option<_>>()?;
            (path.starts_with("engine/") && path.split('/').all(is_plain))
                .then(|| (path.to_owned(), Written { lines, hashes }))
        };
        Self(text.lines().filter_map(entry).collect())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "# What `cargo solo init` wrote. By this it tells your edits from its own lines."
        )?;
        for (path, written) in &self.0 {
            write!(out, "{path} {}", written.lines)?;
            for hash in &written.hashes {
                write!(out, " {hash:x}")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
