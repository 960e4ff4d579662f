//! Expands the macro calls among items, each as soon as its name can be resolved.

use std::rc::Rc;

use anyhow::Result;

use super::{Collector, Site};
use crate::bundle::load::attributes::condition_of;
use crate::bundle::load::docs::without_docs;
use crate::bundle::load::{
    Builtins, Call, Caller, Cfg, Choice, Def, EXPANSION_LIMIT, Found, Item, ItemId, ItemKind,
    MacroScope, MacroUse, Meta, Mode, Namespace, Path, Program, TOO_DEEP, outside_call,
};
use crate::bundle::syntax::macros::TOO_LARGE;
use crate::bundle::syntax::outline::macro_name;
use crate::bundle::syntax::{CrateId, Delimiter, Gap, Look, Token};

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

impl Collector<'_, '_> {
    pub(super) fn collect_call(&mut self, site: &mut Site, mut item: Item) {
        let mut settler = self.program.settler(site.place.krate);
        item.tokens = settler.settle(&item.tokens, Mode::Code);
        if settler.changed {
            self.program.tree.must_expand(site.origin);
        }
        item.kind = ItemKind::Call(Call::default());
        item.pinned = false;
        let name = item.name;
        let is_bare = macro_name(&item.tokens, 0) == Some(0);
        let call = self.attach(site, item);
        if is_bare
            && !self
                .program
                .textual_macro(site.place.macros, name)
                .defs
                .is_empty()
        {
            site.place.macros = self.expand_item_call(site, call);
        } else {
            self.defer(site, call, Task::Call);
        }
    }

    /// Puts `call` aside, and leaves room in `site`'s textual scope for the macros that it defines.
    pub(super) fn defer(&mut self, site: &mut Site, call: ItemId, task: Task) {
        let link = self.program.tree.extend_macros(site.place.macros, None);
        self.deferred.push(Deferred {
            site: site.clone(),
            call,
            link,
            task,
        });
        site.place.macros = link;
    }

