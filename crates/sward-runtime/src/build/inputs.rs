//! A snapshot of what one variety's plants depend on in one region, besides the terrain.

use crate::recipe::{Growth, SLACK, Source, frame};
use crate::{Exclusion, Instance, Region, Terrain, TerrainSource, World};
use std::sync::Arc;
use sward_scatter::{CellSet, Obstacles};

pub(super) struct Inputs {
    pub(super) growth: Arc<Growth>,
    pub(super) region: Region,
    exclusions: Vec<Exclusion>,
    removed: Option<Arc<CellSet>>,
    placed: sward_foliage::Snapshot,
    offers_nothing: bool,
}

impl Inputs {
    pub(super) fn new(world: &World<impl TerrainSource>, growth: &Arc<Growth>, region: Region) -> Self {
        let removed = world.removals().cells(&growth.ids);
        let (exclusions, removed, placed) = match &growth.source {
            Source::Lattice(lattice) => {
                let near = region.grown(SLACK);
                // A copy of the few blocks needed, or a mower would have the whole set copied on every tick.
                let part = |cells: &Arc<CellSet>| {
                    cells.within(&lattice.placement, &frame(world.layout()), near.corners())
                };
                (
                    world.exclusions_over(growth, near),
                    removed.map(part).map(Arc::new),
                    sward_foliage::Snapshot::default(),
                )
            }
            Source::Placed => {
                (Vec::new(), removed.cloned(), world.foliage().snapshot(&growth.name, region.min, region.max))
            }
        };
        let offers_nothing = match growth.lattice() {
            Some(lattice) => {
                !lattice.placement.may_offer(&frame(world.layout()), region.grown(SLACK).corners())
            }
            None => placed.is_empty(),
        };
        Self { growth: growth.clone(), region, exclusions, removed, placed, offers_nothing }
    }

    /// Whether it is plain, whatever the ground, that there are no plants.
    pub(super) fn offers_nothing(&self) -> bool {
        self.offers_nothing
    }

    pub(super) fn obstacles(&self) -> Obstacles<'_> {
        let obstacles = Obstacles::default().with_exclusions(&self.exclusions);
        self.removed.as_deref().map_or(obstacles, |removed| obstacles.with_removed(removed))
    }

    /// The hand-placed plants that have ground or are pinned, and are not removed, with their world x and z.
    pub(super) fn standing(
        &self,
        terrain: &Terrain,
        origin: [f64; 3],
    ) -> impl Iterator<Item = ([f64; 2], Instance)> {
        let is_removed = |id: u32| self.removed.as_ref().is_some_and(|removed| removed.contains(id.into()));
        let kept = self.placed.iter().filter(move |(id, _)| !is_removed(*id));
        kept.filter_map(move |(id, plant)| Some((plant.position(), plant.instance(id, terrain, origin)?)))
    }
}
