//! Runs each of the engine's binaries and its submission on every fixture, and records the results.
//!
//! `SUBMISSION_RUSTC` replaces the command that builds submissions, and `SUBMISSION_RUNNER` names a
//! program to start them with, so that the same fixtures serve other compilers and targets.

mod build;
mod drawing;
mod helpers;
mod mixing;
mod outcome;
mod proconio;
mod shaken;
mod stdio;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use tests::{Run, cargo_solo, workspace_root};

use build::{Submission, engine};
use outcome::{Interactor, Outcome};

fn solo(arguments: &[&str]) -> Run {
    let mut command = Command::new(cargo_solo());
    Run::of(command.args(arguments).current_dir(workspace_root()))
}

/// What `folder` holds, in order; nothing if it does not exist.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// One solver, built both ways.
struct Solver<'a> {
    name: &'a str,
    binary: &'a Path,
    submission: Submission,
}

impl Solver<'_> {
    fn folder(&self, kind: &str) -> PathBuf {
        workspace_root().join("tests").join(kind).join(self.name)
    }

    /// Runs both programs on each input of `tests/KIND/NAME`. They must agree with each other, pass
    /// `check`, and then match the snapshot.
    fn run_all(
        &self,
        kind: &str,
        interactor: Option<&Interactor>,
        check: impl Fn(&Path, &Outcome),
    ) {
        let mut inputs = entries(&self.folder(kind));
        inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        assert!(!inputs.is_empty(), "tests/{kind}/{} has no case", self.name);
        for input in inputs {
            let outcome = Outcome::of(Command::new(self.binary), &input, interactor);
            let submitted = Outcome::of(self.submission.command(), &input, interactor);
            assert!(
                outcome == submitted,
                "{input:?}\n=== Cargo's build\n{outcome}=== the submission\n{submitted}"
            );
            check(&input, &outcome);
            insta::with_settings!({
                snapshot_path => format!("../../snapshots/{}/{kind}", self.name),
                prepend_module_to_snapshot => false,
                omit_expression => true,
            }, {
                insta::assert_snapshot!(case_name(&input), outcome);
            });
        }
    }

    fn answers_its_fixtures(&self) {
        let settings = fs::read_to_string(self.folder("fixtures").join("problem.toml"));
        let settings: toml::Table = settings.unwrap_or_default().parse().unwrap();
        let interactor = Interactor::from_settings(&settings);
        let flagged = settings.get("interactive").and_then(toml::Value::as_bool) == Some(true);
        if interactor.is_none() && (flagged || settings.contains_key("interactor")) {
            // Without an interactor among the examples, only `cargo solo test` can run it.
            return;
        }
        self.run_all("fixtures", interactor.as_ref(), |input, outcome| {
            assert!(outcome.succeeded(), "{input:?}\n{outcome}");
            if interactor.is_none() && expected(input).is_some_and(|text| text != outcome.stdout) {
                // A checker or a tolerance may still accept it, and otherwise this shows why not.
                solo(&["test", self.name, "--case", case_name(input)]).exits(0);
            }
        });
    }

    fn refuses_bad_input(&self) {
        self.run_all("bad-input", None, |input, outcome| {
            assert_eq!(outcome.code, Some(1), "{input:?}\n{outcome}");
            assert_eq!(outcome.stderr.lines().count(), 1, "{input:?}\n{outcome}");
            assert_eq!(
                outcome.stdout,
                expected(input).unwrap_or_default(),
                "{input:?}"
            );
        });
    }
}

fn case_name(input: &Path) -> &str {
    input.file_stem().unwrap().to_str().unwrap()
}

fn expected(input: &Path) -> Option<String> {
    let read = |extension| fs::read(input.with_extension(extension)).ok();
    let bytes = read("ans").or_else(|| read("out"))?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

#[test]
fn binaries_and_submissions_agree_on_every_fixture() {
    assert!(!engine().binaries.is_empty());
    // A thread each, so that one failure does not hide the others.
    thread::scope(|scope| {
        for (name, binary) in &engine().binaries {
            let check = move || {
                let submission = Submission::build(name);
                let solver = Solver {
                    name,
                    binary,
                    submission,
                };
                solver.answers_its_fixtures();
                solver.refuses_bad_input();
            };
            let thread = thread::Builder::new().name(name.clone());
            thread.spawn_scoped(scope, check).unwrap();
        }
    });
}

#[test]
fn no_submission_is_stale() {
    solo(&["bundle", "--check"]).exits(0).omits("falling back");
}

#[test]
fn nothing_is_left_of_a_removed_problem() {
    for parent in [
        "submissions",
        "tests/fixtures",
        "tests/bad-input",
        "tests/snapshots",
    ] {
        for folder in entries(&workspace_root().join(parent)) {
            let name = folder.file_name().unwrap().to_str().unwrap();
            let is_known = !folder.is_dir() || engine().binaries.contains_key(name);
            assert!(is_known, "{parent}/{name} belongs to no binary");
        }
    }
}
