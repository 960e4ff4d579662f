//! Runs a bundle as an online judge would.

mod bench;
pub mod by_hand;
mod compare;
pub mod fixtures;
mod program;
mod protocol;
mod referee;
mod rules;
mod run;
pub mod scores;
mod seat;
mod stream;
pub mod stress;
mod suite;
mod text;
pub mod tools;
mod verdict;

pub use bench::Bench;
pub use compare::{Difference, Excerpt, Mismatch};
pub use program::{Executable, Profile, Program};
pub use rules::Rules;
pub use run::{Usage, serve_if_asked};
pub use stream::Stream;
pub use suite::test;
pub use text::read_clean;
pub use verdict::{Report, Verdict};
