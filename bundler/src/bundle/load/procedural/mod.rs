//! Finds the procedural macros that apply to an item, and has them run.

mod crates;
mod derives;
mod input;
mod phrases;

use anyhow::{Context, Result, bail, ensure};
use derives::{derived, is_derive};

use super::attributes::is_builtin;
use super::{
    Cfg, Def, Found, ItemKind, Meta, Mode, Namespace, Path, Place, Program, conditional,
    with_attributes,
};
use crate::bundle::rustc::{Caller, ProcMacro, ProcMacroKind, ProcMacroServer};
use crate::bundle::syntax::edition::join_editions;
use crate::bundle::syntax::tree::{Contents, Tree};
use crate::bundle::syntax::{
    CrateId, Delimiter, Fragment, Kind, Look, Span, Token, flatten, outline,
};

#[rustfmt::skip]
const STANDARD_DERIVES: &[&str] = &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

/// A macro and its crate.
struct Procedural {
    inner: ProcMacro,
    krate: CrateId,
    /// Under some open cfg its name means another macro.
    has_rival: bool,
}

impl Program<'_> {
    fn server(&mut self) -> Result<&mut ProcMacroServer> {
        Ok(match self.runner.server.take() {
            Some(server) => self.runner.server.insert(server),
            None => self.runner.server.insert(self.host.macro_server()?),
        })
    }

    fn procedural(&self, found: &Found, kind: ProcMacroKind) -> Option<Procedural> {
        found.items().find_map(|item| match &self[item].kind {
            ItemKind::ProcMacro(proc_macro) if proc_macro.kind == kind => Some(Procedural {
                inner: proc_macro.clone(),
                krate: self[item].place.krate,
                has_rival: kind != ProcMacroKind::Bang
                    && (found.items().nth(1).is_some()
                        || (found.route(Def::Item(item)) != Cfg::TRUE
                            && STANDARD_DERIVES.contains(&proc_macro.name))),
            }),
            _ => None,
        })
    }

    fn procedural_at(
        &mut self,
        place: Place,
        path: &[Token],
        kind: ProcMacroKind,
    ) -> Option<Procedural> {
        let path = self.settler(place.krate).settle(path, Mode::Code);
        let found = self
            .resolve(place, &Path::from_tokens(&path), Namespace::Macro)
            .found;
        self.procedural(&found, kind)
    }

    fn run_procedural(
        &mut self,
        procedural: &Procedural,
        place: Place,
        span: Span,
        input: &[Token],
        attribute: Option<&[Token]>,
    ) -> Result<Vec<Token>> {
        let (proc_macro, name) = (&procedural.inner, procedural.inner.name);
        ensure!(
            !procedural.has_rival,
            "the judge's cfgs decide which macro `{name}` is here; name each by its path, in a `cfg_attr`"
        );
        let spans = [
            span,
            Span {
                context: self.contexts.expansion(Span::default())(0),
                ..span
            },
        ];

        self.host.note_macro_run();
        let passed = &self.as_rustc_passes(place.krate, input);
        let krate = &self.graph[place.krate];
        let mut env = self.graph.flags.variables.clone();
        env.extend(krate.env.clone());
        let caller = Caller {
            env: &env,
            working_dir: &krate.working_dir,
        };
        let expanded = match self.runner.failures.get(&procedural.krate) {
            Some(failure) => Err(anyhow::anyhow!("{failure}")),
            None => (self.server())
                .and_then(|server| server.expand(proc_macro, passed, attribute, caller, spans)),
        };
        let expanded =
            expanded.with_context(|| format!("cannot expand the procedural macro `{name}`"))?;
        if self.shows_a_fix(input, &expanded) {
            self.refuse_at(span, format!("the procedural macro `{name}` makes a text of code that is rewritten for the bundle's edition; carry its crate forward with `cargo fix --edition`"));
        }
        if let Some(habit) = self.bad_habit(
            procedural.krate,
            name,
            &[attribute.unwrap_or_default(), input].concat(),
        ) {
            self.refuse_at(span, format!("the procedural macro `{name}` {habit}"));
        }
        // An item's fragments have become parentheses by the time that its attribute runs.
        let given = attribute
            .and_then(|_| fragile_operand(&with_fragments(input), Contents::Unknown))
            .map(|_| span);
        if let Some(operand) = fragile_operand(&expanded, Contents::Unknown).or(given) {
            self.refuse_at(operand, format!("the procedural macro `{name}` gets this expression as one operand, which rustc may take apart and the bundle does not; put it in parentheses"));
        }
        let is_new = |span: Span| {
            span.made
                .is_some_and(|made| made.edition == proc_macro.edition)
        };
        Ok(join_editions(
            flatten(&expanded, false),
            self.sources.map(),
            is_new,
        ))
    }

    fn shows_a_fix(&self, input: &[Token], expanded: &[Token]) -> bool {
        input.any_nested(&|fixed| {
            fixed.contents().is_none()
                && self.sources.is_fixed(fixed)
                && expanded.any_nested(&|made| {
                    made.span.made.is_some()
                        && matches!(made.kind, Kind::Literal(text) if text.contains(fixed.text()))
                })
        })
    }

    /// The place of the `#` before the attribute's name at `span`.
    fn start_of_attribute(&self, span: Span) -> Span {
        let start = self.sources.file(span).and_then(|file| {
            let before = file.text.get(..(span.position - file.start) as usize)?;
            let start = before
                .trim_end()
                .strip_suffix('[')?
                .trim_end()
                .strip_suffix('#')?;
            Some(file.start + start.len() as u32)
        });
        Span {
            position: start.unwrap_or(span.position),
            ..span
        }
    }

    /// Only a bundle that holds the token at `span` is refused.
    fn refuse_at(&mut self, span: Span, message: String) {
        self.sources.refusals.insert(span.position, message);
    }

    /// Why a crate's macros could not even be named, if that is so for any.
    pub fn procedural_failure(&self) -> Option<String> {
        let roots = self
            .procedural_crates()
            .filter_map(|krate| self.loaded(krate));
        let mut items = roots.flat_map(|loaded| &self[loaded.root].children);
        items.find_map(|&item| match &self[item].kind {
            ItemKind::Broken(message) => Some(message.clone()),
            _ => None,
        })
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

    /// Runs the first attribute macro of an item and the derives before it, or else all its derives.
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
            if attributes[..at].iter().any(is_derive) {
                let derived = self.run_derives(place, &attributes, at, item)?;
                attributes
                    .extract_if(..at, |meta| is_derive(meta))
                    .for_each(drop);
                let made = self.expand_attributes(place, attributes, item)?;
                let made = self.derive_afterwards(place, &derived.standard, item, &made)?;
                return Ok([made, derived.made].concat());
            }
            let span = self.start_of_attribute(meta[0].span);
            let arguments = match &self.as_matched(place.krate, meta)[..] {
                [_, .., list] => list.contents().cloned(),
                _ => meta.get(path.len()).and_then(Token::contents).cloned(),
            };
            let arguments = arguments.unwrap_or_default();
            attributes.remove(at);
            let plain = with_attributes(&attributes, item);
            let input = with_attributes(&attributes, &self.as_matched(place.krate, item));
            let expanded =
                self.run_procedural(&proc_macro, place, span, &input, Some(&arguments))?;
            // A macro that only marks its item needs no copy for each side of its condition.
            if condition != Cfg::TRUE && expanded == plain {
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
}

/// The start of an `expr` fragment whose invisible brackets decide what an expansion means. rustc
/// drops them if the macro has looked at the tokens around them, and its answer does not tell.
fn fragile_operand(tokens: &[Token], contents: Contents) -> Option<Span> {
    let is_operand = |token: &Token| matches!(&token.kind, Kind::Group(Delimiter::Fragment(Fragment::Expr | Fragment::Expr2021 | Fragment::Literal), inner) if inner.len() > 1);
    if !tokens.any_nested(&is_operand) {
        return None;
    }
    let tree = Tree::read(tokens, contents);
    tokens.iter().enumerate().find_map(|(at, token)| {
        let inner = token.contents()?;
        let comes_apart = || {
            let opened = [&tokens[..at], inner, &tokens[at + 1..]].concat();
            let tree = Tree::read(&opened, contents);
            tree.nodes().next().is_some()
                && tree
                    .nodes()
                    .all(|node| node.range() != (at..at + inner.len()))
        };
        match is_operand(token) && comes_apart() {
            true => Some(inner.iter().find(|token| token.span.position != 0)?.span),
            false => fragile_operand(inner, tree.inside(at)),
        }
    })
}

/// `tokens` with a fragment for each pair of parentheses that the bundler has added.
fn with_fragments(tokens: &[Token]) -> Vec<Token> {
    let restore = |token: &Token| match &token.kind {
        Kind::Group(Delimiter::Paren, inner) if token.span.position == 0 => token.with_kind(
            Kind::Group(Delimiter::Fragment(Fragment::Expr), inner.clone()),
        ),
        Kind::Group(_, inner) => token.with_contents(with_fragments(inner)),
        _ => token.clone(),
    };
    tokens.iter().map(restore).collect()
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
