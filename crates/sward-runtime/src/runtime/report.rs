//! What a runtime says about itself.

use super::Runtime;
use super::grid::Cells;
use super::slot::Stage;
use crate::{Region, TerrainSource};
use std::time::Duration;

/// How much is still to do within the cull distances of the last tick's viewers, counted in batches. It also counts those
/// a little farther out, by a sixtieth or 6 m, which may come into sight before the runtime looks again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// All that can be seen, those that turn out to have no plants too.
    pub wanted: usize,
    /// Those of them that have not been built yet.
    pub missing: usize,
    /// Those that have been built, and edited since.
    pub outdated: usize,
    /// The missing or outdated ones that need a tile that is still loading.
    pub waiting_for_tiles: usize,
    /// Those left out for the memory budget. A variety whose cull distance would need more than about 65,536
    /// batches is kept only nearer than that, and counts as one.
    pub over_budget: usize,
    /// Those whose last build failed.
    pub failed: usize,
}

impl Status {
    /// Whether nothing that can be seen is missing or outdated. Batches that failed or are over budget do not
    /// count, since waiting will not bring them.
    pub fn is_complete(&self) -> bool {
        self.missing == 0 && self.outdated == 0
    }
}

/// Figures for a debug overlay or a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The live batches.
    pub batches: usize,
    /// Their plants.
    pub instances: usize,
    /// Their memory.
    pub live_bytes: usize,
    /// The memory of batches that were built while their tiles were at hand, and are not live yet.
    pub ahead_bytes: usize,
    /// The memory of buffers that wait to be used again.
    pub pooled_bytes: usize,
    /// The tiles held.
    pub tiles: usize,
    /// Their memory, which an in-memory terrain shares.
    pub tile_bytes: usize,
    /// The [budget](crate::Budgets::tile_memory) for that memory.
    pub tile_budget: usize,
    /// The tiles that the source is loading for the runtime.
    pub tiles_loading: usize,
    /// Tasks that are queued, running, or finished and not yet handed over.
    pub tasks_in_flight: usize,
    /// The builds whose results have been taken, since the start. A task may do several, one for each batch.
    pub builds: u64,
    /// The builds that were no longer wanted when they finished.
    pub discarded: u64,
    /// The builds that failed.
    pub failures: u64,
    /// The grass maps that a GPU has drawn.
    pub gpu_grass_maps: u64,
    /// The time spent in builds, summed over the threads.
    pub build_time: Duration,
    /// The time that the last tick took.
    pub last_tick: Duration,
}

/// Ground whose batch is not up to date.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Work {
    /// The part of the map.
    pub region: Region,
    /// Whether its build is in flight. If not, it is waiting for its turn, for a tile or for memory.
    pub building: bool,
}

impl<S: TerrainSource> Runtime<S> {
    /// How much near the viewers is still missing. It is never complete too early: ground that no tick has surveyed yet
    /// counts as missing, by an estimate if need be. Each edit that no tick has looked at counts as one outdated batch, and
    /// so does each variety whose batches from before a new seed or density are still being replaced. Old batches that
    /// reach into the guard band stay a little longer, until that has been built too.
    pub fn status(&self) -> Status {
        let schedule = &self.schedule;
        let is_new_world = !self.world.journal.is_read_by(&self.token);
        let unchecked = usize::from(schedule.aloft.is_due(&schedule.viewers));
        let mut status = Status {
            wanted: unchecked,
            missing: unchecked,
            outdated: self.world.journal.len()
                + usize::from(is_new_world)
                + schedule.sweeps.edits_left()
                + schedule.retired.in_sight(),
            ..Status::default()
        };
        for tracked in schedule.varieties.iter() {
            let tally = tracked.slots.tally();
            let unsurveyed = tracked.unsurveyed(&schedule.viewers.points);
            status.wanted += tally.wanted + unsurveyed;
            status.missing += tally.missing + unsurveyed;
            status.outdated += tally.outdated;
            status.waiting_for_tiles += tally.waiting_for_tiles;
            status.over_budget += tally.over_budget + usize::from(tracked.ranges.is_cut_short);
            status.failed += tally.failed;
        }
        status
    }

    /// What is held now, and what has been done since the start.
    pub fn counters(&self) -> Counters {
        let schedule = &self.schedule;
        let live = schedule.live.totals();
        Counters {
            batches: live.batches,
            instances: live.instances,
            live_bytes: live.bytes,
            ahead_bytes: schedule.ahead_bytes(),
            pooled_bytes: schedule.tasks.builder.pool.bytes(),
            tiles: schedule.tiles.tiles(),
            tile_bytes: schedule.tiles.bytes(),
            tile_budget: schedule.budgets.tile_memory,
            tiles_loading: schedule.tiles.loading(),
            tasks_in_flight: schedule.tasks_in_flight(),
            gpu_grass_maps: schedule.tasks.gpu.drawn,
            ..schedule.totals
        }
    }

    /// The ground that is dirty or being built, for a debug overlay. Unlike the other reports, it visits all the ground
    /// that is in range.
    pub fn work(&self) -> impl Iterator<Item = Work> {
        self.schedule.varieties.iter().flat_map(|tracked| {
            let wanted = tracked.slots.under(Cells::ALL).filter(|(_, state)| state.is_wanted);
            let busy = wanted.filter(|(_, state)| !matches!(state.stage, Stage::Idle | Stage::Aloft(_)));
            busy.map(|(cell, state)| Work {
                region: tracked.region(cell),
                building: matches!(state.stage, Stage::Building(_)),
            })
        })
    }
}
