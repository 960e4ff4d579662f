//! Which expressions may give a guard: a value whose drop shows, such as a `RefCell`'s borrow or
//! anything with a `Drop` of its own. There are no types here, so a name that may give one counts.

use rustc_hash::FxHashSet;

use crate::bundle::syntax::outline::{self, Form, header_of};
use crate::bundle::syntax::{Delimiter, Look, PRIMITIVES, Symbol, Token};

/// The guards of std, but those that the borrow checker lets nothing observe.
#[rustfmt::skip]
const STANDARD_TYPES: &[&str] = &[
    "Ref", "RefMut", "MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "StdinLock", "BufWriter",
    "LineWriter", "File", "Sender", "SyncSender", "Receiver",
];

/// More words for a guard, where the bundle has the word before them.
const STANDARD_MAKERS: &[(&str, &[&str])] = &[
    (
        "RefCell",
        &["borrow", "borrow_mut", "try_borrow", "try_borrow_mut"],
    ),
    ("RwLock", &["read", "write", "try_read", "try_write"]),
    ("Mutex", &["lock", "try_lock"]),
    ("stdin", &["lock"]),
    ("strong_count", &["Arc", "Rc"]),
    ("try_unwrap", &["Arc", "Rc"]),
    ("upgrade", &["Arc", "Rc"]),
];

/// The starts of the names of std's methods that can hand over what their receiver holds.
#[rustfmt::skip]
const HANDING_OVER: &[&str] = &[
    "and", "clone", "collect", "drain", "expect", "filter", "find", "flat", "fold", "insert", "into",
    "last", "map", "max", "min", "next", "nth", "ok", "or", "pop", "reduce", "remove", "replace",
    "split_off", "swap_remove", "take", "then", "to_owned", "to_vec", "try_into", "unwrap",
];

/// The starts of the names of std's methods that take their receiver.
#[rustfmt::skip]
const CONSUMING: &[&str] = &[
    "collect", "count", "enumerate", "expect", "filter", "flat", "fold", "for_each", "into", "lines",
    "map", "ok", "rev", "skip", "sum", "unwrap", "zip",
];

/// Types of std that hold a guard only if an argument names one.
const CONTAINERS: &[&str] = &["Box", "Option", "Result", "String", "Vec"];

#[derive(Default)]
pub struct Guards {
    /// The types that are or hold a guard, and the functions that return such a type.
    words: FxHashSet<Symbol>,
    /// The functions that the bundle declares.
    functions: FxHashSet<Symbol>,
    /// Those of them whose result depends on `Self` or on a generic argument.
    generic: FxHashSet<Symbol>,
    /// The bundle has an impl of `Drop`.
    has_own: bool,
}

/// What the bundle declares, each with the tokens that tell what it holds or returns.
#[derive(Default)]
struct Declarations<'t> {
    dropping: Vec<Symbol>,
    types: Vec<(Symbol, &'t [Token])>,
    functions: Vec<(Symbol, &'t [Token])>,
    names: FxHashSet<Symbol>,
}

impl<'t> Declarations<'t> {
    fn add(&mut self, tokens: &'t [Token]) {
        for (at, token) in tokens.iter().enumerate() {
            self.names.extend(token.ident());
            token.contents().iter().for_each(|inner| self.add(inner));
            if token.is("impl") && header_of(&tokens[at..]).trait_name() == Some("Drop") {
                let path = header_of(&tokens[at..]).self_type.iter();
                let path = path.take_while(|token| token.is_segment() || token.is("::"));
                self.dropping.extend(path.filter_map(Token::ident).last());
            } else if token.is_any(&["struct", "enum", "type", "fn"])
                && let Some(item) = outline::item(tokens, at)
            {
                let whole = &tokens[at..item.end];
                match item.form {
                    Form::Fn => self.functions.push((item.name, result(whole))),
                    _ => self.types.push((item.name, whole)),
                }
            }
        }
    }
}

/// What a function's value may be made of: nothing for a reference, and the body too where the
/// type does not say.
fn result(function: &[Token]) -> &[Token] {
    let arrow = function.find_outside_angles(0, |token| token.is("->"));
    let rest = arrow.map_or(&[][..], |arrow| &function[arrow + 1..]);
    let ends =
        |token: &Token| token.is_any(&["where", ";"]) || token.inside(Delimiter::Brace).is_some();
    let written = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
    match written {
        _ if written.is_any(0, &["&", "*"]) => &[],
        _ if written.any_nested(&|token| token.is_any(&["impl", "dyn"])) => rest,
        _ => written,
    }
}

impl Guards {
    pub fn of<'t>(items: impl Iterator<Item = &'t [Token]>) -> Self {
        let mut all = Declarations::default();
        items.for_each(|item| all.add(item));
        let mut guards = Self {
            has_own: !all.dropping.is_empty(),
            ..Self::default()
        };
        guards
            .words
            .extend(STANDARD_TYPES.iter().chain(&all.dropping));
        let standard = STANDARD_MAKERS
            .iter()
            .filter(|(owner, _)| all.names.contains(owner));
        guards
            .words
            .extend(standard.flat_map(|(_, makers)| *makers));
        let mut known = 0;
        while known < guards.words.len() {
            known = guards.words.len();
            for &(name, tokens) in all.types.iter().chain(&all.functions) {
                // Whoever calls a constructor names its type, and others have the same name.
                if !matches!(name, "new" | "default" | "from") && guards.is_named_in(tokens) {
                    guards.words.insert(name);
                }
            }
        }
        let structs = all.types.iter().filter(|(_, tokens)| !tokens.is(0, "type"));
        let mut concrete: FxHashSet<_> = structs.map(|&(name, _)| name).collect();
        concrete.extend(PRIMITIVES.iter().chain(CONTAINERS));
        concrete.retain(|name| !guards.words.contains(name));
        for (name, result) in all.functions {
            guards.functions.insert(name);
            let is_open = |token: &Token| {
                token.is("Self") || token.ident().is_some_and(|word| !concrete.contains(word))
            };
            if result.any_nested(&is_open) {
                guards.generic.insert(name);
            }
        }
        guards
    }

    /// Whether `method` is known to take the value of `receiver`, and so to leave no temporary. On
    /// a guard itself, any name may be a method of what it guards.
    pub fn is_consumed(&self, mut receiver: &[Token], method: Symbol) -> bool {
        while let Some(at) = callee(receiver)
            .filter(|&at| at > 1 && matches!(receiver[at].text(), "unwrap" | "expect"))
        {
            receiver = &receiver[..at - 1];
        }
        let is_guard = callee(receiver).is_some_and(|at| self.words.contains(receiver[at].text()));
        !is_guard
            && !self.functions.contains(method)
            && CONSUMING.iter().any(|start| method.starts_with(start))
    }

    /// Whether `tokens` name a guard's type, or a function that returns one.
    pub fn is_named_in(&self, tokens: &[Token]) -> bool {
        tokens.any_nested(&|token| token.ident().is_some_and(|word| self.words.contains(word)))
    }
}

