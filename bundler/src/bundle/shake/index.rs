//! The items that can take effect without being named.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Selection, Shaker, Spared, types};
use crate::bundle::load::{
    Cfg, Item, ItemId, ItemKind, LINKER_ATTRIBUTES, Linking, Program, conditions_of_code, meta_name,
};
use crate::bundle::needs::Part;
use crate::bundle::syntax::outline::{Form, is_impl_item};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::{CrateId, Look, Symbol, Token};

/// The macros of std that give nothing but a literal.
#[rustfmt::skip]
const GIVE_LITERALS: &[&str] = &[
    "cfg", "column", "env", "file", "include_bytes", "include_str", "line", "module_path",
    "option_env", "stringify",
];

#[derive(Default)]
pub struct Index {
    /// Every shaking keeps these.
    pub spared: Spared,
    crates: FxHashMap<CrateId, Rc<Unnamed>>,
    /// Whether a crate's text has a word that may be an attribute for the linker.
    may_link: FxHashMap<CrateId, bool>,
    /// The dependencies that a crate links; all of them if rustc cannot tell.
    links: FxHashMap<(CrateId, Linking), Vec<CrateId>>,
    pub(super) type_uses: FxHashMap<(ItemId, Part), Rc<[Symbol]>>,
}

#[derive(Debug, Default)]
pub struct Unnamed {
    pub impls: Vec<ItemId>,
    /// The impls that can give a literal its type.
    pub only_choices: FxHashSet<ItemId>,
    /// Items with an impl in their body, and `const _`, which may get one from a macro.
    pub hosts: Vec<ItemId>,
    /// Items that stay if their crate does.
    pub pinned: Vec<ItemId>,
    /// Items that the linker finds, which stay if their crate is linked at all.
    pub symbols: Vec<ItemId>,
}

impl Shaker<'_, '_> {
    pub(super) fn unnamed(&mut self, krate: CrateId) -> Rc<Unnamed> {
        if let Some(known) = self.index.crates.get(&krate) {
            return known.clone();
        }
        let mut unnamed = find_unnamed(self.program, krate);
        let writes_symbol = |&mut host: &mut ItemId| {
            let linked = self.link(host, Part::Whole);
            has_symbol(&linked.calls.expanded(&linked.tokens))
        };
        let written: Vec<_> = unnamed.hosts.extract_if(.., writes_symbol).collect();
        unnamed.symbols.extend(&written);
        unnamed.pinned.extend(written);
        self.index
            .crates
            .entry(krate)
            .or_insert(Rc::new(unnamed))
            .clone()
    }

    /// The items for the linker in the libraries that `binary` links, but `selection` does not reach.
    pub(super) fn linked_symbols(&mut self, binary: CrateId, selection: &Selection) -> Vec<ItemId> {
        let crates = self.program.graph.closure(binary);
        let mut symbols = Vec::new();
        for &krate in &crates[1..] {
            let is_reached = (self.program.loaded(krate)).is_some_and(|it| selection.has(it.root));
            if !is_reached
                && self.may_link(krate)
                && !self.unnamed(krate).symbols.is_empty()
                && self.is_linked(krate, &crates, Linking::Sometimes)
            {
                symbols.extend(&self.unnamed(krate).symbols);
            }
        }
        symbols
    }

    /// The kept items for the linker that are there under every cfg, though their crate may not be linked
    /// on the judge.
    pub fn stray_symbols(mut self, binary: CrateId, selection: &Selection) -> Vec<ItemId> {
        let crates = self.program.graph.closure(binary);
        let mut stray = Vec::new();
        for &krate in &crates[1..] {
            if !(self.program.loaded(krate)).is_some_and(|it| selection.has(it.root)) {
                continue;
            }
            let mut symbols = self.unnamed(krate).symbols.clone();
            symbols.retain(|&item| {
                let own = &self.program[item];
                selection.has(item)
                    && own.condition == Cfg::TRUE
                    && conditions_of_code(&own.attributes).all(|it| it == Cfg::TRUE)
            });
            if !symbols.is_empty() && !self.is_linked(krate, &crates, Linking::Always) {
                stray.extend(symbols);
            }
        }
        stray
    }

    /// Searching the text first spares parsing the many crates that nothing reaches.
    fn may_link(&mut self, krate: CrateId) -> bool {
        let program = &*self.program;
        program.loaded(krate).is_some()
            || *self.index.may_link.entry(krate).or_insert_with(|| {
                let has_word = |text: &str| {
                    LINKER_ATTRIBUTES
                        .iter()
                        .chain(&["global_asm"])
                        .any(|&word| text.contains(if word == "used" { "#[used" } else { word }))
                };
                program
                    .host
                    .dep_info(&program.graph[krate])
                    .files
                    .iter()
                    .any(|file| {
                        program
                            .host
                            .read(file)
                            .is_ok_and(|text| has_word(&String::from_utf8_lossy(&text)))
                    })
            })
    }

