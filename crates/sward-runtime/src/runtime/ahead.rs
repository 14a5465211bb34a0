//! Builds what a far tile will be needed for while it is at hand.
//!
//! A viewer that travels meets each tile once for every cull distance. Without this, a host that streams its tiles would
//! have to load each of them that often. What is built ahead is held back until its variety's range reaches it.

use super::grid::{Cells, Key};
use super::schedule::Schedule;
use super::slots::SlotPage;
use super::tracked::Tracked;

/// A variety is built ahead up to so many times its own range. Farther out, few viewers would ever come to see it.
const FARTHEST: f64 = 3.0;

impl Schedule {
    pub(super) fn ahead_bytes(&self) -> usize {
        self.varieties.iter().map(|tracked| tracked.slots.tally().ahead_bytes).sum()
    }

    /// Whether so much in sight is missing, as after a teleport, that nothing should wait for work on what is not.
    pub(super) fn is_far_behind(&self) -> bool {
        let (mut wanted, mut missing) = (0, 0);
        for tracked in self.varieties.iter() {
            let unsurveyed = tracked.unsurveyed(&self.viewers.points);
            wanted += tracked.slots.tally().wanted + unsurveyed;
            missing += tracked.slots.tally().missing + unsurveyed;
        }
        missing > wanted / 128
    }

    /// Whether it pays to build ahead on ground at this distance.
    pub(super) fn builds_ahead_at(&self, distance: f64) -> bool {
        self.tiles.is_streamed()
            && distance > self.near()
            && self.ranking.is_none()
            && self.live.totals().bytes + self.ahead_bytes() < self.budgets.memory / 2
    }

    /// Drops what was built ahead in one page, if the viewers have turned away from it.
    pub(super) fn drop_far_ahead(&mut self, variety: u32, page: SlotPage) {
        let Some(tracked) = self.varieties.numbered(variety) else { return };
        let distance = self.viewers.points.distance_to(tracked.grid.region_of_squares(page.cells()));
        if distance >= self.farthest_kept().min(FARTHEST * tracked.ranges.built()) {
            self.drop_ahead(variety, page.cells());
        }
    }

    pub(super) fn drop_all_ahead(&mut self) {
        (0..self.varieties.len()).for_each(|index| self.drop_ahead(self.varieties[index].number, Cells::ALL));
    }

    fn drop_ahead(&mut self, variety: u32, cells: Cells) {
        let slots =
            self.varieties.numbered(variety).into_iter().flat_map(|tracked| tracked.slots.under(cells));
        let ahead: Vec<Key> =
            slots.filter(|(_, state)| !state.is_wanted).map(|(cell, _)| Key { variety, cell }).collect();
        ahead.into_iter().for_each(|key| self.remove(key));
    }
}

/// Whether a variety is worth building ahead at this distance. Only sparse ones are, whose squares are single batches. In a
/// rush, it is only if it is in sight and the survey has yet to reach it.
pub(super) fn is_worth_building_ahead(tracked: &Tracked, distance: f64, is_rushed: bool) -> bool {
    distance < if is_rushed { tracked.ranges.counted() } else { FARTHEST * tracked.ranges.built() }
        && tracked.grid.is_uncut()
        && tracked.recipe.growth().source.is_predictable()
}
