//! Walks an item's tokens and notes every name that they may use.
//!
//! There are no types here, so a name that could be an item counts as one. Keeping too much costs
//! bytes; keeping too little could change the answer.

use super::findings::{Findings, Tally};
use super::references::References;
use super::substitute::Position;
use super::variables::{self, Change, Locals, variables_in};
use super::{Exposed, Linker, Need, triggers};
use crate::bundle::load::{
    Cfg, Doubt, Namespace, Path, Place, Program, opening_angle, starts_path,
};
use crate::bundle::syntax::macros::Budget;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::tree::{Contents, Run};
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Span, Token, flatten, format_captures, format_text, identifier,
};

/// Walks tokens, expanding the macro calls among them. [`References`] looks up the names.
pub struct Scanner<'s, 'a> {
    pub program: &'s mut Program<'a>,
    pub linker: &'s mut Linker,
    pub exposed: &'s Exposed,
    pub place: Place,
    pub locals: Locals,
    pub findings: Findings,
    pub tally: Tally,
    /// The outermost macro call around the current token, and how many calls lead here.
    pub call: Option<(Span, usize)>,
    /// The open cfgs under which the current tokens are compiled, as far as that is known.
    pub condition: Cfg,
    /// A call has nested too deeply.
    pub is_runaway: bool,
    pub reading: Reading,
    /// That of the innermost call being expanded.
    pub position: Position,
    /// That of the outermost one.
    pub budget: Budget,
    /// A block is being read for the second time.
    pub is_rereading: bool,
    /// The last bracket that was entered may be parentheses around one expression, and no arguments.
    pub is_grouped: bool,
}

/// The tokens being walked.
pub struct Level<'t> {
    pub run: Run<'t>,
    /// They are all that a macro call gave.
    pub is_expansion: bool,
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

