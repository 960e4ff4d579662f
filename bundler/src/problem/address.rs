//! A problem's URL, and the patterns by which a judge's profile reads it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::support::keys;

/// Query parameters that only choose the page's language.
const LANGUAGE_PARAMETERS: [&str; 2] = ["locale", "lang"];

/// The parts of a URL. Any text has them, if only empty ones.
#[derive(Clone, Debug)]
pub struct Address<'a> {
    /// All that precedes the path.
    origin: &'a str,
    /// In lower case, without a user or a port.
    pub host: String,
    /// Without a final `/`.
    pub path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Address<'a> {
    pub fn new(url: &'a str) -> Self {
        let url = url.trim();
        let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let start = rest.find("://").map_or(0, |scheme| scheme + "://".len());
        let end = rest[start..].find('/').map_or(rest.len(), |at| start + at);
        let host_and_port = rest[start..end].rsplit('@').next().unwrap_or_default();
        let host = host_and_port.split(':').next().unwrap_or_default();
        Self {
            origin: &rest[..end],
            host: host.to_ascii_lowercase(),
            path: rest[end..].trim_end_matches('/'),
            query,
            fragment,
        }
    }

    /// Whether a browser would take it for a web page, and not for a file or a program.
    pub fn is_web_page(&self) -> bool {
        let scheme = self.origin.split_once("://").map(|(scheme, _)| scheme);
        let scheme = scheme.unwrap_or_default().to_ascii_lowercase();
        ["http", "https"].contains(&&*scheme) && !self.host.is_empty()
    }

    /// The host, then each domain above it.
    pub fn domains(&self) -> impl Iterator<Item = &str> {
        let dots = self.host.match_indices('.');
        std::iter::once(&*self.host).chain(dots.map(|(dot, _)| &self.host[dot + 1..]))
    }

    /// What two spellings of one page's URL have in common.
    pub fn essence(&self) -> impl PartialEq + use<'a> {
        let mut parameters: Vec<_> = self.parameters().collect();
        parameters.retain(|(name, _)| !LANGUAGE_PARAMETERS.contains(name));
        parameters.sort_unstable();
        // A fragment such as `problem/A` is a path on a site that is a single page.
        let inner_path = Some(self.fragment).filter(|fragment| fragment.contains('/'));
        let host = self.host.trim_start_matches("www.").to_owned();
        (host, self.path, parameters, inner_path)
    }

    fn parameters(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let pairs = self.query.split('&').filter(|pair| !pair.is_empty());
        pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    }
}

/// One form of a judge's problem URLs: an entry of a profile's `pages`.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Such as `/contest/{contest}/problem/{index}`, perhaps with a query.
    pub path: String,
    /// Other sites, which have the judge's problems under this path.
    pub hosts: Vec<String>,
    /// What to call the contest, if not `{contest}`.
    contest: Option<String>,
    /// The problem's index, where the path has none.
    index: Option<String>,
    /// The path of the problem's own page, if this is not it. Its `{index}` is the title's.
    same_as: Option<String>,
    /// The path of the page that takes a submission.
    submit: Option<String>,
}

/// What a URL says about its problem.
#[derive(Debug, PartialEq, Eq)]
pub struct Reading {
    /// The same for all URLs of one problem on its judge.
    pub key: String,
    pub contest: Option<String>,
    /// The problem's place in its contest.
    pub index: Option<String>,
    /// The problem's name in the judge's whole archive.
    pub id: Option<String>,
    pub submit_page: Option<String>,
    /// The problem's own page, if this is not it. `{index}` is left to be filled in.
    pub own_page: Option<String>,
}

type Captures<'a> = BTreeMap<&'a str, &'a str>;

impl Route {
    const KEYS: &[&str] = &["path", "hosts", "contest", "index", "same-as", "submit"];

    pub fn new(entry: &Value) -> Result<Self> {
        let mut route = Self::default();
        for (key, value) in keys::table("pages", entry)? {
            match key.as_str() {
                "path" => route.path = keys::scalar(key, value)?,
                "hosts" => route.hosts = keys::list(key, value)?,
                "contest" => route.contest = Some(keys::scalar(key, value)?),
                "submit" => route.submit = Some(keys::scalar(key, value)?),
                "index" => route.index = Some(keys::scalar(key, value)?),
                "same-as" => route.same_as = Some(keys::scalar(key, value)?),
                _ => return Err(keys::unknown(key, Self::KEYS)),
            }
        }
        let mut captured = placeholders(&route.path)?;
        captured.extend(
            route
                .index
                .as_ref()
                .or(route.same_as.as_ref())
                .map(|_| "index"),
        );
        ensure!(
            captured.contains(&"id") || captured.contains(&"index"),
            "a page's `path` needs {{index}} or {{id}}, which tells one problem from another"
        );
        let others = route.submit.iter().chain(&route.same_as);
        for path in others.clone().chain([&route.path]) {
            ensure!(path.starts_with('/'), "`{path}` must start with `/`");
        }
        for pattern in others.chain(&route.contest) {
            for name in placeholders(pattern)? {
                ensure!(
                    captured.contains(&name),
                    "`{}` has no {{{name}}}",
                    route.path
                );
            }
        }
        Ok(route)
    }

