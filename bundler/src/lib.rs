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
mod support;
mod workspace;

pub use cli::run;
