//! Finding the cases in a folder, however they are laid out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::project::files::{is_litter, shown};

/// The file that marks each kind of problem package, and the folders beside it whose inputs no
/// judge would run: Library Checker's, Polygon's and Kattis's.
const PASSED_OVER: [(&str, &[&str]); 3] = [
    ("info.toml", &["gen"]),
    (
        "problem.xml",
        &["files", "statement-sections", "statements"],
    ),
    (
        "problem.yaml",
        &[
            "attachments",
            "problem_statement",
            "statement",
            "submissions",
        ],
    ),
];

/// One input, and the answer to it if there is one.
#[derive(Debug)]
pub struct Case {
    /// The input's path in the folder, less the parts that only say that it is an input.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    /// Whether `pattern` matches its name, with or without folders, or its input file's name.
    pub fn matches(&self, pattern: &glob::Pattern) -> bool {
        let after_folders = self
            .name
            .match_indices('/')
            .map(|(at, _)| &self.name[at + 1..]);
        let file = self.input.file_name().unwrap_or_default().to_string_lossy();
        let mut spellings = after_folders.chain([&*self.name, &*file]);
        spellings.any(|name| pattern.matches(name) || pattern.as_str() == name)
    }
}

#[derive(Debug, Default)]
pub struct Fixtures {
    /// In natural order: `2` comes before `10`.
    pub cases: Vec<Case>,
    /// Answers that belong to no input.
    pub strays: Vec<PathBuf>,
}

/// A folder that does not exist has no cases.
pub fn find(folder: &Path) -> Result<Fixtures> {
    let mut files = Vec::new();
    if folder.exists() {
        walk(folder, "", &mut Vec::new(), &mut files)?;
    }
    files.sort();
    let names: BTreeSet<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    let mut by_name: BTreeMap<String, Vec<(File, &Path)>> = BTreeMap::new();
    for (relative, path) in &files {
        let has_polygon_answer = names.contains(&*format!("{relative}.a"));
        if let Some(file) = classify(relative, has_polygon_answer) {
            by_name
                .entry(file.name.clone())
                .or_default()
                .push((file, path));
        }
    }
    let mut pairs: BTreeMap<String, Vec<(Role, String, &Path)>> = BTreeMap::new();
    for namesakes in by_name.into_values() {
        let is_alone = namesakes.len() == 1;
        for (
            File {
                role,
                name,
                pattern,
            },
            path,
        ) in namesakes
        {
            let key = pattern.filter(|_| is_alone).unwrap_or_else(|| name.clone());
            pairs.entry(key).or_default().push((role, name, path));
        }
    }

    let mut fixtures = Fixtures::default();
    for mut files in pairs.into_values() {
        files.sort();
        if let Some([first, second]) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let role = if first.0 == Role::Input {
                "input"
            } else {
                "answer"
            };
            let (first, second) = (shown(first.2), shown(second.2));
            bail!("{first} and {second} are both the {role} of one case; rename or remove one");
        }
        match files.remove(0) {
            (Role::Input, name, input) => fixtures.cases.push(Case {
                name,
                input: input.to_owned(),
                answer: files.first().map(|(_, _, answer)| answer.into()),
            }),
            (_, _, answer) => fixtures.strays.push(answer.to_owned()),
        }
    }
    fixtures
        .cases
        .sort_by_cached_key(|case| natural_key(&case.name));
    Ok(fixtures)
}

/// Collects each file's path and its spelling, with `/`, below the top folder. Links are
/// followed, unless to one of the `parents`.
fn walk(
    folder: &Path,
    prefix: &str,
    parents: &mut Vec<PathBuf>,
    files: &mut Vec<(String, PathBuf)>,
) -> Result<()> {
    let failed = || format!("cannot read the folder {}", shown(folder));
    let real = fs::canonicalize(folder).with_context(failed)?;
    if parents.contains(&real) {
        return Ok(());
    }
    parents.push(real);
    for entry in fs::read_dir(folder).with_context(failed)? {
        let entry = entry.with_context(failed)?;
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.to_string_lossy();
        if is_litter(&path) {
            continue;
        }
        if !path.is_dir() {
            files.push((format!("{prefix}{name}"), path));
        } else if !is_passed_over(folder, &name) {
            walk(&path, &format!("{prefix}{name}/"), parents, files)?;
        }
    }
    parents.pop();
    Ok(())
}

