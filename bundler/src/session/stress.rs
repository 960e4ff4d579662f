//! `stress`: looking for a small input that a submission fails.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};

use super::{Event, Session, Status, debug, prepare, suite};
use crate::judge::checked::{self, Checked};
use crate::judge::fixtures::Case;
use crate::judge::stress::{Answers, Finding, Inputs, Obstacle, Plan, Search, Step, Trial};
use crate::judge::{Executable, Harness, Report, Verdict};
use crate::problem::{Companion, Problem, Role, Tool};

/// No further case is held against the declarations after this long.
const PATIENCE: Duration = Duration::from_secs(1);

/// How far a search has come.
#[derive(Debug, Default)]
pub struct Tried {
    /// Whether the solution's `input!` draws the inputs. A size is then a number of values.
    pub is_drawn: bool,
    pub passed: usize,
    /// Of the latest input, and of the largest.
    pub size: u64,
    pub largest: u64,
    /// How many inputs had an answer, and the size of the largest.
    pub answered: (usize, u64),
    /// From 0 to 1.
    pub share: f64,
    /// Whether a failure is being shrunk and confirmed.
    pub is_pursuing: bool,
}

pub struct Counterexample<'a> {
    /// That of its case.
    pub name: &'a str,
    pub trial: Trial,
    pub is_drawn: bool,
    /// The program that `--solution` has named.
    pub theirs: Option<&'a str>,
    pub report: &'a Report,
    /// A folder for the whole of texts that are shown only in part.
    pub spill: &'a Path,
}

/// What a search takes its inputs and answers from, besides the solution.
pub(super) struct Tools {
    generator: Option<Tool>,
    reference: Option<Tool>,
}

pub fn stress(session: &mut Session<'_>) -> Result<Status> {
    let problem = &session.problem("stress")?;
    prepare::ensure_judgeable(problem)?;
    let mut plan = Plan::new(&problem.settings);
    // A flag that says when to stop replaces a setting that says so the other way.
    match (session.options.flags.count, session.options.flags.duration) {
        (None, Some(_)) => plan.count = None,
        (Some(_), None) => plan.duration = None,
        _ => {}
    }
    ensure!(plan.count != Some(0), "`count` must be at least 1");
    ensure!(plan.max_size > 0, "`max-size` must be at least 1");
    let tools = Tools::find(session, problem);
    if !tools.can_serve(problem) {
        return Err(explain(problem, &Obstacle::Undeclared));
    }

    let (workspace, needs_checked) = (session.workspace(), tools.need_checked(problem));
    let (bundle, built) = thread::scope(|scope| {
        let build = || needs_checked.then(|| checked::build(workspace, &problem.binary, problem));
        let building = scope.spawn(build);
        let bundle = session.bundle_to_judge(problem);
        if needs_checked && bundle.is_ok() {
            session.watched.add_every_source();
            session.tell(Event::Building(&problem.binary));
        }
        (bundle, building.join().expect("building does not panic"))
    });
    let (bundle, built) = (bundle?, built.transpose()?);
    let Some(harness) = session.harness(problem, bundle.as_ref())? else {
        return Ok(Status::No);
    };
    let mut search = tools.into_search(session, problem, harness, built.as_ref(), plan)?;
    if session.options.debug {
        search.timed = Some(debug::timed_harness(session, problem)?);
    }
    match (&search.inputs, &search.answers) {
        (Inputs::Declared(checked), _) => {
            let cases = suite::cases(session, problem, &[])?.unwrap_or_default();
            ensure_cases_fit(&cases, &search.harness, checked)?;
            search.samples = samples(&cases);
        }
        (Inputs::Generator(_, Some(_)), Answers::None) if !search.harness.has_a_judge() => {
            session.note("with no reference, checker or interactor, the answers are those of the checked build");
            search.answers = Answers::Own;
        }
        _ => {}
    }
    match hunt(session, &search, problem)? {
        (tried, None) => session.tell(Event::NoCounterexample(problem, &search.plan, &tried)),
        (tried, Some(finding)) => return present(session, problem, &tried, finding),
    }
    Ok(Status::Yes)
}

