//! Gives jobs their grass maps from the GPU. Once it is lost, they draw their own.

use super::Ticket;
use crate::build::{Job, Order};
use crate::{Gpu, GpuError, Rect, Terrain};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use sward_grassmap::Mask;
use sward_grassmap::gpu::{Drawer, Readback};

#[derive(Default)]
pub(crate) struct GpuQueue {
    drawer: Option<Drawer>,
    /// The jobs for the next submission.
    gathered: Vec<(Ticket, Job)>,
    submitted: VecDeque<Submission>,
    /// Why the GPU was given up, until that has been told.
    pub(crate) loss: Option<String>,
    /// How many grass maps the GPU has drawn.
    pub(crate) drawn: u64,
}

struct Submission {
    readback: Option<Readback>,
    jobs: Vec<(Ticket, Job)>,
    /// For each order of those jobs in turn, where its grass map will be.
    places: Vec<Option<Place>>,
}

struct Place {
    map: usize,
    mask: usize,
}

impl GpuQueue {
    pub(crate) fn use_gpu(&mut self, gpu: Option<&Gpu>, timeout: Option<Duration>) {
        let drawer = gpu.and_then(|gpu| Drawer::new(gpu).map_err(|error| self.lose(&error)).ok());
        self.drawer = drawer.map(|drawer| timeout.into_iter().fold(drawer, Drawer::with_timeout));
    }

    pub(crate) fn is_on(&self) -> bool {
        self.drawer.is_some()
    }

    pub(crate) fn capture_next(&mut self) {
        self.drawer.iter_mut().for_each(Drawer::capture_next);
    }

    /// Keeps a job for the next submission, or gives it back if the GPU has nothing to draw for it.
    pub(super) fn offer(&mut self, ticket: Ticket, job: Job) -> Option<Job> {
        if !self.is_on() || job.orders.iter().all(|order| mask_of(order).is_none()) {
            return Some(job);
        }
        self.gathered.push((ticket, job));
        None
    }

    /// Draws the components of the gathered jobs in one submission. They must come from one state of the world.
    pub(super) fn submit(&mut self) {
        let Some((_, first)) = self.gathered.first() else { return };
        profiling::scope!("sward submit grass maps");
        let mut terrain = Terrain::empty(first.terrain.layout().clone());
        let mut rects: Vec<Rect> = Vec::new();
        let mut masks: Vec<Mask> = Vec::new();
        let mut enlist = |job: &Job, order: &Order| {
            let mask = mask_of(order)?;
            let tile = job.terrain.tiles_over(order.quads).next()?;
            let rect = terrain.layout().component_rect(order.id.component()).intersection(tile.rect())?;
            if terrain.get_tile(tile.index()).is_none() {
                terrain.insert_tile(tile.clone()).ok()?;
            }
            Some(Place { map: index_in(&mut rects, &rect), mask: index_in(&mut masks, mask) })
        };
        let jobs = std::mem::take(&mut self.gathered);
        let orders = jobs.iter().flat_map(|(_, job)| job.orders.iter().map(move |order| (job, order)));
        let places = orders.map(|(job, order)| enlist(job, order)).collect();
        let submitted = self.drawer.as_mut().map(|drawer| drawer.submit(&terrain, &masks, &rects));
        let readback = submitted.and_then(|outcome| outcome.map_err(|error| self.lose(&error)).ok());
        self.submitted.push_back(Submission { readback, jobs, places });
    }

    /// The jobs of the oldest submission, if that is ready. With `wait`, `None` means that there is no submission.
    pub(super) fn take(&mut self, wait: bool) -> Option<Vec<(Ticket, Job)>> {
        let Submission { readback, .. } = self.submitted.front_mut()?;
        let outcome = match readback {
            Some(_) if self.drawer.is_none() => Ok(Vec::new()),
            Some(_) if wait => readback.take()?.wait(),
            Some(readback) => readback.poll().transpose()?,
            None => Ok(Vec::new()),
        };
        let maps = outcome.map_err(|error| self.lose(&error)).unwrap_or_default();
        let maps: Vec<_> = maps.into_iter().map(Arc::new).collect();
        self.drawn += maps.len() as u64;
        let Submission { mut jobs, places, .. } = self.submitted.pop_front()?;
        for (order, place) in jobs.iter_mut().flat_map(|(_, job)| &mut job.orders).zip(places) {
            order.gpu_map = place.and_then(|Place { map, mask }| Some((maps.get(map)?.clone(), mask)));
        }
        Some(jobs)
    }

    fn lose(&mut self, error: &GpuError) {
        self.drawer = None;
        self.loss = Some(error.to_string());
    }
}

/// The mask that the GPU can draw for an order. It draws single components, so a wide batch has none. Nor
/// has a variety whose mask only the CPU can work out.
fn mask_of(order: &Order) -> Option<&Mask> {
    let lattice = order.recipe.growth().lattice().filter(|_| order.recipe.planting.span == 1)?;
    Some(&*lattice.mask).filter(|mask| !mask.needs_cpu())
}

fn index_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().position(|held| held == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
