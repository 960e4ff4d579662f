//! Standard output, as [`output!`](crate::output) prints to it.
//!
//! What is printed waits in a buffer until that is full, `input!` needs more input, or the program
//! ends by a return, a panic or `exit`. The standard `println!` does not wait, and would overtake
//! it. To use both, import this module's [`println!`], or call [`flush`] before the standard one.

use crate::{stdin::*, text::*};
use std::fmt::{self, Arguments, Display};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::{cell::Cell, io::Write, ptr::addr_of_mut, slice::*};

pub use crate::{__buffered_print as print, __buffered_println as println};

/// `BYTES[SENT..USED]` is waiting. Only one thread, the owner, writes from `USED` on, and it takes
/// no lock for that. Sending, which any thread may do, and emptying need standard output's lock.
static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];
static SENT: AtomicUsize = AtomicUsize::new(0);
static USED: AtomicUsize = AtomicUsize::new(0);
static IS_OWNED: AtomicBool = AtomicBool::new(false);

// How far this thread may fill `BYTES`, so that one test finds both the owner and the room.
thread_local!(static LIMIT: Cell<usize> = const { Cell::new(0) });

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

/// Lets `write` fill up to `most` bytes and say how many. It must not print.
#[inline(always)]
fn append(most: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    let used = USED.load(Relaxed);
    if used + most >= LIMIT.with(Cell::get) {
        return keep_cursor(|| overflow(most, write));
    }
    // SAFETY: this is the owner, and the bytes are within the buffer and from `USED` on.
    let room = unsafe { from_raw_parts_mut(addr_of_mut!(BYTES).cast::<u8>().add(used), most) };
    USED.store(used + write(room), Release);
}

/// Prints what `append` had no room for. The first thread to come here becomes the owner.
#[cold]
#[inline(never)]
fn overflow(most: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    if !IS_OWNED.swap(true, Relaxed) {
        flush_at_exit();
        *FLUSH.lock().unwrap() = flush;
        LIMIT.with(|limit| limit.set(CAPACITY));
        return append(most, write);
    }
    let mut bytes = vec![0; most];
    let length = write(&mut bytes);
    send(&bytes[..length]);
}

fn flush_at_exit() {
    extern "C" fn at_exit() {
        flush()
    }
    // SAFETY: the C runtime has this function on every system.
    unsafe { atexit(at_exit) };
    // There `process::exit` skips the C runtime, but frees the thread's fiber-local storage.
    #[cfg(windows)]
    // SAFETY: these are the system's signatures.
    unsafe {
        extern "system" {
            fn FlsAlloc(at_free: extern "system" fn(usize)) -> u32;
            fn FlsSetValue(slot: u32, value: usize) -> i32;
        }
        extern "system" fn at_free(_: usize) {
            flush()
        }
        FlsSetValue(FlsAlloc(at_free), 1);
    }
}

/// Sends all that has been printed.
pub fn flush() {
    send(&[])
}

/// Sends what is waiting, then `more`.
fn send(more: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    let used = USED.load(Acquire);
    // SAFETY: the owner is done with the bytes before `USED` until it has the lock.
    let filled = unsafe { from_raw_parts(addr_of_mut!(BYTES).cast(), used) };
    let waiting = stdout.write_all(&filled[SENT.swap(used, Relaxed)..]);
    let rest = match more {
        [] => stdout.flush(),
        _ => stdout.write_all(more),
    };
    if let Err(error) = waiting.and(rest) {
        eprintln!("error: cannot write the output: {error}");
        // SAFETY: as for `atexit`. This may be running inside `exit`, which must not be called again.
        unsafe { _exit(1) }
    }
    if LIMIT.with(Cell::get) > 0 {
        SENT.store(0, Relaxed);
        USED.store(0, Relaxed);
    }
}

/// What `output!` can print: numbers, text, and tuples, slices and vectors of these.
pub trait Printable {
    /// What goes between two of these in a slice.
    const SEPARATOR: &'static str = " ";
    /// Prints the value, then `end`.
    fn print(&self, end: &str);
}

#[inline(always)]
fn print_text(text: &str, end: &str) {
    append(
        text.len() + end.len(),
        #[inline(always)]
        move |room| put(room, text.as_bytes()) + put(&mut room[text.len()..], end.as_bytes()),
    )
}

