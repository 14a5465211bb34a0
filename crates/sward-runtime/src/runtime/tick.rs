//! The steps of a tick, and how they share its time.

use super::Event;
use super::schedule::Schedule;
use crate::tasks::Runner;
use crate::{TerrainSource, World};
use std::time::Instant;

/// Each does its work in small pieces, with a look at the clock between them.
#[derive(Clone, Copy)]
enum Step {
    /// Marks the slots that the world's edits have touched.
    Edits,
    /// Adds and removes slots at the rims of the varieties' ranges.
    Survey,
    /// Asks again for the tiles that are loading.
    Tiles,
    /// Hands finished batches over.
    Deliver,
    /// Puts slots in the queue whose turn may have come, or in their right places there.
    Requeue,
    /// Starts jobs.
    Dispatch,
    /// Drops what has been replaced or left behind.
    Tidy,
}

/// Each with the share of the tick's time by which it gives way to the next. What they leave goes to a second round.
const STEPS: [(Step, f32); 7] = [
    (Step::Edits, 0.2),
    (Step::Survey, 0.4),
    (Step::Tiles, 0.5),
    (Step::Deliver, 0.7),
    (Step::Requeue, 0.75),
    (Step::Dispatch, 0.95),
    (Step::Tidy, 1.0),
];

/// While nothing in sight is missing, a tick takes only this share of its time. Work on the guard band comes in bursts,
/// and this spreads them over the frames between.
const UNHURRIED_SHARE: f32 = 0.25;

struct Clock {
    start: Instant,
    /// `None` in a flush.
    seconds: Option<f32>,
}

impl Clock {
    fn is_before(&self, share: f32) -> bool {
        self.seconds.is_none_or(|seconds| self.start.elapsed().as_secs_f32() < seconds * share)
    }
}

impl Schedule {
    /// Does one frame's share of the work. The time counts from `start`.
    pub(super) fn tick(&mut self, world: &mut World<impl TerrainSource>, start: Instant) {
        self.begin_tick(world, self.budgets.bytes_per_tick);
        let share = if self.is_in_a_hurry(world) { 1.0 } else { UNHURRIED_SHARE };
        let clock = Clock { start, seconds: Some(self.budgets.tick_time.as_secs_f32() * share) };
        self.retired.begin_tick();
        let mut was_cut_off = false;
        for (step, share) in STEPS {
            // Each step does one piece whatever the time, so all get on.
            let mut has_more = self.advance(step, world, &clock, true);
            while has_more && clock.is_before(share) {
                has_more = self.advance(step, world, &clock, false);
            }
            was_cut_off |= has_more;
        }
        self.tasks.submit_to_gpu();
        for (step, _) in STEPS.into_iter().filter(|_| was_cut_off) {
            while clock.is_before(1.0) && self.advance(step, world, &clock, false) {}
        }
        self.end_tick(world);
    }

    /// Does all that can be done without waiting for a tile.
    pub(super) fn flush(&mut self, world: &mut World<impl TerrainSource>) {
        self.begin_tick(world, usize::MAX);
        let clock = Clock { start: Instant::now(), seconds: None };
        loop {
            let mut has_advanced = false;
            for (step, _) in STEPS {
                while self.advance(step, world, &clock, false) {
                    has_advanced = true;
                }
            }
            self.tasks.submit_to_gpu();
            if self.deliver() {
                continue;
            }
            match self.tasks.wait(true) {
                Some(result) => self.receive(result),
                None if has_advanced => {}
                None => break,
            }
        }
        self.retired.begin_tick();
        while self.clear_retired() {}
        self.end_tick(world);
    }

    fn begin_tick(&mut self, world: &mut World<impl TerrainSource>, bytes: usize) {
        if std::mem::take(&mut world.journal.has_new_flora) {
            self.follow_flora(world);
        } else if world.journal.len() > 0 {
            self.follow_domains(world);
        }
        self.tiles.begin_tick();
        self.deliveries.begin_tick(bytes);
        self.keep_to_memory();
    }

    fn end_tick(&mut self, world: &World<impl TerrainSource>) {
        self.tasks.submit_to_gpu();
        self.keep_to_memory();
        self.drop_far_tiles();
        self.keep_to_tile_budget();
        self.tiles.cancel_abandoned(world.terrain());
        if let Some(reason) = self.tasks.gpu.loss.take() {
            self.live.outbox.push(Event::GpuLost { reason });
        }
    }

    /// Whether something in sight is missing or outdated, or soon may be.
    fn is_in_a_hurry(&self, world: &World<impl TerrainSource>) -> bool {
        world.journal.len() + self.sweeps.edits_left() > 0
            || self.varieties.iter().any(|tracked| {
                let tally = tracked.slots.tally();
                tally.missing + tally.outdated > 0 || tracked.survey.is_urgent(&tracked.ranges)
            })
    }

    /// Does one piece of a step's work, and says whether there was one.
    fn advance(&mut self, step: Step, world: &mut World<impl TerrainSource>, clock: &Clock, is_first: bool) -> bool {
        match step {
            Step::Edits => {
                let mark = (self.sweeps.edits_left() == 0).then(|| world.journal.take_oldest()).flatten();
                let has_mark = mark.map(|mark| self.follow_mark(mark)).is_some();
                self.sweep_edit() || has_mark
            }
            Step::Survey => self.survey_row(is_first),
            Step::Tiles => self.ask_for_tile(world.terrain()),
            Step::Deliver => self.deliver() | self.deliver_held(),
            Step::Requeue => self.refile() | self.check_aloft() | self.unpark(),
            Step::Dispatch => {
                // A look at the GPU costs more than a job's start, so it is taken once.
                let mut has_maps = false;
                while is_first && self.tasks.collect_from_gpu(false) {
                    has_maps = true;
                }
                let has_started = self.dispatch(world, clock.seconds.is_some());
                has_maps | has_started | self.build_here(clock)
            }
            Step::Tidy => self.clear_retired() | self.sweep_chore(),
        }
    }

    /// With no threads, builds one job and hands it over. Says whether there was one.
    fn build_here(&mut self, clock: &Clock) -> bool {
        let has_built = matches!(self.tasks.runner(), Runner::Caller) && self.tasks.help();
        while has_built && self.deliver() && clock.is_before(1.0) {}
        has_built
    }
}
