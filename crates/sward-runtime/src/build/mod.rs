//! Building one batch: the snapshot that a task works on, the work itself, and the memory that it reuses.

mod grass_maps;
mod grow;
mod job;
mod pool;
mod tiles;
mod workshop;

pub(crate) use grass_maps::GrassMaps;
pub(crate) use grow::Built;
pub(crate) use job::Job;
pub(crate) use pool::Buffers;
pub(crate) use tiles::Tiles;
pub(crate) use workshop::Workshop;

use crate::Error;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here guards a state that a panic could leave half made, so poisoning is passed over.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn start_threads(count: usize) -> Result<rayon::ThreadPool, Error> {
    crate::error::require(count <= 1024, "threads", count, "must be at most 1,024")?;
    let builder =
        rayon::ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("sward-{index}"));
    builder.build().map_err(|error| Error::Threads(error.to_string()))
}
