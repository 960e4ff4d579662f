//! Keeps variables and labels apart when an expansion is printed as plain code.
//!
//! The item is expanded in full, so that no macro can hide how a name is bound or used, and syn
//! reads it. Each name is then looked up as rustc does in the original, and as it will in the bundle.
//! Where the two differ, a variable gets a suffix.

mod marks;
mod scopes;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};

use super::KeptCalls;
use crate::bundle::syntax::macros::Contexts;
use crate::bundle::syntax::{
    Kind, Look, SourceMap, Symbol, Token, format_captures, format_text, intern,
};
use marks::{Marks, Renaming};
use scopes::Scopes;

/// What a name stands for where no variable has it, from the least certain on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// A glob from outside the bundle may bring it.
    Unseen,
    /// It is imported from outside the bundle.
    Outside,
    /// A constant that some open cfg leaves out, and there a pattern of that name declares a variable.
    Conditional,
    /// A function or a type, which a pattern of that name hides.
    Item,
    /// A constant, a static, a variant or a struct, which a pattern of that name matches.
    Constant,
}

pub type Meanings = FxHashMap<Symbol, Meaning>;

pub enum Separated {
    /// The item can be printed as it is.
    Already,
    Renamed(Vec<Token>),
    /// The tokens at these positions need another name, so the calls that hold them have to be
    /// expanded: a macro may also match a name, show it, or make a field's name of it.
    InCalls(Vec<u32>),
    /// Names may clash, in syntax that syn does not know.
    Unreadable,
    /// A pattern's name clashes if it is a variable, and must stay if it is a constant.
    Pinned,
}

/// Renames the variables and labels of an item that only hygiene tells apart from another name.
pub fn separate_contexts(
    item: &[Token],
    calls: &KeptCalls,
    contexts: &Contexts,
    meanings: &Meanings,
    sources: &SourceMap,
    is_an_item: impl Fn(Symbol) -> bool,
) -> Separated {
    let mut names = Names::default();
    names.add(item);
    if names.clashing.is_empty() {
        return Separated::Already;
    }
    let mut marks = Marks::default();
    let marked = marks.mark(item, calls);
    let printed = marks.len();
    let whole = calls.expanded_with(&marked, &mut |expansion| marks.mark(expansion, calls));
    let mut scopes = Scopes::new(contexts, &names.contexts, &names.clashing);
    if walk::walk(&whole, &marks, meanings, sources, &mut scopes).is_none() {
        return Separated::Unreadable;
    }
    if scopes.has_pinned_clash() {
        return Separated::Pinned;
    }

    let mut renamings = Vec::new();
    let mut taken = names.words;
    let mut suffixes = FxHashMap::default();
    for uses in scopes.clashes() {
        let name = uses[0].name;
        let numbers = suffixes.entry(name).or_insert(1..);
        let mut candidates = numbers.map(|number| intern(&format!("{name}_{number}")));
        let new = candidates
            .find(|&new| taken.insert(new) && !is_an_item(new))
            .unwrap_or(name);
        renamings.extend(uses.into_iter().map(|used| Renaming { used, new }));
    }
    let hidden: Vec<_> = (renamings.iter())
        .filter(|renaming| renaming.used.mark >= printed)
        .map(|renaming| marks[renaming.used.mark].span.position)
        .collect();
    if renamings.is_empty() {
        Separated::Already
    } else if hidden.is_empty() {
        Separated::Renamed(marks.renamed(&marked, calls, &renamings))
    } else {
        Separated::InCalls(hidden)
    }
}

/// What one look at an item's tokens tells.
#[derive(Default)]
struct Names {
    words: FxHashSet<Symbol>,
    /// The contexts that printing turns into one.
    contexts: FxHashSet<u32>,
    first_context: FxHashMap<Symbol, u32>,
    /// Words that may be variables, and stand in several contexts.
    clashing: FxHashSet<Symbol>,
}

impl Names {
    fn add(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            match &token.kind {
                Kind::Group(_, inner) => self.add(inner),
                Kind::Ident(name) if is_member_or_path(tokens, at) => _ = self.words.insert(name),
                Kind::Ident(name) | Kind::Lifetime(name) => self.add_name(name, token),
                Kind::Literal(text) => {
                    for (_, name) in format_captures(format_text(text)) {
                        self.add_name(intern(name), token);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_name(&mut self, name: Symbol, token: &Token) {
        let context = token.span.context;
        self.words.insert(name);
        self.contexts.insert(context);
        if *self.first_context.entry(name).or_insert(context) != context {
            self.clashing.insert(name);
        }
    }
}

/// Whether its neighbours show that the identifier at `at` is no variable.
fn is_member_or_path(tokens: &[Token], at: usize) -> bool {
    tokens.follows_dot(at)
        || tokens.is_any(at.wrapping_sub(1), &["::", "fn", "$"])
        || tokens.is(at + 1, "::")
        || tokens.macro_call(at).is_some()
}
