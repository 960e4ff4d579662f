//! Writes random programs from Rust's grammar: functions and macros that call one another across
//! crates and editions, with clashing names and drops that print.
//!
//! Starting Cargo and rustc costs more than compiling one seed's code, so a batch of seeds shares a
//! case. Each has a module in every crate, and prints a line of its own.

mod rules;
mod writer;

use std::ops::Range;

use fastrand::Rng;

use super::{CRATES, EDITIONS, manifest};
use rules::{BASE, BLOCK, PARAMETERS, POSTFIX};
use writer::{Rule, Scope, Writer, starts_with_block};

/// So many seeds share their crates' editions.
pub const BATCH: u64 = 50;
const BINARY: usize = CRATES.len() - 1;

/// `seeds` in runs that can share a case.
pub fn batches(seeds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    (seeds.start / BATCH..seeds.end.div_ceil(BATCH))
        .map(move |batch| seeds.start.max(batch * BATCH)..seeds.end.min((batch + 1) * BATCH))
}

/// The text of a case file.
pub fn case(seeds: Range<u64>) -> String {
    let mut random = Rng::with_seed(seeds.start / BATCH);
    let editions = CRATES.map(|_| EDITIONS[random.usize(..EDITIONS.len())]);
    let allowed =
        "#![allow(warnings, arithmetic_overflow, semicolon_in_expressions_from_macros)]\n";
    let mut sources = CRATES.map(|_| allowed.to_owned());
    sources[0] += BASE;
    let mut main = String::new();
    for seed in seeds {
        for (source, items) in sources.iter_mut().zip(modules(seed, editions)).skip(1) {
            *source += &format!("pub mod seed{seed} {{\n{items}}}\n");
        }
        main += &format!("    println!(\"= {{}} of seed {seed}\", seed{seed}::run());\n");
    }
    sources[BINARY] += &format!("fn main() {{\n{main}}}\n");
    let package = |(krate, source)| {
        let (manifest, _, root) = manifest(krate, editions[krate]);
        format!("{manifest}//- /{root}\n{source}")
    };
    sources.iter().enumerate().map(package).collect()
}

/// What one seed adds to each crate.
fn modules(seed: u64, editions: [&'static str; CRATES.len()]) -> [String; CRATES.len()] {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        edition: editions[0],
        bundle_edition: editions[BINARY],
        calls: Vec::new(),
        serial: 0,
    };
    let mut homes =
        Vec::from_iter((0..writer.random.u8(1..=3)).map(|_| writer.random.usize(1..=BINARY)));
    homes.sort_unstable();
    let mut modules = std::array::from_fn(|krate| format!("pub fn size() -> u64 {{ {krate} }}\n"));
    // Each call's `%` is the path to the crate of what it calls.
    let mut defined: Vec<(usize, Rule)> = Vec::new();
    for krate in homes {
        writer.edition = editions[krate];
        let name = format!("made{seed}_{}", defined.len());
        let is_function = writer.random.u8(..3) == 0;
        writer.calls = calls(&defined, krate, !is_function);
        let (text, call) = match is_function {
            true => writer.function(&name, seed),
            false => writer.macro_rules(&name, krate == BINARY),
        };
        modules[krate] += &text;
        defined.push((krate, call));
    }
    writer.edition = editions[BINARY];
    writer.calls = calls(&defined, BINARY, false);
    let uses: String = writer.calls.iter().map(statement_with).collect();
    let size = writer.random.usize(2..8);
    let body =
        format!("let n = #n; let x = #n; let mut total = 0u64;#t {uses}n + 2 * x + 3 * total");
    let mut scope = Scope {
        variables: vec!["n".to_owned(), "x".to_owned()],
        ..Scope::default()
    };
    modules[BINARY] += &format!(
        "pub fn run() -> u64 {{ {} }}\n",
        writer.fill(&body, &mut scope, size)
    );
    modules
}

/// The calls of what is `defined`, as code in `krate` writes them.
fn calls(defined: &[(usize, Rule)], krate: usize, is_in_macro: bool) -> Vec<Rule> {
    let spelled = |(home, call): &(usize, Rule)| {
        let root = match *home {
            home if home != krate => CRATES[home],
            _ if is_in_macro => "$crate",
            _ => "crate",
        };
        Rule {
            text: call.text.replace('%', root),
            ..call.clone()
        }
    };
    defined.iter().map(spelled).collect()
}

