//! Writes random macros that call one another across crates and editions, with clashing variables,
//! drops that print, and constants that a judge flips.
//!
//! Starting Cargo and rustc costs more than compiling one seed's code, so several seeds share a
//! case. Each has a module in every crate, and prints a line of its own.

mod forms;

use std::ops::Range;

use fastrand::Rng;

use super::{CRATES, EDITIONS, manifest};
use forms::{
    BEFORE_2024, BINDINGS, CAPTURES, DROPS, FLIPS, OF_THE_CALLER, SINCE_2024, STAGE, USES,
};

/// `size` is a function too.
const VARIABLES: [&str; 4] = ["n", "x", "size", "N"];
const DEFINITIONS_PER_CRATE: usize = 2;
const DEPTH: usize = 2;

/// The text of a case file. The first seed also chooses the editions.
pub fn case(seeds: Range<u64>) -> String {
    let mut random = Rng::with_seed(seeds.start);
    let mut edition = || EDITIONS[random.usize(..EDITIONS.len())];
    let (of_stage, editions) = (edition(), CRATES.map(|_| edition()));
    let mut sources = CRATES.map(|_| "#![allow(warnings)]\n".to_owned());
    let (mut header, mut main) = (String::new(), String::new());
    for seed in seeds {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            seed,
            editions,
            krate: 0,
            serial: 0,
            calls: Vec::new(),
        };
        for (krate, source) in sources.iter_mut().enumerate() {
            writer.krate = krate;
            *source += &writer.module();
        }
        header += &format!("present: judged{seed}\n");
        main += &format!("    println!(\"seed {seed}: {{:?}}\", seed{seed}::run());\n");
    }
    sources[CRATES.len() - 1] += &format!("fn main() {{\n{main}}}\n");

    let mut text = format!(
        "{header}//- /stage/Cargo.toml\npackage.edition = \"{of_stage}\"\n//- /stage/src/lib.rs\n#![allow(warnings)]{STAGE}"
    );
    for (krate, source) in sources.iter().enumerate() {
        let (manifest, _, root) = manifest(krate, editions[krate], &["stage"]);
        text += &format!("{manifest}//- /{root}\n{source}");
    }
    text
}

struct Writer {
    random: Rng,
    seed: u64,
    editions: [&'static str; CRATES.len()],
    /// The crate being written.
    krate: usize,
    serial: usize,
    /// A form that uses each definition so far, and the crate that `#C` stands for in it.
    calls: Vec<(usize, String)>,
}

/// What the expression being written can use.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<&'static str>,
    /// It is in a macro that takes the expression `$e`.
    is_in_macro: bool,
}

impl Writer {
    fn module(&mut self) -> String {
        let mut items = "pub fn size() -> u64 { 5 }\n".to_owned();
        for _ in 0..DEFINITIONS_PER_CRATE {
            items += &self.definition();
        }
        if self.krate == 0 {
            items += &self.flip();
        }
        if self.krate == CRATES.len() - 1 {
            let scope = Scope {
                variables: VARIABLES[..self.random.usize(2..=VARIABLES.len())].to_vec(),
                is_in_macro: false,
            };
            items += "pub fn run() -> Vec<u64> {\n    let mut all = Vec::new();\n";
            for (value, name) in scope.variables.iter().enumerate() {
                items += &format!("    let {name} = {}_u64;\n", 100 + 11 * value);
            }
            for index in 0..self.calls.len() {
                items += &format!("    all.push({});\n", self.call(index, &scope, 1));
            }
            items += "    all\n}\n";
        }
        format!("pub mod seed{} {{\n{items}}}\n", self.seed)
    }

