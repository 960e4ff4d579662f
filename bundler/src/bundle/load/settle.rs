//! Rewrites what depends on the crate that code is compiled in: cfgs, and paths from a root.

use super::attributes::{inner_attributes_end, metas, settle_attributes};
use super::cfg::option_value;
use super::docs::is_doc;
use super::inner_macros::{has_local_inner_macros, in_root, is_bare_call, qualify_macros};
use super::paths::starts_path;
use super::{Cfg, Meta, Program, meta_name};
use crate::bundle::graph::Role;
use crate::bundle::syntax::outline::{self, attributes_end};
use crate::bundle::syntax::tree::{Contents, Node, Run, Shape, Tree};
use crate::bundle::syntax::{
    CrateId, Delimiter, Gap, Kind, Look, Symbol, Syntax, Token, attribute, extent, standard,
};
use crate::support::Edition;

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

    pub fn reduce(&mut self, predicate: &Cfg) -> Cfg {
        predicate.reduce(&mut |name, value| {
            let assumed = self
                .assumed
                .iter()
                .find(|(option, _)| *option == (name, value));
            let known = (assumed.map(|&(_, is_on)| is_on))
                .or_else(|| self.program.promises.answer(name))
                .or_else(|| option_value(self.program.graph, self.krate, name, value));
            self.changed |= known.is_some();
            known
        })
    }

    /// The attributes among `tokens`; `None` if they configure their node out.
    pub fn attributes(&mut self, tokens: &[Token]) -> Option<Vec<Meta>> {
        let mut settled =
            settle_attributes(metas(tokens), &mut |predicate| self.reduce(predicate))?;
        if self.is_for_derive {
            let as_seen = |meta: Meta| match meta_name(&meta) {
                "cfg" => vec![meta],
                _ => settle_attributes([meta].into_iter(), &mut |it| self.reduce(it))
                    .unwrap_or_default(),
            };
            return Some(metas(tokens).flat_map(as_seen).collect());
        }
        if !self.program.may_be_procedural(&settled) {
            settled.retain(|meta| !is_doc(meta));
        }
        Some(settled)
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

    fn inner_attributes(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> usize {
        let end = inner_attributes_end(tokens);
        let never = || Cfg::FALSE.meta().into_iter().collect();
        for meta in self.attributes(&tokens[..end]).unwrap_or_else(never) {
            let [hash, brackets] = attribute(meta);
            output.extend([hash, Token::punct("!"), brackets]);
        }
        end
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
            _ if self.waits(mode) => output.push(token.clone()),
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

    fn root(&mut self, like: &Token, krate: CrateId, spelling: &'static str) -> Token {
        self.changed |= self.program.is_library(krate) || spelling != "crate";
        like.with_kind(Kind::Root(krate, spelling))
    }

    fn cfg_call(&mut self, tokens: &[Token], at: usize) -> Option<bool> {
        let (_, arguments) = tokens
            .macro_call(at)
            .filter(|_| !tokens.is(at.wrapping_sub(1), "::"))?;
        match self.reduce(&Cfg::parse(arguments)?) {
            Cfg::Known(value) => Some(value),
            _ => None,
        }
    }

    /// Whether edition 2015 would look for a path that starts with `first` in the crate's root.
    fn is_from_root(&self, first: &Token) -> bool {
        let krate = &self.program.graph[self.krate];
        let names_crate =
            krate.edition > Edition::E2015 && krate.dependency(first.text()).is_some();
        self.program.sources.edition(first.span) == Some(Edition::E2015)
            && !names_crate
            && !matches!(first.text(), "std" | "core")
    }

    fn starts_2015_path(&self, tokens: &[Token], keyword: usize) -> bool {
        let Some(first) = tokens
            .get(keyword + 1)
            .filter(|_| keyword == 0 || tokens.is(keyword, "use"))
        else {
            return false;
        };
        let is_list = first
            .inside(Delimiter::Brace)
            .is_some_and(|list| !list.is_any(0, &["self", "super", "::"]));
        (first.ident().is_some() || is_list || first.is("*")) && self.is_from_root(first)
    }

    /// Whether the `::` at `at` starts a path. Only a parser knows that after a `>`, and is asked if
    /// the path would have to change.
    fn starts_path(&self, run: &Run<'_>, at: usize) -> bool {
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

    fn global_path(&mut self, tokens: &[Token], at: usize, output: &mut Vec<Token>) -> usize {
        let colons = &tokens[at];
        let Some(first) = tokens.get(at + 1).filter(|first| first.ident().is_some()) else {
            output.push(colons.clone());
            return at + 1;
        };
        let graph = self.program.graph;
        let named = match self.program.extern_name(self.krate, first.text()) {
            Some(super::Extern::Crate(krate)) if graph[krate].role != Role::Preinstalled => {
                Some(krate)
            }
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

    fn outer_attributes(
        &mut self,
        run: &Run<'_>,
        at: usize,
        mode: Mode,
        output: &mut Vec<Token>,
    ) -> usize {
        let tokens = run.tokens;
        let end = attributes_end(tokens, at);
        if mode == Mode::Code {
            match self.attributes(&tokens[at..end]) {
                Some(metas) => {
                    let waits = !self.is_for_derive && self.program.may_be_procedural(&metas);
                    output.extend(metas.into_iter().flat_map(attribute));
                    if let Some(item) = waits.then(|| outline::item(tokens, at)).flatten() {
                        output.extend(self.settle(&tokens[end..item.end], Mode::Arguments));
                        return item.end;
                    }
                }
                None => match node_end(run, at, end) {
                    Some(node_end) => return node_end,
                    None => output.extend(Cfg::FALSE.meta().into_iter().flat_map(attribute)),
                },
            }
            return end;
        }
        let has_procedural = self.program.graph.has_role(Role::ProcMacro);
        let has_to_wait =
            |token: &Token| token.is("$") || (has_procedural && token.text() == "doc");
        let is_input = self.waits(mode);
        for pair in tokens[at..end].chunks(2) {
            let meta = pair.attribute(0).map_or(&[][..], |meta| meta);
            let is_conditional = matches!(meta_name(meta), "cfg" | "cfg_attr");
            let may_vanish = mode == Mode::PrivateBody
                && is_conditional
                && !is_input
                && !meta.any_nested(&has_to_wait);
            match may_vanish.then(|| self.attributes(pair)).flatten() {
                Some(metas) => output.extend(metas.into_iter().flat_map(attribute)),
                None if is_conditional && is_input => output.extend_from_slice(pair),
                None if is_conditional => output.extend([
                    pair[0].clone(),
                    pair[1].with_contents(self.predicate_only(meta)),
                ]),
                None => output.extend([
                    pair[0].clone(),
                    pair[1].with_contents(self.settle(meta, mode)),
                ]),
            }
        }
        end
    }

    /// A `cfg` or `cfg_attr` that keeps its shape, with its predicate settled.
    fn predicate_only(&mut self, meta: &[Token]) -> Vec<Token> {
        let Some(arguments) = meta.inside(1, Delimiter::Paren) else {
            return meta.to_vec();
        };
        let end = arguments
            .iter()
            .position(|token| token.is(","))
            .unwrap_or(arguments.len());
        let Some(predicate) = Cfg::parse(&arguments[..end]) else {
            return meta.to_vec();
        };
        let reduced = self.reduce(&predicate);
        if reduced == predicate {
            return meta.to_vec();
        }
        vec![
            meta[0].clone(),
            meta[1].with_contents([&reduced.tokens(), &arguments[end..]].concat()),
        ]
    }
}

/// The attributes at the end of `output`.
fn leading_attributes(output: &[Token]) -> impl Iterator<Item = Meta> {
    output
        .rchunks(2)
        .map_while(|pair| Some(pair.attribute(0)?.to_vec()))
}

/// The index after the node whose attributes span `start..at`, and after its comma.
fn node_end(run: &Run<'_>, start: usize, at: usize) -> Option<usize> {
    let (tokens, tree) = (run.tokens, run.tree());
    let with_comma = |end: usize| end + usize::from(tokens.is(end, ","));
    if let Some(node) = tree.at(start).filter(|node| node.range().start == start) {
        return Some(with_comma(node.range().end));
    }
    // There is no tree of fields, variants, parameters and foreign items.
    let rest = &tokens[at..];
    if let Some(item) = outline::item(rest, 0).filter(|item| rest.is(item.end - 1, ";")) {
        return Some(at + item.end);
    }
    // A statement that has no tree could be taken together with the next.
    if rest.inside(0, Delimiter::Brace).is_some() {
        return None;
    }
    let elements = [
        Syntax::Field,
        Syntax::Variant,
        Syntax::FieldValue,
        Syntax::FnArg,
        Syntax::Expr,
        Syntax::Pat,
    ];
    let mut lengths = elements.iter().filter_map(|&syntax| extent(syntax, rest));
    let parameter =
        || extent(Syntax::GenericParam, rest).filter(|&it| rest.is_any(it, &[",", ">"]));
    let length = lengths
        .find(|&length| length == rest.len() || rest.is(length, ","))
        .or_else(parameter)?;
    Some(with_comma(at + length))
}
