//! The tiles that have been asked of a terrain source.

use crate::{Error, Layout, Rect, Terrain, TerrainSource, TileState};
use std::collections::BTreeMap;

/// Remembers a source's answers, since a host may have to convert its own terrain for each.
#[derive(Clone, Default)]
pub(crate) struct Tiles {
    answers: BTreeMap<[i32; 2], TileState>,
    /// False only if no answer is `Pending`, which spares an idle tick the search.
    any_loading: bool,
}

impl Tiles {
    /// The tiles under some quads. Every missing one is asked for, so that they load side by side.
    pub(crate) fn snapshot(&mut self, source: &impl TerrainSource, quads: Rect) -> Result<Terrain, Error> {
        let mut snapshot = Terrain::empty(source.layout().clone());
        let mut outcome = Ok(());
        for index in source.layout().tiles_in(quads) {
            match self.answers.entry(index).or_insert_with(|| source.tile(index)) {
                TileState::Ready(tile)
                    if tile.index() == index && snapshot.insert_tile(tile.clone()).is_ok() => {}
                TileState::Ready(_) => outcome = outcome.and(Err(Error::WrongTile(index))),
                TileState::Pending => outcome = Err(Error::TilePending(index)),
                _ => {}
            }
        }
        self.any_loading |= outcome.is_err();
        outcome.map(|()| snapshot)
    }

    /// Asks again for the tiles that were loading, and says whether any has come.
    pub(crate) fn ask_again(&mut self, source: &impl TerrainSource) -> bool {
        if !std::mem::take(&mut self.any_loading) {
            return false;
        }
        let mut any = false;
        for (index, state) in self.answers.iter_mut().filter(|(_, state)| matches!(state, TileState::Pending))
        {
            *state = source.tile(*index);
            let loading = matches!(state, TileState::Pending);
            any |= !loading;
            self.any_loading |= loading;
        }
        any
    }

    /// Lets go of the tiles whose squares fail a test.
    pub(crate) fn retain(&mut self, layout: &Layout, keep: impl Fn(Rect) -> bool) {
        self.answers.retain(|index, _| keep(layout.tile_rect(*index)));
    }

    pub(crate) fn forget(&mut self, layout: &Layout, quads: Rect) {
        self.retain(layout, |square| square.intersection(quads).is_none());
    }

    /// For callers with no viewers to measure from: once there are many tiles, keeps only those next to some quads.
    /// It must not be called between the tries of a call that waits for tiles, or that might never have them all.
    pub(crate) fn stay_near(&mut self, layout: &Layout, quads: Rect) {
        if self.answers.len() > 16 {
            self.retain(layout, |square| square.intersection(quads.grown(1)).is_some());
        }
    }

    /// How many tiles are held, and their bytes.
    pub(crate) fn held(&self) -> (usize, usize) {
        self.answers.values().fold((0, 0), |(count, bytes), state| match state {
            TileState::Ready(tile) => (count + 1, bytes + tile.bytes()),
            _ => (count, bytes),
        })
    }
}
