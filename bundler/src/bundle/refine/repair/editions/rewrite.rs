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

use super::closures::bar_of;
use super::scopes::{assignments, disputed, key_of};
use super::{Change, Crossing, Edit};
use crate::bundle::load::{Cfg, condition_on, with_attributes};
use crate::bundle::syntax::edition::without_let_chains;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Gap, Look, Site, SiteId, Span, Token, block, generated, rewrite_sites, stored_in,
    visit_sites,
};
use crate::support::Edition;

pub struct Rewriter<'r> {
    edits: &'r [Edit],
    /// The copies of temporaries that turned out to be moved.
    moved: &'r [Span],
    crossing: Crossing<'r>,
    /// Those that their blocks have yet to declare.
    slots: Vec<Slot>,
    count: usize,
}

/// A variable for a temporary.
struct Slot {
    name: Token,
    block: SiteId,
    /// The open cfgs between the block and the temporary.
    condition: Cfg,
    /// The `=`s that have the temporary on their left.
    left_of: Vec<SiteId>,
}

fn spaced(mut tokens: Vec<Token>) -> Vec<Token> {
    tokens
        .iter_mut()
        .take(1)
        .for_each(|first| first.gap = Gap::Space);
    tokens
}

/// `match value { pattern => body }`.
fn one_arm(value: Vec<Token>, pattern: Vec<Token>, body: Vec<Token>) -> Vec<Token> {
    let arm = [pattern, generated(quote!(=>)), spaced(body)].concat();
    [generated(quote!(match)), value, vec![block(arm)]].concat()
}

impl<'r> Rewriter<'r> {
    pub fn new(edits: &'r [Edit], moved: &'r [Span], crossing: Crossing<'r>) -> Self {
        Self {
            edits,
            moved,
            crossing,
            slots: Vec::new(),
            count: 0,
        }
    }

    pub fn rewritten(&mut self, tokens: &[Token]) -> Vec<Token> {
        if !tokens.any_nested(&|token| self.edits_at(token).next().is_some()) {
            return tokens.to_vec();
        }
        self.count = 0;
        let tokens = rewrite_sites(tokens, |site| self.rewrite(site));
        if self.crossing.bundle >= Edition::E2024 {
            return tokens;
        }
        let is_lone = |span: Span| {
            (self.edits.iter())
                .any(|edit| (edit.key, edit.change) == (span.as_written(), Change::IfLet))
        };
        without_let_chains(&tokens, &is_lone)
    }

