//! The four samples around each candidate of a block, from slices or from a probe.

use super::Block;
use super::column::Column;
use super::list::List;
use super::math::{F, U, halves, lanes, truncate};
use super::window;
use crate::Ground;
use crate::axes::both;
use crate::ground::{Grids, Source};
use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct Corners {
    /// The samples at (0, 0) and (1, 0), the first in the low half.
    near: Column<u32>,
    /// Those at (0, 1) and (1, 1).
    far: Column<u32>,
    /// What a probe is asked, and what it answers.
    places: Column<[i32; 2]>,
    masks: Column<[u8; 4]>,
    heights: Column<[u16; 4]>,
}

impl Corners {
    #[inline(always)]
    pub(super) fn read_heights<S: Simd>(&mut self, simd: S, ground: &Ground<'_>, block: &Block, list: &List) {
        match ground.source {
            Source::Grids(grids) => window::read(simd, grids.heights, block, list, self),
            Source::Probe(probe) => {
                self.locate(simd, block, list, 1);
                probe.heights(&self.places.0[..list.len()], &mut self.heights.0[..list.len()]);
                self.pack(list.len(), |corners, index| corners.heights.0[index]);
            }
        }
        // The spare lanes get the first one's, as in a padded list.
        self.store::<S>(
            list.len(),
            [U::<S>::splat(simd, self.near.0[0]), U::<S>::splat(simd, self.far.0[0])],
        );
    }

    #[inline(always)]
    pub(super) fn read_mask<S: Simd>(&mut self, simd: S, ground: &Ground<'_>, block: &Block, list: &List) {
        match ground.source {
            Source::Grids(Grids { mask: Some(mask), .. }) => window::read(simd, mask, block, list, self),
            Source::Grids(_) => self.pack(list.len(), |_, _| [255u8; 4]),
            Source::Probe(probe) => {
                self.locate(simd, block, list, ground.detail);
                probe.masks(&self.places.0[..list.len()], &mut self.masks.0[..list.len()]);
                self.pack(list.len(), |corners, index| corners.masks.0[index]);
            }
        }
    }

    /// The samples at (0, 0), (1, 0), (0, 1) and (1, 1) of the vector that starts at an index.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> [F<S>; 4] {
        let [a, b] = halves::<S>(self.near.load(simd, at));
        let [c, d] = halves::<S>(self.far.load(simd, at));
        [a, b, c, d]
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, at: usize, [near, far]: [U<S>; 2]) {
        self.near.store::<S>(at, near);
        self.far.store::<S>(at, far);
    }

    /// Finds each candidate's sample at (0, 0), on a grid with `detail` steps to a quad.
    #[inline(always)]
    fn locate<S: Simd>(&mut self, simd: S, block: &Block, list: &List, detail: u32) {
        let first = both(|k| (block.spans[k].quad as u32).wrapping_mul(detail));
        for at in list.vectors::<S>() {
            let candidates = list.load(simd, at);
            let column = truncate::<S>(candidates.x * detail as f32) + first[0];
            let row = truncate::<S>(candidates.z * detail as f32) + first[1];
            let places: &mut [u32] = bytemuck::cast_slice_mut(&mut self.places.0[at..at + lanes::<S>()]);
            let (left, right) = column.interleave(row);
            left.store_slice(&mut places[..lanes::<S>()]);
            right.store_slice(&mut places[lanes::<S>()..]);
        }
    }

    /// Takes in the corners of so many candidates.
    #[inline(never)]
    fn pack<T: Into<u32>>(&mut self, len: usize, of: impl Fn(&Self, usize) -> [T; 4]) {
        for index in 0..len {
            let [a, b, c, d] = of(self, index);
            self.near.0[index] = a.into() | b.into() << 16;
            self.far.0[index] = c.into() | d.into() << 16;
        }
    }
}
