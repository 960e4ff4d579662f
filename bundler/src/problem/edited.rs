//! Which problem is being worked on.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use proc_macro2::TokenStream;

use super::{Catalog, roles};
use crate::support::files;
use crate::workspace::Binary;

pub const DEFAULT_TEMPLATE: &str = include_str!("template.rs.txt");

/// Files that are written this close together, as by a checkout, tell of no order.
const AT_ONCE: Duration = Duration::from_millis(50);
/// Those of cases and of `problem.toml`. Any other file among the cases may be a tool's.
const CASE_ENDINGS: [&str; 6] = ["in", "out", "ans", "a", "txt", "toml"];

/// The problem of `programs` whose own files were edited last. One that is still the template
/// does not count.
pub fn last<'a>(catalog: &'a Catalog, programs: &[&'a Binary]) -> Option<&'a Binary> {
    let counts = |binary: &'a Binary| {
        !is_untouched(catalog, binary) && !roles::problems_among(catalog, vec![binary]).is_empty()
    };
    let (latest, time) = by_sources(programs)
        .into_iter()
        .find(|(binary, _)| counts(binary))?;
    let has_newer_cases = |binary: &&Binary| has_case_after(&catalog.fixtures_of(binary), time, 2);
    let mut newer = programs
        .iter()
        .copied()
        .filter(has_newer_cases)
        .filter(|binary| counts(binary));
    // New cases in several problems come from a download or a checkout, and not from an edit.
    Some(match (newer.next(), newer.next()) {
        (Some(only), None) => only,
        _ => latest,
    })
}

/// The one of `candidates` that is being worked on, if that is clear.
pub fn among<'a>(catalog: &'a Catalog, candidates: &[&'a Binary]) -> Option<&'a Binary> {
    let programs = catalog.workspace.chosen_programs().ok()?;
    let last = last(catalog, &programs).filter(|last| candidates.contains(last))?;
    let mut times = by_sources(candidates);
    times.retain(|(binary, _)| !is_untouched(catalog, binary));
    match times[..] {
        [(_, first), (_, second), ..] if first < second + AT_ONCE => None,
        _ => Some(last),
    }
}

/// Each program with the time at which a source of its own was last saved, the latest first. A
/// module that several share is none's own.
pub fn by_sources<'a>(programs: &[&'a Binary]) -> Vec<(&'a Binary, SystemTime)> {
    let sources: Vec<_> = programs
        .iter()
        .map(|binary| sources(&binary.source))
        .collect();
    let mut users = HashMap::<_, usize>::new();
    for path in sources.iter().flatten() {
        *users.entry(path).or_default() += 1;
    }
    let mut times = Vec::new();
    for (&binary, sources) in programs.iter().zip(&sources).rev() {
        let own = sources
            .iter()
            .filter(|path| **path == binary.source || users[path] == 1);
        let time = own.filter_map(|path| saved(path)).max();
        times.push((binary, time.unwrap_or(SystemTime::UNIX_EPOCH)));
    }
    times.sort_by_key(|&(_, time)| Reverse(time));
    times
}

/// The root of a crate, and the files that it names as modules or includes, directly or not. It
/// runs for every program of a workspace, so it goes by the words alone.
pub fn sources(root: &Path) -> Vec<PathBuf> {
    let (mut found, mut done) = (vec![root.to_owned()], 0);
    while let Some(file) = found.get(done).cloned() {
        done += 1;
        let is_rust = file.extension().is_some_and(|end| end == "rs");
        let text = is_rust
            .then(|| fs::read_to_string(&file).ok())
            .flatten()
            .unwrap_or_default();
        let folders = [file.with_extension(""), file.with_file_name("")];
        let named = named_files(&text).filter_map(|name| {
            let mut paths = folders.iter().map(|folder| folder.join(&name));
            dunce::canonicalize(paths.find(|path| path.is_file())?).ok()
        });
        for path in named {
            if !found.contains(&path) {
                found.push(path);
            }
        }
    }
    found
}

/// Each path that `text` may mean by `mod name;`, `#[path = ".."]` or an `include`.
fn named_files(text: &str) -> impl Iterator<Item = String> {
    let after = |word| text.split(word).skip(1);
    let modules = after("mod ").filter_map(|rest| {
        let rest = rest.trim_start().trim_start_matches("r#");
        let (name, rest) =
            rest.split_at(rest.find(|letter| !unicode_ident::is_xid_continue(letter))?);
        rest.trim_start().starts_with(';').then_some(name)
    });
    let modules = modules.flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]);
    let marks = ["#[path", "include!", "include_str!", "include_bytes!"];
    let quoted = marks
        .into_iter()
        .flat_map(after)
        .filter_map(|rest| rest.split('"').nth(1));
    modules.chain(quoted.map(String::from))
}

fn saved(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn has_case_after(folder: &Path, time: SystemTime, depth: usize) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| {
        let path = entry.path();
        let is_newer = match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            true => depth > 1 && has_case_after(&path, time, depth - 1),
            false => {
                path.extension()
                    .is_some_and(|end| CASE_ENDINGS.iter().any(|own| end == *own))
                    && saved(&path) > Some(time + AT_ONCE)
            }
        };
        is_newer && !files::is_litter(&path)
    })
}

/// Whether its code is that of the template, as `new` and `listen` leave it.
fn is_untouched(catalog: &Catalog, binary: &Binary) -> bool {
    let code_in = |path: &Path| code(&files::read_text(path).ok()??);
    let template = match &catalog.layout_of(binary).template {
        Some(path) => code_in(path),
        None => code(DEFAULT_TEMPLATE),
    };
    template.is_some() && template == code_in(&binary.source)
}

/// `text` without its comments, in which a template has its placeholders.
fn code(text: &str) -> Option<String> {
    let plain = text
        .replace("//!", "//")
        .replace("///", "// ")
        .replace("/*!", "/*")
        .replace("/**", "/* *");
    Some(plain.parse::<TokenStream>().ok()?.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_template_has_the_templates_code() {
        let template = code("//! {title}\n/** {url} */ fn main() { /* {index} */ }");
        assert_eq!(template, code("// A\n\n//! A. Sum\r\nfn main() {}"));
        assert_ne!(template, code("fn main() { 1; }"));
    }

    #[test]
    fn a_programs_sources_are_those_that_it_names() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let files = [
            (
                "a.rs",
                "pub mod solve ;\nmod inline {}\n#[path = \"x/y.rs\"] mod z;",
            ),
            (
                "solve.rs",
                "mod part; const T: &str = include_str!(\"table.txt\");",
            ),
            ("x/y.rs", "#[path = \"../a.rs\"] mod again;"),
            ("solve/part/mod.rs", ""),
            ("table.txt", "mod inline;"),
            ("inline.rs", ""),
        ];
        for (name, text) in files {
            files::create_new(&root.join(name), text.as_bytes()).unwrap();
        }
        let own = files[..5].iter().map(|(name, _)| root.join(name));
        assert_eq!(sources(&root.join("a.rs")), Vec::from_iter(own));
    }
}
