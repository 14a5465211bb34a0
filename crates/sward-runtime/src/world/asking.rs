//! Growing a piece of a world on the caller's thread, which is what queries and estimates rest on.

use crate::build::{Builder, Job, Order, Tiles, lock};
use crate::recipe::{Recipe, SLACK};
use crate::{Batch, BatchId, Error, Instance, Layout, Rect, Region, Simd, Terrain, TerrainSource, World};
use std::sync::{Arc, Mutex};
use sward_scatter::Section;

/// What one query leaves for the next.
pub(super) struct Memory {
    tiles: Mutex<Tiles>,
    builder: Builder,
}

impl Memory {
    pub(super) fn forget(&mut self, layout: &Layout, quads: Rect) {
        lock(&self.tiles).forget(layout, quads);
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self { tiles: Mutex::default(), builder: Builder::for_streaming(Simd::best()) }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<S: TerrainSource> World<S> {
    /// The source's tiles under a region, as a terrain. A host that owns its terrain needs one for the
    /// [foliage brush](crate::Foliage::paint), and can read heights from it.
    pub fn snapshot(&self, region: Region) -> Result<Terrain, Error> {
        let quads = Region::checked(Some(region))?.quads(&self.layout);
        let quads =
            self.walkable(self.terrain.extent().unwrap_or(Rect::ALL).intersection(quads), "the snapshot")?;
        self.asking(region, || lock(&self.queries.tiles).snapshot(&self.terrain, quads))
    }

    /// Runs one call about some ground. While it fails for a tile that is loading, every tile that it has had is
    /// kept, so that trying again gets further.
    pub(super) fn asking<T>(
        &self,
        about: Region,
        ask: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        lock(&self.queries.tiles).ask_again(&self.terrain);
        let answer = ask();
        if !matches!(answer, Err(Error::TilePending(_))) {
            lock(&self.queries.tiles)
                .stay_near(&self.layout, Region::around(about.min, 0.0).quads(&self.layout));
        }
        answer
    }

    /// Gives each plant of a variety in a region, and some just outside it.
    pub(super) fn visit(
        &self,
        recipe: &Arc<Recipe>,
        region: Region,
        mut each: impl FnMut(&Batch, &Instance),
    ) -> Result<(), Error> {
        let (region, mut outcome) = (region.grown(SLACK), Ok(()));
        for component in self.components_of(recipe.growth(), region, "the query")? {
            for section in recipe.planting.sections_in(0, &self.layout, component, region) {
                match self.build_now(recipe, section, region) {
                    Ok(built) => built.iter().for_each(|batch| {
                        batch.instances().iter().for_each(|instance| each(batch, instance))
                    }),
                    // Going on asks for the other tiles, so that they load side by side.
                    Err(error @ Error::TilePending(_)) => outcome = outcome.and(Err(error)),
                    Err(error) => return Err(error),
                }
            }
        }
        outcome
    }

    /// Builds the part of a section that lies in a region.
    fn build_now(
        &self,
        recipe: &Arc<Recipe>,
        section: (BatchId, Section),
        region: Region,
    ) -> Result<Option<Batch>, Error> {
        let order = Order::new(self, recipe, section, Some(region));
        let terrain = lock(&self.queries.tiles).snapshot(&self.terrain, order.quads_read)?;
        let Some(order) = order.on(&terrain) else { return Ok(None) };
        let mut built = self.queries.builder.build(&Job::new(self, terrain, vec![order]));
        built.outcomes.pop().map_or(Ok(None), |(_, outcome)| outcome)
    }
}
