//! Decides which of a variety's cells are near enough to the viewers to have slots.
//!
//! A pass begins when the viewers have shifted by a part of the guard band, so a viewer that wobbles changes nothing. It
//! works from where they stood at its start, so it ends however they move meanwhile. It plans a viewer at a time, and then
//! changes a row at a time, nearest first.

use super::footprint::{Footprint, Row, Runs, add_viewer};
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
    /// What the pass has found so far, until it has a plan.
    draft: Option<Draft>,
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

#[derive(Default)]
struct Draft {
    rows: Footprint,
    /// How many of the viewers it holds.
    viewers: usize,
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

    /// Whether the rows of some cells have been surveyed since the last change of ranges.
    pub(super) fn has_reached(&self, cells: Cells) -> bool {
        let rows = cells.first[1]..=cells.last[1];
        self.is_done
            || self.is_begun
                && self.draft.is_none()
                && !self.plan.iter().any(|planned| rows.contains(&planned.index))
    }

    /// Whether the slots count every cell that is in sight.
    pub(super) fn is_current(&self, ranges: &Ranges) -> bool {
        self.is_done && self.lag + self.drift <= ranges.slack()
    }

    pub(super) fn should_begin(&self, ranges: &Ranges) -> bool {
        if self.is_under_way() {
            !self.is_restart && (!self.is_begun || self.drift > ranges.guard)
        } else {
            !self.is_begun || self.drift > ranges.step()
        }
    }

    /// How many cells the present pass has changed, or `None` if there is nothing to do.
    pub(super) fn work_done(&self, ranges: &Ranges) -> Option<usize> {
        if self.should_begin(ranges) { Some(0) } else { self.is_under_way().then_some(self.work) }
    }

    pub(super) fn begin(&mut self, viewers: &Viewers, ranges: &Ranges) {
        self.is_restart = self.is_under_way();
        self.viewers.clone_from(&viewers.points);
        self.lag += std::mem::take(&mut self.drift);
        self.next_look = viewers.odometer.after(ranges.step());
        self.work = 0;
        self.is_begun = true;
        self.plan.clear();
        self.draft = Some(Draft::default());
    }

    /// Plans for one more viewer, if the pass has no plan yet. `domain` is where the variety can have plants, if anywhere.
    pub(super) fn plan_further(&mut self, grid: &Grid, ranges: &Ranges, domain: Option<Cells>) {
        let Some(mut draft) = self.draft.take() else { return };
        if let (Some(viewer), Some(domain)) = (self.viewers.get(draft.viewers), domain) {
            add_viewer(&mut draft.rows, viewer, grid, ranges, domain);
        }
        draft.viewers += 1;
        if draft.viewers < self.viewers.iter().len() {
            self.work += draft.rows.len();
            self.draft = Some(draft);
        } else {
            self.make_plan(draft.rows);
        }
    }

    fn make_plan(&mut self, mut rows: Footprint) {
        for index in self.rows.keys() {
            rows.entry(*index).or_insert_with(|| (Row::default(), f64::INFINITY));
        }
        let none = Row::default();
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
        let unplanned = match self.draft {
            None if self.is_begun => self.drift,
            Some(_) if self.is_done => self.lag + self.drift,
            _ => f64::INFINITY,
        };
        let new_share = (unplanned / ranges.unit).min(1.0);
        ((in_sight() * new_share) as usize).max(self.uncounted).max(1)
    }

    fn is_under_way(&self) -> bool {
        self.draft.is_some() || !self.plan.is_empty()
    }

    fn notice_end(&mut self) {
        if self.plan.is_empty() {
            self.is_done = self.is_begun;
            self.lag = 0.0;
        }
    }
}
