//! A snapshot of all that the batches of one piece of ground depend on, which any thread can build from.

use super::inputs::Inputs;
use crate::recipe::{Growth, Recipe, SLACK, Source, quads_of};
use crate::{BatchId, Instance, Rect, Region, Terrain, TerrainSource, World};
use std::sync::Arc;
use sward_grassmap::GrassMap;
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
    pub(crate) fn candidates(&self) -> f64 {
        self.inputs.region.area() * self.inputs.growth.density()
    }

    /// Narrows it to the ground that exists. `None` if it is plain, with no work, that there are no plants.
    pub(crate) fn on(mut self, terrain: &Terrain) -> Option<Self> {
        let parts = terrain.tiles_over(self.quads).filter_map(|tile| tile.rect().intersection(self.quads));
        self.quads = parts.fold(Rect::EMPTY, Rect::union);
        let is_barren = match self.inputs.growth.source {
            Source::Lattice(_) => self.quads.is_empty(),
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
    pub(crate) orders: Vec<Order>,
    /// Each after those that it avoids in turn.
    pub(super) avoided: Vec<Inputs>,
}

impl Job {
    /// A job takes no more orders once they have so many candidates, so that a task stays near a millisecond.
    pub(crate) const MOST_CANDIDATES: f64 = 100_000.0;

    /// `terrain` must hold the tiles that the orders read.
    pub(crate) fn new(world: &World<impl TerrainSource>, terrain: Terrain, orders: Vec<Order>) -> Self {
        let mut regions: Vec<(&Arc<Growth>, Region)> = Vec::new();
        for order in &orders {
            // Each order's list is complete and sorted, so appending what is new keeps the whole sorted.
            for read in order.recipe.planting.reads.avoided() {
                let needed = order.inputs.region.grown(read.margin);
                match regions.iter_mut().find(|(growth, _)| growth.name == read.growth.name) {
                    Some((_, region)) => *region = region.union(needed),
                    None => regions.push((&read.growth, needed)),
                }
            }
        }
        let avoided =
            regions.into_iter().map(|(growth, region)| Inputs::new(world, growth, region)).collect();
        Self { terrain, orders, avoided }
    }

    /// The quads on which an avoided variety is grown, if there is ground.
    pub(super) fn quads_of_avoided(&self, inputs: &Inputs) -> Option<Rect> {
        self.terrain.extent()?.intersection(inputs.region.quads(self.terrain.layout()))
    }
}
