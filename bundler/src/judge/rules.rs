//! A problem's limits and comparison, with the defaults filled in.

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

/// Time for a program to start and to wait on its input, besides twice its CPU time.
const WALL_SLACK: Duration = Duration::from_millis(500);
/// How many times the time limit a tool gets, and so does an unoptimised build.
const LENIENCY: u32 = 10;
const LEAST_TOOL_TIME: Duration = Duration::from_secs(5);
const LEAST_TOOL_MEMORY: u64 = 4096 * MIB;
const LEAST_TOOL_STACK: u64 = 256 * MIB;

/// How a problem is judged. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub time: Duration,
    pub memory: u64,
    output: u64,
    stack: Stack,
    pub(super) comparison: Comparison,
    pub(super) protocol: Protocol,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        Self {
            time: settings.time_limit.map_or(DEFAULT_TIME, |span| span.0),
            memory: settings.memory_limit.map_or(DEFAULT_MEMORY, |size| size.0),
            output: settings.output_limit.map_or(DEFAULT_OUTPUT, |size| size.0),
            stack: settings.stack.unwrap_or(Stack::Bytes(DEFAULT_STACK)),
            comparison: Comparison {
                mode: settings.compare.unwrap_or_default(),
                tolerance: settings.tolerance.map(|tolerance| tolerance.0),
                ignore_case: settings.ignore_case == Some(true),
            },
            protocol: settings.protocol.unwrap_or_default(),
        }
    }

    /// Gives an unoptimised build the time to reach its bug.
    pub fn for_dev_build(self) -> Self {
        Self {
            time: self.time * LENIENCY,
            ..self
        }
    }

    /// The stack that the solution gets, if this system cannot give all that it could use.
    pub fn stack_shortfall(&self) -> Option<u64> {
        let given = self.solution().stack;
        let wanted = match self.stack {
            Stack::Bytes(bytes) => bytes.min(self.memory),
            Stack::Unlimited => self.memory,
        };
        (given < wanted).then_some(given)
    }

    pub(super) fn solution(&self) -> Limits {
        let stack = match self.stack {
            Stack::Bytes(bytes) => bytes,
            Stack::Unlimited => u64::MAX,
        };
        Limits {
            cpu: self.time,
            wall: self.time * 2 + WALL_SLACK,
            memory: self.memory,
            output: self.output,
            stack: stack.min(platform::largest_stack()),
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
