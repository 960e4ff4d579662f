//! Starting the programs that the user has chosen.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};

use crate::problem::{Address, Tool};

/// A program that has not failed by then has become a window, and is left to run.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Starts a program apart from the terminal. `None` if it is still running after a moment.
pub fn launch(command: &mut Command) -> io::Result<Option<ExitStatus>> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, a later Ctrl-C in this terminal does not close it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL_INTERVAL);
    }
    thread::spawn(move || child.wait());
    Ok(None)
}

pub fn is_web_page(url: &str) -> bool {
    Address::new(url).is_web_page() && !url.contains(char::is_control)
}

/// The command line with its placeholders filled. Each word stays one argument.
pub fn filled(tool: &Tool, file: &Path, url: Option<&str>) -> Result<Command> {
    let folder = tool.folder.clone().unwrap_or_default();
    let mut command = match Path::new(&tool.program).iter().count() {
        1 => Command::new(batch_file(&tool.program).unwrap_or_else(|| (&tool.program).into())),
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

/// On Windows a shell finds `code.cmd` for `code`, and `Command` does not.
fn batch_file(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").filter(|_| cfg!(windows))?;
    let spellings =
        |folder: PathBuf| ["exe", "cmd", "bat"].map(|end| folder.join(format!("{name}.{end}")));
    (env::split_paths(&path).flat_map(spellings)).find(|file| file.is_file())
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
