//! Reads the four samples around each candidate from a slice.
//!
//! Dense plants need few samples: a block of 10 to the m² lies on 7 × 7. Such a window fits in registers, and permuting
//! those is several times as fast as gathering from memory.

use super::Block;
use super::arch::{gather, has_byte_shuffle};
use super::corners::Corners;
use super::list::List;
use super::math::{MOST_LANES, U, lanes, truncate};
use crate::axes::both;
use crate::ground::Samples;
use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

/// Stores the corners of a list's candidates. A spare lane gets some other samples.
#[inline(always)]
pub(super) fn read<S: Simd, T: Pod + Into<u16>>(
    simd: S,
    samples: Samples<'_, T>,
    block: &Block,
    list: &List,
    corners: &mut Corners,
) {
    let Samples { values, stride, detail, min } = samples;
    debug_assert!(stride >= 2 && values.len() >= 2 * stride, "the samples do not span a quad");
    let start = both(|k| (block.spans[k].quad - i64::from(min[k])) * i64::from(detail));
    let [x, z] = both(|k| block.spans[k].steps(detail));
    let side = (x[1] - x[0]).max(z[1] - z[0]) + 1;
    let window = &values[((start[1] + z[0]) * stride as i64 + start[0] + x[0]) as usize..];
    let mut reader = Reader { simd, list, detail: detail as f32, first: [x[0] as u32, z[0] as u32], corners };

    if lanes::<S>() == MOST_LANES && side <= 8 {
        let held = Words::new::<8, T>(simd, window, stride);
        reader.each(
            8,
            #[inline(always)]
            |index| {
                let bytes = pair_bytes::<S>(index);
                [held.permute(0, bytes), held.permute(0, bytes + 0x1010_1010)]
            },
        );
    } else if lanes::<S>() == MOST_LANES && side <= 16 {
        let held = Words::new::<16, T>(simd, window, stride);
        reader.each(
            16,
            #[inline(always)]
            |index| [held.permute_wide(index), held.permute_wide(index + 16)],
        );
    } else if lanes::<S>() < MOST_LANES && side <= 4 && has_byte_shuffle(simd) {
        reader.shuffle::<4, T>(window, stride);
    } else if lanes::<S>() < MOST_LANES && side <= 8 && has_byte_shuffle(simd) {
        reader.shuffle::<8, T>(window, stride);
    } else {
        let bytes: &[u8] = bytemuck::cast_slice(window);
        reader.each(
            stride as u32,
            #[inline(always)]
            |index| {
                if size_of::<T>() == 2 {
                    return [
                        gather(simd, bytes, index + index),
                        gather(simd, &bytes[2 * stride..], index + index),
                    ];
                }
                // The far row is read from two bytes before, so that the last quad's read ends with the slice.
                let (near, far) = (gather(simd, bytes, index), gather(simd, &bytes[stride - 2..], index));
                [(near & 255) | ((near & 0xff00) << 8), ((far >> 16) & 255) | ((far >> 24) << 16)]
            },
        );
    }
}

struct Reader<'a, S: Simd> {
    simd: S,
    list: &'a List,
    detail: f32,
    /// The column and row at which the window starts, counted from the block's first quad.
    first: [u32; 2],
    corners: &'a mut Corners,
}

impl<S: Simd> Reader<'_, S> {
    #[inline(always)]
    fn shuffle<const SIDE: usize, T: Copy + Into<u16>>(&mut self, window: &[T], stride: usize) {
        let square = square::<SIDE, T>(window, stride);
        let (low, high) = (Plane::new(self.simd, &square, 0), Plane::new(self.simd, &square, 8));
        // The bytes of a lane name its samples at (0, 0), (0, 1), (1, 0) and (1, 1).
        let steps = u32::from_le_bytes([0, SIDE as u8, 1, SIDE as u8 + 1]);
        self.each(
            SIDE as u32,
            #[inline(always)]
            |index| {
                let bytes = (index * 0x0101_0101 + steps).bitcast();
                let low = low.look_up(bytes);
                let mut pairs = [low & 0x00ff_00ff, (low >> 8) & 0x00ff_00ff];
                if size_of::<T>() == 2 {
                    let high = high.look_up(bytes);
                    pairs = [pairs[0] | ((high << 8) & 0xff00_ff00), pairs[1] | (high & 0xff00_ff00)];
                }
                pairs
            },
        );
    }

    /// `pairs` gives the near and the far pair of samples from an index in a window whose rows are `stride` apart.
    #[inline(always)]
    fn each(&mut self, stride: u32, pairs: impl Fn(U<S>) -> [U<S>; 2]) {
        let first = self.first[1].wrapping_mul(stride).wrapping_add(self.first[0]);
        for at in self.list.vectors::<S>() {
            let candidates = self.list.load(self.simd, at);
            let column = truncate::<S>(candidates.x * self.detail);
            let row = truncate::<S>(candidates.z * self.detail);
            self.corners.store::<S>(at, pairs(row * stride + column - first));
        }
    }
}

