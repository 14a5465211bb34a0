//! A terrain with all that decides its plants.

mod asking;
mod estimate;
mod exclusions;
mod felling;
mod journal;
mod query;
mod ray;
mod removals;
mod removals_file;

pub use exclusions::ExclusionId;
pub(crate) use journal::{Edit, Journal, Varieties};
pub use query::Found;
pub use removals::{Removals, StaleRemovals};
pub use removals_file::RemovalsError;

use crate::recipe::{Recipe, Rule, cook};
use crate::{Change, Error, Flora, FloraError, Foliage, Layout, Rect, Region, Terrain, TerrainSource};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// More components than this cannot be walked in any useful time.
const MOST_COMPONENTS: u64 = 1 << 24;

/// A terrain, the flora that grows on it, and what has been placed, excluded and removed.
///
/// Its plants are a function of these alone, so two equal worlds agree on every plant, on any machine. It holds none of
/// them: [bake](World::bake) it, [query](World::nearest) it, or hand it to a [`Runtime`](crate::Runtime).
#[derive(Clone)]
pub struct World<S: TerrainSource = Terrain> {
    terrain: S,
    /// The layout that the recipes were made for.
    layout: Layout,
    flora: Flora,
    recipes: Vec<Arc<Recipe>>,
    exclusions: exclusions::Exclusions,
    foliage: Foliage,
    removals: Removals,
    queries: asking::Memory,
    pub(crate) journal: Journal,
}

impl<S: TerrainSource> World<S> {
    /// Checks the flora against the terrain's layout.
    pub fn new(terrain: S, flora: Flora) -> Result<Self, FloraError> {
        Ok(Self {
            recipes: cook(&flora, terrain.layout(), terrain.extent().is_none())?,
            layout: terrain.layout().clone(),
            terrain,
            flora,
            exclusions: Default::default(),
            foliage: Foliage::default(),
            removals: Removals::default(),
            queries: Default::default(),
            journal: Journal::default(),
        })
    }

    /// The terrain, or the host's source of it.
    pub fn terrain(&self) -> &S {
        &self.terrain
    }

    /// Edits the terrain. The edit returns what it changed, so [merge](Change::merge) the changes of several.
    /// If it fails, it may have changed anything on the way, so all is rebuilt.
    ///
    /// The terrain's layout must stay as it is. For another layout, make another world.
    pub fn edit_terrain<E>(&mut self, edit: impl FnOnce(&mut S) -> Result<Change, E>) -> Result<Change, E> {
        let outcome = edit(&mut self.terrain);
        self.invalidate(outcome.as_ref().unwrap_or(&Change::everything(Rect::ALL)));
        outcome
    }

    /// Says that the host has changed its own terrain, or has loaded or dropped some of it.
    pub fn invalidate(&mut self, change: &Change) {
        if !change.is_empty() {
            self.queries.forget(&self.layout, change.quads());
            self.journal.record(Edit::Terrain(*change));
        }
    }

    /// What grows.
    pub fn flora(&self) -> &Flora {
        &self.flora
    }

    /// Changes the seed, grass types or varieties. A runtime rebuilds only the varieties that differ.
    /// A variety that is renamed and keeps its lattice keeps its exclusions and removals.
    /// After an error the flora is as before.
    pub fn set_flora(&mut self, flora: Flora) -> Result<(), FloraError> {
        let recipes = cook(&flora, &self.layout, self.terrain.extent().is_none())?;
        self.exclusions.follow_renames(&self.recipes, &recipes);
        self.recipes = recipes;
        self.flora = flora;
        self.journal.record(Edit::Flora(self.recipes.clone()));
        Ok(())
    }

    /// The plants that were placed by hand. Those of a variety that [`Flora::foliage`] lacks are kept, but not shown.
    pub fn foliage(&self) -> &Foliage {
        &self.foliage
    }

    /// Places, moves or removes plants by hand, or undoes a stroke. To replace them all, use [`World::set_foliage`].
    pub fn edit_foliage<T>(&mut self, edit: impl FnOnce(&mut Foliage, &S) -> T) -> T {
        let outcome = edit(&mut self.foliage, &self.terrain);
        // A dab may touch thousands of plants, so near ones are recorded together.
        let mut patches: BTreeMap<_, Region> = BTreeMap::new();
        for (variety, place) in self.foliage.take_changes() {
            let spot = Region::around(place, 0.0);
            let patch = (
                self.layout.component_of(spot.quads(&self.layout).min),
                place.map(|at| (at / 64.0).floor() as i64),
            );
            patches.entry((variety, patch)).and_modify(|region| *region = region.with(place)).or_insert(spot);
        }
        for ((variety, _), region) in patches {
            self.journal.record(Edit::Area(region, Varieties::Named([variety].into())));
        }
        outcome
    }

