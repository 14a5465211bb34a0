//! The batches of sections that no longer exist, such as after a change of seed.
//!
//! Each stays live until the sections that now cover its ground have been built, so the plants never blink.

use super::grid::Key;
use super::live::{Live, LivePage};
use super::schedule::Schedule;
use super::slot::State;
use super::slots::Slots;
use super::survey::Survey;
use super::tracked::Tracked;
use crate::recipe::SLACK;
use crate::{Batch, Region};
use foldhash::HashMap;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// One new batch may cover any number of old cells. Those beyond this are left to the walk.
const MOST_CELLS_AT_ONCE: usize = 64;
/// The most old batches that stay on top of each other. A slider may be held while there is time to build only the nearest
/// batch of each generation, and then none of them ever has all of its ground replaced.
const DEEPEST_PILE: usize = 4;

#[derive(Default)]
pub(super) struct Retired {
    /// The slots that are still to be dropped, by their variety's number.
    slots: VecDeque<(u32, Slots)>,
    /// The varieties that are being walked, a page of each in turn.
    walking: VecDeque<Walk>,
    /// Those whose walk has ended in this tick.
    resting: Vec<Walk>,
    /// The varieties of the walks, for as long as those last.
    by_name: HashMap<Arc<str>, Vec<Weak<Tracked>>>,
    /// Their batches, farthest last, once the memory budget has needed that.
    by_distance: Vec<Key>,
}

struct Walk {
    tracked: Arc<Tracked>,
    /// The last page of its batches that has been seen.
    seen: Option<LivePage>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// Batches that will take the place of its own may still be missing in sight.
    Waiting,
    /// None was missing when this walk began.
    Finishing,
    /// What it has left waits only for the guard band.
    Finished,
}

impl Retired {
    pub(super) fn add(&mut self, varieties: Vec<Tracked>, live: &Live) {
        for mut tracked in varieties {
            self.slots.push_back((tracked.number, std::mem::take(&mut tracked.slots)));
            tracked.survey = Survey::default();
            self.walking.push_back(Walk {
                tracked: Arc::new(tracked),
                seen: None,
                progress: Progress::Waiting,
            });
        }
        // Under a held slider most generations have no batch, and they come faster than they could be walked.
        self.walking.retain(|walk| live.next_page(walk.tracked.number, None).is_some());
        self.by_name.clear();
        for Walk { tracked, .. } in self.walking.iter().chain(&self.resting) {
            self.by_name
                .entry(tracked.recipe.growth().name.clone())
                .or_default()
                .push(Arc::downgrade(tracked));
        }
        self.by_distance.clear();
    }

    /// Lets each variety be walked once more.
    pub(super) fn begin_tick(&mut self) {
        self.walking.extend(self.resting.drain(..));
    }

    /// How many varieties may still have batches in sight.
    pub(super) fn in_sight(&self) -> usize {
        self.walks().filter(|walk| walk.progress != Progress::Finished).count()
    }

    /// Whether slots still hold on to tasks and tiles, or nothing but time is needed to clear some variety from sight.
    pub(super) fn is_urgent(&self) -> bool {
        !self.slots.is_empty() || self.walks().any(|walk| walk.progress == Progress::Finishing)
    }

    fn walks(&self) -> impl Iterator<Item = &Walk> {
        self.walking.iter().chain(&self.resting)
    }
}

impl Schedule {
    /// Clears one page of a retired variety's batches as far as it can, and says whether there was one to look at.
    pub(super) fn clear_retired(&mut self) -> bool {
        let Some(mut walk) = self.retired.walking.pop_front() else { return false };
        let name = &walk.tracked.recipe.growth().name;
        let successor = self.varieties.named(name);
        let is_whole =
            |next: &Tracked| next.survey.is_current(&next.ranges) && next.slots.tally().missing == 0;
        if walk.progress == Progress::Waiting && successor.is_none_or(is_whole) {
            walk.progress = Progress::Finishing;
            walk.seen = None;
        }

        let number = walk.tracked.number;
        walk.seen = self.live.next_page(number, walk.seen);
        let batches = walk.seen.into_iter().flat_map(|page| self.live.in_page(page));
        let replaced =
            batches.filter(|(_, batch)| !successor.is_some_and(|next| awaits(next, batch.region())));
        let replaced: Vec<Key> = replaced.map(|(key, _)| key).collect();
        replaced.into_iter().for_each(|key| self.live.hide(key));

        if walk.seen.is_none() && walk.progress == Progress::Finishing {
            walk.progress = Progress::Finished;
        }
        if walk.seen.is_some() {
            self.retired.walking.push_back(walk);
        } else if self.live.next_page(number, None).is_some() {
            self.retired.resting.push(walk);
        }
        true
    }

    /// Removes the retired batches that were waiting only for this slot's result. A walk would find them too, but later,
    /// and under a held slider the generations would pile up meanwhile.
    pub(super) fn hide_replaced_by(&mut self, key: Key) {
        let Some(successor) = self.varieties.numbered(key.variety) else { return };
        let name = &successor.recipe.growth().name;
        let region = successor.region(key.cell);
        let middle = [0, 1].map(|k| region.min[k].midpoint(region.max[k]));
        let mut pile = Vec::new();
        for tracked in self.retired.by_name.get(name).into_iter().flatten().filter_map(Weak::upgrade) {
            let cells = tracked.grid.cells_under(region.grown(SLACK));
            for old in cells.iter().take(MOST_CELLS_AT_ONCE).map(|cell| tracked.key(cell)) {
                let Some(ground) = self.live.get(old).map(Batch::region) else { continue };
                if !awaits(successor, ground) {
                    self.live.hide(old);
                } else if ground.contains(middle) {
                    pile.push(old);
                }
            }
        }
        // The oldest stays, since it may be the last of a generation that covered all the ground.
        pile.sort_unstable();
        let surplus = pile.len().saturating_sub(DEEPEST_PILE);
        pile.into_iter().skip(1).take(surplus).for_each(|old| self.live.hide(old));
    }

    /// Drops a page of a retired variety's slots, though not their batches. Says whether there was a variety to look at.
    pub(super) fn drop_retired_slots(&mut self) -> bool {
        let Some((variety, mut slots)) = self.retired.slots.pop_front() else { return false };
        let Some(page) = slots.take_page() else { return true };
        for (cell, before) in page {
            self.let_go(Key { variety, cell }, &before, &State::default());
        }
        self.retired.slots.push_front((variety, slots));
        true
    }

    /// Removes the farthest retired batch, and says whether there was one.
    pub(super) fn hide_farthest_retired(&mut self) -> bool {
        if self.retired.by_distance.is_empty() {
            let live = &self.live;
            let pages = self.retired.walks().flat_map(|walk| {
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
    let cells = tracked.grid.cells_under(region);
    !tracked.survey.has_reached(cells) || tracked.slots.under(cells).any(|(_, state)| state.is_awaited())
}
