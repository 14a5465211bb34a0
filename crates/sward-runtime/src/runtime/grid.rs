//! Numbers one variety's sections across the whole map, in columns and rows.

use crate::recipe::{Planting, frame, quads_of};
use crate::{BatchId, Layout, Rect, Region};
use std::sync::Arc;
use sward_scatter::{Section, Sections};

/// A column and a row. Every square has the same number of cells, so a few cells have no section.
pub(super) type Cell = [i64; 2];

/// One cell of one variety.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The variety's part of its batch ids.
    pub(super) variety: u32,
    pub(super) cell: Cell,
}

/// A rectangle of cells, with both corners included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cells {
    pub(super) first: Cell,
    pub(super) last: Cell,
}

impl Cells {
    pub(super) const ALL: Self = Self { first: [i64::MIN / 2; 2], last: [i64::MAX / 2; 2] };

    pub(super) fn only(cell: Cell) -> Self {
        Self { first: cell, last: cell }
    }

    pub(super) fn contains(self, cell: Cell) -> bool {
        (0..2).all(|k| self.first[k] <= cell[k] && cell[k] <= self.last[k])
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Cell> {
        (self.first[1]..=self.last[1]).flat_map(move |z| (self.first[0]..=self.last[0]).map(move |x| [x, z]))
    }
}

pub(super) struct Grid {
    layout: Layout,
    planting: Arc<Planting>,
    /// The cells of a square, along x and z.
    per_square: [i64; 2],
    /// The quads along the side of a square.
    side: i64,
}

impl Grid {
    pub(super) fn new(layout: &Layout, planting: &Arc<Planting>) -> Self {
        let side = planting.square_quads(layout);
        let square = Rect::new([0, 0], [side as i32; 2]);
        let per_square =
            planting.reads.own().sections(&frame(layout), square).greatest_count().map(i64::from);
        Self { layout: layout.clone(), planting: planting.clone(), per_square, side: side.into() }
    }

    /// Whether each cell is the same section in both.
    pub(super) fn cuts_like(&self, other: &Self) -> bool {
        self.layout == other.layout && self.sections([0, 0]) == other.sections([0, 0])
    }

    /// Whether each square is one cell.
    pub(super) fn is_uncut(&self) -> bool {
        self.per_square == [1, 1]
    }

    /// Roughly the size of a section in metres.
    pub(super) fn section_size(&self) -> [f64; 2] {
        self.planting.reads.own().section_size(&self.layout, self.side as u32)
    }

    pub(super) fn id(&self, key: Key) -> BatchId {
        let index = [0, 1].map(|k| key.cell[k].rem_euclid(self.per_square[k]) as u32);
        BatchId::new(key.variety, self.first_component(self.square_of(key.cell)), index)
    }

    pub(super) fn cell_of(&self, id: BatchId) -> Cell {
        let square =
            id.component().map(|component| i64::from(component).div_euclid(self.planting.span.into()));
        [0, 1].map(|k| square[k] * self.per_square[k] + i64::from(id.section()[k]))
    }

    pub(super) fn section(&self, cell: Cell) -> Option<Section> {
        self.any_section(cell).filter(|section| !quads_of(section).is_empty())
    }

    pub(super) fn has_section(&self, cell: Cell) -> bool {
        self.is_uncut() || self.section(cell).is_some()
    }

    /// The area of a cell's section, if it has one.
    pub(super) fn region(&self, cell: Cell) -> Option<Region> {
        if self.is_uncut() {
            return Some(self.region_of_squares(Cells::only(cell)));
        }
        self.section(cell).map(|section| Region::of(section.area()))
    }

    /// The whole squares that some cells lie in.
    pub(super) fn region_of_squares(&self, cells: Cells) -> Region {
        Region::of_quads(&self.layout, self.quads_of_squares(cells))
    }

    pub(super) fn quads_of_squares(&self, cells: Cells) -> Rect {
        let sample =
            |square: i64| (square * self.side).clamp((-Rect::LIMIT).into(), Rect::LIMIT.into()) as i32;
        Rect::new(
            self.square_of(cells.first).map(sample),
            self.square_of(cells.last).map(|square| sample(square + 1)),
        )
    }

    /// All cells of the squares that some quads lie in. There must be at least one quad.
    pub(super) fn cells_of_squares(&self, quads: Rect) -> Cells {
        debug_assert!(!quads.is_empty());
        let square = |quad: i32| i64::from(quad.clamp(-Rect::LIMIT, Rect::LIMIT - 1)).div_euclid(self.side);
        Cells {
            first: [0, 1].map(|k| square(quads.min[k]) * self.per_square[k]),
            last: [0, 1].map(|k| (square(quads.max[k] - 1) + 1) * self.per_square[k] - 1),
        }
    }

    /// The cells that hold some point of a region, its upper edges included.
    pub(super) fn cells_under(&self, region: Region) -> Cells {
        let [first, last] = region.corners().map(|corner| [0, 1].map(|k| self.index_at(k, corner[k])));
        Cells { first, last }
    }

    /// The column (axis 0) or the row (axis 1) that holds a world coordinate.
    pub(super) fn index_at(&self, axis: usize, metres: f64) -> i64 {
        let settings = self.layout.settings();
        let quad = ((metres - settings.origin[2 * axis]) / settings.spacing[axis]).floor() as i32;
        let square = i64::from(quad.clamp(-Rect::LIMIT, Rect::LIMIT - 1)).div_euclid(self.side);
        if self.per_square[axis] == 1 {
            return square;
        }
        square * self.per_square[axis] + i64::from(self.sections([square; 2]).index_at(axis, metres))
    }

    /// A region with the least and greatest z of a row, if the row has sections.
    pub(super) fn row_band(&self, row: i64) -> Option<Region> {
        if self.per_square[1] == 1 {
            return Some(self.region_of_squares(Cells::only([0, row])));
        }
        self.any_section([0, row]).map(|section| Region::of(section.area()))
    }

    /// Unlike [`Grid::section`], this gives one that has no quads too.
    fn any_section(&self, cell: Cell) -> Option<Section> {
        let index = [0, 1].map(|k| cell[k].rem_euclid(self.per_square[k]) as u32);
        self.sections(self.square_of(cell)).get(index)
    }

    fn square_of(&self, cell: Cell) -> [i64; 2] {
        if self.is_uncut() { cell } else { [0, 1].map(|k| cell[k].div_euclid(self.per_square[k])) }
    }

    fn first_component(&self, square: [i64; 2]) -> [i32; 2] {
        square.map(|square| (square * i64::from(self.planting.span)) as i32)
    }

    fn sections(&self, square: [i64; 2]) -> Sections {
        self.planting.sections(&self.layout, self.first_component(square))
    }
}
