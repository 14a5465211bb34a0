//! Grows a whole terrain, or a region of it, as a stream of batches.

mod plan;
mod walk;

pub(crate) use walk::Walk;

use crate::build::{Builder, Built, Job, Load, Order, Outcome, Tiles};
use crate::tasks::{Runner, Tasks, Ticket, Workers, cores};
use crate::{Batch, BatchId, Error, Executor, Rect, Region, Simd, Terrain, TerrainSource, World};
use foldhash::HashMap;
use plan::{Plan, Step};
use std::collections::VecDeque;
use std::sync::Arc;
use web_time::Instant;

/// A job takes components of one row until its ground is so many quads wide. It holds all of their tiles.
const WIDEST_JOB: u32 = 512;

/// How to bake. None of it but the region and the choice of varieties changes a byte of the result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The default is the whole terrain. Regions that tile it give exactly the plants of one whole bake.
    pub region: Option<Region>,
    /// The default, 0, is one for each core, and 1 in WebAssembly. With 1, the work is done on the calling thread.
    pub threads: usize,
    /// The default is the best that the processor has.
    pub simd: Simd,
    /// Draws the grass maps. The default is the CPU.
    #[cfg(feature = "gpu")]
    pub gpu: Option<crate::Gpu>,
    executor: Option<HostExecutor>,
    varieties: Option<Vec<String>>,
}

impl BakeSettings {
    /// Grows only the varieties with these names. Their batches are exactly those of a whole bake, so they still keep
    /// clear of a variety that is left out.
    #[must_use]
    pub fn with_varieties(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { varieties: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Builds on the host's executor, and starts no threads. [`BakeSettings::threads`] then says only how many tasks
    /// should be able to run at once.
    ///
    /// The calling thread builds too, rather than wait for a task to start, so a busy executor cannot hang a bake.
    #[must_use]
    pub fn with_executor(self, executor: impl Executor + 'static) -> Self {
        Self { executor: Some(HostExecutor(Arc::new(executor))), ..self }
    }
}

#[derive(Clone)]
struct HostExecutor(Arc<dyn Executor>);

impl std::fmt::Debug for HostExecutor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("HostExecutor")
    }
}

// An executor is shared between threads, so a panic on one of them must leave it sound in any case.
impl std::panic::UnwindSafe for HostExecutor {}
impl std::panic::RefUnwindSafe for HostExecutor {}

/// What a bake has done so far. Seconds are summed over the threads.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BakeStats {
    /// The plants given out.
    pub instances: u64,
    /// The batches given out.
    pub batches: u64,
    /// The threads that build them.
    pub threads: usize,
    /// Whether a GPU draws the grass maps.
    pub gpu: bool,
    /// Why the GPU was given up for the CPU, if it was.
    pub gpu_lost: Option<String>,
    /// Drawing the grass maps.
    pub grassmap_seconds: f64,
    /// Scattering.
    pub scatter_seconds: f64,
    /// Building the trees.
    pub tree_seconds: f64,
}

/// The batches of a world: component by component along the rows, and in each, variety by variety.
///
/// Only a few are built ahead, so memory does not grow with the plants. After [`Error::TilePending`]
/// the next call tries again where it left off. Any other error ends it.
pub struct Bake<'a, S: TerrainSource = Terrain> {
    world: &'a World<S>,
    plan: Plan,
    /// The next job. It stays here while a tile is loading.
    draft: Draft,
    /// The step that the draft had no room for.
    held: Option<Step>,
    done: u64,
    tiles: Tiles,
    tasks: Tasks,
    /// The jobs that have been started and not yet given out, oldest first, each with the number of its component.
    started: VecDeque<(Ticket, u64)>,
    /// Results that have come before their turn.
    early: HashMap<Ticket, Built>,
    /// The rest of the job that is being given out.
    ready: std::vec::IntoIter<(BatchId, Outcome)>,
    stats: BakeStats,
}

/// A job in the making.
#[derive(Default)]
struct Draft {
    /// The number of its first component.
    component: u64,
    orders: Vec<Order>,
    load: Load,
}

impl<S: TerrainSource> World<S> {
    /// Grows every plant at full quality, whatever the cull distances.
    pub fn bake(&self, settings: &BakeSettings) -> Result<Bake<'_, S>, Error> {
        let plan = Plan::new(self, settings.region, self.varieties_to_bake(settings)?)?;
        let threads = if settings.threads == 0 { cores() } else { settings.threads };
        let runner = match &settings.executor {
            Some(HostExecutor(executor)) => Runner::Host(executor.clone()),
            None if threads == 1 => Runner::Caller,
            None => Runner::Own(Workers::start(threads)?),
        };
        #[cfg_attr(not(feature = "gpu"), allow(unused_mut))]
        let mut tasks = Tasks::new(runner, Builder::for_streaming(settings.simd));
        #[cfg(feature = "gpu")]
        tasks.gpu.use_gpu(settings.gpu.as_ref(), None);
        Ok(Bake {
            world: self,
            plan,
            draft: Draft::default(),
            held: None,
            done: 0,
            tiles: Tiles::default(),
            tasks,
            started: VecDeque::new(),
            early: HashMap::default(),
            ready: Default::default(),
            stats: BakeStats { threads, ..BakeStats::default() },
        })
    }

    /// Their places in the flora.
    fn varieties_to_bake(&self, settings: &BakeSettings) -> Result<Vec<u32>, Error> {
        let Some(names) = &settings.varieties else { return Ok((0..self.recipes().len() as u32).collect()) };
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        Ok(self.choose(&names)?.iter().map(|&index| index as u32).collect())
    }
}

