//! The tiles that queries have had from a terrain source, and those that they wait for.
//!
//! A source may hand a tile over once and forget it. So the tiles of a call that has to wait are held apart, where no other
//! call's tiles push them out. No lock is held while the source runs.

use super::QueryBudgets;
use crate::build::{add_tile, lock};
use crate::{Error, Layout, Rect, Terrain, TerrainSource, TileState};
use foldhash::{HashMap, HashSet};
use hashlink::{LinkedHashMap, LinkedHashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};

type Index = [i32; 2];

/// So many tiles are kept whatever the budget, which is enough for queries around one corner.
const LEAST_TILES: usize = 4;
/// Nothing says that a call will be made again, so its wait is given up after so many rounds without it.
const PATIENCE: u64 = 16_384;

pub(super) struct TileStore {
    shelves: Mutex<Shelves>,
    /// How many times a tile has been looked for. It tells a call that needed none that it has nothing to tidy.
    uses: AtomicU64,
    /// Whether some call is asking for a neglected tile. The source may answer by making a call of its own.
    is_collecting: AtomicBool,
}

#[derive(Default)]
struct Shelves {
    budgets: QueryBudgets,
    /// The least recently used first.
    recent: Shelf,
    awaited: Shelf,
    /// The tiles that are loading, the one that was asked for longest ago first.
    loading: LinkedHashSet<Index>,
    /// Oldest first. A call is known by the tile at which it starts.
    waits: LinkedHashMap<Index, Wait>,
    /// The tiles that each thread's unfinished calls have looked for, and at which use.
    sought: HashMap<ThreadId, Vec<(u64, Index)>>,
    /// It ends whenever a call does. A tile that is loading is asked for once in a round.
    round: u64,
}

/// The calls from one place that failed for a tile that was loading.
#[derive(Default)]
struct Wait {
    /// All that they have looked for.
    holds: HashSet<Index>,
    tried_in: u64,
}

#[derive(Default)]
struct Shelf {
    tiles: LinkedHashMap<Index, Held>,
    bytes: usize,
}

struct Held {
    state: TileState,
    asked_in: u64,
    /// How many waits hold it.
    waits: u32,
}

impl Held {
    fn bytes(&self) -> usize {
        let textures = if let TileState::Ready(tile) = &self.state { tile.bytes() } else { 0 };
        // About what the lists and the allocator need.
        textures + 256
    }
}

impl Shelf {
    fn insert(&mut self, index: Index, held: Held) {
        self.bytes += held.bytes();
        self.tiles.insert(index, held);
    }

    fn remove(&mut self, index: Index) -> Option<Held> {
        self.tiles.remove(&index).inspect(|held| self.bytes -= held.bytes())
    }
}

impl Shelves {
    fn take(&mut self, index: Index) -> Option<Held> {
        self.recent.remove(index).or_else(|| self.awaited.remove(index))
    }

    fn put(&mut self, index: Index, held: Held) {
        if held.waits == 0 { self.recent.insert(index, held) } else { self.awaited.insert(index, held) }
    }

    /// What the source said, unless it is time to ask again.
    fn answer(&mut self, index: Index) -> Option<TileState> {
        let held = self.recent.tiles.to_back(&index).or_else(|| self.awaited.tiles.get_mut(&index))?;
        (!is_loading(&held.state) || held.asked_in == self.round).then(|| held.state.clone())
    }

    /// The loading tile that was asked for longest ago, unless that was in this round.
    fn neglected(&mut self) -> Option<Index> {
        self.loading.front().copied().filter(|index| self.answer(*index).is_none())
    }

    /// Keeps the source's answer, unless another thread has had a better one meanwhile. Gives the one that is kept.
    fn note(&mut self, index: Index, state: TileState) -> TileState {
        let held = match self.take(index) {
            Some(held) if !is_loading(&held.state) => held,
            old => Held { state, asked_in: self.round, waits: old.map_or(0, |old| old.waits) },
        };
        let state = held.state.clone();
        self.put(index, held);
        self.loading.remove(&index);
        if is_loading(&state) {
            self.loading.insert(index);
        }
        state
    }

    /// The tiles on either shelf that lie in a rectangle of indices.
    fn within(&self, tiles: Rect) -> Vec<Index> {
        let shelves = [&self.recent.tiles, &self.awaited.tiles];
        let [columns, rows] = tiles.size().map(u64::from);
        if columns * rows > (shelves[0].len() + shelves[1].len()) as u64 {
            return shelves
                .iter()
                .flat_map(|shelf| shelf.keys())
                .copied()
                .filter(|at| tiles.contains(*at))
                .collect();
        }
        let all =
            (tiles.min[1]..tiles.max[1]).flat_map(|z| (tiles.min[0]..tiles.max[0]).map(move |x| [x, z]));
        all.filter(|index| shelves.iter().any(|shelf| shelf.contains_key(index))).collect()
    }

    /// Says whether the tile is on a shelf.
    fn count_wait(&mut self, index: Index, change: i32) -> bool {
        let Some(held) = self.take(index) else { return false };
        self.put(index, Held { waits: held.waits.saturating_add_signed(change), ..held });
        true
    }

