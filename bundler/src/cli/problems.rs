//! From NAMEs and flags to problems and their bundles, for every subcommand that bundles.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::watch::Watched;
use super::{Exit, notes, ui};
use crate::bundle::{self, Bundle, KeptItem, Options, Request};
use crate::problem::{Licenses, Problem, Settings};
use crate::workspace::{Binary, Workspace};

/// How many items the report of an oversized bundle lists.
const LARGEST_LISTED: usize = 10;

/// What a command line says about which problems to take.
#[derive(Debug, Default)]
pub struct Selection<'a> {
    pub names: &'a [String],
    /// Without names, take the problem that was edited last and not all.
    pub last: bool,
    pub flags: Settings,
    /// `--fixtures`, which needs exactly one problem.
    pub fixtures: Option<&'a Path>,
    /// Another flag or command that needs exactly one problem.
    pub only_one_for: Option<&'static str>,
}

impl Selection<'_> {
    /// The problems whose settings are sound. The others are reported, and fail the outcome.
    pub fn problems(
        &self,
        workspace: &Workspace,
        watched: &mut Watched,
    ) -> Result<(Vec<Problem>, Exit)> {
        let binaries = self.binaries(workspace, watched)?;
        if let Some(flag) = self.only_one_for.or(self.fixtures.map(|_| "--fixtures")) {
            ensure!(
                binaries.len() == 1,
                "`{flag}` needs exactly one problem, not {}; name one, such as `{}`",
                binaries.len(),
                workspace.label(binaries[0])
            );
        }
        if let Some(id) = &self.flags.judge {
            // A slip in a flag is one error, not one for each problem.
            workspace.judges_for(binaries[0]).get(id)?;
        }
        let mut problems = Vec::new();
        let mut outcome = Exit::Yes;
        for binary in binaries {
            watched.add(workspace.settings_file(binary));
            watched.add(&binary.manifest_path);
            match workspace.problem(binary, &self.flags, self.fixtures) {
                Ok(problem) => problems.push(problem),
                Err(error) => {
                    ui::error(&error);
                    outcome = Exit::Failed;
                }
            }
        }
        Ok((problems, outcome))
    }

    /// Says which binaries it takes wherever that depends on what was edited last.
    fn binaries<'w>(
        &self,
        workspace: &'w Workspace,
        watched: &mut Watched,
    ) -> Result<Vec<&'w Binary>> {
        if self.names.is_empty() {
            for package in &workspace.packages {
                watched.add(package.folder().join("src/bin"));
                package
                    .programs()
                    .for_each(|program| watched.add(&program.source));
            }
        }
        if self.names.is_empty() && self.last {
            let binary = workspace.last_edited()?;
            ui::status(
                "Selected",
                format_args!("{}, the problem edited last", workspace.label(binary)),
            );
            return Ok(vec![binary]);
        }
        let selected = workspace.select(self.names)?;
        if let Some(contest) = selected.assumed_contest {
            ui::status(
                "Selected",
                format_args!("{}, the contest edited last", contest.name),
            );
        }
        Ok(selected.binaries)
    }
}

/// The request that a problem's settings amount to.
pub fn request(problem: &Problem, will_run: bool) -> Request {
    let settings = &problem.settings;
    Request {
        binary: problem.binary.clone(),
        options: Options {
            judge: problem.judge.clone(),
            edition: settings.edition,
            max_bytes: settings.max_bytes.map(|size| size.0),
            rustc: settings.rustc.clone(),
            shake: settings.no_shake != Some(true),
            squeeze: settings.squeeze,
            minify: settings.minify,
            verify: settings.no_verify != Some(true),
            will_run,
            comments: settings.comments.unwrap_or_default(),
            exports: settings
                .export
                .clone()
                .map(|list| list.0)
                .unwrap_or_default(),
            full_licenses: settings.licenses == Some(Licenses::Full),
        },
        progress: bundle::Progress(show_progress),
    }
}

fn show_progress(binary: &Binary, step: bundle::Step) {
    let name = &binary.name;
    match step {
        bundle::Step::Survey => ui::status("Squeezing", format!("{name}: finding what can run")),
        bundle::Step::Trial(number) => ui::status(
            "Squeezing",
            format!("{name}: proving the cuts, try {number}"),
        ),
    }
}

/// Bundles `problems` in one go, in their order, and prints each distinct warning and note once.
pub fn bundle_all(
    workspace: &Workspace,
    problems: &[Problem],
    watched: &mut Watched,
) -> Vec<Result<Bundle>> {
    bundle_and_report(workspace, problems, watched, false)
}

