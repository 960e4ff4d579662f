//! Bundles one binary: shakes it, fits it to its limit and verifies the very text that results.

use anyhow::Result;

use super::cache::Cache;
use super::graph::CrateId;
use super::link::{Selection, Unit, emit, without_inline_hints};
use super::render::{Rendered, credits, render};
use super::shake::{Cuts, Keep, Shaker, squeeze};
use super::verify::{Compiler, Rejected, Repairs};
use super::{Bundle, Request, account, warnings};
use crate::project::Workspace;

pub struct Job<'j, 'a> {
    pub workspace: &'j Workspace,
    pub request: &'j Request,
    pub shaker: &'j mut Shaker<'a>,
    pub compiler: &'j Compiler,
    pub binary: CrateId,
}

/// A bundle that has been fitted, and not yet verified.
struct Draft {
    selection: Selection,
    unit: Unit,
    rendered: Rendered,
    fitting: Vec<&'static str>,
    is_squeezed: bool,
    warnings: Vec<String>,
}

impl Job<'_, '_> {
    pub fn run(&mut self) -> Result<Bundle> {
        let options = &self.request.options;
        let mut plans = vec![
            (Keep::Reachable, true),
            (Keep::Inferable, true),
            (Keep::Modules, false),
            (Keep::Crates, false),
        ];
        if !options.shake {
            plans.retain(|&(keep, _)| keep == Keep::Crates);
        }
        let mut first_refusal: Option<anyhow::Error> = None;
        while !plans.is_empty() {
            let (keep, may_squeeze) = plans.remove(0);
            let mut was_squeezed = false;
            match self.attempt(keep, may_squeeze, &mut was_squeezed) {
                Ok(mut bundle) => {
                    // An impl that inference needs is no spare code.
                    let refusal =
                        first_refusal.filter(|_| (keep, may_squeeze) != (Keep::Inferable, true));
                    bundle.warnings.extend(refusal.map(|refusal| {
                        format!("falling back to keeping more code, since without it {refusal}")
                    }));
                    return Ok(bundle);
                }
                Err(error) if error.is::<Rejected>() => _ = first_refusal.get_or_insert(error),
                Err(error) => return Err(first_refusal.unwrap_or(error)),
            }
            if was_squeezed {
                plans.insert(0, (keep, false));
            }
        }
        Err(first_refusal.unwrap_or_else(|| anyhow::anyhow!("nothing was bundled")))
    }

    fn attempt(
        &mut self,
        keep: Keep,
        may_squeeze: bool,
        was_squeezed: &mut bool,
    ) -> Result<Bundle> {
        let selection = self.shaker.shake(self.binary, keep, &Cuts::default());
        let program = &self.shaker.linker.program;
        warnings::refuse_unbundlable(program, &selection)?;
        let has_newer_code = selection
            .items
            .keys()
            .any(|&item| program.graph[program[item].place.krate].edition > program.edition);
        // Only the linker can tell whether what an `extern` block declares exists.
        let emit_flag = if warnings::foreign_blocks(program, &selection)
            .next()
            .is_some()
        {
            "--emit=link"
        } else {
            "--emit=obj"
        };
        let unit = emit(&mut self.shaker.linker, self.binary, &selection)?;
        let mut repairs = Repairs::default();
        if has_newer_code {
            repairs.learn(
                &self.shaker.linker.program,
                self.compiler,
                &unit,
                &[emit_flag],
            )?;
        }
        loop {
            let draft = self.fit(
                selection.clone(),
                unit.clone(),
                &repairs,
                may_squeeze.then_some(keep),
            )?;
            *was_squeezed = draft.is_squeezed;
            let Some(errors) = self.verify(&draft.rendered.text, &[emit_flag])? else {
                return self.finish(draft, &repairs);
            };
            if !repairs.learn(
                &self.shaker.linker.program,
                self.compiler,
                &draft.unit,
                &[emit_flag],
            )? {
                return Err(Rejected(format!("the bundle does not compile\n{errors}")).into());
            }
        }
    }

    fn limit(&self) -> Option<u64> {
        let options = &self.request.options;
        options
            .max_bytes
            .or_else(|| options.judge.as_ref()?.max_bytes)
    }

    fn render(&self, unit: &Unit, repairs: &Repairs, minify: bool) -> Rendered {
        let graph = self.shaker.linker.program.graph;
        render(&repairs.applied(unit), minify, |krate| {
            credits(&graph[krate], self.request.options.full_licenses)
        })
    }

