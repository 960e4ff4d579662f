//! Bundles one binary: shakes it, fits it to its limit and verifies the very text that results.

use std::{panic, thread};

use anyhow::{Result, ensure};

use super::fit::{Draft, Squeezing, weight_of};
use super::proof::Doubt;
use super::repair::{Expose, Rejected, Repairs};
use super::squeeze::Recheck;
use super::{Bundle, Request, Stages, account, audit};
use crate::bundle::emit::{Origins, Style, Unit};
use crate::bundle::graph::passed_over;
use crate::bundle::needs::Exposed;
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::{Cuts, Keep, Spared};
use crate::bundle::syntax::CrateId;
use crate::workspace::Workspace;

/// Left to itself, rustc makes an object file on one thread.
const GENERATE_CODE: &[&str] = &["--emit=obj", "-Ccodegen-units=4", "-Cembed-bitcode=no"];
const LINK: &[&str] = &["--emit=link"];

/// How often a bundle gets rivals back before whole modules are kept.
const DOUBT_LIMIT: usize = 3;

pub struct Job<'j, 'a> {
    pub workspace: &'j Workspace,
    pub request: &'j Request,
    pub stages: &'j mut Stages<'a>,
    pub compiler: &'j Compiler,
    pub binary: CrateId,
}

/// What compiling a draft has shown.
enum Review {
    /// With these warnings.
    Passed(Vec<String>),
    /// It failed, in a way that the next draft can avoid.
    Repaired,
    /// It compiles, and may mean something else.
    Doubted(Doubt),
    /// The cuts that it was made with are out of date, and these have been found instead.
    Squeezed(Option<Cuts>),
}

impl Job<'_, '_> {
    pub fn run(&mut self) -> Result<Bundle> {
        match self.request.options.exports.is_empty() {
            true => self.smallest(),
            false => self.export(),
        }
    }

    /// Keeps as little as the compiler accepts.
    pub(super) fn smallest(&mut self) -> Result<Bundle> {
        self.stages.index.spared = Spared::default();
        if !self.request.options.shake {
            return self.attempt(Keep::Crates);
        }
        let refusal = match self.attempt(Keep::Reachable) {
            Err(error) if error.is::<Rejected>() => error,
            outcome => return outcome,
        };
        for keep in [Keep::Inferable, Keep::Modules, Keep::Crates] {
            match self.attempt(keep) {
                // An impl that inference needs is no spare code.
                Ok(bundle) if keep == Keep::Inferable => return Ok(bundle),
                Ok(bundle) => return Ok(fallen_back(bundle, &refusal)),
                Err(error) if error.is::<Rejected>() => {}
                Err(_) => break,
            }
        }
        Err(refusal)
    }

    /// The style that was asked for, before any fitting.
    pub(super) fn style(&self) -> Style {
        let options = &self.request.options;
        Style {
            comments: options.comments,
            minify: options.minify == Some(true),
            full_licenses: options.full_licenses,
            credits_alone: false,
            reformats: false,
            is_pasted: !options.exports.is_empty(),
        }
    }

    /// Expands as few macro calls as the repairs allow.
    fn attempt(&mut self, keep: Keep) -> Result<Bundle> {
        let (mut exposed, mut doubts) = (Exposed::default(), 0);
        loop {
            self.stages.linker.expose(&exposed);
            match self.build(keep).map_err(anyhow::Error::downcast) {
                Ok(Ok(bundle)) => return Ok(bundle),
                Ok(Err(doubt)) => {
                    doubts += 1;
                    self.spare(doubt, doubts)?;
                }
                Err(Ok(Expose(more))) => exposed = more,
                Err(Err(error)) => return Err(error),
            }
        }
    }

    /// Keeps the rivals that the first doubt names, and after that all of them.
    fn spare(&mut self, Doubt { named, rivals }: Doubt, count: usize) -> Result<()> {
        let spared = &mut self.stages.index.spared;
        let before = spared.clone();
        if count == 1 && !named.is_empty() {
            spared.items.extend(named);
        } else {
            spared.items.extend(rivals.items);
            spared.macros.extend(rivals.macros);
        }
        if count > DOUBT_LIMIT || *spared == before {
            *spared = Spared::default();
            let reason = "the bundle could not be shown to mean the same".to_owned();
            return Err(Rejected(reason).into());
        }
        Ok(())
    }

