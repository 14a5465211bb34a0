//! Scatter alone: the settings

use super::edits::path;
use crate::boundary::{In, Out, Result, choose, guard, sized};
use crate::{SwardBox, SwardStatus, SwardVec2};
use bytemuck::cast;
use std::ffi::c_char;
use sward_runtime::scatter::Placement;
use sward_runtime::{Limits, PlacementSettings, Sampler, Scale, Variety, YawFrom};

/// The pattern that a variety's candidates form.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardSampler {
    /// A jittered grid, by `density`.
    Grid = 0,
    /// The Halton sequence, by `density`.
    Halton = 1,
    /// No two closer than `min_distance`.
    Poisson = 2,
    /// Straight rows, by `spacing` and `angle`.
    Rows = 3,
    /// Lines beside `path`, by `spacing` and `offsets`.
    Path = 4,
}

/// How a plant's scale is drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardScaling {
    /// One draw for all three axes, from the first range.
    Uniform = 0,
    /// One draw for x and z from the first range, and one for y from the second.
    Upright = 1,
    /// A draw for each axis, from its own range.
    Free = 2,
}

/// What a yaw of 0 turns a mesh's +x to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardYawFrom {
    /// The world's +x.
    East = 0,
    /// Down the ground under the plant.
    Downhill = 1,
    /// The direction of travel along the path.
    Path = 2,
}

/// The slopes or altitudes that a variety grows at.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardLimits {
    /// Nothing grows below this. Default minus infinity.
    pub min: f64,
    /// Nothing grows above this. Default infinity.
    pub max: f64,
    /// The width, inside each limit, over which the plants thin out. Default 0.
    pub fade: f64,
}

/// Where one variety grows and how its plants stand. The fields mean what a scene's keys of the same names do.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardPlacement {
    /// The size of this struct.
    pub size: u32,
    /// A `SwardSampler`. Default a grid.
    pub sampler: u32,
    /// With `lattice`, it decides every random choice.
    pub seed: u64,
    /// A name, which in a world is the variety's. Default "".
    pub lattice: In<c_char>,
    /// The box around the mesh. The default is a 1 m cube on the ground.
    pub bounds: SwardBox,
    /// Plants per square metre under a full mask. Default 1.
    pub density: f64,
    /// The least distance between two plants. Default 1.
    pub min_distance: f64,
    /// The distance along a row or a path, and that between the rows. Default 1.
    pub spacing: [f64; 2],
    /// Turns the rows. At 0 (default) they run along x.
    pub angle: f64,
    /// The points that the path sampler follows.
    pub path: In<SwardVec2>,
    /// The length of `path`.
    pub path_count: usize,
    /// For each line of the path sampler, its distance to the right of travel.
    pub offsets: In<f64>,
    /// The length of `offsets`. The default, 0, is one line on the path itself.
    pub offset_count: usize,
    /// Whether the path runs smoothly through its points. Default false.
    pub curved: bool,
    /// Whether the path's ends are joined. Default false.
    pub closed: bool,
    /// Turns each plant at random about its up axis. Default true.
    pub random_yaw: bool,
    /// Whether `yaw` is used in place of `random_yaw`. Default false.
    pub has_yaw: bool,
    /// The least and the most that a plant is turned.
    pub yaw: [f32; 2],
    /// A `SwardYawFrom`. Default east.
    pub yaw_from: u32,
    /// How far a candidate strays from its cell's centre, from 0 to 1 (default). Set 0 for straight rows.
    pub jitter: f32,
    /// The share of the plants to keep, from 0 to 1 (default).
    pub amount: f32,
    /// A `SwardScaling`. Default uniform.
    pub scaling: u32,
    /// Three ranges, each its least and its most. Default 1.
    pub scale: [[f32; 2]; 3],
    /// How much a thin mask shrinks the plants, from 0 (default) to 1.
    pub scale_by_mask: f32,
    /// Nothing grows where the mask lies outside this range. Default 0 and 1.
    pub mask_range: [f32; 2],
    /// The share of the ground's slope that a plant leans by. Default 1.
    pub align: f32,
    /// The most that a plant leans in a random direction. Default 0.
    pub random_tilt: f32,
    /// The range that is added to a plant's height. Default 0.
    pub y_offset: [f32; 2],
    /// Sinks a plant by this radius times the ground's gradient. Default 0.
    pub footprint: f32,
    /// In degrees.
    pub slope: SwardLimits,
    /// In the world's metres.
    pub altitude: SwardLimits,
}
sized!(SwardPlacement);

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_placement_init(placement: Out<SwardPlacement>, size: usize) -> SwardStatus {
    let Variety { placement: settings, bounds, .. } = Variety::default();
    let limits = |Limits { min, max, fade, .. }: Limits| SwardLimits { min, max, fade };
    let defaults = SwardPlacement {
        size: SwardPlacement::SIZE,
        sampler: SwardSampler::Grid as u32,
        seed: 0,
        lattice: In::lent(&[0]),
        bounds: cast(bounds),
        density: settings.density,
        min_distance: settings.min_distance,
        spacing: settings.spacing,
        angle: settings.angle,
        path: In::NULL,
        path_count: 0,
        offsets: In::NULL,
        offset_count: 0,
        curved: false,
        closed: false,
        random_yaw: settings.random_yaw,
        has_yaw: false,
        yaw: [0.0; 2],
        yaw_from: SwardYawFrom::East as u32,
        jitter: settings.jitter,
        amount: settings.amount,
        scaling: SwardScaling::Uniform as u32,
        scale: settings.scale.ranges(),
        scale_by_mask: settings.scale_by_mask,
        mask_range: settings.mask_range,
        align: settings.align,
        random_tilt: settings.random_tilt,
        y_offset: settings.y_offset,
        footprint: settings.footprint,
        slope: limits(settings.slope),
        altitude: limits(settings.altitude),
    };
    guard(|| placement.fill(size, "placement", || Ok(defaults)))
}

