//! The candidates of one block that are still alive, in rank order.

use super::math::{F, M, MOST_LANES, U, lanes};
use crate::lattice::BLOCK_CELLS;
use fearless_simd::prelude::*;

/// Whole vectors are written, so there is one to spare.
pub(super) const ROOM: usize = BLOCK_CELLS + MOST_LANES;

#[repr(C, align(64))]
pub(super) struct List {
    x: [f32; ROOM],
    z: [f32; ROOM],
    tag: [u32; ROOM],
    len: usize,
}

/// One vector of candidates.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    /// In quads from the quad that the block starts in.
    pub(super) x: F<S>,
    pub(super) z: F<S>,
    pub(super) tag: U<S>,
}

impl Default for List {
    fn default() -> Self {
        Self { x: [0.0; ROOM], z: [0.0; ROOM], tag: [0; ROOM], len: 0 }
    }
}

impl List {
    /// The bound lets the compiler drop the checks on every index below it.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.min(BLOCK_CELLS)
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (f32, f32, u32)> + '_ {
        (0..self.len()).map(|i| (self.x[i], self.z[i], self.tag[i]))
    }

    /// The index of the first candidate of each vector. The last one's spare lanes hold anything.
    #[inline(always)]
    pub(super) fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.len().div_ceil(lanes::<S>())).map(|vector| vector * lanes::<S>())
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> Lanes<S> {
        let range = || at..at + lanes::<S>();
        Lanes {
            x: F::<S>::from_slice(simd, &self.x[range()]),
            z: F::<S>::from_slice(simd, &self.z[range()]),
            tag: U::<S>::from_slice(simd, &self.tag[range()]),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, values: Lanes<S>) {
        let at = at.min(BLOCK_CELLS);
        values.x.store_slice(&mut self.x[at..at + lanes::<S>()]);
        values.z.store_slice(&mut self.z[at..at + lanes::<S>()]);
        values.tag.store_slice(&mut self.tag[at..at + lanes::<S>()]);
    }

    /// Starts again with `len` candidates. `make` gives the vector that starts at an index.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, len: usize, mut make: impl FnMut(usize) -> Lanes<S>) {
        debug_assert!(len <= BLOCK_CELLS, "a block has no room for {len} candidates");
        self.len = len;
        for at in self.vectors::<S>() {
            self.store(at, make(at));
        }
    }

    /// Keeps the candidates that pass a test, in order. The test is given each vector and the index that it starts at.
    #[inline(always)]
    pub(super) fn retain<S: Simd>(&mut self, simd: S, mut test: impl FnMut(Lanes<S>, usize) -> M<S>) {
        let (len, mut kept) = (self.len(), 0);
        for at in self.vectors::<S>() {
            let values = self.load(simd, at);
            let keep = test(values, at);
            let Lanes { x, z, tag } = values;
            self.store::<S>(
                kept,
                Lanes { x: x.compress(keep), z: z.compress(keep), tag: tag.compress(keep) },
            );
            // Spare lanes come last, so leaving them out of the count drops them.
            kept += (keep.to_bitmask() & ((1 << (len - at).min(MOST_LANES)) - 1)).count_ones() as usize;
        }
        self.len = kept;
    }

    /// As [`List::retain`], for the rare tests that go one candidate at a time.
    #[inline(always)]
    pub(super) fn retain_each(&mut self, mut test: impl FnMut(f32, f32, u32) -> bool) {
        let mut kept = 0;
        for i in 0..self.len() {
            let (x, z, tag) = (self.x[i], self.z[i], self.tag[i]);
            (self.x[kept], self.z[kept], self.tag[kept]) = (x, z, tag);
            kept += usize::from(test(x, z, tag));
        }
        self.len = kept;
    }

    /// Fills the spare lanes with the first candidate, so that they cannot widen the leaf's box.
    #[inline(always)]
    pub(super) fn pad<S: Simd>(&mut self, simd: S) {
        debug_assert!(self.len > 0, "there is no first candidate");
        let (x, z) = (F::<S>::splat(simd, self.x[0]), F::<S>::splat(simd, self.z[0]));
        self.store::<S>(self.len(), Lanes { x, z, tag: U::<S>::splat(simd, self.tag[0]) });
    }
}
