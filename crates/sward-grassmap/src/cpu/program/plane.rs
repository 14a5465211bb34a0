//! Values over a rectangle of samples.

use sward_terrain::Rect;

/// The samples from `first` to `last`, with both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub first: [i32; 2],
    pub last: [i32; 2],
}

impl Window {
    pub fn of_quads(quads: Rect, detail: i32) -> Self {
        Self { first: quads.min.map(|quad| quad * detail), last: quads.max.map(|quad| quad * detail) }
    }

    /// The four samples of a square.
    pub fn of_square(first: [i32; 2]) -> Self {
        Self { first, last: first.map(|sample| sample + 1) }
    }

    /// The least rectangle of quads that has its samples.
    pub fn quads(self, detail: i32) -> Rect {
        Rect::new(
            self.first.map(|sample| sample.div_euclid(detail)),
            self.last.map(|sample| (sample + detail - 1).div_euclid(detail)),
        )
    }

    pub fn width(self) -> usize {
        (self.last[0] - self.first[0]) as usize + 1
    }

    pub fn len(self) -> usize {
        self.width() * ((self.last[1] - self.first[1]) as usize + 1)
    }

    pub fn columns(self) -> std::ops::Range<i32> {
        self.first[0]..self.last[0] + 1
    }

    pub fn rows(self) -> std::ops::Range<i32> {
        self.first[1]..self.last[1] + 1
    }

    #[inline]
    pub fn index(self, [x, z]: [i32; 2]) -> usize {
        (z - self.first[1]) as usize * self.width() + (x - self.first[0]) as usize
    }

    #[inline]
    pub fn contains(self, [x, z]: [i32; 2]) -> bool {
        self.columns().contains(&x) && self.rows().contains(&z)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.first) && self.contains(other.last)
    }

    /// The nearest of its columns (axis 0) or rows (axis 1).
    #[inline]
    pub fn nearest(self, axis: usize, sample: i32) -> i32 {
        sample.max(self.first[axis]).min(self.last[axis])
    }

    pub fn grown(self, samples: [i32; 2]) -> Self {
        Self {
            first: [0, 1].map(|k| self.first[k] - samples[k]),
            last: [0, 1].map(|k| self.last[k] + samples[k]),
        }
    }

    /// The two must overlap.
    pub fn cut_to(self, other: Self) -> Self {
        Self {
            first: [0, 1].map(|k| other.nearest(k, self.first[k])),
            last: [0, 1].map(|k| other.nearest(k, self.last[k])),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: [0, 1].map(|k| self.first[k].min(other.first[k])),
            last: [0, 1].map(|k| self.last[k].max(other.last[k])),
        }
    }
}

/// Row by row, with no padding.
#[derive(Debug)]
pub(super) struct Plane<T = f32> {
    pub window: Window,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Plane<T> {
    /// `fill` is given each row's z and its values.
    pub fn by_rows(window: Window, mut fill: impl FnMut(i32, &mut [T])) -> Self {
        let mut values = vec![T::default(); window.len()];
        window.rows().zip(values.chunks_exact_mut(window.width())).for_each(|(z, row)| fill(z, row));
        Self { window, values }
    }

    /// The part of a row that lies in the columns of a window.
    #[inline]
    pub fn row(&self, z: i32, part: Window) -> &[T] {
        &self.values[self.window.index([part.first[0], z])..][..part.width()]
    }

    #[inline]
    pub fn at(&self, sample: [i32; 2]) -> T {
        self.values[self.window.index(sample)]
    }

    /// The samples of a square, in the order (0, 0), (1, 0), (0, 1) and (1, 1).
    #[inline]
    pub fn square(&self, first: [i32; 2]) -> [T; 4] {
        let (width, rest) = (self.window.width(), &self.values[self.window.index(first)..]);
        [rest[0], rest[1], rest[width], rest[width + 1]]
    }
}
