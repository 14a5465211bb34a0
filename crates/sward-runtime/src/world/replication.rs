//! Keeping the removals of two worlds the same.

use super::delta::{CellChanges, fingerprint};
use super::{Delta, Removals};
use crate::recipe::{Growth, IdSpace, Source, frame};
use crate::{Error, Region, TerrainSource, World};
use foldhash::HashMap;
use std::sync::Arc;
use sward_scatter::CellSet;

impl<S: TerrainSource> World<S> {
    /// What has been removed and restored since the last call, by any means. The first call gives every removal.
    ///
    /// [Stale](World::stale_removals) removals are left out, so after a change of the flora, send all of
    /// [`World::removals`].
    pub fn take_delta(&mut self) -> Delta {
        let untaken = self.untaken.replace(Delta::default());
        let mut delta = untaken.unwrap_or_else(|| Delta::between(&Removals::default(), &self.removals));
        if !delta.is_empty() {
            let lattices = self.lattices();
            delta.lattices.retain(|lattice, _| lattices.contains_key(lattice));
        }
        delta
    }

    /// Removes and restores what a delta says. A runtime rebuilds only where that changes something.
    ///
    /// If the delta names a lattice that neither the flora nor the stale removals have, it fails with
    /// [`Error::OtherFlora`], and nothing has changed.
    pub fn apply_delta(&mut self, delta: &Delta) -> Result<(), Error> {
        let known = self.growths().map(|growth| &growth.ids).chain(self.removals.sets.keys());
        let known: HashMap<u64, &IdSpace> = known.map(|ids| (fingerprint(ids), ids)).collect();
        let lattices = delta.lattices.keys().map(|lattice| known.get(lattice).map(|ids| (*ids).clone()));
        let lattices: Vec<IdSpace> = lattices.collect::<Option<_>>().ok_or(Error::OtherFlora)?;
        for (ids, changes) in lattices.iter().zip(delta.lattices.values()) {
            let changed = self.change_removals(ids, changes);
            self.mark_cells(ids, &changed.removed);
            self.mark_cells(ids, &changed.restored);
        }
        Ok(())
    }

    /// The removals of the plants that stood in a region. Regions that tile share them out exactly.
    ///
    /// Stale removals, and those of hand-placed plants that have since been deleted, lie in no region.
    pub fn removals_in(&self, region: Region) -> Result<Removals, Error> {
        let region = Region::checked(Some(region))?;
        let cut = |growth: &Growth| {
            let cells = self.cells_in(growth, self.removals.cells(&growth.ids)?, region);
            (!cells.is_empty()).then(|| (growth.ids.clone(), Arc::new(cells)))
        };
        Ok(Removals { sets: self.lattices().into_values().filter_map(cut).collect() })
    }

    /// The part of a delta that lies in a region, as [`World::removals_in`] would cut it.
    pub fn delta_in(&self, delta: &Delta, region: Region) -> Result<Delta, Error> {
        let region = Region::checked(Some(region))?;
        let mut part = Delta::default();
        for (lattice, growth) in self.lattices() {
            let Some(changes) = delta.lattices.get(&lattice) else { continue };
            let removed = self.cells_in(growth, &changes.removed, region);
            let restored = self.cells_in(growth, &changes.restored, region);
            part.add(lattice, &CellChanges { removed, restored });
        }
        Ok(part)
    }

    /// One variety of each lattice, by the lattice's fingerprint.
    fn lattices(&self) -> HashMap<u64, &Growth> {
        self.growths().map(|growth| (fingerprint(&growth.ids), &**growth)).collect()
    }

    fn cells_in(&self, growth: &Growth, cells: &CellSet, region: Region) -> CellSet {
        match &growth.source {
            Source::Lattice(lattice) => {
                cells.inside(&lattice.placement, &frame(&self.layout), region.corners())
            }
            Source::Placed => {
                let mut inside = CellSet::default();
                let is_inside = |id: &u64| self.position(growth, *id).is_some_and(|at| region.contains(at));
                cells.iter().filter(is_inside).for_each(|id| _ = inside.insert(id));
                inside
            }
        }
    }
}
