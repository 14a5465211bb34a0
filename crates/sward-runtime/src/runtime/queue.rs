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

/// It may hold keys whose slots are no longer queued, and may hold a key twice.
#[derive(Default)]
pub(super) struct Queue {
    rings: BTreeMap<u32, Ring>,
    /// Entries that must be filed again, the nearer rings first.
    stale: VecDeque<Vec<Entry>>,
    /// Counts the times that it has run empty.
    period: u32,
}

impl Queue {
    pub(super) fn period(&self) -> u32 {
        self.period
    }

    pub(super) fn push(&mut self, key: Key, metres: f32, odometer: Odometer) {
        let of_ring = metres.max(FIRST_RING);
        let ring = self.rings.entry(of_ring.to_bits() >> DROPPED_BITS).or_insert_with(|| Ring {
            entries: BinaryHeap::new(),
            good_until: odometer.after(f64::from(of_ring) * TOLERANCE),
        });
        ring.entries.push(Reverse((metres.to_bits(), key)));
    }

    pub(super) fn peek(&mut self) -> Option<Key> {
        if self.rings.is_empty() && self.stale.is_empty() {
            self.period = self.period.wrapping_add(1);
        }
        self.rings.values().next()?.entries.peek().map(|Reverse((_, key))| *key)
    }

    /// Removes the key that [`Queue::peek`] gives.
    pub(super) fn pop(&mut self) {
        let Some(mut nearest) = self.rings.first_entry() else { return };
        nearest.get_mut().entries.pop();
        if nearest.get().entries.is_empty() {
            nearest.remove();
        }
    }

    /// Must be called whenever the viewers may have moved.
    pub(super) fn watch(&mut self, odometer: Odometer) {
        for (place, (_, ring)) in self.rings.extract_if(.., |_, ring| odometer > ring.good_until).enumerate()
        {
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
