//! Makes one token of the crate's root that a path starts from.

use super::Settler;
use crate::bundle::graph::Role;
use crate::bundle::load::{Extern, Mode, starts_path};
use crate::bundle::syntax::tree::{Node, Run, Shape};
use crate::bundle::syntax::{CrateId, Delimiter, Gap, Kind, Look, Token};
use crate::support::Edition;

impl Settler<'_, '_> {
    pub(super) fn root(&mut self, like: &Token, krate: CrateId, spelling: &'static str) -> Token {
        self.changed |= self.program.is_library(krate) || spelling != "crate";
        like.with_kind(Kind::Root(krate, spelling))
    }

    /// Whether edition 2015 would look for a path that starts with `first` in the crate's root.
    fn is_from_root(&self, first: &Token) -> bool {
        let krate = &self.program.graph[self.krate];
        let names_crate =
            krate.edition > Edition::E2015 && krate.dependency(first.text()).is_some();
        // Only a crate without std is given `core`, so any other may have its own.
        let has_own_core = || {
            krate.edition == Edition::E2015
                && self.program.loaded(self.krate).is_some_and(|loaded| {
                    !self.program[loaded.root].is_no_std() && !loaded.declares("core")
                })
        };
        self.program.sources.edition(first.span) == Some(Edition::E2015)
            && !names_crate
            && first.text() != "std"
            && (first.text() != "core" || has_own_core())
    }

    /// The list of an older `use {..}` at `at`, in which each path has its own root.
    pub(super) fn rooted_list(&mut self, tokens: &[Token], at: usize, mode: Mode) -> Option<Token> {
        let (keyword, list) = (
            &tokens[at],
            tokens.get(at + 1).filter(|list| self.is_from_root(list))?,
        );
        let mut rooted = Vec::new();
        for entry in list
            .inside(Delimiter::Brace)?
            .split_inclusive(|token| token.is(","))
        {
            let import = self.settle(&[std::slice::from_ref(keyword), entry].concat(), mode);
            rooted.extend_from_slice(&import[1..]);
        }
        Some(list.with_contents(rooted))
    }

    pub(super) fn starts_2015_path(&self, tokens: &[Token], keyword: usize) -> bool {
        let Some(first) = tokens
            .get(keyword + 1)
            .filter(|_| keyword == 0 || tokens.is(keyword, "use"))
        else {
            return false;
        };
        (first.ident().is_some() || first.is("*")) && self.is_from_root(first)
    }

    /// Whether the `::` at `at` starts a path. Only a parser knows that after a `>`, and is asked if
    /// the path would have to change.
    pub(super) fn starts_path(&self, run: &Run<'_>, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        let may_change = |first: &Token| {
            self.is_from_root(first) || self.program.extern_name(self.krate, first.text()).is_some()
        };
        let is_doubtful = run.tokens.is_any(before, &[">", ">>"])
            && run.tokens.get(at + 1).is_some_and(may_change);
        match is_doubtful
            .then(|| run.tree().at(before))
            .flatten()
            .map(Node::shape)
        {
            Some(Shape::Binary(_)) => true,
            Some(Shape::Path | Shape::Struct) => false,
            _ => starts_path(run.tokens, at),
        }
    }

    pub(super) fn global_path(
        &mut self,
        tokens: &[Token],
        at: usize,
        output: &mut Vec<Token>,
    ) -> usize {
        let colons = &tokens[at];
        let Some(first) = tokens.get(at + 1).filter(|first| first.ident().is_some()) else {
            output.push(colons.clone());
            return at + 1;
        };
        let graph = self.program.graph;
        let named = match self.program.extern_name(self.krate, first.text()) {
            Some(Extern::Crate(krate)) if graph[krate].role != Role::Preinstalled => Some(krate),
            _ => None,
        };
        if self.is_from_root(first) {
            output.extend([
                self.root(colons, self.krate, "crate"),
                colons.clone().after(Gap::None),
            ]);
        } else if let Some(krate) = named {
            output.push(self.root(colons, krate, first.text()));
            return at + 2;
        } else {
            output.push(colons.clone());
        }
        at + 1
    }
}
