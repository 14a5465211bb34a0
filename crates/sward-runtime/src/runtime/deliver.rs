//! Hands finished batches over to the host.

use super::Event;
use super::grid::Key;
use super::schedule::Schedule;
use super::slot::{Slot, Stage};
use crate::build::{Built, Outcome};
use crate::tasks::Ticket;
use crate::{Batch, BatchId};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Deliveries {
    /// What is left of the job that is being handed over.
    outcomes: VecDeque<(BatchId, Outcome)>,
    ticket: Ticket,
    /// Slots that were built ahead and are wanted now. Some may have moved on.
    held: VecDeque<Key>,
    /// The bytes of instances that this tick may still hand over.
    allowance: usize,
    /// Whether it has handed any over.
    has_begun: bool,
    /// Counts the ticks.
    turn: usize,
}

impl Deliveries {
    pub(super) fn begin_tick(&mut self, bytes: usize) {
        self.allowance = bytes;
        self.has_begun = false;
        self.turn = self.turn.wrapping_add(1);
    }

    pub(super) fn add_held(&mut self, key: Key) {
        self.held.push_back(key);
    }

    /// Takes a batch from this tick's allowance, and says whether that had room. The first always fits.
    fn admit(&mut self, batch: Option<&Batch>) -> bool {
        let Some(bytes) = batch.map(|batch| size_of_val(batch.instances())) else { return true };
        if self.has_begun && bytes > self.allowance {
            return false;
        }
        self.allowance = self.allowance.saturating_sub(bytes);
        self.has_begun = true;
        true
    }
}

impl Schedule {
    /// The tasks that are queued, running, or finished and not yet handed over.
    pub(super) fn tasks_in_flight(&self) -> usize {
        self.tasks.in_flight() + usize::from(!self.deliveries.outcomes.is_empty())
    }

    /// Takes a job's result, to hand over next. The last must have been handed over in full.
    pub(super) fn receive(&mut self, (ticket, built): (Ticket, Built)) {
        debug_assert!(self.deliveries.outcomes.is_empty());
        self.totals.build_time += built.times.total();
        self.deliveries.ticket = ticket;
        self.deliveries.outcomes = built.outcomes.into();
    }

    /// Hands over a little of each kind, and says whether it could. The budget of bytes may leave room for only one kind,
    /// so they take turns to go first.
    pub(super) fn deliver_some(&mut self) -> bool {
        let mut kinds = [Self::deliver, Self::deliver_held, Self::sweep_look];
        let first = self.deliveries.turn % kinds.len();
        kinds.rotate_left(first);
        kinds.into_iter().fold(false, |has_delivered, deliver| deliver(self) | has_delivered)
    }

    /// Gives one slot its result, and says whether it could.
    pub(super) fn deliver(&mut self) -> bool {
        if self.deliveries.outcomes.is_empty() {
            let Some(result) = self.tasks.take() else { return false };
            self.receive(result);
        }
        let Some((id, outcome)) = self.deliveries.outcomes.pop_front() else { return false };
        let key = self.varieties.numbered(id.variety).map(|tracked| tracked.key(tracked.grid.cell_of(id)));
        let awaiting = key.and_then(|key| Some((key, self.state(key)?)));
        let Some((key, state)) =
            awaiting.filter(|(_, state)| state.stage == Stage::Building(self.deliveries.ticket))
        else {
            self.totals.discarded += 1;
            return true;
        };
        if state.is_wanted && !self.deliveries.admit(outcome.as_ref().ok().and_then(Option::as_ref)) {
            self.deliveries.outcomes.push_front((id, outcome));
            return false;
        }
        self.totals.builds += 1;
        match outcome {
            Ok(Some(batch)) if !state.is_wanted => self.change(key, |slot| slot.hold(batch)),
            // It is tried again when it is wanted, and the host hears of it then.
            Err(_) if !state.is_wanted => self.remove(key),
            _ => self.settle(key, outcome),
        }
        true
    }

    /// Shows one batch that was built ahead, and says whether it could.
    fn deliver_held(&mut self) -> bool {
        let Some(&key) = self.deliveries.held.front() else { return false };
        let slot = self.varieties.numbered(key.variety).and_then(|tracked| tracked.slots.get(key.cell));
        let batch = slot.filter(|slot| slot.state().is_wanted).and_then(Slot::held).cloned();
        if !self.deliveries.admit(batch.as_ref()) {
            return false;
        }
        self.deliveries.held.pop_front();
        if batch.is_some() {
            self.settle(key, Ok(batch));
        }
        true
    }

    /// Shows a live batch anew if it has an old look. Returns false if that must wait for the next tick.
    pub(super) fn restyle(&mut self, key: Key) -> bool {
        let Some(tracked) = self.varieties.numbered(key.variety) else { return true };
        let Some(batch) = self.live.get(key).filter(|batch| tracked.has_old_look(batch)) else { return true };
        let has_room = self.deliveries.admit(Some(batch));
        if has_room {
            self.live.show(key, tracked.restyled(batch.clone()));
        }
        has_room
    }

    /// Gives a slot its result, if there is a slot.
    pub(super) fn settle(&mut self, key: Key, outcome: Outcome) {
        let Some(tracked) =
            self.varieties.numbered(key.variety).filter(|tracked| tracked.slots.get(key.cell).is_some())
        else {
            return;
        };
        match outcome {
            Ok(None) => self.change(key, |slot| slot.settle(None)),
            Ok(Some(batch)) => {
                let batch = tracked.restyled(batch);
                if self.make_room(key, batch.bytes()) {
                    self.change(key, |slot| slot.settle(Some(batch.bytes())));
                    self.live.show(key, batch);
                }
            }
            Err(error) => {
                let variety = tracked.recipe.variety.name.clone();
                self.live.outbox.push(Event::Failed { id: tracked.grid.id(key), variety, error });
                self.totals.failures += 1;
                self.change(key, Slot::fail);
            }
        }
        self.hide_replaced_by(key);
    }
}
