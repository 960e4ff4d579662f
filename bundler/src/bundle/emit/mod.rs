//! Writes the chosen items as one crate, and that crate as one text.

mod crate_attributes;
mod edition;
mod items;
mod names;
mod render;
mod tidy;
mod unit;

pub use edition::without_let_chains;
pub use items::emit;
pub use render::{BANNER, Located, Rendered, credits, render};
pub use tidy::without_inline_hints;
pub use unit::{Node, Unit};
