//! Grows a whole terrain, or a region of it, as a stream of batches.

use crate::build::{Built, GrassMaps, Job, Tiles, Workshop, cores, start_threads};
use crate::recipe::SLACK;
use crate::{Batch, BatchId, Error, Region, Simd, Terrain, TerrainSource, World};
use crossbeam_channel::Receiver;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;
use sward_scatter::Section;

/// How to bake. None of it but the region changes a byte of the result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The default is the whole terrain. Regions that tile it give exactly the plants of one whole bake.
    pub region: Option<Region>,
    /// The default, 0, is one for each core. With 1, the work is done on the calling thread.
    pub threads: usize,
    /// The default is the best that the processor has.
    pub simd: Simd,
    /// Draws the grass maps. The default is the CPU.
    #[cfg(feature = "gpu")]
    pub gpu: Option<crate::Gpu>,
}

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
    region: Option<Region>,
    /// Each section with the number of its component among `components`.
    plan: Box<dyn Iterator<Item = (u64, (BatchId, Section))> + Send>,
    /// The section that was waiting for a tile at the last call.
    held_up: Option<(u64, (BatchId, Section))>,
    components: u64,
    done: u64,
    tiles: Tiles,
    maps: GrassMaps,
    /// The component of each job that has been planned and not yet given out.
    planned: VecDeque<u64>,
    running: VecDeque<Receiver<Result<Built, Error>>>,
    workshop: Arc<Workshop>,
    threads: Option<rayon::ThreadPool>,
    stats: BakeStats,
}

impl<S: TerrainSource> World<S> {
    /// Grows every plant at full quality, whatever the cull distances.
    pub fn bake(&self, settings: &BakeSettings) -> Result<Bake<'_, S>, Error> {
        let region = Region::checked(settings.region)?.grown(SLACK);
        let components = self.components_in(region, "a bake")?;
        let (layout, recipes) = (self.layout().clone(), self.recipes().to_vec());
        let count = components.len();
        let plan = (0..).zip(components).flat_map(move |(number, component)| {
            let sections = |(index, recipe): (u32, &Arc<crate::recipe::Recipe>)| {
                recipe.sections_in(index, &layout, component, region)
            };
            let varieties: Vec<_> = (0..).zip(&recipes).map(sections).collect();
            varieties.into_iter().flatten().map(move |section| (number, section))
        });
        let threads = if settings.threads == 0 { cores() } else { settings.threads };
        #[cfg_attr(not(feature = "gpu"), allow(unused_mut))]
        let mut maps = GrassMaps::default();
        #[cfg(feature = "gpu")]
        maps.use_gpu(settings.gpu.as_ref());
        Ok(Bake {
            world: self,
            region: settings.region,
            plan: Box::new(plan),
            components: count as u64,
            held_up: None,
            done: 0,
            tiles: Tiles::default(),
            maps,
            planned: VecDeque::new(),
            running: VecDeque::new(),
            workshop: Arc::new(Workshop::for_streaming(settings.simd)),
            threads: (threads > 1).then(|| start_threads(threads)).transpose()?,
            stats: BakeStats { threads, ..BakeStats::default() },
        })
    }
}

impl<S: TerrainSource> Bake<'_, S> {
    /// How many components are done, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.done, self.components)
    }

    /// What has been done so far.
    pub fn stats(&self) -> BakeStats {
        BakeStats { gpu: self.maps.has_gpu(), gpu_lost: self.maps.loss.clone(), ..self.stats.clone() }
    }

    /// Takes the next jobs' snapshots. The GPU gets them in runs, one run ahead of the threads.
    fn plan_ahead(&mut self, window: usize) -> Result<(), Error> {
        let run = if self.maps.has_gpu() { 64 } else { 1 };
        let (mut jobs, mut more) = (Vec::new(), Ok(true));
        while more == Ok(true) && self.planned.len() < window + run {
            while more == Ok(true) && jobs.len() < run {
                more = self.plan_next(&mut jobs);
            }
            let start = Instant::now();
            self.maps.submit(&mut jobs);
            self.stats.grassmap_seconds += start.elapsed().as_secs_f64();
        }
        more.map(drop)
    }

    /// Takes one section's snapshot, and says whether there was one.
    fn plan_next(&mut self, jobs: &mut Vec<Job>) -> Result<bool, Error> {
        let Some((number, section @ (id, _))) = self.held_up.or_else(|| self.plan.next()) else {
            return Ok(false);
        };
        self.held_up = Some((number, section));
        self.tiles.ask_again(self.world.terrain());
        let (layout, recipe) = (self.world.layout(), &self.world.recipes()[id.variety as usize]);
        let job = Job::new(self.world, &mut self.tiles, recipe, section, self.region)?;
        self.held_up = None;
        self.tiles.stay_near(layout, layout.component_rect(id.component()));
        if !job.is_barren() {
            jobs.push(job);
            self.planned.push_back(number);
        }
        Ok(true)
    }

    fn next_job(&mut self) -> Option<Job> {
        let start = Instant::now();
        self.maps.next(true).inspect(|_| self.stats.grassmap_seconds += start.elapsed().as_secs_f64())
    }

    fn next_built(&mut self) -> Result<Option<Built>, Error> {
        let window = 4 * self.stats.threads;
        self.plan_ahead(window)?;
        if self.threads.is_none() {
            return self.next_job().map(|job| self.workshop.build(job)).transpose();
        }
        while self.running.len() < window
            && let Some(job) = self.next_job()
            && let Some(threads) = &self.threads
        {
            let ((sender, receiver), workshop) = (crossbeam_channel::bounded(1), self.workshop.clone());
            // The bake may have been dropped meanwhile.
            threads.spawn(move || drop(sender.send(workshop.build(job))));
            self.running.push_back(receiver);
        }
        self.running
            .pop_front()
            .map(|receiver| receiver.recv().unwrap_or(Err(Error::TaskDropped)))
            .transpose()
    }
}

impl<S: TerrainSource> Iterator for Bake<'_, S> {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.done < self.components {
            let Built { batch, times } = match self.next_built() {
                Ok(Some(built)) => built,
                Ok(None) => break,
                Err(error @ Error::TilePending(_)) => return Some(Err(error)),
                Err(error) => {
                    self.done = self.components;
                    return Some(Err(error));
                }
            };
            self.done = self.planned.pop_front().unwrap_or(self.done);
            self.stats.grassmap_seconds += times[0].as_secs_f64();
            self.stats.scatter_seconds += times[1].as_secs_f64();
            self.stats.tree_seconds += times[2].as_secs_f64();
            if let Some(batch) = batch {
                self.stats.instances += batch.instances().len() as u64;
                self.stats.batches += 1;
                return Some(Ok(batch));
            }
        }
        self.done = self.components;
        None
    }
}
