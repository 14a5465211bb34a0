//! One variety's slots, with running totals of their states.

use super::grid::{Cell, Cells};
use super::pages::PageId;
use super::slot::{Slot, Stage, State};
use foldhash::HashMap;
use std::collections::BTreeSet;

pub(super) type SlotPage = PageId<4>;
type Page = [Option<Slot>; 16];

#[derive(Default)]
pub(super) struct Slots {
    /// No page is empty.
    pages: HashMap<SlotPage, Box<Page>>,
    /// The same pages, for sweeps.
    order: BTreeSet<SlotPage>,
    tally: Tally,
}

/// The first six are those of [`Status`](super::Status).
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) wanted: usize,
    pub(super) missing: usize,
    pub(super) outdated: usize,
    pub(super) waiting_for_tiles: usize,
    pub(super) over_budget: usize,
    pub(super) failed: usize,
    /// Those of the missing and the outdated that are in the queue.
    pub(super) queued: usize,
    pub(super) woken: usize,
    pub(super) shown_bytes: usize,
    /// What the slots that are coming back from being parked are known to need.
    pub(super) promised_bytes: usize,
    /// The batches that were built ahead of need and are not wanted yet.
    pub(super) ahead_bytes: usize,
}

impl Tally {
    /// Applies `add` to each total and to what a slot in this state counts for in it.
    fn count(&mut self, state: &State, add: impl Fn(&mut usize, usize)) {
        if state.is_counted && !matches!(state.stage, Stage::Aloft(_)) {
            add(&mut self.wanted, 1);
            add(&mut self.missing, state.is_awaited().into());
            add(&mut self.outdated, (state.is_settled && state.stage != Stage::Idle).into());
            add(&mut self.waiting_for_tiles, (state.stage == Stage::Waiting).into());
            add(&mut self.over_budget, (state.stage == Stage::Parked).into());
            add(&mut self.queued, (state.stage == Stage::Queued).into());
            add(&mut self.failed, state.has_failed.into());
        }
        add(&mut self.woken, state.is_woken.into());
        if state.is_shown {
            add(&mut self.shown_bytes, state.bytes);
        } else if state.is_awaited() {
            add(&mut self.promised_bytes, state.bytes);
        } else if !state.is_wanted {
            add(&mut self.ahead_bytes, state.bytes);
        }
    }
}

impl Slots {
    pub(super) fn tally(&self) -> &Tally {
        &self.tally
    }

    pub(super) fn get(&self, cell: Cell) -> Option<&Slot> {
        self.pages.get(&SlotPage::of(cell))?[SlotPage::index_of(cell)].as_ref()
    }

    /// Makes, changes or removes a cell's slot. Returns its state before and after.
    pub(super) fn change(&mut self, cell: Cell, change: impl FnOnce(&mut Option<Slot>)) -> [State; 2] {
        let (id, index) = (SlotPage::of(cell), SlotPage::index_of(cell));
        let page = self.pages.get_mut(&id);
        let mut absent = None;
        let slot = page.map_or(&mut absent, |page| &mut page[index]);
        let before = slot.as_ref().map(Slot::state);
        change(slot);
        let after = slot.as_ref().map(Slot::state);
        if absent.is_some() {
            self.pages.entry(id).or_default()[index] = absent;
            self.order.insert(id);
        } else if before.is_some() && after.is_none() && self.pages[&id].iter().all(Option::is_none) {
            self.pages.remove(&id);
            self.order.remove(&id);
        }
        let [before, after] = [before, after].map(Option::unwrap_or_default);
        self.tally.count(&before, |total, part| *total -= part);
        self.tally.count(&after, |total, part| *total += part);
        [before, after]
    }

    /// Takes a page away whole, and gives the states that its slots had. The totals do not follow, so it is only for slots
    /// that are all to go.
    pub(super) fn take_page(&mut self) -> Option<impl Iterator<Item = (Cell, State)> + use<>> {
        let id = self.order.pop_first()?;
        let page = self.pages.remove(&id)?;
        Some(id.cells().iter().zip(*page).filter_map(|(cell, slot)| Some((cell, slot?.state()))))
    }

    /// The first page, from `from` on, that holds some of the cells.
    pub(super) fn first_page(&self, cells: Cells, from: SlotPage) -> Option<SlotPage> {
        from.first_under(&self.order, cells)
    }

    /// The slots of one page.
    pub(super) fn in_page(&self, id: SlotPage) -> impl Iterator<Item = (Cell, State)> {
        let slots = id.cells().iter().zip(self.pages.get(&id).into_iter().flat_map(|page| page.iter()));
        slots.filter_map(|(cell, slot)| Some((cell, slot.as_ref()?.state())))
    }

    pub(super) fn under(&self, cells: Cells) -> impl Iterator<Item = (Cell, State)> {
        let first = self.first_page(cells, SlotPage::of(cells.first));
        let pages = std::iter::successors(first, move |page| self.first_page(cells, page.next()));
        pages.flat_map(|page| self.in_page(page)).filter(move |(cell, _)| cells.contains(*cell))
    }
}
