//! The last few grass maps. A viewer meets the varieties of one grass type at different distances, so they are built in
//! different jobs, a moment apart. A moving exclusion has the same ground built again and again.

use super::lock;
use crate::recipe::SharedMask;
use crate::{Rect, Tile};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use sward_grassmap::GrassMap;
use sward_terrain::TileVersion;

pub(super) struct RecentMaps {
    most_bytes: usize,
    /// The one that was used last is first.
    entries: Mutex<VecDeque<Entry>>,
}

struct Entry {
    mask: SharedMask,
    tile: TileVersion,
    map: Arc<GrassMap>,
}

impl RecentMaps {
    /// Keeps the search short.
    const MOST_MAPS: usize = 64;

    pub(super) fn new(most_bytes: usize) -> Self {
        Self { most_bytes, entries: Mutex::default() }
    }

    /// A map of a mask that holds some quads of a tile.
    pub(super) fn find(&self, mask: &SharedMask, tile: &Tile, quads: Rect) -> Option<Arc<GrassMap>> {
        let mut entries = lock(&self.entries);
        let index = entries.iter().position(|entry| {
            entry.tile.is_of(tile)
                && entry.mask == *mask
                && entry.map.rect().intersection(quads) == Some(quads)
        })?;
        let entry = entries.remove(index)?;
        let map = entry.map.clone();
        entries.push_front(entry);
        Some(map)
    }

    /// Keeps a copy of a map that lies in one tile, unless it would crowd most others out.
    pub(super) fn keep(&self, mask: &SharedMask, tile: &Tile, map: &GrassMap) {
        if map.as_bytes().len() > self.most_bytes / 4 {
            return;
        }
        let entry = Entry { mask: mask.clone(), tile: tile.version(), map: Arc::new(map.clone()) };
        let mut entries = lock(&self.entries);
        entries.push_front(entry);
        let mut bytes = 0;
        let kept = entries.iter().take(Self::MOST_MAPS).take_while(|entry| {
            bytes += entry.map.as_bytes().len();
            bytes <= self.most_bytes
        });
        let kept = kept.count();
        entries.truncate(kept);
    }
}
