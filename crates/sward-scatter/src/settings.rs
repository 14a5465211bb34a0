//! What a user says about where one variety grows and how its plants stand.

use crate::error::{SettingError, range_within, within};
use crate::sampler::poisson;
use serde::{Deserialize, Serialize};

/// How a candidate's place is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sampler {
    /// One candidate in each cell, moved from its centre by `jitter`.
    #[default]
    Grid,
    /// The Halton (2, 3) sequence, which is more even than a jittered grid.
    Halton,
    /// No two candidates closer than `min_distance`.
    Poisson,
    /// Straight rows, by `spacing` and `angle`.
    Rows,
    /// Lines beside the path that `along` names, by `spacing` and `offset`.
    Path,
}

/// What a yaw of 0 turns a mesh's +x to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum YawFrom {
    /// The world's +x.
    #[default]
    East,
    /// Down the ground under the plant, or east where that is level.
    Downhill,
    /// The direction of travel. Only for [`Sampler::Path`].
    Path,
}

/// The ranges, each `[least, most]`, that a plant's scale is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[non_exhaustive]
pub enum Scale {
    /// One draw for all three axes.
    Uniform([f32; 2]),
    /// One draw for the width and one for the height.
    Upright {
        /// The range for x and z.
        xz: [f32; 2],
        /// The range for y.
        y: [f32; 2],
    },
    /// A draw for each axis.
    Free {
        /// The range for x.
        x: [f32; 2],
        /// The range for y.
        y: [f32; 2],
        /// The range for z.
        z: [f32; 2],
    },
}

impl Scale {
    /// The ranges for x, y and z.
    pub fn ranges(&self) -> [[f32; 2]; 3] {
        match *self {
            Self::Uniform(all) => [all; 3],
            Self::Upright { xz, y } => [xz, y, xz],
            Self::Free { x, y, z } => [x, y, z],
        }
    }
}

/// The slopes or altitudes that a variety grows at. The default has no limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Nothing grows below this.
    #[serde(skip_serializing_if = "unlimited")]
    pub min: f64,
    /// Nothing grows above this.
    #[serde(skip_serializing_if = "unlimited")]
    pub max: f64,
    /// The width, inside each limit, over which the plants thin out to none.
    /// A slope limit of 0° or 90° excludes nothing, so it has no fade.
    pub fade: f64,
}

/// Formats such as JSON cannot hold an infinity.
fn unlimited(limit: &f64) -> bool {
    limit.is_infinite()
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(f64::NEG_INFINITY, f64::INFINITY, 0.0)
    }
}

impl Limits {
    /// Limits from `min` to `max`, either of which may be infinite.
    pub fn new(min: f64, max: f64, fade: f64) -> Self {
        Self { min, max, fade }
    }

    fn check(&self, field: &'static str, least: f64, most: f64) -> Result<(), SettingError> {
        let min = if self.min == f64::NEG_INFINITY { least } else { self.min };
        let max = if self.max == f64::INFINITY { most } else { self.max };
        range_within(field, [min, max], least, most)?;
        within(field, self.fade, 0.0, most)
            .map_err(|error| SettingError::new(field, format!("has a fade that {}", error.problem())))
    }
}

/// Where one variety grows and how its plants stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlacementSettings {
    /// Default [`Sampler::Grid`].
    pub sampler: Sampler,
    /// Plants per m² of map area under a full mask, from 0.000001 to 10,000. Grid and Halton only. Default 1.
    pub density: f64,
    /// The least distance between two plants in metres, from 0.008 to 800. Poisson only. Default 1.
    pub min_distance: f64,
    /// The metres between the plants of a row, and between the rows, each from 0.01 to 1,000. A path takes only the
    /// first. Default 1.
    pub spacing: [f64; 2],
    /// The degrees by which rows are turned about the up axis. At 0 (default) they run along x, and at 90 along −z.
    pub angle: f64,
    /// The name of the path that the path sampler follows.
    pub along: String,
    /// For each line of the path sampler, its metres to the right of travel: up to 256 lines, within 1,000 m. With none
    /// (default), there is one line on the path itself.
    pub offset: Vec<f64>,
    /// How far a candidate of a grid or of rows strays from its cell's centre: 0 not at all, 1 (default) to the edge. On
    /// a path, it strays only along its line.
    pub jitter: f32,
    /// The share of the plants to keep, from 0 to 1 (default). It moves none, which a new density would.
    pub amount: f32,
    /// From 0.001 to 10,000. Default 1.
    pub scale: Scale,
    /// The scale is multiplied by `1 - scale_by_mask × (1 - mask)`. From 0 (default) to 1.
    pub scale_by_mask: f32,
    /// Nothing grows where the mask lies outside this range. Default `[0, 1]`.
    pub mask_range: [f32; 2],
    /// Turns each plant about its own up axis. Default true.
    pub random_yaw: bool,
    /// The least and the most degrees by which a plant is turned about its up axis, in place of `random_yaw`. At 90, a
    /// mesh's +x points to the left of where it does at 0. Default none.
    pub yaw: Option<[f32; 2]>,
    /// Default [`YawFrom::East`]. A plant with a random yaw has no use for it.
    pub yaw_from: YawFrom,
    /// The share of the ground's slope that a plant leans by: 0 upright, 1 (default) along the normal.
    pub align: f32,
    /// The most degrees by which a plant leans in a random direction, from 0 (default) to 180.
    pub random_tilt: f32,
    /// The range of metres that is added to a plant's height. Default `[0, 0]`.
    pub y_offset: [f32; 2],
    /// Sinks a plant by this radius in metres times the ground's gradient. Default 0.
    pub footprint: f32,
    /// In degrees.
    pub slope: Limits,
    /// In world metres.
    pub altitude: Limits,
}