    /// Replaces all of the hand-placed plants, as when a level is loaded.
    pub fn set_foliage(&mut self, mut foliage: Foliage) {
        foliage.take_changes();
        self.foliage = foliage;
        let placed = self.recipes.iter().filter(|recipe| recipe.rule.is_placed());
        let names = placed.map(|recipe| recipe.rule.name.clone()).collect();
        self.journal.record(Edit::Area(Region::ALL, Varieties::Named(names)));
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn recipes(&self) -> &[Arc<Recipe>] {
        &self.recipes
    }

    fn recipe(&self, variety: &str) -> Result<&Arc<Recipe>, Error> {
        let found = self.recipes.iter().find(|recipe| *recipe.rule.name == *variety);
        found.ok_or_else(|| Error::UnknownVariety(variety.to_owned()))
    }

    /// The recipes of the named varieties, each once, or of all if none is named.
    fn chosen(&self, varieties: &[&str]) -> Result<Vec<Arc<Recipe>>, Error> {
        varieties.iter().try_for_each(|variety| self.recipe(variety).map(drop))?;
        let is_chosen =
            |recipe: &&Arc<Recipe>| varieties.is_empty() || varieties.contains(&&*recipe.rule.name);
        Ok(self.recipes.iter().filter(is_chosen).cloned().collect())
    }

    /// The quads that a variety can have plants on. Pinned plants may stand off the terrain.
    pub(crate) fn domain(&self, rule: &Rule) -> Rect {
        if !rule.is_placed() {
            return self.terrain.extent().unwrap_or(Rect::ALL);
        }
        self.foliage
            .bounds(&rule.name)
            .map_or(Rect::EMPTY, |area| Region::of(area).quads(&self.layout).grown(1))
    }

    /// The quads of a variety's domain that lie under a region, if they are few enough to walk.
    pub(crate) fn quads_in(&self, rule: &Rule, region: Region, asker: &'static str) -> Result<Rect, Error> {
        self.walkable(self.domain(rule).intersection(region.quads(&self.layout)), asker)
    }

    fn walkable(&self, quads: Option<Rect>, asker: &'static str) -> Result<Rect, Error> {
        let quads = quads.unwrap_or(Rect::EMPTY);
        let [x, z] = quads.size().map(|side| u64::from(side / self.layout.settings().component_quads + 1));
        if x * z > MOST_COMPONENTS { Err(Error::TooLarge(asker)) } else { Ok(quads) }
    }

    /// The components under a region that can have plants of one variety.
    fn components_of(
        &self,
        rule: &Rule,
        region: Region,
        asker: &'static str,
    ) -> Result<Vec<[i32; 2]>, Error> {
        if !rule.is_placed() {
            return Ok(self.layout.components_in(self.quads_in(rule, region, asker)?).collect());
        }
        let plants = self.foliage.snapshot(&rule.name, region.min, region.max);
        // A plant on a border may round to either side.
        let near = plants.iter().map(|(_, plant)| Region::around(plant.position(), 1e-3).quads(&self.layout));
        Ok(near
            .flat_map(|quads| self.layout.components_in(quads))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect())
    }

    /// The components under a region that can have any plants, along the rows.
    pub(crate) fn components_in(&self, region: Region, asker: &'static str) -> Result<Vec<[i32; 2]>, Error> {
        let rules = || self.recipes.iter().map(|recipe| &recipe.rule);
        let mut components = Vec::new();
        // All grown varieties have the same components.
        for rule in
            rules().find(|rule| !rule.is_placed()).into_iter().chain(rules().filter(|rule| rule.is_placed()))
        {
            components.extend(self.components_of(rule, region, asker)?);
        }
        components.sort_unstable_by_key(|&[x, z]| [z, x]);
        components.dedup();
        Ok(components)
    }
}

impl<S: TerrainSource> std::fmt::Debug for World<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("layout", &self.layout)
            .field("flora", &self.flora)
            .finish_non_exhaustive()
    }
}
