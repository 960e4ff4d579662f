//! Which of std's types kept code uses, and which impls wait for one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Shaker;
use crate::bundle::load::{ItemId, ItemKind, Program};
use crate::bundle::needs::{Part, std_types};
use crate::bundle::syntax::{Symbol, Token, flatten, outline};

impl Shaker<'_, '_> {
    /// The words by which an item may use a type that impls wait for.
    pub(super) fn type_uses(&mut self, item: ItemId, part: Part) -> Rc<[Symbol]> {
        if let Some(known) = self.index.type_uses.get(&(item, part)) {
            return known.clone();
        }
        let tokens = match &self.program[item].kind {
            ItemKind::Import(import) => import.path.segments.clone(),
            ItemKind::Macro(_) => self.program[item].tokens.clone(),
            ItemKind::Call(_) => Vec::new(),
            _ => {
                let linked = self.link(item, part);
                linked.calls.expanded(&linked.tokens)
            }
        };
        let mut uses = Vec::new();
        std_types::add_uses(&tokens, &mut uses);
        uses.sort_unstable();
        uses.dedup();
        let entry = self.index.type_uses.entry((item, part));
        entry.or_insert(uses.into()).clone()
    }
}

/// The impls that no other is like but for its number types. rustc takes a literal to be of such
/// an impl's type, which then needs no name.
pub fn only_choices(program: &Program<'_>, impls: &[ItemId]) -> FxHashSet<ItemId> {
    let mut alike: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &item in impls {
        let tokens = flatten(&program[item].tokens, true);
        let header = outline::header_of(&tokens);
        let (mut pattern, mut numbers) = (Vec::new(), Vec::new());
        for part in [header.trait_path.unwrap_or_default(), header.self_type] {
            split_numbers(part, &mut pattern, &mut numbers);
        }
        if !numbers.is_empty() {
            alike.entry(pattern).or_default().push((item, numbers));
        }
    }
    let groups = alike.into_values();
    groups
        .filter(|group| group.iter().all(|(_, numbers)| *numbers == group[0].1))
        .flatten()
        .map(|(item, _)| item)
        .collect()
}

fn split_numbers(tokens: &[Token], pattern: &mut Vec<Symbol>, numbers: &mut Vec<Symbol>) {
    for token in tokens {
        let text = token.text();
        if std_types::is_number(text) {
            pattern.push(if text.starts_with('f') { "f64" } else { "i32" });
            numbers.push(text);
        } else {
            pattern.push(text);
        }
        if let Some(inner) = token.contents() {
            split_numbers(inner, pattern, numbers);
        }
    }
}
