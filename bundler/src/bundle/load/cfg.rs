//! Conditions of `cfg`, with the part that Cargo decides settled and the rest left to the judge.

use std::env::consts::{ARCH, OS};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::bundle::graph::{Graph, Origin};
use crate::bundle::syntax::{
    CrateId, Delimiter, Kind, Look, Symbol, Token, call, flatten, intern, plain_text, string_value,
    with_commas,
};

/// Cfgs that only tools other than a judge's compiler set.
const NEVER_SET: &[&str] = &[
    "test",
    "doc",
    "doctest",
    "miri",
    "clippy",
    "rustfmt",
    "proc_macro",
    "docsrs",
    "rust_analyzer",
    // The checked build's, for code that must never reach a submission.
    "solo_checked",
];

/// Cfgs that rustc sets, besides those that start with `target_`.
const SET_BY_RUSTC: &[&str] = &[
    "unix",
    "windows",
    "debug_assertions",
    "overflow_checks",
    "panic",
    "ub_checks",
];

/// Cfgs that have one value at a time.
const SINGLE_VALUED: &[&str] = &[
    "target_arch",
    "target_os",
    "target_env",
    "target_endian",
    "target_pointer_width",
    "target_vendor",
];

/// Trying all values takes exponential time in the number of options.
const SOLVING_LIMIT: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cfg {
    Known(bool),
    Option(Symbol, Option<Symbol>),
    Not(Rc<Cfg>),
    All(Rc<[Cfg]>),
    Any(Rc<[Cfg]>),
}

impl Cfg {
    pub const TRUE: Self = Self::Known(true);
    pub const FALSE: Self = Self::Known(false);

