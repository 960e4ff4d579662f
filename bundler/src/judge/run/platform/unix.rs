//! Linux and macOS: process groups, resource limits and `wait4`.

use std::fs::{self, Permissions};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{io, mem};

use libc::pid_t;

use super::group::Group;
use super::procfs::{self, Times};
use super::watch::Allocations;
use crate::judge::run::task::{Exit, Limits, Usage};
use crate::problem::MemoryCounts;

/// The unit of `ru_maxrss`, in bytes.
const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// A process and its descendants, as a process group. Dropping it kills them.
pub struct Tree {
    pub child: Child,
    /// Once it is, its id may be another process's.
    reaped: bool,
    allocations: Option<Allocations>,
}

impl Tree {
    pub fn spawn(mut command: Command, limits: &Limits, group: Group) -> io::Result<Self> {
        let wanted = [
            (libc::RLIMIT_STACK, limits.stack),
            (libc::RLIMIT_CORE, 0),
            // These two hold even if nobody is watching.
            (libc::RLIMIT_CPU, limits.cpu.as_secs().saturating_add(2)),
            (libc::RLIMIT_FSIZE, limits.output.saturating_add(1)),
        ];
        let restrict = move || {
            for (resource, value) in wanted {
                // SAFETY: `rlimit` is plain integers, and outlives both calls.
                unsafe {
                    let mut limit: libc::rlimit = mem::zeroed();
                    libc::getrlimit(resource, &mut limit);
                    // Asking for more than the hard limit, as macOS has on stacks, is refused.
                    limit.rlim_cur = (value as libc::rlim_t).min(limit.rlim_max);
                    libc::setrlimit(resource, &limit);
                }
            }
            Ok(())
        };
        if group == Group::Own {
            command.process_group(0);
        }
        end_with_this_process(&mut command);
        // SAFETY: `restrict` only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(restrict) };
        let counts_allocations = limits.memory_counts == MemoryCounts::Allocated;
        let allocations = counts_allocations
            .then(|| Allocations::of(&mut command))
            .transpose()?;
        let child = command.spawn()?;
        Ok(Self {
            allocations,
            child,
            reaped: false,
        })
    }

    fn pid(&self) -> pid_t {
        self.child.id() as pid_t
    }

    /// A function that blocks until the process ends. It does not reap, so the id stays ours.
    pub fn waiter(&self) -> io::Result<impl FnOnce() + Send + use<>> {
        let (id, flags) = (self.child.id() as libc::id_t, libc::WEXITED | libc::WNOWAIT);
        // SAFETY: `siginfo_t` is plain data, and outlives the call.
        let wait = move || unsafe { libc::waitid(libc::P_PID, id, &mut mem::zeroed(), flags) };
        Ok(move || drop(retry(wait)))
    }

    /// What the running process has used so far, as far as the system tells.
    pub fn usage(&self) -> Usage {
        let usage = live_usage(self.pid()).unwrap_or_default();
        self.with_allocations(usage)
    }

    fn with_allocations(&self, usage: Usage) -> Usage {
        let allocated = self.allocations.as_ref().map_or(0, Allocations::peak);
        Usage {
            memory: usage.memory.max(allocated),
            ..usage
        }
    }

    /// How long it has been ready to run with no core free, or held up to be measured.
    pub fn queued(&self) -> Duration {
        let held_up = self.allocations.as_ref().map(Allocations::delay);
        procfs::of_family(self.pid(), |times| times.queued) + held_up.unwrap_or_default()
    }

    /// How long it has been running, or ready to run.
    pub fn busy(&self) -> Duration {
        procfs::of_family(self.pid(), Times::busy)
    }

    /// The resident bytes of its threads' stacks.
    pub fn stack_in_use(&self) -> u64 {
        procfs::stack_in_use(self.pid())
    }

    pub fn kill(&self) {
        // SAFETY: neither takes a pointer. The second is for a process that has left its group.
        unsafe {
            libc::killpg(self.pid(), libc::SIGKILL);
            libc::kill(self.pid(), libc::SIGKILL);
        }
    }

    /// Kills what is left of the tree, and tells how its root ended.
    pub fn reap(mut self) -> io::Result<(Exit, Usage)> {
        self.kill();
        self.reaped = true;
        let allocated = self.with_allocations(Usage::default());
        // SAFETY: `rusage` is plain integers.
        let (mut status, mut usage) = (0, unsafe { mem::zeroed::<libc::rusage>() });
        // SAFETY: both pointers are to locals.
        retry(|| unsafe { libc::wait4(self.pid(), &mut status, 0, &mut usage) })?;
        let status = ExitStatus::from_raw(status);
        let signal = Exit::Signal(status.signal().unwrap_or(0));
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let usage = Usage {
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            memory: usage.ru_maxrss as u64 * RSS_UNIT,
        };
        Ok((
            status.code().map_or(signal, Exit::Code),
            usage.max(allocated),
        ))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if !self.reaped {
            self.kill();
            let _ = self.child.wait();
        }
    }
}

/// How long the process that started this one has been running, or ready to run.
pub fn parent_busy() -> Duration {
    let threads = procfs::threads(std::os::unix::process::parent_id() as pid_t);
    threads.map(|(_, times)| times.busy()).sum()
}