/// The generic parameters of a function or an impl, and `impl` for the anonymous ones.
fn type_parameters(item: &[Token]) -> Vec<Symbol> {
    let keyword = item.iter().position(|token| token.is_any(&["fn", "impl"]));
    let open = keyword.map_or(0, |at| at + 1 + usize::from(item.is(at, "fn")));
    let mut names = match item.is(open, "<") {
        true => outline::generic_names(&item[open..item.after_angles(open)]),
        false => Vec::new(),
    };
    let is_anonymous = |list: &[Token]| list.any_nested(&|token| token.is("impl"));
    names.extend(
        outline::parameters(item)
            .is_some_and(is_anonymous)
            .then_some("impl"),
    );
    names
}

/// The guards as one item sees them.
pub struct Holders<'g> {
    pub guards: &'g Guards,
    /// The variables that may hold a guard, and the type parameters that may be one, by spelling.
    variables: FxHashSet<Symbol>,
}

impl<'g> Holders<'g> {
    /// `owner` is the head of the impl that the item is in. With `suspects_generics`, any generic
    /// argument may be a guard.
    pub fn of(
        guards: &'g Guards,
        item: &[Token],
        owner: &[Token],
        suspects_generics: bool,
    ) -> Self {
        let mut holders = Self {
            guards,
            variables: FxHashSet::default(),
        };
        if suspects_generics && guards.has_own {
            holders
                .variables
                .extend([item, owner].into_iter().flat_map(type_parameters));
        }
        if holders.may_be_in(owner) {
            holders.variables.extend(["self", "Self"]);
        }
        holders.add_variables(item);
        holders
    }

    fn add_variables(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            let rest = &tokens[at..];
            let until = |ends: &[&str]| {
                rest.iter()
                    .position(|end| end.is_any(ends))
                    .unwrap_or(rest.len())
            };
            let (pattern, whole) = match token.text() {
                "let" => (until(&["=", ":", ";"]), until(&[";"])),
                "for" => (until(&["in", ";"]), outline::body_of(rest, 0).unwrap_or(0)),
                _ if rest.is(1, ":") => (
                    1,
                    rest.find_outside_angles(0, |end| end.is_any(&[",", ";", "|"]))
                        .unwrap_or(rest.len()),
                ),
                _ => (0, 0),
            };
            if self.may_be_in(&rest[..whole]) {
                self.add_names(&rest[..pattern]);
            }
            token
                .contents()
                .iter()
                .for_each(|inner| self.add_variables(inner));
        }
    }

    fn add_names(&mut self, pattern: &[Token]) {
        for (at, token) in pattern.iter().enumerate() {
            let is_alone = pattern
                .get(at + 1)
                .is_none_or(|next| next.contents().is_none() && !next.is("::"));
            self.variables.extend(token.ident().filter(|_| is_alone));
            token
                .contents()
                .iter()
                .for_each(|inner| self.add_names(inner));
        }
    }

    pub fn is_variable(&self, token: &Token) -> bool {
        self.variables.contains(token.text())
    }

    pub fn may_be_in(&self, tokens: &[Token]) -> bool {
        self.guards.is_named_in(tokens) || tokens.any_nested(&|token| self.is_variable(token))
    }

    /// Whether the value of `operand`, which ends in a call, a bracket or a path, may hold a guard.
    pub fn may_come_from(&self, operand: &[Token]) -> bool {
        let Some(at) = callee(operand) else {
            return self.may_be_in(operand);
        };
        let (name, guards) = (operand[at].text(), self.guards);
        let is_method = operand.is(at.wrapping_sub(1), ".");
        let may_pass_on = guards.generic.contains(name)
            || (!is_method && (at > 0 || !guards.functions.contains(name)))
            || HANDING_OVER.iter().any(|start| name.starts_with(start));
        guards.words.contains(name) || (may_pass_on && self.may_be_in(operand))
    }
}

/// The index of the name of the function or method that `operand` ends in a call of.
fn callee(operand: &[Token]) -> Option<usize> {
    let (last, before) = operand.split_last()?;
    last.inside(Delimiter::Paren)?;
    let has_generics = |at: usize| {
        before.is(at + 1, "::")
            && before.is(at + 2, "<")
            && before.after_angles(at + 2) == before.len()
    };
    (0..before.len())
        .rev()
        .find(|&at| before.ident(at).is_some() && (at + 1 == before.len() || has_generics(at)))
}
