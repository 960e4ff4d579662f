//! Files, cfgs and macros.

use insta::assert_snapshot;

use super::check;

#[test]
fn features_are_settled_for_each_crate_and_the_judges_cfgs_stay_open() {
    assert_snapshot!(check(r#"
fn main() { println!("{}", algo::speed()); }
//- /algo/lib.rs fast
#[cfg(all(feature = "fast", unix))]
pub fn speed() -> u8 { 3 }
#[cfg(all(feature = "fast", not(unix)))]
pub fn speed() -> u8 { if cfg!(feature = "slow") { 0 } else { 2 } }
#[cfg(not(feature = "fast"))]
pub fn speed() -> u8 { 1 }
"#), @r#"
    fn main() { println!("{}", algo::speed()); }

    #[allow(warnings)]
    pub mod algo {
    #[cfg(unix)]
    pub fn speed() -> u8 {
        3
    }

    #[cfg(not(unix))]
    pub fn speed() -> u8 {
        if false { 0 } else { 2 }
    }
    } // mod algo
    "#);
}

#[test]
fn a_crates_root_becomes_its_module() {
    assert_snapshot!(check(r#"
fn main() { algo::area(); }
//- /algo/lib.rs
pub fn area() -> u8 { shapes::square(crate::inner::SIDE) }
mod inner { pub(crate) const SIDE: u8 = ::shapes::square(2); }
//- /shapes/lib.rs
pub const fn square(n: u8) -> u8 { n * n }
"#), @r"
    fn main() { algo::area(); }

    #[allow(warnings)]
    pub mod shapes {
    pub const fn square(n: u8) -> u8 {
        n * n
    }
    } // mod shapes

    #[allow(warnings)]
    pub mod algo {
    use crate::shapes::{self};

    pub fn area() -> u8 {
        shapes::square(crate::algo::inner::SIDE)
    }

    mod inner {
    pub(super) const SIDE: u8 = crate::shapes::square(2);
    } // mod inner
    } // mod algo
    ");
}

#[test]
fn a_macro_stays_a_call_and_keeps_the_rules_that_are_used() {
    assert_snapshot!(check(r#"
fn main() { algo::sum!(1, 2); }
//- /algo/lib.rs
#[macro_export]
macro_rules! sum {
    () => { $crate::zero() };
    ($a:expr, $b:expr) => { $crate::add($a, $b) };
}
pub fn zero() -> u8 { 0 }
pub fn add(a: u8, b: u8) -> u8 { a + b }
"#), @r"
    fn main() { algo::sum!(1, 2); }

    #[allow(warnings)]
    pub mod algo {
    #[macro_export]
    macro_rules! __algo_sum {
        ($a:expr, $b:expr) => { crate::algo::add($a, $b) };
    }

    pub use crate::__algo_sum as sum;

    pub fn add(a: u8, b: u8) -> u8 {
        a + b
    }
    } // mod algo
    ");
}

#[test]
fn data_files_are_taken_in() {
    assert_snapshot!(check(r#"
fn main() { print!("{}", include_str!("table.txt")); }
//- /src/table.txt
1 "2"
"#), @r#"fn main() { print!("{}", "1 \"2\"\n"); }"#);
}

#[test]
fn a_missing_module_names_the_files_that_were_tried() {
    assert_snapshot!(check("mod graph;\nfn main() {}\n//- /src/graph.rs\n\nmod flow;"), @r"error: src/graph.rs:2: no file for module `flow`; tried src/graph/flow.rs and src/graph/flow/mod.rs");
}

#[test]
fn a_cycle_of_files_is_refused() {
    assert_snapshot!(check("mod ring;\nfn main() {}\n//- /src/ring.rs\n#[path = \"ring.rs\"]\nmod again;"), @r"error: src/ring.rs:2: src/ring.rs includes itself");
}

#[test]
fn text_that_is_not_rust_is_refused_at_its_line() {
    assert_snapshot!(check("fn main() {\n    /* open\n}"), @r"error: cannot load `app`: src/main.rs:2: this comment is never closed");
}

#[test]
fn an_import_may_rename_what_the_prelude_has() {
    let bundle = check(
        "
fn main() { lib::f(); }
//- /lib/lib.rs
use {Option::{self as State, Some as Running}, Vec as Unused, drop as end, println as say, u8 as Byte};
pub fn f() -> State<Byte> { say!(); end(1); Running(1) }
",
    );
    for (name, is_kept) in [
        ("State", true),
        ("end", true),
        ("say", false),
        ("Byte", true),
        ("Unused", false),
    ] {
        assert_eq!(bundle.contains(&format!("as {name}")), is_kept, "{bundle}");
    }
}
