//! Which types are guards: values whose drop shows, such as a `RefCell`'s borrow or anything that
//! holds a type with a `Drop` of its own. A name that may be one counts.

use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use crate::bundle::syntax::standard::{self, is_standard, paths};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, PRIMITIVES, Site, Symbol, Token};

/// The guards of std, but those that the borrow checker lets nothing observe: the words without
/// which a program cannot see them, and then their names and the methods that make them.
#[rustfmt::skip]
const STANDARD: &[(&[&str], &[&str])] = &[
    (&["RefCell"], &["Ref", "RefMut", "borrow", "borrow_mut", "try_borrow", "try_borrow_mut"]),
    (&["RwLock"], &["RwLockReadGuard", "RwLockWriteGuard", "read", "write", "try_read", "try_write"]),
    (&["Mutex"], &["MutexGuard", "lock", "try_lock"]),
    (&["stdin", "Stdin"], &["StdinLock", "lock"]),
    (&["spawn", "spawn_scoped"], &["StdoutLock", "StderrLock", "Child", "ChildStdin", "ChildStdout", "lock"]),
    (&["BufWriter", "LineWriter"], &["BufWriter", "LineWriter"]),
    (&["File", "OpenOptions", "OwnedFd"], &["File", "OwnedFd"]),
    (&["pipe", "TcpListener", "TcpStream", "UdpSocket", "UnixStream"], &["PipeReader", "PipeWriter", "TcpListener", "TcpStream", "UdpSocket", "UnixStream"]),
    (&["channel", "sync_channel"], &["Sender", "SyncSender", "Receiver", "IntoIter"]),
    (&["RawWaker", "Wake"], &["Waker"]),
    (&[FAILING], &["Error", "Result"]),
    (&[SIFTING], &["PeekMut", "peek_mut"]),
    (&["splice"], &["Splice", "splice"]),
    (COUNTING, &["Arc", "Rc", "Weak"]),
];

/// The words by which a program learns how many owners an `Rc` has.
#[rustfmt::skip]
const COUNTING: &[&str] = &[
    "strong_count", "weak_count", "try_unwrap", "upgrade", "make_mut", "unwrap_or_clone", "is_unique",
];

/// Stands for an error type with a `Drop`, which an `io::Error` may hold.
const FAILING: &str = "impl Error";

/// Stands for a heap's `peek_mut` beside an order of the program's own, which its end calls.
const SIFTING: &str = "fn cmp";

const ORDERING: &[&str] = &["cmp", "partial_cmp", "lt", "le", "gt", "ge"];

/// The words in a type that hide what it holds.
const OPAQUE: &[&str] = &["dyn", "impl", "closure", "async"];

/// Functions of std whose results own nothing that their arguments did.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "abs", "add", "as_bytes", "as_mut", "as_mut_ptr", "as_mut_slice", "as_ptr", "as_ref", "as_slice",
    "as_str", "cast", "chars", "contains", "count_ones", "first", "from_raw_parts",
    "from_raw_parts_mut", "from_utf8", "from_utf8_unchecked", "get_mut", "get_unchecked", "get_unchecked_mut",
    "is_empty", "is_none", "is_some", "iter", "iter_mut", "leading_zeros", "len", "offset", "size_of",
    "stderr", "stdin", "stdout", "sub", "to_string", "trailing_zeros", "trim",
];

/// The methods that take an option, a result or an iterator of std.
#[rustfmt::skip]
const CONSUMING: &[&str] = &[
    "and_then", "collect", "count", "enumerate", "expect", "filter", "flat_map", "fold", "for_each",
    "into", "into_iter", "map", "map_err", "ok", "rev", "skip", "sum", "unwrap", "unwrap_or",
    "unwrap_or_else", "zip",
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "add", "bitand", "bitor", "bitxor", "div", "mul", "neg", "not", "rem", "shl", "shr", "sub",
];

/// Types of std that hold a guard only if an argument names one.
const CONTAINERS: &[&str] = &["Box", "Option", "Result", "String", "Vec"];

#[derive(Clone, Debug, Default)]
pub struct Guards {
    /// The guards of std that the bundle can have.
    standard: FxHashSet<Symbol>,
    /// Those, the types that are or hold a guard, and the functions and constants of such a type.
    words: FxHashSet<Symbol>,
    /// The other names by which code can come by a guard: variants, functions that take one, and
    /// the traits and types that a bound or an impl ties to one.
    leads: FxHashSet<Symbol>,
    /// The variants of guards, and the values whose type depends on `Self` or on a generic argument.
    givers: FxHashSet<Symbol>,
    types: FxHashSet<Symbol>,
    /// These are places, and no values.
    statics: FxHashSet<Symbol>,
    /// The constants and the structs without fields, whose names are values.
    constants: FxHashSet<Symbol>,
    /// The functions with a capital, and the constructors without one.
    pub odd_callees: FxHashSet<Symbol>,
    /// When an `Rc` is dropped may show, which rustc's lints do not reckon with.
    pub counts_owners: bool,
    /// An operator may give one of std's sets, which may hold a type with a `Drop`.
    has_sets: bool,
    /// The methods of the bundle that are named like those of [`CONSUMING`], and may only borrow.
    borrowing: FxHashSet<Symbol>,
}

