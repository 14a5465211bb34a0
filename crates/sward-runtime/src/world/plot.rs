//! The plants of one variety on a small square of ground, sorted so that a search looks at few of them.

use super::Home;
use crate::geometry::{Line, Reach, Span};
use crate::{Batch, Instance, Region};
use smallvec::SmallVec;

/// About so many plants share a bin.
const PER_BIN: f64 = 4.0;
/// Covers the rounding of a bin's edges, in metres.
const EDGE: f64 = 1e-3;

#[derive(Default)]
pub(crate) struct Plot {
    /// One for each section that has plants here.
    pub(super) parts: SmallVec<[Part; 1]>,
}

impl Plot {
    pub(crate) fn plants(&self) -> impl Iterator<Item = (&Home, &Instance)> {
        self.parts.iter().flat_map(|part| part.instances.iter().map(|instance| (&part.home, instance)))
    }

    /// The plant at an index among [`Plot::plants`].
    pub(crate) fn plant(&self, mut index: usize) -> Option<(&Home, &Instance)> {
        for part in &self.parts {
            match part.instances.get(index) {
                Some(instance) => return Some((&part.home, instance)),
                None => index -= part.instances.len(),
            }
        }
        None
    }

    pub(crate) fn len(&self) -> usize {
        self.parts.iter().map(|part| part.instances.len()).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        let heap = |part: &Part| size_of_val(&*part.instances) + size_of_val(&*part.starts);
        size_of::<Self>().max(size_of_val(&*self.parts)) + self.parts.iter().map(heap).sum::<usize>()
    }
}

pub(super) struct Part {
    pub(super) home: Home,
    /// Bin by bin, along the rows.
    instances: Box<[Instance]>,
    /// Where each bin starts among the instances, and then where the last ends.
    starts: SmallVec<[u32; 10]>,
    bins: Bins,
    /// Of the lowest position and the highest.
    heights: [f64; 2],
    /// The greatest of any plant, as [`Reach::posed`] takes them.
    scale: f64,
    lean: f64,
}

/// A grid with as many rows as columns. Its outer bins reach on without end.
#[derive(Clone, Copy)]
struct Bins {
    side: u32,
    min: [f64; 2],
    per_metre: [f64; 2],
}

impl Bins {
    #[inline]
    fn index(&self, axis: usize, metres: f64) -> usize {
        // The cast saturates.
        (((metres - self.min[axis]) * self.per_metre[axis]) as u32).min(self.side - 1) as usize
    }
}

impl Part {
    /// The batch's plants must lie in the region.
    pub(super) fn new(batch: &Batch, region: Region) -> Self {
        let (home, unsorted) = (Home::of(batch), batch.instances());
        let side = ((unsorted.len() as f64 / PER_BIN).sqrt() as u32).max(1);
        let per_metre = region.size().map(|metres| f64::from(side) / metres);
        let bins = Bins { side, min: region.min, per_metre };
        let bin_of = |instance: &Instance| {
            let position = home.position(instance);
            bins.index(1, position.z) * side as usize + bins.index(0, position.x)
        };
        // A counting sort. Each bin is filled from its end, which leaves its count at its start.
        let mut starts: SmallVec<[u32; 10]> = smallvec::smallvec![0; (side * side) as usize + 1];
        let places = starts.as_mut_slice();
        unsorted.iter().for_each(|instance| places[bin_of(instance)] += 1);
        (1..places.len()).for_each(|bin| places[bin] += places[bin - 1]);
        let mut instances: Box<[Instance]> = unsorted.into();
        for instance in unsorted {
            let place = &mut places[bin_of(instance)];
            *place -= 1;
            instances[*place as usize] = *instance;
        }
        let Extremes { heights, scale, lean } = Extremes::of(unsorted);
        let heights = heights.map(|height| home.origin.y + f64::from(height));
        Self { home, instances, starts, bins, heights, scale, lean }
    }

    /// The plants in a row whose x may lie between two values.
    #[inline]
    fn in_row(&self, row: usize, [low, high]: [f64; 2]) -> &[Instance] {
        let first = row * self.bins.side as usize;
        let from = self.starts[first + self.bins.index(0, low)];
        let to = self.starts[first + self.bins.index(0, high) + 1];
        &self.instances[from as usize..to as usize]
    }

    /// Gives the plants in a region, and some others.
    #[inline]
    pub(super) fn in_region(&self, Region { min, max }: Region, mut each: impl FnMut(&Instance)) {
        for row in self.bins.index(1, min[1])..self.bins.index(1, max[1]) + 1 {
            self.in_row(row, [min[0], max[0]]).iter().for_each(&mut each);
        }
    }

    /// Gives the plants on which a shape with this reach comes within `radius` of a span, and some others.
    #[inline]
    pub(super) fn along(
        &self,
        line: &Line,
        span: Span,
        shape: Reach,
        radius: f64,
        mut each: impl FnMut(&Instance),
    ) {
        let reach = shape.posed(self.scale, self.lean).grown(radius);
        let Some(span) = line.between(1, reach.heights(self.heights), span) else { return };
        let Region { min, max } = line.region(span).grown(reach.side);
        let depth = self.bins.per_metre[1].recip();
        for row in self.bins.index(1, min[1])..self.bins.index(1, max[1]) + 1 {
            let start = self.bins.min[1] + row as f64 * depth;
            let band = [start - reach.side - EDGE, start + depth + reach.side + EDGE];
            let Some(span) = line.between(2, band, span) else { continue };
            let [low, high] = line.range(0, span);
            for instance in self.in_row(row, [low - reach.side, high + reach.side]) {
                if line.passes(self.home.position(instance), reach, span) {
                    each(instance);
                }
            }
        }
    }
}

struct Extremes {
    heights: [f32; 2],
    scale: f64,
    lean: f64,
}

impl Extremes {
    fn of(instances: &[Instance]) -> Self {
        let mut heights = [f32::MAX, f32::MIN];
        let mut scale = 0;
        let mut tilt = 0;
        for Instance { position: [_, y, _], rotation, scale: scales, .. } in instances {
            heights = [heights[0].min(*y), heights[1].max(*y)];
            // Positive half floats are in the order of their bits.
            scale = scales.iter().fold(scale, |most, bits| most.max(*bits));
            tilt = tilt.max(i64::from(rotation[0]).pow(2) + i64::from(rotation[2]).pow(2));
        }
        let scale = Instance { scale: [scale; 3], ..Instance::default() }.scales()[0].into();
        // A unit quaternion's x and z have a length of sin(θ / 2).
        Self { heights, scale, lean: 2.0 * (tilt as f64).sqrt() / f64::from(i16::MAX) }
    }
}
