//! Holding what a command printed against what the manual shows.

use tests::Run;

/// Stands for any number of lines.
const GAP: &str = "...";
/// A figure before one of these differs from run to run, or with the engine's text.
const UNITS: [&str; 6] = ["ms", "MiB", "bytes", "of", "generated", "had"];

/// The words of `line`, with `#` for each figure that varies.
fn steady(line: &str) -> Vec<String> {
    let words: Vec<_> = line.split_whitespace().collect();
    let steady_word = |(at, word): (usize, &&str)| {
        let next = words
            .get(at + 1)
            .map_or("", |next| next.trim_end_matches([',', ';', ')']));
        let is_a_count = next == "of" && !word.ends_with('%');
        let is_a_clock = word.len() == 5 && [Some("-"), Some(":")].contains(&word.get(2..3));
        let is_a_seed = word.contains("stress-") || at > 0 && words[at - 1] == "seed";
        let varies = UNITS.contains(&next) && !is_a_count || is_a_clock || is_a_seed;
        match varies && word.contains(|letter: char| letter.is_ascii_digit()) {
            true => "#".to_owned(),
            false => (*word).to_owned(),
        }
    };
    let mut words: Vec<_> = words.iter().enumerate().map(steady_word).collect();
    // Among cases of a millisecond, any may be the slowest.
    if let Some(at) = words.iter().position(|word| word == "slowest") {
        words.truncate(at + 1);
    }
    words
}

/// Whether `shown` is all of `results` with some of `messages` among them, each in their order.
fn fits(shown: &[Vec<String>], results: &[Vec<String>], messages: &[Vec<String>]) -> bool {
    let Some((line, rest)) = shown.split_first() else {
        return results.is_empty();
    };
    if *line == [GAP] {
        return (0..=results.len()).any(|skipped| fits(rest, &results[skipped..], messages));
    }
    let said = messages.iter().position(|message| message == line);
    results.first() == Some(line) && fits(rest, &results[1..], messages)
        || said.is_some_and(|at| fits(rest, results, &messages[at + 1..]))
}

fn agrees(shown: &str, stdout: &str, stderr: &str) -> bool {
    let lines = |text: &str| Vec::from_iter(text.lines().map(steady));
    let is_grave = |line: &&str| line.starts_with("warning:") || line.starts_with("error:");
    let mut grave = stderr.lines().filter(is_grave);
    grave.all(|line| lines(shown).contains(&steady(line)))
        && fits(&lines(shown), &lines(stdout), &lines(stderr))
}

/// The manual must show every result, warning and error. It may leave progress and notes out.
#[track_caller]
pub fn assert_shows(run: Run, shown: &str) {
    let fails = |line: &str| {
        ["WA ", "RE ", "error:"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let run = run.exits(shown.lines().any(fails).into());
    let Run { stdout, stderr, .. } = &run;
    assert!(
        agrees(shown, stdout, stderr),
        "shown:\n{shown}\nprinted:\n{stderr}{stdout}"
    );
}

#[test]
fn a_transcript_may_differ_only_in_measurements_and_progress() {
    let (stdout, stderr) = ("AC 1 3 ms\nAC 2 4 ms\na: 2 AC\n", "Testing a\nSaved a\n");
    for (shown, is_right) in [
        ("Testing a\nAC   1  10 ms\nAC 2 1 ms\na: 2 AC", true),
        ("...\na: 2 AC\nSaved a", true),
        ("AC 1 3 ms\na: 2 AC", false),
        ("AC 2 3 ms\nAC 1 3 ms\na: 2 AC", false),
        ("...\na: 3 AC", false),
        ("...\nSaved a\nTesting a", false),
    ] {
        assert_eq!(agrees(shown, stdout, stderr), is_right, "{shown}");
    }
    assert!(!agrees("...", stdout, "warning: a is odd\n"));
}
