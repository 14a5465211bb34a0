//! Hands jobs to threads, and takes their results back. A runtime and a bake both do this.

#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod task;
mod workers;

pub(crate) use task::Ticket;
pub use task::{Executor, Task};
pub(crate) use workers::{Workers, cores};

use crate::build::{Builder, Built, Job, lock};
use crossbeam_channel::{Receiver, Sender};
use std::collections::BTreeMap;
use std::sync::Arc;
use task::Unclaimed;

/// Who runs the tasks.
pub(crate) enum Runner {
    /// A job waits until the caller [helps](Tasks::help) with it.
    Caller,
    Own(Workers),
    Host(Arc<dyn Executor>),
}

pub(crate) struct Tasks {
    pub(crate) builder: Arc<Builder>,
    pub(crate) gpu: gpu::GpuQueue,
    runner: Runner,
    /// Every job, from its start until its result is taken or it is called off.
    flights: BTreeMap<Ticket, Flight>,
    last_ticket: Ticket,
    sender: Sender<(Ticket, Built)>,
    results: Receiver<(Ticket, Built)>,
}

struct Flight {
    /// Empty while the job is with the GPU, and once a thread has it.
    job: Unclaimed,
    /// How many of its orders are still wanted.
    wanted: usize,
}

impl Tasks {
    pub(crate) fn new(runner: Runner, builder: Builder) -> Self {
        let (sender, results) = crossbeam_channel::unbounded();
        Self {
            builder: Arc::new(builder),
            gpu: Default::default(),
            runner,
            flights: BTreeMap::new(),
            last_ticket: 0,
            sender,
            results,
        }
    }

    pub(crate) fn runner(&self) -> &Runner {
        &self.runner
    }

    pub(crate) fn in_flight(&self) -> usize {
        self.flights.len()
    }

    /// Starts a job. One that the GPU draws for gets no further before [`Tasks::submit_to_gpu`].
    pub(crate) fn start(&mut self, job: Job) -> Ticket {
        self.last_ticket += 1;
        let ticket = self.last_ticket;
        self.flights.insert(ticket, Flight { job: Unclaimed::default(), wanted: job.orders.len() });
        if let Some(job) = self.gpu.offer(ticket, job) {
            self.spawn(ticket, job);
        }
        ticket
    }

    /// Sends the GPU all jobs since the last call. They must come from one state of the world.
    pub(crate) fn submit_to_gpu(&mut self) {
        self.gpu.submit();
    }

    /// Passes the jobs of the GPU's oldest submission on to the threads, and says whether it was ready.
    pub(crate) fn collect_from_gpu(&mut self, wait: bool) -> bool {
        let Some(jobs) = self.gpu.take(wait) else { return false };
        for (ticket, job) in jobs {
            if self.flights[&ticket].wanted > 0 {
                self.spawn(ticket, job);
            } else {
                self.flights.remove(&ticket);
            }
        }
        true
    }

    /// Says that one of a job's orders is no longer wanted. With the last, the job is dropped if no thread has started
    /// it. Otherwise its result still comes.
    pub(crate) fn call_off(&mut self, ticket: Ticket) {
        let Some(flight) = self.flights.get_mut(&ticket) else { return };
        flight.wanted -= 1;
        if flight.wanted == 0 && lock(&flight.job).take().is_some() {
            self.flights.remove(&ticket);
        }
    }

    /// Builds the oldest job that no thread has started, and says whether there was one.
    pub(crate) fn help(&mut self) -> bool {
        let unclaimed = self.flights.iter().find(|(_, flight)| lock(&flight.job).is_some());
        unclaimed.map(|(ticket, flight)| self.task(*ticket, flight).run()).is_some()
    }

    /// The next result, if one has come.
    pub(crate) fn take(&mut self) -> Option<(Ticket, Built)> {
        let result = self.results.try_recv().ok()?;
        self.flights.remove(&result.0);
        Some(result)
    }

    /// The next result, or `None` if nothing is in flight.
    ///
    /// With `helps`, it builds a job itself rather than wait for one to start, so it cannot hang on an executor that is
    /// busy or paused. It must help unless the threads are our own.
    pub(crate) fn wait(&mut self, helps: bool) -> Option<(Ticket, Built)> {
        loop {
            if let Some(result) = self.take() {
                return Some(result);
            }
            if self.flights.is_empty() {
                return None;
            }
            if !(helps && self.help() || self.collect_from_gpu(true)) {
                let result = self.results.recv().ok()?;
                self.flights.remove(&result.0);
                return Some(result);
            }
        }
    }

    fn spawn(&self, ticket: Ticket, job: Job) {
        let flight = &self.flights[&ticket];
        *lock(&flight.job) = Some(job);
        match &self.runner {
            Runner::Caller => {}
            Runner::Own(workers) => workers.spawn(self.task(ticket, flight)),
            Runner::Host(executor) => executor.spawn(self.task(ticket, flight)),
        }
    }

    fn task(&self, ticket: Ticket, flight: &Flight) -> Task {
        Task { ticket, job: flight.job.clone(), builder: self.builder.clone(), results: self.sender.clone() }
    }
}

impl Drop for Tasks {
    /// Frees the snapshots of tasks that an executor may hold for a long time yet, and spares our own threads the work.
    fn drop(&mut self) {
        self.flights.values().for_each(|flight| drop(lock(&flight.job).take()));
    }
}
