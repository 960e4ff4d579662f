//! Opening a web page, with `BROWSER` or the system's own opener. No shell sees the URL.

use std::env;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::problem::Address;

/// An opener that has not failed by then has become the browser, and is left to run.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub fn is_web_page(url: &str) -> bool {
    Address::new(url).is_web_page() && !url.contains(char::is_control)
}

/// Returns whether some program took `url`.
pub fn open(url: &str) -> bool {
    let system: &[&str] = if cfg!(windows) || env::var_os("WSL_DISTRO_NAME").is_some() {
        &["rundll32.exe", "url.dll,FileProtocolHandler"]
    } else if cfg!(target_os = "macos") {
        &["open"]
    } else {
        &["xdg-open"]
    };
    let chosen = env::var("BROWSER").unwrap_or_default();
    (!chosen.is_empty() && start(&[&chosen], url)) || start(system, url)
}

fn start(words: &[&str], url: &str) -> bool {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).arg(url);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, a later Ctrl-C in this terminal does not close the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let Ok(mut opener) = command.spawn() else {
        return false;
    };
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        match opener.try_wait() {
            Ok(Some(status)) => return status.success(),
            _ => sleep(POLL_INTERVAL),
        }
    }
    true
}
