//! On Windows, `process::exit` skips the C runtime and its `atexit`. It frees the calling thread's
//! fiber-local storage, so every thread gets some.

use super::send_answers;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Sends the answers when the calling thread ends, or ends the process.
pub fn watch_thread() {
    extern "system" {
        fn FlsAlloc(at_free: extern "system" fn(usize)) -> u32;
        fn FlsSetValue(slot: u32, value: usize) -> i32;
    }
    extern "system" fn at_free(_: usize) {
        send_answers()
    }
    static SLOT: AtomicU32 = AtomicU32::new(u32::MAX);
    if cfg!(windows) {
        if SLOT.load(Relaxed) == u32::MAX {
            // SAFETY: this is the system's signature.
            SLOT.store(unsafe { FlsAlloc(at_free) }, Relaxed);
        }
        // SAFETY: so is this.
        unsafe { FlsSetValue(SLOT.load(Relaxed), 1) };
    }
}

/// The loader calls what is in this section as each thread starts and ends.
#[cfg_attr(windows, used, link_section = ".CRT$XLB")]
#[allow(dead_code)]
static ON_THREAD: extern "system" fn(usize, u32, usize) = on_thread;

extern "system" fn on_thread(_: usize, reason: u32, _: usize) {
    const PROCESS_ATTACH: u32 = 1;
    const THREAD_ATTACH: u32 = 2;
    if let PROCESS_ATTACH | THREAD_ATTACH = reason {
        watch_thread()
    }
}
