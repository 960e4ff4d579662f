//! How checkers and interactors are called, and what their exit codes mean.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::run::{Exit, Limits, Outcome};
use super::text::Preview;
use super::verdict::{self, Verdict};
use crate::project::Protocol;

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

/// One call of a checker or an interactor.
pub struct Call {
    protocol: Protocol,
    pub arguments: Vec<PathBuf>,
    /// The file for a checker's standard input.
    pub stdin: Option<PathBuf>,
    feedback: Option<PathBuf>,
}

impl Call {
    /// `output` is the solution's for a checker, and a file to write for an interactor. The
    /// folder `feedback` is made anew if the protocol has one.
    pub fn new(
        protocol: Protocol,
        [input, output, answer]: [&Path; 3],
        feedback: &Path,
    ) -> io::Result<Self> {
        Ok(match protocol {
            Protocol::Testlib => Self {
                protocol,
                arguments: vec![input.into(), output.into(), answer.into()],
                stdin: None,
                feedback: None,
            },
            Protocol::Kattis => {
                let _ = fs::remove_dir_all(feedback);
                fs::create_dir(feedback)?;
                Self {
                    protocol,
                    // Validators append a file name to the folder's, so it must end in a separator.
                    arguments: vec![input.into(), answer.into(), feedback.join("")],
                    stdin: Some(output.into()),
                    feedback: Some(feedback.into()),
                }
            }
        })
    }

    /// The exit code that accepts.
    pub fn accepting(&self) -> i32 {
        match self.protocol {
            Protocol::Testlib => 0,
            Protocol::Kattis => 42,
        }
    }

    /// The verdict, and a phrase with the tool as its subject.
    pub fn verdict(&self, tool: &Outcome, limits: &Limits) -> (Verdict, String) {
        if let Some((_, phrase)) = tool.stop.and_then(|_| verdict::fault(tool, limits)) {
            return (Verdict::Fail, phrase);
        }
        let ended = verdict::describe(tool.exit);
        let is_script_fault = SCRIPT_FAULTS.iter().any(|text| tool.stderr.contains(text));
        match (self.protocol, tool.exit) {
            (_, exit) if exit == Exit::Code(self.accepting()) => {
                (Verdict::Accepted, "accepted it".into())
            }
            (Protocol::Testlib, Exit::Code(1 | 2)) if is_script_fault => {
                (Verdict::Fail, "stopped on an error of its own".into())
            }
            (Protocol::Testlib, Exit::Code(1 | 2 | 4 | 8)) | (Protocol::Kattis, Exit::Code(43)) => {
                (Verdict::WrongAnswer, "rejected it".into())
            }
            (Protocol::Testlib, Exit::Code(7)) => {
                (Verdict::WrongAnswer, "gave it partial points".into())
            }
            (Protocol::Testlib, Exit::Code(42 | 43)) => (
                Verdict::Fail,
                format!("{ended}; does it need `--protocol kattis`?"),
            ),
            (Protocol::Kattis, Exit::Code(_)) => (Verdict::Fail, format!("{ended}, not 42 or 43")),
            _ => (Verdict::Fail, ended),
        }
    }

    /// All that the tool said: in its feedback folder, on standard error and in the file `stdout`.
    pub fn feedback(&self, tool: &Outcome, stdout: Option<&Path>) -> String {
        let read =
            |path: PathBuf| Some(String::from_utf8_lossy(&Preview::of(&path).ok()?.bytes).into());
        let in_folder = |name| read(self.feedback.as_ref()?.join(name));
        let texts: [Option<String>; 4] = [
            in_folder("judgemessage.txt"),
            in_folder("teammessage.txt"),
            Some(tool.stderr.clone()),
            stdout.and_then(|path| read(path.into())),
        ];
        let texts = texts.iter().flatten().map(|text| text.trim_end());
        texts
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
