//! Judges how many loads a host's loader can have under way before a near tile would have to queue behind far ones.
//!
//! A loader that works through a list takes longer the more it is given. One that runs its loads side by side does not,
//! and is given more for as long as that holds.

/// A load that has taken this many ticks may never end, so it no longer holds others back. If no load at all has ended for
/// this long, the source is not working through a list, and none holds others back.
const PATIENCE: u64 = 60;
/// Each load that has not had to queue makes room for so many more. Each that has takes room for one away.
const GROWTH: usize = 3;

#[derive(Default)]
pub(super) struct Pace {
    tick: u64,
    /// The last tick in which a load ended, or none was under way.
    last_progress: u64,
    /// The loads that were under way when this tick began.
    loading: usize,
    /// The loads that hold others back.
    recent: usize,
    /// The fewest ticks that a load has taken since the loader was last idle.
    quickest: Option<u64>,
    /// How many loads the loader has shown room for, beyond the budget.
    extra: usize,
}

pub(super) struct Load {
    began: u64,
    is_recent: bool,
}

impl Pace {
    pub(super) fn begin_tick(&mut self, loading: usize) {
        self.tick += 1;
        // A whole round of loads may end in one tick, before the next has been asked for.
        let busiest = loading.max(std::mem::replace(&mut self.loading, loading));
        // A trickle of quick loads says nothing about a flood.
        self.extra = self.extra.min(GROWTH * busiest);
        if busiest == 0 {
            self.quickest = None;
        }
        if loading == 0 {
            self.last_progress = self.tick;
        }
    }

    /// Whether a far tile has to wait.
    pub(super) fn is_busy(&self, budget: usize) -> bool {
        self.recent >= budget.saturating_add(self.extra) && self.tick - self.last_progress < PATIENCE
    }

    pub(super) fn begin_load(&mut self) -> Load {
        self.recent += 1;
        Load { began: self.tick, is_recent: true }
    }

    /// Notes that a load is still under way.
    pub(super) fn wait_for(&mut self, load: &mut Load) {
        if load.is_recent && self.tick - load.began >= PATIENCE {
            load.is_recent = false;
            self.recent -= 1;
        }
    }

    pub(super) fn finish(&mut self, load: Load) {
        let ticks = self.tick - load.began;
        let quickest = self.quickest.map_or(ticks, |quickest| quickest.min(ticks));
        self.quickest = Some(quickest);
        self.extra = if ticks > 2 * quickest { self.extra.saturating_sub(1) } else { self.extra + GROWTH };
        self.last_progress = self.tick;
        self.cancel(load);
    }

    pub(super) fn cancel(&mut self, load: Load) {
        self.recent -= usize::from(load.is_recent);
    }
}
