//! What is known about each online judge.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::semver::Version;
use serde_json::Value;

use super::address::{Reading, Route};
use super::{Address, MemoryCounts, Variables};
use crate::support::{ByteSize, Edition, Stack, keys};

/// One judge's compiler and limits. `None` or an empty list means "not known".
#[derive(Clone, Debug, Default)]
pub struct JudgeProfile {
    pub id: String,
    /// The compiler's version, such as `1.89.0` or `1.85`.
    pub rustc: Option<String>,
    pub editions: Vec<Edition>,
    /// Compiler flags that mean the same on every machine, such as `-Copt-level=3`.
    pub flags: Vec<String>,
    /// Names passed with `--cfg`.
    pub cfgs: Vec<String>,
    /// The target triple.
    pub target: Option<String>,
    pub max_bytes: Option<u64>,
    pub crates: Vec<Preinstalled>,
    pub stack: Option<Stack>,
    pub memory_counts: Option<MemoryCounts>,
    /// The variables that it sets for a solution.
    pub env: Option<Variables>,
    /// Whether it takes `YES` and `yes` as equal, unless a problem says otherwise.
    pub ignore_case: Option<bool>,
    /// The sites whose problems it judges; their subdomains count too.
    pub hosts: Vec<String>,
    /// The forms of its problems' URLs.
    pub pages: Vec<Route>,
    /// When the facts were last seen to hold.
    pub as_of: Option<String>,
    /// What is inferred rather than known.
    pub note: Option<String>,
}

/// A crates.io package that the judge links to every submission.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Preinstalled {
    pub name: String,
    pub version: Version,
    /// Features that are on besides the default ones.
    pub features: Vec<String>,
}

/// The built-in profiles, with the user's changes and additions.
#[derive(Clone, Debug, Default)]
pub struct Judges(Arc<Vec<JudgeProfile>>);

impl Judges {
    pub fn built_in() -> Result<Self> {
        let mut judges = Self::default();
        judges.update(&toml::from_str(include_str!("judges.toml"))?)?;
        Ok(judges)
    }

    /// Applies a table of profiles by id. Each key given replaces that key alone.
    pub fn update(&mut self, profiles: &Value) -> Result<()> {
        let judges = Arc::make_mut(&mut self.0);
        for (id, profile) in keys::table("judges", profiles)? {
            let index = judges
                .binary_search_by(|judge| judge.id.cmp(id))
                .unwrap_or_else(|index| {
                    judges.insert(
                        index,
                        JudgeProfile {
                            id: id.clone(),
                            ..JudgeProfile::default()
                        },
                    );
                    index
                });
            for (key, value) in keys::table(id, profile)? {
                judges[index]
                    .set(key, value)
                    .with_context(|| format!("judge `{id}`"))?;
            }
            // A host picks one judge: the last that lays claim to it.
            let claimed = std::mem::take(&mut judges[index].hosts);
            for other in judges.iter_mut() {
                other.hosts.retain(|host| !claimed.contains(host));
            }
            judges[index].hosts = claimed;
        }
        Ok(())
    }

    /// Every judge, by id.
    pub fn all(&self) -> &[JudgeProfile] {
        &self.0
    }

    pub fn get(&self, id: &str) -> Result<&JudgeProfile> {
        self.0.iter().find(|judge| judge.id == id).ok_or_else(|| {
            let ids: Vec<_> = self.0.iter().map(|judge| judge.id.as_str()).collect();
            let hint = keys::suggestion(id, ids.iter().copied());
            anyhow!(
                "unknown judge `{id}`{hint}\nThe judges are {}",
                ids.join(", ")
            )
        })
    }

    /// The judge that `url` names on another site, or else the one with the closest host.
    pub fn for_url(&self, url: &str) -> Option<&JudgeProfile> {
        let named = self.read(url).map(|(judge, _)| judge);
        named.or_else(|| self.by_host(&Address::new(url)))
    }

    /// The judge of `url` and what it says there, if it has a form that the profile knows.
    pub fn read(&self, url: &str) -> Option<(&JudgeProfile, Reading)> {
        let address = Address::new(url);
        let host = self.by_host(&address).map(|judge| &judge.id);
        self.0.iter().find_map(|judge| {
            let applies = |route: &&Route| match host {
                Some(id) => *id == judge.id && route.hosts.is_empty(),
                None => {
                    (address.domains()).any(|domain| route.hosts.iter().any(|own| own == domain))
                }
            };
            let mut routes = judge.pages.iter().filter(applies);
            Some((judge, routes.find_map(|route| route.read(&address))?))
        })
    }

