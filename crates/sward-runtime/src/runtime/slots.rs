//! The state of every section near the viewers, and the only place that adds and removes live batches.

use super::Event;
use crate::{Batch, BatchId, Rect, Region};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use sward_scatter::Section;

/// How far back in the queue, as a share of the cull distance, each rebuild puts a slot while others are waiting.
/// Without it, a held brush beside the viewer could starve everything else.
const TURN_TAKING: f32 = 0.25;

/// One section of one variety near the viewers.
pub(super) struct Slot {
    pub(super) section: Section,
    pub(super) shown: Option<Batch>,
    /// Something has changed since its last job's snapshot.
    pub(super) dirty: bool,
    /// It has had a result, be that a batch, no plants or a failure.
    pub(super) settled: bool,
    pub(super) failed: bool,
    pub(super) stage: Stage,
    /// Its distance from the nearest viewer as a share of the cull distance, as last surveyed.
    pub(super) farness: f32,
    /// The size of its last batch, which is remembered while it is parked.
    pub(super) bytes: usize,
    /// How often it was built during the queue's present busy spell, and which spell that was.
    turns: (u32, u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Idle,
    Queued,
    /// It needs a tile that is still loading.
    Waiting,
    /// The job with this version is in flight.
    Building(u64),
    /// The memory budget has no room for it.
    Parked,
}

impl Slot {
    pub(super) fn region(&self) -> Region {
        Region::of(self.section.area())
    }

    /// Whether its first result is still to come.
    pub(super) fn is_awaited(&self) -> bool {
        !self.settled && self.stage != Stage::Parked
    }
}

/// A batch of sections that no longer exist, such as after a change of seed. It stays live until the sections that now
/// cover its ground have been built.
pub(super) struct Retired {
    pub(super) batch: Batch,
    /// A slot that it was last seen to wait for.
    pub(super) awaits: Option<BatchId>,
}

#[derive(Default)]
pub(super) struct Slots {
    pub(super) map: BTreeMap<BatchId, Slot>,
    pub(super) retired: Vec<Retired>,
    /// Nearest first. It may hold ids whose slots are no longer queued.
    queue: BinaryHeap<Reverse<(u32, BatchId)>>,
    spell: u64,
    waiting: Vec<BatchId>,
    /// The versions of flights whose results are no longer wanted.
    pub(super) called_off: Vec<u64>,
    pub(super) events: Vec<Event>,
    pub(super) live_bytes: usize,
}

impl Slots {
    pub(super) fn add(&mut self, id: BatchId, section: Section, farness: f32) {
        let (stage, turns) = (Stage::Idle, (0, 0));
        self.map.insert(
            id,
            Slot {
                section,
                shown: None,
                dirty: true,
                settled: false,
                failed: false,
                stage,
                farness,
                bytes: 0,
                turns,
            },
        );
        self.set_stage(id, Stage::Idle);
    }

    /// The ids of one variety's slots, in the rows of components that hold some quads, and a few more.
    pub(super) fn ids(variety: u32, components: Rect) -> std::ops::RangeInclusive<BatchId> {
        BatchId::new(variety, components.min, [0; 2])..=BatchId::new(variety, components.max, [u32::MAX; 2])
    }

    pub(super) fn all_ids(variety: u32) -> std::ops::RangeInclusive<BatchId> {
        Self::ids(variety, Rect::new([i32::MIN; 2], [i32::MAX; 2]))
    }

    /// Marks the slots in a range that pass a test as dirty.
    pub(super) fn dirty(
        &mut self,
        ids: std::ops::RangeInclusive<BatchId>,
        touched: impl Fn(&Slot) -> bool,
    ) -> bool {
        let mut any_parked = false;
        for (id, slot) in self.map.range_mut(ids).filter(|(_, slot)| touched(slot)) {
            slot.dirty = true;
            if slot.stage == Stage::Idle {
                slot.stage = Stage::Queued;
                self.queue.push(entry(*id, slot, self.spell));
            } else if slot.stage == Stage::Parked {
                // It may fit now.
                (slot.bytes, any_parked) = (0, true);
            }
        }
        any_parked
    }

