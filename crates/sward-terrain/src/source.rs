use crate::{Layout, Rect, Terrain, Tile};

/// A source's answer about one tile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TileState {
    /// The tile as it is now.
    Ready(Tile),
    /// There is no ground here.
    Empty,
    /// Still loading. It will be asked for again.
    Pending,
}

/// Ground that is handed over a tile at a time: an engine's own terrain, or one larger than memory.
///
/// Neighbouring tiles must hold equal copies of the samples on the edge between them.
pub trait TerrainSource {
    /// The layout of every tile. It must not change.
    fn layout(&self) -> &Layout;

    /// The tile whose square is [`Layout::tile_rect`] of `tile`. This must not wait: start the load and
    /// answer [`TileState::Pending`].
    fn tile(&self, tile: [i32; 2]) -> TileState;

    /// A rectangle around all of the ground, or `None` if it is endless.
    fn extent(&self) -> Option<Rect> {
        None
    }
}

impl TerrainSource for Terrain {
    fn layout(&self) -> &Layout {
        Terrain::layout(self)
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        self.get_tile(tile).cloned().map_or(TileState::Empty, TileState::Ready)
    }

    fn extent(&self) -> Option<Rect> {
        Some(Terrain::extent(self).unwrap_or(Rect::EMPTY))
    }
}
