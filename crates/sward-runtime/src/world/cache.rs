//! What one query leaves for the next. Plants are a pure function of the world, so it changes no answer.

use super::relief::Relief;
use super::tile_store::TileStore;
use super::{Mark, Plot, Plotting};
use crate::build::Builder;
use crate::geometry::Cell;
use crate::recipe::Recipe;
use crate::{Layout, Simd, TerrainSource, World};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use quick_cache::sync::DefaultLifecycle;
use quick_cache::{OptionsBuilder, Weighter};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How much memory a world's queries may keep, in bytes. No setting changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryBudgets {
    /// For the plants that they have grown. With 0, each query grows just what it covers. Default 128 MiB.
    pub plant_memory: usize,
    /// For the tiles that they have had from the terrain source. The last four are kept whatever their size.
    /// Default 128 MiB.
    pub tile_memory: usize,
    /// For the tiles of queries that still wait for others, which are held apart so that every query gets its answer. The
    /// query that was tried last keeps its tiles whatever their size. Default 128 MiB.
    pub awaited_tile_memory: usize,
}

impl Default for QueryBudgets {
    fn default() -> Self {
        Self { plant_memory: 128 << 20, tile_memory: 128 << 20, awaited_tile_memory: 128 << 20 }
    }
}

/// What a world's queries hold, and what they have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryCounters {
    /// The memory that counts against [`QueryBudgets::plant_memory`].
    pub plant_bytes: usize,
    /// The memory that counts against [`QueryBudgets::tile_memory`].
    pub tile_bytes: usize,
    /// The memory that counts against [`QueryBudgets::awaited_tile_memory`].
    pub awaited_tile_bytes: usize,
    /// How many times a variety has been grown on a square of ground. If it keeps rising while the players stay where they
    /// are, the budget for plants is too small.
    pub plots_grown: u64,
}

/// A plotting's number, and one of its cells.
type Key = (u64, Cell);

#[derive(Clone)]
enum Kept {
    Plot(Arc<Plot>),
    Relief(Arc<Relief>),
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Kept> for Bytes {
    fn weight(&self, _: &Key, kept: &Kept) -> u64 {
        /// About what the cache and the allocator need for each entry.
        const OVERHEAD: usize = 128;
        let own = match kept {
            Kept::Plot(plot) => plot.bytes(),
            Kept::Relief(relief) => relief.bytes(),
        };
        (own + OVERHEAD) as u64
    }
}

pub(super) struct Cache {
    budgets: QueryBudgets,
    /// One for each of the world's recipes.
    plottings: Vec<Plotting>,
    last_number: u64,
    /// The cells of the reliefs.
    components: Plotting,
    kept: quick_cache::sync::Cache<Key, Kept, Bytes, RandomState>,
    /// How many plots and reliefs have been made.
    made: [AtomicU64; 2],
    pub(super) tiles: TileStore,
    pub(super) builder: Builder,
}

impl Cache {
    /// Threads meet only where they use the same one of these parts.
    const SHARDS: usize = 16;

    pub(super) fn new(recipes: &[Arc<Recipe>], layout: &Layout) -> Self {
        let mut cache =
            Self::empty(QueryBudgets::default(), Vec::new(), 0, Plotting::of_components(0, layout));
        cache.follow_flora(&[], recipes, layout);
        cache
    }

    fn empty(
        budgets: QueryBudgets,
        plottings: Vec<Plotting>,
        last_number: u64,
        components: Plotting,
    ) -> Self {
        let mut options = OptionsBuilder::new();
        options
            .shards(Self::SHARDS)
            .estimated_items_capacity(1 << 16)
            .weight_capacity(Self::capacity(budgets));
        let options = options.build().expect("the capacity is set");
        let lifecycle = DefaultLifecycle::default();
        Self {
            budgets,
            plottings,
            last_number,
            components,
            kept: quick_cache::sync::Cache::with_options(options, Bytes, RandomState::default(), lifecycle),
            made: Default::default(),
            tiles: TileStore::new(budgets),
            builder: Builder::for_streaming(Simd::best()),
        }
    }

    /// Rounded down, since each shard's part is rounded up.
    fn capacity(budgets: QueryBudgets) -> u64 {
        (budgets.plant_memory / Self::SHARDS * Self::SHARDS) as u64
    }

    #[inline]
    pub(super) fn keeps_plants(&self) -> bool {
        self.budgets.plant_memory > 0
    }

    #[inline]
    pub(super) fn plot(&self, variety: usize, cell: Cell) -> Option<Arc<Plot>> {
        match self.kept.get(&(self.plottings[variety].number, cell))? {
            Kept::Plot(plot) => Some(plot),
            Kept::Relief(_) => None,
        }
    }

