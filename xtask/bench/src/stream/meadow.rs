//! Laps over a dense meadow.

use super::{FRAME, Figure, Options, follow, percentile};
use crate::heap;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::time::{Duration, Instant};
use sward_runtime::{
    Batch, BatchId, Brush, Flora, GrassType, Layout, Rect, Region, Runtime, RuntimeSettings, Sampler,
    Terrain, TerrainSettings, Threads, Variety, World,
};

/// 30 m/s at 60 Hz.
const METRES_PER_FRAME: f64 = 0.5;
const CULL: f64 = 80.0;
const LUSH: usize = 0;
/// Gives up on a wait after this many frames.
const PATIENCE: u32 = 600;

pub const ABOUT: &str = "The meadow: 4033² samples, 25 plants per m², 30 m/s at 60 Hz, one worker thread";

pub fn measure(options: &Options) -> Result<Vec<Figure>> {
    let idle = idle_ticks()?;
    let mut game = Game::start(4033)?;
    let mut flight = game.fly(options)?;
    let edit = game.dab()?;
    let teleport = game.teleport()?;
    let last_peak = flight.peaks[flight.peaks.len() - 1] as f64;
    Ok(vec![
        ("tick_p50_ms", percentile(&mut flight.ticks, 0.5) * 1e3, ""),
        ("tick_p99_ms", percentile(&mut flight.ticks, 0.99) * 1e3, "under 0.1"),
        ("tick_max_ms", percentile(&mut flight.ticks, 1.0) * 1e3, ""),
        ("frames_missing_grass", flight.incomplete.into(), "0"),
        ("edit_latency_frames", edit.into(), "at most 3"),
        ("teleport_frames", teleport.into(), "at most 6"),
        ("memory_growth", last_peak / flight.peaks[1] as f64, "within 5% of 1"),
        ("memory_mb", last_peak / 1e6, ""),
        ("idle_tick_ratio", idle[1] / idle[0], "under 1.5"),
        ("idle_tick_ns", idle[1] * 1e9, ""),
        ("frames", flight.ticks.len() as f64, ""),
        ("live_plants", flight.plants as f64, ""),
    ])
}

/// Rolling hills under a full mask, so that every batch has plants.
fn world(samples: usize) -> Result<World> {
    let mut settings = TerrainSettings::default();
    (settings.height_range, settings.layers) = ([0.0, 512.0], vec!["lush".into()]);
    let last = samples as i32 - 1;
    let mut terrain = Terrain::flat(Layout::new(settings)?, Rect::new([0, 0], [last; 2]), 0.0)?;
    let waves: Vec<f64> = (0..samples).map(|at| (at as f64 * 0.011).sin()).collect();
    let weights = vec![255; samples];
    for (row, wave) in (0..).zip(&waves) {
        let heights: Vec<u16> =
            waves.iter().map(|across| (32_768.0 + 5000.0 * wave * across) as u16).collect();
        terrain.write_heights(Rect::new([0, row], [last, row]), &heights)?;
        terrain.write_layer(LUSH, Rect::new([0, row], [last, row]), &weights)?;
    }
    let mut meadow = GrassType::new("meadow").with_layer("lush");
    for (name, density, sampler) in
        [("tuft", 16.0, Sampler::Grid), ("clover", 8.0, Sampler::Halton), ("flower", 1.0, Sampler::Halton)]
    {
        let mut variety = Variety::new(name).with_density(density).with_cull(60.0, CULL as f32);
        variety.placement.sampler = sampler;
        meadow.varieties.push(variety);
    }
    Ok(World::new(terrain, Flora::new(7).with_grass(meadow))?)
}

struct Flight {
    /// In seconds.
    ticks: Vec<f64>,
    incomplete: u32,
    /// For each lap, the most heap memory in use, beyond the terrain.
    peaks: Vec<usize>,
    plants: usize,
}

/// A host that keeps the live batches, as a renderer would.
struct Game {
    runtime: Runtime,
    live: BTreeMap<BatchId, Batch>,
    viewer: [f64; 3],
    next_frame: Instant,
    terrain_bytes: usize,
}

impl Game {
    fn start(samples: usize) -> Result<Self> {
        let world = world(samples)?;
        let terrain_bytes = heap::in_use();
        let runtime = Runtime::new(world, RuntimeSettings::with_threads(Threads::Own(1)))?;
        Ok(Self {
            runtime,
            live: BTreeMap::new(),
            viewer: [0.0; 3],
            next_frame: Instant::now(),
            terrain_bytes,
        })
    }

    fn load(&mut self, viewer: [f64; 3]) -> Result<()> {
        self.viewer = viewer;
        self.runtime.flush(&[viewer])?.try_for_each(|event| follow(&mut self.live, event))?;
        self.next_frame = Instant::now();
        Ok(())
    }

    /// Waits for the next frame and ticks. The time includes taking the events, and dropping the old batches.
    fn frame(&mut self) -> Result<Duration> {
        std::thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        let start = Instant::now();
        self.next_frame = (self.next_frame + FRAME).max(start);
        self.runtime.tick(&[self.viewer])?.try_for_each(|event| follow(&mut self.live, event))?;
        Ok(start.elapsed())
    }

