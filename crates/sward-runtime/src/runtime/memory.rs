//! Keeps the nearest batches within the memory budget.
//!
//! When the budget runs short, slots are ranked by farness: their distance as a share of their cull distance. The farthest
//! are parked. A parked slot remembers its size, so it is not built again only to be dropped again.

use super::edits::Chore;
use super::grid::Key;
use super::schedule::Schedule;
use super::slot::{Slot, Stage, State};
use std::collections::BTreeSet;

/// A live batch gives way only to one that is nearer by this share of the cull distance, or two would trade places
/// whenever the viewer swayed.
const INCUMBENCY: f32 = 0.1;

/// The bits of a farness, which sort as it does since it is not negative.
type Rank = (u32, Key);

/// A runtime has one only while its budget is nearly used up.
#[derive(Default)]
pub(super) struct Ranking {
    shown: BTreeSet<Rank>,
    parked: BTreeSet<Rank>,
    /// Whether `shown` is known to hold every slot that has a batch.
    is_whole: bool,
}

impl Ranking {
    pub(super) fn remove(&mut self, key: Key, state: &State) {
        self.set_of(state).map(|set| set.remove(&(state.rank, key)));
    }

    fn set_of(&mut self, state: &State) -> Option<&mut BTreeSet<Rank>> {
        if state.is_shown {
            Some(&mut self.shown)
        } else {
            (state.stage == Stage::Parked).then_some(&mut self.parked)
        }
    }
}

impl Schedule {
    /// Ranks a slot that has just changed, if there is a ranking.
    pub(super) fn rank(&mut self, key: Key, state: &State) {
        if let Some(set) = self.ranking.as_mut().and_then(|ranking| ranking.set_of(state))
            && let Some(tracked) = self.varieties.numbered_mut(key.variety)
        {
            let rank = tracked.farness(key.cell, &self.viewers.points).to_bits();
            tracked.slots.change(key.cell, |slot| slot.iter_mut().for_each(|slot| slot.set_rank(rank)));
            set.insert((rank, key));
        }
    }

    /// Drops batches until the rest fit the budget. It does not look at the clock, since the budget is a hard limit.
    pub(super) fn keep_to_memory(&mut self) {
        let (budget, live) = (self.budgets.memory, self.live.totals().bytes);
        if live > budget / 4 * 3 {
            self.begin_ranking();
        } else if live < budget / 2 {
            self.ranking.take_if(|ranking| ranking.parked.is_empty());
        }
        if live + self.ahead_bytes() > budget {
            self.drop_all_ahead();
        }
        while self.live.totals().bytes > budget
            && (self.hide_farthest_retired() || self.park_farthest(f32::NEG_INFINITY))
        {}
        // The pool gets what the batches leave.
        self.tasks.builder.pool.limit(budget.saturating_sub(self.live.totals().bytes + self.ahead_bytes()));
    }

    /// Makes room for a slot's new batch, and says whether it may be shown. If not, the slot is parked.
    pub(super) fn make_room(&mut self, key: Key, bytes: usize) -> bool {
        let replaced = self.state(key).filter(|state| state.is_shown).map(|state| state.bytes);
        let growth = bytes.saturating_sub(replaced.unwrap_or(0));
        // A batch that is no larger than the one it replaces makes nothing worse.
        let fits =
            |schedule: &Self| growth == 0 || schedule.live.totals().bytes + growth <= schedule.budgets.memory;
        if fits(self) {
            return true;
        }
        let beyond = self.farness(key) + if replaced.is_some() { 0.0 } else { INCUMBENCY };
        while !fits(self) && (self.hide_farthest_retired() || self.park_farthest_but(key, beyond)) {}
        let has_room = fits(self);
        if !has_room {
            self.change(key, |slot| slot.park(bytes));
        }
        has_room
    }

    /// Parks a queued slot that has no batch if a nearer one is parked, and says whether it did.
    pub(super) fn park_unbuilt(&mut self, key: Key) -> bool {
        let Some(&nearest) = self.ranking.as_ref().and_then(|ranking| ranking.parked.first()) else {
            return false;
        };
        let Some(state) = self.state(key).filter(|state| !state.is_shown) else { return false };
        let is_beyond = (self.farness(key).to_bits(), key) > nearest;
        if is_beyond {
            self.change(key, |slot| slot.park(state.bytes));
        }
        is_beyond
    }

    /// Takes one step towards building the nearest parked slot, and says whether there was one to take.
    pub(super) fn unpark(&mut self) -> bool {
        let Some(ranking) = &mut self.ranking else { return false };
        let Some(&(rank, key)) = ranking.parked.first() else { return false };
        let Some(state) =
            self.varieties.numbered(key.variety).and_then(|tracked| tracked.slots.get(key.cell))
        else {
            // Its variety has been retired.
            return ranking.parked.pop_first().is_some();
        };
        let bytes = state.state().bytes;
        if self.rank_anew(key, rank) {
            return true;
        }
        let tallies = self.varieties.iter().map(|tracked| tracked.slots.tally());
        let taken: usize = tallies.map(|tally| tally.shown_bytes + tally.promised_bytes).sum();
        if taken + bytes <= self.budgets.memory {
            self.change(key, Slot::requeue);
            return true;
        }
        self.park_farthest(f32::from_bits(rank) + INCUMBENCY)
    }

    fn farness(&self, key: Key) -> f32 {
        self.varieties
            .numbered(key.variety)
            .map_or(0.0, |tracked| tracked.farness(key.cell, &self.viewers.points))
    }

    fn begin_ranking(&mut self) -> &mut Ranking {
        if self.ranking.is_none() {
            self.varieties.iter().for_each(|tracked| self.sweeps.add_chore(tracked.number, Chore::Rank));
        }
        self.ranking.get_or_insert_default()
    }

    fn park_farthest_but(&mut self, key: Key, beyond: f32) -> bool {
        // Ranked anew, the slot is no farther than `beyond`.
        self.change(key, |_| ());
        self.park_farthest(beyond)
    }

    /// Parks the farthest slot that has a batch, if it is beyond some farness, and says whether it was.
    fn park_farthest(&mut self, beyond: f32) -> bool {
        if !std::mem::replace(&mut self.begin_ranking().is_whole, true) {
            // The budget has run out before the ranking was ready.
            while self.sweep_chore() {}
        }
        while let Some(&(rank, key)) = self.begin_ranking().shown.last()
            && f32::from_bits(rank) > beyond
        {
            if !self.rank_anew(key, rank) {
                self.begin_ranking().shown.pop_last();
                self.change(key, |slot| slot.park(slot.state().bytes));
                return true;
            }
        }
        false
    }

    /// Corrects a slot's rank if the viewers have moved since it was given, and says whether they had. After a teleport,
    /// what was farthest may be at their feet.
    fn rank_anew(&mut self, key: Key, rank: u32) -> bool {
        let is_stale = self.state(key).is_some() && self.farness(key).to_bits() != rank;
        if is_stale {
            self.change(key, |_| ());
        }
        is_stale
    }
}
