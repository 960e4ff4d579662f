//! The names of binaries: comparing them, checking them, and making them from titles.

use anyhow::{Result, ensure};

const LONGEST_NAME: usize = 100;
const LONGEST_FROM_TITLE: usize = 40;
/// Folders that Cargo keeps beside the executables.
const RESERVED: &[&str] = &["build", "deps", "examples", "incremental"];

/// Whether two names are equal but for `-` and `_`.
pub fn same_name(left: &str, right: &str) -> bool {
    let fold = |byte| if byte == b'-' { b'_' } else { byte };
    left.bytes().map(fold).eq(right.bytes().map(fold))
}

/// Whether two names could be taken for each other, on a disk that ignores case too.
pub fn clash(left: &str, right: &str) -> bool {
    same_name(&left.to_lowercase(), &right.to_lowercase())
}

/// Narrows `candidates` to the wanted ones, unless that would leave none.
pub fn prefer<T>(candidates: &mut Vec<T>, wanted: impl Fn(&T) -> bool) {
    if candidates.iter().any(&wanted) {
        candidates.retain(wanted);
    }
}

/// Whether Windows takes a file of this name for a device.
pub fn is_device(name: &str) -> bool {
    matches!(
        name.to_lowercase().as_bytes(),
        b"aux"
            | b"con"
            | b"nul"
            | b"prn"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// Checks that `name` can be a binary's and a folder's on every system.
pub fn validate(name: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '-';
    ensure!(
        !name.is_empty() && !name.starts_with('-') && name.chars().all(is_allowed),
        "{name:?} cannot name a binary: use letters, digits, `_` and, after the start, `-`"
    );
    ensure!(
        name.len() <= LONGEST_NAME,
        "a name may have at most {LONGEST_NAME} bytes"
    );
    ensure!(
        !is_device(name) && !RESERVED.contains(&&*name.to_lowercase()),
        "the name `{name}` is reserved by Cargo or by Windows"
    );
    Ok(())
}

/// Checks that `name` can be a package's too.
pub fn validate_package(name: &str) -> Result<()> {
    ensure!(
        validate(name).is_ok() && name.starts_with(char::is_alphabetic),
        "{name:?} cannot name a package: start with a letter, and go on with letters, digits, `_` and `-`"
    );
    Ok(())
}

/// The package, if any, and the rest of `PACKAGE/NAME`.
pub fn split(name: &str) -> (Option<&str>, &str) {
    (name.split_once('/')).map_or((None, name), |(package, name)| (Some(package), name))
}

/// A lower-case ASCII name that starts with a letter: `A. Арбуз` gives `a_arbuz`.
pub fn from_title(title: &str) -> String {
    let mut name = with_first_letter(words(title).join("_"));
    name.truncate(LONGEST_FROM_TITLE);
    name.trim_end_matches('_').to_owned()
}

/// Likewise, but it may be empty or start with a digit. A long text loses words from its middle,
/// since the names of two contests often differ only at their ends.
pub fn from_text(text: &str) -> String {
    const LAST_WORDS: usize = 3;
    let mut words = words(text);
    // As in `USACO - USACO 2018`.
    words.dedup_by(|second, first| second == first && first.len() > 2);
    while words.len() > LAST_WORDS && words.join("_").len() > LONGEST_FROM_TITLE {
        words.remove(words.len() - LAST_WORDS - 1);
    }
    words.join("_")
}

pub fn with_first_letter(name: String) -> String {
    match name.chars().next() {
        None => "problem".into(),
        Some(first) if first.is_alphabetic() => name,
        Some(_) => format!("p{name}"),
    }
}

/// `name`, cut so that a number can still follow it.
pub fn shortened(mut name: String) -> String {
    name.truncate(name.floor_char_boundary(LONGEST_NAME - "_1000".len()));
    name
}

fn words(text: &str) -> Vec<String> {
    let latin = deunicode::deunicode_with_tofu(text, " ").replace('\'', "");
    let words = latin.split(|letter: char| !letter.is_ascii_alphanumeric());
    (words
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_in_any_script_give_valid_names() {
        let titles = [
            ("A. Watermelon", "a_watermelon"),
            ("B. Арбуз", "b_arbuz"),
            ("汉诺塔VII", "yi_nuo_ta_vii"),
            ("Bob's Café", "bobs_cafe"),
            ("1000 - A+B", "p1000_a_b"),
            ("../../etc/passwd", "etc_passwd"),
            ("?!\0", "problem"),
            (
                &"long ".repeat(99),
                "long_long_long_long_long_long_long_long",
            ),
        ];
        for (title, name) in titles {
            assert_eq!(from_title(title), name);
            validate(name).unwrap();
        }
    }

    #[test]
    fn unusable_names_are_refused() {
        for name in [
            "",
            "-a",
            "a b",
            "a.rs",
            "..",
            "a\\b",
            "build",
            "NUL",
            "com1",
            &"a".repeat(101),
        ] {
            assert!(validate(name).is_err(), "{name}");
        }
    }
}
