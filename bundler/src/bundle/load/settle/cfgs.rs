//! Settles `cfg` and `cfg_attr`, and removes what they configure out.

use super::{Mode, Settler};
use crate::bundle::graph::Role;
use crate::bundle::load::attributes::{has_test, inner_attributes_end, metas, settle_attributes};
use crate::bundle::load::cfg::option_value;
use crate::bundle::load::{Cfg, Meta, is_doc, meta_name};
use crate::bundle::syntax::outline::{self, attributes_end};
use crate::bundle::syntax::tree::Run;
use crate::bundle::syntax::{Delimiter, Look, Syntax, Token, attribute, extent};

impl Settler<'_, '_> {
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
        if self.program.may_be_procedural(&settled) {
            return Some(settled);
        }
        settled.retain(|meta| !is_doc(meta));
        (!has_test(&settled)).then_some(settled)
    }

    pub(super) fn inner_attributes(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> usize {
        let end = inner_attributes_end(tokens);
        let never = || Cfg::FALSE.meta().into_iter().collect();
        for meta in self.attributes(&tokens[..end]).unwrap_or_else(never) {
            let [hash, brackets] = attribute(meta);
            output.extend([hash, Token::punct("!"), brackets]);
        }
        end
    }

    pub(super) fn outer_attributes(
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
    pub(super) fn predicate_only(&mut self, meta: &[Token]) -> Vec<Token> {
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

    pub(super) fn cfg_call(&mut self, tokens: &[Token], at: usize) -> Option<bool> {
        let (_, arguments) = tokens
            .macro_call(at)
            .filter(|_| !tokens.is(at.wrapping_sub(1), "::"))?;
        match self.reduce(&Cfg::parse(arguments)?) {
            Cfg::Known(value) => Some(value),
            _ => None,
        }
    }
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
