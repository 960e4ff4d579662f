//! Opening a web page, with `BROWSER` or the system's own opener. No shell sees the URL.

use std::env;
use std::process::Command;

use crate::contest::command::launch;

/// Returns whether some program took `url`.
pub fn open(url: &str) -> bool {
    let system: &[&str] = if cfg!(windows) || env::var_os("WSL_DISTRO_NAME").is_some() {
        &["rundll32.exe", "url.dll,FileProtocolHandler"]
    } else if cfg!(target_os = "macos") {
        &["open"]
    } else {
        &["xdg-open"]
    };
    let start = |words: &[&str]| {
        let status = launch(Command::new(words[0]).args(&words[1..]).arg(url));
        status.is_ok_and(|status| status.is_none_or(|status| status.success()))
    };
    let chosen = env::var("BROWSER").unwrap_or_default();
    (!chosen.is_empty() && start(&[&chosen])) || start(system)
}
