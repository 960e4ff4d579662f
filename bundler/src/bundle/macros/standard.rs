//! The macros of std whose arguments are ordinary code.

/// Those that take a list of expressions, which prettyplease formats as such.
#[rustfmt::skip]
const LIKE_FUNCTIONS: &[&str] = &[
    "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne",
    "eprint", "eprintln", "format", "format_args", "matches", "panic", "print", "println", "todo",
    "unimplemented", "unreachable", "vec", "write", "writeln",
];

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "addr_of", "addr_of_mut", "compile_error", "concat", "dbg", "offset_of", "pin", "ready",
    "thread_local", "try",
];

pub fn is_like_function(name: &str) -> bool {
    LIKE_FUNCTIONS.contains(&name)
}

pub fn takes_code(name: &str) -> bool {
    is_like_function(name) || OTHERS.contains(&name)
}
