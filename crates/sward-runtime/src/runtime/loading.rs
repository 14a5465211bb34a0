//! Takes in the tiles that have loaded, and lets go of those that are no longer needed.

use super::schedule::{Schedule, near};
use super::slot::Slot;
use super::tracked::Tracked;
use crate::{Region, TerrainSource};

impl Schedule {
    /// Asks again for one tile that is loading, and says whether there was one.
    ///
    /// A full cache takes in no more until what it has is built from. When nothing can be built, the slots are waiting for
    /// further tiles, so it takes those whatever the budget.
    pub(super) fn ask_for_tile(&mut self, source: &impl TerrainSource) -> bool {
        if self.tiles.is_full(self.budgets.tile_memory)
            && self.varieties.iter().any(|tracked| tracked.slots.tally().woken > 0)
        {
            return false;
        }
        let Some(waiters) = self.tiles.ask_again(source) else { return false };
        for key in waiters {
            self.change(key, Slot::wake);
        }
        self.keep_to_tile_budget();
        true
    }

    pub(super) fn keep_to_tile_budget(&mut self) {
        let distance = |index| {
            self.viewers.points.distance_to(Region::of_quads(&self.layout, self.layout.tile_rect(index)))
        };
        self.tiles.keep_to(self.budgets.tile_memory, |index| distance(index) < near(&self.layout));
    }

    /// Drops one tile that no variety reaches, and says whether there was one. It looks for them whenever the viewers have
    /// gone some way.
    pub(super) fn drop_far_tile(&mut self) -> bool {
        if self.tiles.drop_unwanted() {
            return true;
        }
        let has_viewers = self.viewers.points.iter().len() > 0;
        if has_viewers && self.next_tile_trim.is_some_and(|reading| self.viewers.odometer <= reading) {
            return false;
        }
        let [x, z] = self.layout.settings().spacing;
        let reach = |tracked: &Tracked| {
            let margin = f64::from(tracked.recipe.planting.reads.quads_beyond(&self.layout)) * x.max(z);
            // A job reads the margin all around its section, the far side too.
            let [width, depth] = tracked.grid.section_size();
            let is_beyond = margin > 0.0 || tracked.recipe.planting.span > 1;
            tracked.ranges.kept() + if is_beyond { width.hypot(depth) + 2.0 * margin } else { 0.0 }
        };
        let reach = self.varieties.iter().map(reach).fold(0.0, f64::max);
        let distance = |index| {
            self.viewers.points.distance_to(Region::of_quads(&self.layout, self.layout.tile_rect(index)))
        };
        self.tiles.mark_unwanted(|index| distance(index) >= reach);
        self.next_tile_trim = Some(self.viewers.odometer.after(reach / 8.0));
        self.tiles.drop_unwanted()
    }
}
