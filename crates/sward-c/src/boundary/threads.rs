//! Threads that last for one call.

use super::{Failure, Result};
use crate::SwardStatus;

/// Runs work that uses rayon. Its global pool never ends, and would keep the library from being unloaded.
pub fn on_passing_threads<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new().spawn_handler(|thread| {
            threads.push(
                std::thread::Builder::new().name("sward-load".into()).spawn_scoped(scope, || thread.run())?,
            );
            Ok(())
        });
        let outcome = pool.build().map(|pool| pool.install(work));
        // The end of the scope would not wait for the threads' own destructors, as joining does.
        threads.into_iter().for_each(|thread| drop(thread.join()));
        outcome.map_err(|error| {
            Failure::new(SwardStatus::SwardNoThreads, format_args!("cannot start threads: {error}"))
        })
    })
}
