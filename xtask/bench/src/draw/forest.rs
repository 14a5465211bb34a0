//! All the plants around one viewer, in a renderer for each path.

use super::looks::{WOOD, builtin, impostor};
use crate::highlands::{Highlands, height_at};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::sync::Arc;
use sward_mesh::{Builtin, Mesh};
use sward_render::Renderer;
use sward_runtime::{Bounds, Gpu, Runtime, RuntimeSettings};

/// Over the ground, in metres. The trees are 11 m tall, and the grass is in range.
const ALTITUDE: f64 = 30.0;

pub struct Forest {
    pub eye: [f64; 3],
    pub plain: Renderer,
    /// It has the same batches.
    pub with_impostors: Renderer,
    /// Around each variety's meshes.
    pub bounds: BTreeMap<String, Bounds>,
    pub batches: usize,
}

impl Forest {
    pub fn grow(gpu: &Gpu, settings: RuntimeSettings) -> Result<Self> {
        let eye = [WOOD[0], height_at(WOOD) + ALTITUDE, WOOD[1]];
        let mut renderers = [(); 2].map(|()| Renderer::new(gpu.device(), gpu.queue()));
        let mut world = Highlands::at_once()?;
        let mut flora = world.flora().clone();
        let mut bounds = BTreeMap::new();
        for variety in flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties) {
            let lods: Vec<_> =
                (0..Builtin::LODS).map(|lod| Arc::new(builtin(&variety.name).mesh(lod))).collect();
            variety.bounds = Mesh::bounds_around(&lods);
            bounds.insert(variety.name.clone(), variety.bounds);
            renderers.iter_mut().try_for_each(|renderer| renderer.set_meshes(&variety.name, &lods))?;
        }
        world.set_flora(flora.clone())?;
        let mut runtime = Runtime::new(world, settings)?;
        let [mut plain, mut with_impostors] = renderers;
        runtime.flush(&[eye])?.for_each(|event| plain.apply(&event));
        ensure!(runtime.status().over_budget == 0, "the farthest plants do not fit the memory budget");

        for variety in flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties) {
            variety.impostor = impostor(variety);
        }
        runtime.world_mut().set_flora(flora)?;
        runtime.flush(&[eye])?.for_each(drop);
        runtime.batches().for_each(|batch| with_impostors.insert(batch));
        ensure!(plain.instances() == with_impostors.instances(), "the two paths have different plants");
        Ok(Self { eye, plain, with_impostors, bounds, batches: runtime.batches().count() })
    }
}

/// As in `sward preview`.
pub fn casts_shadow(bounds: Bounds) -> bool {
    bounds[1][1] > 0.8
}
