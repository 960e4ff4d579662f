//! `cargo solo scores`: the kept runs of a scored problem.

use anyhow::Result;
use serde_json::json;

use super::render::scores::{contrast, number, percent, rounded};
use super::render::screen::{self, columns, escaped, head};
use super::ui::{self, BOLD, GOOD};
use crate::judge::scores::{History, KeptRun};
use crate::problem::Goal;
use crate::session::{Options, Session, Status, scoring};
use crate::support::files;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo scores a                                  every run, with its share of the best scores
  cargo solo scores a --label anneal --against greedy  compare two runs, case by case";

const LONGEST_LABEL: usize = 24;
const LONGEST_BAR: usize = 30;
/// The bars are of no use below this width.
const SHORTEST_BAR: usize = 5;

/// Show the scored runs so far
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem [default: the one edited last]
    name: Option<String>,
    /// Compare this run: a label, a number, `best` or `last` [default: last]
    #[arg(long, value_name = "LABEL")]
    label: Option<String>,
    /// The run to compare it with [default: best]
    #[arg(long, value_name = "LABEL")]
    against: Option<String>,
    /// Print the runs as JSON, one object a line
    #[arg(long, conflicts_with_all = ["label", "against"])]
    json: bool,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    super::once(cargo, &Options::one(args.name.as_deref()), |session| {
        show(args, session)
    })
}

fn show(args: &Args, session: &mut Session<'_>) -> Result<Status> {
    let problem = &session.problem("scores")?;
    let history = scoring::history(session, problem);
    let Some(goal) = history.goal(problem.settings.score) else {
        ui::note(format_args!(
            "`{0}` has no scored run yet; `cargo solo test {0}` keeps one, given `--scorer` or `--score`",
            problem.label
        ));
        return Ok(Status::Yes);
    };
    if args.label.is_some() || args.against.is_some() {
        let own = history.find(args.label.as_deref().unwrap_or("last"), goal)?;
        let rival = history.find(args.against.as_deref().unwrap_or("best"), goal)?;
        let contrast = contrast(&own.run.cases, rival, goal);
        ui::result(format_args!("{own} {contrast}"))?;
    } else if args.json {
        print_json(&history, goal)?;
    } else {
        print_table(&history, goal)?;
        let best = history.best(goal);
        let objected = |kept| Some((kept, history.objection(kept)?));
        if let Some((kept, objection)) = history.leader(goal, |_| true).and_then(objected) {
            ui::note(format_args!("{kept} leads, but {objection}"));
        }
        if let Some(best) = best {
            ui::result(format_args!(
                "best: {best}, in {}",
                files::shown(&best.bundle)
            ))?;
            let name = &problem.label;
            if history.objection(best).is_none() {
                ui::note(format_args!(
                    "`cargo solo submit {name} --label best` hands it over"
                ));
            }
        }
    }
    Ok(Status::Yes)
}

fn print_json(history: &History, goal: Goal) -> Result<()> {
    let (best, best_run) = (history.best_scores(goal), history.best(goal));
    for KeptRun {
        number,
        run,
        bundle,
    } in &history.runs
    {
        let totals = best.totals(&run.cases);
        ui::result(json!({
            "run": number,
            "label": run.label,
            "env": run.env,
            "time": run.time,
            "cases": run.cases.len(),
            "scored": totals.scored,
            "total": totals.total,
            "mean": totals.mean,
            "mean_share": totals.mean_share,
            "best": best_run.is_some_and(|best| best.number == *number),
            "bundle": bundle.to_string_lossy(),
        }))?;
    }
    Ok(())
}

fn print_table(history: &History, goal: Goal) -> Result<()> {
    const HEADINGS: [&str; 7] = [
        "run",
        "label",
        "time (UTC)",
        "cases",
        "total",
        "mean",
        "share",
    ];
    const IS_TEXT: [bool; 7] = [false, true, true, false, false, false, false];
    let best = history.best_scores(goal);
    let (mut rows, mut shares) = (vec![HEADINGS.map(String::from)], Vec::new());
    for KeptRun {
        number: run_number,
        run,
        ..
    } in &history.runs
    {
        let totals = best.totals(&run.cases);
        let (label, share) = (
            run.label.as_deref().unwrap_or_default(),
            totals.mean_share.unwrap_or(0.0),
        );
        // Neither the year nor the second tells the runs of a contest apart.
        let time = run.time.get(5..16).unwrap_or_default().replace('T', " ");
        rows.push([
            run_number.to_string(),
            format!(
                "{} {}",
                head(&escaped(label.as_bytes()), LONGEST_LABEL),
                run.variables()
            )
            .trim()
            .to_owned(),
            escaped(time.as_bytes()),
            match run.cases.len() {
                all if all == totals.scored => all.to_string(),
                all => format!("{}/{all}", totals.scored),
            },
            number(totals.total),
            totals.mean.map(rounded).unwrap_or_default(),
            percent(share),
        ]);
        shares.push(share);
    }
    let widths: [usize; 7] =
        std::array::from_fn(|at| rows.iter().map(|row| columns(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; 7]| {
        let cell = |at: usize| {
            let padding = " ".repeat(widths[at] - columns(&row[at]));
            match IS_TEXT[at] {
                true => format!("{}{padding}", row[at]),
                false => format!("{padding}{}", row[at]),
            }
        };
        (0..row.len()).map(cell).collect::<Vec<_>>().join("  ")
    };
    ui::result(format_args!("{BOLD}{}{BOLD:#}", line(&rows[0])))?;
    let room = screen::width().saturating_sub(columns(&line(&rows[0])) + 3);
    let room = room.clamp(SHORTEST_BAR, LONGEST_BAR);
    for (row, bar) in rows[1..].iter().zip(bars(&shares, room)) {
        ui::result(format_args!("{}  {GOOD}{bar}{GOOD:#}", line(row)))?;
    }
    Ok(())
}

/// Late in a contest all shares are close, so the bars span only the least to the greatest.
fn bars(shares: &[f64], room: usize) -> impl Iterator<Item = String> {
    let least = shares.iter().copied().fold(f64::INFINITY, f64::min);
    let span = shares.iter().copied().fold(least, f64::max) - least;
    shares.iter().map(move |share| {
        let part = if span > 0.0 {
            (share - least) / span
        } else {
            1.0
        };
        "█".repeat(1 + (part * (room - 1) as f64).round() as usize)
    })
}
