//! Runs jobs in reused memory, and turns their panics into errors.

use super::grow::Bench;
use super::pool::Pool;
use super::{Built, Job, lock};
use crate::{Error, Simd};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// The memory that tasks share.
pub(crate) struct Workshop {
    simd: Simd,
    pub(crate) pool: Arc<Pool>,
    /// As many as tasks have ever run at once.
    benches: Mutex<Vec<Bench>>,
}

impl Workshop {
    /// For batches that are kept, and so should waste little memory.
    pub(crate) fn for_keeping(simd: Simd) -> Self {
        Self { simd, pool: Pool::new(3), benches: Mutex::default() }
    }

    /// For batches that are read once and dropped.
    pub(crate) fn for_streaming(simd: Simd) -> Self {
        Self { simd, pool: Pool::new(0), benches: Mutex::default() }
    }

    /// Builds a batch. A panic becomes an error.
    pub(crate) fn build(&self, job: Job) -> Result<Built, Error> {
        profiling::scope!("sward build");
        let spare = lock(&self.benches).pop();
        let mut bench = spare.unwrap_or_else(|| Bench::new(self.simd));
        let built = catch_unwind(AssertUnwindSafe(|| bench.build(&job, &self.pool))).map_err(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::Panicked(message.unwrap_or("no message").to_owned())
        })?;
        lock(&self.benches).push(bench);
        Ok(built)
    }
}
