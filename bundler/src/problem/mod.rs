//! A problem's settings, from its files, its judge's profile and its package.

pub mod address;
mod catalog;
mod companions;
pub mod contests;
pub mod edited;
pub mod judges;
pub mod layout;
pub mod loose;
pub mod naming;
pub mod package;
pub mod page;
pub mod resolve;
pub mod roles;
pub mod samples;
pub mod select;
pub mod settings;
pub mod values;

pub use address::Address;
pub use catalog::Catalog;
pub use companions::{Companion, Role};
pub use judges::{JudgeProfile, Judges, Preinstalled};
pub use package::ProblemPackage;
pub use page::{Page, one_line};
pub use resolve::Problem;
pub use samples::{Mismatch, Sample};
pub use settings::Settings;
pub use values::{
    Comments, Compare, Exports, FileName, Goal, Licenses, MemoryCounts, Protocol, Tolerance, Tool,
    Variable, Variables,
};
