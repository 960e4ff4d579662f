//! What reading one item has turned up.

use rustc_hash::FxHashSet;

use super::hygiene::Meanings;
use super::{Header, KeptCalls, Need, triggers};
use crate::bundle::load::Import;
use crate::bundle::syntax::{Span, Symbol, intern};

#[derive(Default)]
pub struct Findings {
    /// In the order in which they were found.
    pub needs: Vec<Need>,
    known: FxHashSet<Need>,
    pub impls: Vec<Header>,
    /// Imports in blocks that bring nothing but a procedural macro.
    pub spent_imports: Vec<Import>,
    pub calls: KeptCalls,
    /// What the lone names stand for where they are no variables.
    pub meanings: Meanings,
}

impl Findings {
    pub fn has(&self, need: &Need) -> bool {
        self.known.contains(need)
    }

    pub fn need(&mut self, need: Need) {
        if self.known.insert(need.clone()) {
            self.needs.push(need);
        }
    }

    pub fn refuse(&mut self, span: Span, message: &str) {
        self.need(Need::Error(span, intern(message)));
    }

    pub fn need_trigger(&mut self, word: Symbol) {
        if triggers::is_trigger(word) {
            self.need(Need::Trigger(word));
        }
    }
}

/// Counts that tell, when compared before and after some tokens, what happened among them.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How often tokens have been replaced.
    pub changes: usize,
    /// How many calls would not survive the printing of the fragments that they were passed.
    pub unfaithful: usize,
    /// How often `stringify!` has shown the spacing between tokens.
    pub spacings: usize,
}
