use std::time::Duration;

use super::*;
use crate::problem::{Compare, Goal, Tolerance};

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem>
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
  <judging input-file="in.txt" output-file="" run-count="2">
    <testset name="tests">
      <time-limit> <!-- ms --> 1500 </time-limit>
      <memory-limit>67108864</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    </testset>
  </judging>
  <assets><checker name="std::rcmp4.cpp"><source path="files/check.cpp"/></checker></assets>
</problem>
"#;

/// The package made of `files`, and what it amounts to under the user's `own` settings.
fn read_under(files: &[(&str, &str)], own: Settings) -> Result<(Settings, ProblemPackage)> {
    let folder = tempfile::tempdir()?;
    for (path, text) in files {
        files::create_new(&folder.path().join(path), text.as_bytes())?;
    }
    let mut package = ProblemPackage::named(folder.path(), true)?;
    Ok((package.under(&own, &own).0, package))
}

fn read(files: &[(&str, &str)]) -> (Settings, ProblemPackage) {
    read_under(files, Settings::default()).unwrap()
}

fn millis(settings: &Settings) -> Option<u128> {
    settings
        .time_limit
        .map(|limit| Duration::as_millis(&limit.0))
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    let formats = [
        (
            "problem.yaml",
            "name: Sum\nlimits:\n  time_limit: 1.5\n",
            "# Note.\nfuture: [1]\n",
        ),
        ("problem.xml", POLYGON, "<!-- Note. --><?future x?>\n"),
        (
            "info.toml",
            "title = 'Sum'\ntimelimit = 1.5\n",
            "# Note.\n[params]\nN = 5\n",
        ),
    ];
    for (name, clean, extra) in formats {
        let saved = format!("\u{FEFF}{clean}{extra}").replace('\n', "\r\n");
        let [clean, saved] = [clean, &saved].map(|text| read(&[(name, text)]).0);
        assert_eq!(
            (millis(&clean), clean.title.as_deref()),
            (Some(1500), Some("Sum"))
        );
        assert_eq!(format!("{clean:?}"), format!("{saved:?}"));
    }
}

#[test]
fn a_broken_file_gets_an_error_with_its_place() {
    let cut = &POLYGON[..POLYGON.find("</judging>").unwrap()];
    for (name, text, place) in [
        (
            "problem.yaml",
            "name: Sum\nlimits: [1\ntype: x\n",
            "problem.yaml:3:",
        ),
        (
            "problem.yaml",
            "limits:\n  memory: lots",
            "problem.yaml:2, `limits.memory`: \"lots\"",
        ),
        ("problem.yaml", "limits: 2", "problem.yaml:1, `limits."),
        (
            "problem.yaml",
            "limits: {time_limit: 0}",
            "`limits.time_limit`",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "`validator_flags`: `float_tolerance` needs",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nvalidator_flags: float_tolerance 1 float_relative_tolerance 1",
            "second time",
        ),
        ("problem.yaml", "just words", "problem.yaml:1"),
        (
            "problem.xml",
            &POLYGON.replace("</testset>", "</test>"),
            "problem.xml:11:",
        ),
        ("problem.xml", cut, "problem.xml:12:"),
        (
            "problem.xml",
            &POLYGON.replace("1500", "-1"),
            "problem.xml:6, <time-limit>",
        ),
        (
            "problem.xml",
            &POLYGON.replace("in.txt", "../in"),
            "problem.xml:4, <judging>",
        ),
        ("info.toml", "\ntimelimit = 'x'", "line 2"),
        ("info.toml", "\ntimelimit = nan", "info.toml:2"),
        ("README", "", "not the root of a problem package"),
    ] {
        let error = read_under(&[(name, text)], Settings::default()).unwrap_err();
        assert!(format!("{error:#}").contains(place), "{error:#}");
    }
}

