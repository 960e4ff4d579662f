//! `input!` and `read_value!`. A bundle keeps only the rules that its calls use.

/// Declares variables and reads them, in the syntax of proconio's `input!`.
///
/// ```
/// use engine::input;
/// use engine::marker::{Chars, Usize1};
/// # let source = engine::source::once::OnceSource::from("2 .# #. 1 2 7  2 5 6  9");
///
/// input! {
/// #   from source,
///     n: usize,
///     grid: [Chars; n],
///     (row, column, mut cost): (Usize1, Usize1, i64),
///     counted: [u8],
///     digit: i64 in 0..=9,
/// }
/// cost += digit;
/// assert_eq!((grid[row][column], cost, counted), ('#', 16, vec![5, 6]));
/// ```
///
/// Bad input ends the program with one line that names the place, as [`fail`](crate::fail) does.
#[macro_export]
macro_rules! input {
    (@ $from:tt []) => {};
    (@ $from:tt [$($name:tt)*] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::read_value!(@ $from $kind);
        $crate::input!(@ $from [] $($($rest)*)?);
    };
    (@ $from:tt $name:tt : with $how:expr $(, $($rest:tt)*)?) => {
        $crate::input!(@ $from $name : {with $how} $(, $($rest)*)?);
    };
    (@ $from:tt $name:tt : $type:ident in $range:expr $(, $($rest:tt)*)?) => {
        $crate::input!(@ $from $name : {$type in $range} $(, $($rest)*)?);
    };
    (@ $from:tt $name:tt : $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@ $from $name : $kind $(, $($rest)*)?);
    };
    // A `pat` may not come before a colon, so the pattern is gathered token by token.
    (@ $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
        $crate::input!(@ $from [$($name)* $next] $($rest)*);
    };
    (@ $from:tt [$($name:tt)*]) => {
        compile_error!(concat!("expected `name: kind`, found `", stringify!($($name)*), "`"));
    };
    (from $source:expr $(, $($rest:tt)*)?) => {
        let source = &mut { $source };
        let source = {
            #[allow(unused_imports)]
            use $crate::source::Source as _;
            source.reborrow()
        };
        $crate::input!(@ source [] $($($rest)*)?);
    };
    ($($rest:tt)*) => {
        $crate::input!(@ stdin [] $($rest)*);
    };
}

/// Reads one value of any kind that [`input!`] takes: `for _ in 0..read_value!(usize)`.
#[macro_export]
macro_rules! read_value {
    // The usual kinds skip the traits, so that a submission need not hold those.
    (@ stdin i32) => { $crate::stdin::read_integer(i32::MIN..=i32::MAX) };
    (@ stdin i64) => { $crate::stdin::read_integer(i64::MIN..=i64::MAX) };
    (@ stdin u32) => { $crate::stdin::read_integer(0..=u32::MAX) };
    (@ stdin u64) => { $crate::stdin::read_integer(0..=u64::MAX) };
    (@ stdin usize) => { $crate::stdin::read_integer(0..=usize::MAX) };
    (@ stdin f64) => { $crate::stdin::read_float() };
    (@ stdin String) => { $crate::stdin::read_word("a word", |word| Some(word.to_owned())) };
    (@ stdin char) => { $crate::stdin::read_word("one character", |word| word.parse::<char>().ok()) };
    (@ stdin {$type:ident in $range:expr}) => { $crate::stdin::read_integer::<$type>($range) };
    (@ $source:tt {$type:ident in $range:expr}) => {
        $crate::source::Source::integer::<$type>($source, $range)
    };
    (@ $from:tt {with $how:expr}) => {
        $crate::source::RuntimeReadable::read($how, $crate::read_value!(@ source of $from))
    };
    (@ source of stdin) => { &mut $crate::source::Stdin };
    (@ source of $source:tt) => { $source };
    (@ $from:tt [$kind:tt; $length:expr]) => {
        $crate::source::collect((0..$length).map(|_| $crate::read_value!(@ $from $kind)))
    };
    (@ $from:tt [with $how:expr; $length:expr]) => {
        $crate::read_value!(@ $from [{with $how}; $length])
    };
    (@ $from:tt [$type:ident in $range:expr; $length:expr]) => {
        $crate::read_value!(@ $from [{$type in $range}; $length])
    };
    (@ $from:tt [$kind:ty; $length:expr]) => {
        $crate::read_value!(@ $from [$kind; $length])
    };
    (@ $from:tt [$kind:tt, $($length:tt)*]) => {
        compile_error!("an array is written `[kind; length]`, with a semicolon")
    };
    (@ $from:tt [$($kind:tt)*]) => {
        $crate::read_value!(@ $from [$($kind)*; $crate::read_value!(@ $from usize)])
    };
    (@ $from:tt ($($kind:tt),* $(,)?)) => {
        ($($crate::read_value!(@ $from $kind),)*)
    };
    // In any other tuple, each field is first made one token tree.
    (@ $from:tt ($($fields:tt)*)) => {
        $crate::read_value!(@ $from fields [] $($fields)*)
    };
    (@ $from:tt fields [$($done:tt)*]) => {
        $crate::read_value!(@ $from ($($done),*))
    };
    (@ $from:tt fields [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        $crate::read_value!(@ $from fields [$($done)* $kind] $($($rest)*)?)
    };
    (@ $from:tt fields [$($done:tt)*] with $how:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(@ $from fields [$($done)* {with $how}] $($($rest)*)?)
    };
    (@ $from:tt fields [$($done:tt)*] $type:ident in $range:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(@ $from fields [$($done)* {$type in $range}] $($($rest)*)?)
    };
    (@ $from:tt fields [$($done:tt)*] $kind:ty $(, $($rest:tt)*)?) => {
        $crate::read_value!(@ $from fields [$($done)* $kind] $($($rest)*)?)
    };
    (@ $from:tt $kind:ty) => {{
        #[allow(unused_imports)]
        use $crate::source::Readable as _;
        $crate::source::Kind::<$kind>::read($crate::read_value!(@ source of $from))
    }};
    (@ $from:tt $($other:tt)*) => {
        compile_error!(concat!("cannot read `", stringify!($($other)*), "`"))
    };
    (from $source:expr, $($kind:tt)*) => {{
        $crate::input!(from $source, value: $($kind)*);
        value
    }};
    ($kind:tt) => {
        $crate::read_value!(@ stdin $kind)
    };
    ($($kind:tt)*) => {{
        $crate::input!(value: $($kind)*);
        value
    }};
}
