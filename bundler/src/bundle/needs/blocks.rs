//! What a block can hold besides expressions: imports, modules, macros, impls and attributes.
//! All of it is kept, so it matters only for what it lets the rest of the block reach.

use super::references::References;
use super::scan::{Reading, Scanner};
use super::substitute::Position;
use super::{Base, Need, headers, imports};
use crate::bundle::load::{
    self, Cfg, Import, Item, ItemId, ItemKind, MacroDef, Meta, Mode, Namespace, Path, Place,
    attributes_named, condition_of, conditional, conditions_of_code, is_builtin, is_doc, meta_name,
    metas,
};
use crate::bundle::syntax::edition::lost_prelude;
use crate::bundle::syntax::outline::{self, Form, attributes_end};
use crate::bundle::syntax::tree::Contents;
use crate::bundle::syntax::{Delimiter, Gap, Kind, Look, Token, intern, string_value};

impl Scanner<'_, '_> {
    /// Brings a block's imports and modules into scope, since they reach back to its start.
    pub fn declare(&mut self, tokens: &[Token]) {
        let mut imports = Vec::new();
        let opens_scope = |at| {
            tokens.is_any(at, &["use", "mod"])
                || (tokens.is(at, "extern") && tokens.is(at + 1, "crate"))
        };
        if (0..tokens.len()).any(opens_scope) {
            self.place.scope = self.program.tree.add_block(self.place.scope);
        }
        self.bind_names(tokens, (self.place, &Cfg::TRUE), &mut imports);
        for import in imports {
            let place = self.program[import].place;
            References {
                place,
                ..self.references()
            }
            .need_import(import);
        }
    }

    fn bind_names(
        &mut self,
        tokens: &[Token],
        (place, around): (Place, &Cfg),
        imports: &mut Vec<ItemId>,
    ) {
        let condition =
            |at| Cfg::all([around.clone(), condition_of(&attributes_before(tokens, at))]);
        for (at, token) in tokens.iter().enumerate() {
            if token.is_any(&["struct", "enum", "trait", "type"]) {
                self.locals
                    .types
                    .extend(tokens.ident(at + 1).map(|name| (name, token.is("type"))));
            } else if let Some((leaves, _)) = self.imports_at(tokens, at) {
                let program = &mut *self.program;
                imports.extend(leaves.into_iter().map(|leaf| {
                    let item = Item {
                        condition: condition(at),
                        ..Item::new(ItemKind::Use, "", place)
                    };
                    program.tree.add_import(item, leaf)
                }));
            } else if let Some(name) = tokens.ident(at + 1).filter(|_| token.is("mod")) {
                let body = self.local_module_body(tokens, at);
                let program = &mut *self.program;
                let item = Item {
                    parent: Some(program[place.scope].module),
                    span: token.span,
                    ..Item::new(ItemKind::Use, name, place)
                };
                let (module, scope) = program.tree.add_module(item, Some(place.scope));
                program[scope].is_opaque = true;
                program.tree.bind(place.scope, name, module);
                self.bind_names(&body, (Place { scope, ..place }, &condition(at)), imports);
                self.program[module].tokens = body;
            }
        }
    }

    /// In a block, a module's file is named by `#[path]`, or lies beside a file that is.
    fn local_module_body(&mut self, tokens: &[Token], keyword: usize) -> Vec<Token> {
        if let Some(body) = tokens.inside(keyword + 2, Delimiter::Brace) {
            return body.to_vec();
        }
        let span = tokens[keyword].span;
        let attributes = attributes_before(tokens, keyword);
        let first = attributes_named(&attributes, "path").next();
        let module = &self.program[self.program[self.place.scope].module];
        let start = |span| self.program.sources.file(span).map(|file| file.start);
        let is_in_inline_module = module.file.is_none() && start(module.span) == start(span);
        if is_in_inline_module
            || first
                .as_ref()
                .is_some_and(|(condition, _)| *condition != Cfg::TRUE)
        {
            self.findings.refuse(span, "the file of this module in a block depends on an open cfg or on an inline module; declare it outside the block");
            return Vec::new();
        }
        let path = first.and_then(|(_, meta)| string_value(meta.get(2)?));
        let program = &mut *self.program;
        let Some(file) = program.sources.file(span).map(|file| {
            let name = tokens[keyword + 1].text();
            let flat = Some(file.path.with_file_name(format!("{name}.rs")))
                .filter(|flat| program.host.is_file(flat));
            let default = || flat.unwrap_or_else(|| file.path.with_file_name(name).join("mod.rs"));
            path.map_or_else(default, |path| file.path.with_file_name(path))
        }) else {
            return Vec::new();
        };
        self.tally.changes += 1;
        match program.sources.tokens_for_body(self.place.krate, &file) {
            Ok(body) => program.settler(self.place.krate).settle(&body, Mode::Code),
            Err(error) => {
                self.findings
                    .need(Need::Error(span, intern(&format!("{error:#}"))));
                Vec::new()
            }
        }
    }

