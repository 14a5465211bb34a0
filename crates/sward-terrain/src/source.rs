use crate::{Change, Layout, Rect, Terrain, Tile};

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

    /// Says that a tile which was [`TileState::Pending`] is no longer wanted, so its load can be stopped. It may be
    /// asked for again later.
    fn cancel_tile(&self, tile: [i32; 2]) {
        let _ = tile;
    }

    /// Starts to keep a list of all changes, for [`TerrainSource::recorded_changes`]. A world calls this before each
    /// edit. A source that keeps such a list never has to rely on an edit to report what it did.
    fn record_changes(&mut self) {}

    /// Ends the list that [`TerrainSource::record_changes`] began, and returns it. `None`, which is the default, says
    /// that this source keeps no list.
    fn recorded_changes(&mut self) -> Option<Vec<Change>> {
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

    fn record_changes(&mut self) {
        self.log.start();
    }

    fn recorded_changes(&mut self) -> Option<Vec<Change>> {
        // The list is gone only if another terrain was put in this one's place.
        Some(self.log.finish().unwrap_or_else(|| vec![Change::everything(Rect::ALL)]))
    }
}
