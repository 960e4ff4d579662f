//! Numbered jobs on several threads, with their results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::thread;

use anyhow::Result;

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
    let (next_job, work) = (&AtomicU64::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = channel();
        for worker in workers {
            let sender = sender.clone();
            scope.spawn(move || {
                let mut jobs = std::iter::repeat_with(|| next_job.fetch_add(1, Relaxed));
                while let Some(job) = jobs.next().filter(|&job| job < count)
                    && sender.send((job, work(worker, job))).is_ok()
                {}
            });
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
