//! Deciding a leaf's instances one by one.
//!
//! Whether the next instance shows is a coin toss, which a processor cannot predict. So the answers for 64 instances are
//! gathered as bits, four at a time and with no branch, and the ranges are then read off the bits.

use crate::Distances;
use crate::planes::Planes;
use crate::runs::Runs;
use glam::{DVec3, Vec3, Vec4};
use std::ops::Range;

/// Distances grow by this share of the numbers in their sums, which is more than `f32` rounding can take.
const SLACK: f32 = 1e-6;

pub(crate) struct Sieve<'a> {
    /// `None` if the whole leaf is inside them.
    planes: Option<&'a Planes>,
    eye: Vec3,
    /// Turns one of the variety's distances into one from `eye`: it is multiplied by `factor`, and `margin` is added.
    factor: f32,
    margin: f32,
    /// Where rank 0 is gone, and how much nearer each further rank is.
    end: f32,
    per_rank: f32,
    /// The leaf's finest LOD, and where each coarser one of its LODs starts.
    lod: usize,
    starts: &'a [f32],
}

impl<'a> Sieve<'a> {
    /// `lods` runs from the LOD at the leaf's nearest point to that at its farthest.
    #[inline]
    pub fn new(
        planes: Option<&'a Planes>,
        eye: [f64; 3],
        scale: f64,
        distances: &Distances<'a>,
        lods: Range<usize>,
    ) -> Self {
        let eye = DVec3::from(eye).as_vec3();
        let (end, per_rank) = match distances.cull {
            Some([start, end]) if end < f32::INFINITY => (end, (end - start) / 256.0),
            _ => (f32::INFINITY, 0.0),
        };
        let factor = (1.0 + SLACK) * scale.recip() as f32;
        let margin = SLACK * eye.abs().max_element();
        Self { planes, eye, factor, margin, end, per_rank, lod: lods.start, starts: &distances.lod[lods] }
    }

    #[inline(never)]
    pub fn sift<E: FnMut(Range<u32>, usize)>(
        &self,
        instances: Range<u32>,
        instance: &impl Fn(u32) -> ([f32; 3], u8),
        runs: &mut Runs<E>,
    ) {
        // The time goes in waiting for memory. A loop that does nothing but read has the most reads under way at once.
        std::hint::black_box(instances.clone().step_by(2).fold(0, |all, index| all | instance(index).1));
        let mut squares = [Vec4::ZERO; 16];
        for first in instances.clone().step_by(64) {
            let count = (instances.end - first).min(64);
            let squares = &mut squares[..count.div_ceil(4) as usize];
            let mut shown = 0;
            for (at, squared) in (0..).step_by(4).zip(squares.iter_mut()) {
                // The last four may repeat the last instance.
                let four = [0, 1, 2, 3].map(|lane| instance(first + (at + lane).min(count - 1)));
                let position = [0, 1, 2].map(|axis| Vec4::from(four.map(|(position, _)| position[axis])));
                let [x, y, z] = [0, 1, 2].map(|axis| position[axis] - self.eye[axis]);
                *squared = x * x + y * y + z * z;
                let rank = Vec4::from(four.map(|(_, rank)| f32::from(rank)));
                let is_gone = squared.cmpge(self.squared_limit(self.end - rank * self.per_rank)).bitmask();
                let is_outside = self.planes.map_or(0, |planes| planes.exclude(position));
                shown |= u64::from(!(is_gone | is_outside) & 0xf) << at;
            }
            self.push_runs(first, shown & (u64::MAX >> (64 - count)), squares, runs);
        }
    }

    /// `shown` has a bit for each instance from `first` on, and `squares` has its squared distance.
    #[inline]
    fn push_runs<E: FnMut(Range<u32>, usize)>(
        &self,
        first: u32,
        shown: u64,
        squares: &[Vec4],
        runs: &mut Runs<E>,
    ) {
        let limits = || self.starts.iter().map(|&start| self.squared_limit(Vec4::splat(start)));
        // A bit for each instance whose LOD is not that of the one before it.
        let mut changes = 0;
        for limit in limits() {
            let fours = squares.iter().rev().map(|squared| u64::from(squared.cmpge(limit).bitmask()));
            let beyond = fours.fold(0, |bits, four| bits << 4 | four);
            changes |= beyond ^ beyond << 1;
        }
        let mut firsts = shown & (!(shown << 1) | changes);
        let mut lasts = shown & (!(shown >> 1) | changes >> 1);
        while firsts != 0 {
            let (from, to) = (firsts.trailing_zeros(), lasts.trailing_zeros());
            firsts &= firsts - 1;
            lasts &= lasts - 1;
            let squared = squares[from as usize / 4].to_array()[from as usize % 4];
            let lod = self.lod + limits().filter(|limit| squared >= limit.x).count();
            runs.push(first + from..first + to + 1, lod);
        }
    }

    #[inline]
    fn squared_limit(&self, distance: Vec4) -> Vec4 {
        let limit = distance * self.factor + self.margin;
        limit * limit
    }
}
