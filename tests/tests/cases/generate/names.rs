//! Modules, and the ways in which code can name an item.

use std::collections::BTreeSet;

use super::{CRATES, Generator};

const MODULES: [&str; 4] = ["math", "util", "inner", "prelude"];

pub type ModuleId = usize;
pub type ItemId = usize;

/// The module that code is written in; `None` in an exported macro, which is called anywhere.
pub type Site = Option<ModuleId>;

#[derive(Default)]
pub struct Module {
    pub name: &'static str,
    pub parent: Option<ModuleId>,
    pub text: String,
    krate: usize,
    /// Names that are defined here, imported, or relied on to come through the glob.
    taken: BTreeSet<String>,
    /// A second glob could make a name ambiguous.
    has_glob: bool,
}

pub struct Item {
    pub krate: usize,
    /// Where it is defined, and where it is re-exported.
    routes: Vec<(ModuleId, String)>,
}

impl Generator {
    /// Adds a crate's root, which is returned, and some modules below it.
    pub(super) fn add_modules(&mut self) -> ModuleId {
        let (root, krate) = (self.modules.len(), self.krate);
        self.modules.push(Module {
            krate,
            ..Module::default()
        });
        for _ in 0..5 {
            let (parent, name) = (
                self.random.usize(root..self.modules.len()),
                self.pick(&MODULES),
            );
            if self.claim(parent, name) {
                self.modules.push(Module {
                    name,
                    parent: Some(parent),
                    krate,
                    ..Module::default()
                });
            }
        }
        root
    }

    pub(super) fn root(&self, module: ModuleId) -> ModuleId {
        (self.modules[module].parent).map_or(module, |parent| self.root(parent))
    }

    fn claim(&mut self, module: ModuleId, name: &str) -> bool {
        self.modules[module].taken.insert(name.to_owned())
    }

    /// A name for a new item of `module`: one of `pool` if that is still free there.
    pub(super) fn name(&mut self, module: ModuleId, pool: &[&str]) -> String {
        let name = self.pick(pool);
        if self.claim(module, name) {
            name.to_owned()
        } else {
            self.unique(name)
        }
    }

    /// Lets later code use an item.
    pub(super) fn publish(&mut self, module: ModuleId, name: &str) -> ItemId {
        self.claim(module, name);
        self.items.push(Item {
            krate: self.krate,
            routes: vec![(module, name.to_owned())],
        });
        self.items.len() - 1
    }

    pub(super) fn add_route(&mut self, item: ItemId, module: ModuleId, name: String) {
        self.claim(module, &name);
        self.items[item].routes.push((module, name));
    }

    fn module_path(&mut self, site: Site, module: ModuleId) -> String {
        let Module {
            name,
            parent,
            krate,
            ..
        } = self.modules[module];
        if site == Some(module) && self.random.bool() {
            return "self".to_owned();
        }
        if site.is_some_and(|site| self.modules[site].parent == Some(module)) && self.random.bool()
        {
            return "super".to_owned();
        }
        match (parent, site) {
            (Some(parent), _) => format!("{}::{name}", self.module_path(site, parent)),
            _ if krate != self.krate => format!("{}{}", self.pick(&["", "::"]), CRATES[krate]),
            (None, Some(_)) => "crate".to_owned(),
            (None, None) => "$crate".to_owned(),
        }
    }

    /// A module that offers `item`, its path, and the item's name there.
    pub(super) fn route(&mut self, site: Site, item: ItemId) -> (ModuleId, String, String) {
        let (module, name) = self.pick(&self.items[item].routes.clone());
        (module, self.module_path(site, module), name)
    }

    pub(super) fn path(&mut self, site: Site, item: ItemId) -> String {
        let (_, path, name) = self.route(site, item);
        format!("{path}::{name}")
    }

    /// Imports `item` into `module`, perhaps for others too, and returns its name there.
    pub(super) fn import(&mut self, module: ModuleId, item: ItemId) -> String {
        let (source, path, mut name) = self.route(Some(module), item);
        let tree = if !self.claim(module, &name) {
            let alias = self.unique(&name);
            format!(
                "{{{} as {alias}}}",
                std::mem::replace(&mut name, alias.clone())
            )
        } else if source != module && !self.modules[module].has_glob && self.random.bool() {
            self.modules[module].has_glob = true;
            "*".to_owned()
        } else {
            name.clone()
        };
        let visibility = self.pick(&["", "pub(crate) ", "pub ", "pub "]);
        self.write(module, format!("{visibility}use {path}::{tree};"));
        if visibility == "pub " {
            self.add_route(item, module, name.clone());
        }
        name
    }

    /// A path to `item`, or a name under which it is now imported.
    pub(super) fn mention(&mut self, site: Site, item: ItemId) -> String {
        match site {
            Some(module) if self.random.bool() => self.import(module, item),
            _ => self.path(site, item),
        }
    }
}
