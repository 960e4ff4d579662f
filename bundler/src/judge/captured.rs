//! What went into a program or came out of it. It stays in a file, since it may be of any length.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scores::Digest;

/// Bytes read at either end.
const BLOCK: u64 = 1 << 16;

/// A file that may not exist yet, which counts as empty. A scratch file goes with its last clone.
#[derive(Clone, Debug)]
pub struct CapturedFile(Arc<Held>);

#[derive(Debug)]
struct Held {
    path: PathBuf,
    origin: Option<PathBuf>,
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.origin.as_ref() != Some(&self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The first and the last lines of a stream, without their line ends.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Ends {
    pub first: Vec<Vec<u8>>,
    /// Whether the last of `first` goes on.
    pub is_cut: bool,
    pub left_out: u64,
    pub last: Vec<Vec<u8>>,
}

impl CapturedFile {
    /// One of the user's files, or else a scratch file; `origin` is the user's that it stands for.
    pub(super) fn new(path: PathBuf, origin: Option<PathBuf>) -> Self {
        Self(Arc::new(Held { path, origin }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The user's own file with this text, if there is one.
    pub fn origin(&self) -> Option<&Path> {
        self.0.origin.as_deref()
    }

    pub fn length(&self) -> u64 {
        fs::metadata(self.path()).map_or(0, |file| file.len())
    }

    pub(super) fn unless_empty(self) -> Option<Self> {
        (self.length() > 0).then_some(self)
    }

    /// The first 64 KiB as text.
    pub fn start(&self) -> String {
        String::from_utf8_lossy(&self.block(0).unwrap_or_default()).into_owned()
    }

    /// The last 64 KiB as text.
    pub fn end(&self) -> String {
        let block = self.block(self.length().saturating_sub(BLOCK));
        String::from_utf8_lossy(&block.unwrap_or_default()).into_owned()
    }

    /// Replaces each line of the last 64 KiB that is text by what `rewrite` makes of it.
    pub(super) fn rewrite_end(&self, rewrite: impl Fn(&str) -> String) -> io::Result<()> {
        let start = self.length().saturating_sub(BLOCK);
        let (end, mut rewritten) = (self.block(start)?, Vec::new());
        for line in end.split_inclusive(|&byte| byte == b'\n') {
            rewritten.extend(
                str::from_utf8(line).map_or_else(|_| line.to_vec(), |text| rewrite(text).into()),
            );
        }
        if rewritten == end {
            return Ok(());
        }
        let mut file = File::options().write(true).open(self.path())?;
        file.set_len(start)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(&rewritten)
    }

    /// Goes by the start. A character that is cut off there does not count against it.
    pub(super) fn is_utf8(&self) -> bool {
        let start = self.block(0).unwrap_or_default();
        str::from_utf8(&start).map_or_else(|error| error.error_len().is_none(), |_| true)
    }

    /// At most `first` and `last` lines; fewer if they are very long.
    pub fn ends(&self, first: usize, last: usize) -> io::Result<Ends> {
        let lines = |block: Vec<u8>| -> Vec<Vec<u8>> {
            let lines = block.split_inclusive(|&byte| byte == b'\n');
            lines.map(<[u8]>::to_vec).collect()
        };
        let beyond_one_block = self.length().saturating_sub(BLOCK);
        let (mut start, mut end) = (lines(self.block(0)?), lines(self.block(beyond_one_block)?));
        let is_unended =
            |lines: &[Vec<u8>]| lines.last().is_some_and(|line| !line.ends_with(b"\n"));
        let mut count = u64::from(is_unended(&end));
        self.each_block(|block| count += memchr::memchr_iter(b'\n', block).count() as u64)?;

        start.truncate(first);
        let is_cut = beyond_one_block > 0 && is_unended(&start);
        let rest = count - start.len() as u64;
        let whole_lines = end.len() - usize::from(beyond_one_block > 0);
        end.drain(..end.len() - rest.min(last.min(whole_lines) as u64) as usize);
        for line in start.iter_mut().chain(&mut end) {
            line.pop_if(|byte| *byte == b'\n');
        }
        Ok(Ends {
            first: start,
            is_cut,
            left_out: rest - end.len() as u64,
            last: end,
        })
    }

    pub fn digest(&self) -> io::Result<u64> {
        let mut digest = Digest::default();
        self.each_block(|block| digest.add(block))?;
        Ok(digest.finish())
    }

    fn block(&self, offset: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.path())?, Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        file.take(BLOCK).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn each_block(&self, mut take: impl FnMut(&[u8])) -> io::Result<()> {
        let mut file = BufReader::with_capacity(BLOCK as usize, File::open(self.path())?);
        while let block @ [_, ..] = file.fill_buf()? {
            take(block);
            let length = block.len();
            file.consume(length);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_and_what_is_left_out_add_up() {
        let folder = tempfile::tempdir().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let longest = random.choice([3, 300, 30_000, 100_000]).unwrap();
            let line = |number| format!("{number}{}", "x".repeat(random.usize(..longest)));
            let lines: Vec<String> = (0..1 + longest % 7).map(line).collect();
            let stream = CapturedFile::new(folder.path().join("text"), None);
            let end = random.choice(["", "\n"]).unwrap();
            fs::write(stream.path(), lines.join("\n") + end).unwrap();

            let ends = stream.ends(random.usize(1..4), random.usize(..4)).unwrap();
            let shown = ends.first.len() + ends.last.len();
            assert_eq!(shown + ends.left_out as usize, lines.len());
            let lines = lines.iter().map(String::as_bytes);
            let is_whole = lines.clone().take(ends.first.len()).eq(&ends.first);
            assert!(is_whole || ends.is_cut);
            let last = lines.rev().take(ends.last.len());
            assert!(last.eq(ends.last.iter().rev()));
        }
    }

    #[test]
    fn only_a_scratch_file_is_removed_and_digests_are_fixed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("1.in");
        fs::write(&path, "a").unwrap();
        let digest = CapturedFile::new(path.clone(), Some(path.clone())).digest();
        assert_eq!(digest.unwrap(), 0xaf63_dc4c_8601_ec8c);
        assert!(path.exists());
        drop(CapturedFile::new(path.clone(), None));
        assert!(!path.exists());
    }
}
