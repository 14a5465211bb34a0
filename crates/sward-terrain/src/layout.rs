use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Rect, Surface, TerrainError};

/// An f64 still resolves a tenth of a micrometre this far out.
const MAX_METRES: f64 = 1e9;

/// What is fixed when a terrain is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TerrainSettings {
    /// Where sample (0, 0) lies, in metres; y is added to every height. Default zero.
    pub origin: [f64; 3],
    /// Metres between samples along x and z, 0.001 to 100,000. Default 1.
    pub spacing: [f64; 2],
    /// Metres at the stored heights 0 and 65,535. Default -256 to 256.
    pub height_range: [f64; 2],
    /// Quads along a component's side, 7 to 510. Default 126.
    pub component_quads: u32,
    /// Components along a tile's side, 1 to 16. Default 2.
    pub tile_components: u32,
    /// How many times as fine the layers are as the heights: 1, 2 or 4. Default 1.
    pub detail: u32,
    /// The layers' names, up to [`Layout::MAX_LAYERS`]. A layer is known by its place here.
    pub layers: Vec<String>,
    /// The ground between samples. Default bilinear.
    pub surface: Surface,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            origin: [0.0; 3],
            spacing: [1.0; 2],
            height_range: [-256.0, 256.0],
            component_quads: 126,
            tile_components: 2,
            detail: 1,
            layers: Vec::new(),
            surface: Surface::Bilinear,
        }
    }
}

