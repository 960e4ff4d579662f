//! Holding a program and its children at some system calls, until we have looked at each.

use std::mem::{self, offset_of};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex, Weak};
use std::{io, ptr};

use libc::{c_int, c_long, c_ulong, seccomp_data, sock_filter};

use crate::judge::run::background::{self, lock};
use crate::judge::run::platform::unix::retry;

/// What is learned from the held calls.
pub trait Account: Default + Send + 'static {
    /// Takes note of a call that `thread` is about to make.
    fn note(&mut self, thread: u32, call: &seccomp_data);
}

/// A system call to hold: always, or only if its fourth argument has one of these flags.
pub type Held = (c_long, Option<c_int>);

/// Keeps an account of the program that `command` is about to start. It stays empty if the system
/// refuses the filter, as Linux does before 5.7.
pub fn hold<A: Account>(
    command: &mut Command,
    calls: impl Iterator<Item = Held>,
) -> io::Result<Arc<Mutex<A>>> {
    let ((ours, theirs), mut filter) = (UnixStream::pair()?, filter(calls));
    let start = move || install(&mut filter).map_or(Ok(()), |listener| send(&theirs, listener));
    // SAFETY: `start` only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(start) };
    let account = Arc::default();
    let shared = Arc::downgrade(&account);
    // It listens from the start, since the child may be held before it has become the program.
    background::run(move || {
        if let Some(listener) = receive(&ours) {
            serve(&listener, &shared);
        }
    });
    Ok(account)
}

/// Lets each held call go on once it is noted, until the program and its children have ended.
fn serve(listener: &OwnedFd, account: &Weak<Mutex<impl Account>>) {
    const PATIENCE_MS: c_int = 1000;
    let (fd, events) = (listener.as_raw_fd(), libc::POLLIN);
    while let Some(account) = account.upgrade() {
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
            let mut held = mem::zeroed::<libc::seccomp_notif>();
            if wait.revents & events == 0
                || libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut held) != 0
            {
                continue;
            }
            lock(&account).note(held.pid, &held.data);
            let mut reply = libc::seccomp_notif_resp {
                id: held.id,
                flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                ..mem::zeroed()
            };
            // This fails if the program has been killed meanwhile.
            let _ = retry(|| libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply));
        }
    }
}

fn filter(calls: impl Iterator<Item = Held>) -> Vec<sock_filter> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    /// The low half of the fourth argument.
    const FLAGS: usize =
        offset_of!(seccomp_data, args) + 3 * 8 + if cfg!(target_endian = "big") { 4 } else { 0 };
    // A test that fails skips `jf` steps.
    let step = |code: u32, k, jf| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0);
    let [held, free] =
        [libc::SECCOMP_RET_USER_NOTIF, libc::SECCOMP_RET_ALLOW].map(|k| step(BPF_RET, k, 0));
    let mut steps = vec![load(offset_of!(seccomp_data, nr))];
    for (number, flags) in calls {
        let then = match flags {
            Some(flags) => vec![
                load(FLAGS),
                step(BPF_JMP | BPF_JSET, flags as u32, 1),
                held,
                free,
            ],
            None => vec![held],
        };
        steps.push(step(BPF_JMP | BPF_JEQ, number as u32, then.len() as u8));
        steps.extend(then);
    }
    steps.push(free);
    steps
}

/// Puts this process under the filter, and returns the descriptor that hears of its held calls.
fn install(steps: &mut [sock_filter]) -> Option<RawFd> {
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