    /// The leaves of the `use` or `extern crate` at `at`, and the index of its `;`.
    fn imports_at(&self, tokens: &[Token], at: usize) -> Option<(Vec<Import>, usize)> {
        let is_use = tokens.is(at, "use") && !tokens.is(at + 1, "<");
        if !(is_use || (tokens.is(at, "extern") && tokens.is(at + 1, "crate"))) {
            return None;
        }
        let end = at + tokens[at..].iter().position(|token| token.is(";"))?;
        if is_use {
            return Some((load::use_tree(&tokens[at + 1..end]), end));
        }
        Some((
            vec![
                self.program
                    .extern_crate(self.place, &tokens[at + 2..end])?
                    .0,
            ],
            end,
        ))
    }

    /// Handles the statement or attribute at `at` if it is special, and returns the index after it.
    pub fn statement(
        &mut self,
        tokens: &[Token],
        at: usize,
        output: &mut Vec<Token>,
    ) -> Option<usize> {
        match tokens[at].kind {
            Kind::Punct("#") if tokens.attribute(at).is_some() => {
                Some(self.attributes(tokens, at, output))
            }
            Kind::Punct("#")
                if let Some(meta) = tokens
                    .inside(at + 2, Delimiter::Bracket)
                    .filter(|_| tokens.is(at + 1, "!")) =>
            {
                self.note_branches(&[meta.to_vec()]);
                None
            }
            Kind::Keyword("use" | "extern") => {
                let (leaves, end) = self.imports_at(tokens, at)?;
                for name in leaves
                    .iter()
                    .filter(|leaf| leaf.path.segments.len() == 1)
                    .filter_map(|leaf| leaf.name)
                {
                    let bindings = self.program[self.place.scope].names.get(name).cloned();
                    for import in bindings.into_iter().flatten() {
                        self.locals.has_late_type |=
                            self.program.show_macros_to(import, self.place.macros);
                    }
                }
                let is_spent = |leaf: &Import| self.findings.spent_imports.contains(leaf);
                let names_root = |leaf: &Import| {
                    matches!(
                        leaf.path.segments[..],
                        [Token {
                            kind: Kind::Root(..),
                            ..
                        }]
                    )
                };
                if tokens.is(at, "extern")
                    || leaves.iter().any(|leaf| is_spent(leaf) || names_root(leaf))
                {
                    let kept: Vec<_> = leaves
                        .iter()
                        .filter(|leaf| !is_spent(leaf))
                        .map(|leaf| Import {
                            is_self: leaf.is_self
                                || (leaf.name.is_some()
                                    && imports::is_library_root(self.program, &leaf.path)),
                            ..leaf.clone()
                        })
                        .collect();
                    output.extend(imports::declaration(&kept));
                    self.tally.changes += 1;
                } else {
                    output.extend_from_slice(&tokens[at..=end]);
                }
                Some(end + 1)
            }
            Kind::Keyword("mod") => self.local_module(tokens, at, output),
            Kind::Ident("macro_rules") if tokens.macro_rules(at).is_some() => {
                let program = &mut *self.program;
                let kind = ItemKind::Macro(MacroDef::default());
                // Where the attribute is an open cfg, an earlier macro of this name may still apply.
                let own = condition_of(&attributes_before(tokens, at));
                let condition = Cfg::all([self.condition.clone(), own]);
                let item = Item {
                    tokens: tokens[at..at + 4].to_vec(),
                    condition,
                    ..Item::new(kind, tokens[at + 2].text(), self.place)
                };
                let definition = program.tree.add_item(item);
                self.place.macros = program
                    .tree
                    .extend_macros(self.place.macros, Some(definition));
                output.extend_from_slice(&tokens[at..at + 4]);
                Some(at + 4)
            }
            Kind::Keyword("impl") if outline::is_impl_item(tokens, at) => {
                let end = outline::item(tokens, at).map_or(tokens.len(), |item| item.end - 1);
                let header = &tokens[at + 1..end];
                let parts = outline::impl_header(header);
                let generics = outline::generic_names(parts.generics);
                let is_local = |token: &Token| {
                    self.locals.types.contains(&(token.text(), false))
                        && !generics.contains(&token.text())
                };
                let has_local_trait = parts
                    .trait_path
                    .and_then(<[Token]>::first)
                    .is_some_and(is_local);
                if !has_local_trait && !parts.self_type.any_nested(&is_local) {
                    self.findings.impls.push(headers::read_header(
                        self.program,
                        self.place,
                        &parts,
                    ));
                }
                self.locals.self_type = Base::Unknown;
                None
            }
            _ => None,
        }
    }

