//! The `naming` setting: what `listen` calls a problem.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use super::address::placeholders;
use super::{Address, Judges, Page};
use crate::workspace::names;

/// The contest of a problem that is from none.
pub const NO_CONTEST: &str = "practice";

/// A pattern for a binary's name, perhaps behind one for its package's.
#[derive(Clone, Debug)]
pub struct Naming {
    package: Option<String>,
    binary: String,
}

impl Default for Naming {
    fn default() -> Self {
        Self {
            package: None,
            binary: "{title}".into(),
        }
    }
}

impl FromStr for Naming {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self> {
        for name in placeholders(pattern)? {
            ensure!(
                ["contest", "index", "title"].contains(&name),
                "`{pattern}` may hold only the placeholders {{contest}}, {{index}} and {{title}}"
            );
        }
        let (package, binary) = names::split(pattern);
        ensure!(
            binary.contains("{index}") || binary.contains("{title}"),
            "`{pattern}` gives all problems of a contest one name; end it with {{index}} or {{title}}"
        );
        for part in package.into_iter().chain([binary]) {
            ensure!(
                names::validate(&part.replace(['{', '}'], "")).is_ok(),
                "`{pattern}` may hold only letters, digits, `_`, `-`, placeholders, and one `/` between two names"
            );
        }
        Ok(Self {
            package: package.map(String::from),
            binary: binary.into(),
        })
    }
}

impl Naming {
    /// Whether each contest gets a package.
    pub fn has_contests(&self) -> bool {
        self.package.is_some()
    }

    pub fn package(&self, origin: &Origin) -> Option<String> {
        Some(names::with_first_letter(
            origin.fill(self.package.as_ref()?),
        ))
    }

    pub fn binary(&self, origin: &Origin) -> String {
        origin.fill(&self.binary)
    }
}

/// Where a problem is from, in words that can be part of a name.
#[derive(Debug)]
pub struct Origin {
    /// `None` if nothing says.
    pub contest: Option<String>,
    pub index: String,
    title: String,
}

impl Origin {
    pub fn of(page: &Page, judges: &Judges) -> Self {
        let url = page.url.as_deref().unwrap_or_default();
        let title = page.title.as_deref().unwrap_or_default();
        let label = label(title).map(String::from);
        let (contest, index) = match judges.read(url) {
            Some((_, found)) if found.contest.is_some() => {
                (found.contest, found.index.or(label).or(found.id))
            }
            Some((judge, found)) => (Some(judge.id.clone()), found.index.or(found.id)),
            None => (page.group.clone(), label),
        };
        let site = || {
            let judge = judges.for_url(url).map(|judge| judge.id.clone());
            judge.unwrap_or_else(|| Address::new(url).host.trim_start_matches("www.").into())
        };
        let word = |text: String| Some(names::from_text(&text)).filter(|word| !word.is_empty());
        let title = names::from_title(title);
        Self {
            contest: contest.and_then(word).or_else(|| word(site())),
            index: index.and_then(word).unwrap_or_else(|| title.clone()),
            title,
        }
    }

    fn fill(&self, pattern: &str) -> String {
        let name = pattern
            .replace("{contest}", self.contest.as_deref().unwrap_or(NO_CONTEST))
            .replace("{index}", &self.index)
            .replace("{title}", &self.title);
        names::shortened(name)
    }
}

