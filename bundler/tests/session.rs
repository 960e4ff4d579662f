//! Drives `submit` with no terminal: a recorder takes the events, and the result is a value.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use bundler::unstable::submit::{self, Submitted};
use bundler::unstable::{
    CargoOptions, Catalog, Event, Observer, Options, Session, Status, Verdict, serve_if_asked,
};
use libtest_mimic::{Arguments, Failed, Trial};

/// The `submit` command is one that any machine with Rust has.
const MANIFEST: &str = r#"
[package]
name = "five"
edition = "2021"

[workspace.metadata.solo]
submit = "cargo locate-project"
"#;

#[derive(Default)]
struct Recorder {
    verdicts: Vec<Option<Verdict>>,
    has_handed_over: bool,
}

impl Observer for Recorder {
    fn on(&mut self, event: Event<'_>) {
        match event {
            Event::CaseJudged { report, .. } => self.verdicts.push(report.verdict),
            Event::Handover(_) => self.has_handed_over = true,
            _ => {}
        }
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn only_what_passes_is_handed_over() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let root = dunce::canonicalize(folder.path())?;
    write(&root.join("Cargo.toml"), MANIFEST);
    write(&root.join("src/main.rs"), "fn main() { println!(\"5\") }");
    write(&root.join("tests/fixtures/five/1.in"), "");
    let cargo = CargoOptions {
        manifest_path: Some(root.join("Cargo.toml")),
        ..CargoOptions::default()
    };
    let file = root.join("submissions/five/main.rs");
    for (answer, verdict, expected) in [
        ("6\n", Verdict::WrongAnswer, Submitted::Nothing(Status::No)),
        ("5\n", Verdict::Accepted, Submitted::File(file.clone())),
    ] {
        write(&root.join("tests/fixtures/five/1.out"), answer);
        let (catalog, options) = (Catalog::load(&cargo)?, Options::one(None));
        let mut recorder = Recorder::default();
        let session = &mut Session::new(&catalog, &options, &mut recorder);
        assert_eq!(submit::submit(session, &submit::Plan::default())?, expected);
        assert_eq!(recorder.verdicts, [Some(verdict)]);
        assert_eq!(
            [recorder.has_handed_over, file.exists()],
            [verdict == Verdict::Accepted; 2]
        );
    }
    Ok(())
}

/// The judge starts this very program as its supervisor, which the usual harness would not let it.
fn main() -> ExitCode {
    serve_if_asked().unwrap_or_else(|| {
        let trial = Trial::test(
            "only_what_passes_is_handed_over",
            only_what_passes_is_handed_over,
        );
        libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit_code()
    })
}
