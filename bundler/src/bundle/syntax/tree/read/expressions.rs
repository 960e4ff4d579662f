//! Follows each kind of expression along its tokens.

use quote::ToTokens;
use syn::Expr;

use super::{Reader, length};
use crate::bundle::syntax::tree::{Contents, Shape};
use crate::bundle::syntax::{Delimiter, Fragment, Kind, intern};

impl Reader<'_> {
    pub fn expression(&mut self, expression: &Expr) -> Option<()> {
        let (start, first_part) = (self.at, self.orphans.len());
        self.attributes();
        let shape = match (&self.token()?.kind, expression) {
            (
                &Kind::Group(Delimiter::Fragment(fragment), _),
                Expr::Lit(_) | Expr::Loop(_) | Expr::Block(_),
            ) => {
                self.bracket(match fragment {
                    Fragment::Block => Contents::Statements,
                    _ => Contents::Expressions,
                })?;
                Shape::Fragment
            }
            _ => self.operation(expression)?,
        };
        self.close(shape, start, first_part)
    }

    fn optional(&mut self, expression: Option<&Expr>) -> Option<()> {
        expression.map_or(Some(()), |each| self.expression(each))
    }

    fn operator(&mut self, operator: &impl ToTokens) -> Option<&'static str> {
        let text = intern(&operator.to_token_stream().to_string());
        self.expect(text).map(|()| text)
    }

    fn path(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) {
        // `<Type as Trait>` has its trait in the path.
        let around = |own: &syn::QSelf| 2 + length(&own.ty) + usize::from(own.position > 0);
        self.skip(qself.map_or(0, around) + length(path));
    }

    /// Passes an expression that starts with an operand or an operator.
    fn operation(&mut self, expression: &Expr) -> Option<Shape> {
        let (passed, shape) = match expression {
            Expr::Assign(own) => {
                self.expression(&own.left)?;
                self.expect("=")?;
                (self.expression(&own.right), Shape::Assign)
            }
            Expr::Binary(own) => {
                self.expression(&own.left)?;
                let operator = self.operator(&own.op)?;
                (self.expression(&own.right), Shape::Binary(operator))
            }
            Expr::Range(own) => {
                self.optional(own.start.as_deref())?;
                self.operator(&own.limits)?;
                (self.optional(own.end.as_deref()), Shape::Range)
            }
            Expr::Cast(own) => {
                self.expression(&own.expr)?;
                self.expect("as")?;
                (self.leaf(Shape::Type, &own.ty), Shape::Cast)
            }
            Expr::Unary(own) => {
                let operator = self.operator(&own.op)?;
                (self.expression(&own.expr), Shape::Unary(operator))
            }
            Expr::Reference(own) => {
                self.expect("&")?;
                self.expect_if(own.mutability.is_some(), "mut")?;
                (self.expression(&own.expr), Shape::Unary("&"))
            }
            Expr::RawAddr(own) => {
                self.skip(["&", "raw", "const"].len());
                (self.expression(&own.expr), Shape::Unary("&"))
            }
            Expr::Call(own) => {
                self.expression(&own.func)?;
                (self.bracket(Contents::Expressions), Shape::Call)
            }
            Expr::MethodCall(own) => {
                self.expression(&own.receiver)?;
                self.expect(".")?;
                self.skip(1 + length(&own.turbofish));
                (self.bracket(Contents::Expressions), Shape::MethodCall)
            }
            Expr::Field(own) => {
                self.expression(&own.base)?;
                self.expect(".")?;
                self.skip(1);
                (Some(()), Shape::Field)
            }
            Expr::Index(own) => {
                self.expression(&own.expr)?;
                (self.bracket(Contents::Expressions), Shape::Index)
            }
            Expr::Try(own) => {
                self.expression(&own.expr)?;
                (self.expect("?"), Shape::Try)
            }
            Expr::Await(own) => {
                self.expression(&own.base)?;
                self.expect(".")?;
                (self.expect("await"), Shape::Try)
            }
            Expr::Path(own) => {
                self.path(own.qself.as_ref(), &own.path);
                (Some(()), Shape::Path)
            }
            Expr::Struct(own) => {
                self.path(own.qself.as_ref(), &own.path);
                (self.bracket(Contents::Fields), Shape::Struct)
            }
            Expr::Macro(own) => (self.macro_call(&own.mac), Shape::Macro),
            Expr::Lit(_) => (self.skip_to(self.at + 1), Shape::Literal),
            Expr::Infer(_) => (self.skip_to(self.at + 1), Shape::Wildcard),
            Expr::Tuple(_) | Expr::Paren(_) => {
                (self.bracket(Contents::Expressions), Shape::Parentheses)
            }
            Expr::Array(_) => (self.bracket(Contents::Expressions), Shape::Array),
            _ => return self.control(expression),
        };
        passed.map(|()| shape)
    }

    /// Passes a block, a closure or an expression that starts with a keyword.
    fn control(&mut self, expression: &Expr) -> Option<Shape> {
        let (passed, shape) = match expression {
            Expr::Block(own) => {
                self.label(own.label.as_ref());
                (self.bracket(Contents::Statements), Shape::Block)
            }
            Expr::Unsafe(_) => {
                self.expect("unsafe")?;
                (self.bracket(Contents::Statements), Shape::Block)
            }
            Expr::Async(own) => {
                self.expect("async")?;
                self.expect_if(own.capture.is_some(), "move")?;
                (self.body(), Shape::Deferred)
            }
            Expr::Const(_) => {
                self.expect("const")?;
                (self.body(), Shape::Deferred)
            }
            Expr::If(own) => {
                self.expect("if")?;
                self.expression(&own.cond)?;
                self.body()?;
                self.expect_if(own.else_branch.is_some(), "else")?;
                let passed = match own.else_branch.as_ref().map(|(_, other)| &**other) {
                    Some(Expr::Block(_)) => self.body(),
                    other => self.optional(other),
                };
                (passed, Shape::If)
            }
            Expr::Let(own) => {
                self.expect("let")?;
                self.leaf(Shape::Pattern, &own.pat)?;
                self.expect("=")?;
                (self.expression(&own.expr), Shape::Let)
            }
            Expr::While(own) => {
                self.label(own.label.as_ref());
                self.expect("while")?;
                self.expression(&own.cond)?;
                (self.body(), Shape::While)
            }
            Expr::ForLoop(own) => {
                self.label(own.label.as_ref());
                self.expect("for")?;
                self.leaf(Shape::Pattern, &own.pat)?;
                self.expect("in")?;
                self.expression(&own.expr)?;
                (self.body(), Shape::For)
            }
            Expr::Loop(own) => {
                self.label(own.label.as_ref());
                self.expect("loop")?;
                (self.body(), Shape::Loop)
            }
            Expr::Match(own) => {
                self.expect("match")?;
                self.expression(&own.expr)?;
                (self.bracket(Contents::Arms), Shape::Match)
            }
            Expr::Closure(own) => (self.closure(own), Shape::Closure),
            Expr::Break(own) => {
                self.expect("break")?;
                self.skip(length(&own.label));
                (self.optional(own.expr.as_deref()), Shape::Jump("break"))
            }
            Expr::Continue(own) => {
                self.expect("continue")?;
                self.skip(length(&own.label));
                (Some(()), Shape::Jump("continue"))
            }
            Expr::Return(own) => {
                self.expect("return")?;
                (self.optional(own.expr.as_deref()), Shape::Jump("return"))
            }
            _ => return None,
        };
        passed.map(|()| shape)
    }

    fn closure(&mut self, closure: &syn::ExprClosure) -> Option<()> {
        self.skip(length(&closure.lifetimes) + length(&closure.constness));
        self.expect_if(closure.asyncness.is_some(), "async")?;
        self.expect_if(closure.capture.is_some(), "move")?;
        self.expect("|")?;
        for parameter in closure.inputs.pairs() {
            self.leaf(Shape::Pattern, parameter.value())?;
            self.expect_if(parameter.punct().is_some(), ",")?;
        }
        self.expect("|")?;
        if let syn::ReturnType::Type(_, result) = &closure.output {
            self.expect("->")?;
            self.leaf(Shape::Type, result)?;
        }
        self.expression(&closure.body)
    }
}
