//! What a problem's web page says. All of it is a stranger's text, and is kept as text.

use std::path::Path;

use super::naming::label;
use super::{Address, FileName, Judges, Sample, Settings};
use crate::support::{MemorySize, TimeSpan, files};

/// The facts that a new problem starts with.
#[derive(Debug, Default)]
pub struct Page {
    pub title: Option<String>,
    pub url: Option<String>,
    /// The site and the contest, in words.
    pub group: Option<String>,
    pub time_limit: Option<TimeSpan>,
    pub memory_limit: Option<MemorySize>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub interactive: bool,
    pub samples: Vec<Sample>,
}

impl Page {
    /// The URL of the problem's own page. The one that it came from may only stand for that, as
    /// a list of all problems of its contest does.
    pub fn own_url(&self, judges: &Judges) -> Option<String> {
        Some(own_url(self.url.as_ref()?, self.title.as_deref(), judges))
    }

    /// Whether the `problem.toml` at `path` is this problem's, even if it has a syntax error.
    pub fn is_described_in(&self, path: &Path, judges: &Judges) -> bool {
        let text = files::read_text(path).ok().flatten().unwrap_or_default();
        let table = text
            .parse::<toml::Table>()
            .unwrap_or_else(|_| salvage(&text));
        let [title, url] = ["title", "url"].map(|key| table.get(key)?.as_str());
        let (Some(ours), Some(theirs)) = (url, self.url.as_deref()) else {
            return url == self.url.as_deref() && title.is_some() && title == self.title.as_deref();
        };
        // The title counts too, because some contests put all their problems on one page.
        let is_namesake = title
            .zip(self.title.as_deref())
            .is_none_or(|(ours, theirs)| {
                ours == theirs || label(ours).is_some_and(|ours| Some(ours) == label(theirs))
            });
        let identity = |url: &str, title: Option<&str>| {
            let (judge, reading) = judges.read(&own_url(url, title, judges))?;
            (reading.index.or(reading.id)).and(Some((&judge.id, reading.key)))
        };
        match (
            identity(ours, title),
            identity(theirs, self.title.as_deref()),
        ) {
            (Some(left), Some(right)) if ours != theirs => left == right,
            _ => is_namesake && Address::new(ours).essence() == Address::new(theirs).essence(),
        }
    }

    /// The entries of its `problem.toml`.
    pub fn entries(&self, judges: &Judges) -> Vec<(&'static str, toml_edit::Value)> {
        let judge = self.url.as_ref().and_then(|url| judges.for_url(url));
        let texts = [
            ("title", self.title.clone()),
            ("url", self.own_url(judges)),
            ("judge", judge.map(|judge| judge.id.clone())),
            ("time-limit", text(&self.time_limit)),
            ("memory-limit", text(&self.memory_limit)),
            ("input-file", text(&self.input_file)),
            ("output-file", text(&self.output_file)),
        ];
        let texts = (texts.into_iter()).filter_map(|(key, text)| Some((key, text?.into())));
        texts
            .chain(self.interactive.then(|| ("interactive", true.into())))
            .collect()
    }

    /// Each key on which `saved` and this page disagree, with the saved value and the page's.
    pub fn disagreements(
        &self,
        saved: &Settings,
        judges: &Judges,
    ) -> Vec<(&'static str, String, String)> {
        let time_limit = saved.time_limit.map(|limit| TimeSpan(limit.0));
        let mut pairs = vec![
            ("time-limit", text(&time_limit), text(&self.time_limit)),
            (
                "memory-limit",
                text(&saved.memory_limit),
                text(&self.memory_limit),
            ),
            (
                "input-file",
                text(&saved.input_file),
                text(&self.input_file),
            ),
            (
                "output-file",
                text(&saved.output_file),
                text(&self.output_file),
            ),
        ];
        // A problem that is set again in another contest has to be submitted there.
        let contest = |url: &Option<String>| judges.read(url.as_ref()?)?.1.contest;
        if contest(&self.url).is_some_and(|theirs| Some(theirs) != contest(&saved.url)) {
            pairs.push(("url", saved.url.clone(), self.url.clone()));
        }
        (pairs.into_iter())
            .filter_map(|(key, ours, theirs)| Some((key, ours?, theirs?)))
            .filter(|(_, ours, theirs)| ours != theirs)
            .collect()
    }
}