    /// Expands whatever can be resolved, for as long as that makes more resolvable.
    pub(super) fn expand_deferred(&mut self, krate: CrateId) {
        let mut is_stuck = false;
        loop {
            let waiting = std::mem::take(&mut self.deferred);
            if waiting.is_empty() {
                return self.program.memo.forget(krate);
            }
            // What nothing defines is built in. Two such macros may still bring the others, and so
            // may an item whose attributes are no macros.
            let brings_items = |program: &Program<'_>, deferred: &Deferred| {
                matches!(program[deferred.call].name, "include" | "cfg_select")
                    || matches!(deferred.task, Task::Attributes(_))
            };
            let has_include = waiting
                .iter()
                .any(|deferred| brings_items(self.program, deferred));
            let gives_up = std::mem::replace(&mut is_stuck, true);
            self.program.memo.forget(krate);
            for deferred in waiting {
                let is_last_chance =
                    gives_up && (!has_include || brings_items(self.program, &deferred));
                if is_last_chance || self.is_resolvable(&deferred) {
                    is_stuck = false;
                    self.run(deferred);
                    self.program.memo.forget(krate);
                } else {
                    self.deferred.push(deferred);
                }
            }
        }
    }

    fn is_resolvable(&mut self, deferred: &Deferred) -> bool {
        match &deferred.task {
            Task::Call => self.called_macro(deferred.call).items().next().is_some(),
            Task::Attributes(attributes) => {
                self.program.has_procedural(deferred.site.place, attributes)
            }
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
        self.program.tree.relink_macros(link, after);
    }

    fn called_macro(&mut self, call: ItemId) -> Found {
        let Item { tokens, place, .. } = &self.program[call];
        let path = Path::from_tokens(&tokens[..=macro_name(tokens, 0).unwrap_or(0)]);
        self.program.resolve(*place, &path, Namespace::Macro).found
    }

    /// The site of the items that `call` expands to, if `condition` holds.
    pub(super) fn inside_call(&self, site: &Site, call: ItemId, condition: Cfg) -> Site {
        Site {
            holder: call,
            origin: Some(call),
            inherited: Cfg::all([
                condition_of(&self.program[call].attributes),
                condition.clone(),
            ]),
            condition: Cfg::all([self.program[call].condition.clone(), condition]),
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
                let outermost = self.program.tree.outermost_call(call);
                let blamed = if self.runaways.contains(&outermost) {
                    outermost
                } else {
                    call
                };
                let place = self.program.sources.place(self.program[blamed].span);
                let message = format!("{place}: {error:#}");
                self.add_broken(&self.inside_call(site, call, Cfg::TRUE), "", &[], message);
            }
        }
        macros
    }

    fn item_expansions(
        &mut self,
        site: &Site,
        call: ItemId,
        mut found: Found,
    ) -> Result<Option<Expansions>> {
        let Item {
            name,
            span,
            ref tokens,
            ..
        } = self.program[call];
        let input = macro_name(tokens, 0).unwrap_or(0) + 2;
        let mut arguments = tokens[input].contents().cloned().unwrap_or_default();
        let written = tokens.clone();
        let path = Path::from_tokens(&written[..input - 1]);
        let is_chosen = (self.program).narrow(&path, &mut found, &self.program[call].condition);
        let is_outside = !is_chosen && found.items().next().is_none();
        let mut inside = self.inside_call(site, call, Cfg::TRUE);
        let outermost = self.program.tree.outermost_call(call);
        // Once a call has gone too deep, the others under the same one are not followed.
        if self.runaways.contains(&outermost) {
            return Ok(Some(Vec::new()));
        }
        if site.depth >= EXPANSION_LIMIT {
            self.runaways.push(outermost);
            anyhow::bail!(TOO_DEEP);
        }
        if is_outside && name == "include" {
            self.program.tree.must_expand(Some(call));

            let caller = Caller {
                place: site.place,
                span: if span.context == 0 {
                    span
                } else {
                    self.program[outermost].span
                },
            };
            let file = Builtins::new(self.program, caller).included_path(&arguments)?;
            inside.folder = site.folder.enter(self.program.host, &file, None)?;
            return Ok(Some(vec![(
                inside,
                self.program.sources.read_tokens(site.place.krate, &file)?,
            )]));
        }
        if is_outside
            && name == "cfg_select"
            && let Some(arms) = self.program.selected_arms(site.place.krate, &arguments)
        {
            self.program.tree.must_expand(Some(call));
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
        if is_outside && name == "thread_local" && statics.len() > 1 {
            // A call for each lets those go that nothing uses.
            let path = &self.program[call].tokens[..input];
            let calls = statics.iter().flat_map(|&declaration| {
                [
                    path,
                    &[Token::delimited(Delimiter::Brace, declaration).after(Gap::Space)],
                ]
                .concat()
            });
            return Ok(Some(vec![(inside, calls.collect())]));
        }
        if !is_chosen
            && let Some(tokens) = self
                .program
                .expand_bang(&found, site.place, span, &arguments)?
        {
            self.program.tree.must_expand(Some(call));
            return Ok(Some(vec![(inside, tokens)]));
        }
        if is_outside {
            return Ok(None);
        }
        let mut expansions = Vec::new();
        let mut rules = Vec::new();
        let choices = (self.program).choices(&path, &found, &self.program[call].condition);
        if is_chosen
            || self
                .program
                .needs_an_import_that_chooses(site.place.krate, &found, &choices)
        {
            self.program.tree.must_expand(Some(call));
        }
        for Choice { condition, def } in choices {
            let inside = self.inside_call(site, call, condition);
            let definition = match def {
                Def::Item(definition) => definition,
                Def::External { root, name } => {
                    let braces = Token::delimited(Delimiter::Brace, &arguments[..]);
                    expansions.push((
                        inside,
                        outside_call(root, name, &written[input - 2], braces),
                    ));
                    continue;
                }
            };

            if let Some(made) =
                self.program
                    .expand_bang(&Found::of(definition), site.place, span, &arguments)?
            {
                expansions.push((inside, made));
                continue;
            }
            let budget = self.budgets.entry(outermost).or_default();
            let Some(expansion) = self
                .program
                .expand_rules(definition, &mut arguments, budget)
            else {
                if budget.is_spent() {
                    self.runaways.push(outermost);
                    anyhow::bail!(TOO_LARGE);
                }
                return Ok(None);
            };
            if self
                .program
                .matches_otherwise(definition, &arguments, &expansion)
            {
                self.program.tree.must_expand(Some(call));
            }
            expansions.push((inside, expansion.tokens));
            rules.push((definition, expansion.rules));
        }
        self.program[call].tokens[input] =
            self.program[call].tokens[input].with_contents(arguments);
        if let ItemKind::Call(state) = &mut self.program[call].kind {
            state.needs = Some(Rc::new(MacroUse {
                place: site.place,
                name,
                found,
                rules,
            }));
        }
        Ok(Some(expansions).filter(|expansions| !expansions.is_empty()))
    }

    fn leave_opaque(&mut self, call: ItemId) {
        let Item {
            name,
            place,
            ref tokens,
            ..
        } = self.program[call];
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
        if name == "thread_local" && self.program.is_library(place.krate) {
            self.program[call].tokens = without_docs(&self.program[call].tokens);
        }
        self.program[call].kind = ItemKind::Opaque;
        // Whatever visibility it gives them, a name that is found too often only keeps more.
        self.program[call].visible_in = None;
        self.program[call].pinned = statics.is_empty();
        self.program[place.scope].is_opaque |= statics.is_empty() && name != "compile_error";
        for name in statics {
            self.program.tree.bind(place.scope, name, call);
        }
    }
}
