//! The engine against `str::parse`, `format!` and brute force. Every random test is seeded.

mod flying_chess;
mod graph;
mod guess;
mod hanoi;
mod reader;
#[path = "../../examples/support/mod.rs"]
mod support;
mod tour;
mod writer;
