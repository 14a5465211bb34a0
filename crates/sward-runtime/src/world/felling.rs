//! Removing plants from a world, and bringing them back.

use super::delta::{CellChanges, fingerprint};
use super::{Delta, Patch, Removals, StaleRemovals, Varieties};
use crate::recipe::{Growth, IdSpace, Recipe, Source, frame};
use crate::{Error, Exclusion, Region, TerrainSource, World};
use foldhash::{HashMap, HashSet};
use std::sync::Arc;
use sward_scatter::{CellSet, Placement, Scatterer};

/// Mowing this many candidates takes a few seconds, and 500 MB at its peak.
const MOST_MOWN: f64 = 1e9;
/// When the removals differ in more blocks than this on one lattice, marking each would hold up the frame, so all is rebuilt.
const MOST_BLOCKS: usize = 4096;
/// A block in which more removals than this differ is rebuilt as a whole.
const MOST_SINGLES: usize = 8;

impl<S: TerrainSource> World<S> {
    /// Removes one plant, grown or placed by hand. It stays gone, whatever is painted or streamed later, and the
    /// varieties that avoid it grow back. False if it was removed already, or if the variety can have no such id.
    /// It does not look whether the plant grows now: [`World::plant`] does.
    pub fn remove_plant(&mut self, variety: &str, id: u64) -> Result<bool, Error> {
        self.edit_one(variety, id, CellChanges::removing)
    }

    /// Undoes the removal of one plant, and says whether it had been removed.
    pub fn restore_plant(&mut self, variety: &str, id: u64) -> Result<bool, Error> {
        self.edit_one(variety, id, CellChanges::restoring)
    }

    /// Whether a plant has been removed. False if the variety can have no such id.
    pub fn is_removed(&self, variety: &str, id: u64) -> Result<bool, Error> {
        let growth = self.recipe(variety)?.growth();
        let is_listed = self.removals.cells(&growth.ids).is_some_and(|cells| cells.contains(id));
        Ok(is_listed && self.position(growth, id).is_some())
    }

    /// Removes the grown plants of the named varieties, or of all if none is named, from a shape and its fade.
    /// Nothing of theirs grows there later. Hand-placed plants are left alone: remove those by id.
    pub fn mow(&mut self, shape: &Exclusion, varieties: &[&str]) -> Result<(), Error> {
        let chosen = self.chosen(varieties)?;
        let area = Region::of(shape.area()).area();
        if chosen.iter().any(|recipe| area * recipe.growth().density() > MOST_MOWN) {
            return Err(Error::TooLarge("the shape to mow"));
        }
        let (frame, mut scatterer) = (frame(&self.layout), Scatterer::default());
        self.edit_under(shape, &chosen, |placement, _| {
            let mut cells = CellSet::default();
            scatterer.cells_under(placement, &frame, shape, &mut cells);
            CellChanges::removing(cells)
        });
        Ok(())
    }

    /// Undoes the removal of every plant that [`World::mow`] would take with the same shape and varieties, however it was
    /// removed. So a mown field grows back as it was.
    pub fn restore_plants(&mut self, shape: &Exclusion, varieties: &[&str]) -> Result<(), Error> {
        let (frame, mut scatterer) = (frame(&self.layout), Scatterer::default());
        self.edit_under(shape, &self.chosen(varieties)?, |placement, removed| {
            CellChanges::restoring(scatterer.cells_among(placement, &frame, shape, removed))
        });
        Ok(())
    }

    /// What has been removed, to save.
    pub fn removals(&self) -> &Removals {
        &self.removals
    }

    /// The variety and the id of each removal that is not [stale](World::stale_removals), as [`World::restore_plant`] takes them.
    pub fn removed_plants(&self) -> impl Iterator<Item = (&str, u64)> {
        self.growths().flat_map(move |growth| {
            let ids = self.removals.cells(&growth.ids).into_iter().flat_map(|cells| cells.iter());
            ids.filter(move |id| self.position(growth, *id).is_some()).map(move |id| (&*growth.name, id))
        })
    }

    /// Replaces all of the removals, as when a game is loaded or a server sends its own. A runtime rebuilds only where
    /// they differ. Returns [those that are stale](World::stale_removals).
    pub fn set_removals(&mut self, removals: Removals) -> Vec<StaleRemovals> {
        let before = std::mem::replace(&mut self.removals, removals);
        if let Some(untaken) = &mut self.untaken {
            untaken.merge(&Delta::between(&before, &self.removals));
        }
        for differing in [before.difference(&self.removals), self.removals.difference(&before)] {
            differing.sets.iter().for_each(|(ids, cells)| self.mark_cells(ids, cells));
        }
        self.stale_removals()
    }

