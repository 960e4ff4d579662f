//! What the checked build draws, held against a validator that shares no code with it.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::{FromStr, SplitWhitespace};
use std::sync::OnceLock;

use fastrand::Rng;
use tests::{Project, Run};

use crate::build::with_engine;

const SHAPES: [&str; 9] = [
    "ranges",
    "total",
    "letters",
    "orders",
    "tree",
    "graph",
    "connected",
    "own",
    "cases",
];

fn program(shape: &str) -> Command {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let built = BUILT.get_or_init(|| {
        let project = with_engine("");
        project.write("src/main.rs", include_str!("programs/shapes.rs"));
        let mut cargo = project.program(env!("CARGO"), "build --target-dir built");
        Run::of(cargo.env("CARGO_ENCODED_RUSTFLAGS", "--cfg=solo_checked")).exits(0);
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shapes{EXE_SUFFIX}"));
        fs::copy(project.path(&format!("built/debug/app{EXE_SUFFIX}")), &kept).unwrap();
        kept
    });
    let mut command = Command::new(built);
    command.arg(shape);
    command
}

struct Words<'a>(SplitWhitespace<'a>);

impl Words<'_> {
    #[track_caller]
    fn next<T: FromStr + PartialOrd>(&mut self, range: RangeInclusive<T>) -> T {
        let value = self.0.next().and_then(|word| word.parse().ok());
        value
            .filter(|value| range.contains(value))
            .expect("a value in its range")
    }

    fn list(&mut self, count: i64, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..count).map(|_| self.next(range.clone())).collect()
    }

    fn word(&mut self, letters: &str, length: RangeInclusive<usize>) -> &str {
        let word = self.0.next().unwrap();
        assert!(length.contains(&word.len()) && word.chars().all(|it| letters.contains(it)));
        word
    }

    /// Returns whether the edges join all the vertices.
    fn graph(&mut self, n: i64, m: i64, is_weighted: bool) -> bool {
        let (mut edges, mut parts) = (BTreeSet::new(), Vec::from_iter(0..=n));
        for _ in 0..m {
            let (one, other) = (self.next(1..=n), self.next(1..=n));
            self.list(is_weighted.into(), -9..=9);
            assert!(edges.insert((one, other)) && edges.insert((other, one)));
            let (old, new) = (parts[one as usize], parts[other as usize]);
            parts
                .iter_mut()
                .filter(|part| **part == old)
                .for_each(|part| *part = new);
        }
        parts[1..].iter().all(|&part| part == parts[1])
    }
}

fn validate(shape: &str, text: &str) {
    let words = &mut Words(text.split_whitespace());
    match shape {
        "ranges" => {
            let n = words.next(1..=300);
            words.next(i128::MIN..=i128::MAX);
            words.next(0..=u64::MAX);
            for _ in 0..n {
                words.next(1..=n);
                words.list(2, -3..=3);
            }
        }
        "total" => {
            let mut total = 0;
            for _ in 0..words.next(1..=150) {
                let n = words.next(3..=400 - total);
                total += words.list(n, 7..=1_000_000_000).len() as i64;
            }
        }
        "letters" => {
            let (h, w) = (words.next(1..=20), words.next(1..=20));
            (0..h).for_each(|_| _ = words.word(".#", w..=w));
            words.word("abc+-", 2..=50);
        }
        "orders" => {
            let n = words.next(0..=200);
            assert!(
                BTreeSet::from_iter(words.list(n, 1..=n))
                    .into_iter()
                    .eq(1..=n)
            );
            assert!(words.list(n, -50..=50).is_sorted());
            assert!(
                words
                    .list(n, 1..=200)
                    .is_sorted_by(|left, right| left < right)
            );
            (0..n).for_each(|_| assert!(words.list(2, 1..=n).is_sorted()));
        }
        "tree" => {
            let n = words.next(1..=300);
            assert!(words.graph(n, n - 1, true));
        }
        "graph" | "connected" => {
            let (n, m) = (words.next(1..=25), words.next(0..=300));
            assert!(words.graph(n, m, false) || shape == "graph");
        }
        "own" => {
            let n = words.next(1..=30);
            for _ in 0..n {
                match words.next(1..=2) {
                    1 => _ = words.next(-5..=4),
                    _ => _ = (words.next('x'..='z'), words.next(0.0..=0.5)),
                }
            }
            let mut text = words.word("()", 2 * n..=2 * n).to_owned();
            (0..n).for_each(|_| text = text.replace("()", ""));
            assert_eq!(text, "");
        }
        _ => {
            assert!(!text.trim().is_empty());
            while words.0.clone().next().is_some() {
                assert_ne!(words.next(1..=9), words.next(1..=9));
            }
        }
    }
    assert_eq!(words.0.next(), None);
}

