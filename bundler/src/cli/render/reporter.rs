//! The observer that shows a session on the terminal.

use std::fmt::Display;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};

use super::details::{Details, FullOutputDir};
use super::progress::Progress;
use super::suite::Suite;
use super::{audit, bundles, handover, report, scores, stress, suite};
use crate::bundle;

use crate::cli::ui::{self, BOLD, Verbosity, counted};
use crate::judge::stress::Trial;
use crate::session::stress::Counterexample;
use crate::session::{Destination, Event, Observer, Status};
use crate::support::ByteSize;
use crate::support::files::shown;

const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Reporter {
    json: bool,
    debug: bool,
    progress: Progress,
    next_draw: Option<Instant>,
    /// The problem whose cases are being judged.
    suite: Option<Suite>,
    /// Those of a sweep's present run, for JSON.
    variables: Option<serde_json::Value>,
    /// Why results can no longer be written.
    failure: Option<Error>,
}

impl Reporter {
    pub fn new(json: bool, debug: bool) -> Self {
        Self {
            json,
            debug,
            ..Self::default()
        }
    }

    /// Shows `work`. Unless its answer is already no, a failure to show it is its result.
    pub fn attend(mut self, work: impl FnOnce(&mut Self) -> Result<Status>) -> Result<Status> {
        let status = work(&mut self);
        match self.failure {
            Some(failure) if !matches!(status, Ok(Status::No)) => Err(failure),
            _ => status,
        }
    }

    /// Prints a problem's last line: as a result or, beside JSON, as progress.
    fn conclude(&self, summary: impl Display) -> Result<()> {
        if self.json {
            ui::status("Judged", summary);
            return Ok(());
        }
        ui::result(summary)
    }

