//! `submit --label`: hands over the bundle of an earlier scored run, as it was judged then.

use anyhow::{Context, Result, anyhow};

use super::handover;
use crate::cli::judging::scoring;
use crate::cli::{Exit, ui};
use crate::problem::Problem;
use crate::support::files;
use crate::workspace::Workspace;

pub fn submit(workspace: &Workspace, problem: &Problem, label: &str, force: bool) -> Result<Exit> {
    let history = scoring::history(workspace, problem);
    let goal = history.goal(problem.settings.score);
    let goal = goal.with_context(|| format!("`{}` has no scored run to submit", problem.label))?;
    let kept = history.find(label, goal)?;
    let (title, cases) = (scoring::title(kept), &kept.run.cases);
    let unscored = cases.iter().filter(|case| case.score.is_none()).count();
    if unscored > 0 && !force {
        ui::error(&anyhow!(
            "{title} failed {}, so it was not submitted; `--force` submits it all the same",
            ui::counted(unscored, "case")
        ));
        return Ok(Exit::No);
    }
    let source = files::read_text(&kept.bundle)?;
    let source = source.with_context(|| format!("{} is missing", files::shown(&kept.bundle)))?;
    ui::status("Submitting", format_args!("{title} of {}", problem.label));
    handover::perform(handover::plan(workspace, problem, &kept.bundle)?, &source)?;
    Ok(Exit::Yes)
}
