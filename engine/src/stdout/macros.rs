//! `output!`, and the twins of `print!` and `println!`.

/// Prints its arguments with spaces between, and a newline. Each is a
/// [`Printable`](crate::stdout::Printable) or `Display` value, or a collection or iterator of those.
///
/// ```
/// use engine::{output, stdout::Fixed};
///
/// output!("YES", 3, Fixed(0.5, 2)); // YES 3 0.50
/// output!([[1, 2], [3, 4]]); // one line a row
/// output!((1..4).map(|n| n * n)); // 1 4 9
/// ```
///
/// It takes no format string:
///
/// ```compile_fail
/// engine::output!("{}", 3);
/// ```
#[cfg(not(solo_bundled))]
#[macro_export]
macro_rules! output {
    ($first:tt) => {{
        const _: () = $crate::stdout::refuse_format(stringify!($first), false);
        $crate::__output!($first)
    }};
    ($first:tt, $($rest:tt)*) => {{
        const _: () = $crate::stdout::refuse_format(stringify!($first), true);
        $crate::__output!($first, $($rest)*)
    }};
    ($($values:tt)*) => {
        $crate::__output!($($values)*)
    };
}

/// Stops the compiler if `argument` is a string with a placeholder. Alone, a string may hold `{}`
/// or `{1}`, which `println!` would not take either.
#[cfg(not(solo_bundled))]
pub const fn refuse_format(argument: &str, has_values: bool) {
    let text = argument.as_bytes();
    let mut start = 0;
    while matches!(text, [b'"', ..] | [b'r', b'"' | b'#', ..]) && start < text.len() {
        let mut end = start + 1;
        while end < text.len() && (text[end].is_ascii_alphanumeric() || text[end] == b'_') {
            end += 1;
        }
        if text[start] == b'{' && end < text.len() && matches!(text[end], b'}' | b':') {
            let is_named = text[start + 1].is_ascii_alphabetic();
            assert!(
                !is_named && !has_values,
                "`output!` takes values, and no format string; to format, use `println!`"
            );
        }
        start += 1;
    }
}

/// The standard `print!`, through the engine.
#[doc(hidden)]
#[macro_export]
macro_rules! __print {
    ($($format:tt)*) => {{
        $crate::stdout::print_formatted(::std::format_args!($($format)*));
    }};
}

/// The standard `println!`, through the engine.
#[doc(hidden)]
#[macro_export]
macro_rules! __println {
    () => {
        $crate::stdout::put_text("\n")
    };
    ($($format:tt)*) => {{
        $crate::stdout::print_formatted(::std::format_args!("{}\n", ::std::format_args!($($format)*)));
    }};
}
