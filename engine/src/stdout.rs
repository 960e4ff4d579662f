//! Standard output, as [`output!`](crate::output) prints to it.
//!
//! What is printed waits in a buffer until that is full, `input!` needs more input, or the program
//! ends by a return, a panic or `exit`. The standard `println!` does not wait, and would overtake
//! it. To use both, import this module's [`println!`], or call [`flush`] before the standard one.

use crate::{format::*, integer::Integer, stdin::FLUSH};
use std::cell::{Cell, UnsafeCell};
use std::fmt::{self, Arguments, Display};
use std::io::{stdout, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};

pub use crate::{__buffered_print as print, __buffered_println as println};

const CAPACITY: usize = 1 << 16;

/// `BYTES[SENT..USED]` is waiting. Only one thread, the owner, appends, and it takes no lock to do
/// so. Any thread may send, under the lock of standard output.
struct Bytes(UnsafeCell<[u8; CAPACITY]>);

// SAFETY: the owner writes from `USED` on, others read before it, and it goes back under the lock.
unsafe impl Sync for Bytes {}

static BYTES: Bytes = Bytes(UnsafeCell::new([0; CAPACITY]));
static SENT: AtomicUsize = AtomicUsize::new(0);
static USED: AtomicUsize = AtomicUsize::new(0);
static IS_OWNED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// How far this thread may fill `BYTES`, so that one test finds both the owner and the room.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
    static OWNER: Owner = Owner;
}

/// Hands the buffer back as its thread ends. On Windows, this is also what `exit` runs.
struct Owner;

impl Drop for Owner {
    fn drop(&mut self) {
        flush();
        LIMIT.with(|limit| limit.set(0));
        IS_OWNED.store(false, Release);
    }
}

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

/// Lets `write` fill up to `most` bytes and say how many, if this thread has room for them.
#[inline(always)]
fn append(most: usize, write: impl FnOnce(&mut [u8]) -> usize) -> Option<()> {
    let used = USED.load(Relaxed);
    (used + most < LIMIT.with(Cell::get)).then(|| {
        // SAFETY: this is the owner, and no other thread reads from `USED` on.
        let room = unsafe { std::slice::from_raw_parts_mut(start().add(used), most) };
        USED.store(used + write(room), Release);
    })
}

#[inline(always)]
fn start() -> *mut u8 {
    BYTES.0.get().cast()
}

/// Prints what [`append`] had no room for. The first thread to come here becomes the owner.
#[cold]
fn overflow(text: &str) {
    extern "C" fn flush_at_exit() {
        flush();
    }
    if IS_OWNED.swap(true, Acquire) {
        return send(text);
    }
    // SAFETY: the C runtime has this function on every system.
    unsafe { atexit(flush_at_exit) };
    *FLUSH.lock().unwrap() = flush;
    let _ = OWNER.try_with(|_| LIMIT.with(|limit| limit.set(CAPACITY)));
    text.print();
}

/// Sends all that has been printed.
pub fn flush() {
    send("");
}

/// Sends what is waiting, then `more`.
fn send(more: &str) {
    let mut stdout = stdout().lock();
    let used = USED.load(Acquire);
    // SAFETY: the owner is done with the bytes before `USED` until it has the lock.
    let filled = unsafe { std::slice::from_raw_parts(start(), used) };
    let waiting = &filled[SENT.swap(used, Relaxed)..];
    let sent = stdout.write_all(waiting).and(write!(stdout, "{more}"));
    if let Err(error) = sent.and(stdout.flush()) {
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
    /// Prints the value, without a newline.
    fn print(&self);
}

#[doc(hidden)]
#[inline(always)]
pub fn print_line(value: &(impl Printable + ?Sized)) {
    value.print();
    "\n".print();
}

impl Printable for str {
    #[inline(always)]
    fn print(&self) {
        let copy = |room: &mut [u8]| {
            room.copy_from_slice(self.as_bytes());
            self.len()
        };
        append(self.len(), copy).unwrap_or_else(|| overflow(self));
    }
}

#[inline(always)]
fn print_integer(value: impl Integer) {
    let printed = split_sign(value).and_then(|(negative, magnitude)| {
        append(NUMBER_ROOM, |room| {
            format_integer(room, negative, magnitude)
        })
    });
    printed.unwrap_or_else(|| print_display(value));
}

#[cold]
fn print_display(value: impl Display) {
    value.to_string().print();
}

#[inline(always)]
fn print_all<T: Printable>(values: impl IntoIterator<Item = T>, separator: &str) {
    for (index, value) in values.into_iter().enumerate() {
        if index > 0 {
            separator.print();
        }
        value.print();
    }
}

macro_rules! printable {
    (impl $generics:tt $($type:ty),+ => $separator:expr, |$value:tt| $print:expr) => {
        $(printable!(@ $generics $type, $separator, $value, $print);)+
    };
    (@ [$($generics:tt)*] $type:ty, $separator:expr, $value:tt, $print:expr) => {
        impl<$($generics)*> Printable for $type {
            const SEPARATOR: &'static str = $separator;
            #[inline(always)]
            fn print(&self) {
                let $value = self;
                $print
            }
        }
    };
}

printable!(impl [] u8, u16, u32, u64, u128, usize => " ", |value| print_integer(*value));
printable!(impl [] i8, i16, i32, i64, i128, isize => " ", |value| print_integer(*value));
printable!(impl [] f32, f64, bool, Arguments<'_> => " ", |value| print_display(value));
printable!(impl [] String => " ", |text| text[..].print());
printable!(impl [] char => "", |letter| letter.encode_utf8(&mut [0; 4])[..].print());
printable!(impl [T: Printable + ?Sized] &T => T::SEPARATOR, |value| T::print(value));
printable!(impl [T: Printable] [T], Vec<T> => "\n", |row| print_all(row, T::SEPARATOR));
printable!(impl [T: Printable, const N: usize] [T; N] => "\n", |row| row[..].print());

macro_rules! printable_tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        #[allow(non_snake_case)]
        impl<$first: Printable, $($rest: Printable),+> Printable for ($first, $($rest),+) {
            const SEPARATOR: &'static str = "\n";
            #[inline(always)]
            fn print(&self) {
                let ($first, $($rest),+) = self;
                $first.print();
                $(" ".print(); $rest.print();)+
            }
        }
        printable_tuples!($($rest)+);
    };
}

printable_tuples!(A B C D E F);

/// A float, and how many digits to print after its point: `Fixed(area, 6)`.
pub struct Fixed(pub f64, pub u16);

impl Printable for Fixed {
    fn print(&self) {
        print_formatted(format_args!("{:.*}", self.1.into(), self.0));
    }
}

/// A slice or an iterator, and what to print between its values: `Joined(&answers, "\n")`.
pub struct Joined<'a, I>(pub I, pub &'a str);

impl<I: IntoIterator + Clone> Printable for Joined<'_, I>
where
    I::Item: Printable,
{
    const SEPARATOR: &'static str = "\n";
    fn print(&self) {
        print_all(self.0.clone(), self.1);
    }
}

#[doc(hidden)]
pub fn print_formatted(text: Arguments) {
    struct Buffered;
    impl fmt::Write for Buffered {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.print();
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
