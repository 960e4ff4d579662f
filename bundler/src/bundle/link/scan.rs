//! Walks an item's tokens and notes every name that they may use.
//!
//! There are no types here, so a name that could be an item counts as one. Keeping too much costs
//! bytes; keeping too little could change the answer.

use rustc_hash::FxHashSet;

use super::triggers;
use super::variables::{Binding, LocalMacro, Variable, binding_at, variables_in};
use super::{Base, Header, Linked, Linker, Need, Part};
use crate::bundle::load::{
    Cfg, Import, ItemId, ItemKind, Mode, Namespace, Path, Place, opening_angle, starts_path,
    with_attributes,
};
use crate::bundle::macros::separate_contexts;
use crate::bundle::outline::{self, Form};
use crate::bundle::tokens::{
    Delimiter, Kind, Look, Span, Symbol, Token, flatten, format_captures, format_text, intern,
    snippet,
};

pub struct Scanner<'l, 'a> {
    pub linker: &'l mut Linker<'a>,
    pub place: Place,
    /// What `Self` is.
    pub self_type: Base,
    pub needs: Vec<Need>,
    pub known: FxHashSet<Need>,
    pub impls: Vec<Header>,
    /// The variables that are surely in scope, with their hygiene contexts.
    pub variables: Vec<Variable>,
    /// Likewise those of the patterns, loops and closures around the current token.
    pub bound: Vec<Variable>,
    pub local_macros: Vec<LocalMacro>,
    /// Types and traits declared in blocks, and whether each is only an alias.
    pub local_types: Vec<(Symbol, bool)>,
    /// Imports in blocks that bring nothing but a procedural macro.
    pub spent_imports: Vec<Import>,
    /// How often tokens have been replaced.
    pub changes: usize,
    /// How many calls would not survive the printing of the fragments that they were passed.
    pub unfaithful: usize,
    /// How often `stringify!` has shown the spacing between tokens.
    pub spacings: usize,
    /// The outermost macro call around the current token, and how many calls lead here.
    pub call: Option<(Span, usize)>,
    /// The open cfgs under which the current tokens are compiled, as far as that is known.
    pub condition: Cfg,
    /// A call has nested too deeply.
    pub is_runaway: bool,
    pub reading: Reading,
}

/// How much is known about the tokens being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Code,
    /// The arguments of a std macro, where a string may capture names.
    StdArguments,
    /// Tokens that a macro may put anywhere, so that each name may also be a member's.
    Unknown,
}

pub fn link(linker: &mut Linker<'_>, id: ItemId, part: Part) -> Linked {
    let item = &linker.program[id];
    let (place, parent, origin, form) = (item.place, item.parent, item.origin, item.form());
    let condition = item.condition.clone();
    let mut tokens = with_attributes(&item.attributes, &item.tokens);
    if part == Part::Signature {
        tokens.pop();
    }
    let call = (item.span.context != 0)
        .then(|| (linker.program[linker.program.outermost_call(id)].span, 0));
    let self_type = match parent.filter(|&parent| linker.program[parent].is(Form::Impl)) {
        Some(parent) => linker.header(parent).base.clone(),
        None if matches!(form, Some(Form::Struct | Form::Enum)) => Base::Local(vec![id]),
        None => Base::Foreign,
    };
    let mut scanner = Scanner {
        linker,
        place,
        self_type,
        call,
        needs: Vec::new(),
        known: FxHashSet::default(),
        impls: Vec::new(),
        variables: Vec::new(),
        bound: Vec::new(),
        local_macros: Vec::new(),
        local_types: Vec::new(),
        spent_imports: Vec::new(),
        changes: 0,
        is_runaway: false,
        condition,
        unfaithful: 0,
        spacings: 0,
        reading: Reading::Code,
    };
    let mut settler = scanner.linker.program.settler(place.krate);
    tokens = settler.settle(&tokens, Mode::Code);
    let is_settled = settler.changed;
    match scanner.linker.program[id].kind.clone() {
        ItemKind::Import(_) => scanner.need_import(id),
        ItemKind::Call(call) => call.needs.iter().for_each(|used| scanner.need_macro(used)),
        ItemKind::Plain(_) | ItemKind::Opaque => tokens = scanner.item(&tokens, form),
        _ => {}
    }
    if part == Part::Signature {
        tokens.extend(snippet("{ unreachable!() }"));
    }
    let renamed = (scanner.changes > 0 || origin.is_some())
        .then(|| separate_contexts(&tokens))
        .flatten();
    if let Some(renamed) = &renamed
        && let Some(span) = first_shown_change(&tokens, renamed)
    {
        scanner.warn(
            span,
            "`stringify!` shows a macro's variable under the name that it has in the bundle",
        );
    }
    Linked {
        is_changed: is_settled || scanner.changes > 0,
        is_renamed: renamed.is_some(),
        shows_spacing: scanner.spacings > 0,
        weight: tokens.weight(),
        tokens: renamed.unwrap_or(tokens),
        needs: scanner.needs,
        impls: scanner.impls,
    }
}

