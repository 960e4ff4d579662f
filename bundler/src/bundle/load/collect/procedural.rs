//! Items that procedural macros define or rewrite.

use anyhow::Result;

use super::calls::Task;
use super::{Collector, Site};
use crate::bundle::load::attributes::has_test;
use crate::bundle::load::{
    Call, Cfg, EXPANSION_LIMIT, Item, ItemId, ItemKind, MacroScope, Meta, TOO_DEEP, condition_of,
    meta_name,
};
use crate::bundle::syntax::Token;

impl Collector<'_, '_> {
    /// Fills the root of a procedural macro crate with its macros.
    pub(super) fn list_procedural(&mut self, site: &Site) -> Result<()> {
        for proc_macro in self.program.procedural_macros(site.place.krate)? {
            let name = proc_macro.name;
            let item = self.program.tree.add_item(Item::new(
                ItemKind::ProcMacro(proc_macro),
                name,
                site.place,
            ));
            self.program.tree.bind(site.place.scope, name, item);
        }
        Ok(())
    }

    /// Puts an item aside if its attributes may turn out to be procedural macros.
    pub(super) fn defer_procedural(
        &mut self,
        site: &mut Site,
        attributes: &[Meta],
        tokens: &[Token],
    ) -> bool {
        if !self.program.may_be_procedural(attributes) {
            return false;
        }
        let kind = ItemKind::Call(Call {
            needs: None,
            must_expand: true,
        });
        let cfgs = condition_of(attributes).meta().into_iter().collect();
        let placeholder = Item {
            span: tokens[0].span,
            tokens: tokens.to_vec(),
            ..self.new_item(site, kind, cfgs)
        };
        let call = self.attach(site, placeholder);
        let others = attributes
            .iter()
            .filter(|meta| meta_name(meta) != "cfg")
            .cloned()
            .collect();
        self.defer(site, call, Task::Attributes(others));
        true
    }

    /// Gives `call` its children, and returns the textual scope after it.
    pub(super) fn collect_procedural(
        &mut self,
        site: &Site,
        call: ItemId,
        attributes: Vec<Meta>,
    ) -> MacroScope {
        let tokens = std::mem::take(&mut self.program[call].tokens);
        let mut inside = self.inside_call(site, call, Cfg::TRUE);
        if !self.program.has_procedural(site.place, &attributes) {
            inside.origin = site.origin;
            if !has_test(&attributes) {
                self.collect_item(&mut inside, attributes, &tokens);
            }
            return inside.place.macros;
        }
        self.program.tree.must_expand(site.origin);
        let expanded = if site.depth < EXPANSION_LIMIT {
            self.program
                .expand_attributes(site.place, attributes, &tokens)
        } else {
            Err(anyhow::anyhow!(TOO_DEEP))
        };
        match expanded {
            Ok(items) => self.collect(&mut inside, &items),
            Err(error) => self.add_broken(
                &inside,
                "",
                &[],
                format!(
                    "{}: {error:#}",
                    self.program.sources.place(self.program[call].span)
                ),
            ),
        }
        inside.place.macros
    }
}
