//! Numbered jobs on several threads, with their results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::thread;

use anyhow::{Context, Result};

/// Room for the deepest nesting of brackets and macro calls that the bundler lets through. Only
/// the part that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// Does jobs `0..count`, each with one of the `workers`, until `consume` breaks or fails.
pub fn in_order<Worker: Send, Done: Send>(
    workers: &mut [Worker],
    count: u64,
    work: impl Fn(&mut Worker, u64) -> Done + Sync,
    mut consume: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    if let [worker] = workers {
        for job in 0..count {
            if consume(work(worker, job))?.is_break() {
                break;
            }
        }
        return Ok(());
    }
    let work = &work;
    on_threads(
        workers,
        count,
        |worker| move |job| work(worker, job),
        consume,
    )
}

/// The same with a thread for each of `seats`, on which `hire` makes the worker. So a worker need
/// not be fit to move between threads.
pub fn on_threads<Seat: Send, Worker: FnMut(u64) -> Done, Done: Send>(
    seats: impl IntoIterator<Item = Seat>,
    count: u64,
    hire: impl Fn(Seat) -> Worker + Sync,
    mut consume: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (next_job, hire) = (&AtomicU64::new(0), &hire);
    thread::scope(|scope| {
        let (sender, results) = channel();
        for seat in seats {
            let sender = sender.clone();
            let work = move || {
                let mut worker = hire(seat);
                let mut jobs = std::iter::repeat_with(|| next_job.fetch_add(1, Relaxed));
                while let Some(job) = jobs.next().filter(|&job| job < count)
                    && sender.send((job, worker(job))).is_ok()
                {}
            };
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread
                .spawn_scoped(scope, work)
                .context("cannot start a thread")?;
        }
        drop(sender);
        let (mut due, mut early) = (0, BTreeMap::new());
        for (job, done) in results {
            early.insert(job, done);
            while let Some(done) = early.remove(&due) {
                due += 1;
                if consume(done)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}
