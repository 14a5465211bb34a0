//! Gives slots to the ground that the viewers gain, and takes them from the ground that they leave.

use super::edits::Chore;
use super::grid::Key;
use super::schedule::Schedule;
use super::slot::Slot;
use super::survey::RowChange;
use crate::Error;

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
        let mut busy = (0..count).map(|offset| (self.next_survey + offset) % count).filter_map(work_done);
        let Some((_, index)) = (if in_turn { busy.next() } else { busy.min() }) else { return false };
        if in_turn {
            self.next_survey = index + 1;
        }

        profiling::scope!("sward survey");
        let tracked = &mut self.varieties[index];
        let number = tracked.number;
        if tracked.survey.should_begin(&tracked.ranges) {
            tracked.survey.begin(&self.viewers, &tracked.grid, &tracked.ranges, tracked.domain);
            if self.tiles.is_streamed() || tracked.slots.tally().ahead_bytes > 0 {
                self.sweeps.add_chore(number, Chore::DropFarAhead);
            }
            if self.ranking.is_some() {
                self.sweeps.add_chore(number, Chore::Rank);
            }
        }
        if let Some(change) = self.varieties[index].survey.next_row() {
            self.apply_row(index, change);
        }
        true
    }

    fn apply_row(&mut self, index: usize, change: RowChange) {
        let variety = self.varieties[index].number;
        let keys = |runs: Vec<std::ops::Range<i64>>| {
            runs.into_iter().flatten().map(move |x| Key { variety, cell: [x, change.index] })
        };
        for key in keys(change.dropped) {
            self.change_cell(key, |slot| drop(slot.take_if(|slot| slot.state().is_wanted)));
        }
        for key in keys(change.wanted) {
            if self.varieties[index].grid.region(key.cell).is_some() {
                self.change_cell(key, |slot| slot.get_or_insert_with(Slot::new).want());
            }
        }
        keys(change.counted).for_each(|key| self.change(key, |slot| slot.set_counted(true)));
        keys(change.uncounted).for_each(|key| self.change(key, |slot| slot.set_counted(false)));
    }
}
