//! Attributes, with `cfg` and `cfg_attr` settled as far as they can be.

use super::Cfg;
use crate::bundle::syntax::outline::attributes_end;
use crate::bundle::syntax::{
    Delimiter, Look, Site, Symbol, Token, attribute, call, flatten, with_commas,
};

/// What stands between an attribute's brackets.
pub type Meta = Vec<Token>;

/// The attributes that rustc itself knows, and the tools whose attributes it ignores.
const BUILTIN: &[&str] = &[
    "allow",
    "automatically_derived",
    "cfg",
    "cfg_attr",
    "clippy",
    "cold",
    "collapse_debuginfo",
    "coverage",
    "crate_name",
    "crate_type",
    "debugger_visualizer",
    "deny",
    "deprecated",
    "derive",
    "diagnostic",
    "doc",
    "expect",
    "export_name",
    "feature",
    "forbid",
    "global_allocator",
    "ignore",
    "inline",
    "instruction_set",
    "link",
    "link_name",
    "link_ordinal",
    "link_section",
    "macro_export",
    "macro_use",
    "must_use",
    "naked",
    "no_builtins",
    "no_implicit_prelude",
    "no_link",
    "no_main",
    "no_mangle",
    "no_std",
    "non_exhaustive",
    "panic_handler",
    "path",
    "recursion_limit",
    "repr",
    "rust_analyzer",
    "rustfmt",
    "should_panic",
    "target_feature",
    "track_caller",
    "type_length_limit",
    "used",
    "warn",
    "windows_subsystem",
];

const TOOLS: &[&str] = &["clippy", "diagnostic", "rustfmt"];

/// An attribute's name or tool, looking through `unsafe(...)`. Empty for any other path.
pub fn meta_name(meta: &[Token]) -> Symbol {
    match meta.inside(1, Delimiter::Paren) {
        Some(inner) if meta.is(0, "unsafe") => meta_name(inner),
        _ if meta.is(1, "::") && !meta.ident(0).is_some_and(|first| TOOLS.contains(&first)) => "",
        _ => meta.first().map_or("", Token::text),
    }
}

pub fn is_builtin(meta: &[Token]) -> bool {
    BUILTIN.contains(&meta_name(meta))
}

/// Whether `#[test]` is among them. That name may also be a procedural macro's, or a derive's helper.
pub fn has_test(attributes: &[Meta]) -> bool {
    (attributes.iter()).any(|meta| matches!(&meta[..], [name] if name.text() == "test"))
}

/// A settled attribute's condition, and the attribute that applies under it.
pub fn conditional(meta: &[Token]) -> (Cfg, &[Token]) {
    let arguments = meta
        .inside(1, Delimiter::Paren)
        .filter(|_| meta_name(meta) == "cfg_attr");
    let split = arguments.and_then(|arguments| {
        let comma = arguments.iter().position(|token| token.is(","))?;
        Some((Cfg::parse(&arguments[..comma])?, &arguments[comma + 1..]))
    });
    split.unwrap_or((Cfg::TRUE, meta))
}

/// `meta`, made to apply only under `condition`.
pub fn under(condition: &Cfg, meta: &[Token]) -> Meta {
    match condition {
        Cfg::Known(true) => meta.to_vec(),
        _ => call("cfg_attr", with_commas([condition.tokens(), meta.to_vec()])),
    }
}

/// The open condition that a node's settled attributes put on it.
pub fn condition_of(metas: &[Meta]) -> Cfg {
    let predicates = metas.iter().filter(|meta| meta_name(meta) == "cfg");
    Cfg::all(predicates.filter_map(|meta| Cfg::parse(meta.inside(1, Delimiter::Paren)?)))
}

/// The open condition that its own attributes put on a node.
pub fn condition_on(site: Site<'_>) -> Cfg {
    let tokens = site.tokens();
    condition_of(&metas(&tokens[..attributes_end(tokens, 0)]).collect::<Vec<_>>())
}

