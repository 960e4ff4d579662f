//! Starting a solution from a template.
//!
//! Placeholders count only in comments. So a page's text never becomes code, and
//! `println!("{index}")` stays as it is.

use std::ops::Range;

use crate::bundle::{Trivia, lexemes};
use crate::problem::one_line;
use crate::support::Edition;

pub use crate::problem::edited::DEFAULT_TEMPLATE as DEFAULT;

/// What the placeholders stand for. What is not known is empty.
pub struct Facts<'a> {
    pub title: &'a str,
    pub url: &'a str,
    pub contest: &'a str,
    pub index: &'a str,
}

impl Facts<'_> {
    /// `template` filled in. One that shows neither the title nor the URL gets them as a heading.
    pub fn fill(&self, template: &str) -> String {
        let comments = comments(template);
        let has_heading = comments.iter().any(|comment| {
            let comment = &template[comment.clone()];
            comment.contains("{title}") || comment.contains("{url}")
        });
        let mut source = String::new();
        for text in [self.title, self.url] {
            if !has_heading && !text.is_empty() {
                source += &format!("// {}\n", one_line(text));
            }
        }
        if !source.is_empty() {
            source.push('\n');
        }
        let mut done = 0;
        for comment in comments {
            source += &template[done..comment.start];
            done = comment.end;
            let (old, new) = (
                &template[comment.clone()],
                self.fill_comment(&template[comment]),
            );
            let is_line = source.is_empty() || source.ends_with('\n');
            if !(is_line && new != old && new.trim_end() == "//") {
                source += &new;
            }
        }
        source + &template[done..]
    }

    fn fill_comment(&self, comment: &str) -> String {
        let facts = [
            ("{title}", self.title),
            ("{url}", self.url),
            ("{contest}", self.contest),
            ("{index}", self.index),
        ];
        let is_block = comment.starts_with("/*");
        let (opener, mut rest) = comment.split_at("//".len());
        let mut filled = opener.to_owned();
        // Beside a page's text, two marks must not meet that open, close or change a comment.
        let push_apart = |filled: &mut String, next: char| {
            let joins = match next {
                '/' | '*' | '!' if filled == opener => true,
                '/' => is_block && filled.ends_with('*'),
                '*' => is_block && filled.ends_with('/'),
                _ => false,
            };
            filled.extend(joins.then_some(' ').into_iter().chain([next]));
        };
        let mut follows_fact = false;
        while let Some(next) = rest.chars().next() {
            if let Some((name, text)) = facts.iter().find(|(name, _)| rest.starts_with(name)) {
                one_line(text)
                    .chars()
                    .for_each(|next| push_apart(&mut filled, next));
                (rest, follows_fact) = (&rest[name.len()..], true);
                continue;
            }
            match follows_fact {
                true => push_apart(&mut filled, next),
                false => filled.push(next),
            }
            (rest, follows_fact) = (&rest[next.len_utf8()..], false);
        }
        filled
    }
}

/// Where the comments of Rust source are; a line comment takes its line end along.
fn comments(source: &str) -> Vec<Range<usize>> {
    let tokens = lexemes(source, Edition::E2021).unwrap_or_default();
    let gaps = std::iter::once(0).chain(tokens.iter().map(|token| token.range.end));
    let mut found = Vec::new();
    for mut end in gaps {
        for comment in Trivia::at_start_of(&source[end..]).comments {
            let start = end + comment.space.len();
            end = start + comment.text.len();
            found.push(start..source.len().min(end + usize::from(comment.is_line())));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(template: &str, title: &str) -> String {
        let facts = Facts {
            title,
            url: "",
            contest: "abc400",
            index: "a",
        };
        facts.fill(template)
    }

    #[test]
    fn placeholders_are_filled_in_comments_alone() {
        let code = r##"fn main() { ('"', '\"', "\" // {index}", r#"" /* {index}"#, {index}); }"##;
        assert_eq!(
            fill(
                &format!("// {{title}}\n// {{url}}\n{code} // {{contest}}/{{index}} {{x}}"),
                "{url}"
            ),
            format!("// {{url}}\n{code} // abc400/a {{x}}")
        );
        assert_eq!(fill("/* {index} */", "Sum"), "// Sum\n\n/* a */");
    }

    #[test]
    fn no_title_leaves_its_comment() {
        let mut random = fastrand::Rng::with_seed(1);
        let comments = [
            "//{title}\n",
            "/*{title}*/",
            "/* /{title}* /*{title}{title}*/ *{title}/ */",
        ];
        for _ in 0..500 {
            let title: String = (0..random.usize(..6))
                .filter_map(|_| random.choice(['/', '*', '!', '\n', '\r', '"', 'x']))
                .collect();
            for comment in comments {
                let source = fill(&format!("before {comment} after"), &title);
                let tokens: proc_macro2::TokenStream = source.parse().expect(&source);
                assert_eq!(tokens.to_string(), "before after", "{source}");
            }
        }
    }
}
