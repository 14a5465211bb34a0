//! The operations that need nothing but their inputs at the same sample. Each is a plain loop, which the compiler vectorises.

use std::f32::consts::FRAC_PI_2;

use crate::expression::{Op, Ramp};
use crate::mask::FULL;

/// `b` is read only by an operation with two inputs.
pub(super) fn apply(op: &Op, a: &[f32], b: &[f32], out: &mut [f32]) {
    match *op {
        Op::Named => out.copy_from_slice(a),
        Op::Affine { scale, offset } => {
            let [scale, offset] = [scale as f32, offset as f32];
            each(a, a, out, |a, _| a * scale + offset);
        }
        Op::Clamp([low, high]) => {
            let [low, high] = [low as f32, high as f32];
            each(a, a, out, |a, _| least(most(a, low), high));
        }
        Op::Ramp(Ramp { zero, one, is_smooth }) => {
            let [zero, width] = [zero as f32, (one - zero) as f32];
            each(a, a, out, |a, _| least(most((a - zero) / width, 0.0), 1.0));
            if is_smooth {
                out.iter_mut().for_each(|t| *t = *t * *t * (3.0 - 2.0 * *t));
            }
        }
        Op::Add => each(a, b, out, |a, b| a + b),
        Op::Multiply => each(a, b, out, |a, b| a * b),
        Op::Min => each(a, b, out, least),
        Op::Max => each(a, b, out, most),
        Op::Slope => each(a, b, out, |x, z| atan(length(x, z)).to_degrees()),
        Op::Facing([east, south]) => {
            let [east, south] = [east as f32, south as f32];
            each(a, b, out, |x, z| -(x * east + z * south) / most(length(x, z), f32::MIN_POSITIVE));
        }
        _ => unreachable!("{op:?} reads more than its inputs at a sample"),
    }
}

#[inline(always)]
fn each(a: &[f32], b: &[f32], out: &mut [f32], value: impl Fn(f32, f32) -> f32) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = value(a, b);
    }
}

/// One instruction, where `f32::min` needs several for the sake of NaN.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn length(x: f32, z: f32) -> f32 {
    (x * x + z * z).sqrt()
}

/// Of a value that is not negative, by the minimax polynomial that `sward-scatter` has for slopes. It is good to 2e-6.
#[inline(always)]
fn atan(value: f32) -> f32 {
    let small = least(value, 1.0) / most(value, 1.0);
    let square = small * small;
    let high = (square * -0.011_721_2 + 0.052_653_32) * square - 0.116_432_87;
    let angle = (((high * square + 0.193_543_46) * square - 0.332_623_47) * square + 0.999_977_26) * small;
    if value > 1.0 { FRAC_PI_2 - angle } else { angle }
}

/// Exact at both ends, so two quads agree about the edge between them.
#[inline(always)]
pub(super) fn between(a: f32, b: f32, t: f32) -> f32 {
    a * (1.0 - t) + b * t
}

#[inline(always)]
pub(super) fn from_weight(weight: u8) -> f32 {
    f32::from(weight) / 255.0
}

/// Of a working value that the noise has been applied to.
#[inline(always)]
pub(super) fn from_noise(value: u16) -> f32 {
    f32::from(value) / f32::from(FULL)
}

#[inline(always)]
pub(super) fn to_weight(value: f32) -> u8 {
    // Adding 2²³ leaves the nearest whole number in the low bits.
    (least(most(value, 0.0), 1.0) * 255.0 + 8_388_608.0).to_bits() as u8
}
