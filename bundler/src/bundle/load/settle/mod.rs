//! Rewrites what depends on the crate that code is compiled in: cfgs, and paths from a root.

mod cfgs;
mod roots;

use super::inner_macros::{has_local_inner_macros, in_root, is_bare_call, qualify_macros};
use super::{Meta, Program, meta_name};
use crate::bundle::syntax::tree::{Contents, Run, Tree};
use crate::bundle::syntax::{CrateId, Delimiter, Gap, Kind, Look, Symbol, Token, standard};

/// What the tokens are, which decides how much may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Code,
    /// A macro's input, where a rule may take a `cfg` apart: that waits for the expansion. So does
    /// an item whose attributes may be macros.
    Arguments,
    /// The input of a macro that is not expanded: each `cfg` is settled, and keeps its shape.
    Predicates,
    /// The body of a macro that only its own crate can call.
    PrivateBody,
    /// The body of an exported macro, where all but `$crate` depends on the caller.
    ExportedBody,
}

pub struct Settler<'p, 'a> {
    program: &'p Program<'a>,
    krate: CrateId,
    /// Whether anything was rewritten that the bundle's compiler would have read differently.
    pub changed: bool,
    /// Values for options that would otherwise stay open.
    assumed: Vec<((Symbol, Option<Symbol>), bool)>,
    /// The tokens go to a macro that may match them or show them.
    is_in_input: bool,
    /// They go to a derive macro, which also sees the documentation and the cfgs that hold.
    is_for_derive: bool,
}

impl<'a> Program<'a> {
    pub fn settler(&self, krate: CrateId) -> Settler<'_, 'a> {
        Settler {
            program: self,
            krate,
            changed: false,
            assumed: Vec::new(),
            is_in_input: false,
            is_for_derive: false,
        }
    }
}

impl Settler<'_, '_> {
    pub fn assuming(self, assumed: Vec<((Symbol, Option<Symbol>), bool)>) -> Self {
        Self { assumed, ..self }
    }

    pub(super) fn for_derive(self) -> Self {
        Self {
            is_for_derive: true,
            ..self
        }
    }

    pub fn settle(&mut self, tokens: &[Token], mode: Mode) -> Vec<Token> {
        self.settle_run(&Run::new(tokens, &|| Contents::Unknown), mode)
    }

    fn settle_run(&mut self, run: &Run<'_>, mode: Mode) -> Vec<Token> {
        let tokens = run.tokens;
        let mut output = Vec::with_capacity(tokens.len());
        let mut at = if mode == Mode::Code {
            self.inner_attributes(tokens, &mut output)
        } else {
            0
        };
        while at < tokens.len() {
            at = self.step(run, at, mode, &mut output);
        }
        output
    }