impl<'a> Scanner<'_, 'a> {
    pub fn references(&mut self) -> References<'_, 'a> {
        References {
            program: self.program,
            linker: self.linker,
            findings: &mut self.findings,
            locals: &self.locals,
            place: self.place,
            is_unknown: self.reading == Reading::Unknown,
        }
    }

    pub fn exposes(&self, tokens: &[Token]) -> bool {
        !self.exposed.is_empty()
            && tokens.any_nested(&|token| self.exposed.contains(&token.span.position))
    }

    pub fn item(&mut self, tokens: &[Token], form: Option<Form>) -> Vec<Token> {
        if form == Some(Form::Fn)
            && let Some((body, signature)) = tokens.split_last()
            && let Some(inner) = body.inside(Delimiter::Brace)
        {
            let mut output = self.walk(signature, &|| Contents::Other, false);
            for parameter in variables_in(outline::parameters(signature).unwrap_or_default()) {
                self.locals.variables.apply(Change::Lasting, parameter);
            }
            output.push(body.with_contents(self.group(inner, &|| Contents::Statements)));
            return output;
        }
        let output = self.walk(tokens, &|| Contents::Items, false);
        if form == Some(Form::Impl) {
            self.findings.impls.clear();
        }
        output
    }

    /// Reads a run of tokens, and returns it with the macro calls replaced that have to be.
    pub fn walk(
        &mut self,
        tokens: &[Token],
        contents: &dyn Fn() -> Contents,
        is_expansion: bool,
    ) -> Vec<Token> {
        let level = Level {
            run: Run::new(tokens, contents),
            is_expansion,
        };
        let may_bind = |token: &Token| token.is_any(&["let", "for", "|", "=>"]);
        let changes = match self.reading < Reading::Unknown && tokens.iter().any(may_bind) {
            true => variables::changes(level.run.tree()),
            false => Vec::new(),
        };
        let mut changes = changes.into_iter().peekable();
        let mut output = Vec::with_capacity(tokens.len());
        let replaced = (self.tally.changes, self.tally.unfaithful);
        let mut at = 0;
        loop {
            while let Some((_, change, variable)) = changes.next_if(|&(index, ..)| index <= at) {
                self.locals.variables.apply(change, variable);
            }
            if at >= tokens.len() {
                break;
            }
            at = self
                .statement(tokens, at, &mut output)
                .unwrap_or_else(|| self.step(&level, at, &mut output));
        }
        if (self.tally.changes, self.tally.unfaithful) != replaced {
            flatten(&output, false)
        } else {
            output
        }
    }

    fn step(&mut self, level: &Level<'_>, at: usize, output: &mut Vec<Token>) -> usize {
        let tokens = level.run.tokens;
        let token = &tokens[at];
        let before = at.wrapping_sub(1);
        match &token.kind {
            Kind::Punct(operator)
                if self.reading == Reading::Unknown || may_follow_operand(tokens, at) =>
            {
                self.findings.need_trigger(operator)
            }
            Kind::Literal(text) if self.reading > Reading::Code => {
                triggers::format_kinds(format_text(text))
                    .for_each(|kind| self.findings.need_trigger(kind))
            }
            _ => {}
        }
        match &token.kind {
            Kind::Group(_, inner) => {
                self.is_grouped = token.inside(Delimiter::Paren).is_some()
                    && tokens.ident(before).is_none()
                    && !tokens.is(before, ">");
                let walked = match self.reading < Reading::Unknown && holds_variants(tokens, at) {
                    true => self.variants(inner),
                    false => self.group(inner, &|| level.run.tree().inside(at)),
                };
                output.push(token.with_contents(walked));
                return at + 1;
            }
            Kind::Literal(text) if self.reading > Reading::Code => {
                for (_, name) in format_captures(format_text(text)) {
                    self.references().need_name(
                        &token.with_kind(Kind::Ident(identifier(name))),
                        &[Namespace::Value],
                    );
                }
            }
            Kind::Ident(name) if tokens.follows_dot(at) => {
                let is_called =
                    tokens.is(at + 1, "::") || tokens.inside(at + 1, Delimiter::Paren).is_some();
                if is_called || self.reading == Reading::Unknown {
                    self.references().need_member(Need::Method(name), name);
                }
            }
            Kind::Ident(name)
                if tokens.is(before, "fn")
                    || (tokens.is(before, "type") && self.reading == Reading::Code)
                    || (tokens.is(before, "const") && tokens.is(at + 1, ":")) =>
            {
                // Beyond an item's own name, this may define a member of a trait from outside.
                let may_be_in_impl =
                    !self.findings.impls.is_empty() || !self.locals.types.is_empty();
                if may_be_in_impl || self.reading == Reading::Unknown {
                    self.findings.need(Need::TraitMember(name));
                }
            }
            Kind::Punct("::") if !starts_path(tokens, at) => {
                if tokens.ident(at + 1) == Some("caller") {
                    self.findings
                        .need(Need::Doubt(tokens[at + 1].span, Doubt::Location));
                }
                return self.qualified_path(tokens, at, output);
            }
            _ if token.is_segment() || token.is("::") => return self.path(level, at, output),
            _ => {}
        }
        output.push(token.clone());
        at + 1
    }

    /// A variant's name is no use of anything else of that name.
    fn variants(&mut self, list: &[Token]) -> Vec<Token> {
        let has_angles = list.iter().any(|token| token.is("<"));
        let mut output = Vec::with_capacity(list.len());
        for variant in list.split_inclusive(|token| token.is(",")) {
            let name = outline::attributes_end(variant, 0);
            let is_name = variant.ident(name).is_some() && !has_angles;
            let (head, tail) = variant.split_at(name);
            let (name, tail) = tail.split_at(usize::from(is_name));
            output.extend(self.walk(head, &|| Contents::Other, false));
            output.extend_from_slice(name);
            output.extend(self.walk(tail, &|| Contents::Other, false));
        }
        output
    }

    fn group(&mut self, inner: &[Token], contents: &dyn Fn() -> Contents) -> Vec<Token> {
        let (place, variables) = (self.place, self.locals.variables.depth());
        let types = self.locals.types.len();
        self.declare(inner);
        let (scope, had_late_type) = (
            self.place.scope,
            std::mem::take(&mut self.locals.has_late_type),
        );
        let before = self.tally;
        let mut walked = self.walk(inner, contents, false);
        self.locals.variables.leave(variables);
        // What a macro has imported or declared is in scope before its call too.
        let has_news = self.place.scope != scope || self.locals.has_late_type;
        if has_news && !std::mem::replace(&mut self.is_rereading, true) {
            let tally = std::mem::replace(&mut self.tally, before);
            self.place.macros = place.macros;
            let again = self.walk(inner, contents, false);
            self.locals.variables.leave(variables);

            if self.tally.changes > tally.changes {
                walked = again;
            } else {
                self.tally = tally;
            }
            self.is_rereading = false;
        }
        (self.place, self.locals.has_late_type) = (place, had_late_type);
        self.locals.types.truncate(types);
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
            self.references().need_member(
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
                .program
                .resolve(self.place, &path, Namespace::Value)
                .found;
            self.references().need_found(&found, tokens[at].span);
        }
        self.copy_path(&tokens[at..end], output);
        end
    }

    fn path(&mut self, level: &Level<'_>, at: usize, output: &mut Vec<Token>) -> usize {
        let tokens = level.run.tokens;
        let (path, end) = Path::at(tokens, at);
        if !path.segments.is_empty() && tokens.macro_call(end - 1).is_some() {
            return self.macro_call(level, at, &path, end + 1, output);
        }
        match &path.segments[..] {
            [] => {}
            [name] if name.ident().is_none() => {}
            // A field, a parameter or a generic parameter; or a type in a `where` clause.
            [name] if tokens.is(end, ":") && self.reading < Reading::Unknown => {
                self.need_associated_type(tokens, at);
                let (program, scope) = (&mut *self.program, self.place.scope);
                let found = program.by_path(scope, name.text(), Namespace::Type, false);
                let is_trait = found.items().any(|item| program[item].is(Form::Trait));
                if !is_trait || tokens.is_any(at.wrapping_sub(1), &["dyn", "+"]) {
                    self.references().need_name(name, &[Namespace::Type])
                }
            }
            // The `Item` of `Iterator<Item = u8>`.
            [name]
                if tokens.is(end, "=")
                    && tokens.is_any(at.wrapping_sub(1), &["<", ","])
                    && self.reading == Reading::Code =>
            {
                self.need_associated_type(tokens, at);
                self.references().need_name(name, &[Namespace::Value])
            }
            [name] => {
                if tokens.is_any(end, &["=", "<"]) {
                    self.need_associated_type(tokens, at);
                }
                self.references()
                    .need_name(name, &[Namespace::Type, Namespace::Value])
            }
            _ => self.references().need_path(&path),
        }
        if self.reading == Reading::Unknown {
            for name in path.segments.iter().filter_map(Token::ident) {
                self.references().need_member(Need::AnyMember(name), name);
            }
            self.need_any_macro(&path);
        }
        self.copy_path(&tokens[at..end], output);
        end
    }

    /// A name in a trait's arguments may be that of one of its types.
    fn need_associated_type(&mut self, tokens: &[Token], at: usize) {
        const LONGEST_LIST: usize = 64;
        let mut depth = 0;
        let mut before = tokens[..at].iter().rev().take(LONGEST_LIST);
        let is_open = |token: &Token| {
            depth += token.angles();
            depth > 0
        };
        if tokens.is_any(at.wrapping_sub(1), &["<", ","]) && before.any(is_open) {
            self.findings.need(Need::AssociatedType(tokens[at].text()));
        }
    }

    /// Copies a path, reading the generic arguments in the middle of it.
    fn copy_path(&mut self, tokens: &[Token], output: &mut Vec<Token>) {
        let mut at = 0;
        while at < tokens.len() {
            let end = tokens.after_angles(at);
            if tokens[at].angles() > 0 {
                output.extend(self.walk(&tokens[at..end], &|| Contents::Other, false));
            } else {
                output.push(tokens[at].clone());
            }
            at = end;
        }
    }
}

/// Whether the operator at `at` may have a left operand, unlike the `&` in `a = &b`.
fn may_follow_operand(tokens: &[Token], at: usize) -> bool {
    const OPERAND_ENDS: &[&str] = &[
        "?", ">", ">>", "self", "Self", "true", "false", "await", "_",
    ];
    tokens[..at].last().is_some_and(|before| match before.kind {
        Kind::Punct(_) | Kind::Keyword(_) | Kind::Lifetime(_) => before.is_any(OPERAND_ENDS),
        _ => true,
    })
}

/// Whether the bracket at `at` is surely the body of an enum.
fn holds_variants(tokens: &[Token], at: usize) -> bool {
    let mut header = (0..at)
        .rev()
        .take_while(|&index| tokens[index].contents().is_none());
    let keyword = header.find(|&index| tokens.is(index, "enum"));
    keyword
        .and_then(|keyword| outline::item(tokens, keyword))
        .is_some_and(|item| item.end == at + 1)
}
