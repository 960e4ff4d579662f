//! Turns a run of tokens into items, and binds their names.

mod blocks;
mod calls;
mod modules;
mod procedural;

use std::rc::Rc;

use calls::Deferred;
use modules::Folder;

use rustc_hash::FxHashMap;

use super::attributes::LINKER_ATTRIBUTES;
use super::attributes::{condition_of, inner_attributes_end, is_builtin};
use super::{
    Cfg, Item, ItemId, ItemKind, MacroDef, Meta, Mode, Place, Program, attributes_named,
    conditional, is_doc, meta_name, use_tree,
};
use crate::bundle::graph::Role;
use crate::bundle::syntax::macros::Budget;
use crate::bundle::syntax::outline::{self, Form, Outline};
use crate::bundle::syntax::{Delimiter, Look, Span, Token};

/// Where items are being added.
#[derive(Clone, Debug)]
struct Site {
    place: Place,
    parent: ItemId,
    /// Gets the items as its children: `parent`, or a macro call in it.
    holder: ItemId,
    origin: Option<ItemId>,
    folder: Rc<Folder>,
    condition: Cfg,
    /// The open cfgs of the macro calls around, which each item has to carry itself.
    inherited: Cfg,
    /// How many macro calls and files lead here.
    depth: usize,
}

impl Site {
    /// The site inside `container`.
    fn inside(&self, container: ItemId, condition: Cfg) -> Self {
        Self {
            parent: container,
            holder: container,
            condition,
            inherited: Cfg::TRUE,
            ..self.clone()
        }
    }
}

/// Reads one crate into the program.
struct Collector<'p, 'a> {
    program: &'p mut Program<'a>,
    deferred: Vec<Deferred>,
    /// Calls whose expansion has no end.
    runaways: Vec<ItemId>,
    /// What each call in the source has taken so far.
    budgets: FxHashMap<ItemId, Budget>,
}

impl<'p, 'a> Collector<'p, 'a> {
    fn new(program: &'p mut Program<'a>) -> Self {
        Self {
            program,
            deferred: Vec::new(),
            runaways: Vec::new(),
            budgets: FxHashMap::default(),
        }
    }

    /// Adds the items in `tokens`. Macros that they define join `site`'s textual scope.
    fn collect(&mut self, site: &mut Site, tokens: &[Token]) {
        let is_block = self.program[site.parent].is_block();
        let items = is_block.then(|| self.as_items(site, tokens));
        let tokens = items.as_deref().unwrap_or(tokens);
        let mut at = 0;
        while at < tokens.len() {
            if tokens.is(at, ";") {
                at += 1;
                continue;
            }
            let Some(outline) = outline::item(tokens, at) else {
                let message = format!(
                    "{}: this is no item that cargo-solo can read",
                    self.program.sources.place(tokens[at].span)
                );
                return self.add_broken(site, "", &[], message);
            };
            let mut settler = self.program.settler(site.place.krate);
            let (attributes, changed) = (
                settler.attributes(&tokens[at..outline.visibility.start]),
                settler.changed,
            );
            // The solution itself should not show what is configured out.
            if changed || (attributes.is_none() && !self.program.is_library(site.place.krate)) {
                self.program.tree.must_expand(site.origin);
            }
            if let Some(attributes) = attributes {
                let siblings = self.program[site.holder].children.len();
                let written = &tokens[at..outline.visibility.start];
                let tokens = &tokens[outline.visibility.start..outline.end];
                if !self.defer_procedural(site, &attributes, tokens) {
                    self.collect_item(site, attributes, tokens);
                }
                if let Some(&item) = self.program[site.holder].children.get(siblings) {
                    self.program.promises.mark(item, written);
                }
            }
            at = outline.end;
        }
    }

    /// Adds one item, whose attributes are settled and hold no macro that needs expanding.
    fn collect_item(&mut self, site: &mut Site, attributes: Vec<Meta>, tokens: &[Token]) {
        let Some(outline) = outline::item(tokens, 0) else {
            return;
        };
        let mut item = self.new_item(site, ItemKind::Plain(outline.form), attributes);
        if item.condition == Cfg::FALSE {
            return;
        }
        item.name = outline.name;
        item.span = tokens[outline.keyword].span;
        item.tokens = tokens.to_vec();
        let module = self.program[self.program[site.place.scope].module].module();
        let place = Place {
            scope: module.unwrap_or(site.place.scope),
            ..site.place
        };
        item.visible_in = self
            .program
            .visible_in(place, &tokens[outline.visibility.clone()]);
        match outline.form {
            Form::Const
                if self.program.is_library(site.place.krate)
                    && !item.pinned
                    && let Some(body) = blocks::block_of(tokens) =>
            {
                self.collect_block(site, item, &body)
            }
            Form::Mod => self.collect_module(site, item),
            Form::MacroCall => self.collect_call(site, item),
            Form::MacroRules => self.collect_macro(site, item),
            Form::Use | Form::ExternCrate => self.collect_imports(site, item, &outline),
            Form::Impl | Form::Trait | Form::Foreign => self.collect_container(site, item),
            _ => {
                if self.program.is_library(site.place.krate) {
                    self.hoist_exports(site, &mut item);
                }
                self.attach_and_bind(site, item);
            }
        }
    }