impl Tools {
    pub fn find(session: &mut Session<'_>, problem: &Problem) -> Self {
        let mut find = |named: &Option<Tool>, role: Role| {
            named.clone().or_else(|| {
                let package = session.workspace().package_of(&problem.binary);
                let found = Companion::find(role, &problem.binary, package, &problem.fixtures)?;
                session.tell(Event::FoundTool {
                    role: role.name(),
                    name: &found.name,
                });
                Some(found.tool)
            })
        };
        Self {
            generator: find(&problem.settings.generator, Role::Generator),
            reference: find(&problem.settings.reference, Role::Reference),
        }
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// What a solution reads from an interactor, or in a later pass, is not the problem's input.
    pub fn can_serve(&self, problem: &Problem) -> bool {
        self.generator.is_some() || runs_alone(problem)
    }

    /// Beside a generator, a reference shows the overflows that matter.
    fn need_checked(&self, problem: &Problem) -> bool {
        self.generator.is_none() || self.reference.is_none() && runs_alone(problem)
    }

    /// `built` is the checked build, which is there if it is needed.
    pub fn into_search(
        self,
        session: &mut Session<'_>,
        problem: &Problem,
        harness: Harness,
        built: Option<&Executable>,
        plan: Plan,
    ) -> Result<Search> {
        let built = built.filter(|_| self.need_checked(problem));
        let checked = built.map(|built| Checked::install(session.workspace(), &harness, built));
        let inputs = match (&self.generator, checked.transpose()?) {
            (Some(tool), checked) => {
                Inputs::Generator(session.tool("generator", tool, problem, &harness)?, checked)
            }
            (None, checked) => Inputs::Declared(checked.expect("drawing needs it")),
        };
        let answers = match (&self.reference, &inputs) {
            // A reference that overflows on a large input must crash there, and not answer wrongly.
            (Some(tool), Inputs::Declared(_)) => Answers::Reference(session.tool_built_by(
                Session::build_checked,
                "reference",
                tool,
                problem,
                &harness,
            )?),
            (Some(tool), _) => {
                Answers::Reference(session.tool("reference", tool, problem, &harness)?)
            }
            (None, _) if built.is_some() && session.options.solution.is_some() => Answers::Own,
            (None, _) => Answers::None,
        };
        Ok(Search {
            is_foreign: session.options.solution.is_some(),
            source: problem.binary.source.clone(),
            harness,
            timed: None,
            samples: Vec::new(),
            inputs,
            answers,
            plan,
        })
    }
}

/// The first few short inputs that the judge has given.
pub(super) fn samples(cases: &[Case]) -> Vec<PathBuf> {
    const MOST: usize = 3;
    const MOST_BYTES: u64 = 10_000;
    let given = cases.iter().filter(|case| !case.is_home_made());
    let short = given.filter(|case| {
        case.input
            .metadata()
            .is_ok_and(|file| file.len() <= MOST_BYTES)
    });
    short.take(MOST).map(|case| case.input.clone()).collect()
}

fn runs_alone(problem: &Problem) -> bool {
    problem.settings.interactor.is_none() && problem.settings.passes.is_none()
}

/// Inputs that are drawn from wrong bounds would prove nothing.
fn ensure_cases_fit(cases: &[Case], harness: &Harness, checked: &Checked) -> Result<()> {
    let given = cases
        .iter()
        .filter(|case| checked.has_declarations && !case.is_home_made());
    let started = Instant::now();
    for case in given.take_while(|_| started.elapsed() < PATIENCE) {
        if let Some(halt) = checked.refusal(harness, case)? {
            bail!(
                "case {} breaks a declaration, which may be copied wrongly\n{halt}",
                case.name
            );
        }
    }
    Ok(())
}

pub(super) fn hunt(
    session: &mut Session<'_>,
    search: &Search,
    problem: &Problem,
) -> Result<(Tried, Option<Finding>)> {
    let (plan, started) = (&search.plan, Instant::now());
    let mut tried = Tried {
        is_drawn: matches!(search.inputs, Inputs::Declared(_)),
        ..Tried::default()
    };
    let (mut first_input, mut inputs_vary, mut is_announced) = (None, false, false);
    let found = search.run(&mut |step| {
        // Said only once there is something to search, since most solutions declare no bounds.
        if !std::mem::replace(&mut is_announced, true) {
            session.tell(Event::Stressing(problem, plan, &tried));
        }
        tried.is_pursuing = matches!(step, Step::Pursuing);
        if let Step::Passed(input) = step {
            inputs_vary |= *first_input.get_or_insert(input.digest) != input.digest;
            (tried.passed, tried.size) = (tried.passed + 1, input.trial.size);
            tried.largest = tried.largest.max(tried.size);
            if input.is_answered {
                tried.answered = (tried.answered.0 + 1, tried.answered.1.max(tried.size));
            }
            let by_count = plan
                .count
                .map_or(0.0, |count| tried.passed as f64 / count as f64);
            let by_time =
                (plan.duration).map_or(0.0, |limit| started.elapsed().div_duration_f64(limit));
            tried.share = by_count.max(by_time).min(1.0);
        }
        session.tell(Event::Passed(&tried));
        session.ensure_observed()
    })?;
    if found.is_none() && tried.passed > 1 && !inputs_vary && !tried.is_drawn {
        session.warn("every input was the same; a generator is called as `CMD SEED SIZE`");
    }
    Ok((tried, found))
}

pub(super) fn present(
    session: &mut Session<'_>,
    problem: &Problem,
    tried: &Tried,
    finding: Finding,
) -> Result<Status> {
    let spill = &session.spill(problem);
    let (trial, found) = match finding {
        Finding::Counterexample(trial, found) => (trial, found),
        Finding::Obstacle(obstacle) => return Err(explain(problem, &obstacle)),
        Finding::Broken(trial, ref broken) => {
            session.tell(Event::BrokenTool {
                trial,
                broken,
                spill,
            });
            return Ok(Status::Failed);
        }
    };
    let report = &found.report;
    // A broken checker has shown nothing about the solution.
    let is_a_case = found.is_whole && report.verdict != Some(Verdict::Fail);
    let saved = is_a_case.then(|| found.save(&problem.fixtures, trial));
    let stem = saved
        .iter()
        .flatten()
        .find_map(|path| path.file_stem()?.to_str());
    let name = &stem.map_or_else(|| format!("stress-{}", trial.seed), String::from);
    let is_drawn = tried.is_drawn;
    session.tell(Event::Counterexample(
        problem,
        &Counterexample {
            name,
            trial,
            is_drawn,
            theirs: (session.options.solution.as_ref()).map(|tool| &*tool.program),
            report,
            spill,
        },
    ));
    if let Some(path) = saved.transpose()? {
        session.tell(Event::Saved(&path));
    }
    Ok(Status::of(report.verdict))
}

pub(super) fn explain(problem: &Problem, obstacle: &Obstacle) -> anyhow::Error {
    let (label, name) = (&problem.label, &problem.binary.name);
    let otherwise = format!(
        "write a generator with `cargo solo new {name}_generator`, or name one with `--generator`"
    );
    match obstacle {
        Obstacle::Undeclared if !runs_alone(problem) => {
            anyhow!(
                "`{label}` has no generator, and what it reads is not the problem's input: {otherwise}"
            )
        }
        Obstacle::Undeclared => anyhow!(
            "`{label}` has no generator, and its input cannot be drawn: that takes `engine::input!` for all \
             of it, from an engine that `cargo solo init` has renewed\nOr {otherwise}."
        ),
        Obstacle::Unbounded(halt) => anyhow!(
            "{halt}, so no input can be drawn\nCopy the statement's bounds, as in `n: usize in 1..=100` or \
             `s: with Letters(\"a-z\", n)`.\nOr {otherwise}."
        ),
        Obstacle::Unmeetable(halt, draws) => anyhow!(
            "none of {draws} draws met the declarations of `{label}`\n{halt}\nIf they are right but seldom \
             met by chance, {otherwise}."
        ),
        Obstacle::Oversized(halt) => anyhow!(
            "{halt}, so only smaller inputs were tried\nIf the statement bounds the sum over all tests, \
             declare that, as in `n: with Total(1..=200_000)`."
        ),
    }
}
