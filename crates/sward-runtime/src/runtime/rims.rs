//! Gives slots to the ground that the viewers gain, and takes them from the ground that they leave.

use super::edits::Chore;
use super::grid::Key;
use super::schedule::Schedule;
use super::slot::Slot;
use super::survey::RowChange;
use crate::Error;

/// The chores that sweep all of a variety's pages come round when the viewers have gone this share of its cull distance.
const CHORE_STEP: f64 = 0.05;
/// So many varieties are compared for each row, so that a row costs the same among thousands.
const MOST_RIVALS: usize = 128;

impl Schedule {
    /// After an error nothing has changed.
    pub(super) fn look_from(&mut self, viewers: &[[f64; 3]]) -> Result<(), Error> {
        self.viewers.move_to(viewers, self.count_height)?;
        self.queue.watch(self.viewers.odometer);
        for tracked in self.varieties.iter_mut() {
            tracked.survey.watch(&self.viewers, &tracked.ranges);
        }
        Ok(())
    }

    /// Surveys one row of one variety, and says whether there was anything to do.
    ///
    /// The pass that has done least goes first, so the grass around a viewer never waits for the forests. A row that is
    /// taken `in_turn` ignores that, so that every pass gets on even if there is time for only one row in a tick.
    pub(super) fn survey_row(&mut self, in_turn: bool) -> bool {
        let count = self.varieties.len();
        let work_done = |index: usize| {
            let tracked = &self.varieties[index];
            Some((tracked.survey.work_done(&tracked.ranges)?, index))
        };
        let from = |first: usize| (0..count).map(move |offset| (first + offset) % count);
        let Some((_, first)) = from(self.next_survey).find_map(work_done) else { return false };
        let rivals = from(first).take(if in_turn { 1 } else { MOST_RIVALS });
        let index = rivals.filter_map(work_done).min().map_or(first, |(_, index)| index);
        self.next_survey = first + usize::from(in_turn);

        profiling::scope!("sward survey");
        let tracked = &mut self.varieties[index];
        let number = tracked.number;
        if tracked.survey.should_begin(&tracked.ranges) {
            tracked.survey.begin(&self.viewers, &tracked.ranges);
            if tracked.next_chores.is_none_or(|reading| self.viewers.odometer > reading) {
                tracked.next_chores = Some(self.viewers.odometer.after(tracked.ranges.unit * CHORE_STEP));
                if self.tiles.is_streamed() || tracked.slots.tally().ahead_bytes > 0 {
                    self.sweeps.add_chore(number, Chore::DropFarAhead);
                }
                if self.ranking.is_some() {
                    self.sweeps.add_chore(number, Chore::Rank);
                }
            }
        }
        tracked.survey.plan_further(&tracked.grid, &tracked.ranges, tracked.domain);
        if let Some(change) = tracked.survey.next_row() {
            self.apply_row(index, change);
        }
        true
    }

    fn apply_row(&mut self, index: usize, change: RowChange) {
        let RowChange { index: row, dropped, wanted, counted, uncounted } = change;
        let variety = self.varieties[index].number;
        let key = |column| Key { variety, cell: [column, row] };
        for column in dropped.columns() {
            self.change_cell(key(column), |slot| drop(slot.take_if(|slot| slot.state().is_wanted)));
        }
        for column in wanted.columns() {
            if self.varieties[index].grid.has_section([column, row]) {
                self.change_cell(key(column), |slot| {
                    slot.get_or_insert_with(Slot::new).want(counted.contains(column))
                });
            }
        }
        for column in counted.without(&wanted).columns() {
            self.change(key(column), |slot| slot.set_counted(true));
        }
        for column in uncounted.without(&dropped).columns() {
            self.change(key(column), |slot| slot.set_counted(false));
        }
    }
}
