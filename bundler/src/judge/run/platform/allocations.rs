//! The peak of a program's allocated memory on Linux, counted as Windows would commit it.
//!
//! The kernel keeps no such peak, and a short run ends before it is first looked at. But memory is
//! at its most just before some is given back. So a seccomp filter holds the program at each
//! `munmap` and at its exit, until we have read the figure. It also shows us each thread's stack,
//! which Linux counts as data and Windows only reserves. The program itself is not changed.

use std::fs::File;
use std::mem::{self, offset_of};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, ptr};

use libc::{c_int, c_ulong, seccomp_data, sock_filter};

use super::unix::retry;
use crate::judge::run::background::{self, lock};

pub struct Allocations(Arc<Mutex<Account>>);

impl Allocations {
    /// Follows the program that `command` is about to start. Nothing is counted if the system
    /// refuses the filter, as Linux does before 5.7.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let install = move || install_filter().map_or(Ok(()), |listener| send(&theirs, listener));
        // SAFETY: `install` only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(install) };
        let account = Arc::default();
        let shared = Arc::clone(&account);
        // It listens from the start: a child that cannot run its program is held at its exit too.
        background::run(move || {
            if let Some(listener) = receive(&ours) {
                serve(&listener, &shared);
            }
        });
        Ok(Self(account))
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

    /// Takes note of a call that `thread` is about to make.
    fn note(&mut self, thread: u32, call: &seccomp_data) {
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
    }
}

/// Lets each held call go on once it is noted, until the program and its children have ended.
fn serve(listener: &OwnedFd, account: &Arc<Mutex<Account>>) {
    const PATIENCE_MS: c_int = 1000;
    let (fd, events) = (listener.as_raw_fd(), libc::POLLIN);
    while Arc::strong_count(account) > 1 {
        let mut wait = libc::pollfd {
            fd,
            events,
            revents: 0,
        };
        // SAFETY: each pointer is to a local of plain integers, of the type that its call takes.
        unsafe {
            libc::poll(&mut wait, 1, PATIENCE_MS);
            if wait.revents & libc::POLLHUP != 0 {
                return;
            }
            let (started, mut held) = (Instant::now(), mem::zeroed::<libc::seccomp_notif>());
            if wait.revents & events == 0
                || libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut held) != 0
            {
                continue;
            }
            let mut account = lock(account);
            account.note(held.pid, &held.data);
            let mut reply = libc::seccomp_notif_resp {
                id: held.id,
                flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                ..mem::zeroed()
            };
            // This fails if the program has been killed meanwhile.
            let _ = retry(|| libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply));
            account.delay += started.elapsed();
        }
    }
}

/// Has this process held at the calls that matter, and returns the descriptor that hears of them.
fn install_filter() -> Option<RawFd> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    /// The low half of the fourth argument.
    const FLAGS: usize =
        offset_of!(seccomp_data, args) + 3 * 8 + if cfg!(target_endian = "big") { 4 } else { 0 };
    // A test skips `jt` steps if it holds, and `jf` if not.
    let step = |code: u32, k, jt, jf| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let mut steps = [
        step(
            BPF_LD | BPF_W | BPF_ABS,
            offset_of!(seccomp_data, nr) as u32,
            0,
            0,
        ),
        step(BPF_JMP | BPF_JEQ, libc::SYS_munmap as u32, 4, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_exit_group as u32, 3, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_mmap as u32, 0, 3),
        step(BPF_LD | BPF_W | BPF_ABS, FLAGS as u32, 0, 0),
        step(BPF_JMP | BPF_JSET, libc::MAP_STACK as u32, 0, 1),
        step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0),
    ];
    let filter = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };
    // The second keeps the processor at full speed. The third means nothing here, but a kernel
    // that knows it can also let a held call go on.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
        | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    let [yes, unused]: [c_ulong; 2] = [1, 0];
    // SAFETY: `filter` and its steps outlive the call.
    let listener = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, yes, unused, unused, unused);
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &filter,
        )
    };
    (listener >= 0).then_some(listener as RawFd)
}

/// The part of a message that carries one descriptor.
#[repr(C)]
struct Rights {
    header: libc::cmsghdr,
    descriptor: RawFd,
}

/// Makes `call` with a message of one byte that carries `descriptor`, and returns the descriptor that
/// it carries afterwards.
fn with_message(descriptor: RawFd, call: impl Fn(&mut libc::msghdr) -> isize) -> io::Result<RawFd> {
    // SAFETY: both are plain integers and pointers, for which zero is valid.
    let (mut rights, mut message): (Rights, libc::msghdr) = unsafe { mem::zeroed() };
    rights.header.cmsg_len = (offset_of!(Rights, descriptor) + size_of::<RawFd>()) as _;
    rights.header.cmsg_level = libc::SOL_SOCKET;
    rights.header.cmsg_type = libc::SCM_RIGHTS;
    rights.descriptor = descriptor;
    let mut byte = 0u8;
    let mut payload = libc::iovec {
        iov_base: ptr::from_mut(&mut byte).cast(),
        iov_len: 1,
    };
    (message.msg_iov, message.msg_iovlen) = (&mut payload, 1);
    message.msg_control = ptr::from_mut(&mut rights).cast();
    message.msg_controllen = size_of::<Rights>() as _;
    retry(|| call(&mut message) as c_int)?;
    Ok(rights.descriptor)
}

fn send(socket: &UnixStream, descriptor: RawFd) -> io::Result<()> {
    // SAFETY: the message points only to what outlives the call.
    let call = |message: &mut _| unsafe { libc::sendmsg(socket.as_raw_fd(), message, 0) };
    with_message(descriptor, call).map(drop)
}

fn receive(socket: &UnixStream) -> Option<OwnedFd> {
    let flags = libc::MSG_CMSG_CLOEXEC;
    // SAFETY: the message points only to what outlives the call.
    let call = |message: &mut _| unsafe { libc::recvmsg(socket.as_raw_fd(), message, flags) };
    let descriptor = with_message(-1, call)
        .ok()
        .filter(|received| *received >= 0)?;
    // SAFETY: the kernel has just made it for us.
    Some(unsafe { OwnedFd::from_raw_fd(descriptor) })
}
