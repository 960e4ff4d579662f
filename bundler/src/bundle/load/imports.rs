//! The names that a `use` or an `extern crate` brings.

use super::{Extern, Path, Place, Program};
use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token};

/// One leaf of a `use` tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub path: Path,
    /// The name that it binds; `None` for a glob.
    pub name: Option<Symbol>,
    /// `a::{self}` brings a module or a type, but no function or macro of the same name.
    pub is_self: bool,
}

/// The leaves of the tree between `use` and `;`.
pub fn use_tree(tree: &[Token]) -> Vec<Import> {
    let mut leaves = Vec::new();
    add_leaves(tree, Path::default(), &mut leaves);
    leaves
}

fn add_leaves(tree: &[Token], mut path: Path, leaves: &mut Vec<Import>) {
    path.is_global |= path.segments.is_empty() && tree.is(0, "::");
    let mut rename = None;
    for (at, token) in tree.iter().enumerate() {
        if let Some(list) = token.inside(Delimiter::Brace) {
            return list
                .comma_separated()
                .for_each(|branch| add_leaves(branch, path.clone(), leaves));
        } else if token.is("*") {
            return leaves.push(Import {
                path,
                name: None,
                is_self: false,
            });
        } else if token.is("as") {
            rename = tree.get(at + 1).map(Token::text);
            break;
        } else if token.is_segment() {
            path.segments.push(token.clone());
        }
    }
    let is_self = path.segments.len() > 1 && path.segments.pop_if(|last| last.is("self")).is_some();
    let name = rename.or(path.segments.last().map(Token::text));
    leaves.extend(name.map(|name| Import {
        path,
        name: Some(name),
        is_self,
    }));
}

impl Program<'_> {
    /// What the `name` or `name as other` after `extern crate` imports, and the crate behind it.
    pub fn extern_crate(&self, place: Place, tokens: &[Token]) -> Option<(Import, Extern)> {
        let first = tokens.first()?;
        let name = tokens
            .get(2)
            .filter(|_| tokens.is(1, "as"))
            .unwrap_or(first)
            .text();
        let target = match self.graph[place.krate].dependency(first.text()) {
            Some(dependency) => self.as_extern(dependency),
            None if first.is("self") => Extern::Crate(place.krate),
            None => Extern::External(first.text()),
        };
        let (is_global, kind) = match target {
            Extern::Crate(krate) => (false, Kind::Root(krate, first.text())),
            Extern::External(known_as) => (true, Kind::Ident(known_as)),
        };
        let path = Path {
            is_global,
            segments: vec![first.with_kind(kind)],
        };
        Some((
            Import {
                path,
                name: Some(name),
                is_self: false,
            },
            target,
        ))
    }
}
