//! What is known of std: the macros whose arguments are ordinary code, and its paths.

use crate::bundle::syntax::{Look, Token};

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

/// Those that take something else.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "cfg", "column", "env", "file", "include", "include_bytes", "include_str", "line", "module_path",
    "option_env", "stringify",
];

#[rustfmt::skip]
pub const MODULES: &[&str] = &[
    "any", "arch", "array", "ascii", "backtrace", "borrow", "boxed", "cell", "clone", "cmp", "collections",
    "convert", "default", "env", "error", "ffi", "fmt", "fs", "future", "hash", "hint", "io", "iter", "marker",
    "mem", "net", "num", "ops", "option", "os", "panic", "path", "pin", "prelude", "process", "ptr", "rc",
    "result", "slice", "string", "sync", "task", "thread", "time", "vec",
];

pub fn is_macro(name: &str) -> bool {
    takes_code(name) || BUILT_IN.contains(&name)
}

pub fn is_like_function(name: &str) -> bool {
    LIKE_FUNCTIONS.contains(&name)
}

pub fn takes_code(name: &str) -> bool {
    is_like_function(name) || OTHERS.contains(&name)
}

/// Whether the bracket at `at` holds plain code, and not a macro's rules or an input of any shape.
pub fn is_code(tokens: &[Token], at: usize) -> bool {
    match tokens.macro_call(at.wrapping_sub(2)) {
        Some((name, _)) => takes_code(name),
        None => !tokens.is_macro_input(at),
    }
}

/// Whether the bracket at `at` is the input of `stringify!`.
pub fn is_shown_as_text(tokens: &[Token], at: usize) -> bool {
    (tokens.macro_call(at.wrapping_sub(2))).is_some_and(|(name, _)| name == "stringify")
}

/// How many arguments come before the format string, in a macro that takes one.
pub fn format_string(name: &str) -> Option<usize> {
    match name.strip_prefix("debug_").unwrap_or(name) {
        "eprint" | "eprintln" | "format" | "format_args" | "panic" | "print" | "println"
        | "todo" | "unimplemented" | "unreachable" => Some(0),
        "assert" | "write" | "writeln" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

/// The paths in a type, as rustc prints it.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | ':'))
}

pub fn is_standard(path: &str) -> bool {
    ["std::", "core::", "alloc::"]
        .iter()
        .any(|root| path.starts_with(root))
}

/// Whether a type, as rustc prints it, names one from outside std.
pub fn names_another_type(text: &str) -> bool {
    paths(text).any(|path| {
        !is_standard(path) && path.contains(|letter: char| letter.is_uppercase() || letter == ':')
    })
}
