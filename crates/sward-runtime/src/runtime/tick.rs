//! The steps of a tick, and how they share its time.

use super::Event;
use super::schedule::Schedule;
use super::slots::Tally;
use crate::tasks::Runner;
use crate::{TerrainSource, World};
use web_time::Instant;

/// Each does its work in small pieces, with a look at the clock between them.
#[derive(Clone, Copy)]
enum Step {
    /// Marks the slots that the world's edits have touched.
    Edits,
    /// Asks again for the tiles that are loading.
    Tiles,
    /// Hands finished batches over.
    Deliver,
    /// Removes the batches that a new seed or density has replaced.
    Retire,
    /// Adds and removes slots at the rims of the varieties' ranges.
    Survey,
    /// Puts slots in the queue whose turn may have come, or in their right places there.
    Requeue,
    /// Starts jobs.
    Dispatch,
    /// Drops what has been left behind.
    Tidy,
}

/// Each with the share that it may take of the time that is left when its turn comes. What they leave goes to another pass.
const STEPS: [(Step, f32); 8] = [
    (Step::Edits, 0.25),
    (Step::Tiles, 0.2),
    (Step::Deliver, 0.35),
    (Step::Retire, 0.3),
    (Step::Survey, 0.4),
    (Step::Requeue, 0.2),
    (Step::Dispatch, 0.9),
    (Step::Tidy, 1.0),
];

/// What nothing in sight is waiting for takes at most this share of a tick's time. Work on the guard band comes in bursts,
/// and this spreads them over the frames between.
const UNHURRIED_SHARE: f32 = 0.25;
/// It starts from this share, and adds as much again for each tick in a row that has left work undone.
const LEAST_SHARE: f32 = 1.0 / 32.0;

/// Passes through the steps, until some time.
struct Round {
    /// When the tick began. Times count from there, in seconds.
    start: Instant,
    /// Infinite in a flush.
    end: f32,
    /// In a tick's first pass, each step does one piece whatever the time, so that all get on.
    is_first: bool,
    /// Whether a step stops once nothing in sight is waiting for it.
    is_urgent_only: bool,
}

impl Round {
    fn now(&self) -> f32 {
        self.start.elapsed().as_secs_f32()
    }

    fn is_flush(&self) -> bool {
        self.end == f32::INFINITY
    }
}

impl Schedule {
    /// Does one frame's share of the work. The time counts from `start`.
    pub(super) fn tick(&mut self, world: &mut World<impl TerrainSource>, start: Instant) {
        self.begin_tick(world, self.budgets.bytes_per_tick);
        self.retired.begin_tick();
        self.is_rushed = self.is_far_behind();
        let budget = self.budgets.tick_time.as_secs_f32();
        let mut round = Round { start, end: budget, is_first: true, is_urgent_only: true };
        self.finishes_in(&mut round, world);

        let portion = budget * (LEAST_SHARE * (self.ticks_behind as f32 + 1.0)).min(UNHURRIED_SHARE);
        round.end = portion.max(round.now() + portion / 2.0).min(budget);
        round.is_urgent_only = false;
        let is_finished = self.finishes_in(&mut round, world);
        self.ticks_behind = if is_finished { 0 } else { self.ticks_behind.saturating_add(1) };
        self.end_tick(world);
    }

    /// Runs the steps again and again, and says whether they ran out of work before they ran out of time.
    fn finishes_in(&mut self, round: &mut Round, world: &mut World<impl TerrainSource>) -> bool {
        loop {
            let mut all_finished = true;
            for (step, share) in STEPS {
                all_finished &= self.finishes_step(step, share, round, world);
            }
            // The next pass may take in edits, and one submission must come from one state of the world.
            self.tasks.submit_to_gpu();
            round.is_first = false;
            if all_finished || round.now() >= round.end {
                return all_finished;
            }
        }
    }

