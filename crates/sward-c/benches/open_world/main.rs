//! Flies over the open world twice, frame by frame in turn: once by the Rust API, and once by the functions of the header.
//!
//! Both have the same tiles, and a tick that is never cut short, so they do the same work. Tiles are made and tasks are
//! run between the frames, untimed. Without `--bench` it flies a short way, and only checks that both draw the same.

#![expect(unsafe_code, reason = "it calls the library as C does")]

#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../../../../xtask/bench/src/highlands.rs"]
mod highlands;
mod in_rust;
mod loader;
mod through_c;

use anyhow::{Result, ensure};
use highlands::{Highlands, height_at, views};
use std::time::Instant;
use sward_c::SwardRange;
use sward_runtime::TerrainSource;

/// 100 m/s at 60 Hz.
const METRES_PER_FRAME: f64 = 100.0 / 60.0;
/// In seconds.
const TICK_TIME: f64 = 10.0;

type Planes = [[f64; 4]; 4];

trait Host {
    /// Reads every event, and gives their number.
    fn tick(&mut self, eye: [f64; 3]) -> Result<usize>;
    /// Lists the ranges of all the views.
    fn cull(&mut self, eye: [f64; 3], views: &[Planes]) -> Result<&[SwardRange]>;
    /// Loads the tiles and runs the tasks that are waiting, and says whether there were any.
    fn work(&mut self, ground: &dyn TerrainSource) -> Result<bool>;
}

#[derive(Default)]
struct Seconds {
    ticks: Vec<f64>,
    culls: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Drawn {
    ranges: usize,
    plants: u64,
    /// The sum over the plants.
    lods: u64,
}

impl Drawn {
    fn new(ranges: &[SwardRange]) -> Self {
        Self {
            ranges: ranges.len(),
            plants: ranges.iter().map(|range| u64::from(range.count)).sum(),
            lods: ranges.iter().map(|range| u64::from(range.count) * u64::from(range.lod)).sum(),
        }
    }
}

fn main() -> Result<()> {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let (frames, cull_scale) = if is_timed { (3600, 1.0) } else { (20, 0.05) };
    let world = Highlands::at_once()?;
    let mut rust = in_rust::InRust::new(&world, cull_scale)?;
    let mut c = through_c::ThroughC::new(&world, cull_scale)?;
    let mut hosts: [&mut dyn Host; 2] = [&mut rust, &mut c];
    for host in &mut hosts {
        while (host.tick(eye_at(0))? > 0) | host.work(world.terrain())? {}
    }

    let mut seconds: [Seconds; 2] = Default::default();
    for frame in 1..=frames {
        let eye = eye_at(frame);
        let views = views(eye);
        let mut drawn = [Drawn::default(); 2];
        for turn in [frame % 2, 1 - frame % 2] {
            let start = Instant::now();
            hosts[turn].tick(eye)?;
            let ticked = Instant::now();
            let ranges = hosts[turn].cull(eye, &views)?;
            seconds[turn].culls.push(ticked.elapsed().as_secs_f64());
            seconds[turn].ticks.push((ticked - start).as_secs_f64());
            drawn[turn] = Drawn::new(ranges);
            hosts[turn].work(world.terrain())?;
        }
        ensure!(drawn[0].plants > 0 && drawn[0] == drawn[1], "in frame {frame}, Rust and C draw {drawn:?}");
    }
    if is_timed {
        let [rust, c] = seconds;
        println!("The open world, {frames} frames at 100 m/s. The target for each ratio is at most 1.1.\n");
        println!("| microseconds | in Rust | through C | ratio |\n|---|---|---|---|");
        report("tick", [rust.ticks, c.ticks]);
        report("cull of five views", [rust.culls, c.culls]);
    }
    Ok(())
}

fn eye_at(frame: usize) -> [f64; 3] {
    let x = frame as f64 * METRES_PER_FRAME;
    [x, height_at([x, 0.0]) + 10.0, 0.0]
}

fn report(name: &str, mut seconds: [Vec<f64>; 2]) {
    seconds.iter_mut().for_each(|all| all.sort_by(f64::total_cmp));
    let means = seconds.each_ref().map(|all| all.iter().sum::<f64>() / all.len() as f64);
    let medians = seconds.each_ref().map(|all| all[all.len() / 2]);
    for (measure, [rust, c]) in [("mean", means), ("median", medians)] {
        println!("| {name}, {measure} | {:.1} | {:.1} | {:.2} |", rust * 1e6, c * 1e6, c / rust);
    }
}
