//! Finds what shaking has left out that some kept code might have meant.
//!
//! This trusts none of shaking's reasons. Any word of that code may name any item in view, and
//! any member of a type that is there; any impl for such a type may apply.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Reach;
use super::{Cuts, Keep, Selection, Shaker};
use crate::bundle::load::{Def, ItemId, ItemKind, Namespace, ScopeId};
use crate::bundle::needs::{Need, imports};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Kind, Look, Symbol, Token, format_captures, format_text, intern};

/// Some of a bundle's code in two settings, in which the other functions have no bodies.
pub struct Rivalry {
    /// With what the bundle has of `with_rivals`.
    pub alone: Selection,
    /// With all that its words may mean, and every rule of its macros.
    pub with_rivals: Selection,
}

/// What stays although nothing seems to reach it, since the bundle means something else without it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spared {
    pub items: FxHashSet<ItemId>,
    /// The macros that keep all their rules.
    pub macros: FxHashSet<ItemId>,
}

/// The names and operators of some code.
#[derive(Default)]
struct Words {
    all: FxHashSet<Symbol>,
    /// Those that may name an item of any module.
    in_paths: FxHashSet<Symbol>,
    /// The others, under each scope whose names they can see.
    lone: FxHashMap<ScopeId, FxHashSet<Symbol>>,
}

impl Spared {
    pub(super) fn all(&self) -> Vec<ItemId> {
        let mut all: Vec<_> = self.items.union(&self.macros).copied().collect();
        all.sort_unstable();
        all
    }
}

impl Shaker<'_, '_> {
    /// `subject` holds items of `bundle`, which keep the bodies that they have there.
    pub fn rivalry(mut self, bundle: &Selection, subject: &FxHashSet<ItemId>) -> Rivalry {
        let mut items: Vec<_> = subject.iter().copied().collect();
        items.sort_unstable();
        let words = self.words_of(bundle, &items);
        let (none, bodies) = (Cuts::default(), subject - &bundle.stubs);
        let mut reach = Reach::empty(Keep::Inferable, &none).with_bodies_of(&bodies);
        reach.selection.calls = &bundle.calls & subject;
        for &item in &items {
            reach.mark(item, None);
        }
        let uses =
            (words.all.iter()).flat_map(|&word| [Need::AnyMember(word), Need::Trigger(word)]);
        let needs = uses.filter_map(|need| Some((need, *items.first()?)));
        reach.selection.needs.extend(needs);
        self.add_namesakes(&mut reach, &words);
        let with_rivals = reach.selection;
        Rivalry {
            alone: common_part(bundle, &with_rivals),
            with_rivals,
        }
    }

    fn words_of(&mut self, bundle: &Selection, items: &[ItemId]) -> Words {
        let mut words = Words::default();
        let mut by_module: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for &id in items {
            let item = &self.program[id];
            if matches!(item.kind, ItemKind::Plain(_) | ItemKind::Opaque) {
                let module = self.program[item.place.scope].module;
                let linked = self.link(id, bundle.part(id));
                let tokens = linked.calls.expanded(&linked.tokens);
                let imports = tokens.any_nested(&|token| token.is("use"));
                let lone = by_module.entry(module).or_default();
                each_word(&tokens, &mut |word, is_in_path| {
                    words.all.insert(word);
                    match is_in_path || imports {
                        true => words.in_paths.insert(word),
                        false => lone.insert(word),
                    };
                });
            }
        }
        for (module, lone) in by_module {
            for seen in self.in_view(module) {
                words.lone.entry(seen).or_default().extend(&lone);
            }
        }
        words
    }

    /// The scopes of `module` and of the modules that its globs lead to.
    fn in_view(&mut self, module: ItemId) -> FxHashSet<ScopeId> {
        let (mut found, mut waiting) = (FxHashSet::default(), vec![module]);
        while let Some(next) = waiting.pop() {
            if let Some(scope) = self.program[next].module().filter(|&it| found.insert(it)) {
                for glob in self.program[scope].globs.clone() {
                    waiting.extend(self.program.import_target(glob, Namespace::Type).items());
                }
            }
        }
        found
    }