    fn finishes_step(
        &mut self,
        step: Step,
        share: f32,
        round: &Round,
        world: &mut World<impl TerrainSource>,
    ) -> bool {
        if round.is_first && !self.advance(step, world, round, true) {
            return true;
        }
        let mut now = round.now();
        let end = now + (round.end - now) * share;
        // Finding out looks at every variety, so among thousands it is done only now and then.
        let mut is_time_to_look = (0..=self.varieties.len() / 64).map(|piece| piece == 0).cycle();
        while !round.is_urgent_only || is_time_to_look.next() != Some(true) || self.is_urgent(step, world) {
            if now >= end {
                return false;
            }
            if !self.advance(step, world, round, false) {
                break;
            }
            now = round.now();
        }
        true
    }

    /// Does all that can be done without waiting for a tile.
    pub(super) fn flush(&mut self, world: &mut World<impl TerrainSource>) {
        self.begin_tick(world, usize::MAX);
        self.is_rushed = false;
        let round =
            Round { start: Instant::now(), end: f32::INFINITY, is_first: false, is_urgent_only: false };
        loop {
            let mut has_advanced = false;
            for (step, _) in STEPS {
                while self.advance(step, world, &round, false) {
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
        self.keep_to_memory();
        self.keep_to_tile_budget();
        self.tiles.cancel_abandoned(world.terrain());
        if let Some(reason) = self.tasks.gpu.loss.take() {
            self.live.outbox.push(Event::GpuLost { reason });
        }
    }

    /// Whether a step has work that something in sight is waiting for.
    fn is_urgent(&self, step: Step, world: &World<impl TerrainSource>) -> bool {
        let any = |test: fn(&Tally) -> bool| self.varieties.iter().any(|tracked| test(tracked.slots.tally()));
        // A flush asks for every tile at once, and the host has to hold those that have come until they are taken.
        let has_many_loads = self.tiles.loading() > self.budgets.tiles_loading.saturating_mul(2);
        match step {
            Step::Edits => world.journal.len() + self.sweeps.edits_left() > 0,
            // A source may take a tile that it is not asked for to be no longer wanted.
            Step::Tiles => true,
            Step::Deliver => {
                has_many_loads
                    || self.sweeps.edits_left() > 0
                    || any(|tally| tally.missing + tally.outdated > tally.waiting_for_tiles + tally.queued)
                    || self.tasks_in_flight() >= self.budgets.tasks_in_flight
            }
            Step::Retire => self.retired.is_urgent(),
            Step::Survey => self.varieties.iter().any(|tracked| !tracked.survey.is_current(&tracked.ranges)),
            Step::Requeue => self.aloft.is_due(&self.viewers) || any(|tally| tally.queued > 0),
            Step::Dispatch => any(|tally| tally.queued > 0) || has_many_loads && any(|tally| tally.woken > 0),
            Step::Tidy => false,
        }
    }

    /// Does one piece of a step's work, and says whether there was one.
    fn advance(
        &mut self,
        step: Step,
        world: &mut World<impl TerrainSource>,
        round: &Round,
        is_first: bool,
    ) -> bool {
        match step {
            Step::Edits => self.sweep_mark(&mut world.journal) | self.sweep_planting(),
            Step::Survey => self.survey_row(is_first),
            Step::Tiles => self.ask_for_tile(world.terrain()),
            Step::Deliver => self.deliver_some(),
            Step::Retire if is_first => self.drop_retired_slots() | self.clear_retired(),
            // Slots must go as fast as surveys make them, and a page of batches takes many times as long.
            Step::Retire => self.drop_retired_slots() || self.clear_retired(),
            Step::Requeue => self.refile() | self.check_aloft() | self.unpark(),
            Step::Dispatch => {
                // A look at the GPU costs more than a job's start, so it is taken once.
                let mut has_maps = false;
                while is_first && self.tasks.collect_from_gpu(false) {
                    has_maps = true;
                }
                let has_started = self.dispatch(world, !round.is_flush());
                has_maps | has_started | self.build_here(round)
            }
            Step::Tidy => self.sweep_chore() | self.drop_far_tile(),
        }
    }

    /// With no threads, builds one job and hands it over. Says whether there was one.
    fn build_here(&mut self, round: &Round) -> bool {
        let has_built = matches!(self.tasks.runner(), Runner::Caller) && self.tasks.help();
        while has_built && self.deliver() && round.now() < round.end {}
        has_built
    }
}
