//! The ways in which a judge might settle the open cfgs, as far as this machine can play them.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::bundle::emit::Unit;
use crate::bundle::load::{Cfg, ItemId, ItemKind, Program, conditions_of_code};
use crate::bundle::needs::{Need, Part};
use crate::bundle::refine::Stages;
use crate::bundle::rustc::{Compiler, Verdict};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Look, Symbol, Token, string_value};

/// The minor version since which rustc reports the failing constants behind every branch.
const FOLLOWS_DEAD_BRANCHES: u32 = 79;

const MIXED_SWITCHES: usize = 6;

#[derive(Clone)]
pub struct Scenario {
    compiler: Compiler,
    /// rustc's own cfgs, as it prints them.
    builtin: Vec<String>,
    has_debug_assertions: bool,
    /// Stands for a 32-bit processor of no known kind, whose std need not be installed.
    is_foreign: bool,
    /// The crates that declare foreign functions. They describe the real platform, so they are left
    /// as they are here.
    native: BTreeSet<CrateId>,
    /// The cfgs that are the other way round than on the judge.
    flipped: BTreeSet<Symbol>,
}

/// The open conditions that an item, or a part of it, is under.
pub fn conditions(stages: &mut Stages<'_>, item: ItemId, part: Part) -> Vec<Cfg> {
    let Stages {
        program, linker, ..
    } = stages;
    let own = program[item].condition.clone();
    let added = conditions_of_code(&program[item].attributes);
    let mut conditions: Vec<_> = (added.map(|it| Cfg::all([own.clone(), it]))).collect();
    conditions.push(own.clone());
    if matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque) {
        for need in &linker.link(program, item, part).needs {
            if let Need::Branch(branch) = need {
                conditions.push(Cfg::all([own.clone(), branch.clone()]));
            }
        }
    }
    conditions.retain(|condition| !matches!(condition, Cfg::Known(_)));
    conditions
}

/// The cfgs in `condition` that a flag of the judge's can set.
fn switches_of(condition: &Cfg) -> BTreeSet<Symbol> {
    let options = condition.options().into_iter();
    let switches = options.filter(|&(name, value)| value.is_none() && !Cfg::is_builtin(name));
    switches.map(|(name, _)| name).collect()
}

/// Those that are not empty, of the first [`MIXED_SWITCHES`].
fn subsets(switches: &BTreeSet<Symbol>) -> Vec<BTreeSet<Symbol>> {
    let subset = |bits: u32| {
        let numbered = switches.iter().take(MIXED_SWITCHES).enumerate();
        (numbered.filter_map(|(bit, &name)| (bits >> bit & 1 == 1).then_some(name))).collect()
    };
    (1..1 << switches.len().min(MIXED_SWITCHES))
        .map(subset)
        .collect()
}

impl Scenario {
    /// This machine, with the judge's cfgs.
    pub fn here(stages: &Stages<'_>, whole: &Selection, compiler: &Compiler) -> Result<Self> {
        let items = whole.items.keys().map(|&item| &stages.program[item]);
        let blocks = items.filter(|item| item.is(Form::Foreign));
        Ok(Self {
            compiler: compiler.at_least(FOLLOWS_DEAD_BRANCHES),
            builtin: compiler.builtin_cfgs()?,
            has_debug_assertions: false,
            is_foreign: false,
            native: blocks.map(|block| block.place.krate).collect(),
            flipped: BTreeSet::new(),
        })
    }

    /// This one, and each variation that turns on code which those before it leave off.
    pub fn and_variations(&self, stages: &mut Stages<'_>, selection: &Selection) -> Vec<Self> {
        let mut open = FxHashSet::default();
        for &item in selection.items.keys() {
            let krate = stages.program[item].place.krate;
            let conditions = conditions(stages, item, selection.part(item));
            open.extend(conditions.into_iter().map(|condition| (krate, condition)));
        }
        let switches: BTreeSet<_> = (open.iter().flat_map(|(_, it)| switches_of(it))).collect();
        let mut variations = vec![
            self.flipped(switches),
            self.foreign(),
            self.with_debug_assertions(),
            self.foreign().with_debug_assertions(),
        ];
        // `all(ONLINE_JUDGE, not(LOCAL))` needs some of its switches flipped, and not all.
        let mixtures = open.iter().flat_map(|(_, it)| subsets(&switches_of(it)));
        let mixtures: BTreeSet<_> = mixtures.collect();
        variations.extend(mixtures.into_iter().map(|some| self.flipped(some)));
        let mut scenarios = vec![self.clone()];
        for variation in variations {
            if open.iter().any(|(krate, condition)| {
                variation.satisfies(*krate, condition)
                    && !(scenarios.iter()).any(|known| known.satisfies(*krate, condition))
            }) {
                scenarios.push(variation);
            }
        }
        scenarios
    }

