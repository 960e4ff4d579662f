//! Spells the `let` chains of edition 2024 as nested `if`s, for a bundle of an earlier edition.
//!
//! ```text
//! if a && let P = e { T }            if a { if let P = e { T } }
//! if a && let P = e { T } else F     'l: { if a { if let P = e { break 'l T; } } break 'l F; }
//! while a && let P = e { T }         loop { if a { if let P = e { T; continue } } break }
//! ```
//!
//! Each form also ends the temporaries of `e` where edition 2024 does.

use quote::quote;

use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Gap, Kind, Look, Site, SiteId, Span, Token, block, generated, intern, rewrite_sites,
    stored_in,
};

/// `tokens` without `let` chains at any depth. A `let` that passes `lone` counts as a chain by itself.
pub fn without_let_chains(tokens: &[Token], lone: &dyn Fn(Span) -> bool) -> Vec<Token> {
    let mut lowering = Lowering {
        whole: tokens,
        lone,
        names: 0,
        owed: Vec::new(),
    };
    rewrite_sites(tokens, |site| lowering.lower(site))
}

struct Lowering<'t> {
    whole: &'t [Token],
    lone: &'t dyn Fn(Span) -> bool,
    names: usize,
    /// The labels that loops have yet to get, and the variables that a `let` has to declare first.
    owed: Vec<(SiteId, Token)>,
}

