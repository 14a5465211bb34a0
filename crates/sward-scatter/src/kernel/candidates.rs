//! The first stages: the candidates that a block offers, and which of them are this section's and this variety's.

use super::Block;
use super::arch::look_up;
use super::list::{Lanes, List};
use super::math::{U, float, lanes, random};
use crate::lattice::{BLOCK_CELLS, BLOCK_SIDE, Purpose};
use crate::sampler::{CELL_BITS, blue_noise, halton, poisson};
use crate::{Frame, Placement, Sampler};
use fearless_simd::prelude::*;

pub(super) struct Candidates {
    sampler: Sampler,
    /// In 65,536ths.
    jitter: u32,
    tile_shift: [i64; 2],
    /// The quads in one fixed-point step.
    step: [f32; 2],
}

impl Candidates {
    pub(super) fn new(placement: &Placement, frame: &Frame) -> Self {
        Self {
            sampler: placement.settings.sampler,
            jitter: (placement.settings.jitter * 65536.0) as u32,
            tile_shift: placement.lattice.tile_shift,
            step: [0, 1].map(|k| placement.lattice.axis(frame, k).step()),
        }
    }

    /// Fills the list with the first `amount` of the block's candidates.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(&self, simd: S, block: &Block, amount: f32, list: &mut List) {
        let choices = block.hash.seed(Purpose::Order);
        // Each block rounds its own way, so that even the smallest amount is right on average.
        let count = |of: usize| (f64::from(amount) * of as f64 + f64::from(choices >> 20) / 4096.0) as usize;
        let in_tile = |side: i32| [0, 1].map(|k| i64::from(block.at()[k] * side) + self.tile_shift[k]);
        let (cells, seed) = (count(BLOCK_CELLS), block.hash.seed(Purpose::Jitter));
        match self.sampler {
            Sampler::Grid if self.jitter == 65536 => {
                self.in_cells(
                    simd,
                    block,
                    cells,
                    list,
                    #[inline(always)]
                    |tag| random::<S>(tag, seed),
                );
            }
            Sampler::Grid => self.in_cells(
                simd,
                block,
                cells,
                list,
                #[inline(always)]
                |tag| {
                    let (offsets, inset) = (random::<S>(tag, seed), (65536 - self.jitter) / 2);
                    let (x, z) = ((offsets & 0xffff) * self.jitter, (offsets >> 16) * self.jitter);
                    ((x >> 16) | (z & 0xffff_0000)) + inset * 0x1_0001
                },
            ),
            Sampler::Halton => {
                let offsets = halton::block(in_tile(BLOCK_SIDE));
                self.in_cells(
                    simd,
                    block,
                    cells,
                    list,
                    #[inline(always)]
                    |tag| look_up(simd, offsets, tag & 15, tag >> 16),
                );
            }
            Sampler::Poisson => {
                let points = poisson::block(in_tile(1));
                list.fill(
                    count(points.len),
                    #[inline(always)]
                    |at| {
                        let places = U::<S>::from_slice(simd, &points.places[at..at + lanes::<S>()]);
                        let tag = U::<S>::from_slice(simd, &points.tags[at..at + lanes::<S>()]);
                        self.on_quads::<S>(block, (places & 0xffff) << 4, (places >> 16) << 4, tag)
                    },
                );
            }
        }
    }

    /// Visits the cells in the block's own blue-noise order. `offsets` gives the place in each, x in the low half.
    #[inline(always)]
    fn in_cells<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        count: usize,
        list: &mut List,
        offsets: impl Fn(U<S>) -> U<S>,
    ) {
        let choices = block.hash.seed(Purpose::Order);
        let (order, shift) = (&blue_noise::ORDERS[choices as usize >> 8 & 7], choices & CELL_BITS);
        list.fill(
            count,
            #[inline(always)]
            |at| {
                let tag =
                    (U::<S>::from_slice(simd, &order[at..at + lanes::<S>()]) + shift) & (CELL_BITS | 0xff00);
                let offsets = offsets(tag);
                let (x, z) = (((tag & 15) << 16) | (offsets & 0xffff), (tag & 0xf_0000) | (offsets >> 16));
                self.on_quads::<S>(block, x, z, tag)
            },
        );
    }

    #[inline(always)]
    fn on_quads<S: Simd>(&self, block: &Block, x: U<S>, z: U<S>, tag: U<S>) -> Lanes<S> {
        let x = float::<S>(x) * self.step[0] + block.spans[0].offset;
        let z = float::<S>(z) * self.step[1] + block.spans[1].offset;
        Lanes { x, z, tag }
    }
}

/// Drops the candidates on a neighbour's quads. Both sides compute the same bits, so exactly one keeps each.
#[inline(always)]
pub(super) fn keep_owned<S: Simd>(simd: S, block: &Block, list: &mut List) {
    if block.spans[0].clipped || block.spans[1].clipped {
        let [[x0, x1], [z0, z1]] = block.spans.map(|span| span.quads.map(|quad| quad as f32));
        list.retain(
            simd,
            #[inline(always)]
            |Lanes { x, z, .. }, _| x.simd_ge(x0) & x.simd_lt(x1) & z.simd_ge(z0) & z.simd_lt(z1),
        );
    }
}

/// Drops the candidates that belong to the lattice's other varieties.
#[inline(always)]
pub(super) fn keep_share<S: Simd>(simd: S, block: &Block, [from, to]: [u32; 2], list: &mut List) {
    let seed = block.hash.seed(Purpose::Share);
    list.retain(
        simd,
        #[inline(always)]
        |Lanes { tag, .. }, _| {
            let draw = random::<S>(tag, seed) >> 16;
            draw.simd_ge(from) & draw.simd_lt(to)
        },
    );
}
