//! Looks around in a run of tokens.

use super::{Delimiter, Kind, Symbol, Token, Tokens};

/// Looking around in a run of tokens. An index outside the run is simply no match, so
/// `at.wrapping_sub(1)` asks about the previous token.
pub trait Look {
    fn is(&self, at: usize, text: &str) -> bool;
    fn is_any(&self, at: usize, texts: &[&str]) -> bool;
    fn ident(&self, at: usize) -> Option<Symbol>;
    fn inside(&self, at: usize, delimiter: Delimiter) -> Option<&Tokens>;
    /// The contents of the `#[...]` that starts here.
    fn attribute(&self, at: usize) -> Option<&Tokens>;
    /// The name and arguments of the `name!(...)` that starts here.
    fn macro_call(&self, at: usize) -> Option<(Symbol, &Tokens)>;
    /// The body of the `macro_rules! name {...}` that starts here.
    fn macro_rules(&self, at: usize) -> Option<&Tokens>;
    /// Whether the token here holds a macro's arguments or rules.
    fn is_macro_input(&self, at: usize) -> bool;
    /// Whether a field's or a method's dot comes before the token here. That of `pair.0. len()` is
    /// part of a number.
    fn follows_dot(&self, at: usize) -> bool;
    /// The index after the angle brackets that open here.
    fn after_angles(&self, at: usize) -> usize;
    /// The index of the first token from `from` on, outside angle brackets, that passes `test`.
    fn find_outside_angles(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize>;
    /// The non-empty pieces between commas.
    fn comma_separated(&self) -> impl Iterator<Item = &[Token]>;
    /// Whether any token, at any depth, passes `test`.
    fn any_nested(&self, test: &impl Fn(&Token) -> bool) -> bool;
    /// Visits each token at any depth, a group before its contents.
    fn for_each_nested(&self, visit: &mut impl FnMut(&Token));
    /// Roughly the bytes that the tokens take when minified.
    fn weight(&self) -> usize;
}

impl Look for [Token] {
    fn is(&self, at: usize, text: &str) -> bool {
        self.get(at).is_some_and(|token| token.is(text))
    }

    fn is_any(&self, at: usize, texts: &[&str]) -> bool {
        self.get(at).is_some_and(|token| token.is_any(texts))
    }

    fn ident(&self, at: usize) -> Option<Symbol> {
        self.get(at)?.ident()
    }

    fn inside(&self, at: usize, delimiter: Delimiter) -> Option<&Tokens> {
        self.get(at)?.inside(delimiter)
    }

    fn attribute(&self, at: usize) -> Option<&Tokens> {
        self.is(at, "#")
            .then(|| self.inside(at + 1, Delimiter::Bracket))?
    }

    fn macro_call(&self, at: usize) -> Option<(Symbol, &Tokens)> {
        let name = self.ident(at)?;
        self.is(at + 1, "!")
            .then(|| Some((name, self.get(at + 2)?.contents()?)))?
    }

    fn macro_rules(&self, at: usize) -> Option<&Tokens> {
        let starts = self.ident(at) == Some("macro_rules") && self.is(at + 1, "!");
        (starts && self.ident(at + 2).is_some()).then(|| self.get(at + 3)?.contents())?
    }

    fn is_macro_input(&self, at: usize) -> bool {
        let back = |steps: usize| at.wrapping_sub(steps);
        // In another macro's rules: `macro_rules! $name {..}`, and `$($path)::+!(..)`.
        let is_defined = || self.is(back(2), "$") && self.ident(back(4)) == Some("macro_rules");
        let is_called = || {
            self.is(back(1), "!")
                && self.is_any(back(2), &["*", "+"])
                && (self.is(back(4), "$") || self.is(back(5), "$"))
                && (self.is(back(3), "::") || self.inside(back(3), Delimiter::Paren).is_some())
        };
        // Or `$($call)*(..)` and `$name $bang (..)`, where a variable may hold the `!`.
        let may_be_called = || {
            let repeats_one = self
                .inside(back(2), Delimiter::Paren)
                .is_some_and(|inner| inner.len() == 2 && inner.is(0, "$"));
            (self.is_any(back(1), &["*", "+"]) && self.is(back(3), "$") && repeats_one)
                || (self.is(back(2), "$")
                    && self.is(back(4), "$")
                    && self.inside(at, Delimiter::Paren).is_some())
        };
        self.macro_call(back(2)).is_some()
            || self.macro_rules(back(3)).is_some()
            || (self.get(at).is_some_and(|token| token.contents().is_some())
                && (may_be_called() || is_defined() || is_called()))
    }

    fn follows_dot(&self, at: usize) -> bool {
        let dots = self[..at.min(self.len())].iter().rev();
        let mut dots = dots.take_while(|token| token.text().ends_with('.'));
        dots.find(|token| !matches!(token.kind, Kind::Literal(_)))
            .is_some_and(|token| token.is("."))
    }

    fn after_angles(&self, at: usize) -> usize {
        let mut depth = 0;
        for (index, token) in self.iter().enumerate().skip(at) {
            depth += token.angles();
            if depth <= 0 {
                return index + 1;
            }
        }
        self.len()
    }

    fn find_outside_angles(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize> {
        let mut depth = 0;
        (from..self.len()).find(|&at| {
            let found = depth <= 0 && test(&self[at]);
            depth += self[at].angles();
            found
        })
    }

    fn comma_separated(&self) -> impl Iterator<Item = &[Token]> {
        self.split(|token| token.is(","))
            .filter(|piece| !piece.is_empty())
    }

    fn any_nested(&self, test: &impl Fn(&Token) -> bool) -> bool {
        self.iter().any(|token| {
            test(token) || token.contents().is_some_and(|inner| inner.any_nested(test))
        })
    }

    fn for_each_nested(&self, visit: &mut impl FnMut(&Token)) {
        for token in self {
            visit(token);
            if let Some(inner) = token.contents() {
                inner.for_each_nested(visit);
            }
        }
    }

    fn weight(&self) -> usize {
        let weight = |token: &Token| match &token.kind {
            Kind::Group(_, inner) => 2 + inner.weight(),
            Kind::Keyword(word) => word.len() + 1,
            Kind::Root(..) => "crate::library".len(),
            _ => token.text().len(),
        };
        self.iter().map(weight).sum()
    }
}

/// Whether a statement or an item may start at `at`.
pub fn starts_statement(tokens: &[Token], at: usize) -> bool {
    let before = at.wrapping_sub(1);
    at == 0 || tokens.is(before, ";") || tokens.inside(before, Delimiter::Brace).is_some()
}
