//! Keeps the nearest batches within the memory budget.
//!
//! Slots are ranked by farness, and those past the point where their sizes add up to the budget are parked. A parked
//! slot remembers its size, so it is not built again only to be dropped again.

use super::Runtime;
use super::slots::Stage;
use crate::{BatchId, TerrainSource};

/// A live batch gives way only to one that is nearer by this share of the cull distance, or two would trade places
/// whenever the viewer swayed.
const INCUMBENCY: f32 = 0.1;

#[derive(Default)]
pub(super) struct Memory {
    /// Whether any slot was parked at the last count.
    pub(super) is_short: bool,
    /// Whether something has changed that may move the cut.
    pub(super) reconsider: bool,
    ranking: Vec<(u32, BatchId)>,
}

impl<S: TerrainSource> Runtime<S> {
    /// Notes the size of a slot's new batch, and says whether it may be shown.
    pub(super) fn make_room(&mut self, id: BatchId, bytes: usize) -> bool {
        let Some(slot) = self.slots.map.get_mut(&id) else { return false };
        let before = slot.shown.as_ref().map_or(0, crate::Batch::bytes);
        self.memory.reconsider |= self.memory.is_short && bytes < slot.bytes;
        slot.bytes = bytes;
        let fits = |runtime: &Self| runtime.slots.live_bytes - before + bytes <= runtime.budgets.memory;
        while !fits(self) && !self.slots.retired.is_empty() {
            self.remove_farthest_retired();
        }
        if !fits(self) {
            self.cut();
        }
        self.slots.map.get(&id).is_some_and(|slot| slot.stage != Stage::Parked)
    }

    pub(super) fn keep_to_memory(&mut self) {
        while self.slots.live_bytes > self.budgets.memory && !self.slots.retired.is_empty() {
            self.remove_farthest_retired();
        }
        if std::mem::take(&mut self.memory.reconsider) && self.memory.is_short
            || self.slots.live_bytes > self.budgets.memory
        {
            self.cut();
        }
    }

    /// The pool gets what the live batches leave of the budget.
    pub(super) fn size_pool(&mut self) {
        self.tasks.workshop.pool.limit(self.budgets.memory.saturating_sub(self.slots.live_bytes));
    }

    fn remove_farthest_retired(&mut self) {
        let distance =
            |index: &usize| self.slots.retired[*index].batch.region().distance_to(&self.viewers).to_bits();
        if let Some(index) = (0..self.slots.retired.len()).max_by_key(distance) {
            self.slots.remove_retired(index);
        }
    }

    /// Parks the slots beyond the budget, and queues the parked ones within it.
    fn cut(&mut self) {
        profiling::scope!("sward memory budget");
        let mut ranking = std::mem::take(&mut self.memory.ranking);
        ranking.extend(self.slots.map.iter().map(|(id, slot)| {
            let farness = if slot.shown.is_some() { slot.farness } else { slot.farness + INCUMBENCY };
            (farness.to_bits(), *id)
        }));
        ranking.sort_unstable();
        let mut total = 0usize;
        self.memory.is_short = false;
        for (_, id) in ranking.drain(..) {
            let slot = &self.slots.map[&id];
            total = total.saturating_add(slot.bytes);
            let (parked, has_no_plants) = (slot.stage == Stage::Parked, slot.settled && slot.bytes == 0);
            if total > self.budgets.memory && !has_no_plants {
                self.memory.is_short = true;
                self.slots.park(id);
            } else if parked {
                self.slots.set_stage(id, Stage::Idle);
            }
        }
        self.memory.ranking = ranking;
    }
}