    fn build(&mut self, keep: Keep) -> Result<Result<Bundle, Doubt>> {
        let selection = self.select(keep)?;
        let judge = self.request.options.judge.as_ref();
        let about_code = audit::findings(self.stages, self.binary, &selection, judge)?;
        let program = &self.stages.program;
        // Only the linker can tell whether what an `extern` block declares exists.
        let flags = match audit::foreign_blocks(program, &selection).next() {
            Some(_) => LINK,
            None => GENERATE_CODE,
        };
        let mut repairs = Repairs::of(self.stages, self.binary, &selection)?;
        let unit = self.stages.emit(self.binary, &selection)?;
        let mut is_newly_built =
            repairs.need_trial() && self.trial(&selection, &unit, &mut repairs)?;
        let mut squeezing = match keep <= Keep::Inferable {
            true => Squeezing::On(keep),
            false => Squeezing::Off,
        };
        let mut squeezed_refusal = None;
        loop {
            let mut draft =
                self.fit(selection.clone(), unit.clone(), &repairs, squeezing.take())?;
            let review = self.review(&mut draft, keep, &unit, &mut repairs, flags);
            is_newly_built |= draft.is_newly_built;
            match review {
                Ok(Review::Repaired) => {}
                Ok(Review::Squeezed(cuts)) => squeezing = Squeezing::Searched(keep, cuts),
                Ok(Review::Doubted(doubt)) => return Ok(Err(doubt)),
                Ok(Review::Passed(warnings)) => {
                    // Squeezing has cut whatever an intruder has displaced.
                    self.refuse_intruders(&selection, &repairs)?;
                    audit::finished(self.stages, self.compiler, &draft.unit, &repairs, judge)?;
                    let kept = (&draft.selection, &draft.unit);
                    let names = audit::printed_phantoms(self.stages, kept, self.compiler, judge)?;
                    let bundle = Bundle {
                        is_newly_built,
                        ..self.finish(draft, [about_code, names, warnings].concat())
                    };
                    return Ok(Ok(squeezed_refusal.iter().fold(bundle, fallen_back)));
                }
                Err(error) if draft.is_squeezed && error.is::<Rejected>() => {
                    (squeezing, squeezed_refusal) = (Squeezing::Off, Some(error));
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Compiles the draft and proves it, all at once. One that neither passes nor teaches anything
    /// is a [`Rejected`].
    fn review(
        &mut self,
        draft: &mut Draft,
        keep: Keep,
        unsqueezed: &Unit,
        repairs: &mut Repairs,
        flags: &[&str],
    ) -> Result<Review> {
        let needs_proof = self.request.options.verify && keep <= Keep::Inferable;
        // What is learned from cuts that turn out to be stale does not count.
        let assumed = (draft.assumption.take()).map(|assumption| (assumption, repairs.clone()));
        let check = self.check(&draft.rendered);
        let cfgs = self
            .compiler
            .possible_cfgs_in(&draft.rendered.text)
            .cloned()
            .collect();
        let (compiled, failing, repaired, doubt) = thread::scope(|threads| {
            let compiling =
                threads.spawn(|| anyhow::Ok((check.build_ahead()?, check.errors(flags)?)));
            threads.spawn(|| check.ask_ahead());
            let varying = threads.spawn(|| check.failing_cfgs(cfgs, flags));
            let repaired = repairs.confirm(&self.stages.program, self.compiler, &draft.unit);
            let is_final = needs_proof && matches!(repaired, Ok(false));
            let doubt = is_final.then(|| self.doubt(&draft.selection, repairs));
            (compiling.join(), varying.join(), repaired, doubt)
        });
        let (is_newly_built, errors) = compiled.unwrap_or_else(|it| panic::resume_unwind(it))?;
        draft.is_newly_built = is_newly_built;
        let is_repaired = repaired?;
        if let Some((assumption, known)) = assumed {
            let is_proved = errors.is_none() && matches!(doubt, Some(Ok(None)));
            let mut squeezer = self.squeezer(keep, &known, weight_of(unsqueezed));
            if let Recheck::Replaced(cuts) = squeezer.recheck(assumption, is_proved)? {
                repairs.clone_from(&known);
                return Ok(Review::Squeezed(cuts));
            }
        }
        if is_repaired {
            return Ok(Review::Repaired);
        }
        let Some(errors) = errors else {
            return Ok(match doubt.transpose()?.flatten() {
                Some(doubt) => Review::Doubted(doubt),
                None => {
                    let failing = failing.unwrap_or_else(|it| panic::resume_unwind(it))?;
                    (self.check_elsewhere(draft, repairs, &failing, flags)?)
                        .map_or(Review::Repaired, Review::Passed)
                }
            });
        };
        let program = &self.stages.program;
        ensure!(
            repairs.learn(program, self.compiler, &draft.unit, flags)?,
            Rejected(format!("the bundle does not compile\n{errors}"))
        );
        Ok(Review::Repaired)
    }

    fn finish(&self, draft: Draft, about_code: Vec<String>) -> Bundle {
        let program = &self.stages.program;
        let mut warnings = audit::about_profile(program, self.workspace, self.binary, &draft.unit);
        warnings.extend(about_code);
        let items = account::kept_items(
            program,
            self.binary,
            &draft.selection,
            &draft.unit,
            &draft.rendered,
        );
        let mut notes = draft.notes;
        if self.request.options.verify {
            notes.extend(self.compiler.notes());
        }
        if let Some(judge) = &self.request.options.judge {
            notes.extend(passed_over(program.graph, self.binary, judge, |krate| {
                let mut crates = items.iter().filter_map(|item| item.module.first());
                crates.any(|name| krate.name == name.as_str())
            }));
        }
        Bundle {
            edition: program.edition,
            limit: self.limit(),
            fitting: draft.fitting.into_iter().map(String::from).collect(),
            warnings,
            notes,
            inputs: account::inputs(program, self.workspace, self.binary),
            items,
            with_main: None,
            origins: Origins::new(program, &draft.rendered),
            compiler: self.compiler.clone(),
            is_newly_built: false,
            source: draft.rendered.text,
        }
    }
}

fn fallen_back(mut bundle: Bundle, refusal: &anyhow::Error) -> Bundle {
    let note = format!("falling back to keeping more code, since without it {refusal}");
    bundle.notes.push(note);
    bundle
}
