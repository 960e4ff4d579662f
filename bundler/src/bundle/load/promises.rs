//! The cfgs by which a library learns what the rest of a bundle does not do.
//!
//! A program is loaded with some promises made. `refine/promises/` finds out whether it keeps them.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{Found, ItemId, Path};
use crate::bundle::syntax::{Look, Symbol, Token};

/// Holds in every bundle.
const BUNDLED: &str = "solo_bundled";

/// A set of promises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Promises(u8);

impl Promises {
    pub const NONE: Self = Self(0);
    /// Only one library's marked items read standard input.
    pub const OWNS_STDIN: Self = Self(1);
    /// Only one library's marked items write to standard output.
    pub const OWNS_STDOUT: Self = Self(2);
    /// Only marked items call `exit`.
    pub const NEVER_EXITS: Self = Self(4);
    /// Whoever starts a thread waits for its end at once.
    pub const THREADS_TAKE_TURNS: Self = Self(8);
    pub const ALL: Self = Self(15);

    fn of_cfg(name: &str) -> Self {
        match name {
            "solo_owns_stdin" => Self::OWNS_STDIN,
            "solo_owns_stdout" => Self::OWNS_STDOUT,
            "solo_never_exits" => Self::NEVER_EXITS,
            "solo_threads_take_turns" => Self::THREADS_TAKE_TURNS,
            _ => Self::NONE,
        }
    }

    /// Those whose cfg is among `tokens`.
    fn named_in(tokens: &[Token]) -> Self {
        let named = tokens.iter().map(|token| match token.contents() {
            Some(inner) => Self::named_in(inner),
            None => token.ident().map_or(Self::NONE, Self::of_cfg),
        });
        named.fold(Self::NONE, Self::with)
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.among(other) == other
    }
}

/// What one program has been promised, and who has asked.
#[derive(Debug)]
pub struct Ledger {
    pub made: Promises,
    asked: Cell<Promises>,
    /// The items with an attribute that names a promise.
    marked: FxHashMap<ItemId, Promises>,
    /// The macros that get the calls of std's of the same names.
    pub stand_ins: Vec<(Symbol, Found)>,
}

impl Ledger {
    pub fn new(made: Promises) -> Self {
        Self {
            made,
            asked: Cell::default(),
            marked: FxHashMap::default(),
            stand_ins: Vec::new(),
        }
    }

    /// The promises on which the code read so far depends.
    pub fn asked(&self) -> Promises {
        self.asked.get()
    }

    /// The value of the cfg `name`, if it is one of these.
    pub(super) fn answer(&self, name: &str) -> Option<bool> {
        let promise = Promises::of_cfg(name);
        self.asked.set(self.asked().with(promise));
        (promise != Promises::NONE || name == BUNDLED).then(|| self.made.has(promise))
    }

    pub(super) fn mark(&mut self, item: ItemId, attributes: &[Token]) {
        if attributes.is(0, "#") && self.asked() != Promises::NONE {
            let named = Promises::named_in(attributes);
            self.marked
                .extend((named != Promises::NONE).then_some((item, named)));
        }
    }

    pub fn marks(&self, item: ItemId) -> Promises {
        self.marked.get(&item).copied().unwrap_or_default()
    }

    /// What a call of `path` gets, where the program itself has `found` for it.
    pub fn macro_for(&self, path: &Path, found: Found) -> Found {
        let is_from_prelude = found.via.is_empty() && found.items().next().is_none();
        let mut stand_ins = self.stand_ins.iter();
        match &path.segments[..] {
            [name] if is_from_prelude => stand_ins
                .find(|(own, _)| *own == name.text())
                .map_or(found, |(_, stand_in)| stand_in.clone()),
            _ => found,
        }
    }
}
