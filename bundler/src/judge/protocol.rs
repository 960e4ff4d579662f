//! How checkers, interactors and scorers are called, and what their exit codes mean.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::captured::CapturedFile;
use super::run::{Exit, Finished, Limits, Reads, platform};
use super::scores::Score;
use super::verdict::{self, Verdict};
use super::worker::Worker;
use crate::problem::Protocol;

/// What interpreters say when a script itself is at fault. They then exit with 1 or 2, which are
/// testlib's codes of a rejection.
const SCRIPT_FAULTS: &[&str] = &[
    // Python
    "  File \"",
    ": can't open file '",
    ": No module named ",
    // dash and bash
    ": Syntax error: ",
    ": syntax error near unexpected token",
    ": syntax error: unexpected end of file",
    // Java
    "Exception in thread \"main\"",
    "Could not find or load main class",
    // Node
    "\nNode.js v",
];

/// What AtCoder's tester says when it is given an input file to start.
const MISUSED_TESTER: &str = "failed to execute the command\n";

const TESTLIB_POINTS: i32 = 7;
const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
const RUST_PANICS: i32 = 101;

/// One call of a checker, an interactor or a scorer.
pub struct Call {
    protocol: Protocol,
    pub arguments: Vec<PathBuf>,
    /// The file for a checker's standard input.
    pub stdin: Option<PathBuf>,
    feedback: Option<PathBuf>,
}

/// What a tool has decided.
pub struct Ruling {
    pub verdict: Verdict,
    /// Has the tool as its subject.
    pub phrase: String,
    /// It has accepted the output, but for less than full credit.
    pub is_partial: bool,
    /// An error completes the phrase "it gave".
    pub score: Option<Result<Score>>,
    /// The input on which it wants the solution to run again.
    pub next_pass: Option<CapturedFile>,
    /// All that it said: in its feedback folder, on standard error and on standard output.
    pub feedback: Option<CapturedFile>,
    pub reads: Reads,
}

impl Call {
    /// `output` is the solution's for a checker, and a file to write for an interactor.
    pub fn new(protocol: Protocol, [input, output, answer]: [&Path; 3], worker: &Worker) -> Self {
        let feedback = (protocol == Protocol::Kattis).then(|| worker.feedback_folder());
        let arguments = match (&feedback, protocol) {
            // Validators append a file name to the folder's, so it must end in a separator.
            (Some(folder), _) => vec![input.into(), answer.into(), folder.join("")],
            (None, Protocol::Atcoder | Protocol::WithoutAnswer) => {
                vec![input.into(), output.into()]
            }
            (None, _) => vec![input.into(), output.into(), answer.into()],
        };
        Self {
            protocol,
            arguments,
            stdin: feedback.is_some().then(|| output.into()),
            feedback,
        }
    }

    /// The exit codes after which the solution must still end well.
    pub fn accepting(&self) -> Vec<i32> {
        match self.protocol {
            Protocol::Testlib => vec![0, TESTLIB_POINTS],
            Protocol::Kattis => vec![KATTIS_ACCEPTS],
            Protocol::ExitCode | Protocol::Atcoder | Protocol::WithoutAnswer => vec![0],
        }
    }

    /// `printed` is what the tool wrote to its standard streams.
    pub fn ruling(
        &self,
        tool: &Finished,
        limits: &Limits,
        printed: &[&CapturedFile],
        worker: &Worker,
    ) -> io::Result<Ruling> {
        let partial = self.partial_credit(tool);
        let (mut verdict, mut phrase) = match &partial {
            Some(_) => (Verdict::Accepted, "gave it partial points".into()),
            None => self.verdict(tool, limits),
        };
        let next_pass = (self.in_folder("nextpass.in")).and_then(|path| worker.collect(&path));
        if next_pass.is_some() && verdict == Verdict::WrongAnswer {
            (verdict, phrase) = (
                Verdict::Fail,
                "rejected it, yet asked for another pass".into(),
            );
        }
        let in_file = |name| fs::read(self.in_folder(name)?).ok();
        let written = || {
            let text = in_file("score.txt").or_else(|| in_file("score_multiplier.txt"))?;
            Some(String::from_utf8_lossy(&text).parse())
        };
        let said = || (printed.iter().rev()).find_map(|stream| Score::printed_in(stream.path()));
        Ok(Ruling {
            verdict,
            phrase,
            is_partial: partial.is_some(),
            score: partial.flatten().or_else(written).or_else(said),
            next_pass,
            reads: tool.reads.clone(),
            feedback: self.feedback(printed, worker)?,
        })
    }