    pub(super) fn has_plot(&self, variety: usize, cell: Cell) -> bool {
        self.kept.contains_key(&(self.plottings[variety].number, cell))
    }

    pub(super) fn keep_plot(&self, variety: usize, cell: Cell, plot: Arc<Plot>) {
        self.made[0].fetch_add(1, Relaxed);
        self.kept.insert((self.plottings[variety].number, cell), Kept::Plot(plot));
    }

    pub(super) fn relief(&self, component: [i32; 2]) -> Option<Arc<Relief>> {
        match self.kept.get(&(self.components.number, component.map(i64::from)))? {
            Kept::Relief(relief) => Some(relief),
            Kept::Plot(_) => None,
        }
    }

    pub(super) fn keep_relief(&self, component: [i32; 2], relief: Arc<Relief>) {
        self.made[1].fetch_add(1, Relaxed);
        self.kept.insert((self.components.number, component.map(i64::from)), Kept::Relief(relief));
    }

    /// Keeps the plots of the varieties whose plants stay the same.
    pub(super) fn follow_flora(&mut self, before: &[Arc<Recipe>], after: &[Arc<Recipe>], layout: &Layout) {
        let old = std::mem::take(&mut self.plottings);
        for recipe in after {
            let same = before.iter().position(|old| old.planting.reads == recipe.planting.reads);
            self.plottings.push(same.map(|index| old[index]).unwrap_or_else(|| {
                self.last_number += 1;
                Plotting::new(self.last_number, recipe.growth(), layout)
            }));
        }
        let numbers = old.iter().map(|plotting| plotting.number);
        let gone: Vec<u64> =
            numbers.filter(|old| self.plottings.iter().all(|new| new.number != *old)).collect();
        if !gone.is_empty() {
            self.kept.retain(|(number, _), _| !gone.contains(number));
        }
    }

    /// Drops all that an edit may have changed.
    pub(super) fn forget(&mut self, mark: &Mark, recipes: &[Arc<Recipe>], layout: &Layout) {
        let mut reliefs = None;
        if let Mark::Terrain(change) = mark {
            self.tiles.forget(layout, change.quads());
            reliefs = Some((&self.components, 0.0));
        }
        if self.made.iter_mut().all(|count| *count.get_mut() == 0) {
            return;
        }
        let plots =
            self.plottings.iter().zip(recipes).filter_map(|(plotting, recipe)| {
                Some((plotting, mark.reach(&recipe.planting.reads, layout)?))
            });
        // Those with so many cells under the edit that one look at all that is kept is quicker.
        let mut wide = HashMap::default();
        for (plotting, reach) in plots.chain(reliefs) {
            let cells = plotting.around(mark, reach, layout);
            if cells.count() > 64.0 && cells.count() > (self.kept.len() / 16) as f64 {
                wide.insert(plotting.number, (plotting, reach));
                continue;
            }
            for cell in cells.iter().filter(|cell| plotting.is_changed(*cell, mark, reach, layout)) {
                self.kept.remove(&(plotting.number, cell));
            }
        }
        if !wide.is_empty() {
            self.kept.retain(|(number, cell), _| {
                wide.get(number)
                    .is_none_or(|(plotting, reach)| !plotting.is_changed(*cell, mark, *reach, layout))
            });
        }
    }
}

/// A copy of a world starts with nothing kept.
impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::empty(self.budgets, self.plottings.clone(), self.last_number, self.components)
    }
}

impl<S: TerrainSource> World<S> {
    /// How much memory the queries may keep.
    pub fn query_budgets(&self) -> QueryBudgets {
        self.cache.budgets
    }

    /// Changes how much memory the queries may keep, and drops what no longer fits.
    pub fn set_query_budgets(&mut self, budgets: QueryBudgets) {
        self.cache.budgets = budgets;
        self.cache.kept.set_capacity(Cache::capacity(budgets));
        self.cache.tiles.set_budgets(budgets);
    }

    /// What the queries hold now, and what they have done so far.
    pub fn query_counters(&self) -> QueryCounters {
        let [tile_bytes, awaited_tile_bytes] = self.cache.tiles.bytes();
        QueryCounters {
            plant_bytes: self.cache.kept.weight() as usize,
            tile_bytes,
            awaited_tile_bytes,
            plots_grown: self.cache.made[0].load(Relaxed),
        }
    }

    pub(crate) fn plotting(&self, variety: usize) -> &Plotting {
        &self.cache.plottings[variety]
    }
}