#[test]
fn the_default_validator_takes_the_flags_of_the_problem_and_of_its_groups() {
    let (settings, package) = read(&[
        (
            "problem.yaml",
            "validator_flags: case_sensitive\nlimits: {memory: 64, output: 1, code: 2}",
        ),
        ("domjudge-problem.ini", "color = red\ntimelimit = '2.5'"),
        ("output_validators/unused.py", ""),
        (
            "data/testdata.yaml",
            "output_validator_flags: float_absolute_tolerance 2 space_change_sensitive",
        ),
        ("data/secret/easy/1.in", ""),
    ]);
    let tolerance = Tolerance {
        absolute: 2.0,
        relative: 0.0,
    };
    assert_eq!(
        (settings.ignore_case, settings.tolerance),
        (Some(false), Some(tolerance))
    );
    assert_eq!(
        (settings.compare, millis(&settings)),
        (Some(Compare::Exact), Some(2500))
    );
    let sizes = [settings.output_limit, settings.max_bytes].map(|size| size.unwrap().0);
    assert_eq!(
        (settings.memory_limit.unwrap().0, sizes),
        (64 << 20, [1 << 20, 2 << 10])
    );
    assert!(settings.checker.is_none() && package.warnings.is_empty());
}

#[test]
fn a_validator_is_found_in_either_version() {
    let (legacy, _) = read(&[
        (
            "problem.yaml",
            "validation: custom score\nvalidator_flags: x\ngrading: {objective: min}",
        ),
        ("output_validators/check/check.cpp", ""),
    ]);
    let checker = legacy.checker.unwrap();
    assert!(
        Path::new(&checker.program).ends_with("output_validators/check") && checker.flags == ["x"]
    );
    assert_eq!(
        (legacy.protocol, legacy.score),
        (Some(Protocol::Kattis), Some(Goal::Min))
    );

    let (new, _) = read(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: [interactive, multi-pass]",
        ),
        ("output_validator/talk.py", ""),
        (
            "data/secret/test_group.yaml",
            "output_validator_args: [two words, 1e-6]",
        ),
        ("data/secret/1.in", ""),
    ]);
    assert_eq!(new.interactor.unwrap().flags, ["two words", "1e-6"]);
    assert_eq!(new.passes.map(usize::from), Some(2));
}

#[test]
fn a_package_whose_verdicts_would_differ_is_refused() {
    let custom = "validation: custom";
    let cases: [(&[_], _); 13] = [
        (
            &[("problem.yaml", ""), ("data/secret/1.ans", "")],
            "1.ans has no input",
        ),
        (
            &[
                ("problem.yaml", ""),
                ("data/sample/1.in", ""),
                ("data/sample/1.ans", ""),
            ],
            "secret has no cases",
        ),
        (
            &[
                ("problem.yaml", ""),
                ("data/secret/1.in", ""),
                ("data/secret/1.out", ""),
            ],
            "1.in has no answer",
        ),
        (&[("problem.yaml", "type: submit-answer")], "not supported"),
        (
            &[("problem.yaml", "problem_format_version: 2040-01")],
            "not known",
        ),
        (
            &[(
                "problem.yaml",
                "constants: {e: 1}\nvalidator_flags: float_tolerance {{e}}",
            )],
            "`constants`",
        ),
        (
            &[("problem.yaml", ""), ("data/test_group.yaml", "args: [x]")],
            "`args`",
        ),
        (
            &[("problem.yaml", ""), ("include/default/x", "")],
            "include/",
        ),
        (
            &[
                ("problem.yaml", custom),
                ("output_validators/a.py", ""),
                ("output_validators/b.py", ""),
            ],
            "several",
        ),
        (&[("problem.yaml", custom)], "checker is missing"),
        (
            &[("problem.yaml", custom), ("output_validators/V.java", "")],
            "is not in C",
        ),
        (
            &[
                ("problem.xml", POLYGON),
                ("tests/01", ""),
                ("tests/01.a", ""),
            ],
            "1 of the 2 tests",
        ),
        (
            &[
                ("info.toml", "tests = [{number = 3}]"),
                ("checker.cpp", ""),
                ("in/a.in", ""),
                ("out/a.out", ""),
            ],
            "only 1 of the 3",
        ),
    ];
    for (files, expected) in cases {
        let (_, package) = read(files);
        let obstacle = package.obstacle().unwrap_or_default();
        assert!(obstacle.contains(expected), "{expected}: {obstacle}");
    }
}

