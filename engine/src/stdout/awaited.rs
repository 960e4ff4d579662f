//! For a program that may wait for input without a word to the engine, through `stdin()` or in
//! another thread. Its lines can be held back only once no input can depend on them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether `text` ends a line that whoever writes the input may be waiting for.
#[inline]
pub fn may_be_awaited(text: &[u8]) -> bool {
    static IS_COMPLETE: AtomicBool = AtomicBool::new(false);
    if IS_COMPLETE.load(Relaxed) || !text.contains(&b'\n') {
        return false;
    }
    IS_COMPLETE.store(is_input_complete(), Relaxed);
    !IS_COMPLETE.load(Relaxed)
}

/// Whether standard input is a file, or a pipe whose other end is closed.
#[cold]
fn is_input_complete() -> bool {
    #[repr(C)]
    struct Poll(i32, i16, i16);
    extern "C" {
        fn isatty(stream: i32) -> i32;
        fn lseek(stream: i32, offset: isize, from: i32) -> isize;
        fn poll(streams: *mut Poll, count: usize, patience: i32) -> i32;
    }
    extern "system" {
        fn GetStdHandle(which: i32) -> usize;
        fn GetFileType(handle: usize) -> u32;
        fn PeekNamedPipe(pipe: usize, _: usize, _: u32, _: usize, _: usize, _: usize) -> i32;
    }
    const STD_INPUT_HANDLE: i32 = -10;
    const FILE_TYPE_DISK: u32 = 1;
    const ERROR_BROKEN_PIPE: i32 = 109;
    const SEEK_CUR: i32 = 1;
    const POLLHUP: i16 = 0x10;
    // SAFETY: these are the systems' signatures, and each takes null for what is not wanted.
    unsafe {
        if cfg!(windows) {
            let input = GetStdHandle(STD_INPUT_HANDLE);
            GetFileType(input) == FILE_TYPE_DISK
                || PeekNamedPipe(input, 0, 0, 0, 0, 0) == 0
                    && std::io::Error::last_os_error().raw_os_error() == Some(ERROR_BROKEN_PIPE)
        } else {
            let mut input = Poll(0, POLLHUP, 0);
            poll(&mut input, 1, 0) == 1 && input.2 & POLLHUP != 0
                || lseek(0, 0, SEEK_CUR) >= 0 && isatty(0) == 0
        }
    }
}
