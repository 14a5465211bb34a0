//! Growing a piece of a world on the caller's thread, which is what queries and estimates rest on.

use crate::bake::Walk;
use crate::build::{Job, Order};
use crate::recipe::{Recipe, SLACK};
use crate::{Batch, Error, Instance, Rect, Region, Terrain, TerrainSource, World};
use std::sync::Arc;

impl<S: TerrainSource> World<S> {
    /// The source's tiles under a region, as a terrain. A host that owns its terrain needs one for the
    /// [foliage brush](crate::Foliage::paint), and can read heights from it.
    pub fn snapshot(&self, region: Region) -> Result<Terrain, Error> {
        let quads = Region::checked(Some(region))?.quads(&self.layout);
        let quads =
            self.walkable(self.terrain.extent().unwrap_or(Rect::ALL).intersection(quads), "the snapshot")?;
        self.asking(region, || self.tiles(quads))
    }

    /// Runs one call, which is known by the middle of a region. While it fails for a tile that is loading, every tile that
    /// it has had is kept, so that trying again gets further.
    pub(crate) fn asking<T>(
        &self,
        about: Region,
        ask: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let uses = self.cache.tiles.uses();
        let answer = ask();
        if self.cache.tiles.uses() != uses {
            let middle = [0, 1].map(|k| about.min[k].midpoint(about.max[k]));
            let call = self.layout.tile_of(Region::around(middle, 0.0).quads(&self.layout).min);
            self.cache.tiles.end_call(
                &self.terrain,
                call,
                uses,
                matches!(answer, Err(Error::TilePending(_))),
            );
        }
        answer
    }

    /// The tiles under some quads. It must be called within [`World::asking`].
    pub(super) fn tiles(&self, quads: Rect) -> Result<Terrain, Error> {
        self.cache.tiles.snapshot(&self.terrain, quads)
    }

    /// Gives each plant of a variety in a region, and some just outside it. It keeps none of them.
    pub(super) fn visit(
        &self,
        recipe: &Arc<Recipe>,
        region: Region,
        mut each: impl FnMut(&Batch, &Instance),
    ) -> Result<(), Error> {
        let region = region.grown(SLACK);
        let components = self.components_of(recipe.growth(), region, "the query")?;
        despite_loading(components, |component| {
            let mut walk = Walk::new(self, |quads| self.tiles(quads), (0, recipe), component, Some(region))?;
            despite_loading(std::iter::from_fn(|| walk.next(self)), |order| {
                if let Some(batch) = self.build_now(order)? {
                    batch.instances().iter().for_each(|instance| each(&batch, instance));
                }
                Ok(())
            })
        })
    }

    fn build_now(&self, order: Order) -> Result<Option<Batch>, Error> {
        let terrain = self.tiles(order.quads_read)?;
        let Some(order) = order.on(&terrain) else { return Ok(None) };
        let mut built = self.cache.builder.build(&Job::new(self, terrain, vec![order]));
        built.outcomes.pop().map_or(Ok(None), |(_, outcome)| outcome)
    }
}

/// Goes on past a tile that is loading, which asks for the other tiles too, so that they load side by side.
#[inline]
pub(super) fn despite_loading<T>(
    items: impl IntoIterator<Item = T>,
    mut each: impl FnMut(T) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut loading = None;
    for item in items {
        match each(item) {
            Ok(()) => {}
            Err(Error::TilePending(tile)) => loading = loading.or(Some(tile)),
            Err(error) => return Err(error),
        }
    }
    loading.map_or(Ok(()), |tile| Err(Error::TilePending(tile)))
}
