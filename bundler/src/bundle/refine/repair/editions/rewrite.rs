//! Spells code so that every edition runs it as its own does.
//!
//! ```text
//! older                              in the bundle
//! { s; f(&g()) }                     match &mut None { t => { s; f(&(*t.insert(g()))) } }
//! if let P = e { T } else F          match e { P => { T } _ => F }
//! || v.field                         || { let _ = &v; v.field }
//!
//! newer
//! { s; f(&g()) }                     { s; match () { () => f(&g()) } }
//! ```

use quote::quote;

use super::{Change, Edit, is_code, passes_temporaries};
use crate::bundle::emit::without_let_chains;
use crate::bundle::syntax::expressions::{
    Braces, block_start, braces, closure_body, lasting, operands, tail_start,
};
use crate::bundle::syntax::outline::{body_of, if_end};
use crate::bundle::syntax::{Delimiter, Gap, Look, SourceMap, Span, Token, generated};
use crate::support::Edition;

pub struct Rewriter<'r> {
    pub edits: &'r [Edit],
    pub sources: &'r SourceMap,
    pub bundle: Edition,
    /// How many temporaries have got a variable.
    pub slots: usize,
}

fn block(tokens: impl Into<Vec<Token>>) -> Token {
    Token::delimited(Delimiter::Brace, tokens.into()).after(Gap::Space)
}

fn spaced(tokens: &[Token]) -> Vec<Token> {
    let mut tokens = tokens.to_vec();
    tokens
        .iter_mut()
        .take(1)
        .for_each(|first| first.gap = Gap::Space);
    tokens
}

/// `match value { pattern => body }`.
fn one_arm(value: Vec<Token>, pattern: Vec<Token>, body: &[Token]) -> Vec<Token> {
    let arm = [pattern, generated(quote!(=>)), spaced(body)].concat();
    [generated(quote!(match)), value, vec![block(arm)]].concat()
}

impl Rewriter<'_> {
    pub fn rewritten(&mut self, tokens: &[Token]) -> Vec<Token> {
        if !tokens.any_nested(&|token| self.edits_at(token.span).next().is_some()) {
            return tokens.to_vec();
        }
        let tokens = self.in_place(tokens);
        if self.bundle >= Edition::E2024 {
            self.hoisted(&tokens, None)
        } else {
            without_let_chains(&tokens, &|span| self.has(span, Change::IfLet))
        }
    }

    fn edits_at(&self, span: Span) -> impl Iterator<Item = Change> {
        let own = self
            .edits
            .iter()
            .filter(move |edit| edit.key == span.as_written());
        own.map(|edit| edit.change)
    }

    fn has(&self, span: Span, change: Change) -> bool {
        self.edits_at(span).any(|own| own == change)
    }

    /// Makes the changes that concern one expression alone.
    fn in_place(&self, tokens: &[Token]) -> Vec<Token> {
        let inside = |(at, token): (usize, &Token)| match token.contents() {
            Some(inner) if is_code(tokens, at) => token.with_contents(self.in_place(inner)),
            _ => token.clone(),
        };
        let mut output: Vec<_> = tokens.iter().enumerate().map(inside).collect();
        for at in (0..output.len()).rev() {
            let Some(span) = output.get(at).map(|token| token.span) else {
                continue;
            };
            for change in self.edits_at(span) {
                match change {
                    Change::Unsafe => _ = make_unsafe(&mut output, at),
                    Change::EarlyTail => _ = end_early(&mut output[at]),
                    Change::IfLet if self.bundle >= Edition::E2024 => _ = as_match(&mut output, at),
                    Change::Capture(variable) => _ = capture(&mut output, at, variable),
                    _ => {}
                }
            }
        }
        output
    }

    /// Moves temporaries out of older blocks. `slots` collects the variables for those that are part
    /// of such a block's value.
    fn hoisted(&mut self, tokens: &[Token], mut slots: Option<&mut Vec<Token>>) -> Vec<Token> {
        let (kinds, lasts) = (braces(tokens), lasting(tokens));
        let operands = operands(tokens, &kinds);
        let mut output = Vec::with_capacity(tokens.len());
        // Where each token's output starts.
        let mut starts = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            starts.push(output.len());
            let mut slots = slots.as_deref_mut().filter(|_| lasts[at]);
            let is_older = self
                .sources
                .edition(token.span)
                .is_some_and(|own| own < Edition::E2024);
            let Some(inner) = token.contents().filter(|_| is_code(tokens, at)) else {
                output.push(token.clone());
                self.store(token, &operands, &starts, &mut output, slots);
                continue;
            };
            let mut own = Vec::new();
            let contents = match (kinds[at], slots.as_deref_mut()) {
                (Braces::Block, Some(outer)) if is_older => self.statements(inner, outer),
                (Braces::Block | Braces::Body, _) if is_older => self.statements(inner, &mut own),
                (Braces::Other, outer) if passes_temporaries(tokens, at) => {
                    self.hoisted(inner, outer)
                }
                _ => self.hoisted(inner, None),
            };
            if own.is_empty() {
                output.push(token.with_contents(contents));
            } else if kinds[at] == Braces::Body {
                output.push(token.with_contents(with_slots(&own, &[block(contents)])));
            } else {
                let mut whole = output.split_off(starts[block_start(tokens, at)]);
                whole.push(token.with_contents(contents));
                output.extend(with_slots(&own, &whole));
            }
            self.store(token, &operands, &starts, &mut output, slots);
        }
        output
    }

    fn statements(&mut self, statements: &[Token], slots: &mut Vec<Token>) -> Vec<Token> {
        let (before, tail) =
            statements.split_at(tail_start(statements).unwrap_or(statements.len()));
        [self.hoisted(before, None), self.hoisted(tail, Some(slots))].concat()
    }

    /// Puts the temporary that ends in `last`, if one does, into a new slot.
    fn store(
        &mut self,
        last: &Token,
        operands: &[std::ops::Range<usize>],
        starts: &[usize],
        output: &mut Vec<Token>,
        slots: Option<&mut Vec<Token>>,
    ) -> Option<()> {
        let slots = slots.filter(|_| self.has(last.span, Change::LateTemporary))?;
        let operand = operands
            .iter()
            .find(|own| own.contains(&(starts.len() - 1)))?;
        self.slots += 1;
        let slot = Token::ident_named(&format!("__temporary{}", self.slots));
        let mut value = output.split_off(starts[operand.start]);
        let gap = std::mem::replace(&mut value[0].gap, Gap::None);
        // With the temporary's place at both ends, an error about the slot leads back to it.
        let placed = |token: Token| Token {
            span: last.span,
            ..token
        };
        let stored = [
            placed(Token::punct("*")),
            slot.clone().after(Gap::None),
            Token::punct("."),
            Token::ident_named("insert").after(Gap::None),
            placed(Token::delimited(Delimiter::Paren, value)),
        ];
        output.push(placed(Token::delimited(Delimiter::Paren, stored)).after(gap));
        slots.push(slot);
        Some(())
    }
}

