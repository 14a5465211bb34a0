//! A plant's rotation and scale.

use super::math::{F, U, atan, float, half_turn, halves, random, sin_cos, splat};
use super::surface::Footing;
use crate::lattice::{BlockHash, Purpose};
use crate::{Placement, Scale};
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
            half_tilt: settings.random_tilt.to_radians() / 2.0,
            scale_draws: match settings.scale {
                Scale::Uniform(_) => 1,
                Scale::Upright { .. } => 2,
                Scale::Free { .. } => 3,
            },
            scale: placement.scale.map(|[least, most]| [least, most - least]),
        }
    }

    /// A quaternion of length [`SNORM`] that tilts the plant, turns it about its axis and leans it with the ground.
    /// The yaw comes from the top 14 of `bits`.
    #[inline(always)]
    pub(super) fn rotation<S: Simd>(
        &self,
        simd: S,
        footing: &Footing<S>,
        bits: U<S>,
        tag: U<S>,
        hash: BlockHash,
    ) -> [F<S>; 4] {
        let [x, z, w] = self.lean(simd, footing);
        let [x, y, z, w] = if self.random_yaw {
            let [sin, cos] = half_turn::<S>(float::<S>(bits >> 18), 16384.0);
            [x * cos - z * sin, w * sin, z * cos + x * sin, w * cos]
        } else {
            [x, splat(simd, 0.0), z, w]
        };
        if self.half_tilt == 0.0 {
            return [x, y, z, w];
        }
        let [angle, direction] = halves::<S>(random::<S>(tag, hash.seed(Purpose::Tilt)));
        let [sin, tilt_w] = sin_cos::<S>(angle * (self.half_tilt / 65536.0));
        let [s, c] = half_turn::<S>(direction, 65536.0);
        let sin = sin / (s * s + c * c);
        let (tilt_x, tilt_z) = ((c * c - s * s) * sin, (s + s) * c * sin);
        [
            x * tilt_w + w * tilt_x + y * tilt_z,
            y * tilt_w + z * tilt_x - x * tilt_z,
            z * tilt_w + w * tilt_z - y * tilt_x,
            w * tilt_w - x * tilt_x - z * tilt_z,
        ]
    }

    /// The x, z and w of the turn from the vertical towards the ground's normal. Its axis is level.
    #[inline(always)]
    fn lean<S: Simd>(&self, simd: S, footing: &Footing<S>) -> [F<S>; 3] {
        let [along_x, along_z] = footing.gradient;
        let (across, w) = if self.align == 1.0 {
            // The half-way quaternion between two directions needs no angle.
            let normal = (footing.steepness + 1.0).sqrt();
            let w = normal + 1.0;
            let to_length = splat(simd, SNORM * std::f32::consts::FRAC_1_SQRT_2) / (normal * w).sqrt();
            (to_length, w * to_length)
        } else if self.align == 0.0 {
            (splat(simd, 0.0), splat(simd, SNORM))
        } else {
            let gradient = footing.steepness.sqrt().max(1e-12);
            let [sin, cos] = sin_cos::<S>(atan::<S>(gradient) * (self.align / 2.0));
            (sin * SNORM / gradient, cos * SNORM)
        };
        [-along_z * across, along_x * across, w]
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
