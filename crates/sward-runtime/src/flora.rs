//! What a user says should grow.

use crate::{Bounds, Collider, FloraError, Layout, MaskSettings, Path, PlacementSettings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Everything that grows in a world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Flora {
    /// Decides every random choice.
    pub seed: u64,
    /// The varieties that grow from painted layers.
    pub grass: Vec<GrassType>,
    /// The varieties that are placed by hand. Their placement is only what a brush starts from.
    pub foliage: Vec<Variety>,
    /// Expressions by name, for use in each other and in the grass types' masks. Each is clamped to 0 to 1.
    pub masks: BTreeMap<String, String>,
    /// Paths by name, for masks, exclusions and the path sampler. Layers, masks and paths share one set of names.
    pub paths: BTreeMap<String, Path>,
}

impl Flora {
    /// A flora with nothing in it yet.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds a grass type.
    #[must_use]
    pub fn with_grass(mut self, grass: GrassType) -> Self {
        self.grass.push(grass);
        self
    }

    /// Adds a variety that is placed by hand.
    #[must_use]
    pub fn with_foliage(mut self, variety: Variety) -> Self {
        self.foliage.push(variety);
        self
    }

    /// Adds a named mask, or replaces the one of this name.
    #[must_use]
    pub fn with_mask(mut self, name: impl Into<String>, expression: impl Into<String>) -> Self {
        self.masks.insert(name.into(), expression.into());
        self
    }

    /// Adds a path, or replaces the one of this name.
    #[must_use]
    pub fn with_path(mut self, name: impl Into<String>, path: Path) -> Self {
        self.paths.insert(name.into(), path);
        self
    }

    /// Every variety: those of each grass type in turn, then the hand-placed ones.
    pub fn varieties(&self) -> impl Iterator<Item = &Variety> {
        self.grass.iter().flat_map(|grass| &grass.varieties).chain(&self.foliage)
    }

    /// The variety of this name, to change before [`World::set_flora`](crate::World::set_flora).
    pub fn variety_mut(&mut self, name: &str) -> Option<&mut Variety> {
        let grown = self.grass.iter_mut().flat_map(|grass| &mut grass.varieties);
        grown.chain(&mut self.foliage).find(|variety| variety.name == name)
    }

    /// Gives the first reason why this could not grow on a terrain of this layout.
    pub fn check(&self, layout: &Layout) -> Result<(), FloraError> {
        crate::recipe::cook(self, layout, Some(crate::Rect::EMPTY)).map(drop)
    }
}

/// A set of varieties that grow under one mask.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassType {
    /// Unique among the grass types. It keys the mask's noise.
    pub name: String,
    /// How the layers make the mask. The default is full everywhere.
    pub mask: MaskSettings,
    /// What grows under it.
    pub varieties: Vec<Variety>,
}

impl GrassType {
    /// A grass type with a full mask and no varieties.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a layer to the mask at full weight.
    #[must_use]
    pub fn with_layer(mut self, layer: impl Into<String>) -> Self {
        self.mask.layers.push((layer.into(), 1.0));
        self
    }

    /// Makes the mask an expression, such as `"wood * ramp(slope, 35, 25)"`.
    #[must_use]
    pub fn with_mask(self, expression: impl Into<String>) -> Self {
        Self { mask: MaskSettings::from_expression(expression), ..self }
    }

    /// Adds a variety.
    #[must_use]
    pub fn with_variety(mut self, variety: Variety) -> Self {
        self.varieties.push(variety);
        self
    }
}

