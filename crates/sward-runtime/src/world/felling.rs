//! Removing plants from a world, and bringing them back.

use super::{Patch, Removals, StaleRemovals, Varieties};
use crate::recipe::{Growth, IdSpace, Source, frame};
use crate::{Error, Exclusion, Region, TerrainSource, World};
use std::sync::Arc;
use sward_scatter::{CellSet, Scatterer};

/// Mowing this many candidates takes about a second, and 160 MB.
const MOST_MOWN: f64 = 1e9;
/// When more removals than this differ on one lattice, finding each would hold up the frame, so all is rebuilt.
const MOST_DIFFERENCES: usize = 4096;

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
        let chosen = self.chosen(varieties)?;
        let area = Region::of(shape.area()).area();
        if chosen.iter().any(|recipe| area * recipe.growth().density() > MOST_MOWN) {
            return Err(Error::TooLarge("the shape to mow"));
        }
        let frame = frame(&self.layout);
        let mut scatterer = Scatterer::default();
        for growth in chosen.iter().map(|recipe| recipe.growth()) {
            let Some(lattice) = growth.lattice() else { continue };
            let mow = |cells: &mut CellSet| scatterer.cells_under(&lattice.placement, &frame, shape, cells);
            if self.removals.edit(&growth.ids, mow) {
                self.journal.mark_plants(Varieties::only(&growth.name), Patch::under(shape));
            }
        }
        Ok(())
    }

    /// What has been removed, to save.
    pub fn removals(&self) -> &Removals {
        &self.removals
    }

    /// Replaces all of the removals, as when a game is loaded or a server sends its own. A runtime rebuilds only where
    /// they differ. Returns [those that are stale](World::stale_removals).
    pub fn set_removals(&mut self, removals: Removals) -> Vec<StaleRemovals> {
        let before = std::mem::replace(&mut self.removals, removals);
        let none = Arc::default();
        for growth in self.growths().cloned().collect::<Vec<_>>() {
            let [old, new] =
                [&before, &self.removals].map(|removals| removals.cells(&growth.ids).unwrap_or(&none));
            let differing: Vec<u64> = old.symmetric_difference(new).take(MOST_DIFFERENCES + 1).collect();
            if differing.len() > MOST_DIFFERENCES {
                self.journal.mark_plants(Varieties::only(&growth.name), Patch::whole(Region::ALL));
            } else {
                differing.into_iter().for_each(|id| self.mark_plant(&growth, id));
            }
        }
        self.stale_removals()
    }

    /// The removals that were made on lattices that the flora no longer has. They are kept, and remove nothing.
    pub fn stale_removals(&self) -> Vec<StaleRemovals> {
        let current = || self.growths().map(|growth| &growth.ids);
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
    pub(super) fn position(&self, growth: &Growth, id: u64) -> Option<[f64; 2]> {
        match &growth.source {
            Source::Lattice(lattice) => lattice.placement.position(&frame(&self.layout), id),
            Source::Placed => {
                let (variety, plant) = self.foliage.get(u32::try_from(id).ok()?)?;
                (*variety == *growth.name).then(|| plant.position())
            }
        }
    }

    fn mark_plant(&mut self, growth: &Growth, id: u64) {
        if let Some(position) = self.position(growth, id) {
            self.journal
                .mark_plants(Varieties::only(&growth.name), Patch::whole(Region::around(position, 0.0)));
        }
    }

    fn edit_one(
        &mut self,
        variety: &str,
        id: u64,
        edit: fn(&mut CellSet, u64) -> bool,
    ) -> Result<bool, Error> {
        let growth = self.recipe(variety)?.growth().clone();
        let changed =
            self.position(&growth, id).is_some() && self.removals.edit(&growth.ids, |cells| edit(cells, id));
        if changed {
            self.mark_plant(&growth, id);
        }
        Ok(changed)
    }
}
