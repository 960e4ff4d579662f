//! Writes numbers and text.

use std::io::{self, Write};

use super::{Integer, Result, Writable};
use crate::text::{format_integer, NUMBER_ROOM};

const CAPACITY: usize = 1 << 16;

/// Writes through a buffer to any [`Write`]. It is one itself, so `writeln!` works too.
///
/// # Panics
/// Dropping it writes what is left, and panics if that fails. Call [`flush`](Self::flush) to get
/// the error instead.
pub struct Writer<W: Write> {
    // Boxed, so that the slow paths get no pointer to `used` and it can stay in a register.
    sink: Box<Sink<W>>,
    used: usize,
}

struct Sink<W> {
    buffer: [u8; CAPACITY],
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
    #[inline(always)]
    pub fn new(target: W) -> Self {
        let buffer = [0; CAPACITY];
        let sink = Box::new(Sink { buffer, target });
        Writer { sink, used: 0 }
    }

    /// Writes an integer in decimal.
    #[inline(always)]
    pub fn write_int<T: Integer>(&mut self, value: T) -> Result {
        if self.used > CAPACITY - NUMBER_ROOM {
            self.flush()?;
        }
        let room = &mut self.sink.buffer[self.used..][..NUMBER_ROOM];
        self.used += format_integer(value, room);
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
        match self.sink.buffer.get_mut(self.used..self.used + bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => return self.sink.send(std::mem::take(&mut self.used), bytes),
        }
        self.used += bytes.len();
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put_bytes(bytes).map(|()| bytes.len())
    }

    #[inline(always)]
    fn flush(&mut self) -> io::Result<()> {
        self.sink.send(std::mem::take(&mut self.used), &[])
    }
}

impl<W: Write> Drop for Writer<W> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.used > 0 {
            if let Err(error) = self.sink.send(self.used, &[]) {
                assert!(std::thread::panicking(), "{}", error);
            }
        }
    }
}
