//! sward in an engine's own loop: tick, follow the events, cull, and paint while it runs.

use glam::DVec3;
use glam::dcamera::rh::{proj::directx, view::look_to_mat4};
use std::collections::HashMap;
use sward_runtime::{
    Batch, BatchId, Brush, Event, Flora, GrassType, Layout, Rect, Runtime, RuntimeSettings, Terrain,
    TerrainSettings, Variety, View, World, frustum_planes,
};

/// Stands in for the engine's instance buffers.
type Buffers = HashMap<BatchId, Vec<u8>>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut settings = TerrainSettings::default();
    settings.layers = vec!["lush".into()];
    let mut terrain = Terrain::flat(Layout::new(settings)?, Rect::new([0, 0], [504, 504]), 10.0)?;
    terrain.paint(0, &Brush::new([252.0, 252.0], 240.0), 1.0)?;

    let mut tuft = Variety::new("tuft").with_density(10.0).with_cull(60.0, 80.0);
    tuft.lod = vec![25.0];
    let flora = Flora::new(7).with_grass(GrassType::new("meadow").with_layer("lush").with_variety(tuft));
    let mut runtime = Runtime::new(World::new(terrain, flora)?, RuntimeSettings::default())?;

    // The loading screen.
    let (mut eye, mut buffers) = (DVec3::new(200.0, 11.7, 252.0), Buffers::new());
    runtime.flush(&[eye.into()])?.for_each(|event| follow(event, &mut buffers));

    for frame in 0..120 {
        eye.x += 0.5;
        // The player tramples a trail.
        runtime
            .world_mut()
            .edit_terrain(|terrain| terrain.paint(0, &Brush::new([eye.x, eye.z], 1.5), 0.0))?;
        runtime.tick(&[eye.into()])?.for_each(|event| follow(event, &mut buffers));

        let camera =
            directx::perspective(1.0, 16.0 / 9.0, 0.1, 1000.0) * look_to_mat4(eye, DVec3::X, DVec3::Y);
        let planes = frustum_planes(camera.to_cols_array_2d());
        let mut drawn = [0; 2];
        runtime.cull(&View::new(&planes, eye.into()), |batch, instances, lod| {
            // Here an engine draws `instances` of this buffer with that LOD's mesh, offset by `batch.origin() - eye`.
            assert!(buffers[&batch.id()].len() >= instances.end as usize * 32);
            drawn[lod] += instances.len();
        });
        if frame % 30 == 0 {
            println!("frame {frame}: {} plants live, {drawn:?} drawn by LOD", runtime.counters().instances);
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    Ok(())
}

fn follow(event: Event, buffers: &mut Buffers) {
    match event {
        Event::Added(batch) | Event::Replaced(batch) => drop(buffers.insert(batch.id(), upload(&batch))),
        Event::Removed(id) => drop(buffers.remove(&id)),
        other => eprintln!("{other:?}"),
    }
}

/// Instances go to the GPU as they are.
fn upload(batch: &Batch) -> Vec<u8> {
    bytemuck::cast_slice(batch.instances()).to_vec()
}
