//! The program's built-in scene, baked in memory. Its source is shared, since the program has no library to link to.

#[path = "../../../../crates/sward-cli/src/builtin/flora.rs"]
mod flora;
#[path = "../../../../crates/sward-cli/src/builtin/noise.rs"]
mod noise;
#[path = "../../../../crates/sward-cli/src/builtin/valley.rs"]
mod valley;

use super::suite::{Suite, bake};
use anyhow::Result;
use sward_runtime::{BakeSettings, World};

pub fn add_rows(suite: &mut Suite<'_>, threads: usize) -> Result<()> {
    let mut add = |name: &str, about, threads| {
        suite.add(name, about, || {
            let world = World::new(valley::terrain()?, flora::flora().0)?;
            let mut settings = BakeSettings::default();
            settings.threads = threads;
            Ok(move |_: &mut _| bake(&world, &settings))
        })
    };
    add("sward_builtin_scene", "the built-in scene: grass maps, scatter and trees, on one thread", 1)?;
    if threads > 1 {
        add(&format!("sward_builtin_scene_{threads}_threads"), "the same, by wall clock", threads)?;
    }
    Ok(())
}
