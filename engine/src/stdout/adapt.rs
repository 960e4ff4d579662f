//! Makes a [`Printable`] of each argument of `output!`.
//!
//! No one trait can cover both vectors and all `Display` types. So the macro calls a method through
//! a few references. The compiler takes them off one by one, and the first impl that fits wins.

use super::*;

/// `output!` without the check, which Cargo has made before anything is bundled.
#[doc(hidden)]
#[macro_export]
macro_rules! __output {
    () => {
        $crate::stdout::print_line("")
    };
    (
        $($name:ident)::* $(($($start:tt)*))? $([$($index:tt)*])*
        $(.$method:ident($($arguments:tt)*))+ $(,)?
    ) => {{
        use $crate::stdout::Gathering as _;
        match $($name)::* $(($($start)*))? $([$($index)*])* $(.$method($($arguments)*))+ {
            value => $crate::__output!({ (&&&&$crate::stdout::Value(&value)).gathering()(value) }),
        };
    }};
    ($($value:expr),+ $(,)?) => {{
        use $crate::stdout::Adapt as _;
        $crate::stdout::print_line(($((&&&&&$crate::stdout::Value(&$value)).adapt()),+));
    }};
}

pub struct Value<T>(pub T);

pub trait Adapt<P> {
    fn adapt(&self) -> P;
}

macro_rules! adapt {
    ($([$($bounds:tt)*] $from:ty => $to:ty, |$it:tt| $how:expr;)*) => {$(
        impl<$($bounds)*> Adapt<$to> for $from {
            fn adapt(&self) -> $to {
                let $it = self.0;
                $how
            }
        }
    )*};
}

adapt! {
    [T: Printable + Copy] &&&&Value<T> => T, |it| it;
    [T: Display + Copy] &&&Value<T> => String, |it| it.to_string();
    [T: Printable, I: IntoIterator<Item = T> + Clone]
    &&Value<&I> => Vec<T>, |it| Vec::from_iter(it.clone());
    [T: Display, I: IntoIterator<Item = T> + Clone]
    &Value<&I> => Vec<String>, |it| Value(&Vec::from_iter(it.clone())).adapt();
    [T: Display, I: IntoIterator<Item = T> + Copy]
    Value<I> => Vec<String>, |it| it.into_iter().map(|it| it.to_string()).collect();
}

/// To those impls, `None` is a collection with nothing in it. This is not printable, so Cargo
/// refuses an `Option` or a `Result` before anything is bundled.
#[cfg(not(solo_bundled))]
pub struct UnwrapItFirst;

#[cfg(not(solo_bundled))]
adapt! {
    [T] &&&Value<&Option<T>> => UnwrapItFirst, |_| UnwrapItFirst;
    [T] &&&Value<&&Option<T>> => UnwrapItFirst, |_| UnwrapItFirst;
    [T, E] &&&Value<&Result<T, E>> => UnwrapItFirst, |_| UnwrapItFirst;
    [T, E] &&&Value<&&Result<T, E>> => UnwrapItFirst, |_| UnwrapItFirst;
}

/// Gives the function for the result of a chain of calls, which `output!` may use up. So an
/// iterator that it gives need not be `Clone`.
pub trait Gathering<T, Gathered> {
    fn gathering(&self) -> fn(T) -> Gathered;
}

macro_rules! gathering {
    ($([$($bounds:tt)*] $from:ty => $to:ty, $how:expr;)*) => {$(
        impl<T: $($bounds)*> Gathering<T, $to> for $from {
            fn gathering(&self) -> fn(T) -> $to {
                $how
            }
        }
    )*};
}

gathering! {
    [Printable] &&&Value<&T> => T, |it| it;
    [Display] &&Value<&T> => T, |it| it;
    [Iterator] &Value<&T> => Vec<T::Item>, T::collect;
    [] Value<&T> => T, |it| it;
}