    /// Whether both are the same variation of one scenario.
    pub fn is(&self, other: &Self) -> bool {
        (self.is_foreign, self.has_debug_assertions, &self.flipped)
            == (other.is_foreign, other.has_debug_assertions, &other.flipped)
    }

    fn with_debug_assertions(&self) -> Self {
        Self {
            has_debug_assertions: true,
            ..self.clone()
        }
    }

    fn foreign(&self) -> Self {
        Self {
            is_foreign: true,
            ..self.clone()
        }
    }

    /// With each of `switches` the other way round.
    fn flipped(&self, switches: BTreeSet<Symbol>) -> Self {
        let on = &self.compiler.cfgs;
        let staying = on.iter().filter(|cfg| !switches.contains(cfg.as_str()));
        let names = switches.iter().map(|name| name.to_string());
        let cfgs = staying
            .cloned()
            .chain(names.filter(|name| !on.contains(name)));
        Self {
            compiler: self.compiler.with_cfgs(cfgs.collect()),
            flipped: switches,
            ..self.clone()
        }
    }

    fn pretended(&self, name: &str, value: &str) -> Option<bool> {
        match name {
            "target_pointer_width" if self.is_foreign => Some(value == "32"),
            "target_arch" | "target_feature" if self.is_foreign => Some(false),
            _ => None,
        }
    }

    pub fn satisfies(&self, krate: CrateId, condition: &Cfg) -> bool {
        let reduced = condition.reduce(&mut |name, value| {
            let is_set = Cfg::is_listed(&self.builtin, name, value)
                || Cfg::is_listed(&self.compiler.cfgs, name, value);
            Some(
                self.pretended(name, value.unwrap_or_default())
                    .filter(|_| !self.native.contains(&krate))
                    .unwrap_or(is_set || (name == "debug_assertions" && self.has_debug_assertions)),
            )
        });
        reduced == Cfg::TRUE
    }

    /// Settles the cfgs in `unit` that no flag can change.
    pub fn pretend_in(&self, program: &Program<'_>, unit: &mut Unit) {
        let libraries = unit.libraries.iter_mut().map(|(_, node)| node);
        for node in unit
            .solution
            .iter_mut()
            .chain(libraries)
            .filter(|_| self.is_foreign)
        {
            let is_native = node
                .item
                .is_some_and(|item| self.native.contains(&program[item].place.krate));
            // An exported macro's cfgs count for its callers.
            let is_export =
                |tokens: &[Token]| tokens.any_nested(&|token| token.text() == "macro_export");
            node.rewrite(&mut |tokens| match !is_native || is_export(tokens) {
                true => self.pretend(tokens),
                false => tokens.to_vec(),
            });
        }
    }

    fn pretend(&self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let value = tokens
                .get(at + 2)
                .filter(|_| token.text().starts_with("target_") && tokens.is(at + 1, "="))
                .and_then(string_value);
            if let Some(known) = value.and_then(|value| self.pretended(token.text(), &value)) {
                output.extend(Cfg::Known(known).tokens());
                at += 3;
            } else {
                output.push(token.contents().map_or_else(
                    || token.clone(),
                    |inner| token.with_contents(self.pretend(inner)),
                ));
                at += 1;
            }
        }
        output
    }

    /// Compiles `source` as far as the search for the functions that need code.
    pub fn compile(&self, source: &str) -> Result<Verdict> {
        let mut flags = vec!["--emit=obj", "--cap-lints=allow", "--json=diagnostic-short"];
        flags.extend(self.flag());
        self.compiler.examine(source, &flags)
    }

    /// `None` if `source` does not compile.
    pub fn mir(&self, source: &str) -> Result<Option<String>> {
        self.compiler.mir(source, self.flag().as_slice())
    }

    /// Differs whenever the same source could compile differently.
    pub fn fingerprint(&self) -> String {
        format!("{} {:?}", self.compiler.fingerprint(), self.flag())
    }

    fn flag(&self) -> Option<&'static str> {
        self.has_debug_assertions.then_some("-Cdebug-assertions=on")
    }
}
