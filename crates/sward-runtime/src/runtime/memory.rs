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
    is_short: bool,
    /// Whether something has changed that may move the cut.
    pub(super) reconsider: bool,
    /// The slots that were within the budget at the last cut, nearest first.
    ranking: Vec<Rank>,
    /// Whether `ranking` still holds every slot that is not parked.
    is_ranked: bool,
}

/// Farness as bits, the id, the bytes, and whether it is parked. It sorts nearest first.
type Rank = (u32, BatchId, usize, bool);

impl Memory {
    /// Slots have come, gone or moved against the viewers.
    pub(super) fn order_changed(&mut self) {
        self.is_ranked = false;
        self.reconsider = true;
    }
}

impl<S: TerrainSource> Runtime<S> {
    /// Notes the size of a slot's new batch, and says whether it may be shown.
    pub(super) fn make_room(&mut self, id: BatchId, bytes: usize) -> bool {
        let Some(slot) = self.slots.map.get_mut(&id) else { return false };
        let before = slot.shown.as_ref().map_or(0, crate::Batch::bytes);
        self.memory.reconsider |= self.memory.is_short && bytes < slot.bytes;
        slot.bytes = bytes;
        // A batch that is no larger than the one it replaces makes nothing worse.
        let fits = |runtime: &Self| {
            bytes <= before || runtime.slots.live_bytes - before + bytes <= runtime.budgets.memory
        };
        while !fits(self) && !self.slots.retired.is_empty() {
            self.remove_farthest_retired();
        }
        if !fits(self) && !self.memory.is_ranked {
            self.cut();
        }
        // Sorting again for each batch would cost more than building it.
        let is_parked = |runtime: &Self| runtime.slots.map[&id].stage == Stage::Parked;
        while !is_parked(self) && !fits(self) {
            let farthest = self.memory.ranking.pop().map_or(id, |rank| rank.1);
            if self.slots.map.get(&farthest).is_some_and(|slot| slot.bytes > 0 || !slot.settled) {
                self.memory.is_short = true;
                self.slots.park(farthest);
            }
        }
        !is_parked(self)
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
        let Memory { ranking, is_short, is_ranked, .. } = &mut self.memory;
        ranking.clear();
        ranking.extend(self.slots.map.iter().map(|(id, slot)| {
            let farness = if slot.shown.is_some() { slot.farness } else { slot.farness + INCUMBENCY };
            (farness.to_bits(), *id, slot.bytes, slot.stage == Stage::Parked)
        }));
        ranking.sort_unstable_by_key(|rank| (rank.0, rank.1));
        let mut total = 0usize;
        (*is_short, *is_ranked) = (false, true);
        ranking.retain(|&(_, id, bytes, parked)| {
            total = total.saturating_add(bytes);
            // A slot that is known to have no plants costs nothing to keep.
            let keep = total <= self.budgets.memory || bytes == 0 && !parked && self.slots.map[&id].settled;
            *is_short |= !keep;
            match (keep, parked) {
                (true, true) => self.slots.set_stage(id, Stage::Idle),
                (false, false) => self.slots.park(id),
                _ => {}
            }
            keep
        });
    }
}