    /// What `address` says, if it has this form. The host is not looked at.
    pub fn read(&self, address: &Address<'_>) -> Option<Reading> {
        let pattern = Address::new(&self.path);
        let mut captures = Captures::new();
        capture(pattern.path, address.path, &mut captures)?;
        for (name, wanted) in pattern.parameters() {
            let (_, value) = address.parameters().find(|(given, _)| *given == name)?;
            capture(wanted, value, &mut captures)?;
        }
        let page = |path: &String, captures: &Captures<'_>| {
            address.origin.to_owned() + &fill(path, captures)
        };
        let own_page = self.same_as.as_ref().map(|path| page(path, &captures));
        captures.extend(self.index.as_deref().map(|index| ("index", index)));
        let get = |name| captures.get(name).map(|text| text.to_string());
        let place = || {
            [get("contest"), get("index")]
                .map(Option::unwrap_or_default)
                .join("/")
        };
        Some(Reading {
            key: get("id").unwrap_or_else(place).to_ascii_lowercase(),
            contest: (self.contest.as_ref().map(|name| fill(name, &captures)))
                .or_else(|| get("contest")),
            index: get("index"),
            id: get("id"),
            submit_page: self.submit.as_ref().map(|path| page(path, &captures)),
            own_page,
        })
    }
}

fn fill(pattern: &str, captures: &Captures<'_>) -> String {
    let replace =
        |text: String, (name, value): (_, &&str)| text.replace(&format!("{{{name}}}"), value);
    captures.iter().fold(pattern.to_owned(), replace)
}

/// The names that stand in braces in `pattern`.
pub fn placeholders(pattern: &str) -> Result<Vec<&str>> {
    let name = |rest| Some(str::split_once(rest, '}')?.0);
    let names: Option<_> = pattern.split('{').skip(1).map(name).collect();
    names.with_context(|| format!("`{pattern}` has an unclosed `{{`"))
}

/// Matches all of `text`. A placeholder takes one word or, directly before another, its digits.
fn capture<'a>(mut pattern: &'a str, mut text: &'a str, captures: &mut Captures<'a>) -> Option<()> {
    while let Some((literal, rest)) = pattern.split_once('{') {
        let (start, value) = text.split_at_checked(literal.len())?;
        let name;
        (name, pattern) = rest.split_once('}')?;
        let is_part = |letter: char| match pattern.starts_with('{') {
            true => letter.is_ascii_digit(),
            false => {
                (letter.is_ascii_alphanumeric() || "_-.".contains(letter))
                    && !pattern.starts_with(letter)
            }
        };
        text = value.trim_start_matches(is_part);
        let value = &value[..value.len() - text.len()];
        if value.is_empty() || !start.eq_ignore_ascii_case(literal) {
            return None;
        }
        captures.insert(name, value);
    }
    text.eq_ignore_ascii_case(pattern).then_some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_http_and_https_are_web_pages() {
        for url in ["http://a.org", "HTTPS://a.org/x?y#z"] {
            assert!(Address::new(url).is_web_page(), "{url}");
        }
        for url in [
            "",
            "a.org",
            "file:///etc/x",
            "-x http://a.org",
            "http://",
            "x:y?http://a.org",
        ] {
            assert!(!Address::new(url).is_web_page(), "{url}");
        }
    }

    #[test]
    fn spellings_of_a_page_have_one_essence() {
        let is_same = |left, right| Address::new(left).essence() == Address::new(right).essence();
        let page = "https://a.org/show?id=1&set=2";
        assert!(is_same(
            page,
            "http://WWW.a.org/show/?set=2&locale=en&id=1#top"
        ));
        assert!(!is_same(page, "https://a.org/show?id=2&set=2"));
        assert!(!is_same("a.org/c/1#problem/A", "a.org/c/1#problem/B"));
    }

    #[test]
    fn a_faulty_pattern_is_refused() {
        for (entry, reason) in [
            (json!({"path": "/p/{name}"}), "needs {index} or {id}"),
            (json!({"path": "/p/{id"}), "unclosed"),
            (json!({"path": "p/{id}"}), "must start with `/`"),
            (
                json!({"path": "/{id}", "submit": "/{index}"}),
                "has no {index}",
            ),
        ] {
            let error = Route::new(&entry).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
