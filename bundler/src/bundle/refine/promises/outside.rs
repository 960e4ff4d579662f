//! What the judge's own crates may do. They are not shaken, so all of their source counts.

use rustc_hash::FxHashSet;

use super::words::{TELLTALES, Uses};
use crate::bundle::graph::{Graph, Role};
use crate::bundle::load::{Mode, Program, Promises};
use crate::bundle::needs::Need;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::{CrateId, Look, Token, lex};

/// The judge's crates that `tokens` of `krate` may use.
pub fn named<'a>(
    graph: &'a Graph,
    krate: CrateId,
    tokens: &'a [Token],
    selection: &'a Selection,
) -> impl Iterator<Item = CrateId> + 'a {
    let dependencies = graph[krate].dependencies.iter().copied();
    dependencies.filter_map(move |(name, id)| {
        let is_named = graph[id].role == Role::Preinstalled
            && (tokens.any_nested(&|token| token.ident() == Some(name))
                || (selection.needs).contains_key(&Need::ExternCrate(graph[id].name, true)));
        is_named.then_some(id)
    })
}

/// The uses of the crates that are `named`, and of all that they depend on.
pub fn uses(program: &Program<'_>, named: FxHashSet<CrateId>) -> Uses {
    let mut all = Uses::default();
    let (mut pending, mut seen) = (Vec::from_iter(named.iter().copied()), named.clone());
    while let Some(krate) = pending.pop() {
        let mut uses = own_uses(program, krate, named.contains(&krate));
        // No import can send its calls of `println!` elsewhere.
        if std::mem::take(&mut uses.prints) {
            uses.breaks(Promises::OWNS_STDOUT);
        }
        all.merge(uses);
        if program.graph[krate].role != Role::ProcMacro {
            let dependencies = program.graph[krate].dependencies.iter();
            pending.extend(dependencies.map(|it| it.1).filter(|&id| seen.insert(id)));
        }
    }
    all
}

/// What a crate declares of the system counts only if the bundle itself `is_caller`.
fn own_uses(program: &Program<'_>, id: CrateId, is_caller: bool) -> Uses {
    let krate = &program.graph[id];
    let mut files = program.host.dep_info(krate).files;
    files.retain(|file| file.extension() == Some("rs".as_ref()));
    let mut uses = Uses::default();
    if files.is_empty() {
        uses.breaks(Promises::ALL);
    }
    for file in files {
        let Ok(bytes) = program.host.read(&file) else {
            uses.breaks(Promises::ALL);
            continue;
        };
        let text = String::from_utf8_lossy(&bytes);
        // Most files are spared the lexer.
        let mut lines = text.lines().filter(|it| !it.trim_start().starts_with("//"));
        if !lines.any(|line| TELLTALES.iter().any(|word| line.contains(word))) {
            continue;
        }
        match lex(&text, 0, krate.edition) {
            Ok(tokens) => {
                let mut tokens = program.settler(id).settle(&tokens, Mode::Code);
                if !is_caller {
                    tokens = without_extern(&tokens);
                }
                uses.add(&tokens, krate.origin, &[]);
            }
            Err(_) => uses.breaks(Promises::ALL),
        }
    }
    uses
}

/// `tokens` without their `extern` blocks.
fn without_extern(tokens: &[Token]) -> Vec<Token> {
    let kept = tokens.iter().enumerate().filter(|&(at, token)| {
        let is_extern = |back| tokens.is(at.wrapping_sub(back), "extern");
        token.contents().is_none() || !(is_extern(1) || is_extern(2))
    });
    kept.map(|(_, token)| match token.contents() {
        Some(inner) => token.with_contents(without_extern(inner)),
        None => token.clone(),
    })
    .collect()
}