/// The same for bundles whose executables are wanted next, and so are made on the way.
pub fn bundle_to_run(
    workspace: &Workspace,
    problems: &[Problem],
    watched: &mut Watched,
) -> Vec<Result<Bundle>> {
    bundle_and_report(workspace, problems, watched, true)
}

fn bundle_and_report(
    workspace: &Workspace,
    problems: &[Problem],
    watched: &mut Watched,
    will_run: bool,
) -> Vec<Result<Bundle>> {
    let requests: Vec<_> = problems.iter().map(|it| request(it, will_run)).collect();
    let bundles = bundle::bundle_all(workspace, &requests);
    let mut said = HashSet::new();
    let mut is_new = |text: &&String| said.insert(text.to_string());
    for (bundle, problem) in bundles.iter().zip(problems) {
        let Ok(bundle) = bundle else {
            watched.add_every_source();
            continue;
        };
        bundle.inputs.iter().for_each(|input| watched.add(input));
        let misfit = edition_misfit(problem, bundle);
        let warnings = bundle.warnings.iter().chain(&misfit);
        warnings.filter(&mut is_new).for_each(ui::warning);
        bundle.notes.iter().filter(&mut is_new).for_each(ui::note);
        notes::other_compiler(workspace, problem, bundle);
    }
    let named = |(bundle, problem): (Result<Bundle>, &Problem)| {
        let name = format!("`{}`", problem.label);
        bundle.map_err(|error| match error.to_string().starts_with(&name) {
            true => error,
            false => error.context(format!("cannot bundle {name}")),
        })
    };
    bundles.into_iter().zip(problems).map(named).collect()
}

/// A warning if a setting has forced an edition on the bundle that its judge lacks.
fn edition_misfit(problem: &Problem, bundle: &Bundle) -> Option<String> {
    let (judge, edition) = (problem.judge.as_ref()?, bundle.edition);
    (!judge.editions.is_empty() && !judge.editions.contains(&edition))
        .then(|| format!("{} does not offer edition {edition}", judge.id))
}

/// Whether `bundle` meets its limit. If not, says so, with the largest items.
pub fn fits(problem: &Problem, bundle: &Bundle) -> bool {
    let bytes = bundle.source.len() as u64;
    let Some(limit) = bundle.limit.filter(|&limit| bytes > limit) else {
        return true;
    };
    let mut report = format!(
        "`{}` is {} bytes, over the limit of {}",
        problem.label,
        ui::grouped(bytes),
        ui::grouped(limit)
    );
    if !bundle.fitting.is_empty() {
        report += &format!(" ({})", bundle.fitting.join(", "));
    }
    report += "\nThe largest items, in bytes:";
    for item in largest_first(&bundle.items).take(LARGEST_LISTED) {
        report += &format!("\n{:>9}  {}", ui::grouped(item.bytes), path_of(item));
    }
    report += &format!(
        "\n`cargo solo explain {} ITEM` shows what keeps one.",
        problem.label
    );
    ui::error(&anyhow!(report));
    false
}

/// The items that have any bytes of their own.
pub fn largest_first(items: &[KeptItem]) -> impl Iterator<Item = &KeptItem> {
    let mut items: Vec<_> = items.iter().filter(|item| item.bytes > 0).collect();
    items.sort_by_key(|item| Reverse(item.bytes));
    items.into_iter()
}

/// The item's name behind its crate and modules.
pub fn path_of(item: &KeptItem) -> String {
    let segments = item.module.iter().chain([&item.name]);
    segments.map(String::as_str).collect::<Vec<_>>().join("::")
}

/// The size, its share of the limit, and whatever had to be done for the judge.
pub fn summary(problem: &Problem, bundle: &Bundle) -> String {
    let bytes = bundle.source.len() as u64;
    let mut parts = vec![format!("{} bytes", ui::grouped(bytes))];
    if let Some(limit) = bundle.limit {
        let share = (bytes * 100).div_ceil(limit);
        parts.push(match &problem.judge {
            Some(judge) if judge.max_bytes == Some(limit) => {
                format!("{share}% of the {} limit", judge.id)
            }
            _ => format!("{share}% of {}", ui::grouped(limit)),
        });
    }
    if bundle.edition != problem.binary.edition {
        parts.push(format!("edition {}", bundle.edition));
    }
    parts.extend(bundle.fitting.iter().map(|step| step.to_string()));
    parts.join(", ")
}