/// A rule for a statement that shows what `call` does.
fn statement_with(call: &Rule) -> String {
    let around = match call.symbol {
        'E' => "base::note({ @ }); ",
        'C' => "print!(\"{} \", @); ",
        'N' => "base::take(@, #E); ",
        'P' => "let @ = #E;#+ ",
        'T' => "base::note(#E7 as @); ",
        'I' => "base::note({ @ item() }); ",
        _ => "@ ",
    };
    let whole = around.replace('@', &call.text);
    // What a call says of its arguments ends with it.
    if call.symbol == 'S' || call.symbol == 'P' {
        whole
    } else {
        whole + "#-#t"
    }
}

impl Writer {
    /// A definition, and the rule for its calls.
    fn function(&mut self, name: &str, seed: u64) -> (String, Rule) {
        let size = self.random.usize(6..24);
        let text = self.fill(
            &format!("pub fn {name}(#P1: #T) -> u64 #+#B\n"),
            &mut Scope::default(),
            size,
        );
        let call = Rule {
            symbol: 'E',
            precedence: POSTFIX,
            text: format!("%::seed{seed}::{name}(#E)"),
        };
        (text, call)
    }

    fn macro_rules(&mut self, name: &str, is_textual: bool) -> (String, Rule) {
        let symbol = self.pick(&['E', 'E', 'E', 'E', 'C', 'N', 'S', 'S', 'S', 'P', 'T', 'I']);
        let mut scope = Scope {
            is_closed: symbol == 'I',
            ..Scope::default()
        };
        let (mut matchers, mut arguments) = (Vec::new(), Vec::new());
        let count = if "PT".contains(symbol) {
            0
        } else {
            self.random.usize(1..=2)
        };
        for number in 0..count {
            let parameter = &PARAMETERS[self.random.usize(..PARAMETERS.len())];
            let numbered = |text: &str| text.replace('@', &number.to_string());
            matchers.push(numbered(parameter.matcher));
            arguments.push(parameter.argument);
            scope.fragments.extend(
                parameter
                    .uses
                    .iter()
                    .map(|&(symbol, precedence, text)| Rule {
                        symbol,
                        precedence,
                        text: numbered(text),
                    }),
            );
        }
        if "SP".contains(symbol) {
            matchers.push("$name:ident".to_owned());
            arguments.push("#v");
            scope.bound = Some("$name".to_owned());
        }
        // A body that depends on its caller has to be printed expanded.
        let is_expanded = self.random.u8(..3) > 0;
        let rule = match symbol {
            'E' if is_expanded => {
                self.pick(&["#E5 + #W", "(#W) ^ #E4", "{ let #v = #W; #+#S #E }"])
            }
            'E' => "#E",
            'C' if is_expanded => "#C || #W > 9",
            'C' => "#C",
            'N' if is_expanded => "#N5 + #W",
            'N' => "#N",
            'S' if is_expanded => "let #P = (#W) + #E6;#+ #S #U",
            'S' => "#S let #P = #E;#+ #S",
            'P' => "#P",
            'T' => "#T",
            _ => "#I",
        };
        // Where an expression is expected, rustc ignores a semicolon after it.
        let has_semicolon = "ECN".contains(symbol) && self.random.u8(..5) == 0;
        let conditions = match symbol != 'P' && symbol != 'T' && self.random.u8(..4) == 0 {
            true => &["#[cfg(ONLINE_JUDGE)] ", "#[cfg(not(ONLINE_JUDGE))] "][..],
            false => &[""],
        };
        let (export, path) = if is_textual {
            ("", "")
        } else {
            ("#[macro_export] ", "%::")
        };
        let (mut text, mut can_be_statement) = (String::new(), !has_semicolon);
        for condition in conditions {
            let size = self.random.usize(1..9);
            let body = self.fill(&format!("{{ {rule} }}"), &mut scope.clone(), size);
            let mut body = body[1..body.len() - 1].trim().to_owned();
            if rule.starts_with('#') && rule.ends_with(['W', '9']) && starts_with_block(&body) {
                body = format!("({body})");
            }
            can_be_statement &= !body.contains("made");
            let (matcher, end) = (matchers.join(", "), if has_semicolon { ";" } else { "" });
            text += &format!(
                "{condition}{export}macro_rules! {name} {{ ({matcher}) => {{ {body}{end} }} }}\n"
            );
        }
        let (open, close) = match self.random.u8(..3) {
            0 if can_be_statement => (" { ", " }"),
            1 => ("[", "]"),
            _ => ("(", ")"),
        };
        let (before, after) = match symbol {
            'I' if close == " }" => ("#0", ""),
            'I' => ("#0", ";"),
            'S' => ("", ";#+"),
            _ => ("", ""),
        };
        let arguments = arguments.join(", ");
        let call = Rule {
            symbol,
            precedence: if close == " }" { BLOCK } else { POSTFIX },
            text: format!("{before}#?#j{path}{name}!{open}{arguments}{close}{after}"),
        };
        (text, call)
    }
}
