//! Telling what `new` or `listen` has added, and what it has left as it was.

use super::ui;
use crate::contest::Added;
use crate::problem::{Catalog, Mismatch, Page, Problem, Settings, one_line};
use crate::session::bundles::unknown_host;
use crate::support::files::shown;

/// A sample can be long; its difference is cut after this many lines.
const MOST_DIFF_LINES: usize = 16;

pub fn report(catalog: &Catalog, added: &Added, page: &Page) {
    let label = catalog.label(&added.binary);
    let (source, fixtures) = (shown(&added.binary.source), shown(&added.fixtures));
    let samples = |kind| ui::counted(added.samples.new, kind);
    let cases = match (added.is_new, added.samples.new) {
        _ if page.interactive => "it is interactive".into(),
        (true, 0) => format!("cases such as 1.in and 1.out go in {fixtures}"),
        (true, _) => format!("{} in {fixtures}", samples("sample")),
        (false, _) => format!("{} in {fixtures}", samples("new sample")),
    };
    let verb = if added.is_new { "Created" } else { "Kept" };
    ui::status(verb, format_args!("{source}; {cases}"));

    if !added.is_admitted {
        ui::warning(format_args!(
            "the `problems` setting leaves `{label}` out, so commands take it only by name"
        ));
    }
    let settings_file = shown(&catalog.settings_file(&added.binary));
    for (key, ours, theirs) in &added.disagreements {
        let (ours, theirs) = (one_line(ours), one_line(theirs));
        ui::warning(format_args!(
            "`{label}` keeps its {key}, {ours}, but the page says {theirs}\n\
             To take that, write `{key} = {theirs:?}` in {settings_file}."
        ));
    }
    added.samples.mismatches.iter().for_each(warn_of);

    if page.interactive {
        ui::note(format_args!(
            "`cargo solo run {label}` lets you play the judge; `cargo solo new {label}_interactor` starts one for `test`"
        ));
    }
    let uses = [("read", &page.input_file), ("write", &page.output_file)];
    let uses = uses
        .iter()
        .filter_map(|(verb, file)| Some(format!("{verb} the file {}", file.as_ref()?)));
    if let Some(uses) = uses.reduce(|first, second| format!("{first} and {second}")) {
        let both = page.input_file.as_ref().zip(page.output_file.as_ref());
        let how = both.map_or_else(String::new, |(input, output)| {
            let names = (input.to_string(), output.to_string());
            format!("; with the library that `init` writes, start `main` with `engine::use_files{names:?};`")
        });
        ui::note(format_args!("`{label}` must {uses}{how}"));
    }
    if let Ok(problem) = Problem::read(catalog, &added.binary, &Settings::default(), None) {
        unknown_host(&problem).inspect(|text| ui::note(text));
    }
}

fn warn_of(mismatch: &Mismatch) {
    let path = shown(&mismatch.path);
    let printable = |text: &str| {
        text.lines()
            .map(|line| one_line(line) + "\n")
            .collect::<String>()
    };
    let diff = ui::diff(
        [&path, "the page"],
        &printable(&mismatch.saved),
        &printable(&mismatch.sent),
    );
    let mut lines: Vec<_> = diff.lines().collect();
    if lines.len() > MOST_DIFF_LINES {
        lines.splice(MOST_DIFF_LINES.., ["..."]);
    }
    let advice = match &mismatch.successor {
        None => "To take the page's answer, delete that file and send the problem again.".into(),
        Some(new) => format!(
            "The page's is now {}. If the old one was wrong, delete it and its answer.",
            shown(new)
        ),
    };
    ui::warning(format_args!(
        "{path} differs from the page's sample, and was kept\n{}\n{advice}",
        lines.join("\n")
    ));
}
