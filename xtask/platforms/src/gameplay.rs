//! What players on different machines must agree on: edits, the bytes that they send, and the answers to queries.

use crate::mirror::Mirror;
use crate::plants::Plants;
use crate::{Digest, bakes};
use anyhow::{Context, Result, ensure};
use sward_runtime::foliage::FoliageBrush;
use sward_runtime::{
    Brush, Cast, Exclusion, Path, PlacementSettings, Runtime, RuntimeSettings, Shape, Simd, Tracker,
    TrackerSettings, World,
};

pub fn edit() -> Result<Digest> {
    let mut settings = RuntimeSettings::default();
    settings.quality.cull_scale = 100.0;
    let mut runtime = Runtime::new(bakes::world("wood")?, settings)?;
    let viewer @ [x, y, z] = middle(runtime.world())?;
    let mut mirror = Mirror::default();
    mirror.settle(&mut runtime, viewer, |_| {})?;

    let world = runtime.world_mut();
    world.take_delta();
    world.edit_terrain(|terrain| terrain.sculpt(&Brush::new([x - 7.3, z], 11.1), 1.7))?;
    world.edit_terrain(|terrain| terrain.flatten(&Brush::new([x + 9.0, z], 6.0).with_strength(0.6), y))?;
    world.edit_terrain(|terrain| terrain.paint(0, &Brush::new([x, z + 5.5], 9.0), 0.3))?;
    let rocks = PlacementSettings::with_density(0.3);
    world.edit_foliage(|foliage, terrain| {
        foliage.paint("rock", &FoliageBrush::new([x, z], 8.0, &rocks), terrain)
    })?;
    let road = Path::new([[x - 20.0, z - 9.0], [x, z - 14.0], [x + 20.0, z - 3.0]]).curved();
    world.add_exclusion(Exclusion::along("road", &road, 2.0, 1.0)?, &[])?;
    let strip = Shape::Box { center: [x, z], size: [30.0, 12.0], yaw: 33.0 };
    world.mow(&Exclusion::new(strip, 2.0)?, &[])?;
    let delta = world.take_delta();
    ensure!(!delta.is_empty(), "nothing was mown");

    let mut digest = Digest::default();
    digest.add(&delta.to_bytes());
    digest.add(&world.removals().to_bytes());
    digest.add(&world.foliage().to_bytes());
    mirror.settle(&mut runtime, viewer, |_| {})?;
    let baked = Plants::of(bakes::bake(runtime.world(), Simd::best())?.into_iter());
    let live = Plants::of(mirror.batches().cloned());
    live.compare(&baked).map_err(anyhow::Error::msg).context("the live batches differ from a bake")?;
    digest.add_batches(mirror.batches());
    Ok(digest)
}

pub fn query() -> Result<Digest> {
    let world = bakes::world("orchard")?;
    let centre @ [x, y, z] = middle(&world)?;
    let mut digest = Digest::default();
    let near = world.in_sphere(centre, 25.0, &[])?;
    ensure!(near.len() >= 10, "there are few plants to find");
    near.iter().for_each(|plant| digest.add_found(plant));

    for plant in &near {
        let eye = [x, y + 1.6, z];
        let target = [plant.position[0], plant.position[1] + 0.3, plant.position[2]];
        let direction = [0, 1, 2].map(|axis| target[axis] - eye[axis]);
        digest.add(&[world.cover(eye, target)?]);
        for radius in [0.0, 0.4] {
            let cast = Cast::ray(eye, direction, 100.0).with_radius(radius).falling_back_to_bounds();
            if let Some(impact) = world.cast(&cast.stopping_at_terrain(), &[])? {
                digest.add(&[impact.point, impact.normal]);
                impact.plant.iter().for_each(|plant| digest.add_found(plant));
            }
        }
    }

    let mut tracker = Tracker::new(TrackerSettings::with_radius(40.0))?;
    tracker.update(&world, &[centre])?;
    while !tracker.is_complete() {
        tracker.update(&world, &[centre])?;
    }
    let mut tracked: Vec<u64> = tracker.plants().map(|plant| plant.id).collect();
    ensure!(!tracked.is_empty(), "the tracker found nothing");
    tracked.sort_unstable();
    digest.add(&tracked);
    Ok(digest)
}

/// On the ground.
fn middle(world: &World) -> Result<[f64; 3]> {
    let terrain = world.terrain();
    let extent = terrain.extent().context("the terrain is empty")?;
    let [x, z] =
        terrain.layout().sample_position([0, 1].map(|axis| extent.min[axis].midpoint(extent.max[axis])));
    Ok([x, terrain.height_at(x, z).context("the terrain has a hole in its middle")?, z])
}
