//! Polygon's packages, as Codeforces uses them.

mod testsets;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::{Document, Node};

use super::ProblemPackage;
use crate::problem::{FileName, Protocol, Settings, Tool};
use crate::support::Stack;
use crate::support::files::shown;

/// What Polygon and Codeforces link a solution with.
const STACK: Stack = Stack::Bytes(256 << 20);

pub(super) fn read(package: &mut ProblemPackage, file: &Path, text: &str) -> Result<()> {
    let document = Document::parse(text).map_err(|error| match error {
        // These are found at the end of the text, and have no position of their own.
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            anyhow!("{}:{}: {error}", shown(file), text.lines().count().max(1))
        }
        _ => anyhow!("{}:{}: {error}", shown(file), error.pos().row),
    })?;
    let place = |node: Node<'_, '_>| {
        let line = document.text_pos_at(node.range().start).row;
        format!("{}:{line}, <{}>", shown(file), node.tag_name().name())
    };
    let problem = document.root_element();
    let judging = child(problem, "judging")
        .with_context(|| format!("{}: there is no <judging>", place(problem)))?;
    let testsets: Vec<_> = judging
        .children()
        .filter(|node| node.has_tag_name("testset"))
        .collect();
    let testset = testsets
        .iter()
        .find(|node| node.attribute("name") == Some("tests"));
    let testset = *(testset.or(testsets.first()))
        .with_context(|| format!("{}: there is no <testset>", place(judging)))?;

    let named_file = |attribute| -> Result<Option<FileName>> {
        let name = judging.attribute(attribute).map(str::trim);
        let name = name.filter(|name| !["", "stdin", "stdout"].contains(name));
        name.map(str::parse)
            .transpose()
            .with_context(|| place(judging))
    };
    let passes = judging
        .attribute("run-count")
        .map(str::parse::<NonZeroUsize>)
        .transpose();
    let names = child(problem, "names")
        .into_iter()
        .flat_map(|names| names.children());
    let name = names
        .filter(Node::is_element)
        .min_by_key(|name| name.attribute("language") != Some("english"));
    package.settings = Settings {
        title: name
            .and_then(|name| name.attribute("value"))
            .map(String::from),
        input_file: named_file("input-file")?,
        output_file: named_file("output-file")?,
        passes: passes
            .with_context(|| format!("{}: `run-count`", place(judging)))?
            .filter(|count| count.get() > 1),
        stack: Some(STACK),
        protocol: Some(Protocol::Testlib),
        ..testsets::limits(testset, place)?
    };

    let asset = |name| child(child(problem, "assets")?, name);
    if let Some(interactor) = asset("interactor") {
        package.settings.interactive = Some(true);
        package.settings.interactor =
            tool(package, interactor).with_context(|| place(interactor))?;
        let runs = child(interactor, "runs")
            .into_iter()
            .flat_map(|runs| runs.children());
        let number = |run| content(run).parse().with_context(|| place(run));
        let mut runs: Vec<_> = runs
            .filter(Node::is_element)
            .map(number)
            .collect::<Result<_>>()?;
        runs.push(1);
        package.settings.from_package.dialogues = Some(runs);
    }
    if let Some(checker) = asset("checker") {
        // After an interactor, a checker reads that one's file and not the solution's output.
        let stock = checker
            .attribute("name")
            .filter(|_| asset("interactor").is_none());
        match stock.and_then(stock_comparison) {
            Some(comparison) => package.settings = comparison.over(&package.settings),
            None => {
                package.settings.checker = tool(package, checker).with_context(|| place(checker))?
            }
        }
    }

    for other in testsets {
        testsets::read(package, other, other == testset, place)?;
    }
    if package.settings.score.is_none() {
        let groups = package.groups.iter_mut();
        groups.for_each(|group| group.rules.from_package.points = None);
    }
    let has = |name, value: fn(&str) -> bool| {
        (problem.descendants()).any(|node| node.attribute(name).is_some_and(value))
    };
    if has("points-policy", |policy| policy == "complete-group") {
        package.warn(
            file,
            "the total is the sum of the tests' points; groups are not weighed",
        );
    }
    if has("for-types", |_| true) {
        package.refuse(
            file,
            "graders, which join the submission, are not supported",
        );
    }
    Ok(())
}

fn child<'a, 'input>(parent: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    parent.children().find(|node| node.has_tag_name(name))
}

/// An element's text, also where a comment precedes it.
fn content<'a>(element: Node<'a, '_>) -> &'a str {
    let texts = element
        .children()
        .filter(Node::is_text)
        .filter_map(|node| node.text());
    texts
        .map(str::trim)
        .find(|text| !text.is_empty())
        .unwrap_or_default()
}

fn tool(package: &mut ProblemPackage, asset: Node<'_, '_>) -> Result<Option<Tool>> {
    let path = child(asset, "source").and_then(|source| source.attribute("path"));
    let path = path
        .or(asset.attribute("name"))
        .context("it has no <source> with a `path`")?;
    ensure!(
        Path::new(path).is_relative(),
        "{path:?} is not a path inside the package"
    );
    let (source, headers) = (package.root.join(path), package.root.join("files"));
    Ok(package.tool(asset.tag_name().name(), &source, vec![headers]))
}

/// The comparison that does what one of testlib's own checkers does, with no compiler.
fn stock_comparison(name: &str) -> Option<Settings> {
    let (ignore_case, tolerance) = match name.strip_prefix("std::")?.strip_suffix(".cpp")? {
        "wcmp" | "ncmp" | "hcmp" => (false, None),
        "yesno" | "nyesno" => (true, None),
        "rcmp4" => (false, Some("1e-4")),
        "rcmp6" => (false, Some("1e-6")),
        "rcmp9" => (false, Some("1e-9")),
        _ => return None,
    };
    Some(Settings {
        ignore_case: Some(ignore_case),
        tolerance: tolerance.and_then(|error| error.parse().ok()),
        ..Settings::default()
    })
}
