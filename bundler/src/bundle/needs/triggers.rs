//! The traits of std that nothing can use without one of a few words or operators.
//!
//! An impl of any other std trait stays with its type, since std may call it on its own.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::bundle::syntax::Symbol;

/// The words and operators that can reach an impl of the std trait `name`, besides that name.
/// `None` if there is no telling.
pub fn triggers(name: &str) -> Option<&'static [Symbol]> {
    TRIGGERS
        .iter()
        .find(|(own, _)| *own == name)
        .map(|&(_, words)| words)
}

#[rustfmt::skip]
const TRIGGERS: &[(Symbol, &[Symbol])] = &[
    ("Add", &["+", "add"]), ("AddAssign", &["+=", "add_assign"]),
    ("Sub", &["-", "sub"]), ("SubAssign", &["-=", "sub_assign"]),
    ("Mul", &["*", "mul"]), ("MulAssign", &["*=", "mul_assign"]),
    ("Div", &["/", "div"]), ("DivAssign", &["/=", "div_assign"]),
    ("Rem", &["%", "rem"]), ("RemAssign", &["%=", "rem_assign"]),
    ("Shl", &["<<", "shl"]), ("ShlAssign", &["<<=", "shl_assign"]),
    ("Shr", &[">>", "shr"]), ("ShrAssign", &[">>=", "shr_assign"]),
    ("BitAnd", &["&", "bitand"]), ("BitAndAssign", &["&=", "bitand_assign"]),
    ("BitOr", &["|", "bitor"]), ("BitOrAssign", &["|=", "bitor_assign"]),
    ("BitXor", &["^", "bitxor"]), ("BitXorAssign", &["^=", "bitxor_assign"]),
    ("Hash", &["HashMap", "HashSet", "hash", "hash_slice", "hash_one"]),
    ("FromStr", &["parse", "from_str"]),
    ("DoubleEndedIterator", &["rev", "next_back", "nth_back", "rfind", "rfold", "try_rfold", "rposition"]),
    ("Sum", &["sum"]),
    ("Product", &["product"]),
    ("Binary", &["b}", "fmt"]), ("Octal", &["o}", "fmt"]),
    ("LowerHex", &["x}", "fmt"]), ("UpperHex", &["X}", "fmt"]),
    ("LowerExp", &["e}", "fmt"]), ("UpperExp", &["E}", "fmt"]),
];

/// The aliases in std that stand for different types on different platforms.
pub const PLATFORM_TYPES: &[Symbol] = &["c_char", "c_long", "c_ulong"];

/// Whether the use of `word` is worth noting.
pub fn is_trigger(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<Symbol>> = LazyLock::new(|| {
        let words = (TRIGGERS.iter()).flat_map(|(name, words)| words.iter().chain([name]));
        words.chain(PLATFORM_TYPES).copied().collect()
    });
    WORDS.contains(word)
}

/// The format kinds, such as `x}`, that a string literal may hold, alone or once concatenated.
pub fn format_kinds(literal: &str) -> impl Iterator<Item = Symbol> {
    let words = TRIGGERS
        .iter()
        .flat_map(|(_, words)| words.iter().copied())
        .filter(|word| word.ends_with('}'));
    words.filter(move |word| {
        literal.contains(word)
            || literal.trim_matches(['"', '\'']) == &word[..1]
            || (literal.contains('{') && literal.trim_end_matches('"').ends_with(&word[..1]))
    })
}
