//! One channel of an image, in memory.

use crate::{Result, zeroed};

/// How an image is mirrored as it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flip {
    /// Not at all.
    #[default]
    None,
    /// The last row becomes the first.
    Rows,
    /// The last column becomes the first.
    Columns,
    /// Both of those.
    Both,
}

impl Flip {
    pub(crate) fn rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    pub(crate) fn columns(self) -> bool {
        matches!(self, Self::Columns | Self::Both)
    }
}

/// One channel of an image, in memory.
pub struct Plane<T> {
    pub(crate) size: [usize; 2],
    pub(crate) values: Vec<T>,
}

impl<T: bytemuck::Pod> Plane<T> {
    pub(crate) fn new(size: [usize; 2]) -> Result<Self> {
        Ok(Self { size, values: zeroed(size[0] * size[1])? })
    }

    /// Every value, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.size[0]..][..self.size[0]]
    }

    pub(crate) fn run_mut(&mut self, [x, y]: [usize; 2], len: usize) -> &mut [T] {
        &mut self.values[y * self.size[0] + x..][..len]
    }

    pub(crate) fn flip(&mut self, flip: Flip) {
        // Reversing everything flips both ways.
        if flip.rows() {
            self.values.reverse();
        }
        if flip.rows() != flip.columns() {
            self.values.chunks_exact_mut(self.size[0]).for_each(<[T]>::reverse);
        }
    }

    /// A copy of the samples from `min` to `max`, both included.
    #[doc(hidden)]
    pub fn window(&self, min: [usize; 2], max: [usize; 2]) -> Vec<T> {
        let mut window = Vec::with_capacity((max[0] - min[0] + 1) * (max[1] - min[1] + 1));
        (min[1]..=max[1]).for_each(|y| window.extend_from_slice(&self.row(y)[min[0]..=max[0]]));
        window
    }

    /// Gives back the memory of all but the first `rows` rows.
    #[doc(hidden)]
    pub fn keep_rows(&mut self, rows: usize) {
        self.values.truncate(rows * self.size[0]);
        self.values.shrink_to_fit();
    }
}
