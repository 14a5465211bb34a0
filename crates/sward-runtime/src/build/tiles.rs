//! The tiles that a bake has asked of a terrain source.

use crate::{Error, Layout, Rect, Terrain, TerrainSource, Tile, TileState};
use std::collections::BTreeMap;

/// Remembers a source's answers, since a host may have to convert its own terrain for each.
#[derive(Clone, Default)]
pub(crate) struct Tiles {
    answers: BTreeMap<[i32; 2], TileState>,
}

impl Tiles {
    /// The tiles under some quads. Every missing one is asked for, so that they load side by side.
    pub(crate) fn snapshot(&mut self, source: &impl TerrainSource, quads: Rect) -> Result<Terrain, Error> {
        let mut snapshot = Terrain::empty(source.layout().clone());
        let mut outcome = Ok(());
        for index in source.layout().tiles_in(quads) {
            match self.answers.entry(index).or_insert_with(|| source.tile(index)) {
                TileState::Ready(tile) => outcome = outcome.and(add_tile(&mut snapshot, index, tile)),
                TileState::Pending => outcome = Err(Error::TilePending(index)),
                _ => {}
            }
        }
        outcome.map(|()| snapshot)
    }

    /// Asks again for the tiles that were loading.
    pub(crate) fn ask_again(&mut self, source: &impl TerrainSource) {
        let loading = self.answers.iter_mut().filter(|(_, state)| matches!(state, TileState::Pending));
        loading.for_each(|(index, state)| *state = source.tile(*index));
    }

    /// Once there are many tiles, keeps only those next to some quads.
    /// It must not be called between the tries of a call that waits for tiles, or that might never have them all.
    pub(crate) fn stay_near(&mut self, layout: &Layout, quads: Rect) {
        if self.answers.len() > 16 {
            self.answers.retain(|index, _| layout.tile_rect(*index).intersection(quads.grown(1)).is_some());
        }
    }
}

/// Puts what a source gave for the tile at `index` into a job's snapshot.
pub(crate) fn add_tile(snapshot: &mut Terrain, index: [i32; 2], tile: &Tile) -> Result<(), Error> {
    let is_right = tile.index() == index
        && (snapshot.get_tile(index).is_some() || snapshot.insert_tile(tile.clone()).is_ok());
    if is_right { Ok(()) } else { Err(Error::WrongTile(index)) }
}
