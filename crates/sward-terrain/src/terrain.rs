use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{check_count, check_length, require};
use crate::recording::ChangeLog;
use crate::restore::difference;
use crate::{Change, Layout, Rect, TerrainError, TerrainSettings, Tile};

/// 65,537² samples, whose heights take 8 GiB.
const MAX_SAMPLES: u64 = 65_537 * 65_537;
const MAX_TILES: u64 = 1 << 23;

/// A sparse set of tiles in memory. A clone is a snapshot: it costs nothing until one of the two is edited.
#[derive(Clone, Debug)]
pub struct Terrain {
    layout: Layout,
    /// Keyed by z and then x, so that a row of tiles is one range.
    tiles: Arc<BTreeMap<(i32, i32), Tile>>,
    extent: Rect,
    pub(crate) log: ChangeLog,
}

impl Terrain {
    /// A terrain with no tiles yet.
    pub fn empty(layout: Layout) -> Self {
        Self { layout, tiles: Arc::default(), extent: Rect::EMPTY, log: ChangeLog::default() }
    }

    /// Level ground over `rect` at the world's y of `metres`, which must be within the height range.
    ///
    /// Its tiles share their heights until they are written, so filling it strip by strip never needs
    /// more memory than the finished terrain.
    pub fn flat(layout: Layout, rect: Rect, metres: f64) -> Result<Self, TerrainError> {
        let [low, high] = [0, u16::MAX].map(|height| layout.height_to_metres(height));
        let rule = format!("it must be within the terrain's heights, {low} to {high} m");
        require((-0.5..=65_535.5).contains(&layout.steps(metres)), "metres", metres, &rule)?;
        check_size(&layout, rect)?;

        let height = layout.metres_to_height(metres);
        let mut textures = BTreeMap::<u64, Arc<[u16]>>::new();
        Ok(Self::tiled(layout, rect, |part| {
            let count = part.sample_count(1);
            textures.entry(count).or_insert_with(|| vec![height; count as usize].into()).clone()
        }))
    }

    /// Ground over `rect`, from one height for each of its samples, row by row.
    pub fn from_heights(layout: Layout, rect: Rect, heights: &[u16]) -> Result<Self, TerrainError> {
        check_size(&layout, rect)?;
        check_length("heights", rect, rect.sample_count(1), heights.len())?;
        let mut texture = Vec::new();
        Ok(Self::tiled(layout, rect, |part| {
            texture.clear();
            for z in part.min[1]..=part.max[1] {
                texture
                    .extend_from_slice(&heights[rect.sample_index([part.min[0], z])..][..part.samples(1)[0]]);
            }
            texture.as_slice().into()
        }))
    }

    fn tiled(layout: Layout, rect: Rect, mut heights: impl FnMut(Rect) -> Arc<[u16]>) -> Self {
        let mut tiles = BTreeMap::new();
        for index in layout.tiles_in(rect) {
            let Some(part) = layout.tile_rect(index).intersection(rect) else { continue };
            tiles.insert(key(index), Tile::from_texture(&layout, part, heights(part)));
        }
        Self { tiles: Arc::new(tiles), extent: rect, layout, log: ChangeLog::default() }
    }

    /// The same ground with another list of layers. Those that it has keep their paint, and the others have none.
    /// No texture is copied. Its layout is a new one.
    pub fn with_layers(&self, layers: Vec<String>) -> Result<Self, TerrainError> {
        let layout = Layout::new(TerrainSettings { layers, ..self.layout.settings().clone() })?;
        let tiles = self.tiles.iter().map(|(&key, tile)| (key, tile.with_layout(&layout))).collect();
        Ok(Self { tiles: Arc::new(tiles), extent: self.extent, layout, log: ChangeLog::default() })
    }

    /// Adds a tile, or replaces the one in its square, and reports what differs.
    ///
    /// Neighbours are left as they are, so tiles may come in any order. [`Terrain::validate`] checks that
    /// they join.
    pub fn insert_tile(&mut self, tile: Tile) -> Result<Change, TerrainError> {
        if *tile.layout() != self.layout {
            return Err(TerrainError::OtherLayout);
        }
        let old = Arc::make_mut(&mut self.tiles).insert(key(tile.index()), tile.clone());
        self.extent = self.extent.union(tile.rect());
        if let Some(old) = old.as_ref().filter(|old| old.rect() != tile.rect()) {
            self.shrink_extent(old.rect());
        }
        Ok(self.log.note(difference(old.as_ref(), Some(&tile))))
    }

    /// Takes a tile away, if it is there.
    pub fn remove_tile(&mut self, tile: [i32; 2]) -> Change {
        let Some(rect) = self.get_tile(tile).map(Tile::rect) else { return Change::default() };
        Arc::make_mut(&mut self.tiles).remove(&key(tile));
        self.shrink_extent(rect);
        self.log.note(Change::everything(rect))
    }

    fn shrink_extent(&mut self, lost: Rect) {
        if self.extent.grown(-1).intersection(lost) != Some(lost) {
            self.extent = self.tiles().map(Tile::rect).fold(Rect::EMPTY, Rect::union);
        }
    }

    /// Where its samples lie and how they are grouped.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The least rectangle around its tiles, or `None` if it has none.
    pub fn extent(&self) -> Option<Rect> {
        (!self.extent.is_empty()).then_some(self.extent)
    }

    /// One tile, if it is there.
    #[inline]
    pub fn get_tile(&self, tile: [i32; 2]) -> Option<&Tile> {
        self.tiles.get(&key(tile))
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = &Tile> {
        self.tiles.values()
    }

    /// The tiles with a quad in `rect`, row by row. The cost follows the tiles present, not the area.
    pub fn tiles_over(&self, rect: Rect) -> impl Iterator<Item = &Tile> {
        let span = self.layout.tile_span(rect);
        let mut from = key(span.min);
        let present = std::iter::from_fn(move || {
            while from.0 < span.max[1] {
                let (&(z, x), tile) = self.tiles.range(from..).next()?;
                from = if x < span.min[0] {
                    (z, span.min[0])
                } else if x + 1 < span.max[0] {
                    (z, x + 1)
                } else {
                    (z + 1, span.min[0])
                };
                if span.contains([x, z]) {
                    return Some(tile);
                }
            }
            None
        });
        present.filter(move |tile| tile.rect().intersection(rect).is_some())
    }

    /// The size of its textures. One that is shared counts for every tile that uses it.
    pub fn bytes(&self) -> usize {
        self.tiles().map(Tile::bytes).sum()
    }

    /// Runs `edit` on each tile with a quad in `rect`.
    pub(crate) fn edit_tiles(&mut self, rect: Rect, mut edit: impl FnMut(&mut Tile)) {
        let touched: Vec<_> = self.tiles_over(rect).map(Tile::index).collect();
        for index in touched {
            if let Some(tile) = Arc::make_mut(&mut self.tiles).get_mut(&key(index)) {
                edit(tile);
            }
        }
    }
}

fn key([x, z]: [i32; 2]) -> (i32, i32) {
    (z, x)
}

fn check_size(layout: &Layout, rect: Rect) -> Result<(), TerrainError> {
    rect.check()?;
    if rect.is_empty() {
        return Err(TerrainError::invalid("rect", rect, "a terrain needs at least 2 × 2 samples"));
    }
    check_count(rect, "samples", rect.sample_count(1), MAX_SAMPLES)?;
    check_count(rect, "tiles", layout.tile_span(rect).quad_count(), MAX_TILES)
}
