//! The slots that wait to be built, nearest first.
//!
//! They are filed in rings, which are wider the farther out they are. A ring is filed again only when the viewers have moved
//! by a part of its distance, so a step at the viewer's feet never sorts the skyline.

use super::grid::Key;
use super::viewers::Odometer;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

/// The first ring reaches at least so many metres out.
const FIRST_RING: f32 = 16.0;
/// Rings are told apart by a distance's exponent and the first three bits of its fraction, so eight double the distance.
const DROPPED_BITS: u32 = 20;
/// A ring is filed again when its distances may be off by this share.
const TOLERANCE: f64 = 0.25;

/// The bits of a distance, which sort as the distance does since it is not negative.
type Entry = Reverse<(u32, Key)>;

struct Ring {
    /// Never empty.
    entries: BinaryHeap<Entry>,
    good_until: Odometer,
}

/// A slot that has to wait for the host's loader holds up only those in its own lane.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    /// For slots that are near, or whose tiles have been asked for.
    Free,
    /// For the rest, which ask for no tile while the loader has enough to do.
    Far,
}

/// The first key of a lane. Of two, the lesser is the nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Head {
    distance_bits: u32,
    pub(super) key: Key,
    pub(super) lane: Lane,
}

/// It may hold keys whose slots are no longer queued, and may hold a key twice.
#[derive(Default)]
pub(super) struct Queue {
    lanes: [BTreeMap<u32, Ring>; 2],
    /// Entries that must be filed again, the nearer rings first.
    stale: VecDeque<Vec<Entry>>,
    /// Counts the times that it has run empty.
    period: u32,
}

impl Queue {
    pub(super) fn period(&self) -> u32 {
        self.period
    }

    pub(super) fn push(&mut self, key: Key, lane: Lane, metres: f32, odometer: Odometer) {
        let of_ring = metres.max(FIRST_RING);
        let ring = self.lanes[lane as usize].entry(of_ring.to_bits() >> DROPPED_BITS).or_insert_with(|| {
            Ring { entries: BinaryHeap::new(), good_until: odometer.after(f64::from(of_ring) * TOLERANCE) }
        });
        ring.entries.push(Reverse((metres.to_bits(), key)));
    }

    pub(super) fn peek(&mut self, lane: Lane) -> Option<Head> {
        if self.lanes.iter().all(BTreeMap::is_empty) && self.stale.is_empty() {
            self.period = self.period.wrapping_add(1);
        }
        let Reverse((distance_bits, key)) = *self.lanes[lane as usize].values().next()?.entries.peek()?;
        Some(Head { distance_bits, key, lane })
    }

    /// Removes the key that [`Queue::peek`] gives.
    pub(super) fn pop(&mut self, lane: Lane) {
        let Some(mut nearest) = self.lanes[lane as usize].first_entry() else { return };
        nearest.get_mut().entries.pop();
        if nearest.get().entries.is_empty() {
            nearest.remove();
        }
    }

    /// Drops the keys that fail a test.
    pub(super) fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        let keep = |Reverse((_, key)): &Entry| keep(*key);
        for rings in &mut self.lanes {
            rings.values_mut().for_each(|ring| ring.entries.retain(keep));
            rings.retain(|_, ring| !ring.entries.is_empty());
        }
        self.stale.iter_mut().for_each(|entries| entries.retain(keep));
        self.stale.retain(|entries| !entries.is_empty());
    }

    /// Must be called whenever the viewers may have moved.
    pub(super) fn watch(&mut self, odometer: Odometer) {
        let outdated = self
            .lanes
            .iter_mut()
            .flat_map(|rings| rings.extract_if(.., |_, ring| odometer > ring.good_until));
        for (place, (_, ring)) in outdated.enumerate() {
            self.stale.insert(place, ring.entries.into_vec());
        }
    }

    /// A key that the caller must push again, if its slot is still queued.
    pub(super) fn take_stale(&mut self) -> Option<Key> {
        let entries = self.stale.front_mut()?;
        let Reverse((_, key)) = entries.pop()?;
        if entries.is_empty() {
            self.stale.pop_front();
        }
        Some(key)
    }
}
