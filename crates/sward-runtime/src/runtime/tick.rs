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

/// Each with the share that it may take of the time that is left when its turn comes. What they leave goes to another round.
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

/// While nothing in sight is missing, a tick takes at most this share of its time. Work on the guard band comes in bursts,
/// and this spreads them over the frames between.
const UNHURRIED_SHARE: f32 = 0.25;
/// It starts from this share, and adds as much again for each tick in a row that has left work undone.
const LEAST_SHARE: f32 = 1.0 / 32.0;

/// One pass through the steps.
struct Round {
    /// When the tick began. Times count from there, in seconds.
    start: Instant,
    /// Infinite in a flush.
    end: f32,
    /// In a tick's first round, each step does one piece whatever the time, so that all get on.
    is_first: bool,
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
        let unhurried = (LEAST_SHARE * (self.ticks_behind as f32 + 1.0)).min(UNHURRIED_SHARE);
        let share = if self.is_rushed { 1.0 } else { unhurried };
        let mut round = Round { start, end: budget * share, is_first: true };
        self.ticks_behind = loop {
            if self.finishes_in(&round, world) {
                break 0;
            }
            round.is_first = false;
            let now = round.now();
            if now >= round.end {
                if now >= budget || !self.has_work_in_sight(world) {
                    break self.ticks_behind.saturating_add(1);
                }
                round.end = budget.min(now + budget * UNHURRIED_SHARE / 2.0);
            }
        };
        self.end_tick(world);
    }

    /// Runs the steps, and says whether each had all the time that it needed.
    fn finishes_in(&mut self, round: &Round, world: &mut World<impl TerrainSource>) -> bool {
        let mut all_finished = true;
        for (step, share) in STEPS {
            if round.is_first && !self.advance(step, world, round, true) {
                continue;
            }
            let mut now = round.now();
            let end = now + (round.end - now) * share;
            while now < end && self.advance(step, world, round, false) {
                now = round.now();
            }
            all_finished &= now < end;
        }
        // The next round may take in edits, and one submission must come from one state of the world.
        self.tasks.submit_to_gpu();
        all_finished
    }

    /// Does all that can be done without waiting for a tile.
    pub(super) fn flush(&mut self, world: &mut World<impl TerrainSource>) {
        self.begin_tick(world, usize::MAX);
        self.is_rushed = false;
        let round = Round { start: Instant::now(), end: f32::INFINITY, is_first: false };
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

    /// Whether something in sight is missing or outdated, and more time could bring it sooner.
    fn has_work_in_sight(&self, world: &World<impl TerrainSource>) -> bool {
        world.journal.len() + self.sweeps.edits_left() > 0
            || self.retired.is_finishing()
            || self.varieties.iter().any(|tracked| {
                let tally = tracked.slots.tally();
                tally.missing + tally.outdated > tally.waiting_for_tiles
                    || !tracked.survey.is_current(&tracked.ranges)
            })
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
            Step::Deliver => self.deliver() | self.deliver_held() | self.sweep_look(),
            Step::Retire => self.clear_retired(),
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
