//! A ray, and the parts of it that lie in slabs and boxes.

use super::Reach;
use crate::error::{require, require_point};
use crate::{Error, Region};
use glam::{DVec3, Vec3Swizzles};

/// From one distance along a line to another, with both included.
pub(crate) type Span = [f64; 2];

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub(crate) origin: DVec3,
    pub(crate) unit: DVec3,
}

impl Line {
    /// Checks a caller's ray.
    pub(crate) fn checked(origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Result<Self, Error> {
        require_point("origin", origin)?;
        require(max_distance >= 0.0, "max_distance", max_distance, "must not be negative")?;
        let unit = DVec3::from(direction).normalize_or_zero();
        require(unit != DVec3::ZERO, "direction", direction, "must be finite and not zero")?;
        Ok(Self { origin: origin.into(), unit })
    }

    #[inline]
    pub(crate) fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.unit * distance
    }

    /// The part of a span in which one coordinate lies between two values.
    #[inline]
    pub(crate) fn between(&self, axis: usize, [low, high]: [f64; 2], [from, to]: Span) -> Option<Span> {
        let (origin, unit) = (self.origin[axis], self.unit[axis]);
        if unit == 0.0 {
            return (low <= origin && origin <= high && from <= to).then_some([from, to]);
        }
        let (a, b) = ((low - origin) / unit, (high - origin) / unit);
        let (enters, leaves) = if unit > 0.0 { (a, b) } else { (b, a) };
        let span = [if enters > from { enters } else { from }, if leaves < to { leaves } else { to }];
        (span[0] <= span[1]).then_some(span)
    }

    /// The part of a span that lies in a box.
    #[inline]
    pub(crate) fn inside(&self, [min, max]: [DVec3; 2], span: Span) -> Option<Span> {
        let span = self.between(0, [min.x, max.x], span)?;
        let span = self.between(1, [min.y, max.y], span)?;
        self.between(2, [min.z, max.z], span)
    }

    /// The part of a span that lies over a region.
    #[inline]
    pub(crate) fn over(&self, Region { min, max }: Region, span: Span) -> Option<Span> {
        self.between(2, [min[1], max[1]], self.between(0, [min[0], max[0]], span)?)
    }

    /// The least and the greatest value of one coordinate over a span, which may be endless.
    #[inline]
    pub(crate) fn range(&self, axis: usize, [from, to]: Span) -> [f64; 2] {
        let (origin, unit) = (self.origin[axis], self.unit[axis]);
        if unit == 0.0 {
            return [origin; 2];
        }
        let (a, b) = (origin + unit * from, origin + unit * to);
        if unit > 0.0 { [a, b] } else { [b, a] }
    }

    /// The least region under a span.
    #[inline]
    pub(crate) fn region(&self, span: Span) -> Region {
        let (x, z) = (self.range(0, span), self.range(2, span));
        Region::new([x[0], z[0]], [x[1], z[1]])
    }

    /// False only where a span misses the cylinder of a reach around a position.
    #[inline]
    pub(crate) fn passes(&self, position: DVec3, reach: Reach, [from, to]: Span) -> bool {
        let (offset, heading) = ((position - self.origin).xz(), self.unit.xz());
        let pace = heading.length_squared();
        let nearest = if pace > 0.0 { (offset.dot(heading) / pace).max(from).min(to) } else { from };
        (offset - heading * nearest).length_squared() <= reach.side * reach.side
            && self.between(1, reach.heights([position.y; 2]), [from, to]).is_some()
    }

    /// The metres on the map that a span covers.
    #[inline]
    pub(crate) fn run(&self, [from, to]: Span) -> f64 {
        let across = self.unit.xz().length();
        if across == 0.0 { 0.0 } else { (to - from) * across }
    }
}