    /// Judged from the host's own batches, not from the runtime's status: each variety's regions, which do not overlap,
    /// must cover the whole width of the cull circle on lines half a metre apart.
    fn is_complete(&self) -> bool {
        let [x, _, z] = self.viewer;
        self.runtime.world().flora().varieties().all(|variety| {
            let batches = self.live.values().filter(|batch| batch.variety().name == variety.name);
            let regions: Vec<Region> = batches.map(Batch::region).collect();
            (-160..=160).map(|line| f64::from(line) / 160.0 * CULL).all(|offset| {
                let half = (CULL * CULL - offset * offset).sqrt();
                let crossed =
                    regions.iter().filter(|region| (region.min[1]..region.max[1]).contains(&(z + offset)));
                let covered: f64 = crossed
                    .map(|region| (region.max[0].min(x + half) - region.min[0].max(x - half)).max(0.0))
                    .sum();
                covered >= 2.0 * half - 1e-6
            })
        })
    }

    fn fly(&mut self, options: &Options) -> Result<Flight> {
        let (radius, frames) =
            (f64::from(options.lap_metres) / TAU, (f64::from(options.lap_metres) / METRES_PER_FRAME) as u32);
        let at = |frame: u32| {
            let (sin, cos) = (f64::from(frame) / f64::from(frames) * TAU).sin_cos();
            [2016.0 + radius * cos, 300.0, 2016.0 + radius * sin]
        };
        let ticks = Vec::with_capacity((options.laps * frames) as usize);
        let mut flight = Flight { ticks, incomplete: 0, peaks: Vec::new(), plants: 0 };
        self.load(at(0))?;
        for _ in 0..options.laps {
            let mut peak = 0;
            for frame in 1..=frames {
                self.viewer = at(frame);
                flight.ticks.push(self.frame()?.as_secs_f64());
                flight.incomplete += u32::from(!self.is_complete());
                peak = peak.max(heap::in_use() - self.terrain_bytes);
            }
            flight.peaks.push(peak);
        }
        flight.plants = self.runtime.counters().instances;
        Ok(flight)
    }

    /// The ticks until a test holds, counting the one after which it does.
    fn frames_until(&mut self, done: impl Fn(&Self) -> bool) -> Result<u32> {
        // What came before happened at the start of a frame, not at some time during the last.
        self.next_frame = Instant::now();
        for frames in 1..=PATIENCE {
            self.frame()?;
            if done(self) {
                return Ok(frames);
            }
        }
        anyhow::bail!("nothing had come after {PATIENCE} frames")
    }

    /// The most frames that any of ten dabs, 5 m in radius, takes to show. The first lies on the corner of four components.
    fn dab(&mut self) -> Result<u32> {
        self.load([2016.0, 300.0, 2016.0])?;
        (0..10).try_fold(0, |most, index| {
            let [x, z] = [2016.0 + 6.0 * f64::from(index), 2016.0 - 4.0 * f64::from(index)];
            let brush = Brush::new([x, z], 5.0).with_falloff(0.0);
            let is_bare = |game: &Self| {
                let near = |batch: &&Batch| {
                    let Region { min, max } = batch.region();
                    min[0] < x + 5.0 && max[0] > x - 5.0 && min[1] < z + 5.0 && max[1] > z - 5.0
                };
                let mut plants = game
                    .live
                    .values()
                    .filter(near)
                    .flat_map(|batch| batch.instances().iter().map(|plant| batch.position(plant)));
                plants.all(|[px, _, pz]| (px - x).powi(2) + (pz - z).powi(2) > 3.5 * 3.5)
            };
            ensure!(!is_bare(self), "there is no grass to paint out");
            self.runtime.world_mut().edit_terrain(|terrain| terrain.paint(LUSH, &brush, 0.0))?;
            Ok(most.max(self.frames_until(|game| game.runtime.status().is_complete() && is_bare(game))?))
        })
    }

    /// The most frames that any of ten teleports takes to fill.
    fn teleport(&mut self) -> Result<u32> {
        (0..10).try_fold(0, |most, index| {
            self.viewer = [300.0 + 337.0 * f64::from(index), 300.0, 400.0 + 1571.0 * f64::from(index % 3)];
            Ok(most.max(self.frames_until(Self::is_complete)?))
        })
    }
}

/// The seconds of an idle tick on 1009² samples and on 8129², the least of interleaved rounds.
fn idle_ticks() -> Result<[f64; 2]> {
    let mut games = [Game::start(1009)?, Game::start(8129)?];
    let mut least = [f64::MAX; 2];
    games.iter_mut().try_for_each(|game| game.load([500.0, 300.0, 500.0]))?;
    for _ in 0..50 {
        for (game, least) in games.iter_mut().zip(&mut least) {
            let start = Instant::now();
            for _ in 0..1000 {
                ensure!(game.runtime.tick(&[game.viewer])?.len() == 0, "an idle tick had events");
            }
            *least = least.min(start.elapsed().as_secs_f64() / 1000.0);
        }
    }
    Ok(least)
}