    fn new_item(&self, site: &Site, kind: ItemKind, mut attributes: Vec<Meta>) -> Item {
        attributes.retain(|meta| !is_doc(meta));
        attributes.extend(site.inherited.meta());
        let has_effect = |meta: &Meta| {
            let (condition, meta) = conditional(meta);
            // Under an open cfg, an attribute that no crate supplies is meant for some other build.
            let may_exist =
                || condition == Cfg::TRUE || self.program.graph.has_role(Role::Preinstalled);
            LINKER_ATTRIBUTES.contains(&meta_name(meta)) || (!is_builtin(meta) && may_exist())
        };
        Item {
            parent: Some(site.parent),
            origin: site.origin,
            condition: Cfg::all([site.condition.clone(), condition_of(&attributes)]),
            pinned: attributes.iter().any(has_effect),
            attributes,
            ..Item::new(kind, "", site.place)
        }
    }

    fn attach(&mut self, site: &Site, item: Item) -> ItemId {
        let id = self.program.tree.add_item(item);
        self.program[site.holder].children.push(id);
        id
    }

    fn attach_and_bind(&mut self, site: &Site, item: Item) -> ItemId {
        let name = item.name;
        let id = self.attach(site, item);
        let is_member = matches!(
            self.program[site.parent].form(),
            Some(Form::Impl | Form::Trait)
        );
        if !is_member && !matches!(name, "" | "_") {
            self.program.tree.bind(site.place.scope, name, id);
        }
        id
    }

    /// Records that something could not be read. That matters only if its crate is bundled.
    fn add_broken(
        &mut self,
        site: &Site,
        name: &'static str,
        attributes: &[Meta],
        message: String,
    ) {
        let cfgs = condition_of(attributes).meta().into_iter().collect();
        let item = Item {
            name,
            pinned: true,
            ..self.new_item(site, ItemKind::Broken(message), cfgs)
        };
        self.program.tree.must_expand(site.origin);
        self.attach_and_bind(site, item);
    }

    /// `None` if they configure their item out.
    fn inner_attributes(&mut self, site: &Site, tokens: &[Token]) -> Option<Vec<Meta>> {
        let mut settler = self.program.settler(site.place.krate);
        let attributes = settler.attributes(tokens);
        if settler.changed {
            self.program.tree.must_expand(site.origin);
        }
        attributes
    }

    fn collect_container(&mut self, site: &Site, mut item: Item) {
        let body = item
            .tokens
            .pop()
            .and_then(|body| body.contents().cloned())
            .unwrap_or_default();
        let members = inner_attributes_end(&body);
        let Some(inner) = self.inner_attributes(site, &body[..members]) else {
            return;
        };
        item.attributes.extend(inner);
        let condition = item.condition.clone();
        let id = self.attach_and_bind(site, item);
        self.collect(&mut site.inside(id, condition), &body[members..]);
    }

    fn collect_macro(&mut self, site: &mut Site, mut item: Item) {
        let exports: Vec<_> = attributes_named(&item.attributes, "macro_export")
            .map(|(_, meta)| meta.len())
            .collect();
        if exports.iter().any(|&length| length != exports[0]) {
            let place = self.program.sources.place(item.span);
            let message = format!(
                "{place}: the judge's cfgs decide on this `local_inner_macros`; write `$crate::` before the inner calls instead"
            );
            self.add_broken(site, "", &[], message);
        }
        let exported = !exports.is_empty();
        item.kind = ItemKind::Macro(MacroDef {
            exported,
            ..MacroDef::default()
        });
        item.visible_in = None;
        if let Some(body) = item
            .tokens
            .macro_rules(0)
            .filter(|_| site.origin.is_some() && !exported)
        {
            let mut settler = self.program.settler(site.place.krate);
            settler.rules(body, None, false);
            if settler.changed {
                self.program.tree.must_expand(site.origin);
            }
        }
        let (name, span, condition) = (item.name, item.span, item.condition.clone());
        let id = self.attach(site, item);
        site.place.macros = self.program.tree.extend_macros(site.place.macros, Some(id));
        if exported {
            self.export_macro(site, id, name, span, condition);
        }
    }