    fn add_namesakes(&mut self, reach: &mut Reach<'_>, words: &Words) {
        let mut seen = FxHashSet::default();
        loop {
            reach.finish(self);
            let mut new: Vec<_> = reach.selection.items.keys().copied().collect();
            new.retain(|&item| seen.insert(item));
            if new.is_empty() {
                return;
            }
            new.sort_unstable();
            for item in new {
                match self.program[item].kind {
                    ItemKind::Import(_) | ItemKind::Macro(_) => reach.mark_whole(self, item, None),
                    ItemKind::Module(scope) => {
                        for binding in self.bindings(scope, words) {
                            match self.program[binding].import() {
                                Some(_) => reach.mark_whole(self, binding, None),
                                None => reach.mark(binding, None),
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// The items and imports of a module through which one of `words` may get its meaning.
    fn bindings(&mut self, scope: ScopeId, words: &Words) -> Vec<ItemId> {
        let names = self.program[scope].names.iter();
        let mut named: Vec<_> = names
            .flat_map(|(&name, items)| items.iter().map(move |&item| (item, name)))
            .collect();
        named.sort_unstable();
        named.extend(self.program[scope].globs.iter().map(|&glob| (glob, "*")));
        let lone = words.lone.get(&scope);
        // A glob in a block may lead to any module.
        let is_in_view = lone.is_some() || words.in_paths.contains("*");
        named.retain(|&(item, name)| {
            !imports::leads_to_procedural(self.program, item)
                && (name == "*"
                    || words.in_paths.contains(name)
                    || lone.is_some_and(|lone| lone.contains(name))
                    || (is_in_view && self.may_offer(item, &words.all)))
        });
        named.into_iter().map(|(item, _)| item).collect()
    }

    /// Whether `binding` may bring a trait into scope that has a member among `words`.
    fn may_offer(&mut self, binding: ItemId, words: &FxHashSet<Symbol>) -> bool {
        let defs = match self.program[binding].import() {
            Some(_) => (self.program.import_target(binding, Namespace::Type).defs).clone(),
            None => vec![Def::Item(binding)],
        };
        defs.into_iter().any(|def| match def {
            Def::Item(item) => {
                self.program[item].is(Form::Trait)
                    && (self.members(item).iter()).any(|member| words.contains(member.name))
            }
            Def::External { name, .. } => name.starts_with(char::is_uppercase),
        })
    }
}

fn common_part(bundle: &Selection, with_rivals: &Selection) -> Selection {
    let mut common = with_rivals.clone();
    common.items.retain(|&item, _| bundle.has(item));
    let is_rule = |need: &Need| matches!(need, Need::Rule(..) | Need::AllRules(_));
    // Which of std's crates are declared decides how rustc spells their paths.
    (common.needs)
        .retain(|need, _| matches!(need, Need::ExternCrate(..)) || bundle.needs.contains_key(need));
    let rules = bundle.needs.iter().filter(|(need, _)| is_rule(need));
    (common.needs).extend(rules.map(|(need, &item)| (need.clone(), item)));
    common
}

/// Visits the names and operators in `tokens`, and the names that a string may capture. Each comes
/// with whether it follows `::`.
fn each_word(tokens: &[Token], visit: &mut impl FnMut(Symbol, bool)) {
    for (at, token) in tokens.iter().enumerate() {
        if let Kind::Literal(text) = token.kind {
            let captures = format_captures(format_text(text)).into_iter();
            captures.for_each(|(_, name)| visit(intern(name), false));
        } else if let Some(inner) = token.contents() {
            each_word(inner, visit);
        } else {
            visit(token.text(), tokens.is(at.wrapping_sub(1), "::"));
        }
    }
}