    /// The tiles that this thread has looked for since some use.
    fn take_sought(&mut self, since: u64) -> Vec<(u64, Index)> {
        let thread = thread::current().id();
        let mut sought = self.sought.remove(&thread).unwrap_or_default();
        let own = sought.split_off(sought.partition_point(|(at, _)| *at < since));
        if !sought.is_empty() {
            self.sought.insert(thread, sought);
        }
        own
    }

    fn wait(&mut self, call: Index, sought: Vec<(u64, Index)>) {
        let mut holds = self.waits.remove(&call).unwrap_or_default().holds;
        for (_, index) in sought {
            if !holds.contains(&index) && self.count_wait(index, 1) {
                holds.insert(index);
            }
        }
        self.waits.insert(call, Wait { holds, tried_in: self.round });
    }

    fn end_wait(&mut self, call: Index) {
        for index in self.waits.remove(&call).unwrap_or_default().holds {
            self.count_wait(index, -1);
        }
    }

    fn trim(&mut self) {
        while let Some((&oldest, wait)) = self.waits.front() {
            let is_crowded = self.waits.len() > 1 && self.awaited.bytes > self.budgets.awaited_tile_memory;
            if !is_crowded && self.round - wait.tried_in <= PATIENCE {
                break;
            }
            self.end_wait(oldest);
        }
        while self.recent.tiles.len() > LEAST_TILES && self.recent.bytes > self.budgets.tile_memory {
            let Some((&oldest, _)) = self.recent.tiles.front() else { break };
            self.recent.remove(oldest);
            self.loading.remove(&oldest);
        }
    }
}

impl TileStore {
    pub(super) fn new(budgets: QueryBudgets) -> Self {
        Self {
            shelves: Mutex::new(Shelves { budgets, ..Shelves::default() }),
            uses: AtomicU64::new(0),
            is_collecting: AtomicBool::new(false),
        }
    }

    pub(super) fn set_budgets(&mut self, budgets: QueryBudgets) {
        let mut shelves = lock(&self.shelves);
        shelves.budgets = budgets;
        shelves.trim();
    }

    /// Those that count against the budget, and those that waits hold.
    pub(super) fn bytes(&self) -> [usize; 2] {
        let shelves = lock(&self.shelves);
        [shelves.recent.bytes, shelves.awaited.bytes]
    }

    #[inline]
    pub(super) fn uses(&self) -> u64 {
        self.uses.load(Relaxed)
    }

    /// The tiles under some quads. Every missing one is asked for, so that they load side by side.
    pub(super) fn snapshot(&self, source: &impl TerrainSource, quads: Rect) -> Result<Terrain, Error> {
        let (at, thread) = (self.uses.fetch_add(1, Relaxed), thread::current().id());
        let mut snapshot = Terrain::empty(source.layout().clone());
        let mut outcome = Ok(());
        for index in source.layout().tiles_in(quads) {
            let mut shelves = lock(&self.shelves);
            shelves.sought.entry(thread).or_default().push((at, index));
            let known = shelves.answer(index);
            drop(shelves);
            match known.unwrap_or_else(|| self.ask(source, index)) {
                TileState::Ready(tile) => outcome = outcome.and(add_tile(&mut snapshot, index, &tile)),
                TileState::Pending => outcome = Err(Error::TilePending(index)),
                _ => {}
            }
        }
        outcome.map(|()| snapshot)
    }

    fn ask(&self, source: &impl TerrainSource, index: Index) -> TileState {
        let state = source.tile(index);
        lock(&self.shelves).note(index, state)
    }

    /// Ends a call that started at a tile when there had been so many [uses](TileStore::uses), and drops what no longer fits.
    pub(super) fn end_call(&self, source: &impl TerrainSource, call: Index, since: u64, must_wait: bool) {
        // Nobody may ever ask again for some tile, and the source would be left holding it.
        let neglected = lock(&self.shelves).neglected();
        if let Some(index) = neglected.filter(|_| !self.is_collecting.swap(true, Relaxed)) {
            self.ask(source, index);
            self.is_collecting.store(false, Relaxed);
        }
        let mut shelves = lock(&self.shelves);
        let sought = shelves.take_sought(since);
        // Another call from the same tile may still wait for one that this call did not read.
        let is_over = |wait: &Wait| !wait.holds.iter().any(|index| shelves.loading.contains(index));
        if must_wait {
            shelves.wait(call, sought);
        } else if shelves.waits.get(&call).is_some_and(is_over) {
            shelves.end_wait(call);
        }
        shelves.round += 1;
        shelves.trim();
    }

    pub(super) fn forget(&mut self, layout: &Layout, quads: Rect) {
        let mut shelves = lock(&self.shelves);
        for index in shelves.within(indices_under(layout, quads)) {
            // A wait goes on holding the tile's place, and the next call asks for it.
            if let Some(held) = shelves.take(index).filter(|held| held.waits > 0 || is_loading(&held.state)) {
                shelves.put(index, Held { state: TileState::Pending, ..held });
            }
        }
        shelves.round += 1;
    }
}

fn is_loading(state: &TileState) -> bool {
    matches!(state, TileState::Pending)
}

/// The tiles under some quads, as a rectangle of indices.
fn indices_under(layout: &Layout, quads: Rect) -> Rect {
    let Some(quads) = quads.intersection(Rect::ALL) else { return Rect::EMPTY };
    Rect::new(layout.tile_of(quads.min), layout.tile_of(quads.max.map(|end| end - 1)).map(|last| last + 1))
}