fn is_passed_over(parent: &Path, name: &str) -> bool {
    let in_package =
        |(mark, folders): &(&str, &[&str])| folders.contains(&name) && parent.join(mark).exists();
    name.starts_with("invalid") || name == "valid_output" || PASSED_OVER.iter().any(in_package)
}

/// Of two answers to one input the first here wins: Kattis's `.out` is only for display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    Expected,
    Output,
}

impl Role {
    fn named(word: &str) -> Option<Self> {
        match &*word.to_ascii_lowercase() {
            "in" | "input" | "inputs" => Some(Self::Input),
            "ans" | "answer" | "answers" => Some(Self::Answer),
            "expected" => Some(Self::Expected),
            "out" | "output" | "outputs" => Some(Self::Output),
            _ => None,
        }
    }
}

struct File {
    role: Role,
    /// The files of one case have the same name or else, as `input1` and `output1` do, the same
    /// pattern: the name with `*` for the word that tells the role.
    name: String,
    pattern: Option<String>,
}

/// A file's role is told by its extension, else by its folder, else by a word in its name.
fn classify(relative: &str, has_polygon_answer: bool) -> Option<File> {
    let mut parts: Vec<&str> = relative.split('/').collect();
    let file = parts.pop()?;
    let by_folder = parts.iter().rev().find_map(|part| Role::named(part));
    parts.retain(|part| Role::named(part).is_none());
    let folders: String = parts.iter().flat_map(|part| [part, "/"]).collect();
    let found = |role, name: &str, pattern: Option<String>| {
        let (name, pattern) = (
            folders.clone() + name,
            pattern.map(|rest| folders.clone() + &rest),
        );
        Some(File {
            role,
            name,
            pattern,
        })
    };

    if has_polygon_answer {
        return found(Role::Input, file, None);
    }
    // Notepad adds this to any name.
    let file = match file.rsplit_once('.') {
        Some((rest, extension)) if extension.eq_ignore_ascii_case("txt") => rest,
        _ => file,
    };
    if let Some((stem, extension)) = file.rsplit_once('.') {
        if let Some(role) = Role::named(extension).or((extension == "a").then_some(Role::Answer)) {
            return found(role, stem, None);
        }
        // `input_validator.py` is no input, but `x.in.1a` is one.
        if !extension.starts_with(|first: char| first.is_ascii_digit()) && by_folder.is_none() {
            return None;
        }
    }
    let (by_word, pattern) = role_word(file).unzip();
    let is_number = file.bytes().all(|byte| byte.is_ascii_digit());
    let role = by_folder.or(by_word).or(is_number.then_some(Role::Input))?;
    found(role, file, pattern)
}

/// The role that the first such word of `name` tells, and `name` with `*` for that word.
fn role_word(name: &str) -> Option<(Role, String)> {
    let name = name
        .replace("expected_output", "expected")
        .replace("expected-output", "expected");
    let same_kind =
        |left: &u8, right: &u8| left.is_ascii_alphabetic() == right.is_ascii_alphabetic();
    let mut end = 0;
    name.as_bytes().chunk_by(same_kind).find_map(|run| {
        let start = end;
        end += run.len();
        let role = Role::named(&name[start..end])?;
        Some((role, format!("{}*{}", &name[..start], &name[end..])))
    })
}

