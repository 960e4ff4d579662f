//! The readers of cargo-compete's and CPH's files.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::support::Edition;
use crate::workspace::Package;

const HASHES: [&str; 2] = [
    "00000000000000000000000000000000",
    "ffffffffffffffffffffffffffffffff",
];

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        files::create_new(&folder.path().join(path), text.as_bytes()).unwrap();
    }
    folder
}

fn compete(root: &Path, entries: Value) -> Result<ProblemPackage> {
    let (manifest_path, edition) = (root.join("Cargo.toml"), Edition::E2021);
    let binary = Binary {
        name: "abc1-a".into(),
        package: "abc1".into(),
        manifest_path: manifest_path.clone(),
        source: root.join("a.rs"),
        edition,
        required_features: Vec::new(),
        is_example: false,
    };
    let package = Package {
        name: "abc1".into(),
        manifest_path,
        binaries: Vec::new(),
        examples: Vec::new(),
        edition,
        metadata: json!({"cargo-compete": {"bin": entries}}),
    };
    Ok(compete::read(&package, &binary, root, &root.join("scratch"))?.unwrap())
}

fn usual(root: &Path) -> Result<ProblemPackage> {
    let entry = json!({"alias": "a", "problem": "https://example.org/no/such/task"});
    compete(root, json!({"abc1-a": entry}))
}

/// Each case as `name:input:answer`.
fn texts(package: &ProblemPackage) -> Vec<String> {
    let read = |path: &PathBuf| fs::read_to_string(path).unwrap();
    let cases = package.listed.as_ref().unwrap().cases().unwrap().iter();
    cases
        .map(|case| {
            let answer = case.answer.as_ref().map_or("-".into(), read);
            format!("{}:{}:{answer}", case.name, read(&case.input))
        })
        .collect()
}

#[test]
fn a_suite_gives_each_case_its_text_a_name_of_its_own_and_its_rules() {
    let suite = "type: Batch\ntimelimit: ~\nmatch: Exact\ncases:\n\
        - {in: 007, out: 1.50}\n- {name: x/y, in: ''}\n- {name: X|y, in: True, timelimit: 1s}\n\
        extend:\n- {type: Text, path: a, in: '*.in', out: /*.ans}\n\
        - {type: Text, path: gone, in: /in/*.txt, out: /out/*.txt}";
    let root = folder(&[
        ("testcases/a.yml", suite),
        ("testcases/a/deep/1.in", "i"),
        ("testcases/a/1.ans", "o"),
    ]);
    let mut package = usual(root.path()).unwrap();
    assert_eq!(
        texts(&package),
        ["1:007:1.50", "x_y::-", "X_y-3:True:-", "1-4:i:o"]
    );
    let (usual, others) = package.under(&Settings::default(), &Settings::default());
    let times = [&usual, &others[0].settings].map(|rules| rules.time_limit.unwrap().0);
    assert_eq!(times, [60, 1].map(Duration::from_secs));
    assert_eq!((others.len(), others[0].inputs.len()), (1, 1));
}

#[test]
fn an_old_manifest_and_a_template_lead_to_the_suite() {
    let config = "test-suite = './t/{{contest}}/{{ problem | kebabcase }}.yml'";
    let root = folder(&[
        ("compete.toml", config),
        ("t/abc1/big-a.yml", "type: Interactive"),
    ]);
    let entry = json!({"name": "abc1-a", "problem": {"index": "A", "url": "https://a.org/1"}});
    let package = compete(root.path(), json!({"BigA": entry})).unwrap();
    assert_eq!(package.settings.interactive, Some(true));
    assert_eq!(package.url().unwrap(), "https://a.org/1");
}

#[test]
fn what_cannot_be_honoured_is_named_with_its_place() {
    let batch = |rest| format!("type: Batch\nmatch: Lines\n{rest}");
    let text = |pattern| {
        batch(format!(
            "extend:\n- {{type: Text, path: ., in: '{pattern}', out: /*.yml}}"
        ))
    };
    for (suite, reason) in [
        ("".into(), "a.yml:1, `type`: it is missing"),
        ("type: Other".into(), "a.yml:1, `type`: `Other`"),
        ("type: Unsubmittable".into(), "`Unsubmittable`"),
        ("type: Batch".into(), "`match`: it is missing"),
        (
            "type: Batch\nmatch: Regex".into(),
            "a.yml:2, `match`: `Regex` is not supported",
        ),
        (
            "type: Batch\nmatch: {Float: {absolute_error: -1}}".into(),
            "`-1` is not an error",
        ),
        (
            "type: Batch\nmatch: {Checker: {cmd: x, shell: Fish}}".into(),
            "`Fish` is not supported",
        ),
        (batch("timelimit: soon".into()), "a.yml:3, `timelimit`"),
        (
            batch("cases: 1".into()),
            "a.yml:3, `cases`: it takes a list",
        ),
        (batch("cases:\n- in: a\n- in: [a]".into()), "a.yml:5, `in`"),
        (
            batch("cases:\n- in: a\n  in: b".into()),
            "a.yml:5:3: the key \"in\" is there twice",
        ),
        (batch("cases:\n- in: 'a".into()), "a.yml:4:"),
        (
            batch("extend:\n- type: Zip".into()),
            "a.yml:4, `type`: `Zip`",
        ),
        (
            batch("extend:\n- type: SystemTestCases".into()),
            "`cargo compete test` downloads",
        ),
        (text("*.{a,b}"), "a.yml:4, `in`: `!`, `{}`"),
        (text("*.in"), "a.yml is an answer without an input"),
    ] {
        let root = folder(&[("testcases/a.yml", &suite)]);
        let said = match usual(root.path()) {
            Ok(package) => package.obstacle().unwrap_or_default().to_owned(),
            Err(error) => format!("{error:#}"),
        };
        assert!(said.contains(reason), "{suite}: {said}");
    }
    let root = folder(&[("compete.toml", "\ntest-suite = '{{ contest | slice: 1 }}'")]);
    let error = format!("{:#}", usual(root.path()).unwrap_err());
    assert!(
        error.contains("compete.toml:2, `test-suite`: the filter `slice: 1`"),
        "{error}"
    );
}

#[test]
fn of_cphs_files_for_one_name_the_present_one_counts() {
    let root = folder(&[("bin/a.rs", ""), ("tools/check.py", "")]);
    let source = root.path().join("bin/a.rs");
    let save = |hash, text: String| {
        let path = root.path().join(format!("bin/.cph/.a.rs_{hash}.prob"));
        files::write_atomically(&path, text.as_bytes()).unwrap();
    };
    let saved = |path: &str, input| {
        let tests = [json!({"input": input, "output": ""})];
        json!({"srcPath": path, "tests": tests, "customCheckerPath": r"C:\old\tools\check.py"})
            .to_string()
    };
    let read = || cph::read(&source, &root.path().join("scratch")).map(Option::unwrap);
    let error = || format!("{:#}", read().unwrap_err());

    save(HASHES[1], saved(r"C:\old\bin\a.rs", "old"));
    let checker = read().unwrap().settings.checker.unwrap().program;
    assert_eq!(Path::new(&checker), root.path().join("tools/check.py"));
    save(HASHES[0], saved("/older/a.rs", "older"));
    assert!(error().contains("have different cases"));
    save(HASHES[0], saved(source.to_str().unwrap(), "new"));
    assert_eq!(texts(&read().unwrap()), ["cph-1:new:"]);
    save(HASHES[0], "{\n\"tests\": 1}".into());
    assert!(error().contains("0.prob: invalid type") && error().contains("line 2"));
}