/// The letter or number that starts a title, as in `C1. Sum`, `Ex - Sum` or `Problem 2: Sum`.
pub fn label(title: &str) -> Option<&str> {
    const MOST_LETTERS: usize = 2;
    const LONGEST: usize = 6;
    let bare = ["Problem ", "Task "]
        .iter()
        .find_map(|word| title.strip_prefix(word));
    let title = bare.unwrap_or(title);
    let rest = title.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    let label = &title[..title.len() - rest.len()];
    let after_mark = rest
        .trim_start()
        .strip_prefix(['.', ':', ')', '-', '–', '—'])?;
    let letters = label.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_short = (1..=LONGEST).contains(&label.len()) && letters <= MOST_LETTERS;
    (is_short && after_mark.starts_with(' ')).then_some(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(pattern: &str, url: &str, group: &str, title: &str) -> String {
        let page = Page {
            url: Some(url.into()),
            group: Some(group.into()),
            title: Some(title.into()),
            ..Page::default()
        };
        let origin = Origin::of(&page, &Judges::built_in().unwrap());
        let naming: Naming = pattern.parse().unwrap();
        let parts: Vec<_> = (naming.package(&origin).into_iter())
            .chain([naming.binary(&origin)])
            .collect();
        parts.iter().for_each(|part| names::validate(part).unwrap());
        parts.join("/")
    }

    #[test]
    fn contest_and_index_come_from_the_url() {
        for (url, title, expected) in [
            (
                "atcoder.jp/contests/abc400/tasks/abc400_a",
                "A - Party",
                "abc400/a",
            ),
            (
                "atcoder.jp/contests/arc070/tasks/arc070_d?lang=en",
                "F - Honest",
                "arc070/f",
            ),
            ("codeforces.com/contest/2050/problem/C1", "Sum", "cf2050/c1"),
            (
                "m1.codeforces.com/problemset/problem/118/A/",
                "A. Sum",
                "cf118/a",
            ),
            ("codeforc.es/gym/100524/problem/A", "A. Sum", "gym100524/a"),
            (
                "codeforces.com/group/G/contest/219856/problem/B",
                "B. Sum",
                "cf219856/b",
            ),
            ("codeforces.com/contest/7/problem/0", "First", "cf7/a"),
            ("codeforces.com/contest/7/problems", "B. Sum", "cf7/b"),
            (
                "codeforces.com/problemset/gymProblem/100/B",
                "Sum",
                "gym100/b",
            ),
            (
                "codeforces.com/problemsets/acmsguru/problem/99999/100",
                "A+B",
                "cf99999/100",
            ),
            (
                "codeforces.com/edu/course/2/lesson/4/1/practice/contest/273169/problem/A",
                "Sum",
                "cf273169/a",
            ),
            ("vjudge.net/problem/CodeForces-234A2", "Sum", "cf234/a2"),
            ("cses.fi/problemset/task/1729", "Stick Game", "cses/1729"),
            ("cses.fi/241/task/A", "Sum", "cses241/a"),
            ("open.kattis.com/problems/ads", "A. B. C.", "kattis/ads"),
            (
                "open.kattis.com/contests/nhty9t/problems/oktalni",
                "B - Oktalni",
                "nhty9t/b",
            ),
            (
                "judge.yosupo.jp/problem/aplusb",
                "A + B",
                "library_checker/aplusb",
            ),
            (
                "www.codechef.com/AUG21B/problems/OLYRANK",
                "Ranks",
                "aug21b/olyrank",
            ),
            (
                "www.spoj.com/problems/ASSIGN/",
                "Assignments",
                "spoj/assign",
            ),
            (
                "acm.timus.ru/problem.aspx?num=1098&space=1",
                "1098. Questions",
                "timus/1098",
            ),
        ] {
            assert_eq!(
                name("{contest}/{index}", url, "Site - Round", title),
                expected
            );
        }
    }

    #[test]
    fn otherwise_they_come_from_the_group_and_the_title() {
        let long = "Camp - The Very Long Name of an Open Winter Programming Camp, Day 2";
        for (group, title, expected) in [
            (
                "USACO - USACO 2019 Bronze",
                "Problem 2. Cows",
                "usaco_2019_bronze/2",
            ),
            ("2024 Cup", "K-th Number", "p2024_cup/k_th_number"),
            ("../..", "Ex - Sum", "example_org/ex"),
            (
                long,
                "Trees: a story",
                "camp_the_very_long_name_of_an_camp_day_2/trees_a_story",
            ),
        ] {
            assert_eq!(
                name("{contest}/{index}", "http://example.org/1", group, title),
                expected
            );
        }
        assert_eq!(name("{contest}-{index}", "", "", "B) Sum"), "practice-b");
    }

    #[test]
    fn a_faulty_pattern_is_refused() {
        for pattern in [
            "",
            "{contest}",
            "{name}",
            "{index",
            "a/b/{index}",
            "/{index}",
            "{index}.rs",
        ] {
            assert!(pattern.parse::<Naming>().is_err(), "{pattern}");
        }
    }
}
