//! Runs a bundle as an online judge would.

pub mod by_hand;
mod captured;
pub mod checked;
mod compare;
pub mod fixtures;
mod harness;
mod program;
mod protocol;
mod referee;
mod rules;
mod run;
pub mod scores;
mod seeds;
pub mod stress;
mod suite;
mod text;
pub mod tools;
mod verdict;
mod worker;

pub use captured::CapturedFile;
pub use compare::{Difference, Excerpt, Mismatch};
pub use harness::Harness;
pub use program::{Executable, Profile, Program};
pub use rules::Rules;
pub use run::platform::SEES_READS;
pub use run::{Reads, Usage, serve_if_asked};
pub use seeds::Seeds;
pub use suite::test;
pub use text::read_clean;
pub use verdict::{Report, Verdict};
