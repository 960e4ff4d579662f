//! Reading values out of a settings table, with errors that name the key.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail};
use serde_json::{Map, Value};

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const ALIKE: f64 = 0.5;
    let word = word.to_lowercase().replace('_', "-");
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase().replace('_', "-");
        let spelling = strsim::normalized_damerau_levenshtein(&word, &candidate);
        let is_part = word.len() > 2 && candidate.contains(&word);
        spelling + if is_part { ALIKE } else { 0.0 }
    };
    (candidates.into_iter())
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= ALIKE)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}

/// The end of a message that offers the [`nearest`] candidate; empty if none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"))
}

/// The error for a key that is none of `known`.
pub fn unknown(key: &str, known: &[&str]) -> Error {
    match nearest(key, known.iter().copied()) {
        Some(meant) => anyhow!("unknown key `{key}`; did you mean `{meant}`?"),
        None => anyhow!(
            "unknown key `{key}`; the known keys are {}",
            known.join(", ")
        ),
    }
}

/// Reads a string, number or Boolean as the flag of the same name would read it.
pub fn scalar<T: FromStr<Err: Display>>(key: &str, value: &Value) -> Result<T> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => bail!("`{key}` takes one value, not {value}"),
    };
    (text.parse()).map_err(|reason| anyhow!("invalid value for `{key}`: {reason}"))
}

pub fn list<T: FromStr<Err: Display>>(key: &str, value: &Value) -> Result<Vec<T>> {
    let items = value.as_array();
    let items = items.with_context(|| format!("`{key}` takes a list, such as [{value}]"))?;
    items.iter().map(|item| scalar(key, item)).collect()
}

pub fn table<'a>(key: &str, value: &'a Value) -> Result<&'a Map<String, Value>> {
    (value.as_object()).with_context(|| format!("`{key}` takes a table, not {value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_for_slips_and_parts_but_not_for_strangers() {
        let keys = ["time-limit", "memory-limit", "no-shake", "judge"];
        assert_eq!(nearest("time_limit", keys), Some("time-limit"));
        assert_eq!(nearest("memory", keys), Some("memory-limit"));
        assert_eq!(nearest("shake", keys), Some("no-shake"));
        assert_eq!(nearest("jugde", keys), Some("judge"));
        assert_eq!(nearest("banana", keys), None);
    }
}
