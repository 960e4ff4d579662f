//! The crates that go into a package's binaries, exactly as Cargo builds them.

mod assemble;
mod dep_info;
mod flags;
mod preinstalled;
mod report;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use cargo_metadata::{DependencyKind, Package};
pub use dep_info::DepInfo;
pub use flags::Flags;
pub use preinstalled::{left_to, passed_over};
pub use report::Report;
pub use survey::{Resolution, Survey};

use crate::bundle::syntax::{CrateId, Symbol};
use crate::support::Edition;

/// The cfgs by which the known judges announce themselves.
const JUDGE_CFGS: [&str; 2] = ["ONLINE_JUDGE", "atcoder"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Binary,
    Library,
    ProcMacro,
    /// The judge has it, so the bundle only names it.
    Preinstalled,
}

/// Where a package comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Local,
    Git,
    Registry,
}

#[derive(Debug)]
pub struct Crate {
    /// The name in Rust code, unless a dependent renames it.
    pub name: Symbol,
    pub package: Package,
    pub role: Role,
    pub origin: Origin,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    pub script: ScriptOutput,
    /// The variables that Cargo and the build script give the compiler.
    pub env: BTreeMap<String, String>,
    /// Where Cargo runs the compiler.
    pub working_dir: PathBuf,
    /// Each dependency, under the name that this crate knows it by.
    pub dependencies: Vec<(Symbol, CrateId)>,
    /// Dependencies for other targets, whose code Cargo has not provided.
    pub absent: Vec<Symbol>,
    /// What `cargo check` made of it; `None` for a crate that only the judge's target needs.
    pub artifact: Option<PathBuf>,
    /// As rustc wrote it; see [`DepInfo::of`].
    pub dep_info: Option<DepInfo>,
    pub overflow_checks: bool,
    pub debug_assertions: bool,
}

/// What a package's build script asked for.
#[derive(Clone, Debug, Default)]
pub struct ScriptOutput {
    /// As passed to `--cfg`.
    pub cfgs: Vec<String>,
    /// The names of the cfgs that it sets or declares.
    pub cfg_names: BTreeSet<String>,
    pub native_libraries: Vec<String>,
    pub has_link_arguments: bool,
}

#[derive(Debug, Default)]
pub struct Graph {
    crates: Vec<Crate>,
    /// Each binary's crate, or the compiler's errors if it does not build.
    binaries: BTreeMap<String, Result<CrateId, String>>,
    /// Cfgs that some judge sets.
    pub judge_cfgs: Vec<String>,
    /// Those of them that this bundle's judge does, if one is named.
    pub cfgs_on_the_judge: Option<Vec<String>>,
    /// The judge's target and flags, in which any platform or feature that it turns on is named.
    pub judge_platform: String,
    pub flags: Flags,
}

/// The folders of the project, of its dependencies and of the user, which no bundle should name.
pub struct LocalPaths(BTreeSet<String>);

impl LocalPaths {
    pub fn are_in(&self, text: &str) -> bool {
        self.0.iter().any(|folder| text.contains(folder))
    }
}

impl Graph {
    pub fn new(survey: &Survey<'_>, resolution: &Resolution, report: &Report) -> Result<Self> {
        let Survey {
            binaries,
            judge,
            toolchain,
            ..
        } = *survey;
        let mut graph = assemble::assemble(&resolution.metadata, report, binaries, toolchain)?;
        graph.flags = Flags::new(survey);
        graph.judge_cfgs = JUDGE_CFGS.map(String::from).into();
        if let Some(judge) = judge {
            graph.judge_cfgs.extend(judge.cfgs.iter().cloned());
            graph.cfgs_on_the_judge = Some(judge.cfgs.clone());
            graph.judge_platform = judge.target.iter().chain(&judge.flags).cloned().collect();
            preinstalled::mark(&mut graph, judge);
        }
        Ok(graph)
    }

