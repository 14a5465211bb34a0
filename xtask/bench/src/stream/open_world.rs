//! A low, fast flight over the open world, and then a teleport.

use super::{FRAME, Figure, follow, percentile};
use crate::heap;
use crate::highlands::{Highlands, height_at, views};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;
use sward_runtime::{Batch, BatchId, Found, Runtime, RuntimeSettings, Threads, View};

pub const ABOUT: &str = "The open world: 30 varieties, trees to 8 km, 100 m/s at 60 Hz, one worker thread";

const METRES_PER_FRAME: f64 = 100.0 / 60.0;
/// Over the ground, in metres. It is low enough that all the grass is in sight.
const ALTITUDE: f64 = 10.0;
/// Varieties seen no farther than this are the first to be missed after a teleport.
const NEAR: f32 = 400.0;
/// Gives up on a wait after this many frames.
const PATIENCE: u32 = 6000;

pub fn measure(seconds: u32) -> Result<Vec<Figure>> {
    let mut game = Game::load()?;
    let mut ticks = Vec::new();
    let mut culls = Vec::new();
    let mut speedups = Vec::new();
    let mut missing = 0;
    let mut memory = 0;
    let loads_before = game.runtime.world().terrain().loads.get();
    // Finding the plants to look for takes longer than a frame, so it is all done before the flight.
    let probes: Vec<Vec<Found>> = (1..=seconds)
        .map(|second| probes(eye_at(f64::from(second * 60) * METRES_PER_FRAME), f32::MAX))
        .collect::<Result<_>>()?;
    for probes in &probes {
        for _ in 0..60 {
            game.metres += METRES_PER_FRAME;
            ticks.push(game.frame()?);
            memory = memory.max(heap::in_use());
        }
        let [from_the_top, batch_by_batch] = game.cull();
        culls.push(from_the_top);
        speedups.push(batch_by_batch / from_the_top);
        missing += probes.iter().filter(|plant| !game.holds(plant)).count();
    }
    let counters = game.runtime.counters();
    let batch_memory = counters.live_bytes + counters.ahead_bytes + counters.pooled_bytes;
    let other_memory = heap::in_use().saturating_sub(batch_memory + counters.tile_bytes);
    let loads = game.runtime.world().terrain().loads.get() - loads_before;
    let [near, full] = game.teleport()?;
    Ok(vec![
        ("open_tick_p50_ms", percentile(&mut ticks, 0.5) * 1e3, ""),
        ("open_tick_p99_ms", percentile(&mut ticks, 0.99) * 1e3, "under the budget of 1"),
        ("open_tick_max_ms", percentile(&mut ticks, 1.0) * 1e3, ""),
        ("open_cull_ms", percentile(&mut culls, 0.5) * 1e3, ""),
        ("open_cull_speedup", percentile(&mut speedups, 0.5), "over 1"),
        ("open_plants_missing", missing as f64, "0"),
        ("open_plants_looked_for", probes.iter().map(Vec::len).sum::<usize>() as f64, ""),
        ("open_teleport_near_frames", near.into(), "at most 15"),
        ("open_teleport_full_frames", full.into(), ""),
        ("open_tile_loads_per_s", loads as f64 / f64::from(seconds), ""),
        ("open_memory_mb", memory as f64 / 1e6, "at most 450"),
        ("open_batch_memory_mb", batch_memory as f64 / 1e6, ""),
        ("open_tile_memory_mb", counters.tile_bytes as f64 / 1e6, ""),
        ("open_other_memory_mb", other_memory as f64 / 1e6, ""),
        ("open_live_batches", counters.batches as f64, ""),
        ("open_live_plants", counters.instances as f64, ""),
    ])
}

/// The flight goes along x.
fn eye_at(metres: f64) -> [f64; 3] {
    [metres, height_at([metres, 0.0]) + ALTITUDE, 0.0]
}