impl Guards {
    /// Each item comes with the head of the impl that it is in.
    /// `aliases` are the names that imports give, each with its original.
    pub fn of(items: &[(&[Token], &[Token])], aliases: &[(Symbol, Symbol)]) -> Self {
        let original =
            |&(alias, original): &(Symbol, Symbol)| (alias, [Token::ident_named(original)]);
        let renamed: Vec<_> = aliases.iter().map(original).collect();
        let mut all = Declarations::of(items, &renamed);
        let errors = all.implementing("Error");
        if !errors.is_empty() && all.holders().iter().any(|name| errors.contains(name)) {
            all.names.insert(FAILING);
        }
        let orders = all
            .signatures
            .iter()
            .any(|(name, _)| ORDERING.contains(name));
        if orders && all.names.contains("peek_mut") {
            all.names.insert(SIFTING);
        }
        if all.may_count_owners && ["Rc", "Arc"].iter().any(|name| all.names.contains(name)) {
            all.names.insert(COUNTING[0]);
        }
        let has_any = |words: &[&str]| words.iter().any(|word| all.names.contains(word));
        let standard = STANDARD.iter().filter(|(signs, _)| has_any(signs));
        let standard: FxHashSet<_> = standard.flat_map(|(_, words)| *words).copied().collect();
        let mut guards = Self {
            words: standard.iter().chain(&all.dropping).copied().collect(),
            standard,
            counts_owners: has_any(COUNTING),
            has_sets: has_any(&["BTreeSet", "HashSet"]) && !all.dropping.is_empty(),
            borrowing: (all.signatures.iter())
                .map(|&(name, _)| name)
                .filter(|name| CONSUMING.contains(name))
                .collect(),
            leads: FxHashSet::default(),
            givers: FxHashSet::default(),
            types: all.types.iter().map(|&(name, _)| name).collect(),
            odd_callees: all.odd_callees(),
            statics: all.statics,
            constants: all.constants,
        };
        if !guards.exist() {
            return guards;
        }
        let mut known = 0;
        while known < guards.words.len() {
            known = guards.words.len();
            for &(name, tokens) in all.types.iter().chain(&all.values) {
                if !guards.words.contains(name) && (guards.is_named_in(tokens) || is_opaque(tokens))
                {
                    guards.words.insert(name);
                }
            }
        }
        let signs = STANDARD.iter().flat_map(|(signs, _)| signs.iter().copied());
        let mut carriers = FxHashSet::default();
        let carries = |tokens: &[Token], carriers: &FxHashSet<Symbol>| {
            guards.is_named_in(tokens)
                || tokens.any_nested(&|token| carriers.contains(token.text()))
        };
        while let Some(&(name, _)) = (all.bounds.iter())
            .find(|(name, tokens)| !carriers.contains(name) && carries(tokens, &carriers))
        {
            carriers.insert(name);
        }
        let takers = all.signatures.iter().filter(|(_, tokens)| {
            carries(tokens, &carriers) || tokens.any_nested(&|token| token.is("dyn"))
        });
        let enums = all
            .types
            .iter()
            .filter(|(name, tokens)| tokens.is(0, "enum") && guards.words.contains(name));
        let bodies = enums.filter_map(|(_, tokens)| tokens.last()?.contents());
        let variants: FxHashSet<_> = bodies
            .flat_map(|body| body.iter().filter_map(Token::ident))
            .collect();
        guards.leads = signs
            .chain(takers.map(|&(name, _)| name))
            .chain(variants.iter().chain(&carriers).copied())
            .collect();

        let structs = all
            .types
            .iter()
            .filter(|(_, tokens)| tokens.is_any(0, &["struct", "enum"]));
        let mut concrete: FxHashSet<_> = structs.map(|&(name, _)| name).collect();
        concrete.retain(|name| !all.parameters.contains(name));
        concrete.extend(PRIMITIVES.iter().chain(CONTAINERS));
        let is_open = |token: &Token| {
            token.is("Self") || token.ident().is_some_and(|word| !concrete.contains(word))
        };
        let generic = all
            .values
            .iter()
            .filter(|(_, result)| result.any_nested(&is_open));
        guards.givers = generic.map(|&(name, _)| name).chain(variants).collect();
        for &(alias, original) in aliases {
            for names in [&mut guards.leads, &mut guards.statics, &mut guards.givers] {
                if names.contains(original) {
                    names.insert(alias);
                }
            }
        }
        guards
    }

