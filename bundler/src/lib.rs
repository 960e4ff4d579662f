//! The implementation of `cargo solo`. The command line is the product's interface; this
//! library exposes only its entry point.

mod bundle;
mod cli;
mod contest;
#[cfg(fuzzing)]
pub mod fuzzing;
mod judge;
#[cfg(test)]
mod layers;
mod problem;
mod session;
mod support;
mod workspace;

pub use cli::run;

/// What `tests/session.rs` needs to drive a session. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::judge::{Verdict, serve_if_asked};
    pub use crate::problem::Catalog;
    pub use crate::session::{Event, Observer, Options, Session, Status, submit};
    pub use crate::workspace::CargoOptions;
}
