//! What went into a bundle: its files, and its items with their bytes and their reasons.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::KeptItem;
use crate::bundle::emit::{Rendered, Unit};
use crate::bundle::graph::Origin;
use crate::bundle::load::{ItemId, ItemKind, Program};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{CrateId, Look, flatten, plain_text};
use crate::workspace::Workspace;

/// The files whose edits can change the bundle.
pub fn inputs(program: &Program<'_>, workspace: &Workspace, binary: CrateId) -> Vec<PathBuf> {
    let graph = program.graph;
    let mut crates = graph.closure(binary);
    crates.extend(
        crates
            .iter()
            .flat_map(|&krate| &graph[krate].dependencies)
            .map(|&(_, dependency)| dependency)
            .collect::<Vec<_>>(),
    );
    crates.sort_unstable();
    crates.dedup();
    crates.retain(|&krate| graph[krate].origin == Origin::Local);
    let mut files = vec![workspace.root.join("Cargo.toml")];
    for krate in crates.iter().map(|&krate| &graph[krate]) {
        files.push(krate.package.manifest_path.clone().into());
        files.extend(
            krate
                .package
                .targets
                .iter()
                .filter(|target| target.is_custom_build())
                .map(|script| script.src_path.clone().into()),
        );
        files.extend(program.host.dep_info(krate).files);
    }
    // Files under a cfg that is off here are unknown to Cargo.
    let read = program
        .sources
        .files()
        .iter()
        .map(|file| (file.krate, &file.path))
        .chain(
            program
                .sources
                .data_files
                .iter()
                .map(|(krate, path)| (*krate, path)),
        );
    files.extend(
        read.filter(|(krate, _)| crates.contains(krate))
            .map(|(_, path)| path.clone()),
    );
    files.retain(|file| !file.starts_with(&workspace.target_dir));
    files.sort();
    files.dedup();
    files
}

pub fn kept_items(
    program: &Program<'_>,
    binary: CrateId,
    selection: &Selection,
    unit: &Unit,
    rendered: &Rendered,
) -> Vec<KeptItem> {
    let mut weights: FxHashMap<ItemId, usize> = FxHashMap::default();
    unit.visit(|node| weights.extend(node.item.map(|item| (item, node.head.weight()))));
    let mut crate_weights: FxHashMap<CrateId, usize> = FxHashMap::default();
    for (&item, weight) in &weights {
        *crate_weights.entry(program[item].place.krate).or_default() += weight;
    }
    let mut crate_bytes: FxHashMap<_, _> = rendered.libraries.iter().copied().collect();
    crate_bytes.insert(
        binary,
        rendered.text.len() - crate_bytes.values().sum::<usize>(),
    );

    let mut items: Vec<_> = selection
        .items
        .keys()
        .copied()
        .filter(|&item| program[item].import().is_none())
        .collect();
    items.sort_unstable_by_key(|&item| {
        (
            program[item].place.krate != binary,
            program[item].place.krate,
            item,
        )
    });
    let numbers: FxHashMap<_, _> = items
        .iter()
        .enumerate()
        .map(|(number, &item)| (item, number))
        .collect();
    let describe = |&item: &ItemId| {
        let krate = program[item].place.krate;
        let causes = std::iter::successors(selection.items[&item], |cause| {
            selection.items.get(cause).copied().flatten()
        });
        let module = if program[item].module().is_some() {
            item
        } else {
            program[program[item].place.scope].module
        };
        let share = weights.get(&item).unwrap_or(&0) * crate_bytes.get(&krate).unwrap_or(&0);
        KeptItem {
            module: std::iter::once(program.graph[krate].name)
                .chain(program.tree.module_path(module))
                .map(String::from)
                .collect(),
            name: name(program, item),
            place: program.sources.place(program[item].span),
            bytes: share
                .checked_div(*crate_weights.get(&krate).unwrap_or(&0))
                .unwrap_or(0) as u64,
            kept_by: causes
                .take(selection.items.len())
                .find_map(|cause| numbers.get(&cause).copied().filter(|_| cause != item)),
        }
    };
    items.iter().map(describe).collect()
}

fn name(program: &Program<'_>, id: ItemId) -> String {
    let item = &program[id];
    let own = match item.kind {
        ItemKind::Use | ItemKind::Export(_) => "{use}".to_owned(),
        ItemKind::Module(_) => "{mod}".to_owned(),
        ItemKind::Macro(_) => format!("{}!", item.name),
        ItemKind::Call(_) | ItemKind::Opaque => format!("{}!(..)", item.name),
        ItemKind::Plain(Form::Foreign) => "{extern}".to_owned(),
        ItemKind::Plain(Form::Impl) => return format!("impl {}", impl_name(program, id, false)),
        _ => item.name.to_owned(),
    };
    match item.parent.map(|parent| (parent, program[parent].form())) {
        Some((parent, Some(Form::Impl))) => format!("{}::{own}", impl_name(program, parent, true)),
        Some((parent, Some(Form::Trait))) => format!("{}::{own}", program[parent].name),
        _ => own,
    }
}

/// `Type` or `Trait for Type`; as the start of a path, `<Type as Trait>`.
fn impl_name(program: &Program<'_>, id: ItemId, starts_path: bool) -> String {
    let tokens = flatten(&program[id].tokens, true);
    let header = outline::header_of(&tokens);
    let text = |tokens| {
        plain_text(tokens)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let self_type = text(header.self_type);
    match header.trait_path.map(text) {
        Some(trait_name) if starts_path => format!("<{self_type} as {trait_name}>"),
        Some(trait_name) => format!("{trait_name} for {self_type}"),
        None => self_type.split('<').next().unwrap_or_default().to_owned(),
    }
}
