//! Hands finished batches over to the host.

use super::slots::{Slots, Stage};
use super::tasks::Finished;
use super::{Allowance, Event, Runtime};
use crate::build::Built;
use crate::{BatchId, Error, TerrainSource};

impl<S: TerrainSource> Runtime<S> {
    pub(super) fn deliver(&mut self, allowance: &mut Allowance) {
        let bytes = |finished: &Finished| match &finished.outcome {
            Ok(Built { batch: Some(batch), .. }) => size_of_val(batch.instances()),
            _ => 0,
        };
        while let Some(finished) = self
            .tasks
            .take_if(|next| !allowance.handed_over || bytes(next) <= allowance.bytes && allowance.has_time())
        {
            // A result is shown even if more edits have come since, or a held brush would never show anything.
            if self
                .slots
                .map
                .get(&finished.id)
                .is_some_and(|slot| slot.stage == Stage::Building(finished.version))
            {
                allowance.bytes = allowance.bytes.saturating_sub(bytes(&finished));
                allowance.handed_over = true;
                self.totals.builds += 1;
                self.settle(finished.id, finished.outcome);
            } else {
                self.totals.discarded += 1;
            }
        }
    }

    /// Gives a slot its result.
    pub(super) fn settle(&mut self, id: BatchId, outcome: Result<Built, Error>) {
        self.slots.map.entry(id).and_modify(|slot| (slot.settled, slot.failed) = (true, outcome.is_err()));
        self.slots.set_stage(id, Stage::Idle);
        match outcome {
            Ok(Built { batch, times }) => {
                self.totals.build_time += times.iter().sum();
                if self.make_room(id, batch.as_ref().map_or(0, crate::Batch::bytes)) {
                    self.slots.show(id, batch);
                }
            }
            Err(error) => {
                self.totals.failures += 1;
                let tracked = self.varieties.iter().find(|tracked| tracked.number == id.variety);
                let variety = tracked.map(|tracked| tracked.recipe.variety.name.clone()).unwrap_or_default();
                self.slots.events.push(Event::Failed { id, variety, error });
            }
        }
    }

    /// Removes the retired batches whose ground has been built anew, or is no longer wanted.
    pub(super) fn drop_replaced(&mut self, allowance: &Allowance) {
        let mut searched = false;
        for index in (0..self.slots.retired.len()).rev() {
            let (retired, slots) = (&self.slots.retired[index], &self.slots.map);
            if retired.awaits.and_then(|id| slots.get(&id)).is_some_and(|slot| slot.is_awaited()) {
                continue;
            }
            let heir = self
                .varieties
                .iter()
                .find(|tracked| *tracked.recipe.rule.name == retired.batch.variety().name);
            if heir.is_some_and(|heir| !heir.surveyed) {
                continue;
            }
            if std::mem::replace(&mut searched, true) && !allowance.has_time() {
                return;
            }
            let region = retired.batch.region();
            let heirs = heir.into_iter().flat_map(|heir| slots.range(Slots::all_ids(heir.number)));
            let awaited =
                heirs.filter(|(_, slot)| slot.is_awaited() && slot.region().shared(region).is_some());
            // The farthest will be the last to come.
            match awaited.max_by(|a, b| a.1.farness.total_cmp(&b.1.farness)) {
                Some((id, _)) => self.slots.retired[index].awaits = Some(*id),
                None => self.slots.remove_retired(index),
            }
        }
    }
}
