//! The cph-submit browser extension, which sends a file from the user's own login.

use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::contest::listener::{self, Miss};
use crate::problem::{Address, Judges};
use crate::support::Edition;

const PORT: u16 = 27121;
/// Names another port, so that a test's file cannot reach a real browser.
const PORT_VARIABLE: &str = "SOLO_CPH_SUBMIT_PORT";
/// The extension polls every three seconds, and may miss its turn once.
const PATIENCE: Duration = Duration::from_secs(7);

/// Codeforces' numbers for its compilers. On CSES the extension knows only the first.
const RUST_2021: u32 = 75;
const RUST_2024: u32 = 98;

/// A problem to which the extension can submit.
#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// What the judge's form calls it.
    name: String,
    /// The extension takes all that follows `/problem/` for the index, so this has no query.
    url: String,
    is_on_cses: bool,
}

/// Why the extension did not get a file.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Edition(Option<Edition>),
    Missed(Miss, u16),
}

impl Target {
    /// `None` for any page that the extension would take for another, or not know.
    pub fn at(url: &str, judges: &Judges) -> Option<Self> {
        let (judge, reading) = judges.read(url)?;
        let address = Address::new(url);
        let is_own = |domain| judge.hosts.iter().any(|host| host == domain);
        address.domains().find(|domain| is_own(*domain))?;
        let parts: Vec<_> = address.path.split('/').skip(1).collect();
        let (kind, contest) = match (&*judge.id, &parts[..]) {
            ("cses", ["problemset", "task", id]) => {
                return Some(Self {
                    name: id.to_string(),
                    url: format!("https://cses.fi/problemset/task/{id}"),
                    is_on_cses: true,
                });
            }
            ("codeforces", [kind @ ("contest" | "gym"), contest, "problem", _]) => (*kind, contest),
            ("codeforces", ["problemset", "problem", contest, _]) => ("problemset", contest),
            _ => return None,
        };
        let index = reading.index?.to_ascii_uppercase();
        let path = match kind {
            "problemset" => format!("problemset/problem/{contest}/{index}"),
            _ => format!("{kind}/{contest}/problem/{index}"),
        };
        Some(Self {
            name: format!("{contest}{index}"),
            url: format!("https://codeforces.com/{path}"),
            is_on_cses: false,
        })
    }

    /// The answer to the extension's poll.
    pub fn message(&self, source: &str, edition: Option<Edition>) -> Result<String, Refusal> {
        let language = match edition {
            Some(Edition::E2021) => RUST_2021,
            Some(Edition::E2024) if !self.is_on_cses => RUST_2024,
            _ => return Err(Refusal::Edition(edition)),
        };
        let message = json!({
            "empty": false,
            "problemName": self.name,
            "url": self.url,
            "sourceCode": source,
            "languageId": language,
        });
        Ok(message.to_string())
    }
}

/// Waits a few seconds for the extension to take `message`.
pub fn offer(message: &str) -> Result<(), Refusal> {
    let chosen = std::env::var(PORT_VARIABLE).ok();
    let port = chosen.and_then(|port| port.parse().ok()).unwrap_or(PORT);
    listener::offer(port, message.as_bytes(), PATIENCE).map_err(|miss| Refusal::Missed(miss, port))
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edition(None) => {
                out.write_str("cph-submit needs the edition, which a kept run does not state")
            }
            Self::Edition(Some(edition)) => {
                write!(
                    out,
                    "cph-submit cannot choose edition {edition} on this judge"
                )
            }
            Self::Missed(Miss::PortHeld, port) => write!(
                out,
                "cph-submit cannot be reached: another program, such as CPH, holds port {port}"
            ),
            Self::Missed(Miss::NoPoll, _) => write!(
                out,
                "cph-submit did not ask for the file within {PATIENCE:?}; is the browser open, \
                 with the extension on?"
            ),
            Self::Missed(Miss::Unconfirmed, _) => out.write_str(
                "cph-submit may not have got the file; look at the browser before you paste it",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(url: &str) -> Option<Target> {
        Target::at(&format!("https://{url}"), &Judges::built_in().unwrap())
    }

    #[test]
    fn only_pages_that_the_extension_reads_rightly_are_offered() {
        for (url, name, sent) in [
            (
                "m1.codeforces.com/contest/12/problem/c1?locale=ru",
                "12C1",
                "codeforces.com/contest/12/problem/C1",
            ),
            (
                "codeforces.com/problemset/problem/4/A/",
                "4A",
                "codeforces.com/problemset/problem/4/A",
            ),
            (
                "codeforces.com/gym/100001/problem/B",
                "100001B",
                "codeforces.com/gym/100001/problem/B",
            ),
            (
                "cses.fi/problemset/task/1068#top",
                "1068",
                "cses.fi/problemset/task/1068",
            ),
        ] {
            let target = target(url).unwrap();
            assert_eq!(
                (&*target.name, target.url),
                (name, format!("https://{sent}"))
            );
        }
        for url in [
            "atcoder.jp/contests/abc400/tasks/abc400_a",
            "vjudge.net/problem/CodeForces-4A",
            "codeforces.com.example.org/contest/1/problem/A",
            "codeforces.com/group/x/contest/1/problem/A",
            "cses.fi/345/task/A",
        ] {
            assert_eq!(target(url), None, "{url}");
        }
    }

    #[test]
    fn the_language_follows_the_edition() {
        let language = |url, edition| {
            let message = target(url).unwrap().message("", Some(edition)).ok()?;
            serde_json::from_str::<serde_json::Value>(&message).unwrap()["languageId"].as_u64()
        };
        let editions = [Edition::E2018, Edition::E2021, Edition::E2024];
        let on = |url| editions.map(|edition| language(url, edition));
        assert_eq!(
            on("codeforces.com/contest/1/problem/A"),
            [None, Some(75), Some(98)]
        );
        assert_eq!(on("cses.fi/problemset/task/1"), [None, Some(75), None]);
    }
}
