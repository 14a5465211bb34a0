//! Clumps: random values on a lattice, smoothed by a cubic B-spline, in two octaves.
//!
//! That spline is close to a Gaussian, so the result has no preferred direction and shows no grid, yet it
//! splits into a pass along x and a pass along z. `atlas.wgsl` repeats this arithmetic bit for bit.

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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NoiseField {
    pub strength: u16,
    pub octaves: Vec<Octave>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// Multiplies rows of `width` working values, the first of which is the layer sample `[left, top]`.
    pub fn apply(&self, values: &mut [u16], [left, top]: [i32; 2], width: usize, scratch: &mut NoiseScratch) {
        let NoiseScratch { sums, octaves } = scratch;
        // Whole vectors, so that no row ends in a scalar loop.
        let padded = width.next_multiple_of(16);
        for (octave, rows) in self.octaves.iter().zip(&mut *octaves) {
            rows.start(octave, left, padded);
        }
        for (z, row) in (top..).zip(values.chunks_exact_mut(width)) {
            sums.clear();
            sums.resize(padded, 0);
            for (octave, rows) in self.octaves.iter().zip(&mut *octaves) {
                rows.add(octave, z, sums);
            }
            for (value, &sum) in row.iter_mut().zip(&*sums) {
                *value = scaled(*value, factor(sum, self.strength));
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
    pub fn locate(&self, axis: usize, sample: i32) -> Place {
        let place = i64::from(sample) * i64::from(self.step[axis]) + i64::from(self.offset[axis]);
        Place { cell: (place >> FRACTION) as u32, fraction: place as u32 & ((1 << FRACTION) - 1) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NoiseScratch {
    sums: Vec<i16>,
    octaves: [LatticeRows; OCTAVES.len()],
}

/// The last four rows of an octave's lattice, already smoothed along x.
#[derive(Clone, Debug, Default)]
struct LatticeRows {
    first_cell: u32,
    /// One for each sample.
    taps: Vec<Taps>,
    values: Vec<i16>,
    /// Lattice row `z` is kept in slot `z % 4`.
    slots: [Slot; 4],
}

/// The four cells that one sample is smoothed from.
#[derive(Clone, Debug)]
struct Taps {
    /// The first of them, counted from the row's first cell.
    cell: u32,
    weights: [i16; 4],
}

#[derive(Clone, Debug, Default)]
struct Slot {
    /// The lattice row that it holds, if any.
    row: Option<u32>,
    smoothed: Vec<i16>,
}

impl LatticeRows {
    fn start(&mut self, octave: &Octave, first: i32, width: usize) {
        self.first_cell = octave.locate(0, first).cell;
        self.taps.clear();
        self.taps.extend((first..).take(width).map(|x| {
            let Place { cell, fraction } = octave.locate(0, x);
            Taps {
                cell: cell.wrapping_sub(self.first_cell),
                weights: spline(fraction).map(|weight| weight as i16),
            }
        }));
        self.values.resize(self.taps.last().map_or(0, |taps| taps.cell as usize + 4), 0);
        for slot in &mut self.slots {
            slot.row = None;
        }
    }

    fn add(&mut self, octave: &Octave, z: i32, sums: &mut [i16]) {
        let Place { cell, fraction } = octave.locate(1, z);
        let mut weights = [0; 4];
        for (tap, weight) in (0..).zip(spline(fraction)) {
            let row = cell.wrapping_add(tap);
            self.smooth(octave, row);
            weights[row as usize % 4] = ((weight * octave.amplitude) >> 8) as i16;
        }
        let rows = self.slots.each_ref().map(|slot| &slot.smoothed[..sums.len()]);
        for (x, sum) in sums.iter_mut().enumerate() {
            let term =
                |slot: usize| (i32::from(rows[slot][x]).wrapping_mul(i32::from(weights[slot])) >> 16) as i16;
            *sum =
                sum.wrapping_add(term(0)).wrapping_add(term(1)).wrapping_add(term(2)).wrapping_add(term(3));
        }
    }

    fn smooth(&mut self, octave: &Octave, row: u32) {
        let Slot { row: held, smoothed } = &mut self.slots[row as usize % 4];
        if held.replace(row) == Some(row) {
            return;
        }
        let row_key = scramble(octave.key ^ row);
        for (x, value) in self.values.iter_mut().enumerate() {
            let column = self.first_cell.wrapping_add(x as u32);
            *value = (scramble(row_key ^ column.wrapping_mul(GOLDEN_PRIME)) >> 16) as i16;
        }
        smoothed.clear();
        smoothed.extend(self.taps.iter().map(|Taps { cell, weights }| {
            let values = self.values[*cell as usize..][..4].iter().zip(weights);
            (values.map(|(&value, &weight)| i32::from(value) * i32::from(weight)).sum::<i32>() >> 14) as i16
        }));
    }
}

/// The cubic B-spline's four weights, which add up to 2¹⁴.
fn spline(fraction: u32) -> [u32; 4] {
    let t = fraction >> (FRACTION - 10);
    let rest = 1024 - t;
    let first = (rest * rest * rest / 6) >> 16;
    let second = ((2 << 30) / 3 + t * t * t / 2 - t * t * 1024) >> 16;
    let last = (t * t * t / 6) >> 16;
    [first, second, (1 << 14) - first - second - last, last]
}

/// What is left of the mask, out of 65,535. The sum's deviation is about 2,400, so a smoothstep over
/// ±4,096 leaves clumps and clearings with flat middles and soft rims.
#[inline]
fn factor(sum: i16, strength: u16) -> u16 {
    let t = (sum.clamp(-4096, 4095).wrapping_add(4096) as u16) << 3;
    let square = high_product(t, t);
    let half = (square >> 1).wrapping_mul(3).wrapping_sub(high_product(square, t));
    !high_product(half.saturating_add(half), strength)
}

/// `fmix32`, the finaliser of Austin Appleby's MurmurHash3.
#[inline]
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}
