//! Writes the chosen items as one crate, and that crate as one text.

mod crate_attributes;
mod credits;
mod items;
mod located;
mod names;
mod notices;
mod origins;
mod prelude;
mod pretty;
mod prune;
mod render;
mod section;
mod tidy;
mod unit;
mod written;

pub use items::emit;
pub use located::Located;
pub use origins::Origins;
pub use render::{BANNER, Rendered, Style, render};
pub use tidy::without_inline_hints;
pub use unit::{Node, Unit};
