//! Prints the hashes that the programs in C and C++ must give, by the Rust API alone. Each argument is a scene to bake.

use anyhow::{Context, Result};
use std::ops::Range;
use sward_runtime::{
    Batch, Brush, Layout, Rect, Runtime, RuntimeSettings, Terrain, TerrainSettings, View, World,
};
use sward_scene::{Scene, Vegetation};

fn main() -> Result<()> {
    println!("meadow {:016x}", meadow()?);
    println!("engine_loop {:016x}", engine_loop()?);
    for scene in std::env::args().skip(1) {
        let mut hash = 0_u64;
        for batch in Scene::load(&scene)?.world.bake(&Default::default())? {
            let batch = batch?;
            hash = hash.wrapping_add(hash_range(&batch, 0..batch.instances().len() as u32, 0));
        }
        println!("{scene} {hash:016x}");
    }
    Ok(())
}

fn meadow() -> Result<u64> {
    let eye = [100.0, 8.0, 100.0];
    let mut world = world(Rect::new([0, 0], [200, 200]))?;
    world.edit_terrain(|terrain| terrain.paint(0, &Brush::new([115.0, 100.0], 15.0), 1.0))?;
    let oak = world.nearest(eye, 100.0, &["oak"])?.context("there is no oak")?;
    world.remove_plant("oak", oak.id)?;
    hash_to_the_east(world, RuntimeSettings::default(), eye)
}

/// The loop's last frame, on ground that is all there from the start.
fn engine_loop() -> Result<u64> {
    let eye = [300.0, 8.0, 20.0];
    let world = world(Rect::new([-252, -504], [882, 504]))?;
    let bodies = world.in_sphere(eye, 30.0, &["oak"])?.len();
    Ok(hash_to_the_east(world, RuntimeSettings::open_world(), eye)?.wrapping_add(bodies as u64))
}

fn world(rect: Rect) -> Result<World> {
    let mut settings = TerrainSettings::default();
    settings.component_quads = 63;
    settings.layers = vec!["wood".into()];
    let wave = |at: i32, period: i32| (at.rem_euclid(period) - period / 2).abs();
    let samples =
        || (rect.min[1]..=rect.max[1]).flat_map(|z| (rect.min[0]..=rect.max[0]).map(move |x| (x, z)));
    let heights: Vec<u16> =
        samples().map(|(x, z)| (32768 + 8 * wave(x, 140) + 10 * wave(z, 90)) as u16).collect();
    let wood: Vec<u8> = samples().map(|(x, z)| (5 * wave(x + z, 100)) as u8).collect();
    let mut terrain = Terrain::from_heights(Layout::new(settings)?, rect, &heights)?;
    terrain.write_layer(0, rect, &wood)?;
    Ok(Vegetation::from_text(include_str!("flora.toml"))?.plant_on(terrain)?.world)
}

fn hash_to_the_east(world: World, settings: RuntimeSettings, eye: [f64; 3]) -> Result<u64> {
    let mut runtime = Runtime::new(world, settings)?;
    drop(runtime.flush(&[eye])?);
    let mut hash = 0_u64;
    runtime.cull(&View::new(&[[1.0, 0.0, 0.0, -eye[0]]], eye), |batch, range, lod| {
        hash = hash.wrapping_add(hash_range(batch, range, lod));
    });
    anyhow::ensure!(hash != 0, "nothing is in sight");
    Ok(hash)
}

fn hash_range(batch: &Batch, range: Range<u32>, lod: usize) -> u64 {
    let fnv = |hash: u64, bytes: &[u8]| {
        bytes.iter().fold(hash, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
    };
    let of_origin = fnv(0xcbf2_9ce4_8422_2325 + lod as u64, bytemuck::bytes_of(&batch.origin()));
    let instances = &batch.instances()[range.start as usize..range.end as usize];
    instances.iter().fold(0, |sum, instance| sum.wrapping_add(fnv(of_origin, bytemuck::bytes_of(instance))))
}
