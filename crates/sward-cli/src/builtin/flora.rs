//! What grows in the valley.

use std::sync::Arc;

use serde_json::json;
use sward_mesh::{Builtin, Mesh};
use sward_runtime::grassmap::Noise;
use sward_runtime::scatter::{Limits, PlacementSettings, Sampler, Scale};
use sward_runtime::{Flora, GrassType, Variety};

pub fn lods(plant: Builtin) -> Vec<Arc<Mesh>> {
    (0..Builtin::LODS).map(|lod| Arc::new(plant.mesh(lod))).collect()
}

/// The flora, and the plant that each variety is drawn as.
pub fn flora() -> (Flora, Vec<(String, Builtin)>) {
    let (mut flora, mut plants) = (Flora::default(), Vec::new());
    flora.seed = 7;
    let mut add = |mut grass: GrassType, varieties: Vec<(Builtin, Variety)>| {
        for (plant, variety) in varieties {
            plants.push((variety.name.clone(), plant));
            grass.varieties.push(variety);
        }
        flora.grass.push(grass);
    };
    add(grass("meadow", "meadow", None), vec![tuft("tuft", 11.0, None)]);
    add(grass("daisies", "meadow", Some(7.0)), vec![flower("daisy", 1.3, [1.0, 1.0, 1.0])]);
    add(grass("buttercups", "meadow", Some(13.0)), vec![flower("buttercup", 1.5, [1.0, 0.68, 0.02])]);
    add(grass("poppies", "meadow", Some(9.0)), vec![flower("poppy", 0.7, [0.85, 0.035, 0.02])]);
    add(grass("heath", "dry", None), vec![tuft("dry_tuft", 2.0, Some([1.75, 1.1, 1.3]))]);
    add(grass("scrub", "dry", Some(26.0)), vec![shrub("shrub", 0.07)]);
    add(grass("wood", "wood", None), vec![tree("tree"), shrub("undergrowth", 0.015)]);
    (flora, plants)
}

/// A grass type on one layer, off the path, and in clumps of about this many metres.
fn grass(name: &str, layer: &str, clumps: Option<f32>) -> GrassType {
    let mut grass = GrassType::new(name);
    grass.mask.layers = vec![(layer.into(), 1.0)];
    grass.mask.minus = vec![("dirt".into(), 1.3)];
    grass.mask.noise = clumps.map(|size| Noise::new(size, 1.0));
    grass
}

fn variety(
    name: &str,
    plant: Builtin,
    placement: PlacementSettings,
    lod: [f32; 2],
    cull: [f32; 2],
) -> Variety {
    let mut variety = Variety::new(name);
    variety.bounds = Mesh::bounds_around(&lods(plant));
    variety.placement = placement;
    variety.lod = lod.into();
    variety.cull = Some(cull);
    variety
}

fn tuft(name: &str, density: f64, color: Option<[f64; 3]>) -> (Builtin, Variety) {
    let mut placement = PlacementSettings::with_density(density);
    placement.scale = Scale::Upright { xz: [0.9, 1.4], y: [0.65, 1.25] };
    placement.scale_by_mask = 0.5;
    placement.align = 0.7;
    placement.random_tilt = 8.0;
    placement.slope = Limits::new(0.0, 44.0, 6.0);
    let mut variety = variety(name, Builtin::Tuft, placement, [12.0, 28.0], [45.0, 110.0]);
    if let Some(color) = color {
        variety.user = json!({ "color": color });
    }
    (Builtin::Tuft, variety)
}

fn flower(name: &str, density: f64, color: [f64; 3]) -> (Builtin, Variety) {
    let mut placement = PlacementSettings::with_density(density);
    placement.sampler = Sampler::Halton;
    placement.scale = Scale::Uniform([0.8, 1.2]);
    placement.mask_range = [0.62, 1.0];
    placement.align = 0.2;
    placement.random_tilt = 9.0;
    let mut variety = variety(name, Builtin::Flower, placement, [10.0, 26.0], [60.0, 130.0]);
    variety.user = json!({ "color": color });
    (Builtin::Flower, variety)
}

fn shrub(name: &str, density: f64) -> (Builtin, Variety) {
    let mut placement = PlacementSettings::with_density(density);
    placement.sampler = Sampler::Halton;
    placement.scale = Scale::Upright { xz: [1.1, 2.2], y: [0.9, 1.7] };
    placement.scale_by_mask = 0.5;
    placement.mask_range = [0.4, 1.0];
    placement.align = 0.6;
    placement.footprint = 0.3;
    let mut variety = variety(name, Builtin::Shrub, placement, [40.0, 110.0], [500.0, 900.0]);
    variety.impostor = Some(150.0);
    (Builtin::Shrub, variety)
}

fn tree(name: &str) -> (Builtin, Variety) {
    let mut placement = PlacementSettings::with_min_distance(6.0);
    placement.scale = Scale::Upright { xz: [0.85, 1.3], y: [0.8, 1.45] };
    placement.scale_by_mask = 0.2;
    placement.align = 0.0;
    placement.random_tilt = 3.0;
    placement.footprint = 0.4;
    placement.slope = Limits::new(0.0, 42.0, 6.0);
    let mut variety = variety(name, Builtin::Tree, placement, [110.0, 260.0], [1800.0, 2200.0]);
    variety.impostor = Some(350.0);
    variety.essential = true;
    (Builtin::Tree, variety)
}