    /// Reads a predicate as it stands; `None` if it is not one yet, as in a macro's body.
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let tokens = flatten(tokens, true);
        match tokens.strip_suffix(&[Token::punct(",")]).unwrap_or(&tokens) {
            [word] if word.is_any(&["true", "false"]) => Some(Self::Known(word.is("true"))),
            [name] => Some(Self::Option(name.ident()?, None)),
            [name, equals, value] if equals.is("=") => Some(Self::Option(
                name.ident()?,
                Some(intern(&string_value(value)?)),
            )),
            [name, list] => {
                let parts: Vec<_> = list
                    .inside(Delimiter::Paren)?
                    .comma_separated()
                    .map(Self::parse)
                    .collect::<Option<_>>()?;
                match (name.ident()?, &parts[..]) {
                    ("all", _) => Some(Self::All(parts.into())),
                    ("any", _) => Some(Self::Any(parts.into())),
                    ("not", [only]) => Some(Self::Not(Rc::new(only.clone()))),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for part in parts {
            let pieces = match &part {
                Self::Known(value) if *value == is_all => continue,
                Self::Known(_) => return part,
                Self::All(pieces) if is_all => pieces,
                Self::Any(pieces) if !is_all => pieces,
                _ => std::slice::from_ref(&part),
            };
            for piece in pieces {
                if kept.contains(&piece.negated()) {
                    return Self::Known(!is_all);
                }
                if !kept.contains(piece) {
                    kept.push(piece.clone());
                }
            }
        }
        match &kept[..] {
            [] => Self::Known(is_all),
            [only] => only.clone(),
            _ if is_all => Self::All(kept.into()),
            _ => Self::Any(kept.into()),
        }
    }

    /// Makes the conditions exclusive, so that the first one that holds wins, and drops the choices
    /// that then never can.
    pub fn first_that_holds<T>(choices: impl IntoIterator<Item = (Self, T)>) -> Vec<(Self, T)> {
        let mut remaining = Self::TRUE;
        let mut exclusive = Vec::new();
        for (own, choice) in choices {
            exclusive.push((Self::all([remaining.clone(), own.clone()]), choice));
            remaining = Self::all([remaining, own.negated()]);
        }
        exclusive.retain(|(condition, _)| *condition != Self::FALSE);
        exclusive
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Not(inner) => Self::clone(inner),
            _ => Self::Not(Rc::new(self.clone())),
        }
    }

    /// What is left once `value` has decided the options it knows.
    pub fn reduce(&self, value: &mut impl FnMut(Symbol, Option<Symbol>) -> Option<bool>) -> Self {
        match self {
            Self::Known(_) => self.clone(),
            Self::Option(name, setting) => {
                value(name, *setting).map_or_else(|| self.clone(), Self::Known)
            }
            Self::Not(inner) => inner.reduce(value).negated(),
            Self::All(parts) => Self::all(
                parts
                    .iter()
                    .map(|part| part.reduce(value))
                    .collect::<Vec<_>>(),
            ),
            Self::Any(parts) => Self::any(
                parts
                    .iter()
                    .map(|part| part.reduce(value))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    /// Whether some target and flags make the condition hold. With many options it is assumed to.
    pub fn is_possible(&self) -> bool {
        let options = self.options();
        let distinct: FxHashSet<_> = options.iter().collect();
        let Some(&(name, value)) = options.first().filter(|_| distinct.len() <= SOLVING_LIMIT)
        else {
            return *self != Self::FALSE;
        };
        [true, false].into_iter().any(|is_on| {
            let excludes_others = is_on && SINGLE_VALUED.contains(&name);
            self.reduce(&mut |other, setting| match other == name {
                true if setting == value => Some(is_on),
                true if excludes_others => Some(false),
                _ => None,
            })
            .is_possible()
        })
    }

    /// The options that the condition depends on, with their values.
    pub fn options(&self) -> Vec<(Symbol, Option<Symbol>)> {
        match self {
            Self::Known(_) => Vec::new(),
            Self::Option(name, value) => vec![(name, *value)],
            Self::Not(inner) => inner.options(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::options).collect(),
        }
    }

    pub fn tokens(&self) -> Vec<Token> {
        match self {
            // Old compilers do not know `cfg(true)`.
            Self::Known(true) => call("all", []),
            Self::Known(false) => call("any", []),
            Self::Option(name, None) => vec![Token::ident_named(name)],
            Self::Option(name, Some(value)) => vec![
                Token::ident_named(name),
                Token::new(Kind::Punct("=")),
                Token::string(value),
            ],
            Self::Not(inner) => call("not", inner.tokens()),
            Self::All(parts) => call("all", with_commas(parts.iter().map(Self::tokens))),
            Self::Any(parts) => call("any", with_commas(parts.iter().map(Self::tokens))),
        }
    }

    pub fn text(&self) -> String {
        plain_text(&self.tokens())
    }

    /// `cfg(...)`, unless the condition always holds.
    pub fn meta(&self) -> Option<Vec<Token>> {
        (*self != Self::TRUE).then(|| call("cfg", self.tokens()))
    }

    /// Whether an option is among `cfgs`, which are spelled as `--cfg` takes them.
    pub fn is_listed(cfgs: &[String], name: &str, value: Option<&str>) -> bool {
        let mut plain = cfgs.iter().map(|cfg| cfg.trim_start_matches("r#"));
        plain.any(|cfg| match cfg.split_once('=') {
            Some((own, setting)) => {
                let unquoted = || {
                    syn::parse_str::<syn::LitStr>(setting)
                        .map_or_else(|_| setting.trim().to_owned(), |it| it.value())
                };
                own.trim() == name && value.is_some_and(|value| value == unquoted())
            }
            None => cfg == name && value.is_none(),
        })
    }

    /// Whether rustc itself decides this option, from the target and its flags.
    pub fn is_builtin(name: &str) -> bool {
        name.starts_with("target_") || SET_BY_RUSTC.contains(&name)
    }
}

/// The systems that a bundle may be compiled on: the judge's and this machine's. Linux is always
/// among them, since a profile's target may be inferred.
fn systems(graph: &Graph) -> Vec<&'static str> {
    let known = [
        ("linux", "linux"),
        ("windows", "windows"),
        ("darwin", "macos"),
    ];
    let judges = known
        .iter()
        .find(|(word, _)| graph.judge_platform.contains(word));
    match judges {
        Some((_, system)) => vec!["linux", OS, system],
        None => vec!["linux", OS, "windows", "macos"],
    }
}

/// Whether an option describes a platform that the judge does not have, or a processor feature that
/// needs a flag. Published crates carry a copy of their code for each, beside one that works without.
fn is_exotic(graph: &Graph, name: &str, value: Option<&str>) -> bool {
    let has = |system| systems(graph).contains(&system);
    let Some(value) = value else {
        return name == "windows" && !has("windows");
    };
    let is_usual = match (name, value) {
        ("target_arch", _) => ["x86", "x86_64", "aarch64", ARCH].contains(&value),
        ("target_os", _) => has(value),
        ("target_env", "gnu") | ("target_family", "unix") => true,
        ("target_env", "musl") => {
            cfg!(target_env = "musl") || !graph.judge_platform.contains("windows")
        }
        ("target_env", "") => !systems(graph)
            .iter()
            .all(|os| ["linux", "windows"].contains(os)),
        ("target_env", "msvc") | ("target_family", "windows") => has("windows"),
        ("target_vendor", "apple") => has("macos"),
        ("target_vendor", _) => ["unknown", "pc"].contains(&value),
        ("target_env" | "target_family", _) => false,
        ("target_endian", _) => value == "little",
        ("target_pointer_width", _) => ["32", "64"].contains(&value),
        ("target_feature", _) => ["fxsr", "sse", "sse2", "neon", "crt-static"].contains(&value),
        _ => true,
    };
    !is_usual && (value.is_empty() || !graph.judge_platform.contains(value))
}

/// An option's value in `krate`; `None` if the judge's compiler decides it.
pub fn option_value(
    graph: &Graph,
    krate: CrateId,
    name: &str,
    value: Option<&str>,
) -> Option<bool> {
    let krate = &graph[krate];
    let is_set_by_script = || Cfg::is_listed(&krate.script.cfgs, name, value);
    if name == "feature" {
        return Some(
            value.is_some_and(|feature| krate.features.contains(feature)) || is_set_by_script(),
        );
    }
    if is_set_by_script() {
        return Some(true);
    }
    if krate.origin == Origin::Registry && is_exotic(graph, name, value) {
        return Some(false);
    }
    let is_common_atomic =
        name == "target_has_atomic" && matches!(value, Some("8" | "16" | "32" | "64" | "ptr"));
    if krate.origin == Origin::Registry && is_common_atomic {
        return Some(true);
    }
    if Cfg::is_builtin(name) || graph.judge_cfgs.iter().any(|cfg| cfg == name) {
        return None;
    }
    // A published crate's private switches, such as `nightly` or `kani`, are off on every judge.
    let is_off = NEVER_SET.contains(&name)
        || krate.script.cfg_names.contains(name)
        || krate.origin == Origin::Registry;
    is_off.then_some(false)
}
