//! Writes imports as they have to be in the bundle.

use super::Alias;
use super::need::Target;
use crate::bundle::graph::Role;
use crate::bundle::load::{
    Cfg, Def, Extern, Found, Import, ItemId, ItemKind, Namespace, Path, Program, with_attributes,
};
use crate::bundle::syntax::{Delimiter, Gap, Kind, Symbol, Token, intern, with_commas};

/// `use ...;` for all of `imports`.
pub fn declaration(imports: &[Import]) -> Vec<Token> {
    let mut tree = branches(&imports.iter().collect::<Vec<_>>(), 0);
    tree[0].gap = Gap::Space;
    [vec![Token::keyword("use")], tree, vec![Token::punct(";")]].concat()
}

/// The tree for `imports`, whose first `depth` segments are the same and already written.
fn branches(imports: &[&Import], depth: usize) -> Vec<Token> {
    let mut groups: Vec<Vec<&Import>> = Vec::new();
    for &import in imports {
        let goes_on = |import: &Import| {
            import.path.segments.len() > depth + 1
                || (import.path.segments.len() > depth && (import.name.is_none() || import.is_self))
        };
        let shares = |other: &Import| {
            goes_on(import)
                && goes_on(other)
                && other.path.is_global == import.path.is_global
                && other.path.segments[depth] == import.path.segments[depth]
        };
        match groups.iter_mut().find(|group| shares(group[0])) {
            Some(group) => group.push(import),
            None => groups.push(vec![import]),
        }
    }
    let mut written: Vec<_> = groups.iter().map(|group| branch(group, depth)).collect();
    if written.len() == 1 && !written[0][0].is("self") || (written.len() == 1 && depth == 0) {
        return written.remove(0);
    }
    written
        .iter_mut()
        .skip(1)
        .for_each(|branch| branch[0].gap = Gap::Space);
    vec![Token::delimited(Delimiter::Brace, with_commas(written))]
}

fn branch(group: &[&Import], depth: usize) -> Vec<Token> {
    let Import {
        path,
        name,
        is_self,
    } = group[0];
    let mut tokens: Vec<_> = (depth == 0 && path.is_global)
        .then(|| Token::punct("::"))
        .into_iter()
        .collect();
    let segment = path
        .segments
        .get(depth)
        .map(|segment| segment.clone().after(Gap::None));
    let is_last = depth + 1 == path.segments.len() && name.is_some() && !is_self;
    match (segment, name) {
        (Some(segment), _) if !is_last => {
            tokens.extend([segment, Token::punct("::")]);
            tokens.extend(branches(group, depth + 1));
        }
        (_, None) => tokens.push(Token::punct("*")),
        (segment, Some(name)) => {
            tokens.push(segment.unwrap_or_else(|| Token::keyword("self").after(Gap::None)));
            if path.segments.last().and_then(Token::ident) != Some(name) {
                tokens.extend([
                    Token::keyword("as"),
                    if *name == "_" {
                        Token::keyword("_")
                    } else {
                        Token::ident_named(name)
                    },
                ]);
            }
        }
    }
    tokens
}

/// The name of a library's exported macro among all others, in the bundle's root.
pub fn exported_name(program: &Program<'_>, definition: ItemId) -> Symbol {
    let (graph, item) = (program.graph, &program[definition]);
    let krate = &graph[item.place.krate];
    let namesakes = graph
        .ids()
        .filter(|&other| {
            other < item.place.krate
                && graph[other].role == Role::Library
                && graph[other].name == krate.name
        })
        .count();
    let number = if namesakes == 0 {
        String::new()
    } else {
        (namesakes + 1).to_string()
    };
    intern(&format!("__{}{number}_{}", krate.name, item.name))
}

pub fn exported_path(program: &Program<'_>, definition: ItemId) -> Path {
    Path {
        is_global: false,
        segments: vec![
            Token::keyword("crate"),
            Token::ident_named(exported_name(program, definition)),
        ],
    }
}

fn crate_path(program: &Program<'_>, target: Extern) -> Path {
    match target {
        Extern::Crate(krate) => Path {
            is_global: false,
            segments: vec![program.root_token(krate)],
        },
        Extern::External(name) => Path {
            is_global: true,
            segments: vec![Token::ident_named(name)],
        },
    }
}

