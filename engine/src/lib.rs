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

mod buffer;
#[cfg(solo_checked)]
#[doc(hidden)]
pub mod checked;
mod files;
pub mod io;
#[macro_use]
mod macros;
pub mod marker;
pub mod random;
pub mod source;
#[doc(hidden)]
pub mod stdin;
pub mod stdout;
mod text;

#[cfg(solo_bundled)]
pub use crate::__output as output;
#[cfg(solo_checked)]
pub use checked::{fail, is_stdin_empty};
pub use engine_macros::{derive_readable, fastout};
pub use files::use_files;
#[cfg(not(solo_checked))]
pub use stdin::{fail, is_stdin_empty};
pub use {input as input_interactive, input as input_once};
pub use {read_value as read_value_interactive, read_value as read_value_once};

pub mod flying_chess;
pub mod graph;
pub mod guess;
pub mod hanoi;
pub mod many_aplusb;
pub mod tour;
