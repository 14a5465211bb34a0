//! What a tracker tells its host.

use crate::Collider;
use std::sync::Arc;

/// A plant near one of a tracker's points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackedPlant {
    /// The name of its variety.
    pub variety: Arc<str>,
    /// With the variety, this names the plant.
    pub id: u64,
    /// In the world.
    pub position: [f64; 3],
    /// A unit quaternion (x, y, z, w).
    pub rotation: [f32; 4],
    /// Along the mesh's own axes.
    pub scale: [f32; 3],
    /// Its variety's collider, [already scaled](Collider::scaled). Turn it by `rotation` and move it to `position`.
    pub collider: Option<Collider>,
    /// Its variety's [`cover`](crate::Variety::cover).
    pub cover: f32,
}

/// A change to the plants that a tracker holds. Apply them in order.
#[derive(Clone, Debug, PartialEq)]
pub enum TrackerEvent {
    /// The plant has come within the radius, or has appeared there.
    Entered(TrackedPlant),
    /// The plant has entered before, and now has another transform, collider or cover.
    Changed(TrackedPlant),
    /// The plant is too far away, or is gone. It is given as it was last told.
    Left(TrackedPlant),
}
