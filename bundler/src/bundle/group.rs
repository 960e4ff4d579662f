//! Bundles binaries of one package, with as little waiting for Cargo as is safe.
//!
//! A bundle none of whose inputs has changed is recalled, and no program is started. Otherwise Cargo
//! checks the binaries. While it does, a single binary is bundled on the [`Speculation`] that the check
//! finds the same crates as last time.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::graph::{Graph, Report, Resolution, Survey, left_to};
use super::load::{Machine, Program};
use super::refine::{Bundle, Job, Request, Stages};
use super::rustc::{Compiler, Speculation, Toolchain, Wanted, Wish};
use crate::support::Edition;
use crate::support::pool;
use crate::support::store::Fingerprint;
use crate::workspace::Workspace;

const BUNDLES: &str = "bundles";

/// Requests that agree on the package, its features, the edition, the judge and the compiler.
pub struct Group<'a> {
    workspace: &'a Workspace,
    requests: Vec<&'a Request>,
    edition: Edition,
    toolchain: Toolchain,
    /// Empty, and begun before anything was read.
    fingerprint: Fingerprint,
}

/// The bundles from one graph, and what they rest on besides.
struct Made {
    bundles: Vec<Result<Bundle>>,
    left_to_judge: Vec<Wanted>,
    read: Fingerprint,
}

#[derive(Serialize, Deserialize)]
struct Remembered<Bundle> {
    bundle: Bundle,
    left_to_judge: Vec<Wanted>,
    verifier: String,
}

/// When a solution of an older edition is linted. That follows each edit, and seldom finds a fix.
#[derive(Clone, Copy, PartialEq)]
enum Lint {
    First,
    /// While its bundle is made without fixes, which is an error if it needs any.
    Beside,
}

/// Loses a bet that is still open, so that no failure leaves another thread waiting.
struct Forfeit<'a>(&'a Speculation);

impl Drop for Forfeit<'_> {
    fn drop(&mut self) {
        self.0.settle(false);
    }
}

