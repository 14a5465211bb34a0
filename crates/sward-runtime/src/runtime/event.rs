//! What a runtime tells its host.

use crate::{Batch, BatchId, Error};

/// A change to the set of live batches. Applied in order, the events keep a host's copy of that set exact.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A batch whose id is not live.
    Added(Batch),
    /// A newer batch, to show in place of the live one with its id.
    Replaced(Batch),
    /// The live batch with this id is out of range, or has no plants any more.
    Removed(BatchId),
    /// A batch could not be built. An older one stays live, and it is tried again only after an edit touches it or
    /// the viewers have left and come back.
    #[non_exhaustive]
    Failed {
        /// The id that it would have had, which need not be live.
        id: BatchId,
        /// The name of its variety.
        variety: String,
        /// Why.
        error: Error,
    },
    /// The GPU cannot be used, so the CPU draws the grass maps from now on. The plants are the same.
    #[non_exhaustive]
    GpuLost {
        /// What the GPU said.
        reason: String,
    },
}
