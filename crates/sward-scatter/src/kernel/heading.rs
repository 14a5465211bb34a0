//! The yaw of plants that are turned by `yaw` or `yaw_from`, one at a time.

use super::math::{F, MOST_LANES, lanes, random_one};
use super::plants::Plants;
use super::{Block, Job, lined};
use crate::YawFrom;
use crate::lattice::Purpose;
use fearless_simd::prelude::*;
use glam::DVec2;

/// The sine and the cosine of half of each plant's yaw. `len` is that of the block's list.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    job: Job<'_>,
    block: &Block,
    len: usize,
    plants: Plants<S>,
) -> [F<S>; 2] {
    // The spare lanes are all alike, so one stands for the others.
    let distinct = (len - plants.at + 1).min(lanes::<S>());
    let (mut sines, mut cosines) = ([0.0; MOST_LANES], [0.0; MOST_LANES]);
    for lane in 0..distinct {
        let gradient = [plants.gradient[0][lane], plants.gradient[1][lane]];
        let [sin, cos] = of_one(job, block, plants.tag[lane], gradient);
        sines[lane..].fill(sin);
        cosines[lane..].fill(cos);
    }
    [F::<S>::from_slice(simd, &sines[..lanes::<S>()]), F::<S>::from_slice(simd, &cosines[..lanes::<S>()])]
}

#[inline(never)]
fn of_one(job: Job<'_>, block: &Block, tag: u32, gradient: [f32; 2]) -> [f32; 2] {
    let settings = &job.placement.settings;
    let [least, most] = settings.yaw.unwrap_or_default().map(f64::from);
    let zero = match settings.yaw_from {
        YawFrom::East => DVec2::X,
        YawFrom::Downhill => -DVec2::from(gradient.map(f64::from)),
        YawFrom::Path => {
            lined::candidate(job.placement, &job.ground.frame, block, tag).map_or(DVec2::X, |(_, on)| on)
        }
    };
    // These are the bits that a random yaw comes from.
    let draw = f64::from(random_one(tag, block.hash.seed(Purpose::Pose)) >> 18) / 16383.0;
    let half = half_turn_to(zero).rotate(half_turn_by(least + (most - least) * draw));
    [half.y as f32, half.x as f32]
}

/// The cosine and the sine of half the yaw that turns +x to a direction in x and z. With no direction, the yaw is 0.
fn half_turn_to(direction: DVec2) -> DVec2 {
    let DVec2 { x: cos, y: z } = direction.normalize_or(DVec2::X);
    if cos >= 0.0 { DVec2::new(1.0 + cos, -z) } else { DVec2::new(-z, 1.0 - cos) }.normalize()
}

/// The same for an angle, from the Taylor series.
fn half_turn_by(degrees: f64) -> DVec2 {
    let angle = (degrees / 360.0 - (degrees / 360.0).round()) * std::f64::consts::PI;
    let series = |divisors: [f64; 5]| divisors.iter().fold(1.0, |sum, by| 1.0 - angle * angle / by * sum);
    DVec2::new(series([90.0, 56.0, 30.0, 12.0, 2.0]), angle * series([110.0, 72.0, 42.0, 20.0, 6.0]))
}
