//! `test --seeds`: a problem's cases from its generator.

use anyhow::{Context, Result, ensure};

use super::{Event, Session};
use crate::judge::fixtures::Case;
use crate::judge::stress::Plan;
use crate::judge::{Harness, Seeds};
use crate::problem::{Companion, Problem, Role};

pub(super) fn cases(
    session: &mut Session<'_>,
    problem: &Problem,
    seeds: &Seeds,
) -> Result<Vec<Case>> {
    let (label, binary, settings) = (&problem.label, &problem.binary, &problem.settings);
    let (workspace, rules) = (session.workspace(), session.rules(problem));
    ensure!(
        rules.goal.is_some() || settings.checker.is_some() || settings.interactor.is_some(),
        "`--seeds` gives no answers, and `{label}` has no scorer, checker or interactor; \
         `cargo solo stress {label}` looks for an input that fails"
    );
    let by_name = || {
        let package = workspace.package_of(binary);
        Companion::find(Role::Generator, binary, package, &problem.fixtures).map(|found| found.tool)
    };
    let tool = settings.generator.clone().or_else(by_name).with_context(|| {
        format!(
            "`--seeds` needs a generator: write one with `cargo solo new {label}_generator`, or \
             name one with `--generator`"
        )
    })?;
    let harness = Harness::empty(workspace, rules)?;
    let generator = session.tool("generator", &tool, problem, &harness)?;
    let all = workspace.target_dir.join("solo").join("seeds");
    let (folder, size) = (
        all.join(&binary.package).join(&binary.name),
        Plan::new(settings).max_size,
    );
    let cases = seeds.generate(&harness, &generator, size, &folder, |done, of| {
        session.tell(Event::CasesDone { done, of });
        session.ensure_observed()
    })?;
    session.tell(Event::Generated(cases.len(), &folder));
    Ok(cases)
}
