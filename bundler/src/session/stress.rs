//! `stress`: looking for a small input that a submission fails.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Event, Session, Status, prepare};
use crate::judge::stress::{Finding, Plan, Reference, Search, Trial};
use crate::judge::{Harness, Program, Report, Verdict};
use crate::problem::{Problem, Tool};
use crate::support::files;

/// How far a search has come.
#[derive(Debug, Default)]
pub struct Tried {
    pub passed: usize,
    /// Of the latest input, and of the largest.
    pub size: u64,
    pub largest: u64,
    /// From 0 to 1.
    pub share: f64,
}

pub struct Counterexample<'a> {
    /// That of its case.
    pub name: &'a str,
    pub trial: Trial,
    pub report: &'a Report,
    /// A folder for the whole of texts that are shown only in part.
    pub spill: &'a Path,
}

pub fn stress(session: &mut Session<'_>) -> Result<Status> {
    let problem = &session.problem("stress")?;
    prepare::ensure_judgeable(problem)?;
    let named = problem.settings.generator.clone();
    let generator = named.or_else(|| companion(session, problem, "generator"));
    let generator = generator.with_context(|| {
        format!(
            "`{}` has no generator: write a binary or example `{}_generator`, or name one with \
             `--generator` or in its problem.toml",
            problem.label, problem.binary.name
        )
    })?;
    let mut plan = Plan::new(&problem.settings);
    // A flag that says when to stop replaces a setting that says so the other way.
    match (session.options.flags.count, session.options.flags.duration) {
        (None, Some(_)) => plan.count = None,
        (Some(_), None) => plan.duration = None,
        _ => {}
    }
    ensure!(plan.count != Some(0), "`count` must be at least 1");
    ensure!(plan.max_size > 0, "`max-size` must be at least 1");

    let bundle = session.bundle_to_judge(problem)?;
    let Some(harness) = session.harness(problem, bundle.as_ref())? else {
        return Ok(Status::No);
    };
    let search = Search {
        generator: session.tool("generator", &generator, problem, &harness)?,
        reference: reference(session, problem, &harness)?,
        harness,
        plan,
    };
    match hunt(session, &search, problem)? {
        Some((trial, finding)) => present(session, problem, trial, finding),
        None => Ok(Status::Yes),
    }
}

/// The tool called `NAME_ROLE`: a binary or example of the problem's package, or a source file
/// beside the solution or among its cases.
fn companion(session: &mut Session<'_>, problem: &Problem, role: &str) -> Option<Tool> {
    let binary = &problem.binary;
    let name = format!("{}_{role}", binary.name);
    let own = format!("{}/{name}", binary.package);
    let folders = binary
        .source
        .parent()
        .into_iter()
        .chain([&*problem.fixtures]);
    let mut files = folders.flat_map(|folder| {
        ["py", "cpp", "rs"].map(|extension| folder.join(format!("{name}.{extension}")))
    });
    let (program, shown) = match session.workspace().tool(&own, binary) {
        Ok(Some(tool)) => (own, tool.name.clone()),
        _ => {
            let file = files.find(|file| file.is_file())?;
            (file.to_str()?.to_owned(), files::shown(&file))
        }
    };
    session.tell(Event::FoundTool { role, name: &shown });
    Some(Tool {
        program,
        ..Tool::default()
    })
}

fn reference(session: &mut Session<'_>, problem: &Problem, harness: &Harness) -> Result<Reference> {
    let named = problem.settings.reference.clone();
    if let Some(tool) = &named.or_else(|| companion(session, problem, "reference")) {
        return session
            .tool("reference", tool, problem, harness)
            .map(Reference::Program);
    }
    if harness.has_a_judge() {
        return Ok(Reference::None);
    }
    session.note(
        "with no reference, checker or interactor, the answers are those of Cargo's release build",
    );
    let executable = session.build(&problem.binary, problem)?;
    Ok(Reference::CargoBuild(Program {
        path: harness.install("reference", &executable)?,
        arguments: Vec::new(),
        flags: Vec::new(),
        folder: session.workspace().root.clone(),
    }))
}

/// Runs the search, and says so if it finds nothing.
fn hunt(
    session: &mut Session<'_>,
    search: &Search,
    problem: &Problem,
) -> Result<Option<(Trial, Finding)>> {
    let (plan, started, mut tried) = (&search.plan, Instant::now(), Tried::default());
    session.tell(Event::Stressing(problem, plan));
    let (mut first_input, mut inputs_vary) = (None, false);
    let found = search.run(|trial, input| {
        inputs_vary |= *first_input.get_or_insert(input) != input;
        let passed = tried.passed + 1;
        let by_count = plan.count.map_or(0.0, |count| passed as f64 / count as f64);
        let by_time =
            (plan.duration).map_or(0.0, |limit| started.elapsed().div_duration_f64(limit));
        tried = Tried {
            passed,
            size: trial.size,
            largest: tried.largest.max(trial.size),
            share: by_count.max(by_time),
        };
        session.tell(Event::Passed(&tried));
    })?;
    if found.is_none() {
        if tried.passed > 1 && !inputs_vary {
            session.warn("every input was the same; a generator is called as `CMD SEED SIZE`");
        }
        session.tell(Event::NoCounterexample(problem, plan, &tried));
    }
    Ok(found)
}

fn present(
    session: &mut Session<'_>,
    problem: &Problem,
    trial: Trial,
    finding: Finding,
) -> Result<Status> {
    let spill = &session.spill(problem);
    let found = match finding {
        Finding::Counterexample(found) => found,
        Finding::Broken(ref broken) => {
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
    let saved =
        (report.verdict != Some(Verdict::Fail)).then(|| found.save(&problem.fixtures, trial));
    let stem = saved
        .iter()
        .flatten()
        .find_map(|path| path.file_stem()?.to_str());
    let name = &stem.map_or_else(|| format!("stress-{}", trial.seed), String::from);
    session.tell(Event::Counterexample(
        problem,
        &Counterexample {
            name,
            trial,
            report,
            spill,
        },
    ));
    if let Some(path) = saved.transpose()? {
        session.tell(Event::Saved(&path));
    }
    Ok(Status::of(report.verdict))
}
