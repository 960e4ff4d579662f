//! For a [`Buffer`] whose stream has other readers too.

use super::{Buffer, Source};
use crate::text::BLOCK;

impl<S: Source> Buffer<S> {
    /// Takes the LF of a CR LF, since another reader would not expect half of that.
    pub fn finish_line_end(&mut self) {
        if self.previous() == b'\r' && self.unread(0).starts_with(b"\n") {
            self.next += 1;
        }
    }

    /// Forgets up to `most` of the last unread bytes, and says how many.
    pub fn give_back(&mut self, most: usize) -> usize {
        let count = most.min(self.filled - self.next);
        (self.filled, self.ends) = (self.filled - count, 0);
        self.bytes[BLOCK + self.filled..][..BLOCK].fill(0);
        count
    }

    /// Notes that another reader has read on, most likely to the end of the line.
    pub fn resume(&mut self) {
        if !self.is_at_line_start() {
            self.bytes[BLOCK + self.next - 1] = b'\n';
        }
    }
}
