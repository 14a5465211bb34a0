//! The last stage: stands a block's survivors on the ground and packs them into instances.
//!
//! A plant is one long chain of steps that wait for each other, with two square roots and a division among them. So it is
//! cut into short passes over a run of vectors, which the processor overlaps. A run is short too, so that the slow stores of
//! its instances overlap the arithmetic of the next.

use super::arch::{Ahead, append};
use super::corners::Corners;
use super::list::List;
use super::math::{F, U, float, lanes, random, splat};
use super::plants::Plants;
use super::pose::{Pose, SNORM};
use super::surface::Scales;
use super::survival::mask_at;
use super::{Block, Job, heading};
use crate::axes::both;
use crate::lattice::{BLOCK_SIDE, Purpose};
use crate::sampler::CELL_BITS;
use crate::{Bounds, Instance};
use fearless_simd::prelude::*;

/// How many vectors a run has.
pub(super) const RUN: usize = 4;

/// A block's survivors in a padded list, with the samples around them.
#[derive(Clone, Copy)]
struct Source<'a> {
    block: &'a Block,
    list: &'a List,
    heights: &'a Corners,
    /// Read only if the scale follows the mask.
    mask: &'a Corners,
}

/// What each lane has reached so far.
struct Extremes<S: Simd> {
    min: [F<S>; 3],
    max: [F<S>; 3],
    lean: F<S>,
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
        [heights, mask]: &mut [Corners; 2],
        room: &mut [Plants<S>; RUN],
        out: &mut Vec<Instance>,
    ) -> (Bounds, f32) {
        heights.read_heights(simd, self.job.ground, block, list);
        if self.job.placement.settings.scale_by_mask > 0.0 {
            mask.read_mask(simd, self.job.ground, block, list);
        }
        let source = Source { block, list, heights, mask };
        let mut extremes = Extremes::new(simd);
        let ahead = Ahead::new(out);
        for first in (0..list.len()).step_by(RUN * lanes::<S>()) {
            let run = &mut room[..(list.len() - first).div_ceil(lanes::<S>()).min(RUN)];
            for (index, plants) in run.iter_mut().enumerate() {
                plants.at = first + index * lanes::<S>();
            }
            self.passes(simd, source, run, ahead, &mut extremes, out);
        }
        extremes.of_all_lanes()
    }

    #[inline(always)]
    fn passes<S: Simd>(
        &self,
        simd: S,
        source: Source<'_>,
        run: &mut [Plants<S>],
        ahead: Ahead,
        extremes: &mut Extremes<S>,
        out: &mut Vec<Instance>,
    ) {
        self.position(simd, source, run, ahead);
        self.turn(simd, source, run, ahead);
        for plants in &mut *run {
            ahead.fetch::<S>(plants.at, 3);
            let [x, y, z, w] = plants.turn;
            extremes.lean = extremes.lean.max(x * x + z * z);
            plants.rotation = [snorm_pair::<S>(x, y), snorm_pair::<S>(z, w)];
        }
        self.scale(simd, source, run);
        pack(simd, source, run, out);
        for plants in &*run {
            extremes.include(plants.position);
        }
    }

    #[inline(always)]
    fn position<S: Simd>(&self, simd: S, source: Source<'_>, run: &mut [Plants<S>], ahead: Ahead) {
        let Source { block, list, heights, .. } = source;
        let crate::PlacementSettings { y_offset, footprint, .. } = self.job.placement.settings;
        let has_offset = y_offset != [0.0; 2];
        let seed = block.hash.seed(Purpose::Offset);
        let from_centre = both(|k| (block.spans[k].quad - self.centre[k]) as f32);
        for plants in run {
            ahead.fetch::<S>(plants.at, 0);
            let candidates = list.load(simd, plants.at);
            let footing = self.scales.footing(candidates, heights.load(simd, plants.at));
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
            plants.tag = candidates.tag;
            plants.position = [x, y, z];
            plants.gradient = footing.gradient;
        }
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, simd: S, source: Source<'_>, run: &mut [Plants<S>], ahead: Ahead) {
        let Source { block, list, .. } = source;
        let seed = block.hash.seed(Purpose::Pose);
        for plants in &mut *run {
            plants.bits = random::<S>(plants.tag, seed);
        }
        if self.pose.has_heading {
            for plants in &mut *run {
                plants.heading = heading::find(simd, self.job, block, list.len(), *plants);
            }
        }
        self.pose.lean(simd, run, ahead);
        self.pose.yaw(simd, run, ahead);
        self.pose.tilt(run, block.hash);
    }

    #[inline(always)]
    fn scale<S: Simd>(&self, simd: S, source: Source<'_>, run: &mut [Plants<S>]) {
        let Source { block, list, mask, .. } = source;
        let scale_by_mask = self.job.placement.settings.scale_by_mask;
        for plants in run {
            let Plants { at, bits, tag, .. } = *plants;
            let mut factor = None;
            if scale_by_mask > 0.0 {
                let mask = mask_at(list.load(simd, at), self.job.ground.detail, mask.load(simd, at));
                factor = Some((mask - 255.0) * (scale_by_mask / 255.0) + 1.0);
            }
            let [x, y, z] = self.pose.scale::<S>(factor, bits, tag, block.hash);
            plants.scale = [x | (y << 16), z | ((tag & 0xff00) << 8) | (bits << 24)];
        }
    }
}

#[inline(always)]
fn pack<S: Simd>(simd: S, source: Source<'_>, run: &[Plants<S>], out: &mut Vec<Instance>) {
    let [first_x, first_z] = both(|k| u32::from((source.block.at()[k] * BLOCK_SIDE) as u16));
    for plants in run {
        let words = [
            plants.position[0].to_bits(),
            plants.position[1].to_bits(),
            plants.position[2].to_bits(),
            (plants.tag & CELL_BITS) | (first_x | first_z << 16),
            plants.rotation[0],
            plants.rotation[1],
            plants.scale[0],
            plants.scale[1],
        ];
        append(simd, words, (source.list.len() - plants.at).min(lanes::<S>()), out);
    }
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { min: [splat(simd, f32::MAX); 3], max: [splat(simd, f32::MIN); 3], lean: splat(simd, 0.0) }
    }

    #[inline(always)]
    fn include(&mut self, [x, y, z]: [F<S>; 3]) {
        self.min = [self.min[0].min(x), self.min[1].min(y), self.min[2].min(z)];
        self.max = [self.max[0].max(x), self.max[1].max(y), self.max[2].max(z)];
    }

    #[inline(always)]
    fn of_all_lanes(self) -> (Bounds, f32) {
        let Self { min, max, lean } = self;
        let min = [min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()];
        let max = [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()];
        ([min, max], lean.reduce_max() * (1.0 / (SNORM * SNORM)))
    }
}

/// Rounds two values to 16-bit integers, and packs them.
#[inline(always)]
fn snorm_pair<S: Simd>(low: F<S>, high: F<S>) -> U<S> {
    // Adding 1.5 × 2²³ leaves the nearest integer, in two's complement, in the low bits of the mantissa.
    const ROUND: f32 = 12_582_912.0;
    ((low + ROUND).to_bits() & 0xffff) | ((high + ROUND).to_bits() << 16)
}