/// The first macro input that `stringify!` shows, and that differs between two forms of an item.
fn first_shown_change(before: &[Token], after: &[Token]) -> Option<Span> {
    before.iter().zip(after).find_map(|(one, other)| {
        let inner = one.contents()?;
        // A call that merely holds such a call is marked too.
        if one.verbatim && !inner.any_nested(&|token| token.verbatim && token.contents().is_some())
        {
            return (one != other).then_some(one.span);
        }
        first_shown_change(inner, other.contents()?)
    })
}

impl Scanner<'_, '_> {
    pub fn need(&mut self, need: Need) {
        if self.known.insert(need.clone()) {
            self.needs.push(need);
        }
    }

    pub fn warn(&mut self, span: Span, message: &str) {
        self.need(Need::Warning(span, intern(message)));
    }

    fn item(&mut self, tokens: &[Token], form: Option<Form>) -> Vec<Token> {
        if form == Some(Form::Fn)
            && let Some((body, signature)) = tokens.split_last()
        {
            let mut output = self.walk(signature);
            self.variables = variables_in(outline::parameters(signature).unwrap_or_default());
            output.extend(self.walk(std::slice::from_ref(body)));
            return output;
        }
        let output = self.walk(tokens);
        if form == Some(Form::Impl) {
            self.impls.clear();
        }
        output
    }

    /// Reads a run of tokens, and returns it with the macro calls replaced that have to be.
    pub fn walk(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        let replaced = (self.changes, self.unfaithful);
        let mut bindings: Vec<Binding> = Vec::new();
        let outer = self.bound.len();
        let mut at = 0;
        while at < tokens.len() {
            bindings.extend(binding_at(tokens, at));
            // A `let` statement outlasts these tokens if they are a macro's expansion.
            let is_lasting =
                |binding: &mut Binding| binding.scope.start == at && tokens.is(at, ";");
            self.variables.extend(
                bindings
                    .extract_if(.., is_lasting)
                    .flat_map(|binding| binding.variables),
            );
            bindings.retain(|binding| at < binding.scope.end);
            let active = bindings
                .iter()
                .filter(|binding| binding.pattern.contains(&at) || binding.scope.contains(&at));
            self.bound.truncate(outer);
            self.bound
                .extend(active.flat_map(|binding| &binding.variables));
            at = self
                .statement(tokens, at, &mut output)
                .unwrap_or_else(|| self.step(tokens, at, &mut output));
        }
        self.bound.truncate(outer);
        if (self.changes, self.unfaithful) != replaced {
            flatten(&output, false)
        } else {
            output
        }
    }

    fn step(&mut self, tokens: &[Token], at: usize, output: &mut Vec<Token>) -> usize {
        let token = &tokens[at];
        let before = at.wrapping_sub(1);
        match &token.kind {
            Kind::Punct(operator)
                if self.reading == Reading::Unknown || triggers::is_binary(tokens, at) =>
            {
                self.need_trigger(operator)
            }
            Kind::Literal(text) if self.reading > Reading::Code => {
                triggers::format_kinds(format_text(text)).for_each(|kind| self.need_trigger(kind))
            }
            _ => {}
        }
        match &token.kind {
            Kind::Group(_, inner) => {
                let is_enum = tokens[..at]
                    .iter()
                    .rev()
                    .take_while(|token| !token.is(";") && token.contents().is_none())
                    .any(|token| token.is("enum"));
                let walked = self.group(inner, is_enum);
                output.push(token.with_contents(walked));
                return at + 1;
            }
            Kind::Literal(text) if self.reading > Reading::Code => {
                for (_, name) in format_captures(format_text(text)) {
                    self.need_name(
                        &token.with_kind(Kind::Ident(intern(name))),
                        &[Namespace::Value],
                    );
                }
            }
            Kind::Ident(name) if tokens.is(before, ".") => {
                let is_called =
                    tokens.is(at + 1, "::") || tokens.inside(at + 1, Delimiter::Paren).is_some();
                if is_called || self.reading == Reading::Unknown {
                    self.need_member(Need::Method(name), name);
                }
            }
            Kind::Ident(name)
                if tokens.is(before, "fn")
                    || (tokens.is(before, "const") && tokens.is(at + 1, ":")) =>
            {
                // Beyond an item's own name, this may define a member of a trait from outside.
                let may_be_in_impl = !self.impls.is_empty() || !self.local_types.is_empty();
                if may_be_in_impl || self.reading == Reading::Unknown {
                    self.need(Need::TraitMember(name));
                }
            }
            Kind::Ident(_) if tokens.is(before, "type") && self.reading == Reading::Code => {}
            Kind::Punct("::") if !starts_path(tokens, at) => {
                return self.qualified_path(tokens, at, output);
            }
            _ if token.is_segment() || token.is("::") => return self.path(tokens, at, output),
            _ => {}
        }
        output.push(token.clone());
        at + 1
    }

