//! The yaw of plants that are turned by `yaw` or `yaw_from`, one at a time.

use super::column::Column;
use super::list::List;
use super::math::{MOST_LANES, random_one};
use super::pose::Quaternions;
use super::{Block, Job, lined};
use crate::YawFrom;
use crate::lattice::Purpose;
use glam::DVec2;

/// Writes the sine and the cosine of half of each plant's yaw. `gradients` must still hold the ground's.
#[inline(never)]
pub(super) fn find(
    job: Job<'_>,
    block: &Block,
    list: &List,
    gradients: &Quaternions,
    [sines, cosines]: &mut [Column<f32>; 2],
) {
    let settings = &job.placement.settings;
    let [least, most] = settings.yaw.unwrap_or_default().map(f64::from);
    let seed = block.hash.seed(Purpose::Pose);
    for (index, (_, _, tag)) in list.iter().enumerate() {
        let zero = match settings.yaw_from {
            YawFrom::East => DVec2::X,
            YawFrom::Downhill => -DVec2::new(gradients.x.0[index].into(), gradients.z.0[index].into()),
            YawFrom::Path => {
                lined::candidate(job.placement, &job.ground.frame, block, tag).map_or(DVec2::X, |(_, on)| on)
            }
        };
        // These are the bits that a random yaw comes from.
        let draw = f64::from(random_one(tag, seed) >> 18) / 16383.0;
        let half = half_turn_to(zero).rotate(half_turn_by(least + (most - least) * draw));
        cosines.0[index] = half.x as f32;
        sines.0[index] = half.y as f32;
    }
    for column in [sines, cosines] {
        let first = column.0[0];
        column.0[list.len()..][..MOST_LANES].fill(first);
    }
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
