//! What a piece of code asks of the rest of the bundle.

use crate::bundle::load::{Cfg, Doubt, Extern, ItemId};
use crate::bundle::syntax::{Span, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    Item(ItemId),
    /// `.name()`: members of that name that take `self`.
    Method(Symbol),
    /// `Owner::name`, where the owner is a known type or trait.
    Member(ItemId, Symbol),
    /// `T::name`, which only a trait can supply.
    TraitMember(Symbol),
    /// `Trait<name = ..>`, for all that is known.
    AssociatedType(Symbol),
    /// `<..>::name`, which any type or trait may supply.
    AnyMember(Symbol),
    /// A word or an operator that can reach impls of a std trait.
    Trigger(Symbol),
    /// One rule of a macro.
    Rule(ItemId, usize),
    AllRules(ItemId),
    /// A macro whose spacing shows in `stringify!`.
    Spacing(ItemId),
    Alias(Alias),
    /// `extern crate NAME;` in the bundle's root, and whether with `#[macro_use]`.
    ExternCrate(Symbol, bool),
    /// Part of the code is compiled only under this open condition.
    Branch(Cfg),
    Doubt(Span, Doubt),
    /// Why the bundle is wrong, or does not compile, wherever the token at this place is compiled.
    Error(Span, Symbol),
}

/// A name that the original crate had everywhere, and that a module has to import in the bundle.
/// Importing leaves the code as written, and leaves shadowing to the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Alias {
    pub module: ItemId,
    pub name: Symbol,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Crate(Extern),
    /// A library's exported macro.
    Macro(ItemId),
}
