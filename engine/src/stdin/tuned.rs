//! For a program in which nothing else reads standard input, and no two threads run at once. It
//! reads far ahead, and takes no lock.

use super::*;
use crate::buffer::*;
use std::io::*;

pub struct Ahead;

impl Source for Ahead {
    fn fill(&mut self, room: &mut [u8]) -> usize {
        send_answers();
        let count = stdin().read(room);
        count.unwrap_or_else(|error| fail(format!("cannot read the input: {error}")))
    }
}

pub fn lock() -> &'static mut Buffer<Ahead> {
    static mut BUFFER: Buffer<Ahead> = Buffer::new(Ahead);
    // SAFETY: no other thread is running, and callers run no code that reads while they hold it.
    unsafe { &mut *std::ptr::addr_of_mut!(BUFFER) }
}

/// Shows the compiler that `call` reads nothing, and where the cursor then is. A loop can so keep
/// the cursor in registers. Loaded from memory, it waits for the previous answer's stores.
pub fn keep_cursor(call: impl FnOnce()) {
    let cursor = (lock().next, lock().ends);
    call();
    (lock().next, lock().ends) = cursor;
}
