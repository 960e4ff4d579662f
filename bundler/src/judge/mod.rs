//! Runs a bundle as an online judge would.

mod bench;
mod cache;
mod compare;
mod excerpt;
pub mod fixtures;
mod parallel;
mod program;
mod protocol;
mod rules;
mod run;
pub mod stress;
mod text;
mod verdict;

pub use bench::Bench;
pub use cache::Cache;
pub use compare::{Difference, Mismatch};
pub use excerpt::Excerpt;
pub use program::{Executable, Located, Profile, Program};
pub use rules::Rules;
pub use run::{SUPERVISE, Usage, supervise};
pub use text::Preview;
pub use verdict::{Report, Verdict};