/// Prints an integer, then `end`. It is what `output!` does with one, but leaves the code for all
/// other types out of a submission.
#[inline(always)]
pub fn print_integer(value: impl Integer, end: &str) {
    append(
        NUMBER_ROOM + end.len(),
        #[inline(always)]
        move |room| {
            let length = format_integer(value, room);
            length + put(&mut room[length..], end.as_bytes())
        },
    )
}

fn print_display(value: impl Display, end: &str) {
    print_formatted(format_args!("{value}{end}"));
}

#[inline(always)]
fn print_slice<T: Printable>(values: &[T], end: &str) {
    match values {
        [] => print_text("", end),
        [others @ .., last] => {
            others.iter().for_each(|value| value.print(T::SEPARATOR));
            last.print(end);
        }
    }
}

#[inline(always)]
fn print_copied(value: &impl Integer, end: &str) {
    print_integer(*value, end);
}

#[inline(always)]
fn print_char(letter: &char, end: &str) {
    print_text(letter.encode_utf8(&mut [0; 4]), end);
}

/// Implements [`Printable`] for types through a function that takes a reference, and `end`.
macro_rules! printable {
    (impl [$($generics:tt)*] $type:ty => $separator:expr, $print:expr) => {
        impl<$($generics)*> Printable for $type {
            const SEPARATOR: &'static str = $separator;
            #[inline(always)]
            fn print(&self, end: &str) {
                $print(self, end)
            }
        }
    };
    ($print:ident for $($type:ty)*) => {
        $(printable!(impl [] $type => " ", $print);)*
    };
}

printable!(print_copied for u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
printable!(print_display for f32 f64 bool Arguments<'_>);
printable!(print_text for str String);
printable!(impl [] char => "", print_char);
printable!(impl [T: Printable + ?Sized] &T => T::SEPARATOR, T::print);
printable!(impl [T: Printable + ?Sized] &mut T => T::SEPARATOR, T::print);
printable!(impl [T: Printable] [T] => "\n", print_slice);
printable!(impl [T: Printable] Vec<T> => "\n", print_slice);
printable!(impl [T: Printable, const N: usize] [T; N] => "\n", print_slice);

macro_rules! printable_tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        #[allow(non_snake_case)]
        impl<$($rest: Printable,)+ $first: Printable> Printable for ($($rest,)+ $first) {
            const SEPARATOR: &'static str = "\n";
            #[inline(always)]
            fn print(&self, end: &str) {
                let ($($rest,)+ $first) = self;
                $($rest.print(" ");)+
                $first.print(end);
            }
        }
        printable_tuples!($($rest)+);
    };
}

printable_tuples!(A B C D E F G H I J K L);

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
        let print_former = |former: I::Item, next| {
            former.print(self.1);
            next
        };
        match self.0.clone().into_iter().reduce(print_former) {
            Some(last) => last.print(end),
            None => print_text("", end),
        }
    }
}

#[doc(hidden)]
pub fn print_formatted(text: Arguments) {
    struct Buffered;
    impl fmt::Write for Buffered {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            print_text(text, "");
            Ok(())
        }
    }
    fmt::write(&mut Buffered, text).expect("a formatting trait failed");
}

/// The standard `print!`, through the buffer of `output!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __buffered_print {
    ($($format:tt)*) => {
        $crate::stdout::print_formatted(format_args!($($format)*))
    };
}

/// The standard `println!`, through the buffer of `output!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __buffered_println {
    () => {
        $crate::output!()
    };
    ($($format:tt)*) => {
        $crate::stdout::print_formatted(format_args!("{}\n", format_args!($($format)*)))
    };
}

/// Prints its [`Printable`](crate::stdout::Printable) arguments with spaces between, and a newline.
///
/// ```
/// use engine::{output, stdout::Fixed};
///
/// output!("YES", 3, Fixed(0.5, 2)); // YES 3 0.50
/// output!([[1, 2], [3, 4]]); // one line a row
/// ```
///
/// The output is buffered; [`stdout`](crate::stdout) says until when, and how to add `println!`.
#[macro_export]
macro_rules! output {
    () => {
        $crate::output!("")
    };
    ($value:expr $(,)?) => {
        $crate::stdout::Printable::print(&$value, "\n")
    };
    ($($value:expr),+ $(,)?) => {
        $crate::output!(($(&$value),+))
    };
}
