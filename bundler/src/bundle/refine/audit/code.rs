//! The kept items as rustc reads them, with their macros expanded.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::{When, conditions};
use super::uses::Uses;
use crate::bundle::load::{Cfg, Def, Item, ItemId, ItemKind, Namespace, Program};
use crate::bundle::needs::Need;
use crate::bundle::refine::Stages;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Look, Span, Symbol, Token, standard};

pub struct Code<'s, 'a> {
    stages: &'s mut Stages<'a>,
    selection: &'s Selection,
    expanded: FxHashMap<ItemId, Rc<[Token]>>,
    conditions: FxHashMap<(ItemId, When), FxHashMap<u32, Cfg>>,
    words: OnceCell<FxHashSet<Symbol>>,
    uses: FxHashMap<ItemId, Rc<Uses>>,
    /// The items that name each item, once that has been asked.
    users: Option<FxHashMap<ItemId, Vec<ItemId>>>,
    named: FxHashMap<Symbol, Vec<ItemId>>,
    /// The old and the new name of each import that gives one.
    renamings: Vec<(Symbol, Symbol)>,
}

impl<'s, 'a> Code<'s, 'a> {
    pub fn new(stages: &'s mut Stages<'a>, selection: &'s Selection) -> Self {
        let (mut named, mut renamings) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for &id in selection.items.keys() {
            let item = &stages.program[id];
            named.entry(item.name).or_default().push(id);
            let names = item
                .import()
                .and_then(|import| Some((import.path.segments.last()?.text(), import.name?)));
            renamings.extend(names.filter(|(old, new)| old != new));
        }
        Self {
            named,
            renamings,
            uses: FxHashMap::default(),
            users: None,
            stages,
            selection,
            expanded: FxHashMap::default(),
            conditions: FxHashMap::default(),
            words: OnceCell::new(),
        }
    }

