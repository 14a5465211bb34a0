//! The bare ground's colours.

use glam::{Vec3, Vec4};
use sward_runtime::{Terrain, World};

use crate::GroundColors;

const GREEN: Vec3 = Vec3::new(0.15, 0.255, 0.036);
const EARTH: Vec3 = Vec3::new(0.31, 0.225, 0.125);
const ROCK: Vec3 = Vec3::new(0.25, 0.235, 0.21);
const UNPAINTED: Vec3 = Vec3::new(0.2, 0.16, 0.09);

/// The colours that sward draws a world's bare ground in: those that the scene gives, over a guess from what grows.
#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    given: GroundColors,
    base: Vec3,
    /// Layers that the scene gives no colour, and their linear colours, from the bottom up.
    guessed: Vec<(usize, Vec3)>,
}

impl Palette {
    /// A layer's name says nothing, and one that no grass type grows on or keeps off has no colour of its own.
    pub fn new(world: &World, given: &GroundColors) -> Self {
        let masks = || world.flora().grass.iter().map(|grass| &grass.mask);
        let holds = |list: &[(String, f32)], name: &str| list.iter().any(|(other, _)| other == name);
        let names = world.terrain().layout().settings().layers.iter().enumerate();
        let (mut grown_on, mut kept_off) = (Vec::new(), Vec::new());
        for (layer, name) in names.filter(|(_, name)| !given.layers.contains_key(*name)) {
            if masks().any(|mask| holds(&mask.layers, name)) {
                grown_on.push((layer, GREEN));
            } else if masks().any(|mask| holds(&mask.minus, name)) {
                kept_off.push((layer, EARTH));
            }
        }
        let grows_everywhere = masks().any(|mask| mask.layers.is_empty());
        let base = if grows_everywhere { GREEN } else { UNPAINTED };
        Self { given: given.clone(), base, guessed: [grown_on, kept_off].concat() }
    }

    /// The linear colour at a point whose normal's y is `level`. Cliffs with no colour of the scene's are rock.
    pub fn color(&self, terrain: &Terrain, [x, z]: [f64; 2], level: f32) -> [f32; 3] {
        let given = Vec4::from(self.given.at(terrain, [x, z]));
        let guessed = (self.guessed.iter()).fold(self.base, |under, &(layer, over)| {
            under.lerp(over, terrain.weight_at(layer, x, z).unwrap_or(0.0))
        });
        let guessed = guessed.lerp(ROCK, ((0.76 - level) * 5.0).clamp(0.0, 0.85));
        (given.truncate() + guessed * (1.0 - given.w)).into()
    }

    /// The most samples of colour along a quad.
    #[doc(hidden)]
    pub fn detail(&self, terrain: &Terrain) -> f64 {
        let layers = f64::from(terrain.layout().settings().detail);
        let Some((image, extent)) = self.given.image.as_ref().zip(terrain.extent()) else { return layers };
        let along = |pixels: u32, axis: usize| f64::from(pixels - 1) / f64::from(extent.size()[axis]);
        layers.max(along(image.width(), 0)).max(along(image.height(), 1))
    }
}
