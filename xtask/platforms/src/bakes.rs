//! Each recorded scene must grow its recorded plants, at every SIMD level and through a runtime's ticks.

use crate::mirror::Mirror;
use crate::plants::Plants;
use crate::{Digest, system};
use anyhow::{Result, anyhow, ensure};
use sward_baked::BakedReader;
use sward_runtime::{BakeSettings, Batch, Runtime, RuntimeSettings, Simd, World};

const BAKES: &str = "tests/recorded/bakes";

pub fn names() -> Result<Vec<String>> {
    names_in(BAKES)
}

fn names_in(folder: &str) -> Result<Vec<String>> {
    let files = system::list(folder)?;
    let mut names: Vec<String> =
        files.iter().filter_map(|file| Some(file.strip_suffix(".sward")?.into())).collect();
    ensure!(!names.is_empty(), "{folder} has no bake");
    names.sort();
    Ok(names)
}

pub fn world(name: &str) -> Result<World> {
    let path = match name {
        "version-1" => "crates/sward-scene/tests/input/fixtures/version-1/scene.toml".into(),
        _ => format!("tests/recorded/scenes/{name}.toml"),
    };
    Ok(system::scene(&path)?.world)
}

pub fn check(name: &str) -> Result<Digest> {
    let world = world(name)?;
    let recording = Plants::read(&system::read(&format!("{BAKES}/{name}.sward"))?);
    let compared = |how: &str, batches: Vec<Batch>| {
        let mut digest = Digest::default();
        digest.add_batches(&batches);
        Plants::of(batches.into_iter()).compare(&recording).map_err(|error| anyhow!("{how}: {error}"))?;
        anyhow::Ok(digest)
    };

    let mut digest = compared("the default bake", bake(&world, Simd::best())?)?;
    for simd in Simd::available() {
        let is_equal = compared(simd.name(), bake(&world, simd)?)? == digest;
        ensure!(is_equal, "{simd:?} gives other bytes than {:?}", Simd::best());
    }
    for settings in [RuntimeSettings::default(), RuntimeSettings::open_world()] {
        digest.add(compared("streamed", stream(world.clone(), settings)?)?.to_string().as_bytes());
    }
    Ok(digest)
}

/// Each `.sward` file of the folder must hold exactly the batches that the recorded scene of its name grows here.
pub fn check_files(folder: &str) -> Result<()> {
    for name in names_in(folder)? {
        let file = system::read(&format!("{folder}/{name}.sward"))?;
        let theirs = BakedReader::new(&file[..])?.collect::<Result<Vec<_>, _>>()?;
        let theirs = theirs.iter().map(|batch| (batch.origin(), batch.instances(), batch.tree()));
        let ours = bake(&world(&name)?, Simd::best())?;
        let ours = ours.iter().map(|batch| (batch.origin(), batch.instances(), batch.tree()));
        ensure!(theirs.eq(ours), "{folder}/{name}.sward differs from what grows here");
    }
    Ok(())
}

pub fn bake(world: &World, simd: Simd) -> Result<Vec<Batch>> {
    let mut settings = BakeSettings::default();
    settings.simd = simd;
    Ok(world.bake(&settings)?.collect::<Result<_, _>>()?)
}

fn stream(world: World, mut settings: RuntimeSettings) -> Result<Vec<Batch>> {
    let viewer = world.terrain().layout().settings().origin;
    // All of each scene is then in sight.
    settings.quality.cull_scale = 100.0;
    let mut mirror = Mirror::default();
    mirror.settle(&mut Runtime::new(world, settings)?, viewer, |_| {})?;
    Ok(mirror.batches().cloned().collect())
}
