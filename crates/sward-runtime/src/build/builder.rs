//! Runs jobs in reused memory, and turns their panics into errors.

use super::avoided::Avoided;
use super::grounds::{mask_to_draw, sharing_key, worth_drawing};
use super::grow::{Grower, Scratch, StageTimes};
use super::pool::Pool;
use super::recent_maps::RecentMaps;
use super::{Job, lock};
use crate::{Batch, BatchId, Error, Simd};
use std::any::Any;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// What came of one order. `None` says that nothing grows there.
pub(crate) type Outcome = Result<Option<Batch>, Error>;

/// What came of one job.
pub(crate) struct Built {
    /// In the order of the job's orders.
    pub(crate) outcomes: Vec<(BatchId, Outcome)>,
    pub(crate) times: StageTimes,
}

impl Built {
    pub(crate) fn failed(job: &Job, error: &Error) -> Self {
        let outcomes = job.orders.iter().map(|order| (order.id, Err(error.clone()))).collect();
        Self { outcomes, times: StageTimes::default() }
    }
}

/// The memory that tasks share.
pub(crate) struct Builder {
    simd: Simd,
    pub(crate) pool: Arc<Pool>,
    pub(super) maps: RecentMaps,
    /// As many as tasks have ever run at once.
    spare: Mutex<Vec<Scratch>>,
}

impl Builder {
    /// For batches that are kept, and so should waste little memory.
    pub(crate) fn for_keeping(simd: Simd) -> Self {
        Self { simd, pool: Pool::new(3), maps: RecentMaps::new(4 << 20), spare: Mutex::default() }
    }

    /// For batches that are read once and dropped.
    pub(crate) fn for_streaming(simd: Simd) -> Self {
        Self { simd, pool: Pool::new(0), maps: RecentMaps::new(0), spare: Mutex::default() }
    }

    /// Builds a job's batches. A panic fails only the order that it came from.
    pub(crate) fn build(&self, job: &Job) -> Built {
        profiling::scope!("sward build");
        let spare = lock(&self.spare).pop();
        let mut scratch = spare.unwrap_or_else(|| Scratch::new(self.simd));
        let (avoided, layout) = (Avoided::new(job), job.terrain.layout());
        let mut grower = Grower::new(job, &avoided, &mut scratch, self);
        let mut outcomes: Vec<_> = job.orders.iter().map(|order| (order.id, Ok(None))).collect();

        // The orders that share a grass map are built in a row, so one map's memory serves the whole job. The widest
        // masks come first, since the named masks that they work out then serve the others.
        let mut turns: Vec<_> = job.orders.iter().map(|order| sharing_key(order, layout)).zip(0..).collect();
        let margin = |index: usize| job.orders[index].recipe.growth().lattice().map(|lattice| lattice.margin);
        turns.sort_unstable_by_key(|&(key, index)| (Reverse(margin(index)), key, index));
        let mask = |index: usize| mask_to_draw(&job.orders[index]);
        for group in turns.chunk_by(|a, b| a.0 == b.0 && mask(a.1) == mask(b.1)) {
            let orders = group.iter().map(|&(_, index)| &job.orders[index]);
            grower.plan_map(group[0].0.and_then(|_| worth_drawing(orders, layout)));
            for &(_, index) in group {
                let batch = catch_unwind(AssertUnwindSafe(|| grower.batch(&job.orders[index])));
                outcomes[index].1 = batch.map_err(panicked);
            }
        }
        let times = grower.times;
        if outcomes.iter().all(|(_, outcome)| outcome.is_ok()) {
            lock(&self.spare).push(scratch);
        }
        Built { outcomes, times }
    }
}

fn panicked(panic: Box<dyn Any + Send>) -> Error {
    let message =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::Panicked(message.unwrap_or("no message").to_owned())
}