    /// Handles what starts at `at`, and returns the index after it.
    fn step(&mut self, run: &Run<'_>, at: usize, mode: Mode, output: &mut Vec<Token>) -> usize {
        let tokens = run.tokens;
        let token = &tokens[at];
        let is_body = matches!(mode, Mode::PrivateBody | Mode::ExportedBody);
        match &token.kind {
            Kind::Punct("$") if is_body && tokens.is(at + 1, "crate") => {
                output.push(token.with_kind(Kind::Root(self.krate, "$crate")));
                return at + 2;
            }
            Kind::Ident("macro_rules") if let Some(body) = tokens.macro_rules(at) => {
                let export =
                    leading_attributes(output).find(|meta| meta_name(meta) == "macro_export");
                let rules = self.rules(body, export.as_deref(), mode == Mode::ExportedBody);
                output.extend_from_slice(&tokens[at..at + 3]);
                output.push(tokens[at + 3].with_contents(rules));
                return at + 4;
            }
            Kind::Group(delimiter, inner) => {
                let called = tokens.macro_call(at.wrapping_sub(2)).map(|(name, _)| name);
                let mode = if called.is_some() && mode == Mode::Code {
                    Mode::Arguments
                } else {
                    mode
                };
                let was_in_input = self.is_in_input;
                let is_standard = |name| {
                    standard::takes_code(name)
                        && !self.is_redefined(name)
                        && !tokens.is(at.wrapping_sub(3), "$")
                };
                self.is_in_input |= tokens.is_macro_input(at) && !called.is_some_and(is_standard);
                let mut settled =
                    self.settle_run(&Run::new(inner, &|| run.tree().inside(at)), mode);
                self.is_in_input = was_in_input;
                if called == Some("stringify") && !is_body {
                    settled = inner.to_vec();
                }
                // `(#[cfg(..)] a, b)` stays a tuple without `a`.
                let count =
                    |list: &[Token]| Tree::read(list, Contents::Expressions).roots().count();
                if *delimiter == Delimiter::Paren
                    && settled.len() < inner.len()
                    && settled.last().is_some_and(|last| !last.is(","))
                    && count(&settled) == 1
                    && count(inner) > 1
                {
                    settled.push(Token::punct(","));
                }
                output.push(token.with_contents(settled));
            }
            // Another macro has put it here, where it means the caller's crate.
            Kind::Root(_, "crate") if mode == Mode::ExportedBody => {
                output.push(token.with_kind(Kind::Keyword("crate")))
            }
            _ if mode == Mode::ExportedBody => output.push(token.clone()),
            Kind::Ident(_)
                if matches!(mode, Mode::Code | Mode::Predicates)
                    && is_bare_call(tokens, at)
                    && let Some(home) = self.program.home_of_inner_macros(token.span) =>
            {
                self.changed = true;
                output.extend(in_root(token, home));
            }
            Kind::Punct("#") if tokens.attribute(at).is_some() => {
                return self.outer_attributes(run, at, mode, output);
            }
            Kind::Ident("cfg")
                if mode == Mode::PrivateBody
                    && !self.is_in_input
                    && !self.is_redefined("cfg")
                    && let Some(value) = self.cfg_call(tokens, at) =>
            {
                output.push(token.with_kind(Kind::Keyword(if value { "true" } else { "false" })));
                return at + 3;
            }
            Kind::Keyword("crate") if !tokens.is(at.wrapping_sub(1), "extern") => {
                output.push(self.root(token, self.krate, "crate"))
            }
            // A rule may count these tokens, or take them apart.
            _ if self.waits(mode) || self.is_for_derive => output.push(token.clone()),
            Kind::Punct("#")
                if mode != Mode::Code
                    && tokens.is(at + 1, "!")
                    && let Some(meta) = tokens.inside(at + 2, Delimiter::Bracket)
                    && matches!(meta_name(meta), "cfg" | "cfg_attr") =>
            {
                output.extend_from_slice(&tokens[at..at + 2]);
                output.push(tokens[at + 2].with_contents(self.predicate_only(meta)));
                return at + 3;
            }
            Kind::Keyword("use") if let Some(list) = self.rooted_list(tokens, at, mode) => {
                output.extend([token.clone(), list]);
                return at + 2;
            }
            Kind::Keyword("use" | "in") if self.starts_2015_path(tokens, at) => {
                output.extend([
                    token.clone(),
                    self.root(token, self.krate, "crate").after(Gap::Space),
                    Token::punct("::"),
                ]);
                output.push(
                    self.settle(&tokens[at + 1..at + 2], mode)
                        .remove(0)
                        .after(Gap::None),
                );
                return at + 2;
            }
            Kind::Punct("::") if self.starts_path(run, at) => {
                return self.global_path(tokens, at, output);
            }
            _ => output.push(token.clone()),
        }
        at + 1
    }

    /// A macro's rules. Matchers stay as they are.
    pub fn rules(
        &mut self,
        body: &[Token],
        export: Option<&[Token]>,
        is_in_exported: bool,
    ) -> Vec<Token> {
        let mode = if export.is_some() || is_in_exported {
            Mode::ExportedBody
        } else {
            Mode::PrivateBody
        };
        let is_local_inner = export.is_some_and(has_local_inner_macros);
        // Only the expansion tells whether a macro that this one defines is exported.
        let was_in_input = self.is_in_input;
        self.is_in_input |= body.any_nested(&|token| token.ident() == Some("macro_rules"));
        let settle = |(at, token): (usize, &Token)| match token.contents() {
            Some(transcriber) if body.is(at.wrapping_sub(1), "=>") => {
                let settled = self.settle(transcriber, mode);
                token.with_contents(if is_local_inner {
                    qualify_macros(&settled, self.krate)
                } else {
                    settled
                })
            }
            _ => token.clone(),
        };
        let rules = body.iter().enumerate().map(settle).collect();
        self.is_in_input = was_in_input;
        rules
    }

    /// Whether the tokens stay as they are until a macro has put them somewhere.
    fn waits(&self, mode: Mode) -> bool {
        mode == Mode::Arguments || (mode == Mode::PrivateBody && self.is_in_input)
    }

    /// Whether the program has a macro of its own by this name of std's.
    fn is_redefined(&self, name: &str) -> bool {
        self.program.tree.macro_names.contains(name)
    }
}

/// The attributes at the end of `output`.
fn leading_attributes(output: &[Token]) -> impl Iterator<Item = Meta> {
    output
        .rchunks(2)
        .map_while(|pair| Some(pair.attribute(0)?.to_vec()))
}
