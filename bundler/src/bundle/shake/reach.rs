//! Finds everything that `main` can reach.
//!
//! Paths lead to items directly. Impls and members are not named by paths, so they wait in lists
//! that are swept whenever the paths have run out, until a sweep adds nothing.

use rustc_hash::FxHashSet;

use super::bodies::can_lose_body;
use super::{Cuts, Keep, Selection, Shaker};
use crate::bundle::load::{ItemId, ItemKind, Namespace};
use crate::bundle::needs::{Base, Header, Member, Need, Part, imports, std_types};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Symbol};

/// Why something is kept: for that item, or for its own sake.
type Cause = Option<ItemId>;

/// What a bundle is for.
#[derive(Clone, Copy)]
pub struct Roots<'r> {
    pub has_main: bool,
    /// Items that code outside the bundle uses.
    pub exports: &'r [ItemId],
}

impl Roots<'_> {
    pub const MAIN: Self = Self {
        has_main: true,
        exports: &[],
    };
}

#[derive(Clone)]
pub struct Reach<'c> {
    pub selection: Selection,
    pub keep: Keep,
    pub cuts: &'c Cuts,
    /// Kept items whose needs have not been followed yet.
    unread: Vec<ItemId>,
    /// Items that are kept with all they contain.
    whole: FxHashSet<ItemId>,
    /// Whether all code is known, so that an impl can wait for a word that uses it.
    knows_uses: bool,
    /// If there are any, the only functions that need their bodies.
    bodies: Option<&'c FxHashSet<ItemId>>,
    /// The words in kept code by which it may use one of std's types.
    type_uses: FxHashSet<Symbol>,
    waiting_impls: Vec<ItemId>,
    waiting_hosts: Vec<ItemId>,
    waiting_members: Vec<Member>,
}

impl<'c> Reach<'c> {
    pub fn empty(keep: Keep, cuts: &'c Cuts) -> Self {
        Self {
            selection: Selection::default(),
            keep,
            cuts,
            unread: Vec::new(),
            whole: FxHashSet::default(),
            knows_uses: keep == Keep::Reachable,
            bodies: None,
            type_uses: FxHashSet::default(),
            waiting_impls: Vec::new(),
            waiting_hosts: Vec::new(),
            waiting_members: Vec::new(),
        }
    }

    /// Takes the bodies from all functions but these.
    pub fn with_bodies_of(self, functions: &'c FxHashSet<ItemId>) -> Self {
        Self {
            bodies: Some(functions),
            ..self
        }
    }

    pub fn of(
        shaker: &mut Shaker<'_, '_>,
        binary: CrateId,
        roots: Roots<'_>,
        keep: Keep,
        cuts: &'c Cuts,
    ) -> Self {
        let mut reach = Self::empty(keep, cuts);
        reach.knows_uses &= roots.exports.is_empty();
        for &export in roots.exports {
            reach.mark_whole(shaker, export, None);
        }
        let program = &mut *shaker.program;
        let root = program.root(binary);
        reach.mark(root, None);
        if let Some(scope) = program[root].module().filter(|_| roots.has_main) {
            let main = program.lookup(scope, "main", Namespace::Value);
            main.items()
                .chain(main.via.iter().copied())
                .for_each(|item| reach.mark(item, None));
        }
        reach.finish(shaker);
        cuts.mentioned
            .iter()
            .for_each(|&function| reach.mark(function, None));
        for symbol in shaker.linked_symbols(binary, &reach.selection) {
            reach.mark(symbol, None);
        }
        for item in shaker.index.spared.all() {
            match shaker.program[item].kind {
                ItemKind::Import(_) | ItemKind::Macro(_) => reach.mark_whole(shaker, item, None),
                _ => reach.mark(item, None),
            }
        }
        reach.finish(shaker);
        reach
    }

    pub fn mark(&mut self, item: ItemId, cause: Cause) {
        if !self.selection.has(item) {
            self.selection.items.insert(item, cause);
            self.unread.push(item);
        }
    }

    /// Keeps an item as it is written, with everything in it.
    pub fn mark_whole(&mut self, shaker: &mut Shaker<'_, '_>, item: ItemId, cause: Cause) {
        if !self.whole.insert(item) {
            return;
        }
        if shaker.program[item].import().is_some() && imports::is_spent(shaker.program, item) {
            return;
        }
        match shaker.program[item].kind {
            ItemKind::Import(_) => self.follow(shaker, item),
            ItemKind::Macro(_) => _ = self.selection.needs.insert(Need::AllRules(item), item),
            _ => {}
        }
        if shaker.program[item].call().is_none() {
            self.mark(item, cause);
        }
        for child in shaker.program[item].children.clone() {
            if self.keep != Keep::Modules
                || shaker.program[child].module().is_none()
                || shaker.program[child].origin.is_some()
            {
                self.mark_whole(shaker, child, cause);
            }
        }
    }

