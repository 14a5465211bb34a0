use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use sward_scatter::{Limits, PlacementSettings, Sampler, Scale};
use sward_terrain::Terrain;

use crate::error::require;
use crate::plant::{MAX_METRES, slope, turn};
use crate::sequence::{Draws, Sequence};
use crate::{FoliageError, Plant};

/// One dab of the brush that paints and erases plants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoliageBrush {
    /// Its middle in the world, as x and z.
    pub center: [f64; 2],
    /// Metres. Nothing at this distance or beyond is touched.
    pub radius: f64,
    /// Painting tops up to this many plants per m², from 0 to 10,000.
    pub density: f64,
    /// Erasing thins down to this many plants per m². Default 0, which takes all.
    pub erase_density: f64,
    /// Painting keeps this many metres from the variety's other plants, even if that falls short of the
    /// density. From 0 to 1,000.
    pub min_spacing: f64,
    /// Paints only where one of these layers has at least its weight, from 0 to 1. Empty means anywhere.
    pub layers: Vec<(String, f32)>,
    /// Never paints where one of these layers has at least its weight.
    pub excluded_layers: Vec<(String, f32)>,
    /// The `slope` and `altitude` filters, and how the plants stand: `scale`, `random_yaw`, `yaw`, `align`,
    /// `random_tilt`, `y_offset` and `footprint`. Its other fields are checked, but not used.
    pub placement: PlacementSettings,
}

