use std::fmt::Debug;
use std::io::{self, ErrorKind, Read};

use engine::io::{Integer, Reader, Result};

use crate::support::Random;

const BUFFER: usize = 1 << 17;

/// Gives at most `size` bytes a read.
struct Chunks<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.size.min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

fn chunked(bytes: &(impl AsRef<[u8]> + ?Sized), size: usize) -> Reader<Chunks<'_>> {
    let bytes = bytes.as_ref();
    Reader::new(Chunks { bytes, size })
}

/// Gives these results, one a read, and fails the test if asked for more.
fn scripted(reads: Vec<io::Result<&'static str>>) -> Reader<impl Read> {
    struct Script(std::vec::IntoIter<io::Result<&'static str>>);
    impl Read for Script {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let text = self.0.next().expect("the reader waited for too much")?;
            text.as_bytes().read(buffer)
        }
    }
    Reader::new(Script(reads.into_iter()))
}

fn message<T: Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

/// A number, often at the edge of some type, or something nearly a number.
fn random_token(random: &mut Random, longest: usize) -> String {
    let mut digits = if longest > 4 && random.int(0..3) == 0 {
        let edge = u128::MAX >> random.pick(&[0, 1, 64, 65, 96, 97, 112, 113, 120, 121]);
        edge.wrapping_add(random.pick(&[0, 1, 2])).to_string()
    } else {
        let length = 1 + random.int(0..longest);
        (0..length).map(|_| random.int(0..10).to_string()).collect()
    };
    if random.int(0..10) == 0 {
        let stray = random.pick(&['-', '+', '/', ':', '.', 'e', '\0', '\u{b0}', '!']);
        digits.insert(random.int(0..digits.len() + 1), stray);
    }
    let token = random.pick(&["", "", "", "-", "-", "+"]).to_owned() + &digits;
    (token
        .chars()
        .take(if random.int(0..30) == 0 { 1 } else { 99 }))
    .collect()
}

fn random_text(random: &mut Random, tokens: usize) -> String {
    let longest = random.pick(&[3, 10, 22, 41]);
    let blanks = [" ", " ", " ", "\n", "\r\n", "\t", "\n\n  "];
    let token = |_| random_token(random, longest) + random.pick(&blanks);
    let text: String = (0..tokens).map(token).collect();
    match random.int(0..2) == 0 {
        true => text.trim_end().to_owned(),
        false => text,
    }
}

fn assert_parses<T: Integer + Debug>(text: &str, size: usize) {
    let mut reader = chunked(text, size);
    for token in text.split_ascii_whitespace() {
        let read = reader.read_int::<T>().ok();
        assert_eq!(read, token.parse().ok(), "{token:?}, {size} bytes a read");
    }
    assert!(message(reader.read_int::<T>()).ends_with("found the end of input"));
}

