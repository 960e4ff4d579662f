//! Reads crates into a tree of items whose names can be resolved.
//!
//! A crate is read when a path first leads into it. Item macros are expanded here to learn what
//! they define; the bodies of items are left for `needs` to look at, if anything needs them.

mod attributes;
mod builtin;
mod cfg;
mod cfg_select;
mod collect;
mod docs;
mod doubt;
mod expand;
mod globs;
mod host;
mod imports;
mod inner_macros;
mod item;
mod linked;
mod migrate;
mod paths;
mod procedural;
mod program;
mod promises;
mod recheck;
mod resolve;
mod routes;
mod runner;
mod settle;
mod sources;
mod tree;

pub use attributes::{
    LINKER_ATTRIBUTES, Meta, attributes_named, condition_of, condition_on, conditional,
    conditions_of_code, inner_attributes_end, is_builtin, meta_name, metas, under, with_attributes,
};
pub use builtin::{Builtin, Builtins, Caller};
pub use cfg::Cfg;

pub use docs::is_doc;
pub use doubt::Doubt;
pub use expand::{EXPANSION_LIMIT, MacroUse, TOO_DEEP};
pub use host::{Host, Machine};
pub use imports::{Import, use_tree};
pub use item::{Call, Item, ItemId, ItemKind, MacroDef, MacroScope, Scope, ScopeId};
pub use linked::Linking;
#[cfg(test)]
pub use migrate::Migration;
pub use paths::{Path, Place, STANDARD_CRATES, opening_angle, starts_path};
pub use program::Program;
pub use promises::{Ledger, Promises};
pub use resolve::{Def, Extern, Found, Namespace};
pub use routes::{Choice, outside_call};
pub use settle::Mode;
pub use sources::Sources;
pub use tree::{Tree, Viewer};
