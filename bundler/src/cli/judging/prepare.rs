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

    /// Each problem's bundle, or `None` under `--debug`. They are not verified yet: compiling
    /// one for the run does that.
    pub fn bundles(&mut self, problems: &[Problem]) -> Vec<Result<Option<Bundle>>> {
        if self.flags.debug {
            return problems.iter().map(|_| Ok(None)).collect();
        }
        let mut unverified = problems.to_vec();
        for problem in &mut unverified {
            problem.settings.no_verify = Some(true);
        }
        let bundles = problems::bundle_all(self.workspace, &unverified, self.watched);
        bundles.into_iter().map(|bundle| bundle.map(Some)).collect()
    }

    pub fn rules(&self, problem: &Problem) -> Rules {
        let rules = Rules::new(&problem.settings);
        match self.flags.debug {
            true => rules.for_dev_build(&self.flags.settings()),
            false => rules,
        }
    }

    /// Returns `None`, having said why, if the judge would refuse the bundle for its size.
    pub fn bench(&mut self, problem: &Problem, bundle: Option<Bundle>) -> Result<Option<Bench>> {
        let solution = match bundle {
            None => self.build(&problem.binary, problem, Profile::Dev)?,
            Some(bundle) => {
                let (bundle, solution) = self.compile(problem, bundle)?;
                if !problems::fits(problem, &bundle) {
                    return Ok(None);
                }
                solution
            }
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

    /// A bundle that compiles is the one that verifying would have let through. For one that
    /// does not, verifying either mends it or shows the error at the user's own lines.
    fn compile(&mut self, problem: &Problem, unverified: Bundle) -> Result<(Bundle, Executable)> {
        let executable = |bundle: &Bundle| {
            let cache = Cache::new(self.workspace, &problem.binary, bundle);
            if let Some(executable) = cache.get() {
                ui::detail("Fresh", &problem.label);
                return Ok(executable);
            }
            let bytes = ui::grouped(bundle.source.len() as u64);
            ui::status(
                "Compiling",
                format_args!("{} ({bytes} bytes)", problem.label),
            );
            cache
                .compile()
                .with_context(|| format!("cannot compile the bundle of `{}`", problem.label))
        };
        let failure = match executable(&unverified) {
            Ok(executable) => return Ok((unverified, executable)),
            Err(failure) => failure,
        };
        let problems = std::slice::from_ref(problem);
        let verified = problems::bundle_all(self.workspace, problems, self.watched).remove(0)?;
        if (&verified.source, verified.compiler.fingerprint())
            == (&unverified.source, unverified.compiler.fingerprint())
        {
            return Err(failure);
        }
        executable(&verified).map(|executable| (verified, executable))
    }
}
