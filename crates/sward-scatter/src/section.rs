//! Cuts a component into sections that are small enough to be one batch each.

use crate::arrangement::Arrangement;
use crate::lattice::{Axis, BLOCK_SIDE, Lattice};
use crate::sampler::rows::Rows;
use crate::{Frame, PlacementSettings};
use glam::DVec2;
use std::ops::Range;

/// 16 × 16 blocks are 65,536 candidates, and a tree of two levels.
pub(crate) const MOST_BLOCKS: usize = 16;
/// Half of this from the origin, an `f32` still resolves about 0.1 mm.
const MOST_METRES: f64 = 4000.0;

/// The part of a component that one batch of one variety covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub(crate) parts: [Part; 2],
    /// What it was cut for.
    pub(crate) axes: [Axis; 2],
    height: f64,
    numbering: Numbering,
}

/// What a section's cells are counted from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Numbering {
    Squares,
    Rows(Rows),
    Lines,
}

impl Section {
    /// The point in the world that the section's instances are measured from.
    pub fn origin(&self) -> [f64; 3] {
        [self.parts[0].origin, self.height, self.parts[1].origin]
    }

    /// The quads that the section's plants can stand on: the least, and one past the greatest.
    pub fn quads(&self) -> [[i32; 2]; 2] {
        [0, 1].map(|end| self.parts.map(|part| part.quads[end]))
    }

    /// The least and greatest world x and z at which the section's plants can stand.
    pub fn area(&self) -> [[f64; 2]; 2] {
        [0, 1].map(|end| self.parts.map(|part| part.metres[end]))
    }

    /// The same section, with only the plants that stand on the quads `min..max`. Its origin and its ids stay.
    #[must_use]
    #[doc(hidden)]
    pub fn within(mut self, min: [i32; 2], max: [i32; 2]) -> Self {
        for (k, part) in self.parts.iter_mut().enumerate() {
            let first = part.quads[0].max(min[k]);
            part.quads = [first, part.quads[1].min(max[k]).max(first)];
        }
        self
    }

    /// The section's first cell, which [widens](crate::Instance::wide_id) its instances' ids.
    pub fn id_base(&self) -> [i32; 2] {
        let blocks = match self.numbering {
            Numbering::Squares => self.parts.map(|part| part.blocks[0]),
            Numbering::Rows(rows) => {
                let corner = DVec2::from(self.axes.map(|axis| axis.origin));
                // One more block covers a plant that was rounded into the section.
                rows.blocks_under(self.area().map(|end| DVec2::from(end) - corner)).map(|ends| ends[0] - 1)
            }
            Numbering::Lines => [0; 2],
        };
        blocks.map(|block| block as i32 * BLOCK_SIDE)
    }

    /// Its blocks, unless it has whichever lie on its quads.
    pub(crate) fn blocks(&self) -> Option<[[i64; 2]; 2]> {
        matches!(self.numbering, Numbering::Squares).then(|| self.parts.map(|part| part.blocks))
    }
}

/// One direction of a section. Ranges run from the first to one past the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) blocks: [i64; 2],
    pub(crate) quads: [i32; 2],
    /// The sample that positions are measured from.
    pub(crate) centre: i64,
    metres: [f64; 2],
    origin: f64,
}

/// The sections of one component for one variety, in rows and columns. Each candidate belongs to one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sections {
    cuts: [Cut; 2],
    height: f64,
    numbering: Numbering,
}

impl Sections {
    pub(crate) fn new(
        lattice: &Lattice,
        arrangement: &Arrangement,
        frame: &Frame,
        min: [i32; 2],
        max: [i32; 2],
    ) -> Self {
        let (numbering, widest) = match arrangement {
            Arrangement::Squares => (Numbering::Squares, None),
            Arrangement::Rows(rows) => {
                (Numbering::Rows(*rows), Some((MOST_BLOCKS as f64 * lattice.block_size).min(MOST_METRES)))
            }
            Arrangement::Lines(_) => (Numbering::Lines, Some(MOST_METRES)),
        };
        let cuts = [0, 1].map(|k| Cut::new(lattice.axis(frame, k), [min[k], max[k]], widest));
        Self { cuts, height: frame.middle_height(), numbering }
    }

    /// How many sections there are along x and along z.
    pub fn count(&self) -> [u32; 2] {
        self.cuts.map(|cut| cut.parts)
    }

    /// Cuts the quads `min..max` for plants that have no lattice, such as those placed by hand. The cuts run between
    /// quads, and only where the ground is too wide for positions of `f32`.
    #[doc(hidden)]
    pub fn without_lattice(frame: &Frame, min: [i32; 2], max: [i32; 2]) -> Self {
        // The blocks of the sparsest lattice are wider than any section, so they decide no cut.
        Self::new(
            &Lattice::new(&PlacementSettings::with_density(1e-6), 0, ""),
            &Arrangement::Squares,
            frame,
            min,
            max,
        )
    }

    /// The most sections along x and along z that any ground of this size is cut into. [`Sections::count`] is that or
    /// a little less, by how the lattice lies on the ground.
    #[doc(hidden)]
    pub fn greatest_count(&self) -> [u32; 2] {
        self.cuts.map(|cut| cut.most_parts())
    }

