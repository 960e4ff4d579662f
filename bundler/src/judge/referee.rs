//! Judging one case: each run of the solution, then whatever decides on its output.

use std::io;
use std::path::Path;

use anyhow::Result;

use super::captured::CapturedFile;
use super::harness::Harness;
use super::program::Program;
use super::protocol::{Call, Ruling};
use super::rules::Rules;
use super::run::Stop;
use super::scores::Score;
use super::verdict::{Report, Verdict};
use super::worker::{self, Worker};
use crate::problem::Protocol;
use crate::support::ByteSize;

/// Stops a validator that would ask for ever, where the problem does not say how many there are.
const MOST_PASSES: usize = 100;

/// The clean files of one case.
pub struct Material<'a> {
    pub input: &'a CapturedFile,
    pub answer: Option<&'a CapturedFile>,
    /// A folder of files that the solution finds in its own.
    pub extras: Option<&'a Path>,
}

/// One run of the solution, and what follows from it.
struct Pass<'a> {
    harness: &'a Harness,
    worker: &'a mut Worker,
    input: &'a CapturedFile,
    /// Empty if the case has none.
    answer: &'a CapturedFile,
    report: Report,
    next_input: Option<CapturedFile>,
}

pub fn judge(harness: &Harness, worker: &mut Worker, case: &Material<'_>) -> Result<Report> {
    let rules = &harness.rules;
    let answer = (case.answer.cloned()).map_or_else(|| worker.empty_file("no-answer"), Ok)?;
    if rules.protocol == Protocol::Kattis {
        // A validator keeps its notes there from one pass to the next.
        worker::renew_folder(&worker.feedback_folder())?;
    }
    let (mut input, mut report, mut passes) = (case.input.clone(), Report::default(), 0);
    loop {
        worker.clear_working_folder(case.extras)?;
        passes += 1;
        let mut pass = Pass {
            harness,
            worker,
            input: &input,
            answer: &answer,
            report: Report::default(),
            next_input: None,
        };
        pass.run(case, passes)?;
        let (usage, next_input) = (report.usage.max(pass.report.usage), pass.next_input);
        pass.report.reads.add(&report.reads);
        report = Report {
            usage,
            ..pass.report
        };
        match next_input.filter(|_| !report.is_failure()) {
            Some(_) if passes == rules.passes.unwrap_or(MOST_PASSES) => {
                let reason = format!("the validator asked for more passes than {passes}");
                report.conclude(Verdict::Fail, reason);
                break;
            }
            Some(next) => input = next,
            None => break,
        }
    }
    if report.verdict == Some(Verdict::TimeLimit)
        && rules.is_time_assumed
        && report.usage.cpu > rules.time
    {
        let reason = format!(
            "{}, and the package leaves its limit open; `time-limit` sets one",
            report.reason
        );
        report.conclude(Verdict::Fail, reason);
    }
    if let Some(given) = rules
        .stack_shortfall()
        .filter(|_| report.has_overflowed_its_stack())
    {
        let given = ByteSize(given);
        let reason = format!(
            "overflowed its stack, but this system allows only {given}, less than the problem's"
        );
        report.conclude(Verdict::Fail, reason);
    }
    if report.is_failure() {
        if passes > 1 || rules.passes > Some(1) {
            report.reason = format!("in pass {passes}: {}", report.reason);
        }
        note_likely_causes(&mut report, rules, [case.input, &answer]);
    }
    if let Some(stderr) = &report.stderr {
        stderr.rewrite_end(|line| harness.origins.translate(line))?;
    }
    report.input = Some(case.input.clone());
    report.later_input = (passes > 1).then_some(input);
    Ok(report)
}

