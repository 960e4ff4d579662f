//! Gives a module of a newer edition the traits that the bundle's prelude lacks.

use super::Node;
use crate::bundle::load::{ItemId, ItemKind, Namespace, Program};
use crate::bundle::needs::Linker;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::Token;
use crate::bundle::syntax::edition::lost_prelude;

/// The imports that `module` needs beside `body`.
pub fn imports(
    program: &mut Program<'_>,
    linker: &mut Linker,
    selection: &Selection,
    module: ItemId,
    body: &[Node],
) -> Vec<Node> {
    let own = program.graph[program[module].place.krate].edition;
    let mut lost: Vec<_> = lost_prelude(own, program.edition).collect();
    let Some(scope) = program[module].module().filter(|_| !lost.is_empty()) else {
        return Vec::new();
    };
    let mut code = expanded_code(program, linker, selection, module);
    let items = body.iter().filter(|node| !node.is_module);
    code.extend(items.flat_map(Node::tokens));
    lost.retain(|lost| lost.may_be_used_in(&code));
    let imports = lost.into_iter().rev().filter_map(|lost| {
        let known = program.lookup(scope, lost.name, Namespace::Type);
        let is_stds = known.is_final && !known.defs.is_empty() && known.items().next().is_none();
        (!is_stds).then(|| Node::leaf(None, lost.import(known.defs.is_empty())))
    });
    imports.collect()
}

/// The kept code in `module` itself, with its macro calls expanded.
fn expanded_code(
    program: &mut Program<'_>,
    linker: &mut Linker,
    selection: &Selection,
    module: ItemId,
) -> Vec<Token> {
    let mut code = Vec::new();
    for id in program.tree.descendants(module) {
        let item = &program[id];
        if selection.has(id)
            && matches!(item.kind, ItemKind::Plain(_) | ItemKind::Opaque)
            && program[item.place.scope].module == module
        {
            let linked = linker.link(program, id, selection.part(id));
            code.extend(linked.calls.expanded(&linked.tokens));
        }
    }
    code
}
