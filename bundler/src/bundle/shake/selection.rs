//! The choice of what goes into a bundle.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bundle::load::ItemId;
use crate::bundle::needs::{Need, Part};

/// What goes into a bundle.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Each kept item, with the one that first needed it.
    pub items: FxHashMap<ItemId, Option<ItemId>>,
    /// The functions among them that lose their body.
    pub stubs: FxHashSet<ItemId>,
    /// The macro calls that are printed as calls. Of the others, the kept items are printed.
    pub calls: FxHashSet<ItemId>,
    /// What they need besides items, with the first item that does.
    pub needs: FxHashMap<Need, ItemId>,
}

impl Selection {
    pub fn has(&self, item: ItemId) -> bool {
        self.items.contains_key(&item)
    }

    pub fn part(&self, item: ItemId) -> Part {
        if self.stubs.contains(&item) {
            Part::Signature
        } else {
            Part::Whole
        }
    }

    pub fn has_rule(&self, definition: ItemId, rule: usize) -> bool {
        [Need::AllRules(definition), Need::Rule(definition, rule)]
            .iter()
            .any(|need| self.needs.contains_key(need))
    }
}