/// The first rows and columns of a window. What lies past the end of the samples is 0.
#[inline(always)]
fn square<const SIDE: usize, T: Copy + Into<u16>>(window: &[T], stride: usize) -> [[u16; SIDE]; SIDE] {
    let mut square = [[0u16; SIDE]; SIDE];
    for (z, held) in square.iter_mut().enumerate() {
        let rest = window.get(z * stride..).unwrap_or_default();
        // The same copy twice: the first has a fixed length, and becomes one load.
        match rest.first_chunk::<SIDE>() {
            Some(row) => held.iter_mut().zip(row).for_each(|(held, &value)| *held = value.into()),
            None => held.iter_mut().zip(rest).for_each(|(held, &value)| *held = value.into()),
        }
    }
    square
}

/// Up to 16 × 16 samples of 16 bits, in vectors of 16 lanes.
struct Words<S: Simd>([U<S>; 8]);

impl<S: Simd> Words<S> {
    #[inline(always)]
    fn new<const SIDE: usize, T: Copy + Into<u16>>(simd: S, window: &[T], stride: usize) -> Self {
        let square = square::<SIDE, T>(window, stride);
        let mut held = [U::<S>::splat(simd, 0); 8];
        for (held, samples) in held.iter_mut().zip(square.as_flattened().chunks_exact(2 * lanes::<S>())) {
            *held = S::u16s::from_slice(simd, samples).bitcast();
        }
        Self(held)
    }

    /// Picks bytes from one quarter.
    #[inline(always)]
    fn permute(&self, quarter: usize, bytes: U<S>) -> U<S> {
        self.0[2 * quarter].concat_swizzle_dyn(self.0[2 * quarter + 1], bytes.bitcast::<S::u8s>())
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

/// One byte of each of 4 × 4 or 8 × 8 samples. Narrower vectors shuffle only 16 bytes at a time, so each holds 16 samples.
struct Plane<S: Simd, const SIDE: usize>([S::u8s; 4]);

impl<S: Simd, const SIDE: usize> Plane<S, SIDE> {
    #[inline(always)]
    fn new(simd: S, square: &[[u16; SIDE]; SIDE], shift: u32) -> Self {
        let mut held = [S::u8s::splat(simd, 0); 4];
        for (held, samples) in held.iter_mut().zip(square.as_flattened().as_chunks::<16>().0) {
            let (first, last) =
                (u16x8::from_slice(simd, &samples[..8]), u16x8::from_slice(simd, &samples[8..]));
            let bytes: u8x16<S> = (first >> shift).narrow(last >> shift);
            *held = S::u8s::block_splat(bytes);
        }
        Self(held)
    }

    #[inline(always)]
    fn look_up(&self, indices: S::u8s) -> U<S> {
        if SIDE == 4 {
            return self.0[0].swizzle_dyn_within_blocks(indices & 15).bitcast();
        }
        let [first, second, third, fourth] = self.0;
        let within = indices & 15;
        let is_even = (indices & 16).simd_eq(0);
        let upper =
            is_even.select(first.swizzle_dyn_within_blocks(within), second.swizzle_dyn_within_blocks(within));
        let lower =
            is_even.select(third.swizzle_dyn_within_blocks(within), fourth.swizzle_dyn_within_blocks(within));
        (indices & 32).simd_eq(0).select(upper, lower).bitcast()
    }
}
