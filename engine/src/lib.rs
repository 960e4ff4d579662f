//! Modular contest solvers with fast input and output.
//!
//! Only [`io`] reads or prints. The other modules are pure, and each binary joins the two.

pub mod flying_chess;
pub mod graph;
pub mod guess;
pub mod hanoi;
pub mod io;
pub mod many_aplusb;
