//! An even grid over the map, and the cells of it that a region or a thick line touches.

use super::{Line, Span};
use crate::{Layout, Region};

/// A column and a row.
pub(crate) type Cell = [i64; 2];

/// A rectangle of cells, with both corners included.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub(crate) first: Cell,
    pub(crate) last: Cell,
}

impl Cells {
    #[inline]
    pub(crate) fn count(self) -> f64 {
        let along = |k: usize| self.last[k] as f64 - self.first[k] as f64 + 1.0;
        along(0) * along(1)
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        let (first, end) = (self.first, [self.last[0] + 1, self.last[1] + 1]);
        (first[1]..end[1]).flat_map(move |z| (first[0]..end[0]).map(move |x| [x, z]))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Squares {
    origin: [f64; 2],
    /// In metres.
    size: [f64; 2],
}

/// A cell that a line passes near.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) cell: Cell,
    /// The part of the line that is near it.
    pub(crate) span: Span,
    /// Neither this step's span nor any later one starts before this distance.
    pub(crate) not_before: f64,
}

impl Squares {
    /// Far beyond any terrain, and far from the ends of an `i64`.
    const LAST: f64 = 1e18;

    /// Cells of so many quads along x and z, from sample (0, 0).
    pub(crate) fn new(layout: &Layout, quads: [f64; 2]) -> Self {
        let spacing = layout.settings().spacing;
        Self { origin: layout.sample_position([0, 0]), size: [0, 1].map(|k| quads[k] * spacing[k]) }
    }

    #[inline]
    fn index(&self, axis: usize, metres: f64) -> i64 {
        let exact = ((metres - self.origin[axis]) / self.size[axis]).clamp(-Self::LAST, Self::LAST);
        // `floor` is a call into the C library on most builds for x86-64.
        let towards_zero = exact as i64;
        towards_zero - i64::from(exact < towards_zero as f64)
    }

    #[inline]
    fn edge(&self, axis: usize, index: i64) -> f64 {
        self.origin[axis] + index as f64 * self.size[axis]
    }

    /// Neighbours agree on their common edge to the bit.
    #[inline]
    pub(crate) fn region(&self, [x, z]: Cell) -> Region {
        Region::new([self.edge(0, x), self.edge(1, z)], [self.edge(0, x + 1), self.edge(1, z + 1)])
    }

    /// The cells that hold some point of a region, up to rounding.
    #[inline]
    pub(crate) fn under(&self, Region { min, max }: Region) -> Cells {
        Cells {
            first: [self.index(0, min[0]), self.index(1, min[1])],
            last: [self.index(0, max[0]), self.index(1, max[1])],
        }
    }

    /// Each cell that comes within `margin` of a span along x and z, once, and roughly in the line's order.
    #[inline]
    pub(crate) fn along(self, line: &Line, span: Span, margin: f64) -> Walk<'_> {
        let major = usize::from(line.unit.z.abs() * self.size[0] > line.unit.x.abs() * self.size[1]);
        let mut walk = Walk {
            squares: self,
            line,
            span,
            margin,
            major,
            strips: Run::NONE,
            strip: 0,
            in_strip: span,
            cells: Run::NONE,
        };
        walk.strips = walk.run(major, span);
        walk
    }
}

/// Goes through the strips of cells that lie across a line, and through the cells of each.
pub(crate) struct Walk<'a> {
    squares: Squares,
    line: &'a Line,
    span: Span,
    margin: f64,
    /// The axis of the map along which the line crosses more cells.
    major: usize,
    strips: Run,
    strip: i64,
    /// The part of the line that is near the strip.
    in_strip: Span,
    cells: Run,
}

impl Walk<'_> {
    /// The columns or rows near a span, in the line's order.
    #[inline]
    fn run(&self, axis: usize, span: Span) -> Run {
        let [low, high] = self.line.range(2 * axis, span);
        let first = self.squares.index(axis, low - self.margin);
        let last = self.squares.index(axis, high + self.margin);
        Run { left: first..last + 1, is_backwards: self.line.unit[2 * axis] < 0.0 }
    }

    /// The part of a span that is near a column or a row.
    #[inline]
    fn near(&self, axis: usize, index: i64, span: Span) -> Option<Span> {
        let low = self.squares.edge(axis, index) - self.margin;
        let high = self.squares.edge(axis, index + 1) + self.margin;
        self.line.between(2 * axis, [low, high], span)
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let minor = 1 - self.major;
        loop {
            while let Some(index) = self.cells.next() {
                if let Some(span) = self.near(minor, index, self.in_strip) {
                    let cell = if minor == 1 { [self.strip, index] } else { [index, self.strip] };
                    return Some(Step { cell, span, not_before: self.in_strip[0] });
                }
            }
            self.strip = self.strips.next()?;
            if let Some(span) = self.near(self.major, self.strip, self.span) {
                self.in_strip = span;
                self.cells = self.run(minor, span);
            }
        }
    }
}

struct Run {
    left: std::ops::Range<i64>,
    is_backwards: bool,
}

impl Run {
    const NONE: Self = Self { left: 0..0, is_backwards: false };

    #[inline]
    fn next(&mut self) -> Option<i64> {
        if self.is_backwards { self.left.next_back() } else { self.left.next() }
    }
}
