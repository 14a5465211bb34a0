//! Writing rectangles of samples. Every tile that holds a sample gets the same value, which keeps the
//! shared edges equal, and a texture is copied only once a value in it really differs.

use crate::error::check_length;
use crate::tile::{Heights, Texture, Weights, touches_hole};
use crate::{Change, Rect, Terrain, TerrainError};

impl Terrain {
    /// Replaces the height of each sample of `rect`, row by row. Samples off the terrain are passed over.
    pub fn write_heights(&mut self, rect: Rect, heights: &[u16]) -> Result<Change, TerrainError> {
        self.write(Heights, "heights", rect, heights)
    }

    /// Replaces a layer's weights in `rect`, at the layout's detail: see [`Rect::samples`]. Strips must
    /// share their edge rows where the detail is above 1, or the rows between them are left out.
    pub fn write_layer(&mut self, layer: usize, rect: Rect, weights: &[u8]) -> Result<Change, TerrainError> {
        self.layout().check_layer(layer)?;
        self.write(Weights(layer), "weights", rect, weights)
    }

    /// Replaces the holes in `rect` from one flag for each **sample**. A quad that touches a hole sample
    /// becomes a hole, also just outside `rect`; the other quads of `rect` become ground.
    pub fn write_holes(&mut self, rect: Rect, samples: &[bool]) -> Result<Change, TerrainError> {
        rect.check()?;
        check_length("holes", rect, rect.sample_count(1), samples.len())?;
        Ok(self.edit_holes(rect.grown(1), |quad, hole| {
            touches_hole(rect, samples, quad) || (hole && !rect.contains(quad))
        }))
    }

    /// Replaces the holes in `rect` from one flag for each **quad**, as [`Terrain::read_holes`] gives them.
    pub fn write_quad_holes(&mut self, rect: Rect, quads: &[bool]) -> Result<Change, TerrainError> {
        rect.check()?;
        check_length("holes", rect, rect.quad_count(), quads.len())?;
        Ok(self.edit_holes(rect, |quad, _| quads[rect.quad_index(quad)]))
    }

    fn write<T: Texture>(
        &mut self,
        texture: T,
        field: &'static str,
        rect: Rect,
        values: &[T::Sample],
    ) -> Result<Change, TerrainError> {
        rect.check()?;
        let detail = texture.detail(self.layout());
        check_length(field, rect, rect.sample_count(detail), values.len())?;
        let given = rect.refined(detail);
        Ok(self.edit_rows(texture, rect, |first, row| {
            row.copy_from_slice(&values[given.sample_index(first)..][..row.len()]);
        }))
    }

    /// Lets `edit` rewrite each run of samples in `rect`, given the first one's place on the texture's own
    /// grid. It must be a function of place and old value alone.
    pub(crate) fn edit_rows<T: Texture>(
        &mut self,
        texture: T,
        rect: Rect,
        mut edit: impl FnMut([i32; 2], &mut [T::Sample]),
    ) -> Change {
        let detail = texture.detail(self.layout());
        let (mut row, mut zeros) = (Vec::new(), Vec::new());
        let mut changed = Rect::EMPTY;
        self.edit_tiles(rect.grown(1), |tile| {
            let Some(part) = tile.rect().shared_samples(rect) else { return };
            let (part, held) = (part.refined(detail), tile.rect().refined(detail));
            let length = part.samples(1)[0];
            zeros.resize(length, T::Sample::default());
            for z in part.min[1]..=part.max[1] {
                let first = [part.min[0], z];
                let start = held.sample_index(first);
                let old = texture.of(tile).map_or(&zeros[..], |samples| &samples[start..][..length]);
                row.clear();
                row.extend_from_slice(old);
                edit(first, &mut row);
                if let Some(quads) = differing_quads(old, &row, first, detail, tile.rect()) {
                    changed = changed.union(quads);
                    texture.of_mut(tile)[start..][..length].copy_from_slice(&row);
                }
            }
        });
        self.log.note(texture.change(changed))
    }

    /// Sets each quad of `rect` to what `edit` makes of it and of whether it is a hole now.
    pub(crate) fn edit_holes(&mut self, rect: Rect, edit: impl Fn([i32; 2], bool) -> bool) -> Change {
        let mut changed = Rect::EMPTY;
        self.edit_tiles(rect, |tile| {
            for quad in tile.rect().intersection(rect).unwrap_or_default().each() {
                let hole = tile.is_hole(quad);
                if edit(quad, hole) != hole {
                    tile.toggle_hole(quad);
                    changed = changed.union(Rect::new(quad, quad.map(|edge| edge + 1)));
                }
            }
        });
        self.log.note(Change::of_holes(changed))
    }
}

/// The quads of `tile` that touch a sample which differs between two runs that start at `first`.
pub(crate) fn differing_quads<S: PartialEq>(
    old: &[S],
    new: &[S],
    [x, z]: [i32; 2],
    detail: u32,
    tile: Rect,
) -> Option<Rect> {
    if old == new {
        return None;
    }
    let left = old.iter().zip(new).position(|(old, new)| old != new)? as i32;
    let right = old.iter().zip(new).rposition(|(old, new)| old != new)? as i32;
    let min = [x + left, z].map(|sample| (sample - 1).div_euclid(detail as i32));
    let max = [x + right, z].map(|sample| sample.div_euclid(detail as i32) + 1);
    Rect::new(min, max).intersection(tile)
}
