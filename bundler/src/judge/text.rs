//! Fixture files as a judge would have them: UTF-8, with LF line ends and no marks at either end.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{DecoderResult, Encoding, UTF_16BE, UTF_16LE};

use crate::support::files;

const BOM: char = '\u{feff}';
const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();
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

#[derive(Clone, Copy)]
enum Wide {
    Utf16(&'static Encoding),
    /// The web has no UTF-32, and so neither has encoding_rs.
    Utf32(fn([u8; 4]) -> u32),
}

impl Wide {
    /// Goes by the byte-order mark, or else by the zeros that pad plain ASCII text.
    fn detect(start: &[u8]) -> Option<Self> {
        let encodings = [
            (4, Self::Utf32(u32::from_le_bytes)),
            (4, Self::Utf32(u32::from_be_bytes)),
            (2, Self::Utf16(UTF_16LE)),
            (2, Self::Utf16(UTF_16BE)),
        ];
        let fits = |&(width, wide): &(usize, Self)| {
            let characters = start.chunks_exact(width).take(4).map(|unit| {
                let mut text = String::new();
                wide.decoder()(unit, true, &mut text).then(|| text.pop())?
            });
            let characters: Vec<_> = characters.collect();
            let is_plain =
                |letter: &Option<char>| matches!(letter, Some('\t' | '\n' | '\r' | ' '..='~'));
            characters
                .first()
                .is_some_and(|&first| first == Some(BOM) || characters.iter().all(is_plain))
        };
        encodings.into_iter().find(fits).map(|(_, wide)| wide)
    }

    fn decoder(self) -> Decoder {
        match self {
            Self::Utf16(encoding) => {
                let mut decoder = encoding.new_decoder_without_bom_handling();
                Box::new(move |bytes, is_last, text| {
                    text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                    let (result, _) =
                        decoder.decode_to_string_without_replacement(bytes, text, is_last);
                    result == DecoderResult::InputEmpty
                })
            }
            Self::Utf32(unit) => Box::new(move |bytes, _, text| {
                let (units, rest) = bytes.as_chunks();
                let mut characters = units.iter().map(|&bytes| char::from_u32(unit(bytes)));
                rest.is_empty()
                    && characters
                        .all(|letter| letter.inspect(|&letter| text.push(letter)).is_some())
            }),
        }
    }

    fn decode(self, mut input: impl Read, output: &mut impl Write) -> Result<()> {
        let mut decoder = self.decoder();
        loop {
            let (mut bytes, mut text) = (Vec::new(), String::new());
            let is_last = input.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK;
            let bits = if matches!(self, Self::Utf16(_)) {
                16
            } else {
                32
            };
            ensure!(
                decoder(&bytes, is_last, &mut text),
                "it starts as UTF-{bits} but does not go on so; save it as UTF-8"
            );
            output.write_all(text.replace(BOM, "").as_bytes())?;
            if is_last {
                return Ok(());
            }
        }
    }
}

/// Adds the text of the next block, which may be the last. Returns whether it was well formed.
type Decoder = Box<dyn FnMut(&[u8], bool, &mut String) -> bool>;

/// A file with a zero byte near its start is binary data, which no cleaning may touch.
fn is_clean(input: &mut impl BufRead) -> io::Result<bool> {
    let start = input.fill_buf()?;
    if start.starts_with(UTF8_BOM) || Wide::detect(start).is_some() {
        return Ok(false);
    }
    if memchr::memchr(0, start).is_some() {
        return Ok(true);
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
    if let Some(wide) = Wide::detect(input.fill_buf()?) {
        wide.decode(input, &mut lines)?;
    } else {
        while input.fill_buf()?.starts_with(UTF8_BOM) {
            input.consume(UTF8_BOM.len());
        }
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
                let utf32 = || saved.chars().map(u32::from);
                let files: [Vec<u8>; 5] = [
                    saved.clone().into(),
                    saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                    saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                    utf32().flat_map(u32::to_le_bytes).collect(),
                    utf32().flat_map(u32::to_be_bytes).collect(),
                ];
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
    fn a_surrogate_pair_may_straddle_two_blocks() {
        let text = format!("{}𝄞\n", "x".repeat(BLOCK / 2 - 1));
        let saved: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(cleaned(&saved).unwrap(), text.as_bytes());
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