impl SwardPlacement {
    pub(crate) fn convert(&self) -> Result<Placement> {
        let samplers = [Sampler::Grid, Sampler::Halton, Sampler::Poisson, Sampler::Rows, Sampler::Path];
        let [x, y, z] = self.scale;
        let scales = [Scale::Uniform(x), Scale::Upright { xz: x, y }, Scale::Free { x, y, z }];
        let limits = |limits: SwardLimits| Limits::new(limits.min, limits.max, limits.fade);

        let mut settings = PlacementSettings::default();
        settings.sampler = choose(&samplers, self.sampler, "sampler")?;
        settings.density = self.density;
        settings.min_distance = self.min_distance;
        settings.spacing = self.spacing;
        settings.angle = self.angle;
        settings.offset = self.offsets.slice(self.offset_count, "offsets")?.to_vec();
        settings.random_yaw = self.random_yaw;
        settings.yaw = self.has_yaw.then_some(self.yaw);
        settings.yaw_from =
            choose(&[YawFrom::East, YawFrom::Downhill, YawFrom::Path], self.yaw_from, "yaw_from")?;
        settings.jitter = self.jitter;
        settings.amount = self.amount;
        settings.scale = choose(&scales, self.scaling, "scaling")?;
        settings.scale_by_mask = self.scale_by_mask;
        settings.mask_range = self.mask_range;
        settings.align = self.align;
        settings.random_tilt = self.random_tilt;
        settings.y_offset = self.y_offset;
        settings.footprint = self.footprint;
        settings.slope = limits(self.slope);
        settings.altitude = limits(self.altitude);
        if settings.sampler == Sampler::Path {
            settings.along = "path".into();
        }
        let path = path(self.path, self.path_count, self.curved, self.closed)?;
        Ok(Placement::along(Some(&path), &settings, self.seed, self.lattice.text("lattice")?)?)
    }
}
