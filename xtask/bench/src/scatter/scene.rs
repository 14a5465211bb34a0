//! A user's own scene, baked in memory: grass map, scatter and trees, with no file written.

use super::suite::{Suite, bake};
use anyhow::Result;
use sward_runtime::{BakeSettings, Simd, World};

pub fn add_rows<'a>(suite: &mut Suite<'a>, world: &'a World, threads: usize) -> Result<()> {
    let mut add = |name: &str, about, simd, threads| {
        suite.add(name, about, || {
            let mut settings = BakeSettings::default();
            (settings.simd, settings.threads) = (simd, threads);
            Ok(move |_: &mut _| bake(world, &settings))
        })
    };
    add("sward_scene", "CPU grass map, scatter and trees, on one thread", Simd::best(), 1)?;
    for simd in Simd::available() {
        add(&format!("sward_scene_{}", simd.name()), "the same at this SIMD level", simd, 1)?;
    }
    if threads > 1 {
        add(&format!("sward_scene_{threads}_threads"), "the same, by wall clock", Simd::best(), threads)?;
    }
    Ok(())
}
