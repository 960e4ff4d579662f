//! Runs programs in turn and compares their medians.

use std::io::{self, Seek};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The cost of one run.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    /// An upper bound: Linux starts a child's count at this harness's own peak.
    pub peak_kib: i64,
}

impl Cost {
    /// The cost of running one program and then the other.
    pub fn then(self, other: Cost) -> Cost {
        Cost {
            wall: self.wall + other.wall,
            cpu: self.cpu + other.cpu,
            peak_kib: self.peak_kib.max(other.peak_kib),
        }
    }
}

/// Runs an untimed step, with its output on show.
pub fn succeed(command: &mut Command) -> Result<()> {
    let status = (command.status()).with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?}: {status}");
    Ok(())
}

/// Times `command`, calling `meanwhile` once it has started. Its standard error shows if it fails.
pub fn run(
    command: &mut Command,
    meanwhile: impl FnOnce(&mut Child) -> io::Result<()>,
) -> Result<Cost> {
    let mut errors = tempfile::tempfile()?;
    command.stderr(errors.try_clone()?);
    let start = Instant::now();
    let mut child = (command.spawn()).with_context(|| format!("cannot run {command:?}"))?;
    let attended = meanwhile(&mut child);
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(child.id() as _, &mut status, 0, &mut usage),
            usage,
        )
    };
    let wall = start.elapsed();
    ensure!(waited > 0, io::Error::last_os_error());
    errors.rewind()?;
    ensure!(
        status == 0,
        "{command:?} failed\n{}",
        io::read_to_string(errors)?
    );
    attended?;
    let span = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Cost {
        wall,
        cpu: span(usage.ru_utime) + span(usage.ru_stime),
        peak_kib: usage.ru_maxrss / if cfg!(target_os = "macos") { 1024 } else { 1 },
    })
}

/// Times `command`, and drops its output.
pub fn run_quietly(command: &mut Command) -> Result<Cost> {
    run(command.stdout(Stdio::null()), |_| Ok(()))
}

/// A name, and how to run it once.
pub type Entrant<'a> = (&'a str, &'a dyn Fn() -> Result<Cost>);

#[derive(Clone, Copy)]
pub enum Clock {
    Cpu,
    Wall,
}

/// Runs the entrants in turn, round after round, and prints a table. Returns each one's median
/// divided by that of the first.
pub fn race(title: &str, clock: Clock, entrants: &[Entrant]) -> Result<Vec<f64>> {
    let (unit, default_rounds, time): (_, _, fn(&Cost) -> _) = match clock {
        Clock::Cpu => ("CPU", 15, |cost| cost.cpu),
        Clock::Wall => ("wall", 5, |cost| cost.wall),
    };
    let rounds = match std::env::var("ROUNDS") {
        Ok(text) => text
            .parse::<std::num::NonZero<_>>()
            .context("ROUNDS")?
            .get(),
        Err(_) => default_rounds,
    };
    let mut costs = vec![Vec::new(); entrants.len()];
    // The first round only warms the caches.
    for round in 0..=rounds {
        for ((_, run), costs) in entrants.iter().zip(&mut costs) {
            costs.extend(Some(run()?).filter(|_| round > 0));
        }
    }
    println!("\n{title} ({unit} time, median of {rounds})");
    let mut first = None;
    let report = |((name, _), mut costs): (&Entrant, Vec<Cost>)| {
        costs.sort_by_key(time);
        let millis = time(&costs[rounds / 2]).as_secs_f64() * 1e3;
        let ratio = millis / *first.get_or_insert(millis);
        let peak = costs.iter().map(|cost| cost.peak_kib).max().unwrap_or(0) as f64 / 1024.0;
        println!("  {name:<28}{millis:>10.1} ms{ratio:>8.2} x{peak:>9.1} MiB");
        ratio
    };
    Ok(entrants.iter().zip(costs).map(report).collect())
}
