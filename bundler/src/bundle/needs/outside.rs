//! Calls of macros from outside the bundle: std's, and those of crates that the judge has.

use quote::quote;

use super::Need;
use super::calls::Printing;
use super::scan::{Reading, Scanner};
use crate::bundle::load::{
    Builtin, Builtins, Caller, Def, Doubt, Extern, Found, Namespace, Path, Program,
};
use crate::bundle::syntax::edition::{adapt, lone_message, may_be_respelled};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::{
    Delimiter, Gap, Kind, Look, Syntax, Token, Tokens, block, extent, flatten, generated, intern,
    string_value,
};
use crate::support::Edition;

impl Scanner<'_, '_> {
    /// `stringify!` must not show what carrying code to the bundle's edition makes of it. That leaves
    /// its own input alone, but not the input of the calls that lead to it.
    fn show_as_written(&mut self, call: &Token, arguments: &[Token]) {
        let (sources, edition) = (&self.program.sources, self.program.edition);
        let is_respelled = arguments
            .any_nested(&|token| may_be_respelled(token, sources.map(), edition))
            || (call.span.is_from_macro() && adapt(arguments, sources.map(), edition) != arguments);
        self.tally.changes += usize::from(is_respelled);
        if arguments.any_nested(&|token| sources.is_fixed(token)) {
            let outermost = self.call.map_or(call.span, |(span, _)| span);
            self.findings
                .need(Need::Doubt(call.span, Doubt::FixedText(outermost)));
        }
    }

    /// A lone message of `panic!` or its kin is respelled for the bundle's edition, which needs it in
    /// plain sight. Only the plainest call keeps the type of a payload then.
    pub fn panic_as_written(&mut self, name: &Token, arguments: &[Token], is_plain: bool) {
        let lone =
            (self.program.passes_for_panic(name)).then(|| lone_message(name.text(), arguments));
        let Some((_, message)) = lone.flatten() else {
            return;
        };
        let message = flatten(message, true);
        let text = message
            .first()
            .and_then(string_value)
            .filter(|_| message.len() == 1);
        let (has_braces, is_newer) = (
            text.as_ref().is_some_and(|text| text.contains(['{', '}'])),
            self.program.edition < Edition::E2021,
        );
        if name.text() == "unreachable" {
            self.findings.need(Need::Doubt(name.span, Doubt::Payload));
        }
        if text.is_some() && !has_braces {
            return;
        }
        let is_passed_in = message
            .first()
            .is_some_and(|first| first.span.context != name.span.context);
        self.tally.changes += usize::from(is_passed_in);
        let is_call = message.macro_call(0).is_some();
        let root = self.program.root(self.place.krate);
        let has_std = !self.program[root].is_no_std();
        let is_formatted = text.is_none() && !(is_plain && has_std && name.text() == "panic");
        if is_call || (is_formatted && !is_newer) {
            self.findings.need(Need::Doubt(name.span, Doubt::Payload));
        }
    }

    /// Before 2021, an `assert!` hands its message to whichever `panic!` is in scope. Where that is one
    /// of the program's, this gives the `if` that calls the same one in any edition.
    pub fn spelled_out_assertion(
        &mut self,
        name: &Token,
        arguments: &[Token],
    ) -> Option<Vec<Token>> {
        let mut test = match name.text() {
            "assert" => generated(quote!(if !)),
            "debug_assert" => generated(quote!(if ::core::cfg!(debug_assertions) && !)),
            _ => return None,
        };
        let panic = name.with_kind(Kind::Ident("panic"));
        let path = Path::from_tokens(std::slice::from_ref(&panic));
        let found = self
            .program
            .resolve(self.place, &path, Namespace::Macro)
            .found;
        let is_own = found.items().next().is_some();
        if !is_own && !self.program.passes_for_panic(name) {
            return None;
        }
        let (condition, rest) = arguments.split_at_checked(extent(Syntax::Expr, arguments)?)?;
        let message = rest.get(1..).filter(|message| !message.is_empty())?;
        // Only `panic!` itself can be respelled to keep a payload that is no text.
        let root = self.program.root(self.place.krate);
        let is_payload = lone_message(name.text(), arguments).is_some()
            && !self.program[root].is_no_std()
            && may_be_no_text(&flatten(message, true));
        if !is_own && !is_payload {
            return None;
        }
        let mut call = match self.program.sources.edition(name.span)? < Edition::E2021 {
            true => Vec::new(),
            false if self.program.edition < Edition::E2021 => generated(quote!(::core::)),
            false => return None,
        };
        call.extend([
            panic,
            Token::punct("!").after(Gap::None),
            Token::delimited(Delimiter::Paren, message),
        ]);
        test.extend([Token::delimited(Delimiter::Paren, condition), block(call)]);
        Some(test)
    }

