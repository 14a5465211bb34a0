//! The candidates of one block that are still alive, in rank order.

use super::arch::compress;
use super::column::Column;
use super::math::{F, M, U, lanes};
use crate::lattice::BLOCK_CELLS;
use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct List {
    x: Column<f32>,
    z: Column<f32>,
    tag: Column<u32>,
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

impl List {
    /// The bound lets the compiler drop the checks on every index below it.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.min(BLOCK_CELLS)
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// There must be room.
    pub(super) fn push(&mut self, x: f32, z: f32, tag: u32) {
        (self.x.0[self.len], self.z.0[self.len], self.tag.0[self.len]) = (x, z, tag);
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (f32, f32, u32)> + '_ {
        (0..self.len()).map(|i| (self.x.0[i], self.z.0[i], self.tag.0[i]))
    }

    /// The index of the first candidate of each vector. The last one's spare lanes hold anything.
    #[inline(always)]
    pub(super) fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.len().div_ceil(lanes::<S>())).map(|vector| vector * lanes::<S>())
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> Lanes<S> {
        Lanes { x: self.x.load(simd, at), z: self.z.load(simd, at), tag: self.tag.load(simd, at) }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, values: Lanes<S>) {
        self.x.store::<S>(at, values.x);
        self.z.store::<S>(at, values.z);
        self.tag.store::<S>(at, values.tag);
    }

    /// Starts again with `len` candidates that have no place yet. `tags` gives the vector that starts at an index.
    #[inline(always)]
    pub(super) fn fill_tags<S: Simd>(&mut self, len: usize, tags: impl Fn(usize) -> U<S>) {
        debug_assert!(len <= BLOCK_CELLS, "a block has no room for {len} candidates");
        self.len = len;
        for at in self.vectors::<S>() {
            self.tag.store::<S>(at, tags(at));
        }
    }

    /// Gives each vector its x and z, from its tags and the index that it starts at.
    #[inline(always)]
    pub(super) fn place<S: Simd>(&mut self, simd: S, place: impl Fn(U<S>, usize) -> [F<S>; 2]) {
        for at in self.vectors::<S>() {
            let [x, z] = place(self.tag.load(simd, at), at);
            self.x.store::<S>(at, x);
            self.z.store::<S>(at, z);
        }
    }

    /// Keeps the candidates that pass a test, in order. The test is given each vector and the index that it starts at.
    #[inline(always)]
    pub(super) fn retain<S: Simd>(&mut self, simd: S, test: impl Fn(Lanes<S>, usize) -> M<S>) {
        self.keep_passing::<S, true>(simd, test);
    }

    /// As [`List::retain`], before the candidates have places.
    #[inline(always)]
    pub(super) fn retain_tags<S: Simd>(&mut self, simd: S, test: impl Fn(U<S>) -> M<S>) {
        self.keep_passing::<S, false>(
            simd,
            #[inline(always)]
            |candidates, _| test(candidates.tag),
        );
    }

    #[inline(always)]
    fn keep_passing<S: Simd, const HAS_PLACES: bool>(
        &mut self,
        simd: S,
        test: impl Fn(Lanes<S>, usize) -> M<S>,
    ) {
        // One bit for each candidate. The test has a loop to itself, so that no store waits for its long chain of steps.
        let mut passed = [0u16; BLOCK_CELLS / 4 + 1];
        let every_lane = u16::MAX >> (16 - lanes::<S>());
        let mut all_passed = every_lane;
        for at in self.vectors::<S>() {
            let bits = test(self.load(simd, at), at).to_bitmask() as u16;
            passed[at / lanes::<S>()] = bits;
            all_passed &= bits;
        }
        if all_passed == every_lane {
            return;
        }
        passed[self.len() / lanes::<S>()] &= (1 << (self.len() % lanes::<S>())) - 1;

        let mut kept = 0;
        for at in self.vectors::<S>() {
            let (Lanes { x, z, tag }, bits) = (self.load(simd, at), passed[at / lanes::<S>()]);
            self.tag.store::<S>(kept, compress(simd, tag, bits));
            if HAS_PLACES {
                self.x.store::<S>(kept, compress(simd, x.bitcast(), bits).bitcast());
                self.z.store::<S>(kept, compress(simd, z.bitcast(), bits).bitcast());
            }
            kept += bits.count_ones() as usize;
        }
        self.len = kept;
    }

    /// As [`List::retain`], for the rare tests that go one candidate at a time.
    #[inline(always)]
    pub(super) fn retain_each(&mut self, mut test: impl FnMut(f32, f32, u32) -> bool) {
        let mut kept = 0;
        for i in 0..self.len() {
            let (x, z, tag) = (self.x.0[i], self.z.0[i], self.tag.0[i]);
            (self.x.0[kept], self.z.0[kept], self.tag.0[kept]) = (x, z, tag);
            kept += usize::from(test(x, z, tag));
        }
        self.len = kept;
    }

    /// As [`List::place`], one candidate at a time. Those that get no place are dropped.
    pub(super) fn place_each(&mut self, place: impl Fn(u32) -> Option<[f32; 2]>) {
        for index in 0..std::mem::take(&mut self.len) {
            let tag = self.tag.0[index];
            if let Some([x, z]) = place(tag) {
                self.push(x, z, tag);
            }
        }
    }

    /// Fills the spare lanes with the first candidate, so that they can be taken for real ones.
    #[inline(always)]
    pub(super) fn pad<S: Simd>(&mut self, simd: S) {
        debug_assert!(self.len > 0, "there is no first candidate");
        let (x, z) = (F::<S>::splat(simd, self.x.0[0]), F::<S>::splat(simd, self.z.0[0]));
        self.store::<S>(self.len(), Lanes { x, z, tag: U::<S>::splat(simd, self.tag.0[0]) });
    }
}
