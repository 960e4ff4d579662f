//! `cargo solo stress`: looks for a small input that a submission fails.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::judging::report;
use super::judging::{Details, FullOutputDir, JudgeFlags, Preparation, Progress};
use super::problems::Selection;
use super::watch::{self, Watched};
use super::{Exit, ui};
use crate::judge::stress::{Broken, Finding, Plan, Reference, Search, Trial};
use crate::judge::{Harness, Program, Verdict};
use crate::problem::{Problem, Settings, Tool};
use crate::support::{TimeSpan, files};
use crate::workspace::{CargoOptions, Workspace};

const EXAMPLES: &str = "\
Examples:
  cargo solo stress a --generator gen --reference brute     both are binaries or examples
  cargo solo stress a --generator 'python3 gen.py' --checker check --duration 30s
  cargo solo stress a                                       with a_generator and a_reference
  cargo solo stress a --seed 7                              with the tools of its problem.toml";

const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

/// Judge generated inputs until one fails, and save that one as a fixture
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The binary to judge
    name: Option<String>,
    /// Prints an input when called as `CMD SEED SIZE` [default: NAME_generator]
    #[arg(long, value_name = "CMD")]
    generator: Option<Tool>,
    /// Prints the answer to an input [default: NAME_reference; else none with a checker, else Cargo's build]
    #[arg(long, value_name = "CMD")]
    reference: Option<Tool>,
    /// The first seed; each case takes the next [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many cases [default: 1000, unless there is a duration]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "TIME")]
    duration: Option<TimeSpan>,
    /// The size grows from 1 to this [default: 100]
    #[arg(long, value_name = "N")]
    max_size: Option<u64>,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    watch::run(cargo, args.flags.watch, |workspace, watched| {
        round(args, workspace, watched)
    })
}

fn round(args: &Args, workspace: &Workspace, watched: &mut Watched) -> Result<Exit> {
    let selection = Selection {
        flags: Settings {
            generator: args.generator.clone(),
            reference: args.reference.clone(),
            seed: args.seed,
            count: args.count,
            duration: args.duration,
            max_size: args.max_size,
            ..args.flags.settings()
        },
        only_one_for: Some("stress"),
        ..args.flags.selection(args.name.as_slice())
    };
    let (problems, outcome) = selection.problems(workspace, watched)?;
    let [problem] = &problems[..] else {
        return Ok(outcome);
    };
    Preparation::ensure_judgeable(problem)?;
    let named = problem.settings.generator.clone();
    let generator = named.or_else(|| companion(workspace, problem, "generator"));
    let generator = generator.with_context(|| {
        format!(
            "`{}` has no generator: write a binary or example `{}_generator`, or name one with \
             `--generator` or in its problem.toml",
            problem.label, problem.binary.name
        )
    })?;
    let mut plan = Plan::new(&problem.settings);
    // A flag that says when to stop replaces a setting that says so the other way.
    match (args.count, args.duration) {
        (None, Some(_)) => plan.count = None,
        (Some(_), None) => plan.duration = None,
        _ => {}
    }
    ensure!(plan.count != Some(0), "`count` must be at least 1");
    ensure!(plan.max_size > 0, "`max-size` must be at least 1");

    let mut preparation = Preparation {
        workspace,
        flags: &args.flags,
        watched,
    };
    let bundle = preparation.bundles(&problems).remove(0)?;
    let Some(harness) = preparation.harness(problem, bundle.as_ref())? else {
        return Ok(Exit::No);
    };
    let search = Search {
        generator: preparation.tool("generator", &generator, problem, &harness)?,
        reference: reference(&mut preparation, problem, &harness)?,
        harness,
        plan,
    };
    match hunt(&search, problem, &args.flags)? {
        Some((trial, finding)) => {
            let overflow = FullOutputDir::of(workspace, problem);
            present(problem, trial, finding, &overflow, args.flags.json)
        }
        None => Ok(Exit::Yes),
    }
}

/// The tool called `NAME_ROLE`: a binary or example of the problem's package, or a source file
/// beside the solution or among its cases.
fn companion(workspace: &Workspace, problem: &Problem, role: &str) -> Option<Tool> {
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
    let (program, shown) = match workspace.tool(&own, binary) {
        Ok(Some(tool)) => (own, tool.name.clone()),
        _ => {
            let file = files.find(|file| file.is_file())?;
            (file.to_str()?.to_owned(), files::shown(&file))
        }
    };
    ui::status("Found", format_args!("the {role} {shown}"));
    Some(Tool {
        program,
        ..Tool::default()
    })
}