impl<S: TerrainSource> Bake<'_, S> {
    /// How many components are done, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.done, self.plan.components())
    }

    /// What has been done so far.
    pub fn stats(&self) -> BakeStats {
        BakeStats { gpu: self.tasks.gpu.is_on(), gpu_lost: self.tasks.gpu.loss.clone(), ..self.stats.clone() }
    }

    /// Starts the next few jobs. The GPU gets them in runs, one run ahead of the threads.
    fn start_jobs(&mut self) -> Result<(), Error> {
        let run = if self.tasks.gpu.is_on() { 64 } else { 1 };
        let window = self.stats.threads.saturating_mul(4).saturating_add(run);
        let mut more = Ok(true);
        while more == Ok(true) && self.started.len() < window {
            let end_of_run = self.started.len() + run;
            while more == Ok(true) && self.started.len() < end_of_run {
                more = self.start_job();
            }
            let start = Instant::now();
            self.tasks.submit_to_gpu();
            self.stats.grassmap_seconds += start.elapsed().as_secs_f64();
        }
        more.map(drop)
    }

    /// Takes the snapshot of the next piece of ground, and says whether there was one.
    fn start_job(&mut self) -> Result<bool, Error> {
        let (source, layout) = (self.world.terrain(), self.world.layout());
        self.tiles.ask_again(source);
        self.fill_draft()?;
        let Some(last) = self.draft.orders.last() else { return Ok(false) };
        let read = self.draft.orders.iter().map(|order| order.quads_read).fold(Rect::EMPTY, Rect::union);
        let terrain = self.tiles.snapshot(source, read)?;
        self.tiles.stay_near(layout, layout.component_rect(last.id.component()).union(last.quads_read));
        let Draft { component, orders, .. } = std::mem::take(&mut self.draft);
        if let Some(step) = self.held.take() {
            self.add_to_draft(step);
        }
        let orders: Vec<Order> = orders.into_iter().filter_map(|order| order.on(&terrain)).collect();
        if !orders.is_empty() {
            self.started.push_back((self.tasks.start(Job::new(self.world, terrain, orders)), component));
        }
        Ok(true)
    }

    fn fill_draft(&mut self) -> Result<(), Error> {
        while self.held.is_none() {
            let Some(step) = self.plan.next(self.world, &mut self.tiles)? else { break };
            self.add_to_draft(step);
        }
        Ok(())
    }

    /// Holds the step back if it lies too far from the draft's first, or if the draft is full.
    fn add_to_draft(&mut self, step: Step) {
        let [column, row] = step.order.id.component();
        let quads = self.world.layout().settings().component_quads;
        let is_near =
            self.draft.orders.first().map(|first| first.id.component()).is_none_or(|first| {
                first[1] == row && first[0].abs_diff(column) < (WIDEST_JOB / quads).max(1)
            });
        let Some(load) = self.draft.load.with(&step.order).filter(|_| is_near) else {
            self.held = Some(step);
            return;
        };
        if self.draft.orders.is_empty() {
            self.draft.component = step.component;
        }
        self.draft.load = load;
        self.draft.orders.push(step.order);
    }

    /// Waits for the oldest job.
    fn finish_job(&mut self) -> Option<Built> {
        let (ticket, component) = self.started.pop_front()?;
        self.done = component;
        while self.tasks.collect_from_gpu(false) {}
        // Our own threads are as many as were asked for, so the caller stays out of their way.
        let helps = !matches!(self.tasks.runner(), Runner::Own(_));
        while !self.early.contains_key(&ticket) {
            let (finished, built) = self.tasks.wait(helps)?;
            self.early.insert(finished, built);
        }
        self.early.remove(&ticket)
    }

    fn next_batch(&mut self) -> Outcome {
        loop {
            if let Some(batch) = self.ready.find_map(|(_, outcome)| outcome.transpose()) {
                return batch.map(Some);
            }
            self.start_jobs()?;
            let Some(Built { outcomes, times }) = self.finish_job() else { return Ok(None) };
            self.stats.grassmap_seconds += times.grass_map.as_secs_f64();
            self.stats.scatter_seconds += times.scatter.as_secs_f64();
            self.stats.tree_seconds += times.tree.as_secs_f64();
            self.ready = outcomes.into_iter();
        }
    }
}

impl<S: TerrainSource> Iterator for Bake<'_, S> {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.done == self.plan.components() {
            return None;
        }
        let next = self.next_batch().transpose();
        match &next {
            Some(Ok(batch)) => {
                self.stats.instances += batch.instances().len() as u64;
                self.stats.batches += 1;
            }
            Some(Err(Error::TilePending(_))) => {}
            Some(Err(_)) | None => self.done = self.plan.components(),
        }
        next
    }
}
