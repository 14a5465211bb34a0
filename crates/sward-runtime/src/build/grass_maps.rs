//! Gives jobs their grass maps from the GPU. Without a GPU, or once it is lost, jobs pass straight through and draw
//! their own.

use super::Job;
use std::collections::VecDeque;
#[cfg(feature = "gpu")]
use {
    crate::{Gpu, GpuError, Rect, Terrain},
    std::sync::Arc,
    sward_grassmap::Mask,
    sward_grassmap::gpu::{Drawer, Readback},
};

/// Jobs come out in the order that they went in.
#[derive(Default)]
pub(crate) struct GrassMaps {
    ready: VecDeque<Job>,
    /// Why the GPU was given up, until that has been told.
    pub(crate) loss: Option<String>,
    /// How many grass maps the GPU has drawn.
    pub(crate) drawn: u64,
    #[cfg(feature = "gpu")]
    drawer: Option<Drawer>,
    #[cfg(feature = "gpu")]
    submitted: VecDeque<Submission>,
}

#[cfg(not(feature = "gpu"))]
impl GrassMaps {
    pub(crate) fn has_gpu(&self) -> bool {
        false
    }

    pub(crate) fn submit(&mut self, jobs: &mut Vec<Job>) {
        self.ready.extend(jobs.drain(..));
    }

    pub(crate) fn next(&mut self, _wait: bool) -> Option<Job> {
        self.ready.pop_front()
    }
}

#[cfg(feature = "gpu")]
struct Submission {
    readback: Option<Readback>,
    /// Each with the indices of its grass map and of its mask, if it needs one.
    jobs: Vec<(Job, Option<[usize; 2]>)>,
}

#[cfg(feature = "gpu")]
impl GrassMaps {
    pub(crate) fn use_gpu(&mut self, gpu: Option<&Gpu>) {
        self.drawer = gpu.and_then(|gpu| Drawer::new(gpu).map_err(|error| self.lose(&error)).ok());
    }

    pub(crate) fn has_gpu(&self) -> bool {
        self.drawer.is_some()
    }

    pub(crate) fn capture_next(&mut self) {
        self.drawer.iter_mut().for_each(Drawer::capture_next);
    }

    /// Draws the components of some jobs in one submission. The jobs must come from one state of the world.
    pub(crate) fn submit(&mut self, jobs: &mut Vec<Job>) {
        let Some(first) = jobs.first().filter(|_| self.has_gpu() || !self.submitted.is_empty()) else {
            return self.ready.extend(jobs.drain(..));
        };
        profiling::scope!("sward submit grass maps");
        let mut terrain = Terrain::empty(first.terrain.layout().clone());
        let (mut rects, mut masks): (Vec<Rect>, Vec<Mask>) = (Vec::new(), Vec::new());
        let mut enlist = |job: &Job| {
            let (mask, tile) = (job.recipe.rule.mask.as_ref()?, job.terrain.tiles_over(job.quads).next()?);
            let rect = terrain.layout().component_rect(job.id.component()).intersection(tile.rect())?;
            if terrain.get_tile(tile.index()).is_none() {
                terrain.insert_tile(tile.clone()).ok()?;
            }
            Some([index_in(&mut rects, &rect), index_in(&mut masks, mask)])
        };
        let jobs =
            jobs.drain(..).map(|job| (enlist(&job), job)).map(|(indices, job)| (job, indices)).collect();
        let drawer = self.drawer.as_mut().filter(|_| !rects.is_empty());
        let submitted = drawer.map(|drawer| drawer.submit(&terrain, &masks, &rects));
        let readback = submitted.and_then(|outcome| outcome.map_err(|error| self.lose(&error)).ok());
        self.submitted.push_back(Submission { readback, jobs });
    }

    /// The next job that is ready. With `wait`, `None` means that there are no more.
    pub(crate) fn next(&mut self, wait: bool) -> Option<Job> {
        if self.ready.is_empty() {
            let Submission { readback, .. } = self.submitted.front_mut()?;
            let outcome = match readback {
                Some(_) if self.drawer.is_none() => Ok(Vec::new()),
                Some(_) if wait => readback.take()?.wait(),
                Some(readback) => readback.poll().transpose()?,
                None => Ok(Vec::new()),
            };
            let maps: Vec<_> =
                outcome.map_err(|error| self.lose(&error)).into_iter().flatten().map(Arc::new).collect();
            self.drawn += maps.len() as u64;
            for (mut job, indices) in self.submitted.pop_front()?.jobs {
                job.map = indices.and_then(|[map, mask]| Some((maps.get(map)?.clone(), mask)));
                self.ready.push_back(job);
            }
        }
        self.ready.pop_front()
    }

    fn lose(&mut self, error: &GpuError) {
        (self.drawer, self.loss) = (None, Some(error.to_string()));
    }
}

#[cfg(feature = "gpu")]
fn index_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|held| held == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
