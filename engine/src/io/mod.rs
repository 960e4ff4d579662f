//! A reader and a writer for any stream, whose errors are values.
//!
//! ```
//! use engine::io::{Reader, Writer};
//!
//! let mut input = Reader::new("3\r\n10 -20 +5".as_bytes());
//! let count = input.read_int_in(0..=100)?;
//! let values: Vec<i64> = input.read_vec(count)?;
//!
//! let mut printed = Vec::new();
//! let mut output = Writer::new(&mut printed);
//! output.write_line(values.iter().rev())?;
//! output.flush()?;
//! # drop(output);
//! assert_eq!(printed, b"5 -20 10\n");
//! # engine::io::Result::Ok(())
//! ```
//!
//! Each kind of value has a method of its own, with a name that nothing else shares, so that a
//! bundler can tell by name alone which ones a submission needs.

mod reader;
mod standard;
mod value;
mod writer;

use std::io::{Stdin, Stdout};

pub use crate::text::Integer;
pub use reader::Reader;
pub use value::{Readable, Writable};
pub use writer::Writer;

/// Why a solution stopped. `?` makes one of any error, and `.into()` of a message.
pub type Error = Box<dyn std::error::Error>;

/// The result of reading, writing or solving.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Runs a solution on standard input and output.
///
/// If it fails, the answers so far are printed, one line goes to standard error, and the process
/// exits with status 1.
#[inline(always)]
pub fn run(solve: impl FnOnce(&mut Reader<Stdin>, &mut Writer<Stdout>) -> Result) {
    match solve(&mut Reader::of(None), &mut Writer::of(None)) {
        Ok(()) => crate::stdout::flush(),
        Err(error) => crate::fail(error),
    }
}
