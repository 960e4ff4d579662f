//! What `main` reaches.

use insta::assert_snapshot;

use super::check;

#[test]
fn a_method_stays_if_its_type_does_and_its_name_is_used() {
    assert_snapshot!(check(r#"
fn main() { algo::Dsu::new().merge(); }
//- /algo/lib.rs
pub struct Dsu;
impl Dsu {
    pub fn new() -> Self { Dsu }
    pub fn merge(&self) {}
    pub fn groups(&self) {}
}
pub struct Heap;
impl Heap {
    pub fn merge(&self) {}
}
"#), @r"
    fn main() { algo::Dsu::new().merge(); }

    #[allow(warnings)]
    pub mod algo {
    pub struct Dsu;

    impl Dsu {
        pub fn new() -> Self {
            Dsu
        }
        pub fn merge(&self) {}
    }
    } // mod algo
    ");
}

#[test]
fn an_operators_impl_needs_the_operator_but_drop_needs_nothing() {
    assert_snapshot!(check(r#"
fn main() { let _ = algo::Mint + algo::Mint; }
//- /algo/lib.rs
use std::ops::{Add, Mul};
pub struct Mint;
impl Add for Mint { type Output = (); fn add(self, _: Self) {} }
impl Mul for Mint { type Output = (); fn mul(self, _: Self) {} }
impl Drop for Mint { fn drop(&mut self) { println!("gone") } }
"#), @r#"
    fn main() { let _ = algo::Mint + algo::Mint; }

    #[allow(warnings)]
    pub mod algo {
    use std::ops::Add;

    pub struct Mint;

    impl Add for Mint {
        type Output = ();
        fn add(self, _: Self) {}
    }

    impl Drop for Mint {
        fn drop(&mut self) {
            println!("gone")
        }
    }
    } // mod algo
    "#);
}

#[test]
fn a_name_keeps_just_the_imports_that_it_went_through() {
    assert_snapshot!(check(r#"
use algo::prelude::*;
fn main() { let lcm = gcd(); let _ = lcm; }
//- /algo/lib.rs
pub mod prelude { pub use crate::math::{gcd, lcm}; pub use crate::text::*; }
mod math { pub fn gcd() {} pub fn lcm() {} }
mod text { pub fn kmp() {} }
"#), @r"
    use algo::prelude::*;
    fn main() { let lcm = gcd(); let _ = lcm; }

    #[allow(warnings)]
    pub mod algo {
    pub mod prelude {
    pub use crate::algo::math::gcd;
    } // mod prelude

    mod math {
    pub fn gcd() {}
    } // mod math
    } // mod algo
    ");
}

#[test]
fn a_crate_that_nothing_reaches_is_not_even_read() {
    assert_snapshot!(check("fn main() {}\n//- /broken/lib.rs\n((("), @r"fn main() {}");
}

#[test]
fn a_librarys_call_is_expanded_if_most_of_it_is_not_needed() {
    assert_snapshot!(check(r#"
fn main() { algo::first(); }
//- /algo/lib.rs
macro_rules! define {
    ($($name:ident)*) => { $(pub fn $name() { println!("a line that takes up some room"); })* };
}
define!(first second third);
"#), @r#"
    fn main() { algo::first(); }

    #[allow(warnings)]
    pub mod algo {
    pub fn first() {
        println!("a line that takes up some room");
    }
    } // mod algo
    "#);
}

/// The types that keep their impl of a trait for many, where `main` has this body.
fn implemented_for(body: &str) -> String {
    let types = "u8|i32|u16|i64|u64|u128|f32|f64|(A, A)|(A, A, A)|Vec<i16>|VecDeque<A>";
    let impls = types
        .split('|')
        .map(|name| format!("impl Show for {name} {{}}\n"));
    let bundle = check(&format!(
        "use algo::Show;\nfn main() {{ {body}.show(); }}\n//- /algo/lib.rs\n\
         use std::collections::VecDeque;\npub struct A;\nimpl Show for Vec<i8> {{}}\n\
         pub trait Show {{ fn show(&self) {{ A; }} }}\n{}",
        impls.collect::<String>()
    ));
    let kept = bundle
        .lines()
        .filter_map(|line| line.strip_prefix("impl Show for "));
    kept.map(|line| line.trim_end_matches("{}")).collect()
}

#[test]
fn an_impl_for_a_type_of_std_needs_a_way_to_get_that_type() {
    for (body, expected) in [
        ("1", "u8 i32 (A, A) "),
        ("1u16", "u8 i32 u16 (A, A) "),
        ("1.5", "u8 i32 f64 (A, A) "),
        ("i64::MIN.unsigned_abs()", "u8 i32 i64 u64 (A, A) "),
        ("now().elapsed().as_millis()", "u8 i32 u128 (A, A) "),
        ("AtomicU64::new(f(1, 2, 3))", "u8 i32 u64 (A, A) "),
        ("let (a, b, c) = read(); a", "u8 i32 (A, A) (A, A, A) "),
        ("vec![0i16]", "u8 i32 (A, A) Vec<i16> "),
        (
            "std::collections::VecDeque::new()",
            "u8 i32 (A, A) VecDeque<A> ",
        ),
    ] {
        assert_eq!(implemented_for(body), expected, "{body}");
    }
}

#[test]
fn the_only_impl_for_a_number_stays_since_it_gives_a_literal_its_type() {
    let bundle = check(
        "fn main() { algo::show(1); }\n//- /algo/lib.rs\n\
         pub trait Show {}\nimpl Show for u16 {}\npub fn show(_: impl Show) {}",
    );
    assert!(bundle.contains("impl Show for u16"), "{bundle}");
}

#[test]
fn an_associated_type_stays_if_a_path_or_a_bound_names_it() {
    let bundle = check(
        "fn main() { algo::run(algo::Cpu); }\n//- /algo/lib.rs\n\
         pub trait Machine { type ByPath; type ByBound; type Spare: Wide; }\n\
         pub trait Wide {}\npub struct Cpu;\nimpl Wide for Cpu {}\n\
         impl Machine for Cpu { type ByPath = u8; type ByBound = u8; type Spare = Cpu; }\n\
         pub fn run<M: Machine<ByBound = u8>>(_: M) -> Option<M::ByPath> { None }",
    );
    let kept = ["type ByPath =", "type ByBound =", "Spare", "Wide"].map(|it| bundle.contains(it));
    assert_eq!(kept, [true, true, false, false], "{bundle}");
}
