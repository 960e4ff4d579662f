//! Expands macro calls: those among items here, and those inside them on behalf of `link`.

use std::rc::Rc;

use anyhow::Result;

use super::attributes::condition_of;
use super::collect::Site;
use super::docs::without_docs;
use super::{
    Call, Caller, Cfg, Found, Item, ItemId, ItemKind, MacroScope, Meta, Mode, Namespace, Path,
    Place, Program, conditional, meta_name,
};
use crate::bundle::graph::CrateId;
use crate::bundle::macros::{Expansion, Rules};
use crate::bundle::outline::macro_name;
use crate::bundle::tokens::{Delimiter, Gap, Look, Token, Tokens};
use crate::project::Edition;

/// How deeply macro calls may nest; rustc's own default is 128.
pub const EXPANSION_LIMIT: usize = 2048;
pub const TOO_DEEP: &str = "macros or included files nest more than 2048 deep";

/// What a call that is printed as a call needs in the bundle.
#[derive(Debug)]
pub struct MacroUse {
    pub place: Place,
    pub name: &'static str,
    pub found: Found,
    /// Each definition that an open cfg may choose, with the rules that the call depends on.
    pub rules: Vec<(ItemId, Vec<usize>)>,
}

/// The items that a call gives under each open cfg, and where they go.
type Expansions = Vec<(Site, Vec<Token>)>;

/// Work that waits until the names it needs are known.
#[derive(Debug)]
pub struct Deferred {
    site: Site,
    call: ItemId,
    /// The link in the textual scope that takes the macros it defines.
    link: MacroScope,
    task: Task,
}

#[derive(Debug)]
pub enum Task {
    Call,
    /// An item with attributes that may be procedural macros.
    Attributes(Vec<Meta>),
}

