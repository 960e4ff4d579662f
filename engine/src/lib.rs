//! Modular contest solvers with fast input and output.
//!
//! ```no_run
//! use engine::{input, marker::Usize1, output};
//!
//! input! { n: usize, mut edges: [(Usize1, Usize1, i64); n] }
//! edges.sort();
//! output!(edges);
//! ```
//!
//! The solvers neither read nor print. Each binary joins one to [`input!`] and [`output!`].

mod files;
pub mod io;
mod macros;
pub mod marker;
pub mod source;
#[doc(hidden)]
pub mod stdin;
pub mod stdout;
mod text;

pub use files::use_files;
pub use stdin::{fail, is_stdin_empty};

pub mod flying_chess;
pub mod graph;
pub mod guess;
pub mod hanoi;
pub mod many_aplusb;
pub mod tour;
