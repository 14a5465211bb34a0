//! Progress and counters

use crate::boundary::{Out, guard, sized};
use crate::state::{self, State};
use crate::{SwardStatus, SwardWorld};

/// How much is still to do within the cull distances of the last tick's viewers, counted in batches.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardProgress {
    /// The size of this struct.
    pub size: u32,
    /// Whether nothing is missing or outdated. A loading screen can end then.
    pub is_complete: bool,
    /// All that can be seen.
    pub wanted: usize,
    /// Those that have not been built yet.
    pub missing: usize,
    /// Those that have been edited since they were built.
    pub outdated: usize,
    /// The missing or outdated ones that need a pending tile.
    pub waiting_for_tiles: usize,
    /// Those left out for the memory budget.
    pub over_budget: usize,
    /// Those whose last build failed.
    pub failed: usize,
}
sized!(SwardProgress);

/// Figures for a debug overlay or a log.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardCounters {
    /// The size of this struct.
    pub size: u32,
    /// The live batches.
    pub batches: usize,
    /// Their plants.
    pub instances: usize,
    /// Their memory.
    pub live_bytes: usize,
    /// The memory of batches that were built ahead, and are not live yet.
    pub ahead_bytes: usize,
    /// The memory of buffers that wait to be used again.
    pub pooled_bytes: usize,
    /// The tiles held.
    pub tiles: usize,
    /// Their memory.
    pub tile_bytes: usize,
    /// The tiles that are pending for the runtime.
    pub tiles_loading: usize,
    /// Tasks that are queued, running, or finished and not yet handed over.
    pub tasks_in_flight: usize,
    /// The batches built since the start.
    pub builds: u64,
    /// The builds that were no longer wanted when they finished.
    pub discarded: u64,
    /// The builds that failed.
    pub failures: u64,
    /// The time spent in builds, summed over the threads.
    pub build_seconds: f64,
    /// The time that the last tick took.
    pub last_tick_seconds: f64,
}
sized!(SwardCounters);

/// How much near the viewers is still missing. It is never complete too early.
#[unsafe(no_mangle)]
pub extern "C" fn sward_progress(
    world: SwardWorld,
    progress: Out<SwardProgress>,
    size: usize,
) -> SwardStatus {
    let report = |state: &State| {
        let status = state.stage.running()?.0.status();
        Ok(SwardProgress {
            size: SwardProgress::SIZE,
            is_complete: status.is_complete(),
            wanted: status.wanted,
            missing: status.missing,
            outdated: status.outdated,
            waiting_for_tiles: status.waiting_for_tiles,
            over_budget: status.over_budget,
            failed: status.failed,
        })
    };
    guard(|| progress.fill(size, "progress", || state::read(world, report)))
}

/// What the runtime holds now, and what it has done since its start.
#[unsafe(no_mangle)]
pub extern "C" fn sward_counters(
    world: SwardWorld,
    counters: Out<SwardCounters>,
    size: usize,
) -> SwardStatus {
    let report = |state: &State| {
        let counters = state.stage.running()?.0.counters();
        Ok(SwardCounters {
            size: SwardCounters::SIZE,
            batches: counters.batches,
            instances: counters.instances,
            live_bytes: counters.live_bytes,
            ahead_bytes: counters.ahead_bytes,
            pooled_bytes: counters.pooled_bytes,
            tiles: counters.tiles,
            tile_bytes: counters.tile_bytes,
            tiles_loading: counters.tiles_loading,
            tasks_in_flight: counters.tasks_in_flight,
            builds: counters.builds,
            discarded: counters.discarded,
            failures: counters.failures,
            build_seconds: counters.build_time.as_secs_f64(),
            last_tick_seconds: counters.last_tick.as_secs_f64(),
        })
    };
    guard(|| counters.fill(size, "counters", || state::read(world, report)))
}
