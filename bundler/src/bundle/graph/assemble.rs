//! Joins Cargo's metadata and its build messages into a graph.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{
    Artifact, BuildScript, DependencyKind, Metadata, Node, Package, PackageId, Target,
};

use super::report::{Report, is_program};
use super::{Crate, CrateId, Flags, Graph, Origin, Role, ScriptOutput};
use crate::bundle::rustc::Toolchain;
use crate::bundle::syntax::intern;
use crate::workspace::Binary;

pub fn assemble(
    metadata: &Metadata,
    report: &Report,
    binaries: &[&Binary],
    toolchain: &Toolchain,
) -> Result<Graph> {
    let mut builder = Builder {
        metadata,
        report,
        toolchain,
        crates: Vec::new(),
        libraries: BTreeMap::new(),
    };
    let mut checked = BTreeMap::new();
    for binary in binaries {
        let is_it = |artifact: &&Artifact| {
            is_program(&artifact.target) && artifact.target.name == binary.name
        };
        let outcome = match report.artifacts.iter().find(is_it) {
            Some(artifact) => {
                Ok(builder.add(&artifact.package_id, &artifact.target, Some(artifact))?)
            }
            None => Err(report.failure(binary)),
        };
        checked.insert(binary.name.clone(), outcome);
    }
    let primary = checked
        .values()
        .flatten()
        .map(|id| builder.crates[id.0 as usize].package.id.clone());
    let primary: BTreeSet<_> = primary.collect();
    for krate in builder
        .crates
        .iter_mut()
        .filter(|it| primary.contains(&it.package.id))
    {
        krate
            .env
            .insert("CARGO_PRIMARY_PACKAGE".to_owned(), "1".to_owned());
    }
    Ok(Graph {
        crates: builder.crates,
        binaries: checked,
        judge_cfgs: Vec::new(),
        cfgs_on_the_judge: None,
        judge_platform: String::new(),
        flags: Flags::default(),
    })
}

struct Builder<'a> {
    metadata: &'a Metadata,
    report: &'a Report,
    toolchain: &'a Toolchain,
    crates: Vec<Crate>,
    libraries: BTreeMap<&'a PackageId, CrateId>,
}

fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
}

/// The file by which rustc and the macro server load a crate.
fn loadable_file(artifact: &Artifact) -> Option<PathBuf> {
    let mut files = artifact.filenames.iter();
    let macros = files.find(|file| file.extension() == Some(DLL_EXTENSION));
    macros.or(artifact.filenames.first()).map(Into::into)
}

