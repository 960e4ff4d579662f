//! Macro calls inside items.
//!
//! A call is expanded to learn what it needs, and then kept as a call. Only when its expansion
//! would differ in the bundle, as with `env!` in an exported macro, does that take its place.

use anyhow::Result;

use super::blocks::attributes_before;
use super::scan::{Level, Reading, Scanner};
use super::substitute::{Position, is_used_as_value};
use super::{Need, imports};
use crate::bundle::load::{
    Cfg, Choice, Def, EXPANSION_LIMIT, Found, ItemId, MacroUse, Mode, Namespace, Path, TOO_DEEP,
    condition_of, outside_call,
};
use crate::bundle::syntax::macros::{Budget, Expansion, TOO_LARGE, rule_tokens};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::tree::Contents;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Span, Token, Tokens, flatten, has_fragments, intern,
};

/// What is printed for a call.
pub enum Printing {
    Call(Tokens),
    Expansion(Vec<Token>),
    /// The expansion, should the code around the call be printed; that code may still stay a call.
    IfPrinted(Vec<Token>),
}

impl Scanner<'_, '_> {
    /// Reads the call that spans `start..=input`, and returns the index after it.
    pub fn macro_call(
        &mut self,
        level: &Level<'_>,
        start: usize,
        path: &Path,
        input: usize,
        output: &mut Vec<Token>,
    ) -> usize {
        let tokens = level.run.tokens;
        let mut name = tokens[input - 2].clone();
        let arguments = tokens[input].contents().cloned().unwrap_or_default();
        let found = self
            .program
            .resolve(self.place, path, Namespace::Macro)
            .found;
        let mut found = self.program.promises.macro_for(path, found);
        // A name that was passed in says nothing of where the call is.
        let site = Span {
            context: tokens[input - 1].span.context,
            ..tokens[start].span
        };
        let is_grouped = std::mem::take(&mut self.is_grouped);
        let (outer, spacings) = (self.call, self.tally.spacings);
        let own = condition_of(&attributes_before(tokens, start));
        let own = Cfg::all([self.condition.clone(), own]);
        let is_chosen = self.program.narrow(path, &mut found, &own);
        let is_declared = is_chosen || found.items().next().is_some();
        let position = match !is_declared && standard::takes_code(name.text()) {
            true => Position::Expression,
            false => Position::of(level.run.tree(), input, level.is_expansion),
        };
        let outer_position = std::mem::replace(&mut self.position, position);
        let outer_condition = std::mem::replace(&mut self.condition, own);
        if outer.is_none() {
            self.budget = Budget::default();
        }
        self.call = Some(
            outer
                .filter(|_| site.context != 0)
                .map_or((tokens[start].span, 0), |(span, _)| (span, 0)),
        );
        self.call = self
            .call
            .map(|(span, _)| (span, outer.map_or(0, |(_, depth)| depth) + 1));
        let expanded = (!is_chosen).then(|| {
            self.program
                .expand_bang(&found, self.place, site, &arguments)
                .transpose()
        });
        let outcome = match expanded.flatten() {
            Some(expanded) => Printing::Expansion(self.splice(expanded, name.span)),
            None if is_declared => {
                // A branch may hold the name, but none has the `!`, which is there under every cfg.
                let usage = || {
                    (
                        tokens[input - 1].span,
                        is_used_as_value(level.run.tree(), input, is_grouped),
                    )
                };
                self.declared_macro(
                    (path, found),
                    (site, is_chosen),
                    &mut name,
                    arguments,
                    &usage,
                )
            }
            // Every pass knows std's macros by their own names.
            None if let [
                Def::External {
                    root: root @ ("std" | "core" | "alloc"),
                    name: own,
                },
            ] = found.defs[..]
                && own != name.text()
                && standard::is_macro(own)
                && self.reading < Reading::Unknown =>
            {
                let root = if root == "alloc" { "std" } else { root };
                let call = outside_call(root, own, &name, tokens[input].clone());
                Printing::Expansion(self.expansion(&call))
            }
            None if let Some(test) = self.spelled_out_assertion(&name, &arguments) => {
                Printing::Expansion(self.expansion(&test))
            }
            None => {
                let is_plain =
                    path.segments.len() == 1 && tokens.inside(input, Delimiter::Brace).is_none();
                self.panic_as_written(&name, &arguments, is_plain);
                self.outside_macro(&found, &name, arguments)
            }
        };
        (self.call, self.position, self.condition) = (outer, outer_position, outer_condition);
        match outcome {
            Printing::Call(arguments) => {
                let verbatim = self.tally.spacings > spacings;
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
            Printing::IfPrinted(expansion) => {
                position.substitute(tokens, start, input, expansion, output)
            }
            Printing::Expansion(expansion) => {
                self.tally.changes += 1;
                position.substitute(tokens, start, input, expansion, output)
            }
        }
    }

    /// Reads code that a procedural macro made, for it to be printed.
    pub fn splice(&mut self, expanded: Result<Vec<Token>>, span: Span) -> Vec<Token> {
        self.tally.changes += 1;
        let outer = self.call;
        let depth = outer.map_or(0, |(_, depth)| depth) + 1;
        let too_deep = || anyhow::anyhow!(TOO_DEEP);
        match expanded.and_then(|tokens| {
            if !self.has_run_away(depth) {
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
                self.findings
                    .need(Need::Error(span, intern(&format!("{error:#}"))));
                Vec::new()
            }
        }
    }

    /// Once one call has gone too deep, none is followed, or a macro that calls itself twice would
    /// take for ever.
    fn has_run_away(&mut self, depth: usize) -> bool {
        self.is_runaway |= depth >= EXPANSION_LIMIT;
        self.is_runaway
    }

    pub fn expansion(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut settler = self.program.settler(self.place.krate);
        let settled = settler.settle(tokens, Mode::Code);
        self.tally.changes += usize::from(settler.changed);
        let (contents, types) = (self.position.contents(), self.locals.types.len());
        self.declare(&settled);
        self.locals.has_late_type |= self.locals.types.len() > types;
        self.walk(&settled, &|| contents, true)
    }

    pub fn read_as(&mut self, reading: Reading, tokens: &[Token]) -> Vec<Token> {
        let (outer, place, variables) = (self.reading, self.place, self.locals.variables.depth());
        self.reading = outer.max(reading);
        let mut settler = self.program.settler(self.place.krate);
        let (mode, contents) = match self.reading {
            Reading::Unknown => (Mode::Predicates, Contents::Other),
            _ => (Mode::Code, Contents::Expressions),
        };
        let flat = settler.settle(&flatten(tokens, false), mode);
        self.tally.changes += usize::from(settler.changed);
        self.declare(&flat);

        let walked = self.walk(&flat, &|| contents, false);
        (self.reading, self.place) = (outer, place);
        self.locals.variables.leave(variables);
        walked
    }

    fn declared_macro(
        &mut self,
        (path, found): (&Path, Found),
        (site, must_expand): (Span, bool),
        name: &mut Token,
        mut arguments: Tokens,
        usage: &dyn Fn() -> (Span, Option<bool>),
    ) -> Printing {
        let (changes, spacings) = (self.tally.changes, self.tally.spacings);
        let definitions: Vec<_> = found.items().collect();
        let is_too_deep = self.has_run_away(self.call.map_or(0, |(_, depth)| depth));
        if is_too_deep {
            self.findings.need(Need::Error(
                self.call.map_or(name.span, |(span, _)| span),
                TOO_DEEP,
            ));
        }
        let mut rules = Vec::new();
        let mut expansions = Vec::new();
        let (mut is_faithful, unfaithful) = (true, self.tally.unfaithful);
        let choices = self.program.choices(path, &found, &self.condition);
        let count = choices.len();
        self.tally.changes += usize::from(
            must_expand
                || self
                    .program
                    .needs_an_import_that_chooses(self.place.krate, &found, &choices),
        );
        for Choice { condition, def } in choices {
            let definition = match def {
                Def::Item(definition) => definition,
                Def::External { root, name: own } => {
                    let input = Token::delimited(Delimiter::Paren, &arguments[..]);
                    expansions.push(self.branch(condition, &outside_call(root, own, name, input)));
                    continue;
                }
            };
            let made =
                self.program
                    .expand_bang(&Found::of(definition), self.place, site, &arguments);
            if let Some(made) = made.transpose() {
                expansions.push(self.under(condition, |this| this.splice(made, name.span)));
                continue;
            }
            let can_expand = !is_too_deep && self.reading < Reading::Unknown;
            let Some(expansion) = can_expand
                .then(|| {
                    self.program
                        .expand_rules(definition, &mut arguments, &mut self.budget)
                })
                .flatten()
            else {
                if self.budget.is_spent() {
                    let span = self.call.map_or(name.span, |(span, _)| span);
                    self.findings.need(Need::Error(span, TOO_LARGE));
                    return Printing::Call(arguments);
                }
                self.tally.changes += usize::from(self.may_run_otherwise(definition));
                self.need_whole_macro(definition);
                self.read_as(Reading::Unknown, &arguments);
                continue;
            };
            self.tally.changes += usize::from(
                self.program
                    .matches_otherwise(definition, &arguments, &expansion),
            );
            // rustc drops that semicolon, and allows that only for another crate's macro.
            let is_overlong = self.position == Position::Expression
                && expansion.tokens.last().is_some_and(|last| last.is(";"));
            self.tally.changes +=
                usize::from(is_overlong || self.may_uncover_a_tail(&expansion.tokens));
            is_faithful &= self.prints_faithfully(definition, &arguments, &expansion);
            let is_exposed =
                self.exposes(std::slice::from_ref(name)) || self.exposes(&expansion.tokens);
            self.tally.changes += usize::from(is_exposed || self.program.passes_for_panic(name));
            expansions.push(self.branch(condition, &expansion.tokens));
            rules.push((definition, expansion.rules));
        }

        if self.tally.changes > changes && expansions.len() == count {
            let (span, is_value) = if count > 1 {
                usage()
            } else {
                (name.span, None)
            };
            return self.chosen(expansions, span, is_value);
        }
        if self.tally.changes > changes {
            self.findings.refuse(
                name.span,
                &format!(
                    "the macro `{}!` cannot be expanded here, and may mean something else in the bundle; call it outside the other macro's input",
                    name.text()
                ),
            );
        }
        if self.tally.spacings > spacings {
            // `stringify!` would show the parentheses that stand for a fragment.
            is_faithful &= !has_fragments(&arguments);
            definitions
                .iter()
                .for_each(|&definition| self.findings.need(Need::Spacing(definition)));
        }
        self.references().need_rules(&found, &rules, name.span);
        if let Some(unique) = self.references().reach_exported(&found, name.text()) {
            name.kind = Kind::Ident(unique);
            self.tally.changes += 1;
        }
        // A macro that another one defines may have that one's fragments in its rules.
        let has_own = |&definition: &ItemId| has_fragments(&self.program[definition].tokens);
        if (!is_faithful || self.tally.unfaithful > unfaithful)
            && (has_fragments(&arguments) || definitions.iter().any(has_own))
            && expansions.len() == count
        {
            self.tally.unfaithful += 1;
            return Printing::IfPrinted(self.position.choose(expansions));
        }
        self.tally.unfaithful = unfaithful;
        if expansions.len() == count {
            self.findings
                .calls
                .add(&arguments, self.position, self.position.choose(expansions));
        }
        Printing::Call(arguments)
    }

    /// Whether a call expands the same once the fragments in its input are printed as plain tokens.
    fn prints_faithfully(
        &mut self,
        definition: ItemId,
        arguments: &[Token],
        expansion: &Expansion,
    ) -> bool {
        !has_fragments(arguments)
            || self
                .program
                .expand_again(definition, &flatten(arguments, true))
                .is_some_and(|other| {
                    other.rules.last() == expansion.rules.last()
                        && flatten(&other.tokens, true) == flatten(&expansion.tokens, true)
                })
    }

    /// Keeps what a call among items needs in order to be printed as a call.
    pub fn need_macro(&mut self, used: &MacroUse) {
        self.place = used.place;
        self.references()
            .need_rules(&used.found, &used.rules, Span::default());
        self.tally.changes += usize::from(
            self.references()
                .reach_exported(&used.found, used.name)
                .is_some(),
        );
    }

    /// Keeps a macro that could not be expanded, and everything that any of its rules mentions.
    fn need_whole_macro(&mut self, definition: ItemId) {
        if self.findings.has(&Need::AllRules(definition)) {
            return;
        }
        self.findings.need(Need::AllRules(definition));
        let body = self.program.macro_body(definition).0;
        for transcriber in rule_tokens(&body).filter_map(|rule| rule.last()?.contents()) {
            self.read_as(Reading::Unknown, transcriber);
        }
    }

    /// A name among unknown tokens may be called as a macro.
    pub fn need_any_macro(&mut self, path: &Path) {
        let found = self
            .program
            .resolve(self.place, path, Namespace::Macro)
            .found;
        if found.items().next().is_some() && !imports::is_procedural(self.program, &found) {
            self.references().need_found(&found, Span::default());
            self.references()
                .reach_exported(&found, path.segments[0].text());
            found
                .items()
                .for_each(|definition| self.need_whole_macro(definition));
        }
    }
}