    /// The section in this column and row, if there is one.
    pub fn get(&self, index: [u32; 2]) -> Option<Section> {
        let Self { cuts, height, numbering } = *self;
        (index[0] < cuts[0].parts && index[1] < cuts[1].parts).then(|| Section {
            parts: [0, 1].map(|k| cuts[k].part(index[k])),
            axes: cuts.map(|cut| cut.axis),
            height,
            numbering,
        })
    }

    /// The column (axis 0) or the row (axis 1) whose sections hold a world coordinate, or else the nearest one.
    #[doc(hidden)]
    pub fn index_at(&self, axis: usize, metres: f64) -> u32 {
        let cut = &self.cuts[axis];
        cut.first_where(|part| part.metres[1] > metres).min(cut.parts.saturating_sub(1))
    }

    /// Every section, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Section> + use<> {
        self.touching([[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]]).map(|(_, section)| section)
    }

    /// The sections whose [area](Section::area) touches another, row by row, each with its column and row.
    pub fn touching(&self, [min, max]: [[f64; 2]; 2]) -> impl Iterator<Item = ([u32; 2], Section)> + use<> {
        let Self { cuts, height, numbering } = *self;
        let [columns, rows] = [0, 1].map(|k| cuts[k].between(min[k], max[k]));
        rows.flat_map(move |row| {
            let z = cuts[1].part(row);
            columns.clone().map(move |column| {
                (
                    [column, row],
                    Section {
                        parts: [cuts[0].part(column), z],
                        axes: cuts.map(|cut| cut.axis),
                        height,
                        numbering,
                    },
                )
            })
        })
    }
}

/// How one direction of a component is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cut {
    axis: Axis,
    quads: [i32; 2],
    blocks: [i64; 2],
    parts: u32,
    /// The most metres in a part, if the cuts run between quads. They do where a single block is too wide for a section,
    /// and where the blocks are not squares.
    through_blocks: Option<f64>,
}

impl Cut {
    fn new(axis: Axis, quads: [i32; 2], widest: Option<f64>) -> Self {
        let blocks = axis.blocks_over(quads.map(f64::from));
        let through_blocks =
            widest.or((axis.block_quads * axis.spacing > MOST_METRES).then_some(MOST_METRES));
        let uncut = Self { axis, quads, blocks, parts: 0, through_blocks };
        Self { parts: uncut.parts_for((blocks[1] - blocks[0]) as u64), ..uncut }
    }

    fn length(&self) -> i64 {
        i64::from(self.quads[1]) - i64::from(self.quads[0])
    }

    /// How many parts there are if so many blocks lie on the quads.
    fn parts_for(&self, blocks: u64) -> u32 {
        let (axis, length) = (self.axis, self.length());
        let parts = if length <= 0 {
            0
        } else if let Some(widest) = self.through_blocks {
            (length as u64).div_ceil(((widest / axis.spacing) as u64).max(1))
        } else if length as f64 * axis.spacing <= MOST_METRES {
            blocks.div_ceil(MOST_BLOCKS as u64)
        } else {
            let block_metres = axis.block_quads * axis.spacing;
            blocks.div_ceil(((MOST_METRES / block_metres) as u64).min(MOST_BLOCKS as u64))
        };
        parts as u32
    }

    fn most_parts(&self) -> u32 {
        // Each end may reach into one more block. The hundredth covers the slack of `Axis::blocks_over`.
        self.parts_for((self.length() as f64 / self.axis.block_quads + 0.01) as u64 + 2)
    }

    fn part(&self, index: u32) -> Part {
        debug_assert!(index < self.parts, "there is no part {index}");
        let slice = |[from, to]: [i64; 2]| {
            [index, index + 1]
                .map(|i| from + ((to - from) as u64 * u64::from(i) / u64::from(self.parts)) as i64)
        };
        let (blocks, quads) = if self.through_blocks.is_some() {
            let quads = slice(self.quads.map(i64::from));
            (self.axis.blocks_over(quads.map(|quad| quad as f64)), quads)
        } else {
            let blocks = slice(self.blocks);
            let [first, last] = [blocks[0], blocks[1] - 1].map(|block| self.axis.span(block, self.quads));
            let quads = [first.quad + i64::from(first.quads[0]), last.quad + i64::from(last.quads[1])];
            (blocks, quads.map(|quad| quad.clamp(self.quads[0].into(), self.quads[1].into())))
        };
        let world = |sample: i64| self.axis.origin + sample as f64 * self.axis.spacing;
        let metres = blocks.map(|block| self.axis.metres(block).clamp(world(quads[0]), world(quads[1])));
        let centre = (quads[0] + quads[1]) >> 1;
        Part { blocks, quads: quads.map(|quad| quad as i32), centre, metres, origin: world(centre) }
    }

    fn between(&self, from: f64, to: f64) -> Range<u32> {
        self.first_where(|part| part.metres[1] >= from)..self.first_where(|part| part.metres[0] > to)
    }

    /// A binary search, because dense grass on a coarse terrain has thousands of parts.
    fn first_where(&self, holds: impl Fn(Part) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.parts);
        while low < high {
            let middle = low + (high - low) / 2;
            if holds(self.part(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