impl Default for PlacementSettings {
    fn default() -> Self {
        Self {
            sampler: Sampler::Grid,
            density: 1.0,
            min_distance: 1.0,
            spacing: [1.0; 2],
            angle: 0.0,
            along: String::new(),
            offset: Vec::new(),
            jitter: 1.0,
            amount: 1.0,
            scale: Scale::Uniform([1.0; 2]),
            scale_by_mask: 0.0,
            mask_range: [0.0, 1.0],
            random_yaw: true,
            yaw: None,
            yaw_from: YawFrom::East,
            align: 1.0,
            random_tilt: 0.0,
            y_offset: [0.0; 2],
            footprint: 0.0,
            slope: Limits::default(),
            altitude: Limits::default(),
        }
    }
}

impl PlacementSettings {
    /// A jittered grid of so many plants per m².
    pub fn with_density(density: f64) -> Self {
        Self { density, ..Self::default() }
    }

    /// A Poisson disk whose plants stand at least so many metres apart.
    pub fn with_min_distance(min_distance: f64) -> Self {
        Self { sampler: Sampler::Poisson, min_distance, ..Self::default() }
    }

    /// Rows with no jitter. `spacing` is the metres along a row and between the rows.
    pub fn in_rows(spacing: [f64; 2], angle: f64) -> Self {
        Self { sampler: Sampler::Rows, spacing, angle, jitter: 0.0, ..Self::default() }
    }

    /// One line on a path, with so many metres between the plants and no jitter.
    pub fn on_path(path: impl Into<String>, spacing: f64) -> Self {
        Self {
            sampler: Sampler::Path,
            along: path.into(),
            spacing: [spacing; 2],
            jitter: 0.0,
            ..Self::default()
        }
    }

    /// The candidates that the lattice offers on each m², before `amount`, the mask or any rule. For a path, it is the
    /// mean over a strip that is 1 km wide.
    pub fn points_per_square_metre(&self) -> f64 {
        match self.sampler {
            Sampler::Poisson => poisson::PACKING / (self.min_distance * self.min_distance),
            Sampler::Rows => 1.0 / (self.spacing[0] * self.spacing[1]),
            Sampler::Path => self.offset.len().max(1) as f64 / (1000.0 * self.spacing[0]),
            _ => self.density,
        }
    }

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), SettingError> {
        match self.sampler {
            Sampler::Poisson => within("min_distance", self.min_distance, 0.008, 800.0)?,
            Sampler::Rows => self.check_rows()?,
            Sampler::Path => self.check_lines()?,
            _ => within("density", self.density, 1e-6, 1e4)?,
        }
        within("jitter", self.jitter, 0.0, 1.0)?;
        within("amount", self.amount, 0.0, 1.0)?;
        for range in self.scale.ranges() {
            range_within("scale", range, 1e-3, 1e4)?;
        }
        within("scale_by_mask", self.scale_by_mask, 0.0, 1.0)?;
        range_within("mask_range", self.mask_range, 0.0, 1.0)?;
        self.yaw.iter().try_for_each(|&yaw| range_within("yaw", yaw, -1e6, 1e6))?;
        if self.yaw_from == YawFrom::Path && self.sampler != Sampler::Path {
            return Err(SettingError::new("yaw_from", "can be \"path\" only with the path sampler"));
        }
        within("align", self.align, 0.0, 1.0)?;
        within("random_tilt", self.random_tilt, 0.0, 180.0)?;
        range_within("y_offset", self.y_offset, -1e4, 1e4)?;
        within("footprint", self.footprint, 0.0, 1e3)?;
        self.slope.check("slope", 0.0, 90.0)?;
        self.altitude.check("altitude", -1e9, 1e9)
    }

    fn check_rows(&self) -> Result<(), SettingError> {
        let [along, between] = self.spacing;
        self.spacing.iter().try_for_each(|&metres| within("spacing", metres, 0.01, 1e3))?;
        if along.max(between) > 1e3 * along.min(between) {
            let problem = format!("must not be over 1,000 times as wide one way, but is {:?}", self.spacing);
            return Err(SettingError::new("spacing", problem));
        }
        within("angle", self.angle, -1e6, 1e6)
    }

    fn check_lines(&self) -> Result<(), SettingError> {
        within("spacing", self.spacing[0], 0.01, 1e3)?;
        if self.offset.len() > 256 {
            let problem = format!("may list at most 256 lines, but lists {}", self.offset.len());
            return Err(SettingError::new("offset", problem));
        }
        self.offset.iter().try_for_each(|&metres| within("offset", metres, -1e3, 1e3))
    }
}
