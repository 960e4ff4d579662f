//! The traits that each edition has added to the prelude.

use quote::{format_ident, quote};

use crate::bundle::syntax::{Look, Symbol, Token, generated};
use crate::support::Edition::{self, E2021, E2024};

/// A trait that a prelude has gained.
pub struct PreludeTrait {
    since: Edition,
    /// Its module in std.
    home: Symbol,
    pub name: Symbol,
    method: Symbol,
}

#[rustfmt::skip]
const PRELUDE_GAINS: &[PreludeTrait] = &[
    PreludeTrait { since: E2021, home: "convert", name: "TryFrom", method: "try_from" },
    PreludeTrait { since: E2021, home: "convert", name: "TryInto", method: "try_into" },
    PreludeTrait { since: E2021, home: "iter", name: "FromIterator", method: "from_iter" },
    PreludeTrait { since: E2024, home: "future", name: "Future", method: "poll" },
    PreludeTrait { since: E2024, home: "future", name: "IntoFuture", method: "into_future" },
];

/// The traits that code of edition `from` has in its prelude, and a bundle of edition `to` has not.
pub fn lost_prelude(from: Edition, to: Edition) -> impl Iterator<Item = &'static PreludeTrait> {
    (PRELUDE_GAINS.iter()).filter(move |gained| to < gained.since && gained.since <= from)
}

impl PreludeTrait {
    pub fn may_be_used_in(&self, code: &[Token]) -> bool {
        code.any_nested(&|token| [self.name, self.method].contains(&token.text()))
    }

    /// A prelude's trait offers its methods even where its name is taken.
    pub fn import(&self, is_name_free: bool) -> Vec<Token> {
        let (home, name) = (
            format_ident!("{}", self.home),
            format_ident!("{}", self.name),
        );
        let unnamed = (!is_name_free).then(|| quote!(as _));
        generated(quote!(#[allow(unused_imports)] use ::std::#home::#name #unnamed;))
    }
}
