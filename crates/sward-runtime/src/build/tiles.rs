//! The tiles that have been asked of a terrain source.

use crate::{Error, Layout, Rect, Terrain, TerrainSource, TileState};
use std::collections::BTreeMap;

/// Remembers a source's answers, since a host may have to convert its own terrain for each.
#[derive(Clone, Default)]
pub(crate) struct Tiles(BTreeMap<[i32; 2], TileState>);

impl Tiles {
    /// The tiles under some quads. Every missing one is asked for, so that they load side by side.
    pub(crate) fn snapshot(&mut self, source: &impl TerrainSource, quads: Rect) -> Result<Terrain, Error> {
        let mut snapshot = Terrain::empty(source.layout().clone());
        let mut outcome = Ok(());
        for index in source.layout().tiles_in(quads) {
            match self.0.entry(index).or_insert_with(|| source.tile(index)) {
                TileState::Ready(tile)
                    if tile.index() == index && snapshot.insert_tile(tile.clone()).is_ok() => {}
                TileState::Ready(_) => return Err(Error::WrongTile(index)),
                TileState::Empty => {}
                TileState::Pending => outcome = Err(Error::TilePending(index)),
            }
        }
        outcome.map(|()| snapshot)
    }

    /// Asks again for the tiles that were loading, and says whether any has come.
    pub(crate) fn ask_again(&mut self, source: &impl TerrainSource) -> bool {
        let mut any = false;
        for (index, state) in self.0.iter_mut().filter(|(_, state)| matches!(state, TileState::Pending)) {
            *state = source.tile(*index);
            any |= !matches!(state, TileState::Pending);
        }
        any
    }

    /// Lets go of the tiles whose squares fail a test.
    pub(crate) fn retain(&mut self, layout: &Layout, keep: impl Fn(Rect) -> bool) {
        self.0.retain(|index, _| keep(layout.tile_rect(*index)));
    }

    pub(crate) fn forget(&mut self, layout: &Layout, quads: Rect) {
        self.retain(layout, |square| square.intersection(quads).is_none());
    }

    /// For callers with no viewers to measure from: once there are many tiles, keeps only those next to some quads.
    pub(crate) fn stay_near(&mut self, layout: &Layout, quads: Rect) {
        if self.0.len() > 16 {
            self.retain(layout, |square| square.intersection(quads.grown(1)).is_some());
        }
    }

    /// How many tiles are held, and their bytes.
    pub(crate) fn held(&self) -> (usize, usize) {
        self.0.values().fold((0, 0), |(count, bytes), state| match state {
            TileState::Ready(tile) => (count + 1, bytes + tile.bytes()),
            _ => (count, bytes),
        })
    }
}
