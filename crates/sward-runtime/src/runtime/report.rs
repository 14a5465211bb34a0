//! What a runtime says about itself.

use super::Runtime;
use super::slots::{Slots, Stage};
use crate::{Region, TerrainSource};
use std::time::Duration;

/// How much is still to do within the cull distances of the last tick's viewers, counted in batches.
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
    /// The memory of buffers that wait to be used again.
    pub pooled_bytes: usize,
    /// The tiles held.
    pub tiles: usize,
    /// Their memory, which an in-memory terrain shares.
    pub tile_bytes: usize,
    /// Tasks that are queued, running, or finished and not yet handed over.
    pub tasks_in_flight: usize,
    /// The builds whose results have been taken, since the start.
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
    /// How much near the viewers is still missing. Edits and ground that no tick has looked at yet count as one
    /// batch each, so the status is never complete too early.
    pub fn status(&self) -> Status {
        let unread =
            self.world.journal.edits.len() + usize::from(!self.world.journal.is_read_by(&self.token));
        let mut status = Status { outdated: unread, ..Status::default() };
        for tracked in &self.varieties {
            let ranges = tracked.ranges(&self.layout, self.guard_band);
            let unsurveyed = usize::from(tracked.needs_survey(&self.viewers, &ranges));
            status.wanted += unsurveyed;
            status.missing += unsurveyed;
            status.over_budget += usize::from(ranges.cut_short);
            let slots = self.slots.map.range(Slots::all_ids(tracked.number)).map(|(_, slot)| slot);
            for slot in slots.filter(|slot| slot.region().distance_to(&self.viewers) <= ranges.seen) {
                status.wanted += 1;
                status.missing += usize::from(slot.is_awaited());
                status.outdated += usize::from(slot.settled && slot.stage != Stage::Idle);
                status.waiting_for_tiles += usize::from(slot.stage == Stage::Waiting);
                status.over_budget += usize::from(slot.stage == Stage::Parked);
                status.failed += usize::from(slot.failed);
            }
        }
        status
    }

    /// What is held now, and what has been done since the start.
    pub fn counters(&self) -> Counters {
        let (tiles, tile_bytes) = self.tiles.held();
        Counters {
            batches: self.batches().count(),
            instances: self.batches().map(|batch| batch.instances().len()).sum(),
            live_bytes: self.slots.live_bytes,
            pooled_bytes: self.tasks.workshop.pool.bytes(),
            tiles,
            tile_bytes,
            tasks_in_flight: self.tasks.in_flight(),
            gpu_grass_maps: self.maps.drawn,
            ..self.totals
        }
    }

    /// The ground that is dirty or being built, for a debug overlay.
    pub fn work(&self) -> impl Iterator<Item = Work> {
        let busy = self.slots.map.values().filter(|slot| slot.stage != Stage::Idle);
        busy.map(|slot| Work { region: slot.region(), building: matches!(slot.stage, Stage::Building(_)) })
    }
}
