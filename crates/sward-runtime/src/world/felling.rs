//! Removing plants from a world, and bringing them back.

use super::{Edit, Removals, StaleRemovals, Varieties};
use crate::recipe::{IdSpace, Rule, frame};
use crate::{Error, Exclusion, Region, TerrainSource, World};
use sward_scatter::{CellSet, Scatterer};

/// Mowing this many candidates takes about a second, and 160 MB.
const MOST_MOWN: f64 = 1e9;

impl<S: TerrainSource> World<S> {
    /// Removes one plant, grown or placed by hand. It stays gone, whatever is painted or streamed later, and the
    /// varieties that avoid it grow back. False if it was removed already, or if the variety can have no such id.
    /// It does not look whether the plant grows now: [`World::plant`] does.
    pub fn remove_plant(&mut self, variety: &str, id: u64) -> Result<bool, Error> {
        self.edit_one(variety, id, CellSet::insert)
    }

    /// Undoes the removal of one plant, and says whether it had been removed.
    pub fn restore_plant(&mut self, variety: &str, id: u64) -> Result<bool, Error> {
        self.edit_one(variety, id, CellSet::remove)
    }

    /// Removes the grown plants of the named varieties, or of all if none is named, from a shape and its fade.
    /// Nothing of theirs grows there later. Hand-placed plants are left alone: remove those by id.
    pub fn mow(&mut self, shape: &Exclusion, varieties: &[&str]) -> Result<(), Error> {
        let mut chosen = self.chosen(varieties)?;
        chosen.retain(|recipe| !recipe.rule.is_placed());
        let [x, z] = Region::of(shape.area()).size();
        if chosen.iter().any(|recipe| x * z * recipe.rule.density > MOST_MOWN) {
            return Err(Error::TooLarge("the shape to mow"));
        }
        let (frame, mut scatterer) = (frame(&self.layout), Scatterer::default());
        for rule in chosen.iter().map(|recipe| &recipe.rule) {
            if self
                .removals
                .edit(&rule.ids, |cells| scatterer.cells_under(&rule.placement, &frame, shape, cells))
            {
                self.journal.record(Edit::Shape(shape.clone(), Varieties::Named([rule.name.clone()].into())));
            }
        }
        Ok(())
    }

    /// What has been removed, to save.
    pub fn removals(&self) -> &Removals {
        &self.removals
    }

    /// Replaces all of the removals, as when a game is loaded. Returns [those that are stale](World::stale_removals).
    pub fn set_removals(&mut self, removals: Removals) -> Vec<StaleRemovals> {
        let rules = self.recipes.iter().map(|recipe| &recipe.rule);
        let differing = rules.filter(|rule| self.removals.cells(&rule.ids) != removals.cells(&rule.ids));
        let names = differing.map(|rule| rule.name.clone()).collect();
        self.journal.record(Edit::Area(Region::ALL, Varieties::Named(names)));
        self.removals = removals;
        self.stale_removals()
    }

    /// The removals that were made on lattices that the flora no longer has. They are kept, and remove nothing.
    pub fn stale_removals(&self) -> Vec<StaleRemovals> {
        let current = || self.recipes.iter().map(|recipe| &recipe.rule.ids);
        let stale = self.removals.sets.iter().filter(|(then, _)| current().all(|now| now != *then));
        let namesake = |then: &IdSpace| current().find(|now| now.name == then.name).cloned();
        stale
            .map(|(then, cells)| StaleRemovals {
                then: then.clone(),
                now: namesake(then),
                count: cells.len(),
            })
            .collect()
    }

    /// Where the plant with an id would stand on the map.
    pub(super) fn position(&self, rule: &Rule, id: u64) -> Option<[f64; 2]> {
        if !rule.is_placed() {
            return rule.placement.position(&frame(&self.layout), id);
        }
        let (variety, plant) = self.foliage.get(u32::try_from(id).ok()?)?;
        (*variety == *rule.name).then(|| plant.position())
    }

    fn edit_one(
        &mut self,
        variety: &str,
        id: u64,
        edit: fn(&mut CellSet, u64) -> bool,
    ) -> Result<bool, Error> {
        let rule = self.recipe(variety)?.rule.clone();
        let Some(position) = self.position(&rule, id) else { return Ok(false) };
        let changed = self.removals.edit(&rule.ids, |cells| edit(cells, id));
        if changed {
            let varieties = Varieties::Named([rule.name.clone()].into());
            self.journal.record(Edit::Area(Region::around(position, 0.0), varieties));
        }
        Ok(changed)
    }
}
