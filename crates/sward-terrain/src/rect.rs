use std::fmt;

use serde::{Deserialize, Serialize};

use crate::TerrainError;

/// The quads `min..max`, and so the samples `min..=max`.
///
/// Where `min` equals `max` on an axis there are no quads, but there is still a line of samples, which
/// can be read and written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The first quad and the first sample.
    pub min: [i32; 2],
    /// One past the last quad, which is the last sample.
    pub max: [i32; 2],
}

impl Rect {
    /// A rectangle with no quads.
    pub const EMPTY: Self = Self::new([0, 0], [0, 0]);

    /// How far a terrain may reach from sample (0, 0), in quads. Layer coordinates at the finest detail
    /// then still fit an `i32`.
    pub const LIMIT: i32 = 1 << 28;

    /// Every quad that a terrain can have.
    pub const ALL: Self = Self::new([-Self::LIMIT; 2], [Self::LIMIT; 2]);

    /// The quads `min..max`.
    pub const fn new(min: [i32; 2], max: [i32; 2]) -> Self {
        Self { min, max }
    }

    /// Whether it has no quads.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.min[0] >= self.max[0] || self.min[1] >= self.max[1]
    }

    /// Quads along x and z; 0 along an axis that is reversed.
    #[inline]
    pub fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis].max(self.min[axis]).abs_diff(self.min[axis]))
    }

    /// Samples along x and z, on a grid `detail` times as fine as the heights'.
    #[inline]
    pub fn samples(self, detail: u32) -> [usize; 2] {
        self.size().map(|quads| (quads as usize).saturating_mul(detail as usize).saturating_add(1))
    }

    /// Whether `quad` is one of its quads.
    #[inline]
    pub fn contains(self, quad: [i32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..self.max[axis]).contains(&quad[axis]))
    }

    /// The quads in both, if there are any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.shared_samples(other).filter(|shared| !shared.is_empty())
    }

    /// The least rectangle around the quads of both. An empty one adds nothing.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        if other.is_empty() {
            return self;
        }
        if self.is_empty() {
            return other;
        }
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// With `quads` more on every side, or fewer if negative. Saturates at the ends of `i32`.
    #[must_use]
    pub fn grown(self, quads: i32) -> Self {
        Self {
            min: self.min.map(|edge| edge.saturating_sub(quads)),
            max: self.max.map(|edge| edge.saturating_add(quads)),
        }
    }

    /// The samples in both, which may be only an edge or a corner.
    #[inline]
    pub(crate) fn shared_samples(self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    /// The same ground on a finer grid. The rectangle must be within the limit.
    pub(crate) fn refined(self, detail: u32) -> Self {
        Self {
            min: self.min.map(|edge| edge * detail as i32),
            max: self.max.map(|edge| edge * detail as i32),
        }
    }

    /// Where a sample lies in a row-major array of this rectangle's samples.
    #[inline]
    pub(crate) fn sample_index(self, [x, z]: [i32; 2]) -> usize {
        z.abs_diff(self.min[1]) as usize * self.samples(1)[0] + x.abs_diff(self.min[0]) as usize
    }

    /// Where a quad lies in a row-major array of this rectangle's quads.
    #[inline]
    pub(crate) fn quad_index(self, [x, z]: [i32; 2]) -> usize {
        z.abs_diff(self.min[1]) as usize * self.size()[0] as usize + x.abs_diff(self.min[0]) as usize
    }

    pub(crate) fn sample_count(self, detail: u32) -> u64 {
        let [columns, rows] = self.samples(detail);
        (columns as u64).saturating_mul(rows as u64)
    }

    pub(crate) fn quad_count(self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    /// Each quad, row by row.
    pub(crate) fn each(self) -> impl Iterator<Item = [i32; 2]> + Clone {
        let rows = if self.is_empty() { 0..0 } else { self.min[1]..self.max[1] };
        rows.flat_map(move |z| (self.min[0]..self.max[0]).map(move |x| [x, z]))
    }

    pub(crate) fn check(self) -> Result<(), TerrainError> {
        if self.min[0] > self.max[0] || self.min[1] > self.max[1] {
            return Err(TerrainError::invalid("rect", self, "its min must not exceed its max"));
        }
        if Self::ALL.shared_samples(self) != Some(self) {
            let rule = format!("it must lie within {} quads of sample (0, 0)", Self::LIMIT);
            return Err(TerrainError::invalid("rect", self, rule));
        }
        Ok(())
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}..{:?}", self.min, self.max)
    }
}