/// Checked [`TerrainSettings`], and the conversions that follow from them. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Layout(Arc<TerrainSettings>);

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Layout {
    /// How many layers a terrain may have.
    pub const MAX_LAYERS: usize = 256;

    /// Checks the settings. The error names the first field at fault.
    pub fn new(settings: TerrainSettings) -> Result<Self, TerrainError> {
        let TerrainSettings {
            origin, spacing, height_range, component_quads, tile_components, detail, ..
        } = settings;
        let near = |metres: &f64| metres.abs() <= MAX_METRES;
        require(origin.iter().all(near), "origin", origin, "each must be a number within 1e9 m of zero")?;
        let usable = spacing.iter().all(|metres| (1e-3..=1e5).contains(metres));
        require(usable, "spacing", spacing, "each must be from 0.001 to 100000 m")?;
        let usable = height_range.iter().all(near);
        require(usable, "height_range", height_range, "each must be a number within 1e9 m of zero")?;
        let usable = height_range[1] - height_range[0] >= 1e-6;
        require(usable, "height_range", height_range, "the second must be above the first")?;
        let usable = (7..=510).contains(&component_quads);
        require(usable, "component_quads", component_quads, "it must be from 7 to 510")?;
        let usable = (1..=16).contains(&tile_components);
        require(usable, "tile_components", tile_components, "it must be from 1 to 16")?;
        require(matches!(detail, 1 | 2 | 4), "detail", detail, "it must be 1, 2 or 4")?;

        let layers = &settings.layers;
        if layers.len() > Self::MAX_LAYERS {
            let rule = format!("there may be at most {}", Self::MAX_LAYERS);
            return Err(TerrainError::invalid("layers", format_args!("{} names long", layers.len()), rule));
        }
        for (index, name) in layers.iter().enumerate() {
            require(!name.is_empty(), "layers", layers, "a name must not be empty")?;
            if layers[..index].contains(name) {
                let rule = format!("{name:?} may appear only once");
                return Err(TerrainError::invalid("layers", format_args!("{layers:?}"), rule));
            }
        }
        Ok(Self(Arc::new(settings)))
    }

    /// The settings that it was made from.
    #[inline]
    pub fn settings(&self) -> &TerrainSettings {
        &self.0
    }

    /// The index of the layer with this name.
    pub fn layer(&self, name: &str) -> Option<usize> {
        self.0.layers.iter().position(|layer| layer == name)
    }

    /// Quads along a tile's side.
    #[inline]
    pub fn tile_quads(&self) -> u32 {
        self.0.component_quads * self.0.tile_components
    }

    /// A component's whole square, of which a terrain may cover only part. Saturates at [`Rect::LIMIT`].
    pub fn component_rect(&self, component: [i32; 2]) -> Rect {
        square(component, self.0.component_quads)
    }

    /// A tile's whole square, of which a terrain may cover only part. Saturates at [`Rect::LIMIT`].
    pub fn tile_rect(&self, tile: [i32; 2]) -> Rect {
        square(tile, self.tile_quads())
    }

    /// The component that a quad belongs to.
    #[inline]
    pub fn component_of(&self, quad: [i32; 2]) -> [i32; 2] {
        quad.map(|quad| quad.div_euclid(self.0.component_quads as i32))
    }

    /// The tile that a quad belongs to.
    #[inline]
    pub fn tile_of(&self, quad: [i32; 2]) -> [i32; 2] {
        quad.map(|quad| quad.div_euclid(self.tile_quads() as i32))
    }

    /// The components with a quad in `rect`, row by row.
    pub fn components_in(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + Clone + use<> {
        squares_over(rect, self.0.component_quads).each()
    }

    /// The tiles with a quad in `rect`, row by row.
    pub fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + Clone + use<> {
        self.tile_span(rect).each()
    }

    /// The least rectangle of quads that covers a box in the world; a point gets the quad that it is in.
    /// Saturates at [`Rect::LIMIT`], and is empty if the box is reversed or NaN.
    pub fn quads_under(&self, min: [f64; 2], max: [f64; 2]) -> Rect {
        if !(min[0] <= max[0] && min[1] <= max[1]) {
            return Rect::EMPTY;
        }
        let (first, last) = (self.to_grid(min).map(f64::floor), self.to_grid(max));
        let limited = |quad: f64| (quad as i32).clamp(-Rect::LIMIT, Rect::LIMIT);
        Rect::new(first.map(limited), [0, 1].map(|axis| limited(last[axis].ceil().max(first[axis] + 1.0))))
    }

    /// Where a sample lies in the world, as x and z.
    #[inline]
    pub fn sample_position(&self, sample: [i32; 2]) -> [f64; 2] {
        self.to_world(sample.map(f64::from))
    }

    /// Metres between one stored height and the next.
    #[inline]
    pub fn height_step(&self) -> f64 {
        (self.0.height_range[1] - self.0.height_range[0]) / f64::from(u16::MAX)
    }

    /// The world's y at a stored height. It includes the origin's y.
    #[inline]
    pub fn height_to_metres(&self, height: u16) -> f64 {
        self.0.origin[1] + self.0.height_range[0] + f64::from(height) * self.height_step()
    }

    /// The stored height nearest to the world's y, clamped to the range. NaN gives 0.
    #[inline]
    pub fn metres_to_height(&self, metres: f64) -> u16 {
        self.steps(metres).round() as u16
    }

    /// The world's y in stored heights, neither rounded nor clamped.
    #[inline]
    pub(crate) fn steps(&self, metres: f64) -> f64 {
        (metres - self.0.origin[1] - self.0.height_range[0]) / self.height_step()
    }

    #[inline]
    pub(crate) fn to_grid(&self, [x, z]: [f64; 2]) -> [f64; 2] {
        [(x - self.0.origin[0]) / self.0.spacing[0], (z - self.0.origin[2]) / self.0.spacing[1]]
    }

    #[inline]
    pub(crate) fn to_world(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [self.0.origin[0] + column * self.0.spacing[0], self.0.origin[2] + row * self.0.spacing[1]]
    }

    /// The tiles with a quad in `rect`, as a rectangle of tile coordinates.
    pub(crate) fn tile_span(&self, rect: Rect) -> Rect {
        squares_over(rect, self.tile_quads())
    }

    pub(crate) fn check_layer(&self, layer: usize) -> Result<(), TerrainError> {
        let count = self.0.layers.len();
        if layer < count {
            return Ok(());
        }
        Err(TerrainError::invalid("layer", layer, format!("it must be below the number of layers, {count}")))
    }
}

fn square(index: [i32; 2], side: u32) -> Rect {
    let limit = i64::from(Rect::LIMIT);
    let edge =
        |index: i32, far: i64| ((i64::from(index) + far) * i64::from(side)).clamp(-limit, limit) as i32;
    Rect::new(index.map(|index| edge(index, 0)), index.map(|index| edge(index, 1)))
}

fn squares_over(rect: Rect, side: u32) -> Rect {
    let Some(rect) = rect.intersection(Rect::ALL) else { return Rect::EMPTY };
    let side = side as i32;
    Rect::new(rect.min.map(|quad| quad.div_euclid(side)), rect.max.map(|end| (end - 1).div_euclid(side) + 1))
}