    /// `#[macro_export]` works from inside a body too, so such a macro gets a copy among the items.
    fn hoist_exports(&mut self, site: &Site, item: &mut Item) {
        let Some(body) = item
            .tokens
            .iter_mut()
            .rfind(|token| token.inside(Delimiter::Brace).is_some())
        else {
            return;
        };
        let is_export = |tokens: &[Token], at| {
            tokens
                .attribute(at)
                .is_some_and(|meta| meta_name(meta) == "macro_export")
        };
        while let Some(inner) = body.contents().cloned()
            && let Some(at) = (0..inner.len()).find(|&at| is_export(&inner, at))
            && let Some(definition) = outline::item(&inner, at)
        {
            self.collect(&mut site.clone(), &inner[at..definition.end]);
            *body = body.with_contents([&inner[..at], &inner[at + 2..]].concat());
        }
    }

    fn export_macro(
        &mut self,
        site: &Site,
        id: ItemId,
        name: &'static str,
        span: Span,
        condition: Cfg,
    ) {
        let root = self.program.root(site.place.krate);
        let Some(scope) = self.program[root].module() else {
            return;
        };
        if !self.program.is_library(site.place.krate) {
            return self.program.tree.bind(scope, name, id);
        }
        let export = Item {
            span,
            condition,
            parent: Some(root),
            ..Item::new(
                ItemKind::Export(id),
                name,
                Place {
                    scope,
                    ..site.place
                },
            )
        };
        let export = self.program.tree.add_item(export);
        self.program[root].children.push(export);
        self.program.tree.bind(scope, name, export);
        if let ItemKind::Macro(definition) = &mut self.program[id].kind {
            definition.export = Some(export);
        }
        self.program.tree.must_expand(site.origin);
    }

    fn collect_imports(&mut self, site: &Site, mut item: Item, outline: &Outline) {
        let krate = site.place.krate;
        let mut settler = self.program.settler(krate);
        let tokens = settler.settle(&item.tokens, Mode::Code);
        let mut changed = settler.changed;
        let visibility = outline::visibility_end(&tokens, 0);
        let tree = &tokens[visibility + 1..tokens.len() - 1];
        let imports = if outline.form == Form::Use {
            use_tree(tree)
        } else {
            changed = true;
            let Some((import, target)) = self.program.extern_crate(site.place, &tree[1..]) else {
                return;
            };
            let is_in_root = self.program[site.place.scope].parent.is_none();
            let earlier = import
                .name
                .and_then(|name| self.program.loaded(krate)?.prelude.get(name));
            if is_in_root && earlier.is_some_and(|&earlier| earlier != target) {
                let place = self.program.sources.place(item.span);
                let message = format!(
                    "{place}: the judge's cfgs decide which crate has this name; write `use .. as` for both, and `crate::` before the name"
                );
                return self.add_broken(site, "", &[], message);
            }
            if let Some(loaded) = self.program.crates.get_mut(&krate).filter(|_| is_in_root) {
                loaded
                    .prelude
                    .extend(import.name.map(|name| (name, target)));
                for (condition, meta) in attributes_named(&item.attributes, "macro_use") {
                    let listed = meta
                        .inside(1, Delimiter::Paren)
                        .into_iter()
                        .flat_map(|list| list.iter().filter_map(Token::ident));
                    let condition = Cfg::all([item.condition.clone(), condition]);
                    loaded.macro_use.push((target, listed.collect(), condition));
                }
            }
            item.attributes.retain(|meta| meta_name(meta) == "cfg");
            vec![import]
        };
        if changed {
            self.program.tree.must_expand(site.origin);
        }
        item.kind = ItemKind::Use;
        // The solution's `use` stays whole, so that it can be printed as it was written.
        let is_whole = outline.form == Form::Use && !self.program.is_library(krate);
        item.tokens = tokens[..if is_whole { tokens.len() } else { visibility }].to_vec();
        let id = self.attach(site, item);
        for import in imports {
            let Item {
                visible_in,
                origin,
                ref condition,
                ..
            } = self.program[id];
            let leaf = Item {
                parent: Some(id),
                origin,
                visible_in,
                condition: condition.clone(),
                ..Item::new(ItemKind::Use, "", site.place)
            };
            let leaf = self.program.tree.add_import(leaf, import);
            self.program[id].children.push(leaf);
        }
    }
}
