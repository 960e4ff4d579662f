//! What the last squeezing of a binary came to. It is only a guess at the next one, to be proved
//! again, so it can go by names and need not know what has changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cuts::Daring;
use crate::bundle::load::{ItemId, Program};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::Token;
use crate::bundle::syntax::outline::Form;
use crate::support::store::Cache;

const KIND: &str = "cuts";

/// All that it takes to work out a bundle's cuts without a compiler.
#[derive(Serialize, Deserialize)]
pub struct Plan<Item: Eq + Hash = ItemId> {
    pub mentioned: FxHashSet<Item>,
    pub needed: FxHashSet<Item>,
    pub daring: Daring,
    /// What `daring` would remove, but the bundle does not compile without.
    pub restored: FxHashSet<Item>,
}

impl<Item: Eq + Hash> Plan<Item> {
    fn map<Other: Eq + Hash>(
        &self,
        convert: impl Fn(&FxHashSet<Item>) -> FxHashSet<Other>,
    ) -> Plan<Other> {
        Plan {
            mentioned: convert(&self.mentioned),
            needed: convert(&self.needed),
            daring: self.daring,
            restored: convert(&self.restored),
        }
    }
}

pub struct Memory<'c> {
    pub cache: &'c Cache,
    /// Names the binary and the judge.
    pub slot: String,
}

impl Memory<'_> {
    pub(super) fn recall(&self, program: &Program<'_>, whole: &Selection) -> Option<Plan> {
        let stored = self.cache.get(KIND, &self.slot, "")?;
        let plan: Plan<u64> = serde_json::from_slice(&stored).ok()?;
        let keys = keys(program, whole);
        Some(plan.map(|wanted| {
            let found = keys.iter().filter(|(_, key)| wanted.contains(key));
            found.map(|(&item, _)| item).collect()
        }))
    }

    pub(super) fn store(&self, program: &Program<'_>, whole: &Selection, plan: &Plan) {
        let keys = keys(program, whole);
        let plan = plan.map(|items| {
            items
                .iter()
                .filter_map(|item| keys.get(item).copied())
                .collect()
        });
        if let Ok(stored) = serde_json::to_vec(&plan) {
            self.cache.put(KIND, &self.slot, "", &stored);
        }
    }
}

/// A name for each item that outlasts an edit: its header, and those of the items around it.
fn keys(program: &Program<'_>, whole: &Selection) -> FxHashMap<ItemId, u64> {
    let key = |id: ItemId| {
        let mut hasher = DefaultHasher::new();
        let package = &program.graph[program[id].place.krate].package;
        (&package.name, &package.version).hash(&mut hasher);
        program[id].condition.hash(&mut hasher);
        for id in std::iter::successors(Some(id), |&item| program[item].parent) {
            let item = &program[id];
            item.name.hash(&mut hasher);
            if item.is(Form::Impl) {
                hash_tokens(&item.tokens, &mut hasher);
            }
        }
        hasher.finish()
    };
    whole.items.keys().map(|&item| (item, key(item))).collect()
}

fn hash_tokens(tokens: &[Token], hasher: &mut DefaultHasher) {
    for token in tokens {
        token.text().hash(hasher);
        token.contents().inspect(|inner| hash_tokens(inner, hasher));
    }
    tokens.len().hash(hasher);
}
