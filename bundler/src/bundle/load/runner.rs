//! What is set up when the first procedural macro runs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bundle::rustc::ProcMacroServer;
use crate::bundle::syntax::{CrateId, Span, Symbol, Tokens};

/// The names of a crate's functions and macros that may have a habit, and the habit's description.
pub type Habit = (FxHashSet<Symbol>, &'static str);

#[derive(Default)]
pub struct Runner {
    /// The attributes and items that a `macro_rules!` has put fragments in, by their first token.
    pub matched: FxHashMap<Span, Tokens>,
    pub server: Option<ProcMacroServer>,
    /// Why the server could not load a crate.
    pub failures: FxHashMap<CrateId, String>,
    /// What each of the project's crates looks for in a text.
    pub phrases: FxHashMap<CrateId, Vec<String>>,
    pub habits: FxHashMap<CrateId, [Habit; 3]>,
}
