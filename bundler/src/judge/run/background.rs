//! Threads that are used again: starting them anew is a large part of the cost of a tiny case.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

static IDLE: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

/// Starts `job` at once on a thread of its own, so it may block for as long as it likes.
pub fn run(job: impl FnOnce() + Send + 'static) {
    let idle = lock(&IDLE).pop();
    let _ = idle.unwrap_or_else(new_thread).send(Box::new(job));
}

fn new_thread() -> Sender<Job> {
    let (sender, jobs) = channel::<Job>();
    let own = sender.clone();
    thread::spawn(move || {
        for job in jobs {
            job();
            lock(&IDLE).push(own.clone());
        }
    });
    sender
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
