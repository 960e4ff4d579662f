//! On Windows, `process::exit` skips the C runtime and its `atexit`.

use super::send_answers;

/// Sends the answers when the calling thread ends, or ends the process.
pub fn watch_thread() {
    extern "system" {
        fn FlsAlloc(at_free: extern "system" fn(usize)) -> u32;
        fn FlsSetValue(slot: u32, value: usize) -> i32;
    }
    extern "system" fn at_free(_: usize) {
        send_answers()
    }
    if cfg!(windows) {
        // SAFETY: these are the system's signatures.
        unsafe { FlsSetValue(FlsAlloc(at_free), 1) };
    }
}

/// The loader calls what is in this section, also if another thread ends the process.
#[cfg_attr(windows, used, link_section = ".CRT$XLB")]
#[allow(dead_code)]
static AT_DETACH: extern "system" fn(usize, u32, usize) = at_detach;

extern "system" fn at_detach(_: usize, reason: u32, _: usize) {
    const PROCESS_DETACH: u32 = 0;
    if reason == PROCESS_DETACH {
        send_answers()
    }
}
