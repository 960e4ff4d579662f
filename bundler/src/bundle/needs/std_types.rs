//! The types of the language and of std that code cannot come by without one of a few words.
//!
//! An impl for such a type waits until kept code may have a value of it. A way to get one that is
//! missing here costs a compile error and a second attempt, with these impls.

use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token, intern};

/// Each number type, with the words besides its name that give or take one. Those that are left
/// out come from literals, lengths, bytes and bit counts, which are everywhere.
#[rustfmt::skip]
const NUMBERS: &[(Symbol, &[&str])] = &[
    ("i8", &["c_char", "c_schar", "CStr", "CString"]),
    ("i16", &["c_short"]),
    ("i64", &["c_long", "c_longlong", "Current", "End"]),
    ("i128", &[]),
    ("isize", &["offset", "offset_from", "byte_offset", "wrapping_offset"]),
    ("u16", &["c_ushort", "encode_utf16", "decode_utf16", "from_utf16", "port", "segments"]),
    ("u64", &[
        "c_ulong", "c_ulonglong", "finish", "hash_one", "to_bits", "from_bits", "as_secs", "Duration",
        "metadata", "seek", "stream_position", "_rdtsc",
    ]),
    ("u128", &["as_millis", "as_micros", "as_nanos"]),
    ("f32", &["c_float"]),
    ("f64", &["c_double"]),
];

/// The types that nothing else in std hands out.
#[rustfmt::skip]
const NAMED: &[Symbol] = &[
    "Arc", "BTreeMap", "BTreeSet", "BinaryHeap", "HashMap", "HashSet", "LinkedList", "ManuallyDrop",
    "Mutex", "Rc", "RefCell", "Reverse", "RwLock", "Saturating", "VecDeque", "Wrapping",
];

const SIGNED_AND_UNSIGNED: [(Symbol, Symbol); 6] = [
    ("i8", "u8"),
    ("i16", "u16"),
    ("i32", "u32"),
    ("i64", "u64"),
    ("i128", "u128"),
    ("isize", "usize"),
];

/// Stand for the methods that go from an integer to its counterpart, as `unsigned_abs` does.
const TO_UNSIGNED: Symbol = "to unsigned";
const TO_SIGNED: Symbol = "to signed";

pub fn is_number(name: &str) -> bool {
    let is_either = |&(signed, unsigned): &(Symbol, Symbol)| name == signed || name == unsigned;
    matches!(name, "f32" | "f64") || SIGNED_AND_UNSIGNED.iter().any(is_either)
}

/// Whether impls for the type `name` wait for a use.
pub fn waits(name: &str) -> bool {
    NUMBERS.iter().any(|(number, _)| *number == name)
        || NAMED.contains(&name)
        || intrinsics_for(name).is_some()
}

/// The word for the intrinsics that make `name`, if that is a vector such as `__m128i`.
fn intrinsics_for(name: &str) -> Option<Symbol> {
    let lanes = name
        .strip_suffix("_t")
        .and_then(|rest| rest.rsplit_once('x'));
    match name.get(..6) {
        Some("__m128") => Some("_mm_"),
        Some("__m256") => Some("_mm256_"),
        Some("__m512") => Some("_mm512_"),
        _ => lanes
            .and_then(|(_, count)| count.parse::<u8>().ok())
            .map(|_| "neon"),
    }
}

/// The word for the intrinsics that `word` may be one of.
fn as_intrinsic(word: &str) -> Option<Symbol> {
    let lane = word
        .rsplit_once('_')
        .and_then(|(_, lane)| lane.strip_prefix(['u', 's', 'f', 'p']));
    let is_neon = word.starts_with('v') && matches!(lane, Some("8" | "16" | "32" | "64"));
    let mut starts = ["_mm_", "_mm256_", "_mm512_"].into_iter();
    starts
        .find(|start| word.starts_with(start))
        .or(is_neon.then_some("neon"))
}

/// The word for tuples of this length, unless they are as common as pairs.
pub fn tuple(length: usize) -> Option<Symbol> {
    (length != 0 && length != 2).then(|| intern(&format!("({length})")))
}

/// Whether code for which [`add_uses`] has found the words that pass `has` may use `name`.
pub fn is_used(name: &str, has: impl Fn(&str) -> bool) -> bool {
    let is_there = |name| has(name) || !waits(name);
    has(name)
        || intrinsics_for(name).is_some_and(&has)
        || SIGNED_AND_UNSIGNED.iter().any(|&(signed, unsigned)| {
            (name == unsigned && has(TO_UNSIGNED) && is_there(signed))
                || (name == signed && has(TO_SIGNED) && is_there(unsigned))
        })
}

pub fn add_uses(tokens: &[Token], uses: &mut Vec<Symbol>) {
    for (at, token) in tokens.iter().enumerate() {
        match &token.kind {
            Kind::Ident(word) => add_word(word, uses),
            Kind::Literal(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
                let mut numbers = NUMBERS.iter().map(|&(name, _)| name);
                let is_float = !text.starts_with("0x")
                    && text.trim_end_matches("size").contains(['.', 'e', 'E']);
                let is_field = tokens.is(at.wrapping_sub(1), ".");
                let suffix = numbers.find(|name| text.ends_with(name));
                uses.extend(suffix.or((is_float && !is_field).then_some("f64")));
            }
            Kind::Group(delimiter, inner) => {
                let is_call =
                    tokens.ident(at.wrapping_sub(1)).is_some() || tokens.is_macro_input(at);
                if *delimiter == Delimiter::Paren && !is_call {
                    uses.extend(tuple_lengths(inner).filter_map(tuple));
                }
                add_uses(inner, uses);
            }
            _ => {}
        }
    }
}

fn add_word(word: Symbol, uses: &mut Vec<Symbol>) {
    for &(name, words) in NUMBERS {
        // As in `from_u64` and `AtomicU64`.
        let is_part = |start: usize| {
            let (before, own) = word.split_at(start);
            own.eq_ignore_ascii_case(name)
                && (before.is_empty()
                    || before.ends_with('_')
                    || own.starts_with(char::is_uppercase))
        };
        let start = word.len().checked_sub(name.len());
        if words.contains(&word)
            || start
                .filter(|&at| word.is_char_boundary(at))
                .is_some_and(is_part)
        {
            uses.push(name);
        }
    }
    uses.extend(match word {
        "unsigned_abs" | "abs_diff" => Some(TO_UNSIGNED),
        _ if word.ends_with("_unsigned") => Some(TO_UNSIGNED),
        _ if word.contains("_signed") => Some(TO_SIGNED),
        _ if word.starts_with("align_to") || word.starts_with("select_nth") => tuple(3),
        _ if NAMED.contains(&word) || intrinsics_for(word).is_some() => Some(word),
        _ => as_intrinsic(word),
    });
}

/// The lengths that a tuple with these contents may have.
fn tuple_lengths(inner: &[Token]) -> impl Iterator<Item = usize> {
    let has = |texts: &[&str]| inner.iter().any(|token| token.is_any(texts));
    let is_parameters = has(&[":"]) && !has(&["|"]);
    let most = match has(&[","]) && !is_parameters {
        true => inner.comma_separated().count(),
        false => 0,
    };
    // Some of the commas may be in `<A, B>` or `|a, b|`.
    let is_unsure = has(&["<", "<<", "|", "#"]);
    let least = if inner.last().is_some_and(|last| last.is(",")) {
        1
    } else {
        2
    };
    (if is_unsure { least } else { most })..=most
}