/// The input and its tape, unless the draw was no test.
fn draw(
    files: &Project,
    shape: &str,
    numbers: &str,
    tape: &[String],
) -> Option<(String, Vec<String>)> {
    files.write("tape", tape.join("\n"));
    let mut command = program(shape);
    for name in ["tape", "trace", "input"] {
        command.env(format!("SOLO_{}", name.to_uppercase()), files.path(name));
    }
    let run = Run::of(command.env("SOLO_DRAW", numbers));
    let trace = files.read("trace");
    let halts =
        trace.contains("halt\tunmet") || trace.contains("halt\trefused") && shape == "cases";
    run.exits(halts.into());
    let choices = trace
        .lines()
        .filter(|line| line.starts_with("s\t") || line.starts_with("v\t"));
    (!halts).then(|| (files.read("input"), choices.map(String::from).collect()))
}

#[test]
fn every_drawn_input_is_valid_and_so_is_that_of_any_edited_tape() {
    const REPLAY: &str = "0 0 100000 1000000 0 1";
    let (files, mut random) = (Project::new(""), Rng::with_seed(1));
    for shape in SHAPES {
        let mut inputs = BTreeSet::new();
        for seed in 0..40 {
            let large = (seed % 2) * (1 + seed / 2);
            let numbers = format!("{seed} {} 100000 1000000 {large} 1", 1 + seed / 4);
            let Some((input, mut tape)) = draw(&files, shape, &numbers, &[]) else {
                continue;
            };
            validate(shape, &input);
            assert_eq!(draw(&files, shape, REPLAY, &tape).unwrap().0, input);
            // Shrinking cuts choices out and changes them, with no regard for their meaning.
            tape.retain(|_| random.u8(..8) > 0);
            for choice in tape
                .iter_mut()
                .filter(|_| random.bool())
                .collect::<Vec<_>>()
            {
                let value = [random.i128(-2..9), random.i128(..)][random.usize(..2)];
                *choice = format!("{}\t{value}", choice.rsplit_once('\t').unwrap().0);
            }
            let edited = draw(&files, shape, REPLAY, &tape);
            edited.inspect(|(input, _)| validate(shape, input));
            inputs.insert(input);
        }
        assert!(inputs.len() >= 10, "{shape} has {}", inputs.len());
    }
}

#[test]
fn an_input_that_breaks_a_declaration_is_refused_by_name() {
    let files = Project::new("");
    let too_many = format!("2 398 {}3 7 7 7", "7 ".repeat(398));
    for (shape, input, complaint) in [
        ("ranges", "301", "`n` is declared at src/main.rs:"),
        ("total", "1 2 7 7", "`n` is 2, and not from 3 to 400"),
        ("total", &too_many, "`n` adds up to 401"),
        ("letters", "1 2 .x ab", "`grid` holds 'x'"),
        ("letters", "1 2 ... ab", "`grid` has 3 letters, and not 2"),
        ("letters", "1 2 .. a,", "`word` holds ','"),
        ("orders", "2 1 1", "`order` holds 1 twice"),
        ("orders", "2 1 3", "`order` holds 3"),
        ("orders", "2 1 2 5 4", "`sorted` has 4 after 5"),
        ("orders", "2 1 2 5 5 6 6", "`distinct` has 6 after 6"),
        ("orders", "2 1 2 5 5 6 7 2 1", "`spans` is 2 1"),
        ("tree", "4 1 2 0 2 3 0 3 1 0", "`edges` is not connected"),
        ("graph", "2 1 2 2", "which is a loop"),
        ("graph", "2 1 1 3", "a vertex that it lacks"),
        ("graph", "3 2 1 2 2 1", "the edge 2 1 twice"),
        ("cases", "1 2 3 3", "`one != other` does not hold"),
    ] {
        files.write("in", input);
        Run::of(program(shape).stdin(File::open(files.path("in")).unwrap()))
            .exits(1)
            .says(complaint);
    }
}
