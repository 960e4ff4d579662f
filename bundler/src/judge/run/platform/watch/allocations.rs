//! The peak of a program's allocated memory on Linux, counted as Windows would commit it.
//!
//! The kernel keeps no such peak, and a short run ends before it is first looked at. But memory is
//! at its most just before some is given back. So a seccomp filter holds the program at each
//! `munmap` and at its exit, until we have read the figure. It also shows us each thread's stack,
//! which Linux counts as data and Windows only reserves. The program itself is not changed.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use libc::seccomp_data;

use super::seccomp::{self, Held};
use crate::judge::run::background::lock;

const CALLS: [Held; 3] = [
    (libc::SYS_munmap, None),
    (libc::SYS_exit_group, None),
    (libc::SYS_mmap, Some(libc::MAP_STACK)),
];

pub struct Allocations(Arc<Mutex<Account>>);

impl Allocations {
    /// Follows the program that `command` is about to start.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        seccomp::hold(command, CALLS.into_iter()).map(Self)
    }

    /// The most bytes that the program has had so far.
    pub fn peak(&self) -> u64 {
        let mut account = lock(&self.0);
        account.look();
        account.peak
    }

    /// How long the program has been held.
    pub fn delay(&self) -> Duration {
        lock(&self.0).delay
    }
}

#[derive(Default)]
struct Account {
    statm: Option<File>,
    /// The size of each stack, and the thread that is unmapping it, if one is.
    stacks: Vec<(u64, Option<u32>)>,
    peak: u64,
    delay: Duration,
}

impl Account {
    fn look(&mut self) {
        /// Where proc(5) has the pages of data and of the main stack.
        const DATA: usize = 5;
        let mut text = [0; 256];
        let pages = self.statm.as_ref().and_then(|statm| {
            let length = statm.read_at(&mut text, 0).ok()?;
            let mut fields = str::from_utf8(&text[..length]).ok()?.split(' ');
            fields.nth(DATA)?.parse::<u64>().ok()
        });
        // SAFETY: it takes no pointer.
        let bytes = pages.unwrap_or(0) * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        let stacks = self.stacks.iter().map(|(size, _)| *size);
        self.peak = self.peak.max(stacks.fold(bytes, u64::saturating_sub));
    }
}

impl seccomp::Account for Account {
    fn note(&mut self, thread: u32, call: &seccomp_data) {
        let started = Instant::now();
        // The first call is the main thread's, whose id is the process's.
        self.statm =
            (self.statm.take()).or_else(|| File::open(format!("/proc/{thread}/statm")).ok());
        // Its previous call is done by now.
        self.stacks
            .retain(|(_, unmapper)| *unmapper != Some(thread));
        self.look();
        let size = call.args[1];
        if i64::from(call.nr) == libc::SYS_mmap {
            self.stacks.push((size, None));
        } else if let Some(stack) = self.stacks.iter_mut().find(|own| **own == (size, None)) {
            stack.1 = Some(thread);
        }
        self.delay += started.elapsed();
    }
}
