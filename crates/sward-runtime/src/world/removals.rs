//! The plants that gameplay has taken away.

use crate::recipe::{IdKind, IdSpace};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use sward_scatter::CellSet;

/// The plants that have been felled or mown. They often belong to a saved game, and not to the level.
///
/// Each is held with the lattice that it was removed from. If the seed, the density, the spacing or the sampler changes, the
/// removal is kept but removes nothing, and it applies again if they change back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Removals {
    /// No set is empty.
    pub(super) sets: BTreeMap<IdSpace, Arc<CellSet>>,
}

impl Removals {
    /// How many places are kept clear. Mowing also counts those where nothing grew at the time.
    pub fn len(&self) -> usize {
        self.sets.values().map(|cells| cells.len()).sum()
    }

    /// Whether nothing has been removed.
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Each removed id, with the name of its lattice. That is the variety's name, unless it sets
    /// [`lattice`](crate::Variety::lattice). Those that are [stale](crate::World::stale_removals) are included.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.sets.iter().flat_map(|(ids, cells)| cells.iter().map(|id| (ids.name.as_str(), id)))
    }

    /// Adds all of another's removals.
    pub fn merge(&mut self, other: &Self) {
        for (ids, more) in &other.sets {
            self.edit(ids, |cells| cells.merge(more));
        }
    }

    /// The removals that another lacks.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        let remaining = self.sets.iter().filter_map(|(ids, own)| {
            let cells = match other.cells(ids) {
                Some(others) if Arc::ptr_eq(own, others) => return None,
                Some(others) => Arc::new(own.difference(others)),
                None => own.clone(),
            };
            (!cells.is_empty()).then(|| (ids.clone(), cells))
        });
        Self { sets: remaining.collect() }
    }

    pub(crate) fn cells(&self, ids: &IdSpace) -> Option<&Arc<CellSet>> {
        self.sets.get(ids)
    }

    pub(super) fn edit<T>(&mut self, ids: &IdSpace, edit: impl FnOnce(&mut CellSet) -> T) -> T {
        let cells = Arc::make_mut(self.sets.entry(ids.clone()).or_default());
        let outcome = edit(cells);
        if cells.is_empty() {
            self.sets.remove(ids);
        }
        outcome
    }
}

/// Removals that were made on a lattice that the flora no longer has. Its text is a warning for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StaleRemovals {
    pub(super) then: IdSpace,
    pub(super) now: Option<IdSpace>,
    pub(super) count: usize,
}

impl StaleRemovals {
    /// The name of the lattice, which by default is its variety's, or of the hand-placed variety.
    pub fn lattice(&self) -> &str {
        &self.then.name
    }

    /// How many removals lie idle.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for StaleRemovals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.count == 1 { " was" } else { "s were" };
        write!(
            f,
            "{} removal{plural} made when {:?} was {}, but ",
            self.count,
            self.then.name,
            describe(&self.then)
        )?;
        match &self.now {
            Some(now) => write!(f, "it is now {}", describe(now))?,
            None => f.write_str("there is no such variety now")?,
        }
        f.write_str("; the data is kept, and removes no plant")
    }
}

fn describe(ids: &IdSpace) -> String {
    let (seed, spacing) = (ids.seed, f64::from_bits(ids.spacing));
    match ids.kind {
        IdKind::Placed => "placed by hand".to_owned(),
        IdKind::Grid => format!("a grid with seed {seed} and density {spacing}"),
        IdKind::Halton => format!("a Halton sequence with seed {seed} and density {spacing}"),
        IdKind::Rows => {
            let [between, angle] = ids.rows.map(f64::from_bits);
            format!("rows with seed {seed}, spacing [{spacing}, {between}] and angle {angle}")
        }
        IdKind::Path => format!("lines on a path with seed {seed} and spacing {spacing}"),
        IdKind::Poisson => format!("a Poisson disk with seed {seed} and min_distance {spacing}"),
    }
}
