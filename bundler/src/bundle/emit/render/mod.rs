//! Tokens to text.

mod credits;
mod located;
mod pretty;

pub use credits::credits;
pub use located::Located;
use pretty::Pretty;

use super::Unit;
use crate::bundle::syntax::{CrateId, Delimiter, Kind, Look, Token, minified, plain_text};

/// How every bundle starts, by which later runs know that they may replace the file.
pub const BANNER: &str = "// Bundled by cargo-solo";

#[derive(Debug)]
pub struct Rendered {
    pub text: String,
    /// The bytes of each library; the rest are the solution's.
    pub libraries: Vec<(CrateId, usize)>,
}

/// `credit` gives the comment lines for a library.
pub fn render(unit: &Unit, minify: bool, credit: impl Fn(CrateId) -> String) -> Rendered {
    let pretty = Pretty::for_unit(unit);
    let mut libraries = String::new();
    let mut sizes = Vec::new();
    for (krate, node) in &unit.libraries {
        let start = libraries.len();
        libraries.push_str(if minify && start > 0 { "" } else { "\n" });
        libraries.push_str(&credit(*krate));
        if minify {
            libraries.push_str(&minified(&without_trailing_commas(&node.tokens())));
            libraries.push('\n');
        } else {
            // What a library has to spare is not the solution's to answer for.
            libraries.push_str("#[allow(warnings)]\n");
            libraries.push_str(&pretty.nodes(std::slice::from_ref(node)));
        }
        sizes.push((*krate, libraries.len() - start));
    }
    let solution = format!("\n{}", pretty.nodes(&unit.solution));
    let (first, second) = if unit.libraries_first {
        (libraries, solution)
    } else {
        (solution, libraries)
    };
    Rendered {
        text: [BANNER, ".\n", &inner_attributes(unit), &first, &second].concat(),
        libraries: sizes,
    }
}

fn inner_attributes(unit: &Unit) -> String {
    unit.attributes
        .iter()
        .map(|meta| format!("#![{}]\n", plain_text(meta)))
        .collect()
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
