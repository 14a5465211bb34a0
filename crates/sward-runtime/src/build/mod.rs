//! Building batches: the snapshot that a task works on, the work itself, and the memory that it reuses.

mod avoided;
mod builder;
mod grounds;
mod grow;
mod inputs;
mod job;
mod placed;
mod pool;
mod recent_maps;
mod tiles;

pub(crate) use builder::{Builder, Built, Outcome};
pub(crate) use grounds::Probe;
pub(crate) use job::{Job, Load, Order};
pub(crate) use pool::Buffers;
pub(crate) use tiles::{Tiles, add_tile};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here guards a state that a panic could leave half made, so poisoning is passed over.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
