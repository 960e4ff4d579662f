//! Carries code from its crate's edition to the bundle's.
//!
//! What depends only on spelling is rewritten token by token, in macro bodies too. What depends on
//! types is left to rustc's migration lints, as `cargo fix --edition` would apply them. What is left
//! shows as an error in the bundle, and is mended from that.

mod by_value;
mod captures;
mod insertions;
mod let_chains;
mod lints;
mod migrate;
mod tokens;

pub use by_value::{ByValue, RECEIVERS};
pub use captures::Captures;
pub use insertions::Insertions;
pub use let_chains::without_let_chains;
pub use lints::LINTS;
pub use migrate::Migrator;
pub use tokens::adapt;

use super::tokens::Symbol;
use crate::project::Edition;

/// A trait that a prelude gained: its name, its path, and the words that use it.
type PreludeTrait = (Symbol, &'static str, &'static [&'static str]);

#[rustfmt::skip]
const PRELUDE_GAINS: &[(Edition, PreludeTrait)] = &[
    (Edition::E2021, ("TryFrom", "std::convert::TryFrom", &["TryFrom", "try_from"])),
    (Edition::E2021, ("TryInto", "std::convert::TryInto", &["TryInto", "try_into"])),
    (Edition::E2021, ("FromIterator", "std::iter::FromIterator", &["FromIterator", "from_iter"])),
    (Edition::E2024, ("Future", "std::future::Future", &["Future", "poll"])),
    (Edition::E2024, ("IntoFuture", "std::future::IntoFuture", &["IntoFuture", "into_future"])),
];

/// The traits that code of edition `from` has in its prelude, and a bundle of edition `to` has not.
pub fn lost_prelude(from: Edition, to: Edition) -> impl Iterator<Item = PreludeTrait> {
    PRELUDE_GAINS
        .iter()
        .filter(move |(since, _)| to < *since && *since <= from)
        .map(|&(_, gained)| gained)
}
