//! The work of one task: grass maps, scatter and trees.

use super::avoided::{Avoided, clearances};
use super::grounds::{Probe, drawn, find_or_draw};
use super::placed::Placed;
use super::{Buffers, Builder, Job, Order};
use crate::batch::Plants;
use crate::recipe::{Lattice, SLACK, Source};
use crate::{Batch, Bounds, Rect, Region, Simd};
use std::sync::Arc;
use std::time::Duration;
use sward_grassmap::GrassMap;
use sward_scatter::{Leaves, Neighbours, Scatterer};
use web_time::Instant;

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
    map: GrassMap,
    placed: Placed,
}

impl Scratch {
    pub(super) fn new(simd: Simd) -> Self {
        Self { scatterer: Scatterer::new(simd), ..Self::default() }
    }
}

/// What the next orders read their ground from.
enum Map {
    /// They probe the terrain.
    None,
    Planned(Rect),
    /// It is in the scratch memory.
    Drawn,
    Recent(Arc<GrassMap>),
}

/// A job that is being built.
pub(super) struct Grower<'a> {
    job: &'a Job,
    builder: &'a Builder,
    scratch: &'a mut Scratch,
    map: Map,
    avoided: &'a Avoided<'a>,
    /// Made for the first order that has plants to keep clear.
    neighbours: Option<Neighbours<'a>>,
    watch: Stopwatch,
    pub(super) times: StageTimes,
}

impl<'a> Grower<'a> {
    pub(super) fn new(
        job: &'a Job,
        avoided: &'a Avoided<'a>,
        scratch: &'a mut Scratch,
        builder: &'a Builder,
    ) -> Self {
        Self {
            job,
            builder,
            scratch,
            map: Map::None,
            avoided,
            neighbours: None,
            watch: Stopwatch(Instant::now()),
            times: StageTimes::default(),
        }
    }

    /// Has the next orders, which must have one mask, share a grass map of some quads. With none, they probe.
    pub(super) fn plan_map(&mut self, quads: Option<Rect>) {
        self.map = quads.map_or(Map::None, Map::Planned);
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
        let reach = self.scratch.placed.stand(order, &self.job.terrain);
        self.times.scatter += self.watch.lap();
        let buffers = self.scratch.placed.sort(&self.builder.pool);
        self.times.tree += self.watch.lap();
        Some((buffers?, reach))
    }

    fn scatter(&mut self, order: &Order, lattice: &Lattice) -> Option<(Buffers, Bounds)> {
        let (terrain, Scratch { scatterer, map, .. }) = (&self.job.terrain, &mut *self.scratch);
        if let Map::Planned(quads) = self.map {
            let recent = find_or_draw(self.job, &lattice.mask, quads, &self.builder.maps, map);
            self.map = recent.map_or(Map::Drawn, Map::Recent);
            self.times.grass_map += self.watch.lap();
        }
        let probe;
        let ground = match (&order.gpu_map, &self.map) {
            (Some((map, mask)), _) => drawn(terrain.layout(), map, *mask),
            (None, Map::Drawn) => drawn(terrain.layout(), map, 0),
            (None, Map::Recent(map)) => drawn(terrain.layout(), map, 0),
            (None, _) => {
                probe = Probe::new(&self.job.surroundings, terrain, &lattice.mask);
                probe.ground(order.quads)
            }
        };

        profiling::scope!("sward scatter");
        let planting = &order.recipe.planting;
        let placement =
            lattice.placement.clone().thinned(planting.density_scale).expect("the quality was checked");
        // A map may be wider than the order, and the boxes of its tree must not depend on that.
        let section = order.section.within(order.quads.min, order.quads.max);
        let mut selection = scatterer.select(&placement, &ground, &section, &order.inputs.obstacles());
        if !selection.is_empty() && planting.reads.depth() > 0 {
            // They are taken out while in use, so that a panic leaves no half-made ones for the next order.
            let mut neighbours = self.neighbours.take().unwrap_or_else(|| self.avoided.neighbours());
            selection.keep_clear_of(&mut neighbours, &clearances(self.job, &planting.reads));
            self.neighbours = Some(neighbours);
        }
        if selection.is_empty() {
            self.times.scatter += self.watch.lap();
            return None;
        }
        let mut buffers = self.builder.pool.take(selection.len());
        let leaves = selection.place(planting.mesh, &mut buffers.instances);
        self.times.scatter += self.watch.lap();

        build_tree(order, leaves, &mut buffers);
        self.times.tree += self.watch.lap();
        Some((buffers, leaves.reach()))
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
