//! The batches of sections that no longer exist, such as after a change of seed.
//!
//! Each stays live until the sections that now cover its ground have been built, so the plants never blink.

use super::grid::{Cells, Key};
use super::live::LivePage;
use super::schedule::Schedule;
use super::slot::State;
use super::slots::SlotPage;
use super::tracked::Tracked;
use crate::Region;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Retired {
    /// The one at the front is being walked.
    varieties: VecDeque<Walk>,
    /// How many of them are still to be walked in this tick.
    to_walk: usize,
    /// Their batches, farthest last, once the memory budget has needed that.
    by_distance: Vec<Key>,
}

struct Walk {
    tracked: Tracked,
    /// The last page of its batches that has been seen.
    seen: Option<LivePage>,
}

impl Retired {
    pub(super) fn add(&mut self, tracked: Tracked) {
        self.varieties.push_back(Walk { tracked, seen: None });
        self.by_distance.clear();
    }

    /// Lets each variety be walked once more.
    pub(super) fn begin_tick(&mut self) {
        self.to_walk = self.varieties.len();
    }
}

impl Schedule {
    /// Clears one page of a retired variety as far as it can, and says whether there was one to look at.
    pub(super) fn clear_retired(&mut self) -> bool {
        if self.retired.to_walk == 0 {
            return false;
        }
        let Some(mut walk) = self.retired.varieties.pop_front() else { return false };
        let number = walk.tracked.number;
        if !self.drop_slots(&mut walk.tracked) {
            walk.seen = self.live.next_page(number, walk.seen);
            let Some(page) = walk.seen else {
                self.retired.to_walk -= 1;
                self.retired.varieties.extend(self.live.next_page(number, None).map(|_| walk));
                return true;
            };
            let name = &walk.tracked.recipe.growth().name;
            let successor = self.varieties.iter().find(|tracked| tracked.recipe.growth().name == *name);
            let replaced = self
                .live
                .in_page(page)
                .filter(|(_, batch)| !successor.is_some_and(|next| awaits(next, batch.region())));
            let replaced: Vec<Key> = replaced.map(|(key, _)| key).collect();
            replaced.into_iter().for_each(|key| self.live.hide(key));
        }
        self.retired.varieties.push_front(walk);
        true
    }

    /// Drops a page of a retired variety's slots, though not their batches. Says whether it had any.
    fn drop_slots(&mut self, tracked: &mut Tracked) -> bool {
        let Some(page) = tracked.slots.first_page(Cells::ALL, SlotPage::of(Cells::ALL.first)) else {
            return false;
        };
        for cell in page.cells().iter() {
            let [before, _] = tracked.slots.change(cell, |slot| *slot = None);
            self.let_go(tracked.key(cell), &before, &State::default());
        }
        true
    }

    /// Removes the farthest retired batch, and says whether there was one.
    pub(super) fn hide_farthest_retired(&mut self) -> bool {
        if self.retired.by_distance.is_empty() {
            let live = &self.live;
            let pages = self.retired.varieties.iter().flat_map(|walk| {
                let number = walk.tracked.number;
                std::iter::successors(live.next_page(number, None), move |page| {
                    live.next_page(number, Some(*page))
                })
            });
            let batches = pages.flat_map(|page| live.in_page(page));
            let mut ranked: Vec<_> = batches
                .map(|(key, batch)| (self.viewers.points.distance_to(batch.region()).to_bits(), key))
                .collect();
            ranked.sort_unstable();
            self.retired.by_distance.extend(ranked.into_iter().map(|(_, key)| key));
        }
        self.retired.by_distance.pop().map(|key| self.live.hide(key)).is_some()
    }
}

/// Whether a variety may still have a batch to come on some ground.
fn awaits(tracked: &Tracked, region: Region) -> bool {
    !tracked.survey.is_done_once()
        || tracked.slots.under(tracked.grid.cells_under(region)).any(|(_, state)| state.is_awaited())
}
