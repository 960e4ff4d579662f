//! Puts the text of a bundle together: the banner, the solution and the libraries.

use rustc_hash::FxHashSet;

use super::credits::credits;
use super::notices::notices;
use super::pretty::Pretty;
use super::section::Section;
use super::written::Written;
use super::{Node, Unit};
use crate::bundle::graph::Origin;
use crate::bundle::load::Program;
use crate::bundle::syntax::{CrateId, Delimiter, Kind, Look, Span, Token, minified};
use crate::problem::Comments;

/// How every bundle starts, by which later runs know that they may replace the file.
pub const BANNER: &str = "// Bundled by cargo-solo";

/// The choices that change a bundle's text and none of its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub comments: Comments,
    /// Each library takes one line.
    pub minify: bool,
    pub full_licenses: bool,
    /// A crate that has a line of credit goes without the notices in its files.
    pub credits_alone: bool,
    /// The solution is formatted anew.
    pub reformats: bool,
    /// The text will be pasted below other code.
    pub is_pasted: bool,
}

#[derive(Debug)]
pub struct Rendered {
    pub text: String,
    /// The origin of each word of `text`.
    pub(super) words: Vec<Span>,
    /// The bytes of each library; the rest are the solution's.
    pub libraries: Vec<(CrateId, usize)>,
    /// The offset at which the solution's part ends.
    pub solution_end: usize,
}

pub fn render(program: &Program<'_>, binary: CrateId, unit: &Unit, style: Style) -> Rendered {
    let pretty = Pretty::for_unit(unit);
    let written = Written {
        program,
        pretty: &pretty,
        keeps_comments: style.comments != Comments::None,
        is_pasted: style.is_pasted,
    };
    let (mut libraries, mut sizes, mut noticed) =
        (Section::default(), Vec::new(), FxHashSet::default());
    for (krate, node) in &unit.libraries {
        let (start, info) = (libraries.text.len(), &program.graph[*krate]);
        libraries.text += if style.minify && start > 0 { "" } else { "\n" };
        libraries.text += &credits(info, style.full_licenses);
        let is_commented = style.comments == Comments::All && !style.minify;
        let commented = is_commented
            .then(|| {
                Written {
                    is_pasted: false,
                    ..written
                }
                .library(node)
            })
            .flatten();
        if commented.is_none() && !(style.credits_alone && info.origin != Origin::Local) {
            let notices = notices(program, node).into_iter();
            libraries
                .text
                .extend(notices.filter(|notice| noticed.insert(notice.clone())));
        }
        if !style.minify {
            // What a library has to spare is not the solution's to answer for.
            libraries.text += "#[allow(warnings)]\n";
            libraries.words.extend([Span::default(); 2]);
        }
        libraries.append(commented.unwrap_or_else(|| library(&pretty, node, style.minify)));
        sizes.push((*krate, libraries.text.len() - start));
    }

    let root = program.loaded(binary).filter(|_| !style.reformats);
    let (top, mut solution) = root
        .and_then(|loaded| written.solution(loaded.root, &unit.attributes, &unit.solution))
        .unwrap_or_else(|| {
            let tokens: Vec<_> = unit.solution.iter().flat_map(Node::tokens).collect();
            let text = format!("\n{}", pretty.nodes(&unit.solution));
            (unit.inner_attributes(), Section::of(text, &tokens))
        });
    let mut bundle = Section::of(format!("{BANNER}.\n"), &[]);
    bundle.append(top);
    if unit.libraries_first {
        bundle.text += if bundle.text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        solution.text = format!("\n{}", solution.text.trim_start());
        std::mem::swap(&mut solution, &mut libraries);
    }
    bundle.append(solution);
    let first_end = bundle.text.len();
    bundle.append(libraries);
    Rendered {
        solution_end: match unit.libraries_first {
            true => bundle.text.len(),
            false => first_end,
        },
        text: bundle.text,
        words: bundle.words,
        libraries: sizes,
    }
}

fn library(pretty: &Pretty, node: &Node, minify: bool) -> Section {
    let tokens = node.tokens();
    let text = match minify {
        true => minified(&without_trailing_commas(&tokens)) + "\n",
        false => pretty.library(node),
    };
    Section::of(text, &tokens)
}

/// Drops the commas and semicolons that end a list, outside what a macro reads.
fn without_trailing_commas(tokens: &[Token]) -> Vec<Token> {
    let shorten = |(at, token): (usize, &Token)| match &token.kind {
        Kind::Group(_, rules) if tokens.macro_rules(at.wrapping_sub(3)).is_some() => {
            token.with_contents(rules.strip_suffix(&[Token::punct(";")]).unwrap_or(rules))
        }
        Kind::Group(delimiter, inner) if !tokens.is_macro_input(at) => {
            let mut inner = without_trailing_commas(inner);
            // Only its comma makes `(a,)` a tuple, and the commas in `<A, B>` or `|a, b|` do not count.
            let may_be_single = inner.comma_separated().count() == 1
                || inner
                    .iter()
                    .any(|token| token.is_any(&["<", "<<", "|", "#"]));
            inner.pop_if(|last| last.is(",") && !(may_be_single && *delimiter == Delimiter::Paren));
            token.with_contents(inner)
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(shorten).collect()
}
