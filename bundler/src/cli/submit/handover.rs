//! Handing a file over: to the user's `submit` command, or to the clipboard and the browser.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::browser;
use crate::cli::{clipboard, ui};
use crate::problem::{Address, Problem, Tool, one_line};
use crate::support::files::shown;
use crate::workspace::Workspace;

/// What will be done with a submission.
pub struct Handover {
    file: PathBuf,
    /// Where a person submits it.
    page: Option<String>,
    command: Option<Command>,
}

impl Handover {
    /// Fails now, before any testing, if the `submit` setting cannot serve this problem.
    pub fn plan(workspace: &Workspace, problem: &Problem, file: &Path) -> Result<Self> {
        let url = problem.settings.url.as_deref().map(str::trim);
        let submit_page = url.and_then(|url| {
            workspace
                .judges_for(&problem.binary)
                .read(url)?
                .1
                .submit_page
        });
        let command = workspace
            .submit_command(&problem.binary)
            .map(|tool| command(tool, file, url));
        let command = command.transpose().with_context(|| {
            let settings = shown(&workspace.settings_file(&problem.binary));
            format!("the `submit` command cannot take the `url` of {settings}")
        })?;
        Ok(Self {
            file: file.to_owned(),
            page: submit_page.or(url.map(String::from)),
            command,
        })
    }

    /// `source` is what the file holds.
    pub fn perform(self, source: &str) -> Result<()> {
        ui::result(shown(&self.file))?;
        if let Some(mut command) = self.command {
            let program = shown(command.get_program().as_ref());
            ui::status("Submitting", format_args!("with {program}"));
            let status = command.status();
            let status =
                status.with_context(|| format!("cannot run the `submit` command `{program}`"))?;
            ensure!(status.success(), "the `submit` command failed ({status})");
            return Ok(());
        }
        if let Some(page) = &self.page {
            ui::result(one_line(page))?;
        }
        match clipboard::copy(source) {
            Ok(()) => ui::status("Copied", "that file to the clipboard"),
            Err(_) if !clipboard::exists() => {
                ui::note("there is no clipboard here; upload that file")
            }
            Err(error) => ui::warning(format_args!(
                "the clipboard does not hold that file: {error:#}"
            )),
        }
        match &self.page {
            None => ui::note("the problem has no `url`, so no page was opened"),
            Some(page) if !is_web_page(page) => ui::warning("only an http or https URL is opened"),
            Some(page) if browser::open(page) => ui::status("Opened", "that page in the browser"),
            Some(_) => {}
        }
        Ok(())
    }
}

fn is_web_page(url: &str) -> bool {
    Address::new(url).is_web_page() && !url.contains(char::is_control)
}

/// The command line with its placeholders filled. Each word stays one argument.
fn command(tool: &Tool, file: &Path, url: Option<&str>) -> Result<Command> {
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
        let command = command(&line.parse()?, Path::new("/my {url}/a.rs"), Some(url))?;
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
