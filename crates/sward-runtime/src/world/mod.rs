//! A terrain with all that decides its plants.

mod asking;
mod cache;
mod cast;
mod checkpoint;
mod cover;
mod delta;
mod delta_file;
mod edit_log;
mod estimate;
mod exclusions;
mod felling;
mod ground_cast;
mod height_bounds;
mod journal;
mod masks;
mod other_source;
mod paths;
mod plot;
mod plots;
mod plotting;
mod query;
mod query_budgets;
mod ray;
mod removals;
mod removals_file;
mod replication;
mod specimen;
mod sweep;
mod tile_store;
mod visited;

pub use cast::{Cast, Impact};
pub use checkpoint::Checkpoint;
pub use delta::Delta;
pub use delta_file::DeltaError;
pub(crate) use edit_log::Bookmark;
pub use estimate::Cost;
pub use exclusions::ExclusionId;
pub(crate) use journal::{Journal, Mark, Patch, Varieties};
pub(crate) use plot::Plot;
pub(crate) use plotting::Plotting;
pub use query::Found;
pub use query_budgets::{QueryBudgets, QueryCounters};
pub use removals::{Removals, StaleRemovals};
pub use removals_file::RemovalsError;
pub(crate) use specimen::{Best, Home, Specimen};

use crate::recipe::{Cooked, Growth, Recipe, Source, cook};
use crate::{Change, Error, Flora, FloraError, Foliage, Layout, Rect, Region, Terrain, TerrainSource};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::sync::Arc;
use sward_grassmap::MaskNames;
use sward_grassmap::cpu::Surroundings;

/// More components than this cannot be walked in any useful time.
const MOST_COMPONENTS: u64 = 1 << 24;

/// Some varieties, by their rising indices among a world's recipes.
pub(crate) type Chosen = SmallVec<[usize; 32]>;

/// A terrain, the flora that grows on it, and what has been placed, excluded and removed.
///
/// Its plants are a function of these alone, so two equal worlds agree on every plant, on any machine. It keeps only a
/// [cache](QueryBudgets) of them: [bake](World::bake) it, [query](World::nearest) it, or hand it to a [`Runtime`](crate::Runtime).
#[derive(Clone)]
pub struct World<S: TerrainSource = Terrain> {
    terrain: S,
    /// The layout that the recipes were made for.
    layout: Layout,
    flora: Flora,
    recipes: Vec<Arc<Recipe>>,
    mask_names: Arc<MaskNames>,
    /// With the flora's paths.
    surroundings: Surroundings,
    /// The terrain's, as it was at the last edit.
    extent: Rect,
    /// Each variety's index among the recipes.
    indices: HashMap<Arc<str>, usize>,
    exclusions: exclusions::Exclusions,
    foliage: Foliage,
    removals: Removals,
    /// How the removals have changed since [`World::take_delta`] was last called, if it ever was.
    untaken: Option<Delta>,
    cache: cache::Cache,
    pub(crate) edit_log: edit_log::EditLog,
    pub(crate) journal: Journal,
}

impl<S: TerrainSource> World<S> {
    /// Checks the flora against the terrain's layout.
    pub fn new(terrain: S, flora: Flora) -> Result<Self, FloraError> {
        let Cooked { recipes, mask_names } = cook(&flora, terrain.layout(), terrain.extent())?;
        let mut world = Self {
            mask_names,
            surroundings: Surroundings::default(),
            extent: terrain.extent().unwrap_or(Rect::ALL),
            indices: indices(&recipes),
            cache: cache::Cache::new(&recipes, terrain.layout()),
            recipes,
            layout: terrain.layout().clone(),
            terrain,
            flora,
            exclusions: Default::default(),
            foliage: Foliage::default(),
            removals: Removals::default(),
            untaken: None,
            edit_log: Default::default(),
            journal: Journal::default(),
        };
        world.follow_paths(&Default::default());
        Ok(world)
    }

    /// The terrain, or the host's source of it.
    pub fn terrain(&self) -> &S {
        &self.terrain
    }

    /// Edits the terrain, and has the plants on what changed grown again.
    ///
    /// A [`Terrain`] keeps its own list of changes, so the edit may do any number of things, and may fail half-way. For a
    /// source that [keeps no list](TerrainSource::record_changes), only the returned change counts, and a failure
    /// rebuilds everything. Edit such a source with [`World::change_terrain`].
    ///
    /// The terrain's layout must stay as it is. For another layout, use [`World::set_terrain`].
    pub fn edit_terrain<E>(&mut self, edit: impl FnOnce(&mut S) -> Result<Change, E>) -> Result<Change, E> {
        let (outcome, recorded) = self.terrain.record_changes(edit);
        match (recorded, &outcome) {
            (None, Ok(change)) => self.invalidate(change),
            (None, Err(_)) => self.invalidate(&Change::everything(Rect::ALL)),
            (Some(changes), _) => {
                changes.iter().for_each(|change| self.invalidate(change));
                // An edit may also ask for more to be rebuilt than it has changed.
                let more = outcome.as_ref().ok().filter(|returned| !covers(&changes, returned));
                more.into_iter().for_each(|change| self.invalidate(change));
            }
        }
        outcome
    }

