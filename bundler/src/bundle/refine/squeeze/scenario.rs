//! The ways in which a judge might settle the open cfgs, as far as this machine can play them.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::bundle::load::{Cfg, ItemId, ItemKind};
use crate::bundle::needs::{Need, Part};
use crate::bundle::refine::Stages;
use crate::bundle::rustc::{Compiler, Verdict};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::{Look, Symbol, Token, string_value};

/// The minor version since which rustc reports the failing constants behind every branch.
const FOLLOWS_DEAD_BRANCHES: u32 = 79;

#[derive(Clone)]
pub struct Scenario {
    compiler: Compiler,
    /// rustc's own cfgs, as it prints them.
    builtin: Vec<String>,
    has_debug_assertions: bool,
    /// Stands for a 32-bit processor of no known kind, whose std need not be installed.
    is_foreign: bool,
}

/// The open conditions that an item, or a part of it, is under.
pub fn conditions(stages: &mut Stages<'_>, item: ItemId) -> Vec<Cfg> {
    let Stages {
        program, linker, ..
    } = stages;
    let own = program[item].condition.clone();
    let mut conditions = vec![own.clone()];
    if matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque) {
        for need in &linker.link(program, item, Part::Whole).needs {
            if let Need::Branch(branch) = need {
                conditions.push(Cfg::all([own.clone(), branch.clone()]));
            }
        }
    }
    conditions.retain(|condition| !matches!(condition, Cfg::Known(_)));
    conditions
}

/// This machine, and each variation that turns on code which those before it leave off.
pub fn scenarios(
    stages: &mut Stages<'_>,
    selection: &Selection,
    compiler: &Compiler,
) -> Result<Vec<Scenario>> {
    let conditions: Vec<_> = selection
        .items
        .keys()
        .flat_map(|&item| conditions(stages, item))
        .collect();
    let switches: BTreeSet<_> = conditions
        .iter()
        .flat_map(Cfg::options)
        .filter(|&(name, value)| value.is_none() && !Cfg::is_builtin(name))
        .map(|(name, _)| name)
        .collect();
    let here = Scenario {
        compiler: compiler.at_least(FOLLOWS_DEAD_BRANCHES),
        builtin: compiler.toolchain.cfgs(&compiler.toolchain.host)?,
        has_debug_assertions: false,
        is_foreign: false,
    };
    let variations = [
        here.with_debug_assertions(),
        here.flipped(&switches),
        here.foreign(),
        here.foreign().with_debug_assertions(),
    ];
    let mut scenarios = vec![here];
    for variation in variations {
        if conditions.iter().any(|condition| {
            variation.satisfies(condition)
                && !scenarios.iter().any(|known| known.satisfies(condition))
        }) {
            scenarios.push(variation);
        }
    }
    Ok(scenarios)
}

impl Scenario {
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
    fn flipped(&self, switches: &BTreeSet<Symbol>) -> Self {
        let on = &self.compiler.cfgs;
        let staying = on.iter().filter(|cfg| !switches.contains(cfg.as_str()));
        let switches = switches.iter().map(|name| name.to_string());
        let cfgs = staying
            .cloned()
            .chain(switches.filter(|name| !on.contains(name)));
        Self {
            compiler: self.compiler.with_cfgs(cfgs.collect()),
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

    pub fn satisfies(&self, condition: &Cfg) -> bool {
        let reduced = condition.reduce(&mut |name, value| {
            let is_set = Cfg::is_listed(&self.builtin, name, value)
                || Cfg::is_listed(&self.compiler.cfgs, name, value);
            Some(
                self.pretended(name, value.unwrap_or_default())
                    .unwrap_or(is_set || (name == "debug_assertions" && self.has_debug_assertions)),
            )
        });
        reduced == Cfg::TRUE
    }

    /// `tokens` with the cfgs settled that no flag can change.
    pub fn pretend(&self, tokens: &[Token]) -> Vec<Token> {
        if !self.is_foreign {
            return tokens.to_vec();
        }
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
        flags.extend(self.has_debug_assertions.then_some("-Cdebug-assertions=on"));
        self.compiler.examine(source, &flags)
    }
}