/// `block` with a temporary for each slot, which lives as long as the expression around it.
fn with_slots(slots: &[Token], block: &[Token]) -> Vec<Token> {
    let empty = generated(quote!(&mut None));
    if let [only] = slots {
        return one_arm(empty, vec![only.clone()], block);
    }
    let tuple = |parts: Vec<Vec<Token>>| {
        vec![Token::delimited(Delimiter::Paren, parts.join(&Token::punct(","))).after(Gap::Space)]
    };
    let names = slots.iter().map(|slot| vec![slot.clone()]).collect();
    one_arm(tuple(vec![empty; slots.len()]), tuple(names), block)
}

/// An arm's temporaries end with it, and unlike a `let` it keeps the type that is expected.
fn end_early(block: &mut Token) -> Option<()> {
    let statements = block.inside(Delimiter::Brace)?;
    let (before, tail) = statements.split_at(tail_start(statements)?);
    let unit = || generated(quote!(()));
    *block = block.with_contents([before, &one_arm(unit(), unit(), tail)].concat());
    Some(())
}

/// Puts the call that ends at `last` into an `unsafe` block.
fn make_unsafe(tokens: &mut Vec<Token>, last: usize) -> Option<()> {
    let mut all = operands(tokens, &braces(tokens)).into_iter();
    let call = all.find(|operand| operand.contains(&last))?.start..=last;
    let wrapped = [
        Token::keyword("unsafe"),
        block(spaced(&tokens[call.clone()])),
    ];
    tokens.splice(call, wrapped);
    Some(())
}

/// Rewrites the `if let` whose `let` is at `at`.
fn as_match(tokens: &mut Vec<Token>, at: usize) -> Option<()> {
    let keyword = at.checked_sub(1)?;
    let (body, end) = (body_of(tokens, keyword)?, if_end(tokens, keyword)?);
    let sign = (at..body).find(|&sign| tokens.is(sign, "="))?;
    let arms = [
        &tokens[at + 1..sign],
        &generated(quote!(=>)),
        &tokens[body..=body],
        &generated(quote!(_ =>)),
        tokens.get(body + 2..end)?,
    ];
    let mut choice = [
        &generated(quote!(match)),
        &tokens[sign + 1..body],
        &[block(arms.concat())],
    ]
    .concat();
    // Only a block or an `if` may follow `else`.
    if tokens.is(keyword.wrapping_sub(1), "else") {
        choice = vec![block(choice)];
    }
    tokens.splice(keyword..end, choice);
    Some(())
}

/// Makes the closure at `at` capture the whole of the variable that is written at `variable`.
fn capture(tokens: &mut Vec<Token>, at: usize, variable: Span) -> Option<()> {
    fn find(tokens: &[Token], span: Span) -> Option<&Token> {
        tokens.iter().find_map(|token| match token.contents() {
            Some(inner) => find(inner, span),
            None => (token.span.as_written() == span).then_some(token),
        })
    }
    let body = closure_body(tokens, at)?;
    let name = Token::new(find(&tokens[body.clone()], variable)?.kind.clone()).after(Gap::None);
    let whole = [
        &generated(quote!(let _ = &)),
        &[name, Token::punct(";")][..],
        &tokens[body.clone()],
    ]
    .concat();
    tokens.splice(body, [block(whole)]);
    Some(())
}