    fn by_host(&self, address: &Address<'_>) -> Option<&JudgeProfile> {
        address.domains().find_map(|domain| {
            let serves = |judge: &&JudgeProfile| judge.hosts.iter().any(|own| own == domain);
            self.0.iter().find(serves)
        })
    }
}

impl JudgeProfile {
    const KEYS: &[&str] = &[
        "hosts",
        "pages",
        "rustc",
        "editions",
        "flags",
        "cfgs",
        "target",
        "max-bytes",
        "stack",
        "memory-counts",
        "env",
        "ignore-case",
        "crates",
        "as-of",
        "note",
    ];

    /// This judge, with unknown editions narrowed to those that its compiler has.
    pub fn with_possible_editions(&self) -> Self {
        const STABLE_SINCE: [(Edition, u64); 4] = [
            (Edition::E2015, 0),
            (Edition::E2018, 31),
            (Edition::E2021, 56),
            (Edition::E2024, 85),
        ];
        let mut judge = self.clone();
        let compiler = self.rustc.as_deref().and_then(|text| version(text).ok());
        if let Some(compiler) = compiler.filter(|_| self.editions.is_empty()) {
            let possible = STABLE_SINCE
                .iter()
                .filter(|(_, minor)| *minor <= compiler.minor);
            judge.editions = possible.map(|(edition, _)| *edition).collect();
        }
        judge
    }

    /// What is stated, or else what its system would count.
    pub fn counted_memory(&self) -> MemoryCounts {
        let is_windows = (self.target.iter()).any(|target| target.contains("windows"));
        self.memory_counts.unwrap_or(match is_windows {
            true => MemoryCounts::Allocated,
            false => MemoryCounts::Resident,
        })
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        match key {
            "hosts" => {
                self.hosts = keys::list(key, value)?;
                for host in &mut self.hosts {
                    ensure!(
                        !host.contains(['/', ':']),
                        "`{host}` is not a bare domain such as judge.example.edu"
                    );
                    host.make_ascii_lowercase();
                }
            }
            "pages" => {
                let entries = value.as_array().context("`pages` takes a list of tables")?;
                self.pages = entries.iter().map(Route::new).collect::<Result<_>>()?;
            }
            "rustc" => {
                // As a number, 1.90 would silently become 1.9.
                let text = value
                    .as_str()
                    .context("`rustc` takes a version in quotes")?;
                version(text)?;
                self.rustc = Some(text.to_owned());
            }
            "editions" => {
                self.editions = keys::list(key, value)?;
                self.editions.sort();
            }
            "flags" => {
                self.flags = keys::list(key, value)?;
                for flag in &self.flags {
                    let local = ["link-arg", "linker", "target-cpu=native"];
                    ensure!(
                        !local.iter().any(|part| flag.contains(part)),
                        "the flag `{flag}` only makes sense on the judge's own machine; \
                         for a stack size, set `stack`"
                    );
                }
            }
            "cfgs" => self.cfgs = keys::list(key, value)?,
            "target" => self.target = Some(keys::scalar(key, value)?),
            "max-bytes" => self.max_bytes = Some(keys::scalar::<ByteSize>(key, value)?.0),
            "stack" => self.stack = Some(keys::scalar(key, value)?),
            "memory-counts" => self.memory_counts = Some(keys::scalar(key, value)?),
            "env" => self.env = Some(keys::scalar(key, value)?),
            "ignore-case" => self.ignore_case = Some(keys::scalar(key, value)?),
            "crates" => {
                let crates = keys::table(key, value)?.iter().map(|(name, entry)| {
                    Preinstalled::new(name, entry).with_context(|| format!("crate `{name}`"))
                });
                self.crates = crates.collect::<Result<_>>()?;
            }
            "as-of" => self.as_of = Some(keys::scalar(key, value)?),
            "note" => self.note = Some(keys::scalar(key, value)?),
            _ => return Err(keys::unknown(key, Self::KEYS)),
        }
        Ok(())
    }
}

