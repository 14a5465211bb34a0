//! The tiles that a runtime holds, or is waiting for.
//!
//! A slot that waits for a tile claims all that it needs, so none of them is dropped before the last has come. A tile that
//! nothing claims is kept only while the budget has room for it.

use super::grid::Key;
use super::pace::{Load, Pace};
use crate::build::add_tile;
use crate::{Error, Layout, Rect, Terrain, TerrainSource, Tile, TileState};
use foldhash::HashMap;
use hashlink::{LinkedHashMap, LinkedHashSet};
use std::collections::BTreeSet;

type Index = [i32; 2];

/// What it costs to remember that a tile is empty.
const ENTRY_BYTES: usize = 128;
/// The most tiles that one eviction passes over for being near a viewer.
const MOST_SPARED: usize = 64;

#[derive(Default)]
pub(super) struct TileCache {
    entries: HashMap<Index, Entry>,
    /// The tiles that have been answered and are not claimed, the one that was used longest ago first.
    idle: LinkedHashSet<Index>,
    /// In the order in which they are asked for again.
    loading: LinkedHashMap<Index, Load>,
    pace: Pace,
    /// How many of `loading` are still to be asked for in this tick.
    to_ask: usize,
    /// Loads that have lost their last claim, which the source has not been told.
    abandoned: BTreeSet<Index>,
    /// Idle tiles that were out of reach at the last look.
    unwanted: Vec<Index>,
    tiles: usize,
    bytes: usize,
    /// Whether the source has ever had to load a tile.
    is_streamed: bool,
}

#[derive(Default)]
struct Entry {
    /// `None` if it is loading, or has been edited and not asked for since.
    answer: Option<Answer>,
    claims: usize,
    /// Slots to wake when it comes. Some may have stopped waiting.
    waiters: Vec<Key>,
}

struct Answer {
    /// `None` where there is no ground.
    tile: Option<Tile>,
    /// The tile's least and greatest height, once somebody has needed them.
    heights: Option<[u16; 2]>,
}

/// The indices of the tiles under some quads, as a rectangle.
pub(super) fn tiles_under(layout: &Layout, quads: Rect) -> Rect {
    let Some(quads) = quads.intersection(Rect::ALL) else { return Rect::EMPTY };
    Rect::new(
        layout.tile_of(quads.min),
        layout.tile_of(quads.max.map(|edge| edge - 1)).map(|index| index + 1),
    )
}

fn each(tiles: Rect) -> impl Iterator<Item = Index> {
    (tiles.min[1]..tiles.max[1]).flat_map(move |z| (tiles.min[0]..tiles.max[0]).map(move |x| [x, z]))
}

/// The least and the greatest. Every x86-64 has vector instructions for that only on signed numbers.
fn extremes(samples: &[u16]) -> [u16; 2] {
    let (mut least, mut greatest) = (i16::MAX, i16::MIN);
    for sample in samples {
        let signed = (sample ^ 0x8000).cast_signed();
        least = least.min(signed);
        greatest = greatest.max(signed);
    }
    [least, greatest].map(|signed| signed.cast_unsigned() ^ 0x8000)
}