    /// rustc links a crate if a crate that it links names it anywhere. `crates` start with the binary.
    fn is_linked(&mut self, krate: CrateId, crates: &[CrateId], linking: Linking) -> bool {
        let Program { graph, host, .. } = *self.program;
        krate == crates[0]
            || crates.iter().any(|&dependent| {
                let all: Vec<_> = graph[dependent]
                    .dependencies
                    .iter()
                    .map(|it| it.1)
                    .collect();
                all.contains(&krate)
                    && self.is_linked(dependent, crates, linking)
                    && (self.index.links.entry((dependent, linking)))
                        .or_insert_with(|| host.linked_by(graph, dependent, linking).unwrap_or(all))
                        .contains(&krate)
            })
    }
}

fn find_unnamed(program: &mut Program<'_>, krate: CrateId) -> Unnamed {
    let root = program.root(krate);
    let mut unnamed = Unnamed::default();
    let items = program.tree.descendants(root);
    let macros = ImplMacros::among(items.iter().map(|&id| &program[id]));
    for id in items {
        let item = &program[id];
        let is_code = matches!(item.kind, ItemKind::Plain(_) | ItemKind::Opaque);
        let mut bodies = item.tokens.iter().filter_map(Token::contents);
        // A constant's value may be a call with no brackets around it.
        let is_host = is_code
            && match item.form() {
                Some(_) if (0..item.tokens.len()).any(|at| macros.may_write(&item.tokens, at)) => {
                    true
                }
                _ => bodies.any(|body| macros.may_be_in(body)),
            };
        let is_symbol = (is_code && has_symbol(&item.tokens))
            || (item.pinned
                && item.attributes.iter().any(|meta| {
                    meta.any_nested(&|token| LINKER_ATTRIBUTES.contains(&token.text()))
                }));
        if is_symbol {
            unnamed.symbols.push(id);
        }
        if item.pinned || is_symbol {
            unnamed.pinned.push(id);
        } else if item.is(Form::Impl) {
            unnamed.impls.push(id);
        } else if is_host || (item.is(Form::Const) && item.name == "_") {
            unnamed.hosts.push(id);
        }
    }
    unnamed.only_choices = types::only_choices(program, &unnamed.impls);
    unnamed
}

/// Whether each of a crate's macros may write an impl or an item for the linker, by name.
struct ImplMacros(FxHashMap<Symbol, bool>);

impl ImplMacros {
    fn among<'i>(items: impl Iterator<Item = &'i Item>) -> Self {
        let mut waiting: Vec<_> = items
            .filter(|item| matches!(item.kind, ItemKind::Macro(_)))
            .collect();
        let mut macros = Self(waiting.iter().map(|item| (item.name, false)).collect());
        loop {
            let writes_impl = |item: &mut &Item| {
                macros.may_be_in(&item.tokens)
                    || has_symbol(&item.tokens)
                    || item.tokens.any_nested(&|token| token.is("impl"))
            };
            let found: Vec<_> = waiting.extract_if(.., writes_impl).collect();
            if found.is_empty() {
                return macros;
            }
            macros.0.extend(found.iter().map(|item| (item.name, true)));
        }
    }

    /// Whether a body holds an impl, or a call that may write one.
    fn may_be_in(&self, body: &[Token]) -> bool {
        body.iter()
            .enumerate()
            .any(|(at, token)| match token.contents() {
                Some(inner) => self.may_be_in(inner),
                None if token.is("!") => self.may_write(body, at.wrapping_sub(1)),
                None => token.is("impl") && is_impl_item(body, at),
            })
    }

    /// Whether the call at `at` may write one. Any call of another crate's macro may.
    fn may_write(&self, tokens: &[Token], at: usize) -> bool {
        tokens.macro_call(at).is_some_and(|(name, input)| {
            let is_standard = standard::takes_code(name) || GIVE_LITERALS.contains(&name);
            self.0.get(name).copied().unwrap_or(!is_standard)
                || input.any_nested(&|token| token.is("impl"))
        })
    }
}

/// Whether code holds an attribute for the linker, under any cfg, or assembly outside functions.
fn has_symbol(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let hash = at.wrapping_sub(1 + usize::from(tokens.is(at.wrapping_sub(1), "!")));
        match token.contents() {
            Some(meta) if tokens.is(hash, "#") => is_for_linker(meta),
            Some(inner) => has_symbol(inner),
            None => token.ident() == Some("global_asm") && tokens.is(at + 1, "!"),
        }
    })
}

fn is_for_linker(meta: &[Token]) -> bool {
    let is_named = |token: &Token| LINKER_ATTRIBUTES.contains(&token.text());
    LINKER_ATTRIBUTES.contains(&meta_name(meta))
        || (meta_name(meta) == "cfg_attr" && meta.any_nested(&is_named))
}
