//! Building a solution and its tools.

use anyhow::{Context, Result, ensure};

use super::JudgeFlags;
use crate::bundle::Bundle;
use crate::cli::watch::Watched;
use crate::cli::{problems, ui};
use crate::judge::tools::{self, Command, Located};
use crate::judge::{Executable, Harness, Profile, Program, Rules};
use crate::problem::{Problem, Protocol, Tool};
use crate::support::{ByteSize, files};
use crate::workspace::{Binary, Workspace};

/// One round of `test` or `stress`.
pub struct Preparation<'a> {
    pub workspace: &'a Workspace,
    pub flags: &'a JudgeFlags,
    pub watched: &'a mut Watched,
}

impl Preparation<'_> {
    /// Refuses a problem that cannot be judged as it is set up.
    pub fn ensure_judgeable(problem: &Problem) -> Result<()> {
        ensure!(
            !Self::lacks_an_interactor(problem),
            "`{0}` is interactive: name an interactor with `--interactor` or in its problem.toml, \
             or play it by hand with `cargo solo run {0}`",
            problem.label
        );
        Ok(())
    }

    pub fn lacks_an_interactor(problem: &Problem) -> bool {
        problem.settings.interactive == Some(true) && problem.settings.interactor.is_none()
    }

    /// Each problem's bundle, just as `bundle` would write it, or `None` under `--debug`.
    pub fn bundles(&mut self, problems: &[Problem]) -> Vec<Result<Option<Bundle>>> {
        if self.flags.debug {
            return problems.iter().map(|_| Ok(None)).collect();
        }
        let bundles = problems::bundle_to_run(self.workspace, problems, self.watched);
        bundles.into_iter().map(|bundle| bundle.map(Some)).collect()
    }

    fn rules(&self, problem: &Problem) -> Rules {
        let rules = Rules::new(&problem.settings, problem.judge.as_ref());
        match self.flags.debug {
            true => rules.for_dev_build(&self.flags.settings()),
            false => rules,
        }
    }

    /// Returns `None`, having said why, if the judge would refuse the bundle for its size.
    pub fn harness(
        &mut self,
        problem: &Problem,
        bundle: Option<&Bundle>,
    ) -> Result<Option<Harness>> {
        if let Some(package) = &problem.package {
            package.shortcomings().for_each(ui::warning);
        }
        if bundle.is_some_and(|bundle| !problems::fits(problem, bundle)) {
            return Ok(None);
        }
        if bundle.is_none() {
            self.watched.add_every_source();
        }
        let mut harness = bare_bench(self.workspace, problem, bundle, self.rules(problem))?;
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
        if self.flags.compares() && harness.has_a_judge() {
            ui::warning(format_args!(
                "a checker, an interactor or a score judges `{}`, so `--compare`, `--tolerance` and \
                 `--ignore-case` have no effect",
                problem.label
            ));
        }
        Ok(Some(harness))
    }

    /// Finds what `tool` names, and builds it if need be.
    pub fn tool(
        &mut self,
        role: &str,
        tool: &Tool,
        problem: &Problem,
        harness: &Harness,
    ) -> Result<Program> {
        let command = Command::locate(tool, self.workspace, &problem.binary)
            .with_context(|| format!("cannot find the {role} of `{}`", problem.label))?;
        command.paths.iter().for_each(|path| self.watched.add(path));
        let path = match command.program {
            Located::File(path) => path,
            Located::Binary(binary) => harness.install(role, &self.build(binary, problem)?)?,
            Located::Scripts(folder) => tools::build_by_script(&folder, role, harness)?,
            Located::Sources(sources) => {
                let announce = || ui::status("Compiling", files::shown(sources.main()));
                let (executable, inputs) = sources.build(self.workspace, announce)?;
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
    pub fn build(&mut self, binary: &Binary, problem: &Problem) -> Result<Executable> {
        self.watched.add_every_source();
        ui::status("Building", &binary.name);
        let built = Executable::build(self.workspace, binary, &problem.binary, Profile::Release);
        built.map(|(executable, _warnings)| executable)
    }
}

/// The solution under `rules`, still without tools: `bundle`, or else Cargo's dev build.
pub fn bare_bench(
    workspace: &Workspace,
    problem: &Problem,
    bundle: Option<&Bundle>,
    rules: Rules,
) -> Result<Harness> {
    let solution = solution(workspace, problem, bundle)?;
    if let Some(given) = rules.stack_shortfall() {
        let given = ByteSize(given);
        ui::warning(format_args!(
            "this system allows a stack of only {given}, less than `{}` is meant to have",
            problem.label
        ));
    }
    let mut harness = Harness::new(workspace, rules, &solution)?;
    harness.origins = bundle
        .map(|bundle| bundle.origins.clone())
        .unwrap_or_default();
    Ok(harness)
}

/// Compiles `bundle`; or else builds the solution for debugging, and shows its warnings.
pub fn solution(
    workspace: &Workspace,
    problem: &Problem,
    bundle: Option<&Bundle>,
) -> Result<Executable> {
    let (binary, label) = (&problem.binary, &problem.label);
    let Some(bundle) = bundle else {
        ui::status("Building", &binary.name);
        let (executable, warnings) = Executable::build(workspace, binary, binary, Profile::Dev)?;
        warnings.iter().for_each(|warning| ui::diagnostic(warning));
        return Ok(executable);
    };
    let builds = bundle.builds(binary);
    let known = builds.known();
    if known.is_some() && !bundle.is_newly_built {
        ui::detail("Fresh", label);
    } else {
        let bytes = ui::grouped(bundle.source.len() as u64);
        ui::status("Compiling", format_args!("{label} ({bytes} bytes)"));
    }
    let image = known.map_or_else(|| builds.executable(), Ok);
    (image.map(Executable::of_bundle)).with_context(|| format!("cannot test `{label}`"))
}
