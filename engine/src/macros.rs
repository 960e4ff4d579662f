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
#[cfg(not(solo_checked))]
#[macro_export]
macro_rules! input {
    (from $source:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(let from $source, $($($rest)*)?);
    };
    ($($rest:tt)*) => {
        $crate::read_value!(let stdin [] $($rest)*);
    };
}

/// Declares variables and reads them, or draws them.
#[cfg(solo_checked)]
#[macro_export]
macro_rules! input {
    (from $source:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(let from $source, $($($rest)*)?);
    };
    ($($rest:tt)*) => {
        $crate::checked::begin_call();
        $crate::read_value!(let checked [] $($rest)*);
    };
}

/// States a rule of the input that no kind does: `assume!(a != b)`. An input that breaks it is not a
/// test. Only the checked build evaluates it.
#[cfg(not(solo_checked))]
#[macro_export]
macro_rules! assume {
    ($condition:expr $(,)?) => {
        if false {
            let _: bool = $condition;
        }
    };
}

/// States a rule of the input that no kind does.
#[cfg(solo_checked)]
#[macro_export]
macro_rules! assume {
    ($condition:expr $(,)?) => {
        $crate::checked::assume($condition, stringify!($condition))
    };
}

/// Reads one value of any kind that [`input!`] takes: `for _ in 0..read_value!(usize)`.
#[macro_export]
macro_rules! read_value {
    // The rules with `let` take the declarations of `input!` apart.
    (let from $source:expr, $($rest:tt)*) => {
        let source = &mut $crate::source::Lent($source);
        let source = {
            #[allow(unused_imports)]
            use $crate::source::Reborrow as _;
            source.reborrow()
        };
        $crate::read_value!(let source [] $($rest)*);
    };
    (let $from:tt []) => {};
    (let checked [$($name:tt)*] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = {
            let _declaration = $crate::checked::Declaration::enter(stringify!($($name)*));
            $crate::read_value!(@ checked $kind)
        };
        $crate::read_value!(let checked [] $($($rest)*)?);
    };
    (let $from:tt [$($name:tt)*] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::read_value!(@ $from $kind);
        $crate::read_value!(let $from [] $($($rest)*)?);
    };
    (let $from:tt $name:tt : with $how:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(let $from $name : {with $how} $(, $($rest)*)?);
    };
    (let $from:tt $name:tt : $($type:ident)::+ in $range:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(let $from $name : {$($type)::+ in $range} $(, $($rest)*)?);
    };
    (let $from:tt $name:tt : $kind:ty $(, $($rest:tt)*)?) => {
        $crate::read_value!(let $from $name : $kind $(, $($rest)*)?);
    };
    // A `pat` may not come before a colon, so the pattern is gathered token by token.
    (let $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
        $crate::read_value!(let $from [$($name)* $next] $($rest)*);
    };
    (let $from:tt [$($name:tt)*]) => {
        compile_error!(concat!("expected `name: kind`, found `", stringify!($($name)*), "`"));
    };
    // The usual kinds skip the traits, so that a submission need not hold those.
    (@ stdin i32) => { $crate::stdin::read_integer(i32::MIN..=i32::MAX) };
    (@ stdin i64) => { $crate::stdin::read_integer(i64::MIN..=i64::MAX) };
    (@ stdin u32) => { $crate::stdin::read_integer(0..=u32::MAX) };
    (@ stdin u64) => { $crate::stdin::read_integer(0..=u64::MAX) };
    (@ stdin usize) => { $crate::stdin::read_integer(0..=usize::MAX) };
    (@ stdin f64) => { $crate::stdin::read_float() };
    (@ stdin String) => { $crate::stdin::read_word("a word", |word| Some(word.to_owned())) };
    (@ stdin char) => { $crate::stdin::read_word("one character", |word| word.parse::<char>().ok()) };
    (@ stdin {u8 in $range:expr}) => { $crate::stdin::read_integer::<u8>($crate::source::Bounds::inclusive($range)) };
    (@ stdin {i32 in $range:expr}) => { $crate::stdin::read_integer::<i32>($crate::source::Bounds::inclusive($range)) };
    (@ stdin {i64 in $range:expr}) => { $crate::stdin::read_integer::<i64>($crate::source::Bounds::inclusive($range)) };
    (@ stdin {u32 in $range:expr}) => { $crate::stdin::read_integer::<u32>($crate::source::Bounds::inclusive($range)) };
    (@ stdin {u64 in $range:expr}) => { $crate::stdin::read_integer::<u64>($crate::source::Bounds::inclusive($range)) };
    (@ stdin {usize in $range:expr}) => { $crate::stdin::read_integer::<usize>($crate::source::Bounds::inclusive($range)) };
    (@ $from:tt {$($type:ident)::+ in $range:expr}) => {
        <$($type)::+ as $crate::source::Bounded<_>>::read_in($crate::read_value!(@ source of $from), $range)
    };
    (@ $from:tt {with $how:expr}) => {
        $crate::source::read_with($how, $crate::read_value!(@ source of $from))
    };
    (@ source of stdin) => { &mut <$crate::source::Stdin as Default>::default() };
    (@ source of checked) => { $crate::read_value!(@ source of stdin) };
    (@ source of $source:tt) => { $source };
    (@ $from:tt [$kind:tt; $length:expr]) => {
        $crate::source::collect((0..$length).map(|_| $crate::read_value!(@ $from $kind)))
    };
    (@ $from:tt [with $how:expr; $length:expr]) => {
        $crate::read_value!(@ $from [{with $how}; $length])
    };
    (@ $from:tt [$($type:ident)::+ in $range:expr; $length:expr]) => {
        $crate::read_value!(@ $from [{$($type)::+ in $range}; $length])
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
    (@ $from:tt fields [$($done:tt)*] $($type:ident)::+ in $range:expr $(, $($rest:tt)*)?) => {
        $crate::read_value!(@ $from fields [$($done)* {$($type)::+ in $range}] $($($rest)*)?)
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
    ($($kind:tt)*) => {{
        $crate::input!(value: $($kind)*);
        value
    }};
}
