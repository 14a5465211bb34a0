//! The last stage: stands a block's survivors on the ground and packs them into instances.
//!
//! A plant is one long chain of steps that wait for each other, with two square roots and a division among them. So it is
//! cut into short passes over the block, in each of which the processor overlaps many vectors.

use super::arch::{Ahead, append};
use super::column::Column;
use super::corners::Corners;
use super::list::List;
use super::math::{F, U, float, lanes, random, splat};
use super::pose::{Pose, Quaternions, SNORM};
use super::surface::Scales;
use super::survival::mask_at;
use super::{Block, Job, heading};
use crate::axes::both;
use crate::lattice::{BLOCK_SIDE, Purpose};
use crate::sampler::CELL_BITS;
use crate::{Bounds, Instance};
use fearless_simd::prelude::*;

/// What one pass leaves for the next.
#[derive(Default)]
pub(super) struct Plants {
    position: [Column<f32>; 3],
    turn: Quaternions,
    heading: [Column<f32>; 2],
    spare: [Column<f32>; 3],
    /// The random bits of the pose.
    bits: Column<u32>,
    id: Column<u32>,
    rotation: [Column<u32>; 2],
    /// With the rank and the random byte.
    scale: [Column<u32>; 2],
}

pub(super) struct Stand<'a> {
    job: Job<'a>,
    centre: [i64; 2],
    scales: Scales,
    pose: Pose,
    spacing: [f32; 2],
}

impl<'a> Stand<'a> {
    pub(super) fn new(job: Job<'a>, centre: [i64; 2]) -> Self {
        let frame = &job.ground.frame;
        let spacing = both(|k| frame.spacing[k] as f32);
        Self {
            job,
            centre,
            scales: Scales::new(job.placement, frame),
            pose: Pose::new(job.placement),
            spacing,
        }
    }

