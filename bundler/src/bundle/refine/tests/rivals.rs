//! What the solution is compiled with, to prove that it needs none of that.

use insta::assert_snapshot;

use super::super::Stages;
use super::memory::Memory;
use crate::bundle::emit::Located;
use crate::bundle::load::{ItemId, Program};
use crate::bundle::shake::{Cuts, Keep};
use crate::support::Edition;

/// The lines that the solution's proof has only on the side with the rivals.
fn rivals(project: &str) -> String {
    let memory = Memory::new(project);
    let binary = memory.binary;
    let mut stages = Stages::new(Program::new(&memory.graph, &memory, Edition::E2021));
    let bundle = (stages.shaker()).shake(binary, Keep::Reachable, &Cuts::default());
    let is_own = |item: &ItemId| stages.program[*item].place.krate == binary;
    let subject = bundle.items.keys().copied().filter(is_own).collect();
    let rivalry = stages.shaker().rivalry(&bundle, &subject);
    let [alone, with_rivals] = [rivalry.alone, rivalry.with_rivals]
        .map(|selection| Located::new(&stages.emit(binary, &selection).unwrap()).text);
    let is_new = |line: &&str| !alone.lines().any(|known| known == *line);
    let lines: Vec<_> = with_rivals.lines().filter(is_new).collect();
    lines.join("\n")
}

#[test]
fn a_namesake_in_view_is_a_rival_and_loses_its_body() {
    assert_snapshot!(rivals(r#"
use algo::*;
fn main() { let size = Bag(1); let _ = algo::other::one(); }
//- /algo/lib.rs
pub struct Bag(pub u8);
impl Bag {
    pub fn size() -> u8 { hidden() }
    pub fn never_named() {}
}
pub fn hidden() -> u8 { 1 }
pub mod other {
    pub fn one() {}
    pub fn size() {}
}
"#), @r"
    impl Bag{
    pub fn size()->u8{unreachable!()}
    ");
}

#[test]
fn a_rival_brings_what_the_last_word_of_its_signature_names() {
    assert_snapshot!(rivals(r#"
fn main() { let size = algo::Bag; }
//- /algo/lib.rs
pub struct Bag;
pub struct Size;
impl Bag {
    pub fn size() -> Size { loop { std::hint::spin_loop() } }
}
"#), @r"
    pub struct Size;
    impl Bag{
    pub fn size()->Size{unreachable!()}
    ");
}

#[test]
fn an_impl_that_waits_for_a_type_is_a_rival_and_so_is_a_rule_that_no_call_takes() {
    assert_snapshot!(rivals(r#"
use algo::Kind;
fn main() { algo::pick!(one).kind(); }
//- /algo/lib.rs
pub trait Kind { fn kind(&self) {} }
impl Kind for u8 {}
impl Kind for u16 {}
impl Kind for u64 {}
#[macro_export]
macro_rules! pick { (two) => { 2u8 }; (one) => { 1u8 }; }
"#), @r"
    impl Kind for u16{
    impl Kind for u64{
    #[macro_export]macro_rules!__algo_pick{(two)=>{2u8};(one)=>{1u8};}
    ");
}
