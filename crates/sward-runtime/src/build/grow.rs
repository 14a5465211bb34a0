//! The work of one task: grass maps, scatter and trees.

use super::grass_maps::{GrassMaps, ground};
use super::inputs::Inputs;
use super::placed::Placed;
use super::pool::Pool;
use super::{Buffers, Job, Order};
use crate::batch::Plants;
use crate::recipe::{Lattice, SLACK, Source, frame};
use crate::{Batch, Bounds, Region, Simd};
use std::sync::Arc;
use std::time::{Duration, Instant};
use sward_grassmap::GrassMap;
use sward_scatter::{Circle, Leaves, Scatterer};

/// The time that a task spent in each stage.
#[derive(Clone, Copy, Default)]
pub(crate) struct StageTimes {
    pub(crate) grass_map: Duration,
    pub(crate) scatter: Duration,
    pub(crate) tree: Duration,
}

impl StageTimes {
    pub(crate) fn total(self) -> Duration {
        self.grass_map + self.scatter + self.tree
    }
}

/// Splits the time since it started among the stages.
struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self) -> Duration {
        let last = std::mem::replace(&mut self.0, Instant::now());
        self.0 - last
    }
}

/// One running task's scratch memory.
#[derive(Default)]
pub(super) struct Scratch {
    scatterer: Scatterer,
    maps: Vec<GrassMap>,
    circles: Vec<Circle>,
    placed: Placed,
}

impl Scratch {
    pub(super) fn new(simd: Simd) -> Self {
        Self { scatterer: Scatterer::new(simd), ..Self::default() }
    }
}

/// A job that is being built.
pub(super) struct Grower<'a> {
    job: &'a Job,
    pool: &'a Arc<Pool>,
    scatterer: &'a mut Scatterer,
    maps: GrassMaps<'a>,
    circles: &'a mut Vec<Circle>,
    placed: &'a mut Placed,
    /// Where the plants of the job's avoided varieties stand, as far as those have been grown.
    avoided: Vec<Vec<[f64; 2]>>,
    watch: Stopwatch,
    pub(super) times: StageTimes,
}

impl<'a> Grower<'a> {
    pub(super) fn new(job: &'a Job, scratch: &'a mut Scratch, pool: &'a Arc<Pool>) -> Self {
        let Scratch { scatterer, maps, circles, placed } = scratch;
        Self {
            job,
            pool,
            scatterer,
            maps: GrassMaps::new(job, maps),
            circles,
            placed,
            avoided: Vec::new(),
            watch: Stopwatch(Instant::now()),
            times: StageTimes::default(),
        }
    }

    /// Builds one of the job's orders. `None` if nothing grows there.
    pub(super) fn batch(&mut self, order: &Order) -> Option<Batch> {
        let source = &order.inputs.growth.source;
        let (buffers, reach) = match source {
            Source::Lattice(lattice) => self.scatter(order, lattice),
            Source::Placed => self.stand(order),
        }?;
        let plants = Plants {
            id: order.id,
            origin: order.section.origin(),
            region: Region::of(order.section.area()),
            id_base: matches!(source, Source::Lattice(_)).then(|| order.section.id_base()),
            reach,
            buffers,
        };
        (!plants.buffers.instances.is_empty()).then(|| Batch::new(plants, order.recipe.clone()))
    }

    fn stand(&mut self, order: &Order) -> Option<(Buffers, Bounds)> {
        let reach = self.placed.stand(order, &self.job.terrain);
        self.times.scatter += self.watch.lap();
        let buffers = self.placed.sort(self.pool);
        self.times.tree += self.watch.lap();
        Some((buffers?, reach))
    }

    fn scatter(&mut self, order: &Order, lattice: &Lattice) -> Option<(Buffers, Bounds)> {
        if !order.inputs.growth.avoid.is_empty() {
            self.grow_avoided();
        }
        self.gather_circles(&order.inputs);
        self.times.scatter += self.watch.lap();

        let ground = match &order.gpu_map {
            Some((map, mask)) => ground(self.job.terrain.layout(), map, *mask),
            None => self.maps.ground(&lattice.mask, order.quads),
        };
        self.times.grass_map += self.watch.lap();

        profiling::scope!("sward scatter");
        let planting = &order.recipe.planting;
        let placement =
            lattice.placement.clone().thinned(planting.density_scale).expect("the quality was checked");
        let obstacles = order.inputs.obstacles(self.circles);
        let selection = self.scatterer.select(&placement, &ground, &order.section, &obstacles);
        if selection.is_empty() {
            self.times.scatter += self.watch.lap();
            return None;
        }
        let mut buffers = self.pool.take(selection.len());
        let leaves = selection.place(planting.mesh, &mut buffers.instances);
        self.times.scatter += self.watch.lap();

        build_tree(order, leaves, &mut buffers);
        self.times.tree += self.watch.lap();
        Some((buffers, leaves.reach()))
    }

    /// Avoided varieties are grown afresh for each job, so nothing depends on what else has been built.
    fn grow_avoided(&mut self) {
        profiling::scope!("sward avoid");
        let job = self.job;
        for inputs in &job.avoided[self.avoided.len()..] {
            let points = match &inputs.growth.source {
                Source::Lattice(lattice) => self.points(inputs, lattice),
                Source::Placed => {
                    inputs.standing(&job.terrain, [0.0; 3]).map(|(position, _)| position).collect()
                }
            };
            self.avoided.push(points);
        }
    }

    fn points(&mut self, inputs: &Inputs, lattice: &Lattice) -> Vec<[f64; 2]> {
        let mut points = Vec::new();
        let Some(quads) = self.job.quads_of_avoided(inputs) else { return points };
        self.gather_circles(inputs);
        self.times.scatter += self.watch.lap();
        let ground = self.maps.ground(&lattice.mask, quads);
        self.times.grass_map += self.watch.lap();
        let obstacles = inputs.obstacles(self.circles);
        let sections = inputs.growth.sections(&frame(self.job.terrain.layout()), quads);
        for (_, section) in sections.touching(inputs.region.corners()) {
            points.extend(self.scatterer.select(&lattice.placement, &ground, &section, &obstacles).points());
        }
        points
    }

    /// Finds the circles that one variety keeps out of.
    fn gather_circles(&mut self, inputs: &Inputs) {
        self.circles.clear();
        for avoid in &inputs.growth.avoid {
            let near = inputs.region.grown(avoid.radius + 2.0 * SLACK);
            let grown = self.job.avoided.iter().zip(&self.avoided);
            let points =
                grown.filter(|(other, _)| *other.growth.name == avoid.variety).flat_map(|(_, points)| points);
            let circles = points.map(|&center| Circle { center, radius: avoid.radius });
            self.circles.extend(circles.filter(|circle| near.contains(circle.center)));
        }
    }
}

/// Builds the tree over freshly scattered instances, and takes out those that the order does not want.
fn build_tree(order: &Order, leaves: Leaves<'_>, Buffers { instances, tree, .. }: &mut Buffers) {
    let whole = Region::of(order.section.area()).grown(SLACK);
    if order.clip.is_none_or(|clip| clip.encloses(whole)) {
        return tree.build_from_leaves(leaves.iter());
    }
    let mut rest = instances.iter();
    let clipped = leaves.iter().map(|(bounds, count)| {
        let wanted = rest.by_ref().take(count as usize).filter(|instance| order.wants(instance));
        (bounds, wanted.count() as u32)
    });
    tree.build_from_leaves(clipped.filter(|(_, count)| *count > 0));
    instances.retain(|instance| order.wants(instance));
}
