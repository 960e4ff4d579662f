//! Fixture files as a judge would have them: UTF-8, with LF line ends and no marks at either end.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use crate::support::files;

const BOM: char = '\u{feff}';
/// Ctrl-Z, with which DOS tools end a file.
const END_MARK: u8 = 0x1a;
const BLOCK: usize = 1 << 16;

/// Returns `path` if that file is clean, and otherwise `spare`, after writing a clean copy there.
pub fn clean(path: &Path, spare: PathBuf) -> Result<PathBuf> {
    let cleaned = || {
        // Opening a named pipe would wait for a writer, under no limit.
        ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
        let mut file = BufReader::with_capacity(BLOCK, File::open(path)?);
        if is_clean(&mut file)? {
            return Ok(path.to_owned());
        }
        file.rewind()?;
        let mut copy = BufWriter::with_capacity(BLOCK, File::create(&spare)?);
        convert(file, &mut copy)?;
        copy.flush()?;
        anyhow::Ok(spare)
    };
    cleaned().with_context(|| format!("cannot read {}", files::shown(path)))
}

/// All that `source` has to give, made clean.
pub fn read_clean(mut source: impl Read) -> Result<Vec<u8>> {
    let (mut bytes, mut cleaned) = (Vec::new(), Vec::new());
    source.read_to_end(&mut bytes)?;
    if is_clean(&mut BufReader::with_capacity(BLOCK, &*bytes))? {
        return Ok(bytes);
    }
    convert(&*bytes, &mut cleaned)?;
    Ok(cleaned)
}

/// Zeros that pad plain text are an encoding which no mark names. Among other control bytes they
/// are binary data.
fn ensure_narrow(start: &[u8]) -> Result<()> {
    const SAMPLE: usize = 64;
    let start = &start[..start.len().min(SAMPLE)];
    let is_plain = |byte: &u8| !byte.is_ascii_control() || b"\0\t\n\r".contains(byte);
    ensure!(
        !(start.contains(&0)
            && start.iter().any(u8::is_ascii_graphic)
            && start.iter().all(is_plain)),
        "it looks like UTF-32, or UTF-16 without a byte order mark; save the file as UTF-8"
    );
    Ok(())
}

/// A file with a zero byte near its start is binary data, which no cleaning may touch.
fn is_clean(input: &mut impl BufRead) -> Result<bool> {
    let start = input.fill_buf()?;
    if Encoding::for_bom(start).is_some() {
        return Ok(false);
    }
    if memchr::memchr(0, start).is_some() {
        return ensure_narrow(start).map(|()| true);
    }
    loop {
        let block = input.fill_buf()?;
        let length = block.len();
        if length == 0 || memchr::memchr2(b'\r', END_MARK, block).is_some() {
            return Ok(length == 0);
        }
        input.consume(length);
    }
}

fn convert(mut input: impl BufRead, output: impl Write) -> Result<()> {
    let mut lines = LineEnds {
        output,
        returns: 0,
        end_marks: 0,
    };
    if Encoding::for_bom(input.fill_buf()?).is_some() {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        let text = files::decode(&bytes)?;
        ensure_narrow(text.as_bytes())?;
        lines.write_all(text.trim_start_matches(BOM).as_bytes())?;
    } else {
        io::copy(&mut input, &mut lines)?;
    }
    lines.end_marks = 0;
    Ok(lines.release()?)
}

/// Turns CRLF, CR CR LF and a lone CR into LF, and drops Ctrl-Z at the end.
struct LineEnds<W> {
    output: W,
    /// These are held back until what follows tells their meaning.
    returns: u64,
    end_marks: u64,
}

impl<W: Write> LineEnds<W> {
    fn release(&mut self) -> io::Result<()> {
        for (byte, count) in [(b'\n', &mut self.returns), (END_MARK, &mut self.end_marks)] {
            for _ in 0..std::mem::take(count) {
                self.output.write_all(&[byte])?;
            }
        }
        Ok(())
    }
}

impl<W: Write> Write for LineEnds<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.first() {
            None => return Ok(0),
            Some(&END_MARK) => self.end_marks += 1,
            Some(b'\r') => {
                if self.end_marks > 0 {
                    self.release()?;
                }
                self.returns += 1;
            }
            Some(&first) => {
                if first == b'\n' && self.end_marks == 0 {
                    self.returns = 0;
                }
                self.release()?;
                let plain = memchr::memchr2(b'\r', END_MARK, bytes).unwrap_or(bytes.len());
                return self.output.write(&bytes[..plain]);
            }
        }
        Ok(1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("1.in");
        fs::write(&path, bytes)?;
        Ok(fs::read(clean(&path, folder.path().join("spare"))?)?)
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let text = "1 2\n\n é 𝄞 \n";
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            for (start, end) in [
                ("", ""),
                ("\u{feff}", ""),
                ("", "\x1a"),
                ("\u{feff}\u{feff}", "\x1a"),
            ] {
                let saved = format!("{start}{}{end}", text.replace('\n', line_end));
                let mut files = vec![saved.clone().into_bytes()];
                if !start.is_empty() {
                    files.push(saved.encode_utf16().flat_map(u16::to_le_bytes).collect());
                    files.push(saved.encode_utf16().flat_map(u16::to_be_bytes).collect());
                }
                for file in files {
                    assert_eq!(cleaned(&file).unwrap(), text.as_bytes(), "{file:?}");
                }
            }
        }
    }

    #[test]
    fn a_line_end_may_straddle_two_blocks() {
        let line = "x".repeat(BLOCK - 1);
        let file = cleaned(format!("{line}\r\ny\r\n").as_bytes()).unwrap();
        assert_eq!(file, format!("{line}\ny\n").as_bytes());
    }

    #[test]
    fn other_wide_text_is_told_how_to_be_saved() {
        for text in ["1 2\n", "\u{feff}1 2\r\n"] {
            let utf32 = || text.chars().map(u32::from);
            let unmarked = || text.trim_start_matches(BOM).encode_utf16();
            let files: [Vec<u8>; 4] = [
                utf32().flat_map(u32::to_le_bytes).collect(),
                utf32().flat_map(u32::to_be_bytes).collect(),
                unmarked().flat_map(u16::to_le_bytes).collect(),
                unmarked().flat_map(u16::to_be_bytes).collect(),
            ];
            for file in files {
                let error = format!("{:#}", cleaned(&file).unwrap_err());
                assert!(error.ends_with("save the file as UTF-8"), "{error}");
            }
        }
    }

    #[test]
    fn other_bytes_are_left_alone() {
        for file in [
            &b""[..],
            b"7",
            b"a\x1ab \n",
            b"caf\xe9\n",
            b"\x01\x00\r\n\xff",
        ] {
            assert_eq!(cleaned(file).unwrap(), file);
        }
    }

    #[test]
    fn broken_utf16_is_refused() {
        for file in [&b"\xff\xfe1\x00\n"[..], b"\xff\xfe\x00\xd81\x00"] {
            let error = format!("{:#}", cleaned(file).unwrap_err());
            assert!(
                error.contains("1.in") && error.contains("UTF-16"),
                "{error}"
            );
        }
    }
}
