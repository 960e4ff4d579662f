//! Chooses the module that each library becomes.

use rustc_hash::FxHashMap;

use crate::bundle::graph::Role;
use crate::bundle::load::{Def, Extern, ItemId, Namespace, Program, STANDARD_CRATES};
use crate::bundle::syntax::{CrateId, PRIMITIVES, Symbol, intern, standard};

/// A library keeps the name that the solution knows it by, or its own, unless the solution's
/// `modules` would then see it in place of something else.
pub fn module_names(
    program: &mut Program<'_>,
    binary: CrateId,
    libraries: &[CrateId],
    modules: &[ItemId],
) -> FxHashMap<CrateId, Symbol> {
    let graph = program.graph;
    let mut names = FxHashMap::default();
    for &library in libraries {
        let direct = graph[binary]
            .dependencies
            .iter()
            .find(|&&(_, dependency)| dependency == library);
        let wanted = direct.map_or(graph[library].name, |&(name, _)| name);
        let root = program.root(library);
        let mut is_free = |name: Symbol| {
            let mut is_hidden = |&module: &ItemId| {
                let scope = program[module].module().filter(|&scope| {
                    program[scope].parent.is_none() || !program[scope].globs.is_empty()
                });
                scope.is_some_and(|scope| {
                    let found = program.lookup(scope, name, Namespace::Type);
                    // After `use std::*`, the solution's `cmp` is std's, if it is no crate of its own.
                    let is_mentioned = || {
                        program
                            .sources
                            .files()
                            .iter()
                            .any(|file| file.krate == binary && file.text.contains(name))
                    };
                    // Only an import of the crate's own name can give way to its module.
                    let mut bindings = program[scope].names.get(name).into_iter().flatten();
                    let is_imported_from_afar = program[scope].parent.is_none()
                        && bindings.any(|&item| {
                            program[item]
                                .import()
                                .is_some_and(|import| import.path.segments.len() > 1)
                        });
                    is_imported_from_afar
                        || found.defs.iter().any(|&def| def != Def::Item(root))
                        || (found.unseen_glob.is_some()
                            && (direct.is_none() || standard::MODULES.contains(&name))
                            && is_mentioned())
                })
            };
            let is_taken = modules.iter().any(&mut is_hidden)
                || names.values().any(|&taken| taken == name)
                || STANDARD_CRATES.contains(&name)
                || PRIMITIVES.contains(&name)
                || graph.ids().any(|other| {
                    graph[other].role == Role::Preinstalled && graph[other].name == name
                });
            !is_taken
                && program
                    .extern_name(binary, name)
                    .is_none_or(|meaning| meaning == Extern::Crate(library))
        };
        let mut name = wanted;
        let mut number = 1;
        while !is_free(name) {
            number += 1;
            name = intern(&format!("{wanted}_{number}"));
        }
        names.insert(library, name);
    }
    names
}
