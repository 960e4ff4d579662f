//! A test set: its limits, the points of its tests, and whether they are all there.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use roxmltree::Node;

use super::{child, content};
use crate::problem::package::{Group, ProblemPackage, quantity};
use crate::problem::{Goal, Settings};
use crate::support::files::shown;

/// `place` says where an element stands, for an error.
pub fn limits(testset: Node<'_, '_>, place: impl Fn(Node<'_, '_>) -> String) -> Result<Settings> {
    let (time, memory) = (child(testset, "time-limit"), child(testset, "memory-limit"));
    Ok(Settings {
        time_limit: time
            .map(|node| quantity(content(node), "ms").with_context(|| place(node)))
            .transpose()?,
        memory_limit: memory
            .map(|node| quantity(content(node), "B").with_context(|| place(node)))
            .transpose()?,
        ..Settings::default()
    })
}

/// Adds a group for the tests of each number of points.
pub fn read(
    package: &mut ProblemPackage,
    testset: Node<'_, '_>,
    is_main: bool,
    place: impl Fn(Node<'_, '_>) -> String + Copy,
) -> Result<()> {
    let tests = child(testset, "tests")
        .into_iter()
        .flat_map(|tests| tests.children());
    let points_of = |test: Node<'_, '_>| {
        let text = test.attribute("points").unwrap_or("0");
        let points = text
            .trim()
            .parse()
            .ok()
            .filter(|points: &f64| points.is_finite());
        points.with_context(|| format!("{}: {text:?} is not a number of points", place(test)))
    };
    let points: Vec<_> = tests
        .filter(Node::is_element)
        .map(points_of)
        .collect::<Result<_>>()?;
    let text = |name| child(testset, name).map(content);
    let count = text("test-count").and_then(|count| count.parse::<u16>().ok());
    let count = count.map_or(points.len(), usize::from);
    let usual = format!("{}/%02d", testset.attribute("name").unwrap_or("tests"));
    let inputs = text("input-path-pattern").unwrap_or(&usual);
    let answers = text("answer-path-pattern").map_or(format!("{inputs}.a"), String::from);

    let (mut by_points, mut missing) = (Vec::<(f64, BTreeSet<PathBuf>)>::new(), 0);
    for number in 1..=count {
        let [input, answer] =
            [inputs, &answers].map(|path| package.root.join(numbered(path, number)));
        missing += usize::from(!input.exists() || !answer.exists());
        let own = points.get(number - 1).copied().unwrap_or_default();
        match by_points.iter_mut().find(|(points, _)| *points == own) {
            Some((_, inputs)) => _ = inputs.insert(input),
            None => by_points.push((own, BTreeSet::from([input]))),
        }
    }
    if missing > 0 && is_main {
        package.unready = Some(format!(
            "{missing} of the {count} tests of {} lack an input or an answer; run the package's \
             doall.sh, or download the full package",
            shown(&package.root)
        ));
    }
    if points.iter().any(|points| *points != 0.0) {
        package.settings.score = Some(Goal::Max);
    }
    for (points, inputs) in by_points {
        let mut rules = limits(testset, place)?;
        rules.from_package.points = Some(points);
        package.groups.push(Group {
            inputs,
            rules,
            ..Group::default()
        });
    }
    Ok(())
}

/// `pattern` with `number` for its `%d` or `%02d`.
fn numbered(pattern: &str, number: usize) -> String {
    let (start, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
    let (width, end) = rest.split_once('d').unwrap_or((rest, ""));
    let width = width.parse::<u8>().map_or(0, usize::from);
    format!("{start}{number:0width$}{end}")
}
