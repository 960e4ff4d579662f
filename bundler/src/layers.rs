//! Holds the imports of this crate to the layers that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

type Module = Vec<String>;

/// The modules of a folder, each of which may use only those before it.
const ORDERS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "support",
            "workspace",
            "problem",
            "bundle",
            "judge",
            "contest",
            "session",
            "cli",
        ],
    ),
    (
        "bundle",
        &[
            "syntax", "rustc", "graph", "load", "needs", "shake", "emit", "refine",
        ],
    ),
];

/// What the lowest layer does without: it has no files and no processes.
const NOT_IN_SYNTAX: &[&str] = &["std::fs", "std::process", "crate::support::files"];

/// What only `cli/` may use.
const PRINTING: &[&str] = &["println", "eprint", "eprintln"];

/// Every path that a file imports or writes out, with `self` and `super` resolved.
#[derive(Default)]
struct Paths {
    module: Module,
    found: Vec<Module>,
}

impl Paths {
    fn add(&mut self, path: &[String]) {
        let steps = path.iter().take_while(|word| *word == "super").count();
        self.found.push(match path {
            [first, rest @ ..] if first == "self" => [&self.module, rest].concat(),
            _ if steps > 0 => [&self.module[..self.module.len() - steps], &path[steps..]].concat(),
            _ => path.to_vec(),
        });
    }

    fn add_tree(&mut self, before: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(leaf) => self.add(&with(&leaf.ident)),
            syn::UseTree::Rename(leaf) => self.add(&with(&leaf.ident)),
            syn::UseTree::Glob(_) => self.add(before),
            syn::UseTree::Group(group) => group
                .items
                .iter()
                .for_each(|tree| self.add_tree(before, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        self.add_tree(&[], tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let words: Vec<_> = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect();
        self.add(&words);
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// Only tests are modules without a file.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// The paths of each module, by its own path from `crate`, and the modules that are folders.
#[derive(Default)]
struct Crate {
    paths: BTreeMap<Module, Vec<Module>>,
    folders: BTreeSet<Module>,
}

impl Crate {
    fn read() -> Self {
        let mut all = Self::default();
        all.add_folder(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            &["crate".to_owned()],
        );
        all
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        self.folders.insert(module.to_vec());
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let child = [module, std::slice::from_ref(&name)].concat();
            if path.is_dir() && path.join("mod.rs").exists() {
                self.add_folder(&path, &child);
            } else if path.extension().is_some_and(|ending| ending == "rs") && name != "main" {
                let is_own = name == "mod" || name == "lib";
                self.add_file(
                    if is_own { module } else { &child },
                    &fs::read_to_string(path).unwrap(),
                );
            }
        }
    }

    fn add_file(&mut self, module: &[String], text: &str) {
        let mut paths = Paths {
            module: module.to_vec(),
            found: Vec::new(),
        };
        paths.visit_file(&syn::parse_file(text).unwrap());
        self.paths.insert(module.to_vec(), paths.found);
    }

    /// The module of `folder` that `path` leads into, also through one of the folder's own imports.
    fn child<'c>(&'c self, folder: &[String], path: &'c [String]) -> Option<&'c str> {
        let is_child = |name: &&String| {
            self.paths
                .contains_key(&[folder, &[(*name).clone()]].concat())
        };
        let name = path.strip_prefix(folder)?.first()?;
        let imports = self.paths[folder]
            .iter()
            .filter(|import| import.last() == Some(name));
        let mut candidates = [name].into_iter().chain(imports.map(|import| &import[0]));
        candidates.find(is_child).map(String::as_str)
    }

    /// Each pair of modules of `folder` of which the first uses the second.
    fn uses(&self, folder: &[String]) -> BTreeSet<(&str, &str)> {
        let mut pairs = BTreeSet::new();
        for (module, paths) in &self.paths {
            if let Some(user) = module.strip_prefix(folder).and_then(<[String]>::first) {
                let used = paths.iter().filter_map(|path| self.child(folder, path));
                pairs.extend(
                    used.filter(|used| used != user)
                        .map(|used| (user.as_str(), used)),
                );
            }
        }
        pairs
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for folder in &self.folders {
            let name = folder[1..].join("/");
            let mut uses = self.uses(folder);
            if let Some((_, order)) = ORDERS.iter().find(|(own, _)| *own == name) {
                // What is not listed stands above all that is.
                let rank = |module| {
                    order
                        .iter()
                        .position(|own| *own == module)
                        .unwrap_or(order.len())
                };
                let upward = uses.iter().filter(|(user, used)| rank(*user) < rank(*used));
                faults.extend(upward.map(|(user, used)| format!("{name}/{user} uses {used}")));
            }
            // What uses nothing, or is used by nothing, is in no circle.
            while let Some(&end) = uses.iter().find(|(user, used)| {
                uses.iter().all(|(other, _)| other != used)
                    || uses.iter().all(|(_, other)| other != user)
            }) {
                uses.remove(&end);
            }
            let is_folder = |child: &str| {
                self.folders
                    .contains(&[folder, &[child.to_owned()][..]].concat())
            };
            // The files of one job may share a type's methods, but a folder is a boundary.
            if uses
                .iter()
                .any(|(user, used)| is_folder(user) && is_folder(used))
            {
                faults.push(format!("a circle in {name}/: {uses:?}"));
            }
        }
        for (module, paths) in self
            .paths
            .iter()
            .filter(|(module, _)| module.iter().any(|name| name == "syntax"))
        {
            let spelled = paths.iter().map(|path| path.join("::"));
            let barred =
                spelled.filter(|path| NOT_IN_SYNTAX.iter().any(|start| path.starts_with(start)));
            faults.extend(barred.map(|path| format!("{} uses {path}", module[1..].join("/"))));
        }
        for (module, paths) in &self.paths {
            let prints = |path: &Module| matches!(&path[..], [name] if PRINTING.contains(&&**name));
            if module.get(1).is_some_and(|layer| layer != "cli") && paths.iter().any(prints) {
                faults.push(format!("{} prints", module[1..].join("/")));
            }
        }
        faults
    }
}

#[test]
fn imports_point_one_way() {
    let mut all = Crate::read();
    assert_eq!(all.faults(), [""; 0]);

    let stray = ["crate", "bundle", "syntax", "stray"].map(String::from);
    all.add_file(
        &stray,
        "use crate::bundle::Bundle; fn f() { std::fs::read(super::super::load::X); println!(); }",
    );
    let faults = all.faults();
    assert_eq!(
        faults[..2],
        ["bundle/syntax uses load", "bundle/syntax uses refine"]
    );
    assert!(faults[2].starts_with("a circle in bundle/"), "{faults:?}");
    assert_eq!(
        faults[3..],
        [
            "bundle/syntax/stray uses std::fs::read",
            "bundle/syntax/stray prints"
        ]
    );
}
