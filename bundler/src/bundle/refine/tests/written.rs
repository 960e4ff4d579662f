//! The solution as it was written.

use insta::assert_snapshot;

use super::{Comments, PLAIN, Style, bundle, check, styled};

const UNCHANGED: &str = r#"// A. Watermelon
// https://example.com/problem/4/A
//! What the crate is for.
#![allow(clippy::needless_range_loop, non_snake_case)]
#![warn(unused)] // after an attribute

use std::io::{self};
use std::{
    cmp::max, // the larger
    cmp::min,
};

macro_rules! twice (
    // the only rule
    ($(#[$meta:meta])* $value:expr) => { 2 * $crate::Point::size($value) }
);

/// A place.
#[derive(Clone,Copy)]
#[rustfmt::skip]
struct Point { /** across */ x:i32,   y : i32, }

impl Point
where Self: Copy,
{
    #![allow(unused_parens)]

	fn size(self)->i32{ (self.x/ /* half */2)+self . y }   // a tab, and no spaces
}

#[cfg(not(ONLINE_JUDGE))] // here only
fn note() { let _ = io::stdout(); }

fn main( ) {
    #[cfg(not(ONLINE_JUDGE))]
    note();


    let text = "two
  lines"; /* ответ /* nested */ */
    let N = twice!(/** read by the macro */ Point { x: 1, y: 2 });
    println!("{text} {}", max(min(N, 1),2),);
}

/* Notes at the end. */
"#;

#[test]
fn what_needs_no_change_is_copied_byte_for_byte() {
    assert_eq!(check(UNCHANGED), UNCHANGED);
    assert_eq!(
        styled(
            UNCHANGED,
            Style {
                minify: true,
                ..PLAIN
            }
        ),
        UNCHANGED
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same() {
    let saved = format!("\u{feff}{}", UNCHANGED.trim_end().replace('\n', "\r\n"));
    assert_eq!(check(&saved), UNCHANGED);
    assert_eq!(
        check("#!/usr/bin/env cargo\nfn main() {} // end").trim_start(),
        "fn main() {} // end\n"
    );
}

#[test]
fn removed_code_takes_its_comments() {
    assert_snapshot!(check(r#"
// The title stays.
use std::rc::Rc; // goes
use std::cmp::{max, min}; // stays
use std::{
    fmt, io::{Read, stdin}, // stays
    mem::swap, // goes
};

// --- A heading stays. ---

/// Goes.

fn unused() {} // goes

struct Point {
    /// Goes.
    #[cfg(test)]
    seen: bool,
    /// Stays.
    x: i32,
}

impl Point {
    // Goes.
    fn first() {}

    /// Stays.
    fn new() -> Self { Self { x: 1 } } // stays

    // Goes.
    fn last() {}
}

/// Stays.
#[deny(unused)] // stays
fn main() { // stays
    // Goes.
    #[cfg(feature = "local")]
    eprintln!("debug"); // goes
    stdin();
    // Stays.
    #[cfg(not(feature = "local"))]
    println!("{}", max(Point::new().x, 0));
    // Stays.
}

// Goes.
#[cfg(test)]
mod tests {
    // Goes.
} // goes

// Stays.
"#), @r#"
    // The title stays.
    use std::cmp::max; // stays
    use std::{
        io::stdin, // stays
    };

    // --- A heading stays. ---

    struct Point {
        /// Stays.
        x: i32,
    }

    impl Point {
        /// Stays.
        fn new() -> Self { Self { x: 1 } } // stays
    }

    /// Stays.
    // stays
    fn main() { // stays
        stdin();
        // Stays.
        println!("{}", max(Point::new().x, 0));
        // Stays.
    }

    // Stays.
    "#);
}

#[test]
fn a_changed_item_keeps_its_comments_and_its_layout() {
    assert_snapshot!(check(r#"
//! About the file.
#[macro_use]
extern crate algo; // for `greet!`

/// The start.
fn main() {
    // Before a call that has to be expanded.
    greet!();
    let  name = env!("CARGO_PKG_NAME"); // after a value
    let n = ::algo::one(); /* a path */ println!("{name}{n}");
    hello!();
}
//- /algo/lib.rs
// Goes.
pub fn one() -> u8 { 1 }
#[macro_export]
macro_rules! hello { () => { println!("hello") } }
#[macro_export]
macro_rules! greet {
    () => {
        // Goes.
        for _ in 0..2 { println!("{}", env!("CARGO_PKG_NAME")); }
    };
}
"#), @r#"
    //! About the file.
    use crate::__algo_hello as hello;

    /// The start.
    fn main() {
        // Before a call that has to be expanded.
        for _ in 0..2 {
            println!("{}", "app");
        };
        let  name = "app"; // after a value
        let n = crate::algo::one(); /* a path */ println!("{name}{n}");
        hello!();
    }

    #[allow(warnings)]
    pub mod algo {
    pub fn one() -> u8 {
        1
    }

    #[macro_export]
    macro_rules! __algo_hello { () => { println!("hello") }; }

    pub use crate::__algo_hello as hello;
    } // mod algo
    "#);
}

#[test]
fn a_module_holds_its_file_as_it_is() {
    assert_snapshot!(check(r#"
/// The work.
mod solve;
mod unused; // goes
mod inline {
    //! Stays.
    pub fn two() -> u8 { algo::one() + 1 }
}
include!("more.rs");

fn main() { solve::run(three()); }
//- /src/solve.rs
//! Solves it.
#![allow(unused_variables)]

// Stays.
pub fn run(n: u8) {
    algo::one();
    crate::inline::two();
}
// The end.
//- /src/unused.rs
// Goes.
pub fn never() {}
//- /src/more.rs
// Stays.
fn three() -> u8 {   3   }
//- /algo/lib.rs
pub fn one() -> u8 { 1 }
"#), @r"
    /// The work.
    mod solve {
    //! Solves it.
    #![allow(unused_variables)]
    use crate::algo::{self};

    // Stays.
    pub fn run(n: u8) {
        algo::one();
        crate::inline::two();
    }
    // The end.
    }
    mod inline {
        //! Stays.
        use crate::algo::{self};
        pub fn two() -> u8 { algo::one() + 1 }
    }
    // Stays.
    fn three() -> u8 {   3   }

    fn main() { solve::run(three()); }

    #[allow(warnings)]
    pub mod algo {
    pub fn one() -> u8 {
        1
    }
    } // mod algo
    ");
}

#[test]
fn what_is_about_the_file_stays_above_libraries_that_come_first() {
    assert_snapshot!(check(r#"
// The title.
//! About the file.

/// Would take over the library's call.
macro_rules! vec { () => { 0 } }
fn main() { algo::list(vec!()); }
//- /algo/lib.rs
pub fn list(n: u8) -> Vec<u8> { vec![n] }
"#), @r"
    // The title.
    //! About the file.

    #[allow(warnings)]
    pub mod algo {
    pub fn list(n: u8) -> Vec<u8> {
        vec![n]
    }
    } // mod algo

    /// Would take over the library's call.
    macro_rules! vec { () => { 0 } }
    fn main() { algo::list(vec!()); }
    ");
}

const COMMENTED: &str = r#"
//! The title.

// Why.
fn main() { // here
    algo::graph::walk(/* none */);
}
//- /algo/lib.rs
// Copyright 2026 The Authors
//
// Licensed under the MIT licence.

// An ordinary comment.

//! Read the licence before you use this.
pub mod graph;
pub mod unused;
//- /algo/graph.rs
// Copyright 2025 The Authors
//
// Licensed under the MIT licence.
/// Walks.
pub fn walk() {
    // Nowhere.
}
//- /algo/unused.rs
// Copyright 1999 Others
pub fn never() {}
"#;

#[test]
fn a_library_keeps_the_notices_of_the_files_that_are_used() {
    assert_snapshot!(styled(COMMENTED, Style { minify: true, ..PLAIN }), @r"
    //! The title.

    // Why.
    fn main() { // here
        algo::graph::walk(/* none */);
    }

    // Copyright 2025 The Authors
    // Licensed under the MIT licence.
    // Copyright 2026 The Authors
    pub mod algo{pub mod graph{pub fn walk(){}}}
    ");
}

#[test]
fn the_setting_chooses_more_comments_or_fewer() {
    let with = |comments| styled(COMMENTED, Style { comments, ..PLAIN });
    assert_snapshot!(with(Comments::All), @r"
    //! The title.

    // Why.
    fn main() { // here
        algo::graph::walk(/* none */);
    }

    #[allow(warnings)]
    pub mod algo {
    // Copyright 2026 The Authors
    //
    // Licensed under the MIT licence.

    // An ordinary comment.

    //! Read the licence before you use this.
    pub mod graph {
    // Copyright 2025 The Authors
    //
    // Licensed under the MIT licence.
    /// Walks.
    pub fn walk() {
        // Nowhere.
    }
    }
    }
    ");
    assert_snapshot!(with(Comments::None), @r"
    fn main() {
        algo::graph::walk();
    }

    // Copyright 2025 The Authors
    // Licensed under the MIT licence.
    // Copyright 2026 The Authors
    #[allow(warnings)]
    pub mod algo {
    pub mod graph {
    pub fn walk() {}
    } // mod graph
    } // mod algo
    ");
}

#[test]
fn a_place_in_the_bundle_leads_back_to_its_file() {
    let project = "
fn unused() {}
mod solve;
fn main() { /* é */ solve::run(::algo::at(&[1]), first); }
//- /src/solve.rs

pub fn run(a: u8, b: u8) -> u8 {
    (second + a) / b
}
//- /algo/lib.rs
/// Docs.
pub fn at(list: &[u8]) -> u8 { let n = 1; third[n] }
";
    for style in [
        PLAIN,
        Style {
            minify: true,
            reformats: true,
            ..PLAIN
        },
    ] {
        let bundled = bundle(project, style).unwrap();
        let translated = |code: &str| {
            let before = bundled.text.split(code).next().unwrap();
            let column = before
                .rsplit('\n')
                .next()
                .unwrap()
                .replace('\t', "    ")
                .chars()
                .count()
                + 1;
            let line = before.matches('\n').count() + 1;
            bundled
                .origins
                .translate(&format!("at main.rs:{line}:{column}: x/main.rs:1:1"))
        };
        assert_eq!(translated("first"), "at src/main.rs:3:50: x/main.rs:1:1");
        assert_eq!(translated("(second"), "at src/solve.rs:3:5: x/main.rs:1:1");
        assert_eq!(translated("third"), "at algo/lib.rs:2:43: x/main.rs:1:1");
        assert_eq!(
            bundled.origins.translate("main.rs:900:1 main.rs:x"),
            "main.rs:900:1 main.rs:x"
        );
    }
}
