//! Crates and modules: which file each one is in.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::{Collector, Site};
use crate::bundle::graph::Role;
use crate::bundle::load::attributes::{condition_of, inner_attributes_end};
use crate::bundle::load::program::LoadedCrate;
use crate::bundle::load::{
    Cfg, Host, Item, ItemId, ItemKind, MacroScope, Place, Program, attributes_named, conditional,
    meta_name,
};
use crate::bundle::syntax::{CrateId, Delimiter, Symbol, Token, string_value};

/// Where a module's `mod name;` declarations look for files.
#[derive(Debug)]
pub struct Folder {
    /// What `#[path]` is relative to.
    path: PathBuf,
    /// In `name.rs`, children are in the subfolder `name`.
    subfolder: Option<Symbol>,
    /// The files being read, outermost first.
    open_files: Vec<PathBuf>,
}

impl Folder {
    fn children(&self) -> PathBuf {
        self.subfolder
            .map_or_else(|| self.path.clone(), |name| self.path.join(name))
    }

    /// The folder for the contents of `file`.
    pub fn enter(
        &self,
        host: &dyn Host,
        file: &Path,
        subfolder: Option<Symbol>,
    ) -> Result<Rc<Self>> {
        let is_open = |open: &PathBuf| {
            open.file_name() == file.file_name()
                && host
                    .real_file(open)
                    .is_some_and(|open| host.real_file(file) == Some(open))
        };
        ensure!(
            !self.open_files.iter().any(is_open),
            "{} includes itself",
            file.display()
        );
        let open_files = self
            .open_files
            .iter()
            .cloned()
            .chain([file.to_owned()])
            .collect();
        Ok(Rc::new(Self {
            path: file.parent().unwrap_or(file).to_owned(),
            subfolder,
            open_files,
        }))
    }
}

impl Program<'_> {
    /// A crate's root module, read now if this is the first use.
    pub fn root(&mut self, krate: CrateId) -> ItemId {
        match self.loaded(krate) {
            Some(loaded) => loaded.root,
            None => Collector::new(self).load_crate(krate),
        }
    }
}

impl Collector<'_, '_> {
    fn load_crate(mut self, krate: CrateId) -> ItemId {
        let place = Place {
            krate,
            scope: self.program.tree.next_scope(),
            macros: MacroScope::default(),
        };
        let info = &self.program.graph[krate];
        let (root, _) = self
            .program
            .tree
            .add_module(Item::new(ItemKind::Use, info.name, place), None);
        self.program.crates.insert(
            krate,
            LoadedCrate {
                root,
                prelude: FxHashMap::default(),
                macro_use: Vec::new(),
            },
        );
        let folder = info
            .root_file
            .parent()
            .unwrap_or(&info.root_file)
            .to_owned();
        let folder = Rc::new(Folder {
            path: folder,
            subfolder: None,
            open_files: vec![info.root_file.clone()],
        });
        let mut site = Site {
            place,
            parent: root,
            holder: root,
            origin: None,
            folder,
            condition: Cfg::TRUE,
            inherited: Cfg::TRUE,
            depth: 0,
        };
        let loaded = if info.role == Role::ProcMacro {
            self.list_procedural(&site)
        } else {
            self.program
                .sources
                .read_tokens(krate, &info.root_file)
                .map(|tokens| self.collect_root(&mut site, &tokens))
        };
        if let Err(error) = loaded {
            self.add_broken(
                &site,
                "",
                &[],
                format!("cannot load `{}`: {error:#}", info.name),
            );
        }
        self.expand_deferred(krate);
        root
    }

    fn collect_root(&mut self, site: &mut Site, tokens: &[Token]) {
        self.program[site.parent].file = self.program.sources.latest();
        let items = inner_attributes_end(tokens);
        if let Some(attributes) = self
            .program
            .settler(site.place.krate)
            .attributes(&tokens[..items])
        {
            site.condition = condition_of(&attributes);
            self.program[site.parent].condition = site.condition.clone();
            self.program[site.parent].attributes = attributes;
            self.collect(site, &tokens[items..]);
        }
    }