/// One mesh, with its density and rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Variety {
    /// Unique in the flora.
    pub name: String,
    /// Where its plants grow and how they stand.
    pub placement: PlacementSettings,
    /// The name that keys its lattice. The default is its own, so set this to rename a variety and move nothing.
    /// Varieties on one lattice must agree on the sampler, and on all that decides its points.
    pub lattice: Option<String>,
    /// Varieties on one lattice split its points in proportion to their shares. Default 1.
    /// Equal shares are dealt out in the order of the names, so keep that order when you rename one of them.
    pub share: f32,
    /// The box around the mesh, in metres from the plant's position. The default is a 1 m cube on the ground.
    pub bounds: Bounds,
    /// Metres added on every side of `bounds`, for wind. Default 0.
    pub bounds_padding: f32,
    /// The rising distances in metres at which each next LOD starts. Default none.
    pub lod: Vec<f32>,
    /// The distances in metres at which the plants start to thin, and at which they are gone. `None` keeps them at any
    /// distance, which an endless terrain does not allow. Default `[60, 80]`.
    pub cull: Option<[f32; 2]>,
    /// The varieties whose plants it keeps clear of.
    pub avoid: Vec<Avoid>,
    /// If there are any, it grows only near a plant of one of these varieties.
    pub near: Vec<Near>,
    /// Ignores the [quality setting](crate::Quality), for plants that matter to gameplay. Default false.
    pub essential: bool,
    /// The solid part of its plants. Default none.
    pub collider: Option<Collider>,
    /// The share of the remaining sight that each metre inside a plant's bounds blocks, from 0 to 1. Default 0.
    pub cover: f32,
    /// Multiplies the mesh's colour in pictures and exports, as linear red, green and blue. Default none.
    pub color: Option<[f32; 3]>,
    /// How far a plant takes the colour of the ground under it, from 0 (default) to 1.
    pub ground_tint: f32,
    /// The distance in metres from which a plant is drawn as a picture of itself. Default none.
    pub impostor: Option<f32>,
    /// Handed to the host untouched.
    pub user: serde_json::Value,
}

impl Default for Variety {
    fn default() -> Self {
        Self::new("")
    }
}

impl Variety {
    /// A variety with every default: one plant per m² on a jittered grid.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            placement: PlacementSettings::default(),
            lattice: None,
            share: 1.0,
            bounds: [[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]],
            bounds_padding: 0.0,
            lod: Vec::new(),
            cull: Some([60.0, 80.0]),
            avoid: Vec::new(),
            near: Vec::new(),
            essential: false,
            collider: None,
            cover: 0.0,
            color: None,
            ground_tint: 0.0,
            impostor: None,
            user: serde_json::Value::Null,
        }
    }

    /// Sets the plants per m².
    #[must_use]
    pub fn with_density(mut self, density: f64) -> Self {
        self.placement.density = density;
        self
    }

    /// Sets the whole placement.
    #[must_use]
    pub fn with_placement(self, placement: PlacementSettings) -> Self {
        Self { placement, ..self }
    }

    /// Sets the box around the mesh.
    #[must_use]
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// Sets the distances at which the plants start to thin, and at which they are gone.
    #[must_use]
    pub fn with_cull(self, start: f32, end: f32) -> Self {
        Self { cull: Some([start, end]), ..self }
    }

    /// Sets the solid part of its plants.
    #[must_use]
    pub fn with_collider(self, collider: Collider) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// Keeps so many metres clear of another variety's plants.
    #[must_use]
    pub fn avoiding(mut self, variety: impl Into<String>, radius: f64) -> Self {
        self.avoid.push(Avoid::new(variety, radius));
        self
    }

    /// Grows only within so many metres of another variety's plants, or of those of a variety that was added before.
    #[must_use]
    pub fn near(mut self, variety: impl Into<String>, radius: f64, fade: f64) -> Self {
        self.near.push(Near::new(variety, radius, fade));
        self
    }

    /// The name of its lattice: [`Variety::lattice`], or else its own.
    pub fn lattice_name(&self) -> &str {
        self.lattice.as_deref().unwrap_or(&self.name)
    }
}

/// Keeps one variety clear of another's plants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Avoid {
    /// The other variety, grown or placed by hand.
    pub variety: String,
    /// In metres on the map, from each of its plants, up to 1,000.
    pub radius: f64,
}

impl Avoid {
    /// Keeps `radius` metres clear of each plant of `variety`.
    pub fn new(variety: impl Into<String>, radius: f64) -> Self {
        Self { variety: variety.into(), radius }
    }
}

/// Keeps one variety near the plants of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Near {
    /// The other variety, grown or placed by hand.
    pub variety: String,
    /// In metres on the map, from each of its plants, up to 1,000.
    pub radius: f64,
    /// The plants thin out over the last so many metres of the radius, up to 1,000.
    #[serde(default)]
    pub fade: f64,
}

impl Near {
    /// Keeps within `radius` metres of a plant of `variety`.
    pub fn new(variety: impl Into<String>, radius: f64, fade: f64) -> Self {
        Self { variety: variety.into(), radius, fade }
    }
}
