//! How far a shape reaches from the position of the plant that carries it.

use crate::Bounds;
use glam::{Vec3, Vec3Swizzles};

/// An upright cylinder around a plant's position, in metres.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) side: f64,
    pub(crate) down: f64,
    pub(crate) up: f64,
    /// In any direction.
    pub(crate) farthest: f64,
}

impl Reach {
    /// Holds a box in the mesh's space at any yaw.
    pub(crate) fn of([min, max]: Bounds) -> Self {
        let corner = Vec3::from(min).abs().max(Vec3::from(max).abs()).as_dvec3();
        Self {
            side: corner.xz().length(),
            down: f64::from(-min[1]).max(0.0),
            up: f64::from(max[1]).max(0.0),
            farthest: corner.length(),
        }
    }

    /// Holds the same shape at any scale up to one, and at any lean up to one. `lean` is 2 sin(θ / 2), where θ is the angle
    /// of the plant's axis to the vertical, which is how far the lean moves a point at a distance of 1.
    #[inline]
    pub(crate) fn posed(self, scale: f64, lean: f64) -> Self {
        // The hundredth covers the rounding of stored rotations and scales.
        let posed = |metres: f64| (metres + lean * self.farthest).min(self.farthest) * scale * 1.01 + 0.001;
        Self {
            side: posed(self.side),
            down: posed(self.down),
            up: posed(self.up),
            farthest: posed(self.farthest),
        }
    }

    #[inline]
    pub(crate) fn grown(self, metres: f64) -> Self {
        let Self { side, down, up, farthest } = self;
        Self { side: side + metres, down: down + metres, up: up + metres, farthest: farthest + metres }
    }

    /// The heights that it spans, around positions between two heights.
    #[inline]
    pub(crate) fn heights(self, [low, high]: [f64; 2]) -> [f64; 2] {
        [low - self.down, high + self.up]
    }
}
