use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use sward_runtime::Region;

use crate::{RenderError, TrailMap};

/// For each wave of wind: its length in metres, radians off the wind's direction, period in seconds
/// and weight. The weights sum to a half, so that a gust stays between 0 and 1.
const WAVES: [(f64, f64, f64, f32); 3] =
    [(23.0, 0.2, 4.3, 0.24), (8.7, -0.7, 2.6, 0.14), (3.1, 1.1, 1.1, 0.12)];

/// The most metres by which `trample_bend` moves a vertex.
const FARTHEST_TRAMPLE: f64 = 2.5;

/// Light, air and wind. Colours are linear RGB, and 1 lights a surface to its own colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The direction in which the sun lies, of any length.
    pub to_sun: [f32; 3],
    /// What a surface that faces the sun gets from it.
    pub sunlight: [f32; 3],
    /// What a level surface gets from the sky, in shadow too.
    pub skylight: [f32; 3],
    /// The colour that far things fade to.
    pub fog_color: [f32; 3],
    /// The share of light lost in each metre. 0 is clear air.
    pub fog_density: f32,
    /// Metres in x and z by which the strongest gust moves the top of a plant 1 m tall or more.
    /// Smaller plants move in proportion. Culling allows for it, so no `bounds_padding` is needed.
    pub wind: [f32; 2],
    /// Seconds, which drive the gusts.
    pub time: f64,
    /// From 0 to 1: how much brightness and warmth differ from plant to plant.
    pub color_variation: f32,
    /// The sun's shadow maps, if the host draws any.
    pub shadows: Option<Shadows>,
    /// Where plants are pushed aside, from [`Trails::update`](crate::Trails::update). Culling allows for it.
    pub trails: Option<TrailMap>,
    /// The colour of the host's ground. Without it, a variety's `ground_tint` does nothing.
    pub ground: Option<GroundMaps>,
}

impl Environment {
    /// What `wind_gust` in [`WIND_WGSL`](crate::WIND_WGSL) takes. The large parts of each phase, which are the eye's
    /// position and the time, are wrapped here in `f64`.
    pub fn wind_waves(&self, eye: [f64; 3]) -> [[f32; 4]; 3] {
        let downwind = Vec2::from(self.wind).as_dvec2().normalize_or(DVec2::X);
        WAVES.map(|(length, angle, period, weight)| {
            let slope = DVec2::from_angle(angle).rotate(downwind) * (TAU / length);
            let phase = slope.dot(DVec2::new(eye[0], eye[2])) - self.time * TAU / period;
            [slope.x as f32, slope.y as f32, phase.rem_euclid(TAU) as f32, weight]
        })
    }

    /// The most metres by which a vertex leaves its plant's bounds.
    pub(crate) fn farthest_bend(&self) -> f64 {
        f64::from(Vec2::from(self.wind).length()) + self.trails.as_ref().map_or(0.0, |_| FARTHEST_TRAMPLE)
    }
}

impl Default for Environment {
    /// A clear afternoon with a breeze.
    fn default() -> Self {
        Self {
            to_sun: [-0.66, 0.62, 0.42],
            sunlight: [1.5, 1.33, 1.02],
            skylight: [0.36, 0.45, 0.60],
            fog_color: [0.60, 0.72, 0.86],
            fog_density: 0.0003,
            wind: [0.22, 0.1],
            time: 0.0,
            color_variation: 0.18,
            shadows: None,
            trails: None,
            ground: None,
        }
    }
}

/// Cascaded shadow maps of the sun. The host owns them, and draws plants into each layer with a
/// [`Target::depth_only`](crate::Target::depth_only) list whose environment has no shadows.
#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    pub(crate) maps: wgpu::TextureView,
    pub(crate) cascades: Vec<[[f32; 4]; 4]>,
}

impl Shadows {
    /// `maps` is a `D2Array` view of square depth maps, with 0 nearest the sun. `cascades` holds the
    /// orthographic [`view_projection`](crate::Camera::view_projection) of each layer, finest first.
    pub fn new(maps: &wgpu::TextureView, cascades: &[[[f32; 4]; 4]]) -> Result<Self, RenderError> {
        RenderError::unless(cascades.len() <= 4, "the number of cascades", cascades.len(), "4 or fewer")?;
        let format = maps.texture().format();
        RenderError::unless(format.has_depth_aspect(), "the format of maps", format, "a depth format")?;
        Ok(Self { maps: maps.clone(), cascades: cascades.to_vec() })
    }
}

/// Maps of the colour of the host's ground, seen from above and unlit.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundMaps {
    pub(crate) maps: wgpu::TextureView,
    pub(crate) areas: Vec<Region>,
}

impl GroundMaps {
    /// `maps` is a `D2Array` view that can be filtered, and `areas` holds what each of its layers covers, finest first.
    /// A layer's first texel is at its least x and z. Each fades into the next at its rim, and the last goes on for ever.
    pub fn new(maps: &wgpu::TextureView, areas: &[Region]) -> Result<Self, RenderError> {
        RenderError::unless(
            (1..=4).contains(&areas.len()),
            "the number of areas",
            areas.len(),
            "from 1 to 4",
        )?;
        for area in areas {
            let size = DVec2::from(area.max) - DVec2::from(area.min);
            RenderError::unless(
                size.is_finite() && size.min_element() > 0.0,
                "an area",
                area,
                "finite and not empty",
            )?;
        }
        let format = maps.texture().format();
        let is_smooth =
            format.sample_type(None, None) == Some(wgpu::TextureSampleType::Float { filterable: true });
        RenderError::unless(is_smooth, "the format of maps", format, "a colour format that can be filtered")?;
        Ok(Self { maps: maps.clone(), areas: areas.to_vec() })
    }
}
