//! Finds where a marked item declares and uses variables and labels.

mod inputs;

use inputs::Unknown;
use rustc_hash::FxHashSet;
use syn::parse::Parser;
use syn::visit::{self, Visit};

use super::marks::{Marks, mark_in};
use super::scopes::{Role, Scopes, Use};
use super::{Meaning, Meanings};
use crate::bundle::syntax::{
    Delimiter, Kind, Look, SourceMap, Symbol, Token, Tokens, flatten, format_captures, format_text,
    intern, plain_text,
};

/// `None` if syn cannot read the item.
pub fn walk(
    item: &[Token],
    marks: &Marks,
    meanings: &Meanings,
    sources: &SourceMap,
    scopes: &mut Scopes<'_>,
) -> Option<()> {
    let mut walker = Walker {
        marks,
        meanings: meanings.clone(),
        sources,
        own_constants: FxHashSet::default(),
        scopes,
        inputs: Vec::new(),
        pattern: Pattern::default(),
    };
    let item = flatten(item, true);
    walker.add_constants(&item);
    let statements = walker.parse(&item)?;
    statements.iter().for_each(|each| walker.visit_stmt(each));
    Some(())
}

struct Walker<'w, 's> {
    marks: &'w Marks,
    meanings: Meanings,
    sources: &'w SourceMap,
    /// Those that the item declares, each of which is in scope in only a part of it.
    own_constants: FxHashSet<Symbol>,
    scopes: &'w mut Scopes<'s>,
    /// What each macro call or definition holds; in syn's tree it holds an index into this.
    inputs: Vec<Tokens>,
    pattern: Pattern,
}

/// The pattern being read.
#[derive(Clone, Copy, Default)]
struct Pattern {
    depth: usize,
    /// It cannot fail to match, so a lone name in it is hardly a constant.
    is_irrefutable: bool,
    is_conditional: bool,
}

impl Walker<'_, '_> {
    fn original(&self, token: &Token) -> Symbol {
        mark_in(token.text()).map_or(token.text(), |mark| self.marks[mark].text())
    }

