//! The slots that wait to be built, nearest first.
//!
//! They are filed in rings, each twice as far out as the last. A ring is filed again only when the viewers have moved by a
//! part of its distance, so a step at the viewer's feet never sorts the skyline.

use super::grid::Key;
use super::viewers::Odometer;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// The outer edge of the first ring, in metres.
const FIRST_RING: f32 = 32.0;
const RINGS: usize = 24;
/// A ring is filed again when its distances may be off by this share of its outer edge.
const TOLERANCE: f64 = 0.125;

/// The bits of a distance, which sort as the distance does since it is not negative.
type Entry = Reverse<(u32, Key)>;

#[derive(Default)]
struct Ring {
    entries: BinaryHeap<Entry>,
    good_until: Odometer,
}

/// It may hold keys whose slots are no longer queued, and may hold a key twice.
#[derive(Default)]
pub(super) struct Queue {
    rings: [Ring; RINGS],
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
        let index = ((metres / FIRST_RING) as u32).checked_ilog2().map_or(0, |log| log as usize + 1).min(RINGS - 1);
        let ring = &mut self.rings[index];
        if ring.entries.is_empty() {
            ring.good_until = odometer.after(f64::from(FIRST_RING) * f64::from(1 << index) * TOLERANCE);
        }
        ring.entries.push(Reverse((metres.to_bits(), key)));
    }

    pub(super) fn peek(&mut self) -> Option<Key> {
        let nearest = self.rings.iter().find_map(|ring| ring.entries.peek()).map(|Reverse((_, key))| *key);
        if nearest.is_none() && self.stale.is_empty() {
            self.period = self.period.wrapping_add(1);
        }
        nearest
    }

    /// Removes the key that [`Queue::peek`] gives.
    pub(super) fn pop(&mut self) {
        self.rings.iter_mut().find_map(|ring| ring.entries.pop());
    }

    /// Must be called whenever the viewers may have moved.
    pub(super) fn watch(&mut self, odometer: Odometer) {
        for ring in self.rings.iter_mut().rev().filter(|ring| odometer > ring.good_until && !ring.entries.is_empty()) {
            self.stale.push_front(std::mem::take(&mut ring.entries).into_vec());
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
