//! Reads the four samples around each candidate.
//!
//! Dense plants need few samples: a block of 10 to the m² lies on 7 × 7. With 16 lanes such a window fits in
//! registers, and permuting it is several times as fast as gathering from memory.

use super::Block;
use super::arch::gather;
use super::math::{F, MOST_LANES, U, float, halves, lanes};
use crate::ground::Samples;
use bytemuck::Pod;
use fearless_simd::prelude::*;

/// The samples under one block.
pub(super) struct Window<'a, S: Simd, T> {
    simd: S,
    values: &'a [T],
    /// Samples from one row to the next: in `values`, or in `held` if that is in use.
    stride: u32,
    /// The index that the block's first quad has there. It wraps where that quad lies before the window.
    first: u32,
    /// The side of the square in `held`: 8, 16, or 0 for none.
    side: usize,
    /// Rows of 16-bit samples.
    held: [U<S>; 8],
}

impl<'a, S: Simd, T: Pod + Into<u16>> Window<'a, S, T> {
    /// `min` is the quad that the samples start at.
    #[inline(always)]
    pub(super) fn new(simd: S, samples: Samples<'a, T>, min: [i32; 2], block: &Block) -> Self {
        let Samples { values, stride, detail } = samples;
        debug_assert!(stride >= 2 && values.len() >= 2 * stride, "the samples do not span a quad");
        let detail = i64::from(detail);
        let [x, z] = &block.spans;
        let first = ((z.quad - i64::from(min[1])) * stride as i64 + x.quad - i64::from(min[0])) * detail;
        let held = [U::<S>::splat(simd, 0); 8];
        let mut window = Self { simd, values, stride: stride as u32, first: first as u32, side: 0, held };
        if lanes::<S>() == MOST_LANES {
            let [column, row] = [x, z].map(|span| i64::from(span.quads[0]) * detail);
            let corner = (first + row * stride as i64 + column) as usize;
            match i64::from((x.quads[1] - x.quads[0]).max(z.quads[1] - z.quads[0])) * detail {
                ..8 => window.hold::<8>(corner, column, row),
                8..16 => window.hold::<16>(corner, column, row),
                _ => {}
            }
        }
        window
    }

    #[inline(always)]
    fn hold<const SIDE: usize>(&mut self, corner: usize, column: i64, row: i64) {
        let mut square = [[0u16; SIDE]; SIDE];
        for (z, held) in square.iter_mut().enumerate() {
            let rest = self.values.get(corner + z * self.stride as usize..).unwrap_or_default();
            // The same copy twice: the first has a fixed length, and becomes one load.
            match rest.first_chunk::<SIDE>() {
                Some(row) => held.iter_mut().zip(row).for_each(|(held, &value)| *held = value.into()),
                None => held.iter_mut().zip(rest).for_each(|(held, &value)| *held = value.into()),
            }
        }
        for (held, samples) in self.held.iter_mut().zip(square.as_flattened().chunks_exact(2 * lanes::<S>()))
        {
            *held = S::u16s::from_slice(self.simd, samples).bitcast();
        }
        (self.side, self.stride, self.first) = (SIDE, SIDE as u32, -(row * SIDE as i64 + column) as u32);
    }

    /// The samples at (0, 0), (1, 0), (0, 1) and (1, 1) from a column and row, which are counted from the block's
    /// first quad. A lane outside the window gets some other sample.
    #[inline(always)]
    pub(super) fn corners(&self, column: U<S>, row: U<S>) -> [F<S>; 4] {
        let index = row * self.stride + column + self.first;
        let [near, far] = if lanes::<S>() == MOST_LANES && self.side == 8 {
            let bytes = pair_bytes::<S>(index);
            [self.permute(0, bytes), self.permute(0, bytes + 0x1010_1010)]
        } else if lanes::<S>() == MOST_LANES && self.side == 16 {
            [self.permute_wide(index), self.permute_wide(index + 16)]
        } else {
            let (bytes, stride) = (bytemuck::cast_slice(self.values), self.stride as usize);
            if size_of::<T>() == 1 {
                // The far row is read from two bytes before, so that the last quad's read ends with the slice.
                let (near, far) =
                    (gather(self.simd, bytes, index), gather(self.simd, &bytes[stride - 2..], index));
                let (a, b, c, d) = (near & 255, (near >> 8) & 255, (far >> 16) & 255, far >> 24);
                return [float::<S>(a), float::<S>(b), float::<S>(c), float::<S>(d)];
            }
            [gather(self.simd, bytes, index + index), gather(self.simd, &bytes[2 * stride..], index + index)]
        };
        let ([a, b], [c, d]) = (halves::<S>(near), halves::<S>(far));
        [a, b, c, d]
    }

    /// Picks bytes from one quarter of `held`.
    #[inline(always)]
    fn permute(&self, quarter: usize, bytes: U<S>) -> U<S> {
        self.held[2 * quarter].concat_swizzle_dyn(self.held[2 * quarter + 1], bytes.bitcast::<S::u8s>())
    }

    #[inline(always)]
    fn permute_wide(&self, index: U<S>) -> U<S> {
        let (bytes, even) = (pair_bytes::<S>(index & 63), (index & 64).simd_eq(0));
        let low = even.select(self.permute(0, bytes), self.permute(1, bytes));
        (index & 128).simd_eq(0).select(low, even.select(self.permute(2, bytes), self.permute(3, bytes)))
    }
}

/// The indices of the four bytes of a 16-bit sample and the next.
#[inline(always)]
fn pair_bytes<S: Simd>(index: U<S>) -> U<S> {
    index * 0x0202_0202 + 0x0302_0100
}
