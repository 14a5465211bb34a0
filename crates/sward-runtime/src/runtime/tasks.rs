//! Hands jobs to threads, and takes their results back.

use super::Threads;
use crate::build::{Built, Job, Workshop, cores, lock, start_threads};
use crate::error::require;
use crate::{BatchId, Error, Simd};
use crossbeam_channel::{Receiver, Sender};
use std::collections::BTreeMap;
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

/// The building of one batch, which takes from microseconds to about a millisecond and never waits.
///
/// A panic in it is caught. Dropping it unrun fails its batch. It does nothing if the runtime has no more need of it, or
/// has [run it itself](super::Runtime::flush).
pub struct Task {
    job: Unclaimed,
    workshop: Arc<Workshop>,
    results: Sender<Finished>,
}

/// A job that nobody has started. Whoever takes it out must see that its flight ends.
type Unclaimed = Arc<Mutex<Option<Job>>>;

pub(super) struct Finished {
    pub(super) id: BatchId,
    pub(super) version: u64,
    pub(super) outcome: Result<Built, Error>,
}

impl Task {
    /// Builds the batch and sends it to the runtime.
    pub fn run(self) {
        self.finish(|job| self.workshop.build(job));
    }

    fn finish(&self, build: impl FnOnce(Job) -> Result<Built, Error>) {
        let Some(job) = lock(&self.job).take() else { return };
        // The runtime may have been dropped meanwhile.
        drop(self.results.send(Finished { id: job.id, version: job.version, outcome: build(job) }));
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.finish(|_| Err(Error::TaskDropped));
    }
}

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}

pub(super) struct Tasks {
    pub(super) workshop: Arc<Workshop>,
    /// `None` runs each task at once.
    executor: Option<Arc<dyn Executor>>,
    /// Every job, by version, from when it is planned until its result is taken or it is called off.
    flights: BTreeMap<u64, Unclaimed>,
    versions: u64,
    channel: (Sender<Finished>, Receiver<Finished>),
    /// A result that has come, and has not been taken.
    next: Option<Finished>,
}

impl Tasks {
    pub(super) fn new(threads: Threads, simd: Simd) -> Result<Self, Error> {
        let own = |count: usize| -> Result<Arc<dyn Executor>, Error> {
            require(count > 0, "threads", count, "must be at least 1")?;
            let pool = start_threads(count)?;
            Ok(Arc::new(move |task: Task| pool.spawn(|| task.run())))
        };
        let executor = match threads {
            Threads::Auto => Some(own((cores() / 2).clamp(1, 4))?),
            Threads::Own(count) => Some(own(count)?),
            Threads::Host(executor) => Some(executor),
            Threads::None => None,
        };
        let (workshop, channel) = (Arc::new(Workshop::for_keeping(simd)), crossbeam_channel::unbounded());
        Ok(Self { workshop, executor, flights: BTreeMap::new(), versions: 0, channel, next: None })
    }

    pub(super) fn in_flight(&self) -> usize {
        self.flights.len()
    }

    /// Gives a job its version, and counts it as in flight.
    pub(super) fn plan(&mut self, job: &mut Job) {
        self.versions += 1;
        job.version = self.versions;
        self.flights.insert(job.version, Unclaimed::default());
    }

    /// Ends a flight that was planned and is no longer wanted, without starting it.
    pub(super) fn abandon(&mut self, version: u64) {
        self.flights.remove(&version);
    }

    pub(super) fn start(&mut self, job: Job) {
        let unclaimed = &self.flights[&job.version];
        *lock(unclaimed) = Some(job);
        let task = self.task(unclaimed);
        match &self.executor {
            Some(executor) => executor.spawn(task),
            None => task.run(),
        }
    }

    /// Calls a task off if no thread has started it. Otherwise its result still comes.
    pub(super) fn cancel(&mut self, version: u64) {
        if self.flights.get(&version).is_some_and(|unclaimed| lock(unclaimed).take().is_some()) {
            self.flights.remove(&version);
        }
    }

    /// The next result, if one has come and is wanted now.
    pub(super) fn take_if(&mut self, wanted: impl FnOnce(&Finished) -> bool) -> Option<Finished> {
        self.next = self.next.take().or_else(|| self.channel.1.try_recv().ok());
        self.next
            .take_if(|finished| wanted(finished))
            .inspect(|finished| drop(self.flights.remove(&finished.version)))
    }

    /// Returns once there is a result to take. Every flight must have been started, and there must be one.
    ///
    /// It builds a batch itself rather than wait for one to start, so it cannot hang on a busy or paused executor.
    pub(super) fn wait(&mut self) {
        if self.next.is_some() {
            return;
        }
        if let Some(unclaimed) = self.flights.values().find(|unclaimed| lock(unclaimed).is_some()) {
            self.task(unclaimed).run();
        }
        self.next = self.channel.1.recv().ok();
    }

    fn task(&self, job: &Unclaimed) -> Task {
        Task { job: job.clone(), workshop: self.workshop.clone(), results: self.channel.0.clone() }
    }
}

impl Drop for Tasks {
    /// Frees the snapshots of tasks that an executor may hold for a long time yet.
    fn drop(&mut self) {
        self.flights.values().for_each(|unclaimed| drop(lock(unclaimed).take()));
    }
}

#[cfg(test)]
mod tests {
    use crate::*;
    use std::sync::Arc;

    #[test]
    fn a_task_that_panics_fails_once_and_the_rest_goes_on() {
        let terrain =
            Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [20, 20]), 0.0)
                .unwrap();
        let grass =
            GrassType::new("all").with_variety(Variety::new("broken")).with_variety(Variety::new("sound"));
        let world = World::new(terrain, Flora::new(0).with_grass(grass)).unwrap();
        for threads in [Threads::None, Threads::Own(1)] {
            let mut runtime = Runtime::new(world.clone(), RuntimeSettings::with_threads(threads)).unwrap();
            // No input can make a task panic, so this breaks an invariant that the task relies on.
            Arc::make_mut(&mut runtime.varieties[0].recipe).density_scale = f32::NAN;
            let (failed, added): (Vec<_>, Vec<_>) =
                runtime.flush(&[[0.0; 3]]).unwrap().partition(|event| matches!(event, Event::Failed { .. }));
            assert!(
                matches!(&failed[..], [Event::Failed { variety, error: Error::Panicked(message), .. }] if variety == "broken" && message.contains("quality"))
            );
            assert!(matches!(&added[..], [Event::Added(batch)] if batch.variety().name == "sound"));
            assert_eq!(runtime.flush(&[[0.0; 3]]).unwrap().len(), 0);
        }
    }
}
