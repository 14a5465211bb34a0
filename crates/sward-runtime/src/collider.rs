//! The solid part of a plant.

use crate::error::require;
use crate::{Bounds, Error};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The solid part of a variety's plants, in metres in the mesh's own space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Collider {
    /// Stands on the mesh's origin. Its radius takes the larger of a plant's x and z scales.
    Cylinder {
        /// Above 0.
        radius: f32,
        /// Above 0.
        height: f32,
    },
    /// Its radius takes the largest of a plant's scales.
    Sphere {
        /// Above 0.
        radius: f32,
        /// Its middle.
        center: [f32; 3],
    },
    /// Turns and scales with the plant.
    Box {
        /// The lowest corner.
        min: [f32; 3],
        /// The highest corner.
        max: [f32; 3],
    },
}

impl Collider {
    /// The collider of a plant that has this scale along the mesh's axes. It has still to be turned and moved with the
    /// plant.
    #[must_use]
    pub fn scaled(self, scale: [f32; 3]) -> Self {
        let scale = Vec3::from(scale);
        let scaled = |point: [f32; 3]| (Vec3::from(point) * scale).to_array();
        match self {
            Self::Cylinder { radius, height } => {
                Self::Cylinder { radius: radius * scale.x.max(scale.z), height: height * scale.y }
            }
            Self::Sphere { radius, center } => {
                Self::Sphere { radius: radius * scale.max_element(), center: scaled(center) }
            }
            Self::Box { min, max } => Self::Box { min: scaled(min), max: scaled(max) },
        }
    }

    /// A box that holds it at any scales up to 1.
    pub(crate) fn bounds(self) -> Bounds {
        let (min, max, margin) = match self {
            Self::Cylinder { radius, height } => ([-radius, 0.0, -radius], [radius, height, radius], 0.0),
            Self::Sphere { radius, center } => (center, center, radius),
            Self::Box { min, max } => (min, max, 0.0),
        };
        [min.map(|edge| edge.min(0.0) - margin), max.map(|edge| edge.max(0.0) + margin)]
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_length = |metres: f32| metres > 0.0 && metres <= 1e4;
        let is_point = |point: [f32; 3]| point.iter().all(|metres| metres.abs() <= 1e4);
        let is_sound = match *self {
            Self::Cylinder { radius, height } => is_length(radius) && is_length(height),
            Self::Sphere { radius, center } => is_length(radius) && is_point(center),
            Self::Box { min, max } => is_point(min) && is_point(max) && (0..3).all(|k| min[k] < max[k]),
        };
        require(is_sound, "collider", self, "must have a size above 0, and lie within 10,000 m")
    }
}
