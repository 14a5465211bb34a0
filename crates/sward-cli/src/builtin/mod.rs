//! The scene that needs no files: a valley with a meadow, a path, dry slopes and a wood.
//! It uses IEEE basic operations only, so it bakes to the same bytes on every platform.

mod flora;
mod noise;
mod valley;

use glam::DVec3;
use sward_files::Scene;
use sward_runtime::{Terrain, World};

use crate::stage::Shot;

pub fn scene() -> Scene {
    let terrain = valley::terrain().expect("the valley's settings are valid");
    let (flora, plants) = flora::flora();
    let meshes = (plants.into_iter()).map(|(variety, plant)| (variety, flora::lods(plant))).collect();
    let mut scene = Scene::new(World::new(terrain, flora).expect("the valley's flora is valid"), meshes);
    scene.colors.layers = valley::LAYERS.map(|(name, color)| (name.into(), color)).into();
    scene
}

/// The view from beside the path, up the valley.
pub fn shot(terrain: &Terrain) -> Shot {
    let (x, z) = (valley::path_x(150.0) + 3.5, 150.0);
    let eye = DVec3::new(x, terrain.height_at(x, z).unwrap_or(0.0) + 1.9, z);
    Shot { eye, look_at: eye + DVec3::new(-8.0, -9.0, -100.0) }
}
