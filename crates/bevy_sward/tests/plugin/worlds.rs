//! Small worlds to grow.

use std::path::Path;
use std::sync::Arc;

use bevy_sward::sward_mesh::{Builtin, Mesh};
use bevy_sward::sward_runtime::*;
use bevy_sward::{PlantMeshes, Sward};

/// Level ground at height 0, with the layer "lush" painted all over it.
pub fn plain(quads: i32) -> Terrain {
    let mut settings = TerrainSettings::default();
    settings.layers = vec!["lush".into()];
    settings.height_range = [0.0, 64.0];
    let rect = Rect::new([0, 0], [quads, quads]);
    let mut terrain = Terrain::flat(Layout::new(settings).unwrap(), rect, 0.0).unwrap();
    terrain.write_layer(0, rect, &vec![255; (quads as usize + 1).pow(2)]).unwrap();
    terrain
}

pub fn lods(plant: Builtin) -> Vec<Arc<Mesh>> {
    (0..Builtin::LODS).map(|lod| Arc::new(plant.mesh(lod))).collect()
}

/// It has the name of its built-in plant, and is never scaled alike along its axes.
pub fn variety(plant: Builtin, density: f64, cull: f32) -> Variety {
    let mut variety = Variety::new(plant.name()).with_density(density).with_cull(0.7 * cull, cull);
    variety.bounds = Mesh::bounds_around(&lods(plant));
    variety.placement.scale = Scale::Free { x: [0.6, 1.3], y: [0.6, 1.0], z: [0.6, 1.3] };
    variety
}

pub fn world_of(quads: i32, varieties: impl IntoIterator<Item = Variety>) -> World {
    let grass = varieties.into_iter().fold(GrassType::new("all").with_layer("lush"), GrassType::with_variety);
    World::new(plain(quads), Flora::new(3).with_grass(grass)).unwrap()
}

pub fn grown(world: World) -> (Sward, PlantMeshes) {
    let meshes = Builtin::ALL.iter().map(|&plant| (plant.name().into(), lods(plant)));
    (Sward::new(world), PlantMeshes(meshes.collect()))
}

/// Tufts, shrubs and trees, 600 m a side.
pub fn heath() -> World {
    let plants = [(Builtin::Tuft, 1.0, 16.0), (Builtin::Shrub, 0.03, 40.0), (Builtin::Tree, 0.003, 70.0)];
    world_of(600, plants.map(|(plant, density, cull)| variety(plant, density, cull)))
}

/// Level ground of 128 m a side, with shrubs.
pub fn write_scene(folder: &Path, seed: u32) {
    let text = format!(
        r#"
        seed = {seed}
        terrain = {{ heightmap = "maps/flat #1.r16", height_range = [0, 64] }}
        layers = {{ lush = "maps/lush.png" }}

        [[grass]]
        name = "heath"
        layers = ["lush"]
        variety = [{{ name = "shrub", mesh = "builtin:shrub", density = 0.05, cull = [30, 40], color = [1, 0.6, 0.3] }}]
        "#
    );
    if !folder.join("maps").exists() {
        std::fs::create_dir_all(folder.join("maps")).unwrap();
        std::fs::write(folder.join("maps/flat #1.r16"), vec![0; 2 * 129 * 129]).unwrap();
        write_lush(folder, |_| 255);
    }
    std::fs::write(folder.join("scene.toml"), text).unwrap();
}

pub fn write_lush(folder: &Path, weight_at_x: fn(u32) -> u8) {
    image::GrayImage::from_fn(129, 129, |x, _| [weight_at_x(x)].into())
        .save(folder.join("maps/lush.png"))
        .unwrap();
}