    /// A macro of one of three kinds, or a function.
    fn definition(&mut self) -> String {
        let seed = self.seed;
        let name = format!("made{seed}_{}", self.number());
        let in_macro = Scope {
            is_in_macro: true,
            ..Scope::default()
        };
        let exported = |rule: &str| format!("#[macro_export]\nmacro_rules! {name} {{ {rule} }}");
        // The binary calls its own macros by textual scope.
        let path = if self.krate == CRATES.len() - 1 {
            ""
        } else {
            "#C::"
        };
        let (text, call) = match self.random.u8(..6) {
            0..3 => (
                exported("($e:expr) => { ((#A) + (#A) + $e) % 1009 };"),
                format!("{path}{name}!(#A)"),
            ),
            3 => (
                exported("($v:ident, $e:expr) => { let #V: u64 = #A; let $v: u64 = #B; };"),
                format!("{{ {path}{name}!(#V, #A); #B }}"),
            ),
            4 => (
                format!(
                    "macro_rules! {name} {{ ($v:ident, $e:expr) => {{ pub fn {name}($v: u64) -> u64 {{ let #V: u64 = $v + 1; #B }} }}; }}\n{name}!(n, n);"
                ),
                format!("#C::seed{seed}::{name}(#A)"),
            ),
            _ => {
                let form = format!("pub fn {name}(#V: u64) -> u64 {{ #B }}\n");
                let text = self.fill(&form, &Scope::default(), DEPTH + 1);
                let call = format!("#C::seed{seed}::{name}(#A)");
                self.calls.push((self.krate, call));
                return text;
            }
        };
        let text = self.fill(&text, &in_macro, DEPTH);
        self.calls.push((self.krate, call));
        text + "\n"
    }

    /// A method that only a judge calls. Its variable's name shows that it has kept its body.
    fn flip(&mut self) -> String {
        let (seed, condition) = (self.seed, self.pick(FLIPS));
        let choice = self.pick(&[
            "if ONLINE { Out.there() } else { Out.here() }",
            "match ONLINE { true => Out.there(), false => Out.here() }",
            "if const_not(ONLINE) { return Out.here(); } Out.there()",
            "if Out::IS_LOCAL { Out.here() } else { Out.there() }",
        ]);
        self.calls.push((0, format!("#C::seed{seed}::flipped()")));
        format!(
            "const ONLINE: bool = {condition};
const fn const_not(value: bool) -> bool {{ !value }}
pub struct Out;
impl Out {{
    const IS_LOCAL: bool = const_not(ONLINE);
    fn here(&self) -> u64 {{ 1 }}
    fn there(&self) -> u64 {{ let judged{seed} = 2; judged{seed} }}
}}
pub fn flipped() -> u64 {{ {choice} }}\n"
        )
    }

    fn expression(&mut self, scope: &Scope, depth: usize) -> String {
        if depth == 0 {
            return self.leaf(scope);
        }
        let (own, of_bundle) = (self.editions[self.krate], self.editions[CRATES.len() - 1]);
        let form = match self.random.u8(..16) {
            0..6 => self.pick(BINDINGS),
            6..9 => self.pick(DROPS),
            9 if own == "2024" => self.pick(SINCE_2024),
            9 => self.pick(BEFORE_2024),
            10 if own == "2018" || of_bundle != "2018" => CAPTURES,
            11..13 if !self.calls.is_empty() => {
                let index = self.random.usize(..self.calls.len());
                return self.call(index, scope, depth);
            }
            _ => "((#A) + 3 * (#A)) % 1009",
        };
        self.fill(form, scope, depth)
    }

    fn leaf(&mut self, scope: &Scope) -> String {
        let form = match self.random.u8(..10) {
            0..3 if scope.is_in_macro => "$e",
            3 if scope.is_in_macro => self.pick(OF_THE_CALLER),
            4 if !scope.variables.contains(&"size") => "size()",
            _ if scope.variables.is_empty() => "#N",
            _ => self.pick(USES),
        };
        self.fill(form, scope, 0)
    }

    fn call(&mut self, index: usize, scope: &Scope, depth: usize) -> String {
        let (krate, form) = self.calls[index].clone();
        let root = match scope.is_in_macro {
            _ if krate != self.krate => CRATES[krate],
            true => "$crate",
            false => "crate",
        };
        self.fill(&form.replace("#C", root), scope, depth)
    }

    fn fill(&mut self, form: &str, scope: &Scope, depth: usize) -> String {
        let (variable, own) = (self.pick(&VARIABLES), self.number());
        let used = self.random.choice(&scope.variables);
        let mut inner = scope.clone();
        inner.variables.push(variable);
        let mut pieces = form.split('#');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (mark, rest) = piece.split_at(1);
            text += &match mark {
                "A" => self.expression(scope, depth - 1),
                "B" => self.expression(&inner, depth - 1),
                "V" => variable.to_owned(),
                "U" => used.expect("a variable is in scope").to_string(),
                "N" => format!("{}_u64", self.number()),
                "K" => own.to_string(),
                _ => format!("#{mark}"),
            };
            text += rest;
        }
        text
    }

    fn number(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }
}
