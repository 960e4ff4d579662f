//! The problem that the CPH editor extension keeps in `.cph/` beside a source.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::listed::{Listed, Text};
use super::{ProblemPackage, quantity};
use crate::problem::{Address, Compare, Protocol, Settings, one_line};
use crate::support::files::{self, shown};

const FOLDER: &str = ".cph";
/// The MD5 of the source's path, in hexadecimal.
const HASH_LENGTH: usize = 32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    name: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    /// Where the source was when this was saved.
    #[serde(default)]
    src_path: String,
    custom_checker_path: Option<String>,
    tests: Vec<Test>,
}

#[derive(Deserialize, PartialEq)]
struct Test {
    input: String,
    output: String,
}

/// `scratch` is a folder for the text of its cases.
pub(super) fn read(source: &Path, scratch: &Path) -> Result<Option<ProblemPackage>> {
    let Some((file, saved)) = choose(source)? else {
        return Ok(None);
    };
    let place = |key| format!("{}, `{key}`", shown(&file));
    let mut listed = Listed::new(&file, scratch);
    for (number, Test { input, output }) in (1..).zip(saved.tests) {
        // A new case starts so in the editor.
        if !(input.trim().is_empty() && output.trim().is_empty()) {
            let name = format!("cph-{number}");
            listed.add(Some(&name), Text::Inline(input), Some(Text::Inline(output)));
        }
    }
    // As from the browser extension, a limit of zero is one that the page did not give.
    let stated = |limit: Option<f64>| Some(limit.filter(|limit| *limit != 0.0)?.to_string());
    let time_limit = stated(saved.time_limit).map(|limit| quantity(&limit, "ms"));
    let memory_limit = stated(saved.memory_limit).map(|limit| quantity(&limit, "MiB"));
    let mut package = ProblemPackage::listing(listed, source.parent().unwrap_or(source));
    package.settings = Settings {
        title: saved.name.as_deref().map(one_line),
        url: saved.url.filter(|url| Address::new(url).is_web_page()),
        interactive: saved.interactive,
        time_limit: time_limit.transpose().with_context(|| place("timeLimit"))?,
        memory_limit: (memory_limit.transpose()).with_context(|| place("memoryLimit"))?,
        compare: Some(Compare::TrimmedLines),
        ignore_case: Some(false),
        ..Settings::default()
    };
    let checker = saved.custom_checker_path.unwrap_or_default();
    if !checker.trim().is_empty() {
        let path = moved(checker.trim(), &saved.src_path, source);
        package.settings.checker = package.tool("checker", &path, Vec::new());
        package.settings.protocol = Some(Protocol::WithoutAnswer);
    }
    Ok(Some(package))
}

/// The sources in `folder` that CPH has a problem for.
pub fn sources_in(folder: &Path) -> HashSet<PathBuf> {
    files_in(folder).map(|(source, _)| source).collect()
}

/// Each of CPH's files for `folder`, after its source. A file's name holds a hash of the source's
/// path, which a move outdates, so only the rest of the name counts.
fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let entries = folder.join(FOLDER).read_dir().into_iter();
    entries.flatten().flatten().filter_map(move |entry| {
        let name = entry.file_name().into_string().ok()?;
        let (source, hash) = (name.strip_prefix('.')?.strip_suffix(".prob")?).rsplit_once('_')?;
        let is_hash =
            hash.len() == HASH_LENGTH && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| (folder.join(source), entry.path()))
    })
}

/// The file that was saved for `source` where it is now, or else where it was.
fn choose(source: &Path) -> Result<Option<(PathBuf, Saved)>> {
    let own = files_in(source.parent().unwrap_or(source)).filter(|(own, _)| own == source);
    let mut paths: Vec<_> = own.map(|(_, file)| file).collect();
    paths.sort();
    let read = |path: PathBuf| {
        let text = files::read_text(&path)?.unwrap_or_default();
        let saved = serde_json::from_str::<Saved>(&text);
        let saved = saved.map_err(|error| anyhow!("{}: {error}", shown(&path)))?;
        Ok((path, saved))
    };
    let mut found = paths.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let real = dunce::canonicalize(source).ok();
    let is_current = |(_, saved): &(_, Saved)| dunce::canonicalize(&saved.src_path).ok() == real;
    if let Some(at) = found.iter().position(is_current) {
        return Ok(Some(found.swap_remove(at)));
    }
    let differ = |pair: &&[(_, Saved)]| pair[0].1.tests != pair[1].1.tests;
    if let Some([(first, _), (second, _)]) = found.windows(2).find(differ) {
        bail!(
            "{} and {} have different cases for {}, from places where it was before; remove one",
            shown(first),
            shown(second),
            shown(source)
        );
    }
    Ok(found.pop())
}

/// Where the file at `old` is now, if it has moved along with a source that was at `old_source`.
/// Those two may be paths of another system.
fn moved(old: &str, old_source: &str, source: &Path) -> PathBuf {
    let [file, from] = [old, old_source].map(|path| path.split(['/', '\\']).collect::<Vec<_>>());
    let folder = &from[..from.len() - 1];
    let shared = file.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let base = source.ancestors().nth(folder.len() - shared + 1);
    let along = base.map(|base| base.join(file[shared..].iter().collect::<PathBuf>()));
    along
        .filter(|path| path.is_file())
        .unwrap_or_else(|| source.with_file_name(old))
}
