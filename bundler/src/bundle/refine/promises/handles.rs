//! Finds the handles of std that go straight to their stream's owner, as in `Writer::new(stdout())`.
//! Nobody else can use such a handle.

use super::words::stream_of;
use crate::bundle::load::{Def, ItemId, Namespace, Path, Program, Promises, starts_path};
use crate::bundle::needs::{Base, Linker};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Delimiter, Look, Token};

/// A token, as a place in its run.
type Site<'t> = (&'t [Token], usize);

/// The words among the `tokens` of `item` that make or hold such a handle.
pub fn handed_over<'t>(
    program: &mut Program<'_>,
    linker: &mut Linker,
    item: ItemId,
    tokens: &'t [Token],
) -> Vec<&'t Token> {
    if !tokens.any_nested(&|token| stream_of(token.text()).is_some()) {
        return Vec::new();
    }
    let mut sites = Vec::new();
    gather(tokens, &mut sites);
    let mut words = Vec::new();
    for &(run, at) in &sites {
        if let Some((path, argument)) = call_at(run, at)
            && let Some((stream, own)) = handle(unlocked(argument), &sites)
            && !is_redeclared(&path.segments[0], &sites)
            && takes_over(program, linker, item, &path, stream)
        {
            words.extend(own);
        }
    }
    words
}

fn gather<'t>(tokens: &'t [Token], sites: &mut Vec<Site<'t>>) {
    for (at, token) in tokens.iter().enumerate() {
        match token.contents() {
            Some(inner) => gather(inner, sites),
            None => sites.push((tokens, at)),
        }
    }
}

/// The path that starts at `at`, and the arguments that it is called with.
fn call_at(run: &[Token], at: usize) -> Option<(Path, &[Token])> {
    let is_start = match run.is(at, "::") {
        true => starts_path(run, at),
        false => run[at].is_segment() && !run.is_any(at.wrapping_sub(1), &["::", "."]),
    };
    let (path, end) = is_start.then(|| Path::at(run, at))?;
    let arguments = run.inside(end, Delimiter::Paren)?;
    (!path.segments.is_empty()).then_some((path, arguments))
}

fn unlocked(handle: &[Token]) -> &[Token] {
    match handle {
        [rest @ .., dot, lock, _] if dot.is(".") && lock.ident() == Some("lock") => rest,
        _ => handle,
    }
}

/// The stream of the handle that `expression` gives up, and the words that stand for the handle.
/// It is a call such as `io::stdin()`, or a variable that holds one and has no other use.
fn handle<'t>(expression: &'t [Token], sites: &[Site<'t>]) -> Option<(Promises, Vec<&'t Token>)> {
    let [variable] = expression else {
        return new_handle(expression).map(|(stream, word)| (stream, vec![word]));
    };
    let mentions: Vec<_> = (sites.iter())
        .filter(|&&(run, at)| {
            run[at] == *variable && run.inside(at + 1, Delimiter::Paren).is_none()
        })
        .collect();
    let [&(run, at), _] = mentions[..] else {
        return None;
    };
    let end = (at..run.len()).find(|&end| run.is(end, ";"))?;
    let is_bound = run.is_any(at.wrapping_sub(1), &["let", "mut"]) && run.is(at + 1, "=");
    let (stream, word) = new_handle(unlocked(run.get(at + 2..end).filter(|_| is_bound)?))?;
    Some((stream, vec![word, &run[at], variable]))
}

fn new_handle(expression: &[Token]) -> Option<(Promises, &Token)> {
    let [path @ .., word, call] = expression else {
        return None;
    };
    let is_call = path
        .iter()
        .all(|token| token.is_segment() || token.is("::"))
        && call.inside(Delimiter::Paren).is_some();
    Some((stream_of(word.text()).filter(|_| is_call)?, word))
}

/// Whether the body may give `name` another meaning than its module does.
fn is_redeclared(name: &Token, sites: &[Site<'_>]) -> bool {
    const DECLARING: &[&str] = &["struct", "enum", "union", "type", "trait", "mod", "fn"];
    sites.iter().any(|&(run, at)| {
        let goes_on =
            run.is_any(at + 1, &["::", "<"]) || run.inside(at + 1, Delimiter::Paren).is_some();
        run[at] == *name
            && (!goes_on
                || run[..at]
                    .last()
                    .is_some_and(|it| DECLARING.contains(&it.text())))
    })
}

/// Whether `path`, in `item`, names a function that is itself marked as owning `stream`.
fn takes_over(
    program: &mut Program<'_>,
    linker: &mut Linker,
    item: ItemId,
    path: &Path,
    stream: Promises,
) -> bool {
    let resolution = program.resolve(program[item].place, path, Namespace::Value);
    let mut functions: Vec<_> = resolution.found.items().collect();
    for (owner, at) in resolution.owners {
        let Def::Item(owner) = owner else { continue };
        let root = program.root(program[owner].place.krate);
        for member in program.tree.descendants(root) {
            if program[member].name == path.segments[at].text()
                && let Some(parent) = program[member].parent
                && program[parent].is(Form::Impl)
                && matches!(&linker.header(program, parent).base, Base::Local(own) if own.contains(&owner))
            {
                functions.push(member);
            }
        }
    }
    let is_marked = |&function: &ItemId| program.promises.marks(function).has(stream);
    !functions.is_empty() && functions.iter().all(is_marked)
}
