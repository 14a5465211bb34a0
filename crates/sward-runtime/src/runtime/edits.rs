//! Turns a world's edits into dirty slots, and runs every other sweep over a variety's slots, a page at a time.

use super::grid::{Cell, Cells, Key};
use super::schedule::Schedule;
use super::slot::{Slot, Stage, State};
use super::slots::SlotPage;
use super::tile_cache::tiles_under;
use super::tracked::Tracked;
use crate::recipe::{SLACK, quads_of};
use crate::world::{Journal, Mark, Patch};
use crate::{Rect, Region};
use foldhash::HashSet;
use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Sweeps {
    /// Those of one mark of the journal. Each list gets on by itself, so a slider that is held starves no brush.
    marks: VecDeque<Sweep<Edit>>,
    /// Those of varieties whose plants may all have changed.
    plantings: WholeSweeps<()>,
    /// Those of varieties that have a new look.
    looks: WholeSweeps<()>,
    chores: WholeSweeps<Chore>,
}

struct Sweep<T> {
    variety: u32,
    cells: Cells,
    /// The first page that it has not seen.
    next: SlotPage,
    action: T,
}

enum Edit {
    /// The sections that have some of these quads may have changed.
    Quads(Rect),
    /// The sections within so many metres of a patch may have changed.
    Near(Arc<Patch>, f64),
}

impl Edit {
    fn touches(&self, tracked: &Tracked, cell: Cell) -> bool {
        match self {
            Self::Quads(quads) => tracked
                .grid
                .section(cell)
                .is_some_and(|section| quads_of(&section).intersection(*quads).is_some()),
            Self::Near(patch, reach) => patch.touches(tracked.region(cell).grown(*reach)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Chore {
    DropFarAhead,
    Rank,
}

impl<T> Sweep<T> {
    fn new(variety: u32, cells: Cells, action: T) -> Self {
        Self { variety, cells, next: SlotPage::of(cells.first), action }
    }

    fn has_begun(&self) -> bool {
        self.next != SlotPage::of(self.cells.first)
    }
}

impl Sweeps {
    /// How many have still to bring slots up to date. The status is not complete while there are any.
    pub(super) fn edits_left(&self) -> usize {
        self.marks.len() + self.plantings.list.len() + self.looks.list.len()
    }

    pub(super) fn add_planting(&mut self, variety: u32) {
        self.plantings.add(variety, ());
    }

    pub(super) fn add_look(&mut self, variety: u32) {
        self.looks.add(variety, ());
    }

    pub(super) fn add_chore(&mut self, variety: u32, chore: Chore) {
        self.chores.add(variety, chore);
    }
}

/// Sweeps of all of a variety's slots, oldest first.
struct WholeSweeps<T> {
    list: VecDeque<Sweep<T>>,
    /// Those that have not begun.
    waiting: HashSet<(u32, T)>,
}

impl<T> Default for WholeSweeps<T> {
    fn default() -> Self {
        Self { list: VecDeque::new(), waiting: HashSet::default() }
    }
}

impl<T: Copy + Eq + Hash> WholeSweeps<T> {
    /// It adds nothing if one that has not begun will do the same.
    fn add(&mut self, variety: u32, action: T) {
        if self.waiting.insert((variety, action)) {
            self.list.push_back(Sweep::new(variety, Cells::ALL, action));
        }
    }

    fn pop_front(&mut self) -> Option<Sweep<T>> {
        let sweep = self.list.pop_front()?;
        if !sweep.has_begun() {
            self.waiting.remove(&(sweep.variety, sweep.action));
        }
        Some(sweep)
    }

    fn push_front(&mut self, sweep: Sweep<T>) {
        if sweep.has_begun() || self.waiting.insert((sweep.variety, sweep.action)) {
            self.list.push_front(sweep);
        }
    }
}

impl Schedule {
    /// Plans the sweeps that a mark of the journal needs.
    fn follow_mark(&mut self, mark: Mark) {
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
                        .marks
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
                    self.sweeps.marks.extend(cells.map(sweep));
                }
            }
        }
    }

    /// Takes the oldest mark one page further, and says whether there was one.
    pub(super) fn sweep_mark(&mut self, journal: &mut Journal) -> bool {
        if self.sweeps.marks.is_empty() {
            let Some(mark) = journal.take_oldest() else { return false };
            self.follow_mark(mark);
        }
        let Some(mut sweep) = self.sweeps.marks.pop_front() else { return true };
        let Some(slots) = self.next_slots(&mut sweep) else { return true };
        for (cell, state) in slots {
            if self
                .varieties
                .numbered(sweep.variety)
                .is_some_and(|tracked| sweep.action.touches(tracked, cell))
            {
                self.outdate(Key { variety: sweep.variety, cell }, state);
            }
        }
        self.sweeps.marks.push_front(sweep);
        true
    }

    /// Takes the oldest new planting one page further, and says whether there was one.
    pub(super) fn sweep_planting(&mut self) -> bool {
        let Some(mut sweep) = self.sweeps.plantings.pop_front() else { return false };
        let Some(slots) = self.next_slots(&mut sweep) else { return true };
        for (cell, state) in slots {
            self.outdate(Key { variety: sweep.variety, cell }, state);
        }
        self.sweeps.plantings.push_front(sweep);
        true
    }

    /// Takes the oldest new look one page further, and says whether it could. It stays on a page until the tick's budget of
    /// bytes has had room for all of its batches.
    pub(super) fn sweep_look(&mut self) -> bool {
        let Some(mut sweep) = self.sweeps.looks.pop_front() else { return false };
        let page = sweep.next;
        let Some(slots) = self.next_slots(&mut sweep) else { return true };
        let is_done = slots.into_iter().all(|(cell, state)| {
            let key = Key { variety: sweep.variety, cell };
            // It may be seen from farther now.
            if let Stage::Aloft(_) = state.stage {
                self.change(key, Slot::requeue);
            }
            self.restyle(key)
        });
        if !is_done {
            sweep.next = page;
        }
        self.sweeps.looks.push_front(sweep);
        is_done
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

    fn outdate(&mut self, key: Key, state: State) {
        if state.is_wanted {
            self.change(key, Slot::mark_dirty);
        } else {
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
