//! The reader against `str::parse`, and the writer against `to_string` on what was read.
//!
//! The first byte sets how much one read gives, and the second which methods are called.

#![no_main]

use std::fmt::Debug;
use std::io::{self, Read};
use std::str::FromStr;

use engine::io::{Integer, Reader, Writer};

struct Chunks<'a>(std::slice::Chunks<'a, u8>);

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.next().unwrap_or_default().read(buffer)
    }
}

fn is_blank(byte: &u8) -> bool {
    (b'\t'..=b' ').contains(byte)
}

fn parse<T: FromStr>(token: &[u8]) -> Option<T> {
    str::from_utf8(token).ok()?.parse().ok()
}

fn check_int<T: Integer + Debug>(reader: &mut Reader<Chunks>, token: &[u8]) {
    let value = reader.read_int::<T>().ok();
    assert_eq!(value, parse(token));
    if let Some(value) = value {
        let mut written = Vec::new();
        Writer::new(&mut written).write_int(value).unwrap();
        assert_eq!(written, value.to_string().as_bytes());
    }
}

/// Calls one method, checks it against `rest`, and returns how many bytes it should have consumed.
fn check_call(reader: &mut Reader<Chunks>, method: u8, rest: &[u8]) -> usize {
    let start = rest.iter().take_while(|byte| is_blank(byte)).count();
    let token = rest[start..].split(is_blank).next().unwrap();
    match method {
        0 => check_int::<u8>(reader, token),
        1 => check_int::<i16>(reader, token),
        2 => check_int::<u32>(reader, token),
        3 => check_int::<i32>(reader, token),
        4 => check_int::<u64>(reader, token),
        5 => check_int::<i64>(reader, token),
        6 => check_int::<u128>(reader, token),
        7 => check_int::<i128>(reader, token),
        8 => {
            let read = reader.read_float().ok();
            assert_eq!(read.map(f64::to_bits), parse(token).map(f64::to_bits));
        }
        9 => {
            let word = str::from_utf8(token).unwrap_or_default();
            assert_eq!(reader.read_word().unwrap_or_default(), word);
        }
        10 => {
            assert_eq!(reader.read_byte().ok(), token.first().copied());
            return start + 1;
        }
        11 => {
            let indent = rest[..start].rsplit(|&byte| byte == b'\n').next().unwrap();
            let start = if token.is_empty() {
                start
            } else {
                start - indent.len()
            };
            let line = rest[start..].split(|&byte| byte == b'\n').next().unwrap();
            let text = str::from_utf8(line).unwrap_or_default();
            let read = reader.read_line().unwrap_or_default();
            assert_eq!(read, text.trim_end_matches(['\r', '\x1a']));
            return start + line.len() + 1;
        }
        _ => {
            assert_eq!(reader.at_end().unwrap(), token.is_empty());
            assert_eq!(reader.read_bytes().unwrap_or_default(), token);
        }
    }
    start + token.len() + 1
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    const METHODS: usize = 13;
    let [size, plan, text @ ..] = data else {
        return;
    };
    // A token may start with a byte order mark too, which this model does not follow.
    if text
        .windows(3)
        .skip(1)
        .any(|three| three == b"\xef\xbb\xbf")
    {
        return;
    }
    let mut reader = Reader::new(Chunks(text.chunks(usize::from(*size) + 1)));
    let mut rest = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let (first, stride) = (usize::from(*plan) % METHODS, usize::from(*plan) / METHODS);
    for call in 0.. {
        let method = (first + call * stride) % METHODS;
        let consumed = check_call(&mut reader, method as u8, rest);
        if rest.is_empty() {
            break;
        }
        rest = rest.get(consumed..).unwrap_or_default();
    }
    assert!(reader.at_end().unwrap());
});
