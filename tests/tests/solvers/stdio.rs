//! `input!` and `output!` on real streams, in a bundle that has both tuned back ends.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use fastrand::Rng;
use tests::{Project, Run};

use crate::build::{Submission, with_engine};

/// The size of the engine's buffers.
const CAPACITY: usize = 1 << 17;

fn probe(arguments: &str) -> Command {
    static PROBE: OnceLock<Submission> = OnceLock::new();
    let build = || {
        let project = with_engine("");
        project.write("src/main.rs", include_str!("programs/probe.rs"));
        let bundled = project.solo("bundle app --stdout --no-verify").exits(0);
        let source = bundled.omits("warning:").stdout;
        assert!(!source.contains("mod plain") && !source.contains("mod awaited"));
        Submission::of_text(&source)
    };
    let mut command = PROBE.get_or_init(build).command();
    command.args(arguments.split(' '));
    command
}

fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let files = Project::new("");
    files.write("in", input);
    Run::of(probe(arguments).stdin(File::open(files.path("in")).unwrap()))
}

#[track_caller]
fn assert_lines(run: Run, expected: &str) {
    let printed = run.exits(0).stdout;
    for (number, (printed, expected)) in printed.lines().zip(expected.lines()).enumerate() {
        assert_eq!(printed, expected, "line {}", number + 1);
    }
    assert_eq!(printed.len(), expected.len());
}

/// A token for the probe's `letter`, and what the standard library makes of it.
fn random_token(random: &mut Rng, letter: char) -> (String, String) {
    macro_rules! integer {
        ($type:ty) => {{
            let any = random.u128(..) as $type >> random.u32(..<$type>::BITS);
            let value = [any, any, any, any, <$type>::MIN, <$type>::MAX][random.usize(..6)];
            let token = match random.u8(..12) {
                0 => format!("{value:+}"),
                1 => format!("{value:0width$}", width = random.usize(..24)),
                _ => value.to_string(),
            };
            (token, value.to_string())
        }};
    }
    match letter {
        'b' => integer!(u8),
        'h' => integer!(i16),
        'i' => integer!(i32),
        'I' => integer!(u32),
        'l' => integer!(i64),
        'L' => integer!(u64),
        'x' => integer!(i128),
        'X' => integer!(u128),
        'f' => {
            let value = (random.f64() - 0.5) * 10_f64.powi(random.i32(-3..18));
            let token = match random.u8(..8) {
                0 => format!("{:e}", f64::from_bits(random.u64(..) >> 2)),
                1 => ["-0.0", ".5", "5.", "+1.5", "inf", "1.e3"][random.usize(..6)].to_owned(),
                _ => format!("{value:.*}", random.usize(..18)),
            };
            let bits = token.parse::<f64>().unwrap().to_bits();
            (token, bits.to_string())
        }
        _ => {
            let longest = if letter == 'c' {
                1
            } else {
                [5, 20, 90][random.usize(..3)]
            };
            let length = random.usize(1..=longest);
            let letter = |_| {
                if random.u8(..200) == 0 {
                    'é'
                } else {
                    random.char('!'..='~')
                }
            };
            let word: String = (0..length).map(letter).collect();
            (word.clone(), word)
        }
    }
}

/// Tokens for `letters`, again and again up to `size` bytes, and the lines that echo them.
fn random_text(random: &mut Rng, letters: &str, size: usize) -> (String, String) {
    let (mut text, mut expected) = (String::new(), String::new());
    let wide = " ".repeat(70);
    for letter in letters.chars().cycle() {
        let (token, value) = random_token(random, letter);
        let untidy = ["\r\n", "\t", " \n", "\n\n  ", &wide][random.usize(..5)];
        text += &(token + [" ", " ", " ", "\n", untidy][random.usize(..5)]);
        expected += &(value + "\n");
        if text.len() >= size {
            break;
        }
    }
    (text, expected)
}

#[test]
fn every_kind_agrees_with_the_standard_library() {
    let mut random = Rng::with_seed(1);
    for letters in ["bhiIlLxX", "l", "L", "f", "sCBc", "lsfic"] {
        let (text, expected) = random_text(&mut random, letters, 3 * CAPACITY);
        assert_lines(
            run(&format!("repeat {letters}"), text.trim_end()),
            &expected,
        );
    }
}

#[test]
fn tokens_cross_the_end_of_the_buffer_at_every_offset() {
    let (line, echoed) = (
        "-1234567890123456789  word 7\r\n",
        "-1234567890123456789\nword\n7\n",
    );
    let mut text = String::new();
    for offset in 0..=line.len() {
        text += &" ".repeat((offset + 1) * CAPACITY - offset - text.len());
        text += line;
    }
    assert_lines(run("repeat lsb", text), &echoed.repeat(line.len() + 1));
}

#[test]
fn a_word_may_outgrow_both_buffers() {
    let word = "ab".repeat(2 * CAPACITY);
    let expected = format!("1\n{word}\n2\n");
    assert_lines(run("echo bsb", format!("1 {word} 2")), &expected);
}

#[test]
fn untidy_input_reads_as_clean_input_does() {
    for text in [
        "1 -2 é\n",
        "1 -2 é",
        "\n\n+1\t-2  é \r\n \r\n\x1a",
        "\u{feff}1\r\n-2\r\né\r\n",
        "\u{feff}\n1 -2 é\n",
    ] {
        assert_lines(run("echo 12ec", text), "0\n-3\nfalse\né\n");
        assert_lines(run("echo ebisee", text), "false\n1\n-2\né\ntrue\ntrue\n");
    }
    assert_lines(run("echo e", "\u{feff}\r\n"), "true\n");
}

