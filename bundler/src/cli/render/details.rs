//! The indented lines under a case's own: its input, its output and what was said of it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anstyle::Style;

use super::screen::{self, columns, escaped, head, tail};
use crate::cli::ui::{self, BAD, BOLD, GOOD, NOTE, Verbosity};
use crate::judge::{CapturedFile, Difference, Excerpt, Mismatch, Report, Verdict};
use crate::support::files;

/// The columns before the text in a line of details, as in `    expected  12 | `.
const MARGIN: usize = 17;
/// The most columns of one line of a message.
const LONGEST_MESSAGE: usize = 400;
/// The most lines shown of an input or an output that goes with a failure.
const FEW_LINES: usize = 12;
/// The most lines shown of messages, and of a transcript.
const SOME_LINES: usize = 30;
/// The most lines shown of an output that is the whole point, and of anything under `-v`.
const MANY_LINES: usize = 500;

/// Where the whole of a problem's texts go that are shown only in part.
pub struct FullOutputDir(PathBuf);

impl FullOutputDir {
    /// Drops what the last run has left there.
    pub fn renewed(folder: &Path) -> Self {
        let _ = fs::remove_dir_all(folder);
        Self(folder.to_owned())
    }
}

/// Lines that are each led by a newline.
pub struct Details {
    pub text: String,
    /// The columns that are left after the margin.
    width: usize,
    /// The start of the path of each file that it keeps.
    stem: PathBuf,
}

impl Details {
    pub fn new(folder: &FullOutputDir, case: &str) -> Self {
        Self {
            text: String::new(),
            width: screen::width() - MARGIN,
            stem: folder.0.join(case),
        }
    }

    /// Adds whatever helps to understand `report`. An output that is scored helps nobody.
    pub fn explain(&mut self, report: &Report, is_scored: bool) {
        if report.is_failure() {
            (report.input.iter()).for_each(|input| self.input("input", input));
            (report.later_input.iter()).for_each(|input| self.input("last input", input));
        }
        if let Some(Mismatch {
            expected,
            found,
            kind,
        }) = &report.mismatch
        {
            self.excerpt("expected", expected, *kind, GOOD);
            self.excerpt("found", found, *kind, BAD);
        }
        let wants_output = (report.mismatch.is_none() || ui::verbosity() == Verbosity::Verbose)
            && report.verdict != Some(Verdict::Accepted)
            && report.transcript.is_none();
        match report.output.as_ref().filter(|_| wants_output) {
            Some(output) if is_scored => self.refer_to("output", output),
            Some(output) if report.is_failure() => {
                self.show("output", output, [most_lines(FEW_LINES), 0], self.width);
            }
            Some(output) => self.show("output", output, [MANY_LINES, 0], usize::MAX),
            None => {}
        }
        let messages = [
            ("dialogue", &report.transcript),
            ("stderr", &report.stderr),
            ("feedback", &report.feedback),
        ];
        for (label, stream) in messages {
            stream
                .iter()
                .for_each(|stream| self.messages(label, stream));
        }
        report.notes.iter().for_each(|note| self.note(note));
    }

    pub fn note(&mut self, note: &str) {
        let _ = write!(self.text, "\n     {NOTE}note{NOTE:#}: {note}");
    }

    pub fn input(&mut self, label: &str, input: &CapturedFile) {
        self.show(label, input, [most_lines(FEW_LINES), 0], self.width);
    }

    /// The start and the end of a text. Its lines may wrap: a message is of no use cut off.
    pub fn messages(&mut self, label: &str, stream: &CapturedFile) {
        if stream.length() > 0 {
            self.show(
                label,
                stream,
                [most_lines(SOME_LINES) / 2; 2],
                LONGEST_MESSAGE,
            );
        }
    }

