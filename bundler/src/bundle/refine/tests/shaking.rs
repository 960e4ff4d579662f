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
