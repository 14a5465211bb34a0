//! A plant's rotation and scale.

use super::arch::Ahead;
use super::math::{F, U, at_most_one, atan_from, float, half_turn, halves, random, sin_cos, splat};
use super::plants::Plants;
use crate::lattice::{BlockHash, Purpose};
use crate::{Placement, Scale, YawFrom};
use fearless_simd::prelude::*;

/// The length that quaternions are computed at. It rounds to 32767, and the polynomials' error cannot carry a
/// part beyond that.
pub(super) const SNORM: f32 = 32766.6;

/// The least normal half float.
const LEAST_SCALE: f32 = 1.0 / 16384.0;

#[derive(Clone, Copy)]
pub(super) struct Pose {
    align: f32,
    random_yaw: bool,
    /// Whether each plant has a [heading](super::heading).
    pub(super) has_heading: bool,
    /// Half of the greatest random tilt, in radians.
    half_tilt: f32,
    /// How many axes draw a scale of their own.
    scale_draws: u8,
    /// For each axis, the least scale and the width of its range.
    scale: [[f32; 2]; 3],
}

impl Pose {
    pub(super) fn new(placement: &Placement) -> Self {
        let settings = &placement.settings;
        Self {
            align: settings.align,
            random_yaw: settings.random_yaw,
            has_heading: settings.yaw.is_some() || !settings.random_yaw && settings.yaw_from != YawFrom::East,
            half_tilt: settings.random_tilt.to_radians() / 2.0,
            scale_draws: match settings.scale {
                Scale::Uniform(_) => 1,
                Scale::Upright { .. } => 2,
                Scale::Free { .. } => 3,
            },
            scale: placement.scale.map(|[least, most]| [least, most - least]),
        }
    }

    /// Turns each plant from the vertical towards the ground's normal.
    #[inline(always)]
    pub(super) fn lean<S: Simd>(&self, simd: S, run: &mut [Plants<S>], ahead: Ahead) {
        if self.align == 0.0 {
            for plants in &mut *run {
                ahead.fetch::<S>(plants.at, 1);
                plants.lean(splat(simd, 0.0), splat(simd, SNORM));
            }
        } else if self.align == 1.0 {
            // The half-way quaternion between two directions needs no angle.
            for plants in &mut *run {
                ahead.fetch::<S>(plants.at, 1);
                let normal = (plants.steepness() + 1.0).sqrt();
                let w = normal + 1.0;
                [plants.spare[0], plants.spare[1]] = [w, (normal * w).sqrt()];
            }
            for plants in &mut *run {
                let [w, length, _] = plants.spare;
                let to_length = splat(simd, SNORM * std::f32::consts::FRAC_1_SQRT_2) / length;
                plants.lean(to_length, w * to_length);
            }
        } else {
            for plants in &mut *run {
                ahead.fetch::<S>(plants.at, 1);
                let gradient = plants.steepness().sqrt().max(1e-12);
                [plants.spare[0], plants.spare[1]] = [gradient, at_most_one::<S>(gradient)];
            }
            for plants in &mut *run {
                let [gradient, small, _] = plants.spare;
                plants.spare[1] = atan_from::<S>(gradient, small) * (self.align / 2.0);
            }
            for plants in &mut *run {
                let [gradient, half_angle, _] = plants.spare;
                let [sin, cos] = sin_cos::<S>(half_angle);
                plants.lean(sin * SNORM / gradient, cos * SNORM);
            }
        }
    }

    /// Turns each leaning plant about its axis. A random yaw comes from the top 14 of its bits.
    #[inline(always)]
    pub(super) fn yaw<S: Simd>(&self, simd: S, run: &mut [Plants<S>], ahead: Ahead) {
        for plants in run {
            ahead.fetch::<S>(plants.at, 2);
            if !self.random_yaw && !self.has_heading {
                plants.turn[1] = splat(simd, 0.0);
                continue;
            }
            let [sin, cos] = match self.has_heading {
                true => plants.heading,
                false => half_turn::<S>(float::<S>(plants.bits >> 18), 16384.0),
            };
            let [x, _, z, w] = plants.turn;
            plants.turn = [x * cos - z * sin, w * sin, z * cos + x * sin, w * cos];
        }
    }

    /// Tilts each plant at random.
    #[inline(always)]
    pub(super) fn tilt<S: Simd>(&self, run: &mut [Plants<S>], hash: BlockHash) {
        if self.half_tilt == 0.0 {
            return;
        }
        let seed = hash.seed(Purpose::Tilt);
        for plants in &mut *run {
            let [angle, direction] = halves::<S>(random::<S>(plants.tag, seed));
            [plants.spare[1], plants.spare[2]] = [direction, angle * (self.half_tilt / 65536.0)];
        }
        for plants in &mut *run {
            [plants.spare[0], plants.spare[1]] = half_turn::<S>(plants.spare[1], 65536.0);
        }
        for plants in &mut *run {
            let [s, c, half_angle] = plants.spare;
            let [sin, cos] = sin_cos::<S>(half_angle);
            let sin = sin / (s * s + c * c);
            plants.spare = [(c * c - s * s) * sin, (s + s) * c * sin, cos];
        }
        for plants in &mut *run {
            let ([x, y, z, w], [tilt_x, tilt_z, tilt_w]) = (plants.turn, plants.spare);
            plants.turn = [
                x * tilt_w + w * tilt_x + y * tilt_z,
                y * tilt_w + z * tilt_x - x * tilt_z,
                z * tilt_w + w * tilt_z - y * tilt_x,
                w * tilt_w - x * tilt_x - z * tilt_z,
            ];
        }
    }

    /// The scale of each axis as a half float. The first draw comes from bits 8..18 of `bits`.
    #[inline(always)]
    pub(super) fn scale<S: Simd>(
        &self,
        factor: Option<F<S>>,
        bits: U<S>,
        tag: U<S>,
        hash: BlockHash,
    ) -> [U<S>; 3] {
        let x = self.axis::<S>(0, float::<S>(bits & 0x3_ff00), 0x3_ff00 as f32, factor);
        if self.scale_draws == 1 {
            return [x; 3];
        }
        let [y, z] = halves::<S>(random::<S>(tag, hash.seed(Purpose::Scale)));
        let z = if self.scale_draws == 2 { x } else { self.axis::<S>(2, z, 65535.0, factor) };
        [x, self.axis::<S>(1, y, 65535.0, factor), z]
    }

    #[inline(always)]
    fn axis<S: Simd>(&self, k: usize, draw: F<S>, highest_draw: f32, factor: Option<F<S>>) -> U<S> {
        let [least, width] = self.scale[k];
        let mut scale = draw * (width / highest_draw) + least;
        if let Some(factor) = factor {
            scale = (scale * factor).max(LEAST_SCALE);
        }
        // A positive float in the half's normal range only needs its exponent rebased and its mantissa rounded.
        (scale.to_bits() - ((112 << 23) - (1 << 12))) >> 13
    }
}
