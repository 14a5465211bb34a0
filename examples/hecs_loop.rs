//! The engine loop with hecs: cameras are viewers, and each batch is an entity.

use hecs::Entity;
use std::collections::HashMap;
use sward_runtime::{
    Batch, BatchId, Event, Flora, GrassType, Layout, Rect, Runtime, RuntimeSettings, Terrain, Variety, View,
    World,
};

struct Camera {
    eye: [f64; 3],
}

/// A resource that the vegetation system owns.
struct Vegetation {
    runtime: Runtime,
    entities: HashMap<BatchId, Entity>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [1008, 1008]), 10.0)?;
    let meadow = GrassType::new("meadow").with_variety(Variety::new("tuft").with_density(4.0));
    let runtime =
        Runtime::new(World::new(terrain, Flora::new(7).with_grass(meadow))?, RuntimeSettings::default())?;
    let mut vegetation = Vegetation { runtime, entities: HashMap::new() };

    // Split screen: plants are kept around both.
    let mut ecs = hecs::World::new();
    ecs.spawn((Camera { eye: [100.0, 12.0, 100.0] },));
    ecs.spawn((Camera { eye: [300.0, 12.0, 800.0] },));

    for frame in 1..=120 {
        for camera in ecs.query_mut::<&mut Camera>() {
            camera.eye[0] += 2.0;
        }
        grow(&mut ecs, &mut vegetation)?;
        if frame % 30 == 0 {
            println!("frame {frame}: {} batches, {} plants drawn", vegetation.entities.len(), draw(&ecs));
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(ecs.query::<&Batch>().iter().count(), vegetation.runtime.counters().batches);
    Ok(())
}

fn grow(ecs: &mut hecs::World, vegetation: &mut Vegetation) -> Result<(), Box<dyn std::error::Error>> {
    let viewers: Vec<[f64; 3]> = ecs.query::<&Camera>().iter().map(|camera| camera.eye).collect();
    let Vegetation { runtime, entities } = vegetation;
    for event in runtime.tick(&viewers)? {
        match event {
            Event::Added(batch) => drop(entities.insert(batch.id(), ecs.spawn((batch,)))),
            Event::Replaced(batch) => ecs.insert_one(entities[&batch.id()], batch)?,
            Event::Removed(id) => {
                ecs.despawn(entities.remove(&id).expect("only live batches are removed"))?
            }
            other => eprintln!("{other:?}"),
        }
    }
    Ok(())
}

/// A batch culls itself, so this system needs no runtime and can run on a render thread.
fn draw(ecs: &hecs::World) -> usize {
    let mut drawn = 0;
    for camera in ecs.query::<&Camera>().iter() {
        // One plane keeps what lies ahead, along +x.
        let ahead = [[1.0, 0.0, 0.0, -camera.eye[0]]];
        for batch in ecs.query::<&Batch>().iter() {
            batch.cull(&View::new(&ahead, camera.eye), |instances, _lod| drawn += instances.len());
        }
    }
    drawn
}
