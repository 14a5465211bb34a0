//! How high and how steep the ground under a whole block is, which spares most dense blocks their limits.

use super::Block;
use crate::axes::both;
use crate::ground::Samples;
use fearless_simd::prelude::*;
use fearless_simd::u16x8;

/// On more quads than this, a block has too few candidates for the look to pay.
const MOST_QUADS: usize = 16 * 16;

/// Bounds in height steps. They may take in some ground beside the block.
pub(super) struct Relief {
    /// The lowest and the highest sample.
    pub(super) heights: [u16; 2],
    /// The greatest difference from one sample to the next, along x and along z.
    pub(super) rises: [u16; 2],
}

impl Relief {
    /// `None` for a large block, and for one at the very end of the samples.
    #[inline(always)]
    pub(super) fn under<S: Simd>(simd: S, heights: Samples<'_, u16>, block: &Block) -> Option<Self> {
        let [[x0, x1], [z0, z1]] = both(
            #[inline(always)]
            |k| {
                both(|end| {
                    (block.spans[k].quad - i64::from(heights.min[k]) + i64::from(block.spans[k].quads[end]))
                        as usize
                })
            },
        );
        if (x1 - x0).saturating_mul(z1 - z0) > MOST_QUADS {
            return None;
        }
        let zero = u16x8::splat(simd, 0);
        let (mut low, mut high, mut along_x, mut along_z) = (!zero, zero, zero, zero);
        // Strips of seven quads have eight samples to a row.
        let mut left = x0;
        while left < x1 {
            let mut above = None;
            for row in z0..z1 + 1 {
                let samples = heights.values.get(row * heights.stride + left..)?.first_chunk::<9>()?;
                let (here, next) =
                    (u16x8::from_slice(simd, &samples[..8]), u16x8::from_slice(simd, &samples[1..]));
                (low, high) = (low.min(here), high.max(here));
                along_x = along_x.max(difference(here, next));
                along_z = along_z.max(difference(here, above.unwrap_or(here)));
                above = Some(here);
            }
            left += 7;
        }
        Some(Self {
            heights: [low.reduce_min(), high.reduce_max()],
            rises: [along_x.reduce_max(), along_z.reduce_max()],
        })
    }
}

#[inline(always)]
fn difference<S: Simd>(a: u16x8<S>, b: u16x8<S>) -> u16x8<S> {
    a.max(b) - a.min(b)
}
