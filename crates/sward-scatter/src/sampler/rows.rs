//! A lattice of oblong cells that is turned about sample (0, 0). A cell's x counts along a row, and its z counts the rows.

use crate::PlacementSettings;
use crate::exclusion::sin_cos;
use crate::lattice::{BLOCK_SIDE, LAST_BLOCK, Piece};
use crate::path::hull;
use glam::DVec2;

/// Its points are in metres from sample (0, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rows {
    spacing: DVec2,
    /// The direction of a row.
    along: DVec2,
}

impl Rows {
    pub(crate) fn new(settings: &PlacementSettings) -> Self {
        let (sin, cos) = sin_cos(settings.angle);
        Self { spacing: settings.spacing.into(), along: DVec2::new(cos, -sin) }
    }

    /// Where a point that is given in cells lies.
    pub(crate) fn point(&self, cells: DVec2) -> DVec2 {
        self.along.rotate(cells * self.spacing)
    }

    /// No block is wider than this along x or z.
    pub(crate) fn block_size(&self) -> f64 {
        f64::from(BLOCK_SIDE) * self.spacing.element_sum()
    }

    /// How far the cells reach from sample (0, 0) along x and z, at least.
    pub(crate) fn reach(&self) -> f64 {
        LAST_BLOCK as f64 * f64::from(BLOCK_SIDE) * self.spacing.min_element() / 1.5
    }

    pub(crate) fn box_around(&self, piece: Piece) -> [DVec2; 2] {
        let ends = [0, 1].map(|end| DVec2::new(piece[0][end] as f64, piece[1][end] as f64));
        hull(corners(ends).map(|block| self.point(block * f64::from(BLOCK_SIDE))))
    }

    /// The blocks that touch a box, and some others.
    pub(crate) fn blocks_under(&self, area: [DVec2; 2]) -> Piece {
        let back = DVec2::new(self.along.x, -self.along.y);
        let block = |point: DVec2| back.rotate(point) / self.spacing / f64::from(BLOCK_SIDE);
        let [first, last] = hull(corners(area).map(block)).map(DVec2::floor);
        [0, 1].map(|k| [first[k], last[k] + 1.0].map(|block| (block as i64).clamp(-LAST_BLOCK, LAST_BLOCK)))
    }
}

fn corners([min, max]: [DVec2; 2]) -> [DVec2; 4] {
    [min, DVec2::new(min.x, max.y), DVec2::new(max.x, min.y), max]
}
