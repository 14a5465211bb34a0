//! The same world over another type of terrain source.

use crate::{TerrainSource, World};

impl<S: TerrainSource> World<S> {
    /// Puts the terrain into a wrapper, or takes it out of one, and keeps all else. So a host whose source holds a
    /// [`Terrain`](crate::Terrain) can take a world from a scene, and hand one back to be saved.
    ///
    /// The new source must give the same ground. Where it does not, [invalidate](World::invalidate) that.
    ///
    /// # Panics
    /// If the new source has another layout.
    pub fn map_terrain<T: TerrainSource>(self, map: impl FnOnce(S) -> T) -> World<T> {
        let terrain = map(self.terrain);
        assert!(*terrain.layout() == self.layout, "a world's layout must stay as it is");
        World {
            terrain,
            layout: self.layout,
            flora: self.flora,
            recipes: self.recipes,
            mask_names: self.mask_names,
            surroundings: self.surroundings,
            extent: self.extent,
            indices: self.indices,
            exclusions: self.exclusions,
            foliage: self.foliage,
            removals: self.removals,
            untaken: self.untaken,
            cache: self.cache,
            edit_log: self.edit_log,
            journal: self.journal,
        }
    }
}
