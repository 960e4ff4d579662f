//! Has rustc check one crate again as Cargo did, with lints of our choosing.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

use crate::bundle::graph::{Crate, DepInfo, Graph, Origin, Role};
use crate::bundle::rustc::{Toolchain, diagnostics};
use crate::support::store::{Cache, Stamp, digest};

pub struct Recheck<'r> {
    graph: &'r Graph,
    krate: &'r Crate,
    toolchain: &'r Toolchain,
    lints: Vec<&'static str>,
    /// The cfgs that the judge may set and the crate has code for, which Cargo's check does not see.
    switches: Vec<&'r String>,
    /// Differs whenever the answer could.
    pub key: String,
}

impl<'r> Recheck<'r> {
    pub fn new(
        graph: &'r Graph,
        krate: &'r Crate,
        toolchain: &'r Toolchain,
        lints: Vec<&'static str>,
    ) -> Self {
        let files = DepInfo::of(krate).files;
        let sources: Vec<_> = files.iter().map(|file| std::fs::read(file).ok()).collect();
        let is_named = |cfg: &&String| {
            let mut texts = sources
                .iter()
                .flatten()
                .filter_map(|bytes| str::from_utf8(bytes).ok());
            texts.any(|text| text.contains(cfg.as_str()))
        };
        let possible = graph
            .cfgs_on_the_judge
            .as_ref()
            .unwrap_or(&graph.judge_cfgs);
        let mut recheck = Self {
            graph,
            krate,
            toolchain,
            lints,
            switches: possible.iter().filter(is_named).collect(),
            key: String::new(),
        };
        // Cargo rewrites a library whenever its sources, flags or dependencies change.
        let libraries = (krate.dependencies.iter()).flat_map(|&(_, id)| &graph[id].artifact);
        let stamps: Vec<_> = libraries.map(|library| Stamp::of(library)).collect();
        let command = format!("{:?}", recheck.command());
        recheck.key = digest((
            command,
            stamps,
            sources,
            &toolchain.version,
            recheck.settings(),
        ));
        recheck
    }

    pub fn has_switches(&self) -> bool {
        !self.switches.is_empty()
    }

    /// Whether [`Self::key`] covers all that is read. Cargo does not list the files that only the
    /// judge compiles.
    pub fn has_all_sources(&self) -> bool {
        self.switches.is_empty() || self.krate.origin != Origin::Local
    }

    /// The ways in which the judge may set the switches. With no judge named, any may be the only one.
    fn settings(&self) -> Vec<&[&String]> {
        match self.graph.cfgs_on_the_judge {
            Some(_) => vec![&self.switches],
            None => std::iter::once(&[][..])
                .chain(self.switches.chunks(1))
                .collect(),
        }
    }

    /// What rustc says under each setting of the switches.
    pub fn run(&self, cache: &Cache) -> Result<Vec<Vec<Diagnostic>>> {
        let scratch = cache.scratch()?;
        let check = |switches: &[&String]| {
            let mut rustc = self.command();
            rustc.args(switches.iter().map(|cfg| format!("--cfg={cfg}")));
            let output = rustc.arg("--out-dir").arg(scratch.path()).output();
            let output = output.context("cannot run rustc")?;
            let found = diagnostics(&output.stderr);
            let texts = found.iter().filter_map(|it| it.rendered.as_deref());
            ensure!(output.status.success(), "{}", texts.collect::<String>());
            Ok(found)
        };
        // A setting may need dependencies that were built with it too.
        let each = self
            .settings()
            .into_iter()
            .map(|switches| match check(switches) {
                Err(_) if !switches.is_empty() => check(&[]),
                outcome => outcome,
            });
        each.collect()
    }

    fn command(&self) -> Command {
        let Self {
            graph,
            krate,
            toolchain,
            ..
        } = *self;
        let mut rustc = Command::new(&toolchain.rustc);
        rustc
            .current_dir(&krate.working_dir)
            .envs(DepInfo::of(krate).env)
            .envs(&krate.env)
            .arg(&krate.root_file);
        rustc.args([
            "--emit=metadata",
            "--error-format=json",
            "--cap-lints=allow",
            "-Copt-level=3",
            "--crate-name",
            krate.name,
        ]);
        rustc.arg(format!("--edition={}", krate.edition));
        rustc.args(krate.debug_assertions.then_some("-Cdebug-assertions"));
        rustc.args(graph.flags.arguments());
        rustc.arg(if krate.role == Role::Binary {
            "--crate-type=bin"
        } else {
            "--crate-type=lib"
        });
        rustc.args(
            krate
                .features
                .iter()
                .map(|feature| format!("--cfg=feature={feature:?}")),
        );
        rustc.args(krate.script.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        for &(name, dependency) in &krate.dependencies {
            rustc.args(
                graph[dependency]
                    .artifact
                    .iter()
                    .map(|artifact| format!("--extern={name}={}", artifact.display())),
            );
        }
        let (mut folders, mut pending) = (Vec::new(), vec![krate]);
        let mut seen = FxHashSet::default();
        while let Some(dependent) = pending.pop() {
            let new = dependent
                .dependencies
                .iter()
                .filter(|(_, id)| seen.insert(*id));
            for dependency in new.map(|&(_, id)| &graph[id]) {
                folders.extend(dependency.artifact.as_deref().and_then(Path::parent));
                pending.push(dependency);
            }
        }
        folders.sort_unstable();
        folders.dedup();
        rustc.args(
            folders
                .iter()
                .map(|folder| format!("-Ldependency={}", folder.display())),
        );
        rustc.args(self.lints.iter().map(|lint| format!("--force-warn={lint}")));
        rustc
    }
}