    fn local_module(
        &mut self,
        tokens: &[Token],
        at: usize,
        output: &mut Vec<Token>,
    ) -> Option<usize> {
        let program = &*self.program;
        let candidates = program[self.place.scope].names.get(tokens.ident(at + 1)?)?;
        let written = tokens.inside(at + 2, Delimiter::Brace);
        let is_it = |item: &Item| {
            item.module().is_some()
                && written.map_or(item.span == tokens[at].span, |body| {
                    item.tokens[..] == body[..]
                })
        };
        let module = *candidates.iter().find(|&&item| is_it(&program[item]))?;
        let (scope, body) = (program[module].module()?, program[module].tokens.clone());
        let outer = std::mem::replace(&mut self.place.scope, scope);
        let variables = std::mem::take(&mut self.locals.variables);
        let (attributes, macros) = (attributes_before(tokens, at), self.place.macros);
        let inner = Cfg::all([self.condition.clone(), condition_of(&attributes)]);
        let condition = std::mem::replace(&mut self.condition, inner);
        let mut body = self.walk(&body, &|| Contents::Items, false);
        (self.place.scope, self.locals.variables, self.condition) = (outer, variables, condition);
        if attributes_named(&attributes, "macro_use").next().is_none() {
            self.place.macros = macros;
        }
        let own = self.program.graph[self.place.krate].edition;
        for lost in lost_prelude(own, self.program.edition) {
            if lost.may_be_used_in(&self.findings.calls.expanded(&body)) {
                body.extend(lost.import(false));
                self.tally.changes += 1;
            }
        }
        for need in self.findings.needs.clone() {
            if let Need::Alias(alias) = need
                && alias.module == module
            {
                body.extend(imports::alias_declaration(self.program, &[alias]));
                self.tally.changes += 1;
            }
        }
        output.extend_from_slice(&tokens[at..at + 2]);
        output.push(Token::delimited(Delimiter::Brace, body).after(Gap::Space));
        Some(at + 3)
    }

    fn attributes(&mut self, tokens: &[Token], at: usize, output: &mut Vec<Token>) -> usize {
        let end = attributes_end(tokens, at);
        let attributes: Vec<_> = metas(&tokens[at..end]).collect();
        if self.reading < Reading::Unknown
            && self.program.has_procedural(self.place, &attributes)
            && let Some(item) =
                outline::item(tokens, at).filter(|item| item.form != Form::MacroCall)
        {
            let expanded =
                self.program
                    .expand_attributes(self.place, attributes, &tokens[end..item.end]);
            let outer = std::mem::replace(&mut self.position, Position::Item);
            output.extend(self.splice(expanded, tokens[at].span));
            self.position = outer;
            return item.end;
        }
        self.note_branches(&attributes);
        for meta in attributes.iter().map(|meta| conditional(meta).1) {
            let derived = meta
                .inside(1, Delimiter::Paren)
                .filter(|_| meta_name(meta) == "derive");
            let paths = derived
                .into_iter()
                .flat_map(|list| list.comma_separated())
                .chain((!is_builtin(meta)).then_some(meta));
            for path in paths {
                let found = self
                    .program
                    .resolve(self.place, &Path::at(path, 0).0, Namespace::Macro)
                    .found;
                self.references().need_found(&found, path[0].span);
                self.findings.need_trigger(path[path.len() - 1].text());
            }
            if !is_builtin(meta) {
                self.read_as(Reading::Unknown, meta);
            }
        }
        let is_spent = |pair: &[Token]| {
            self.reading == Reading::Code && pair.attribute(0).is_some_and(|meta| is_doc(meta))
        };
        output.extend(
            tokens[at..end]
                .chunks(2)
                .filter(|pair| !is_spent(pair))
                .flatten()
                .cloned(),
        );
        // Such an item's cfgs have waited, in case a macro would get it.
        let has_waited =
            self.reading < Reading::Unknown && self.program.may_be_procedural(&attributes);
        if let Some(item) = has_waited.then(|| outline::item(tokens, at)).flatten() {
            let mut settler = self.program.settler(self.place.krate);
            let (written, settled) = (
                &tokens[end..item.end],
                settler.settle(&tokens[end..item.end], Mode::Code),
            );
            if settled != written {
                self.tally.changes += usize::from(settler.changed);
                output.extend(self.walk(&settled, &|| Contents::Items, false));
                return item.end;
            }
        }
        end
    }

    fn note_branches(&mut self, attributes: &[Meta]) {
        for condition in conditions_of_code(attributes).chain([condition_of(attributes)]) {
            if !matches!(condition, Cfg::Known(_)) {
                self.findings.need(Need::Branch(condition));
            }
        }
    }
}

/// Those of the item or the statement whose keyword or path starts at `at`.
pub fn attributes_before(tokens: &[Token], at: usize) -> Vec<Meta> {
    let is_visibility =
        |&start: &usize| tokens.is(start, "pub") && outline::visibility_end(tokens, start) == at;
    let end = (at.saturating_sub(2)..at).find(is_visibility).unwrap_or(at);
    let pairs = tokens[..end].rchunks(2);
    let start = end - 2 * pairs.take_while(|pair| pair.attribute(0).is_some()).count();
    metas(&tokens[start..end]).collect()
}
