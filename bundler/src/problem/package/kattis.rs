//! The Kattis (ICPC) format, in its legacy and its 2025-09 version. Their keys do not clash, so
//! one reader takes both.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::kattis_flags::Validator;
use super::yaml::Document;
use super::{ProblemPackage, kattis_flags, quantity};
use crate::problem::{Goal, Protocol, Settings};
use crate::support::files::{self, entries, shown};
use crate::support::{MemorySize, Stack, TimeLimit};

const USUAL_MEMORY: MemorySize = MemorySize(2048 << 20);
const USUAL_PASSES: Option<NonZeroUsize> = NonZeroUsize::new(2);
const KNOWN_VERSIONS: [&str; 5] = [
    "legacy",
    "legacy-icpc",
    "2023-07-draft",
    "2023-07",
    "2025-09",
];
const KNOWN_TYPES: [&str; 7] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "default",
    "custom",
    "score",
];

pub(super) fn read(package: &mut ProblemPackage, file: &Path, text: &str) -> Result<()> {
    let yaml = Document::parse(file, text)?;
    let plain = |text: &str| Ok(text.to_owned());
    let version = yaml.value("problem_format_version", plain)?;
    if let Some(version) = version
        .as_ref()
        .filter(|version| !KNOWN_VERSIONS.contains(&version.as_str()))
    {
        package.refuse(
            file,
            &format!("version {version:?} of the format is not known"),
        );
    }
    let mut kinds = yaml.words("type")?.unwrap_or_default();
    kinds.extend(yaml.words("validation")?.unwrap_or_default());
    for kind in kinds
        .iter()
        .filter(|kind| !KNOWN_TYPES.contains(&kind.as_str()))
    {
        package.refuse(file, &format!("{kind:?} problems are not supported"));
    }
    let is = |kind| kinds.iter().any(|own| own == kind);
    let is_legacy = version.is_none_or(|version| version.starts_with("legacy"));
    let has_points = is("scoring") && !is_legacy;

    let passes = yaml.value("limits.validation_passes", |text| Ok(text.parse()?))?;
    package.settings = Settings {
        title: ["name", "name.en"]
            .iter()
            .find_map(|key| yaml.value(key, plain).ok()?),
        time_limit: time_limit(&yaml, &package.root)?,
        memory_limit: yaml
            .value("limits.memory", |text| quantity(text, "MiB"))?
            .or(Some(USUAL_MEMORY)),
        output_limit: yaml.value("limits.output", |text| quantity(text, "MiB"))?,
        max_bytes: yaml.value("limits.code", |text| quantity(text, "KiB"))?,
        stack: Some(Stack::Unlimited),
        interactive: is("interactive").then_some(true),
        passes: passes.or(USUAL_PASSES).filter(|_| is("multi-pass")),
        score: (is("score") || has_points)
            .then(|| goal(&yaml))
            .transpose()?,
        ..Settings::default()
    };
    let rules = &mut package.settings.from_package;
    rules.lacks_time_limit = package.settings.time_limit.is_none();
    // As with `score_multiplier.txt`, a case's score is its part of full credit.
    rules.points = has_points.then_some(1.0);
    if package.settings.score.is_some() {
        package.warn(
            file,
            "the total is the sum of the cases' scores; groups are not weighed",
        );
    }

    let is_custom = is("custom") || is("interactive") || is("multi-pass");
    let usual = package.root.join(if is_legacy {
        "output_validators"
    } else {
        "output_validator"
    });
    let source = validator(package, is_custom || !is_legacy).or(is_custom.then_some(usual));
    if let Some(source) = &source {
        match is("interactive") {
            true => package.settings.interactor = package.tool("interactor", source, Vec::new()),
            false => package.settings.checker = package.tool("checker", source, Vec::new()),
        }
        package.settings.protocol = Some(Protocol::Kattis);
    }
    let validator = match (&source, is_legacy) {
        (Some(_), _) => Validator::Own,
        (None, true) => Validator::LegacyDefault,
        (None, false) => Validator::Default,
    };
    kattis_flags::read(package, &yaml, validator)?;
    refuse_the_rest(package, file, &yaml, source.as_deref());
    Ok(())
}

/// The legacy format has no key for it, so its tools keep it in a file beside `problem.yaml`.
fn time_limit(yaml: &Document, root: &Path) -> Result<Option<TimeLimit>> {
    if let Some(limit) = yaml.value("limits.time_limit", |text| quantity(text, "s"))? {
        return Ok(Some(limit));
    }
    let (plain, ini) = (root.join(".timelimit"), root.join("domjudge-problem.ini"));
    if let Some(text) = files::read_text(&plain)? {
        return quantity(text.trim(), "s")
            .with_context(|| shown(&plain))
            .map(Some);
    }
    let text = files::read_text(&ini)?.unwrap_or_default();
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let limit = pairs.find(|(key, _)| key.trim() == "timelimit");
    let limit = limit.map(|(_, value)| quantity(value.trim().trim_matches(['\'', '"']), "s"));
    limit
        .transpose()
        .with_context(|| format!("{}, `timelimit`", shown(&ini)))
}

fn goal(yaml: &Document) -> Result<Goal> {
    let goal = yaml.value("scoring.objective", str::parse)?;
    Ok(goal
        .or(yaml.value("grading.objective", str::parse)?)
        .unwrap_or(Goal::Max))
}

fn refuse_the_rest(
    package: &mut ProblemPackage,
    file: &Path,
    yaml: &Document,
    validator: Option<&Path>,
) {
    let has = |path: &str| !entries(&package.root.join(path)).is_empty();
    let flags = package.groups.iter().flat_map(|group| &group.flags);
    let sources = validator
        .into_iter()
        .flat_map(|path| entries(path).into_iter().chain([path.into()]));
    let texts = sources.filter_map(|source| files::read_text(&source).ok()?);
    let uses_constants = yaml.has("constants")
        && (flags.cloned().chain(texts)).any(|text| names_a_constant(&text, yaml));
    let unsupported = [
        (uses_constants, "`constants` in a validator or its flags"),
        (
            has("include/rust") || has("include/default"),
            "files of include/, which join the submission,",
        ),
        (has("static_validator"), "static validators"),
    ];
    if let Some((_, what)) = unsupported.iter().find(|(applies, _)| *applies) {
        package.refuse(file, &format!("{what} are not supported"));
    }
}

/// Whether `text` has `{{name}}` or `{{name.variant}}` for one of the problem's constants.
fn names_a_constant(text: &str, yaml: &Document) -> bool {
    let mut names = (text.split("{{").skip(1)).filter_map(|rest| rest.split(['}', '.']).next());
    names.any(|name| yaml.has(&format!("constants.{name}")))
}

/// The file or folder of the package's own validator. A legacy one counts only if it is asked for.
fn validator(package: &mut ProblemPackage, takes_legacy_folder: bool) -> Option<PathBuf> {
    let single = package.root.join("output_validator");
    if !entries(&single).is_empty() {
        return Some(single);
    }
    let several = package.root.join("output_validators");
    let mut programs = entries(&several);
    programs.retain(|path| {
        path.extension()
            .is_none_or(|end| !["h", "hpp", "md"].iter().any(|other| end == *other))
    });
    let first = programs.first().filter(|_| takes_legacy_folder)?;
    if programs.len() > 1 {
        let role = package
            .settings
            .interactive
            .map_or("checker", |_| "interactor");
        package.lack_tool(
            role,
            &several,
            "is several programs, and only one can be run",
        );
    }
    Some(first.clone())
}
