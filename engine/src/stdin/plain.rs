//! For any program. Each read takes the lock of std's handle, looks at a copy of the start of
//! std's buffer, and then consumes just what it used. So any other reader goes on from there.

use super::fail;
use crate::buffer::{Buffer, Source};
use crate::{stdout::send_answers, text::BLOCK};
use std::io::{self, BufRead, StdinLock};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::{addr_of_mut, null_mut};

/// Only whoever holds std's lock may touch it.
static mut BUFFER: Buffer<Copies> = Buffer::new(Copies {
    own: None,
    handle: null_mut(),
    copied: 0,
    left: 0,
});

/// Gives copies of what std holds. Asking for the next one consumes the last.
pub struct Copies {
    /// The lock, unless the caller has lent theirs.
    own: Option<StdinLock<'static>>,
    handle: *mut StdinLock<'static>,
    /// The length of the last copy, and how much std held from its start on.
    copied: usize,
    left: usize,
}

impl Copies {
    fn handle(&mut self) -> &mut StdinLock<'static> {
        match &mut self.own {
            Some(own) => own,
            // SAFETY: the `Turn` borrows it.
            None => unsafe { &mut *self.handle },
        }
    }

    fn consume(&mut self, count: usize) {
        self.handle().consume(count);
        (self.left, self.copied) = (self.left - count, 0);
    }
}

impl Source for Copies {
    fn fill(&mut self, room: &mut [u8]) -> usize {
        self.consume(self.copied);
        if self.left == 0 {
            send_answers();
        }
        let held = self.handle().fill_buf();
        let held = held.unwrap_or_else(|error| fail(format!("cannot read the input: {error}")));
        let count = held.len().min(room.len()).min(BLOCK);
        room[..count].copy_from_slice(&held[..count]);
        (self.left, self.copied) = (held.len(), count);
        count
    }
}

/// The buffer, for one read.
pub struct Turn<'a>(*mut Buffer<Copies>, PhantomData<&'a mut ()>);

pub fn lock() -> Turn<'static> {
    // SAFETY: it is given the lock.
    unsafe { Turn::start(Some(io::stdin().lock()), null_mut()) }
}

/// The same for a caller who has std's lock already.
pub fn lock_through<'a>(handle: &'a mut StdinLock<'static>) -> Turn<'a> {
    // SAFETY: it is lent the lock for as long as it lives.
    unsafe { Turn::start(None, handle) }
}

pub fn keep_cursor(call: impl FnOnce()) {
    call()
}

/// The buffer, only to look at.
///
/// # Safety
/// The caller must have std's lock, and not read while the reference lives.
pub unsafe fn view() -> &'static Buffer<Copies> {
    &*std::ptr::addr_of!(BUFFER)
}

impl Turn<'_> {
    /// # Safety
    /// One of the two must be std's lock.
    unsafe fn start(own: Option<StdinLock<'static>>, handle: *mut StdinLock<'static>) -> Self {
        let mut turn = Turn(addr_of_mut!(BUFFER), PhantomData);
        (turn.source.own, turn.source.handle) = (own, handle);
        // A first copy lets the quick methods work, and shows whether somebody else has read.
        let left = turn.source.left;
        if left > 0 {
            turn.unread(0);
        }
        if turn.source.left != left {
            turn.resume();
        }
        turn
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.finish_line_end();
        let copied = self.source.copied;
        let unused = self.give_back(copied);
        self.source.consume(copied - unused);
        let _unlocks = self.source.own.take();
    }
}

impl Deref for Turn<'_> {
    type Target = Buffer<Copies>;
    fn deref(&self) -> &Self::Target {
        // SAFETY: std's lock is held.
        unsafe { &*self.0 }
    }
}

impl DerefMut for Turn<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        // SAFETY: std's lock is held.
        unsafe { &mut *self.0 }
    }
}