impl<'a> Group<'a> {
    pub fn new(
        workspace: &'a Workspace,
        requests: &[&'a Request],
        edition: Edition,
    ) -> Result<Self> {
        Ok(Self {
            fingerprint: Fingerprint::begin(),
            toolchain: Toolchain::of_project(workspace)?,
            requests: requests.to_vec(),
            workspace,
            edition,
        })
    }

    /// Each request's bundle, in their order.
    pub fn bundle(mut self) -> Result<Vec<Result<Bundle>>> {
        let recalled: Vec<_> = self.requests.iter().map(|it| self.recall(it)).collect();
        let mut is_recalled = recalled.iter().map(Option::is_some);
        self.requests.retain(|_| is_recalled.next() == Some(false));
        let mut made = match self.requests.is_empty() {
            true => Vec::new().into_iter(),
            false => self.bundle_afresh()?.into_iter(),
        };
        let bundles = (recalled.into_iter()).filter_map(|it| it.map(Ok).or_else(|| made.next()));
        Ok(bundles.collect())
    }

    fn bundle_afresh(&self) -> Result<Vec<Result<Bundle>>> {
        let binaries: Vec<_> = self.requests.iter().map(|it| &it.binary).collect();
        let survey = &Survey {
            workspace: self.workspace,
            binaries: &binaries,
            judge: self.requests[0].options.judge.as_ref(),
            toolchain: &self.toolchain,
        };
        let known = survey.last_resolution();
        let guess = survey.guess();
        let speculation = Speculation::open();
        let (report, resolved, early) = thread::scope(|threads| {
            let _forfeit = Forfeit(&speculation);
            let early = (known.as_ref().zip(guess.as_ref())).map(|(known, guess)| {
                threads.spawn(|| self.make(survey, known, guess, &speculation, Lint::Beside))
            });
            let (report, resolved) = survey.run(known.as_ref())?;
            let is_expected = guess.as_ref().is_some_and(|guess| report.confirms(guess));
            speculation.settle(is_expected && resolved.is_none());
            survey.remember(&report);
            anyhow::Ok((report, resolved, early.and_then(|it| it.join().ok()?.ok())))
        })?;
        let resolution = resolved
            .or(known)
            .expect("a survey resolves what is not known");
        // A build script may have rewritten its files after they were read.
        let made = match early.filter(|early| speculation.is_won() && early.read.is_unchanged()) {
            Some(early) => early,
            None => {
                let make =
                    |lint| self.make(survey, &resolution, &report, &Speculation::default(), lint);
                match binaries.len() {
                    1 => make(Lint::Beside).or_else(|_| make(Lint::First))?,
                    _ => make(Lint::First)?,
                }
            }
        };
        for (request, bundle) in self.requests.iter().zip(&made.bundles) {
            let Ok(bundle) = bundle else { continue };
            let mut fingerprint = made.read.clone();
            // An edit of one solution is no reason to bundle its neighbours again.
            let neighbours = binaries
                .iter()
                .filter(|it| !bundle.inputs.contains(&it.source));
            neighbours.for_each(|neighbour| fingerprint.remove(&neighbour.source));
            resolution.add_evidence(&report, &request.binary, &mut fingerprint);
            self.remember(request, bundle, &made.left_to_judge, &fingerprint);
        }
        Ok(made.bundles)
    }

    fn make(
        &self,
        survey: &Survey<'_>,
        resolution: &Resolution,
        report: &Report,
        speculation: &Speculation,
        lint: Lint,
    ) -> Result<Made> {
        let workspace = self.workspace;
        let graph = Graph::new(survey, resolution, report)?;
        let left_to_judge = (survey.judge).map_or_else(Vec::new, |judge| left_to(&graph, judge));
        let mut compiler = self.compiler(self.requests[0], left_to_judge.clone())?;
        compiler.speculation = speculation.clone();
        if survey.judge.is_none() {
            compiler.possible_cfgs.clone_from(&graph.judge_cfgs);
        }
        let cache = workspace.results.cache.clone();
        let machine = Machine::new(
            &self.toolchain,
            cache,
            self.fingerprint.clone(),
            speculation.clone(),
        );
        let work = || {
            each_by_itself(
                &self.requests,
                || {
                    speculation.follow();
                    Stages::new(Program::new(&graph, &machine, self.edition))
                },
                |stages, request| {
                    let binary = graph.binary(&request.binary.name)?;
                    Job {
                        workspace,
                        request,
                        stages,
                        compiler: &compiler,
                        binary,
                    }
                    .run()
                },
            )
        };
        let (migrator, edition) = (&machine.migrator, self.edition);
        let assumed = (graph.binary(&self.requests[0].binary.name).ok()).filter(|&binary| {
            lint == Lint::Beside && migrator.assume_no_fixes(&graph, binary, edition)
        });
        let bundles = match assumed {
            None => work()?,
            Some(binary) => thread::scope(|threads| {
                let confirmation = threads.spawn(|| {
                    speculation.is_won()
                        && migrator.needs_no_fixes(&graph, binary, edition, &self.toolchain)
                });
                let bundles = work();
                ensure!(
                    confirmation.join().unwrap_or(false),
                    "the solution needs fixes"
                );
                bundles
            })?,
        };
        let read = machine.fingerprint().clone();
        Ok(Made {
            bundles,
            left_to_judge,
            read,
        })
    }

    fn compiler(&self, request: &Request, crates: Vec<Wanted>) -> Result<Compiler> {
        let wish = Wish {
            judge: request.options.judge.as_ref(),
            rustc: request.options.rustc.as_deref(),
            edition: self.edition,
            crates,
        };
        Compiler::select(self.workspace, &self.toolchain, wish)
    }

    /// The slot of a request's bundle, and all that is asked of it.
    fn entry(&self, request: &Request) -> (String, String) {
        let mut request = request.clone();
        // Only a bundle without `main` is made differently for a run.
        request.options.will_run &= !request.options.exports.is_empty();
        (request.options.rehearses, request.options.will_submit) = (false, false);
        let cargo = &self.workspace.cargo;
        let features = cargo.feature_flags();
        let key = format!("{:?}", (&request, features, cargo.locked, &self.toolchain));
        // `test --changed` makes a bundle both ways, and one must not push out the other.
        (
            format!("{:?} {}", request.binary, request.options.verify),
            key,
        )
    }

    fn recall(&self, request: &Request) -> Option<Bundle> {
        let (slot, key) = self.entry(request);
        let known: Remembered<Bundle> = self.workspace.results.recall(BUNDLES, &slot, &key)?;
        let compiler = self.compiler(request, known.left_to_judge).ok()?;
        (verifier(request, &compiler) == known.verifier).then_some(Bundle {
            compiler,
            ..known.bundle
        })
    }

    fn remember(
        &self,
        request: &Request,
        bundle: &Bundle,
        left: &[Wanted],
        fingerprint: &Fingerprint,
    ) {
        let (slot, key) = self.entry(request);
        let remembered = Remembered {
            bundle,
            left_to_judge: left.to_vec(),
            verifier: verifier(request, &bundle.compiler),
        };
        (self.workspace.results).remember(BUNDLES, &slot, &key, fingerprint, &remembered);
    }
}

/// Differs whenever verifying could come out differently. Without verifying, the judge's crates are
/// not built for this.
fn verifier(request: &Request, compiler: &Compiler) -> String {
    let options = &request.options;
    let target = options.judge.as_ref().and_then(|it| it.target.as_deref());
    let has_target = target.map(|target| compiler.toolchain.has_target(target));
    let fingerprint = options.verify.then(|| compiler.fingerprint());
    format!("{:?}", (&compiler.toolchain, has_target, fingerprint))
}

/// Does `work` on each of `tasks`, with a state from `start` for each thread. A panic fails its own
/// task alone, and the next one gets a new state.
fn each_by_itself<Task: Sync, State, Done: Send>(
    tasks: &[Task],
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Task) -> Result<Done> + Sync,
) -> Result<Vec<Result<Done>>> {
    let (start, work) = (&start, &work);
    let hire = |_| {
        let mut state = start();
        move |job| {
            let attempt = AssertUnwindSafe(|| work(&mut state, &tasks[job as usize]));
            catch_unwind(attempt).unwrap_or_else(|_| {
                state = start();
                Err(anyhow!(
                    "cargo-solo failed on this binary; please report it"
                ))
            })
        }
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = Vec::new();
    pool::on_threads(
        0..threads.min(tasks.len()),
        tasks.len() as u64,
        hire,
        |done| {
            results.push(done);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::each_by_itself;

    #[test]
    fn a_panic_costs_only_its_own_task_and_leaves_no_state_behind() {
        let tasks: Vec<u32> = (0..40).collect();
        let work = |is_spoiled: &mut bool, &task: &u32| {
            assert!(!*is_spoiled);
            *is_spoiled = task % 10 == 5;
            assert!(!*is_spoiled);
            Ok(task)
        };
        let done = each_by_itself(&tasks, || false, work).unwrap();
        let done: Vec<_> = done.into_iter().map(Result::ok).collect();
        let expected = tasks.iter().map(|&task| (task % 10 != 5).then_some(task));
        assert_eq!(done, expected.collect::<Vec<_>>());
    }
}
