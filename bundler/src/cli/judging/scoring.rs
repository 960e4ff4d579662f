//! The scores of a run as text: each against the best so far, their totals, and a contrast.

use std::cmp::Ordering;
use std::time::SystemTime;

use anstyle::Style;
use anyhow::{Context, Result, ensure};

use super::flags::{JudgeFlags, SuiteFlags};
use super::screen::escaped;
use crate::bundle::Bundle;
use crate::cli::ui::{self, BAD, GOOD};
use crate::judge::Report;
use crate::judge::fixtures::Case;
use crate::judge::scores::{Best, Contrast, History, KeptRun, Run, Score, ScoredCase};
use crate::problem::{Goal, Problem};
use crate::support::files;
use crate::workspace::Workspace;

/// How many of the losses against another run are listed.
const WORST_LISTED: usize = 5;

/// The scores of one `test`, as they come.
pub struct Scoring {
    goal: Goal,
    history: History,
    /// The number of the run that `--against` names.
    against: Option<u64>,
    best: Best,
    label: Option<String>,
    cases: Vec<ScoredCase>,
}

impl Scoring {
    /// `None` for a problem without a `goal`, which is not scored.
    pub fn start(
        workspace: &Workspace,
        problem: &Problem,
        goal: Option<Goal>,
        flags: &SuiteFlags,
    ) -> Result<Option<Self>> {
        let Some(goal) = goal else {
            ensure!(
                flags.label.is_none() && flags.against.is_none(),
                "`--label` and `--against` are for scores, and `{}` has none; see `--scorer` and `--score`",
                problem.label
            );
            return Ok(None);
        };
        let history = history(workspace, problem);
        let against = flags
            .against
            .as_ref()
            .map(|label| history.find(label, goal))
            .transpose()?;
        Ok(Some(Self {
            goal,
            best: match against {
                Some(kept) => Best::among([kept], goal),
                None => Best::among(&history.runs, goal),
            },
            against: against.map(|kept| kept.number),
            history,
            label: flags.label.clone(),
            cases: Vec::new(),
        }))
    }

    /// Returns the case's score and standing, if it has a score.
    pub fn add(&mut self, case: &Case, report: &Report) -> Result<Option<String>> {
        let input = report.input.as_ref().context("the input is gone")?;
        let case = ScoredCase {
            name: case.name.clone(),
            input: format!("{:016x}", input.digest()?),
            verdict: report
                .verdict
                .map(|verdict| verdict.to_string())
                .unwrap_or_default(),
            score: report.score,
            cpu_ms: report.usage.cpu.as_millis() as u64,
        };
        let standing = case.score.map(|own| {
            let standing = self.best.score(&case).map_or("  first".into(), |best| {
                let style = style(own.rank(best, self.goal));
                let share = percent(self.best.share(&case));
                format!("{style}{share:>7}{style:#} of {}", number(best))
            });
            format!("{:>13} {standing}", number(own))
        });
        self.cases.push(case);
        Ok(standing)
    }

    /// Keeps the run, unless it is a debug build's or has no score, and prints its totals.
    pub fn conclude(
        self,
        problem: &str,
        bundle: Option<&Bundle>,
        flags: &JudgeFlags,
    ) -> Result<()> {
        let totals = self.best.totals(&self.cases);
        let Some((mean, share)) = totals.mean.zip(totals.mean_share) else {
            ui::note("no case has a score, so the run is not kept");
            return Ok(());
        };
        let run = Run {
            label: self.label,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            goal: self.goal,
            cases: self.cases,
        };
        let kept = bundle.map(|bundle| self.history.keep(run.clone(), &bundle.source));

        let rival = self
            .history
            .runs
            .iter()
            .find(|kept| Some(kept.number) == self.against);
        let mut summary = format!(
            "{problem}: total {}, mean {}",
            number(totals.total),
            rounded(mean)
        );
        if totals.scored < run.cases.len() {
            summary += &format!(
                " of the {} with a score",
                ui::counted(totals.scored, "case")
            );
        }
        let whose = rival.map_or("the best so far".into(), title);
        flags.conclude(&format!(
            "{summary}; mean share {} of {whose}",
            percent(share)
        ))?;
        if let Some(rival) = rival {
            flags.conclude(&contrast(&run.cases, rival, self.goal))?;
        }
        if let Some(kept) = kept.transpose()? {
            ui::status(
                "Kept",
                format_args!("{} in {}", title(&kept), files::shown(&kept.bundle)),
            );
        }
        Ok(())
    }
}