/// How long the threads of this process, but for the main one, have waited for a core.
pub fn helpers_queued() -> Duration {
    let own = std::process::id() as pid_t;
    let helpers = procfs::threads(own).filter(|(id, _)| *id != own);
    helpers.map(|(_, times)| times.queued).sum()
}

/// Repeats a system call for as long as signals interrupt it.
pub(super) fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

/// The numeric field of `/proc/PID/stat` that proc(5) gives each of `numbers`.
#[cfg(not(target_os = "macos"))]
fn stat_fields<const N: usize>(pid: pid_t, numbers: [usize; N]) -> Option<[u64; N]> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The second field is the program's name, which may hold anything.
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let field = |number: usize| after_name.split_whitespace().nth(number - 3)?.parse().ok();
    Some(numbers.map(|number| field(number).unwrap_or(0)))
}

#[cfg(not(target_os = "macos"))]
fn live_usage(pid: pid_t) -> Option<Usage> {
    let [user, system, pages] = stat_fields(pid, [14, 15, 24])?;
    // SAFETY: it takes no pointer.
    let setting = |name| unsafe { libc::sysconf(name) } as u64;
    Some(Usage {
        cpu: Duration::from_millis((user + system) * 1000 / setting(libc::_SC_CLK_TCK)),
        memory: pages * setting(libc::_SC_PAGESIZE),
    })
}

/// CPU time is left to the wall-clock limit and to the final account.
#[cfg(target_os = "macos")]
fn live_usage(pid: pid_t) -> Option<Usage> {
    // SAFETY: the structure is plain integers, and is the one that the flavour names.
    unsafe {
        let mut info: libc::rusage_info_v0 = mem::zeroed();
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V0, (&raw mut info).cast());
        (status == 0).then_some(Usage {
            cpu: Duration::ZERO,
            memory: info.ri_resident_size,
        })
    }
}

/// On Linux, makes this process inherit descendants that have left their process group.
pub fn adopt_orphans() {
    // SAFETY: it takes no pointer.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Kills and reaps every child of this process. With none, it costs one system call.
pub fn kill_orphans() {
    // SAFETY: a null status is allowed, and `kill` takes no pointer.
    #[cfg(target_os = "linux")]
    unsafe {
        let own = u64::from(std::process::id());
        while libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) != -1 {
            let processes = fs::read_dir("/proc").into_iter().flatten();
            let killed: Vec<pid_t> = processes
                .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
                .filter(|&pid| stat_fields(pid, [4]) == Some([own]))
                .filter(|&pid| libc::kill(pid, libc::SIGKILL) == 0)
                .collect();
            if killed.is_empty() {
                break;
            }
            for pid in killed {
                libc::waitpid(pid, std::ptr::null_mut(), 0);
            }
        }
    }
}

/// Keeps the terminal's Ctrl-C from reaching the process that `command` starts.
pub fn shield_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

/// On Linux, has the process that `command` starts killed when the calling thread ends.
pub fn end_with_this_process(command: &mut Command) {
    let ask = || {
        // SAFETY: it takes no pointer.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
        }
        Ok(())
    };
    // SAFETY: `ask` only makes a system call: it neither allocates nor locks.
    unsafe { command.pre_exec(ask) };
}

/// Whether standard input is a regular file, and not a pipe or a terminal.
pub fn is_stdin_a_file() -> bool {
    let file = io::stdin().as_fd().try_clone_to_owned().map(fs::File::from);
    file.and_then(|file| file.metadata())
        .is_ok_and(|file| file.is_file())
}

/// Whether the system can start the file at `path` by itself.
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

/// The largest main-thread stack that a program can be given, in bytes.
pub fn largest_stack() -> u64 {
    // SAFETY: `rlimit` is plain integers, and outlives the call.
    unsafe {
        let mut limit: libc::rlimit = mem::zeroed();
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        limit.rlim_max as _
    }
}

/// Writes an executable. Its stack is set when it starts.
pub fn install(image: &[u8], path: &Path, _stack: u64) -> io::Result<()> {
    fs::write(path, image)?;
    make_executable(path)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// The system's name for an abnormal end.
pub fn crash_name(exit: Exit) -> Option<&'static str> {
    Some(match exit {
        Exit::Signal(libc::SIGABRT) => "SIGABRT",
        Exit::Signal(libc::SIGBUS) => "SIGBUS",
        Exit::Signal(libc::SIGFPE) => "SIGFPE",
        Exit::Signal(libc::SIGILL) => "SIGILL",
        Exit::Signal(libc::SIGKILL) => "SIGKILL",
        Exit::Signal(libc::SIGSEGV) => "SIGSEGV",
        Exit::Signal(libc::SIGTERM) => "SIGTERM",
        Exit::Signal(libc::SIGTRAP) => "SIGTRAP",
        Exit::Signal(libc::SIGXFSZ) => "SIGXFSZ",
        _ => return None,
    })
}

/// How a program ends that has run out of stack.
pub const STACK_CRASHES: &[Exit] = &[Exit::Signal(libc::SIGABRT), Exit::Signal(libc::SIGSEGV)];
