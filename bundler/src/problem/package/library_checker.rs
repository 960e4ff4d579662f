//! A problem in a checkout of Library Checker's problems.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use super::{ProblemPackage, quantity};
use crate::problem::{Protocol, Settings};
use crate::support::files::{entries, shown};
use crate::support::{MemorySize, Stack};

/// The judge gives every problem the same.
const MEMORY: MemorySize = MemorySize(1 << 30);
const GENERATOR: &str = "generate.py";

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    /// In seconds.
    timelimit: Option<Spanned<f64>>,
    #[serde(default)]
    tests: Vec<Tests>,
}

/// The cases of one generator.
#[derive(Deserialize)]
struct Tests {
    #[serde(default)]
    number: u16,
}

pub(super) fn read(package: &mut ProblemPackage, file: &Path, text: &str) -> Result<()> {
    let info: Info = toml::from_str(text).with_context(|| shown(file))?;
    let time_limit = info.timelimit.map(|limit| {
        let line = text[..limit.span().start].matches('\n').count() + 1;
        quantity(&limit.get_ref().to_string(), "s")
            .with_context(|| format!("{}:{line}", shown(file)))
    });
    let root = package.root.clone();
    let real = dunce::canonicalize(&root).unwrap_or_else(|_| root.clone());
    let has = |name| real.ancestors().find(|folder| folder.join(name).exists());
    let headers = has("common/testlib.h")
        .or_else(|| has(GENERATOR))
        .map(|checkout| checkout.join("common"));
    package.settings = Settings {
        title: info.title,
        time_limit: time_limit.transpose()?,
        memory_limit: Some(MEMORY),
        stack: Some(Stack::Unlimited),
        checker: package.tool(
            "checker",
            &root.join("checker.cpp"),
            Vec::from_iter(headers),
        ),
        protocol: Some(Protocol::Testlib),
        ..Settings::default()
    };

    let script = has(GENERATOR).map_or(GENERATOR.into(), |checkout| {
        shown(&checkout.join(GENERATOR))
    });
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let command = shlex::try_join(["python3", &script, "-p", &name])?;
    let generated = entries(&root.join("in"))
        .len()
        .min(entries(&root.join("out")).len());
    let listed: usize = info
        .tests
        .iter()
        .map(|tests| usize::from(tests.number))
        .sum();
    if generated == 0 {
        package.unready = Some(format!(
            "the cases of {} are not generated yet; run `{command}`",
            shown(&root)
        ));
    } else if generated < listed {
        package.unready = Some(format!(
            "only {generated} of the {listed} cases of {} are generated; run `{command}`",
            shown(&root)
        ));
    }
    Ok(())
}
