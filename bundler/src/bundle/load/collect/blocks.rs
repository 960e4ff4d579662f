//! A library's `const _: () = { .. };`, in which macros like to write impls. Its items become
//! items of the tree, so that each can go by itself. Its other statements are checks, which Cargo
//! has run, and are dropped.

use quote::quote;

use super::{Collector, Site};
use crate::bundle::load::attributes::condition_of;
use crate::bundle::load::{Item, Place};
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::tree::{Contents, Node, Tree};
use crate::bundle::syntax::{Delimiter, Look, Token, flatten, generated};

fn head() -> Vec<Token> {
    generated(quote!(const _: () =))
}

/// The statements of `{ .. }` or `unsafe { .. }`.
fn statements(block: &[Token]) -> Option<Vec<Token>> {
    match &flatten(block, false)[usize::from(block.is(0, "unsafe"))..] {
        [only] => Some(only.inside(Delimiter::Brace)?.to_vec()),
        _ => None,
    }
}

/// The statements of an anonymous constant that is nothing but a block.
pub fn block_of(item: &[Token]) -> Option<Vec<Token>> {
    let value = item.strip_prefix(&head()[..])?.split_last()?.1;
    // Where such a module's file is depends on the block.
    let has_file =
        |body: &Vec<Token>| (0..body.len()).any(|at| body.is(at, "mod") && body.is(at + 2, ";"));
    statements(value).filter(|body| !has_file(body))
}

impl Collector<'_, '_> {
    pub(super) fn collect_block(&mut self, site: &Site, mut item: Item, body: &[Token]) {
        item.tokens.truncate(head().len());
        // The block may be left out when it is printed, so each item carries the conditions.
        let inherited = condition_of(&item.attributes);
        let condition = item.condition.clone();
        let id = self.attach(site, item);
        let scope = self.program.tree.add_block(site.place.scope);
        let mut inside = Site {
            place: Place {
                scope,
                ..site.place
            },
            inherited,
            ..site.inside(id, condition)
        };
        self.collect(&mut inside, body);
    }

    /// A block's statements as items.
    pub(super) fn as_items(&mut self, site: &Site, block: &[Token]) -> Vec<Token> {
        let tree = Tree::read(block, Contents::Statements);
        let mut all: Vec<_> = tree.roots().map(Node::tokens).collect();
        all.extend(tree.contents().is_none().then_some(block));
        let mut items = Vec::new();
        let semicolon = [Token::punct(";")];
        for tokens in all {
            let start = outline::attributes_end(tokens, 0);
            let is_check = |name| {
                let own = self.program.textual_macro(site.place.macros, name);
                standard::takes_code(name) && name != "thread_local" && own.defs.is_empty()
            };
            let item = outline::item(tokens, 0).filter(|item| {
                item.end == tokens.len() && !(item.form == Form::MacroCall && is_check(item.name))
            });
            let (attributes, statement) = tokens.split_at(start);
            if let Some(item) = item {
                items.extend_from_slice(tokens);
                let is_open = item.form == Form::MacroCall && !tokens.ends_with(&semicolon);
                items.extend(semicolon.iter().filter(|_| is_open).cloned());
            } else if statement != semicolon {
                self.program.tree.must_expand(site.origin);
                let statement = statement
                    .strip_suffix(&semicolon)
                    .filter(|own| statements(own).is_some())
                    .unwrap_or(statement);
                if statements(statement).is_some() {
                    items.extend([attributes, &head(), statement, &semicolon].concat());
                } else if statement.any_nested(&|token| token.is("impl")) {
                    // In parentheses it stays one item, to be kept for the impl inside.
                    let block = [Token::delimited(Delimiter::Brace, statement)];
                    let value = [Token::delimited(Delimiter::Paren, block)];
                    items.extend([attributes, &head(), &value, &semicolon].concat());
                }
            }
        }
        items
    }
}
