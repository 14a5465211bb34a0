//! A host's copy of the live batches, kept from the events of ticks alone.

use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use sward_runtime::{Batch, BatchId, Event, Runtime, TerrainSource};

/// A runtime that needs more ticks than this is stuck.
const MOST_TICKS: u32 = 1_000_000;

#[derive(Default)]
pub struct Mirror(BTreeMap<BatchId, Batch>);

impl Mirror {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.0.values()
    }

    pub fn tick(&mut self, runtime: &mut Runtime<impl TerrainSource>, viewer: [f64; 3]) -> Result<()> {
        for event in runtime.tick(&[viewer])? {
            let is_in_order = match event {
                Event::Added(batch) => self.0.insert(batch.id(), batch).is_none(),
                Event::Replaced(batch) => self.0.insert(batch.id(), batch).is_some(),
                Event::Removed(id) => self.0.remove(&id).is_some(),
                other => bail!("a tick gave {other:?}"),
            };
            ensure!(is_in_order, "an event does not follow from those before it");
        }
        Ok(())
    }

    /// Ticks until nothing in sight is missing. `each_frame` runs before each tick.
    pub fn settle<S: TerrainSource>(
        &mut self,
        runtime: &mut Runtime<S>,
        viewer: [f64; 3],
        each_frame: impl Fn(&S),
    ) -> Result<()> {
        for _ in 0..MOST_TICKS {
            each_frame(runtime.world().terrain());
            self.tick(runtime, viewer)?;
            if runtime.status().is_complete() {
                return Ok(());
            }
            std::thread::yield_now();
        }
        bail!("the runtime is stuck at {:?}", runtime.status())
    }
}