#[test]
fn every_integer_type_agrees_with_parse_at_every_read_size() {
    let mut random = Random::new(1);
    macro_rules! check {
        ($($type:ty)*) => {$(
            for size in (1..=70).chain([BUFFER; 10]) {
                assert_parses::<$type>(&random_text(&mut random, 60), size);
            }
        )*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn tokens_cross_the_end_of_the_buffer() {
    let mut random = Random::new(2);
    for offset in (0..=130).step_by(13) {
        let text = " ".repeat(BUFFER - offset) + &random_text(&mut random, 40);
        assert_parses::<i64>(&text, usize::MAX);
    }
    let signed =
        (0..30_000).map(|_| format!("{} ", random.int(0..=u64::MAX) as i64 >> random.int(0..64)));
    assert_parses::<i64>(&signed.collect::<String>(), usize::MAX);
}

#[test]
fn floats_agree_with_parse() {
    let mut random = Random::new(3);
    let mut text = String::from("inf -inf NaN 1e400 .5 5. . - -0 -0.0 +1.5 1e-400 0x1 1.2.3 -.\n");
    for _ in 0..3000 {
        let scaled = random.int(0..=u64::MAX) as i64 as f64 / 10_f64.powi(random.int(0..25));
        let any = f64::from_bits(random.int(0..=u64::MAX));
        text += &format!("{any:e} {scaled} {scaled:.*} ", random.int(0..12));
        text += &random_text(&mut random, 1);
        text += "\n";
    }
    for size in [1, 61, BUFFER] {
        let mut reader = chunked(&text, size);
        for token in text.split_ascii_whitespace() {
            let read = reader.read_float().ok().map(f64::to_bits);
            assert_eq!(read, token.parse().ok().map(f64::to_bits), "{token}");
        }
    }
}

#[test]
fn any_mix_of_calls_follows_a_plain_model() {
    let mut random = Random::new(4);
    for round in 0..600 {
        let text = random_text(&mut random, 50).replace('\u{b0}', "x");
        let mut reader = chunked(&text, [1, 2, 7, 64, 65, BUFFER][round % 6]);
        let mut rest = &text[..];
        while !rest.trim().is_empty() {
            let ahead = rest.trim_start();
            let (token, after) = (ahead.split_once(char::is_whitespace)).unwrap_or((ahead, ""));
            match random.int(0..5) {
                0 => {
                    assert_eq!(reader.read_byte().unwrap(), ahead.as_bytes()[0]);
                    rest = &ahead[1..];
                }
                1 => {
                    let blanks = &rest[..rest.len() - ahead.len()];
                    let from_line = &rest[blanks.rfind('\n').map_or(0, |place| place + 1)..];
                    let line = from_line.lines().next().unwrap();
                    assert_eq!(reader.read_line().unwrap(), line);
                    rest = from_line.split_once('\n').map_or("", |(_, rest)| rest);
                }
                2 => {
                    assert!(!reader.at_end().unwrap());
                }
                3 => {
                    assert_eq!(reader.read_word().unwrap(), token);
                    rest = after;
                }
                _ => {
                    assert_eq!(reader.read_int::<i32>().ok(), token.parse().ok());
                    rest = after;
                }
            }
        }
        assert!(reader.at_end().unwrap());
    }
}

#[test]
fn untidy_input_reads_as_clean_input_does() {
    for text in [
        "1 -2.5 é\nx y\n",
        "1 -2.5 é\nx y",
        "1 -2.5 é\r\nx y\r\n",
        "\n\n+1\t-2.5  é \n \r\n\nx y\n\n",
        "\u{feff}1 -2.5 é\nx y\n",
        "1 -2.5 é\r\nx y\r\n\x1a",
        "1 -2.5 é\nx y\x1a",
    ] {
        for size in [1, 2, 3, 4, BUFFER] {
            let mut reader = chunked(text, size);
            let values: (u8, f32, String) = reader.read_value().unwrap();
            assert_eq!(values, (1, -2.5, "é".to_owned()), "{text:?}");
            assert_eq!(reader.read_line().unwrap(), "x y", "{text:?}");
            assert!(reader.at_end().unwrap(), "{text:?}");
        }
    }
    assert!(chunked("\u{feff}", 1).at_end().unwrap());
    assert_eq!(chunked(b"\xef\xbb", 1).read_bytes().unwrap(), b"\xef\xbb");
}

#[test]
fn errors_say_what_was_expected_what_was_found_and_where() {
    let text = b"256\n\nx\x07\n7 \xff 1,5\n";
    for size in [1, BUFFER] {
        let mut reader = chunked(text, size);
        let messages = [
            message(reader.read_int::<u8>()),
            message(reader.read_int::<i8>()),
            message(reader.read_int_in(1..=6)),
            message(reader.read_word()),
            message(reader.read_float()),
            message(reader.read_bytes()),
            message(reader.read_byte()),
            message(reader.read_line()),
        ];
        let expected = [
            r#"line 1: expected an integer from 0 to 255, found "256""#,
            r#"line 3: expected an integer from -128 to 127, found "x\u{7}""#,
            r#"line 4: expected an integer from 1 to 6, found "7""#,
            "line 4: expected UTF-8 text, found \"\u{fffd}\"",
            r#"line 4: expected a number, found "1,5""#,
            "line 5: expected a word, found the end of input",
            "line 5: expected a character, found the end of input",
            "line 5: expected a line, found the end of input",
        ];
        assert_eq!(messages, expected);
    }
    let long = "1\n".repeat(BUFFER) + "x";
    let error = message(chunked(&long, BUFFER).read_vec::<u8>(usize::MAX));
    assert!(error.starts_with("line 131073: "), "{error}");
}

#[test]
fn a_caller_can_reject_whatever_it_just_read() {
    for size in [1, BUFFER] {
        let mut reader = chunked("12\r\n  word xy\n a b \n", size);
        let found = |reader: &Reader<_>| reader.unexpected("more").to_string();
        reader.read_int::<u8>().unwrap();
        assert_eq!(found(&reader), r#"line 1: expected more, found "12""#);
        reader.read_word().unwrap();
        assert_eq!(found(&reader), r#"line 2: expected more, found "word""#);
        reader.read_byte().unwrap();
        assert_eq!(found(&reader), r#"line 2: expected more, found "x""#);
        reader.read_word().unwrap();
        assert_eq!(found(&reader), r#"line 2: expected more, found "y""#);
        reader.read_line().unwrap();
        assert_eq!(found(&reader), r#"line 3: expected more, found " a b ""#);
    }
}

#[test]
fn utf16_is_refused() {
    for text in [&b"1\x002\x00\n\x00"[..], b"\xff\xfe1\x00", b"\x001\x002"] {
        assert!(chunked(text, BUFFER).read_int::<u32>().is_err());
    }
}

#[test]
fn words_and_lines_may_outgrow_the_buffer_but_numbers_may_not() {
    let word = "ab".repeat(2 * BUFFER);
    let text = format!("{word} 5\n{word} {word}\n6");
    for size in [1000, usize::MAX] {
        let mut reader = chunked(&text, size);
        assert_eq!(reader.read_word().unwrap(), word);
        assert_eq!(reader.read_int::<u8>().unwrap(), 5);
        assert_eq!(reader.read_line().unwrap(), format!("{word} {word}"));
        assert_eq!(reader.read_int::<u8>().unwrap(), 6);
    }
    let endless = message(Reader::new(io::repeat(b'1')).read_int::<u64>());
    let shown = "1".repeat(48);
    let expected = format!("line 1: expected a number, found \"{shown}\"...");
    assert_eq!(endless, expected);
}

#[test]
fn it_waits_for_no_more_than_it_needs() {
    let reads = ["1\n", "-2", "3\r", "\nhi there\n", "x", " y\n"];
    let mut reader = scripted(reads.into_iter().map(Ok).collect());
    assert_eq!(reader.read_vec::<i8>(2).unwrap(), [1, -23]);
    assert_eq!(reader.read_line().unwrap(), "hi there");
    assert_eq!(reader.read_byte().unwrap(), b'x');
    assert_eq!(reader.read_word().unwrap(), "y");

    assert_eq!(scripted(vec![Ok("1\n")]).read_int::<u8>().unwrap(), 1);
    assert_eq!(scripted(vec![Ok("a\n")]).read_line().unwrap(), "a");
    assert_eq!(scripted(vec![Ok("a")]).read_byte().unwrap(), b'a');
    assert!(!scripted(vec![Ok(" a")]).at_end().unwrap());
}

#[test]
fn an_interrupted_read_is_retried_and_a_failed_one_loses_nothing() {
    let failure = io::Error::new(ErrorKind::Other, "unplugged");
    let interruption = ErrorKind::Interrupted.into();
    let reads = vec![Ok("7 8 1"), Err(interruption), Err(failure), Ok("2 ")];
    let mut reader = scripted(reads);
    assert_eq!(reader.read_vec::<u8>(2).unwrap(), [7, 8]);
    let error = message(reader.read_int::<u8>());
    assert_eq!(error, "cannot read the input: unplugged");
    assert_eq!(reader.read_int::<u8>().unwrap(), 12);
}