    /// Edits a host's own terrain source. The edit pushes each change onto the list as it makes it. All of them count,
    /// whatever it returns, so a second edit cannot hide the first, and a failure rebuilds only what had changed.
    pub fn change_terrain<T>(&mut self, edit: impl FnOnce(&mut S, &mut Vec<Change>) -> T) -> T {
        let mut changes = Vec::new();
        let (outcome, recorded) = self.terrain.record_changes(|source| edit(source, &mut changes));
        changes.extend(recorded.into_iter().flatten());
        changes.iter().for_each(|change| self.invalidate(change));
        outcome
    }

    /// Says that the host has changed its own terrain, or has loaded or dropped some of it.
    pub fn invalidate(&mut self, change: &Change) {
        if !change.is_empty() {
            self.mark(Mark::Terrain(*change));
            self.follow_extent();
        }
    }

    /// What grows.
    pub fn flora(&self) -> &Flora {
        &self.flora
    }

    /// Changes the seed, masks, paths, grass types or varieties. A runtime rebuilds only the varieties whose plants differ. If only a
    /// variety's `user`, `lod` or `cull` differs, its batches are replaced by ones that share their instances.
    /// A variety that is renamed and keeps its lattice keeps its exclusions and removals.
    /// After an error the flora is as before.
    pub fn set_flora(&mut self, flora: Flora) -> Result<(), FloraError> {
        let Cooked { recipes, mask_names } = cook(&flora, &self.layout, self.terrain.extent())?;
        self.exclusions.follow_renames(&self.recipes, &recipes);
        if std::mem::replace(&mut self.journal.has_new_flora, true) {
            // The runtime will not see the flora in between, under which an exclusion may have changed its variety.
            let is_new = |new: &&Arc<Growth>| self.recipe(&new.name).map_or(true, |old| old.growth() != *new);
            let names =
                recipes.iter().map(|recipe| recipe.growth()).filter(is_new).map(|new| new.name.clone());
            let varieties = Varieties::many(names);
            self.journal.record(Mark::Plants(varieties, Patch::whole(Region::ALL)), &self.layout);
        }
        self.cache.follow_flora(&self.recipes, &recipes, &self.layout);
        self.edit_log.note_new_flora();
        self.indices = indices(&recipes);
        self.recipes = recipes;
        self.mask_names = mask_names;
        let before = std::mem::replace(&mut self.flora, flora);
        self.follow_paths(&before.paths);
        Ok(())
    }

    /// The plants that were placed by hand. Those of a variety that [`Flora::foliage`] lacks are kept, but not shown.
    pub fn foliage(&self) -> &Foliage {
        &self.foliage
    }

    /// Places, moves or removes plants by hand, or undoes a stroke. To replace them all, use [`World::set_foliage`].
    pub fn edit_foliage<T>(&mut self, edit: impl FnOnce(&mut Foliage, &S) -> T) -> T {
        let (outcome, changes) = self.foliage.record_changes(|foliage| edit(foliage, &self.terrain));
        if changes.is_none() {
            self.mark_foliage();
        }
        for (variety, place) in changes.into_iter().flatten() {
            self.mark_plants(Varieties::only(&variety), Patch::whole(Region::around(place, 0.0)));
        }
        outcome
    }

    /// Replaces all of the hand-placed plants, as when a level is loaded.
    pub fn set_foliage(&mut self, mut foliage: Foliage) {
        foliage.take_changes();
        self.foliage = foliage;
        self.mark_foliage();
    }

    fn mark_foliage(&mut self) {
        let placed = self.growths().filter(|growth| !growth.source.is_grown());
        let varieties = Varieties::many(placed.map(|growth| growth.name.clone()));
        self.mark_plants(varieties, Patch::whole(Region::ALL));
    }

    fn mark_plants(&mut self, varieties: Varieties, patch: Patch) {
        self.mark(Mark::Plants(varieties, patch));
    }