    /// Notes the constants and variants that the item itself declares.
    fn add_constants(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            let before = at.wrapping_sub(1 + usize::from(tokens.is(at.wrapping_sub(1), "mut")));
            let mut names = Vec::new();
            if tokens.is(before, "struct") && tokens.is(at + 1, ";") {
                self.meanings
                    .insert(self.original(token), Meaning::Constant);
            } else if tokens.is_any(before, &["const", "static"]) && tokens.is(at + 1, ":") {
                names.push(token);
            } else if token.is("enum") && tokens.any_nested(&|token| token.is("use")) {
                let body = tokens[at..]
                    .iter()
                    .find_map(|body| body.inside(Delimiter::Brace));
                names.extend(body.into_iter().flat_map(|variants| variants.iter()));
            }
            for name in names {
                self.own_constants.insert(self.original(name));
            }
            token
                .contents()
                .iter()
                .for_each(|inner| self.add_constants(inner));
        }
    }

    fn parse(&mut self, statements: &[Token]) -> Option<Vec<syn::Stmt>> {
        let text = plain_text(&self.sealed(statements));
        syn::Block::parse_within.parse_str(&text).ok()
    }

    /// `tokens` with each macro's input put aside.
    fn sealed(&mut self, tokens: &[Token]) -> Vec<Token> {
        let seal = |(at, token): (usize, &Token)| match token.contents() {
            Some(inner) if tokens.is_macro_input(at) => {
                self.inputs
                    .push(self.without_plain_text(tokens.get(at.wrapping_sub(2)), inner));
                let index = intern(&(self.inputs.len() - 1).to_string());
                token.with_contents([Token::new(Kind::Literal(index))])
            }
            Some(inner) => token.with_contents(self.sealed(inner)),
            None if matches!(token.kind, Kind::Root(..)) => token.with_kind(Kind::Keyword("crate")),
            None => token.clone(),
        };
        tokens.iter().enumerate().map(seal).collect()
    }

    fn input(&self, call: &syn::Macro) -> Tokens {
        let index = call.tokens.to_string().parse::<usize>();
        index.map_or_else(|_| Tokens::default(), |index| self.inputs[index].clone())
    }

    fn used(&self, text: &str, role: Role) -> Option<Use> {
        let mark = mark_in(text)?;
        Some(Use {
            mark,
            name: self.marks[mark].text(),
            context: self.marks[mark].span.context,
            role,
        })
    }

    /// The names that the marked string `text` captures.
    fn captures(&self, text: &str) -> Vec<Use> {
        let Some(string) = self.used(text, Role::Plain) else {
            return Vec::new();
        };
        let names = format_captures(format_text(string.name)).into_iter();
        names
            .map(|(_, name)| Use {
                name: intern(name),
                ..string
            })
            .collect()
    }

    fn refer(&mut self, name: &syn::Ident, role: Role) {
        if let Some(used) = self.used(&name.to_string(), role) {
            self.scopes.refer(used);
        }
    }

    /// An import may hide a variable of its name, or only name a module. Renamed with that variable, it
    /// does as before or does not compile.
    fn follow_variables(&mut self, import: &syn::UseTree) {
        match import {
            syn::UseTree::Path(path) => self.follow_variables(&path.tree),
            syn::UseTree::Group(group) => group
                .items
                .iter()
                .for_each(|each| self.follow_variables(each)),
            syn::UseTree::Name(name) => self.refer(&name.ident, Role::Plain),
            syn::UseTree::Rename(name) => self.refer(&name.rename, Role::Plain),
            _ => {}
        }
    }

    fn declare(&mut self, pattern: &syn::PatIdent, role: Role) {
        let is_bare = pattern.mutability.is_none() && pattern.by_ref.is_none();
        if let Some(used) = self.used(&pattern.ident.to_string(), role)
            && !(is_bare && self.is_constant(used.name))
        {
            if is_bare && self.may_be_constant(used.name) {
                self.scopes.pinned.insert((used.name, used.context));
            }
            (self.scopes).declare(used, self.pattern.depth, self.pattern.is_conditional);
        }
        if let Some((_, inner)) = &pattern.subpat {
            self.visit_pat(inner);
        }
    }

    fn is_cfg(&self, attribute: &syn::Attribute) -> bool {
        let name = attribute
            .path()
            .get_ident()
            .and_then(|name| self.used(&name.to_string(), Role::Plain));
        name.is_some_and(|used| used.name == "cfg")
    }

    fn is_constant(&self, name: Symbol) -> bool {
        match self.meanings.get(name) {
            Some(Meaning::Constant) => true,
            Some(Meaning::Outside) => self.may_match(name) && name.starts_with(char::is_uppercase),
            Some(Meaning::Unseen) if matches!(name, "Less" | "Equal" | "Greater") => {
                self.may_match(name)
            }
            _ => name == "None",
        }
    }

    /// No one-letter constant of std's can stand in a pattern but a float.
    fn may_be_constant(&self, name: Symbol) -> bool {
        let is_like_stds = name.len() > 1 && name.starts_with(char::is_uppercase);
        self.may_match(name)
            && match self.meanings.get(name) {
                _ if self.own_constants.contains(name) => true,
                Some(Meaning::Unseen) => is_like_stds,
                meaning => meaning == Some(&Meaning::Conditional),
            }
    }

    fn may_match(&self, name: Symbol) -> bool {
        !self.pattern.is_irrefutable && !self.scopes.has_variable(name)
    }

    fn patterns<'p>(&mut self, all: impl IntoIterator<Item = &'p syn::Pat>, kind: Pattern) {
        let depth = self.scopes.depth();
        let outer = std::mem::replace(&mut self.pattern, Pattern { depth, ..kind });
        all.into_iter().for_each(|pattern| self.visit_pat(pattern));
        self.pattern = outer;
    }

    fn parameters<'p>(&mut self, all: impl IntoIterator<Item = &'p syn::Pat>) {
        let kind = Pattern {
            is_irrefutable: true,
            ..Pattern::default()
        };
        self.patterns(all, kind);
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let depth = self.scopes.depth();
        inside(self);
        self.scopes.leave(depth);
    }
}

