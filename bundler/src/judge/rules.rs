//! A problem's limits and comparison, with the defaults filled in.

use std::thread;
use std::time::Duration;

use super::compare::Comparison;
use super::run::{Limits, platform};
use crate::project::{Protocol, Settings, Stack};

const MIB: u64 = 1 << 20;
const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY: u64 = 256 * MIB;
const DEFAULT_OUTPUT: u64 = 256 * MIB;
/// What Linux and macOS give any program.
const DEFAULT_STACK: u64 = 8 * MIB;
/// Each job has a process of its own, and more than these gain nothing.
const MOST_JOBS_PER_CORE: usize = 4;

/// Time for a program to start and to wait on its input, besides twice its CPU time.
const WALL_SLACK: Duration = Duration::from_millis(500);
/// How many times the time limit a tool gets, and so does an unoptimised build.
const LENIENCY: u32 = 10;
const LEAST_DEV_STACK: u64 = 32 * MIB;
const LEAST_TOOL_TIME: Duration = Duration::from_secs(5);
const LEAST_TOOL_MEMORY: u64 = 4096 * MIB;
const LEAST_TOOL_STACK: u64 = 256 * MIB;

/// How a problem is judged. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub time: Duration,
    pub memory: u64,
    output: u64,
    stack: u64,
    pub(super) comparison: Comparison,
    pub(super) protocol: Protocol,
    /// How many cases run at once.
    pub(super) jobs: usize,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        let most_jobs = thread::available_parallelism().map_or(1, usize::from) * MOST_JOBS_PER_CORE;
        Self {
            time: settings.time_limit.map_or(DEFAULT_TIME, |limit| limit.0),
            memory: settings.memory_limit.map_or(DEFAULT_MEMORY, |size| size.0),
            output: settings.output_limit.map_or(DEFAULT_OUTPUT, |size| size.0),
            stack: settings.stack.map_or(DEFAULT_STACK, |stack| match stack {
                Stack::Bytes(bytes) => bytes,
                Stack::Unlimited => u64::MAX,
            }),
            comparison: Comparison {
                mode: settings.compare.unwrap_or_default(),
                tolerance: settings.tolerance.map(|tolerance| tolerance.0),
                ignore_case: settings.ignore_case == Some(true),
            },
            protocol: settings.protocol.unwrap_or_default(),
            jobs: settings.jobs.map_or(1, usize::from).min(most_jobs),
        }
    }

    /// Eases the limits that `flags` do not set, so that an unoptimised build has the time and
    /// the stack to reach its bug, and the memory to print a backtrace.
    pub fn for_dev_build(mut self, flags: &Settings) -> Self {
        if flags.time_limit.is_none() {
            self.time *= LENIENCY;
        }
        if flags.memory_limit.is_none() {
            self.memory = self.memory.max(DEFAULT_MEMORY);
        }
        if flags.stack.is_none() {
            self.stack = self.stack.max(LEAST_DEV_STACK);
        }
        self
    }

    /// The stack that the solution gets, if this system cannot give all that it could use.
    pub fn stack_shortfall(&self) -> Option<u64> {
        let given = self.solution().stack;
        (given < self.stack.min(self.memory)).then_some(given)
    }

    pub(super) fn solution(&self) -> Limits {
        Limits {
            cpu: self.time,
            wall: self.time * 2 + WALL_SLACK,
            memory: self.memory,
            output: self.output,
            stack: self.stack.min(platform::largest_stack()),
        }
    }

    /// For a checker, an interactor, a generator or a reference: enough to stop only a broken one.
    pub(super) fn tool(&self) -> Limits {
        let time = LEAST_TOOL_TIME.max(self.time * LENIENCY);
        Limits {
            cpu: time,
            wall: time,
            memory: self.memory.max(LEAST_TOOL_MEMORY),
            output: self.output.max(DEFAULT_OUTPUT),
            stack: self.solution().stack.max(LEAST_TOOL_STACK),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;

    #[test]
    fn jobs_are_bounded_by_the_cores() {
        let jobs = |jobs| {
            let settings = Settings {
                jobs: NonZeroUsize::new(jobs),
                ..Settings::default()
            };
            Rules::new(&settings).jobs
        };
        let cores = thread::available_parallelism().unwrap().get();
        assert_eq!([1, 3, 1_000_000].map(jobs), [1, 3, 4 * cores]);
    }
}
