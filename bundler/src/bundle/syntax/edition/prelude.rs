//! The traits that each edition has added to the prelude.

use crate::bundle::syntax::Symbol;
use crate::support::Edition;

/// A trait that a prelude gained: its name, its module in std, and the words that use it.
type PreludeTrait = (Symbol, &'static str, &'static [&'static str]);

#[rustfmt::skip]
const PRELUDE_GAINS: &[(Edition, PreludeTrait)] = &[
    (Edition::E2021, ("TryFrom", "convert", &["TryFrom", "try_from"])),
    (Edition::E2021, ("TryInto", "convert", &["TryInto", "try_into"])),
    (Edition::E2021, ("FromIterator", "iter", &["FromIterator", "from_iter"])),
    (Edition::E2024, ("Future", "future", &["Future", "poll"])),
    (Edition::E2024, ("IntoFuture", "future", &["IntoFuture", "into_future"])),
];

/// The traits that code of edition `from` has in its prelude, and a bundle of edition `to` has not.
pub fn lost_prelude(from: Edition, to: Edition) -> impl Iterator<Item = PreludeTrait> {
    PRELUDE_GAINS
        .iter()
        .filter(move |(since, _)| to < *since && *since <= from)
        .map(|&(_, gained)| gained)
}
