//! What the mask is like under a whole block, which spares most blocks a look at it for each candidate.

use super::Block;
use crate::Ground;
use crate::axes::both;
use crate::ground::{Grids, Samples, Source};
use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Where the mask rises above this, dropping candidates by their draws alone drops too few to pay.
const HIGH: u8 = 207;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Bare,
    /// The mask is nowhere above this value.
    Thin(u8),
    Patchy,
    Full,
}

/// Whether the mask is zero all over the quads, given as a range in x and one in z.
#[inline(always)]
pub(super) fn is_bare(ground: &Ground<'_>, quads: [[i32; 2]; 2]) -> bool {
    let Source::Grids(Grids { mask: Some(mask), .. }) = ground.source else { return false };
    let [[x0, x1], [z0, z1]] =
        both(|k| both(|end| quads[k][end].abs_diff(mask.min[k]) as usize * mask.detail as usize));
    for row in z0..z1 + 1 {
        let mut set = 0;
        for value in &mask.values[row * mask.stride..][x0..x1 + 1] {
            set |= value;
        }
        if set != 0 {
            return false;
        }
    }
    true
}

#[inline(always)]
pub(super) fn under<S: Simd>(simd: S, ground: &Ground<'_>, block: &Block) -> Cover {
    match ground.source {
        Source::Probe(_) => Cover::Patchy,
        Source::Grids(Grids { mask: None, .. }) => Cover::Full,
        Source::Grids(Grids { mask: Some(mask), .. }) => {
            let steps = both(
                #[inline(always)]
                |k| {
                    let first = (block.spans[k].quad - i64::from(mask.min[k])) * i64::from(mask.detail);
                    let [from, to] = block.spans[k].steps(mask.detail);
                    [(first + from) as usize, (first + to) as usize]
                },
            );
            scan(simd, mask, steps)
        }
    }
}

/// Looks at the samples from `x0` to `x1` and from `z0` to `z1`, with both ends, in strips of 16 columns.
#[inline(always)]
fn scan<S: Simd>(simd: S, mask: Samples<'_, u8>, [[x0, x1], [z0, z1]]: [[usize; 2]; 2]) -> Cover {
    debug_assert!(x0 < x1 && z0 < z1, "there are no quads to scan");
    debug_assert!(x1 < mask.stride, "the quads run past the end of a row");
    let columns = u8x16::from_fn(
        simd,
        #[inline(always)]
        |column| column as u8,
    );
    let (mut least, mut most) = (u8::MAX, 0);
    let mut left = x0;
    while left <= x1 {
        let (mut low, mut high) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
        for row in z0..z1 + 1 {
            let values = strip(simd, &mask.values[row * mask.stride + left..]);
            (low, high) = (low.min(values), high.max(values));
        }
        let is_inside = columns.simd_le((x1 - left).min(15) as u8);
        least = least.min(is_inside.select(low, u8x16::splat(simd, u8::MAX)).reduce_min());
        most = most.max(is_inside.select(high, u8x16::splat(simd, 0)).reduce_max());
        if least < u8::MAX && most > HIGH {
            return Cover::Patchy;
        }
        left += 16;
    }
    match most {
        0 => Cover::Bare,
        u8::MAX => Cover::Full,
        _ => Cover::Thin(most),
    }
}

/// The first 16 values. Those past the end are 0.
#[inline(always)]
fn strip<S: Simd>(simd: S, values: &[u8]) -> u8x16<S> {
    #[cold]
    fn padded(values: &[u8]) -> [u8; 16] {
        std::array::from_fn(|column| values.get(column).copied().unwrap_or(0))
    }
    match values.first_chunk::<16>() {
        Some(whole) => u8x16::from_slice(simd, whole),
        None => u8x16::from_slice(simd, &padded(values)),
    }
}
