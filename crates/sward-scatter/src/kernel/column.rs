//! One value for each candidate of a block.

use super::math::{F, MOST_LANES, U, lanes};
use crate::lattice::BLOCK_CELLS;
use fearless_simd::prelude::*;

/// Whole vectors are written, so there is one to spare.
pub(super) const ROOM: usize = BLOCK_CELLS + MOST_LANES;

#[repr(C, align(64))]
pub(super) struct Column<T>(pub(super) [T; ROOM]);

impl<T: Copy + Default> Default for Column<T> {
    fn default() -> Self {
        Self([T::default(); ROOM])
    }
}

impl<T> Column<T> {
    /// The bound lets the compiler drop the checks on the index.
    #[inline(always)]
    fn vector<S: Simd>(at: usize) -> std::ops::Range<usize> {
        debug_assert!(at <= BLOCK_CELLS, "a block has no candidate {at}");
        let at = at.min(BLOCK_CELLS);
        at..at + lanes::<S>()
    }
}

impl Column<f32> {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> F<S> {
        F::<S>::from_slice(simd, &self.0[Self::vector::<S>(at)])
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, at: usize, values: F<S>) {
        values.store_slice(&mut self.0[Self::vector::<S>(at)]);
    }
}

impl Column<u32> {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> U<S> {
        U::<S>::from_slice(simd, &self.0[Self::vector::<S>(at)])
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, at: usize, values: U<S>) {
        values.store_slice(&mut self.0[Self::vector::<S>(at)]);
    }
}