/// `given` are the input and the answer of a failed case.
fn note_likely_causes(report: &mut Report, rules: &Rules, given: [&CapturedFile; 2]) {
    if !given.iter().all(|file| file.is_utf8()) {
        report.note("the input or the answer is not UTF-8; if it is text, save it as UTF-8");
    }
    if report.has_overflowed_its_stack() {
        report.notes.extend(rules.stack_note.clone());
    }
    let is_silent = report.output.iter().all(|output| output.length() == 0);
    if is_silent && let Some(name) = &rules.input_file {
        report.note(format!(
            "the input is in the file `{name}`, not on standard input"
        ));
    }
}

impl Pass<'_> {
    fn run(&mut self, case: &Material<'_>, number: usize) -> Result<()> {
        let (harness, rules) = (self.harness, &self.harness.rules);
        let talks = (rules.dialogues.as_ref()).is_none_or(|passes| passes.contains(&number));
        let interactor = harness.interactor.as_ref().filter(|_| talks);
        let output = match (interactor, rules.protocol) {
            (None, _) => self.solve()?,
            (Some(tester), Protocol::Atcoder) => self.host(tester)?,
            (Some(interactor), _) => self.converse(interactor)?,
        };
        self.report.output = Some(output.clone());
        let is_kattis = rules.protocol == Protocol::Kattis;
        if !is_kattis && number < rules.passes.unwrap_or(1) {
            // As on Polygon, what the interactor has written is its input for the next pass.
            self.next_input = Some(output.clone());
        }
        if self.report.is_failure() || self.next_input.is_some() {
            return Ok(());
        }
        if let Some(checker) = &harness.checker {
            let input = if is_kattis { self.input } else { case.input };
            self.check("checker", checker, rules.protocol, [input, &output])?;
            if case.answer.is_none() && self.report.is_failure() && !rules.is_open_ended() {
                let note = "the case has no answer, so the checker was given an empty one";
                self.report.note(note);
            }
        } else if let (None, false, Some(answer)) = (interactor, rules.is_open_ended(), case.answer)
        {
            self.compare(answer, &output)?;
        }
        if self.report.is_failure() || self.next_input.is_some() || rules.goal.is_none() {
            return Ok(());
        }
        if let Some(points) = rules.points {
            let full = self.report.verdict.map(|_| Score::from(points));
            self.report.score = self.report.score.or(full);
            return Ok(());
        }
        self.score([case.input, &output])
    }

    /// Runs the solution alone, and returns its output.
    fn solve(&mut self) -> Result<CapturedFile> {
        let (rules, mut task) = (&self.harness.rules, self.harness.solution_task(self.worker));
        self.worker.lay_out(&mut task, rules, self.input.path())?;
        // A judge that hands over a file gives nothing on standard input.
        let stdin = rules.input_file.is_none().then(|| self.input.path());
        let ran = self.worker.run(task, stdin)?;
        self.report = Report::of(&ran.outcome, ran.stderr, &rules.solution())?;
        Ok(match (&rules.output_file, ran.output_file) {
            (None, _) => ran.stdout,
            (Some(_), Some(file)) => file,
            (Some(name), None) => {
                if !self.report.is_failure() {
                    let reason = format!("wrote no file `{name}`; standard output does not count");
                    self.report.conclude(Verdict::WrongAnswer, reason);
                }
                ran.stdout
            }
        })
    }

    /// Runs the solution against an interactor, and returns the file that this may write.
    fn converse(&mut self, interactor: &Program) -> Result<CapturedFile> {
        let (rules, worker) = (&self.harness.rules, &mut *self.worker);
        // A checker reads this file even if the interactor writes nothing to it.
        let output = worker.empty_file("output")?;
        // Kattis's protocol has the answer where testlib's has a file to write. An interactor
        // that is run under the wrong one must not empty the user's own file.
        let answer = worker.file("answer");
        worker::copy_text(self.answer.path(), answer.path())?;
        let files = [self.input.path(), output.path(), answer.path()];
        let (call, limits) = (Call::new(rules.protocol, files, worker), rules.tool());
        let mut tasks = [
            self.harness.solution_task(worker),
            interactor.task(&call.arguments, limits),
        ];
        let [stderr, said] = tasks.each_mut().map(|task| worker.log(task));
        let ([solution, task], transcript) = (tasks, worker.file("dialogue"));
        let dialogue =
            (worker.runner).dialogue(solution, task, call.accepting(), transcript.path())?;

        let ruling = call.ruling(&dialogue.interactor, &limits, &[&said], worker)?;
        self.report = Report::of(&dialogue.solution, stderr, &rules.solution())?;
        self.report.transcript = Some(transcript);
        let was_cancelled = dialogue.interactor.stop == Some(Stop::Cancelled);
        self.obey("interactor", ruling, !was_cancelled);
        self.explain_a_wait();
        Ok(output)
    }

    /// Lets a tester start the solution, and returns the tester's output.
    fn host(&mut self, tester: &Program) -> Result<CapturedFile> {
        let (rules, worker) = (&self.harness.rules, &mut *self.worker);
        let [output, account] = ["output", "account"].map(|kind| worker.file(kind));
        let limits = rules.tool();
        let mut tasks = [
            self.harness.solution_task(worker),
            tester.task(&[] as &[&Path], limits),
        ];
        let [stderr, said] = tasks.each_mut().map(|task| worker.log(task));
        let ([solution, task], files) = (tasks, [self.input.path(), output.path(), account.path()]);
        let hosted = worker.runner.hosted(solution, task, files)?;

        let call = Call::new(Protocol::Atcoder, files, worker);
        let mut ruling = call.ruling(&hosted.tester, &limits, &[&said], worker)?;
        ruling.score = ruling.score.or_else(|| Score::printed_in(output.path()));
        match &hosted.solution {
            Some(solution) => self.report = Report::of(solution, stderr, &rules.solution())?,
            None => {
                ruling.verdict = Verdict::Fail;
                ruling.phrase = "never started the solution, which is its last argument".into();
            }
        }
        // A tester rejects the silence of a solution that has crashed.
        let is_own_fault = self.report.is_failure() && hosted.solution_ended_first;
        self.obey("tester", ruling, !is_own_fault);
        self.explain_a_wait();
        Ok(output)
    }

    fn explain_a_wait(&mut self) {
        let report = &mut self.report;
        if report.verdict == Some(Verdict::TimeLimit) && report.usage.cpu < self.harness.rules.time
        {
            report.note("both sides may be waiting: end each line of output and flush it");
        }
    }

    fn check(
        &mut self,
        role: &str,
        tool: &Program,
        protocol: Protocol,
        [input, output]: [&CapturedFile; 2],
    ) -> Result<()> {
        let files = [input.path(), output.path(), self.answer.path()];
        let call = Call::new(protocol, files, self.worker);
        let limits = self.harness.rules.tool();
        let ran = (self.worker).run(tool.task(&call.arguments, limits), call.stdin.as_deref())?;
        let printed = [&ran.stderr, &ran.stdout];
        let ruling = call.ruling(&ran.outcome, &limits, &printed, self.worker)?;
        self.obey(role, ruling, true);
        Ok(())
    }

    /// Takes over what a tool has said and, if that `counts`, decided. An acceptance never undoes
    /// the solution's own failure.
    fn obey(&mut self, role: &str, ruling: Ruling, counts: bool) {
        let (report, rules) = (&mut self.report, &self.harness.rules);
        let Ruling {
            mut verdict,
            mut phrase,
            ..
        } = ruling;
        report.feedback = ruling.feedback.or(report.feedback.take());
        report.reads.add(&ruling.reads);
        if !counts {
            return;
        }
        self.next_input = ruling.next_pass;
        match (verdict, ruling.score) {
            (Verdict::Accepted, _) if ruling.is_partial && rules.goal.is_none() => {
                verdict = Verdict::WrongAnswer;
                report.note("`--score max` takes partial points as the case's score");
            }
            (Verdict::Accepted, Some(Ok(score)))
                if ruling.is_partial && score.is_zero() && rules.points > Some(0.0) =>
            {
                (verdict, phrase) = (Verdict::WrongAnswer, "gave it no points".into());
            }
            // AtCoder's tools report an invalid output so, and exit with 0.
            (Verdict::Accepted, Some(Ok(score)))
                if score.is_zero() && rules.protocol == Protocol::Atcoder =>
            {
                (verdict, phrase) = (Verdict::WrongAnswer, "gave it a score of 0".into());
            }
            (Verdict::Accepted, Some(Ok(score))) => report.score = Some(score),
            (Verdict::Accepted, Some(Err(fault))) if rules.goal.is_some() => {
                (verdict, phrase) = (Verdict::Fail, format!("gave {fault}"));
            }
            _ => {}
        }
        match verdict {
            Verdict::Accepted => _ = report.verdict.get_or_insert(verdict),
            _ => report.conclude(verdict, format!("the {role} {phrase}")),
        }
        report.has_a_broken_tool = verdict == Verdict::Fail;
        report.score = report.score.filter(|_| !report.is_failure());
    }

    fn compare(&mut self, answer: &CapturedFile, output: &CapturedFile) -> io::Result<()> {
        let (comparison, report) = (self.harness.rules.comparison, &mut self.report);
        let finding = comparison.compare(answer.path(), output.path())?;
        report.verdict = Some(match finding.mismatch {
            Some(_) => Verdict::WrongAnswer,
            None => Verdict::Accepted,
        });
        report.mismatch = finding.mismatch;
        report.forgiving_settings = finding.hint.map(|hint| hint.settings()).unwrap_or_default();
        report
            .notes
            .extend(finding.hint.map(|hint| hint.to_string()));
        Ok(())
    }

    /// Whether the last tool to speak said more than its score.
    fn has_remarks(&self) -> bool {
        let said = self.report.feedback.as_ref().map(CapturedFile::start);
        said.is_some_and(|said| said.trim().contains('\n'))
    }

    /// Asks the scorer; or else takes what another tool has given; or else the solution's word.
    fn score(&mut self, files: [&CapturedFile; 2]) -> Result<()> {
        let (harness, rules) = (self.harness, &self.harness.rules);
        let has_tool = harness.checker.is_some() || harness.interactor.is_some();
        let mut missing = "the solution printed no line `Score = N` on standard error";
        if let Some(scorer) = &harness.scorer {
            self.report.score = None;
            self.check("scorer", scorer, Protocol::Atcoder, files)?;
            missing = "the scorer printed no line `Score = N`";
        } else if has_tool && rules.protocol == Protocol::Atcoder {
            missing = "the tester or checker printed no line `Score = N`";
        } else if self.report.score.is_none() {
            let stderr = self.report.stderr.as_ref();
            match stderr.and_then(|stderr| Score::printed_in(stderr.path())) {
                Some(Ok(score)) => self.report.score = Some(score),
                Some(Err(fault)) => {
                    (self.report).conclude(Verdict::Fail, format!("the solution printed {fault}"));
                }
                None if has_tool => missing = "neither a tool nor the solution gave one",
                None => {}
            }
        }
        match self.report.score {
            _ if self.report.is_failure() => {}
            Some(score)
                if score.is_zero()
                    && harness.scorer.is_some()
                    && rules.is_protocol_assumed
                    && self.has_remarks() =>
            {
                let reason = "the scorer gave 0 with a remark, as AtCoder's do to an invalid output; \
                    `--protocol atcoder` makes that a WA, and `--protocol testlib` a score";
                self.report.score = None;
                self.report.conclude(Verdict::Fail, reason.into());
            }
            Some(_) => self.report.verdict = Some(Verdict::Accepted),
            None => self
                .report
                .conclude(Verdict::Fail, format!("no score: {missing}")),
        }
        Ok(())
    }
}
