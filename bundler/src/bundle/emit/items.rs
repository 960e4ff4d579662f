//! Writes the selected items as one crate: the solution in the root, and each library in a module.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

use super::prune::pruned;
use super::tidy::{Surroundings, rewrite_attributes, spell_roots, useful_part, without_hints};
use super::{Node, Unit, crate_attributes, names, prelude};
use crate::bundle::load::{
    Cfg, Extern, Import, ItemId, ItemKind, Namespace, Program, conditional, meta_name,
    with_attributes,
};
use crate::bundle::needs::{Alias, Linker, Need, Part, Target, imports};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::edition;
use crate::bundle::syntax::macros::rule_tokens;
use crate::bundle::syntax::outline::{Form, visibility_end};
use crate::bundle::syntax::standard::is_code;
use crate::bundle::syntax::{CrateId, Delimiter, Gap, Kind, Look, Symbol, Token, generated};

pub fn emit(
    program: &mut Program<'_>,
    linker: &mut Linker,
    binary: CrateId,
    selection: &Selection,
) -> Result<Unit> {
    let root = program.root(binary);
    let is_kept = |krate: &CrateId| {
        program
            .loaded(*krate)
            .is_some_and(|loaded| selection.has(loaded.root))
    };
    let libraries: Vec<_> = program
        .graph
        .closure(binary)
        .into_iter()
        .skip(1)
        .filter(is_kept)
        .collect();
    let own_items = selection
        .items
        .keys()
        .copied()
        .filter(|&item| program[item].place.krate == binary);
    let (own_modules, own_macros): (Vec<_>, Vec<_>) = own_items
        .filter(|&item| matches!(program[item].kind, ItemKind::Module(_) | ItemKind::Macro(_)))
        .partition(|&item| program[item].module().is_some());
    let mut own_macros: Vec<_> = own_macros
        .into_iter()
        .map(|item| program[item].name)
        .collect();
    // Before 2021, these call whichever `panic!` is in scope.
    if own_macros.contains(&"panic") {
        own_macros.extend(["assert", "debug_assert"]);
    }
    let modules = names::module_names(program, binary, &libraries, &own_modules);

    let mut aliases = Vec::new();
    let mut extern_crates = BTreeSet::new();
    for need in selection.needs.keys() {
        match *need {
            Need::Alias(alias) => aliases.push(alias),
            Need::ExternCrate(name, has_macro_use) => {
                extern_crates.insert((name, has_macro_use));
            }
            _ => {}
        }
    }
    for &(name, _) in &extern_crates {
        let own = program[root]
            .module()
            .map(|scope| program.lookup(scope, name, Namespace::Type));
        if let Some(item) = own.and_then(|found| found.items().next()) {
            bail!(
                "{}: a library needs `extern crate {name}` in the bundle's root, where this has that name; rename it",
                program.sources.place(program[item].span)
            );
        }
    }
    aliases.sort_unstable();
    let mut emitter = Emitter {
        program,
        linker,
        selection,
        modules,
        aliases,
        root,
        extern_crates: extern_crates.iter().map(|&(name, _)| name).collect(),
    };
    let declare = |(name, has_macro_use): (Symbol, bool)| {
        let macro_use = has_macro_use.then(|| quote!(#[macro_use]));
        let name = format_ident!("{name}");
        Node::leaf(None, generated(quote!(#macro_use pub extern crate #name;)))
    };
    let mut solution: Vec<_> = extern_crates.into_iter().map(declare).collect();
    solution.extend(emitter.module_body(root, 0)?);
    crate_attributes::check_prelude(emitter.program, root, &libraries)?;
    let attributes = crate_attributes::of_bundle(emitter.program, root, &libraries);
    let libraries: Vec<_> = libraries
        .into_iter()
        .map(|library| Ok((library, emitter.library(library)?)))
        .collect::<Result<_>>()?;
    let mut libraries_first = false;
    for (_, library) in libraries.iter().filter(|_| !own_macros.is_empty()) {
        library.visit(&mut |node| libraries_first |= calls_any(&node.head, &own_macros, false));
    }
    Ok(Unit {
        attributes,
        solution,
        libraries,
        libraries_first,
    })
}

/// Whether `tokens` may call or import a macro of one of these names, without a path. A macro may
/// call any name in its input or its rules.
fn calls_any(tokens: &[Token], names: &[Symbol], is_in_macro: bool) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let is_use = is_in_macro || tokens.is(at + 1, "!") || tokens.is(at.wrapping_sub(1), "use");
        (is_use
            && !tokens.is(at.wrapping_sub(1), "::")
            && token.ident().is_some_and(|name| names.contains(&name)))
            || token
                .contents()
                .is_some_and(|inner| calls_any(inner, names, is_in_macro || !is_code(tokens, at)))
    })
}

struct Emitter<'e, 'a> {
    program: &'e mut Program<'a>,
    linker: &'e mut Linker,
    selection: &'e Selection,
    modules: FxHashMap<CrateId, Symbol>,
    aliases: Vec<Alias>,
    extern_crates: Vec<Symbol>,
    root: ItemId,
}

impl Emitter<'_, '_> {
    fn library(&mut self, library: CrateId) -> Result<Node> {
        let root = self.program.root(library);
        let attributes = crate_attributes::of_module(&self.program[root].attributes);
        let name = [
            Token::keyword("pub"),
            Token::keyword("mod"),
            Token::ident_named(self.modules[&library]),
        ];
        let head = self.finish(root, 0, &with_attributes(&attributes, &name));
        Ok(Node {
            item: Some(root),
            head,
            body: Some(self.module_body(root, 0)?),
            is_module: true,
        })
    }

    fn finish(&self, item: ItemId, depth: usize, tokens: &[Token]) -> Vec<Token> {
        let program = &*self.program;
        let is_library = program.is_library(program[item].place.krate);
        let tokens = spell_roots(
            tokens,
            Surroundings {
                modules: &self.modules,
                depth: Some(depth),
            },
        );
        let tokens = rewrite_attributes(&tokens, &|meta| useful_part(meta, is_library));
        edition::adapt(&tokens, program.sources.map(), program.edition)
    }

    fn module_body(&mut self, module: ItemId, depth: usize) -> Result<Vec<Node>> {
        let is_module_itself = |alias: &Alias| {
            module == self.root
                && matches!(alias.target, Target::Crate(Extern::Crate(krate)) if self.modules.get(&krate) == Some(&alias.name))
        };
        let own: Vec<_> = self
            .aliases
            .iter()
            .copied()
            .filter(|alias| alias.module == module && !is_module_itself(alias))
            .collect();
        let declarations = own.chunk_by(|one, other| {
            one.name == other.name
                && matches!(
                    (one.target, other.target),
                    (Target::Macro(_), Target::Macro(_))
                )
        });
        let mut nodes: Vec<_> = declarations
            .map(|same| {
                Node::leaf(
                    None,
                    self.finish(
                        module,
                        depth,
                        &imports::alias_declaration(self.program, same),
                    ),
                )
            })
            .collect();
        self.children(module, depth, &mut nodes)?;

        let lost = prelude::imports(self.program, self.linker, self.selection, module, &nodes);
        nodes.splice(..0, lost);
        Ok(nodes)
    }

    fn children(&mut self, holder: ItemId, depth: usize, nodes: &mut Vec<Node>) -> Result<()> {
        for child in self.program[holder].children.clone() {
            let is_expanded =
                self.program[child].call().is_some() && !self.selection.calls.contains(&child);
            if is_expanded || self.is_bare_block(child) {
                self.children(child, depth, nodes)?;
            } else if self.selection.has(child) {
                nodes.extend(self.item(child, depth)?);
            }
        }
        Ok(())
    }

    /// Whether `id` is a block that keeps no name to itself, so that its impls can stand without it.
    fn is_bare_block(&self, id: ItemId) -> bool {
        let has_name = |inner: ItemId| {
            let item = &self.program[inner];
            let is_nameless = item.is(Form::Impl) || item.is_block() || item.call().is_some();
            item.parent == Some(id) && !is_nameless && self.selection.has(inner)
        };
        self.program[id].is_block() && !self.program.tree.descendants(id).into_iter().any(has_name)
    }

    fn item(&mut self, id: ItemId, depth: usize) -> Result<Option<Node>> {
        let item = &self.program[id];
        let (kind, mut body) = (item.kind.clone(), None);
        let tokens = match &kind {
            ItemKind::Broken(message) if item.condition == Cfg::TRUE => bail!("{message}"),
            ItemKind::Broken(_) => with_attributes(
                &item.attributes,
                &generated(
                    quote!(compile_error!("cargo-solo could not read the code for this cfg");),
                ),
            ),
            ItemKind::Use => match self.imports(id) {
                Some(tokens) => tokens,
                None => return Ok(None),
            },
            ItemKind::Export(definition) => {
                let import = Import {
                    path: imports::exported_path(self.program, *definition),
                    name: Some(item.name),
                    is_self: false,
                };
                let cfgs: Vec<_> = item.condition.meta().into_iter().collect();
                with_attributes(
                    &cfgs,
                    &[vec![Token::keyword("pub")], imports::declaration(&[import])].concat(),
                )
            }
            ItemKind::Macro(_) => self.macro_rules(id),
            ItemKind::Call(_) => self.call(id),
            _ => self
                .linker
                .link(self.program, id, self.selection.part(id))
                .tokens
                .clone(),
        };
        let tokens = match self.selection.part(id) {
            Part::Signature => without_hints(&tokens),
            Part::Whole => tokens,
        };
        match kind {
            ItemKind::Module(_) => body = Some(self.module_body(id, depth + 1)?),
            ItemKind::Plain(Form::Impl | Form::Trait | Form::Foreign) => {
                self.children(id, depth, body.insert(Vec::new()))?
            }
            _ if self.program[id].is_block() => {
                self.children(id, depth, body.insert(Vec::new()))?
            }
            _ => {}
        }
        let mut head = self.finish(id, depth, &tokens);
        if self.program[id].is(Form::Foreign) {
            head = self.finish(
                id,
                depth,
                &[tokens, vec![Token::delimited(Delimiter::Brace, [])]].concat(),
            );
            head.pop();
        }
        Ok(Some(Node {
            item: Some(id),
            head,
            body,
            is_module: matches!(kind, ItemKind::Module(_)),
        }))
    }

    fn call(&mut self, id: ItemId) -> Vec<Token> {
        let mut tokens = self
            .linker
            .link(self.program, id, Part::Whole)
            .tokens
            .clone();
        let verbatim = self.program.tree.descendants(id).into_iter().any(|item| {
            self.linker
                .link(self.program, item, Part::Whole)
                .shows_spacing
        });
        tokens
            .iter_mut()
            .filter(|token| token.contents().is_some())
            .for_each(|group| group.verbatim = verbatim);
        tokens
    }

    fn imports(&mut self, id: ItemId) -> Option<Vec<Token>> {
        let is_in_root = self.program[id].parent == Some(self.root);
        let mut imports = Vec::new();
        for leaf in self.program[id]
            .children
            .clone()
            .into_iter()
            .filter(|&leaf| self.selection.has(leaf))
        {
            let mut import = imports::relocated(self.program, leaf)?;
            // The root holds the libraries and the `extern crate` items themselves.
            let mut is_there = false;
            if let Some(first) = import.path.segments.first_mut().filter(|_| is_in_root) {
                if let Kind::Root(krate, _) = first.kind
                    && let Some(&module) = self.modules.get(&krate)
                {
                    first.kind = Kind::Ident(module);
                    is_there = true;
                }
                is_there = (is_there || self.extern_crates.contains(&first.text()))
                    && import.name == first.ident();
            }
            if !(is_there && import.path.segments.len() == 1) {
                imports.push(import);
            }
        }
        let item = &self.program[id];
        let (visibility, written) = item.tokens.split_at(visibility_end(&item.tokens, 0));
        let declaration = match written {
            _ if imports.is_empty() => return None,
            [keyword, tree @ .., end] if let Some(tree) = pruned(tree, &imports) => {
                [vec![keyword.clone()], tree, vec![end.clone()]].concat()
            }
            _ => imports::declaration(&imports),
        };
        Some(with_attributes(
            &item.attributes,
            &[visibility, &declaration].concat(),
        ))
    }

    fn macro_rules(&mut self, id: ItemId) -> Vec<Token> {
        let body = self.program.macro_body(id).0;
        let program = &*self.program;
        let item = &program[id];
        // The solution stays as written, unless another edition could make a spare rule match.
        let keeps_all = !program.is_library(item.place.krate)
            && program.graph[item.place.krate].edition == program.edition;
        let used = rule_tokens(&body)
            .enumerate()
            .filter(|&(index, _)| self.selection.has_rule(id, index));
        let mut rules: Vec<Token> = used
            .flat_map(|(_, rule)| rule.iter().cloned().chain([Token::punct(";")]))
            .collect();
        if rules.is_empty() {
            rules = generated(quote!(() => {};));
        }
        let mut attributes = item.attributes.clone();
        let mut name = item.tokens[2].clone();
        if let Some(export) = item.export() {
            attributes.retain(|meta| meta_name(conditional(meta).1) != "macro_export");
            if self.selection.has(export) {
                attributes.push(generated(quote!(macro_export)));
                name.kind = Kind::Ident(imports::exported_name(self.program, id));
            }
        }
        let verbatim = self.selection.needs.contains_key(&Need::Spacing(id));
        let (rules, end) = match keeps_all {
            true => (
                item.tokens[3].with_contents(body.clone()),
                &item.tokens[4..],
            ),
            false => {
                let braces = Kind::Group(Delimiter::Brace, rules.into());
                (item.tokens[3].with_kind(braces).after(Gap::Space), &[][..])
            }
        };
        let definition = [&item.tokens[..2], &[name, Token { verbatim, ..rules }], end];
        with_attributes(&attributes, &definition.concat())
    }
}
