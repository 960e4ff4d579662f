//! Explains a compiler that ran out of memory, with no more than one file to go by.

use rustc_hash::FxHashMap;

use super::{Budget, Rules};
use crate::bundle::syntax::{Look, SourceMap, Span, Symbol, Token, Tokens};

#[derive(Default)]
struct Macros {
    rules: FxHashMap<Symbol, Rules>,
    /// Each call's name and input.
    calls: Vec<(Token, Tokens)>,
}

impl Macros {
    fn add(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            if let Some(body) = tokens.macro_rules(at) {
                let rules = Rules::parse(body, &SourceMap::default());
                (self.rules).extend(rules.map(|rules| (tokens[at + 2].text(), rules)));
            } else if let Some((_, input)) = tokens.macro_call(at) {
                self.calls.push((token.clone(), input.clone()));
            } else if let Some(inner) = token.contents().filter(|_| !tokens.is_macro_input(at)) {
                self.add(inner);
            }
        }
    }
}

/// A call in `file` that the file's own macros expand past the [`Budget`].
pub fn exploding_call(file: &[Token]) -> Option<Span> {
    let mut macros = Macros::default();
    macros.add(file);
    std::mem::take(&mut macros.calls)
        .into_iter()
        .find_map(|outermost| {
            let (span, mut budget) = (outermost.0.span, Budget::default());
            macros.calls.push(outermost);
            while let Some((name, input)) = macros.calls.pop().filter(|_| !budget.is_spent()) {
                let Some(rules) = macros.rules.get(name.text()) else {
                    macros.add(&input);
                    continue;
                };
                if let Some(expansion) = rules.expand(&input, &mut |context| context, &mut budget) {
                    macros.add(&expansion.tokens);
                }
            }
            budget.is_spent().then_some(span)
        })
}