    /// Prints a macro call as a call, which keeps all that it expands to.
    pub fn mark_call(&mut self, shaker: &mut Shaker<'_, '_>, call: ItemId) {
        let inside = shaker.program.tree.descendants(call);
        let cause = inside
            .iter()
            .find_map(|item| self.selection.items.get(item).copied())
            .flatten();
        self.selection.calls.insert(call);
        self.mark_whole(shaker, call, Some(call));
        for item in std::iter::once(call)
            .chain(inside)
            .filter(|&item| shaker.program[item].call().is_some())
        {
            self.mark(item, cause);
        }
    }

    pub fn finish(&mut self, shaker: &mut Shaker<'_, '_>) {
        self.finish_while(shaker, |_, _, _| true);
    }

    /// Gives up, and returns `false`, as soon as `goes_on` says so of an item that has been added.
    pub fn finish_while(
        &mut self,
        shaker: &mut Shaker<'_, '_>,
        mut goes_on: impl FnMut(&mut Shaker<'_, '_>, &Selection, ItemId) -> bool,
    ) -> bool {
        loop {
            // Reading in the order of discovery makes each chain of causes a shortest one.
            while !self.unread.is_empty() {
                for item in std::mem::take(&mut self.unread) {
                    self.read(shaker, item);
                    if !goes_on(shaker, &self.selection, item) {
                        return false;
                    }
                }
            }
            self.sweep(shaker);
            if self.unread.is_empty() {
                return true;
            }
        }
    }

    fn read(&mut self, shaker: &mut Shaker<'_, '_>, id: ItemId) {
        let item = &shaker.program[id];
        let (krate, parent, is_pinned) = (item.place.krate, item.parent, item.pinned);
        if let Some(parent) = parent {
            self.mark(parent, Some(id));
        }
        match item.kind {
            ItemKind::Module(_) => {
                if parent.is_none() {
                    self.open_crate(shaker, krate);
                }
                if self.keep >= Keep::Modules {
                    self.mark_whole(shaker, id, Some(id));
                }
            }
            ItemKind::Export(definition) => self.mark(definition, Some(id)),
            ItemKind::Macro(_) => {}
            ItemKind::Import(_) => {
                self.type_uses.extend(&*shaker.type_uses(id, Part::Whole));
                self.keep_imported_export(shaker, id)
            }
            ItemKind::Plain(form) => self.read_plain(shaker, id, form),
            ItemKind::Call(_) | ItemKind::Opaque => self.follow(shaker, id),
            ItemKind::Use | ItemKind::ProcMacro(_) | ItemKind::Broken(_) => {}
        }
        if is_pinned {
            self.mark_whole(shaker, id, None);
        }
    }

    /// An import of an exported macro by its textual name goes through the bundle's root.
    fn keep_imported_export(&mut self, shaker: &mut Shaker<'_, '_>, import: ItemId) {
        let found = shaker.program.import_target(import, Namespace::Macro);
        for export in found
            .items()
            .filter(|_| found.is_textual)
            .filter_map(|item| shaker.program[item].export())
        {
            self.mark(export, Some(import));
        }
    }

    fn open_crate(&mut self, shaker: &mut Shaker<'_, '_>, krate: CrateId) {
        let unnamed = shaker.unnamed(krate);
        self.waiting_impls.extend(
            unnamed
                .impls
                .iter()
                .filter(|item| !self.cuts.removed.contains(item)),
        );
        self.waiting_hosts.extend(&unnamed.hosts);
        unnamed
            .pinned
            .iter()
            .for_each(|&item| self.mark(item, None));
    }

    fn read_plain(&mut self, shaker: &mut Shaker<'_, '_>, id: ItemId, form: Form) {
        let is_unused = match self.bodies {
            Some(bodies) => !bodies.contains(&id) && shaker.only_acts_when_called(id),
            None => self.cuts.unused.contains(&id) && !self.cuts.removed.contains(&id),
        };
        if is_unused && can_lose_body(&shaker.program[id].tokens) {
            self.selection.stubs.insert(id);
        }
        self.follow(shaker, id);
        for declaration in shaker.declarations(id) {
            self.mark(declaration, Some(id));
        }
        if form == Form::Trait || (form == Form::Impl && !shaker.header(id).is_inherent) {
            self.waiting_members.extend(shaker.members(id).iter());
        }
    }

    fn follow(&mut self, shaker: &mut Shaker<'_, '_>, id: ItemId) {
        let part = self.selection.part(id);
        self.type_uses.extend(&*shaker.type_uses(id, part));
        for need in &shaker.link(id, part).needs {
            if let Need::AllRules(definition) = *need {
                self.type_uses
                    .extend(&*shaker.type_uses(definition, Part::Whole));
            }
            match need {
                Need::Item(item) => self.mark(*item, Some(id)),
                _ if self.selection.needs.contains_key(need) => {}
                _ => _ = self.selection.needs.insert(need.clone(), id),
            }
        }
    }

