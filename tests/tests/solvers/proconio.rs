//! Generated `input!` declarations, which the engine and proconio must read alike.

use std::fs::File;

use fastrand::Rng;
use tests::{Run, compile_and_run};

use crate::build::with_engine;

/// Types of one's own, in each way that proconio offers without a derive. `LIBRARY` is either crate.
const PRELUDE: &str = "
#![allow(unused)]
use LIBRARY::marker::{self, Bytes, Chars, Isize1, Usize1};
use LIBRARY::source::{once::OnceSource, Readable, RuntimeReadable, Source};
use LIBRARY::{input, is_stdin_empty, read_value};
use std::{io::BufRead, net::Ipv4Addr, num::NonZeroU8};

type Alias = i64;

#[derive(Debug)]
struct Edge { to: usize, label: String }

impl Readable for Edge {
    type Output = Edge;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Edge {
        let label = source.next_token_unwrap().to_uppercase();
        input! { from source, to: Usize1 }
        Edge { to, label }
    }
}

struct Scaled(i64);

impl RuntimeReadable for Scaled {
    type Output = i64;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> i64 {
        self.0 * i32::read(source) as i64
    }
}
";

/// A kind that is not an array or a tuple, and how to make its tokens.
type Leaf = (&'static str, fn(&mut Rng) -> String);

const LEAVES: &[Leaf] = &[
    ("u8", |random| random.u8(..).to_string()),
    ("i16", |random| random.i16(..).to_string()),
    ("i32", |random| format!("{:+}", random.i32(..))),
    ("u32", |random| random.u32(..).to_string()),
    ("i64", signed),
    ("Alias", signed),
    ("Isize1", |random| random.i32(..).to_string()),
    ("u64", |random| random.u64(..).to_string()),
    ("usize", |random| random.u16(..).to_string()),
    ("i128", |random| random.i128(..).to_string()),
    ("Usize1", |random| random.u32(1..).to_string()),
    ("marker::Usize1", |random| random.u8(1..).to_string()),
    ("f64", float),
    ("f32", float),
    ("bool", |random| random.bool().to_string()),
    ("char", |random| word(random).chars().take(1).collect()),
    ("String", word),
    ("Chars", word),
    ("Bytes", word),
    ("NonZeroU8", |random| random.u8(1..).to_string()),
    ("std::net::Ipv4Addr", |random| {
        format!("10.0.0.{}", random.u8(..))
    }),
    ("Edge", |random| {
        format!("{} {}", word(random), random.u8(1..))
    }),
];

/// proconio takes this only as a whole kind.
const WITH: Leaf = ("with Scaled(3)", |random| random.i32(..).to_string());

fn signed(random: &mut Rng) -> String {
    (random.i64(..) >> random.u32(..64)).to_string()
}

fn float(random: &mut Rng) -> String {
    format!("{:.*}", random.usize(..12), (random.f64() - 0.5) * 1e6)
}

fn word(random: &mut Rng) -> String {
    let length = random.usize(1..30);
    let letter = |_| random.choice(['a', 'Z', '#', '.', '0', '-', 'é']).unwrap();
    (0..length).map(letter).collect()
}

enum Kind {
    Leaf(Leaf),
    Tuple(Vec<Kind>),
    /// With the text and the value of its length, unless the input gives that.
    Array(Box<Kind>, Option<(&'static str, usize)>),
}

impl Kind {
    /// Its lengths may use a variable `n` that is `count`.
    fn random(random: &mut Rng, count: usize, depth: u8) -> Kind {
        let inner = |random: &mut Rng| Kind::random(random, count, depth + 1);
        match random.u8(depth..7) {
            0 | 1 => Kind::Tuple((0..random.u8(1..5)).map(|_| inner(random)).collect()),
            2 | 3 => {
                let lengths = [("n", count), ("n + 1", count + 1), ("2", 2)];
                let length = lengths.get(random.usize(..4)).copied();
                Kind::Array(inner(random).into(), length)
            }
            4 if depth == 0 && random.bool() => Kind::Leaf(WITH),
            _ => Kind::Leaf(LEAVES[random.usize(..LEAVES.len())]),
        }
    }

    fn text(&self) -> String {
        match self {
            Kind::Leaf((name, _)) => name.to_string(),
            Kind::Tuple(fields) => {
                let fields: Vec<_> = fields.iter().map(Kind::text).collect();
                format!("({})", fields.join(", "))
            }
            Kind::Array(item, None) => format!("[{}]", item.text()),
            Kind::Array(item, Some((length, _))) => format!("[{}; {length}]", item.text()),
        }
    }

    fn input(&self, random: &mut Rng) -> String {
        match self {
            Kind::Leaf((_, token)) => {
                token(random) + random.choice([" ", " ", "\n", "\r\n", " \t "]).unwrap()
            }
            Kind::Tuple(fields) => fields.iter().map(|field| field.input(random)).collect(),
            Kind::Array(item, Some((_, length))) => {
                (0..*length).map(|_| item.input(random)).collect()
            }
            Kind::Array(item, None) => {
                let length = random.usize(..4);
                let items: String = (0..length).map(|_| item.input(random)).collect();
                format!("{length} {items}")
            }
        }
    }

    /// A pattern that binds the whole value, and whose new variables go to `names`.
    fn pattern(&self, random: &mut Rng, names: &mut Vec<String>) -> String {
        let name = format!("v{}", names.len());
        match self {
            Kind::Tuple(fields) if random.bool() => {
                let field = |field: &Kind| field.pattern(random, names) + ",";
                format!("({})", fields.iter().map(field).collect::<String>())
            }
            _ if random.u8(..10) == 0 => "_".to_owned(),
            _ => {
                names.push(name.clone());
                ["", "", "mut "][random.usize(..3)].to_owned() + &name
            }
        }
    }
}

/// The body of a function that reads and prints a few values, and what it takes from standard input.
fn random_body(random: &mut Rng) -> (String, String) {
    let count = random.usize(..4);
    let (mut declarations, mut input) = ("n: usize".to_owned(), format!("{count}\n"));
    let mut names = vec!["n".to_owned()];
    for _ in 0..random.u8(1..5) {
        let kind = Kind::random(random, count, 0);
        declarations += &format!(", {}: {}", kind.pattern(random, &mut names), kind.text());
        input += &kind.input(random);
    }
    declarations += [",", ""][random.usize(..2)];
    let print = |name| format!("println!(\"{{{name}:?}}\"); ");
    let prints: String = names.iter().map(print).collect();
    if random.u8(..6) == 0 {
        let source = format!("from OnceSource::from({input:?})");
        return (
            format!("input! {{ {source}, {declarations} }} {prints}"),
            String::new(),
        );
    }
    let last = Kind::random(random, count, 1);
    let value = format!("println!(\"{{:?}}\", read_value!({}));", last.text());
    (
        format!("input! {{ {declarations} }} {prints}{value}"),
        input + &last.input(random),
    )
}

#[test]
#[ignore = "downloads from crates.io"]
fn the_engine_reads_what_proconio_reads() {
    const FUNCTIONS: usize = 150;
    let mut random = Rng::with_seed(1);
    let (mut program, mut calls, mut input) = (PRELUDE.to_owned(), String::new(), String::new());
    for number in 0..FUNCTIONS {
        let (body, text) = random_body(&mut random);
        program += &format!("fn f{number}() {{ {body} }}\n");
        calls += &format!("f{number}(); ");
        input += &text;
    }
    program += &format!("fn main() {{ {calls} assert!(is_stdin_empty()); }}");

    let project = with_engine("proconio = '0.6'");
    project.write("input", &input);
    let [theirs, ours] = ["proconio", "engine"].map(|library| {
        let source = program.replace("LIBRARY", library);
        project.write(&format!("src/bin/with_{library}.rs"), source);
        let mut cargo = project.program(env!("CARGO"), &format!("run --bin with_{library}"));
        Run::of(cargo.stdin(File::open(project.path("input")).unwrap()))
            .exits(0)
            .stdout
    });
    assert!(theirs.lines().count() > 3 * FUNCTIONS);
    let bundle = project
        .solo("bundle with_engine --stdout --no-verify")
        .exits(0);
    let bundled = compile_and_run(&bundle.stdout, "2021", input.as_bytes())
        .exits(0)
        .stdout;
    for printed in [ours, bundled] {
        (printed.lines().zip(theirs.lines())).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
        assert_eq!(printed.len(), theirs.len());
    }
}
