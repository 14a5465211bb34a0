//! What a host's executor is given.

use crate::Error;
use crate::build::{Builder, Built, Job, lock};
use crossbeam_channel::Sender;
use std::sync::{Arc, Mutex};

/// The host's own threads. Any closure that takes a [`Task`] is one.
pub trait Executor: Send + Sync {
    /// Arranges for the task to be run, on any thread and in any order. This must not wait.
    fn spawn(&self, task: Task);
}

impl<F: Fn(Task) + Send + Sync> Executor for F {
    fn spawn(&self, task: Task) {
        self(task);
    }
}

/// The building of the batches on one piece of ground. It takes from microseconds to a few milliseconds, and never
/// waits.
///
/// A panic in it is caught, unless the program is built with `panic = "abort"`. Dropping it unrun fails its batches. It
/// does nothing if the runtime has no more need of it, or has [run it itself](crate::Runtime::flush).
pub struct Task {
    pub(super) ticket: Ticket,
    pub(super) job: Unclaimed,
    pub(super) builder: Arc<Builder>,
    pub(super) results: Sender<(Ticket, Built)>,
}

/// Names a job. Later jobs have greater tickets.
pub(crate) type Ticket = u64;

/// A job that nobody has started. Whoever takes it out must see that its flight ends.
pub(super) type Unclaimed = Arc<Mutex<Option<Job>>>;

impl Task {
    /// Builds the batches and sends them back.
    pub fn run(self) {
        self.finish(|job| self.builder.build(job));
    }

    fn finish(&self, build: impl FnOnce(&Job) -> Built) {
        let Some(job) = lock(&self.job).take() else { return };
        let built = build(&job);
        // The snapshot goes first, so that an edit after the result has come need not copy its tiles.
        drop(job);
        // The runtime or the bake may have been dropped meanwhile.
        drop(self.results.send((self.ticket, built)));
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.finish(|job| Built::failed(job, &Error::TaskDropped));
    }
}

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
