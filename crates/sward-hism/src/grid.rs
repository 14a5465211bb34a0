//! A grid whose cells are numbered along a Z-order curve.
//!
//! Each bit of a cell's number halves the axis along which the cells are longest, so flat or narrow input
//! spends no bits on the axes that it does not fill.

use crate::Bounds;
use glam::Vec3A;

/// Adding this to a small number rounds it to a whole one, and leaves that in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    origin: Vec3A,
    steps_per_unit: Vec3A,
    /// For each axis and each step along it, that step's bits of the cell's number.
    codes: [Vec<u32>; 3],
}

impl Grid {
    pub const MAX_BITS: u32 = 21;

    /// Lays 2^`bits` cells over the centres of `boxes`.
    pub fn cover<'a>(&mut self, boxes: impl Iterator<Item = &'a Bounds>, bits: u32) {
        debug_assert!(bits <= Self::MAX_BITS, "a cell's number cannot have {bits} bits");
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        for point in boxes.map(point).filter(|point| point.is_finite()) {
            (min, max) = (min.min(point), max.max(point));
        }
        let mut cell = max - min;
        let mut axis_of_bit = [0; Self::MAX_BITS as usize];
        let axis_of_bit = &mut axis_of_bit[..bits as usize];
        for axis in axis_of_bit.iter_mut().rev() {
            *axis = cell.max_position();
            cell[*axis] *= 0.5;
        }
        (self.origin, self.steps_per_unit) = (min, cell.recip().min(Vec3A::MAX));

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
    }

    /// Appends the number of the cell that holds each box's centre. One that is not finite gets an outer cell.
    pub fn locate<'a>(&self, boxes: impl Iterator<Item = &'a Bounds>, cells: &mut Vec<u32>) {
        let (origin, steps_per_unit) = (self.origin, self.steps_per_unit);
        let codes = self.codes.each_ref().map(Vec::as_slice);
        let last = Vec3A::from(codes.map(|codes| (codes.len() - 1) as f32));
        cells.extend(boxes.map(move |bounds| {
            let steps = (point(bounds) - origin) * steps_per_unit - 0.5;
            let steps = Vec3A::select(steps.cmpgt(Vec3A::ZERO), steps.min(last), Vec3A::ZERO) + ROUNDER;
            let code = |axis: usize| codes[axis][(steps[axis].to_bits() - ROUNDER.to_bits()) as usize];
            code(0) | code(1) | code(2)
        }));
    }
}

/// Half of a box's centre, so that neither it nor the distance between two overflows.
#[inline]
fn point(&[min, max]: &Bounds) -> Vec3A {
    Vec3A::from(min) * 0.25 + Vec3A::from(max) * 0.25
}
