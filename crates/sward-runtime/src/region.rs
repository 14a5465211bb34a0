//! A rectangle on the map.

use crate::error::require;
use crate::{Error, Layout, Rect};

/// A rectangle on the map, in world x and z. It holds its lower edges and not its upper ones, so regions can tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The least x and z.
    pub min: [f64; 2],
    /// The greatest x and z.
    pub max: [f64; 2],
}

impl Region {
    pub(crate) const ALL: Self = Self::new([f64::NEG_INFINITY; 2], [f64::INFINITY; 2]);

    /// The region from `min` to `max`.
    pub const fn new(min: [f64; 2], max: [f64; 2]) -> Self {
        Self { min, max }
    }

    /// Whether a point lies inside.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        (0..2).all(|k| self.min[k] <= point[k] && point[k] < self.max[k])
    }

    /// A caller's region, or everywhere.
    pub(crate) fn checked(region: Option<Self>) -> Result<Self, Error> {
        let region = region.unwrap_or(Self::ALL);
        let sound = (0..2).all(|k| region.min[k] < region.max[k]);
        require(sound, "region", region.corners(), "must run from a lower x and z to a higher")
            .map(|()| region)
    }

    pub(crate) fn of([min, max]: [[f64; 2]; 2]) -> Self {
        Self { min, max }
    }

    #[inline]
    pub(crate) fn around(point: [f64; 2], reach: f64) -> Self {
        Self::new(point, point).grown(reach)
    }

    #[inline]
    pub(crate) fn of_quads(layout: &Layout, quads: Rect) -> Self {
        Self::new(layout.sample_position(quads.min), layout.sample_position(quads.max))
    }

    pub(crate) fn corners(self) -> [[f64; 2]; 2] {
        [self.min, self.max]
    }

    pub(crate) fn quads(self, layout: &Layout) -> Rect {
        layout.quads_under(self.min, self.max)
    }

    #[inline]
    pub(crate) fn grown(self, metres: f64) -> Self {
        Self::new(self.min.map(|edge| edge - metres), self.max.map(|edge| edge + metres))
    }

    /// Widened to reach a point.
    #[inline]
    pub(crate) fn with(self, point: [f64; 2]) -> Self {
        Self::new([0, 1].map(|k| self.min[k].min(point[k])), [0, 1].map(|k| self.max[k].max(point[k])))
    }

    /// The least region around both.
    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        self.with(other.min).with(other.max)
    }

    /// The part in both, which may be only an edge.
    #[inline]
    pub(crate) fn shared(self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|k| self.min[k].max(other.min[k]));
        let max = [0, 1].map(|k| self.max[k].min(other.max[k]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    #[inline]
    pub(crate) fn encloses(self, other: Self) -> bool {
        self.shared(other) == Some(other)
    }

    pub(crate) fn size(self) -> [f64; 2] {
        [0, 1].map(|k| self.max[k] - self.min[k])
    }

    pub(crate) fn area(self) -> f64 {
        self.size().iter().product()
    }

    /// How far a coordinate lies outside it, along x (axis 0) or z (axis 1).
    pub(crate) fn gap(self, axis: usize, at: f64) -> f64 {
        (self.min[axis] - at).max(at - self.max[axis]).max(0.0)
    }

    /// How far a point on the map lies outside it.
    pub(crate) fn distance_to(self, [x, z]: [f64; 2]) -> f64 {
        glam::DVec2::new(self.gap(0, x), self.gap(1, z)).length()
    }
}
