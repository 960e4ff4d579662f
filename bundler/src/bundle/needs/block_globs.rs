//! Refuses a name that a glob in a block would give to a library, once that is a module of the bundle.

use super::references::References;
use crate::bundle::load::{Def, ItemId, Namespace, ScopeId};
use crate::bundle::syntax::{Look, Symbol, Token};

impl References<'_, '_> {
    /// In the bundle, a glob from the crate's own modules may also bring the name of a library. One in
    /// a block would then hide the module's own item of that name.
    pub(super) fn guard_against_glob(&mut self, first: &Token) {
        let (program, place, name) = (&mut *self.program, self.place, first.text());
        let outward = std::iter::successors(Some(place.scope), |&scope| program[scope].parent);
        let mut blocks = outward.take_while(|&scope| program[scope].is_block);
        let Some(block) = blocks.find(|&scope| !program[scope].globs.is_empty()) else {
            return;
        };
        let is_it = |id| program.is_library(id) && program.graph[id].name == name;
        let is_library =
            program.graph.ids().any(is_it) || program.graph[place.krate].dependency(name).is_some();
        let (Some(module), Some(outer), true) = (
            program[program[block].module].module(),
            program[block].parent,
            is_library,
        ) else {
            return;
        };
        let globs: Vec<_> = [block]
            .into_iter()
            .chain(blocks)
            .flat_map(|scope| program[scope].globs.clone())
            .collect();
        if program.lookup(block, name, Namespace::Type).is_final {
            return;
        }
        let own = program.by_path(outer, name, Namespace::Type, false);
        let is_other = |def: &Def| match *def {
            Def::Item(item) => program[item].parent.is_some(),
            Def::External { root, name } => root != name,
        };
        let mut owners = [self.locals.item]
            .into_iter()
            .chain(program[self.locals.item].parent);
        let is_parameter = owners.any(|owner| may_have_parameter(&program[owner].tokens, name));
        let has_other = is_parameter || own.defs.iter().any(is_other);
        let is_the_modules =
            !is_parameter && program.lookup(module, name, Namespace::Type).defs == own.defs;
        let is_from_own = |glob| {
            let target = program.import_target(glob, Namespace::Type);
            let around =
                std::iter::successors(Some(program[module].module), |&it| program[it].parent);
            // The library's import is private, so only these can pass it on.
            let may_have_it = |item: ItemId, scope: ScopeId| {
                !(is_the_modules && scope == module)
                    && (around.clone().any(|it| it == item) || !program[scope].globs.is_empty())
            };
            (target.items()).any(|item| {
                program[item]
                    .module()
                    .is_some_and(|scope| may_have_it(item, scope))
                    && program[item].place.krate == place.krate
            })
        };
        if has_other && globs.into_iter().any(is_from_own) {
            let remedy = match is_the_modules {
                true => format!("write `self::{name}`"),
                false => format!("give your `{name}` another name"),
            };
            self.findings.refuse(
                first.span,
                &format!("the glob in this block may bring the library `{name}` too; {remedy}"),
            );
        }
    }
}

/// Whether `name` stands alone between angle brackets, as no module can.
fn may_have_parameter(tokens: &[Token], name: Symbol) -> bool {
    let mut depth = 0;
    tokens.iter().enumerate().any(|(at, token)| {
        depth = (depth + token.angles()).max(0);
        let is_alone = tokens.is_any(at.wrapping_sub(1), &["<", ","]) && !tokens.is(at + 1, "::");
        (depth > 0 && is_alone && token.ident() == Some(name))
            || token
                .contents()
                .is_some_and(|inner| may_have_parameter(inner, name))
    })
}
