//! Learns from the compiler which functions a bundle instantiates.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::{Cfg, ItemId};
use crate::bundle::rustc::{Compiler, Verdict};
use crate::bundle::syntax::{Look, Symbol, Token, string_value};

/// Without `no-prepopulate-passes`, functions marked `#[inline(always)]` would vanish.
const FLAGS: &[&str] = &[
    "--emit=llvm-ir",
    "-Cdebuginfo=1",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "--cap-lints=allow",
];

/// One way in which the judge might settle the open cfgs.
#[derive(Clone)]
pub struct Scenario {
    compiler: Compiler,
    /// rustc's own cfgs, as it prints them.
    builtin: Vec<String>,
    has_debug_assertions: bool,
    /// Stands for a 32-bit processor of no known kind, whose std need not be installed.
    is_foreign: bool,
}

/// Each instance of a function: the item whose line it is on, if any, and its name and arguments.
pub type Instances = BTreeSet<(Option<ItemId>, String)>;

pub struct Probe {
    pub located: Located,
    pub verdict: Verdict,
}

impl Scenario {
    pub fn on_this_machine(compiler: &Compiler) -> Result<Self> {
        let builtin = compiler.toolchain.cfgs(&compiler.toolchain.host)?;
        Ok(Self {
            compiler: compiler.clone(),
            builtin,
            has_debug_assertions: false,
            is_foreign: false,
        })
    }

    pub fn with_debug_assertions(&self) -> Self {
        Self {
            has_debug_assertions: true,
            ..self.clone()
        }
    }

    pub fn foreign(&self) -> Self {
        Self {
            is_foreign: true,
            ..self.clone()
        }
    }

    /// With each of `switches` the other way round.
    pub fn flipped(&self, switches: &BTreeSet<Symbol>) -> Self {
        let mut flipped = self.clone();
        flipped
            .compiler
            .cfgs
            .retain(|cfg| !switches.contains(cfg.as_str()));
        flipped.compiler.cfgs.extend(
            switches
                .iter()
                .filter(|&&name| self.compiler.cfgs.iter().all(|cfg| cfg != name))
                .map(|name| name.to_string()),
        );
        flipped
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

    pub fn compile(&self, unit: &Unit) -> Result<Probe> {
        let mut unit = unit.clone();
        if self.is_foreign {
            unit.rewrite(|tokens| self.pretend(tokens));
        }
        let located = Located::new(&unit);
        let flags: Vec<_> = FLAGS
            .iter()
            .copied()
            .chain(self.has_debug_assertions.then_some("-Cdebug-assertions=on"))
            .collect();
        Ok(Probe {
            verdict: self.compiler.examine(&located.text, &flags)?,
            located,
        })
    }
}

impl Probe {
    /// Reads the debug information of the IR.
    pub fn instances(&self) -> Instances {
        let records = || self.verdict.ir.lines().filter(|line| line.starts_with('!'));
        let own_files: FxHashSet<_> = records()
            .filter_map(|line| line.split_once(" = !DIFile(filename: \"main.rs\""))
            .map(|(id, _)| id)
            .collect();
        let functions = records().filter_map(|line| {
            line.split_once("distinct !DISubprogram(name: \"")?
                .1
                .split_once('"')
        });
        let instance = |(name, rest): (&str, &str)| {
            let fields: FxHashMap<_, _> = rest
                .split(", ")
                .filter_map(|field| field.split_once(": "))
                .collect();
            let line = fields.get("line").filter(|_| {
                fields
                    .get("file")
                    .is_some_and(|file| own_files.contains(file))
            });
            (
                line.and_then(|line| self.located.item_on_line(line.parse().ok()?)),
                without_impl_numbers(name),
            )
        };
        functions.map(instance).collect()
    }
}

/// `{impl#3}` counts the impls before it, which is what squeezing changes.
fn without_impl_numbers(name: &str) -> String {
    name.split("{impl#")
        .map(|piece| piece.trim_start_matches(|letter: char| letter.is_ascii_digit()))
        .collect()
}
