//! Runs derive macros, which get their item with its cfgs already applied.

use anyhow::Result;
use quote::quote;

use super::{Procedural, only_if};
use crate::bundle::load::attributes::{is_builtin, under};
use crate::bundle::load::{
    Cfg, Meta, Mode, Place, Program, conditional, meta_name, with_attributes,
};
use crate::bundle::rustc::ProcMacroKind;
use crate::bundle::syntax::{Delimiter, Look, Span, Symbol, Token, call, generated, with_commas};

/// A derive runs once for each way to set the open cfgs in its item, if there are at most so many.
const OPTION_LIMIT: usize = 5;

type CfgOption = (Symbol, Option<Symbol>);

impl Program<'_> {
    pub(super) fn expand_derives(
        &mut self,
        place: Place,
        attributes: &[Meta],
        item: &[Token],
    ) -> Result<Vec<Token>> {
        let item = self
            .settler(place.krate)
            .keeping_docs()
            .settle(item, Mode::Code);
        let others: Vec<_> = attributes
            .iter()
            .filter(|meta| meta_name(conditional(meta).1) != "derive")
            .cloned()
            .collect();
        let input = with_attributes(&others, &item);
        let mut kept = Vec::new();
        let mut made = Vec::new();
        for meta in attributes {
            let (condition, meta) = conditional(meta);
            let mut remaining = Vec::new();
            for path in derived(meta) {
                match self.procedural_at(place, path, ProcMacroKind::CustomDerive) {
                    Some(derive) => made.extend(only_if(
                        &condition,
                        &self.derive(&derive, place, path[0].span, &input)?,
                    )?),
                    None => remaining.push(path.to_vec()),
                }
            }
            if !remaining.is_empty() {
                kept.push(under(&condition, &call("derive", with_commas(remaining))));
            }
        }
        let derives_default = kept
            .iter()
            .any(|meta| meta.any_nested(&|token| token.text() == "Default"));
        Ok([
            with_attributes(&kept, &without_helpers(&input, derives_default)),
            made,
        ]
        .concat())
    }

    /// What `derive` makes of `item`, under each setting of the open cfgs that makes a difference.
    fn derive(
        &mut self,
        derive: &Procedural,
        place: Place,
        span: Span,
        item: &[Token],
    ) -> Result<Vec<Token>> {
        let mut options = Vec::new();
        add_options(item, &mut options);
        if options.len() > OPTION_LIMIT {
            let name = derive.inner.name;
            self.refuse_at(span, format!("the derive `{name}` cannot run for each setting of more than {OPTION_LIMIT} open cfgs; give this item fewer"));
        }
        if options.is_empty() || options.len() > OPTION_LIMIT {
            return self.run_procedural(derive, place, span, item, None);
        }
        let mut results: Vec<(Cfg, Vec<Token>)> = Vec::new();
        let (mut failures, mut first_error) = (Vec::new(), None);
        for bits in 0..1 << options.len() {
            let setting: Vec<_> = (options.iter().enumerate())
                .map(|(bit, &option)| (option, bits >> bit & 1 == 1))
                .collect();
            let condition = Cfg::all(setting.iter().map(|&((name, value), is_on)| match is_on {
                true => Cfg::Option(name, value),
                false => Cfg::Option(name, value).negated(),
            }));
            if !condition.is_possible() {
                continue;
            }
            let input = self
                .settler(place.krate)
                .keeping_docs()
                .assuming(setting)
                .settle(item, Mode::Code);
            match self.run_procedural(derive, place, span, &input, None) {
                Ok(made) => match results.iter_mut().find(|(_, known)| *known == made) {
                    Some((known, _)) => *known = Cfg::any([known.clone(), condition]),
                    None => results.push((condition, made)),
                },
                Err(error) => {
                    failures.push(condition);
                    first_error.get_or_insert(error);
                }
            }
        }
        match (first_error, &mut results[..]) {
            (Some(error), []) => return Err(error),
            (None, [(condition, _)]) => *condition = Cfg::TRUE,
            _ => {}
        }
        let refusal = generated(quote!(compile_error!("a derive macro fails under this cfg");));
        results.push((Cfg::any(failures), refusal));
        let parts = results
            .iter()
            .map(|(condition, made)| only_if(condition, made));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// Adds the options that the settled attributes among `tokens` still depend on.
fn add_options(tokens: &[Token], options: &mut Vec<CfgOption>) {
    for (at, token) in tokens.iter().enumerate() {
        let Some(meta) = tokens.attribute(at.wrapping_sub(1)) else {
            token
                .contents()
                .iter()
                .for_each(|inner| add_options(inner, options));
            continue;
        };
        let (outer, meta) = conditional(meta);
        let own = (meta.inside(1, Delimiter::Paren)).filter(|_| meta_name(meta) == "cfg");
        for condition in own
            .and_then(|own| Cfg::parse(own))
            .into_iter()
            .chain([outer])
        {
            for option in condition.options() {
                options.extend((!options.contains(&option)).then_some(option));
            }
        }
    }
}

pub(super) fn derived(meta: &[Token]) -> impl Iterator<Item = &[Token]> {
    let list = meta
        .inside(1, Delimiter::Paren)
        .filter(|_| meta_name(meta) == "derive");
    list.into_iter().flat_map(|list| list.comma_separated())
}

/// A type without the attributes that only its derive macros understood.
fn without_helpers(tokens: &[Token], keeps_default: bool) -> Vec<Token> {
    let mut kept = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let meta = tokens.attribute(at).map(|meta| conditional(meta).1);
        if meta.is_some_and(|meta| {
            !(is_builtin(meta) || (keeps_default && meta_name(meta) == "default"))
        }) {
            at += 2;
        } else {
            kept.push(token.contents().map_or_else(
                || token.clone(),
                |inner| token.with_contents(without_helpers(inner, keeps_default)),
            ));
            at += 1;
        }
    }
    kept
}
