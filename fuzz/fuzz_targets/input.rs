//! `input!` on standard input against `str::parse`.
//!
//! The first byte sets how much one read gives, and the second which kinds are read. Bad input ends
//! the process, so a token that a kind would refuse is read as a word; `reader` fuzzes the refusals
//! of the parser that both share.

#![no_main]

use std::os::fd::AsRawFd;
use std::os::unix::net::UnixDatagram;

use engine::{is_stdin_empty, marker::Chars, read_value};

/// Makes standard input give `chunks`, one a read, and then its end.
fn feed<'a>(chunks: impl Iterator<Item = &'a [u8]>) {
    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let (sender, receiver) = UnixDatagram::pair().unwrap();
    // The last token, and each test for the end, may meet it.
    for chunk in chunks.chain([&[][..]; 6]) {
        sender.send(chunk).unwrap();
    }
    // SAFETY: the socket is open, and standard input stays so.
    assert_eq!(unsafe { dup2(receiver.as_raw_fd(), 0) }, 0);
}

fn check(kind: usize, token: &str) {
    macro_rules! check {
        ($type:tt, $key:expr) => {
            match token.parse::<$type>() {
                Ok(value) => assert_eq!($key(read_value!($type)), $key(value)),
                Err(_) => assert_eq!(read_value!(String), token),
            }
        };
        ($type:tt) => {
            check!($type, std::convert::identity)
        };
    }
    match kind {
        0 => check!(u8),
        1 => check!(i32),
        2 => check!(u64),
        3 => check!(i64),
        4 => check!(i128),
        5 => check!(f64, f64::to_bits),
        6 => check!(char),
        _ => {
            assert!(!is_stdin_empty());
            assert_eq!(String::from_iter(read_value!(Chars)), token);
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    const KINDS: usize = 8;
    /// A socket holds only so many messages.
    const MOST_CHUNKS: usize = 64;
    let [size, plan, text @ ..] = data else {
        return;
    };
    let text = String::from_utf8_lossy(text).replace('\u{feff}', "");
    let size = usize::from(*size).max(text.len() / MOST_CHUNKS) + 1;
    feed(text.as_bytes().chunks(size));
    let (first, stride) = (usize::from(*plan) % KINDS, usize::from(*plan) / KINDS);
    let tokens = text.split(|letter| matches!(letter, '\t'..=' '));
    for (call, token) in tokens.filter(|token| !token.is_empty()).enumerate() {
        check((first + call * stride) % KINDS, token);
    }
    assert!(is_stdin_empty());
});
