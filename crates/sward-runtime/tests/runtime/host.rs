//! A host that knows only what the events tell it, and an executor that it runs by hand.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use sward_runtime::*;

#[derive(Default)]
pub struct Host {
    pub live: BTreeMap<BatchId, Batch>,
    versions: BTreeMap<BatchId, u64>,
    pub failures: Vec<Error>,
    pub gpu_losses: usize,
}

impl Host {
    /// Fails on an event that does not fit those before it. Returns them all.
    pub fn follow(&mut self, events: Result<impl Iterator<Item = Event>, Error>) -> Vec<Event> {
        let events: Vec<Event> = events.unwrap().collect();
        for event in &events {
            match event {
                Event::Added(batch) | Event::Replaced(batch) => {
                    assert!(!batch.instances().is_empty());
                    let was_live = self.live.insert(batch.id(), batch.clone()).is_some();
                    assert_eq!(was_live, matches!(event, Event::Replaced(_)), "{event:?}");
                    assert!(
                        self.versions.insert(batch.id(), batch.version()) < Some(batch.version()),
                        "{event:?} is old"
                    );
                }
                Event::Removed(id) => assert!(self.live.remove(id).is_some(), "{id:?} is unknown"),
                Event::Failed { error, .. } => self.failures.push(error.clone()),
                Event::GpuLost { .. } => self.gpu_losses += 1,
                _ => unreachable!(),
            }
        }
        events
    }

    pub fn bytes(&self) -> usize {
        self.live.values().map(Batch::bytes).sum()
    }

    pub fn contents(&self) -> BTreeMap<Place, Vec<u8>> {
        let contents: BTreeMap<_, _> = self.live.values().map(|batch| (place(batch), bytes(batch))).collect();
        assert_eq!(contents.len(), self.live.len(), "two batches cover the same ground");
        contents
    }

    /// Every live batch equals that of a bake, and none of the bake's that can be seen is missing.
    #[track_caller]
    pub fn assert_matches(&self, world: &World<impl TerrainSource>, viewers: &[[f64; 3]]) {
        let mut held = self.contents();
        for batch in crate::worlds::bake(world) {
            match held.remove(&place(&batch)) {
                Some(held) => assert!(held == bytes(&batch), "{batch:?} is stale"),
                None => assert!(!is_seen(&batch, viewers), "{batch:?} is missing"),
            }
        }
        assert!(held.is_empty(), "{:?} should be gone", held.keys());
    }
}

impl Host {
    /// As [`Host::assert_matches`], but plant by plant, so the batches may be cut in any way. Only a plant that is within
    /// its cull distance in space must be there.
    #[track_caller]
    pub fn assert_has_plants(&self, world: &World<impl TerrainSource>, viewers: &[[f64; 3]]) {
        let mut held = crate::worlds::plants(self.live.values());
        for batch in crate::worlds::bake(world) {
            for instance in batch.instances() {
                let name = (batch.variety().name.clone(), batch.plant_id(instance));
                let Some((at, same)) = held.remove(&name) else {
                    assert!(!is_plant_seen(&batch, instance, viewers), "{name:?} is missing");
                    continue;
                };
                assert!(at.distance(batch.position(instance).into()) < 1e-3, "{name:?} has moved");
                assert_eq!(
                    (same.rotation, same.scale, same.rank),
                    (instance.rotation, instance.scale, instance.rank)
                );
            }
        }
        assert!(held.is_empty(), "{:?} should be gone", held.keys());
    }
}

pub fn is_plant_seen(batch: &Batch, instance: &Instance, viewers: &[[f64; 3]]) -> bool {
    let at = glam::DVec3::from(batch.position(instance));
    let cull = batch.cull_distances().map_or(f64::MAX, |[_, end]| end.into());
    viewers.iter().any(|viewer| at.distance((*viewer).into()) <= cull)
}

/// Turns on all that the open world's preset does.
pub fn as_preset(settings: RuntimeSettings) -> RuntimeSettings {
    let mut preset = RuntimeSettings::open_world();
    preset.threads = settings.threads;
    preset.budgets = settings.budgets;
    preset
}

/// Names a batch in any runtime or bake.
pub type Place = (String, [i32; 2], [u32; 2]);

pub fn place(batch: &Batch) -> Place {
    (batch.variety().name.clone(), batch.id().component(), batch.id().section())
}

pub fn bytes(batch: &Batch) -> Vec<u8> {
    let head = format!("{:?} {:?} {:?}", batch.origin(), batch.id_base(), batch.variety().lod);
    [head.as_bytes(), bytemuck::cast_slice(batch.instances()), bytemuck::cast_slice(batch.tree().nodes())]
        .concat()
}

/// On the map, from the nearest viewer.
pub fn distance(region: Region, viewers: &[[f64; 3]]) -> f64 {
    let to = |&[x, _, z]: &[f64; 3]| {
        (x - x.clamp(region.min[0], region.max[0])).hypot(z - z.clamp(region.min[1], region.max[1]))
    };
    viewers.iter().map(to).fold(f64::INFINITY, f64::min)
}

pub fn is_seen(batch: &Batch, viewers: &[[f64; 3]]) -> bool {
    distance(batch.region(), viewers) <= batch.cull_distances().map_or(f64::MAX, |[_, end]| end.into())
}

#[derive(Clone, Default)]
pub struct Manual(pub Arc<Mutex<Vec<Task>>>);

impl Manual {
    pub fn settings(&self) -> RuntimeSettings {
        let tasks = self.0.clone();
        unhurried(Threads::host(move |task| tasks.lock().unwrap().push(task)))
    }

    pub fn take(&self) -> Vec<Task> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub fn run_all(&self) {
        self.take().into_iter().for_each(Task::run);
    }
}

/// With no time budget, so that a test does not depend on the clock.
pub fn unhurried(threads: Threads) -> RuntimeSettings {
    let mut settings = RuntimeSettings::with_threads(threads);
    settings.budgets.tick_time = std::time::Duration::MAX;
    settings
}

/// A GPU, or `None` with a note that the test was skipped.
#[cfg(feature = "gpu")]
pub fn gpu() -> Option<Gpu> {
    let gpu = Gpu::request(Adapters::Any).inspect_err(|error| eprintln!("skipped: {error}")).ok();
    assert!(gpu.is_some() || std::env::var_os("CI").is_none(), "CI needs a GPU adapter");
    gpu
}