    fn sweep(&mut self, shaker: &mut Shaker<'_, '_>) {
        for item in std::mem::take(&mut self.waiting_impls) {
            let header = shaker.header(item);
            let krate = shaker.program[item].place.krate;
            let mut is_used = || {
                self.has_std_types(&header)
                    || !shaker.program.is_library(krate)
                    || shaker.unnamed(krate).only_choices.contains(&item)
            };
            match self.impl_cause(&header).filter(|_| is_used()) {
                None => self.waiting_impls.push(item),
                Some(_) if header.is_inherent => {
                    self.waiting_members.extend(shaker.members(item).iter())
                }
                Some(cause) => self.mark(item, cause),
            }
        }
        for item in std::mem::take(&mut self.waiting_hosts) {
            let linked = shaker.link(item, Part::Whole);
            let is_own_check = !shaker.program.is_library(shaker.program[item].place.krate)
                && shaker.program[item].name == "_"
                && linked.impls.is_empty();
            match linked
                .impls
                .iter()
                .find_map(|header| self.impl_cause(header))
            {
                Some(cause) => self.mark(item, cause),
                None if is_own_check => self.mark(item, None),
                None => self.waiting_hosts.push(item),
            }
        }
        for member in std::mem::take(&mut self.waiting_members) {
            match self.member_cause(shaker, member) {
                Some(cause) => self.mark(member.item, cause),
                None if self.selection.has(member.item) => {}
                None => self.waiting_members.push(member),
            }
        }
    }

    fn has_std_types(&self, header: &Header) -> bool {
        let is_used =
            |name: &Symbol| std_types::is_used(name, |word| self.type_uses.contains(word));
        !self.knows_uses || header.is_inherent || header.std_types.iter().all(is_used)
    }

    fn first_kept(&self, alternatives: &[ItemId]) -> Option<ItemId> {
        alternatives
            .iter()
            .copied()
            .find(|&item| self.selection.has(item))
    }

    /// An impl can apply once its trait and all the types in its header are kept. For inherent
    /// impls the base type is enough, since `Type::new()` may be what chooses the others.
    fn header_cause(&self, header: &Header) -> Option<Cause> {
        if header.is_inherent {
            return match &header.base {
                Base::Local(owners) => self.first_kept(owners).map(Some),
                Base::Foreign | Base::Unknown => Some(None),
            };
        }
        let is_triggered = |&word| self.selection.needs.contains_key(&Need::Trigger(word));
        if (self.knows_uses || self.bodies.is_some())
            && !header.triggers.is_empty()
            && !header.triggers.iter().any(is_triggered)
        {
            return None;
        }
        let mut required = header
            .types
            .iter()
            .chain(Some(&header.traits).filter(|traits| !traits.is_empty()));
        required.try_fold(None, |cause: Cause, alternatives| {
            Some(cause.or(Some(self.first_kept(alternatives)?)))
        })
    }

    fn impl_cause(&self, header: &Header) -> Option<Cause> {
        self.header_cause(header).or_else(|| {
            let kept_trait = self.first_kept(&header.traits);
            let cause = match &header.base {
                Base::Local(owners) if header.traits.is_empty() => self.first_kept(owners),
                Base::Local(owners) => self.first_kept(owners).and(kept_trait),
                Base::Unknown if header.traits.is_empty() => {
                    return (self.keep >= Keep::Inferable).then_some(None);
                }
                Base::Foreign | Base::Unknown => kept_trait,
            };
            cause.filter(|_| self.keep >= Keep::Inferable).map(Some)
        })
    }

    fn member_cause(&self, shaker: &mut Shaker<'_, '_>, member: Member) -> Option<Cause> {
        let container = shaker.program[member.item].parent?;
        let is_type = shaker.program[member.item].is(Form::TypeAlias);
        if !member.is_optional || (is_type && !self.knows_uses) {
            return Some(Some(container));
        }
        let is_removed = self.cuts.removed.contains(&member.item);
        let need = |need: Need| self.selection.needs.get(&need).copied();
        let named_on = |owners: &[ItemId]| {
            owners
                .iter()
                .find_map(|&owner| need(Need::Member(owner, member.name)))
        };
        let named_loosely = |through_traits: bool| {
            let as_method = need(Need::Method(member.name)).filter(|_| member.takes_self);
            let through_trait = need(Need::TraitMember(member.name)).filter(|_| through_traits);
            as_method
                .or(through_trait)
                .or(need(Need::AnyMember(member.name)))
                .filter(|_| !is_removed)
        };
        if shaker.program[container].is(Form::Trait) {
            return named_on(&[container])
                .or_else(|| named_loosely(true))
                .or_else(|| need(Need::AssociatedType(member.name)).filter(|_| is_type))
                .map(Some);
        }
        let header = shaker.header(container);
        if header.is_inherent {
            return match &header.base {
                Base::Local(owners) => named_on(owners).or_else(|| named_loosely(false)),
                Base::Foreign | Base::Unknown => named_loosely(true).or(Some(container)),
            }
            .map(Some);
        }
        let declarations = shaker.declarations(member.item);
        let cause = if declarations.is_empty() {
            Some(container)
        } else {
            self.first_kept(&declarations)
        };
        cause.filter(|_| !is_removed).map(Some)
    }
}
