//! Finds the procedural macros that apply to an item, and has them run.

use anyhow::{Context, Result, bail};

use super::attributes::{is_builtin, under};
use super::docs::{Docs, without_docs};
use super::{
    Cfg, Found, ItemKind, Meta, Mode, Namespace, Path, Place, Program, conditional, meta_name,
    with_attributes,
};
use crate::bundle::rustc::{Caller, ProcMacro, ProcMacroKind, ProcMacroServer};
use crate::bundle::syntax::{Delimiter, Look, Span, Token, call, outline, with_commas};

/// What is set up when the first procedural macro runs.
#[derive(Default)]
pub struct Runner {
    server: Option<ProcMacroServer>,
    docs: Docs,
}

impl Program<'_> {
    pub(super) fn server(&mut self) -> Result<&mut ProcMacroServer> {
        Ok(match self.runner.server.take() {
            Some(server) => self.runner.server.insert(server),
            None => self.runner.server.insert(self.host.macro_server()?),
        })
    }

    fn procedural(&self, found: &Found, kind: ProcMacroKind) -> Option<ProcMacro> {
        found.items().find_map(|item| match &self[item].kind {
            ItemKind::ProcMacro(proc_macro) if proc_macro.kind == kind => Some(proc_macro.clone()),
            _ => None,
        })
    }

    fn procedural_at(
        &mut self,
        place: Place,
        path: &[Token],
        kind: ProcMacroKind,
    ) -> Option<ProcMacro> {
        let path = self.settler(place.krate).settle(path, Mode::Code);
        let found = self
            .resolve(place, &Path::from_tokens(&path), Namespace::Macro)
            .found;
        self.procedural(&found, kind)
    }

    fn run_procedural(
        &mut self,
        proc_macro: &ProcMacro,
        place: Place,
        span: Span,
        input: &[Token],
        attribute: Option<&[Token]>,
    ) -> Result<Vec<Token>> {
        let spans = [
            span,
            Span {
                context: self.contexts.expansion(Span::default())(0),
                ..span
            },
        ];
        let input = match proc_macro.kind {
            ProcMacroKind::Bang => input,
            _ => &self.runner.docs.restore(self.sources.map(), input),
        };
        let krate = &self.graph[place.krate];
        let caller = Caller {
            env: &krate.env,
            working_dir: &krate.working_dir,
        };
        let expanded = self
            .server()
            .and_then(|server| server.expand(proc_macro, input, attribute, caller, spans));
        expanded
            .with_context(|| format!("cannot expand the procedural macro `{}`", proc_macro.name))
    }

    /// The expansion of `name!(arguments)`, if `found` is a procedural macro.
    pub fn expand_bang(
        &mut self,
        found: &Found,
        place: Place,
        span: Span,
        arguments: &[Token],
    ) -> Result<Option<Vec<Token>>> {
        let proc_macro = self.procedural(found, ProcMacroKind::Bang);
        proc_macro
            .map(|proc_macro| self.run_procedural(&proc_macro, place, span, arguments, None))
            .transpose()
    }

    /// Whether any of `attributes` is a procedural macro, or derives with one.
    pub fn has_procedural(&mut self, place: Place, attributes: &[Meta]) -> bool {
        attributes.iter().any(|meta| {
            let meta = conditional(meta).1;
            derived(meta).any(|path| {
                self.procedural_at(place, path, ProcMacroKind::CustomDerive)
                    .is_some()
            }) || (!is_builtin(meta)
                && self
                    .procedural_at(place, attribute_path(meta), ProcMacroKind::Attr)
                    .is_some())
        })
    }

    /// Runs the first attribute macro of an item, or else all its derive macros.
    pub fn expand_attributes(
        &mut self,
        place: Place,
        mut attributes: Vec<Meta>,
        item: &[Token],
    ) -> Result<Vec<Token>> {
        for at in 0..attributes.len() {
            let (condition, meta) = conditional(&attributes[at]);
            let path = attribute_path(meta);
            let Some(proc_macro) = (!is_builtin(meta))
                .then(|| self.procedural_at(place, path, ProcMacroKind::Attr))
                .flatten()
            else {
                continue;
            };
            let (span, arguments) = (
                meta[0].span,
                meta.get(path.len())
                    .and_then(Token::contents)
                    .cloned()
                    .unwrap_or_default(),
            );
            attributes.remove(at);
            let plain = with_attributes(&attributes, item);
            let expanded =
                self.run_procedural(&proc_macro, place, span, &plain, Some(&arguments))?;
            // A macro that only marks its item needs no copy for each side of its condition.
            if condition != Cfg::TRUE && without_docs(&expanded) == without_docs(&plain) {
                return Ok(plain);
            }
            return Ok([
                only_if(&condition, &expanded)?,
                only_if(&condition.negated(), &plain)?,
            ]
            .concat());
        }
        self.expand_derives(place, &attributes, item)
    }

    fn expand_derives(
        &mut self,
        place: Place,
        attributes: &[Meta],
        item: &[Token],
    ) -> Result<Vec<Token>> {
        let item = self.settler(place.krate).settle(item, Mode::Code);
        let others: Vec<_> = attributes
            .iter()
            .filter(|meta| meta_name(conditional(meta).1) != "derive")
            .cloned()
            .collect();
        let input = with_attributes(&others, &item);
        let mut kept = Vec::new();
        let mut generated = Vec::new();
        for meta in attributes {
            let (condition, meta) = conditional(meta);
            let mut remaining = Vec::new();
            for path in derived(meta) {
                match self.procedural_at(place, path, ProcMacroKind::CustomDerive) {
                    Some(proc_macro) => generated.extend(only_if(
                        &condition,
                        &self.run_procedural(&proc_macro, place, path[0].span, &input, None)?,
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
            generated,
        ]
        .concat())
    }
}

fn derived(meta: &[Token]) -> impl Iterator<Item = &[Token]> {
    let list = meta
        .inside(1, Delimiter::Paren)
        .filter(|_| meta_name(meta) == "derive");
    list.into_iter().flat_map(|list| list.comma_separated())
}

fn attribute_path(meta: &[Token]) -> &[Token] {
    &meta[..meta
        .iter()
        .take_while(|token| token.is_segment() || token.is("::"))
        .count()]
}

/// The items in `tokens`, each under `condition`.
fn only_if(condition: &Cfg, tokens: &[Token]) -> Result<Vec<Token>> {
    let Some(meta) = condition.meta() else {
        return Ok(tokens.to_vec());
    };
    let mut output = Vec::new();
    let mut at = 0;
    while at < tokens.len() && *condition != Cfg::FALSE {
        let Some(end) = outline::item_end(tokens, at) else {
            bail!("a procedural macro made something that is no item")
        };
        output.extend(with_attributes(
            std::slice::from_ref(&meta),
            &tokens[at..end],
        ));
        at = end;
    }
    Ok(output)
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
