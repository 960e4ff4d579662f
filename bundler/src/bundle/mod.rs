//! Turns a Cargo binary into one file. Each folder uses only those before it in this order:
//! `syntax`, `rustc`, `graph`, `load`, `needs`, `shake`, `emit`, `refine`.

mod batch;
mod emit;
mod graph;
mod group;
mod load;
mod needs;
mod refine;
mod rustc;
mod shake;
mod syntax;

pub use batch::bundle_all;
pub use emit::{BANNER, Origins};
pub use refine::{Bundle, KeptItem, Options, Progress, Request, Step};
pub use rustc::TooNew;
pub use rustc::Toolchain;
#[cfg(fuzzing)]
pub use syntax::{SourceMap, flatten, lex, macros::Rules};
pub use syntax::{Trivia, lexemes};
