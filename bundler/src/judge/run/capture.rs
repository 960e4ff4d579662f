//! Keeping the two ends of a stream of any length.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};

/// Bytes kept at each end.
const KEPT: usize = 4096;

/// The start and the end of what was written; a panic's message is at the end.
#[derive(Debug, Default)]
pub struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    skipped: u64,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(rest);
        let excess = self.tail.len().saturating_sub(KEPT);
        self.tail.drain(..excess);
        self.skipped += excess as u64;
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.head.clone();
        if self.skipped > 0 {
            bytes.extend(format!("\n... {} bytes left out ...\n", self.skipped).bytes());
        }
        bytes.extend(&self.tail);
        out.write_str(&String::from_utf8_lossy(&bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_and_counts_the_middle() {
        let mut capture = Capture::default();
        capture.push(b"first");
        assert_eq!(capture.to_string(), "first");
        capture.push(&[b'x'; 3 * KEPT]);
        capture.push(b"last");
        let text = capture.to_string();
        assert!(text.starts_with("firstxx") && text.ends_with("xxlast"));
        assert!(text.contains(&format!("... {} bytes left out", KEPT + 9)));
    }
}
