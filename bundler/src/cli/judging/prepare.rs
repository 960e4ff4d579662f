//! Building a solution and its tools.

use anyhow::{Context, Result, ensure};

use super::JudgeFlags;
use crate::bundle::Bundle;
use crate::cli::watch::Watched;
use crate::cli::{problems, ui};
use crate::judge::{Bench, Cache, Executable, Located, Profile, Program, Rules};
use crate::project::{Binary, ByteSize, Problem, Tool, Workspace};

/// One round of `test` or `stress`.
pub struct Preparation<'a> {
    pub workspace: &'a Workspace,
    pub flags: &'a JudgeFlags,
    pub watched: &'a mut Watched,
}

impl Preparation<'_> {
    /// Refuses a problem that cannot be judged as it is set up.
    pub fn ensure_judgeable(problem: &Problem) -> Result<()> {
        let settings = &problem.settings;
        ensure!(
            settings.interactive != Some(true) || settings.interactor.is_some(),
            "`{}` is interactive: name an interactor with `--interactor` or in its problem.toml",
            problem.label
        );
        Ok(())
    }

    /// Each problem's bundle, just as `bundle` would write it, or `None` under `--debug`.
    pub fn bundles(&mut self, problems: &[Problem]) -> Vec<Result<Option<Bundle>>> {
        if self.flags.debug {
            return problems.iter().map(|_| Ok(None)).collect();
        }
        let bundles = problems::bundle_all(self.workspace, problems, self.watched);
        bundles.into_iter().map(|bundle| bundle.map(Some)).collect()
    }

    fn rules(&self, problem: &Problem) -> Rules {
        let rules = Rules::new(&problem.settings);
        match self.flags.debug {
            true => rules.for_dev_build(&self.flags.settings()),
            false => rules,
        }
    }

    /// Returns `None`, having said why, if the judge would refuse the bundle for its size.
    pub fn bench(&mut self, problem: &Problem, bundle: Option<&Bundle>) -> Result<Option<Bench>> {
        let solution = match bundle {
            None => self.build(&problem.binary, problem, Profile::Dev)?,
            Some(bundle) if problems::fits(problem, bundle) => self.compile(problem, bundle)?,
            Some(_) => return Ok(None),
        };
        let rules = self.rules(problem);
        if let Some(given) = rules.stack_shortfall() {
            let given = ByteSize(given);
            ui::warning(format_args!(
                "this system allows a stack of only {given}, less than `{}` is meant to have",
                problem.label
            ));
        }
        let mut bench = Bench::new(self.workspace, rules, &solution)?;
        let settings = &problem.settings;
        if self.flags.compares() && (settings.checker.is_some() || settings.interactor.is_some()) {
            ui::warning(format_args!(
                "a checker or an interactor judges `{}`, so `--compare`, `--tolerance` and \
                 `--ignore-case` have no effect",
                problem.label
            ));
        }
        if let Some(checker) = &settings.checker {
            bench.checker = Some(self.tool("checker", checker, problem, &bench)?);
        }
        if let Some(interactor) = &settings.interactor {
            bench.interactor = Some(self.tool("interactor", interactor, problem, &bench)?);
        }
        Ok(Some(bench))
    }

    /// Finds what `tool` names, and builds it if it is one of the project's own.
    pub fn tool(
        &mut self,
        role: &str,
        tool: &Tool,
        problem: &Problem,
        bench: &Bench,
    ) -> Result<Program> {
        let folder = Program::folder_for(tool, self.workspace)?;
        let words = tool.arguments.iter().chain([&tool.program]);
        for file in words
            .map(|word| folder.join(word))
            .filter(|path| path.is_file())
        {
            self.watched.add(file);
        }
        let located = Program::locate(tool, &folder, self.workspace, &problem.binary);
        let path = match located
            .with_context(|| format!("cannot find the {role} of `{}`", problem.label))?
        {
            Located::File(path) => path,
            Located::Binary(binary) => {
                bench.install(role, &self.build(binary, problem, Profile::Release)?)?
            }
        };
        Ok(Program {
            path,
            arguments: tool.arguments.clone(),
            folder,
        })
    }

    pub fn build(
        &mut self,
        binary: &Binary,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Executable> {
        self.watched.add_every_source();
        ui::status("Building", &binary.name);
        Executable::build(self.workspace, binary, &problem.binary, profile)
    }

    fn compile(&self, problem: &Problem, bundle: &Bundle) -> Result<Executable> {
        let (cache, label) = (
            Cache::new(self.workspace, &problem.binary, bundle),
            &problem.label,
        );
        if let Some(executable) = cache.get() {
            ui::detail("Fresh", label);
            return Ok(executable);
        }
        let bytes = ui::grouped(bundle.source.len() as u64);
        ui::status("Compiling", format_args!("{label} ({bytes} bytes)"));
        cache
            .compile()
            .with_context(|| format!("cannot test `{label}`"))
    }
}
