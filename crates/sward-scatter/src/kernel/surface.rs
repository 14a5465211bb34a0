//! The ground's height and gradient under each candidate.

use super::list::Lanes;
use super::math::{F, float, truncate};
use super::relief::Relief;
use crate::axes::both;
use crate::{Frame, Placement, Surface};
use fearless_simd::prelude::*;

/// The frame in the units that the kernel works in.
#[derive(Clone, Copy)]
pub(super) struct Scales {
    surface: Surface,
    metres_per_step: f32,
    /// Turns height steps per quad into a gradient.
    gradient: [f32; 2],
    /// The lattice's margin in quads.
    margin: [f32; 2],
}

impl Scales {
    pub(super) fn new(placement: &Placement, frame: &Frame) -> Self {
        Self {
            surface: frame.surface,
            metres_per_step: frame.metres_per_step() as f32,
            gradient: both(|k| (frame.metres_per_step() / frame.spacing[k]) as f32),
            margin: both(|k| (placement.lattice.margin() / frame.spacing[k]).min(0.25) as f32),
        }
    }
}

/// Where one vector of plants stands.
pub(super) struct Footing<S: Simd> {
    /// The quad, counted from the block's first.
    pub(super) quad: [F<S>; 2],
    /// The place in that quad, from 0 to 1.
    pub(super) fraction: [F<S>; 2],
    /// In metres from the frame's middle height.
    pub(super) height: F<S>,
    /// The rise per metre along x and z.
    pub(super) gradient: [F<S>; 2],
    /// The square of the gradient's length.
    pub(super) steepness: F<S>,
}

impl Scales {
    /// The least and the greatest [height](Footing::height) on some relief, with a step to spare for rounding.
    #[inline(always)]
    pub(super) fn heights(self, relief: &Relief) -> [f32; 2] {
        let [low, high] = both(|end| f32::from(relief.heights[end]) - Frame::MIDDLE);
        [(low - 1.0) * self.metres_per_step, (high + 1.0) * self.metres_per_step]
    }

    /// The greatest [steepness](Footing::steepness) on some relief, with a step to spare. On every surface, the rise along
    /// an axis lies between those of the quad's two edges.
    #[inline(always)]
    pub(super) fn steepness(self, relief: &Relief) -> f32 {
        let [x, z] = both(|k| (f32::from(relief.rises[k]) + 1.0) * self.gradient[k]);
        x * x + z * z
    }

    /// `a` to `d` are the heights around each candidate.
    #[inline(always)]
    pub(super) fn footing<S: Simd>(self, candidates: Lanes<S>, [a, b, c, d]: [F<S>; 4]) -> Footing<S> {
        let Self { surface, metres_per_step, gradient, margin } = self;
        let (column, row) = (truncate::<S>(candidates.x), truncate::<S>(candidates.z));
        let quad = [float::<S>(column), float::<S>(row)];
        let x = (candidates.x - quad[0]).max(margin[0]).min(1.0 - margin[0]);
        let z = (candidates.z - quad[1]).max(margin[1]).min(1.0 - margin[1]);
        // Differences of samples are exact, so a high terrain loses nothing here.
        let (near, left) = (b - a, c - a);
        let twist = d - c - near;
        let (rise, along_x, along_z) = if surface == Surface::Bilinear {
            let along_z = left + twist * x;
            (near * x + along_z * z, near + twist * z, along_z)
        } else if surface == Surface::Triangles {
            let first = x.simd_ge(z);
            let (along_x, along_z) = (first.select(near, near + twist), first.select(left + twist, left));
            (along_x * x + along_z * z, along_x, along_z)
        } else {
            let beyond = (x + z - 1.0).max(0.0);
            let first = beyond.simd_eq(0.0);
            let rise = near * x + left * z + twist * beyond;
            (rise, first.select(near, near + twist), first.select(left, left + twist))
        };
        let gradient = [along_x * gradient[0], along_z * gradient[1]];
        Footing {
            quad,
            fraction: [x, z],
            height: (a - Frame::MIDDLE + rise) * metres_per_step,
            gradient,
            steepness: gradient[0] * gradient[0] + gradient[1] * gradient[1],
        }
    }
}
