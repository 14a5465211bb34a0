use crate::RenderError;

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
