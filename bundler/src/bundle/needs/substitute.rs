//! Puts an expansion where its call was.

use crate::bundle::load::{Cfg, with_attributes};
use crate::bundle::syntax::tree::{Contents, Shape, Tree};
use crate::bundle::syntax::{Delimiter, Fragment, Look, Token, as_statement};

/// Where a call stands, which decides what rustc reads its expansion as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Or a type or a pattern.
    Expression,
    Statement {
        has_semicolon: bool,
    },
    /// In a module, an impl or a trait.
    Item,
}

impl Position {
    /// That of the call whose input is at `input`. A call with no braces and no semicolon is an
    /// expression, unless it ends an expansion that is made of statements.
    pub fn of(tree: &Tree<'_>, input: usize, is_expansion: bool) -> Self {
        let call = tree.at(input).filter(|call| call.shape() == Shape::Macro);
        let whole = call.and_then(|call| call.parent());
        let Some(whole) = whole.filter(|whole| whole.shape() == Shape::Statement) else {
            return Self::Expression;
        };
        let has_semicolon = whole.last() > input;
        let is_braced = whole
            .tokens()
            .last()
            .and_then(|last| last.inside(Delimiter::Brace));
        match tree.contents() {
            Some(Contents::Items) => Self::Item,
            _ if has_semicolon || is_braced.is_some() || is_expansion => {
                Self::Statement { has_semicolon }
            }
            _ => Self::Expression,
        }
    }

    pub fn contents(self) -> Contents {
        match self {
            Self::Expression => Contents::Expressions,
            Self::Statement { .. } => Contents::Statements,
            Self::Item => Contents::Items,
        }
    }

    /// The one expansion, or code in which open cfgs choose between several.
    pub fn choose(self, mut expansions: Vec<(Cfg, Vec<Token>)>) -> Vec<Token> {
        if expansions.len() == 1 {
            return expansions.remove(0).1;
        }
        let branch = |(condition, mut tokens): (Cfg, Vec<Token>)| {
            let attributes = with_attributes(condition.meta().as_slice(), &[]);
            match self {
                Self::Expression => {
                    tokens.pop_if(|last| last.is(";"));
                    return [attributes, vec![block(&tokens)]].concat();
                }
                Self::Statement {
                    has_semicolon: true,
                } => end(&mut tokens),
                _ => as_statement(&mut tokens),
            }
            each_with_attributes(&tokens, self, &attributes)
        };
        let all: Vec<_> = expansions.into_iter().flat_map(branch).collect();
        match self {
            Self::Expression => vec![block(&all)],
            _ => all,
        }
    }

    /// Puts `expansion` in the place of the call at `start..=input`; returns the index to go on from.
    pub fn substitute(
        self,
        tokens: &[Token],
        start: usize,
        input: usize,
        mut expansion: Vec<Token>,
        output: &mut Vec<Token>,
    ) -> usize {
        if self == Self::Expression {
            expansion.pop_if(|last| last.is(";"));
            let whole = Token::delimited(Delimiter::Fragment(Fragment::Expr), expansion);
            output.push(whole.after(tokens[start].gap));
            return input + 1;
        }
        let next = input + 1 + usize::from(tokens.is(input + 1, ";"));
        match self {
            Self::Statement { .. } if input + 1 < tokens.len() => end(&mut expansion),
            _ => as_statement(&mut expansion),
        }
        let pairs = output.rchunks(2);
        let count = pairs.take_while(|pair| pair.attribute(0).is_some()).count();
        let attributes = output.split_off(output.len() - 2 * count);
        output.extend(each_with_attributes(&expansion, self, &attributes));
        next
    }
}

fn block(statements: &[Token]) -> Token {
    Token::delimited(Delimiter::Brace, statements)
}

/// Leaves statements without a value.
fn end(statements: &mut Vec<Token>) {
    if statements.last().is_some_and(|last| !last.is(";")) {
        statements.push(Token::punct(";"));
    }
}

fn each_with_attributes(tokens: &[Token], position: Position, attributes: &[Token]) -> Vec<Token> {
    if attributes.is_empty() {
        return tokens.to_vec();
    }
    let tree = Tree::read(tokens, position.contents());
    if tree.contents().is_none() {
        return [attributes, &[block(tokens)]].concat();
    }
    let mut marked = Vec::new();
    for statement in tree.roots() {
        // Most expressions cannot take an attribute. A macro call can, and may declare variables.
        let is_expression = statement.shape() == Shape::Statement
            && statement
                .part(0)
                .is_none_or(|own| own.shape() != Shape::Macro);
        match statement.tokens() {
            [only] if only.is(";") => marked.push(only.clone()),
            own if is_expression => marked.extend([attributes, &[block(own)]].concat()),
            own => marked.extend([attributes, own].concat()),
        }
    }
    marked
}
