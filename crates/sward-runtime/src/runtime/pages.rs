//! Finds the pages of a sparse grid that lie under a rectangle, at a cost that follows the pages there are.

use super::grid::{Cell, Cells};
use std::collections::BTreeSet;

/// A square of `SIDE` × `SIDE` cells. Pages sort by rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct PageId<const SIDE: i64> {
    z: i64,
    x: i64,
}

impl<const SIDE: i64> PageId<SIDE> {
    pub(super) fn of([x, z]: Cell) -> Self {
        Self { z: z.div_euclid(SIDE), x: x.div_euclid(SIDE) }
    }

    /// Where a cell lies in its page, counted along the rows.
    pub(super) fn index_of([x, z]: Cell) -> usize {
        (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
    }

    pub(super) fn cells(self) -> Cells {
        let first = [self.x * SIDE, self.z * SIDE];
        Cells { first, last: first.map(|at| at + SIDE - 1) }
    }

    pub(super) fn next(self) -> Self {
        Self { x: self.x + 1, ..self }
    }

    /// The first page of a set, from this one on, that holds some of the cells.
    pub(super) fn first_under(mut self, pages: &BTreeSet<Self>, cells: Cells) -> Option<Self> {
        let (first, last) = (Self::of(cells.first), Self::of(cells.last));
        loop {
            let found = *pages.range(self..).next().filter(|found| **found <= last)?;
            if found.x < first.x {
                self = Self { z: found.z, x: first.x };
            } else if found.x > last.x {
                self = Self { z: found.z + 1, x: first.x };
            } else {
                return Some(found);
            }
        }
    }
}
