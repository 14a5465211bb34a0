//! A plant's rotation and scale.

use super::arch::Ahead;
use super::column::Column;
use super::list::List;
use super::math::{F, U, at_most_one, atan_from, float, half_turn, halves, random, sin_cos, splat};
use crate::lattice::{BlockHash, Purpose};
use crate::{Placement, Scale, YawFrom};
use fearless_simd::prelude::*;

/// The length that quaternions are computed at. It rounds to 32767, and the polynomials' error cannot carry a
/// part beyond that.
pub(super) const SNORM: f32 = 32766.6;

/// The least normal half float.
const LEAST_SCALE: f32 = 1.0 / 16384.0;

/// The rotations of a block's plants. At first, x and z hold the ground's gradient.
#[derive(Default)]
pub(super) struct Quaternions {
    pub(super) x: Column<f32>,
    y: Column<f32>,
    pub(super) z: Column<f32>,
    w: Column<f32>,
}

impl Quaternions {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> [F<S>; 4] {
        [self.x.load(simd, at), self.y.load(simd, at), self.z.load(simd, at), self.w.load(simd, at)]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, [x, y, z, w]: [F<S>; 4]) {
        self.x.store::<S>(at, x);
        self.y.store::<S>(at, y);
        self.z.store::<S>(at, z);
        self.w.store::<S>(at, w);
    }

    /// The square of the gradient's length.
    #[inline(always)]
    fn steepness<S: Simd>(&self, simd: S, at: usize) -> F<S> {
        let (along_x, along_z) = (self.x.load(simd, at), self.z.load(simd, at));
        along_x * along_x + along_z * along_z
    }

    /// Replaces the gradient with a turn about the level axis across it, which `across` scales.
    #[inline(always)]
    fn lean<S: Simd>(&mut self, simd: S, at: usize, across: F<S>, w: F<S>) {
        let (along_x, along_z) = (self.x.load(simd, at), self.z.load(simd, at));
        self.x.store::<S>(at, -along_z * across);
        self.z.store::<S>(at, along_x * across);
        self.w.store::<S>(at, w);
    }
}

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

    /// Replaces the gradient of the ground under each plant with the x, z and w of its turn from the vertical towards the
    /// normal. That is a quaternion of length [`SNORM`] whose axis is level. `spare` is scratch memory.
    #[inline(always)]
    pub(super) fn lean<S: Simd>(
        &self,
        simd: S,
        list: &List,
        turn: &mut Quaternions,
        spare: &mut [Column<f32>; 3],
        ahead: Ahead,
    ) {
        if self.align == 0.0 {
            for at in list.vectors::<S>() {
                ahead.fetch::<S>(at, 1);
                turn.lean(simd, at, splat(simd, 0.0), splat(simd, SNORM));
            }
        } else if self.align == 1.0 {
            // The half-way quaternion between two directions needs no angle.
            for at in list.vectors::<S>() {
                ahead.fetch::<S>(at, 1);
                let normal = (turn.steepness(simd, at) + 1.0).sqrt();
                let w = normal + 1.0;
                spare[0].store::<S>(at, w);
                spare[1].store::<S>(at, (normal * w).sqrt());
            }
            for at in list.vectors::<S>() {
                let to_length =
                    splat(simd, SNORM * std::f32::consts::FRAC_1_SQRT_2) / spare[1].load(simd, at);
                turn.lean(simd, at, to_length, spare[0].load(simd, at) * to_length);
            }
        } else {
            let [gradients, angles, _] = spare;
            for at in list.vectors::<S>() {
                ahead.fetch::<S>(at, 1);
                let gradient = turn.steepness(simd, at).sqrt().max(1e-12);
                gradients.store::<S>(at, gradient);
                angles.store::<S>(at, at_most_one::<S>(gradient));
            }
            for at in list.vectors::<S>() {
                let angle = atan_from::<S>(gradients.load(simd, at), angles.load(simd, at));
                angles.store::<S>(at, angle * (self.align / 2.0));
            }
            for at in list.vectors::<S>() {
                let [sin, cos] = sin_cos::<S>(angles.load(simd, at));
                turn.lean(simd, at, sin * SNORM / gradients.load(simd, at), cos * SNORM);
            }
        }
    }

    /// Turns each leaning plant about its axis. A random yaw comes from the top 14 of its `bits`.
    #[inline(always)]
    pub(super) fn yaw<S: Simd>(
        &self,
        simd: S,
        list: &List,
        bits: &Column<u32>,
        heading: &[Column<f32>; 2],
        turn: &mut Quaternions,
        ahead: Ahead,
    ) {
        for at in list.vectors::<S>() {
            ahead.fetch::<S>(at, 2);
            if !self.random_yaw && !self.has_heading {
                turn.y.store::<S>(at, splat(simd, 0.0));
                continue;
            }
            let [sin, cos] = match self.has_heading {
                true => [heading[0].load(simd, at), heading[1].load(simd, at)],
                false => half_turn::<S>(float::<S>(bits.load(simd, at) >> 18), 16384.0),
            };
            let [x, _, z, w] = turn.load(simd, at);
            turn.store::<S>(at, [x * cos - z * sin, w * sin, z * cos + x * sin, w * cos]);
        }
    }

    /// Tilts each plant at random. `spare` is scratch memory.
    #[inline(always)]
    pub(super) fn tilt<S: Simd>(
        &self,
        simd: S,
        list: &List,
        hash: BlockHash,
        turn: &mut Quaternions,
        spare: &mut [Column<f32>; 3],
    ) {
        if self.half_tilt == 0.0 {
            return;
        }
        let [xs, zs, ws] = spare;
        for at in list.vectors::<S>() {
            let [angle, direction] =
                halves::<S>(random::<S>(list.load(simd, at).tag, hash.seed(Purpose::Tilt)));
            ws.store::<S>(at, angle * (self.half_tilt / 65536.0));
            zs.store::<S>(at, direction);
        }
        for at in list.vectors::<S>() {
            let [sin, cos] = half_turn::<S>(zs.load(simd, at), 65536.0);
            xs.store::<S>(at, sin);
            zs.store::<S>(at, cos);
        }
        for at in list.vectors::<S>() {
            let [sin, cos] = sin_cos::<S>(ws.load(simd, at));
            let (s, c) = (xs.load(simd, at), zs.load(simd, at));
            let sin = sin / (s * s + c * c);
            xs.store::<S>(at, (c * c - s * s) * sin);
            zs.store::<S>(at, (s + s) * c * sin);
            ws.store::<S>(at, cos);
        }
        for at in list.vectors::<S>() {
            let [x, y, z, w] = turn.load(simd, at);
            let (tilt_x, tilt_z, tilt_w) = (xs.load(simd, at), zs.load(simd, at), ws.load(simd, at));
            turn.x.store::<S>(at, x * tilt_w + w * tilt_x + y * tilt_z);
            turn.y.store::<S>(at, y * tilt_w + z * tilt_x - x * tilt_z);
            turn.z.store::<S>(at, z * tilt_w + w * tilt_z - y * tilt_x);
            turn.w.store::<S>(at, w * tilt_w - x * tilt_x - z * tilt_z);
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
