//! Compares what rustc has made of two texts, in which the same code stands on the same lines.
//!
//! A function's MIR names the callee of each call and the type of each value, after macros, names,
//! method lookup and inference have had their say. Its format may change, and a line that is not
//! understood only makes a difference more likely.

use rustc_hash::FxHashSet;

use super::temporaries::without_plumbing;

/// What stands before a number that only counts things, and so differs between the texts.
const COUNTERS: &[&str] = &["alloc", "{impl#", "DefId(0:"];

const FILE: &str = "main.rs:";

/// The lines in which the functions and constants of `part` differ from those of `whole`, both ways.
/// `None` if `whole` has them all.
pub fn difference(part: &str, whole: &str) -> Option<String> {
    let (part, whole) = (steady(part), steady(whole));
    let (part, whole) = (definitions(&part), definitions(&whole));
    let known: FxHashSet<_> = whole.iter().collect();
    let mut changed: Vec<_> = part.iter().filter(|it| !known.contains(it)).collect();
    changed.retain(|own| {
        let essence = without_plumbing(own);
        let mut namesakes = whole.iter().filter(|other| other.first() == own.first());
        !namesakes.any(|other| without_plumbing(other) == essence)
    });
    let mut lines = Vec::<&str>::new();
    for own in &changed {
        let namesakes = whole.iter().filter(|other| other.first() == own.first());
        let other: FxHashSet<_> = namesakes.flatten().copied().collect();
        lines.extend(other.symmetric_difference(&own.iter().copied().collect()));
    }
    (!changed.is_empty()).then(|| lines.join("\n"))
}

/// The lines of each function or constant, and then those about its strings and statics.
fn definitions(mir: &str) -> Vec<Vec<&str>> {
    let mut definitions: Vec<[Vec<&str>; 2]> = Vec::new();
    let mut is_data = false;
    // A pointer is drawn as wide as its number allows.
    let is_plain = |line: &&str| !(line.is_empty() || line.starts_with("//") || line.contains('╾'));
    for line in mir.lines().filter(is_plain) {
        if !line.starts_with([' ', '}']) {
            is_data = line.starts_with("alloc (");
            definitions.extend((!is_data).then(Default::default));
        }
        if let Some(last) = definitions.last_mut() {
            last[usize::from(is_data)].push(line);
        }
    }
    let joined = |[code, mut data]: [Vec<_>; 2]| {
        // They come in the order of their numbers.
        data.sort_unstable();
        [code, data].concat()
    };
    definitions.into_iter().map(joined).collect()
}

/// `mir` without the numbers that depend on what else the text holds. Of a place only the line
/// stays, since a macro's rules share one.
fn steady(mir: &str) -> String {
    let without = |text: &str, start: &str, keep: &dyn Fn(&str) -> (&str, &str)| {
        let mut pieces = text.split(start);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces
            .map(keep)
            .fold(first, |all, (kept, rest)| all + start + kept + rest)
    };
    // Without its `Copy` impl a value is moved, which does the same wherever it compiles.
    let copied = (mir.replace("move _", "copy _")).replace("move (", "copy (");
    let placed = without(&copied, FILE, &|rest| {
        let line = rest.split(':').next().unwrap_or_default();
        let is_place = |letter| matches!(letter, '0'..='9' | ':' | ' ');
        (line, rest[line.len()..].trim_start_matches(is_place))
    });
    COUNTERS.iter().fold(placed, |text, start| {
        without(&text, start, &|rest| {
            ("", rest.trim_start_matches(|it: char| it.is_ascii_digit()))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::difference;

    fn main_calling(callee: &str, column: u32, number: u32) -> String {
        format!(
            "fn main() -> () {{\n    let _1: {{closure@main.rs:3:{column}: 3:{column}}};\n\n    \
             _0 = {callee}(const {{alloc{number}: &u8}});\n}}\n\nalloc{number} (static: N, size: 1) {{\n    00\n}}\n"
        )
    }

    #[test]
    fn other_functions_and_other_numbering_make_no_difference() {
        let whole = format!("fn rival() -> () {{\n}}\n{}", main_calling("f", 40, 17));
        assert_eq!(difference(&main_calling("f", 5, 2), &whole), None);
    }

    #[test]
    fn nor_does_moving_what_was_copied() {
        let with = |verb| format!("fn f() -> () {{\n    _0 = g({verb} _1, {verb} (*_2));\n}}\n");
        assert_eq!(difference(&with("move"), &with("copy")), None);
    }

    #[test]
    fn another_callee_does() {
        let lines = difference(&main_calling("a::f", 5, 2), &main_calling("b::f", 5, 2)).unwrap();
        assert!(lines.contains("a::f") && lines.contains("b::f"), "{lines}");
        assert!(!lines.contains("closure"), "{lines}");
    }

    #[test]
    fn so_does_another_static() {
        let part = main_calling("f", 5, 2);
        assert!(difference(&part, &part.replace("static: N", "static: M")).is_some());
    }
}
