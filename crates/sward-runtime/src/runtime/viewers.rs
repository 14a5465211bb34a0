//! The points that plants are kept around, and how far they have moved.

use crate::error::require_point;
use crate::{Error, Region};

/// What the odometer gains when the first viewer comes or the last one goes. It is more than any two can be apart.
const FARTHEST: f64 = 1e16;

/// A set of points. It has no order, so a host may list its viewers as it likes.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Points(
    /// Sorted by x, which lets a search pass over most of them.
    Vec<[f64; 3]>,
);

impl Points {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        self.0.iter().copied()
    }

    pub(super) fn get(&self, index: usize) -> Option<[f64; 3]> {
        self.0.get(index).copied()
    }

    /// The distance on the map from a region to the nearest point. It is infinite if there is none.
    pub(super) fn distance_to(&self, region: Region) -> f64 {
        self.distance_to_box(region, [f64::NEG_INFINITY, f64::INFINITY])
    }

    /// The distance in space from a region, between two heights, to the nearest point.
    pub(super) fn distance_to_box(&self, region: Region, [low, high]: [f64; 2]) -> f64 {
        let (west, east) = self.0.split_at(self.0.partition_point(|point| point[0] < region.min[0]));
        let mut least = f64::INFINITY;
        // Says whether a point farther along x could still be nearer.
        let mut offer = |&[x, y, z]: &[f64; 3]| {
            let along = region.gap(0, x).powi(2);
            let above = (low - y).max(y - high).max(0.0);
            least = least.min(along + above.powi(2) + region.gap(1, z).powi(2));
            along < least
        };
        east.iter().all(&mut offer);
        west.iter().rev().all(offer);
        least.sqrt()
    }

    /// The most by which the distance to the nearest point differs between two sets, anywhere. This is their Hausdorff
    /// distance.
    pub(super) fn shift_to(&self, other: &Self) -> f64 {
        let farthest = |from: &Self, to: &Self| {
            let distances =
                from.iter().map(|[x, y, z]| to.distance_to_box(Region::around([x, z], 0.0), [y, y]));
            distances.fold(0.0, f64::max)
        };
        if self == other { 0.0 } else { farthest(self, other).max(farthest(other, self)) }
    }
}

/// The sum of the viewers' shifts, in millimetres. Between two readings, no distance to the nearest viewer has changed by
/// more than they differ. So whoever has some metres to spare need not look again until they are used up.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Odometer(u128);

impl Odometer {
    /// The last reading at which the viewers have gone no more than so many metres further.
    pub(super) fn after(self, metres: f64) -> Self {
        Self(self.0 + (metres.min(FARTHEST) * 1e3) as u128)
    }
}

#[derive(Default)]
pub(super) struct Viewers {
    pub(super) points: Points,
    pub(super) odometer: Odometer,
    /// The points before these, whose memory is used again.
    spare: Points,
}

impl Viewers {
    /// After an error nothing has changed. Without `count_height`, every viewer stands at height 0.
    pub(super) fn move_to(&mut self, viewers: &[[f64; 3]], count_height: bool) -> Result<(), Error> {
        viewers.iter().try_for_each(|viewer| require_point("viewer", *viewer))?;
        self.spare.0.clear();
        self.spare.0.extend(viewers.iter().map(|&[x, y, z]| [x, if count_height { y } else { 0.0 }, z]));
        self.spare.0.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the points are finite"));
        self.spare.0.dedup();
        std::mem::swap(&mut self.points, &mut self.spare);
        let shift = self.points.shift_to(&self.spare).min(2.0 * FARTHEST);
        self.odometer.0 += (shift * 1e3).ceil() as u128;
        self.spare.0.reserve(viewers.len().saturating_sub(self.spare.0.len()));
        Ok(())
    }
}