#[test]
fn bad_input_is_one_line_after_the_answers_so_far() {
    let byte = "an integer from 0 to 255";
    let long = format!("\"{}\"...", "9".repeat(48));
    for (letter, token, expected, found) in [
        ('b', &b"256"[..], byte, r#""256""#),
        ('b', b"-0", byte, r#""-0""#),
        ('b', b"1\x002\0", byte, r#""1\02\0""#),
        ('b', &[b'9'; 49], byte, &long),
        ('b', b"", byte, "the end of input"),
        ('a', b"2000000000", byte, "the end of input"),
        ('h', b"-", "an integer from -32768 to 32767", r#""-""#),
        ('r', b"7", "an integer from 1 to 6", r#""7""#),
        ('f', b"1,5", "a number", r#""1,5""#),
        ('f', b"--1.5", "a number", r#""--1.5""#),
        ('g', b"x", "a value of the declared type", r#""x""#),
        ('c', b"ab", "one character", r#""ab""#),
        ('s', b"\xff", "a word", "\"\u{fffd}\""),
        ('C', b"", "a word", "the end of input"),
    ] {
        let text = [b"5\n\n", token, b" "].concat();
        let refused = run(&format!("echo b{letter}"), text).exits(1);
        assert_eq!(refused.stdout, "5\n");
        let message = format!("error: line 3: expected {expected}, found {found}\n");
        assert_eq!(refused.stderr, message);
    }
    let late = run("repeat 1", "1\n".repeat(CAPACITY) + "0\n").exits(1);
    assert_eq!(late.stdout.len(), 2 * CAPACITY);
    late.says(&format!(
        "line {}: expected an integer from 1 to",
        CAPACITY + 1
    ));
}

#[test]
fn each_answer_arrives_before_the_next_question_is_needed() {
    converse(probe("repeat lsf"));
    converse(probe("reader"));
}

/// Sends integers, words and floats in turn, each only once the last has been echoed.
fn converse(mut command: Command) {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let (sender, answers) = std::sync::mpsc::channel();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    let mut random = Rng::with_seed(2);
    for letter in "lsf".repeat(100).chars() {
        let (token, value) = random_token(&mut random, letter);
        for piece in (token + "\n").as_bytes().chunks(random.usize(1..30)) {
            questions.write_all(piece).unwrap();
        }
        assert_eq!(answers.recv_timeout(crate::outcome::PATIENCE), Ok(value));
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn answers_survive_every_way_to_end() {
    for (ending, code) in [
        ("echo", 0),
        ("scoped", 0),
        ("panic", 101),
        ("exit", 3),
        ("quit", 4),
    ] {
        let ended = run(&format!("{ending} bb"), "1 2 3").exits(code);
        assert_eq!(ended.stdout, "1\n2\n", "{ending}");
    }
}

#[test]
fn threads_take_turns_in_order() {
    let mut random = Rng::with_seed(3);
    let (mut text, mut expected) = (String::new(), String::new());
    for _ in 0..600 {
        let value = random.i64(..);
        text += &format!(
            "{value:<width$} ",
            width = random.choice([0, 0, 2000]).unwrap()
        );
        expected += &format!("{value}\n");
    }
    assert_lines(run("relay", text), &expected);
}

#[test]
fn one_call_prints_any_shape() {
    let expected = [
        "-7\n",
        "YES é x true 0.25 -0.6667\n",
        "1 a 2.5 1 2 3 1 2 \n",
        "\n",
        "1 2\n\n3\n",
        "#.\n.#\n",
        "1 a\n2 b\n",
        "4,2,3 \n",
        "  7\n",
    ];
    assert_lines(run("shapes", ""), &expected.concat());
}

#[test]
fn displays_sets_deques_and_iterators_print_too() {
    let expected = [
        "#1 #2 #1 #1 SS #2,#1\n",
        "1 2 3 4 5\n",
        "1 2\n\n",
        "#1 #2 #1 #2\n",
        "1 2 3 ba { }\n",
        "1 1\n2 3\n3 6\n",
        "#1\n9\n9\n",
    ];
    assert_lines(run("others", ""), &expected.concat());
}

#[test]
fn a_line_is_the_rest_of_this_one_or_the_next() {
    let long = "x ".repeat(CAPACITY);
    for end in ["\n", "\r\n"] {
        let text = format!("\u{feff}\n1 \n a b \n2  c\n3\n\n{long}\nd").replace('\n', end);
        let expected = format!("\n1\n a b \n2\n c\n3\n\n{long}\nd\n");
        assert_lines(run("echo nbnbnbnnn", text), &expected);
    }
    (run("echo bn", "1\n").exits(1)).says("line 2: expected a line, found the end of input");
}

#[test]
fn a_format_string_or_an_option_does_not_compile() {
    let project = with_engine("");
    let calls = [
        r#""{}", 1"#,
        r#""x = {x}""#,
        r#""{:.2}", 0.5"#,
        "Some(1)",
        r#""{}""#,
    ];
    let calls = calls.map(|call| format!("engine::output!({call});\n"));
    project.write(
        "src/main.rs",
        format!("fn main() {{\n{}}}\n", calls.concat()),
    );
    let errors = project
        .solo("bundle app --stdout")
        .exits(2)
        .says("UnwrapItFirst")
        .stderr;
    assert_eq!(errors.matches("error[E0080]").count(), 3, "{errors}");
    assert!(errors.contains("to format, use `println!`"));
}

#[test]
fn named_files_replace_both_streams() {
    let files = Project::new("");
    let run = || Run::of(probe("files bs").current_dir(files.root()));
    run().exits(1).says("error: cannot open milk.in: ");
    files.write("milk.in", "5 cows\n");
    assert_eq!(run().exits(0).stdout, "");
    assert_eq!(files.read("milk.out"), "first\n5\ncows\n");
}
