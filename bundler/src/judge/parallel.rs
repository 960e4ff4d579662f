//! Numbered jobs on several threads.

pub use crate::pool::in_order;
