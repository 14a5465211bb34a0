//! A world's masks, to look at, and the edge of the terrain that they depend on.

use super::Mark;
use crate::error::require;
use crate::{Change, Error, Rect, Region, TerrainSource, World};
use sward_grassmap::cpu::{self, Surroundings};
use sward_grassmap::{GrassMap, Mask};

impl<S: TerrainSource> World<S> {
    /// The layer or the [named mask](crate::Flora::masks) of this name.
    pub fn named_mask(&self, name: &str) -> Option<Mask> {
        self.mask_names.mask(name)
    }

    /// The mask of the grass type of this name.
    pub fn grass_mask(&self, name: &str) -> Option<Mask> {
        let grass = self.flora.grass.iter().find(|grass| grass.name == name)?;
        Mask::with_names(&grass.mask, &self.mask_names, name).ok()
    }

    /// Draws some of this world's masks over some quads, with the bytes that its plants grow from.
    pub fn draw_masks(&self, masks: &[Mask], quads: Rect) -> Result<GrassMap, Error> {
        let margin = masks.iter().map(Mask::margin).max().unwrap_or(0);
        let read = Region::of_quads(&self.layout, quads.grown(margin as i32));
        let (terrain, mut map) = (self.snapshot(read)?, GrassMap::default());
        let drawn = cpu::draw_within(&self.surroundings(), &terrain, masks, quads, &mut map);
        let rule = "must have from 1 to 2^30 layer samples, and the masks must be this world's";
        require(drawn.is_ok(), "quads", quads, rule).map(|()| map)
    }

    /// What the masks depend on besides the tiles.
    #[doc(hidden)]
    pub fn surroundings(&self) -> Surroundings {
        self.surroundings.clone().with_extent(self.terrain.extent().unwrap_or(Rect::ALL))
    }

    /// Past the terrain's edge a mask reads the nearest sample, and inside it leaves missing ground out. So when a tile moves
    /// one side of the extent, masks can change all along that side.
    pub(super) fn follow_extent(&mut self) {
        let new = self.terrain.extent().unwrap_or(Rect::ALL);
        let old = std::mem::replace(&mut self.extent, new);
        let has_margin =
            |growth: &std::sync::Arc<crate::recipe::Growth>| growth.lattice().is_some_and(|it| it.margin > 0);
        if old == new || !self.growths().any(has_margin) {
            return;
        }
        let Some(both) = old.intersection(new) else { return };
        for axis in 0..2 {
            let [mut first, mut last] = [both; 2];
            first.max[axis] = both.min[axis] + 1;
            last.min[axis] = both.max[axis] - 1;
            let sides = [(first, old.min[axis] != new.min[axis]), (last, old.max[axis] != new.max[axis])];
            for (side, _) in sides.into_iter().filter(|(_, has_moved)| *has_moved) {
                self.mark(Mark::Terrain(Change::of_heights(side)));
            }
        }
    }
}
