//! The package's one class, and how it is made.

use crate::argument::Argument;
use crate::flora::Looks;
use crate::object::array;
use crate::{Result, flora, ground};
use std::collections::HashMap;
use std::time::Duration;
use sward_runtime::{BatchId, Runtime, RuntimeSettings};
use wasm_bindgen::prelude::*;

/// A terrain with its plants. It keeps them built around the viewers, and answers questions about them.
#[wasm_bindgen]
pub struct World {
    pub(crate) runtime: Runtime,
    /// The number that the caller knows each live batch by.
    pub(crate) live: HashMap<BatchId, u32>,
    pub(crate) looks: Looks,
    notes: Vec<String>,
}

#[wasm_bindgen]
impl World {
    /// Checks and copies the options. Nothing grows before the first tick, bake or query.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "T.WorldOptions")] options: JsValue) -> Result<World> {
        let options = Argument::new("options", options);
        let [terrain, flora, files, settings] = options.fields(["terrain", "flora", "files", "settings"])?;
        let settings = runtime_settings(settings)?;
        let planted = flora::read(&flora, files)?.plant_on(ground::terrain(&terrain)?)?;
        Ok(Self {
            runtime: Runtime::new(planted.world, settings)?,
            live: HashMap::new(),
            looks: Looks { meshes: planted.meshes, version: 0 },
            notes: planted.notes,
        })
    }

    /// What was doubtful in the flora that the world was made with, but did not stop it. Show these to its author.
    #[wasm_bindgen(getter, unchecked_return_type = "string[]")]
    pub fn notes(&self) -> JsValue {
        array(&self.notes)
    }
}

fn runtime_settings(given: Argument) -> Result<RuntimeSettings> {
    let mut settings = RuntimeSettings::open_world();
    // Long ranges leave the thinning to the host's shader, and a stock material does none.
    settings.long_ranges = false;
    let Some(given) = given.given() else { return Ok(settings) };
    given.allow_only(&[
        "tickTime",
        "bytesPerTick",
        "memory",
        "guardBand",
        "wideBatches",
        "countHeight",
        "longRanges",
    ])?;
    given.set("tickTime", &mut settings.budgets.tick_time, milliseconds)?;
    given.set("bytesPerTick", &mut settings.budgets.bytes_per_tick, Argument::whole)?;
    given.set("memory", &mut settings.budgets.memory, Argument::whole)?;
    given.set("guardBand", &mut settings.guard_band, Argument::single)?;
    given.set("wideBatches", &mut settings.wide_batches, Argument::flag)?;
    given.set("countHeight", &mut settings.count_height, Argument::flag)?;
    given.set("longRanges", &mut settings.long_ranges, Argument::flag)?;
    Ok(settings)
}

fn milliseconds(given: &Argument) -> Result<Duration> {
    Duration::try_from_secs_f64(given.number()? / 1000.0).map_err(|_| given.must_be("finite, and 0 or more"))
}
