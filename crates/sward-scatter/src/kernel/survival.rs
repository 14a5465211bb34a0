//! The stages that test candidates against the mask and the holes.

use super::corners::Corners;
use super::cover::Cover;
use super::list::{Lanes, List};
use super::math::{F, draw, float, splat, truncate};
use super::{Block, Job};
use crate::Placement;
use crate::axes::both;
use crate::ground::Grids;
use crate::lattice::Purpose;
use fearless_simd::prelude::*;

/// The mask at each candidate, from 0 to 255. `a` to `d` are its samples around them.
#[inline(always)]
pub(super) fn mask_at<S: Simd>(candidates: Lanes<S>, detail: u32, [a, b, c, d]: [F<S>; 4]) -> F<S> {
    let (x, z) = (candidates.x * detail as f32, candidates.z * detail as f32);
    let (x, z) = (x - float::<S>(truncate::<S>(x)), z - float::<S>(truncate::<S>(z)));
    let (near, far) = (a + (b - a) * x, c + (d - c) * x);
    near + (far - near) * z
}

#[inline(always)]
fn mask_range(placement: &Placement) -> [f32; 2] {
    both(|end| placement.settings.mask_range[end] * 255.0)
}

/// The mask of no candidate is above this, which is infinite where that is not worth knowing. `None` if none survives at all.
#[inline(always)]
pub(super) fn ceiling(placement: &Placement, cover: Cover) -> Option<f32> {
    let [least, most] = mask_range(placement);
    match cover {
        Cover::Bare => None,
        // The hundredth covers the rounding of the interpolation.
        Cover::Thin(value) => Some(f32::from(value) + 0.01).filter(|&value| value >= least),
        Cover::Patchy => Some(f32::INFINITY),
        Cover::Full => (most >= 255.0).then_some(f32::INFINITY),
    }
}

/// Keeps each candidate with the probability that the mask gives, inside `mask_range`.
#[inline(always)]
pub(super) fn test<S: Simd>(
    simd: S,
    job: Job<'_>,
    block: &Block,
    cover: Cover,
    list: &mut List,
    corners: &mut Corners,
) {
    if cover == Cover::Full || list.len() == 0 {
        return;
    }
    let [least, most] = mask_range(job.placement);
    corners.read_mask(simd, job.ground, block, list);
    let (detail, seed) = (job.ground.detail, block.hash.seed(Purpose::Survival));
    let ranged = least > 0.0 || most < 255.0;
    list.retain(
        simd,
        #[inline(always)]
        |candidates, at| {
            let mut value = mask_at(candidates, detail, corners.load(simd, at));
            if ranged {
                value = (value.simd_ge(least) & value.simd_le(most)).select(value, splat(simd, 0.0));
            }
            draw::<S>(candidates.tag, seed, value, 255.0)
        },
    );
}

#[inline(always)]
pub(super) fn keep_off_holes(grids: &Grids<'_>, block: &Block, list: &mut List) {
    if !grids.has_holes() {
        return;
    }
    let first = both(|k| block.spans[k].quad - i64::from(grids.heights.min[k]));
    let is_hole = |x: i32, z: i32| {
        grids.is_hole([(first[0] + i64::from(x)) as usize, (first[1] + i64::from(z)) as usize])
    };
    let [[x0, x1], [z0, z1]] = both(|k| block.spans[k].quads);
    let few_quads = (x1 - x0) as usize * (z1 - z0) as usize <= list.len();
    if !few_quads || (z0..z1).any(|z| (x0..x1).any(|x| is_hole(x, z))) {
        list.retain_each(|x, z, _| !is_hole(x as i32, z as i32));
    }
}
