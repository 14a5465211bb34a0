//! Comparing tiles: one with its earlier self, for undo, and one with its neighbours, for seams.

use crate::edit::differing_quads;
use crate::tile::{Heights, Texture, Weights};
use crate::{Change, Rect, Terrain, TerrainError, Tile};

impl Terrain {
    /// Goes back to a snapshot, and reports only what differs from it. This is undo and redo.
    pub fn restore(&mut self, snapshot: &Self) -> Result<Change, TerrainError> {
        if snapshot.layout() != self.layout() {
            return Err(TerrainError::OtherLayout);
        }
        let mut log = std::mem::take(&mut self.log);
        let mut change = Change::default();
        self.differences(snapshot).for_each(|difference| change.merge(log.note(difference)));
        *self = snapshot.clone();
        self.log = log;
        Ok(change)
    }

    /// What differs from a terrain of the same layout, a tile at a time.
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = Change> {
        let ours = self.tiles().map(|tile| difference(Some(tile), other.get_tile(tile.index())));
        let added = other.tiles().filter(|tile| self.get_tile(tile.index()).is_none());
        ours.chain(added.map(|tile| difference(None, Some(tile)))).filter(|change| !change.is_empty())
    }

    /// Checks that neighbouring tiles hold equal copies of the samples that they share. Edits keep this
    /// true; tiles from [`Terrain::insert_tile`] may not.
    pub fn validate(&self) -> Result<(), TerrainError> {
        let layers = self.layout().settings().layers.len();
        for tile in self.tiles() {
            for other in self.tiles_over(tile.rect().grown(1)).filter(|other| other.index() > tile.index()) {
                if !joins(Heights, tile, other)
                    || !(0..layers).all(|layer| joins(Weights(layer), tile, other))
                {
                    return Err(TerrainError::Seam { tiles: [tile.index(), other.index()] });
                }
            }
        }
        Ok(())
    }
}

fn joins<T: Texture>(texture: T, tile: &Tile, other: &Tile) -> bool {
    let detail = texture.detail(tile.layout());
    let Some(edge) = tile.rect().shared_samples(other.rect()) else { return true };
    let edge = edge.refined(detail);
    let value = |tile: &Tile, sample| {
        let index = tile.rect().refined(detail).sample_index(sample);
        texture.of(tile).map(|samples| samples[index]).unwrap_or_default()
    };
    let samples = Rect::new(edge.min, edge.max.map(|last| last + 1));
    samples.each().all(|sample| value(tile, sample) == value(other, sample))
}

/// What differs between two states of one square.
pub(crate) fn difference(old: Option<&Tile>, new: Option<&Tile>) -> Change {
    let rect = |tile: Option<&Tile>| tile.map_or(Rect::EMPTY, Tile::rect);
    let Some((old, new)) = old.zip(new).filter(|(old, new)| old.rect() == new.rect()) else {
        return Change::everything(rect(old).union(rect(new)));
    };
    if old.ptr_eq(new) {
        return Change::default();
    }
    let mut change = Change::of_heights(texture_difference(Heights, old, new));
    for layer in 0..old.layout().settings().layers.len() {
        change.merge(Change::of_layer(layer, texture_difference(Weights(layer), old, new)));
    }
    if old.holes() != new.holes() {
        for quad in old.rect().each().filter(|&quad| old.is_hole(quad) != new.is_hole(quad)) {
            change.merge(Change::of_holes(Rect::new(quad, quad.map(|edge| edge + 1))));
        }
    }
    change
}

fn texture_difference<T: Texture>(texture: T, old: &Tile, new: &Tile) -> Rect {
    let textures = [texture.of(old), texture.of(new)];
    if textures[0].map(<[_]>::as_ptr) == textures[1].map(<[_]>::as_ptr) {
        return Rect::EMPTY;
    }
    let detail = texture.detail(old.layout());
    let held = old.rect().refined(detail);
    let zeros = vec![T::Sample::default(); held.samples(1)[0]];
    let rows = (held.min[1]..=held.max[1]).filter_map(|z| {
        let first = [held.min[0], z];
        let [before, after] = textures.map(|samples| {
            samples.map_or(&zeros[..], |samples| &samples[held.sample_index(first)..][..zeros.len()])
        });
        differing_quads(before, after, first, detail, old.rect())
    });
    rows.fold(Rect::EMPTY, Rect::union)
}
