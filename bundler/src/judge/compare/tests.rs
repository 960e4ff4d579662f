use super::Compare::{Exact, Lines, Tokens};
use super::lexer::PIECE;
use super::*;

const fn plain(mode: Compare) -> Comparison {
    Comparison {
        mode: Some(mode),
        tolerance: None,
        ignore_case: false,
        as_kattis: false,
    }
}

/// A tiny buffer puts a block's edge inside tokens and gaps.
fn finding(rules: Comparison, answer: &str, output: &str) -> Finding {
    let open = |text| BufReader::with_capacity(3, io::Cursor::new(text));
    rules.compare_streams(open(answer), open(output)).unwrap()
}

fn compare(rules: Comparison, answer: &str, output: &str) -> Option<Mismatch> {
    finding(rules, answer, output).mismatch
}

#[test]
fn a_hint_names_the_flags_that_would_change_the_verdict() {
    let usual = Comparison {
        mode: None,
        ..plain(Tokens)
    };
    let hint = |rules, answer, output| Some(finding(rules, answer, output).hint?.to_string());
    for (answer, output, flags) in [
        ("IMPOSSIBLE 1", "impossible 1", Some("--ignore-case")),
        ("IMPOSSIBLE 1", "impossible 2", None),
        ("YES", "yes yes", None),
        ("0.3333333", "0.3333338", Some("--tolerance 1e-6")),
        ("2 0.33", "2.0 0.3333", Some("--tolerance 1e-2")),
        ("1e3", "1000", Some("--tolerance 1e-9")),
        ("No 1.5", "NO 1.50", Some("--tolerance 1e-9 --ignore-case")),
        ("1000000007", "1000000006", None),
        ("0.5", "0.54", None),
        ("0.001", "0.004", None),
        ("1.0", "NaN", None),
        ("7\n", "\n7", Some("--compare lines")),
        ("1 2", "1\n2", Some("--compare lines")),
        ("1\n2\n", "1 \n2", None),
    ] {
        let hint = hint(usual, answer, output);
        let named = hint.as_deref().and_then(|hint| hint.split('`').nth(1));
        assert_eq!(named, flags, "{answer:?} {output:?}");
    }
    assert_eq!(hint(plain(Tokens), "7", "\n7"), None);
    assert_eq!(hint(plain(Lines), "A B", "a\nb"), None);
}

#[test]
fn the_modes_of_other_tools_are_as_their_definitions() {
    type Lines = fn(&str) -> Vec<String>;
    let definitions: [(Compare, Lines); 3] = [
        (Compare::WholeLines, |text| {
            text.lines().map(String::from).collect()
        }),
        (Compare::TrimmedLines, |text| {
            text.trim().lines().map(|line| line.trim().into()).collect()
        }),
        (Compare::NumbersByLine, |text| {
            let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
            text.lines().map(words).collect()
        }),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let [answer, output]: [String; 2] = [(); 2].map(|()| {
            let piece =
                |random: &mut fastrand::Rng| ["a", " ", "\t", "\n", "\r\n"][random.usize(..5)];
            (0..random.usize(..5)).map(|_| piece(&mut random)).collect()
        });
        for (mode, lines) in definitions {
            let is_right = compare(plain(mode), &answer, &output).is_none();
            assert_eq!(
                is_right,
                lines(&answer) == lines(&output),
                "{mode:?} {answer:?} {output:?}"
            );
        }
    }
}

#[test]
fn cargo_competes_error_is_relative_to_the_output() {
    let rules = Comparison {
        tolerance: Some(Tolerance {
            absolute: 0.0,
            relative: 0.5,
        }),
        ..plain(Compare::NumbersByLine)
    };
    let is_right = |output| compare(rules, "10 x", output).is_none();
    assert_eq!(
        ["20 x", "21 x", "6 x", "10 y"].map(is_right),
        [true, false, false, false]
    );
}

#[test]
fn the_two_tolerances_are_apart() {
    for (absolute, relative, equal) in [(0.1, 0.0, [true, false]), (0.0, 0.1, [false, true])] {
        let tolerance = Some(Tolerance { absolute, relative });
        let rules = Comparison {
            tolerance,
            ..plain(Tokens)
        };
        let pairs = [("0.1", "0.15"), ("100", "105")];
        assert_eq!(
            pairs.map(|(answer, output)| compare(rules, answer, output).is_none()),
            equal
        );
    }
}

