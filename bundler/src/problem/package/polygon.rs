//! Polygon's packages, as Codeforces uses them.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::{Document, Node};

use super::{ProblemPackage, quantity};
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

    let (time, memory) = (child(testset, "time-limit"), child(testset, "memory-limit"));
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
        time_limit: time
            .map(|node| quantity(content(node), "ms").with_context(|| place(node)))
            .transpose()?,
        memory_limit: memory
            .map(|node| quantity(content(node), "B").with_context(|| place(node)))
            .transpose()?,
        input_file: named_file("input-file")?,
        output_file: named_file("output-file")?,
        passes: passes
            .with_context(|| format!("{}: `run-count`", place(judging)))?
            .filter(|count| count.get() > 1),
        stack: Some(STACK),
        protocol: Some(Protocol::Testlib),
        ..Settings::default()
    };

    let asset = |name| child(child(problem, "assets")?, name);
    if let Some(interactor) = asset("interactor") {
        package.settings.interactive = Some(true);
        package.settings.interactor =
            tool(package, interactor).with_context(|| place(interactor))?;
        let runs =
            child(interactor, "runs").map(|runs| runs.children().filter(Node::is_element).count());
        if runs.is_some_and(|runs| runs < package.settings.passes.map_or(1, NonZeroUsize::get)) {
            package.warn(
                file,
                "the interactor takes part in every run, although <runs> leaves one out",
            );
        }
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

    let limits =
        |testset| ["time-limit", "memory-limit"].map(|name| child(testset, name).map(content));
    let has = |attribute| {
        problem
            .descendants()
            .any(|node| node.has_attribute(attribute))
    };
    let ignored = [
        (
            testsets
                .iter()
                .any(|other| limits(*other) != limits(testset)),
            "all test sets get the limits of the main one",
        ),
        (
            has("points"),
            "each case is judged alone, and the points of tests and groups are not added up",
        ),
        (
            has("for-types"),
            "the graders are not added to the submission",
        ),
    ];
    for (_, message) in ignored.iter().filter(|(applies, _)| *applies) {
        package.warn(file, message);
    }
    count_tests(package, file, testset);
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

/// A package may come without its generated tests and without any answers.
fn count_tests(package: &mut ProblemPackage, file: &Path, testset: Node<'_, '_>) {
    let text = |name| child(testset, name).map(content);
    let (Some(Ok(count)), Some(inputs), Some(answers)) = (
        text("test-count").map(str::parse::<u16>),
        text("input-path-pattern"),
        text("answer-path-pattern"),
    ) else {
        return;
    };
    let exists = |pattern: &str, number: u16| {
        let (start, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
        let (width, end) = rest.split_once('d').unwrap_or((rest, ""));
        let width = width.parse::<u8>().map_or(0, usize::from);
        package
            .root
            .join(format!("{start}{number:0width$}{end}"))
            .exists()
    };
    let is_missing = |&number: &u16| !exists(inputs, number) || !exists(answers, number);
    let missing = (1..=count).filter(is_missing).count();
    let advice = "run the package's doall.sh, or download the full package";
    if missing == usize::from(count) && missing > 0 {
        package.unready = Some(format!(
            "the tests of {} are not generated; {advice}",
            shown(&package.root)
        ));
    } else if missing > 0 {
        package.warn(
            file,
            &format!("{missing} of its {count} tests lack an input or an answer; {advice}"),
        );
    }
}
