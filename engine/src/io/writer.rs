//! Writes numbers and text.

use std::io::{self, Write};

use super::{standard, Integer, Result, Writable};
use crate::stdout;
use crate::text::{fill_digits, format_integer, put, NUMBER_ROOM};

const CAPACITY: usize = 1 << 16;

/// Writes through a buffer to any [`Write`]. It is one itself, so `writeln!` works too.
/// A writer of standard output prints as `output!` does, in order with all else that prints.
///
/// # Panics
/// Dropping it writes what is left, and panics if that fails. Call [`flush`](Self::flush) to get
/// the error instead.
pub struct Writer<W: Write> {
    // Boxed, so that the slow paths get no pointer to `used` and it can stay in a register.
    /// `None` for standard output.
    sink: Option<Box<Sink<W>>>,
    used: usize,
}

struct Sink<W> {
    buffer: [u8; CAPACITY],
    digits: [u32; 10_000],
    target: W,
}

impl<W: Write> Sink<W> {
    /// Sends the first `used` bytes of the buffer, then `more`.
    #[cold]
    fn send(&mut self, used: usize, more: &[u8]) -> io::Result<()> {
        (self.target.write_all(&self.buffer[..used]))
            .and_then(|()| self.target.write_all(more))
            .and_then(|()| self.target.flush())
            .map_err(|cause| {
                io::Error::new(cause.kind(), format!("cannot write the output: {cause}"))
            })
    }
}

impl<W: Write> Writer<W> {
    /// Wraps `target`, which needs no buffer of its own.
    #[cfg_attr(
        solo_owns_stdout,
        doc = "Given std's handle, it prints as `output!` does."
    )]
    #[inline(always)]
    pub fn new(target: W) -> Self {
        Self::of(Some(target).filter(|_| !standard::is_stdout::<W>()))
    }

    /// A writer to `target`, or else to standard output.
    #[inline(always)]
    pub(super) fn of(target: Option<W>) -> Self {
        let sink = target.map(|target| {
            let mut sink = Box::new(Sink {
                buffer: [0; CAPACITY],
                digits: [0; 10_000],
                target,
            });
            fill_digits(&mut sink.digits);
            sink
        });
        Writer { sink, used: 0 }
    }

    /// Writes an integer in decimal.
    #[inline(always)]
    pub fn write_int<T: Integer>(&mut self, value: T) -> Result {
        match self.own_sink() {
            None => stdout::put_number(value),
            Some((sink, used)) => {
                if *used > CAPACITY - NUMBER_ROOM {
                    sink.send(std::mem::take(used), &[])?;
                }
                let room = &mut sink.buffer[*used..][..NUMBER_ROOM];
                *used += format_integer(value, room, &sink.digits);
            }
        }
        Ok(())
    }

    /// Writes a float with `precision` digits after the point, rounded as `format!` rounds it.
    pub fn write_float(&mut self, value: f64, precision: u16) -> Result {
        Ok(write!(self, "{:.*}", usize::from(precision), value)?)
    }

    /// Writes text or bytes as they are.
    #[inline(always)]
    pub fn write_text(&mut self, text: impl AsRef<[u8]>) -> Result {
        Ok(self.put_bytes(text.as_ref())?)
    }

    /// Writes `values` with `separator` between them.
    #[inline(always)]
    pub fn write_joined<I>(&mut self, values: I, separator: &str) -> Result
    where
        I: IntoIterator,
        I::Item: Writable,
    {
        #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
        let _turn = self.sink.is_none().then(stdout::take_turn);
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.write_text(separator)?;
            }
            value.write_to(self)?;
        }
        Ok(())
    }

    /// Writes `values` with spaces between them, and ends the line.
    #[inline(always)]
    pub fn write_line<I>(&mut self, values: I) -> Result
    where
        I: IntoIterator,
        I::Item: Writable,
    {
        #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
        let _turn = self.sink.is_none().then(stdout::take_turn);
        self.write_joined(values, " ")?;
        self.write_text("\n")
    }

    /// Sends everything written so far. An interactive solution calls this after each query.
    #[inline(always)]
    pub fn flush(&mut self) -> Result {
        Ok(Write::flush(self)?)
    }

    #[inline(always)]
    fn put_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.own_sink() {
            None => stdout::put_text(bytes),
            Some((sink, used)) => match sink.buffer.get_mut(*used..*used + bytes.len()) {
                Some(room) => *used += put(room, bytes),
                None => sink.send(std::mem::take(used), bytes)?,
            },
        }
        Ok(())
    }

    #[inline(always)]
    fn own_sink(&mut self) -> Option<(&mut Sink<W>, &mut usize)> {
        Some((self.sink.as_deref_mut()?, &mut self.used))
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put_bytes(bytes).map(|()| bytes.len())
    }

    #[inline(always)]
    fn flush(&mut self) -> io::Result<()> {
        match self.own_sink() {
            Some((sink, used)) => sink.send(std::mem::take(used), &[])?,
            None => stdout::flush(),
        }
        Ok(())
    }

    /// No other thread prints in the middle of it.
    #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
    fn write_fmt(&mut self, text: std::fmt::Arguments) -> io::Result<()> {
        /// Has the `write_fmt` that this one replaces.
        struct Pieces<'a, W: Write>(&'a mut Writer<W>);
        impl<W: Write> Write for Pieces<'_, W> {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0.write(bytes)
            }
            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        let _turn = self.sink.is_none().then(stdout::take_turn);
        Pieces(self).write_fmt(text)
    }
}

impl<W: Write> Drop for Writer<W> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some((sink, used @ 1..)) = self.own_sink() {
            if let Err(error) = sink.send(*used, &[]) {
                assert!(std::thread::panicking(), "{}", error);
            }
        }
    }
}
