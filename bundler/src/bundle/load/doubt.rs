//! Expressions whose value in a bundle may not be the one that Cargo's build gives them.

use crate::bundle::syntax::{Span, Symbol};

/// Whether it matters depends on the judge and on where the value goes, which `refine` decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// `file!`, `line!` or `column!`, left as a call.
    Place,
    /// `Location::caller`, or a panic's `location`.
    Location,
    TypeName,
    /// The payload of a panic whose message is respelled for the bundle's edition.
    Payload,
    /// The message of an `assert!` whose condition is printed otherwise than it was written.
    Assertion,
    /// `stringify!` of code that a fix for the bundle's edition has changed, and the outermost call
    /// around it.
    FixedText(Span),
    /// `env!` of a variable that belongs to this machine. The bundle has a stand-in for its value.
    Private(Symbol),
    /// `option_env!` of a variable that is set here, left as a call.
    SetHere(Symbol),
}
