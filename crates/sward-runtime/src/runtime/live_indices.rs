//! Hands out the [live indices](Batch::live_index) of batches.

use super::outbox::Outbox;
use crate::{Batch, BatchId};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct LiveIndices {
    issued: u32,
    free: Vec<u32>,
    /// Those of removed batches that the host may still hold. If such a batch comes back, the host hears only that it
    /// was replaced, so it must get the same index.
    untold: BTreeMap<BatchId, u32>,
}

impl LiveIndices {
    pub(super) fn take(&mut self, id: BatchId, outbox: &Outbox) -> u32 {
        self.free_the_told(outbox);
        self.untold.remove(&id).or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.issued += 1;
            self.issued - 1
        })
    }

    /// Call it before the batch's removal goes into the outbox.
    pub(super) fn give_back(&mut self, batch: &Batch, outbox: &Outbox) {
        self.free_the_told(outbox);
        self.untold.insert(batch.id(), batch.live_index());
    }

    fn free_the_told(&mut self, outbox: &Outbox) {
        if outbox.is_empty() {
            self.free.extend(std::mem::take(&mut self.untold).into_values());
        }
    }
}
