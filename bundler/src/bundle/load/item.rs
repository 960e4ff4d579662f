//! Items and the scopes that hold their names.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cfg, Import, MacroUse, Meta, Namespace, Place, attributes_named};
use crate::bundle::rustc::ProcMacro;
use crate::bundle::syntax::macros::Rules;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Span, Symbol, Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub(super) u32);

/// The `macro_rules!` definitions that precede a point in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MacroScope(pub(super) usize);

impl ItemId {
    /// The item whose [`Self::index`] this is.
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ScopeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    /// An item that its tokens say everything about. The members of an impl, a trait or an
    /// `extern` block are its children.
    Plain(Form),
    Module(ScopeId),
    /// A `use` or an `extern crate`; each name that it brings is a child.
    Use,
    Import(Rc<Import>),
    Macro(MacroDef),
    /// The name that `#[macro_export]` gives this macro in its crate's root.
    Export(ItemId),
    /// A macro call; the items it expands to are its children.
    Call(Call),
    /// A macro call that could not be expanded, such as `thread_local!`.
    Opaque,
    ProcMacro(ProcMacro),
    /// Stands for what could not be read, and says why.
    Broken(String),
}

#[derive(Clone, Debug, Default)]
pub struct MacroDef {
    pub exported: bool,
    /// Its `Export`, in a library.
    pub export: Option<ItemId>,
    /// Its body and its rules, once they have been needed.
    pub(super) parsed: Option<(Tokens, Option<Rc<Rules>>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    /// What printing the call itself would need.
    pub needs: Option<Rc<MacroUse>>,
    /// The call would not mean the same in the bundle, so its expansion has to be printed.
    pub must_expand: bool,
}

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Empty if it has none.
    pub name: Symbol,
    pub span: Span,
    /// For a module that has a file of its own, the start of that file.
    pub file: Option<Span>,
    /// Where the names in it are resolved.
    pub place: Place,
    /// The module, impl, trait, `extern` block or `use` that it is in.
    pub parent: Option<ItemId>,
    /// The macro call that made it, or made what it is in.
    pub origin: Option<ItemId>,
    pub attributes: Vec<Meta>,
    /// From the visibility to the end, or to the body if the item has children.
    pub tokens: Vec<Token>,
    pub children: Vec<ItemId>,
    /// The open cfgs of the item and of everything around it.
    pub condition: Cfg,
    /// `None` if it is public.
    pub visible_in: Option<ScopeId>,
    /// It has to stay whole and in the bundle, whoever names it.
    pub pinned: bool,
}

impl Item {
    pub fn new(kind: ItemKind, name: Symbol, place: Place) -> Self {
        Self {
            kind,
            name,
            span: Span::default(),
            file: None,
            place,
            parent: None,
            origin: None,
            attributes: Vec::new(),
            tokens: Vec::new(),
            children: Vec::new(),
            condition: Cfg::TRUE,
            visible_in: None,
            pinned: false,
        }
    }

    pub fn form(&self) -> Option<Form> {
        match self.kind {
            ItemKind::Plain(form) => Some(form),
            _ => None,
        }
    }

    pub fn is(&self, form: Form) -> bool {
        self.form() == Some(form)
    }

    /// Whether this is a `const _` whose block has been read as items, its children.
    pub fn is_block(&self) -> bool {
        self.is(Form::Const) && self.tokens.last().is_some_and(|last| last.is("="))
    }

    /// For a crate's root.
    pub fn is_no_std(&self) -> bool {
        attributes_named(&self.attributes, "no_std")
            .next()
            .is_some()
    }

    pub fn module(&self) -> Option<ScopeId> {
        match self.kind {
            ItemKind::Module(scope) => Some(scope),
            _ => None,
        }
    }

    pub fn import(&self) -> Option<&Rc<Import>> {
        match &self.kind {
            ItemKind::Import(import) => Some(import),
            _ => None,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            ItemKind::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn export(&self) -> Option<ItemId> {
        match &self.kind {
            ItemKind::Macro(definition) => definition.export,
            _ => None,
        }
    }

    pub(super) fn defines(&self, namespace: Namespace) -> bool {
        match self.kind {
            ItemKind::Plain(Form::Fn | Form::Const | Form::Static) | ItemKind::Opaque => {
                namespace == Namespace::Value
            }
            ItemKind::Plain(Form::Struct) if namespace == Namespace::Value => {
                self.tokens.last().is_some_and(|last| last.is(";"))
            }
            ItemKind::Plain(_) | ItemKind::Module(_) | ItemKind::Broken(_) => {
                namespace == Namespace::Type
            }
            ItemKind::Macro(_) | ItemKind::ProcMacro(_) => namespace == Namespace::Macro,
            _ => false,
        }
    }
}

/// A module, or a block with imports of its own.
#[derive(Debug)]
pub struct Scope {
    /// The module that it is or is in.
    pub module: ItemId,
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    pub names: FxHashMap<Symbol, Vec<ItemId>>,
    pub globs: Vec<ItemId>,
    /// A macro that could not be expanded may define any name here.
    pub is_opaque: bool,
}