fn reference(
    preparation: &mut Preparation<'_>,
    problem: &Problem,
    harness: &Harness,
) -> Result<Reference> {
    let named = problem.settings.reference.clone();
    if let Some(tool) = &named.or_else(|| companion(preparation.workspace, problem, "reference")) {
        return preparation
            .tool("reference", tool, problem, harness)
            .map(Reference::Program);
    }
    if harness.has_a_judge() {
        return Ok(Reference::None);
    }
    ui::note(
        "with no reference, checker or interactor, the answers are those of Cargo's release build",
    );
    let executable = preparation.build(&problem.binary, problem)?;
    Ok(Reference::CargoBuild(Program {
        path: harness.install("reference", &executable)?,
        arguments: Vec::new(),
        flags: Vec::new(),
        folder: preparation.workspace.root.clone(),
    }))
}

/// Runs the search under a progress bar, and says so if it finds nothing.
fn hunt(
    search: &Search,
    problem: &Problem,
    flags: &JudgeFlags,
) -> Result<Option<(Trial, Finding)>> {
    let (plan, label) = (search.plan, &problem.label);
    ui::status(
        "Stressing",
        format_args!(
            "{label} (from seed {}, sizes up to {})",
            plan.seed, plan.max_size
        ),
    );
    let started = Instant::now();
    let (mut passed, mut largest, mut next_draw) = (0, 0, started);
    let mut progress = Progress::new();
    let (mut first_input, mut inputs_vary) = (None, false);
    let found = search.run(|trial, input| {
        inputs_vary |= *first_input.get_or_insert(input) != input;
        passed += 1;
        largest = largest.max(trial.size);
        if Instant::now() >= next_draw {
            next_draw = Instant::now() + REDRAW_INTERVAL;
            let by_count = plan.count.map_or(0.0, |count| passed as f64 / count as f64);
            let by_time = plan
                .duration
                .map_or(0.0, |limit| started.elapsed().div_duration_f64(limit));
            progress.show(
                by_count.max(by_time),
                format_args!("{passed} passed, size {}", trial.size),
            );
        }
    })?;
    drop(progress);
    if found.is_none() {
        if passed > 1 && !inputs_vary {
            ui::warning("every input was the same; a generator is called as `CMD SEED SIZE`");
        }
        let (cases, seed) = (ui::counted(passed, "case"), plan.seed);
        flags.conclude(&format!(
            "{label}: no counterexample in {cases}, from seed {seed} and of sizes up to {largest}"
        ))?;
    }
    Ok(found)
}

fn present(
    problem: &Problem,
    trial: Trial,
    finding: Finding,
    overflow: &FullOutputDir,
    json: bool,
) -> Result<Exit> {
    let (Trial { seed, size }, label) = (trial, &problem.label);
    let counterexample = match finding {
        Finding::Counterexample(counterexample) => counterexample,
        Finding::Broken(Broken {
            what,
            stderr,
            input,
        }) => {
            let mut details = Details::new(overflow, &format!("stress-{seed}"));
            input.iter().for_each(|input| details.input("input", input));
            details.messages("stderr", &stderr);
            bail!(
                "{what} at seed {seed}, size {size}; nothing was saved{}",
                details.text
            );
        }
    };
    let report = &counterexample.report;
    // A broken checker has shown nothing about the solution.
    let saved = (report.verdict != Some(Verdict::Fail))
        .then(|| counterexample.save(&problem.fixtures, trial));
    let stem = saved
        .iter()
        .flatten()
        .find_map(|path| path.file_stem()?.to_str());
    let name = stem.map_or_else(|| format!("stress-{seed}"), String::from);
    if json {
        let mut object = report::json(label, &name, report);
        object["seed"] = seed.into();
        object["size"] = size.into();
        ui::result(object)?;
    } else {
        let mut details = Details::new(overflow, &name);
        details.explain(report, false);
        ui::result(report::line(&name, 0, report, None) + &details.text)?;
        ui::result(format_args!("{label}: failed at seed {seed}, size {size}"))?;
    }
    if let Some(path) = saved.transpose()? {
        ui::status("Saved", files::shown(&path));
    }
    Ok(report::outcome(report))
}
