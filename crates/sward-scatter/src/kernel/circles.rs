//! The stage that keeps plants out of circles.

use super::Place;
use super::list::List;
use super::math::{F, M};
use crate::Circle;
use crate::exclusion::SLACK;
use fearless_simd::prelude::*;

/// Circles come in rounds of about this many. A block that one round empties is spared all the later ones.
pub(crate) const CIRCLES_AT_ONCE: usize = 128;

/// A circle in a block's own metres.
pub(super) struct LocalCircle {
    center: [f32; 2],
    squared_radius: f32,
}

impl LocalCircle {
    #[inline(always)]
    pub(super) fn new(circle: &Circle, place: &Place, margin: f64) -> Self {
        let radius = (circle.radius + margin) as f32;
        Self { center: place.local(circle.center), squared_radius: radius * radius }
    }

    /// Whether some points in the block's metres lie outside.
    #[inline(always)]
    fn leaves<S: Simd>(&self, [x, z]: [F<S>; 2]) -> M<S> {
        let (x, z) = (x - self.center[0], z - self.center[1]);
        (x * x + z * z - self.squared_radius).simd_gt(0.0)
    }

    /// Whether it would drop a candidate of a padded list.
    #[inline(always)]
    pub(super) fn holds_any<S: Simd>(&self, simd: S, place: &Place, list: &List) -> bool {
        let mut is_outside = M::<S>::splat(simd, true);
        for at in list.vectors::<S>() {
            is_outside &= self.leaves::<S>(place.metres(list.load(simd, at)));
        }
        is_outside.any_false()
    }
}

/// Whether a circle is sound, and can hold a plant of an area.
#[inline(always)]
pub(super) fn reaches(circle: &Circle, [min, max]: [[f64; 2]; 2]) -> bool {
    let ([x, z], reach) = (circle.center, circle.radius + SLACK);
    (x >= min[0] - reach)
        & (x <= max[0] + reach)
        & (z >= min[1] - reach)
        & (z <= max[1] + reach)
        & (0.0..f64::from(f32::MAX).sqrt() / 2.0).contains(&circle.radius)
}

/// Drops the candidates in any of the circles. `span` is a box in the block's metres that holds those.
#[inline(always)]
pub(super) fn keep_outside<S: Simd>(
    simd: S,
    place: &Place,
    circles: &[LocalCircle],
    [min, max]: [[f32; 2]; 2],
    list: &mut List,
) {
    list.retain(
        simd,
        #[inline(always)]
        |candidates, _| {
            let [x, z] = place.metres(candidates);
            let mut is_outside = M::<S>::splat(simd, true);
            // Sparse plants among dense circles have few candidates near any one round.
            if (x.simd_ge(min[0]) & x.simd_le(max[0]) & z.simd_ge(min[1]) & z.simd_le(max[1])).any_true() {
                for circle in circles {
                    is_outside &= circle.leaves::<S>([x, z]);
                }
            }
            is_outside
        },
    );
}