    /// Whether code can come by a guard through what it names, with no generic argument.
    pub fn is_hinted_in(&self, code: &[Token]) -> bool {
        code.iter()
            .enumerate()
            .any(|(at, token)| match token.ident() {
                // A module's name tells nothing.
                Some(name)
                    if name.starts_with(char::is_lowercase)
                        && !self.types.contains(name)
                        && code.is(at + 1, "::")
                        && !code.is(at + 2, "<") =>
                {
                    false
                }
                Some(name) => self.words.contains(name) || self.leads.contains(name),
                None => {
                    token.is("dyn")
                        || token
                            .contents()
                            .is_some_and(|inner| self.is_hinted_in(inner))
                }
            })
    }

    /// Whether `Some`, `Ok` and `Err` are surely std's, wherever a guard is matched.
    pub fn has_plain_options(&self) -> bool {
        !["Some", "None", "Ok", "Err"]
            .iter()
            .any(|name| self.leads.contains(name))
    }

    pub fn exist(&self) -> bool {
        !self.words.is_empty()
    }

    /// Whether `tokens` name a guard's type, or a function that returns one.
    pub fn is_named_in(&self, tokens: &[Token]) -> bool {
        tokens.any_nested(&|token| token.ident().is_some_and(|word| self.words.contains(word)))
    }

    /// Whether a type that has something to drop, as rustc prints it, may hold a guard.
    pub fn is_in_type(&self, text: &str) -> bool {
        let is_guard = |path: &str| {
            let name = path.rsplit(':').next().unwrap_or(path);
            let words = if is_standard(path) {
                &self.standard
            } else {
                &self.words
            };
            words.contains(name) || OPAQUE.contains(&name)
        };
        text.contains("...") || paths(text).any(is_guard)
    }

    /// Whether `name` may be a constant guard, and yet passes for a variable or a static.
    pub fn is_disguised(&self, name: Symbol) -> bool {
        self.constants.contains(name)
            && self.words.contains(name)
            && (self.statics.contains(name) || !name.starts_with(char::is_uppercase))
    }

    /// Whether dropping a value of this type only ends a borrow or opens a lock.
    pub fn is_quiet(text: &str) -> bool {
        let first = paths(text).next().filter(|path| is_standard(path));
        first.is_some_and(|path| {
            ["::Ref", "::RefMut", "Guard"]
                .iter()
                .any(|end| path.ends_with(end))
        })
    }

    pub fn may_consume(&self, method: Symbol) -> bool {
        CONSUMING.contains(&method) && !self.borrowing.contains(method)
    }

    /// Whether a method that [`Self::may_consume`] does take a value of this type.
    pub fn is_consumed(text: &str) -> bool {
        let kinds = ["::option::", "::result::", "::iter::", "::IntoIter"];
        let first = paths(text).next().filter(|path| is_standard(path));
        first.is_some_and(|path| kinds.iter().any(|kind| path.contains(kind)))
    }

    /// Whether the value of an expression may be a guard, for all that its names tell.
    pub fn may_come_from(&self, value: Site<'_>) -> bool {
        let may_give = |name: &str| self.words.contains(name) || self.givers.contains(name);
        let may_own = |name| match name {
            "sub" => self.has_sets,
            "from_raw_parts" => value.tokens().iter().any(|token| token.text() == "Vec"),
            _ => !PLAIN.contains(&name),
        };
        let may_return =
            |name: Option<Symbol>| name.is_none_or(|name| may_give(name) || may_own(name));
        match value.shape() {
            Shape::Path if value.name().is_some_and(|name| self.statics.contains(name)) => false,
            Shape::Path if value.last().is("Self") => true,
            Shape::Binary(_) | Shape::Unary(_)
                if OPERATORS.iter().any(|name| self.words.contains(name)) =>
            {
                true
            }
            // Whatever else is constant may have to outlive the function, which a probe would undo.
            _ if value.is_constant() => value.tokens().any_nested(&|token| {
                may_give(token.text()) || (token.is("Self") && value.shape() != Shape::Path)
            }),
            Shape::MethodCall => may_return(value.name()),
            // A lone name may be a closure's.
            Shape::Call => {
                let path = value
                    .part(0)
                    .filter(|own| own.shape() == Shape::Path && own.tokens().len() > 1);
                may_return(path.and_then(Site::name))
            }
            Shape::Macro => value.name().is_none_or(|name| {
                matches!(name, "vec" | "dbg" | "try" | "pin") || !standard::takes_code(name)
            }),
            Shape::Binary("|" | "&" | "^" | "-") if self.has_sets => true,
            Shape::Binary(_) | Shape::Unary(_) => OPERATORS.iter().copied().any(may_give),
            Shape::Cast => value.part(1).is_none_or(|own| {
                !own.tokens().is(0, "*") && !PRIMITIVES.contains(&own.last().text())
            }),
            _ => true,
        }
    }
}

fn is_opaque(tokens: &[Token]) -> bool {
    tokens.any_nested(&|token| OPAQUE.contains(&token.text()) && token.ident() != Some("closure"))
}
