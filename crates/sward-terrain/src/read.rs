//! Copying rectangles of samples out, across tiles.

use crate::error::check_count;
use crate::tile::{Heights, Texture, Weights};
use crate::{Rect, Terrain, TerrainError};

/// More than this is read in strips.
const MAX_SAMPLES: u64 = 1 << 30;

impl Terrain {
    /// The height of each sample of `rect`, row by row; 0 off the terrain.
    pub fn read_heights(&self, rect: Rect) -> Result<Vec<u16>, TerrainError> {
        self.read(Heights, rect)
    }

    /// A layer's weights in `rect` at the layout's detail, row by row; 0 off the terrain.
    pub fn read_layer(&self, layer: usize, rect: Rect) -> Result<Vec<u8>, TerrainError> {
        self.layout().check_layer(layer)?;
        self.read(Weights(layer), rect)
    }

    /// Whether each **quad** of `rect` is a hole, row by row. Quads off the terrain are holes.
    pub fn read_holes(&self, rect: Rect) -> Result<Vec<bool>, TerrainError> {
        rect.check()?;
        check_count(rect, "samples", rect.sample_count(1), MAX_SAMPLES)?;
        let mut holes = vec![true; rect.quad_count() as usize];
        for tile in self.tiles_over(rect) {
            for quad in tile.rect().intersection(rect).unwrap_or_default().each() {
                holes[rect.quad_index(quad)] = tile.is_hole(quad);
            }
        }
        Ok(holes)
    }

    fn read<T: Texture>(&self, texture: T, rect: Rect) -> Result<Vec<T::Sample>, TerrainError> {
        rect.check()?;
        let detail = texture.detail(self.layout());
        check_count(rect, "samples", rect.sample_count(detail), MAX_SAMPLES)?;
        let mut values = vec![T::Sample::default(); rect.sample_count(detail) as usize];
        let wanted = rect.refined(detail);
        for tile in self.tiles_over(rect.grown(1)) {
            let Some((part, samples)) = tile.rect().shared_samples(rect).zip(texture.of(tile)) else {
                continue;
            };
            let (part, held) = (part.refined(detail), tile.rect().refined(detail));
            let length = part.samples(1)[0];
            for first in (part.min[1]..=part.max[1]).map(|z| [part.min[0], z]) {
                values[wanted.sample_index(first)..][..length]
                    .copy_from_slice(&samples[held.sample_index(first)..][..length]);
            }
        }
        Ok(values)
    }
}