impl Preinstalled {
    /// Reads `"1.2.3"` or `{ version = "1.2.3", features = [...] }`.
    fn new(name: &str, entry: &Value) -> Result<Self> {
        let mut text = entry.as_str();
        let mut features = Vec::new();
        for (key, value) in entry.as_object().into_iter().flatten() {
            match key.as_str() {
                "version" => text = value.as_str(),
                "features" => features = keys::list(key, value)?,
                _ => return Err(keys::unknown(key, &["version", "features"])),
            }
        }
        let version = version(text.context("it needs a version in quotes")?)?;
        Ok(Self {
            name: name.to_owned(),
            version,
            features,
        })
    }
}

/// Reads a version; `0.8` counts as the oldest that it could be, 0.8.0.
fn version(text: &str) -> Result<Version> {
    let parsed = text.parse().or_else(|_| format!("{text}.0").parse());
    parsed.map_err(|_| anyhow!("`{text}` is not a version such as 1.89.0"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_url_picks_its_judge_by_host_alone() {
        let judges = Judges::built_in().unwrap();
        let id = |url| judges.for_url(url).map(|judge| judge.id.as_str());
        assert_eq!(
            id("https://codeforces.com/contest/1/problem/A"),
            Some("codeforces")
        );
        assert_eq!(id("http://M1.Codeforces.com:80?x"), Some("codeforces"));
        assert_eq!(id("open.kattis.com/problems/guess"), Some("kattis"));
        assert_eq!(id("https://notcodeforces.com/"), None);
        assert_eq!(id("https://codeforces.com.example.org/atcoder.jp"), None);
        assert_eq!(id(""), None);
    }

    #[test]
    fn mirrors_pick_the_same_judge() {
        let judges = Judges::built_in().unwrap();
        for (url, id) in [
            ("codeforc.es/x", Some("codeforces")),
            ("codeforces.net", Some("codeforces")),
            ("acm-judge.urfu.ru", Some("timus")),
            ("vjudge.net.cn/problem/AtCoder-abc096_a", Some("atcoder")),
            ("vjudge.net/contest/480959#problem/A", None),
        ] {
            assert_eq!(judges.for_url(url).map(|judge| &*judge.id), id, "{url}");
        }
    }

    #[test]
    fn the_submit_page_is_on_the_site_of_the_problem() {
        let judges = Judges::built_in().unwrap();
        for (site, problem, submit) in [
            (
                "codeforc.es",
                "contest/118/problem/A?locale=en",
                "contest/118/submit/A",
            ),
            (
                "codeforces.com",
                "problemset/problem/118/A",
                "problemset/submit/118/A",
            ),
            (
                "codeforces.com",
                "group/G/contest/2/problem/B",
                "group/G/contest/2/submit/B",
            ),
            (
                "codeforces.com",
                "contest/7/problem/0",
                "contest/7/submit/A",
            ),
            (
                "codeforces.com",
                "problemset/gymProblem/100/B",
                "gym/100/submit/B",
            ),
            (
                "atcoder.jp",
                "contests/abc096/tasks/abc096_a",
                "contests/abc096/submit?taskScreenName=abc096_a",
            ),
        ] {
            let (_, reading) = judges.read(&format!("https://{site}/{problem}")).unwrap();
            assert_eq!(
                reading.submit_page,
                Some(format!("https://{site}/{submit}"))
            );
        }
    }

    #[test]
    fn an_added_judge_takes_over_its_hosts() {
        let mut judges = Judges::built_in().unwrap();
        let profile = |host| json!({"mine": {"hosts": [host]}});
        judges.update(&profile("Codeforces.com")).unwrap();
        assert_eq!(judges.for_url("codeforces.com/a").unwrap().id, "mine");
        let error = judges.update(&profile("https://a.org/")).unwrap_err();
        assert!(format!("{error:#}").contains("not a bare domain"));
    }

    #[test]
    fn an_override_changes_one_field() {
        let mut judges = Judges::built_in().unwrap();
        judges
            .update(&json!({"codeforces": {"max-bytes": "1KiB"}}))
            .unwrap();
        let codeforces = judges.get("codeforces").unwrap();
        assert_eq!(codeforces.max_bytes, Some(1024));
        assert_eq!(codeforces.cfgs, ["ONLINE_JUDGE"]);
    }

    #[test]
    fn flags_for_the_judges_own_machine_are_refused() {
        let profile = json!({"mine": {"flags": ["-Clink-args=/STACK:1"]}});
        let error = Judges::default().update(&profile).unwrap_err();
        assert!(format!("{error:#}").contains("set `stack`"));
    }
}
