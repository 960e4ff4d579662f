//! Runs derive macros, which get their item with its cfgs already applied.

use anyhow::{Result, bail};
use quote::quote;

use super::{Procedural, only_if};
use crate::bundle::load::attributes::{is_builtin, under};
use crate::bundle::load::{
    Cfg, Meta, Mode, Place, Program, conditional, meta_name, metas, with_attributes,
};
use crate::bundle::rustc::ProcMacroKind;
use crate::bundle::syntax::{
    Delimiter, Look, Span, Symbol, Token, call, flatten, generated, outline, plain_text,
    with_commas,
};

/// A derive runs once for each way to set the open cfgs in its item, if there are at most so many.
const OPTION_LIMIT: usize = 5;

type CfgOption = (Symbol, Option<Symbol>);

#[derive(Default)]
pub(super) struct Derived {
    pub made: Vec<Token>,
    /// The attributes with the derives that are left to rustc.
    pub standard: Vec<Meta>,
}

impl Program<'_> {
    /// Runs all the derives of an item that has no attribute macro.
    pub(super) fn expand_derives(
        &mut self,
        place: Place,
        attributes: &[Meta],
        item: &[Token],
    ) -> Result<Vec<Token>> {
        let Derived { made, standard } =
            self.run_derives(place, attributes, attributes.len(), item)?;
        let others: Vec<_> = attributes
            .iter()
            .filter(|meta| !is_derive(meta))
            .cloned()
            .collect();
        let item = self.settler(place.krate).settle(item, Mode::Code);
        Ok([
            with_standard(&standard, &with_attributes(&others, &item)),
            made,
        ]
        .concat())
    }

    /// Runs the procedural derives among the first `count` attributes. Each sees the derives after it.
    pub(super) fn run_derives(
        &mut self,
        place: Place,
        attributes: &[Meta],
        count: usize,
        item: &[Token],
    ) -> Result<Derived> {
        let mut all = Derived::default();
        for (at, meta) in attributes[..count].iter().enumerate() {
            let (condition, meta) = conditional(meta);
            let earlier = attributes[..=at].iter().filter(|meta| !is_derive(meta));
            let seen: Vec<_> = earlier.chain(&attributes[at + 1..]).cloned().collect();
            let mut remaining = Vec::new();
            for path in derived(meta) {
                match self.procedural_at(place, path, ProcMacroKind::CustomDerive) {
                    Some(derive) => {
                        let made = self.derive(&derive, place, path[0].span, (&seen, item))?;
                        all.made.extend(only_if(&condition, &made)?);
                    }
                    None => remaining.push(path.to_vec()),
                }
            }
            if !remaining.is_empty() {
                all.standard
                    .push(under(&condition, &call("derive", with_commas(remaining))));
            }
        }
        Ok(all)
    }

    /// Gives std's derives, which stood before an attribute macro, to the `item` in what that has made.
    pub(super) fn derive_afterwards(
        &mut self,
        place: Place,
        standard: &[Meta],
        item: &[Token],
        made: &[Token],
    ) -> Result<Vec<Token>> {
        let name = outline::item(item, 0).map(|own| (own.form, own.name));
        let (mut output, mut at) = (Vec::new(), 0);
        while let Some(end) = outline::item_end(made, at) {
            let (own, tokens) = (outline::item(made, at), &made[at..end]);
            match own.filter(|own| Some((own.form, own.name)) == name) {
                Some(own) => {
                    if !standard.is_empty() && parts(tokens) != parts(item) {
                        bail!(
                            "an attribute macro changes the fields that a `derive` before it has seen; put the `derive` after it"
                        );
                    }
                    let attributes: Vec<_> = metas(&made[at..own.visibility.start]).collect();
                    output.extend(match self.has_procedural(place, &attributes) {
                        true => with_attributes(standard, tokens),
                        false => with_standard(standard, tokens),
                    });
                }
                None => output.extend_from_slice(tokens),
            }
            at = end;
        }
        output.extend_from_slice(&made[at..]);
        Ok(output)
    }

    /// What `derive` makes of an item, under each setting of the open cfgs that makes a difference.
    fn derive(
        &mut self,
        derive: &Procedural,
        place: Place,
        span: Span,
        (attributes, item): (&[Meta], &[Token]),
    ) -> Result<Vec<Token>> {
        let mut options = Vec::new();
        let settled = self.settler(place.krate).settle(item, Mode::Code);
        add_options(&with_attributes(attributes, &settled), &mut options);
        let item = &with_attributes(attributes, &self.as_matched(place.krate, item));
        if options.len() > OPTION_LIMIT {
            let name = derive.inner.name;
            self.refuse_at(span, format!("the derive `{name}` cannot run for each setting of more than {OPTION_LIMIT} open cfgs; give this item fewer"));
        }
        if options.is_empty() || options.len() > OPTION_LIMIT {
            let input = self
                .settler(place.krate)
                .for_derive()
                .settle(item, Mode::Code);
            return self.run_procedural(derive, place, span, &input, None);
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
                .for_derive()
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

pub(super) fn is_derive(meta: &Meta) -> bool {
    meta_name(conditional(meta).1) == "derive"
}

/// A type whose procedural derives have run, with those of std.
fn with_standard(standard: &[Meta], item: &[Token]) -> Vec<Token> {
    let derives_default =
        with_attributes(standard, item).any_nested(&|token| token.text() == "Default");
    with_attributes(standard, &without_helpers(item, derives_default))
}

/// The names of a type's variants and fields, and `#[default]`, which is all that std's derives read.
fn parts(item: &[Token]) -> Option<Vec<Option<syn::Ident>>> {
    let names = |fields: &syn::Fields| fields.iter().map(|it| it.ident.clone()).collect::<Vec<_>>();
    let with_fields = |variant: &syn::Variant| {
        let marks = variant.attrs.iter().filter_map(|it| it.path().get_ident());
        let default = marks.filter(|&name| name == "default");
        let own = default.chain([&variant.ident]).cloned().map(Some);
        own.chain(names(&variant.fields)).collect::<Vec<_>>()
    };
    match syn::parse_str(&plain_text(&flatten(item, true))).ok()? {
        syn::Item::Struct(own) => Some(names(&own.fields)),
        syn::Item::Enum(own) => Some(own.variants.iter().flat_map(with_fields).collect()),
        _ => None,
    }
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
