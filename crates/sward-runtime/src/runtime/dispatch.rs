//! Starts the builds of the nearest dirty slots.

use super::slots::Stage;
use super::{Allowance, Runtime};
use crate::build::{Built, Job};
use crate::{Error, TerrainSource};

impl<S: TerrainSource> Runtime<S> {
    pub(super) fn dispatch(&mut self, allowance: &mut Allowance) {
        if self.tiles.ask_again(self.world.terrain()) {
            self.slots.stop_waiting();
        }
        self.call_off();
        let mut started = self.start_ready(allowance);
        while self.tasks.in_flight() < self.budgets.tasks_in_flight
            && (!started || allowance.has_time())
            && self.plan_next()
        {
            started = true;
            // The GPU takes all of a tick's jobs in one submission.
            if !self.maps.has_gpu() {
                self.maps.submit(&mut self.planned);
                self.start_ready(allowance);
            }
        }
        self.maps.submit(&mut self.planned);
    }

    /// Takes the snapshot of the next queued slot, and says whether there was one.
    fn plan_next(&mut self) -> bool {
        let Some((id, section)) = self.slots.next_queued() else { return false };
        let recipe =
            &self.varieties[self.varieties.partition_point(|tracked| tracked.number < id.variety)].recipe;
        let job = Job::new(&self.world, &mut self.tiles, recipe, (id, section), None);
        if let Err(Error::TilePending(_)) = job {
            self.slots.set_stage(id, Stage::Waiting);
            return true;
        }
        self.slots.map.entry(id).and_modify(|slot| slot.dirty = false);
        match job {
            Ok(job) if job.is_barren() => self.settle(id, Ok(Built::default())),
            Ok(mut job) => {
                self.tasks.plan(&mut job);
                self.slots.set_stage(id, Stage::Building(job.version));
                self.planned.push(job);
            }
            Err(error) => self.settle(id, Err(error)),
        }
        true
    }

    /// Starts the jobs that have their grass maps, and says whether there were any.
    fn start_ready(&mut self, allowance: &mut Allowance) -> bool {
        let mut any = false;
        while (!any || allowance.has_time())
            && let Some(job) = self.maps.next(false)
        {
            any = true;
            self.start(job);
            // With no threads, the result is there already.
            self.deliver(allowance);
        }
        any
    }

    pub(super) fn start(&mut self, job: Job) {
        if self.slots.map.get(&job.id).is_some_and(|slot| slot.stage == Stage::Building(job.version)) {
            self.tasks.start(job);
        } else {
            self.tasks.abandon(job.version);
        }
    }

    fn call_off(&mut self) {
        self.slots.called_off.drain(..).for_each(|version| self.tasks.cancel(version));
    }
}
