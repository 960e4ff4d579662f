//! A problem's limits and comparison, with the defaults filled in.

use std::thread;
use std::time::Duration;

use super::compare::Comparison;
use super::run::{Limits, platform};
use crate::problem::{FileName, Goal, JudgeProfile, MemoryCounts, Protocol, Settings, Variable};
use crate::support::Stack;

const MIB: u64 = 1 << 20;
const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MEMORY: u64 = 256 * MIB;
const DEFAULT_OUTPUT: u64 = 256 * MIB;
/// What Linux and macOS give any program.
const DEFAULT_STACK: u64 = 8 * MIB;
/// Each job has a process of its own, and more than these gain nothing.
const MOST_JOBS_PER_CORE: usize = 4;

/// Long enough never to pass, and short enough to multiply.
pub const UNLIMITED_TIME: Duration = Duration::from_secs(366 * 24 * 60 * 60);
/// Time for a program to start and to wait on its input, besides twice its CPU time.
const WALL_SLACK: Duration = Duration::from_millis(500);
/// How many times the time limit a tool gets, and so does an unoptimised build.
const LENIENCY: u32 = 10;
const LEAST_DEV_STACK: u64 = 32 * MIB;
const LEAST_TOOL_TIME: Duration = Duration::from_secs(5);
const LEAST_TOOL_MEMORY: u64 = 4096 * MIB;
const LEAST_TOOL_STACK: u64 = 256 * MIB;

/// How a problem is judged. Sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Rules {
    pub time: Duration,
    /// Whether `time` only stands in for a limit that the problem's package leaves open.
    pub(super) is_time_assumed: bool,
    pub memory: u64,
    memory_counts: MemoryCounts,
    output: u64,
    pub stack: u64,
    /// Says that the judge's stack is not known, if so.
    pub stack_note: Option<String>,
    /// The solution's whole environment.
    pub variables: Vec<Variable>,
    /// The part of it that is not the judge's.
    pub own_variables: Vec<Variable>,
    pub(super) input_file: Option<FileName>,
    pub(super) output_file: Option<FileName>,
    /// How often the solution runs on a case; in the Kattis protocol, how often at most.
    pub(super) passes: Option<usize>,
    /// The passes in which an interactor takes part, if not all.
    pub(super) dialogues: Option<Vec<usize>>,
    /// `None` unless the problem is scored.
    pub goal: Option<Goal>,
    /// What an accepted case scores if no tool says otherwise.
    pub(super) points: Option<f64>,
    pub(super) comparison: Comparison,
    pub(super) protocol: Protocol,
    pub(super) is_protocol_assumed: bool,
    /// How many cases run at once.
    pub(super) jobs: usize,
    /// Whether each report says which files its tools have read.
    pub logs_reads: bool,
}

