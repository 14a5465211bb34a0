//! The noise over whole rows of samples. Each row of a lattice is smoothed along x once, for all the rows near it.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x16, i32x8, u8x32};

use super::{GOLDEN_PRIME, NoiseField, OCTAVES, Octave, Place, scramble, spline};
use crate::cpu::is_zero;

/// Rows are padded to whole runs of so many samples, so that none ends in a scalar loop.
const RUN: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct NoiseScratch {
    sums: Vec<i16>,
    octaves: [LatticeRows; OCTAVES.len()],
}

impl NoiseField {
    /// Multiplies rows of `width` working values, the first of which is the layer sample `[left, top]`.
    #[inline(always)]
    pub fn apply_to_rows<S: Simd>(
        &self,
        simd: S,
        values: &mut [u16],
        [left, top]: [i32; 2],
        width: usize,
        scratch: &mut NoiseScratch,
    ) {
        let NoiseScratch { sums, octaves } = scratch;
        let runs = width.div_ceil(RUN);
        // A row's padding runs into the next row, which is written after it.
        sums.resize(sums.len().max(values.len() + RUN), 0);
        for (octave, rows) in self.octaves.iter().zip(&mut *octaves) {
            rows.start(octave, left, runs);
        }
        for (index, row) in values.chunks_exact(width).enumerate() {
            if is_zero(bytemuck::cast_slice(row)) {
                continue;
            }
            let sums = sums[index * width..][..runs * RUN].as_chunks_mut().0;
            sums.fill([0; RUN]);
            for (octave, rows) in self.octaves.iter().zip(&mut *octaves) {
                rows.add(simd, octave, top + index as i32, sums);
            }
        }
        self.apply(values, sums);
    }
}

/// The last four rows of an octave's lattice, already smoothed along x.
#[derive(Clone, Debug, Default)]
struct LatticeRows {
    first_cell: u32,
    /// Two for each run.
    taps: Vec<[Taps; 2]>,
    values: Vec<[i16; RUN]>,
    /// Lattice row `z` is kept in slot `z % 4`.
    slots: [Slot; 4],
}

/// How eight samples are smoothed, each from four cells. Four samples lie within eight cells, which are 16 bytes, and
/// every processor shuffles those in one instruction.
#[derive(Clone, Debug, Default)]
struct Taps {
    /// Where the eight cells of each four samples start, counted from the row's first.
    windows: [u32; 2],
    /// For the first two cells of each sample and then for the last two: their bytes in its window, and their weights.
    bytes: [[[u8; 4]; 8]; 2],
    weights: [[[i16; 2]; 8]; 2],
}

#[derive(Clone, Debug, Default)]
struct Slot {
    /// The lattice row that it holds, if any.
    row: Option<u32>,
    smoothed: Vec<[i16; RUN]>,
}

impl LatticeRows {
    fn start(&mut self, octave: &Octave, first: i32, runs: usize) {
        self.first_cell = octave.locate(0, first).cell;
        self.taps.resize_with(runs, Default::default);
        for (x, taps) in (first..).step_by(8).zip(self.taps.as_flattened_mut()) {
            taps.set(octave, x, self.first_cell);
        }
        let cells = self.taps.last().map_or(0, |[_, taps]| taps.windows[1] as usize + 8);
        self.values.resize(cells.div_ceil(RUN), [0; RUN]);
        for slot in &mut self.slots {
            slot.row = None;
            slot.smoothed.resize(runs, [0; RUN]);
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, octave: &Octave, z: i32, sums: &mut [[i16; RUN]]) {
        let Place { cell, fraction } = octave.locate(1, z);
        let mut weights = [0; 4];
        for (tap, weight) in (0..).zip(spline(fraction)) {
            let row = cell.wrapping_add(tap);
            if self.slots[row as usize % 4].row.replace(row) != Some(row) {
                self.smooth(simd, octave, row);
            }
            weights[row as usize % 4] = ((weight * octave.amplitude) >> 8) as i16;
        }
        let row = |slot: usize| &self.slots[slot].smoothed[..sums.len()];
        let rows = [row(0), row(1), row(2), row(3)];
        for (run, sums) in sums.iter_mut().enumerate() {
            let mut sum = i16x16::from_slice(simd, sums);
            for slot in 0..4 {
                let mut terms = rows[slot][run];
                for term in &mut terms {
                    *term = (i32::from(*term).wrapping_mul(i32::from(weights[slot])) >> 16) as i16;
                }
                sum += i16x16::from_slice(simd, &terms);
            }
            sum.store_slice(sums);
        }
    }

    #[inline(always)]
    fn smooth<S: Simd>(&mut self, simd: S, octave: &Octave, row: u32) {
        let row_key = scramble(octave.key ^ row);
        let values = self.values.as_flattened_mut();
        for (x, value) in values.iter_mut().enumerate() {
            let column = self.first_cell.wrapping_add(x as u32);
            *value = (scramble(row_key ^ column.wrapping_mul(GOLDEN_PRIME)) >> 16) as i16;
        }
        for (run, [left, right]) in self.slots[row as usize % 4].smoothed.iter_mut().zip(&self.taps) {
            left.smooth(simd, values).saturating_narrow(right.smooth(simd, values)).store_slice(run);
        }
    }
}

impl Taps {
    /// `first` is the first of the samples.
    fn set(&mut self, octave: &Octave, first: i32, first_cell: u32) {
        for i in 0..8 {
            let Place { cell, fraction } = octave.locate(0, first + i as i32);
            let cell = cell.wrapping_sub(first_cell);
            if i % 4 == 0 {
                self.windows[i / 4] = cell;
            }
            let offset = cell - self.windows[i / 4];
            debug_assert!(offset <= 4, "four samples span more than a window");
            let weights = spline(fraction);
            for pair in 0..2 {
                self.bytes[pair][i] = ((offset + 2 * pair as u32) * 0x0202_0202 + 0x0302_0100).to_le_bytes();
                self.weights[pair][i] = [weights[2 * pair] as i16, weights[2 * pair + 1] as i16];
            }
        }
    }

    #[inline(always)]
    fn smooth<S: Simd>(&self, simd: S, values: &[i16]) -> i32x8<S> {
        let left = i16x8::from_slice(simd, &values[self.windows[0] as usize..][..8]);
        let right = i16x8::from_slice(simd, &values[self.windows[1] as usize..][..8]);
        let mut sums = i32x8::splat(simd, 0);
        for pair in 0..2 {
            let bytes = u8x32::from_slice(simd, self.bytes[pair].as_flattened());
            let weights = i16x16::from_slice(simd, self.weights[pair].as_flattened());
            sums += left.combine(right).swizzle_dyn_within_blocks(bytes).pairwise_dot_product(weights);
        }
        sums >> 14
    }
}