impl<'a> Builder<'a> {
    fn node(&self, id: &PackageId) -> Result<&'a Node> {
        let mut nodes = self
            .metadata
            .resolve
            .iter()
            .flat_map(|resolve| &resolve.nodes);
        nodes
            .find(|node| node.id == *id)
            .with_context(|| format!("Cargo did not resolve {id}"))
    }

    /// A package's library, if it was built or, with `for_other_target`, can be read unbuilt.
    fn library(&mut self, id: &'a PackageId, for_other_target: bool) -> Result<Option<CrateId>> {
        if let Some(&known) = self.libraries.get(id) {
            return Ok(Some(known));
        }
        let targets = &self.metadata[id].targets;
        let Some(target) = targets.iter().find(|target| is_library(target)) else {
            return Ok(None);
        };
        // A library that build scripts use too is also built in full, with other features.
        let artifact = self.report.artifacts.iter().find(|artifact| {
            let has = |extension| {
                artifact
                    .filenames
                    .iter()
                    .any(|file| file.extension() == Some(extension))
            };
            let is_wanted = if target.is_proc_macro() {
                has(DLL_EXTENSION)
            } else {
                !has("rlib")
            };
            artifact.package_id == *id && is_library(&artifact.target) && is_wanted
        });
        let needs_building = target.is_proc_macro() || targets.iter().any(Target::is_custom_build);
        if artifact.is_none() && (!for_other_target || needs_building) {
            return Ok(None);
        }
        let krate = self.add(id, target, artifact)?;
        self.libraries.insert(id, krate);
        Ok(Some(krate))
    }

    fn add(
        &mut self,
        id: &'a PackageId,
        target: &Target,
        artifact: Option<&Artifact>,
    ) -> Result<CrateId> {
        let package = &self.metadata[id];
        let role = match () {
            () if is_program(target) => Role::Binary,
            () if target.is_proc_macro() => Role::ProcMacro,
            () => Role::Library,
        };
        let is_linked = |kind: DependencyKind| {
            kind == DependencyKind::Normal
                || kind == DependencyKind::Development && target.is_example()
        };
        let node = self.node(id)?;
        let mut dependencies = Vec::new();
        if role == Role::Binary
            && let Some(own) = self.library(id, false)?
        {
            dependencies.push((self.crates[own.0 as usize].name, own));
        }
        for edge in node.deps.iter().filter(|_| role != Role::ProcMacro) {
            let mut kinds = edge
                .dep_kinds
                .iter()
                .filter(|info| is_linked(info.kind))
                .peekable();
            if kinds.peek().is_some() {
                let for_other_target =
                    artifact.is_none() || kinds.all(|info| info.target.is_some());
                dependencies.extend(
                    self.library(&edge.pkg, for_other_target)?
                        .map(|found| (intern(&edge.name), found)),
                );
            }
        }
        let declared = package
            .dependencies
            .iter()
            .filter(|declared| is_linked(declared.kind) && declared.target.is_some());
        let names = declared.map(|declared| {
            intern(
                &declared
                    .rename
                    .as_ref()
                    .unwrap_or(&declared.name)
                    .replace('-', "_"),
            )
        });
        let absent = names
            .filter(|name| dependencies.iter().all(|(known, _)| known != name))
            .collect();

        let origin = match &package.source {
            None => Origin::Local,
            Some(source) if source.repr.starts_with("git+") => Origin::Git,
            Some(_) => Origin::Registry,
        };
        let folder = package
            .manifest_path
            .parent()
            .context("a manifest has no folder")?;
        let script = self.script(id, artifact);
        self.crates.push(Crate {
            name: intern(&target.name.replace('-', "_")),
            package: package.clone(),
            role,
            origin,
            root_file: target.src_path.clone().into(),
            edition: target.edition.as_str().parse()?,
            features: artifact.map_or_else(
                || node.features.iter().map(ToString::to_string).collect(),
                |artifact| artifact.features.iter().cloned().collect(),
            ),
            script: (script.map(|run| script_output(run, self.report))).unwrap_or_default(),
            env: variables(self.metadata, package, target, script, self.toolchain),
            working_dir: if origin == Origin::Local {
                self.metadata.workspace_root.clone().into()
            } else {
                folder.into()
            },
            dependencies,
            absent,
            artifact: artifact.and_then(loadable_file),
            dep_info: artifact.and_then(|it| self.report.dep_info(it)).cloned(),
            overflow_checks: artifact.is_some_and(|artifact| artifact.profile.overflow_checks),
            debug_assertions: artifact.is_some_and(|artifact| artifact.profile.debug_assertions),
        });
        Ok(CrateId(self.crates.len() as u32 - 1))
    }

    /// The run of the package's build script. A package that is also built for the host has two:
    /// either they are in different targets' folders, or they differ only in the files they made.
    fn script(&self, id: &PackageId, artifact: Option<&Artifact>) -> Option<&'a BuildScript> {
        let mut runs: Vec<_> = self
            .report
            .scripts
            .iter()
            .filter(|script| script.package_id == *id)
            .collect();
        if let Some(artifact) = artifact.filter(|_| runs.len() > 1)
            && let Some(file) = artifact.filenames.first()
        {
            let read_from = (self.report.dep_info(artifact)).and_then(|it| it.env.get("OUT_DIR"));
            runs.sort_by_key(|run| {
                let shared_folders = run
                    .out_dir
                    .iter()
                    .zip(file)
                    .take_while(|(one, other)| one == other)
                    .count();
                (
                    read_from.is_some_and(|folder| run.out_dir == *folder),
                    shared_folders,
                )
            });
        }
        runs.pop()
    }
}

