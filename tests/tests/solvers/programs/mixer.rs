//! Reads and prints in the ways that its argument spells, two letters a step. Each feature adds
//! ways that take a back end from the engine.

use engine::io::{Reader, Writer};
use engine::{marker::Line, output, read_value};
use std::io::{self, Write};
use std::thread;

fn read(way: u8, reader: &mut Reader<io::Stdin>) -> String {
    match way {
        b'i' => read_value!(i64).to_string(),
        b'w' => read_value!(String),
        b'L' => read_value!(Line),
        b'r' => reader.read_int::<i64>().unwrap().to_string(),
        b'l' => reader.read_line().unwrap().into(),
        b'n' => Reader::new(io::stdin().lock()).read_word().unwrap().into(),
        b't' => thread::spawn(|| read_value!(String)).join().unwrap(),
        #[cfg(feature = "stdin")]
        b's' => library::read_line(),
        #[cfg(feature = "stdin")]
        b'b' => (Reader::new(&mut io::stdin().lock()).read_word().unwrap()).into(),
        #[cfg(feature = "stdin")]
        b'u' => (Reader::new(io::BufReader::new(io::stdin())).read_word().unwrap()).into(),
        _ => unreachable!(),
    }
}

fn print(way: u8, text: String, writer: &mut Writer<io::Stdout>) {
    match way {
        b'o' => output!(text),
        b'p' => println!("{text}"),
        b'h' => {
            print!("{text}");
            output!();
        }
        b'y' => library::say(&text),
        b'm' => library::say!(text),
        b'w' => writer.write_line([text]).unwrap(),
        b'f' => writeln!(Writer::new(io::stdout().lock()), "{text}").unwrap(),
        b't' => thread::spawn(move || output!(text)).join().unwrap(),
        #[cfg(feature = "stdout")]
        b's' => writeln!(io::stdout(), "{text}").unwrap(),
        #[cfg(feature = "stdout")]
        b'q' => std::println!("{text}"),
        _ => unreachable!(),
    }
}

/// Several threads at once each read `count` numbers, and print a line for each.
#[cfg(feature = "threads")]
fn crowd(count: usize) {
    let work = |way| {
        for _ in 0..count {
            let number = read_value!(u32);
            match way {
                0 => output!(number, [number], "."),
                1 => println!("{number} {number} ."),
                _ => writeln!(Writer::new(io::stdout()), "{number} {number} .").unwrap(),
            }
        }
    };
    thread::scope(|scope| (0..3).for_each(|way| drop(scope.spawn(move || work(way)))));
}

fn main() {
    let plan = std::env::args().nth(1).unwrap();
    #[cfg(feature = "threads")]
    if let Ok(count) = plan.parse() {
        return crowd(count);
    }
    let (mut reader, mut writer) = (Reader::new(io::stdin()), Writer::new(io::stdout()));
    for step in plan.as_bytes().chunks(2) {
        match step {
            b"!p" => panic!("on purpose"),
            b"!e" => std::process::exit(3),
            _ => print(step[1], read(step[0], &mut reader), &mut writer),
        }
    }
}