/// For each variety that is seen no farther than `most`, plants near the edge of sight: ahead, behind and to one side. They
/// come from another copy of the world, so the runtime is not taken at its word.
fn probes(eye: [f64; 3], most: f32) -> Result<Vec<Found>> {
    let world = Highlands::at_once()?;
    let mut plants = Vec::new();
    for variety in world.flora().varieties() {
        let Some([_, end]) = variety.cull.filter(|[_, end]| *end <= most) else { continue };
        let end = f64::from(end);
        for [x, z] in [[0.9, 0.0], [-0.9, 0.0], [0.0, 0.9]].map(|[x, z]| [eye[0] + x * end, eye[2] + z * end])
        {
            let found = world.nearest([x, height_at([x, z]), z], 15.0, &[&variety.name])?;
            plants.extend(found.filter(|plant| glam::DVec3::from(plant.position).distance(eye.into()) < end));
        }
    }
    Ok(plants)
}

/// A host that keeps the live batches, as a renderer would.
struct Game {
    runtime: Runtime<Highlands>,
    live: BTreeMap<BatchId, Batch>,
    /// Along the flight.
    metres: f64,
    next_frame: Instant,
}

impl Game {
    /// A loading screen, which lasts until the guard band is full too.
    fn load() -> Result<Self> {
        let mut settings = RuntimeSettings::open_world();
        settings.threads = Threads::Own(1);
        let mut runtime = Runtime::new(Highlands::streamed()?, settings)?;
        let mut live = BTreeMap::new();
        loop {
            runtime.flush(&[eye_at(0.0)])?.try_for_each(|event| follow(&mut live, event))?;
            if runtime.counters().tiles_loading == 0 {
                return Ok(Self { runtime, live, metres: 0.0, next_frame: Instant::now() });
            }
            runtime.world().terrain().load_some();
        }
    }

    /// Waits for the next frame and ticks. The seconds that it returns include taking the events, and dropping the old
    /// batches. They leave out the loader's work.
    fn frame(&mut self) -> Result<f64> {
        std::thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        let start = Instant::now();
        self.next_frame = (self.next_frame + FRAME).max(start);
        self.runtime.tick(&[eye_at(self.metres)])?.try_for_each(|event| follow(&mut self.live, event))?;
        let seconds = start.elapsed().as_secs_f64();
        self.runtime.world().terrain().load_some();
        Ok(seconds)
    }

    /// The seconds to cull a camera and four shadow cascades: by the runtime, and then by a loop over the batches.
    fn cull(&self) -> [f64; 2] {
        let eye = eye_at(self.metres);
        let planes = views(eye);
        let views: Vec<View<'_>> = planes.iter().map(|planes| View::new(planes, eye)).collect();

        let start = Instant::now();
        self.runtime.cull_views(&views, |_, _| true, |_, _, range, lod| _ = black_box((range, lod)));
        let from_the_top = start.elapsed();
        for view in &views {
            self.live.values().for_each(|batch| batch.cull(view, |range, lod| _ = black_box((range, lod))));
        }
        [from_the_top, start.elapsed() - from_the_top].map(|time| time.as_secs_f64())
    }

    fn holds(&self, plant: &Found) -> bool {
        let [x, _, z] = plant.position;
        let mut over = self.live.values().filter(|batch| batch.region().contains([x, z]));
        over.any(|batch| {
            batch.variety().name == *plant.variety
                && batch.instances().iter().any(|instance| batch.plant_id(instance) == plant.id)
        })
    }

    /// The frames until the near plants are there after a jump of 100 km, and until all are.
    fn teleport(&mut self) -> Result<[u32; 2]> {
        self.metres += 100_000.0;
        let near = probes(eye_at(self.metres), NEAR)?;
        let all = probes(eye_at(self.metres), f32::MAX)?;
        ensure!(!near.is_empty(), "the teleport lands on bare ground");
        let mut near_frames = None;
        for frames in 1..=PATIENCE {
            self.frame()?;
            near_frames =
                near_frames.or_else(|| near.iter().all(|plant| self.holds(plant)).then_some(frames));
            if self.runtime.status().is_complete() {
                ensure!(
                    all.iter().all(|plant| self.holds(plant)),
                    "the status is complete, but a plant is missing"
                );
                return Ok([near_frames.unwrap_or(frames), frames]);
            }
        }
        anyhow::bail!("the world had not filled after {PATIENCE} frames")
    }
}
