//! A change to some removals.

use super::Removals;
use crate::recipe::{IdKind, IdSpace};
use std::collections::BTreeMap;
use sward_scatter::CellSet;

/// Which plants were removed and which were restored, in a form that is small enough to send with each tick.
///
/// It says how those plants end up, so applying it twice does no harm. Where two deltas name the same plant, the one that is
/// applied last counts, so send them in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// By the [fingerprint] of the lattice. None is empty.
    pub(super) lattices: BTreeMap<u64, CellChanges>,
}

/// No cell is in both sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct CellChanges {
    pub(super) removed: CellSet,
    pub(super) restored: CellSet,
}

impl CellChanges {
    pub(super) fn removing(removed: CellSet) -> Self {
        Self { removed, ..Self::default() }
    }

    pub(super) fn restoring(restored: CellSet) -> Self {
        Self { restored, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.restored.is_empty()
    }
}

impl Delta {
    /// The change that turns one set of removals into another.
    pub fn between(before: &Removals, after: &Removals) -> Self {
        let mut delta = Self::default();
        for (ids, cells) in after.difference(before).sets {
            delta.add(fingerprint(&ids), &CellChanges::removing((*cells).clone()));
        }
        for (ids, cells) in before.difference(after).sets {
            delta.add(fingerprint(&ids), &CellChanges::restoring((*cells).clone()));
        }
        delta
    }

    /// How many places it clears or restores.
    pub fn len(&self) -> usize {
        self.lattices.values().map(|changes| changes.removed.len() + changes.restored.len()).sum()
    }

    /// Whether it changes nothing, and need not be sent.
    pub fn is_empty(&self) -> bool {
        self.lattices.is_empty()
    }

    /// Adds a later change, so that applying this one does the same as applying both in turn.
    pub fn merge(&mut self, later: &Self) {
        later.lattices.iter().for_each(|(lattice, changes)| self.add(*lattice, changes));
    }

    pub(super) fn add(&mut self, lattice: u64, later: &CellChanges) {
        if later.is_empty() {
            return;
        }
        let CellChanges { removed, restored } = self.lattices.entry(lattice).or_default();
        removed.subtract(&later.restored);
        removed.merge(&later.removed);
        restored.subtract(&later.removed);
        restored.merge(&later.restored);
    }
}

/// Names a lattice in eight bytes, however long its name is. It is stored, so it must never change.
///
/// This is the 64-bit FNV-1a hash of Fowler, Noll and Vo.
pub(super) fn fingerprint(ids: &IdSpace) -> u64 {
    let numbers = [ids.kind as u64, ids.seed, ids.spacing].map(u64::to_le_bytes);
    let rows = ids.rows.map(u64::to_le_bytes);
    let rows = if ids.kind == IdKind::Rows { rows.as_flattened() } else { &[] };
    let bytes = numbers.as_flattened().iter().chain(rows).chain(ids.name.as_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}