/// Sorts runs of digits by their value, whatever their length.
fn natural_key(name: &str) -> (Vec<u8>, String) {
    let mut key = Vec::new();
    let same_kind = |left: &u8, right: &u8| left.is_ascii_digit() == right.is_ascii_digit();
    for run in name.as_bytes().chunk_by(same_kind) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', u8::try_from(digits.len()).unwrap_or(u8::MAX)]);
            key.extend(digits);
        } else {
            key.extend(run.to_ascii_lowercase());
        }
    }
    (key, name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists cases as `name=answer`, then strays as `?answer`.
    fn found(files: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        for file in files.split(' ') {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, "")?;
        }
        let relative = |path: &PathBuf| {
            let path = path.strip_prefix(folder.path()).unwrap();
            path.to_string_lossy().replace('\\', "/")
        };
        let Fixtures { cases, strays } = find(folder.path())?;
        let cases = cases.iter().map(|case| {
            let answer = case.answer.as_ref().map(relative).unwrap_or_default();
            format!("{}={answer}", case.name)
        });
        let strays = strays.iter().map(|path| format!("?{}", relative(path)));
        Ok(cases.chain(strays).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn layouts_are_recognised() {
        for (files, cases) in [
            (
                "a.in a.out b.in b.ans b.out c.in problem.toml",
                "a=a.out b=b.ans c=",
            ),
            (
                "tests/99 tests/99.a tests/100 tests/100.a tests/101",
                "tests/99=tests/99.a tests/100=tests/100.a tests/101=",
            ),
            (
                "problem.xml files/tests/01 statements/example.01 big big.a",
                "big=big.a",
            ),
            (
                "info.toml in/x_00.in out/x_00.out gen/x_00.in sol/correct.cpp",
                "x_00=out/x_00.out",
            ),
            (
                "in/a.txt out/a.txt in/cut_out.txt out/cut_out.txt",
                "a=out/a.txt cut_out=out/cut_out.txt",
            ),
            ("in/all_in.txt out/all_in.txt", "all_in=out/all_in.txt"),
            (
                "input/input00.txt output/output00.txt",
                "input00=output/output00.txt",
            ),
            (
                "data/sample/1.in data/sample/1.ans data/secret/g/1.in data/secret/g/1.ans data/invalid_input/1.in",
                "data/sample/1=data/sample/1.ans data/secret/g/1=data/secret/g/1.ans",
            ),
            (
                "input1.txt output1.txt input.txt output.txt",
                "input=output.txt input1=output1.txt",
            ),
            ("in2 ans2 1_in.txt 1_out.txt", "1_in=1_out.txt in2=ans2"),
            (
                "input_cut_out.txt output_cut_out.txt",
                "input_cut_out=output_cut_out.txt",
            ),
            (
                "x.in.1a x.out.1a Y.IN Y.OUT z.in.txt z.out.txt",
                "x.in.1a=x.out.1a Y=Y.OUT z=z.out.txt",
            ),
            ("s10.in s2.in s02x.in s1.in", "s1= s2= s02x= s10="),
            (
                "1.in 1.in~ .1.in #1.in# input_validator.py notes.txt invalid/2.in",
                "1=",
            ),
            (
                "in/1.txt in/1.txt.bak in/Thumbs.db out/1.txt target/CACHEDIR.TAG target/out/x",
                "1=out/1.txt",
            ),
            (
                "input.txt output.txt expected_output.txt input2.txt expected-output2.txt",
                "input=expected_output.txt input2=expected-output2.txt",
            ),
            ("gen/é1_in.txt gen/é1_out.txt", "gen/é1_in=gen/é1_out.txt"),
            ("1.in 2.out", "1= ?2.out"),
        ] {
            assert_eq!(found(files).unwrap(), cases);
        }
    }

    #[test]
    fn two_inputs_for_one_case_are_refused() {
        let error = found("1.in in/1.txt 1.out").unwrap_err().to_string();
        assert!(error.contains("both the input of one case"), "{error}");
    }
}
