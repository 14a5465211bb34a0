//! A grid whose cells are numbered along a Z-order curve.
//!
//! Each bit of a cell's number halves the axis along which the cells are longest, so flat or narrow input
//! spends no bits on the axes that it does not fill.

use crate::Bounds;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    origin: [f64; 3],
    cells_per_metre: [f64; 3],
    /// For each axis and each step along it, that step's bits of the cell's number.
    codes: [Vec<u16>; 3],
}

impl Grid {
    pub const MAX_BITS: u32 = u16::BITS;

    /// Lays 2^`bits` cells over `bounds`.
    pub fn cover(&mut self, [min, max]: Bounds, bits: u32) {
        self.origin = min.map(f64::from);
        let size = [0, 1, 2].map(|axis| f64::from(max[axis]) - self.origin[axis]);
        let mut cell = size;
        let mut axis_of_bit = [0; Self::MAX_BITS as usize];
        let axis_of_bit = &mut axis_of_bit[..bits as usize];
        for axis in axis_of_bit.iter_mut().rev() {
            *axis =
                (1..3).fold(0, |longest, other| if cell[other] > cell[longest] { other } else { longest });
            cell[*axis] *= 0.5;
        }
        for codes in &mut self.codes {
            codes.clear();
            codes.push(0);
        }
        for (bit, &axis) in axis_of_bit.iter().enumerate() {
            let codes = &mut self.codes[axis];
            let steps = codes.len();
            codes.extend_from_within(..);
            codes[steps..].iter_mut().for_each(|code| *code |= 1 << bit);
        }
        self.cells_per_metre = cell.map(|side| if side > 0.0 { side.recip() } else { 0.0 });
    }

    /// The number of the cell that is nearest to `point`.
    #[inline]
    pub fn cell(&self, point: [f32; 3]) -> u16 {
        let code = |axis: usize| {
            let step = ((f64::from(point[axis]) - self.origin[axis]) * self.cells_per_metre[axis]) as u32;
            self.codes[axis][(step as usize).min(self.codes[axis].len() - 1)]
        };
        code(0) | code(1) | code(2)
    }
}