    pub fn program(&self) -> &Program<'a> {
        &self.stages.program
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> + use<'s> {
        self.selection.items.keys().copied()
    }

    pub fn names(&self, words: &[&str]) -> bool {
        let all = self.words.get_or_init(|| {
            let mut all = FxHashSet::default();
            for item in self.items() {
                (self.program()[item].tokens)
                    .for_each_nested(&mut |token| all.extend(token.ident()));
            }
            all
        });
        let is_renamed = |word| self.renamings.iter().any(|&(old, _)| old == word);
        words
            .iter()
            .any(|&word| all.contains(word) || is_renamed(word))
    }

    /// The kept items of this name.
    fn named(&self, name: Symbol) -> &[ItemId] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    fn namesakes(&self, name: Symbol) -> impl Iterator<Item = &Item> {
        self.named(name).iter().map(|&item| &self.program()[item])
    }

    /// Whether a function has this name, or an import gives it to something else.
    pub fn gives_a_meaning_to(&self, name: Symbol) -> bool {
        self.renames(name) || self.namesakes(name).any(|item| item.is(Form::Fn))
    }

    /// A pattern of this name is then a test, and no variable.
    pub fn has_constant(&self, name: Symbol) -> bool {
        self.namesakes(name).any(|item| item.is(Form::Const))
    }

    pub fn renames(&self, name: Symbol) -> bool {
        self.renamings.iter().any(|&(_, new)| new == name)
    }

    /// `original`, and the names that imports give it.
    pub fn names_of(&self, original: Symbol) -> Vec<Symbol> {
        let given = self.renamings.iter().filter(|&&(old, _)| old == original);
        given.map(|&(_, new)| new).chain([original]).collect()
    }

    /// The kept items that name `used`.
    pub fn users_of(&mut self, used: ItemId) -> &[ItemId] {
        let Stages {
            program, linker, ..
        } = self.stages;
        let users = self.users.get_or_insert_with(|| {
            let mut users = FxHashMap::<_, Vec<_>>::default();
            for &item in self.selection.items.keys() {
                if !matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque) {
                    continue;
                }
                for need in &linker.link(program, item, self.selection.part(item)).needs {
                    if let Need::Item(used) = *need {
                        users.entry(used).or_default().push(item);
                    }
                }
            }
            users.values_mut().for_each(Vec::dedup);
            users
        });
        users.get(&used).map_or(&[], Vec::as_slice)
    }

    pub fn calls_method(&self, name: Symbol) -> bool {
        [
            Need::Method(name),
            Need::TraitMember(name),
            Need::AnyMember(name),
        ]
        .iter()
        .any(|need| self.selection.needs.contains_key(need))
    }

    /// The items that name `function`; `None` if it can be reached without its name.
    pub fn users(&mut self, function: ItemId) -> Option<Vec<ItemId>> {
        let program = self.program();
        let own = &program[function];
        let is_free =
            own.is(Form::Fn) && own.parent.is_some_and(|it| program[it].module().is_some());
        let is_root = self
            .selection
            .items
            .get(&function)
            .is_none_or(Option::is_none);
        if !is_free || is_root || own.pinned || self.names_of(own.name).len() > 1 {
            return None;
        }
        Some(self.users_of(function).to_vec())
    }

    /// The functions that a call of `name` in `item` may reach; none if it may reach anything else.
    pub fn callees(&mut self, item: ItemId, name: Symbol) -> Vec<ItemId> {
        let mut meant = self.named(name).to_vec();
        meant.retain(|&other| self.users_of(other).contains(&item));
        let program = &mut self.stages.program;
        meant.retain(|&other| {
            let is_passed_on = program[other].import().is_some()
                && program
                    .import_target(other, Namespace::Value)
                    .items()
                    .next()
                    .is_some();
            !is_passed_on
                && program[other].module().is_none()
                && !matches!(
                    program[other].kind,
                    ItemKind::Macro(_) | ItemKind::Export(_)
                )
        });
        match meant.iter().all(|&other| program[other].is(Form::Fn)) {
            true => meant,
            false => Vec::new(),
        }
    }

    /// Whether an import brings std's `Debug` into the scope of `item`.
    pub fn sees_debug(&mut self, item: ItemId) -> bool {
        let Stages {
            program, linker, ..
        } = self.stages;
        let scope = program[item].place.scope;
        let is_it = |def: &Def| {
            matches!(
                def,
                Def::External {
                    name: "Debug" | "fmt",
                    ..
                }
            )
        };
        (linker.traits_in_view(program, scope).iter()).any(|found| found.defs.iter().any(is_it))
    }

    pub fn has_in_a_trait(&self, name: Symbol) -> bool {
        let program = self.program();
        let is_trait = |owner: ItemId| program[owner].is(Form::Trait);
        self.namesakes(name)
            .any(|item| item.parent.is_some_and(is_trait))
    }

    /// Whether a path with this segment before its last one surely leads to a function of the program's.
    pub fn declares_an_owner(&self, name: Symbol) -> bool {
        matches!(name, "$crate" | "crate" | "self" | "super")
            || (self.namesakes(name).any(|item| item.module().is_some())
                && !standard::MODULES.contains(&name))
    }

    /// Empty for an item that holds no code, such as an import.
    pub fn of(&mut self, item: ItemId) -> Rc<[Token]> {
        let Stages {
            program, linker, ..
        } = self.stages;
        let known = self.expanded.entry(item).or_insert_with(|| {
            if !matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque) {
                return Rc::default();
            }
            let linked = linker.link(program, item, self.selection.part(item));
            linked.calls.expanded(&linked.tokens).into()
        });
        known.clone()
    }

    pub fn uses(&mut self, item: ItemId) -> Rc<Uses> {
        let code = self.of(item);
        let read = || Rc::new(Uses::of(&code));
        self.uses.entry(item).or_insert_with(read).clone()
    }

    /// The open cfgs under which the token at `span` in `item` is compiled or run, as far as they are known.
    pub fn condition(&mut self, item: ItemId, span: Span, when: When) -> Cfg {
        let code = self.of(item);
        let inner = self
            .conditions
            .entry((item, when))
            .or_insert_with(|| conditions(&code, when));
        let inner = inner.get(&span.position).cloned();
        Cfg::all(
            inner
                .into_iter()
                .chain([self.program()[item].condition.clone()]),
        )
    }
}