    /// Shows so many lines from each end, in `width` columns, and says where the rest is.
    fn show(&mut self, kind: &str, stream: &CapturedFile, [first, last]: [usize; 2], width: usize) {
        let Ok(mut ends) = stream.ends(first, last) else {
            return;
        };
        if last > 0 && ends.first.len() > 1 && ends.first[0].is_empty() {
            // A panic's message starts with an empty line.
            ends.first.remove(0);
        }
        let texts =
            |lines: &[Vec<u8>]| -> Vec<_> { lines.iter().map(|line| escaped(line)).collect() };
        let (first, last) = (texts(&ends.first), texts(&ends.last));
        let is_cut = ends.is_cut || first.iter().chain(&last).any(|text| columns(text) > width);
        let gap = match ends.left_out {
            // The user knows where a case's own input is.
            0 if !is_cut || stream.origin().is_some() => None,
            0 => Some("... long lines are cut".into()),
            lines => Some(format!(
                "... {} left out",
                ui::counted(lines as usize, "line")
            )),
        };
        let gap = gap.map(|gap| format!("{gap}; {}", self.whereabouts(kind, stream)));
        let fit = |texts: Vec<String>| texts.into_iter().map(|text| head(&text, width));
        let mut rows: Vec<_> = fit(first).collect();
        let place = if ends.left_out > 0 {
            rows.len()
        } else {
            rows.len() + last.len()
        };
        rows.extend(fit(last));
        rows.splice(place..place, gap);
        rows.extend(rows.is_empty().then(|| "(empty)".into()));
        for (index, row) in rows.iter().enumerate() {
            self.row(if index == 0 { kind } else { "" }, None, row);
        }
    }

    fn refer_to(&mut self, kind: &str, stream: &CapturedFile) {
        match stream.length() {
            0 => self.row(kind, None, "(empty)"),
            bytes => {
                let size = ui::counted(bytes as usize, "byte");
                self.row(
                    kind,
                    None,
                    &format!("{size}; {}", self.whereabouts(kind, stream)),
                );
            }
        }
    }

    /// Names a file that has all of `stream` and that outlasts this run.
    fn whereabouts(&self, kind: &str, stream: &CapturedFile) -> String {
        let copy = self.stem.with_added_extension(kind.replace(' ', "-"));
        let path = stream
            .origin()
            .map_or_else(|| keep(stream.path(), &copy).map(|()| &*copy), Ok);
        match path {
            Ok(path) => format!("all is in {}", escaped(files::shown(path).as_bytes())),
            Err(error) => format!("cannot keep it in {}: {error}", files::shown(&copy)),
        }
    }

    /// The line of a difference, scrolled to show it, under the line before.
    fn excerpt(&mut self, mut label: &str, excerpt: &Excerpt, kind: Difference, style: Style) {
        if let Some(previous) = &excerpt.previous_line {
            let text = head(&escaped(previous), self.width);
            self.row(std::mem::take(&mut label), Some(excerpt.line - 1), &text);
        }
        let (before, after) = (escaped(&excerpt.before), escaped(&excerpt.after));
        let focus = match kind {
            Difference::Token => escaped(&excerpt.focus),
            _ => escaped(&excerpt.focus).replace(' ', "·"),
        };
        let focus = head(&focus, self.width / 2);
        let room = self.width - columns(&focus);
        let before = tail(&before, room - columns(&after).min(room / 3));
        let after = head(&after, room - columns(&before));
        self.row(
            label,
            Some(excerpt.line),
            &format!("{before}{style}{focus}{style:#}{after}"),
        );
    }

    fn row(&mut self, label: &str, number: Option<u64>, text: &str) {
        let number = number
            .map(|number| format!(" {number}"))
            .unwrap_or_default();
        // A long line number eats into the indentation.
        let spare = (MARGIN - " | ".len()).saturating_sub(label.len() + number.len());
        let (indent, gap) = (
            " ".repeat(spare.min(2)),
            " ".repeat(spare.saturating_sub(2)),
        );
        let _ = write!(
            self.text,
            "\n{indent}{BOLD}{label}{BOLD:#}{gap}{number} | {text}"
        );
    }
}

fn most_lines(usual: usize) -> usize {
    match ui::verbosity() {
        Verbosity::Verbose => MANY_LINES,
        _ => usual,
    }
}

fn keep(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let _ = fs::remove_file(to);
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}
