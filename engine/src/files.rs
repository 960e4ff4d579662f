//! For problems that name an input file and an output file.

use crate::stdin::fail;
use std::fs::File;

/// Makes these files standard input and output, for `println!` too. Call it before any
/// reading: `engine::use_files("milk.in", "milk.out")`.
pub fn use_files(input: &str, output: &str) {
    const STDIN: i32 = 0;
    const STDOUT: i32 = 1;
    crate::stdout::send_answers();
    if let Err(error) = File::open(input).and_then(|file| redirect(STDIN, file)) {
        fail(format!("cannot open {input}: {error}"));
    }
    if let Err(error) = File::create(output).and_then(|file| redirect(STDOUT, file)) {
        fail(format!("cannot create {output}: {error}"));
    }
}

#[cfg_attr(
    any(solo_owns_stdin, solo_owns_stdout),
    doc = "It reads nothing, and prints nothing of its own."
)]
fn redirect(stream: i32, file: File) -> std::io::Result<()> {
    std::io::Write::flush(&mut std::io::stdout())?;
    #[cfg(unix)]
    let succeeded = {
        extern "C" {
            fn dup2(from: i32, to: i32) -> i32;
        }
        // SAFETY: the file is open, and the stream stays so.
        unsafe { dup2(std::os::unix::io::AsRawFd::as_raw_fd(&file), stream) == stream }
    };
    #[cfg(windows)]
    let succeeded = {
        use std::os::windows::io::{IntoRawHandle, RawHandle};
        const STD_INPUT_HANDLE: i32 = -10;
        extern "system" {
            fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
        }
        // SAFETY: the handle is never closed.
        unsafe { SetStdHandle(STD_INPUT_HANDLE - stream, file.into_raw_handle()) != 0 }
    };
    #[cfg(not(any(unix, windows)))]
    let succeeded = false;
    succeeded
        .then_some(())
        .ok_or_else(std::io::Error::last_os_error)
}
