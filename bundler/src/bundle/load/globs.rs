//! Spares a module with many globs from asking each of them for every name.

use rustc_hash::FxHashMap;

use super::{Def, ItemId, Namespace, Program, ScopeId, Viewer};
use crate::bundle::syntax::Symbol;

#[derive(Default)]
pub struct GlobIndex {
    /// The globs of modules that declare all their names, by those names.
    by_name: FxHashMap<Symbol, Vec<ItemId>>,
    others: Vec<ItemId>,
}

impl GlobIndex {
    pub fn of(program: &mut Program<'_>, viewer: Viewer, scope: ScopeId) -> Self {
        let mut index = Self::default();
        for glob in program[scope].globs.clone() {
            if !program.tree.can_see(viewer, glob) {
                continue;
            }
            let module = match program.import_target(glob, Namespace::Type).defs[..] {
                [Def::Item(item)] => program[item].module().map(|module| &program[module]),
                _ => None,
            };
            match module.filter(|module| module.globs.is_empty() && !module.is_opaque) {
                Some(module) => (module.names.keys())
                    .for_each(|name| index.by_name.entry(name).or_default().push(glob)),
                None => index.others.push(glob),
            }
        }
        index
    }

    pub fn offering(&self, name: Symbol) -> Vec<ItemId> {
        let mut globs = self.others.clone();
        globs.extend(self.by_name.get(name).into_iter().flatten());
        globs.sort_unstable();
        globs
    }
}
