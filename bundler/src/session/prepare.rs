//! Building a solution and its tools.

use anyhow::{Context, Result, ensure};

use super::bundles::Purpose;
use super::{Event, Session};
use crate::bundle::Bundle;
use crate::judge::tools::{self, Command, Located};
use crate::judge::{Executable, Harness, Profile, Program, Rules, checked};
use crate::problem::{Problem, Protocol, Tool};
use crate::workspace::Binary;

/// Refuses a problem that cannot be judged as it is set up.
pub(super) fn ensure_judgeable(problem: &Problem) -> Result<()> {
    ensure!(
        !lacks_an_interactor(problem),
        "`{0}` is interactive: start its interactor with `cargo solo new {0}_interactor`, name an \
         interactor with `--interactor`, or play it by hand with `cargo solo run {0}`",
        problem.label
    );
    Ok(())
}

pub(super) fn lacks_an_interactor(problem: &Problem) -> bool {
    problem.settings.interactive == Some(true) && problem.settings.interactor.is_none()
}

impl Session<'_> {
    /// Each problem's bundle, just as `bundle` would write it, or `None` if something else is to run.
    pub(super) fn bundles_to_judge(
        &mut self,
        problems: &[Problem],
        purpose: Purpose,
    ) -> Vec<Result<Option<Bundle>>> {
        if self.options.debug || self.options.solution.is_some() {
            return problems.iter().map(|_| Ok(None)).collect();
        }
        let bundles = self.bundles(problems, purpose);
        bundles.into_iter().map(|bundle| bundle.map(Some)).collect()
    }

    pub(super) fn bundle_to_judge(&mut self, problem: &Problem) -> Result<Option<Bundle>> {
        self.bundles_to_judge(std::slice::from_ref(problem), Purpose::Running)
            .remove(0)
    }

    pub(super) fn rules(&self, problem: &Problem) -> Rules {
        let mut rules = Rules::new(&problem.settings, problem.judge.as_ref());
        rules.logs_reads = self.logs_reads;
        match self.options.debug {
            true => rules.for_dev_build(&self.options.flags),
            false => rules,
        }
    }

    /// Returns `None`, having said why, if the judge would refuse the bundle for its size.
    pub(super) fn harness(
        &mut self,
        problem: &Problem,
        bundle: Option<&Bundle>,
    ) -> Result<Option<Harness>> {
        if let Some(package) = &problem.package {
            package.shortcomings().for_each(|text| self.warn(text));
        }
        if bundle.is_some_and(|bundle| !self.fits(problem, bundle)) {
            return Ok(None);
        }
        if bundle.is_none() {
            self.watched.add_every_source();
        }
        let mut harness = self.bare_harness(problem, bundle, self.rules(problem))?;
        for found in &problem.companions {
            self.tell_once(
                format!("{} {}", problem.label, found.role),
                Event::FoundTool {
                    role: found.role.name(),
                    name: &found.name,
                },
            );
        }
        let settings = &problem.settings;
        if let Some(checker) = &settings.checker {
            harness.checker = Some(self.tool("checker", checker, problem, &harness)?);
        }
        if let Some(interactor) = &settings.interactor {
            harness.interactor = Some(self.tool("interactor", interactor, problem, &harness)?);
        }
        if let Some(scorer) = &settings.scorer {
            harness.scorer = Some(self.tool("scorer", scorer, problem, &harness)?);
        }
        let flags = &self.options.flags;
        let compares =
            flags.compare.is_some() || flags.tolerance.is_some() || flags.ignore_case.is_some();
        if compares && harness.has_a_judge() {
            self.warn(format!(
                "a checker, an interactor or a score judges `{}`, so `--compare`, `--tolerance` and \
                 `--ignore-case` have no effect",
                problem.label
            ));
        }
        Ok(Some(harness))
    }

    /// Finds what `tool` names, and builds it if need be.
    pub(super) fn tool(
        &mut self,
        role: &str,
        tool: &Tool,
        problem: &Problem,
        harness: &Harness,
    ) -> Result<Program> {
        self.tool_built_by(Self::build, role, tool, problem, harness)
    }

    /// The same, with `build` for one of the project's binaries or examples.
    pub(super) fn tool_built_by(
        &mut self,
        build: fn(&mut Self, &Binary, &Problem) -> Result<Executable>,
        role: &str,
        tool: &Tool,
        problem: &Problem,
        harness: &Harness,
    ) -> Result<Program> {
        let command = Command::locate(tool, self.workspace(), &problem.binary)
            .with_context(|| format!("cannot find the {role} of `{}`", problem.label))?;
        command.paths.iter().for_each(|path| self.watched.add(path));
        let path = match command.program {
            Located::File(path) => path,
            Located::Binary(binary) => harness.install(role, &build(self, binary, problem)?)?,
            Located::Scripts(folder) => tools::build_by_script(&folder, role, harness)?,
            Located::Sources(sources) => {
                let workspace = self.workspace();
                let announce = || self.tell(Event::CompilingTool(sources.main()));
                let (executable, inputs) = sources.build(workspace, announce)?;
                inputs.into_iter().for_each(|path| self.watched.add(path));
                harness.install(role, &executable)?
            }
        };
        let (mut arguments, mut flags) = (command.arguments, tool.flags.clone());
        let is_validator = ["checker", "interactor"].contains(&role);
        if is_validator && problem.settings.protocol == Some(Protocol::Kattis) {
            flags.splice(..0, arguments.split_off(command.launching));
        }
        Ok(Program {
            path,
            arguments,
            flags,
            folder: command.folder,
        })
    }

    /// Cargo's release build of one of the project's binaries or examples.
    pub(super) fn build(&mut self, binary: &Binary, problem: &Problem) -> Result<Executable> {
        self.watched.add_every_source();
        self.tell_once(format!("{binary:?}"), Event::Building(binary));
        let built = Executable::build(self.workspace(), binary, &problem.binary, Profile::Release);
        built.map(|(executable, _warnings)| executable)
    }

    /// Its checked build.
    pub(super) fn build_checked(
        &mut self,
        binary: &Binary,
        problem: &Problem,
    ) -> Result<Executable> {
        self.watched.add_every_source();
        self.tell_once(format!("{binary:?}"), Event::Building(binary));
        checked::build(self.workspace(), binary, problem)
    }

    /// The solution under `rules`, still without tools: `bundle`, or else Cargo's dev build.
    pub(super) fn bare_harness(
        &mut self,
        problem: &Problem,
        bundle: Option<&Bundle>,
        rules: Rules,
    ) -> Result<Harness> {
        if let Some(other) = &self.options.solution {
            return self.foreign_harness(other, problem, rules);
        }
        let solution = self.solution(problem, bundle)?;
        let mut harness = Harness::new(self.workspace(), rules, &solution)?;
        harness.origins = bundle
            .map(|bundle| bundle.origins.clone())
            .unwrap_or_default();
        Ok(harness)
    }

    /// The same for the program that `--solution` names.
    fn foreign_harness(
        &mut self,
        other: &Tool,
        problem: &Problem,
        rules: Rules,
    ) -> Result<Harness> {
        let mut harness = Harness::empty(self.workspace(), rules)?;
        let program = self.tool(Harness::SOLUTION, other, problem, &harness)?;
        harness.take_command(program);
        Ok(harness)
    }

    /// Compiles `bundle`; or else builds the solution for debugging, and shows its warnings.
    pub(super) fn solution(
        &mut self,
        problem: &Problem,
        bundle: Option<&Bundle>,
    ) -> Result<Executable> {
        let (binary, label) = (&problem.binary, &problem.label);
        let Some(bundle) = bundle else {
            self.tell_once(format!("{binary:?}"), Event::Building(binary));
            let (executable, warnings) =
                Executable::build(self.workspace(), binary, binary, Profile::Dev)?;
            warnings
                .iter()
                .for_each(|warning| self.tell(Event::Diagnostic(warning)));
            return Ok(executable);
        };
        let builds = bundle.builds(binary);
        let known = builds.known();
        if known.is_some() && !bundle.is_newly_built {
            self.tell(Event::FreshBuild(problem));
        } else {
            self.tell_once(label.clone(), Event::CompilingBundle(problem, bundle));
        }
        let image = known.map_or_else(|| builds.executable(), Ok);
        (image.map(Executable::of_bundle)).with_context(|| format!("cannot test `{label}`"))
    }
}
