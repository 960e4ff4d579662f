//! `test --env T=10,20`: one run of a problem's cases for each choice of values.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use super::bundles::Purpose;
use super::suite::{self, Fate, Keep};
use super::{Event, Session, scoring};
use crate::bundle::Bundle;
use crate::judge::fixtures::Case;
use crate::judge::scores::{Best, KeptRun, Totals};
use crate::problem::{Problem, Variable, Variables};

const MOST_RUNS: usize = 1000;

/// What one `--env` says.
#[derive(Clone, Debug)]
pub struct Choices {
    pub variable: Variable,
    /// The commas in a value from the shell part nothing.
    is_list: bool,
}

impl FromStr for Choices {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (variable, is_list) = (text.parse()?, text.contains('='));
        Ok(Self { variable, is_list })
    }
}

/// The variables of each run.
#[derive(Debug, Default)]
pub struct Sweep(Vec<Variables>);

impl Sweep {
    /// Several flags multiply, and the last one's values change first.
    pub fn of(flags: &[Choices]) -> Result<Self> {
        let mut runs = vec![Variables::default()];
        for (at, Choices { variable, is_list }) in flags.iter().enumerate() {
            let name = &variable.name;
            if flags[at + 1..]
                .iter()
                .any(|later| later.variable.name == *name)
            {
                continue;
            }
            let values: Vec<_> = variable
                .value
                .split(|mark| *is_list && mark == ',')
                .collect();
            ensure!(
                values.len() == 1 || values.iter().all(|value| !value.trim().is_empty()),
                "`--env {variable}` lists an empty value"
            );
            ensure!(
                runs.len() * values.len() <= MOST_RUNS,
                "`--env` asks for more than {MOST_RUNS} runs"
            );
            let with = |run: &Variables, value: &str| {
                let value = if values.len() > 1 {
                    value.trim()
                } else {
                    value
                };
                let (name, value) = (name.clone(), value.to_owned());
                Variables([&run.0[..], &[Variable { name, value }]].concat())
            };
            let longer = runs
                .iter()
                .flat_map(|run| values.iter().map(move |value| with(run, value)));
            runs = longer.collect();
        }
        Ok(Self(runs))
    }

    pub fn has_many(&self) -> bool {
        self.0.len() > 1
    }

    /// Judges `bundle` once for each choice. The worst fate is the problem's.
    pub(super) fn judge(
        &self,
        session: &mut Session<'_>,
        problem: &Problem,
        bundle: Option<&Bundle>,
        cases: &[Case],
        keep: &Keep,
    ) -> Result<Fate> {
        let (mut keep, mut fates) = (keep.clone(), Vec::new());
        let (folder, goal) = (keep.save_output.take(), session.rules(problem).goal);
        let before = scoring::history(session, problem);
        // `last` and a label would otherwise come to mean a run of this very sweep.
        if let Some((label, goal)) = keep.against.as_ref().zip(goal) {
            keep.against = Some(before.find(label, goal)?.number.to_string());
        }
        for variables in &self.0 {
            session.tell(Event::Sweeping(variables));
            let mut variant = problem.clone();
            let others = variant.exceptions.iter_mut().map(|own| &mut own.settings);
            for settings in others.chain([&mut variant.settings]) {
                settings.env = Some(variables.clone());
            }
            keep.save_output = folder.as_ref().map(|all| all.join(folder_name(variables)));
            fates.push(suite::judge(
                session,
                &variant,
                bundle,
                cases,
                &keep,
                Purpose::Running,
            )?);
        }
        if let Some(goal) = goal {
            let (after, known) = (scoring::history(session, problem), before.runs.last());
            let is_new = |kept: &&KeptRun| known.is_none_or(|known| kept.number > known.number);
            let runs = after.runs.iter().filter(is_new);
            let best = Best::among(runs.clone(), goal);
            let mut ranking: Vec<_> = runs
                .map(|kept| (kept, best.totals(&kept.run.cases)))
                .collect();
            let share = |totals: &Totals| totals.mean_share.unwrap_or_default();
            ranking.sort_by(|(_, left), (_, right)| share(right).total_cmp(&share(left)));
            session.tell(Event::Swept(&ranking));
        }
        Ok(fates
            .into_iter()
            .max_by_key(Fate::status)
            .expect("there is a run"))
    }
}

/// Such as `T=10,U=2`. Whatever a file's name may not hold is written as in a URL.
fn folder_name(variables: &Variables) -> String {
    let words: Vec<_> = variables.0.iter().map(Variable::to_string).collect();
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"=,.+-_".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    words.join(",").bytes().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(flags: &[&str]) -> Result<Vec<String>> {
        let flags: Vec<_> = flags.iter().map(|flag| flag.parse().unwrap()).collect();
        Ok(Sweep::of(&flags)?.0.iter().map(folder_name).collect())
    }

    #[test]
    fn flags_multiply() {
        assert_eq!(
            runs(&["U=0", "T=1, 2", "U=a,../b"]).unwrap(),
            ["T=1,U=a", "T=1,U=..%2Fb", "T=2,U=a", "T=2,U=..%2Fb"]
        );
        // This package's description has a comma.
        assert_eq!(runs(&["CARGO_PKG_DESCRIPTION", "E="]).unwrap().len(), 1);
        assert!(runs(&["T=1,"]).is_err());
        let six = ["A", "B", "C", "D"].map(|name| format!("{name}=1,2,3,4,5,6"));
        assert!(runs(&six.each_ref().map(String::as_str)).is_err());
    }
}
