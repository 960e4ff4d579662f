//! A bundle without `main`, for a judge that calls one of its items.

use anyhow::{Result, bail, ensure};

use super::{Bundle, Job, Options, Request, Stages};
use crate::bundle::load::{ItemId, Namespace, Path, Promises};
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::{Keep, Selection};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Token};
use crate::support::nearest;

impl Job<'_, '_> {
    /// What the bundle's roots reach: `main`, the exported items, or both.
    pub(super) fn select(&mut self, keep: Keep) -> Result<Selection> {
        let options = &self.request.options;
        if options.exports.is_empty() {
            let most = match options.unbuffered {
                true => Promises::ALL.without(Promises::OWNS_STDOUT),
                false => Promises::ALL,
            };
            return Ok(self.stages.shake_promising(
                self.binary,
                keep,
                most,
                self.room_unsqueezed(keep),
            ));
        }
        // The judge's own code may read, print and start threads.
        self.stages.switch_to(Promises::NONE);
        let items = exported(self.stages, self.binary, &options.exports)?;
        Ok(self
            .stages
            .shaker()
            .shake_exports(self.binary, keep, &items, options.will_run))
    }

    /// The submission and, if it is to be run, the same code with `main` to drive it.
    pub(super) fn export(&mut self) -> Result<Bundle> {
        let asked = &self.request.options;
        // Nothing shows which functions the judge's calls instantiate.
        let options = Options {
            squeeze: Some(false),
            will_run: false,
            ..asked.clone()
        };
        let mut bundle = self.variant(options.clone(), &self.compiler.for_library())?;
        bundle.compiler = self.compiler.clone();
        if asked.squeeze == Some(true) {
            bundle.notes.push(
                "a bundle without `main` is not squeezed, since its callers are not known"
                    .to_owned(),
            );
        }
        if asked.will_run {
            let options = Options {
                will_run: true,
                max_bytes: Some(u64::MAX),
                ..options
            };
            let driven = self.variant(options, self.compiler)?;
            (bundle.with_main, bundle.origins) = (Some(driven.source), driven.origins);
            bundle.is_newly_built = driven.is_newly_built;
            bundle
                .notes
                .push("the submission has no `main`, so it is run with yours".to_owned());
        }
        Ok(bundle)
    }

    fn variant(&mut self, options: Options, compiler: &Compiler) -> Result<Bundle> {
        let request = Request {
            options,
            ..self.request.clone()
        };
        Job {
            request: &request,
            stages: self.stages,
            compiler,
            ..*self
        }
        .smallest()
    }
}

/// The items that `paths` name in the root of `binary`, and the imports that lead to them.
fn exported(stages: &mut Stages<'_>, binary: CrateId, paths: &[String]) -> Result<Vec<ItemId>> {
    let mut items = Vec::new();
    for path in paths {
        items.extend(named(stages, binary, path)?);
    }
    Ok(items)
}

fn named(stages: &mut Stages<'_>, binary: CrateId, text: &str) -> Result<Vec<ItemId>> {
    let program = &mut stages.program;
    let root = program.root(binary);
    let place = program[root].place;
    let segments = text.split("::").map(Token::ident_named).collect();
    let path = Path {
        is_global: false,
        segments,
    };
    let mut items = Vec::new();
    for namespace in [Namespace::Type, Namespace::Value] {
        let resolution = program.resolve(place, &path, namespace);
        if !resolution.owners.is_empty() {
            let owner = text.rsplit_once("::").map_or(text, |(owner, _)| owner);
            bail!(
                "`{text}` cannot be exported by itself; export `{owner}`, which keeps all its methods"
            );
        }
        let imports = resolution.found.via.iter().copied();
        items.extend(imports.filter(|&item| program[item].import().is_some()));
        items.extend(resolution.found.items());
    }
    ensure!(
        !items.iter().any(|&item| program[item].is(Form::TypeAlias)),
        "`{text}` is another name for a type; to export that type, import it with `use .. as {text}`"
    );
    let names = program
        .tree
        .descendants(root)
        .into_iter()
        .map(|item| program[item].name);
    let known = nearest(text, names.filter(|name| !name.is_empty()));
    ensure!(
        items.iter().any(|&item| program[item].import().is_none()),
        "there is no `{text}` to export in {}{}",
        program.graph[binary].display(&program.graph[binary].root_file),
        known
            .filter(|&name| name != text)
            .map(|name| format!("; did you mean `{name}`?"))
            .unwrap_or_default()
    );
    Ok(items)
}
