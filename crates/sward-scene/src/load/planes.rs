//! Cuts decoded images into a terrain's tiles.

use rayon::prelude::*;
use sward_raster::{Plane, Resampled};
use sward_runtime::terrain::{Layout, Rect, Terrain, TerrainError, Tile};

/// The decoded images, on the terrain's grids.
pub struct Planes {
    pub heights: Plane<u16>,
    pub voids: Option<Plane<u8>>,
    pub layers: Vec<Resampled>,
    pub sample_holes: Option<Resampled>,
    pub quad_holes: Option<Plane<u8>>,
}

impl Planes {
    /// Makes the last row of tiles first and frees the rows behind it, so memory never holds the terrain twice.
    pub fn into_terrain(mut self, layout: &Layout, rect: Rect) -> Result<Terrain, TerrainError> {
        let squares: Vec<Rect> =
            layout.tiles_in(rect).filter_map(|tile| layout.tile_rect(tile).intersection(rect)).collect();
        let mut tiles = Vec::new();
        for row in squares.chunk_by(|a, b| a.min[1] == b.min[1]).rev() {
            let made = row.par_iter().map(|&square| self.tile(layout, square, rect.min));
            tiles.push(made.collect::<Result<Vec<Tile>, _>>()?);
            let last = (row[0].min[1] - rect.min[1]) as usize;
            self.heights.keep_rows(last + 1);
            self.layers
                .iter_mut()
                .for_each(|layer| layer.keep_through(last * layout.settings().detail as usize));
        }
        let mut terrain = Terrain::empty(layout.clone());
        for tile in tiles.into_iter().rev().flatten() {
            terrain.insert_tile(tile)?;
        }
        Ok(terrain)
    }

    fn tile(&self, layout: &Layout, rect: Rect, first: [i32; 2]) -> Result<Tile, TerrainError> {
        let [min, max] =
            [rect.min, rect.max].map(|corner| [0, 1].map(|axis| (corner[axis] - first[axis]) as usize));
        let mut tile = Tile::new(layout, rect, &self.heights.window(min, max))?;
        let fine = |corner: [usize; 2]| corner.map(|index| index * layout.settings().detail as usize);
        for (index, layer) in self.layers.iter().enumerate() {
            tile = tile.with_layer(index, &layer.window(fine(min), fine(max)))?;
        }
        let masks = [
            self.voids.as_ref().map(|voids| voids.window(min, max)),
            self.sample_holes.as_ref().map(|holes| holes.window(min, max)),
        ];
        let is_hole = |weight: u8| weight >= 128;
        let either = |a: Vec<u8>, b: Vec<u8>| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect();
        if let Some(mask) =
            masks.into_iter().flatten().reduce(either).filter(|mask| mask.iter().any(|&w| is_hole(w)))
        {
            tile = tile.with_holes(&mask.into_iter().map(is_hole).collect::<Vec<_>>())?;
        }
        if let Some(holes) = &self.quad_holes {
            let quads =
                (rect.min[1]..rect.max[1]).flat_map(|z| (rect.min[0]..rect.max[0]).map(move |x| [x, z]));
            let mask = holes.window(min, max.map(|index| index - 1));
            let flags: Vec<bool> =
                quads.zip(mask).map(|(quad, weight)| is_hole(weight) || tile.is_hole(quad)).collect();
            tile = tile.with_quad_holes(&flags)?;
        }
        Ok(tile)
    }
}