    /// Applies what was asked for, and then each further step for as long as the limit needs one.
    fn fit(
        &mut self,
        selection: Selection,
        unit: Unit,
        repairs: &Repairs,
        squeezable: Option<Keep>,
    ) -> Result<Draft> {
        let options = &self.request.options;
        let limit = self.limit();
        let can_shrink = !unit.libraries.is_empty();
        let is_over = |draft: &Draft| {
            can_shrink && limit.is_some_and(|limit| draft.rendered.text.len() as u64 > limit)
        };
        let mut minify = options.minify == Some(true);
        let rendered = self.render(&unit, repairs, minify);
        let mut draft = Draft {
            selection,
            unit,
            rendered,
            fitting: Vec::new(),
            is_squeezed: false,
            warnings: Vec::new(),
        };

        if let Some(keep) = squeezable
            && options.squeeze.unwrap_or(is_over(&draft))
        {
            if let Some(cuts) = squeeze(self.shaker, self.binary, keep, self.compiler, repairs)? {
                let selection = self.shaker.shake(self.binary, keep, &cuts);
                let unit = emit(&mut self.shaker.linker, self.binary, &selection)?;
                let rendered = self.render(&unit, repairs, minify);
                if rendered.text.len() < draft.rendered.text.len() {
                    draft = Draft {
                        selection,
                        unit,
                        rendered,
                        is_squeezed: true,
                        ..draft
                    };
                    draft
                        .fitting
                        .extend(options.squeeze.is_none().then_some("squeezed"));
                }
            } else {
                draft.warnings.push("falling back to the shaken bundle, since no squeezed one could be shown to do the same".to_owned());
            }
        }
        if options.minify.is_none() && is_over(&draft) {
            minify = true;
            draft.rendered = self.render(&draft.unit, repairs, minify);
            draft.fitting.push("minified");
        }
        if minify && is_over(&draft) {
            draft
                .unit
                .libraries
                .iter_mut()
                .for_each(|(_, library)| without_inline_hints(library));
            let rendered = self.render(&draft.unit, repairs, minify);
            draft.fitting.extend(
                (rendered.text.len() < draft.rendered.text.len())
                    .then_some("dropped `#[inline]` hints"),
            );
            draft.rendered = rendered;
        }
        Ok(draft)
    }

    /// The compiler's errors, if it has any. A text that has passed before is not compiled again.
    fn verify(&self, source: &str, flags: &[&str]) -> Result<Option<String>> {
        if !self.request.options.verify {
            return Ok(None);
        }
        let (cache, binary) = (Cache::new(&self.workspace.target_dir), &self.request.binary);
        let slot = format!(
            "{} {} {flags:?}",
            binary.manifest_path.display(),
            binary.name
        );
        let key = format!("{}\n{source}", self.compiler.fingerprint());
        if cache.get("verified", &slot, &key).is_some() {
            return Ok(None);
        }
        let verdict = self.compiler.examine(source, flags)?;
        if verdict.is_accepted {
            cache.put("verified", &slot, &key, "");
        }
        Ok((!verdict.is_accepted).then(|| verdict.rendered()))
    }

    /// Checks for the judge's target if that is installed, and else warns of what that would test.
    fn check_target(&self, draft: &Draft) -> Result<Vec<String>> {
        let (program, toolchain) = (&self.shaker.linker.program, &self.compiler.toolchain);
        let target = self
            .request
            .options
            .judge
            .as_ref()
            .and_then(|judge| judge.target.as_deref());
        let Some(target) =
            target.filter(|&target| target != toolchain.host && self.request.options.verify)
        else {
            return Ok(Vec::new());
        };
        if !toolchain.has_target(target) || self.compiler.has_crates() {
            return warnings::unchecked_for_target(
                program,
                &draft.selection,
                &draft.unit,
                toolchain,
                target,
            );
        }
        let flags = ["--emit=metadata", "--target", target];
        if self.verify(&draft.rendered.text, &flags)?.is_some() {
            let traced = Repairs::default()
                .learn(program, self.compiler, &draft.unit, &flags)
                .err();
            return Err(Rejected(format!(
                "for the judge's target, {target}, {}",
                traced.map_or("the bundle does not compile".to_owned(), |error| error
                    .to_string())
            ))
            .into());
        }
        Ok(Vec::new())
    }

    fn finish(&mut self, draft: Draft, repairs: &Repairs) -> Result<Bundle> {
        let for_target = self.check_target(&draft)?;
        let program = &self.shaker.linker.program;
        let mut warnings =
            warnings::about_settings(program, self.workspace, self.binary, &draft.unit);
        warnings.extend(warnings::about_code(
            program,
            &draft.selection,
            &draft.unit,
            &repairs.warnings,
        ));
        warnings.extend(for_target.into_iter().chain(draft.warnings));
        Ok(Bundle {
            edition: program.edition,
            limit: self.limit(),
            fitting: draft.fitting,
            warnings,
            notes: if self.request.options.verify {
                self.compiler.notes()
            } else {
                Vec::new()
            },
            inputs: account::inputs(program, self.workspace, self.binary),
            items: account::kept_items(
                program,
                self.binary,
                &draft.selection,
                &draft.unit,
                &draft.rendered,
            ),
            compiler: self.compiler.clone(),
            source: draft.rendered.text,
        })
    }
}