    /// Appends the instances of a padded list. Returns the box around their positions, and the greatest sin²(θ / 2) of
    /// their angles θ to the vertical.
    #[inline(always)]
    pub(super) fn block<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        list: &List,
        corners: &mut Corners,
        plants: &mut Plants,
        out: &mut Vec<Instance>,
    ) -> (Bounds, f32) {
        corners.read_heights(simd, self.job.ground, block, list);
        let ahead = Ahead::new(out);
        self.position(simd, block, list, corners, plants, ahead);
        let lean = self.turn(simd, block, list, plants, ahead);
        if self.job.placement.settings.scale_by_mask > 0.0 {
            corners.read_mask(simd, self.job.ground, block, list);
        }
        self.scale(simd, block, list, corners, plants);
        pack(simd, list, plants, out);
        (bounds(simd, list, plants), lean)
    }

    #[inline(always)]
    fn position<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        list: &List,
        heights: &Corners,
        plants: &mut Plants,
        ahead: Ahead,
    ) {
        let crate::PlacementSettings { y_offset, footprint, .. } = self.job.placement.settings;
        let has_offset = y_offset != [0.0; 2];
        let seed = block.hash.seed(Purpose::Offset);
        let from_centre = both(|k| (block.spans[k].quad - self.centre[k]) as f32);
        for at in list.vectors::<S>() {
            ahead.fetch::<S>(at, 0);
            let candidates = list.load(simd, at);
            let footing = self.scales.footing(candidates, heights.load(simd, at));
            let x = (footing.quad[0] + from_centre[0] + footing.fraction[0]) * self.spacing[0];
            let z = (footing.quad[1] + from_centre[1] + footing.fraction[1]) * self.spacing[1];
            let mut y = footing.height;
            if has_offset {
                let draw = float::<S>(random::<S>(candidates.tag, seed) >> 16);
                y += draw * ((y_offset[1] - y_offset[0]) / 65535.0) + y_offset[0];
            }
            if footprint > 0.0 {
                y -= footing.steepness.sqrt() * footprint;
            }
            plants.position[0].store::<S>(at, x);
            plants.position[1].store::<S>(at, y);
            plants.position[2].store::<S>(at, z);
            plants.turn.x.store::<S>(at, footing.gradient[0]);
            plants.turn.z.store::<S>(at, footing.gradient[1]);
        }
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, simd: S, block: &Block, list: &List, plants: &mut Plants, ahead: Ahead) -> f32 {
        let seed = block.hash.seed(Purpose::Pose);
        for at in list.vectors::<S>() {
            plants.bits.store::<S>(at, random::<S>(list.load(simd, at).tag, seed));
        }
        if self.pose.has_heading {
            heading::find(self.job, block, list, &plants.turn, &mut plants.heading);
        }
        self.pose.lean(simd, list, &mut plants.turn, &mut plants.spare, ahead);
        self.pose.yaw(simd, list, &plants.bits, &plants.heading, &mut plants.turn, ahead);
        self.pose.tilt(simd, list, block.hash, &mut plants.turn, &mut plants.spare);
        let mut lean = splat(simd, 0.0);
        for at in list.vectors::<S>() {
            ahead.fetch::<S>(at, 3);
            let [x, y, z, w] = plants.turn.load(simd, at);
            lean = lean.max(x * x + z * z);
            plants.rotation[0].store::<S>(at, snorm_pair::<S>(x, y));
            plants.rotation[1].store::<S>(at, snorm_pair::<S>(z, w));
        }
        lean.reduce_max() * (1.0 / (SNORM * SNORM))
    }

    #[inline(always)]
    fn scale<S: Simd>(&self, simd: S, block: &Block, list: &List, mask: &Corners, plants: &mut Plants) {
        let scale_by_mask = self.job.placement.settings.scale_by_mask;
        let [first_x, first_z] = both(|k| u32::from((block.at()[k] * BLOCK_SIDE) as u16));
        for at in list.vectors::<S>() {
            let candidates = list.load(simd, at);
            let (bits, tag) = (plants.bits.load(simd, at), candidates.tag);
            let mut factor = None;
            if scale_by_mask > 0.0 {
                let mask = mask_at(candidates, self.job.ground.detail, mask.load(simd, at));
                factor = Some((mask - 255.0) * (scale_by_mask / 255.0) + 1.0);
            }
            let scale = self.pose.scale::<S>(factor, bits, tag, block.hash);
            plants.id.store::<S>(at, (tag & CELL_BITS) | (first_x | first_z << 16));
            plants.scale[0].store::<S>(at, scale[0] | (scale[1] << 16));
            plants.scale[1].store::<S>(at, scale[2] | ((tag & 0xff00) << 8) | (bits << 24));
        }
    }
}

#[inline(always)]
fn pack<S: Simd>(simd: S, list: &List, plants: &Plants, out: &mut Vec<Instance>) {
    for at in list.vectors::<S>() {
        let words = [
            plants.position[0].load(simd, at).to_bits(),
            plants.position[1].load(simd, at).to_bits(),
            plants.position[2].load(simd, at).to_bits(),
            plants.id.load(simd, at),
            plants.rotation[0].load(simd, at),
            plants.rotation[1].load(simd, at),
            plants.scale[0].load(simd, at),
            plants.scale[1].load(simd, at),
        ];
        append(simd, words, (list.len() - at).min(lanes::<S>()), out);
    }
}

/// The box around the positions.
#[inline(always)]
fn bounds<S: Simd>(simd: S, list: &List, plants: &Plants) -> Bounds {
    let mut min = [splat(simd, f32::MAX); 3];
    let mut max = [splat(simd, f32::MIN); 3];
    for at in list.vectors::<S>() {
        for k in 0..3 {
            let values = plants.position[k].load(simd, at);
            (min[k], max[k]) = (min[k].min(values), max[k].max(values));
        }
    }
    let min = [min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()];
    let max = [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()];
    [min, max]
}

/// Rounds two values to 16-bit integers, and packs them.
#[inline(always)]
fn snorm_pair<S: Simd>(low: F<S>, high: F<S>) -> U<S> {
    // Adding 1.5 × 2²³ leaves the nearest integer, in two's complement, in the low bits of the mantissa.
    const ROUND: f32 = 12_582_912.0;
    ((low + ROUND).to_bits() & 0xffff) | ((high + ROUND).to_bits() << 16)
}