impl Lowering<'_> {
    fn fresh(&mut self, kind: fn(&'static str) -> Kind, stem: &str) -> Token {
        loop {
            self.names += 1;
            let name = Token::new(kind(intern(&format!("{stem}{}", self.names))));
            if !self.whole.any_nested(&|token| *token == name) {
                return name;
            }
        }
    }

    fn label(&mut self) -> Token {
        self.fresh(Kind::Lifetime, "'chain")
    }

    fn lower(&mut self, site: Site<'_>) -> Option<Vec<Token>> {
        let id = site.id();
        let owed = self.owed.extract_if(.., |(own, _)| *own == id);
        let owed: Vec<_> = owed.map(|(_, name)| name).collect();
        let lowered = match site.shape() {
            Shape::Jump("break" | "continue") => return self.labelled_jump(site),
            Shape::Local if !owed.is_empty() => {
                let declare = |slot: Token| {
                    let parts = [
                        &generated(quote!(let mut)),
                        &[slot][..],
                        &generated(quote!(= ::core::option::Option::None;)),
                    ];
                    site.with_attributes(parts.concat())
                };
                return Some(
                    owed.into_iter()
                        .flat_map(declare)
                        .chain(site.output())
                        .collect(),
                );
            }
            Shape::If => self.lower_if(site),
            Shape::While | Shape::For | Shape::Loop => self.lower_loop(site, owed.first()),
            _ => None,
        };
        let lowered = match self.slot_for(site) {
            Some(slot) => vec![stored_in(
                &slot,
                lowered.unwrap_or_else(|| site.bare_output()),
                Span::default(),
            )],
            None => lowered?,
        };
        Some(site.with_attributes(lowered))
    }

    /// The parts of the condition of an `if` or a `while`, if it is a chain with a `let` in it.
    fn chain<'s>(&self, site: Site<'s>) -> Option<Vec<Site<'s>>> {
        let (mut parts, mut first) = (Vec::new(), site.part(0)?);
        while first.shape() == Shape::Binary("&&") {
            parts.push(first.part(1)?);
            first = first.part(0)?;
        }
        let is_chain = !parts.is_empty() || (self.lone)(first.tokens()[0].span);
        parts.push(first);
        parts.reverse();
        (is_chain && parts.iter().any(|part| part.shape() == Shape::Let)).then_some(parts)
    }

    fn becomes_labelled_block(&self, site: Site<'_>) -> bool {
        site.shape() == Shape::If && site.part(2).is_some() && self.chain(site).is_some()
    }

    fn lower_if(&mut self, site: Site<'_>) -> Option<Vec<Token>> {
        let (conditions, then) = (self.chain(site)?, site.part(1)?.output());
        let parent = site.parent().map(Site::shape);
        let Some(otherwise) = site.part(2) else {
            let nested = nested(&conditions, then);
            return Some(
                match parent == Some(Shape::Statement) && !site.may_be_tail() {
                    true => nested,
                    false => vec![block([nested, generated(quote!(()))].concat())],
                },
            );
        };
        let label = self.label();
        // As a statement, each branch still ends its own temporaries.
        let leave = |value| {
            let value = Token::delimited(Delimiter::Paren, value).after(Gap::Space);
            vec![
                Token::keyword("break"),
                label.clone(),
                value,
                Token::punct(";"),
            ]
        };
        let taken = nested(&conditions, vec![block(leave(then))]);
        // An edit knows the value of the `if` by the place of its last braces.
        let branches = Token {
            span: site.last().span,
            ..block([taken, leave(otherwise.output())].concat())
        };
        let labelled = vec![label, Token::punct(":"), branches];
        // No label may follow `else` or `break`.
        Some(match parent {
            Some(Shape::If | Shape::Jump(_)) => vec![block(labelled)],
            _ => labelled,
        })
    }

    fn lower_loop(&self, site: Site<'_>, owed: Option<&Token>) -> Option<Vec<Token>> {
        let labelled = |label: Option<&Token>, rest: Vec<Token>| {
            let label = label
                .into_iter()
                .flat_map(|label| [label.clone(), Token::punct(":")]);
            label.chain(rest).collect()
        };
        let Some(conditions) = self.chain(site).filter(|_| site.shape() == Shape::While) else {
            return owed.map(|label| labelled(Some(label), site.bare_output()));
        };
        let body = [site.part(1)?.output(), generated(quote!(; continue;))].concat();
        let round = [
            nested(&conditions, vec![block(body)]),
            generated(quote!(break;)),
        ]
        .concat();
        Some(labelled(
            label_of(site).or(owed),
            vec![Token::keyword("loop"), block(round)],
        ))
    }

    /// A labelled block may not hold a bare `break` or `continue`, so that gets its loop's label.
    fn labelled_jump(&mut self, jump: Site<'_>) -> Option<Vec<Token>> {
        let is_loop =
            |site: Site<'_>| matches!(site.shape(), Shape::While | Shape::For | Shape::Loop);
        let is_round =
            |site: &Site<'_>| site.shape() == Shape::Body && site.parent().is_some_and(is_loop);
        let mut inside = jump.ancestors().take_while(|site| !is_round(site));
        if label_of(jump).is_some() || !inside.any(|site| self.becomes_labelled_block(site)) {
            return None;
        }
        let target = jump.ancestors().find(is_round)?.parent()?;
        let owed = self.owed.iter().find(|(own, _)| *own == target.id());
        let label = match label_of(target).or(owed.map(|(_, label)| label)) {
            Some(label) => label.clone().after(Gap::Space),
            None => {
                let label = self.label();
                self.owed.push((target.id(), label.clone()));
                label
            }
        };
        let mut output = jump.bare_output();
        output.insert(1, label);
        Some(jump.with_attributes(output))
    }

    /// No `let` keeps a temporary alive through a `break`, so such a one needs a variable.
    fn slot_for(&mut self, site: Site<'_>) -> Option<Token> {
        let keeper = site
            .extended_by()
            .filter(|keeper| keeper.shape() == Shape::Local)?;
        let mut between = site
            .ancestors()
            .skip(1)
            .take_while(|&outer| outer != keeper);
        let is_lost = between.any(|outer| self.becomes_labelled_block(outer));
        // A constant lives for ever, unless it has a `Drop`, as a struct or a variant may.
        let may_end = !site.is_constant() || matches!(site.shape(), Shape::Call | Shape::Struct);
        (is_lost && site.is_temporary() && may_end).then(|| {
            let slot = self.fresh(Kind::Ident, "__extended");
            self.owed.push((keeper.id(), slot.clone()));
            slot
        })
    }
}

fn label_of(site: Site<'_>) -> Option<&Token> {
    site.own_tokens()
        .find(|token| matches!(token.kind, Kind::Lifetime(_)))
}

/// One `if` inside another, of which the innermost has the block `body`.
fn nested(conditions: &[Site<'_>], mut body: Vec<Token>) -> Vec<Token> {
    for (number, condition) in conditions.iter().enumerate().rev() {
        body = [vec![Token::keyword("if")], condition.output(), body].concat();
        if number > 0 {
            body = vec![block(body)];
        }
    }
    body
}
