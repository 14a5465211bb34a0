//! All that a runtime knows besides its world, and the one place where a slot's change reaches the rest.

use super::aloft::Aloft;
use super::deliver::Deliveries;
use super::edits::Sweeps;
use super::grid::Key;
use super::live::Live;
use super::memory::Ranking;
use super::queue::{Lane, Queue};
use super::retired::Retired;
use super::slot::{Slot, Stage, State};
use super::tile_cache::TileCache;
use super::tracked::Varieties;
use super::viewers::{Odometer, Viewers};
use super::{Budgets, Counters, RuntimeSettings};
use crate::build::Builder;
use crate::error::require;
use crate::recipe::Tuning;
use crate::tasks::Tasks;
use crate::{Error, Layout, Region};

/// Each rebuild while others wait puts a slot so many metres back in the queue, or a quarter of its cull distance if that
/// is less. Without it, a held brush beside the viewer could starve everything else.
const TURN: f64 = 64.0;
/// Ground within so many tiles' widths of a viewer is near.
const NEAR_TILES: f64 = 3.0;
/// Stale entries of the queue are filed so many at a time, between looks at the clock.
const REFILED_AT_ONCE: usize = 32;

pub(super) struct Schedule {
    pub(super) layout: Layout,
    pub(super) budgets: Budgets,
    pub(super) tuning: Tuning,
    pub(super) guard_band: f64,
    pub(super) count_height: bool,
    pub(super) viewers: Viewers,
    pub(super) varieties: Varieties,
    /// The last number given to a variety.
    pub(super) last_number: u32,
    /// The variety that is first in turn for a survey.
    pub(super) next_survey: usize,
    pub(super) sweeps: Sweeps,
    pub(super) queue: Queue,
    /// How many ticks in a row have left work for the next.
    pub(super) ticks_behind: u32,
    /// Whether this is a tick, and [far behind](Schedule::is_far_behind).
    pub(super) is_rushed: bool,
    pub(super) tiles: TileCache,
    /// When to look for tiles that are out of every variety's reach. `None` is at once.
    pub(super) next_tile_trim: Option<Odometer>,
    pub(super) aloft: Aloft,
    pub(super) tasks: Tasks,
    pub(super) deliveries: Deliveries,
    pub(super) ranking: Option<Ranking>,
    pub(super) retired: Retired,
    pub(super) live: Live,
    /// Only those that count from the start.
    pub(super) totals: Counters,
}

impl Schedule {
    /// It follows no flora yet.
    pub(super) fn new(layout: &Layout, settings: RuntimeSettings) -> Result<Self, Error> {
        let RuntimeSettings { guard_band, wide_batches, long_ranges, count_height, .. } = settings;
        require((0.0..=10.0).contains(&guard_band), "guard_band", guard_band, "must be from 0 to 10")?;
        let budgets = settings.budgets.checked()?;
        let tuning = Tuning { quality: settings.quality.checked()?, wide_batches, long_ranges };
        #[cfg_attr(not(feature = "gpu"), allow(unused_mut))]
        let mut tasks = Tasks::new(settings.threads.start()?, Builder::for_keeping(settings.simd));
        #[cfg(feature = "gpu")]
        tasks.gpu.use_gpu(settings.gpu.as_ref(), Some(settings.gpu_timeout));
        Ok(Self {
            layout: layout.clone(),
            budgets,
            tuning,
            guard_band: guard_band.into(),
            count_height,
            viewers: Viewers::default(),
            varieties: Varieties::default(),
            last_number: 0,
            next_survey: 0,
            sweeps: Sweeps::default(),
            queue: Queue::default(),
            ticks_behind: 0,
            is_rushed: false,
            tiles: TileCache::default(),
            next_tile_trim: None,
            aloft: Aloft::default(),
            tasks,
            deliveries: Deliveries::default(),
            ranking: None,
            retired: Retired::default(),
            live: Live::default(),
            totals: Counters::default(),
        })
    }

    pub(super) fn state(&self, key: Key) -> Option<State> {
        self.varieties.numbered(key.variety)?.slots.get(key.cell).map(Slot::state)
    }

