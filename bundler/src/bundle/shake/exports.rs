//! What a judge may call on an exported type, wherever that is written.

use rustc_hash::FxHashSet;

use super::Shaker;
use crate::bundle::load::{Def, Item, ItemId};
use crate::bundle::needs::{Base, Header, Part, std_traits};
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{CrateId, Symbol, Token};

/// Bounds that hardly any type fails.
const EASY_BOUNDS: &[&str] = &["Sized", "Send", "Sync", "Unpin", "Any"];

impl Shaker<'_, '_> {
    /// The impls of the types and traits in `exports`, the traits that give those types methods,
    /// and the imports that bring those traits into the root of `binary`.
    pub(super) fn offered_with(&mut self, binary: CrateId, exports: &[ItemId]) -> Vec<ItemId> {
        let tree = &self.program.tree;
        let inside = exports.iter().flat_map(|&item| tree.descendants(item));
        let owners: FxHashSet<_> = inside.chain(exports.iter().copied()).collect();
        let root = self.program.root(binary);
        let scope = self.program[root].place.scope;
        let in_view = self.linker.traits_in_view(self.program, scope);

        let homes = (owners.iter().copied()).chain(in_view.iter().flat_map(|found| found.items()));
        let mut crates: Vec<_> = homes.map(|item| self.program[item].place.krate).collect();
        crates.push(binary);
        crates.sort_unstable();
        crates.dedup();
        let (mut offered, mut blankets) = (Vec::new(), Vec::new());
        let mut has: FxHashSet<_> = (owners.iter())
            .flat_map(|&owner| derived(&self.program[owner]))
            .collect();
        let is_for_owner = |header: &Header| {
            let is_owner = |item| owners.contains(item);
            header.traits.iter().any(is_owner)
                || match &header.base {
                    Base::Local(types) => types.iter().any(is_owner),
                    // Such as a reference to it.
                    Base::Foreign => header.types.iter().flatten().any(is_owner),
                    Base::Unknown => false,
                }
        };
        for krate in crates {
            let unnamed = self.unnamed(krate);
            for &item in &unnamed.impls {
                let header = self.header(item);
                if is_for_owner(&header) {
                    offered.extend([item].iter().chain(&header.traits));
                    has.extend(outline::header_of(&self.program[item].tokens).trait_name());
                } else if matches!(header.base, Base::Unknown) {
                    blankets.push((item, header));
                }
            }
            for &host in &unnamed.hosts {
                let linked = self.link(host, Part::Whole);
                for header in linked.impls.iter().filter(|header| is_for_owner(header)) {
                    offered.extend([host].iter().chain(&header.traits));
                    has.extend(header.traits.iter().map(|&item| self.program[item].name));
                }
            }
        }
        let is_type =
            |&item: &ItemId| matches!(self.program[item].form(), Some(Form::Struct | Form::Enum));
        let is_in_view = |item: &ItemId| in_view.iter().any(|it| it.items().any(|it| it == *item));
        blankets.retain(|(_, header)| header.traits.iter().any(is_in_view));
        while let Some(at) = (blankets.iter())
            .position(|&(item, _)| may_apply(&self.program[item], &has))
            .filter(|_| owners.iter().any(is_type))
        {
            let (item, header) = blankets.swap_remove(at);
            offered.extend([item].iter().chain(&header.traits));
            has.extend(header.traits.iter().map(|&item| self.program[item].name));
        }
        for found in in_view {
            let is_offered = found.items().any(|item| offered.contains(&item));
            let is_had =
                |def: &Def| matches!(def, Def::External { name, .. } if has.contains(name));
            if is_offered || found.defs.iter().any(is_had) {
                let is_import = |&item: &ItemId| self.program[item].import().is_some();
                offered.extend(found.via.iter().copied().filter(is_import));
            }
        }
        offered
    }
}

/// The words of an item's attributes, among which are the traits that it derives.
fn derived(item: &Item) -> Vec<Symbol> {
    let lists = item.attributes.iter().flat_map(|meta| meta.iter());
    let tokens = lists.filter_map(Token::contents).flat_map(|it| it.iter());
    tokens.filter_map(Token::ident).collect()
}

/// Whether a blanket impl may be for a type that has the traits `has`.
fn may_apply(blanket: &Item, has: &FxHashSet<Symbol>) -> bool {
    let (tokens, header) = (&blanket.tokens, outline::header_of(&blanket.tokens));
    let parameters = outline::generic_names(header.generics);
    let clause = tokens.iter().skip_while(|token| !token.is("where"));
    let mut bounds = (header.generics.iter().chain(clause))
        .filter_map(Token::ident)
        .filter(|name| name.starts_with(char::is_uppercase))
        .filter(|name| !parameters.contains(name) && !EASY_BOUNDS.contains(name))
        .peekable();
    let is_met = |name| {
        let sources = [std_traits::basis(name), std_traits::converse(name)];
        (sources.into_iter().flatten().chain([name])).any(|name| has.contains(name))
    };
    bounds.peek().is_none() || bounds.any(is_met)
}