    /// A macro of std, or of a crate that the judge has.
    pub fn outside_macro(&mut self, found: &Found, token: &Token, arguments: Tokens) -> Printing {
        let name = match found.defs.first() {
            Some(Def::External { name, .. }) if !name.is_empty() => name,
            _ => token.text(),
        };
        if name == "stringify" {
            self.tally.spacings += usize::from(
                flatten(&arguments, true).len() > 1
                    || arguments.any_nested(&|token| {
                        matches!(
                            token.kind,
                            Kind::Group(
                                Delimiter::Paren | Delimiter::Bracket | Delimiter::Brace,
                                _
                            )
                        )
                    }),
            );
            let is_root = |token: &Token| matches!(token.kind, Kind::Root(krate, _) if self.program.is_library(krate));
            self.tally.changes += usize::from(arguments.any_nested(&is_root));
            self.show_as_written(token, &arguments);
            self.references().need_found(found, token.span);
            return Printing::Call(as_written(&arguments).into());
        }
        if name == "cfg_select"
            && let Some(arms) = self.program.selected_arms(self.place.krate, &arguments)
        {
            let arms = arms.into_iter();
            let arms = arms
                .map(|(condition, tokens)| self.branch(condition, &tokens))
                .collect();
            return self.chosen(arms, token.span, None);
        }
        let caller = Caller {
            place: self.place,
            span: self.call.map_or(token.span, |(span, _)| span),
        };
        let is_exposed = self.exposes(std::slice::from_ref(token));
        let mut builtins = Builtins::new(self.program, caller);
        let expanded = match name {
            "file" | "line" | "column" if is_exposed => {
                builtins.place(name).map(Builtin::of).map(Some)
            }
            _ => builtins.expand(name, &arguments),
        };
        match expanded {
            Ok(Some(builtin)) => {
                if let Some(doubt) = builtin.doubt {
                    // A value has the place of the outermost call.
                    let span = if builtin.value.is_some() {
                        caller.span
                    } else {
                        token.span
                    };
                    self.findings.need(Need::Doubt(span, doubt));
                }
                return match builtin.value {
                    Some(value) if name == "include" => {
                        Printing::Expansion(self.splice(Ok(value), token.span))
                    }
                    Some(value) => Printing::Expansion(value),
                    None => {
                        self.references().need_found(found, token.span);
                        Printing::Call(arguments)
                    }
                };
            }
            Err(error) if self.reading < Reading::Unknown => self
                .findings
                .need(Need::Error(token.span, intern(&format!("{error:#}")))),
            Err(_) => self.tally.changes += 1,
            Ok(None) => {}
        }
        self.references().need_found(found, token.span);
        if matches!(name, "write" | "writeln") {
            self.references()
                .need_member(Need::Method("write_fmt"), "write_fmt");
        }
        if standard::takes_code(name) {
            let changes = self.tally.changes;
            let printed = self.read_as(Reading::StdArguments, &arguments);
            let is_moved = |token: &Token| matches!(token.kind, Kind::Root(krate, _) if self.program.is_library(krate));
            let Program {
                sources, edition, ..
            } = &*self.program;
            let is_fixed = |token: &Token| {
                let is_repaired = token.ident() == Some("into_iter")
                    && sources.edition(token.span) != Some(*edition);
                is_repaired
                    || sources.is_fixed(token)
                    || may_be_respelled(token, sources.map(), *edition)
            };
            if matches!(name, "assert" | "debug_assert")
                && (self.tally.changes > changes
                    || printed.any_nested(&is_moved)
                    || printed.any_nested(&is_fixed))
                && extent(Syntax::Expr, &printed).is_some_and(|length| length + 1 >= printed.len())
            {
                self.findings
                    .need(Need::Doubt(token.span, Doubt::Assertion));
            }
            return Printing::Call(printed.into());
        }
        for (source, ..) in self
            .program
            .loaded(self.place.krate)
            .map(|loaded| loaded.macro_use.clone())
            .unwrap_or_default()
        {
            if let Extern::External(source) = source
                && found.defs.is_empty()
                && !matches!(source, "std" | "core" | "alloc")
            {
                self.findings.need(Need::ExternCrate(source, true));
            }
        }
        Printing::Call(self.read_as(Reading::Unknown, &arguments).into())
    }
}

/// Whether a lone message is more than a literal, a macro's call or a constant, which a `const fn` may format.
fn may_be_no_text(message: &[Token]) -> bool {
    let last = message.len().saturating_sub(1);
    match message.ident(last) {
        Some(name) => name.len() == 1 || name.contains(char::is_lowercase),
        None => {
            message.get(last).is_some_and(|it| it.contents().is_some())
                && !message.is_macro_input(last)
        }
    }
}

/// Tokens with each crate's root spelled as the source had it, and fragments opened.
fn as_written(tokens: &[Token]) -> Vec<Token> {
    let mut written = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let first = written.len();
        match &token.kind {
            Kind::Root(_, "crate") => written.push(token.with_kind(Kind::Keyword("crate"))),
            Kind::Root(_, "$crate") => {
                written.extend([Token::punct("$"), Token::keyword("crate").after(Gap::None)])
            }
            Kind::Root(_, name) => written.extend([
                Token::punct("::"),
                Token::ident_named(name).after(Gap::None),
            ]),
            Kind::Group(Delimiter::Fragment(_), inner) => written.extend(as_written(inner)),
            Kind::Group(_, inner) => written.push(token.with_contents(as_written(inner))),
            _ => written.push(token.clone()),
        }
        if let Some(first) = written.get_mut(first) {
            // rustc does not remember the spacing in a macro's body.
            let is_from_body = |before: &Token| {
                (before.span.context != 0 && before.contents().is_none())
                    || matches!(before.kind, Kind::Group(Delimiter::Fragment(_), _))
            };
            first.gap = if tokens[..at].last().is_some_and(is_from_body) {
                Gap::Space
            } else {
                token.gap
            };
        }
    }
    written
}
