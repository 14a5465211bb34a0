//! The scheduler: which batch is built, when, and on which thread.
//!
//! A tick runs these steps, each in a file of its own and each within the time budget: take in the world's `edits`,
//! `survey` the ground near viewers that have moved, `deliver` finished batches within the `memory` budget, and
//! `dispatch` the nearest dirty ones.

mod deliver;
mod dispatch;
mod edits;
mod event;
mod memory;
mod report;
mod settings;
mod slots;
mod survey;
mod tasks;

pub use event::Event;
pub use report::{Counters, Status, Work};
pub use settings::{Budgets, Quality, RuntimeSettings, Threads};
pub use tasks::{Executor, Task};

use crate::build::{GrassMaps, Job, Tiles};
use crate::error::{require, require_point};
use crate::{Batch, Error, Layout, Terrain, TerrainSource, View, World};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

/// Keeps a world's plants built around its viewers, and up to date with its edits.
pub struct Runtime<S: TerrainSource = Terrain> {
    world: World<S>,
    /// Shows whether `world` is still the one whose journal was opened.
    token: Arc<()>,
    layout: Layout,
    budgets: Budgets,
    quality: Quality,
    guard_band: f64,
    /// In world x and z.
    viewers: Vec<[f64; 2]>,
    varieties: Vec<survey::Tracked>,
    /// The last number given to a variety's batch ids.
    numbers: u32,
    /// The variety that is next in turn for a survey.
    next_survey: usize,
    slots: slots::Slots,
    memory: memory::Memory,
    tiles: Tiles,
    /// This tick's jobs, on their way to `maps`.
    planned: Vec<Job>,
    maps: GrassMaps,
    tasks: tasks::Tasks,
    totals: Counters,
}

/// What is left of one tick's budgets.
struct Allowance {
    /// `None` in a flush.
    deadline: Option<Instant>,
    bytes: usize,
    /// Whether a batch has been handed over yet.
    handed_over: bool,
}

impl Allowance {
    fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}

impl<S: TerrainSource> Runtime<S> {
    /// Starts the threads, if they are ours. Nothing is built before the first tick or flush.
    pub fn new(mut world: World<S>, settings: RuntimeSettings) -> Result<Self, Error> {
        require(
            (0.0..=10.0).contains(&settings.guard_band),
            "guard_band",
            settings.guard_band,
            "must be from 0 to 10",
        )?;
        let mut runtime = Self {
            token: world.journal.open(),
            layout: world.layout().clone(),
            world,
            budgets: settings.budgets.checked()?,
            quality: settings.quality.checked()?,
            guard_band: settings.guard_band.into(),
            viewers: Vec::new(),
            varieties: Vec::new(),
            numbers: 0,
            next_survey: 0,
            slots: Default::default(),
            memory: Default::default(),
            tiles: Tiles::default(),
            planned: Vec::new(),
            maps: GrassMaps::default(),
            tasks: tasks::Tasks::new(settings.threads, settings.simd)?,
            totals: Counters::default(),
        };
        #[cfg(feature = "gpu")]
        runtime.maps.use_gpu(settings.gpu.as_ref());
        runtime.follow_flora();
        Ok(runtime)
    }

    /// Does one frame's share of the work, and gives the events since the last call. It never waits.
    ///
    /// Plants are kept around each viewer, by the distance on the map. With no viewers, none are kept. After an error
    /// nothing has changed.
    pub fn tick(
        &mut self,
        viewers: &[[f64; 3]],
    ) -> Result<impl ExactSizeIterator<Item = Event> + use<'_, S>, Error> {
        profiling::scope!("sward tick");
        let start = Instant::now();
        self.look_from(viewers)?;
        let deadline = start.checked_add(self.budgets.tick_time);
        self.step(&mut Allowance { deadline, bytes: self.budgets.bytes_per_tick, handed_over: false });
        self.totals.last_tick = start.elapsed();
        Ok(self.slots.events.drain(..))
    }

    /// As [`Runtime::tick`], but waits until all that can be built is built, and helps with the work.
    ///
    /// It keeps to the memory budget. It does not wait for tiles that are still loading: see [`Runtime::status`].
    pub fn flush(
        &mut self,
        viewers: &[[f64; 3]],
    ) -> Result<impl ExactSizeIterator<Item = Event> + use<'_, S>, Error> {
        profiling::scope!("sward flush");
        self.look_from(viewers)?;
        loop {
            self.step(&mut Allowance { deadline: None, bytes: usize::MAX, handed_over: false });
            while let Some(job) = self.maps.next(true) {
                self.start(job);
            }
            if self.tasks.in_flight() > 0 {
                self.tasks.wait();
            } else if !self.slots.has_queued() {
                return Ok(self.slots.events.drain(..));
            }
        }
    }

    /// The world, to read and to query.
    pub fn world(&self) -> &World<S> {
        &self.world
    }

    /// The world, to edit or to replace with another. The next tick rebuilds what was touched.
    pub fn world_mut(&mut self) -> &mut World<S> {
        &mut self.world
    }

    /// Stops, and gives the world back.
    pub fn into_world(self) -> World<S> {
        self.world
    }

    /// The quality setting.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Changes the quality setting. Live batches stay until their replacements are ready.
    pub fn set_quality(&mut self, quality: Quality) -> Result<(), Error> {
        self.quality = quality.checked()?;
        self.notice_new_world();
        self.follow_flora();
        Ok(())
    }

    /// The budgets.
    pub fn budgets(&self) -> Budgets {
        self.budgets
    }

    /// Changes the budgets, from the next tick on.
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<(), Error> {
        self.budgets = budgets.checked()?;
        self.memory.reconsider = true;
        Ok(())
    }

    /// Every live batch, as the events so far describe them.
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.slots.batches()
    }

    /// Gives the ranges of instances to draw for a view, each with its batch and LOD. It allocates nothing.
    pub fn cull(&self, view: &View<'_>, mut emit: impl FnMut(&Batch, Range<u32>, usize)) {
        profiling::scope!("sward cull");
        for batch in self.batches() {
            batch.cull(view, |range, lod| emit(batch, range, lod));
        }
    }

    /// Has a graphics debugger, if one is attached, capture the next grass maps that the GPU draws.
    #[cfg(feature = "gpu")]
    pub fn capture_next_grass_map(&mut self) {
        self.maps.capture_next();
    }

    fn look_from(&mut self, viewers: &[[f64; 3]]) -> Result<(), Error> {
        viewers.iter().try_for_each(|viewer| require_point("viewer", *viewer))?;
        self.viewers.clear();
        self.viewers.extend(viewers.iter().map(|&[x, _, z]| [x, z]));
        Ok(())
    }

    fn step(&mut self, allowance: &mut Allowance) {
        self.take_edits(allowance);
        self.survey(allowance);
        self.deliver(allowance);
        self.keep_to_memory();
        self.dispatch(allowance);
        self.drop_replaced(allowance);
        self.size_pool();
        self.slots.events.extend(self.maps.loss.take().map(|reason| Event::GpuLost { reason }));
    }
}

impl<S: TerrainSource> std::fmt::Debug for Runtime<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runtime").field("status", &self.status()).finish_non_exhaustive()
    }
}