    /// Changes a slot, if there is one.
    pub(super) fn change(&mut self, key: Key, change: impl FnOnce(&mut Slot)) {
        self.change_cell(key, |slot| slot.as_mut().map_or((), change));
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.change_cell(key, |slot| *slot = None);
    }

    /// Makes, changes or removes a cell's slot, and has the queue, the tasks, the tiles, the live batches and the ranking
    /// follow. Only a new batch must be shown by the caller.
    pub(super) fn change_cell(&mut self, key: Key, change: impl FnOnce(&mut Option<Slot>)) {
        let Some(tracked) = self.varieties.numbered_mut(key.variety) else { return };
        let [before, after] = tracked.slots.change(key.cell, change);
        self.let_go(key, &before, &after);
        if before.is_shown && !after.is_shown {
            self.live.hide(key);
        }
        // A slot that comes into sight may have been put off.
        if after.stage == Stage::Queued
            && (before.stage != Stage::Queued || after.is_counted && !before.is_counted)
        {
            self.enqueue(key);
        }
        if after.stage == Stage::Held && after.is_wanted && !before.is_wanted {
            self.deliveries.add_held(key);
        }
        self.rank(key, &after);
    }

    /// Ends the flight, the alarm, the claim and the rank that a slot had before a change.
    pub(super) fn let_go(&mut self, key: Key, before: &State, after: &State) {
        if let Stage::Building(ticket) = before.stage
            && after.stage != before.stage
        {
            self.tasks.call_off(ticket);
        }
        if matches!(before.stage, Stage::Aloft(_)) && after.stage != before.stage {
            self.aloft.remove(key);
        }
        if after.claim != before.claim {
            self.tiles.claim(after.claim);
            self.tiles.release(before.claim);
        }
        if let Some(ranking) = &mut self.ranking {
            ranking.remove(key, before);
        }
    }

    /// The distance within which ground is near. Its tiles are asked for at once, and are the last to be dropped.
    pub(super) fn near(&self) -> f64 {
        near(&self.layout)
    }

    /// The distance beyond which no variety keeps anything.
    pub(super) fn farthest_kept(&self) -> f64 {
        self.varieties.iter().map(|tracked| tracked.ranges.kept()).fold(0.0, f64::max)
    }

    /// Whether a slot at some distance has to wait for all that is in sight. In a rush, the far guard bands do.
    pub(super) fn is_put_off(&self, state: &State, distance: f64) -> bool {
        self.is_rushed && !state.is_counted && distance > self.near()
    }

    /// Files a slot in the queue, if it is queued.
    fn enqueue(&mut self, key: Key) {
        let Some(tracked) = self.varieties.numbered(key.variety) else { return };
        let Some(slot) = tracked.slots.get(key.cell).filter(|slot| slot.state().stage == Stage::Queued)
        else {
            return;
        };
        let region = tracked.region(key.cell);
        let mut metres = self.viewers.points.distance_to(region);
        let lane = if metres > self.near() && slot.state().claim.is_empty() { Lane::Far } else { Lane::Free };
        if metres > self.near() {
            // Far ground goes by its tile's distance, so all that needs a tile is built while that is at hand.
            let middle = [0, 1].map(|k| region.min[k].midpoint(region.max[k]));
            let tile = self.layout.tile_of(self.layout.quads_under(middle, middle).min);
            let square = Region::of_quads(&self.layout, self.layout.tile_rect(tile));
            metres = self.viewers.points.distance_to(square.union(region)).max(self.near());
        }
        if self.is_put_off(&slot.state(), metres) {
            metres += self.farthest_kept();
        }
        metres += f64::from(slot.turns(self.queue.period())) * TURN.min(tracked.ranges.unit / 4.0);
        self.queue.push(key, lane, metres as f32, self.viewers.odometer);
    }

    /// Files a few slots again that the viewers have moved against, and says whether there were any.
    pub(super) fn refile(&mut self) -> bool {
        for count in 0..REFILED_AT_ONCE {
            let Some(key) = self.queue.take_stale() else { return count > 0 };
            self.enqueue(key);
        }
        true
    }
}

pub(super) fn near(layout: &Layout) -> f64 {
    let [x, z] = layout.settings().spacing;
    NEAR_TILES * x.max(z) * f64::from(layout.tile_quads())
}
