//! The first stages: the candidates that a block offers, and which of them are this section's and this variety's.
//!
//! Whatever can be decided from a candidate's tag is decided before it is given a place.

use super::arch::{look_up, prefetch};
use super::list::{Lanes, List};
use super::math::{F, U, draw, float, lanes, random, splat};
use super::{Block, lined};
use crate::axes::both;
use crate::lattice::{BLOCK_CELLS, BLOCK_SIDE, Purpose};
use crate::sampler::{CELL_BITS, blue_noise, halton, poisson};
use crate::{Frame, Placement, Sampler};
use fearless_simd::prelude::*;

pub(super) struct Candidates<'a> {
    placement: &'a Placement,
    frame: &'a Frame,
    sampler: Sampler,
    /// In 65,536ths.
    jitter: u32,
    tile_shift: [i64; 2],
    share: Option<[u32; 2]>,
    /// The quads in one fixed-point step.
    step: [f32; 2],
}

impl<'a> Candidates<'a> {
    pub(super) fn new(placement: &'a Placement, frame: &'a Frame) -> Self {
        Self {
            placement,
            frame,
            sampler: placement.settings.sampler,
            jitter: (placement.settings.jitter * 65536.0) as u32,
            tile_shift: placement.lattice.tile_shift,
            share: placement.share,
            step: both(|k| placement.lattice.axis(frame, k).step()),
        }
    }

    /// Fills the list with those of the first `amount` of the block's candidates that are this variety's, and that a mask
    /// of `ceiling` lets survive.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(&self, simd: S, block: &Block, amount: f32, ceiling: f32, list: &mut List) {
        let choices = block.hash.seed(Purpose::Order);
        // Each block rounds its own way, so that even the smallest amount is right on average.
        let count = |of: usize| (f64::from(amount) * of as f64 + f64::from(choices >> 20) / 4096.0) as usize;
        let in_tile = |side: i32| both(|k| i64::from(block.at()[k] * side) + self.tile_shift[k]);
        if self.sampler == Sampler::Poisson {
            let points = poisson::block(in_tile(1));
            prefetch(&points.places[..]);
            // An index times this is its rank and 16 more bits.
            let stretch = (1u32 << 24).div_ceil(points.len as u32);
            let first = U::<S>::from_fn(
                simd,
                #[inline(always)]
                |lane| lane as u32,
            );
            list.fill_tags::<S>(
                count(points.len),
                #[inline(always)]
                |at| {
                    let index = first + at as u32;
                    ((index | (index << 12)) & CELL_BITS) | (((index * stretch) >> 8) & 0xff00)
                },
            );
            let is_whole = !self.sift(simd, block, ceiling, list);
            return list.place(
                simd,
                #[inline(always)]
                |tag, at| {
                    let places = match is_whole {
                        true => U::<S>::from_slice(simd, &points.places[at..at + lanes::<S>()]),
                        false => look_up::<S, 16>(simd, &points.places, tag & 15, tag >> 16),
                    };
                    self.on_quads::<S>(block, (places & 0xffff) << 4, (places >> 16) << 4)
                },
            );
        }

        // The cells are visited in the block's own blue-noise order.
        let (order, shift) = (&blue_noise::ORDERS[choices as usize >> 8 & 7], choices & CELL_BITS);
        list.fill_tags::<S>(
            count(BLOCK_CELLS),
            #[inline(always)]
            |at| (U::<S>::from_slice(simd, &order[at..at + lanes::<S>()]) + shift) & (CELL_BITS | 0xff00),
        );
        self.sift(simd, block, ceiling, list);
        let seed = block.hash.seed(Purpose::Jitter);
        if block.spans[0].is_fitted {
            lined::place(self.placement, self.frame, block, list);
        } else if self.sampler == Sampler::Halton {
            let offsets = halton::block(in_tile(BLOCK_SIDE));
            self.in_cells(
                simd,
                block,
                list,
                #[inline(always)]
                |tag| look_up::<S, { halton::STRIDE }>(simd, offsets, tag & 15, tag >> 16),
            );
        } else if self.jitter == 65536 {
            self.in_cells(
                simd,
                block,
                list,
                #[inline(always)]
                |tag| random::<S>(tag, seed),
            );
        } else {
            self.in_cells(
                simd,
                block,
                list,
                #[inline(always)]
                |tag| {
                    let (offsets, inset) = (random::<S>(tag, seed), (65536 - self.jitter) / 2);
                    let (x, z) = ((offsets & 0xffff) * self.jitter, (offsets >> 16) * self.jitter);
                    ((x >> 16) | (z & 0xffff_0000)) + inset * 0x1_0001
                },
            );
        }
    }

    /// Drops the candidates of the lattice's other varieties, and those whose draw no mask in the block can beat. Says
    /// whether it dropped any.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, block: &Block, ceiling: f32, list: &mut List) -> bool {
        let offered = list.len();
        if let Some([from, to]) = self.share {
            let seed = block.hash.seed(Purpose::Share);
            list.retain_tags(
                simd,
                #[inline(always)]
                |tag| ((random::<S>(tag, seed) >> 16) - from).simd_lt(to - from),
            );
        }
        if ceiling.is_finite() {
            let (seed, ceiling) = (block.hash.seed(Purpose::Survival), splat(simd, ceiling));
            list.retain_tags(
                simd,
                #[inline(always)]
                |tag| draw::<S>(tag, seed, ceiling, 255.0),
            );
        }
        list.len() < offered
    }

    /// `offsets` gives the place in each cell, x in the low half.
    #[inline(always)]
    fn in_cells<S: Simd>(&self, simd: S, block: &Block, list: &mut List, offsets: impl Fn(U<S>) -> U<S>) {
        list.place(
            simd,
            #[inline(always)]
            |tag, _| {
                let offsets = offsets(tag);
                let (x, z) = (((tag & 15) << 16) | (offsets & 0xffff), (tag & 0xf_0000) | (offsets >> 16));
                self.on_quads::<S>(block, x, z)
            },
        );
    }

    #[inline(always)]
    fn on_quads<S: Simd>(&self, block: &Block, x: U<S>, z: U<S>) -> [F<S>; 2] {
        let x = float::<S>(x) * self.step[0] + block.spans[0].offset;
        let z = float::<S>(z) * self.step[1] + block.spans[1].offset;
        [x, z]
    }
}

/// Drops the candidates on a neighbour's quads. Both sides compute the same bits, so exactly one keeps each.
#[inline(always)]
pub(super) fn keep_owned<S: Simd>(simd: S, block: &Block, list: &mut List) {
    if block.spans[0].clipped || block.spans[1].clipped {
        let [[x0, x1], [z0, z1]] = both(|k| both(|end| block.spans[k].quads[end] as f32));
        list.retain(
            simd,
            #[inline(always)]
            |Lanes { x, z, .. }, _| x.simd_ge(x0) & x.simd_lt(x1) & z.simd_ge(z0) & z.simd_lt(z1),
        );
    }
}
