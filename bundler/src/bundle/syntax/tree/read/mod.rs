//! Has syn parse the skeleton of some tokens, and follows its tree along them.
//!
//! syn's nodes have no places, so a cursor moves over the skeleton in step with them. It checks every
//! keyword, operator and bracket that it passes: a tree that comes out fits its tokens.

mod expressions;

use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Stmt};

use super::{Contents, Entry, Shape, Tree};
use crate::bundle::syntax::grammar::Skeleton;
use crate::bundle::syntax::standard;
use crate::bundle::syntax::{Delimiter, Fragment, Kind, Look, Token, outline};

pub fn read(tokens: &[Token], contents: Contents) -> Option<Tree<'_>> {
    let Skeleton { stream, ends } = Skeleton::of(tokens);
    let mut reader = Reader {
        tree: Tree {
            tokens,
            contents: Some(contents),
            entries: Vec::new(),
            owners: vec![None; tokens.len()],
            insides: vec![None; tokens.len()],
        },
        ends,
        passed: 0,
        at: 0,
        orphans: Vec::new(),
    };
    let parse = |input: ParseStream<'_>| {
        (reader.all(input, contents)).ok_or_else(|| input.error("unreadable"))
    };
    parse.parse2(stream).ok()?;
    (reader.at == tokens.len()).then_some(reader.tree)
}

struct Reader<'t> {
    tree: Tree<'t>,
    /// See [`Skeleton`].
    ends: Vec<usize>,
    /// How many trees of the skeleton are behind the cursor.
    passed: usize,
    /// The token at the cursor, which may have passed a part of it.
    at: usize,
    /// The nodes that have no parent yet.
    orphans: Vec<usize>,
}

fn length(syntax: &impl ToTokens) -> usize {
    syntax.to_token_stream().into_iter().count()
}

