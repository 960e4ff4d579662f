//! The scores of a run as text: each against the best so far, their totals, and a contrast.

use std::cmp::Ordering;

use anstyle::Style;

use super::screen::escaped;
use crate::cli::ui::{self, BAD, GOOD};
use crate::judge::scores::{Contrast, KeptRun, Score, ScoredCase, Totals};
use crate::problem::Goal;
use crate::session::scoring::{RunScores, Standing};

/// How many of the losses against another run are listed.
const WORST_LISTED: usize = 5;

pub fn standing(Standing { score, best, share }: Standing) -> String {
    let standing = best.map_or("  first".into(), |(best, rank)| {
        let style = style(rank);
        format!("{style}{:>7}{style:#} of {}", percent(share), number(best))
    });
    format!("{:>13} {standing}", number(score))
}

pub fn totals(RunScores { run, totals, rival }: &RunScores<'_>) -> String {
    let mean = rounded(totals.mean.unwrap_or_default());
    let mut text = format!("total {}, mean {mean}", number(totals.total));
    if totals.scored < run.cases.len() {
        text += &format!(
            " of the {} with a score",
            ui::counted(totals.scored, "case")
        );
    }
    let share = percent(totals.mean_share.unwrap_or_default());
    let whose = rival.map_or("the best so far".into(), KeptRun::to_string);
    format!("{text}; mean share {share} of {whose}")
}

/// A line for each run of a sweep.
pub fn ranking(runs: &[(&KeptRun, Totals)]) -> impl Iterator<Item = String> {
    runs.iter().map(|(kept, totals)| {
        let share = percent(totals.mean_share.unwrap_or_default());
        format!(
            "{share:>7}  {kept}, mean {}",
            rounded(totals.mean.unwrap_or_default())
        )
    })
}

/// How `cases` stand to those of `rival`, in a few lines.
pub fn contrast(cases: &[ScoredCase], rival: &KeptRun, goal: Goal) -> String {
    let (contrast, rival) = (
        Contrast::of(cases, &rival.run.cases, goal),
        rival.to_string(),
    );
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
