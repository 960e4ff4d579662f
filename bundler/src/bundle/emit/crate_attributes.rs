//! Shares the crates' inner attributes out between the bundle's root and the libraries' modules.

use anyhow::{Result, ensure};

use super::tidy::{rewrite_attributes, useful_part};
use crate::bundle::load::{
    Item, ItemId, Meta, Program, attributes_named, conditional, meta_name, metas, with_attributes,
};
use crate::bundle::syntax::{CrateId, string_value};

/// Attributes that work only on a whole crate and take the greatest value that any crate has, each with
/// the value of a crate that sets none.
const LIMITS: &[(&str, u64)] = &[("recursion_limit", 128), ("type_length_limit", 1 << 24)];

/// Attributes that mean on a module what they mean on a crate.
const FOR_MODULES: &[&str] = &["cfg", "allow", "expect", "warn", "no_implicit_prelude"];

/// Those of the solution, whose root is `root`, and what `libraries` need of the whole crate.
pub fn of_bundle(program: &mut Program<'_>, root: ItemId, libraries: &[CrateId]) -> Vec<Meta> {
    let own = with_attributes(&program[root].attributes, &[]);
    let own = rewrite_attributes(&own, &|meta| {
        useful_part(meta, false).filter(|meta| !matches!(name(meta), "crate_name" | "crate_type"))
    });
    let mut attributes: Vec<Meta> = metas(&own).collect();
    for &library in libraries {
        let root = program.root(library);
        for meta in &program[root].attributes {
            let is_same = |known: &Meta| meta_name(known) == name(meta);
            let is_enough = |known: &Meta| is_same(known) && limit(known) >= limit(meta);
            if default_of(meta).is_some() && !attributes.iter().any(is_enough) {
                attributes.retain(|known| !is_same(known));
                attributes.push(meta.clone());
            } else if name(meta) == "feature" && !attributes.contains(meta) {
                attributes.push(meta.clone());
            }
        }
    }
    if !libraries.is_empty() {
        attributes.retain(|meta| {
            limit(meta)
                .zip(default_of(meta))
                .is_none_or(|(own, usual)| own > usual)
        });
    }
    let links_std = |krate: &CrateId| {
        (program.loaded(*krate))
            .is_some_and(|it| !program[it.root].is_no_std() || it.declares("std"))
    };
    if libraries
        .iter()
        .chain([&program[root].place.krate])
        .any(links_std)
    {
        attributes.retain(|meta| name(meta) != "no_std");
    }
    attributes
}

/// Refuses an attribute of the solution that would take the prelude from a library too.
pub fn check_prelude(program: &mut Program<'_>, root: ItemId, libraries: &[CrateId]) -> Result<()> {
    let place = |item: &Item| {
        let mut found = attributes_named(&item.attributes, "no_implicit_prelude");
        found.next().map(|(_, meta)| meta[0].span)
    };
    let Some(span) = place(&program[root]) else {
        return Ok(());
    };
    for &library in libraries {
        let theirs = program.root(library);
        ensure!(
            place(&program[theirs]).is_some(),
            "{}: in one file, `#![no_implicit_prelude]` would take the prelude from `{}` too; remove it",
            program.sources.place(span),
            program.graph[library].name
        );
    }
    Ok(())
}

/// Those of a library's that its module carries.
pub fn of_module(attributes: &[Meta]) -> Vec<Meta> {
    let applies = |meta: &&Meta| FOR_MODULES.contains(&name(meta));
    attributes.iter().filter(applies).cloned().collect()
}

fn name(meta: &Meta) -> &'static str {
    meta_name(conditional(meta).1)
}

fn default_of(meta: &Meta) -> Option<u64> {
    let known = LIMITS.iter().find(|(own, _)| *own == name(meta));
    known.map(|&(_, value)| value)
}

fn limit(meta: &Meta) -> Option<u64> {
    string_value(meta.get(2)?)?.parse().ok()
}
