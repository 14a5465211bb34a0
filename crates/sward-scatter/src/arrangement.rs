//! Where a placement's blocks lie on the map, whichever sampler it has.

use crate::axes::both;
use crate::lattice::{Piece, Span, area_of};
use crate::sampler::lines::Lines;
use crate::sampler::rows::Rows;
use crate::{Frame, Placement};
use glam::DVec2;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Arrangement {
    /// The blocks are squares along x and z, which tile the map.
    Squares,
    /// In these two, each block has a box of its own, and the boxes overlap.
    Rows(Rows),
    Lines(Arc<Lines>),
}

impl Arrangement {
    /// No block's box is wider than so many metres. `None` for squares.
    pub(crate) fn block_size(&self) -> Option<f64> {
        match self {
            Self::Squares => None,
            Self::Rows(rows) => Some(rows.block_size()),
            Self::Lines(lines) => Some(lines.block_size()),
        }
    }
}

impl Placement {
    /// Gives the blocks that can have a candidate in an area of the world, and perhaps some others. None comes twice.
    pub(crate) fn pieces_under(&self, frame: &Frame, area: [[f64; 2]; 2], mut each: impl FnMut(Piece)) {
        let grown = || {
            let [min, max] =
                area.map(|corner| DVec2::from(corner).clamp(DVec2::splat(-1e15), DVec2::splat(1e15)));
            [min - self.rounding(frame), max + self.rounding(frame)]
        };
        match &self.arrangement {
            Arrangement::Squares => each(self.lattice.blocks_under(frame, area)),
            Arrangement::Rows(rows) => each(rows.blocks_under(grown().map(|corner| corner - frame.corner()))),
            Arrangement::Lines(lines) => lines.blocks_under(grown()).into_iter().for_each(each),
        }
    }

    /// The least and greatest world x and z of some blocks.
    pub(crate) fn area_of(&self, frame: &Frame, piece: Piece) -> [[f64; 2]; 2] {
        let [min, max] = match &self.arrangement {
            Arrangement::Squares => return area_of(&self.lattice.axes(frame), piece),
            Arrangement::Rows(rows) => rows.box_around(piece).map(|corner| corner + frame.corner()),
            Arrangement::Lines(lines) => lines.box_around(piece),
        };
        [(min - self.rounding(frame)).into(), (max + self.rounding(frame)).into()]
    }

    /// The part of a block that lies on a range of quads in x and one in z.
    pub(crate) fn spans(&self, frame: &Frame, block: [i64; 2], quads: [[i32; 2]; 2]) -> [Span; 2] {
        if matches!(self.arrangement, Arrangement::Squares) {
            return both(|k| self.lattice.axis(frame, k).span(block[k], quads[k]));
        }
        let area = self.area_of(frame, both(|k| [block[k], block[k] + 1]));
        both(|k| {
            let ends = both(|end| (area[end][k] - frame.corner()[k]) / frame.spacing[k]);
            Span::fitted(block[k], ends, quads[k])
        })
    }

    /// Rounding carries a candidate less than so many metres.
    pub(crate) fn rounding(&self, frame: &Frame) -> f64 {
        let block_size = self.arrangement.block_size().unwrap_or(self.lattice.block_size);
        1e-6 * (block_size + 4.0 * frame.spacing[0].max(frame.spacing[1]))
    }
}
