//! The comments at the top of a library's files that state a copyright or a licence.

use std::collections::BTreeMap;

use super::Node;
use super::credits::harmless;
use crate::bundle::load::Program;
use crate::bundle::syntax::{Comment, Trivia, has_blank_line, shebang_length};

/// Words that make a plain comment a notice, in lower case.
const LEGAL_WORDS: &[&str] = &["copyright", "licence", "license", "©", "public domain"];

/// Documentation often talks about licences, so there a line has to start like this.
const LEGAL_LINES: &[&str] = &[
    "copyright",
    "©",
    "spdx-",
    "licensed under",
    "licence:",
    "license:",
];

/// The paragraphs of the notices in the files that `library` has code from, each ending a line.
pub fn notices(program: &Program<'_>, library: &Node) -> Vec<String> {
    let mut files = BTreeMap::new();
    library.visit(&mut |node| {
        let spans = node
            .item
            .into_iter()
            .flat_map(|item| [Some(program[item].span), program[item].file]);
        let found = spans
            .flatten()
            .filter_map(|span| program.sources.file(span));
        files.extend(found.map(|file| (&file.path, &file.text)));
    });
    files
        .into_values()
        .flat_map(|text| in_header(text))
        .collect()
}

fn in_header(text: &str) -> Vec<String> {
    let header = Trivia::at_start_of(&text[shebang_length(text)..]).comments;
    let is_doc = |comment: &Comment<'_>| comment.is_inner_doc() || comment.is_outer_doc();
    let blocks =
        header.chunk_by(|one, next| is_doc(one) == is_doc(next) && !has_blank_line(next.space));
    let mut found = Vec::new();
    for block in blocks {
        let paragraphs = block.split(|comment| comment.plain().trim_end() == "//");
        let paragraphs: Vec<_> = paragraphs
            .filter(|lines| !lines.is_empty())
            .map(spelled)
            .collect();
        if is_doc(&block[0]) {
            found.extend(
                paragraphs
                    .into_iter()
                    .filter(|text| text.lines().any(is_legal_line)),
            );
        } else if paragraphs.iter().any(|text| has_legal_word(text)) {
            found.extend(paragraphs);
        }
    }
    found
}

fn spelled(paragraph: &[Comment<'_>]) -> String {
    let text: String = paragraph
        .iter()
        .map(|comment| format!("{}\n", comment.plain()))
        .collect();
    text.lines().map(|line| harmless(line) + "\n").collect()
}

fn has_legal_word(text: &str) -> bool {
    let text = text.to_lowercase();
    LEGAL_WORDS.iter().any(|word| text.contains(word))
}

fn is_legal_line(line: &str) -> bool {
    let line = line.trim_start_matches(['/', '*', ' ']).to_lowercase();
    LEGAL_LINES.iter().any(|start| line.starts_with(start))
}