    fn show(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Note(text) => ui::note(text),
            Event::Warning(text) => ui::warning(text),
            Event::Error(error) => ui::error(error),
            Event::Diagnostic(text) => ui::diagnostic(text),
            Event::AssumedProblem(label) => {
                ui::status("Selected", format!("{label}, the problem edited last"))
            }
            Event::AssumedContest(name) => {
                ui::status("Selected", format!("{name}, the contest edited last"))
            }
            Event::FoundTool { role, name } => ui::status("Found", format!("the {role} {name}")),

            Event::Building(binary) => ui::status("Building", &binary.name),
            Event::CompilingTool(path) => ui::status("Compiling", shown(path)),
            Event::CompilingBundle(problem, bundle) => {
                let bytes = ui::grouped(bundle.source.len() as u64);
                ui::status("Compiling", format!("{} ({bytes} bytes)", problem.label));
            }
            Event::FreshBuild(problem) => ui::detail("Fresh", &problem.label),
            Event::OnlyCompiled(problem) => {
                ui::status("Compiled", format!("{}, but ran no case", problem.label))
            }
            Event::Verified { rustc, judge } => {
                let (id, theirs) = (&judge.id, judge.rustc.as_deref());
                let theirs = theirs.unwrap_or("a version that is not known");
                ui::detail("Verified", format!("with rustc {rustc}; {id} has {theirs}"));
            }
            Event::Oversized(problem, bundle) => {
                ui::error(&anyhow!(bundles::oversized(problem, bundle)))
            }
            Event::TooLargeToSubmit(problem, bundle) => {
                let (label, summary) = (&problem.label, bundles::summary(problem, bundle));
                ui::warning(format!("`{label}` is too large to submit ({summary})"));
            }
            Event::Bundled {
                problem,
                bundle,
                to,
            } => {
                let (label, summary) = (&problem.label, bundles::summary(problem, bundle));
                if let Destination::Observer = to {
                    ui::verbatim(bundle.source.as_bytes())?;
                }
                let (verb, what) = match to {
                    Destination::File(path) => ("Bundled", shown(path)),
                    Destination::Clipboard => ("Copied", format!("{label} to the clipboard")),
                    Destination::Observer | Destination::Judge => ("Bundled", label.clone()),
                };
                ui::status(verb, format!("{what} ({summary})"));
            }
            Event::FreshSubmission(path) => ui::status("Fresh", shown(path)),
            Event::StaleSubmission { path, old, new } => {
                let name = shown(path);
                ui::result(ui::diff([&name, &format!("{name} (fresh)")], old, new))?;
            }

            Event::Testing {
                problem,
                cases,
                rules,
                spill,
            } => {
                let (label, count) = (&problem.label, counted(cases.len(), "case"));
                let (time, memory) = (rules.time, ByteSize(rules.memory));
                ui::status("Testing", format!("{label} ({count}; {time:?}, {memory})"));
                self.suite = Some(Suite::new(
                    problem,
                    cases,
                    rules,
                    FullOutputDir::renewed(spill),
                ));
            }
            Event::CaseJudged {
                case,
                report,
                standing,
            } => {
                let suite = self.suite.as_mut().expect("`Testing` comes first");
                if self.json {
                    let mut object = report::json(&suite.label, &case.name, report);
                    if let Some(variables) = &self.variables {
                        object["env"] = variables.clone();
                    }
                    ui::result(object)?;
                } else if let Some(text) = suite.case(case, report, standing, self.debug) {
                    ui::result(text)?;
                }
            }
            Event::Explaining(case) => self
                .progress
                .show(1.0, format_args!("{} in the checked build", case.name)),
            Event::Explained(case, explanation) => {
                let suite = self.suite.as_ref().expect("`Testing` comes first");
                match (
                    suite.explanation(case, explanation).strip_prefix('\n'),
                    self.json,
                ) {
                    (None, _) => {}
                    (Some(text), true) => ui::diagnostic(text),
                    (Some(text), false) => ui::result(text)?,
                }
            }
            Event::Generated(count, folder) => ui::status(
                "Generated",
                format!("{} in {}", counted(count, "input"), shown(folder)),
            ),
            Event::Sweeping(variables) => {
                let pairs = variables
                    .0
                    .iter()
                    .map(|own| (own.name.clone(), own.value.clone()));
                self.variables = Some(pairs.collect());
                self.conclude(format!("{BOLD}with {variables}{BOLD:#}"))?;
            }
            Event::Swept(ranking) => {
                (scores::ranking(ranking)).try_for_each(|line| self.conclude(line))?
            }
            Event::Accepted(path) => ui::status("Accepted", shown(path)),
            Event::SavedOutputs { count, folder } => {
                ui::status(
                    "Saved",
                    format!("{} in {}", counted(count, "output"), shown(folder)),
                );
            }
            Event::Tested(problem, tally) => {
                self.conclude(format!("{}: {}", problem.label, suite::tally(tally)))?
            }
            Event::Scored(problem, scored) => {
                self.conclude(format!("{}: {}", problem.label, scores::totals(scored)))?;
                if let Some(rival) = scored.rival {
                    self.conclude(scores::contrast(&scored.run.cases, rival, scored.run.goal))?;
                }
            }
            Event::KeptRun(kept) => {
                ui::status("Kept", format!("{kept} in {}", shown(&kept.bundle)))
            }
            Event::Finished(results) => ui::status("Finished", suite::conclusion(results)),

            Event::Stressing(problem, plan, tried) => {
                ui::status("Stressing", stress::start(&problem.label, plan, tried))
            }
            Event::CasesDone { done, of } => self
                .progress
                .show(done as f64 / of as f64, format_args!("{done}/{of}")),
            Event::Passed(tried) => {
                if tried.is_pursuing || self.next_draw.is_none_or(|due| Instant::now() >= due) {
                    self.next_draw = Some(Instant::now() + REDRAW_INTERVAL);
                    (self.progress).show(tried.share, format_args!("{}", stress::progress(tried)));
                }
            }
            Event::NoCounterexample(problem, plan, tried) => {
                self.conclude(stress::passed(&problem.label, plan, tried))?
            }
            Event::Counterexample(problem, found) => self.counterexample(&problem.label, found)?,
            Event::BrokenTool {
                trial: Trial { seed, size },
                broken,
                spill,
            } => {
                let mut details =
                    Details::new(&FullOutputDir::renewed(spill), &format!("stress-{seed}"));
                (broken.input.iter()).for_each(|input| details.input("input", input));
                details.messages("stderr", &broken.stderr);
                let (what, details) = (&broken.what, details.text);
                ui::error(&anyhow!(
                    "{what} at seed {seed}, size {size}; nothing was saved{details}"
                ));
            }
            Event::Saved(path) => ui::status("Saved", shown(path)),

            Event::Running(problem) => ui::status("Running", &problem.label),
            Event::AwaitingInput => ui::prompt("the input"),
            Event::Output(bytes) => ui::verbatim(bytes)?,
            Event::SavedOutput(file, bytes) => {
                ui::status(
                    "Saved",
                    format!("{} ({})", shown(file), counted(bytes as usize, "byte")),
                );
            }
            Event::Ran {
                problem,
                report,
                file,
            } => {
                let ((time, memory), label) = (report::usage(report.usage), &problem.label);
                let untouched = file.map(|file| format!("; {} was not written", shown(file)));
                let (reason, untouched) = (&report.reason, untouched.unwrap_or_default());
                match report.is_failure() {
                    true => ui::error(&anyhow!("`{label}` {reason} ({time}, {memory}){untouched}")),
                    false => ui::status("Finished", format!("{label} ({time}, {memory})")),
                }
            }

            Event::Audited(problem, found) => audit::show(&problem.label, found),
            Event::SubmittingRun(problem, kept) => {
                ui::status("Submitting", format!("{kept} of {}", problem.label))
            }
            Event::Handover(step) => handover::show(step)?,
            Event::Watching(count) => {
                ui::status("Watching", format!("{count} files; Ctrl-C stops"))
            }
            Event::Changed(path) => {
                ui::clear_screen();
                ui::status("Changed", shown(path))
            }
        }
        Ok(())
    }

    fn counterexample(&self, label: &str, found: &Counterexample<'_>) -> Result<()> {
        let (name, report, Trial { seed, size }) = (found.name, found.report, found.trial);
        if self.json {
            let mut object = report::json(label, name, report);
            object["seed"] = seed.into();
            object["size"] = size.into();
            return ui::result(object);
        }
        let mut details = Details::new(&FullOutputDir::renewed(found.spill), name);
        details.explain(report, false);
        ui::result(report::line(name, 0, report, None) + &details.text)?;
        ui::result(stress::failed(
            found.theirs.unwrap_or(label),
            found.trial,
            found.is_drawn,
        ))
    }
}

impl Observer for Reporter {
    fn on(&mut self, event: Event<'_>) {
        if !matches!(event, Event::Passed(_) | Event::CasesDone { .. }) {
            self.progress.clear();
        }
        if let Err(failure) = self.show(event) {
            self.failure.get_or_insert(failure);
        }
    }

    fn has_left(&self) -> bool {
        self.failure.is_some()
    }

    fn shows_notes(&self) -> bool {
        ui::verbosity() != Verbosity::Quiet
    }

    fn fitting(&self) -> bundle::Progress {
        bundle::Progress(bundles::show_progress)
    }
}
