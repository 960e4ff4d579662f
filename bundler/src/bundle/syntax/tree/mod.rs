//! syn's tree of a run of tokens, with each node as a range of those tokens.
//!
//! A pass that changes code takes its extents from here. A tree covers one level of brackets, and
//! says what each bracket holds, so a pass reads only as deep as it has to, and syntax that syn does
//! not know costs only its own level.
//!
//! ```text
//! match { a } { .. }.f(b);      Statement
//!                                 MethodCall       inside(5) is Expressions
//!                                   Match          inside(2) is Arms
//!                                     Block        inside(1) is Statements
//! ```

mod read;
mod run;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use run::Run;

use super::{Delimiter, Look, Symbol, Token};

/// What a run of tokens is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Statements,
    /// Those of a module, an impl or a trait.
    Items,
    /// With commas between them, or the semicolon of `[value; length]`.
    Expressions,
    Arms,
    /// Those of a struct's literal. The nodes are their values, and the base after `..`.
    Fields,
    /// The input of `matches!`: an expression, then an [`Shape::Arm`] without a body.
    Matches,
    /// The input of `thread_local!`, whose last static needs no semicolon.
    Statics,
    /// A macro's input or the like. It is read as the first of the above that it can be.
    Unknown,
    /// Part of a type, a pattern, a signature or an attribute. Its tree is empty.
    Other,
}

/// What a node is. Each comment lists its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A function's body, or the value of a constant or a static.
    Item,
    /// A `let` statement: the pattern, perhaps a type, perhaps a value, perhaps the body of `else`.
    Local,
    /// The expression or macro call, unless it is a lone `;`. The semicolon, if any, is its own.
    Statement,
    /// The pattern, perhaps a guard, and the value. The comma, if any, is its own.
    Arm,
    /// The condition.
    Guard,
    Pattern,
    Type,
    /// The braces of a function, a branch, a loop, `async` or `const`.
    Body,

    /// Braces that are an expression, with their label or `unsafe`.
    Block,
    /// `async` or `const`: the body.
    Deferred,
    /// The condition, the body, and after `else` a body or another `If`.
    If,
    /// A test in a condition: the pattern and the value.
    Let,
    /// The condition and the body.
    While,
    /// The pattern, the iterator and the body.
    For,
    /// The body.
    Loop,
    /// The value.
    Match,
    /// A pattern for each parameter, with its type; perhaps the result's type; the value.
    Closure,
    /// `break`, `continue` or `return`, with this keyword: perhaps a value.
    Jump(Symbol),

    /// Both sides of `=`.
    Assign,
    /// Both operands of this operator, which may be one like `+=`.
    Binary(Symbol),
    /// Those of its two ends that it has.
    Range,
    /// The value and the type.
    Cast,
    /// The operand of this operator: `-`, `!`, `*`, or `&` for any kind of reference.
    Unary(Symbol),

    /// The function.
    Call,
    /// The receiver.
    MethodCall,
    /// The value whose field it is.
    Field,
    /// What is indexed.
    Index,
    /// The operand of `?` or `.await`.
    Try,

    Path,
    Literal,
    /// A call, with its path.
    Macro,
    /// A struct's literal, with its path.
    Struct,
    /// One expression in parentheses, or a tuple.
    Parentheses,
    Array,
    /// The `_` on the left of an assignment.
    Wildcard,
    /// What a macro has matched, in its invisible brackets.
    Fragment,
}

#[derive(Debug)]
struct Entry {
    shape: Shape,
    range: Range<usize>,
    parent: Option<usize>,
    parts: Vec<usize>,
}

#[derive(Debug)]
pub struct Tree<'t> {
    tokens: &'t [Token],
    /// `None` if the tokens could not be read.
    contents: Option<Contents>,
    /// Each node comes after its parts.
    entries: Vec<Entry>,
    /// The innermost node around each token.
    owners: Vec<Option<usize>>,
    /// What each bracket holds, where a node says so.
    insides: Vec<Option<Contents>>,
}

impl<'t> Tree<'t> {
    /// The tree is empty if the tokens are not `contents`.
    pub fn read(tokens: &'t [Token], contents: Contents) -> Self {
        let readings = match contents {
            Contents::Unknown => &[Contents::Statements, Contents::Expressions, Contents::Arms],
            Contents::Other => &[][..],
            _ => &[contents],
        };
        let mut trees = readings.iter().filter_map(|&each| read::read(tokens, each));
        trees.next().unwrap_or(Self {
            tokens,
            contents: Some(contents).filter(|&own| own == Contents::Other),
            entries: Vec::new(),
            owners: Vec::new(),
            insides: Vec::new(),
        })
    }

    /// What the tokens were read as; `None` if they could not be.
    pub fn contents(&self) -> Option<Contents> {
        self.contents
    }

    /// What the bracket at `at` holds.
    pub fn inside(&self, at: usize) -> Contents {
        let known = self.insides.get(at).copied().flatten();
        known.unwrap_or(match self.contents {
            _ if self.tokens.is_macro_input(at) => Contents::Unknown,
            None | Some(Contents::Other) if self.tokens.inside(at, Delimiter::Brace).is_some() => {
                Contents::Unknown
            }
            None => Contents::Expressions,
            _ => Contents::Other,
        })
    }

    /// The innermost node that the token at `at` is part of: for a keyword or an operator, its own.
    pub fn at(&self, at: usize) -> Option<Node<'_>> {
        Some(self.node((*self.owners.get(at)?)?))
    }

    /// All nodes, each after its parts.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| self.node(index))
    }

    /// The statements, arms or expressions, in order.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.nodes().filter(|node| node.parent().is_none())
    }

    /// The expression that gives a block its value.
    pub fn tail(&self) -> Option<Node<'_>> {
        let last = self.roots().next_back()?;
        let value = last.part(0).filter(|_| last.shape() == Shape::Statement)?;
        (value.range().end == self.tokens.len()).then_some(value)
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    pub fn shape(self) -> Shape {
        self.entry().shape
    }

    /// With its attributes and its label. Two nodes may share an operator, as in `&&x`.
    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    /// The index of its last token, which is the bracket of a block, a call or a `match`.
    pub fn last(self) -> usize {
        self.entry().range.end - 1
    }

    pub fn tokens(self) -> &'t [Token] {
        &self.tree.tokens[self.range()]
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.tree.node(self.entry().parent?))
    }

    pub fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        let parts = self.entry().parts.iter();
        parts.map(move |&index| self.tree.node(index))
    }

    pub fn part(self, number: usize) -> Option<Self> {
        Some(self.tree.node(*self.entry().parts.get(number)?))
    }
}
