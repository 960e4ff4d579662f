//! Expands one step of a `macro_rules!` call, among items or inside one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::docs::{without_docs, without_unread_docs};
use super::inner_macros::has_local_inner_macros;
use super::{Found, ItemId, ItemKind, Place, Program, conditional, meta_name};
use crate::bundle::graph::Role;
use crate::bundle::syntax::edition::{PANICS, adapt, join_editions};
use crate::bundle::syntax::macros::{Budget, Expansion, Rules};
use crate::bundle::syntax::{Kind, Look, Symbol, Token, Tokens, flatten, is_keyword};
use crate::support::Edition;

/// How deeply macro calls may nest; rustc's own default is 128.
pub const EXPANSION_LIMIT: usize = 2048;
pub const TOO_DEEP: &str = "macros or included files nest more than 2048 deep";

/// What a call that is printed as a call needs in the bundle.
#[derive(Debug)]
pub struct MacroUse {
    pub place: Place,
    pub name: &'static str,
    pub found: Found,
    /// Each definition that an open cfg may choose, with the rules that the call depends on.
    pub rules: Vec<(ItemId, Vec<usize>)>,
}

impl Program<'_> {
    /// A `macro_rules!` definition's settled body, and its rules if they can be read.
    pub fn macro_body(&mut self, definition: ItemId) -> (Tokens, Option<Rc<Rules>>) {
        let item = &self[definition];
        let ItemKind::Macro(state) = &item.kind else {
            return Default::default();
        };
        if let Some(parsed) = &state.parsed {
            return parsed.clone();
        }
        let export = item
            .attributes
            .iter()
            .map(|meta| conditional(meta).1)
            .find(|meta| meta_name(meta) == "macro_export");
        let body = item.tokens.macro_rules(0).cloned().unwrap_or_default();
        let body =
            self.settler(item.place.krate)
                .rules(&body, export.filter(|_| state.exported), false);
        let sources = self.sources.map();
        let edition = sources.edition(item.tokens[0].span);
        let rules = Rules::parse(&body, sources).map(|rules| match edition {
            Some(edition) => rules.in_edition(edition, sources),
            None => rules,
        });
        let rules = rules.map(Rc::new);
        if export.is_some_and(has_local_inner_macros) {
            let (name, krate) = (item.tokens[2].span, item.place.krate);
            self.with_inner_macros.insert(name, krate);
        }
        let parsed = (Tokens::from(body), rules);
        if let ItemKind::Macro(state) = &mut self[definition].kind {
            state.parsed = Some(parsed.clone());
        }
        parsed
    }

    /// Expands one step, without hygiene, only for the result to be compared.
    pub fn expand_again(&mut self, definition: ItemId, arguments: &[Token]) -> Option<Expansion> {
        self.macro_body(definition).1?.expand(
            arguments,
            &mut |context| context,
            &mut Budget::default(),
        )
    }

    /// Expands one step. Documentation leaves `arguments` if the macro does nothing else with it
    /// than put it where no other macro reads it.
    pub fn expand_rules(
        &mut self,
        definition: ItemId,
        arguments: &mut Tokens,
        budget: &mut Budget,
    ) -> Option<Expansion> {
        // A macro that never ends is a mistake that rustc finds sooner.
        if self.host.is_abandoned() {
            return None;
        }
        let rules = self.macro_body(definition).1?;
        let name = self[definition].tokens[2].span;
        let first = self.contexts.next();
        let mut context = self.contexts.expansion(name);
        let mut expansion = rules.expand(arguments, &mut context, budget)?;
        self.sources
            .refuse_matched_fixes(arguments, &expansion.tokens);
        let has_procedural = self.graph.has_role(Role::ProcMacro);

        if arguments.any_nested(&|token| token.ident() == Some("doc")) {
            let shorter = without_docs(arguments);
            let read = |tokens: &[Token]| without_unread_docs(tokens, has_procedural);
            let is_same = |other: &Expansion| {
                other.rules == expansion.rules && read(&other.tokens) == read(&expansion.tokens)
            };
            if let Some(other) = rules.expand(&shorter, &mut context, budget).filter(is_same) {
                (*arguments, expansion) = (shorter.into(), other);
            }
        }
        drop(context);
        expansion.tokens = join_editions(expansion.tokens, self.sources.map(), |span| {
            span.context >= first
        });
        if has_procedural {
            self.note_matched(&expansion.written);
        }
        Some(expansion)
    }

    /// Whether a call by this name would be respelled for the bundle's edition, as std's `panic!` is.
    pub fn passes_for_panic(&self, name: &Token) -> bool {
        let is_old = |edition| edition < Edition::E2021;
        PANICS.contains(&name.text())
            && (self.sources.edition(name.span))
                .is_some_and(|own| is_old(own) != is_old(self.edition))
    }

    /// Whether the call that gave `expansion` could match another rule, or none, in the bundle, or
    /// would lose its hygiene there.
    pub fn matches_otherwise(
        &mut self,
        definition: ItemId,
        arguments: &[Token],
        expansion: &Expansion,
    ) -> bool {
        expansion.roots.iter().any(|&krate| self.is_library(krate))
            || self.edition < expansion.since
            || mixes_namesakes(&self[definition].tokens, &mut FxHashMap::default())
            || self.matches_a_new_keyword(definition, arguments)
            || self.defines_older_matcher(&expansion.tokens)
            || assembles_visibility(&expansion.tokens)
            || self.respelled(arguments).is_some_and(|respelled| {
                (self.expand_again(definition, &respelled))
                    .is_none_or(|other| other.rules.last() != expansion.rules.last())
            })
    }

    /// Whether a word of a macro's input and the same one in its rules may come to be spelled alike,
    /// or apart, since the bundle's edition reserves it and so one of them gets an `r#`.
    fn matches_a_new_keyword(&self, definition: ItemId, arguments: &[Token]) -> bool {
        let gains_prefix = |token: &Token| {
            !token.verbatim
                && token
                    .ident()
                    .is_some_and(|word| is_keyword(word, self.edition))
        };
        let rules = &self[definition].tokens;
        let is_asked_for = |given: &Token| {
            rules.any_nested(&|own| {
                own.text() == given.text() && gains_prefix(own) != gains_prefix(given)
            })
        };
        arguments.any_nested(&|given| {
            let word = given.text();
            is_keyword(word, self.edition)
                && !is_keyword(word, Edition::E2015)
                && is_asked_for(given)
        })
    }

    /// Whether an expansion defines a macro whose fragments need the names that they had in their edition.
    /// The rules that it is made from may not show them.
    fn defines_older_matcher(&self, expansion: &[Token]) -> bool {
        let is_older = |token: &Token| matches!(token.text(), "expr_2021" | "pat_param");
        expansion.any_nested(&|token| token.text() == "macro_rules")
            && self
                .respelled(&flatten(expansion, false))
                .is_some_and(|new| new.any_nested(&is_older))
    }

    /// A macro's input as the bundle's edition spells it, if that is otherwise.
    fn respelled(&self, arguments: &[Token]) -> Option<Vec<Token>> {
        let is_foreign = |token: &Token| {
            (self.sources.edition(token.span)).is_some_and(|own| own != self.edition)
        };
        let respelled = (arguments.any_nested(&is_foreign))
            .then(|| adapt(arguments, self.sources.map(), self.edition));
        respelled.filter(|respelled| respelled != arguments)
    }
}