    /// Whether testlib has given partial credit, and how much if it says. Its `_pc(n)` exits
    /// with `n` or `50 + n`, so only the message tells that from any other end.
    fn partial_credit(&self, tool: &Finished) -> Option<Option<Result<Score>>> {
        let (Protocol::Testlib, None, Exit::Code(code)) = (self.protocol, tool.stop, tool.exit)
        else {
            return None;
        };
        let after = |start| (tool.stderr.lines().rev()).find_map(|line| line.strip_prefix(start));
        let credit = after("partially correct (").and_then(|rest| rest.split(')').next());
        let points = after("points ").and_then(|rest| rest.split_whitespace().next());
        let amount = credit.or(points.filter(|_| code == TESTLIB_POINTS));
        (credit.is_some() || code == TESTLIB_POINTS).then(|| amount.map(str::parse))
    }

    fn verdict(&self, tool: &Finished, limits: &Limits) -> (Verdict, String) {
        use {Exit::Code, Protocol::*};

        if let Some((_, phrase)) = tool.stop.and_then(|_| verdict::fault(tool, limits)) {
            return (Verdict::Fail, phrase);
        }
        let ended = verdict::describe(tool.exit);
        let needs = |name| {
            (
                Verdict::Fail,
                format!("{ended}; does it need `--protocol {name}`?"),
            )
        };
        let is_script_fault = SCRIPT_FAULTS.iter().any(|text| tool.stderr.contains(text));
        // That is how a failed `assert` ends in C and C++.
        let has_aborted = platform::crash_name(tool.exit) == Some("SIGABRT");
        let rejected = (Verdict::WrongAnswer, "rejected it".into());
        match (self.protocol, tool.exit) {
            (_, Code(code)) if self.accepting().contains(&code) => {
                (Verdict::Accepted, "accepted it".into())
            }
            (_, Code(1)) if tool.stderr.starts_with(MISUSED_TESTER) => (
                Verdict::Fail,
                format!("{ended}; a tester needs `--interactor CMD --protocol atcoder`"),
            ),
            (Testlib, Code(1)) if tool.stderr.contains("AssertionError") => needs("exit-code"),
            (Testlib, Code(1 | 2)) if is_script_fault => {
                (Verdict::Fail, "stopped on an error of its own".into())
            }
            (Testlib, Code(1 | 2 | 4 | 8)) | (Kattis, Code(KATTIS_REJECTS)) => rejected,
            (Testlib, Code(KATTIS_ACCEPTS | KATTIS_REJECTS)) => needs("kattis"),
            (Testlib, Code(RUST_PANICS)) => needs("exit-code"),
            (Kattis, Code(_)) => (Verdict::Fail, format!("{ended}, not 42 or 43")),
            (ExitCode | Atcoder | WithoutAnswer, exit)
                if has_aborted || matches!(exit, Code(_)) =>
            {
                rejected
            }
            _ => (Verdict::Fail, ended),
        }
    }

    fn in_folder(&self, name: &str) -> Option<PathBuf> {
        Some(self.feedback.as_ref()?.join(name))
    }

    fn feedback(
        &self,
        printed: &[&CapturedFile],
        worker: &Worker,
    ) -> io::Result<Option<CapturedFile>> {
        let messages = ["judgemessage.txt", "teammessage.txt"].map(|name| self.in_folder(name));
        let messages = messages.map(|path| Some(CapturedFile::new(path.clone()?, path)));
        let parts = messages.iter().flatten().chain(printed.iter().copied());
        let mut parts = parts.filter(|part| part.length() > 0).peekable();
        if parts.peek().is_none() {
            return Ok(None);
        }
        let all = worker.file("feedback");
        let mut file = File::create(all.path())?;
        for part in parts {
            io::copy(&mut File::open(part.path())?, &mut file)?;
            if !part.end().ends_with('\n') {
                file.write_all(b"\n")?;
            }
        }
        Ok(Some(all))
    }
}
