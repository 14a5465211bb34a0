//! The host in Rust. It keeps no batch, which is the least that a host can do.

use crate::highlands::Highlands;
use crate::loader::Loader;
use crate::{Host, Planes, TICK_TIME};
use anyhow::Result;
use std::hint::black_box;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use sward_c::SwardRange;
use sward_runtime::{
    Layout, Runtime, RuntimeSettings, Task, TerrainSource, Threads, Tile, TileState, View, World,
};

pub struct InRust {
    runtime: Runtime<Streamed>,
    tasks: Receiver<Task>,
    ranges: Vec<SwardRange>,
}

struct Streamed {
    layout: Layout,
    loader: Loader<Tile>,
}

impl TerrainSource for Streamed {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn tile(&self, index: [i32; 2]) -> TileState {
        self.loader.take(index).map_or(TileState::Pending, TileState::Ready)
    }
}

impl InRust {
    pub fn new(world: &World<Highlands>, cull_scale: f32) -> Result<Self> {
        let (queue, tasks) = channel();
        let mut settings = RuntimeSettings::open_world();
        settings.threads = Threads::host(move |task| drop(queue.send(task)));
        settings.budgets.tick_time = Duration::from_secs_f64(TICK_TIME);
        settings.quality.cull_scale = cull_scale;
        let ground = Streamed { layout: world.terrain().layout().clone(), loader: Loader::new() };
        let runtime = Runtime::new(World::new(ground, world.flora().clone())?, settings)?;
        Ok(Self { runtime, tasks, ranges: Vec::new() })
    }
}

impl Host for InRust {
    fn tick(&mut self, eye: [f64; 3]) -> Result<usize> {
        Ok(self.runtime.tick(&[eye])?.fold(0, |count, event| {
            black_box(event);
            count + 1
        }))
    }

    fn cull(&mut self, eye: [f64; 3], views: &[Planes]) -> Result<&[SwardRange]> {
        self.ranges.clear();
        for planes in views {
            self.runtime.cull(&View::new(planes, eye), |batch, range, lod| {
                let count = range.end - range.start;
                self.ranges.push(SwardRange {
                    batch: batch.live_index(),
                    first: range.start,
                    count,
                    lod: lod as u32,
                });
            });
        }
        Ok(&self.ranges)
    }

    fn work(&mut self, ground: &dyn TerrainSource) -> Result<bool> {
        let has_loaded = self.runtime.world().terrain().loader.load(ground, Ok)?;
        Ok(self.tasks.try_iter().map(Task::run).count() > 0 || has_loaded)
    }
}
