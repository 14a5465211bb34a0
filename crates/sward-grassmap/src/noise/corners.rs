//! The noise at the four corners of single squares, with one square in each lane of a vector.
//!
//! A corner is smoothed from 4 × 4 cells. The far corners' cells lie at most two beyond the near ones', so a square needs
//! at most 6 × 6, and seldom more than 5 × 5.

use fearless_simd::prelude::*;

use super::{FRACTION, GOLDEN_PRIME, MIXERS, NoiseField, Octave, Place};

/// The most squares in one call. No vector has more lanes.
pub(crate) const PLACES: usize = 16;
const CELLS: usize = 6;

type U<S> = <S as Simd>::u32s;
type I<S> = <S as Simd>::i32s;

impl NoiseField {
    /// Multiplies the working values around each place, which is the layer sample at a square's (0, 0). They are listed
    /// corner by corner, with room for [`PLACES`] of each.
    #[inline(always)]
    pub fn apply_to_corners<S: Simd>(&self, simd: S, values: &mut [u16], places: &[[i32; 2]]) {
        let lanes = U::<S>::LEN;
        let mut wide_sums = [[0; PLACES]; 4];
        for (vector, places) in places.chunks(lanes).enumerate() {
            let mut sums = [I::<S>::splat(simd, 0); 4];
            for octave in &self.octaves {
                add_octave(simd, octave, places, &mut sums);
            }
            for (sums, wide_sums) in sums.iter().zip(&mut wide_sums) {
                sums.store_slice(&mut wide_sums[vector * lanes..][..lanes]);
            }
        }
        let mut sums = [0; 4 * PLACES];
        for (sum, &wide) in sums.iter_mut().zip(wide_sums.as_flattened()) {
            *sum = wide as i16;
        }
        self.apply(values, &mut sums);
    }
}

#[inline(always)]
fn add_octave<S: Simd>(simd: S, octave: &Octave, places: &[[i32; 2]], sums: &mut [I<S>; 4]) {
    let x = Side::new(simd, octave, 0, places, 256);
    let z = Side::new(simd, octave, 1, places, octave.amplitude);
    let mut columns = [x.first; CELLS];
    for (column, key) in (0..).zip(&mut columns) {
        *key = fold::<S>((x.first + column) * GOLDEN_PRIME);
    }
    for row in 0..z.cells {
        // A second fold undoes the first, so this is the row's key, already folded.
        let row_key = mix::<S>(fold::<S>((z.first + row as u32) ^ octave.key));
        let mut smoothed = [I::<S>::splat(simd, 0); 2];
        for (column, key) in columns.iter().enumerate().take(x.cells) {
            // The cell's value is in the upper half, which the last step of `scramble` would leave as it is.
            let cell = mix::<S>(row_key ^ *key);
            smoothed[0] += product_of_upper_halves::<S>(cell, x.weights[0][column]);
            smoothed[1] += product_of_upper_halves::<S>(cell, x.weights[1][column]);
        }
        for (corner, sum) in sums.iter_mut().enumerate() {
            // Two bits up, the upper half is the sum over 2¹⁴.
            let smoothed = (smoothed[corner % 2] << 2).bitcast();
            *sum += product_of_upper_halves::<S>(smoothed, z.weights[corner / 2][row]) >> 16;
        }
    }
}

/// The cells that a square is smoothed from, along one axis.
struct Side<S: Simd> {
    first: U<S>,
    /// How many of them any lane needs.
    cells: usize,
    /// For the near corners and the far ones, each cell's weight in the upper half of a lane.
    weights: [[U<S>; CELLS]; 2],
}

impl<S: Simd> Side<S> {
    /// `amplitude` scales the weights, and is in 256ths.
    #[inline(always)]
    fn new(simd: S, octave: &Octave, axis: usize, places: &[[i32; 2]], amplitude: u32) -> Self {
        let (mut cells, mut fractions) = ([0; PLACES], [0; PLACES]);
        for (i, place) in places.iter().enumerate().take(PLACES) {
            let Place { cell, fraction } = octave.locate(axis, place[axis]);
            (cells[i], fractions[i]) = (cell, fraction);
        }
        let near = U::<S>::from_slice(simd, &fractions[..U::<S>::LEN]);
        let far = near + octave.step[axis];
        let beyond = far >> FRACTION;

        let zero = U::<S>::splat(simd, 0);
        let mut weights = [[zero; CELLS]; 2];
        weights[0][..4].copy_from_slice(&spline::<S>(near, amplitude));
        let far_weights = spline::<S>(far & ((1 << FRACTION) - 1), amplitude);
        for shift in 0..=CELLS - 4 {
            let is_shifted = beyond.simd_eq(shift as u32);
            for tap in 0..4 {
                weights[1][shift + tap] |= is_shifted.select(far_weights[tap], zero);
            }
        }
        let first = U::<S>::from_slice(simd, &cells[..U::<S>::LEN]);
        Self { first, cells: (4 + beyond.reduce_max() as usize).min(CELLS), weights }
    }
}

/// The weights of [`super::spline`] times an amplitude, in the upper halves.
#[inline(always)]
fn spline<S: Simd>(fraction: U<S>, amplitude: u32) -> [U<S>; 4] {
    let t = fraction >> (FRACTION - 10);
    let rest = !t + 1025;
    let (square, cube) = (t * t, t * t * t);
    // A third of a number below 2¹⁵ is exactly this product.
    let first = (((rest * rest * rest) >> 17) * 21_846) >> 16;
    let last = ((cube >> 17) * 21_846) >> 16;
    let second = ((cube >> 1) + (2 << 30) / 3 - (square << 10)) >> 16;
    let mut weights = [first, second, !(first + second + last) + (1 << 14) + 1, last];
    for weight in &mut weights {
        *weight = ((*weight * amplitude) >> 8) << 16;
    }
    weights
}

/// The lower half of `weight` must be 0.
#[inline(always)]
fn product_of_upper_halves<S: Simd>(value: U<S>, weight: U<S>) -> I<S> {
    value.bitcast::<S::i16s>().pairwise_dot_product(weight.bitcast::<S::i16s>())
}

/// The first and the last step of [`super::scramble`]. It can be done to each of two values before their exclusive or.
#[inline(always)]
fn fold<S: Simd>(bits: U<S>) -> U<S> {
    bits ^ (bits >> 16)
}

/// The steps between those.
#[inline(always)]
fn mix<S: Simd>(bits: U<S>) -> U<S> {
    let bits = bits * MIXERS[0];
    (bits ^ (bits >> 13)) * MIXERS[1]
}
