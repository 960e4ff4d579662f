//! The file that `SOLO_TRACE` names: one record a line, with tabs between its fields.
//!
//! | Record | Meaning |
//! |---|---|
//! | `call IN OUT SITE` | An `input!` began, with so many bytes read and printed |
//! | `read KEY FROM TO` | One of the first declarations took these bytes |
//! | `halt KIND SITE` | The input is `refused`, or drawing came to what is `unmet`, `unbounded` or `oversized` |
//! | `end IN` | The program ended, with so many bytes read |
//! | `s KEY N`, `v KEY N` | Drawing chose N: for a single integer, or for anything else |
//! | `d KEY BYTES` | A declaration has been drawn, and the text is now that long |
//! | `stdin` | Drawing cannot serve: something read standard input by other means |
//! | `drawn VALUES BITS` | Drawing ended, with so many values, of which the largest has so many bits |
//!
//! A SITE is four fields: a line, a file, the declaration's name, and a phrase about it.

use super::Site;
use std::fmt::{Arguments, Display, Write as _};
use std::fs::File;
use std::io::{stdin, stdout, BufRead, Seek, Write};
use std::mem::ManuallyDrop;
use std::time::Duration;

/// So many are enough to show where an input breaks its lines.
const MEASURED_DECLARATIONS: usize = 200;

pub struct Trace {
    file: File,
    unsent: String,
    /// How many declarations have been read, and where the present one began.
    declarations: usize,
    start: u64,
}

impl Trace {
    pub fn from_environment() -> Option<Trace> {
        Some(Trace {
            file: create("SOLO_TRACE")?,
            unsent: String::new(),
            declarations: 0,
            start: 0,
        })
    }

    pub fn record(&mut self, record: Arguments) {
        let _ = writeln!(self.unsent, "{record}");
    }

    pub fn site(&mut self, head: Arguments, site: Site, phrase: &dyn Display) {
        let field = |text: &str| text.replace(['\t', '\r', '\n'], " ");
        let (line, file) = (site.place.line(), field(site.place.file()));
        let (text, phrase) = (field(site.text), field(&phrase.to_string()));
        self.record(format_args!("{head}\t{line}\t{file}\t{text}\t{phrase}"));
    }

    pub fn call(&mut self, site: Site) {
        crate::stdout::flush();
        let _ = stdout().flush();
        let (read, printed) = (bytes_read(), position(&stdout()));
        self.site(format_args!("call\t{read}\t{printed}"), site, &"");
        self.start = read;
        self.send();
    }

    pub fn end_declaration(&mut self, key: u32) {
        self.declarations += 1;
        if self.declarations <= MEASURED_DECLARATIONS {
            let (start, end) = (self.start, bytes_read());
            self.record(format_args!("read\t{key}\t{start}\t{end}"));
            self.start = end;
        }
    }

    pub fn close_reading(&mut self) {
        // This very thread may hold the lock of standard input, so another one asks for it.
        let asking = std::thread::spawn(bytes_read);
        for _ in 0..2000 {
            if asking.is_finished() {
                self.record(format_args!("end\t{}", asking.join().unwrap_or(0)));
                break;
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        self.send();
    }

    pub fn backlog(&self) -> usize {
        self.unsent.len()
    }

    pub fn send(&mut self) {
        let _ = self.file.write_all(self.unsent.as_bytes());
        self.unsent.clear();
    }
}

/// Makes the file that `variable` names, if it is set.
pub fn create(variable: &str) -> Option<File> {
    let made = File::create(std::env::var_os(variable)?);
    Some(made.unwrap_or_else(|error| panic!("cannot create {variable}: {error}")))
}

/// What has been taken from the file, less what still waits in std's buffer.
fn bytes_read() -> u64 {
    let waiting = stdin().lock().fill_buf().map_or(0, <[u8]>::len);
    position(&stdin()).saturating_sub(waiting as u64)
}

pub fn is_stdin_touched() -> bool {
    position(&stdin()) > 0
}

#[cfg(unix)]
fn position(stream: &impl std::os::unix::io::AsRawFd) -> u64 {
    // SAFETY: a standard stream stays open, and this does not close it.
    let file: File = unsafe { std::os::unix::io::FromRawFd::from_raw_fd(stream.as_raw_fd()) };
    ManuallyDrop::new(file).stream_position().unwrap_or(0)
}

#[cfg(windows)]
fn position(stream: &impl std::os::windows::io::AsRawHandle) -> u64 {
    use std::os::windows::io::FromRawHandle;
    // SAFETY: a standard stream stays open, and this does not close it.
    let file = unsafe { File::from_raw_handle(stream.as_raw_handle()) };
    ManuallyDrop::new(file).stream_position().unwrap_or(0)
}