    fn group(&mut self, inner: &[Token], is_enum: bool) -> Vec<Token> {
        if is_enum {
            let pieces = inner.split_inclusive(|token| token.is(",")).map(|variant| {
                let name = outline::attributes_end(variant, 0);
                let is_name = variant.ident(name).is_some()
                    && !variant.is_any(name + 1, &["::", "<", ">", "!"])
                    && !inner.iter().any(|token| token.is("<"));
                let (head, tail) = variant.split_at(name);
                let (name, tail) = tail.split_at(usize::from(is_name));
                [self.walk(head), name.to_vec(), self.walk(tail)].concat()
            });
            return pieces.collect::<Vec<_>>().concat();
        }
        let (place, variables) = (self.place, self.variables.len());
        self.declare(inner);
        let walked = self.walk(inner);
        self.place = place;
        self.variables.truncate(variables);
        walked
    }

    /// The `::name` after `<Type>` or `<Type as Trait>`.
    fn qualified_path(&mut self, tokens: &[Token], at: usize, output: &mut Vec<Token>) -> usize {
        let (path, end) = Path::at(tokens, at);
        let names_trait = tokens.is(at - 1, ">")
            && opening_angle(tokens, at - 1).is_some_and(|open| {
                tokens[open..at]
                    .find_outside_angles(1, |token| token.is("as"))
                    .is_some()
            });
        for (index, segment) in path.segments.iter().enumerate() {
            let name = segment.text();
            self.need_member(
                if names_trait && index == 0 {
                    Need::TraitMember(name)
                } else {
                    Need::AnyMember(name)
                },
                name,
            );
        }
        // `a < b, c > ::d::e` only looks qualified.
        if path.segments.len() > 1 {
            let found = self
                .linker
                .program
                .resolve(self.place, &path, Namespace::Value)
                .found;
            self.need_found(&found, tokens[at].span);
        }
        self.copy_path(&tokens[at..end], output);
        end
    }

    fn path(&mut self, tokens: &[Token], at: usize, output: &mut Vec<Token>) -> usize {
        let (path, end) = Path::at(tokens, at);
        if !path.segments.is_empty() && tokens.macro_call(end - 1).is_some() {
            return self.macro_call(tokens, at, &path, end + 1, output);
        }
        match &path.segments[..] {
            [] => {}
            [name] if name.ident().is_none() => {}
            // A field, a parameter or a generic parameter; or a type in a `where` clause.
            [name] if tokens.is(end, ":") && self.reading < Reading::Unknown => {
                self.need_name(name, &[Namespace::Type])
            }
            // The `Item` of `Iterator<Item = u8>`.
            [name]
                if tokens.is(end, "=")
                    && tokens.is_any(at.wrapping_sub(1), &["<", ","])
                    && self.reading == Reading::Code =>
            {
                self.need_name(name, &[Namespace::Value])
            }
            [name] => self.need_name(name, &[Namespace::Type, Namespace::Value]),
            _ => self.need_path(&path),
        }
        if self.reading == Reading::Unknown {
            for name in path.segments.iter().filter_map(Token::ident) {
                self.need_member(Need::AnyMember(name), name);
            }
            self.need_any_macro(&path);
        }
        self.copy_path(&tokens[at..end], output);
        end
    }

    /// Copies a path, reading the generic arguments in the middle of it.
    fn copy_path(&mut self, tokens: &[Token], output: &mut Vec<Token>) {
        let mut at = 0;
        while at < tokens.len() {
            let end = tokens.after_angles(at);
            if tokens[at].angles() > 0 {
                output.extend(self.walk(&tokens[at..end]));
            } else {
                output.push(tokens[at].clone());
            }
            at = end;
        }
    }
}