/// The contents of the outer and inner attributes among `tokens`.
pub fn metas(tokens: &[Token]) -> impl Iterator<Item = Meta> {
    tokens
        .iter()
        .filter_map(|token| Some(flatten(token.inside(Delimiter::Bracket)?, false)))
}

/// How many of the leading tokens are inner attributes.
pub fn inner_attributes_end(tokens: &[Token]) -> usize {
    let mut end = 0;
    while tokens.is(end, "#")
        && tokens.is(end + 1, "!")
        && tokens.inside(end + 2, Delimiter::Bracket).is_some()
    {
        end += 3;
    }
    end
}

/// The attributes that remain once `reduce` has settled every condition, one in each `cfg_attr`;
/// `None` if the node is configured out.
pub fn settle_attributes(
    metas: impl Iterator<Item = Meta>,
    reduce: &mut impl FnMut(&Cfg) -> Cfg,
) -> Option<Vec<Meta>> {
    let mut settled = Vec::new();
    for meta in metas {
        settle_one(&meta, &Cfg::TRUE, reduce, &mut settled)?;
    }
    Some(settled)
}

fn settle_one(
    meta: &[Token],
    condition: &Cfg,
    reduce: &mut impl FnMut(&Cfg) -> Cfg,
    settled: &mut Vec<Meta>,
) -> Option<()> {
    let (written, meta) = (meta, without_prelude_path(meta));
    let mut arguments = meta
        .inside(1, Delimiter::Paren)
        .into_iter()
        .flat_map(|inner| inner.comma_separated());
    let name = meta_name(meta);
    let predicate = matches!(name, "cfg" | "cfg_attr")
        .then(|| Cfg::parse(arguments.next()?))
        .flatten();
    match (name, predicate) {
        ("cfg", Some(predicate)) => match Cfg::any([condition.negated(), reduce(&predicate)]) {
            Cfg::Known(false) => return None,
            open => settled.extend(open.meta()),
        },
        ("cfg_attr", Some(predicate)) => {
            let condition = Cfg::all([condition.clone(), reduce(&predicate)]);
            for inner in arguments.filter(|_| condition != Cfg::FALSE) {
                settle_one(inner, &condition, reduce, settled)?;
            }
        }
        ("test", _) if meta.len() < written.len() && *condition == Cfg::TRUE => return None,
        _ => settled.push(under(condition, meta)),
    }
    Some(())
}

/// `derive(..)` for `::core::prelude::v1::derive(..)`.
fn without_prelude_path(meta: &[Token]) -> &[Token] {
    let start = usize::from(meta.is(0, "::"));
    let is_from_prelude = matches!(meta.ident(start), Some("core" | "std"))
        && meta.ident(start + 2) == Some("prelude");
    meta.get(start + 6..)
        .filter(|_| is_from_prelude)
        .unwrap_or(meta)
}

/// Those of `attributes` that are called `name`, each with the open cfgs of its `cfg_attr`.
pub fn attributes_named<'m>(
    attributes: &'m [Meta],
    name: &str,
) -> impl Iterator<Item = (Cfg, &'m [Token])> {
    let all = attributes.iter().map(|meta| conditional(meta));
    all.filter(move |(_, meta)| meta_name(meta) == name)
}

/// Attributes that make an item take effect without being named.
pub const LINKER_ATTRIBUTES: &[&str] = &[
    "no_mangle",
    "export_name",
    "global_allocator",
    "used",
    "link_section",
];

/// The conditions of the attributes that add to what is compiled or linked.
pub fn conditions_of_code(attributes: &[Meta]) -> impl Iterator<Item = Cfg> {
    let names = LINKER_ATTRIBUTES.iter().chain(&["derive"]);
    names
        .flat_map(|name| attributes_named(attributes, name))
        .map(|(condition, _)| condition)
}

/// `tokens` with the attributes before them.
pub fn with_attributes(metas: &[Meta], tokens: &[Token]) -> Vec<Token> {
    metas
        .iter()
        .flat_map(|meta| attribute(&meta[..]))
        .chain(tokens.iter().cloned())
        .collect()
}
