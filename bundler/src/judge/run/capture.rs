//! Keeping a stream of any length: its two ends in memory, and the whole in a file.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

/// Bytes kept in memory at each end.
const KEPT: usize = 4096;
/// No limit stops a program that writes here for ever, so the file takes no more than this.
const LARGEST_FILE: u64 = 256 << 20;

/// What was written. A failure to write the file only loses the file.
pub struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    length: u64,
    path: PathBuf,
    /// Made at the first byte.
    file: Option<BufWriter<File>>,
    room: u64,
}

impl Capture {
    pub fn new(path: PathBuf) -> Self {
        Self {
            head: Vec::new(),
            tail: VecDeque::new(),
            length: 0,
            path,
            file: None,
            room: LARGEST_FILE,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.length == 0 && !bytes.is_empty() {
            self.file = File::create(&self.path).ok().map(BufWriter::new);
        }
        let room = self.room.saturating_sub(self.length);
        if let Some(file) = &mut self.file {
            let _ = file.write_all(&bytes[..bytes.len().min(room as usize)]);
        }
        self.length += bytes.len() as u64;

        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(rest);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
    }

    /// Completes the file, and returns the start and the end; a panic's message is at the end.
    pub fn finish(&mut self) -> String {
        let tail = self.tail.make_contiguous();
        if let Some(mut file) = self.file.take()
            && let excess @ 1.. = self.length.saturating_sub(self.room)
        {
            let end = &tail[tail.len().saturating_sub(excess as usize)..];
            let _ = file.write_all(end);
            if let lost @ 1.. = excess - end.len() as u64 {
                let _ = writeln!(
                    file,
                    "\n({lost} bytes before the last {KEPT} were not kept)"
                );
            }
        }
        String::from_utf8_lossy(&[&self.head, &*tail].concat()).into_owned()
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The ends and the file of a long text.
    fn captured(room: u64) -> [String; 2] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        let mut capture = Capture::new(path.clone());
        capture.room = room;
        assert!(!path.exists());
        for part in [&b"first"[..], &[b'x'; 3 * KEPT], b"last"] {
            capture.push(part);
        }
        [capture.finish(), std::fs::read_to_string(path).unwrap()]
    }

    #[test]
    fn both_ends_are_in_memory_and_all_is_in_the_file() {
        for room in [LARGEST_FILE, 3 * KEPT as u64] {
            let [ends, file] = captured(room);
            assert!(ends.starts_with("firstxx") && ends.ends_with("xxlast"));
            assert_eq!(ends.len(), 2 * KEPT);
            assert_eq!(file, format!("first{}last", "x".repeat(3 * KEPT)));
        }
    }

    #[test]
    fn a_full_file_keeps_the_end_and_says_what_it_lacks() {
        let [_, file] = captured(9);
        let end = format!("last\n({} bytes before the last", 2 * KEPT);
        assert!(file.starts_with("firstx") && file.contains(&end), "{file}");
    }
}
