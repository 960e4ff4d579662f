//! A binary with its places, its settings and its judge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::catalog::{Catalog, SETTINGS_FILE};
use super::package::{CaseOverride, Listed};
use super::{Companion, Compare, JudgeProfile, ProblemPackage, Role, Settings};
use crate::support::files;
use crate::workspace::Binary;

/// Everything that is known about one problem before it is bundled.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its NAME: the binary's, behind `PACKAGE/` if another package has one too.
    pub label: String,
    pub binary: Binary,
    /// The folder of its cases and its `problem.toml`. It may not exist.
    pub fixtures: PathBuf,
    /// The `problem.toml` that counts for it, which may not exist either.
    pub settings_file: PathBuf,
    /// Flags over `problem.toml` over the manifests over the package. `stack` and `ignore-case` fall back
    /// on the judge's.
    pub settings: Settings,
    pub judge: Option<JudgeProfile>,
    /// The package that gives it rules, and cases unless `--fixtures` names others.
    pub package: Option<ProblemPackage>,
    pub exceptions: Vec<CaseOverride>,
    /// The tools in `settings` that were found by their names.
    pub companions: Vec<Companion>,
}

impl Problem {
    /// Its own folder, then that of the package whose cases it takes as well.
    pub fn case_folders(&self) -> impl Iterator<Item = &Path> {
        let package = self.package.iter().filter(|package| package.gives_cases);
        let others = (package.filter(|package| package.listed.is_none()))
            .map(|package| &*package.root)
            .filter(|root| *root != self.fixtures);
        std::iter::once(&*self.fixtures).chain(others)
    }

    /// The cases that another tool's file adds to those in its folders.
    pub fn listed(&self) -> Option<&Listed> {
        (self.package.as_ref().filter(|package| package.gives_cases))?
            .listed
            .as_ref()
    }

    /// Gathers the settings of `binary`. `fixtures` stands in for its usual fixture folder.
    pub fn read(
        catalog: &Catalog,
        binary: &Binary,
        flags: &Settings,
        fixtures: Option<&Path>,
    ) -> Result<Self> {
        let layout = catalog.layout_of(binary);
        let usual = catalog.fixtures_of(binary);
        let fixtures = fixtures.map_or_else(|| Ok(usual.clone()), std::path::absolute)?;
        // Other cases for the same problem are judged as its own are, unless they say otherwise.
        let home = if fixtures.join(SETTINGS_FILE).exists() {
            &fixtures
        } else {
            &usual
        };
        if *home == usual
            && (usual.join(SETTINGS_FILE).exists() || fixtures == usual && usual.exists())
        {
            catalog.ensure_unshared(binary, "fixtures", |layout| &layout.fixtures)?;
        }
        let file = home.join(SETTINGS_FILE);
        let (own, faults) = Settings::read(&file);
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }

        let label = catalog.label(binary);
        let source_of_judge = match (&own.judge, &flags.judge) {
            (Some(_), None) => files::shown(&file),
            _ => format!("the settings of `{label}`"),
        };

        let (mut settings, particular) = (Settings::default(), flags.clone().over(&own));
        for mut layer in layout.defaults.iter().cloned().chain([own, flags.clone()]) {
            let by_url = layer
                .url
                .as_deref()
                .and_then(|url| layout.judges.for_url(url));
            layer.judge = layer.judge.or(by_url.map(|judge| judge.id.clone()));
            settings = layer.over(&settings);
        }
        let mut package = ProblemPackage::in_folder(&fixtures)?;
        if let (None, Some(root)) = (&package, &settings.package) {
            let named = ProblemPackage::named(root, fixtures == usual);
            package = Some(named.with_context(|| format!("cannot read the package of `{label}`"))?);
        }
        if package.is_none() && *home != fixtures {
            package = ProblemPackage::in_folder(home)?;
            package
                .iter_mut()
                .for_each(|package| package.gives_cases = false);
        }
        if package.is_none() {
            package = ProblemPackage::of_another_tool(&catalog.workspace, binary)?;
            if let Some(package) = &mut package {
                package.gives_cases = fixtures == usual;
                // The page counts as one in `problem.toml` would.
                if particular.url.is_none()
                    && let Some(url) = package.url()
                {
                    let judge = layout.judges.for_url(url).map(|judge| judge.id.clone());
                    settings.judge = particular.judge.clone().or(judge).or(settings.judge);
                    settings.url = Some(url.clone());
                }
            }
        }
        let mut companions = Vec::new();
        // A setter's package brings its own tools.
        if package.iter().all(|package| package.listed.is_some()) {
            let members = catalog.workspace.package_of(binary);
            for (role, tool) in [
                (Role::Checker, &mut settings.checker),
                (Role::Interactor, &mut settings.interactor),
                (Role::Scorer, &mut settings.scorer),
            ] {
                if tool.is_none()
                    && let Some(found) = Companion::find(role, binary, members, &usual)
                {
                    *tool = Some(found.tool.clone());
                    companions.push(found);
                }
            }
        }
        let (mut settings, mut exceptions) = match &mut package {
            Some(package) => package.under(&settings, &particular),
            None => (settings, Vec::new()),
        };
        let judge = settings
            .judge
            .as_deref()
            .map(|id| layout.judges.get(id))
            .transpose()
            .context(source_of_judge)?;
        let others = exceptions
            .iter_mut()
            .map(|exception| &mut exception.settings);
        for settings in others.chain([&mut settings]) {
            settings.stack = settings.stack.or(judge.and_then(|judge| judge.stack));
            if settings.compare != Some(Compare::Exact) {
                let of_judge = judge.and_then(|judge| judge.ignore_case);
                settings.ignore_case = settings.ignore_case.or(of_judge);
            }
        }
        Ok(Self {
            companions,
            label,
            binary: binary.clone(),
            judge: judge.map(JudgeProfile::with_possible_editions),
            fixtures,
            settings_file: file,
            settings,
            package,
            exceptions,
        })
    }
}
