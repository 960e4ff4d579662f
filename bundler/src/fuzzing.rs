//! The way in for `fuzz/`. It exists only under cargo-fuzz's `--cfg fuzzing`.

use crate::bundle::{Rules, SourceMap, flatten, lex};
use crate::support::Edition;

/// Expands one call of a macro with these rules, and counts the tokens that result.
pub fn expand(rules: &str, arguments: &str) -> Option<usize> {
    let tokens = |text| lex(text, 0, Edition::E2024).ok();
    let (rules, arguments) = (tokens(rules)?, tokens(arguments)?);
    let expansion = Rules::parse(&rules, &SourceMap::default())?.expand(
        &arguments,
        &mut |_| 1,
        &mut Default::default(),
    )?;
    Some(flatten(&expansion.tokens, true).len())
}
