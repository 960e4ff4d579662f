//! Reads an item, with all its macros expanded, for code that its own edition runs in one way and
//! the bundle's in another.

use super::guards::Holders;
use super::{Change, Crossing, Edit, is_code, passes_temporaries};
use crate::bundle::load::ItemId;
use crate::bundle::syntax::expressions::{
    Braces, block_start, braces, closure_body, is_binary, is_comparison, lasting, operands,
    tail_start,
};
use crate::bundle::syntax::outline::body_of;
use crate::bundle::syntax::{Delimiter, Kind, Look, Span, Syntax, Token, extent, starts_statement};
use crate::support::Edition::{E2021, E2024};

pub struct Finder<'f, 'a> {
    pub crossing: Crossing<'f, 'a>,
    pub holders: Holders<'f>,
    pub item: ItemId,
    /// A guard is named somewhere in the item.
    pub has_guards: bool,
    pub edits: Vec<Edit>,
    /// Tokens that the edits need in plain code, besides their own.
    pub involved: Vec<Span>,
    /// Each `into_iter` of an older macro that rustc's fixes have not settled.
    pub iterators: Vec<Span>,
}

/// What happens to the value of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Moved,
    /// It stays in a temporary.
    Borrowed,
}

impl Finder<'_, '_> {
    /// Reads `tokens`, which are the statements of the block `parent` if there is one.
    pub fn read(&mut self, tokens: &[Token], parent: Option<&Token>) {
        let kinds = braces(tokens);
        for (at, token) in tokens.iter().enumerate() {
            match &token.kind {
                Kind::Group(_, inner) if is_code(tokens, at) => {
                    let is_block = matches!(kinds[at], Braces::Block | Braces::Body);
                    if is_block && self.crossing.crosses(token.span, E2024) {
                        let is_open =
                            kinds[at] == Braces::Block && !self.ends_scope(tokens, at, parent);
                        self.block(token, inner, is_open);
                    }
                    self.read(inner, is_block.then_some(token));
                }
                Kind::Keyword("if") if tokens.is(at + 1, "let") => _ = self.if_let(tokens, at),
                Kind::Punct("|" | "||") => _ = self.closure(tokens, at),
                Kind::Ident("into_iter") if tokens.is(at.wrapping_sub(1), ".") => {
                    self.iterator(token.span)
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, token: &Token, change: Change) {
        self.edits.push(Edit {
            key: token.span.as_written(),
            change,
            item: Some(self.item),
        });
    }

    /// Whether the temporaries of the block at `at` would end right after it in any case.
    fn ends_scope(&self, tokens: &[Token], at: usize, parent: Option<&Token>) -> bool {
        let start = block_start(tokens, at);
        let before = start.wrapping_sub(1);
        let is_last = at + 1 == tokens.len();
        if tokens.is_any(at + 1, &[".", "?"]) {
            return false;
        }
        if let Some(parent) = parent
            && (starts_statement(tokens, start)
                || tokens.attribute(start.wrapping_sub(2)).is_some())
        {
            // As the value of a block of its own edition, it is read with that block.
            return !is_last || self.crossing.crosses(parent.span, E2024);
        }
        let statement = || {
            tokens[..start]
                .iter()
                .rev()
                .take_while(|token| !token.is(";"))
        };
        let is_initialiser = tokens.is(before, "=") && statement().any(|token| token.is("let"));
        let is_closure =
            tokens.is_any(before, &["|", "||"]) && (is_last || tokens.is_any(at + 1, &[",", ";"]));
        (is_initialiser && tokens.is(at + 1, ";")) || tokens.is(before, "=>") || is_closure
    }

    /// Before 2024, the temporaries of a block's value outlive its variables, and the block itself.
    fn block(&mut self, block: &Token, statements: &[Token], is_open: bool) {
        let Some(start) = tail_start(statements) else {
            return;
        };
        let (before, tail) = statements.split_at(start);
        let mut declarations = before
            .split(|token| token.is(";"))
            .filter(|each| each.iter().any(|token| token.is("let")));
        // In plain older code rustc's lint has looked for a rival, and with types.
        let has_rival = is_open
            || declarations.any(|each| match block.span.is_from_macro() {
                true => self.holders.may_be_in(each),
                false => {
                    self.crossing.is_newer(block.span) && self.holders.guards.is_named_in(each)
                }
            });
        let mut found = Vec::new();
        self.temporaries(tail, Fate::Moved, has_rival, &mut found);
        if self.crossing.is_newer(block.span) {
            if !found.is_empty() {
                self.add(block, Change::EarlyTail);
            }
            self.involved.extend(found.iter().map(|last| last.span));
        } else {
            found
                .iter()
                .for_each(|last| self.add(last, Change::LateTemporary));
        }
    }

    /// Adds the last token of each temporary that may be a guard, and that lasts as long as the
    /// expressions in `tokens`, whose own values have `fate`. Unless anything could notice when it is
    /// dropped, only one that rustc has pointed at counts.
    fn temporaries(&self, tokens: &[Token], fate: Fate, may_show: bool, found: &mut Vec<Token>) {
        let (kinds, lasts) = (braces(tokens), lasting(tokens));
        for operand in operands(tokens, &kinds)
            .into_iter()
            .filter(|own| lasts[own.start])
        {
            let whole = fate_of(tokens, operand.start, operand.end, fate);
            for at in operand.clone() {
                let (token, part) = (&tokens[at], &tokens[operand.start..=at]);
                let own = if at + 1 == operand.end {
                    whole
                } else {
                    self.fate_before(part, &tokens[at + 1..])
                };
                let is_transparent = part.len() == 1
                    && token
                        .inside(Delimiter::Paren)
                        .is_some_and(|inner| !inner.iter().any(|token| token.is(",")));
                match token.contents() {
                    Some(inner) if tokens.is_macro_input(at) && passes_temporaries(tokens, at) => {
                        let (values, fate) = match tokens[at - 2].text() {
                            "vec" => (inner.len(), Fate::Moved),
                            "matches" => (extent(Syntax::Expr, inner).unwrap_or(0), Fate::Borrowed),
                            _ => (inner.len(), Fate::Borrowed),
                        };
                        self.temporaries(&inner[..values], fate, may_show, found);
                    }
                    Some(_) if tokens.is_macro_input(at) => {}
                    Some(inner) if kinds[at] == Braces::Block => {
                        if let Some(tail) = tail_start(inner).filter(|_| self.lets_out(token.span))
                        {
                            self.temporaries(&inner[tail..], Fate::Moved, may_show, found);
                        }
                    }
                    Some(inner) if is_transparent => self.temporaries(inner, own, may_show, found),
                    Some(inner) => self.temporaries(inner, Fate::Moved, may_show, found),
                    None => {}
                }
                let is_index = at > operand.start
                    && token.inside(Delimiter::Bracket).is_some()
                    && !tokens.is_macro_input(at);
                let is_constant = token.text().starts_with(char::is_uppercase)
                    && self.holders.guards.is_named_in(&tokens[at..=at])
                    && (at + 1 == operand.end || tokens.is(at + 1, "."));
                let is_value =
                    is_constant || (token.contents().is_some() && !is_index && !is_transparent);
                if is_value
                    && own == Fate::Borrowed
                    && token.span.position != 0
                    && ((may_show && self.holders.may_come_from(part))
                        || self
                            .crossing
                            .is_linted(tokens[operand.start].span, Change::LateTemporary.lint()))
                {
                    found.push(token.clone());
                }
            }
        }
    }

    /// What the field, method or index that starts `rest` does with `value`.
    fn fate_before(&self, value: &[Token], rest: &[Token]) -> Fate {
        let method = rest
            .ident(1)
            .filter(|_| rest.is(2, "::") || rest.inside(2, Delimiter::Paren).is_some());
        let is_consumed = method.is_some_and(|name| self.holders.guards.is_consumed(value, name));
        match (rest.is(0, ".") && !is_consumed) || rest.inside(0, Delimiter::Bracket).is_some() {
            true => Fate::Borrowed,
            false => Fate::Moved,
        }
    }

    /// Whether the temporaries of this block's value outlive it, in the original or in the bundle.
    fn lets_out(&self, block: Span) -> bool {
        self.crossing.bundle() < E2024 || self.crossing.crosses(block, E2024)
    }

    /// Before 2024, the temporaries of an `if let` live on through its `else`.
    fn if_let(&mut self, tokens: &[Token], at: usize) -> Option<()> {
        let keyword = tokens[at].span;
        let body = self
            .crossing
            .crosses(keyword, E2024)
            .then(|| body_of(tokens, at))??;
        let value = &tokens[(at..body).find(|&sign| tokens.is(sign, "="))? + 1..body];
        let has_call = value.any_nested(&|token| token.inside(Delimiter::Paren).is_some());
        // rustc's lint passes over macros, so there a call has to be known to be harmless.
        let may_be_missed = keyword.is_from_macro()
            && has_call
            && (self.has_guards || self.crossing.is_local(keyword));
        let matters = may_be_missed
            || (has_call && self.holders.guards.is_named_in(value))
            || self.crossing.is_linted(keyword, Change::IfLet.lint());
        (tokens.is(body + 1, "else") && matters).then(|| self.add(&tokens[at + 1], Change::IfLet))
    }

    /// Before 2021, a closure that uses a part of a variable captures all of it.
    fn closure(&mut self, tokens: &[Token], at: usize) -> Option<()> {
        let bar = &tokens[at];
        let is_unseen = bar.span.is_from_macro()
            || self
                .crossing
                .is_linted(bar.span, Change::Capture(bar.span).lint());
        let body = (is_unseen && self.crossing.crosses(bar.span, E2021))
            .then(|| closure_body(tokens, at))??;
        let mut declared = Vec::new();
        add_declared(&tokens[at..body.end], true, &mut declared);
        let mut parts = Vec::new();
        add_partly_used(&tokens[body], &mut parts);
        for variable in parts {
            let name = (variable.text(), variable.span.context);
            if self.holders.is_variable(&variable) && !declared.contains(&name) {
                declared.push(name);
                self.involved.extend([bar.span, variable.span]);
                // A newer closure cannot be rewritten, but in plain code rustc's lint sees it.
                if !self.crossing.is_newer(bar.span) {
                    self.add(bar, Change::Capture(variable.span.as_written()));
                }
            }
        }
        Some(())
    }

    fn iterator(&mut self, span: Span) {
        let crossing = &self.crossing;
        let is_older = [E2021, E2024]
            .iter()
            .any(|&since| crossing.crosses(span, since))
            && !crossing.is_newer(span);
        let is_linted = ["array_into_iter", "boxed_slice_into_iter"]
            .iter()
            .any(|lint| crossing.is_linted(span, lint));
        if is_older && (is_linted || crossing.is_away_from_home(span, self.item)) {
            self.iterators.push(span);
        }
    }
}

/// What happens to the operand at `start..end`, among expressions whose values have `fate`.
fn fate_of(tokens: &[Token], start: usize, end: usize, fate: Fate) -> Fate {
    let before = start.wrapping_sub(1);
    let is_tested = tokens.is(before, "=") && tokens[..start].iter().any(|token| token.is("let"));
    let is_borrowed = (tokens.is_any(before, &["&", "&&", "*"]) && !is_binary(tokens, before))
        || tokens.is_any(before, &["mut", "match"])
        || is_tested
        || is_comparison(tokens, before)
        || is_comparison(tokens, end);
    let is_whole =
        (start == 0 || tokens.is(before, ",")) && (end == tokens.len() || tokens.is(end, ","));
    match () {
        () if is_borrowed => Fate::Borrowed,
        () if is_whole => fate,
        () => Fate::Moved,
    }
}

/// Adds the names that a closure may declare itself; `tokens` start in a pattern if `in_pattern`.
fn add_declared(tokens: &[Token], mut in_pattern: bool, declared: &mut Vec<(&'static str, u32)>) {
    let mut pattern_end = None;
    let arrows = tokens.iter().any(|token| token.is("=>"));
    for (at, token) in tokens.iter().enumerate() {
        if let Some(body) = closure_body(tokens, at) {
            (in_pattern, pattern_end) = (true, Some(body.start));
        } else if token.is_any(&["let", "for"])
            || (arrows && (starts_statement(tokens, at) || token.is(",")))
        {
            in_pattern = true;
        } else if pattern_end == Some(at) || token.is_any(&["=", "in", ";", "=>", "if"]) {
            in_pattern = false;
        }
        declared.extend(
            token
                .ident()
                .filter(|_| in_pattern)
                .map(|name| (name, token.span.context)),
        );
        token
            .contents()
            .iter()
            .for_each(|inner| add_declared(inner, in_pattern, declared));
    }
}

/// Adds the variables of which a field is used, or which a pattern takes apart.
fn add_partly_used(tokens: &[Token], found: &mut Vec<Token>) {
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let is_method =
            tokens.is(at + 3, "::") || tokens.inside(at + 3, Delimiter::Paren).is_some();
        let is_matched = tokens.is(before, "match")
            || (tokens.is(before, "=")
                && tokens
                    .get(at.wrapping_sub(2))
                    .is_some_and(|pattern| pattern.contents().is_some()));
        let is_partly_used = if tokens.is(at + 1, ".") {
            !is_method
        } else {
            is_matched
        };
        if (token.ident().is_some() || token.is("self"))
            && is_partly_used
            && !tokens.is_any(before, &[".", "::"])
        {
            found.push(token.clone());
        }
        if let Some(inner) = token.contents().filter(|_| is_code(tokens, at)) {
            add_partly_used(inner, found);
        }
    }
}
