//! The ground's colours. A scene gives none, so they come from its layers' names and uses.

use glam::Vec3;
use sward_runtime::{Terrain, World};

const GREEN: Vec3 = Vec3::new(0.15, 0.255, 0.036);
const DRY: Vec3 = Vec3::new(0.26, 0.245, 0.075);
const LITTER: Vec3 = Vec3::new(0.085, 0.13, 0.03);
const EARTH: Vec3 = Vec3::new(0.31, 0.225, 0.125);
const ROCK: Vec3 = Vec3::new(0.25, 0.235, 0.21);
const UNPAINTED: Vec3 = Vec3::new(0.2, 0.16, 0.09);

/// Words in a layer's name, and its colour. Later ones are laid over earlier ones.
const NAMED: [(&[&str], Vec3); 9] = [
    (&["grass", "lush", "meadow", "lawn", "moss", "green", "flower"], GREEN),
    (&["dry", "heath", "scrub", "straw", "steppe"], DRY),
    (&["wood", "forest", "tree"], LITTER),
    (&["soil", "mud", "earth"], Vec3::new(0.2, 0.155, 0.075)),
    (&["rock", "stone", "cliff", "gravel", "scree"], ROCK),
    (&["sand", "beach"], Vec3::new(0.5, 0.41, 0.25)),
    (&["dirt", "path", "road", "trail", "track"], EARTH),
    (&["water", "river", "lake"], Vec3::new(0.04, 0.11, 0.17)),
    (&["snow"], Vec3::new(0.7, 0.72, 0.76)),
];

#[derive(PartialEq)]
pub struct Palette {
    base: Vec3,
    /// Layers and their linear colours, from the bottom up.
    layers: Vec<(usize, Vec3)>,
}

impl Palette {
    pub fn new(world: &World) -> Self {
        let masks = || world.flora().grass.iter().map(|grass| &grass.mask);
        let with_expressions = world.flora().grass.iter().filter(|grass| grass.mask.expression.is_some());
        let expressions: Vec<_> =
            with_expressions.filter_map(|grass| world.grass_mask(&grass.name)).collect();
        let names = &world.terrain().layout().settings().layers;
        let mut layers: Vec<(usize, usize, Vec3)> = Vec::new();
        for (layer, name) in names.iter().enumerate() {
            let lowercase = name.to_lowercase();
            let holds = |list: &[(String, f32)]| list.iter().any(|(other, _)| other == name);
            match NAMED.iter().rposition(|(words, _)| words.iter().any(|word| lowercase.contains(word))) {
                Some(order) => layers.push((order, layer, NAMED[order].1)),
                None if masks().any(|mask| holds(&mask.layers)) => {
                    layers.push((0, layer, GREEN.lerp(DRY, (layer % 3) as f32 * 0.3)));
                }
                // A layer that only scales a mask, such as wetness, is no kind of ground.
                None if masks().any(|mask| mask.times.contains(name)) => {}
                None if expressions.iter().any(|mask| mask.reads_layer(layer)) => {}
                None => layers.push((NAMED.len(), layer, EARTH.lerp(ROCK, (layer % 3) as f32 * 0.4))),
            }
        }
        layers.sort_by_key(|&(order, ..)| order);
        let grows_everywhere = masks().any(|mask| mask.layers.is_empty());
        Self {
            base: if grows_everywhere { GREEN } else { UNPAINTED },
            layers: layers.into_iter().map(|(_, layer, color)| (layer, color)).collect(),
        }
    }

    /// The linear colour at a point whose normal's y is `level`. Rock shows through on cliffs.
    pub fn color(&self, terrain: &Terrain, [x, z]: [f64; 2], level: f32) -> Vec3 {
        let painted = (self.layers.iter()).fold(self.base, |under, &(layer, over)| {
            under.lerp(over, terrain.weight_at(layer, x, z).unwrap_or(0.0))
        });
        painted.lerp(ROCK, ((0.76 - level) * 5.0).clamp(0.0, 0.85))
    }
}
