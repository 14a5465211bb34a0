//! Hashing and trigonometry on vectors, from basic operations alone.

use fearless_simd::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

/// A native vector of `f32`.
pub(super) type F<S> = <S as Simd>::f32s;
/// A native vector of `u32`.
pub(super) type U<S> = <S as Simd>::u32s;
/// A native vector of conditions.
pub(super) type M<S> = <S as Simd>::mask32s;

/// No level has more lanes than this.
pub(super) const MOST_LANES: usize = 16;

#[inline(always)]
pub(super) fn lanes<S: Simd>() -> usize {
    U::<S>::LEN
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::<S>::splat(simd, value)
}

/// For values below 2³¹. Converting as signed is one instruction at every level.
#[inline(always)]
pub(super) fn float<S: Simd>(value: U<S>) -> F<S> {
    value.bitcast::<S::i32s>().to_float()
}

/// For values from 0 to 2³¹.
#[inline(always)]
pub(super) fn truncate<S: Simd>(value: F<S>) -> U<S> {
    value.to_int::<S::i32s>().bitcast()
}

/// The low and the high 16 bits.
#[inline(always)]
pub(super) fn halves<S: Simd>(value: U<S>) -> [F<S>; 2] {
    [float::<S>(value & 0xffff), float::<S>(value >> 16)]
}

/// 32 random bits for each candidate, from its tag and one of its block's seeds.
///
/// This is `lowbias32` from Chris Wellons's Hash Function Prospector, without its first xor-shift.
#[inline(always)]
pub(super) fn random<S: Simd>(tag: U<S>, seed: u32) -> U<S> {
    let mixed = (tag ^ seed) * 0x7feb_352d;
    let mixed = (mixed ^ (mixed >> 15)) * 0x846c_a68b;
    mixed ^ (mixed >> 16)
}

/// [`random`] for one candidate.
pub(super) fn random_one(tag: u32, seed: u32) -> u32 {
    let mixed = (tag ^ seed).wrapping_mul(0x7feb_352d);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x846c_a68b);
    mixed ^ (mixed >> 16)
}

/// Holds with a probability of `chance / certain`: never at 0, and always at `certain`.
#[inline(always)]
pub(super) fn draw<S: Simd>(tag: U<S>, seed: u32, chance: F<S>, certain: f32) -> M<S> {
    chance.simd_gt(float::<S>(random::<S>(tag, seed) >> 16) * (certain / 65536.0))
}

/// The sine and cosine of an angle within ±π/2, by minimax polynomials that are good to 7e-6.
#[inline(always)]
pub(super) fn sin_cos<S: Simd>(angle: F<S>) -> [F<S>; 2] {
    let square = angle * angle;
    let sin = ((square * -0.000_183_63 + 0.008_306_29) * square - 0.166_648_24) * square + 0.999_996_6;
    let cos = ((square * -0.001_271_2 + 0.041_487_7) * square - 0.499_912_5) * square + 0.999_993_3;
    [sin * angle, cos]
}

/// The sine and cosine of half of a random turn, from a draw below `draws`.
#[inline(always)]
pub(super) fn half_turn<S: Simd>(draw: F<S>, draws: f32) -> [F<S>; 2] {
    sin_cos::<S>(draw * (PI / draws) - FRAC_PI_2)
}

/// The arc tangent of a value that is not negative, by a minimax polynomial that is good to 2e-6.
#[inline(always)]
pub(super) fn atan<S: Simd>(value: F<S>) -> F<S> {
    atan_from::<S>(value, at_most_one::<S>(value))
}

/// The value or its reciprocal, whichever is less.
#[inline(always)]
pub(super) fn at_most_one<S: Simd>(value: F<S>) -> F<S> {
    value.min(1.0) / value.max(1.0)
}

/// The rest of [`atan`], once [`at_most_one`] has given `small`.
#[inline(always)]
pub(super) fn atan_from<S: Simd>(value: F<S>, small: F<S>) -> F<S> {
    let square = small * small;
    let high = (square * -0.011_721_2 + 0.052_653_32) * square - 0.116_432_87;
    let angle = (((high * square + 0.193_543_46) * square - 0.332_623_47) * square + 0.999_977_26) * small;
    value.simd_gt(1.0).select(-angle + FRAC_PI_2, angle)
}
