//! Clumps: random values on a lattice, smoothed by a cubic B-spline, in two octaves.
//!
//! That spline is close to a Gaussian, so the result has no preferred direction and shows no grid, yet it
//! splits into a pass along x and a pass along z. `atlas.wgsl` repeats this arithmetic bit for bit.

mod corners;
mod rows;

pub(crate) use corners::PLACES;
pub(crate) use rows::NoiseScratch;

use serde::{Deserialize, Serialize};
use sward_terrain::Layout;

use crate::MaskError;
use crate::fixed_point::{high_product, scaled};

/// Bits below the point in a lattice coordinate.
const FRACTION: u32 = 20;
/// The smoothed lattice crosses its mean about this many cells apart.
const CELLS_PER_CLUMP: f64 = 2.5;
/// Frequency and amplitude in 256ths. The ratio is not whole, so the two lattices never line up.
const OCTAVES: [(f64, u32); 2] = [(1.0, 256), (2.37, 96)];
const MAX_SIZE: f32 = 1e6;
/// 2³² over the golden ratio, the multiplier of Fibonacci hashing.
const GOLDEN: u32 = 0x9e37_79b9;
/// The greatest prime below [`GOLDEN`].
const GOLDEN_PRIME: u32 = 0x9e37_79b1;
/// The multipliers of [`scramble`].
const MIXERS: [u32; 2] = [0x85eb_ca6b, 0xc2b2_ae35];

/// Clumps and clearings that multiply a mask. They are anchored to the terrain's sample (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Noise {
    /// Metres across a typical clump; at least two layer samples.
    pub size: f32,
    /// How much of the mask a clearing takes away, 0 to 1. On average it takes half of that.
    pub strength: f32,
}

impl Noise {
    /// Clumps of about `size` metres.
    pub fn new(size: f32, strength: f32) -> Self {
        Self { size, strength }
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct NoiseField {
    pub strength: u16,
    pub octaves: Vec<Octave>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Octave {
    pub key: u32,
    pub amplitude: u32,
    /// Cells for each layer sample; at most 1.25, so that a component's span fits 32 bits.
    pub step: [u32; 2],
    offset: [u32; 2],
}

impl NoiseField {
    pub fn new(noise: Noise, layout: &Layout, seed: u64, name: &str) -> Result<Self, MaskError> {
        let Noise { size, strength } = noise;
        let spacing = layout.settings().spacing.map(|metres| metres / f64::from(layout.settings().detail));
        let least = (2.0 * spacing[0].max(spacing[1])) as f32;
        if !(least..=MAX_SIZE).contains(&size) {
            let rule = format!("it must be from {least} m, which is two layer samples, to {MAX_SIZE} m");
            return Err(MaskError::invalid("noise", format_args!("size = {size:?}"), rule));
        }
        if !(0.0..=1.0).contains(&strength) {
            return Err(MaskError::invalid(
                "noise",
                format_args!("strength = {strength:?}"),
                "it must be from 0 to 1",
            ));
        }

        let bytes = seed.to_le_bytes().into_iter().chain(name.bytes());
        let key = bytes.fold(GOLDEN, |key, byte| scramble(key ^ u32::from(byte)));
        let octaves = (0..).zip(OCTAVES).filter_map(|(index, (frequency, amplitude))| {
            let cells = spacing.map(|metres| metres * CELLS_PER_CLUMP * frequency / f64::from(size));
            let key = scramble(key ^ index);
            // Detail finer than the samples would only add speckle.
            (index == 0 || cells[0].max(cells[1]) <= 1.0).then(|| Octave {
                key,
                amplitude,
                step: cells.map(|cells| ((cells * f64::from(1 << FRACTION)).round() as u32).max(1)),
                offset: [1, 2].map(|axis| scramble(key ^ axis) >> (32 - FRACTION)),
            })
        });
        Ok(Self { strength: (strength * 65535.0).round() as u16, octaves: octaves.collect() })
    }

    /// Multiplies working values by the noise, given the sum of the octaves at each. That has a deviation of about 2,400,
    /// so a smoothstep over ±4,096 leaves clumps and clearings with flat middles and soft rims.
    ///
    /// Each product has a loop of its own, since the compiler widens a product of products to 32 bits.
    #[inline(always)]
    fn apply(&self, values: &mut [u16], sums: &mut [i16]) {
        let steps: &mut [u16] = bytemuck::cast_slice_mut(&mut sums[..values.len()]);
        let mut squares = [0; 256];
        for (values, steps) in values.chunks_mut(squares.len()).zip(steps.chunks_mut(256)) {
            for (t, square) in steps.iter_mut().zip(&mut squares) {
                *t = ((*t as i16).saturating_add(4096).max(0) as u16).min(8191) << 3;
                *square = high_product(*t, *t);
            }
            for (step, &square) in steps.iter_mut().zip(&squares) {
                let half = (square >> 1).wrapping_mul(3).wrapping_sub(high_product(square, *step));
                *step = half.saturating_add(half);
            }
            for step in steps.iter_mut() {
                *step = !high_product(*step, self.strength);
            }
            for (value, &left) in values.iter_mut().zip(&*steps) {
                *value = scaled(*value, left);
            }
        }
    }
}

/// Where a layer sample lies along one axis of an octave's lattice.
pub(crate) struct Place {
    pub cell: u32,
    /// How far through the cell, in [`FRACTION`] bits.
    pub fraction: u32,
}

impl Octave {
    #[inline(always)]
    pub fn locate(&self, axis: usize, sample: i32) -> Place {
        let place = i64::from(sample) * i64::from(self.step[axis]) + i64::from(self.offset[axis]);
        Place { cell: (place >> FRACTION) as u32, fraction: place as u32 & ((1 << FRACTION) - 1) }
    }
}

/// The cubic B-spline's four weights, which add up to 2¹⁴.
#[inline(always)]
fn spline(fraction: u32) -> [u32; 4] {
    let t = fraction >> (FRACTION - 10);
    let rest = 1024 - t;
    let first = (rest * rest * rest / 6) >> 16;
    let second = ((2 << 30) / 3 + t * t * t / 2 - t * t * 1024) >> 16;
    let last = (t * t * t / 6) >> 16;
    [first, second, (1 << 14) - first - second - last, last]
}

/// `fmix32`, the finaliser of Austin Appleby's MurmurHash3.
#[inline(always)]
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(MIXERS[0]);
    bits = (bits ^ bits >> 13).wrapping_mul(MIXERS[1]);
    bits ^ bits >> 16
}
