//! The values that know how `output!` prints them.

use super::*;
use std::collections::{BTreeSet, HashSet, LinkedList, VecDeque};

/// Numbers, text, and tuples and collections of these. A type of your own needs only `Display`,
/// unless it is to be part of a tuple or a grid.
pub trait Printable {
    /// What goes between two of these in a collection.
    const SEPARATOR: &'static str = " ";
    /// Prints the value, then `end`.
    fn print(&self, end: &str);
}

/// Prints `all` with `gap` between them.
#[inline(always)]
fn put_all(all: impl IntoIterator<Item = impl Printable>, gap: &str) {
    for (index, value) in all.into_iter().enumerate() {
        if index > 0 {
            put_text(gap);
        }
        value.print("");
    }
}

/// Implements [`Printable`] for types, with their generic parameters in brackets.
macro_rules! printable {
    ($($([$($bounds:tt)*] $type:ty),* => $gap:expr, |$value:tt| $put:expr;)*) => {$($(
        impl<$($bounds)*> Printable for $type {
            const SEPARATOR: &'static str = $gap;
            #[inline(always)]
            fn print(&self, end: &str) {
                let $value = self;
                $put;
                put_text(end)
            }
        }
    )*)*};
}

printable! {
    []u8, []u16, []u32, []u64, []u128, []usize,
    []i8, []i16, []i32, []i64, []i128, []isize => " ", |n| put_number(*n);
    []f32, []f64, []bool, []Arguments<'_> => " ", |x| put_text(x.to_string());
    []str, []String => " ", |text| put_text(text);
    []char => "", |letter| put_text(letter.encode_utf8(&mut [0; 4]).as_bytes());
    [T: Printable + ?Sized] &T,
    [T: Printable + ?Sized] &mut T => T::SEPARATOR, |value| T::print(value, "");
    [T: Printable] [T], [T: Printable] Vec<T>,
    [T: Printable, const N: usize] [T; N] => "\n", |all| put_all(all, T::SEPARATOR);
    [A: Printable, B: Printable] (A, B) => "\n", |(a, b)| (a.print(" "), b.print(""));
}

/// Sets and deques. With a macro of their own, a submission holds only those that it has.
macro_rules! collections {
    ($([$($more:ident)?] $type:ty),*) => {
        printable!($([T: Printable, $($more)?] $type),* => "\n", |all| put_all(all, T::SEPARATOR););
    };
}

collections!([] VecDeque<T>, [] LinkedList<T>, [] BTreeSet<T>, [S] HashSet<T, S>);

/// Longer tuples, likewise.
macro_rules! tuples {
    ($($($field:ident)+, $last:ident;)*) => {$(
        #[allow(non_snake_case)]
        impl<$($field: Printable,)+ $last: Printable> Printable for ($($field,)+ $last) {
            const SEPARATOR: &'static str = "\n";
            #[inline(always)]
            fn print(&self, end: &str) {
                let ($($field,)+ $last) = self;
                $($field.print(" ");)+
                $last.print(end);
            }
        }
    )*};
}

tuples! {
    A B, C;
    A B C, D;
    A B C D, E;
    A B C D E, F;
    A B C D E F, G;
    A B C D E F G, H;
    A B C D E F G H, I;
    A B C D E F G H I, J;
    A B C D E F G H I J, K;
    A B C D E F G H I J K, L;
}

/// A float, and how many digits to print after its point: `Fixed(area, 6)`.
pub struct Fixed(pub f64, pub u16);

impl Printable for Fixed {
    fn print(&self, end: &str) {
        print_formatted(format_args!("{:.*}{end}", self.1.into(), self.0));
    }
}

/// A collection or an iterator, and what to print between its values: `Joined(&answers, "\n")`.
pub struct Joined<'a, I>(pub I, pub &'a str);

impl<I: IntoIterator + Clone> Printable for Joined<'_, I>
where
    I::Item: Printable,
{
    const SEPARATOR: &'static str = "\n";
    #[inline]
    fn print(&self, end: &str) {
        put_all(self.0.clone(), self.1);
        put_text(end)
    }
}

impl<I: IntoIterator + Clone> Display for Joined<'_, I>
where
    I::Item: Display,
{
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, value) in self.0.clone().into_iter().enumerate() {
            formatter.write_str(if index > 0 { self.1 } else { "" })?;
            value.fmt(formatter)?;
        }
        Ok(())
    }
}