    fn edits_at(&self, token: &Token) -> impl Iterator<Item = Change> + use<'r> {
        let key = token.span.as_written();
        let own = self.edits.iter().filter(move |edit| edit.key == key);
        own.map(|edit| edit.change)
    }

    fn has(&self, token: &Token, change: Change) -> bool {
        self.edits_at(token).any(|own| own == change)
    }

    fn rewrite(&mut self, site: Site<'_>) -> Option<Vec<Token>> {
        let changed = match site.shape() {
            Shape::Call if self.has(site.last(), Change::Unsafe) => Some(vec![
                Token::keyword("unsafe"),
                block(spaced(site.bare_output())),
            ]),
            Shape::Statement => self.ended_early(site),
            Shape::Block | Shape::Body => self.with_slots(site),
            Shape::If if self.crossing.bundle >= Edition::E2024 => self.as_match(site),
            Shape::Closure | Shape::Deferred => self.capturing_whole(site),
            _ => None,
        };
        let output = match self.slot_for(site) {
            Some((slot, span)) => vec![stored_in(
                &slot,
                changed.unwrap_or_else(|| site.bare_output()),
                span,
            )],
            None => changed?,
        };
        Some(site.with_attributes(output))
    }

    /// An arm's temporaries end with it, and unlike a `let` it keeps the type that is expected.
    fn ended_early(&self, statement: Site<'_>) -> Option<Vec<Token>> {
        let unit = || generated(quote!(()));
        let is_wanted = statement.part(0)?.may_be_tail()
            && self.has(statement.parent()?.last(), Change::EarlyTail);
        is_wanted.then(|| one_arm(unit(), unit(), statement.bare_output()))
    }

    /// A variable in the outermost older block around a temporary, and the place to know it by.
    fn slot_for(&mut self, site: Site<'_>) -> Option<(Token, Span)> {
        // rustc's errors point at the parentheses around an operation.
        let keys = [key_of(site), key_of(site.ungrouped())];
        let key = keys
            .into_iter()
            .find(|key| self.has(key, Change::LateTemporary))?;
        let scopes = disputed(site, self.crossing);
        let host = scopes.iter().rfind(|scope| scope.is_block())?;
        (!self.moved.contains(&key.span)).then(|| {
            self.count += 1;
            let slot = Token::ident_named(&format!("__temporary{}", self.count));
            let between = site.ancestors().take_while(|&outer| outer != host.site);
            // The slots stand in the order in which they are filled, and `=` runs its right side first.
            let around =
                assignments(site, host.site).filter(|(own, _)| own.shape() == Shape::Assign);
            let (left_of, right_of): (Vec<_>, Vec<_>) = around.partition(|&(_, is_left)| is_left);
            let is_later = |other: &Slot| {
                right_of
                    .iter()
                    .any(|(own, _)| other.left_of.contains(&own.id()))
            };
            let at = self
                .slots
                .iter()
                .position(is_later)
                .unwrap_or(self.slots.len());
            self.slots.insert(
                at,
                Slot {
                    name: slot.clone(),
                    block: host.site.id(),
                    condition: Cfg::all(between.map(condition_on)),
                    left_of: left_of.iter().map(|(own, _)| own.id()).collect(),
                },
            );
            (slot, key.span)
        })
    }

    /// The block with a temporary for each of its slots, which lives as long as the expression around it.
    fn with_slots(&mut self, site: Site<'_>) -> Option<Vec<Token>> {
        let id = site.id();
        let own: Vec<_> = self.slots.extract_if(.., |slot| slot.block == id).collect();
        let mut names: Vec<_> = own.iter().map(|slot| vec![slot.name.clone()]).collect();
        let empty = generated(quote!(&mut ::core::option::Option::None));
        let tuple = |parts: Vec<Vec<Token>>| {
            vec![
                Token::delimited(Delimiter::Paren, parts.join(&Token::punct(",")))
                    .after(Gap::Space),
            ]
        };
        let (values, names) = match names.len() {
            0 | 1 => (empty, names.pop()?),
            count => (tuple(vec![empty; count]), tuple(names)),
        };
        // Where its temporary is configured out, a slot still needs a type.
        let typed = own
            .iter()
            .filter(|slot| slot.condition != Cfg::TRUE)
            .flat_map(|slot| {
                let statement = [
                    generated(quote!(let _: &mut ::core::option::Option<()> =)),
                    vec![slot.name.clone(), Token::punct(";")],
                ];
                with_attributes(
                    slot.condition.negated().meta().as_slice(),
                    &statement.concat(),
                )
            });
        let body = match typed.collect::<Vec<_>>() {
            typed if typed.is_empty() => site.bare_output(),
            typed => vec![block([typed, site.bare_output()].concat())],
        };
        let whole = one_arm(values, names, body);
        let needs_braces = site.shape() == Shape::Body
            || site
                .parent()
                .is_some_and(|parent| parent.shape() == Shape::Closure);
        Some(if needs_braces {
            vec![block(whole)]
        } else {
            whole
        })
    }

    fn as_match(&self, site: Site<'_>) -> Option<Vec<Token>> {
        let test = site
            .part(0)
            .filter(|test| self.has(&test.tokens()[0], Change::IfLet))?;
        let otherwise = site.part(2).map_or_else(|| vec![block([])], Site::output);
        let arms = [
            test.part(0)?.output(),
            generated(quote!(=>)),
            site.part(1)?.output(),
            generated(quote!(_ =>)),
            otherwise,
        ];
        let choice = [
            generated(quote!(match)),
            test.part(1)?.output(),
            vec![block(arms.concat())],
        ]
        .concat();
        // Only a block or an `if` may follow `else`.
        Some(if site.follows("else") {
            vec![block(choice)]
        } else {
            choice
        })
    }

    fn capturing_whole(&self, closure: Site<'_>) -> Option<Vec<Token>> {
        let body = closure.parts().last()?;
        let mut variables: Vec<(&Token, Cfg)> = Vec::new();
        for change in self.edits_at(bar_of(closure)) {
            if let Change::Capture(name) = change {
                let used =
                    variable_in(body.tokens(), name).map(|own| (own, condition_at(closure, name)));
                variables.extend(used.filter(|own| !variables.contains(own)));
            }
        }
        let capture = |(variable, condition): (&Token, Cfg)| {
            let name = Token {
                span: Span::default(),
                gap: Gap::None,
                ..variable.clone()
            };
            let statement = [generated(quote!(let _ = &)), vec![name, Token::punct(";")]].concat();
            with_attributes(condition.meta().as_slice(), &statement)
        };
        let captures: Vec<_> = variables.into_iter().flat_map(capture).collect();
        (!captures.is_empty()).then(|| {
            let (mut output, body) = (closure.bare_output(), body.output());
            output.truncate(output.len() - body.len());
            output.push(block([captures, spaced(body)].concat()));
            output
        })
    }
}

/// The open cfgs inside `closure` under which it uses the variable that is written at `span`.
fn condition_at(closure: Site<'_>, span: Span) -> Cfg {
    let mut conditions = Vec::new();
    visit_sites(closure.tokens(), |site| {
        if site.has(span) {
            conditions.push(Cfg::all(site.ancestors().map(condition_on)));
        }
    });
    match conditions.is_empty() {
        true => Cfg::TRUE,
        false => Cfg::any(conditions),
    }
}

/// The copy among `tokens` of the variable that is written at `span`.
pub fn variable_in(tokens: &[Token], span: Span) -> Option<&Token> {
    tokens.iter().find_map(|token| match token.contents() {
        Some(inner) => variable_in(inner, span),
        None => (token.span.as_written() == span).then_some(token),
    })
}