    /// Adds a module once for each file that an open `cfg_attr` may choose for it.
    pub(super) fn collect_module(&mut self, site: &mut Site, mut item: Item) {
        let Some(body) = item.tokens.pop() else {
            return;
        };
        let (paths, others): (Vec<_>, _) = item
            .attributes
            .drain(..)
            .partition(|meta| meta_name(conditional(meta).1) == "path");
        let named = paths
            .iter()
            .map(|meta| conditional(meta))
            .map(|(condition, meta)| (condition, meta.get(2).and_then(string_value)));
        for (condition, path) in Cfg::first_that_holds(named.chain([(Cfg::TRUE, None)])) {
            let mut module = Item {
                attributes: others.iter().cloned().chain(condition.meta()).collect(),
                condition: Cfg::all([item.condition.clone(), condition]),
                tokens: item.tokens.clone(),
                children: Vec::new(),
                kind: ItemKind::Use,
                ..item
            };
            let contents = match body.inside(Delimiter::Brace) {
                Some(tokens) => Ok((
                    inline_folder(&site.folder, item.name, path),
                    tokens.to_vec(),
                )),
                None => self.module_file(site, item.name, path),
            };
            module.file = self.program.sources.latest().filter(|_| body.is(";"));
            match contents {
                Ok((folder, tokens)) => self.collect_module_contents(site, module, folder, &tokens),
                Err(error) => self.add_broken(
                    site,
                    item.name,
                    &module.attributes,
                    format!("{}: {error:#}", self.program.sources.place(item.span)),
                ),
            }
        }
    }

    fn module_file(
        &mut self,
        site: &Site,
        name: Symbol,
        path: Option<String>,
    ) -> Result<(Rc<Folder>, Vec<Token>)> {
        self.program.tree.must_expand(site.origin);
        let children = site.folder.children();
        let (flat, nested) = (
            children.join(format!("{name}.rs")),
            children.join(name).join("mod.rs"),
        );
        let (file, subfolder) = match path {
            Some(path) => (site.folder.path.join(path), None),
            None if self.program.host.is_file(&flat) => (flat, Some(name)),
            None if self.program.host.is_file(&nested) => (nested, None),
            None => {
                let krate = &self.program.graph[site.place.krate];
                bail!(
                    "no file for module `{name}`; tried {} and {}",
                    krate.display(&flat),
                    krate.display(&nested)
                )
            }
        };
        Ok((
            site.folder.enter(self.program.host, &file, subfolder)?,
            self.program.sources.read_tokens(site.place.krate, &file)?,
        ))
    }

    fn collect_module_contents(
        &mut self,
        site: &mut Site,
        mut module: Item,
        folder: Rc<Folder>,
        tokens: &[Token],
    ) {
        let items = inner_attributes_end(tokens);
        let Some(inner) = self.inner_attributes(site, &tokens[..items]) else {
            return;
        };
        module.condition = Cfg::all([module.condition, condition_of(&inner)]);
        module.attributes.extend(inner);
        let sharing = attributes_named(&module.attributes, "macro_use");
        let shares_macros = Cfg::any(sharing.map(|(condition, _)| condition));
        let span = module.span;
        let (name, condition) = (module.name, module.condition.clone());
        let (id, scope) = self.program.tree.add_module(module, Some(site.place.scope));
        self.program[site.holder].children.push(id);
        self.program.tree.bind(site.place.scope, name, id);
        let mut inside = Site {
            place: Place {
                scope,
                ..site.place
            },
            folder,
            ..site.inside(id, condition)
        };
        self.collect(&mut inside, &tokens[items..]);
        if shares_macros == Cfg::FALSE {
            return;
        }
        if shares_macros != Cfg::TRUE && site.place.macros != inside.place.macros {
            let place = self.program.sources.place(span);
            let message = format!(
                "{place}: the judge's cfgs decide on this `macro_use`; put the `cfg` on the module or its macros instead"
            );
            self.add_broken(site, "", &[], message);
        }
        site.place.macros = inside.place.macros;
    }
}

fn inline_folder(outer: &Folder, name: Symbol, path: Option<String>) -> Rc<Folder> {
    let path = path.map_or_else(|| outer.children().join(name), |path| outer.path.join(path));
    Rc::new(Folder {
        path,
        subfolder: None,
        open_files: outer.open_files.clone(),
    })
}
