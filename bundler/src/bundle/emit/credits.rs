//! The comment that credits a third-party crate.

use std::path::PathBuf;

use crate::bundle::graph::{Crate, Origin};

/// One line, and with `full` the licence files too. The user's own crates get nothing.
pub fn credits(krate: &Crate, full: bool) -> String {
    if krate.origin == Origin::Local {
        return String::new();
    }
    let package = &krate.package;
    let texts: Vec<_> = license_files(krate)
        .iter()
        .filter_map(|file| std::fs::read_to_string(file).ok())
        .collect();
    let authors = package
        .authors
        .iter()
        .filter_map(|author| author.split('<').next())
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(", ");
    let holder = texts
        .iter()
        .find_map(|text| copyright_holder(text))
        .unwrap_or(authors);
    let facts = [
        Some(format!("{} {}", package.name, package.version)),
        package.license.clone().or_else(|| {
            package
                .license_file
                .as_ref()
                .and_then(|file| Some(format!("see {}", file.file_name()?)))
        }),
        (!holder.is_empty()).then(|| format!("(c) {holder}")),
        package.repository.clone(),
    ];
    let mut lines = comment(&facts.into_iter().flatten().collect::<Vec<_>>().join(", "));
    for text in texts.iter().filter(|_| full) {
        lines.extend(
            std::iter::once("")
                .chain(text.trim_end().lines())
                .map(comment),
        );
    }
    lines
}

fn license_files(krate: &Crate) -> Vec<PathBuf> {
    let is_license = |path: &PathBuf| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase();
        [
            "LICENSE",
            "LICENCE",
            "COPYING",
            "COPYRIGHT",
            "UNLICENSE",
            "NOTICE",
        ]
        .iter()
        .any(|start| name.starts_with(start))
    };
    let entries = std::fs::read_dir(krate.folder())
        .into_iter()
        .flatten()
        .flatten();
    let mut files: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(is_license)
        .collect();
    files.extend(krate.package.license_file().map(PathBuf::from));
    files.sort();
    files.dedup();
    files
}

/// Who a licence's `Copyright (c) YEARS NAME` line names.
fn copyright_holder(text: &str) -> Option<String> {
    text.lines().find_map(|line| {
        let rest = line.trim().strip_prefix("Copyright")?.trim_start();
        let dated = ["(c)", "(C)", "©"]
            .iter()
            .find_map(|sign| rest.strip_prefix(sign))
            .or(rest.starts_with(char::is_numeric).then_some(rest))?;
        let name = dated
            .trim_start_matches(|letter: char| letter.is_numeric() || " ,-–".contains(letter))
            .split('<')
            .next()?
            .trim()
            .trim_end_matches('.');
        (!name.is_empty() && !name.starts_with(['[', '{'])).then(|| name.to_owned())
    })
}

/// One `//` line that nothing in `text` can end early or turn into documentation.
fn comment(text: &str) -> String {
    format!("{}\n", harmless(&format!("// {text}")))
}

/// A line of a comment without the characters that end it, or that rustc refuses there.
pub fn harmless(line: &str) -> String {
    let is_unsafe = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    line.replace(is_unsafe, " ").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_stays_inside_its_comment() {
        assert_eq!(
            comment("a\nfn b() {}\r*/\u{202e}c"),
            "// a fn b() {} */ c\n"
        );
    }

    #[test]
    fn finds_the_holder_but_no_placeholder() {
        assert_eq!(
            copyright_holder("MIT\n\nCopyright (c) 2014-2020 The Team <a@b>\n").as_deref(),
            Some("The Team")
        );
        assert_eq!(
            copyright_holder(
                "Copyright [yyyy] [name]\nCopyright License. Subject to\nCopyright (c) 2015\n"
            ),
            None
        );
    }
}
