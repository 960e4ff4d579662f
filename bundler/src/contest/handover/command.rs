//! A command line of the user's, with its placeholders filled.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::browser::is_web_page;
use crate::problem::Tool;

/// The command line with its placeholders filled. Each word stays one argument.
pub fn filled(tool: &Tool, file: &Path, url: Option<&str>) -> Result<Command> {
    let folder = tool.folder.clone().unwrap_or_default();
    let mut command = match Path::new(&tool.program).iter().count() {
        1 => Command::new(&tool.program),
        _ => Command::new(folder.join(&tool.program).components().as_path()),
    };
    command.current_dir(folder);
    for word in &tool.arguments {
        let url = match word.contains("{url}") {
            true => harmless(url.context("there is none")?, word)?,
            false => "",
        };
        let pieces: Vec<OsString> = word
            .split("{file}")
            .map(|piece| piece.replace("{url}", url).into())
            .collect();
        command.arg(pieces.join(file.as_os_str()));
    }
    Ok(command)
}

/// `url`, unless the program that gets `word` could take it for an option or for code.
fn harmless<'a>(url: &'a str, word: &str) -> Result<&'a str> {
    ensure!(is_web_page(url), "{url:?} is not an http or https URL");
    let is_script =
        word.contains(|letter: char| letter.is_whitespace() || ";&|$`(".contains(letter));
    let is_plain = |letter: char| letter.is_alphanumeric() || ":/.-_?=%+,@".contains(letter);
    ensure!(
        !is_script || url.chars().all(is_plain),
        "a shell could run a part of {url:?}; make {{url}} an argument of its own"
    );
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str, url: &str) -> Result<Vec<String>> {
        let command = filled(&line.parse()?, Path::new("/my {url}/a.rs"), Some(url))?;
        Ok(command
            .get_args()
            .map(|word| word.to_string_lossy().into())
            .collect())
    }

    #[test]
    fn a_url_is_one_argument_or_is_refused() {
        let url = "https://a.org/?x=$(y) --z;'{file}";
        assert_eq!(
            arguments("oj {url} --file={file}", url).unwrap(),
            [url, "--file=/my {url}/a.rs"]
        );
        assert!(arguments("sh -c 'oj {url}'", "https://a.org/p?id=1").is_ok());
        assert!(arguments("sh -c 'oj {url}'", url).is_err());
        for url in ["--help", "file:///a", "https://a.org/\n"] {
            assert!(arguments("oj {url}", url).is_err(), "{url}");
            assert!(arguments("oj {file}", url).is_ok());
        }
    }
}