impl TileCache {
    /// How many tiles are held.
    pub(super) fn tiles(&self) -> usize {
        self.tiles
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn loading(&self) -> usize {
        self.loading.len()
    }

    pub(super) fn is_streamed(&self) -> bool {
        self.is_streamed
    }

    /// Whether it is over a budget with nothing left to drop.
    pub(super) fn is_full(&self, budget: usize) -> bool {
        self.idle.is_empty() && self.bytes + self.entries.len() * ENTRY_BYTES > budget && self.tiles > 0
    }

    /// Whether all of these tiles have been answered.
    pub(super) fn has(&self, tiles: Rect) -> bool {
        each(tiles).all(|index| self.answer(index).is_some())
    }

    /// Whether asking for these tiles would add a load to a loader that has enough to do.
    pub(super) fn would_crowd_loader(&self, tiles: Rect, most_loads: usize) -> bool {
        self.pace.is_busy(most_loads)
            && each(tiles).any(|index| self.answer(index).is_none() && !self.loading.contains_key(&index))
    }

    /// Asks for all of these tiles that are missing, so that they load side by side, and says whether all are there.
    /// If not, the slot is woken when one comes, and it must claim them at once.
    pub(super) fn request(&mut self, source: &impl TerrainSource, tiles: Rect, slot: Key) -> bool {
        let mut missing = None;
        for index in each(tiles) {
            if self.answer(index).is_some() {
                self.idle.to_back(&index);
            } else if self.loading.contains_key(&index) {
                missing = Some(index);
            } else if !self.ask(source, index) {
                self.loading.insert(index, self.pace.begin_load());
                self.is_streamed = true;
                missing = Some(index);
            }
        }
        let Some(entry) = missing.map(|index| self.entries.entry(index).or_default()) else { return true };
        if entry.waiters.len() == entry.waiters.capacity() && entry.waiters.len() > 2 * entry.claims {
            entry.waiters.sort_unstable();
            entry.waiters.dedup();
        }
        entry.waiters.push(slot);
        false
    }

    /// Adds tiles that have all been answered to a job's snapshot.
    pub(super) fn add_to(&self, snapshot: &mut Terrain, tiles: Rect) -> Result<(), Error> {
        let mut held = each(tiles).filter_map(|index| Some((index, self.answer(index)?.tile.as_ref()?)));
        held.try_for_each(|(index, tile)| add_tile(snapshot, index, tile))
    }

    /// One of the heights in tiles that have all been answered, if they have ground.
    pub(super) fn some_height(&self, tiles: Rect) -> Option<u16> {
        each(tiles).find_map(|index| self.answer(index)?.tile.as_ref()?.heights().first().copied())
    }

    /// The least and greatest height in tiles that have all been answered, if they have ground.
    pub(super) fn heights(&mut self, tiles: Rect) -> Option<[u16; 2]> {
        let merge = |a: [u16; 2], b: [u16; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let of_tile = |index| {
            let Answer { tile, heights } = self.entries.get_mut(&index)?.answer.as_mut()?;
            let samples = tile.as_ref()?.heights();
            Some(*heights.get_or_insert_with(|| extremes(samples)))
        };
        each(tiles).filter_map(of_tile).reduce(merge)
    }

    pub(super) fn claim(&mut self, tiles: Rect) {
        for index in each(tiles) {
            self.entries.entry(index).or_default().claims += 1;
            self.idle.remove(&index);
        }
    }

    pub(super) fn release(&mut self, tiles: Rect) {
        for index in each(tiles) {
            let entry = self.entries.get_mut(&index).expect("a claimed tile has an entry");
            entry.claims -= 1;
            if entry.claims > 0 {
                continue;
            }
            if entry.answer.is_some() {
                self.idle.insert(index);
                continue;
            }
            self.entries.remove(&index);
            if let Some(load) = self.loading.remove(&index) {
                self.pace.cancel(load);
                self.abandoned.insert(index);
            }
        }
    }

    /// Lets each tile that is loading be asked for once more.
    pub(super) fn begin_tick(&mut self) {
        self.to_ask = self.loading.len();
        self.pace.begin_tick(self.loading.len());
    }

    /// Asks again for one tile that was loading. Returns `None` if all have had their turn in this tick, and else the
    /// slots to wake.
    pub(super) fn ask_again(&mut self, source: &impl TerrainSource) -> Option<Vec<Key>> {
        self.to_ask = self.to_ask.checked_sub(1)?;
        let (index, mut load) = self.loading.pop_front()?;
        if self.ask(source, index) {
            self.pace.finish(load);
            return self.entries.get_mut(&index).map(|entry| std::mem::take(&mut entry.waiters));
        }
        self.pace.wait_for(&mut load);
        self.loading.insert(index, load);
        Some(Vec::new())
    }

    /// Tells the source of the loads that nothing needs any more.
    pub(super) fn cancel_abandoned(&mut self, source: &impl TerrainSource) {
        std::mem::take(&mut self.abandoned).into_iter().for_each(|index| source.cancel_tile(index));
    }

    pub(super) fn cancel_all(&self, source: &impl TerrainSource) {
        self.loading.keys().for_each(|index| source.cancel_tile(*index));
    }

    /// Drops what is known of tiles that have been edited.
    pub(super) fn forget(&mut self, tiles: Rect) {
        let [columns, rows] = tiles.size().map(u64::from);
        let edited: Vec<Index> = if columns * rows <= self.entries.len() as u64 {
            each(tiles).collect()
        } else {
            self.entries.keys().copied().filter(|index| tiles.contains(*index)).collect()
        };
        edited.into_iter().for_each(|index| self.drop_answer(index));
    }

    /// Drops all that another source has said. Its loads are not this one's, so the slots must ask anew.
    pub(super) fn forget_source(&mut self) {
        self.forget(Rect::ALL.grown(1));
        self.loading.clear();
        self.pace = Pace::default();
        self.is_streamed = false;
    }

    /// Notes the unclaimed tiles that pass a test. They are dropped one at a time, since freeing hundreds takes a while.
    pub(super) fn mark_unwanted(&mut self, is_unwanted: impl Fn(Index) -> bool) {
        self.unwanted.extend(self.idle.iter().filter(|index| is_unwanted(**index)));
    }

    /// Drops one of them, unless it has been claimed since. Says whether there was one.
    pub(super) fn drop_unwanted(&mut self) -> bool {
        let Some(index) = self.unwanted.pop() else { return false };
        if self.idle.contains(&index) {
            self.drop_answer(index);
        }
        true
    }

    /// Drops unclaimed tiles until the rest fit a budget. Near ones go last, since edits and the next step need them.
    pub(super) fn keep_to(&mut self, budget: usize, is_near: impl Fn(Index) -> bool) {
        let mut spared = 0;
        while self.bytes + self.entries.len() * ENTRY_BYTES > budget
            && let Some(&index) = self.idle.front()
        {
            if spared < MOST_SPARED.min(self.idle.len()) && is_near(index) {
                self.idle.to_back(&index);
                spared += 1;
            } else {
                self.drop_answer(index);
            }
        }
    }

    fn answer(&self, index: Index) -> Option<&Answer> {
        self.entries.get(&index)?.answer.as_ref()
    }

    /// Says whether the source had an answer.
    fn ask(&mut self, source: &impl TerrainSource, index: Index) -> bool {
        self.abandoned.remove(&index);
        let tile = match source.tile(index) {
            TileState::Pending => return false,
            TileState::Ready(tile) => Some(tile),
            _ => None,
        };
        self.tiles += usize::from(tile.is_some());
        self.bytes += tile.as_ref().map_or(0, Tile::bytes);
        let entry = self.entries.entry(index).or_default();
        entry.answer = Some(Answer { tile, heights: None });
        if entry.claims == 0 {
            self.idle.insert(index);
        }
        true
    }

    fn drop_answer(&mut self, index: Index) {
        let Some(entry) = self.entries.get_mut(&index) else { return };
        if let Some(tile) = entry.answer.take().and_then(|answer| answer.tile) {
            self.tiles -= 1;
            self.bytes -= tile.bytes();
        }
        if entry.claims == 0 {
            self.entries.remove(&index);
            self.idle.remove(&index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Its one load ends when it is asked for again.
    struct Source(Layout, Cell<bool>);

    impl TerrainSource for Source {
        fn layout(&self) -> &Layout {
            &self.0
        }

        fn tile(&self, _: Index) -> TileState {
            if self.1.replace(true) { TileState::Empty } else { TileState::Pending }
        }

        fn cancel_tile(&self, tile: Index) {
            panic!("{tile:?} was not loading");
        }
    }

    #[test]
    fn a_load_that_is_abandoned_and_then_ends_within_one_tick_is_not_cancelled() {
        let source = Source(Layout::new(Default::default()).unwrap(), Cell::new(false));
        let (tile, slot) = (Rect::new([0, 0], [1, 1]), Key { variety: 1, cell: [0, 0] });
        let mut cache = TileCache::default();
        assert!(!cache.request(&source, tile, slot));
        cache.claim(tile);
        cache.release(tile);
        assert!(cache.request(&source, tile, slot));
        cache.keep_to(0, |_| false);
        cache.cancel_abandoned(&source);
    }
}