#[test]
fn polygon_gives_files_runs_and_stock_checkers() {
    let (settings, package) = read(&[("problem.xml", POLYGON)]);
    assert_eq!(
        (settings.input_file, settings.output_file),
        ("in.txt".parse().ok(), None)
    );
    assert_eq!(
        (settings.tolerance, settings.checker),
        ("1e-4".parse().ok(), None)
    );
    assert_eq!(
        (
            settings.memory_limit.unwrap().0,
            settings.passes.unwrap().get()
        ),
        (64 << 20, 2)
    );
    assert!(package.unready.unwrap().contains("doall.sh"));
}

#[test]
fn a_legacy_groups_tolerance_follows_the_problems() {
    for flags in [
        "float_tolerance 0.5",
        "{name: x, flags: float_tolerance 0.5}",
    ] {
        let (settings, package) = read(&[
            ("problem.yaml", "validator_flags: float_tolerance 1e-6"),
            (
                "data/secret/testdata.yaml",
                &format!("output_validator_flags: {flags}"),
            ),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", ""),
        ]);
        assert_eq!(settings.tolerance, "0.5".parse().ok());
        assert!(settings.from_package.compares_as_kattis && package.obstacle().is_none());
    }
}

#[test]
fn each_polygon_test_has_its_points_and_the_limits_of_its_set() {
    let xml = r#"<problem><judging>
        <testset name="tests"><time-limit>1000</time-limit>
          <tests><test points="5"/><test points="5.0"/><test points="2.5"/></tests></testset>
        <testset name="pre"><time-limit>3000</time-limit><tests><test/></tests></testset>
      </judging></problem>"#;
    let (usual, mut package) = read(&[("problem.xml", xml)]);
    let none = Settings::default();
    let others = package.under(&none, &none).1;
    let rules = |settings: &Settings| {
        (
            settings.from_package.points.unwrap(),
            millis(settings).unwrap(),
        )
    };
    assert_eq!((usual.score, rules(&usual)), (Some(Goal::Max), (5.0, 1000)));
    let [third, pretest] = &others[..] else {
        panic!()
    };
    assert!(third.inputs.contains(&package.root.join("tests/03")));
    assert!(pretest.inputs.contains(&package.root.join("pre/01")));
    assert_eq!(
        [&third.settings, &pretest.settings].map(rules),
        [(2.5, 1000), (0.0, 3000)]
    );
}

#[test]
fn a_problems_own_file_names_no_compiler() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "title = 'A'\nrustc = 'sh'").unwrap();
    let (settings, faults) = Settings::read(file.path());
    assert_eq!(settings.rustc, None);
    assert!(format!("{:#}", faults[0]).contains(":2: `rustc` belongs in Cargo.toml"));
}

#[test]
fn the_users_settings_win() {
    let files = [
        ("problem.yaml", "validation: custom\nvalidator_flags: x"),
        ("output_validators/v.py", ""),
    ];
    let under = |entries: serde_json::Value| {
        let mut own = Settings::default();
        for (key, value) in entries.as_object().unwrap() {
            own.set(key, value).unwrap();
        }
        read_under(&files, own).unwrap()
    };
    let (settings, package) = under(serde_json::json!({"time-limit": 3, "tolerance": 0.1}));
    assert!(
        millis(&settings) == Some(3000) && settings.checker.is_none() && package.refusal.is_none()
    );
    let (settings, _) = under(serde_json::json!({"checker": "mine"}));
    assert_eq!(
        (settings.checker, settings.protocol),
        ("mine".parse().ok(), None)
    );
    let (settings, _) = under(serde_json::json!({"checker": "mine", "protocol": "kattis"}));
    assert_eq!(settings.checker.unwrap().flags, ["x"]);
}
