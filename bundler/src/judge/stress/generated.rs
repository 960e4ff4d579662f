//! A search of the inputs that a generator prints.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;

use super::{Answers, Broken, Finding, Passed, Search, Step, Trial, product};
use crate::judge::captured::CapturedFile;
use crate::judge::checked::{Checked, overflow};
use crate::judge::program::Program;
use crate::judge::worker::Worker;
use crate::support::pool;

type Attempt = Result<Result<Passed, Finding>>;

pub fn run(
    search: &Search,
    generator: &Program,
    own: Option<&Checked>,
    tell: &mut dyn FnMut(Step) -> Result<()>,
) -> Result<Option<Finding>> {
    let (plan, limits) = (&search.plan, search.harness.rules.tool());
    let (started, mut first) = (Instant::now(), None);
    let work = |worker: &mut Worker, number| -> Attempt {
        let trial = plan.trial(number, started.elapsed());
        let arguments = [trial.seed.to_string(), trial.size.to_string()];
        let ran = worker.run(generator.task(&arguments, limits), None)?;
        match product(worker, "generator", ran, &limits, None)? {
            Ok(input) => attempt(search, own, worker, trial, &input),
            Err(broken) => Ok(Err(Finding::Broken(trial, broken))),
        }
    };
    let consume = |attempt: Attempt| {
        match attempt? {
            Ok(input) => tell(Step::Passed(input))?,
            Err(finding) => first = Some(finding),
        }
        let is_late = plan
            .duration
            .is_some_and(|limit| started.elapsed() >= limit);
        Ok(match first.is_some() || is_late {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    };
    let count = plan.count.unwrap_or(u64::MAX);
    pool::in_order(&mut search.harness.workers(count)?, count, work, consume)?;
    Ok(first)
}

fn attempt(
    search: &Search,
    own: Option<&Checked>,
    worker: &mut Worker,
    trial: Trial,
    input: &CapturedFile,
) -> Attempt {
    let broken = |broken| Ok(Err(Finding::Broken(trial, broken)));
    let harness = &search.harness;
    let mut reading = own
        .map(|own| own.read(harness, worker, input, None))
        .transpose()?;
    if let Some(halt) = reading
        .as_mut()
        .and_then(|reading| reading.trace.halt.take())
    {
        return broken(Broken {
            what: format!("the generator's input is refused ({halt})"),
            stderr: worker.file("stderr"),
            input: Some(input.clone()),
        });
    }
    let own_failure = reading.take_if(|reading| reading.report.is_failure());
    let answer = match (&search.answers, reading) {
        (Answers::Reference(reference), _) => {
            let limits = harness.rules.tool();
            let ran = search.ask(worker, reference, input, limits)?;
            match product(worker, "reference", ran, &limits, Some(input))? {
                Ok(answer) => Some(answer),
                Err(failure) => return broken(failure),
            }
        }
        (Answers::Own, Some(reading)) => reading.report.output,
        _ => None,
    };
    let is_answered = answer.is_some();
    let mut judged = search.judge(worker, input, answer)?;
    match own_failure {
        Some(own) if search.is_foreign => {
            return broken(Broken::of_own_solution(worker, own.report));
        }
        Some(own) if overflow(&own.report).is_some() => judged.add_overflow(own.report),
        _ => {}
    }
    Ok(match judged.report.is_failure() {
        true => Err(Finding::Counterexample(trial, judged)),
        false => Ok(Passed {
            trial,
            digest: input.digest()?,
            is_answered,
        }),
    })
}
