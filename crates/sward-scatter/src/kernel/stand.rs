//! The last stage: stands a block's survivors on the ground and packs them into instances.

use super::arch::append;
use super::list::List;
use super::math::{F, U, float, lanes, random, splat};
use super::pose::{Pose, SNORM};
use super::surface::{HeightWindow, Scales};
use super::survival::MaskWindow;
use super::{Block, Job};
use crate::lattice::{BLOCK_SIDE, Purpose};
use crate::sampler::CELL_BITS;
use crate::{Bounds, Instance};
use fearless_simd::prelude::*;

pub(super) struct Stand<'a> {
    job: Job<'a>,
    scales: Scales,
    pose: Pose,
    spacing: [f32; 2],
}

impl<'a> Stand<'a> {
    pub(super) fn new(job: Job<'a>) -> Self {
        let frame = &job.ground.frame;
        let spacing = frame.spacing.map(|spacing| spacing as f32);
        Self { job, scales: Scales::new(job.placement, frame), pose: Pose::new(job.placement), spacing }
    }

    /// Appends the block's instances. Returns the box around their positions, and the greatest sin²(θ / 2) of their
    /// angles θ to the vertical.
    #[inline(always)]
    pub(super) fn block<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        list: &List,
        out: &mut Vec<Instance>,
    ) -> (Bounds, f32) {
        let (Job { placement, ground, section }, pose, spacing) = (self.job, self.pose, self.spacing);
        let crate::PlacementSettings { scale_by_mask, y_offset, footprint, .. } = placement.settings;
        let heights = HeightWindow::new(simd, ground, self.scales, block);
        let mask = match ground.mask {
            Some(mask) if scale_by_mask > 0.0 => Some(MaskWindow::new(simd, ground, mask, block)),
            _ => None,
        };
        let from_centre = [0, 1].map(|k| (block.spans[k].quad - section.parts[k].centre) as f32);
        let [first_x, first_z] = block.at().map(|at| u32::from((at * BLOCK_SIDE) as u16));
        let (len, hash) = (list.len(), block.hash);

        let (mut min, mut max, mut lean) =
            ([splat(simd, f32::MAX); 3], [splat(simd, f32::MIN); 3], splat(simd, 0.0));
        for at in list.vectors::<S>() {
            let candidates = list.load(simd, at);
            let (footing, tag) = (heights.at(candidates), candidates.tag);
            let x = (footing.quad[0] + from_centre[0] + footing.fraction[0]) * spacing[0];
            let z = (footing.quad[1] + from_centre[1] + footing.fraction[1]) * spacing[1];
            let mut y = footing.height;
            if y_offset != [0.0; 2] {
                let draw = float::<S>(random::<S>(tag, hash.seed(Purpose::Offset)) >> 16);
                y += draw * ((y_offset[1] - y_offset[0]) / 65535.0) + y_offset[0];
            }
            if footprint > 0.0 {
                y -= footing.steepness.sqrt() * footprint;
            }

            let bits = random::<S>(tag, hash.seed(Purpose::Pose));
            let rotation = pose.rotation(simd, &footing, bits, tag, hash);
            let mut factor = None;
            if let Some(mask) = &mask {
                factor = Some((mask.at(candidates) - 255.0) * (scale_by_mask / 255.0) + 1.0);
            }
            let scale = pose.scale::<S>(factor, bits, tag, hash);

            min = [min[0].min(x), min[1].min(y), min[2].min(z)];
            max = [max[0].max(x), max[1].max(y), max[2].max(z)];
            lean = lean.max(rotation[0] * rotation[0] + rotation[2] * rotation[2]);
            let words = [
                x.to_bits(),
                y.to_bits(),
                z.to_bits(),
                (tag & CELL_BITS) | (first_x | first_z << 16),
                snorm_pair::<S>(rotation[0], rotation[1]),
                snorm_pair::<S>(rotation[2], rotation[3]),
                scale[0] | (scale[1] << 16),
                scale[2] | ((tag & 0xff00) << 8) | (bits << 24),
            ];
            append(simd, words, (len - at).min(lanes::<S>()), out);
        }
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
