//! Turns a world's edits into dirty slots, and runs every other sweep over a variety's slots, a page at a time.

use super::grid::{Cell, Cells, Key};
use super::schedule::Schedule;
use super::slot::{Slot, Stage, State};
use super::slots::SlotPage;
use super::tile_cache::tiles_under;
use super::tracked::Tracked;
use crate::recipe::{SLACK, quads_of};
use crate::world::{Mark, Patch};
use crate::{Rect, Region};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Sweeps {
    /// Those that bring slots up to date. The status is not complete while there are any.
    edits: VecDeque<Sweep<Edit>>,
    chores: VecDeque<Sweep<Chore>>,
}

struct Sweep<T> {
    variety: u32,
    cells: Cells,
    /// The first page that it has not seen.
    next: SlotPage,
    action: T,
}

#[derive(Clone)]
pub(super) enum Edit {
    /// All plants may have changed.
    Everywhere,
    /// The sections that have some of these quads may have changed.
    Quads(Rect),
    /// The sections within so many metres of a patch may have changed.
    Near(Arc<Patch>, f64),
    /// The variety has a new look.
    Look,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chore {
    DropFarAhead,
    Rank,
}

impl<T> Sweep<T> {
    fn new(variety: u32, cells: Cells, action: T) -> Self {
        Self { variety, cells, next: SlotPage::of(cells.first), action }
    }
}

impl Sweeps {
    pub(super) fn edits_left(&self) -> usize {
        self.edits.len()
    }

    /// Sweeps all of a variety's slots.
    pub(super) fn add_edit(&mut self, variety: u32, edit: Edit) {
        // One that has not begun will do the same.
        let is_twin = |sweep: &Sweep<Edit>| {
            sweep.variety == variety
                && sweep.next == SlotPage::of(Cells::ALL.first)
                && std::mem::discriminant(&sweep.action) == std::mem::discriminant(&edit)
        };
        if !self.edits.iter().any(is_twin) {
            self.edits.push_back(Sweep::new(variety, Cells::ALL, edit));
        }
    }

    pub(super) fn add_chore(&mut self, variety: u32, chore: Chore) {
        let new = Sweep::new(variety, Cells::ALL, chore);
        let is_twin = |old: &Sweep<Chore>| (old.variety, old.next, old.action) == (variety, new.next, chore);
        if !self.chores.iter().any(is_twin) {
            self.chores.push_back(new);
        }
    }
}

impl Schedule {
    /// Plans the sweeps that a mark of the journal needs.
    pub(super) fn follow_mark(&mut self, mark: Mark) {
        match mark {
            Mark::Terrain(change) => {
                self.tiles.forget(tiles_under(&self.layout, change.quads()));
                for tracked in self.varieties.iter() {
                    let Some(reach) = tracked.recipe.planting.reads.reach_of_change(&change, &self.layout)
                    else {
                        continue;
                    };
                    let quads = change.quads().grown(reach);
                    // A section's quads reach a little beyond its area.
                    let around = Region::of_quads(&self.layout, quads.grown(2));
                    let cells = cells_with_slots(tracked, quads.grown(2), around);
                    self.sweeps
                        .edits
                        .extend(cells.map(|cells| Sweep::new(tracked.number, cells, Edit::Quads(quads))));
                }
            }
            Mark::Plants(varieties, patch) => {
                let patch = Arc::new(patch);
                for tracked in self.varieties.iter() {
                    let reads = &tracked.recipe.planting.reads;
                    let Some(reach) = reads.reach_of_edit(|growth| varieties.include(growth)) else {
                        continue;
                    };
                    let around = patch.region.grown(reach + SLACK);
                    let cells = cells_with_slots(tracked, around.quads(&self.layout).grown(1), around);
                    let sweep = |cells| Sweep::new(tracked.number, cells, Edit::Near(patch.clone(), reach));
                    self.sweeps.edits.extend(cells.map(sweep));
                }
            }
        }
    }

    /// Takes the oldest edit one page further, and says whether there was one.
    pub(super) fn sweep_edit(&mut self) -> bool {
        let Some(mut sweep) = self.sweeps.edits.pop_front() else { return false };
        let Some(slots) = self.next_slots(&mut sweep) else { return true };
        for (cell, state) in slots {
            self.apply_edit(&sweep.action, sweep.variety, cell, state);
        }
        self.sweeps.edits.push_front(sweep);
        true
    }

    /// Takes the oldest chore one page further, and says whether there was one.
    pub(super) fn sweep_chore(&mut self) -> bool {
        let Some(mut sweep) = self.sweeps.chores.pop_front() else { return false };
        let variety = sweep.variety;
        match sweep.action {
            Chore::DropFarAhead => {
                let Some(page) = self.turn_page(&mut sweep) else { return true };
                self.drop_far_ahead(variety, page);
            }
            Chore::Rank => {
                let Some(slots) = self.next_slots(&mut sweep) else { return true };
                // Any change ranks a slot anew.
                slots.into_iter().for_each(|(cell, _)| self.change(Key { variety, cell }, |_| ()));
            }
        }
        self.sweeps.chores.push_front(sweep);
        true
    }

    fn turn_page<T>(&self, sweep: &mut Sweep<T>) -> Option<SlotPage> {
        let page = self.varieties.numbered(sweep.variety)?.slots.first_page(sweep.cells, sweep.next)?;
        sweep.next = page.next();
        Some(page)
    }

    fn next_slots<T>(&self, sweep: &mut Sweep<T>) -> Option<Vec<(Cell, State)>> {
        let page = self.turn_page(sweep)?;
        let slots = self.varieties.numbered(sweep.variety)?.slots.in_page(page);
        Some(slots.filter(|(cell, _)| sweep.cells.contains(*cell)).collect())
    }

    fn apply_edit(&mut self, edit: &Edit, variety: u32, cell: Cell, state: State) {
        let Some(tracked) = self.varieties.numbered(variety) else { return };
        let key = tracked.key(cell);
        let is_touched = match edit {
            Edit::Everywhere => true,
            Edit::Quads(quads) => tracked
                .grid
                .section(cell)
                .is_some_and(|section| quads_of(&section).intersection(*quads).is_some()),
            Edit::Near(patch, reach) => patch.touches(tracked.region(cell).grown(*reach)),
            Edit::Look => {
                if let Some(batch) = self.live.get(key).filter(|batch| tracked.has_old_look(batch)) {
                    self.live.show(key, tracked.restyled(batch.clone()));
                }
                // It may be seen from farther now.
                if let Stage::Aloft(_) = state.stage {
                    self.change(key, Slot::requeue);
                }
                false
            }
        };
        if is_touched && state.is_wanted {
            self.change(key, Slot::mark_dirty);
        } else if is_touched {
            self.remove(key);
        }
    }
}

/// The cells under a region, if any slot is in the squares of some quads that cover it. Most varieties have none near most
/// edits, and squares are quicker to find than cells.
fn cells_with_slots(tracked: &Tracked, quads: Rect, region: Region) -> Option<Cells> {
    let squares = tracked.grid.cells_of_squares(quads.intersection(Rect::ALL)?);
    tracked.slots.first_page(squares, SlotPage::of(squares.first))?;
    Some(tracked.grid.cells_under(region))
}