/// The import for `aliases`, which differ only in which definition an open cfg chooses.
pub fn alias_declaration(program: &Program<'_>, aliases: &[Alias]) -> Vec<Token> {
    let condition = |alias: &Alias| match alias.target {
        Target::Macro(definition) => program[definition].condition.clone(),
        Target::Crate(Extern::Crate(krate)) => program
            .loaded(krate)
            .map_or(Cfg::TRUE, |loaded| program[loaded.root].condition.clone()),
        Target::Crate(Extern::External(_)) => Cfg::TRUE,
    };
    let path = match aliases[0].target {
        Target::Crate(target) => crate_path(program, target),
        Target::Macro(definition) => exported_path(program, definition),
    };
    let is_self = is_library_root(program, &path);
    let cfgs: Vec<_> = Cfg::any(aliases.iter().map(condition))
        .meta()
        .into_iter()
        .collect();
    with_attributes(
        &cfgs,
        &declaration(&[Import {
            path,
            name: Some(aliases[0].name),
            is_self,
        }]),
    )
}

/// Such a path is imported as `{self}`, which leaves out a function of the solution's that has
/// the same name.
pub fn is_library_root(program: &Program<'_>, path: &Path) -> bool {
    matches!(path.segments[..], [Token { kind: Kind::Root(krate, _), .. }] if program.is_library(krate))
}

/// An import among items, with a start that the bundle can resolve.
pub fn relocated(program: &mut Program<'_>, id: ItemId) -> Option<Import> {
    let mut import = Import::clone(program[id].import()?);
    let as_type = program.import_target(id, Namespace::Type);
    let as_macro = program.import_target(id, Namespace::Macro);
    let exported = as_macro
        .items()
        .find(|&item| as_macro.is_textual && program[item].export().is_some());
    if let Some((name, target)) = as_type
        .prelude
        .filter(|&(name, target)| target != Extern::External(name))
    {
        let is_std = matches!((name, target), ("std" | "core", Extern::External(_)));
        if !is_std {
            let start = crate_path(program, target);
            import.path.is_global = start.is_global;
            import.path.segments.splice(..1, start.segments);
        }
    } else if let Some(definition) = exported.filter(|_| import.path.segments.len() == 1) {
        import.path = exported_path(program, definition);
    }
    import.is_self |= import.name.is_some() && is_library_root(program, &import.path);
    Some(import)
}

/// Whether `found` is something that only ran while bundling.
pub fn is_procedural(program: &Program<'_>, found: &Found) -> bool {
    let is_procedural = |def: &Def| match *def {
        Def::Item(item) => {
            matches!(program[item].kind, ItemKind::ProcMacro(_))
                || program.graph[program[item].place.krate].role == Role::ProcMacro
        }
        Def::External { .. } => false,
    };
    !found.defs.is_empty() && found.defs.iter().all(is_procedural)
}

/// Whether `binding` is an import straight from a crate of procedural macros. That is told without
/// following it, which would start the macro server.
pub fn leads_to_procedural(program: &Program<'_>, binding: ItemId) -> bool {
    let item = &program[binding];
    let first = item.import().and_then(|it| it.path.segments.first());
    let start = first.and_then(|first| match first.kind {
        Kind::Root(krate, _) => Some(Extern::Crate(krate)),
        _ => program.extern_name(item.place.krate, first.text()),
    });
    // A module of the same name goes first.
    let is_hidden = first.is_some_and(|it| program[item.place.scope].names.contains_key(it.text()));
    matches!(start, Some(Extern::Crate(krate)) if program.graph[krate].role == Role::ProcMacro)
        && !is_hidden
}

/// Whether an import brings procedural macros and nothing else.
pub fn is_spent(program: &mut Program<'_>, import: ItemId) -> bool {
    let targets = Namespace::ALL.map(|namespace| program.import_target(import, namespace));
    targets.iter().any(|found| is_procedural(program, found))
        && targets
            .iter()
            .all(|found| found.defs.is_empty() || is_procedural(program, found))
}