/// The kept runs of a problem, with a warning for each that cannot be read.
pub fn history(workspace: &Workspace, problem: &Problem) -> History {
    let history = History::of(workspace, &problem.binary);
    for fault in &history.faults {
        ui::warning(format_args!("a kept run is passed over: {fault:#}"));
    }
    history
}

/// How `cases` stand to those of `rival`, in a few lines.
pub fn contrast(cases: &[ScoredCase], rival: &KeptRun, goal: Goal) -> String {
    let (contrast, rival) = (Contrast::of(cases, &rival.run.cases, goal), title(rival));
    if contrast.pairs.is_empty() {
        return format!("against {rival}: no case has the same name and input in both runs");
    }
    let ([wins, losses, ties], chance) = (contrast.record(), contrast.chance());
    let finding = contrast.finding(chance);
    let words = match finding {
        Ordering::Greater => "better by more than noise",
        Ordering::Less => "worse by more than noise",
        Ordering::Equal => "the difference may be noise",
    };
    let (style, chance) = (
        style(finding),
        match chance {
            ..0.001 => "p < 0.001".into(),
            _ => format!("p = {chance:.3}"),
        },
    );
    let mut text = format!(
        "against {rival}: {}, {losses} loss{}, {}; {style}{words}{style:#} ({chance})",
        ui::counted(wins, "win"),
        if losses == 1 { "" } else { "es" },
        ui::counted(ties, "tie"),
    );
    if let unpaired @ 1.. = cases.len() - contrast.pairs.len() {
        text += &format!("; {} left out", ui::counted(unpaired, "unpaired case"));
    }
    for (index, pair) in contrast
        .pairs
        .iter()
        .take(losses.min(WORST_LISTED))
        .enumerate()
    {
        let shown = |case: &ScoredCase| case.score.map_or(escaped(case.verdict.as_bytes()), number);
        let heading = if index == 0 { "worst" } else { "" };
        let name = escaped(pair.new.name.as_bytes());
        text += &format!(
            "\n  {heading:<5}  {name}  {} against {}",
            shown(pair.new),
            shown(pair.old)
        );
        if let Some((new, old)) = pair.new.score.zip(pair.old.score) {
            text += &format!(" ({})", percent(new.share_of(old, goal)));
        }
    }
    text
}

/// Such as `run 3 (greedy)`.
pub fn title(kept: &KeptRun) -> String {
    match &kept.run.label {
        Some(label) => format!("run {} ({})", kept.number, escaped(label.as_bytes())),
        None => format!("run {}", kept.number),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// A whole number in groups of three digits, or any other [`rounded`].
pub fn number(score: Score) -> String {
    match score {
        Score::Whole(whole @ ..0) => format!("-{}", ui::grouped(whole.unsigned_abs())),
        Score::Whole(whole) => ui::grouped(whole.unsigned_abs()),
        Score::Real(real) => rounded(real),
    }
}

/// To six significant digits, or to two decimals where that is more, without zeros at the end.
pub fn rounded(real: f64) -> String {
    let decimals = (5.0 - real.abs().log10().floor()).clamp(2.0, 17.0) as usize;
    let text = format!("{:.decimals$}", real.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = whole.parse().map_or(whole.into(), ui::grouped);
    let sign = if real < 0.0 { "-" } else { "" };
    let fraction = format!(".{fraction}");
    format!(
        "{sign}{whole}{}",
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

fn style(order: Ordering) -> Style {
    match order {
        Ordering::Greater => GOOD,
        Ordering::Less => BAD,
        Ordering::Equal => Style::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_rounded() {
        for (real, text) in [
            (0.0, "0"),
            (100.0, "100"),
            (-1234567.891, "-1,234,567.89"),
            (1.0 / 3.0, "0.333333"),
            (0.000012345678, "0.0000123457"),
        ] {
            assert_eq!(rounded(real), text);
        }
        assert_eq!(number(Score::Whole(i64::MIN)), "-9,223,372,036,854,775,808");
    }
}
