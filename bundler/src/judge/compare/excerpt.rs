//! The text around a difference.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// Bytes read on each side of a difference: more than a screen is wide.
const CONTEXT: u64 = 1024;
/// The most bytes of a difference itself that are read.
const FOCUS: u64 = 4096;
/// How much is left in focus of a start that two long tokens share.
const SHARED_START: usize = 20;

/// A token or a gap, and its line.
#[derive(Debug)]
pub struct Excerpt {
    /// Counted from 1.
    pub line: u64,
    /// Absent on the first line, and when it starts too far back.
    pub previous_line: Option<Vec<u8>>,
    pub before: Vec<u8>,
    /// Empty for the end of the file, or for a gap that is missing.
    pub focus: Vec<u8>,
    pub after: Vec<u8>,
}

impl Excerpt {
    pub(super) fn read(
        mut file: impl Read + Seek,
        line: u64,
        focus: Range<u64>,
    ) -> io::Result<Self> {
        let mut read = |range: Range<u64>| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(range.start))?;
            (&mut file)
                .take(range.end - range.start)
                .read_to_end(&mut bytes)?;
            io::Result::Ok(bytes)
        };
        let is_newline = |&byte: &u8| byte == b'\n';
        let earlier = read(focus.start.saturating_sub(CONTEXT)..focus.start)?;
        let mut earlier = earlier.rsplit(is_newline).map(<[u8]>::to_vec);
        let (before, previous_line) = (earlier.next().unwrap_or_default(), earlier.next());
        let is_whole = focus.start <= CONTEXT || earlier.next().is_some();
        let mut after = read(focus.end..focus.end + CONTEXT)?;
        after.truncate(after.iter().position(is_newline).unwrap_or(after.len()));
        Ok(Self {
            line,
            previous_line: previous_line.filter(|_| is_whole),
            before,
            focus: read(focus.start..focus.end.min(focus.start + FOCUS))?,
            after,
        })
    }

    /// Moves a long start that both share out of focus, so that the difference stays in view.
    pub(super) fn align(left: &mut Self, right: &mut Self) {
        let pairs = left.focus.iter().zip(&right.focus);
        let shared = pairs
            .take_while(|(left, right)| left == right && **left != b'\n')
            .count();
        let starts_character = |&at: &usize| left.focus[at] & 0xc0 != 0x80;
        let moved = (0..shared.saturating_sub(SHARED_START))
            .rfind(starts_character)
            .unwrap_or(0);
        for excerpt in [left, right] {
            excerpt.before.extend(excerpt.focus.drain(..moved));
        }
    }
}
