//! What a Rust program's standard error says of its source.

use crate::judge::verdict::{Report, Verdict};

/// The place and the message of the first panic of a run that crashed.
pub fn panic_of(report: &Report) -> Option<(String, String)> {
    let crashed = report.verdict == Some(Verdict::RuntimeError);
    let stderr = report.stderr.as_ref().filter(|_| crashed)?.end();
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let place = lines.next()?.trim_end_matches(':');
    Some((place.to_owned(), lines.next()?.to_owned()))
}

/// Whether a place is in std or in a downloaded crate, whose lines tell a user nothing.
pub(super) fn is_foreign(place: &str) -> bool {
    let place = place.replace('\\', "/");
    place.starts_with("library/")
        || ["/rustc/", "/rustlib/", "/registry/src/"]
            .iter()
            .any(|part| place.contains(part))
}

/// The innermost of the user's own places in a backtrace.
pub(super) fn caller_in(backtrace: &str) -> Option<&str> {
    let mut places = backtrace
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("at "));
    places.find(|place| place.contains(".rs:") && !is_foreign(place))
}

/// The place of the first line that `dbg!` has printed, as in `[src/main.rs:2:5] n = 1`.
pub fn debug_print(stderr: &str) -> Option<&str> {
    stderr.lines().find_map(|line| {
        let (place, rest) = line.strip_prefix('[')?.split_once(']')?;
        let (line, column) = place.split_once(".rs:")?.1.split_once(':')?;
        let is_a_place = line.parse::<u32>().and(column.parse::<u32>()).is_ok();
        (is_a_place && (rest.is_empty() || rest.contains(" = "))).then_some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_of_dbg_count() {
        assert_eq!(
            debug_print("x\n[src/a.rs:2:5] i = 0\n"),
            Some("src/a.rs:2:5")
        );
        assert_eq!(debug_print("[src/a.rs:2:5]\n"), Some("src/a.rs:2:5"));
        assert_eq!(debug_print("[1, 2] = a\n[a.rs:2] b = 1\nScore = 3\n"), None);
    }

    #[test]
    fn a_backtrace_leads_past_std_and_downloaded_crates() {
        let backtrace = "   0: sum\n      at /rustc/59807/library/core/src/accum.rs:1:1\n   \
            1: f\n      at /h/.cargo/registry/src/x/num-1/src/lib.rs:2:2\n   \
            2: a::main\n      at /w/src/bin/a.rs:7:30\n";
        assert_eq!(caller_in(backtrace), Some("/w/src/bin/a.rs:7:30"));
    }
}
