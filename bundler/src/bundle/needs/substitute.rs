//! Puts an expansion where its call was.

use quote::quote;

use crate::bundle::load::{Cfg, Meta, conditional, meta_name, metas, with_attributes};
use crate::bundle::syntax::standard::is_code;
use crate::bundle::syntax::tree::{Contents, Node, Shape, Tree};
use crate::bundle::syntax::{
    COMPARISONS, Delimiter, Fragment, Gap, Kind, Look, Token, as_statement, extends_a_temporary,
    generated,
};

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

    /// The one expansion, or code in which open cfgs choose between several. Their statements stay
    /// in the caller's block. Their values are chosen in a tuple, which unlike a block ends no
    /// temporary: `(#[cfg(a)] (x), #[cfg(b)] (y),).0`.
    pub fn choose(self, mut expansions: Vec<(Cfg, Vec<Token>)>) -> Vec<Token> {
        if expansions.len() < 2 {
            return expansions.pop().map_or_else(Vec::new, |(_, only)| only);
        }
        // A call that ends an expansion may give statements, a value, or both.
        let ends_in_call = |tokens: &[Token]| {
            tokens
                .len()
                .checked_sub(1)
                .is_some_and(|last| tokens.is_macro_input(last) && !is_code(tokens, last))
        };
        if self
            == (Self::Statement {
                has_semicolon: false,
            })
            && expansions.iter().any(|(_, tokens)| ends_in_call(tokens))
        {
            let marked = expansions.into_iter().flat_map(|(condition, mut tokens)| {
                as_statement(&mut tokens);
                each_with_attributes(
                    &tokens,
                    self,
                    &with_attributes(condition.meta().as_slice(), &[]),
                )
            });
            return marked.collect();
        }
        let (mut statements, mut values, mut has_value) = (Vec::new(), Vec::new(), false);
        for (condition, mut tokens) in expansions {
            let attributes = with_attributes(condition.meta().as_slice(), &[]);
            let value = self.split_value(&mut tokens);
            has_value |= !value.is_empty();
            statements.extend(each_with_attributes(&tokens, self, &attributes));
            values.extend(attributes);
            values.extend([Token::delimited(Delimiter::Paren, value), Token::punct(",")]);
        }
        // A tuple would not tell a literal its type, as in `big!() as i64`. Without names there are no temporaries.
        let each = || {
            values
                .iter()
                .filter_map(|token| token.inside(Delimiter::Paren))
        };
        let needs_block = !each().any(|value| has_names_in_tail(value))
            || each().any(|value| may_be_extended(value));
        if self == Self::Expression && needs_block {
            let braced = |token: &Token| {
                token
                    .inside(Delimiter::Paren)
                    .map_or_else(|| token.clone(), |value| block(value))
            };
            let arms: Vec<_> = values.iter().filter(|it| !it.is(",")).map(braced).collect();
            statements.push(block(&arms));
        } else if has_value {
            statements.push(Token::delimited(Delimiter::Paren, values));
            statements.extend([
                Token::punct("."),
                Token::new(Kind::Literal("0")).after(Gap::None),
            ]);
        }
        statements
    }

    /// Takes from an expansion the expression that gives its value, if it has one.
    fn split_value(self, expansion: &mut Vec<Token>) -> Vec<Token> {
        match self {
            Self::Expression => {
                expansion.pop_if(|last| last.is(";"));
                return std::mem::take(expansion);
            }
            Self::Statement {
                has_semicolon: true,
            } => end(expansion),
            _ => as_statement(expansion),
        }
        let tree = Tree::read(expansion, self.contents());
        let value = tree
            .tail()
            .filter(|tail| tail.shape() != Shape::Macro || is_code(expansion, tail.last()));
        let start = value.and_then(Node::parent).filter(|_| self != Self::Item);
        let start = start.map_or(expansion.len(), |whole| whole.range().start);
        expansion.split_off(start)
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
            // A `cfg` has removed this element of a list.
            if expansion.is_empty() {
                return input + 1 + usize::from(tokens.is(input + 1, ","));
            }
            // Unlike a block that a macro has matched, a call goes on as an operand: `m!() - 1`.
            let goes_on = input + 1 < tokens.len() && !tokens.is_any(input + 1, &[",", ";"]);
            let has_braces = expansion.last().is_some_and(|last| {
                matches!(
                    last.kind,
                    Kind::Group(Delimiter::Brace | Delimiter::Fragment(_), _)
                )
            });
            let delimiter = match goes_on && has_braces {
                true => Delimiter::Paren,
                false => Delimiter::Fragment(Fragment::Expr),
            };
            let whole = Token::delimited(delimiter, expansion);
            output.push(whole.after(tokens[start].gap));
            return input + 1;
        }
        let next = input + 1 + usize::from(tokens.is(input + 1, ";"));
        match self {
            Self::Statement {
                has_semicolon: false,
            } if ends_by_itself(&expansion) => {}
            // If cfgs remove all that follows, the call gives its block a value.
            Self::Statement {
                has_semicolon: false,
            } if tokens.attribute(input + 1).is_some() => {
                let value = self.split_value(&mut expansion);
                expansion.extend((!value.is_empty()).then(|| block(&value)));
            }
            Self::Statement { .. } if input + 1 < tokens.len() => end(&mut expansion),
            _ => as_statement(&mut expansion),
        }
        // Where nothing is left of the call, its semicolon still keeps a block before it from being the last.
        if self
            == (Self::Statement {
                has_semicolon: true,
            })
            && (expansion.is_empty() || expansion.attribute(0).is_some())
            && output
                .last()
                .is_some_and(|last| last.inside(Delimiter::Brace).is_some())
        {
            output.push(Token::punct(";"));
        }
        let pairs = output.rchunks(2);
        let count = pairs.take_while(|pair| pair.attribute(0).is_some()).count();
        let attributes = output.split_off(output.len() - 2 * count);
        // rustc ignores any other attribute on a call.
        let counts =
            |meta: &Meta| matches!(meta_name(conditional(meta).1), "cfg" | "allow" | "expect");
        let attributes =
            with_attributes(&metas(&attributes).filter(counts).collect::<Vec<_>>(), &[]);
        output.extend(each_with_attributes(&expansion, self, &attributes));
        next
    }
}

