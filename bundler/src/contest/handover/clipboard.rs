//! Copying, through the system's own clipboard programs. On X11 and Wayland a clipboard lives
//! only as long as its owner, and these programs stay behind to own it.

use std::io::{ErrorKind, Read, Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const POWERSHELL: &[&str] = &[
    "powershell.exe",
    "-NoProfile",
    "-Command",
    "[Console]::InputEncoding = [Text.UTF8Encoding]::new(); Set-Clipboard ([Console]::In.ReadToEnd())",
];

/// Puts `text` on the clipboard, where it stays after this process ends.
pub fn copy(text: &str) -> Result<()> {
    let programs = programs(text);
    ensure!(
        !programs.is_empty(),
        "there is no clipboard here: neither DISPLAY nor WAYLAND_DISPLAY is set"
    );
    let mut failures = Vec::new();
    for words in programs {
        match feed(words, text) {
            Ok(()) => return Ok(()),
            Err(error) => failures.push(format!("  {}: {error:#}", words[0])),
        }
    }
    bail!(
        "no clipboard program worked; install one\n{}",
        failures.join("\n")
    )
}

/// Whether this session has a clipboard at all.
pub fn exists() -> bool {
    !programs("").is_empty()
}

/// The command lines that could reach this session's clipboard, the best first.
fn programs(text: &str) -> Vec<&'static [&'static str]> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_windows = cfg!(windows) || is_set("WSL_DISTRO_NAME");
    let candidates: [(bool, &[&str]); 6] = [
        (cfg!(target_os = "macos"), &["pbcopy"]),
        // It is quick to start, but reads in the console's code page.
        (is_windows && text.is_ascii(), &["clip.exe"]),
        (is_windows, POWERSHELL),
        (
            is_set("WAYLAND_DISPLAY"),
            &["wl-copy", "--type", "text/plain;charset=utf-8"],
        ),
        (is_set("DISPLAY"), &["xclip", "-selection", "clipboard"]),
        (is_set("DISPLAY"), &["xsel", "--clipboard", "--input"]),
    ];
    candidates
        .into_iter()
        .filter_map(|(fits, words)| fits.then_some(words))
        .collect()
}

fn feed(words: &[&str], text: &str) -> Result<()> {
    // Files and not pipes: the part that stays behind would hold a pipe open.
    let (mut input, mut complaints) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?);
    if cfg!(target_os = "macos") {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // In a group of its own it outlives the Ctrl-C that ends `--watch`.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let status = match command.status() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("not installed"),
        status => status.context("cannot start")?,
    };
    if status.success() {
        return Ok(());
    }
    let mut message = Vec::new();
    complaints.rewind()?;
    complaints.read_to_end(&mut message)?;
    bail!("{} ({status})", String::from_utf8_lossy(&message).trim())
}
