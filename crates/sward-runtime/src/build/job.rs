//! A snapshot of all that the batches of one piece of ground depend on, which any thread can build from.

use super::inputs::Inputs;
use crate::recipe::{Reads, Recipe, SLACK, Source, quads_of};
use crate::{BatchId, Instance, Layout, Rect, Region, Terrain, TerrainSource, World};
use std::sync::Arc;
use sward_grassmap::GrassMap;
use sward_grassmap::cpu::Surroundings;
use sward_scatter::Section;

/// One batch to build.
pub(crate) struct Order {
    pub(crate) id: BatchId,
    pub(crate) recipe: Arc<Recipe>,
    pub(super) section: Section,
    /// Only the plants inside are wanted.
    pub(super) clip: Option<Region>,
    /// The quads to grow on: the section's, as far as they are wanted. It may be empty.
    pub(crate) quads: Rect,
    /// Those quads, and all others that its plants depend on.
    pub(crate) quads_read: Rect,
    pub(super) inputs: Inputs,
    /// A grass map from the GPU, and which of its masks is this variety's. Without one, the task draws its own.
    pub(crate) gpu_map: Option<(Arc<GrassMap>, usize)>,
}

impl Order {
    pub(crate) fn new(
        world: &World<impl TerrainSource>,
        recipe: &Arc<Recipe>,
        (id, section): (BatchId, Section),
        clip: Option<Region>,
    ) -> Self {
        let layout = world.layout();
        let whole = Region::of(section.area());
        let region = clip.and_then(|clip| clip.grown(SLACK).shared(whole)).unwrap_or(whole);
        let mut quads = quads_of(&section);
        if region != whole {
            quads = quads.intersection(region.grown(SLACK).quads(layout)).unwrap_or(Rect::EMPTY);
        }
        let inputs = Inputs::new(world, recipe.growth(), region);
        let quads_read = if inputs.offers_nothing() {
            Rect::EMPTY
        } else {
            recipe.planting.reads.quads(layout, region, quads)
        };
        Self { id, recipe: recipe.clone(), section, clip, quads, quads_read, inputs, gpu_map: None }
    }

    /// How many candidates it tries, which is a measure of its work.
    fn candidates(&self) -> f64 {
        self.inputs.region.area() * self.inputs.growth.density()
    }

    /// At how many candidates it reads the mask.
    pub(super) fn probes(&self, layout: &Layout) -> f64 {
        let density =
            self.inputs.growth.lattice().map_or(0.0, |it| it.placement.candidates_per_square_metre());
        Region::of_quads(layout, self.quads).area() * density * f64::from(self.recipe.planting.density_scale)
    }

    /// Narrows it to the ground that exists. `None` if it is plain, with no work, that there are no plants.
    pub(crate) fn on(mut self, terrain: &Terrain) -> Option<Self> {
        let parts = terrain.tiles_over(self.quads).filter_map(|tile| tile.rect().intersection(self.quads));
        self.quads = parts.fold(Rect::EMPTY, Rect::union);
        let is_barren = match self.inputs.growth.source {
            Source::Lattice(_) => self.quads.is_empty() || self.inputs.offers_nothing(),
            // A pinned plant needs no ground.
            Source::Placed => self.inputs.offers_nothing(),
        };
        (!is_barren).then_some(self)
    }

    /// Decided by the position as it is stored, so regions that tile share out exactly the plants of the whole.
    pub(super) fn wants(&self, instance: &Instance) -> bool {
        let origin = self.section.origin();
        self.clip
            .is_none_or(|clip| clip.contains([0, 2].map(|k| origin[k] + f64::from(instance.position[k]))))
    }
}

/// The orders of one piece of ground. They share its grass maps, and the plants of the varieties that they avoid.
pub(crate) struct Job {
    pub(crate) terrain: Terrain,
    pub(super) surroundings: Surroundings,
    pub(crate) orders: Vec<Order>,
    /// By [rank](Reads::rank).
    pub(super) avoided: Vec<(Reads, Inputs)>,
}

impl Job {
    /// `terrain` must hold the tiles that the orders read.
    pub(crate) fn new(world: &World<impl TerrainSource>, terrain: Terrain, orders: Vec<Order>) -> Self {
        let roots = orders.iter().map(|order| (&order.recipe.planting.reads, order.inputs.region));
        let avoided = Reads::avoided_by(roots).into_iter();
        let avoided =
            avoided.map(|(reads, region)| (reads.clone(), Inputs::new(world, reads.own(), region))).collect();
        Self { terrain, surroundings: world.surroundings(), orders, avoided }
    }
}

/// The work in a job that is being put together, counted in candidates.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    candidates: f64,
    /// What growing the avoided varieties is expected to take.
    chain: f64,
}

impl Load {
    /// So many keep a task near a millisecond.
    const MOST: f64 = 100_000.0;
    /// An order with no candidates takes about as long as one with so many.
    const OVERHEAD: f64 = 200.0;

    /// The load with one more order, or `None` if that is too much. A first order always fits.
    ///
    /// An order at the end of a long chain of `avoid` rules has the whole chain grown. A job then takes half as much work
    /// again, or the chain would be grown anew for every few of its varieties.
    pub(crate) fn with(self, order: &Order) -> Option<Self> {
        let work = order.candidates() + Self::OVERHEAD;
        let chain = self.chain.max(work * order.recipe.planting.reads.depth() as f64);
        let candidates = self.candidates + work;
        (self.candidates == 0.0 || candidates <= Self::MOST.max(chain / 2.0))
            .then_some(Self { candidates, chain })
    }
}
