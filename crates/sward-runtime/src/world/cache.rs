//! What one query leaves for the next. Plants are a pure function of the world, so it changes no answer.

use super::height_bounds::HeightBounds;
use super::tile_store::TileStore;
use super::visited::Visited;
use super::{Mark, Plot, Plotting, QueryBudgets, QueryCounters};
use crate::build::Builder;
use crate::geometry::Cell;
use crate::recipe::{Recipe, SLACK};
use crate::{Layout, Simd, TerrainSource, World};
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use quick_cache::sync::DefaultLifecycle;
use quick_cache::{OptionsBuilder, Weighter};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A plotting's number, and one of its cells.
type Key = (u64, Cell);

#[derive(Clone)]
enum Kept {
    Plot(Arc<Plot>),
    HeightBounds(Arc<HeightBounds>),
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Kept> for Bytes {
    fn weight(&self, _: &Key, kept: &Kept) -> u64 {
        /// About what the cache and the allocator need for each entry.
        const OVERHEAD: usize = 128;
        let own = match kept {
            Kept::Plot(plot) => plot.bytes(),
            Kept::HeightBounds(bounds) => bounds.bytes(),
        };
        (own + OVERHEAD) as u64
    }
}

pub(super) struct Cache {
    budgets: QueryBudgets,
    /// One for each of the world's recipes.
    plottings: Vec<Plotting>,
    last_number: u64,
    /// The cells of the height bounds.
    components: Plotting,
    kept: quick_cache::sync::Cache<Key, Kept, Bytes, RandomState>,
    visited: Visited,
    /// The most metres beyond its ground that any edit can alter a plant.
    widest_reach: f64,
    plots_grown: AtomicU64,
    pub(super) tiles: TileStore,
    pub(super) builder: Builder,
}

impl Cache {
    /// Threads meet only where they use the same one of these parts.
    const SHARDS: usize = 16;

    pub(super) fn new(recipes: &[Arc<Recipe>], layout: &Layout) -> Self {
        let mut cache = Self::empty(QueryBudgets::default(), Plotting::of_components(0, layout));
        cache.follow_flora(&[], recipes, layout);
        cache
    }

    /// For a flora with no varieties.
    fn empty(budgets: QueryBudgets, components: Plotting) -> Self {
        let mut options = OptionsBuilder::new();
        options
            .shards(Self::SHARDS)
            .estimated_items_capacity(1 << 16)
            .weight_capacity(Self::capacity(budgets));
        let options = options.build().expect("the capacity is set");
        let lifecycle = DefaultLifecycle::default();
        Self {
            budgets,
            plottings: Vec::new(),
            last_number: 0,
            components,
            kept: quick_cache::sync::Cache::with_options(options, Bytes, RandomState::default(), lifecycle),
            visited: Visited::default(),
            widest_reach: 0.0,
            plots_grown: AtomicU64::new(0),
            tiles: TileStore::new(budgets),
            builder: Builder::for_streaming(Simd::best()),
        }
    }

    /// Rounded down, since each shard's part is rounded up.
    fn capacity(budgets: QueryBudgets) -> u64 {
        (budgets.plant_memory / Self::SHARDS * Self::SHARDS) as u64
    }

    /// False if a variety's plots may be too large for a shard. Each would then be grown whole, and at once be dropped.
    #[inline]
    pub(super) fn keeps_plants(&self, variety: usize) -> bool {
        (self.budgets.plant_memory / Self::SHARDS) as f64 > self.plottings[variety].most_bytes
    }

    #[inline]
    pub(super) fn plot(&self, variety: usize, cell: Cell) -> Option<Arc<Plot>> {
        match self.kept.get(&(self.plottings[variety].number, cell))? {
            Kept::Plot(plot) => Some(plot),
            Kept::HeightBounds(_) => None,
        }
    }

    pub(super) fn has_plot(&self, variety: usize, cell: Cell) -> bool {
        self.kept.contains_key(&(self.plottings[variety].number, cell))
    }

    pub(super) fn keep_plot(&self, variety: usize, cell: Cell, plot: Arc<Plot>) {
        self.plots_grown.fetch_add(1, Relaxed);
        self.visited.note(self.plottings[variety].component(cell));
        self.kept.insert((self.plottings[variety].number, cell), Kept::Plot(plot));
    }

    pub(super) fn height_bounds(&self, component: [i32; 2]) -> Option<Arc<HeightBounds>> {
        match self.kept.get(&(self.components.number, component.map(i64::from)))? {
            Kept::HeightBounds(bounds) => Some(bounds),
            Kept::Plot(_) => None,
        }
    }

    pub(super) fn keep_height_bounds(&self, component: [i32; 2], bounds: Arc<HeightBounds>) {
        self.visited.note(component);
        self.kept.insert((self.components.number, component.map(i64::from)), Kept::HeightBounds(bounds));
    }

    /// Keeps the plots of the varieties whose plants stay the same.
    pub(super) fn follow_flora(&mut self, before: &[Arc<Recipe>], after: &[Arc<Recipe>], layout: &Layout) {
        let old = before.iter().zip(std::mem::take(&mut self.plottings));
        let mut old: HashMap<_, _> =
            old.map(|(recipe, plotting)| (&recipe.growth().name, (recipe, plotting))).collect();
        let mut gone = HashSet::default();
        for recipe in after {
            let plotting = match old.remove(&recipe.growth().name) {
                Some((old, plotting)) if old.planting.reads == recipe.planting.reads => plotting,
                other => {
                    gone.extend(other.map(|(_, plotting)| plotting.number));
                    self.last_number += 1;
                    Plotting::new(self.last_number, recipe.growth(), layout)
                }
            };
            self.plottings.push(plotting);
        }
        gone.extend(old.into_values().map(|(_, plotting)| plotting.number));
        let [x, z] = layout.settings().spacing;
        let quads = after.iter().map(|recipe| recipe.planting.reads.quads_beyond(layout)).max();
        self.widest_reach = f64::from(quads.unwrap_or(0)) * x.max(z) + SLACK;
        if !gone.is_empty() {
            self.kept.retain(|(number, _), _| !gone.contains(number));
        }
    }

    /// Drops all that an edit may have changed.
    pub(super) fn forget(&mut self, mark: &Mark, recipes: &[Arc<Recipe>], layout: &Layout) {
        let mut height_bounds = None;
        if let Mark::Terrain(change) = mark {
            self.tiles.forget(layout, change.quads());
            height_bounds = Some((&self.components, 0.0));
        }
        if !self.visited.may_hold_any(self.components.around(mark, self.widest_reach, layout)) {
            return;
        }
        let plots =
            self.plottings.iter().zip(recipes).filter_map(|(plotting, recipe)| {
                Some((plotting, mark.reach(&recipe.planting.reads, layout)?))
            });
        // Those with so many cells under the edit that one look at all that is kept is quicker.
        let mut wide = HashMap::default();
        for (plotting, reach) in plots.chain(height_bounds) {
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
        Self {
            plottings: self.plottings.clone(),
            last_number: self.last_number,
            widest_reach: self.widest_reach,
            ..Self::empty(self.budgets, self.components)
        }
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
            plots_grown: self.cache.plots_grown.load(Relaxed),
        }
    }

    pub(crate) fn plotting(&self, variety: usize) -> &Plotting {
        &self.cache.plottings[variety]
    }
}