fn lone_name(expression: &syn::Expr) -> Option<&syn::Ident> {
    match expression {
        syn::Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

impl<'ast> Visit<'ast> for Walker<'_, '_> {
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_item(&mut self, item: &'ast syn::Item) {
        match item {
            syn::Item::Macro(rules) if let Some(name) = &rules.ident => {
                if let Some(mark) = mark_in(&name.to_string()) {
                    self.scopes.define_macro(self.marks[mark].span);
                }
                self.unknown(&self.input(&rules.mac), Unknown::Rules, false);
            }
            _ => self.scoped(|this| visit::visit_item(this, item)),
        }
    }

    fn visit_impl_item(&mut self, member: &'ast syn::ImplItem) {
        self.scoped(|this| visit::visit_impl_item(this, member));
    }

    fn visit_trait_item(&mut self, member: &'ast syn::TraitItem) {
        self.scoped(|this| visit::visit_trait_item(this, member));
    }

    fn visit_signature(&mut self, signature: &'ast syn::Signature) {
        self.visit_generics(&signature.generics);
        self.visit_return_type(&signature.output);
        for input in &signature.inputs {
            if let syn::FnArg::Typed(parameter) = input {
                self.visit_type(&parameter.ty);
            }
        }
        self.parameters(signature.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(parameter) => Some(&*parameter.pat),
            syn::FnArg::Receiver(_) => None,
        }));
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        let (known, depth) = (self.scopes.items.len(), self.scopes.depth());
        for statement in &block.stmts {
            if let syn::Stmt::Item(syn::Item::Use(import)) = statement {
                self.follow_variables(&import.tree);
            }
        }
        let names = block.stmts.iter().filter_map(|statement| match statement {
            syn::Stmt::Item(syn::Item::Fn(item))
                if !item.attrs.iter().any(|it| self.is_cfg(it)) =>
            {
                Some(&item.sig.ident)
            }
            _ => None,
        });
        let names: Vec<_> = names
            .filter_map(|name| self.used(&name.to_string(), Role::Plain))
            .collect();
        self.scopes
            .items
            .extend(names.iter().map(|used| (used.name, depth)));
        self.scoped(|this| visit::visit_block(this, block));
        self.scopes.items.truncate(known);
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        local
            .init
            .iter()
            .for_each(|init| self.visit_local_init(init));
        let kind = Pattern {
            is_irrefutable: (local.init.as_ref()).is_none_or(|init| init.diverge.is_none()),
            is_conditional: !local.attrs.is_empty(),
            ..Pattern::default()
        };
        self.patterns([&local.pat], kind);
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.scoped(|this| {
            this.patterns([&arm.pat], Pattern::default());
            this.visit_expr(&arm.body);
        });
    }

    fn visit_expr(&mut self, expression: &'ast syn::Expr) {
        use syn::Expr;
        match expression {
            _ if let Some(name) = lone_name(expression) => self.refer(name, Role::Plain),
            Expr::Let(test) => {
                self.visit_expr(&test.expr);
                self.patterns([&*test.pat], Pattern::default());
            }
            Expr::If(choice) => {
                self.scoped(|this| {
                    this.visit_expr(&choice.cond);
                    this.visit_block(&choice.then_branch);
                });
                (choice.else_branch.iter()).for_each(|(_, other)| self.visit_expr(other));
            }
            Expr::ForLoop(each) => self.scoped(|this| {
                this.visit_expr(&each.expr);
                each.label.iter().for_each(|label| this.visit_label(label));
                this.parameters([&*each.pat]);
                this.visit_block(&each.body);
            }),
            Expr::Closure(closure) => self.scoped(|this| {
                this.parameters(&closure.inputs);
                this.visit_expr(&closure.body);
            }),
            Expr::While(_) | Expr::Loop(_) | Expr::Block(_) | Expr::Macro(_) => {
                self.scoped(|this| visit::visit_expr(this, expression))
            }
            Expr::Break(syn::ExprBreak { label, .. })
            | Expr::Continue(syn::ExprContinue { label, .. }) => {
                (label.iter()).for_each(|label| self.refer(&label.ident, Role::Plain));
                visit::visit_expr(self, expression);
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_label(&mut self, label: &'ast syn::Label) {
        if let Some(used) = self.used(&label.name.ident.to_string(), Role::Plain) {
            self.scopes.declare(used, self.scopes.depth(), false);
        }
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        match lone_name(&field.expr).filter(|_| field.colon_token.is_none()) {
            Some(name) => self.refer(name, Role::Shorthand),
            None => self.visit_expr(&field.expr),
        }
    }

    fn visit_field_pat(&mut self, field: &'ast syn::FieldPat) {
        match &*field.pat {
            syn::Pat::Ident(name) if field.colon_token.is_none() => {
                self.declare(name, Role::Shorthand)
            }
            pattern => self.visit_pat(pattern),
        }
    }

    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        self.declare(pattern, Role::Plain);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let name = call.path.segments.last().map(|last| last.ident.to_string());
        let input = self.input(call);
        if self.standard(&name.unwrap_or_default(), &input).is_none() {
            self.unknown(&input, Unknown::Input, false);
        }
    }
}