impl Program<'_> {
    pub(super) fn collect_call(&mut self, site: &mut Site, mut item: Item) {
        let mut settler = self.settler(site.place.krate);
        item.tokens = settler.settle(&item.tokens, Mode::Code);
        if settler.changed {
            self.must_expand(site.origin);
        }
        item.kind = ItemKind::Call(Call::default());
        item.pinned = false;
        let name = item.name;
        let is_bare = macro_name(&item.tokens, 0) == Some(0);
        let call = self.attach(site, item);
        if is_bare && !self.textual_macro(site.place.macros, name).defs.is_empty() {
            site.place.macros = self.expand_item_call(site, call);
        } else {
            self.defer(site, call, Task::Call);
        }
    }

    /// Puts `call` aside, and leaves room in `site`'s textual scope for the macros that it defines.
    pub(super) fn defer(&mut self, site: &mut Site, call: ItemId, task: Task) {
        let link = self.extend_macros(site.place.macros, None);
        self.enqueue(Deferred {
            site: site.clone(),
            call,
            link,
            task,
        });
        site.place.macros = link;
    }

    fn enqueue(&mut self, deferred: Deferred) {
        if let Some(loaded) = self.crates.get_mut(&deferred.site.place.krate) {
            loaded.deferred.push(deferred);
        }
    }

    /// Expands whatever can be resolved, for as long as that makes more resolvable.
    pub(super) fn expand_deferred(&mut self, krate: CrateId) {
        let mut is_stuck = false;
        loop {
            let waiting = self
                .crates
                .get_mut(&krate)
                .map(|loaded| std::mem::take(&mut loaded.deferred))
                .unwrap_or_default();
            if waiting.is_empty() {
                return self.memo.forget(krate);
            }
            // What nothing defines is built in. Two such macros may still bring the others, and so
            // may an item whose attributes are no macros.
            let brings_items = |program: &Self, deferred: &Deferred| {
                matches!(program[deferred.call].name, "include" | "cfg_select")
                    || matches!(deferred.task, Task::Attributes(_))
            };
            let has_include = waiting.iter().any(|deferred| brings_items(self, deferred));
            let gives_up = std::mem::replace(&mut is_stuck, true);
            self.memo.forget(krate);
            for deferred in waiting {
                let is_last_chance = gives_up && (!has_include || brings_items(self, &deferred));
                if is_last_chance || self.is_resolvable(&deferred) {
                    is_stuck = false;
                    self.run(deferred);
                    self.memo.forget(krate);
                } else {
                    self.enqueue(deferred);
                }
            }
        }
    }

    fn is_resolvable(&mut self, deferred: &Deferred) -> bool {
        match &deferred.task {
            Task::Call => self.called_macro(deferred.call).items().next().is_some(),
            Task::Attributes(attributes) => self.has_procedural(deferred.site.place, attributes),
        }
    }

    fn run(&mut self, deferred: Deferred) {
        let Deferred {
            site,
            call,
            link,
            task,
        } = deferred;
        let after = match task {
            Task::Call => self.expand_item_call(&site, call),
            Task::Attributes(attributes) => self.collect_procedural(&site, call, attributes),
        };
        self.macro_scopes[link.0].0 = Some(after);
    }

    fn called_macro(&mut self, call: ItemId) -> Found {
        let Item { tokens, place, .. } = &self[call];
        let path = Path::from_tokens(&tokens[..=macro_name(tokens, 0).unwrap_or(0)]);
        self.resolve(*place, &path, Namespace::Macro).found
    }

    /// The site of the items that `call` expands to, if `condition` holds.
    pub(super) fn inside_call(&self, site: &Site, call: ItemId, condition: Cfg) -> Site {
        Site {
            holder: call,
            origin: Some(call),
            inherited: Cfg::all([condition_of(&self[call].attributes), condition.clone()]),
            condition: Cfg::all([self[call].condition.clone(), condition]),
            depth: site.depth + 1,
            ..site.clone()
        }
    }

    /// Gives `call` its children, and returns the textual scope after it.
    fn expand_item_call(&mut self, site: &Site, call: ItemId) -> MacroScope {
        let found = self.called_macro(call);
        let mut macros = site.place.macros;
        match self.item_expansions(site, call, found) {
            Ok(Some(expansions)) => {
                for (mut inside, tokens) in expansions {
                    inside.place.macros = macros;
                    self.collect(&mut inside, &tokens);
                    macros = inside.place.macros;
                }
            }
            Ok(None) => self.leave_opaque(call),
            Err(error) => {
                let message = format!("{}: {error:#}", self.place(self[call].span));
                self.add_broken(&self.inside_call(site, call, Cfg::TRUE), "", &[], message);
            }
        }
        macros
    }

    fn item_expansions(
        &mut self,
        site: &Site,
        call: ItemId,
        found: Found,
    ) -> Result<Option<Expansions>> {
        let Item {
            name,
            span,
            ref tokens,
            ..
        } = self[call];
        let input = macro_name(tokens, 0).unwrap_or(0) + 2;
        let mut arguments = tokens[input].contents().cloned().unwrap_or_default();
        let definitions: Vec<_> = found.items().collect();
        let mut inside = self.inside_call(site, call, Cfg::TRUE);
        let outermost = self.outermost_call(call);
        // Once a call has gone too deep, the others under the same one are not followed.
        if self.runaways.contains(&outermost) {
            return Ok(Some(Vec::new()));
        }
        if site.depth >= EXPANSION_LIMIT {
            self.runaways.push(outermost);
            anyhow::bail!(TOO_DEEP);
        }
        if definitions.is_empty() && name == "include" {
            self.must_expand(Some(call));

            let caller = Caller {
                place: site.place,
                span: if span.context == 0 {
                    span
                } else {
                    self[outermost].span
                },
            };
            let file = self.included_path(caller, &arguments)?;
            inside.folder = site.folder.enter(&file, None)?;
            return Ok(Some(vec![(
                inside,
                self.read_tokens(site.place.krate, &file)?,
            )]));
        }
        if definitions.is_empty()
            && name == "cfg_select"
            && let Some(arms) = self.selected_arms(site.place.krate, &arguments)
        {
            self.must_expand(Some(call));
            return Ok(Some(
                arms.into_iter()
                    .map(|(condition, items)| (self.inside_call(site, call, condition), items))
                    .collect(),
            ));
        }
        let statics: Vec<_> = arguments
            .split(|token| token.is(";"))
            .filter(|declaration| !declaration.is_empty())
            .collect();
        if definitions.is_empty() && name == "thread_local" && statics.len() > 1 {
            // A call for each lets those go that nothing uses.
            let path = &self[call].tokens[..input];
            let calls = statics.iter().flat_map(|&declaration| {
                [
                    path,
                    &[Token::delimited(Delimiter::Brace, declaration).after(Gap::Space)],
                ]
                .concat()
            });
            return Ok(Some(vec![(inside, calls.collect())]));
        }
        if let Some(tokens) = self.expand_bang(&found, site.place, span, &arguments)? {
            self.must_expand(Some(call));
            return Ok(Some(vec![(inside, tokens)]));
        }
        let mut expansions = Vec::new();
        let mut rules = Vec::new();
        for (condition, definition) in self.choices(&definitions, &self[call].condition) {
            let inside = self.inside_call(site, call, condition);

            let Some(expansion) = self.expand_rules(definition, &mut arguments) else {
                return Ok(None);
            };
            if self.matches_otherwise(&expansion) {
                self.must_expand(Some(call));
            }
            expansions.push((inside, expansion.tokens));
            rules.push((definition, expansion.rules));
        }
        self[call].tokens[input] = self[call].tokens[input].with_contents(arguments);
        if let ItemKind::Call(state) = &mut self[call].kind {
            state.needs = Some(Rc::new(MacroUse {
                place: site.place,
                name,
                found,
                rules,
            }));
        }
        Ok(Some(expansions).filter(|expansions| !expansions.is_empty()))
    }

    /// Whether the call that gave `expansion` could match another rule, or none, in the bundle.
    pub fn matches_otherwise(&self, expansion: &Expansion) -> bool {
        expansion.roots.iter().any(|&krate| self.is_library(krate))
            || (expansion.needs_2024 && self.edition < Edition::E2024)
    }

    /// The condition under which each of a macro's definitions is the one that a call gets,
    /// for those that can be where `around` holds.
    pub fn choices(&self, definitions: &[ItemId], around: &Cfg) -> Vec<(Cfg, ItemId)> {
        if let [only] = definitions {
            return vec![(Cfg::TRUE, *only)];
        }
        let is_possible = |own: &Cfg| Cfg::all([around.clone(), own.clone()]).is_possible();
        let all = definitions
            .iter()
            .map(|&definition| (self[definition].condition.clone(), definition));
        let mut choices = Cfg::first_that_holds(all.filter(|(own, _)| is_possible(own)));
        choices.retain(|(own, _)| is_possible(own));
        choices
    }

    /// The call, written in a file, that `item` comes from; `item` itself if there is none.
    pub fn outermost_call(&self, item: ItemId) -> ItemId {
        std::iter::successors(Some(item), |&item| self[item].origin)
            .last()
            .unwrap_or(item)
    }

    fn leave_opaque(&mut self, call: ItemId) {
        let Item {
            name,
            place,
            ref tokens,
            ..
        } = self[call];
        let mut statics = Vec::new();
        if let Some(body) = tokens
            .iter()
            .find_map(Token::contents)
            .filter(|_| name == "thread_local")
        {
            statics.extend(
                (0..body.len())
                    .filter(|&at| body.is(at, "static"))
                    .filter_map(|at| body.ident(at + 1)),
            );
        }
        self[call].kind = ItemKind::Opaque;
        // Whatever visibility it gives them, a name that is found too often only keeps more.
        self[call].visible_in = None;
        self[call].pinned = statics.is_empty();
        self[place.scope].is_opaque |= statics.is_empty() && name != "compile_error";
        for name in statics {
            self.bind(place.scope, name, call);
        }
    }

    /// A `macro_rules!` definition's settled body, and its rules if they can be read.
    pub fn macro_body(&mut self, definition: ItemId) -> (Tokens, Option<Rc<Rules>>) {
        let item = &self[definition];
        let ItemKind::Macro(state) = &item.kind else {
            return Default::default();
        };
        if let Some(parsed) = &state.parsed {
            return parsed.clone();
        }
        let export = item
            .attributes
            .iter()
            .map(|meta| conditional(meta).1)
            .find(|meta| meta_name(meta) == "macro_export");
        let body = item.tokens.macro_rules(0).cloned().unwrap_or_default();
        let body =
            self.settler(item.place.krate)
                .rules(&body, export.filter(|_| state.exported), false);
        let rules = Rules::parse(&body, &self.sources).map(Rc::new);
        let parsed = (Tokens::from(body), rules);
        if let ItemKind::Macro(state) = &mut self[definition].kind {
            state.parsed = Some(parsed.clone());
        }
        parsed
    }

    /// Expands one step, in the hygiene context of the latest expansion.
    pub fn expand_again(&mut self, definition: ItemId, arguments: &[Token]) -> Option<Expansion> {
        self.macro_body(definition)
            .1?
            .expand(arguments, self.last_context)
    }

    /// Expands one step. Documentation leaves `arguments` if the macro does nothing else with it
    /// than pass it on.
    pub fn expand_rules(
        &mut self,
        definition: ItemId,
        arguments: &mut Tokens,
    ) -> Option<Expansion> {
        let rules = self.macro_body(definition).1?;
        let context = self.fresh_context();
        let expansion = rules.expand(arguments, context)?;
        if arguments.any_nested(&|token| token.ident() == Some("doc")) {
            let shorter = without_docs(arguments);
            let is_same = |other: &Expansion| {
                other.rules == expansion.rules
                    && without_docs(&other.tokens) == without_docs(&expansion.tokens)
            };
            if let Some(other) = rules.expand(&shorter, context).filter(is_same) {
                *arguments = shorter.into();
                return Some(other);
            }
        }
        Some(expansion)
    }
}
