//! Decides which of a variety's cells are near enough to the viewers to have slots.
//!
//! A pass begins when the viewers have shifted by a part of the guard band, so a viewer that wobbles changes nothing. It
//! works from where they stood at its start, a row at a time and nearest first. So it ends however they move meanwhile.

use super::footprint::{Row, Runs, footprint};
use super::grid::{Cells, Grid};
use super::ranges::Ranges;
use super::viewers::{Odometer, Points, Viewers};
use foldhash::HashMap;

#[derive(Default)]
pub(super) struct Survey {
    /// What the slots have been told.
    rows: HashMap<i64, Row>,
    /// Where the viewers stood when the last pass began.
    viewers: Points,
    /// How far they have shifted since. It is measured anew when the odometer passes `next_look`.
    drift: f64,
    next_look: Odometer,
    /// How far they had shifted before that, since the start of the last pass that has ended.
    lag: f64,
    /// The rows that the pass has still to change, nearest last.
    plan: Vec<Planned>,
    /// The cells that those rows add to the status.
    uncounted: usize,
    /// The cells that the pass has changed.
    work: usize,
    /// Whether the pass cut another short. The next then lets it finish.
    is_restart: bool,
    /// Whether a pass has begun under the present ranges and domain.
    is_begun: bool,
    /// Whether one has ended.
    is_done: bool,
}

struct Planned {
    index: i64,
    row: Row,
    distance: f64,
    uncounted: usize,
}

/// How one row has changed, in runs of columns.
pub(super) struct RowChange {
    pub(super) index: i64,
    pub(super) dropped: Runs,
    pub(super) wanted: Runs,
    pub(super) counted: Runs,
    pub(super) uncounted: Runs,
}

impl Survey {
    /// Says that the ranges or the domain have changed.
    pub(super) fn start_over(&mut self) {
        self.is_begun = false;
        self.is_done = false;
    }

    /// Must be called whenever the viewers may have moved.
    pub(super) fn watch(&mut self, viewers: &Viewers, ranges: &Ranges) {
        if viewers.odometer > self.next_look {
            self.drift = self.viewers.shift_to(&viewers.points);
            self.next_look = viewers.odometer.after((ranges.step() - self.drift).max(0.0));
        }
    }

    /// Whether every cell that was in range at some time since the last change of ranges has had a slot.
    pub(super) fn is_done_once(&self) -> bool {
        self.is_done
    }

    /// Whether the slots count every cell that is in sight.
    pub(super) fn is_current(&self, ranges: &Ranges) -> bool {
        self.is_done && self.lag + self.drift <= ranges.slack()
    }

    pub(super) fn should_begin(&self, ranges: &Ranges) -> bool {
        let has_jumped = self.drift > ranges.guard && !self.is_restart;
        !self.is_begun || has_jumped || self.plan.is_empty() && self.drift > ranges.step()
    }

    /// How many cells the present pass has changed, or `None` if there is nothing to do.
    pub(super) fn work_done(&self, ranges: &Ranges) -> Option<usize> {
        if self.should_begin(ranges) { Some(0) } else { (!self.plan.is_empty()).then_some(self.work) }
    }

    /// Plans a pass. `domain` is where the variety can have plants, if anywhere.
    pub(super) fn begin(&mut self, viewers: &Viewers, grid: &Grid, ranges: &Ranges, domain: Option<Cells>) {
        self.is_restart = !self.plan.is_empty();
        self.viewers.clone_from(&viewers.points);
        self.lag += std::mem::take(&mut self.drift);
        self.next_look = viewers.odometer.after(ranges.step());
        self.work = 0;
        self.is_begun = true;

        let mut rows =
            domain.map(|domain| footprint(&self.viewers, grid, ranges, domain)).unwrap_or_default();
        for index in self.rows.keys() {
            rows.entry(*index).or_insert_with(|| (Row::default(), f64::INFINITY));
        }
        let none = Row::default();
        self.plan.clear();
        for (index, (row, distance)) in rows {
            let old = self.rows.get(&index).unwrap_or(&none);
            if row != *old {
                self.plan.push(Planned {
                    index,
                    distance,
                    uncounted: row.counted.without(&old.counted).len(),
                    row,
                });
            }
        }
        self.plan.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(b.index.cmp(&a.index)));
        self.uncounted = self.plan.iter().map(|planned| planned.uncounted).sum();
        self.notice_end();
    }

    /// The next row of the pass. The caller must apply it to the slots.
    pub(super) fn next_row(&mut self) -> Option<RowChange> {
        let Planned { index, row, uncounted, .. } = self.plan.pop()?;
        let old = self.rows.remove(&index).unwrap_or_default();
        let change = RowChange {
            index,
            dropped: old.kept.without(&row.kept),
            wanted: row.built.without(&old.built),
            counted: row.counted.without(&old.counted),
            uncounted: old.counted.without(&row.counted),
        };
        if row != Row::default() {
            self.rows.insert(index, row);
        }
        self.uncounted -= uncounted;
        self.work += 1 + change.dropped.len() + change.wanted.len();
        self.notice_end();
        Some(change)
    }

    /// How many cells in sight the slots do not count yet. It is what the pass has still to add, or an estimate if the
    /// viewers have gone on from there. `in_sight` gives roughly how many cells there are in sight in all.
    pub(super) fn unsurveyed(&self, ranges: &Ranges, in_sight: impl FnOnce() -> f64) -> usize {
        if self.is_current(ranges) {
            return 0;
        }
        let new_share = if self.is_begun { (self.drift / ranges.unit).min(1.0) } else { 1.0 };
        ((in_sight() * new_share) as usize).max(self.uncounted).max(1)
    }

    fn notice_end(&mut self) {
        if self.plan.is_empty() {
            self.is_done = true;
            self.lag = 0.0;
        }
    }
}
