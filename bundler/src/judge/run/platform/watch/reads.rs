//! The files that a program and its children read, or look for.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use libc::{c_int, c_long, seccomp_data};

use super::seccomp;
use crate::judge::run::background::lock;
use crate::judge::run::task::Reads;

/// Where a call has its arguments.
#[derive(Clone, Copy)]
enum Form {
    /// A folder's descriptor, then a path from there.
    At,
    /// A path from the current folder.
    Plain,
    /// The descriptor of a folder to list.
    Listing,
    /// A descriptor, then a socket's address.
    Connecting,
}

const CALLS: &[(c_long, Form)] = &[
    (libc::SYS_openat, Form::At),
    (libc::SYS_openat2, Form::At),
    (libc::SYS_statx, Form::At),
    (libc::SYS_faccessat, Form::At),
    (libc::SYS_faccessat2, Form::At),
    (libc::SYS_execveat, Form::At),
    (libc::SYS_execve, Form::Plain),
    (libc::SYS_getdents64, Form::Listing),
    (libc::SYS_connect, Form::Connecting),
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    (libc::SYS_newfstatat, Form::At),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, Form::Plain),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Form::Plain),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, Form::Plain),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Form::Plain),
];

/// The C library asks these for the names of users, whatever the program.
const NAME_SERVICES: [&str; 2] = ["/var/run/nscd", "/run/systemd/userdb"];

pub struct ReadLog(Arc<Mutex<Account>>);

impl ReadLog {
    /// Follows the program that `command` is about to start.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        seccomp::hold(command, CALLS.iter().map(|&(number, _)| (number, None))).map(Self)
    }

    pub fn reads(&self) -> Reads {
        let account = lock(&self.0);
        // Even starting the program is a held call, so with none there was no filter.
        let has_gaps = account.0.has_gaps || account.0.paths.is_empty();
        Reads {
            has_gaps,
            ..account.0.clone()
        }
    }
}

#[derive(Default)]
struct Account(Reads);

impl seccomp::Account for Account {
    fn note(&mut self, thread: u32, call: &seccomp_data) {
        self.0.has_gaps |= self.take(thread, call).is_none();
    }
}

impl Account {
    /// `None` if what the call leads to cannot be told.
    fn take(&mut self, thread: u32, call: &seccomp_data) -> Option<()> {
        let (number, [first, second, third, ..]) = (c_long::from(call.nr), call.args);
        let folder = |descriptor: c_int| match descriptor {
            libc::AT_FDCWD => fs::read_link(format!("/proc/{thread}/cwd")).ok(),
            _ => fs::read_link(format!("/proc/{thread}/fd/{descriptor}")).ok(),
        };
        let (base, address) = match CALLS.iter().find(|(own, _)| *own == number)?.1 {
            Form::At => (first as c_int, second),
            Form::Plain => (libc::AT_FDCWD, first),
            Form::Listing => {
                self.0
                    .listed
                    .insert(folder(first as c_int)?.to_str()?.into());
                return Some(());
            }
            // Whatever is at the other end may read anything.
            Form::Connecting => {
                let path = path_at(thread, second + size_of::<libc::sa_family_t>() as u64)?;
                return (NAME_SERVICES.iter().any(|own| path.starts_with(own))).then_some(());
            }
        };
        let only_writes =
            number == libc::SYS_openat && third as c_int & libc::O_ACCMODE == libc::O_WRONLY;
        if address == 0 || only_writes {
            return Some(());
        }
        let path = match path_at(thread, address)? {
            // The call is about a descriptor that is open already.
            path if path.as_os_str().is_empty() => return Some(()),
            path if path.is_absolute() => path,
            path => folder(base)?.join(path),
        };
        self.0
            .paths
            .insert(path.components().collect::<PathBuf>().to_str()?.into());
        Some(())
    }
}

/// The C string at `address` in the memory of `thread`.
fn path_at(thread: u32, address: u64) -> Option<PathBuf> {
    let (memory, mut bytes) = (
        File::open(format!("/proc/{thread}/mem")).ok()?,
        [0; libc::PATH_MAX as usize],
    );
    let length = memory.read_at(&mut bytes, address).ok()?;
    let end = memchr::memchr(0, &bytes[..length])?;
    Some(Path::new(OsStr::from_bytes(&bytes[..end])).into())
}
