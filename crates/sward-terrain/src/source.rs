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
    /// asked for again later. A source that is dropped is not told of the loads that it still has.
    fn cancel_tile(&self, tile: [i32; 2]) {
        let _ = tile;
    }

    /// Runs an edit, and gives its result with a list of all that it changed. A world makes every edit through this, so
    /// with a source that keeps such a list it never has to rely on the edit's own report. The default gives no list.
    fn record_changes<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Option<Vec<Change>>)
    where
        Self: Sized,
    {
        (edit(self), None)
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

    fn record_changes<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Option<Vec<Change>>) {
        let (outcome, changes) = self.record(edit);
        (outcome, Some(changes))
    }
}
