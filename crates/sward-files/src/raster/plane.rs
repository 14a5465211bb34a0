//! One channel of an image, in memory.

use super::{Result, zeroed};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Flip {
    #[default]
    None,
    Rows,
    Columns,
    Both,
}

impl Flip {
    pub fn rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    pub fn columns(self) -> bool {
        matches!(self, Self::Columns | Self::Both)
    }
}

pub(crate) struct Plane<T> {
    pub size: [usize; 2],
    /// Row by row. After [`Plane::keep_rows`] the last rows are gone.
    pub values: Vec<T>,
}

impl<T: bytemuck::Pod> Plane<T> {
    pub fn new(size: [usize; 2]) -> Result<Self> {
        Ok(Self { size, values: zeroed(size[0] * size[1])? })
    }

    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.size[0]..][..self.size[0]]
    }

    pub fn run_mut(&mut self, [x, y]: [usize; 2], len: usize) -> &mut [T] {
        &mut self.values[y * self.size[0] + x..][..len]
    }

    pub fn flip(&mut self, flip: Flip) {
        // Reversing everything flips both ways.
        if flip.rows() {
            self.values.reverse();
        }
        if flip.rows() != flip.columns() {
            self.values.chunks_exact_mut(self.size[0]).for_each(<[T]>::reverse);
        }
    }

    /// A copy of the samples from `min` to `max`, both included.
    pub fn window(&self, min: [usize; 2], max: [usize; 2]) -> Vec<T> {
        let mut window = Vec::with_capacity((max[0] - min[0] + 1) * (max[1] - min[1] + 1));
        (min[1]..=max[1]).for_each(|y| window.extend_from_slice(&self.row(y)[min[0]..=max[0]]));
        window
    }

    /// Gives back the memory of all but the first `rows` rows.
    pub fn keep_rows(&mut self, rows: usize) {
        self.values.truncate(rows * self.size[0]);
        self.values.shrink_to_fit();
    }
}