fn script_output(script: &BuildScript, report: &Report) -> ScriptOutput {
    let name_of = |cfg: &str| {
        cfg.split('=')
            .next()
            .unwrap_or(cfg)
            .trim()
            .trim_start_matches("r#")
            .to_owned()
    };
    let mut cfg_names: BTreeSet<String> = script.cfgs.iter().map(|cfg| name_of(cfg)).collect();
    cfg_names.extend(
        report
            .log(script)
            .iter()
            .flat_map(|log| log.declared_cfgs.clone()),
    );
    cfg_names.remove("feature");
    ScriptOutput {
        cfgs: script.cfgs.clone(),
        cfg_names,
        has_link_arguments: report.log(script).is_some_and(|log| log.has_link_arguments),
        native_libraries: script.linked_libs.iter().map(ToString::to_string).collect(),
    }
}

/// The variables that Cargo sets when it compiles `target`.
fn variables(
    metadata: &Metadata,
    package: &Package,
    target: &Target,
    script: Option<&BuildScript>,
    toolchain: &Toolchain,
) -> BTreeMap<String, String> {
    fn text(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let version = &package.version;
    let fixed = [
        (
            "CARGO",
            std::env::var("CARGO")
                .unwrap_or_else(|_| toolchain.sysroot.join("bin/cargo").display().to_string()),
        ),
        ("CARGO_CRATE_NAME", target.name.replace('-', "_")),
        ("CARGO_MANIFEST_DIR", text(package.manifest_path.parent())),
        ("CARGO_MANIFEST_PATH", package.manifest_path.to_string()),
        ("CARGO_PKG_AUTHORS", package.authors.join(":")),
        ("CARGO_PKG_DESCRIPTION", text(package.description.as_ref())),
        ("CARGO_PKG_HOMEPAGE", text(package.homepage.as_ref())),
        ("CARGO_PKG_LICENSE", text(package.license.as_ref())),
        (
            "CARGO_PKG_LICENSE_FILE",
            text(package.license_file.as_ref()),
        ),
        ("CARGO_PKG_NAME", package.name.to_string()),
        ("CARGO_PKG_README", text(package.readme.as_ref())),
        ("CARGO_PKG_REPOSITORY", text(package.repository.as_ref())),
        (
            "CARGO_PKG_RUST_VERSION",
            text(rust_version(package, metadata)),
        ),
        ("CARGO_PKG_VERSION", version.to_string()),
        ("CARGO_PKG_VERSION_MAJOR", version.major.to_string()),
        ("CARGO_PKG_VERSION_MINOR", version.minor.to_string()),
        ("CARGO_PKG_VERSION_PATCH", version.patch.to_string()),
        ("CARGO_PKG_VERSION_PRE", version.pre.to_string()),
    ];
    let mut env: BTreeMap<_, _> = fixed
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect();
    if is_program(target) {
        env.insert("CARGO_BIN_NAME".to_owned(), target.name.clone());
    }
    if let Some(script) = script {
        env.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
        env.extend(script.env.iter().cloned());
    }
    env
}

/// As the project has written it, since `cargo metadata` is read as `1.70.0` for `1.70`.
fn rust_version(package: &Package, metadata: &Metadata) -> Option<String> {
    let version = package.rust_version.as_ref()?;
    let written = |manifest: &Utf8Path, keys: &[&str]| {
        let whole: toml::Value = toml::from_str(&std::fs::read_to_string(manifest).ok()?).ok()?;
        let value = keys.iter().try_fold(&whole, |table, key| table.get(key))?;
        Some(value.as_str()?.to_owned())
    };
    let own = || {
        written(&package.manifest_path, &["package", "rust-version"]).or_else(|| {
            written(
                &metadata.workspace_root.join("Cargo.toml"),
                &["workspace", "package", "rust-version"],
            )
        })
    };
    Some(
        package
            .source
            .is_none()
            .then(own)
            .flatten()
            .unwrap_or_else(|| version.to_string()),
    )
}