    /// Tells of an edit to all that keep plants: the cache, the trackers and the runtime.
    fn mark(&mut self, mark: Mark) {
        self.cache.forget(&mark, &self.recipes, &self.layout);
        self.edit_log.record(&mark);
        self.journal.record(mark, &self.layout);
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn recipes(&self) -> &[Arc<Recipe>] {
        &self.recipes
    }

    fn growths(&self) -> impl Iterator<Item = &Arc<Growth>> {
        self.recipes.iter().map(|recipe| recipe.growth())
    }

    /// A variety's index among the recipes.
    pub(crate) fn index_of(&self, variety: &str) -> Result<usize, Error> {
        self.indices.get(variety).copied().ok_or_else(|| Error::UnknownVariety(variety.to_owned()))
    }

    pub(crate) fn recipe(&self, variety: &str) -> Result<&Arc<Recipe>, Error> {
        Ok(&self.recipes[self.index_of(variety)?])
    }

    /// The named varieties, each once, or all if none is named.
    pub(crate) fn choose(&self, varieties: &[&str]) -> Result<Chosen, Error> {
        if varieties.is_empty() {
            return Ok((0..self.recipes.len()).collect());
        }
        let mut chosen = Chosen::new();
        for variety in varieties {
            chosen.push(self.index_of(variety)?);
        }
        chosen.sort_unstable();
        chosen.dedup();
        Ok(chosen)
    }

    /// The recipes of the named varieties, each once, or of all if none is named.
    fn chosen(&self, varieties: &[&str]) -> Result<Vec<Arc<Recipe>>, Error> {
        Ok(self.choose(varieties)?.iter().map(|&variety| self.recipes[variety].clone()).collect())
    }

    /// The quads that a variety can have plants on. Pinned plants may stand off the terrain.
    pub(crate) fn domain(&self, growth: &Growth) -> Rect {
        match growth.source {
            Source::Lattice(_) => self.terrain.extent().unwrap_or(Rect::ALL),
            Source::Placed => {
                let bounds = self.foliage.bounds(&growth.name);
                bounds.map_or(Rect::EMPTY, |area| Region::of(area).quads(&self.layout).grown(1))
            }
        }
    }

    /// The quads of a variety's domain that lie under a region, if they are few enough to walk.
    pub(crate) fn quads_in(
        &self,
        growth: &Growth,
        region: Region,
        asker: &'static str,
    ) -> Result<Rect, Error> {
        self.walkable(self.domain(growth).intersection(region.quads(&self.layout)), asker)
    }

    fn walkable(&self, quads: Option<Rect>, asker: &'static str) -> Result<Rect, Error> {
        let quads = quads.unwrap_or(Rect::EMPTY);
        let [x, z] = quads.size().map(|side| u64::from(side / self.layout.settings().component_quads + 1));
        if x * z > MOST_COMPONENTS { Err(Error::TooLarge(asker)) } else { Ok(quads) }
    }

    /// The components under a region that can have plants of one variety.
    fn components_of(
        &self,
        growth: &Growth,
        region: Region,
        asker: &'static str,
    ) -> Result<Vec<[i32; 2]>, Error> {
        if let Source::Lattice(_) = growth.source {
            return Ok(self.layout.components_in(self.quads_in(growth, region, asker)?).collect());
        }
        let plants = self.foliage.snapshot(&growth.name, region.min, region.max);
        // A plant on a border may round to either side.
        let near = plants.iter().map(|(_, plant)| Region::around(plant.position(), 1e-3).quads(&self.layout));
        let mut components: Vec<_> = near.flat_map(|quads| self.layout.components_in(quads)).collect();
        components.sort();
        components.dedup();
        Ok(components)
    }

    /// The components under a region that can have any plants, along the rows.
    pub(crate) fn components_in(&self, region: Region, asker: &'static str) -> Result<Vec<[i32; 2]>, Error> {
        // All grown varieties have the same components.
        let grown = self.growths().find(|growth| growth.source.is_grown());
        let placed = self.growths().filter(|growth| !growth.source.is_grown());
        let mut components = Vec::new();
        for growth in grown.into_iter().chain(placed) {
            components.extend(self.components_of(growth, region, asker)?);
        }
        components.sort_unstable_by_key(|&[x, z]| [z, x]);
        components.dedup();
        Ok(components)
    }
}

fn indices(recipes: &[Arc<Recipe>]) -> HashMap<Arc<str>, usize> {
    recipes.iter().map(|recipe| recipe.growth().name.clone()).zip(0..).collect()
}

/// Whether a change says no more than some others do when they are merged.
fn covers(changes: &[Change], change: &Change) -> bool {
    let mut merged = Change::default();
    changes.iter().for_each(|change| merged.merge(*change));
    let mut wider = merged;
    wider.merge(*change);
    wider == merged
}

impl<S: TerrainSource> std::fmt::Debug for World<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("layout", &self.layout)
            .field("flora", &self.flora)
            .finish_non_exhaustive()
    }
}