/// Whether a `pub(crate)` is put together from a macro's rules and its input. For a library it has
/// to be respelled, which takes all of it.
fn assembles_visibility(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(
        |(at, token)| match token.contents().map(|inner| &inner[..]) {
            Some(
                [
                    root @ Token {
                        kind: Kind::Root(..),
                        ..
                    },
                ],
            ) if tokens.is(at.wrapping_sub(1), "pub") => {
                root.span.context != tokens[at - 1].span.context
            }
            inner => inner.is_some_and(assembles_visibility),
        },
    )
}

/// Whether a macro that another one has written holds a name in two hygiene contexts, which
/// printing it would merge. `seen` has the context of each name so far.
fn mixes_namesakes(tokens: &[Token], seen: &mut FxHashMap<Symbol, u32>) -> bool {
    tokens
        .iter()
        .enumerate()
        .any(|(at, token)| match &token.kind {
            Kind::Group(_, inner) => mixes_namesakes(inner, seen),
            Kind::Ident(name) | Kind::Lifetime(name)
                if !tokens.is_any(at + 1, &["::", "!"])
                    && !tokens.is_any(at.wrapping_sub(1), &["::", "."])
                    && tokens.macro_rules(at.wrapping_sub(2)).is_none() =>
            {
                *seen.entry(name).or_insert(token.span.context) != token.span.context
            }
            _ => false,
        })
}
