//! How one variety's ground is cut into plots, which are the pieces that queries grow and keep.

use super::Mark;
use crate::geometry::{Cell, Cells, Squares};
use crate::recipe::{Growth, SLACK};
use crate::{Layout, Region};

/// A plot is at most so many of its lattice's cells wide, so that a query on new ground grows little that it does not need.
const MOST_CELLS: f64 = 48.0;
/// The same, for the grass map that it needs.
const MOST_QUADS: f64 = 64.0;
/// An instance, and its part of a plot's index.
const BYTES_PER_PLANT: f64 = 40.0;

#[derive(Clone, Copy)]
pub(crate) struct Plotting {
    /// Names the variety's plants within one world. It gets a new one whenever its settings could give other plants.
    pub(crate) number: u64,
    pub(crate) squares: Squares,
    /// About what a plot takes where every candidate grows.
    pub(super) most_bytes: f64,
    /// A component is halved so many times along x and z. So a plot lies in one tile, and like varieties have like plots.
    halvings: [u32; 2],
}

impl Plotting {
    pub(super) fn new(number: u64, growth: &Growth, layout: &Layout) -> Self {
        let component = f64::from(layout.settings().component_quads);
        let halvings = layout.settings().spacing.map(|spacing| {
            let widest = (MOST_CELLS / growth.density().sqrt() / spacing).min(MOST_QUADS);
            // Whole quads are grown, unless a section ends inside one, so a smaller plot would save nothing.
            let least = (growth.section_side() / spacing).min(2.0);
            (0..).find(|halvings| component / f64::from(*halvings).exp2() <= widest.max(least)).unwrap_or(0)
        });
        let quads = halvings.map(|halvings| component / f64::from(halvings).exp2());
        let [x, z] = layout.settings().spacing;
        let most_bytes = quads[0] * x * quads[1] * z * growth.density() * BYTES_PER_PLANT;
        Self { number, squares: Squares::new(layout, quads), most_bytes, halvings }
    }

    /// Each component as one cell.
    pub(super) fn of_components(number: u64, layout: &Layout) -> Self {
        let quads = f64::from(layout.settings().component_quads);
        Self { number, squares: Squares::new(layout, [quads; 2]), most_bytes: 0.0, halvings: [0; 2] }
    }

    #[inline]
    pub(super) fn component(&self, cell: Cell) -> [i32; 2] {
        [0, 1].map(|k| (cell[k] >> self.halvings[k]).clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// A plot has those of its component's plants that lie in this. It reaches past the component, as rounding may.
    pub(crate) fn region(&self, cell: Cell) -> Region {
        let mut region = self.squares.region(cell);
        for (k, index) in cell.into_iter().enumerate() {
            let starts_a_component = |index: i64| index.trailing_zeros() >= self.halvings[k];
            if starts_a_component(index) {
                region.min[k] -= SLACK;
            }
            if starts_a_component(index + 1) {
                region.max[k] += SLACK;
            }
        }
        region
    }

    /// The plots that can have a plant in a region.
    #[inline]
    pub(crate) fn under(&self, region: Region) -> Cells {
        self.squares.under(region.grown(SLACK))
    }

    /// The plots that an edit with this [reach](Mark::reach) may have changed, among others.
    pub(crate) fn around(&self, mark: &Mark, reach: f64, layout: &Layout) -> Cells {
        self.under(mark.region(layout).grown(reach + SLACK))
    }

    /// Whether an edit with this [reach](Mark::reach) may have changed a plot.
    pub(crate) fn is_changed(&self, cell: Cell, mark: &Mark, reach: f64, layout: &Layout) -> bool {
        mark.touches(self.squares.region(cell).grown(reach + 2.0 * SLACK), layout)
    }
}
