//! Macro calls inside items.
//!
//! A call is expanded to learn what it needs, and then kept as a call. Only when its expansion
//! would differ in the bundle, as with `env!` in an exported macro, does that take its place.

use anyhow::Result;

use super::need::Target;
use super::scan::{Reading, Scanner};
use super::{Alias, Need};
use crate::bundle::load::{
    Caller, Cfg, EXPANSION_LIMIT, Extern, Found, ItemId, MacroUse, Mode, Namespace, Path,
};
use crate::bundle::macros::rule_tokens;
use crate::bundle::outline::starts_statement;
use crate::bundle::tokens::{
    Delimiter, Fragment, Gap, Kind, Look, Span, Symbol, Token, Tokens, flatten, intern, snippet,
};

/// The macros of std whose arguments are ordinary code.
const STD_MACROS: &[&str] = &[
    "addr_of",
    "addr_of_mut",
    "assert",
    "assert_eq",
    "assert_ne",
    "compile_error",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "offset_of",
    "panic",
    "pin",
    "print",
    "println",
    "ready",
    "thread_local",
    "todo",
    "try",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// What is printed for a call.
enum Outcome {
    Call(Tokens),
    Expansion(Vec<Token>),
}

impl Scanner<'_, '_> {
    /// Reads the call that spans `start..=input`, and returns the index after it.
    pub fn macro_call(
        &mut self,
        tokens: &[Token],
        start: usize,
        path: &Path,
        input: usize,
        output: &mut Vec<Token>,
    ) -> usize {
        let mut name = tokens[input - 2].clone();
        let arguments = tokens[input].contents().cloned().unwrap_or_default();
        let found = self
            .linker
            .program
            .resolve(self.place, path, Namespace::Macro)
            .found;
        let (outer, spacings) = (self.call, self.spacings);
        self.call = Some(
            outer
                .filter(|_| name.span.context != 0)
                .map_or((name.span, 0), |(span, _)| (span, 0)),
        );
        self.call = self
            .call
            .map(|(span, _)| (span, outer.map_or(0, |(_, depth)| depth) + 1));
        let outcome = match self
            .linker
            .program
            .expand_bang(&found, self.place, name.span, &arguments)
            .transpose()
        {
            Some(expanded) => Outcome::Expansion(self.splice(expanded, name.span)),
            None if found.items().next().is_some() => {
                self.declared_macro(found, &mut name, arguments)
            }
            None => self.outside_macro(&found, &name, arguments),
        };
        self.call = outer;
        match outcome {
            Outcome::Call(arguments) => {
                let verbatim = self.spacings > spacings;
                output.extend_from_slice(&tokens[start..input - 2]);
                output.extend([
                    name,
                    tokens[input - 1].clone(),
                    Token {
                        verbatim,
                        ..tokens[input].with_contents(arguments)
                    },
                ]);
                input + 1
            }
            Outcome::Expansion(expansion) => {
                self.changes += 1;
                substitute(tokens, start, input, expansion, output)
            }
        }
    }

    /// Reads code that a procedural macro made, for it to be printed.
    pub fn splice(&mut self, expanded: Result<Vec<Token>>, span: Span) -> Vec<Token> {
        self.changes += 1;
        let outer = self.call;
        let depth = outer.map_or(0, |(_, depth)| depth) + 1;
        let too_deep =
            || anyhow::anyhow!("macros and included files nest more than {EXPANSION_LIMIT} deep");
        match expanded.and_then(|tokens| {
            if depth < EXPANSION_LIMIT {
                Ok(tokens)
            } else {
                Err(too_deep())
            }
        }) {
            Ok(tokens) => {
                self.call = Some((outer.map_or(span, |(span, _)| span), depth));
                let walked = self.expansion(&tokens);
                self.call = outer;
                walked
            }
            Err(error) => {
                self.need(Need::Error(span, intern(&format!("{error:#}"))));
                Vec::new()
            }
        }
    }

    fn expansion(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut settler = self.linker.program.settler(self.place.krate);
        let settled = settler.settle(tokens, Mode::Code);
        self.changes += usize::from(settler.changed);
        self.declare(&settled);
        self.walk(&settled)
    }

    pub fn read_as(&mut self, reading: Reading, tokens: &[Token]) -> Vec<Token> {
        let (outer, place, variables) = (self.reading, self.place, self.variables.len());
        self.reading = outer.max(reading);
        let flat = flatten(tokens, false);
        self.declare(&flat);
        let walked = self.walk(&flat);
        (self.reading, self.place) = (outer, place);
        self.variables.truncate(variables);
        walked
    }

    fn declared_macro(&mut self, found: Found, name: &mut Token, mut arguments: Tokens) -> Outcome {
        let (changes, spacings) = (self.changes, self.spacings);
        let definitions: Vec<_> = found.items().collect();
        let is_too_deep = self.call.is_some_and(|(_, depth)| depth >= EXPANSION_LIMIT);
        let mut rules = Vec::new();
        let mut expansions = Vec::new();
        for &definition in &definitions {
            let can_expand = !is_too_deep && self.reading < Reading::Unknown;
            let Some(expansion) = can_expand
                .then(|| self.linker.program.expand_rules(definition, &mut arguments))
                .flatten()
            else {
                self.need_whole_macro(definition);
                self.read_as(Reading::Unknown, &arguments);
                continue;
            };
            self.changes += expansion
                .roots
                .iter()
                .filter(|&&krate| self.linker.program.is_library(krate))
                .count();
            let variables = self.variables.len();
            expansions.push((definition, self.expansion(&expansion.tokens)));
            if definitions.len() > 1 {
                self.variables.truncate(variables);
                self.need(Need::Branch(
                    self.linker.program[definition].condition.clone(),
                ));
            }
            rules.push((definition, expansion.rules));
        }
        if self.changes > changes && expansions.len() == definitions.len() {
            return Outcome::Expansion(self.choose(expansions));
        }
        if self.changes > changes {
            self.warn(
                name.span,
                &format!(
                    "the macro `{}!` cannot be expanded, and may mean something else in the bundle",
                    name.text()
                ),
            );
        }
        if self.spacings > spacings {
            definitions
                .iter()
                .for_each(|&definition| self.need(Need::Spacing(definition)));
        }
        self.need_rules(&found, &rules, name.span);
        if let Some(unique) = self.reach_exported(&found, name.text()) {
            name.kind = Kind::Ident(unique);
            self.changes += 1;
        }
        Outcome::Call(arguments)
    }

    /// One expansion, or a block in which open cfgs choose between those of several definitions.
    fn choose(&self, mut expansions: Vec<(ItemId, Vec<Token>)>) -> Vec<Token> {
        if expansions.len() == 1 {
            return expansions.remove(0).1;
        }
        let mut remaining = Cfg::TRUE;
        let mut branches = Vec::new();
        for (definition, tokens) in expansions {
            let own = &self.linker.program[definition].condition;
            branches.extend(
                Cfg::all([remaining.clone(), own.clone()])
                    .meta()
                    .into_iter()
                    .flat_map(crate::bundle::tokens::attribute),
            );
            branches.push(Token::delimited(Delimiter::Brace, tokens));
            remaining = Cfg::all([remaining, own.negated()]);
        }
        vec![Token::delimited(Delimiter::Brace, branches)]
    }

    /// Keeps what a call among items needs in order to be printed as a call.
    pub fn need_macro(&mut self, used: &MacroUse) {
        self.place = used.place;
        self.need_rules(&used.found, &used.rules, Span::default());
        self.changes += usize::from(self.reach_exported(&used.found, used.name).is_some());
    }

    fn need_rules(&mut self, found: &Found, rules: &[(ItemId, Vec<usize>)], span: Span) {
        self.need_found(found, span);
        for (definition, indices) in rules {
            indices
                .iter()
                .for_each(|&index| self.need(Need::Rule(*definition, index)));
        }
    }

    /// A library's exported macro has a unique name in the bundle, so a call that found it by
    /// textual scope or `#[macro_use]` needs an import. Where that would not do, this returns the
    /// name to call it by.
    pub fn reach_exported(&mut self, found: &Found, name: Symbol) -> Option<Symbol> {
        let program = &mut self.linker.program;
        let definition = found
            .items()
            .find(|&item| found.is_textual && program[item].export().is_some())?;
        let by_path = program.by_path(self.place.scope, name, Namespace::Macro, false);
        let is_other = |item| !found.items().any(|own| own == item);
        let hides_earlier = program.textual_macros(self.place.macros).any(|item| {
            program[item].name == name && program[item].export().is_none() && is_other(item)
        });
        let module = program[self.place.scope].module;
        let exports: Vec<_> = found
            .items()
            .filter_map(|item| program[item].export())
            .collect();
        exports
            .into_iter()
            .for_each(|export| self.need(Need::Item(export)));
        if hides_earlier || by_path.items().any(is_other) {
            return Some(self.linker.exported_name(definition));
        }
        if by_path.items().next().is_some()
            && !by_path.via.iter().any(|&item| {
                self.linker.program[item].parent.is_none()
                    && self.linker.program[item].import().is_some()
            })
        {
            self.need_found(&by_path, Span::default());
        } else {
            found.items().for_each(|item| {
                self.need(Need::Alias(Alias {
                    module,
                    name,
                    target: Target::Macro(item),
                }))
            });
        }
        None
    }

    /// Keeps a macro that could not be expanded, and everything that any of its rules mentions.
    fn need_whole_macro(&mut self, definition: ItemId) {
        if self.known.contains(&Need::AllRules(definition)) {
            return;
        }
        self.need(Need::AllRules(definition));
        let body = self.linker.program.macro_body(definition).0;
        for transcriber in rule_tokens(&body).filter_map(|rule| rule.last()?.contents()) {
            let mut settler = self.linker.program.settler(self.place.krate);
            let settled = settler.settle(transcriber, Mode::Arguments);
            self.changes += usize::from(settler.changed);
            self.read_as(Reading::Unknown, &settled);
        }
    }

    /// A name among unknown tokens may be called as a macro.
    pub fn need_any_macro(&mut self, path: &Path) {
        let found = self
            .linker
            .program
            .resolve(self.place, path, Namespace::Macro)
            .found;
        if found.items().next().is_some() && !self.linker.is_procedural(&found) {
            self.need_found(&found, Span::default());
            self.reach_exported(&found, path.segments[0].text());
            found
                .items()
                .for_each(|definition| self.need_whole_macro(definition));
        }
    }

    /// A macro of std, or of a crate that the judge has.
    fn outside_macro(&mut self, found: &Found, token: &Token, arguments: Tokens) -> Outcome {
        let name = match found.defs.first() {
            Some(crate::bundle::load::Def::External { name, .. }) if !name.is_empty() => name,
            _ => token.text(),
        };
        if name == "stringify" {
            self.spacings += usize::from(
                flatten(&arguments, true).len() > 1
                    || arguments.any_nested(&|token| {
                        matches!(
                            token.kind,
                            Kind::Group(
                                Delimiter::Paren | Delimiter::Bracket | Delimiter::Brace,
                                _
                            )
                        )
                    }),
            );
            let is_root = |token: &Token| matches!(token.kind, Kind::Root(krate, _) if self.linker.program.is_library(krate));
            self.changes += usize::from(arguments.any_nested(&is_root));
            return Outcome::Call(as_written(&arguments).into());
        }
        let caller = Caller {
            place: self.place,
            span: self.call.map_or(token.span, |(span, _)| span),
        };
        match self.linker.program.builtin(caller, name, &arguments) {
            Ok(Some(builtin)) => {
                builtin
                    .warning
                    .iter()
                    .for_each(|message| self.warn(token.span, message));
                let open = builtin
                    .value
                    .as_ref()
                    .map_or(Some(&arguments), |value| Some(value.macro_call(0)?.1));
                for condition in open
                    .filter(|_| name == "cfg")
                    .and_then(|open| Cfg::parse(open))
                    .iter()
                    .flat_map(|open| [open.clone(), open.negated()])
                {
                    self.need(Need::Branch(condition));
                }
                return match builtin.value {
                    Some(value) if name == "include" => {
                        Outcome::Expansion(self.splice(Ok(value), token.span))
                    }
                    Some(value) => Outcome::Expansion(value),
                    None => Outcome::Call(arguments),
                };
            }
            Err(error) if self.reading < Reading::Unknown => {
                self.need(Need::Error(token.span, intern(&format!("{error:#}"))))
            }
            Err(_) => self.changes += 1,
            Ok(None) => {}
        }
        self.need_found(found, token.span);
        if matches!(name, "write" | "writeln") {
            self.need_member(Need::Method("write_fmt"), "write_fmt");
        }
        if STD_MACROS.contains(&name) {
            return Outcome::Call(self.read_as(Reading::StdArguments, &arguments).into());
        }
        for (source, _) in self
            .linker
            .program
            .loaded(self.place.krate)
            .map(|loaded| loaded.macro_use.clone())
            .unwrap_or_default()
        {
            if let Extern::External(source) = source
                && found.defs.is_empty()
                && !matches!(source, "std" | "core" | "alloc")
            {
                self.need(Need::ExternCrate(source, true));
            }
        }
        Outcome::Call(self.read_as(Reading::Unknown, &arguments).into())
    }
}

/// Tokens with each crate's root spelled as the source had it, and fragments opened.
fn as_written(tokens: &[Token]) -> Vec<Token> {
    let mut written = Vec::new();
    for token in tokens {
        let first = written.len();
        match &token.kind {
            Kind::Root(_, "crate") => written.push(token.with_kind(Kind::Keyword("crate"))),
            Kind::Root(_, "$crate") => written.extend(snippet("$crate")),
            Kind::Root(_, name) => written.extend([
                Token::punct("::"),
                Token::ident_named(name).after(Gap::None),
            ]),
            Kind::Group(Delimiter::Fragment(_), inner) => written.extend(as_written(inner)),
            Kind::Group(_, inner) => written.push(token.with_contents(as_written(inner))),
            _ => written.push(token.clone()),
        }
        if let Some(first) = written.get_mut(first) {
            first.gap = token.gap;
        }
    }
    written
}

/// Puts `expansion` in the place of the call at `start..=input`; returns the index to go on from.
fn substitute(
    tokens: &[Token],
    start: usize,
    input: usize,
    mut expansion: Vec<Token>,
    output: &mut Vec<Token>,
) -> usize {
    let has_attribute = tokens.attribute(start.wrapping_sub(2)).is_some();
    let is_last = input + 1 == tokens.len();
    let has_semicolon = tokens.is(input + 1, ";");
    let is_braced = tokens.inside(input, Delimiter::Brace).is_some()
        && !tokens.is_any(input + 1, &[".", "?", ",", "=>"]);
    let is_statement = (starts_statement(tokens, start) || has_attribute)
        && (is_last || has_semicolon || is_braced);
    if !is_statement {
        expansion.pop_if(|last| last.is(";"));
        output.push(
            Token::delimited(Delimiter::Fragment(Fragment::Expr), expansion)
                .after(tokens[start].gap),
        );
        return input + 1;
    }
    let mut statements = expansion.split_inclusive(|token| token.is(";"));
    if has_attribute && statements.nth(1).is_some() || (has_attribute && expansion.is_empty()) {
        expansion = vec![Token::delimited(Delimiter::Brace, expansion)];
    }
    let is_ended = expansion.last().is_none_or(|last| last.is(";"));
    let needs_semicolon =
        !is_ended && !is_last && !has_semicolon && !starts_statement(&expansion, expansion.len());
    output.extend(expansion);
    output.extend(needs_semicolon.then(|| Token::punct(";")));
    input + 1 + usize::from(has_semicolon && is_ended)
}
