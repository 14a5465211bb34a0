//! The components in which a cache has ever kept anything, so that an edit anywhere else costs it next to nothing.

use crate::geometry::{Cell, Cells};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Components that are a multiple of so many apart share a bit, which costs only time.
const SIDE: i64 = 256;
/// An edit of more components than this is rare, and is not looked into.
const MOST_LOOKED_AT: f64 = 64.0;

pub(super) struct Visited(Box<[AtomicU64]>);

impl Default for Visited {
    fn default() -> Self {
        Self((0..SIDE * SIDE / 64).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Visited {
    fn bit(&self, [x, z]: Cell) -> (&AtomicU64, u64) {
        let index = (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize;
        (&self.0[index / 64], 1 << (index % 64))
    }

    pub(super) fn note(&self, component: [i32; 2]) {
        let (word, bit) = self.bit(component.map(i64::from));
        word.fetch_or(bit, Relaxed);
    }

    /// False only if none of these components has been noted.
    pub(super) fn may_hold_any(&self, components: Cells) -> bool {
        let is_noted = |(word, bit): (&AtomicU64, u64)| word.load(Relaxed) & bit != 0;
        components.count() > MOST_LOOKED_AT
            || components.iter().any(|component| is_noted(self.bit(component)))
    }
}