#[test]
fn modes_agree_with_their_plain_definitions() {
    let mut random = fastrand::Rng::with_seed(1);
    let lines = |text: &str| -> Vec<String> {
        let lines = text.trim_end().lines();
        lines.map(|line| line.trim_end().to_owned()).collect()
    };
    for _ in 0..20_000 {
        let [answer, output]: [String; 2] = [(); 2].map(|()| {
            let length = random.usize(..6);
            (0..length)
                .map(|_| random.choice(['a', 'b', ' ', '\t', '\n']).unwrap())
                .collect()
        });
        let same_tokens = answer.split_whitespace().eq(output.split_whitespace());
        for (mode, equal) in [
            (Tokens, same_tokens),
            (Lines, lines(&answer) == lines(&output)),
            (Exact, answer == output),
        ] {
            let kind = compare(plain(mode), &answer, &output).map(|found| found.kind);
            assert_eq!(kind.is_none(), equal, "{mode:?} {answer:?} {output:?}");
            assert_eq!(
                kind == Some(Difference::OnlyWhitespace),
                same_tokens && !equal
            );
        }
    }
}

#[test]
fn tolerance_is_absolute_or_relative_to_the_answer() {
    let rules = Comparison {
        tolerance: "1e-6".parse().ok(),
        ..plain(Tokens)
    };
    for (answer, output, equal) in [
        ("0.5", "0.500001", true),
        ("0.5", "0.5000011", false),
        ("1000000", "1.0000009e6", true),
        ("1000000", "1000002", false),
        ("0", "-0.0", true),
        ("x 1", "x 1.0", true),
        ("x", "y", false),
        ("1", "NaN", false),
        ("NaN", "NaN", false),
        ("NaN", "1", false),
        ("1e308", "inf", false),
        ("inf", "1", false),
        ("inf", "inf", true),
    ] {
        assert_eq!(
            compare(rules, answer, output).is_none(),
            equal,
            "{answer} {output}"
        );
    }
    assert!(compare(plain(Tokens), "1", "1.0").is_some());
}

#[test]
fn kattis_differs_on_nan_on_slack_and_on_letters_past_z() {
    for (answer, output, by_us, by_kattis) in [
        ("NaN", "nan", false, true),
        ("1", "NaN", false, false),
        ("1.0", "1.1", true, false),
        ("1.0", "1.09", true, true),
        ("Да", "да", true, false),
        ("Yes", "YES", true, true),
    ] {
        let accepts = |as_kattis| {
            let rules = Comparison {
                tolerance: "0.1".parse().ok(),
                ignore_case: true,
                as_kattis,
                ..plain(Tokens)
            };
            compare(rules, answer, output).is_none()
        };
        assert_eq!([false, true].map(accepts), [by_us, by_kattis], "{output}");
    }
}

#[test]
fn case_is_ignored_only_on_request() {
    let rules = Comparison {
        ignore_case: true,
        ..plain(Exact)
    };
    assert!(compare(rules, "YES Да\n", "Yes дА\n").is_none());
    assert!(compare(rules, "YES", "No").is_some());
    assert!(compare(plain(Tokens), "YES", "Yes").is_some());
}

#[test]
fn the_pieces_of_a_long_token_are_not_tokens() {
    let piece = "7".repeat(PIECE);
    let long = format!("{piece}{piece}1");
    assert!(compare(plain(Tokens), &long, &format!("{long}\n")).is_none());
    assert!(compare(plain(Tokens), &long, &format!("{piece} {piece}1")).is_some());
    assert!(compare(plain(Tokens), &long, &format!("{piece}{piece}2")).is_some());
}

#[test]
fn skipping_a_shared_start_changes_no_finding() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut text = |length| -> String {
        let length = random.usize(..length);
        (0..length)
            .map(|_| random.choice(['a', 'b', ' ', '\n']).unwrap())
            .collect()
    };
    for mode in [Tokens, Lines, Exact].repeat(1000) {
        let shared = text(20);
        let [answer, output] = [(); 2].map(|()| shared.clone() + &text(4));
        // A tolerance means nothing to letters, but has all of the text read.
        let read_through = Comparison {
            tolerance: "0".parse().ok(),
            ..plain(mode)
        };
        let [skipping, reading] = [plain(mode), read_through]
            .map(|rules| format!("{:?}", finding(rules, &answer, &output)));
        assert_eq!(skipping, reading, "{answer:?} {output:?}");
    }
}

#[test]
fn a_mismatch_points_at_the_first_difference() {
    let found = compare(plain(Tokens), "1\n2 3 4\n5\n", "1\n\n2 x 4\ny\n").unwrap();
    assert_eq!(
        (found.expected.line, &*found.expected.focus),
        (2, &b"3"[..])
    );
    let found = found.found;
    assert_eq!((found.line, found.previous_line), (3, Some(Vec::new())));
    assert_eq!(
        [found.before, found.focus, found.after],
        [&b"2 "[..], b"x", b" 4"]
    );
}
