//! A variety, as a runtime follows it.

use super::grid::{Cell, Cells, Grid, Key};
use super::ranges::Ranges;
use super::slots::Slots;
use super::survey::Survey;
use super::viewers::{Odometer, Points};
use crate::recipe::Recipe;
use crate::{Batch, Layout, Rect, Region};
use foldhash::HashMap;
use std::sync::Arc;

pub(super) struct Tracked {
    /// The variety's part of its batch ids. It gets a new one when its sections are cut anew.
    pub(super) number: u32,
    pub(super) recipe: Arc<Recipe>,
    pub(super) grid: Grid,
    /// Where it can have plants, if anywhere.
    pub(super) domain: Option<Cells>,
    pub(super) ranges: Ranges,
    pub(super) survey: Survey,
    pub(super) slots: Slots,
    /// When to sweep its slots for chores. `None` is at the next survey.
    pub(super) next_chores: Option<Odometer>,
}

impl Tracked {
    /// It has no ground until [`Tracked::measure`] gives it some.
    pub(super) fn new(number: u32, recipe: Arc<Recipe>, layout: &Layout) -> Self {
        let grid = Grid::new(layout, &recipe.planting);
        let ranges = Ranges::new(recipe.cull, &grid, None, 0.0);
        Self {
            number,
            recipe,
            grid,
            domain: None,
            ranges,
            survey: Survey::default(),
            slots: Slots::default(),
            next_chores: None,
        }
    }

    pub(super) fn key(&self, cell: Cell) -> Key {
        Key { variety: self.number, cell }
    }

    /// Works out the ranges from the recipe and the quads that the variety can have plants on.
    pub(super) fn measure(&mut self, quads: Rect, guard_band: f64) {
        let domain = (!quads.is_empty()).then(|| self.grid.cells_of_squares(quads));
        let region = domain.map(|cells| self.grid.region_of_squares(cells));
        let ranges = Ranges::new(self.recipe.cull, &self.grid, region, guard_band);
        if domain != self.domain || ranges != self.ranges {
            self.domain = domain;
            self.ranges = ranges;
            self.survey.start_over();
            self.next_chores = None;
        }
    }

    /// The area of a cell that has a slot.
    pub(super) fn region(&self, cell: Cell) -> Region {
        self.grid.region(cell).expect("only a cell with a section gets a slot")
    }

    /// A cell's distance from the nearest viewer as a share of the cull distance.
    pub(super) fn farness(&self, cell: Cell, viewers: &Points) -> f32 {
        (viewers.distance_to(self.region(cell)) / self.ranges.unit) as f32
    }

    /// Gives a batch the present look, if its plants are of the present planting.
    pub(super) fn restyled(&self, batch: Batch) -> Batch {
        if self.has_old_look(&batch) { batch.with_recipe(self.recipe.clone()) } else { batch }
    }

    pub(super) fn has_old_look(&self, batch: &Batch) -> bool {
        !Arc::ptr_eq(batch.recipe(), &self.recipe)
            && Arc::ptr_eq(&batch.recipe().planting, &self.recipe.planting)
    }

    /// How many cells in sight have not been surveyed yet.
    pub(super) fn unsurveyed(&self, viewers: &Points) -> usize {
        self.survey.unsurveyed(&self.ranges, || {
            let [x, z] = self.grid.section_size();
            let domain = self.domain.map_or(0.0, |cells| self.grid.region_of_squares(cells).area());
            // `min` passes over the NaN that no viewers and an endless range give.
            let discs = viewers.iter().len() as f64 * std::f64::consts::PI * self.ranges.seen.powi(2);
            discs.min(domain) / (x * z)
        })
    }
}

/// The tracked varieties, by rising number.
#[derive(Default)]
pub(super) struct Varieties {
    list: Vec<Tracked>,
    /// Each name's place in the list.
    places: HashMap<Arc<str>, usize>,
}

impl Varieties {
    pub(super) fn new(mut list: Vec<Tracked>) -> Self {
        list.sort_by_key(|tracked| tracked.number);
        let places = list.iter().map(|tracked| tracked.recipe.growth().name.clone()).zip(0..).collect();
        Self { list, places }
    }

    pub(super) fn named(&self, name: &str) -> Option<&Tracked> {
        self.places.get(name).map(|&place| &self.list[place])
    }

    pub(super) fn into_vec(self) -> Vec<Tracked> {
        self.list
    }

    /// `None` if the variety is gone, or has been cut anew.
    pub(super) fn numbered(&self, number: u32) -> Option<&Tracked> {
        self.position(number).map(|index| &self.list[index])
    }

    pub(super) fn numbered_mut(&mut self, number: u32) -> Option<&mut Tracked> {
        self.position(number).map(|index| &mut self.list[index])
    }

    /// Up to `count` in a row, with one of them near the middle.
    pub(super) fn around(&self, number: u32, count: usize) -> &[Tracked] {
        let first = self.position(number).unwrap_or(0).saturating_sub(count / 2);
        let end = (first + count).min(self.list.len());
        &self.list[end.saturating_sub(count)..end]
    }

    fn position(&self, number: u32) -> Option<usize> {
        self.list.binary_search_by_key(&number, |tracked| tracked.number).ok()
    }
}

impl std::ops::Deref for Varieties {
    type Target = [Tracked];

    fn deref(&self) -> &[Tracked] {
        &self.list
    }
}

impl std::ops::DerefMut for Varieties {
    fn deref_mut(&mut self) -> &mut [Tracked] {
        &mut self.list
    }
}
