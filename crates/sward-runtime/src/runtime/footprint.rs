//! The cells that lie within range of some viewers, as runs along the rows.
//!
//! Two footprints differ by their rims, and that is found from the ends of the runs, with no look at the cells between.

use super::grid::{Cells, Grid};
use super::ranges::Ranges;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// Columns of one row, as ranges that rise and do not touch.
#[derive(Default, PartialEq)]
pub(super) struct Runs(SmallVec<[Range<i64>; 1]>);

impl Runs {
    fn insert(&mut self, run: Range<i64>) {
        let from = self.0.partition_point(|held| held.end < run.start);
        let to = self.0.partition_point(|held| held.start <= run.end);
        let merged = self.0[from..to].iter().fold(run, |a, b| a.start.min(b.start)..a.end.max(b.end));
        self.0.drain(from..to);
        self.0.insert(from, merged);
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|run| (run.end - run.start) as usize).sum()
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = i64> {
        self.0.iter().cloned().flatten()
    }

    pub(super) fn contains(&self, column: i64) -> bool {
        self.0.get(self.0.partition_point(|run| run.end <= column)).is_some_and(|run| run.start <= column)
    }

    /// The columns that `other` lacks.
    pub(super) fn without(&self, other: &Self) -> Self {
        let mut left = SmallVec::new();
        for run in &self.0 {
            let mut start = run.start;
            let later = &other.0[other.0.partition_point(|cut| cut.end <= start)..];
            for cut in later.iter().take_while(|cut| cut.start < run.end) {
                left.extend((start < cut.start).then_some(start..cut.start));
                start = cut.end;
            }
            left.extend((start < run.end).then_some(start..run.end));
        }
        Self(left)
    }
}

/// The columns of one row that lie within each of a variety's [`Ranges`].
#[derive(Default, PartialEq)]
pub(super) struct Row {
    pub(super) counted: Runs,
    pub(super) built: Runs,
    pub(super) kept: Runs,
}

/// The rows within range, each with its distance from the nearest viewer.
pub(super) type Footprint = HashMap<i64, (Row, f64)>;

/// Adds the cells around one viewer, as far as they lie in `domain`.
pub(super) fn add_viewer(
    rows: &mut Footprint,
    [x, _, z]: [f64; 3],
    grid: &Grid,
    ranges: &Ranges,
    domain: Cells,
) {
    let indices = |axis: usize, middle: f64, reach: f64| {
        let first = grid.index_at(axis, middle - reach).max(domain.first[axis]);
        first..grid.index_at(axis, middle + reach).min(domain.last[axis]) + 1
    };
    for index in indices(1, z, ranges.kept()) {
        let Some(gap) = grid.row_band(index).map(|band| band.gap(1, z)) else { continue };
        let columns = |radius: f64| {
            let run = (gap <= radius).then(|| indices(0, x, (radius * radius - gap * gap).sqrt()));
            run.filter(|run| !run.is_empty())
        };
        let Some(kept) = columns(ranges.kept()) else { continue };
        let (row, distance) = rows.entry(index).or_insert_with(|| (Row::default(), gap));
        *distance = distance.min(gap);
        row.kept.insert(kept);
        columns(ranges.built()).into_iter().for_each(|run| row.built.insert(run));
        columns(ranges.counted()).into_iter().for_each(|run| row.counted.insert(run));
    }
}

#[cfg(test)]
mod tests {
    use super::Runs;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    proptest! {
        #[test]
        fn runs_subtract_as_sets_of_columns_do(
            lists in prop::array::uniform2(prop::collection::vec((0..40i64, 1..8i64), 0..8)),
        ) {
            let [a, b] = lists.map(|list| {
                let (mut runs, mut set) = (Runs::default(), BTreeSet::new());
                for (start, length) in list {
                    runs.insert(start..start + length);
                    set.extend(start..start + length);
                }
                (runs, set)
            });
            let left: Vec<i64> = a.0.without(&b.0).columns().collect();
            prop_assert_eq!(left, a.1.difference(&b.1).copied().collect::<Vec<_>>());
        }
    }
}