fn own_url(url: &str, title: Option<&str>, judges: &Judges) -> String {
    let own = judges.read(url).and_then(|(_, reading)| {
        let index = title.and_then(label).or(reading.index.as_deref())?;
        Some(reading.own_page?.replace("{index}", index))
    });
    own.unwrap_or_else(|| url.to_owned())
}

fn text(value: &Option<impl ToString>) -> Option<String> {
    value.as_ref().map(ToString::to_string)
}

/// What a TOML file with a syntax error still says: its sound lines, and a `url` however quoted.
fn salvage(text: &str) -> toml::Table {
    let mut table = toml::Table::new();
    for line in text.lines().rev() {
        let mut words = line.split([' ', '\t', '"', '\'']);
        match line.parse::<toml::Table>() {
            Ok(entries) => table.extend(entries),
            Err(_) if line.trim_start().starts_with("url") => {
                let url = words.find_map(|word| Some(&word[word.find("http")?..]));
                table.extend(url.map(|url| ("url".to_owned(), url.into())));
            }
            Err(_) => {}
        }
    }
    table
}

/// `text` without what could end a comment line, drive a terminal or reorder the text around it.
pub fn one_line(text: &str) -> String {
    let is_break = |letter: char| {
        letter.is_control()
            || letter.is_whitespace()
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let words = text.split(is_break).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describes(saved: &str, title: &str, url: &str) -> bool {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, saved).unwrap();
        let page = Page {
            title: Some(title.into()),
            url: Some(url.into()),
            ..Page::default()
        };
        page.is_described_in(file.path(), &Judges::built_in().unwrap())
    }

    #[test]
    fn a_problem_is_known_by_any_of_its_urls() {
        let url = "https://codeforces.com/contest/4/problem/A";
        for saved in [
            format!("title = 'A. Watermelon'\nurl = '{url}'"),
            format!("title = 'A. Watermelon'\r\nurl = '{url}'\r\ntolerance = ="),
            format!("title = 'A. Water\nurl=\"{url}\n"),
        ] {
            for (title, url, is_same) in [
                ("A. Watermelon", url, true),
                ("A. Арбуз", url, true),
                (
                    "Watermelon",
                    "https://vjudge.net/problem/CodeForces-4A",
                    true,
                ),
                (
                    "A. Арбуз",
                    "http://codeforc.es/problemset/problem/4/a?locale=ru#x",
                    true,
                ),
                (
                    "A. Watermelon",
                    "https://codeforces.com/contest/40/problem/A",
                    false,
                ),
                ("A. Watermelon", "https://cses.fi/4/task/A", false),
            ] {
                assert_eq!(describes(&saved, title, url), is_same, "{saved}: {url}");
            }
        }
    }

    #[test]
    fn a_page_that_stands_for_a_problems_own_leads_there() {
        let edu = "edu/course/2/lesson/4/1/practice/contest/273169";
        for contest in ["contest/7", "gym/100524", "group/G/contest/2", edu] {
            for (page, title, index) in [
                ("problem/0", "First", "A"),
                ("problem/0", "A1. First", "A1"),
                ("problems?locale=en", "C. Third", "C"),
                ("problem/B", "B. Second", "B"),
            ] {
                let url = format!("https://codeforces.com/{contest}/{page}");
                let own = format!("https://codeforces.com/{contest}/problem/{index}");
                let saved = format!("title = '{title}'\nurl = '{url}'");
                assert!(describes(&saved, title, &own), "{url}");
                let list = format!("https://codeforces.com/{contest}/problems");
                assert!(!describes(&saved, "D. Fourth", &list), "{url}");
                let page = Page {
                    title: Some(title.into()),
                    url: Some(url),
                    ..Page::default()
                };
                assert_eq!(page.own_url(&Judges::built_in().unwrap()), Some(own));
            }
        }
    }

    #[test]
    fn problems_on_one_page_are_told_apart_by_title() {
        let saved = "title = 'A. Sum'\nurl = 'https://example.org/round'";
        assert!(describes(
            saved,
            "A. Sum",
            "http://example.org/round/?lang=en"
        ));
        assert!(!describes(saved, "B. Sum", "https://example.org/round"));
    }
}