impl Reader<'_> {
    fn all(&mut self, input: ParseStream<'_>, contents: Contents) -> Option<()> {
        let inner_attributes = input.call(syn::Attribute::parse_inner).ok()?;
        self.skip(inner_attributes.iter().map(length).sum());
        while !input.is_empty() {
            match contents {
                Contents::Arms => self.arm(&input.parse().ok()?)?,
                Contents::Statics => self.node(Shape::Item, |this| this.thread_local(input))?,
                Contents::Statements | Contents::Items => {
                    for statement in syn::Block::parse_within(input).ok()? {
                        self.statement(&statement)?;
                    }
                }
                _ => self.element(input, contents)?,
            }
        }
        Some(())
    }

    fn thread_local(&mut self, input: ParseStream<'_>) -> Option<()> {
        input.call(syn::Attribute::parse_outer).ok()?;
        self.attributes();
        self.skip(length(&input.parse::<syn::Visibility>().ok()?));
        input.parse::<syn::Token![static]>().ok()?;
        self.expect("static")?;
        self.skip(length(&input.parse::<syn::Ident>().ok()?));
        input.parse::<syn::Token![:]>().ok()?;
        self.expect(":")?;
        self.skip(length(&input.parse::<syn::Type>().ok()?));
        input.parse::<syn::Token![=]>().ok()?;
        self.expect("=")?;
        self.expression(&input.parse().ok()?)?;
        let semicolon = input.parse::<Option<syn::Token![;]>>().ok()?;
        self.expect_if(semicolon.is_some(), ";")
    }

    /// One of a list, and its separator.
    fn element(&mut self, input: ParseStream<'_>, contents: Contents) -> Option<()> {
        if contents == Contents::Matches && self.at > 0 {
            let pattern = Pat::parse_multi_with_leading_vert(input).ok()?;
            let guard = match input.parse::<Option<syn::Token![if]>>().ok()? {
                Some(_) => Some(input.parse().ok()?),
                None => None,
            };
            self.node(Shape::Arm, |this| this.guarded(&pattern, guard.as_ref()))?;
        } else if contents != Contents::Fields {
            self.expression(&input.parse().ok()?)?;
        } else if input.parse::<Option<syn::Token![..]>>().ok()?.is_some() {
            self.expect("..")?;
            if !input.is_empty() {
                self.expression(&input.parse().ok()?)?;
            }
        } else {
            let field: syn::FieldValue = input.parse().ok()?;
            self.attributes();
            self.skip(2 * usize::from(field.colon_token.is_some()));
            self.expression(&field.expr)?;
        }
        if !input.is_empty() {
            input.parse::<proc_macro2::Punct>().ok()?;
            self.expect(",").or_else(|| self.expect(";"))?;
        }
        Some(())
    }

    fn token(&self) -> Option<&Token> {
        self.tree.tokens.get(self.at)
    }

    /// How many trees stand for the tokens before `at`.
    fn start_of(&self, at: usize) -> usize {
        at.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    fn skip(&mut self, trees: usize) {
        self.passed += trees;
        while (self.ends.get(self.at)).is_some_and(|&end| end <= self.passed) {
            self.at += 1;
        }
    }

    fn skip_to(&mut self, at: usize) -> Option<()> {
        self.skip(self.start_of(at).checked_sub(self.passed)?);
        Some(())
    }

    /// Passes this keyword, or these characters of an operator.
    fn expect(&mut self, text: &str) -> Option<()> {
        let trees = match self.token()?.kind {
            Kind::Keyword(word) if word == text => 1,
            Kind::Punct(own) if own[self.passed - self.start_of(self.at)..].starts_with(text) => {
                text.len()
            }
            Kind::Literal(_) if text == "." && self.passed > self.start_of(self.at) => 1,
            _ => return None,
        };
        self.skip(trees);
        Some(())
    }

    fn expect_if(&mut self, is_there: bool, text: &str) -> Option<()> {
        if is_there {
            self.expect(text)
        } else {
            Some(())
        }
    }

    fn bracket(&mut self, contents: Contents) -> Option<()> {
        self.token()?.contents()?;
        self.tree.insides[self.at] = Some(contents);
        self.skip_to(self.at + 1)
    }

    fn attributes(&mut self) {
        self.skip_to(outline::attributes_end(self.tree.tokens, self.at));
    }

    fn label(&mut self, label: Option<&syn::Label>) {
        self.skip(label.map_or(0, length));
    }

    /// Makes a node of all that `pass` passes.
    fn node(&mut self, shape: Shape, pass: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let (start, first_part) = (self.at, self.orphans.len());
        pass(self)?;
        self.close(shape, start, first_part)
    }

    fn close(&mut self, shape: Shape, start: usize, first_part: usize) -> Option<()> {
        let end = self.at + usize::from(self.passed > self.start_of(self.at));
        let (index, parts) = (self.tree.entries.len(), self.orphans.split_off(first_part));
        let mut from = start;
        for &part in &parts {
            let part = &mut self.tree.entries[part];
            part.parent = Some(index);
            self.tree.owners[from.min(part.range.start)..part.range.start].fill(Some(index));
            from = part.range.end;
        }
        self.tree.owners.get_mut(from..end)?.fill(Some(index));
        self.orphans.push(index);
        self.tree.entries.push(Entry {
            shape,
            range: start..end,
            parent: None,
            parts,
        });
        Some(())
    }

    fn leaf(&mut self, shape: Shape, syntax: &impl ToTokens) -> Option<()> {
        self.node(shape, |this| {
            this.skip(length(syntax));
            Some(())
        })
    }

    fn body(&mut self) -> Option<()> {
        self.node(Shape::Body, |this| this.bracket(Contents::Statements))
    }

    fn statement(&mut self, statement: &Stmt) -> Option<()> {
        let shape = match statement {
            Stmt::Local(_) => Shape::Local,
            Stmt::Item(_) => Shape::Item,
            Stmt::Expr(..) | Stmt::Macro(_) => Shape::Statement,
        };
        self.node(shape, |this| {
            this.attributes();
            if let Kind::Group(Delimiter::Fragment(Fragment::Item | Fragment::Stmt), _) =
                this.token()?.kind
            {
                return this.bracket(Contents::Statements);
            }
            match statement {
                Stmt::Local(local) => this.local(local),
                Stmt::Item(item) => this.item(item),
                Stmt::Expr(Expr::Verbatim(text), _) if text.is_empty() => this.expect(";"),
                Stmt::Expr(value, semicolon) => {
                    this.expression(value)?;
                    this.expect_if(semicolon.is_some(), ";")
                }
                Stmt::Macro(call) => {
                    this.node(Shape::Macro, |this| this.macro_call(&call.mac))?;
                    this.expect_if(call.semi_token.is_some(), ";")
                }
            }
        })
    }

    fn local(&mut self, local: &syn::Local) -> Option<()> {
        self.expect("let")?;
        if let Pat::Type(typed) = &local.pat {
            self.leaf(Shape::Pattern, &typed.pat)?;
            self.expect(":")?;
            self.leaf(Shape::Type, &typed.ty)?;
        } else {
            self.leaf(Shape::Pattern, &local.pat)?;
        }
        if let Some(init) = &local.init {
            self.expect("=")?;
            self.expression(&init.expr)?;
            if init.diverge.is_some() {
                self.expect("else")?;
                self.body()?;
            }
        }
        self.expect(";")
    }

    fn item(&mut self, item: &syn::Item) -> Option<()> {
        use syn::Item;
        let tokens = self.tree.tokens;
        let outline = outline::item(tokens, self.at)?;
        let last = outline.end - 1;
        match item {
            Item::Const(syn::ItemConst { ty, expr, .. })
            | Item::Static(syn::ItemStatic { ty, expr, .. }) => {
                self.skip_to((outline.keyword..last).find(|&at| tokens.is(at, ":"))? + 1)?;
                self.skip(length(ty));
                self.expect("=")?;
                self.expression(expr)?;
                self.expect(";")
            }
            Item::Fn(_) => self.skip_to(last).and_then(|()| self.body()),
            Item::Impl(_) | Item::Trait(_) | Item::Mod(_) if !tokens.is(last, ";") => {
                self.skip_to(last)?;
                self.bracket(Contents::Items)
            }
            // To syn, the semicolon after a macro's braces is a statement of its own.
            Item::Macro(rules) if rules.semi_token.is_none() && tokens.is(last, ";") => {
                self.skip_to(last)
            }
            _ => self.skip_to(outline.end),
        }
    }

    fn arm(&mut self, arm: &syn::Arm) -> Option<()> {
        self.node(Shape::Arm, |this| {
            this.attributes();
            match &arm.pat {
                Pat::Guard(guarded) => this.guarded(&guarded.pat, Some(&guarded.guard))?,
                plain => this.guarded(plain, None)?,
            }
            this.expect("=>")?;
            this.expression(&arm.body)?;
            this.expect_if(arm.comma.is_some(), ",")
        })
    }

    fn guarded(&mut self, pattern: &Pat, guard: Option<&Expr>) -> Option<()> {
        self.leaf(Shape::Pattern, pattern)?;
        guard.map_or(Some(()), |guard| {
            self.node(Shape::Guard, |this| {
                this.expect("if")?;
                this.expression(guard)
            })
        })
    }

    fn macro_call(&mut self, call: &syn::Macro) -> Option<()> {
        self.skip(length(&call.path));
        let name = self.tree.tokens.get(self.at.checked_sub(1)?)?.text();
        self.expect("!")?;
        self.bracket(match name {
            "matches" => Contents::Matches,
            "thread_local" => Contents::Statics,
            _ if standard::takes_code(name) => Contents::Expressions,
            _ => Contents::Unknown,
        })
    }
}
