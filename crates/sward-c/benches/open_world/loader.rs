//! The tile loader that both hosts have. It keeps no tile once that has been handed over.

use anyhow::{Result, bail};
use std::cell::RefCell;
use std::collections::BTreeMap;
use sward_runtime::{TerrainSource, Tile, TileState};

/// A tile is `None` while it is loading.
pub struct Loader<T>(RefCell<BTreeMap<[i32; 2], Option<T>>>);

impl<T> Loader<T> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn take(&self, index: [i32; 2]) -> Option<T> {
        let mut tiles = self.0.borrow_mut();
        let tile = tiles.remove(&index).flatten();
        if tile.is_none() {
            tiles.insert(index, None);
        }
        tile
    }

    /// Says whether any was waiting.
    pub fn load(&self, ground: &dyn TerrainSource, convert: impl Fn(Tile) -> Result<T>) -> Result<bool> {
        let mut has_loaded = false;
        for (index, waiting) in self.0.borrow_mut().iter_mut().filter(|(_, tile)| tile.is_none()) {
            let TileState::Ready(tile) = ground.tile(*index) else { bail!("the open world is endless") };
            *waiting = Some(convert(tile)?);
            has_loaded = true;
        }
        Ok(has_loaded)
    }
}
