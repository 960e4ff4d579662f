//! What the checked build can add to a failure of the bundle.

use std::fs;
use std::ops::ControlFlow;

use anyhow::Result;

use super::{Checked, Halt, Reading, overflow};
use crate::judge::captured::CapturedFile;
use crate::judge::fixtures::Case;
use crate::judge::harness::Harness;
use crate::judge::verdict::{Report, Verdict};

#[derive(Debug, Default)]
pub struct Explanation {
    /// A phrase about the solution, such as `overflows at a.rs:7:5: ...`.
    pub cause: Option<String>,
    /// The declaration that the case's input breaks.
    pub halt: Option<Halt>,
    /// The number and the input of the one test of many that failed.
    pub test: Option<(usize, CapturedFile)>,
}

impl Checked {
    /// Runs `case` again. `failure` is the bundle's report of it.
    pub fn explain(&self, harness: &Harness, case: &Case, failure: &Report) -> Result<Explanation> {
        let mut explanation = Explanation::default();
        self.read_each(harness, std::slice::from_ref(case), |_, reading| {
            explanation = Explanation {
                test: failed_test(harness, failure, &reading)?,
                cause: overflow(&reading.report).or(reading
                    .caller
                    .map(|place| format!("panics in a call at {place}"))),
                halt: reading.trace.halt,
            };
            Ok(ControlFlow::Break(()))
        })?;
        Ok(explanation)
    }
}

fn failed_test(
    harness: &Harness,
    failure: &Report,
    reading: &Reading,
) -> Result<Option<(usize, CapturedFile)>> {
    let text = |file: &Option<CapturedFile>| {
        file.as_ref()
            .and_then(|file| fs::read(file.path()).ok())
            .unwrap_or_default()
    };
    let (input, printed) = (text(&failure.input), text(&reading.report.output));
    let part = match (&failure.mismatch, failure.verdict) {
        (Some(mismatch), _) => {
            // The trace speaks for the bundle only as far as the two builds agree.
            let (line, judged) = (mismatch.found.line as usize, text(&failure.output));
            let before = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').take(line - 1);
            let agree = before(&printed).eq(before(&judged));
            agree
                .then(|| reading.trace.part_that_printed(&input, &judged, line))
                .flatten()
        }
        (None, Some(Verdict::RuntimeError)) if reading.report.is_failure() => {
            reading.trace.last_part(&input)
        }
        _ => None,
    };
    let Some((number, bytes)) = part.and_then(|part| Some((part.number, input.get(part.bytes)?)))
    else {
        return Ok(None);
    };
    let file = CapturedFile::new(harness.scratch().join("failed-test"), None);
    fs::write(file.path(), bytes.trim_ascii())?;
    Ok(Some((number, file)))
}