    /// The removals that were made on lattices that the flora no longer has. They are kept, and remove nothing.
    pub fn stale_removals(&self) -> Vec<StaleRemovals> {
        let current: HashSet<&IdSpace> = self.growths().map(|growth| &growth.ids).collect();
        let stale = self.removals.sets.iter().filter(|(then, _)| !current.contains(then));
        let recipes = self.recipes.iter().rev().map(|recipe| &recipe.growth().ids);
        let by_name: HashMap<&str, &IdSpace> = recipes.map(|ids| (ids.name.as_str(), ids)).collect();
        let namesake = |then: &IdSpace| by_name.get(then.name.as_str()).map(|&now| now.clone());
        stale
            .map(|(then, cells)| StaleRemovals {
                then: then.clone(),
                now: namesake(then),
                count: cells.len(),
            })
            .collect()
    }

    /// Where the plant with an id would stand on the map.
    pub(crate) fn position(&self, growth: &Growth, id: u64) -> Option<[f64; 2]> {
        match &growth.source {
            Source::Lattice(lattice) => lattice.placement.position(&frame(&self.layout), id),
            Source::Placed => {
                let (variety, plant) = self.foliage.get(u32::try_from(id).ok()?)?;
                (*variety == *growth.name).then(|| plant.position())
            }
        }
    }

    /// Removes and restores some cells of a lattice, and gives those that were not so already. It marks nothing.
    pub(super) fn change_removals(&mut self, ids: &IdSpace, wanted: &CellChanges) -> CellChanges {
        let none = CellSet::default();
        let held = self.removals.cells(ids).map_or(&none, |cells| cells);
        let changes = CellChanges {
            removed: wanted.removed.difference(held),
            restored: wanted.restored.intersection(held),
        };
        if !changes.is_empty() {
            self.removals.edit(ids, |cells| {
                cells.merge(&changes.removed);
                cells.subtract(&changes.restored);
            });
            self.untaken.iter_mut().for_each(|untaken| untaken.add(fingerprint(ids), &changes));
        }
        changes
    }

    /// Marks the plants of some cells, for each variety on their lattice.
    pub(super) fn mark_cells(&mut self, ids: &IdSpace, cells: &CellSet) {
        let frame = frame(&self.layout);
        for growth in self.growths().filter(|growth| growth.ids == *ids).cloned().collect::<Vec<_>>() {
            if cells.blocks().len() > MOST_BLOCKS {
                self.mark_region(&growth, Region::ALL);
                continue;
            }
            let Some(lattice) = growth.lattice() else {
                cells.iter().for_each(|id| self.mark_plant(&growth, id));
                continue;
            };
            for (area, plants) in cells.by_area(&lattice.placement, &frame) {
                if plants.clone().nth(MOST_SINGLES).is_some() {
                    self.mark_region(&growth, Region::of(area));
                } else {
                    plants.for_each(|id| self.mark_plant(&growth, id));
                }
            }
        }
    }

    fn mark_plant(&mut self, growth: &Growth, id: u64) {
        if let Some(position) = self.position(growth, id) {
            self.mark_region(growth, Region::around(position, 0.0));
        }
    }

    fn mark_region(&mut self, growth: &Growth, region: Region) {
        self.mark_plants(Varieties::only(&growth.name), Patch::whole(region));
    }

    fn edit_one(
        &mut self,
        variety: &str,
        id: u64,
        change: fn(CellSet) -> CellChanges,
    ) -> Result<bool, Error> {
        let growth = self.recipe(variety)?.growth().clone();
        let Some(position) = self.position(&growth, id) else { return Ok(false) };
        let mut cell = CellSet::default();
        cell.insert(id);
        let is_changed = !self.change_removals(&growth.ids, &change(cell)).is_empty();
        if is_changed {
            self.mark_region(&growth, Region::around(position, 0.0));
        }
        Ok(is_changed)
    }

    /// `change` is given a grown variety's placement, and the cells of its lattice that are removed so far.
    fn edit_under(
        &mut self,
        shape: &Exclusion,
        chosen: &[Arc<Recipe>],
        mut change: impl FnMut(&Placement, &CellSet) -> CellChanges,
    ) {
        let (mut changed, none) = (Vec::new(), CellSet::default());
        for growth in chosen.iter().map(|recipe| recipe.growth()) {
            let Some(lattice) = growth.lattice() else { continue };
            let wanted =
                change(&lattice.placement, self.removals.cells(&growth.ids).map_or(&none, |cells| cells));
            if !self.change_removals(&growth.ids, &wanted).is_empty() {
                changed.push(growth.name.clone());
            }
        }
        if !changed.is_empty() {
            self.mark_plants(Varieties::many(changed), Patch::under(shape));
        }
    }
}
