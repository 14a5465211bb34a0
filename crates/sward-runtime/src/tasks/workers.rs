//! Our own threads.

use super::Task;
use crate::Error;
use crate::error::require;
use crossbeam_channel::Sender;
use std::thread::JoinHandle;

/// Dropping it waits for the threads to end, so that a host can then unload the library that holds their code.
pub(crate) struct Workers {
    /// Taken when the threads are to end.
    queue: Option<Sender<Task>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub(crate) fn start(count: usize) -> Result<Self, Error> {
        require(count > 0, "threads", count, "must be at least 1")?;
        require(count <= 1024, "threads", count, "must be at most 1,024")?;
        let (queue, tasks) = crossbeam_channel::unbounded();
        let mut workers = Self { queue: Some(queue), threads: Vec::new() };
        for index in 0..count {
            let tasks = tasks.clone();
            let builder = std::thread::Builder::new().name(format!("sward-{index}"));
            let started = builder.spawn(move || tasks.into_iter().for_each(Task::run));
            workers.threads.push(started.map_err(|error| Error::Threads(error.to_string()))?);
        }
        Ok(workers)
    }

    pub(super) fn spawn(&self, task: Task) {
        if let Some(queue) = &self.queue {
            // A task that cannot be sent is dropped, which fails its batches.
            drop(queue.send(task));
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.queue = None;
        for thread in self.threads.drain(..) {
            // Tasks catch their panics, so there is nothing to learn from the result.
            drop(thread.join());
        }
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
