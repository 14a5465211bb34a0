use glam::DQuat;
use serde::{Deserialize, Serialize};
use sward_scatter::Instance;
use sward_terrain::Terrain;

use crate::FoliageError;
use crate::error::require;
use crate::sequence::scramble;

/// How far from the world's zero a plant may stand.
pub(crate) const MAX_METRES: f64 = 1e10;

/// One plant placed by hand. Its values are checked when it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plant {
    pub(crate) position: [f64; 2],
    pub(crate) height: f64,
    pub(crate) rotation: [f32; 4],
    pub(crate) scale: [f32; 3],
    pub(crate) align: f32,
    pub(crate) footprint: f32,
    pub(crate) pinned: bool,
}

impl Plant {
    /// An upright plant on the ground at x and z, which follows the ground.
    pub fn new(position: [f64; 2]) -> Self {
        let rotation = [0.0, 0.0, 0.0, 1.0];
        Self { position, height: 0.0, rotation, scale: [1.0; 3], align: 0.0, footprint: 0.0, pinned: false }
    }

    /// A plant that stays at a point in the world, whatever the ground does, and needs no ground.
    pub fn pinned([x, y, z]: [f64; 3]) -> Self {
        Self { height: y, pinned: true, ..Self::new([x, z]) }
    }

    /// At another x and z.
    #[must_use]
    pub fn with_position(self, position: [f64; 2]) -> Self {
        Self { position, ..self }
    }

    /// At so many metres above the ground or, if pinned, at this y in the world.
    #[must_use]
    pub fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Turned about its up axis, anticlockwise seen from above. This replaces its rotation.
    #[must_use]
    pub fn with_yaw(self, degrees: f32) -> Self {
        self.with_rotation(
            turn([0.0, 1.0, 0.0], f64::from(degrees).to_radians()).to_array().map(|part| part as f32),
        )
    }

    /// Turned further about the vertical, anticlockwise seen from above. It keeps its tilt.
    #[must_use]
    pub fn turned(self, degrees: f32) -> Self {
        let own = DQuat::from_array(self.rotation.map(f64::from));
        let turned = turn([0.0, 1.0, 0.0], f64::from(degrees).to_radians()) * own;
        self.with_rotation(turned.to_array().map(|part| part as f32))
    }

    /// With a quaternion (x, y, z, w) of any length but zero, applied before it leans with the ground.
    #[must_use]
    pub fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// With a scale along each of the mesh's axes, from 0.001 to 10,000.
    #[must_use]
    pub fn with_scale(self, scale: [f32; 3]) -> Self {
        Self { scale, ..self }
    }

    /// Leaning by this share of the ground's slope: 0 upright, 1 along the normal. Pinned plants do not.
    #[must_use]
    pub fn with_align(self, align: f32) -> Self {
        Self { align, ..self }
    }

    /// Sunk by this radius in metres times the ground's gradient. Pinned plants are not.
    #[must_use]
    pub fn with_footprint(self, footprint: f32) -> Self {
        Self { footprint, ..self }
    }

    /// Pinned just as it stands on `ground` now, or `None` if it has no ground to stand on.
    pub fn pinned_on(&self, ground: &Terrain) -> Option<Self> {
        let (position, rotation) = self.stand(ground)?;
        Some(Self::pinned(position).with_rotation(rotation).with_scale(self.scale))
    }

    /// Its x and z in the world.
    pub fn position(&self) -> [f64; 2] {
        self.position
    }

    /// Metres above the ground or, if pinned, its y in the world.
    pub fn height(&self) -> f64 {
        self.height
    }

    /// Its own rotation (x, y, z, w), before it leans with the ground.
    pub fn rotation(&self) -> [f32; 4] {
        self.rotation
    }

    /// The degrees by which it is turned about the vertical, apart from any tilt: from -180 to 180.
    pub fn yaw(&self) -> f32 {
        let [_, y, _, w] = self.rotation.map(f64::from);
        (2.0 * libm::atan2(y * w.signum(), w.abs())).to_degrees() as f32
    }

    /// Its scale along the mesh's axes.
    pub fn scale(&self) -> [f32; 3] {
        self.scale
    }

    /// The share of the ground's slope that it leans by.
    pub fn align(&self) -> f32 {
        self.align
    }

    /// The radius in metres by which it sinks on a slope.
    pub fn footprint(&self) -> f32 {
        self.footprint
    }

    /// Whether it ignores the ground.
    pub fn is_pinned(&self) -> bool {
        self.pinned
    }

    /// The plant as it stands on `ground`, measured from `origin`. Rank and random value come from `id`.
    ///
    /// `None` if it is not pinned and lies over a hole or off the terrain. It is back once the ground is.
    pub fn instance(&self, id: u32, ground: &Terrain, origin: [f64; 3]) -> Option<Instance> {
        let (position, rotation) = self.stand(ground)?;
        let position = [0, 1, 2].map(|axis| (position[axis] - origin[axis]) as f32);
        let [rank, random, ..] = scramble(id.into()).to_le_bytes();
        Some(Instance::new(position, id, rotation, self.scale, rank, random))
    }

    fn stand(&self, ground: &Terrain) -> Option<([f64; 3], [f32; 4])> {
        let [x, z] = self.position;
        if self.pinned {
            return Some(([x, self.height, z], self.rotation));
        }
        let mut y = ground.height_at(x, z)? + self.height;
        let mut rotation = DQuat::from_array(self.rotation.map(f64::from));
        if self.align > 0.0 || self.footprint > 0.0 {
            let normal = ground.normal_at(x, z)?;
            let across = (normal[0] * normal[0] + normal[2] * normal[2]).sqrt();
            if across > 0.0 {
                y -= f64::from(self.footprint) * across / normal[1];
                let lean = slope(normal) * f64::from(self.align);
                rotation = turn([normal[2] / across, 0.0, -normal[0] / across], lean) * rotation;
            }
        }
        Some(([x, y, z], rotation.to_array().map(|part| part as f32)))
    }

    pub(crate) fn check(&self) -> Result<(), FoliageError> {
        let Self { position, height, rotation, scale, align, footprint, pinned: _ } = *self;
        let usable = position.iter().all(|metres| metres.abs() <= MAX_METRES);
        require(usable, "position", position, "each must be a number within 1e10 m of zero")?;
        require(height.abs() <= MAX_METRES, "height", height, "it must be a number within 1e10 m of zero")?;
        let usable = rotation.iter().map(|part| part * part).sum::<f32>().is_normal();
        require(usable, "rotation", rotation, "its length must be finite and not zero")?;
        let usable = scale.iter().all(|scale| (1e-3..=1e4).contains(scale));
        require(usable, "scale", scale, "each must be from 0.001 to 10000")?;
        require((0.0..=1.0).contains(&align), "align", align, "it must be from 0 to 1")?;
        require((0.0..=1e3).contains(&footprint), "footprint", footprint, "it must be from 0 to 1000 m")
    }
}

/// Radians between a unit normal and straight up.
pub(crate) fn slope([x, y, z]: [f64; 3]) -> f64 {
    libm::atan2((x * x + z * z).sqrt(), y)
}

/// A rotation about a unit axis.
pub(crate) fn turn([x, y, z]: [f64; 3], radians: f64) -> DQuat {
    let (sin, cos) = libm::sincos(radians / 2.0);
    DQuat::from_xyzw(x * sin, y * sin, z * sin, cos)
}
