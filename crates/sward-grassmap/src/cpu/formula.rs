//! A mask's arithmetic, over any list of samples.
//!
//! Each stage is one plain loop, which the compiler vectorises for the SIMD level that it is inlined into.

use fearless_simd::Simd;

use crate::Mask;
use crate::fixed_point::scaled;
use crate::mask::{FULL, Term, UNIT};
use crate::noise::NoiseField;

/// The samples at which a mask is wanted.
pub(super) trait Samples {
    /// Writes a layer's weight at each.
    fn read_layer(&self, layer: usize, weights: &mut [u8]);

    /// Multiplies the working value at each by the noise there.
    fn apply_noise<S: Simd>(&mut self, simd: S, noise: &NoiseField, values: &mut [u16]);
}

/// Writes the mask at each sample to `out`. Until the last stage, that holds the layer that is being read. `sums` and
/// `values` are scratch memory, at least as long as it.
#[inline(always)]
pub(super) fn work_out<S: Simd>(
    simd: S,
    mask: &Mask,
    samples: &mut impl Samples,
    out: &mut [u8],
    sums: &mut [i32],
    values: &mut [u16],
) {
    let (sums, values) = (&mut sums[..out.len()], &mut values[..out.len()]);
    if mask.sums_in_bytes() {
        subtract_whole_layers(mask, samples, out, &mut bytemuck::cast_slice_mut(values)[..sums.len()]);
        let is_done = mask.times.is_empty() && mask.remap.is_none() && mask.noise.is_none();
        // No later stage makes anything of 0.
        if is_done || is_zero(out) {
            return;
        }
        for (value, &weight) in values.iter_mut().zip(&*out) {
            *value = u16::from(weight) << 8;
        }
    } else {
        add_up(mask, samples, out, sums, values);
    }

    for &layer in &mask.times {
        samples.read_layer(layer, out);
        for (value, &weight) in values.iter_mut().zip(&*out) {
            *value = scaled(*value, u16::from_le_bytes([weight; 2]));
        }
    }
    if let Some(remap) = mask.remap {
        for value in values.iter_mut() {
            *value = remap.apply(*value);
        }
    }
    if let Some(noise) = &mask.noise
        && !is_zero(bytemuck::cast_slice(values))
    {
        samples.apply_noise(simd, noise, values);
    }
    for (byte, &value) in out.iter_mut().zip(&*values) {
        *byte = (value.wrapping_add(128) >> 8) as u8;
    }
}

/// The sum of a mask that has at least one term. Most have two, so the first and the last have loops of their own.
#[inline(always)]
fn add_up(mask: &Mask, samples: &impl Samples, weights: &mut [u8], sums: &mut [i32], values: &mut [u16]) {
    let add = |sum: i32, weight: u8, factor: i32| sum.wrapping_add(i32::from(weight).wrapping_mul(factor));
    let Some((last, others)) = mask.terms.split_last() else { return };
    match others.first() {
        Some(&Term { layer, factor }) => {
            samples.read_layer(layer, weights);
            for (sum, &weight) in sums.iter_mut().zip(&*weights) {
                *sum = add(mask.start, weight, factor);
            }
        }
        None => sums.fill(mask.start),
    }
    for &Term { layer, factor } in others.iter().skip(1) {
        samples.read_layer(layer, weights);
        for (sum, &weight) in sums.iter_mut().zip(&*weights) {
            *sum = add(*sum, weight, factor);
        }
    }
    samples.read_layer(last.layer, weights);
    for ((value, &sum), &weight) in values.iter_mut().zip(&*sums).zip(&*weights) {
        *value = (add(sum, weight, last.factor) >> 4).clamp(0, FULL.into()) as u16;
    }
}

/// The sum of a mask that [`Mask::sums_in_bytes`]. A single layer is just a copy.
#[inline(always)]
fn subtract_whole_layers(mask: &Mask, samples: &impl Samples, out: &mut [u8], weights: &mut [u8]) {
    match mask.terms.first() {
        Some(&Term { layer, factor: UNIT }) => samples.read_layer(layer, out),
        _ => out.fill((mask.start / UNIT) as u8),
    }
    for &Term { layer, factor } in &mask.terms {
        if factor < 0 {
            samples.read_layer(layer, weights);
            for (left, &weight) in out.iter_mut().zip(&*weights) {
                *left = left.saturating_sub(weight);
            }
        }
    }
}

/// It stops at the first run of bytes that is not.
#[inline(always)]
pub(crate) fn is_zero(bytes: &[u8]) -> bool {
    let (runs, rest) = bytes.as_chunks::<32>();
    for run in runs {
        if *run != [0; 32] {
            return false;
        }
    }
    rest.iter().all(|&byte| byte == 0)
}