impl FoliageBrush {
    /// A brush that paints as `placement` would grow: at its density times its `amount`, and for the
    /// Poisson sampler with its `min_distance` as the spacing.
    pub fn new(center: [f64; 2], radius: f64, placement: &PlacementSettings) -> Self {
        Self {
            center,
            radius,
            density: (placement.points_per_square_metre() * f64::from(placement.amount)).min(1e4),
            erase_density: 0.0,
            min_spacing: if placement.sampler == Sampler::Poisson { placement.min_distance } else { 0.0 },
            layers: Vec::new(),
            excluded_layers: Vec::new(),
            placement: placement.clone(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), FoliageError> {
        self.placement.check()?;
        require(
            self.radius > 0.0 && self.radius <= 1e9,
            "radius",
            self.radius,
            "it must be above 0 and at most 1e9 m",
        )?;
        let usable = self.center.iter().all(|metres| metres.abs() + self.radius <= MAX_METRES);
        require(usable, "center", self.center, "the brush must lie within 1e10 m of zero")?;
        for (field, density) in [("density", self.density), ("erase_density", self.erase_density)] {
            require((0.0..=1e4).contains(&density), field, density, "it must be from 0 to 10000 per m²")?;
        }
        require(
            (0.0..=1e3).contains(&self.min_spacing),
            "min_spacing",
            self.min_spacing,
            "it must be from 0 to 1000 m",
        )
    }

    pub(crate) fn area(&self) -> f64 {
        PI * self.radius * self.radius
    }

    /// The square around it, with `margin` metres to spare.
    pub(crate) fn square(&self, margin: f64) -> [[f64; 2]; 2] {
        [-1.0, 1.0].map(|side| self.center.map(|middle| middle + side * (self.radius + margin)))
    }

    pub(crate) fn covers(&self, point: [f64; 2]) -> bool {
        closer_than(self.radius, point, self.center)
    }

    /// One plant at the brush's centre, whatever the filters say, with a pose drawn from its placement.
    pub fn single(&self) -> Plant {
        self.plant(self.center, &mut Sequence::new("").draws_at(self.center))
    }

    /// A plant at `position`, with its own turn, tilt, scale and height.
    pub(crate) fn plant(&self, position: [f64; 2], draws: &mut Draws) -> Plant {
        let settings = &self.placement;
        let [yaw, bearing, tilt, height, x, y, z] = std::array::from_fn(|_| draws.unit());
        let between = |[least, most]: [f32; 2], draw: f64| (least + (most - least) * draw as f32).min(most);

        let scale_draws = match settings.scale {
            Scale::Uniform(_) => [x; 3],
            Scale::Upright { .. } => [x, y, x],
            _ => [x, y, z],
        };
        let (sin, cos) = libm::sincos(bearing * TAU);
        let yaw = match settings.yaw {
            Some(degrees) => f64::from(between(degrees, yaw)).to_radians(),
            None if settings.random_yaw => yaw * TAU,
            None => 0.0,
        };
        let rotation = turn([0.0, 1.0, 0.0], yaw)
            * turn([cos, 0.0, sin], tilt * f64::from(settings.random_tilt).to_radians());
        Plant::new(position)
            .with_height(between(settings.y_offset, height).into())
            .with_rotation(rotation.to_array().map(|part| part as f32))
            .with_scale([0, 1, 2].map(|axis| between(settings.scale.ranges()[axis], scale_draws[axis])))
            .with_align(settings.align)
            .with_footprint(settings.footprint)
    }
}

pub(crate) fn closer_than(distance: f64, a: [f64; 2], b: [f64; 2]) -> bool {
    let [x, z] = [0, 1].map(|axis| a[axis] - b[axis]);
    x * x + z * z < distance * distance
}

/// A brush's filters, ready for one terrain.
pub(crate) struct Filters<'a> {
    ground: &'a Terrain,
    slope: Limits,
    altitude: Limits,
    layers: Vec<(usize, f32)>,
    excluded_layers: Vec<(usize, f32)>,
}

impl<'a> Filters<'a> {
    pub fn new(brush: &FoliageBrush, ground: &'a Terrain) -> Result<Self, FoliageError> {
        let find = |field, list: &[(String, f32)]| -> Result<Vec<_>, FoliageError> {
            let find_one = |entry @ (name, weight): &(String, f32)| {
                require((0.0..=1.0).contains(weight), field, entry, "a weight must be from 0 to 1")?;
                let layer = ground.layout().layer(name).ok_or_else(|| {
                    let rule = format!("the terrain's layers are {:?}", ground.layout().settings().layers);
                    FoliageError::invalid(field, name, rule)
                })?;
                Ok((layer, *weight))
            };
            list.iter().map(find_one).collect()
        };
        // A limit at the end of the slopes' range excludes nothing, so it has no fade.
        let Limits { min, max, fade, .. } = brush.placement.slope;
        let slope = Limits::new(
            if min > 0.0 { min } else { f64::NEG_INFINITY },
            if max < 90.0 { max } else { f64::INFINITY },
            fade,
        );
        Ok(Self {
            ground,
            slope,
            altitude: brush.placement.altitude,
            layers: find("layers", &brush.layers)?,
            excluded_layers: find("excluded_layers", &brush.excluded_layers)?,
        })
    }

    /// The share of the density that may be painted at a point.
    pub fn share(&self, [x, z]: [f64; 2]) -> f64 {
        let Some((y, normal)) = self.ground.height_at(x, z).zip(self.ground.normal_at(x, z)) else {
            return 0.0;
        };
        // Unpainted ground never counts as a layer, even for a weight of 0.
        let reached = |&(layer, least): &(usize, f32)| {
            self.ground.weight_at(layer, x, z).is_some_and(|weight| weight > 0.0 && weight >= least)
        };
        if !(self.layers.is_empty() || self.layers.iter().any(reached))
            || self.excluded_layers.iter().any(reached)
        {
            return 0.0;
        }
        share_within(self.slope, slope(normal).to_degrees()) * share_within(self.altitude, y)
    }
}

fn share_within(limits: Limits, value: f64) -> f64 {
    match (value - limits.min).min(limits.max - value) {
        inside if inside < 0.0 => 0.0,
        inside if inside < limits.fade => inside / limits.fade,
        _ => 1.0,
    }
}
