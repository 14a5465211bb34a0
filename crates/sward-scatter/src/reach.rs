//! How far a plant can reach: its position from the ground, and its mesh from that position.

use crate::{Bounds, Placement, PlacementSettings};

impl PlacementSettings {
    /// No plant is scaled by more than this along any axis.
    #[doc(hidden)]
    pub fn greatest_scale(&self) -> f32 {
        self.scale.ranges().iter().fold(0.0, |most, range| range[1].max(most))
    }

    /// The least and the most metres by which a plant stands above ground that rises by at most `gradient` in a metre.
    #[doc(hidden)]
    pub fn offsets_from_ground(&self, gradient: f32) -> [f32; 2] {
        [self.y_offset[0] - self.footprint * gradient, self.y_offset[1]]
    }
}

/// The upright cylinder that holds the mesh at every yaw and scale. It turns a box of positions into a leaf's box.
pub(crate) struct Reach {
    radius: f32,
    bottom: f32,
    top: f32,
    /// No lean carries the mesh farther than this.
    farthest: f32,
}

impl Reach {
    pub(crate) fn new([min, max]: Bounds, placement: &Placement) -> Self {
        let [x, y, z] = placement.scale;
        let [wide, deep] = [(0, x), (2, z)].map(|(k, scale)| min[k].abs().max(max[k].abs()) * scale[1]);
        let least = y[0] * (1.0 - placement.settings.scale_by_mask);
        let (bottom, top) = ((min[1] * least).min(min[1] * y[1]), (max[1] * least).max(max[1] * y[1]));
        let (across, tall) = (wide * wide + deep * deep, top.abs().max(bottom.abs()));
        Self { radius: across.sqrt(), bottom, top, farthest: (across + tall * tall).sqrt() }
    }

    /// `lean` is the greatest sin²(θ / 2) among the plants, where θ is the angle of a plant's axis to the vertical.
    #[inline(always)]
    pub(crate) fn around(&self, [min, max]: Bounds, lean: f32) -> Bounds {
        let cos = 1.0 - 2.0 * lean;
        let sin = if cos > 0.0 { 2.0 * (lean * (1.0 - lean)).sqrt() } else { 1.0 };
        let [top, bottom] = [self.top * cos, self.bottom * cos];
        let side = least(self.radius + most(self.top, -self.bottom) * sin, self.farthest);
        let up = least(most(self.top, most(top, bottom)) + self.radius * sin, self.farthest);
        let down = most(least(self.bottom, least(top, bottom)) - self.radius * sin, -self.farthest);
        // Covers the rounding of rotations, scales and these sums. It also turns the -0.0 that a SIMD minimum may
        // give into the same bits as +0.0.
        let slack = self.farthest * 0.002 + 0.001;
        [
            [min[0] - side - slack, min[1] + down - slack, min[2] - side - slack],
            [max[0] + side + slack, max[1] + up + slack, max[2] + side + slack],
        ]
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