    #[cfg(test)]
    pub fn of(crates: Vec<Crate>) -> Self {
        Self {
            crates,
            judge_cfgs: JUDGE_CFGS.map(String::from).into(),
            ..Self::default()
        }
    }

    pub fn binary(&self, name: &str) -> Result<CrateId> {
        let found = self
            .binaries
            .get(name)
            .ok_or_else(|| anyhow!("Cargo did not check `{name}`"))?;
        found
            .clone()
            .map_err(|errors| anyhow!("`{name}` does not compile\n{errors}"))
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.crates.len() as u32).map(CrateId)
    }

    pub fn local_paths(&self) -> LocalPaths {
        let of_crates = self.crates.iter().flat_map(|krate| {
            let out = krate.env.get("OUT_DIR").map(Path::new);
            [&krate.working_dir, krate.folder()].into_iter().chain(out)
        });
        let home = std::env::home_dir();
        let folders = of_crates.chain(home.as_deref());
        let named = folders.filter(|folder| folder.is_absolute() && folder.parent().is_some());
        LocalPaths(named.map(|folder| folder.display().to_string()).collect())
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.crates.iter().any(|krate| krate.role == role)
    }

    /// Whether `root` depends on a crate of procedural macros, perhaps through others.
    pub fn may_call_procedural(&self, root: CrateId) -> bool {
        let crates = self.closure(root).into_iter();
        let mut dependencies = crates.flat_map(|krate| &self[krate].dependencies);
        dependencies.any(|&(_, id)| self[id].role == Role::ProcMacro)
    }

    /// `root` and the crates whose code may be bundled with it, nearest first.
    pub fn closure(&self, root: CrateId) -> Vec<CrateId> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&krate) = found.get(next) {
            for &(_, dependency) in &self[krate].dependencies {
                if self[dependency].role == Role::Library && !found.contains(&dependency) {
                    found.push(dependency);
                }
            }
            next += 1;
        }
        found
    }
}

impl Index<CrateId> for Graph {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id.0 as usize]
    }
}

impl Crate {
    pub fn dependency(&self, name: &str) -> Option<CrateId> {
        self.dependencies
            .iter()
            .find(|(own, _)| *own == name)
            .map(|&(_, id)| id)
    }

    pub fn folder(&self) -> &Path {
        let manifest = self.package.manifest_path.as_std_path();
        manifest.parent().unwrap_or(manifest)
    }

    /// The files of its path dependencies, which the graph lacks for a crate of procedural macros.
    pub fn sources_of_helpers(&self) -> impl Iterator<Item = PathBuf> {
        let helpers = self
            .package
            .dependencies
            .iter()
            .filter(|it| it.kind == DependencyKind::Normal);
        let folders = helpers.filter_map(|helper| helper.path.as_ref());
        let patterns =
            folders.map(|folder| glob::Pattern::escape(folder.as_str()) + "/src/**/*.rs");
        patterns
            .filter_map(|pattern| glob::glob(&pattern).ok())
            .flatten()
            .flatten()
    }

    /// [`Self::display`], but with nothing of where the project is on this machine.
    pub fn public(&self, file: &Path) -> String {
        if file.is_relative() || file.starts_with(&self.working_dir) {
            return self.display(file);
        }
        let own = file.strip_prefix(self.folder()).ok();
        let own = own
            .or_else(|| file.file_name().map(Path::new))
            .unwrap_or(Path::new(""));
        Path::new(self.package.name.as_str())
            .join(own)
            .display()
            .to_string()
    }

    /// A file of this crate as a user would name it: from the workspace, or from its package.
    pub fn display(&self, file: &Path) -> String {
        let shown = match file.strip_prefix(&self.working_dir) {
            Ok(relative) if self.origin == Origin::Local => relative.to_owned(),
            Ok(relative) => {
                Path::new(&format!("{}-{}", self.package.name, self.package.version)).join(relative)
            }
            Err(_) => file.to_owned(),
        };
        shown.display().to_string()
    }
}
