//! Windows: job objects, and stack sizes in the executable's header.

use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, io, mem, ptr};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
use windows_sys::Win32::System::JobObjects as jobs;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetProcessTimes, INFINITE, WaitForSingleObject,
};

use super::group::Group;
use crate::judge::run::task::{Exit, Limits, Usage};
use crate::problem::MemoryCounts;

/// A process and its descendants, as a job. Dropping it kills them.
pub struct Tree {
    pub child: Child,
    job: OwnedHandle,
    memory_counts: MemoryCounts,
}

impl Tree {
    pub fn spawn(mut command: Command, limits: &Limits, _group: Group) -> io::Result<Self> {
        let memory_counts = limits.memory_counts;
        // SAFETY: the handle is checked before it is owned, and `limits` is plain data of the
        // class and size that the call is told.
        unsafe {
            let job = jobs::CreateJobObjectW(ptr::null(), ptr::null());
            if job.is_null() {
                return Err(io::Error::last_os_error());
            }
            let job = OwnedHandle::from_raw_handle(job);
            let mut limits: jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION = mem::zeroed();
            limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
            jobs::SetInformationJobObject(
                job.as_raw_handle(),
                jobs::JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            );
            let child = command.spawn()?;
            // This fails only for a process that has already ended.
            jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle());
            Ok(Self {
                child,
                job,
                memory_counts,
            })
        }
    }

    /// A function that blocks until the process ends.
    pub fn waiter(&self) -> io::Result<impl FnOnce() + Send + use<>> {
        let process = self.child.as_handle().try_clone_to_owned()?;
        // SAFETY: the closure owns the handle.
        Ok(move || _ = unsafe { WaitForSingleObject(process.as_raw_handle(), INFINITE) })
    }

    /// What the process has used so far.
    pub fn usage(&self) -> Usage {
        let process = self.child.as_raw_handle();
        // SAFETY: the handle is open, and every pointer is to a local of plain integers.
        unsafe {
            let [mut created, mut exited, mut kernel, mut user] = [mem::zeroed(); 4];
            GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user);
            let mut memory: PROCESS_MEMORY_COUNTERS = mem::zeroed();
            GetProcessMemoryInfo(process, &mut memory, size_of_val(&memory) as u32);
            let ticks = [kernel, user]
                .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime));
            Usage {
                cpu: Duration::from_nanos((ticks[0] + ticks[1]) * 100),
                memory: match self.memory_counts {
                    MemoryCounts::Resident => memory.PeakWorkingSetSize,
                    MemoryCounts::Allocated => {
                        memory.PeakPagefileUsage.max(memory.PeakWorkingSetSize)
                    }
                } as u64,
            }
        }
    }

    /// Windows does not tell how long a process has waited for a core.
    pub fn queued(&self) -> Duration {
        Duration::ZERO
    }

    pub fn busy(&self) -> Duration {
        self.usage().cpu
    }

    /// Not known: a stack overflow is named only by the program's own last words.
    pub fn stack_in_use(&self) -> u64 {
        0
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), u32::MAX) };
    }

    /// Kills what is left of the tree, and tells how its root ended.
    pub fn reap(mut self) -> io::Result<(Exit, Usage)> {
        self.kill();
        let status = self.child.wait()?;
        Ok((Exit::Code(status.code().unwrap_or(-1)), self.usage()))
    }
}

/// Neither of these is known.
pub fn parent_busy() -> Duration {
    Duration::ZERO
}

pub fn helpers_queued() -> Duration {
    Duration::ZERO
}

/// No process leaves a job, so there are no orphans.
pub fn adopt_orphans() {}

pub fn kill_orphans() {}

/// Keeps the console's Ctrl-C from reaching the process that `command` starts.
pub fn shield_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Only a job can do this, and the console's Ctrl-C reaches the process anyway.
pub fn end_with_this_process(_command: &mut Command) {}

/// Whether standard input is a regular file, and not a pipe or a console.
pub fn is_stdin_a_file() -> bool {
    // SAFETY: it takes no pointer, and any handle will do.
    unsafe { GetFileType(io::stdin().as_raw_handle()) == FILE_TYPE_DISK }
}

/// Whether the system can start the file at `path` by itself.
pub fn is_executable(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "exe")
}

/// The largest main-thread stack that a program can be given, in bytes. Every thread that the
/// system starts in it reserves as much.
pub fn largest_stack() -> u64 {
    if cfg!(target_pointer_width = "64") {
        1 << 31
    } else {
        1 << 28
    }
}

/// Writes an executable whose header asks for a stack of `stack` bytes.
pub fn install(image: &[u8], path: &Path, stack: u64) -> io::Result<()> {
    /// Where the DOS header holds the offset of the PE header.
    const PE_POINTER: usize = 0x3c;
    /// The offset of `SizeOfStackReserve` in the PE header, for 32 and 64 bits alike.
    const STACK_RESERVE: usize = 24 + 72;

    let mut image = image.to_vec();
    let pointer = image.get(PE_POINTER..).and_then(|rest| rest.first_chunk());
    let header = pointer.map(|&bytes| u32::from_le_bytes(bytes) as usize);
    let field =
        header.and_then(|header| image.get_mut(header + STACK_RESERVE..)?.first_chunk_mut());
    *field.ok_or(io::ErrorKind::InvalidData)? = (stack.min(largest_stack()) as u32).to_le_bytes();
    fs::write(path, image)
}

/// Windows goes by a file's extension.
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// The system's name for an abnormal end.
pub fn crash_name(exit: Exit) -> Option<&'static str> {
    let Exit::Code(code) = exit else { return None };
    Some(match code as u32 {
        0xC000_0005 => "STATUS_ACCESS_VIOLATION",
        0xC000_001D => "STATUS_ILLEGAL_INSTRUCTION",
        0xC000_00FD => "STATUS_STACK_OVERFLOW",
        0xC000_0409 => "STATUS_STACK_BUFFER_OVERRUN",
        _ => return None,
    })
}

/// How a program ends that has run out of stack.
pub const STACK_CRASHES: &[Exit] = &[Exit::Code(0xC000_00FD_u32 as i32)];