    /// Moves a slot on. One that would be idle and dirty is queued.
    pub(super) fn set_stage(&mut self, id: BatchId, stage: Stage) {
        let Some(slot) = self.map.get_mut(&id) else { return };
        slot.stage = if stage == Stage::Idle && slot.dirty { Stage::Queued } else { stage };
        match slot.stage {
            Stage::Queued => self.queue.push(entry(id, slot, self.spell)),
            Stage::Waiting => self.waiting.push(id),
            Stage::Building(_) => slot.turns = (turns(slot, self.spell) + 1, self.spell),
            Stage::Idle | Stage::Parked => {}
        }
    }

    /// The queued slot that is next in turn. The caller must move it on.
    pub(super) fn next_queued(&mut self) -> Option<(BatchId, Section)> {
        while let Some(Reverse((_, id))) = self.queue.pop() {
            if let Some(slot) = self.map.get(&id).filter(|slot| slot.stage == Stage::Queued) {
                return Some((id, slot.section));
            }
        }
        self.spell += 1;
        None
    }

    pub(super) fn has_queued(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Sorts the queue again after the viewers have moved.
    pub(super) fn reorder(&mut self) {
        let mut entries = std::mem::take(&mut self.queue).into_vec();
        entries.retain_mut(|held| {
            let slot = self.map.get(&held.0.1).filter(|slot| slot.stage == Stage::Queued);
            slot.inspect(|slot| *held = entry(held.0.1, slot, self.spell)).is_some()
        });
        self.queue = entries.into();
    }

    /// Lets the slots that wait for tiles try again.
    pub(super) fn stop_waiting(&mut self) {
        while let Some(id) = self.waiting.pop() {
            if self.map.get(&id).is_some_and(|slot| slot.stage == Stage::Waiting) {
                self.set_stage(id, Stage::Idle);
            }
        }
    }

    /// Makes a batch, or none, the live one of its slot.
    pub(super) fn show(&mut self, id: BatchId, batch: Option<Batch>) {
        let Some(slot) = self.map.get_mut(&id) else { return };
        let old = std::mem::replace(&mut slot.shown, batch.clone());
        self.live_bytes =
            self.live_bytes + batch.as_ref().map_or(0, Batch::bytes) - old.as_ref().map_or(0, Batch::bytes);
        self.events.extend(match (old, batch) {
            (None, Some(batch)) => Some(Event::Added(batch)),
            (Some(_), Some(batch)) => Some(Event::Replaced(batch)),
            (Some(_), None) => Some(Event::Removed(id)),
            (None, None) => None,
        });
    }

    /// Takes a slot's batch and flight away, to save memory.
    pub(super) fn park(&mut self, id: BatchId) {
        self.show(id, None);
        let Some(slot) = self.map.get_mut(&id) else { return };
        if let Stage::Building(version) = slot.stage {
            self.called_off.push(version);
        }
        (slot.stage, slot.dirty, slot.settled) = (Stage::Parked, true, false);
    }

    pub(super) fn remove(&mut self, id: BatchId) {
        self.park(id);
        self.map.remove(&id);
    }

    /// Removes all of a variety's slots, and leaves their batches live for now.
    pub(super) fn retire(&mut self, variety: u32) {
        while let Some((&id, slot)) = self.map.range_mut(Self::all_ids(variety)).next() {
            self.retired.extend(slot.shown.take().map(|batch| Retired { batch, awaits: None }));
            self.remove(id);
        }
    }

    pub(super) fn remove_retired(&mut self, index: usize) {
        let Retired { batch, .. } = self.retired.swap_remove(index);
        self.live_bytes -= batch.bytes();
        self.events.push(Event::Removed(batch.id()));
    }

    pub(super) fn batches(&self) -> impl Iterator<Item = &Batch> {
        let shown = self.map.values().filter_map(|slot| slot.shown.as_ref());
        shown.chain(self.retired.iter().map(|retired| &retired.batch))
    }
}

fn turns(slot: &Slot, spell: u64) -> u32 {
    if slot.turns.1 == spell { slot.turns.0 } else { 0 }
}

/// Floats that are not negative sort as their bits do.
fn entry(id: BatchId, slot: &Slot, spell: u64) -> Reverse<(u32, BatchId)> {
    Reverse(((slot.farness + TURN_TAKING * turns(slot, spell) as f32).to_bits(), id))
}