impl Rules {
    pub fn new(settings: &Settings, judge: Option<&JudgeProfile>) -> Self {
        let protocol = settings.protocol.unwrap_or_default();
        let is_scored = settings.scorer.is_some() || protocol == Protocol::Atcoder;
        let stack_note = settings.stack.is_none().then(|| match judge {
            Some(judge) => format!("the stack of {} is not known, and may be larger", judge.id),
            None => "no judge is set, so its stack is not known; `--judge` sets one".into(),
        });
        let most_jobs = thread::available_parallelism().map_or(1, usize::from) * MOST_JOBS_PER_CORE;
        let package = &settings.from_package;
        let layers = [
            judge.and_then(|judge| judge.env.as_ref()),
            settings.env.as_ref(),
        ];
        Self {
            is_time_assumed: package.lacks_time_limit && settings.time_limit.is_none(),
            memory_counts: (settings.memory_counts)
                .or(judge.map(JudgeProfile::counted_memory))
                .unwrap_or_default(),
            variables: layers
                .into_iter()
                .flatten()
                .flat_map(|env| env.0.clone())
                .collect(),
            own_variables: settings.env.clone().unwrap_or_default().0,
            dialogues: package.dialogues.clone(),
            points: package.points.filter(|_| settings.scorer.is_none()),
            time: settings.time_limit.map_or(DEFAULT_TIME, |limit| limit.0),
            memory: settings.memory_limit.map_or(DEFAULT_MEMORY, |size| size.0),
            output: settings.output_limit.map_or(DEFAULT_OUTPUT, |size| size.0),
            stack: settings.stack.map_or(DEFAULT_STACK, |stack| match stack {
                Stack::Bytes(bytes) => bytes,
                Stack::Unlimited => u64::MAX,
            }),
            stack_note,
            input_file: settings.input_file.clone(),
            output_file: settings.output_file.clone(),
            passes: settings.passes.map(usize::from),
            goal: settings.score.or(is_scored.then_some(Goal::Max)),
            comparison: Comparison {
                mode: settings.compare,
                tolerance: settings.tolerance,
                ignore_case: settings.ignore_case == Some(true),
                as_kattis: package.compares_as_kattis,
            },
            protocol,
            is_protocol_assumed: settings.protocol.is_none(),
            jobs: settings.jobs.map_or(1, usize::from).min(most_jobs),
            logs_reads: false,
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

    /// Lifts the limits that `flags` do not set, but for the stack.
    pub fn only_as_asked(mut self, flags: &Settings) -> Self {
        // With no limit on either, runaway recursion would take all of the machine's memory.
        if self.stack == u64::MAX && flags.stack.is_none() {
            self.stack = self.memory.max(DEFAULT_MEMORY);
        }
        self.time = flags.time_limit.map_or(UNLIMITED_TIME, |limit| limit.0);
        self.memory = flags.memory_limit.map_or(u64::MAX, |size| size.0);
        self.output = flags.output_limit.map_or(u64::MAX, |size| size.0);
        self
    }

    /// The stack that the solution gets, if this system cannot give all that it could use.
    pub fn stack_shortfall(&self) -> Option<u64> {
        let given = self.solution().stack;
        (given < self.stack.min(self.memory)).then_some(given)
    }

    /// Whether an output is only better or worse, and is not held against an answer.
    pub fn is_open_ended(&self) -> bool {
        self.goal.is_some() && self.points.is_none()
    }

    /// Whether the solution reads or writes a file in place of a standard stream.
    pub(super) fn names_a_file(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    pub(super) fn solution(&self) -> Limits {
        Limits {
            cpu: self.time,
            wall: self.time * 2 + WALL_SLACK,
            memory: self.memory,
            memory_counts: self.memory_counts,
            output: self.output,
            stack: self.stack.min(platform::largest_stack()),
            logs_reads: false,
        }
    }

    /// For a checker, an interactor, a generator or a reference: enough to stop only a broken one.
    pub(super) fn tool(&self) -> Limits {
        let time = LEAST_TOOL_TIME.max(self.time * LENIENCY);
        Limits {
            cpu: time,
            wall: time,
            memory: self.memory.max(LEAST_TOOL_MEMORY),
            memory_counts: MemoryCounts::Resident,
            output: self.output.max(DEFAULT_OUTPUT),
            stack: self.solution().stack.max(LEAST_TOOL_STACK),
            logs_reads: self.logs_reads,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;

    #[test]
    fn a_setting_overrides_the_judges_conditions() {
        let judges = crate::problem::Judges::built_in().unwrap();
        let rules = |settings: &Settings, id| Rules::new(settings, judges.get(id).ok());
        let mut settings = Settings::default();
        let counts = ["codeforces", "atcoder"].map(|id| rules(&settings, id).memory_counts);
        assert_eq!(counts, [MemoryCounts::Allocated, MemoryCounts::Resident]);
        settings.set("memory-counts", &"resident".into()).unwrap();
        settings.set("env", &"T=1".into()).unwrap();
        assert_eq!(
            rules(&settings, "codeforces").memory_counts,
            MemoryCounts::Resident
        );
        let names = rules(&settings, "luogu")
            .variables
            .into_iter()
            .map(|own| own.name);
        assert!(names.eq(["ONLINE_JUDGE", "T"]));
    }

    #[test]
    fn jobs_are_bounded_by_the_cores() {
        let jobs = |jobs| {
            let settings = Settings {
                jobs: NonZeroUsize::new(jobs),
                ..Settings::default()
            };
            Rules::new(&settings, None).jobs
        };
        let cores = thread::available_parallelism().unwrap().get();
        assert_eq!([1, 3, 1_000_000].map(jobs), [1, 3, 4 * cores]);
    }
}