/// Whether an expression may be a variable or a part of one, which a choice would copy. A field or
/// an element of a call's value counts, since that value may be a reference.
pub fn is_place(expression: &[Token], is_variable: &mut dyn FnMut(&[Token]) -> bool) -> bool {
    let tree = Tree::read(expression, Contents::Expressions);
    let mut inward = std::iter::successors(tree.roots().next(), |node| node.part(0));
    let base = inward.find(|node| !matches!(node.shape(), Shape::Field | Shape::Index));
    base.is_some_and(|base| {
        let is_part = base.parent().is_some();
        match (base.shape(), base.tokens()) {
            (Shape::Unary("*"), _) => true,
            (Shape::Path, path) => is_variable(path),
            (Shape::Macro, call) => is_part || !is_code(call, call.len() - 1),
            (Shape::Parentheses | Shape::Fragment, [only]) if !is_part => {
                only.contents().is_some_and(|inner| {
                    !inner.iter().any(|token| token.is(",")) && is_place(inner, is_variable)
                })
            }
            // A tuple is made here, so only what one of its fields leads to can be a variable.
            (Shape::Parentheses, [only])
                if only
                    .contents()
                    .is_some_and(|inner| inner.iter().any(|token| token.is(","))) =>
            {
                base.parent().and_then(Node::parent).is_some()
            }
            (Shape::Array | Shape::Struct | Shape::Literal, _) => false,
            _ => is_part,
        }
    })
}

/// Whether a `let` would keep a temporary of `value` alive, which it does not through a tuple's field.
fn may_be_extended(value: &[Token]) -> bool {
    let statement = [
        &generated(quote!(let _value =)),
        value,
        &[Token::punct(";")],
    ]
    .concat();
    extends_a_temporary(&statement)
}

fn block(statements: &[Token]) -> Token {
    Token::delimited(Delimiter::Brace, statements)
}

/// Whether the last of `statements` needs no semicolon before another.
fn ends_by_itself(statements: &[Token]) -> bool {
    use Shape::{Block, For, If, Loop, Match, While};
    let tree = Tree::read(statements, Contents::Statements);
    tree.tail()
        .is_some_and(|tail| matches!(tail.shape(), Block | For | If | Loop | Match | While))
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

/// Whether an arm of this `match` is a lone literal, and none borrows.
fn tests_a_scalar(choice: Node<'_>) -> bool {
    let arms = choice.tokens().last().and_then(Token::contents);
    let tree = Tree::read(arms.map_or(&[][..], |arms| arms), Contents::Arms);
    let patterns: Vec<_> = (tree.roots().filter_map(|arm| arm.part(0)))
        .map(Node::tokens)
        .collect();
    patterns.iter().any(|pattern| {
        matches!(
            pattern,
            [Token {
                kind: Kind::Literal(_),
                ..
            }]
        )
    }) && !patterns
        .iter()
        .any(|pattern| pattern.any_nested(&|token| token.is("ref")))
}

/// Whether the call whose input is at `input` is only read, and not borrowed or assigned to.
/// `None` if what is around these tokens decides. They may stand in parentheses that `only_group`.
pub fn is_used_as_value(tree: &Tree<'_>, input: usize, only_group: bool) -> Option<bool> {
    let Some(parent) = tree.at(input)?.parent() else {
        return tree
            .roots()
            .nth(1)
            .map(|_| true)
            .or(only_group.then_some(false));
    };
    let is_last = parent.last() == input;
    Some(match parent.shape() {
        Shape::Local => parent
            .part(0)
            .is_some_and(|pattern| match pattern.tokens() {
                [name] => name.ident().is_some(),
                [word, _] => word.is("mut"),
                _ => false,
            }),
        Shape::Binary(operator) if COMPARISONS.contains(&operator) => false,
        Shape::Binary(operator) => is_last || !operator.ends_with('='),
        Shape::Assign => is_last,
        Shape::Unary(operator) => matches!(operator, "-" | "!"),
        Shape::Field | Shape::Index | Shape::MethodCall => false,
        Shape::Match => tests_a_scalar(parent),
        Shape::Let => false,
        Shape::Statement
        | Shape::Arm
        | Shape::Cast
        | Shape::If
        | Shape::For
        | Shape::Jump(_)
        | Shape::Range => true,
        _ => return None,
    })
}

/// Whether an expression has a name or a borrow, outside the statements of its blocks.
fn has_names_in_tail(value: &[Token]) -> bool {
    if let [only] = value
        && let Some(inner) = only.inside(Delimiter::Brace)
        && let Some(tail) = Tree::read(inner, Contents::Statements).tail()
    {
        return has_names_in_tail(tail.tokens());
    }
    value.any_nested(&|token| token.is_segment() || token.is("&"))
}
