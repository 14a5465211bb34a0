//! The planes that cross one tree, moved into its space and tested four at a time.

use crate::bounds::{Bounds, least, most};
use glam::{DVec3, DVec4, Vec3, Vec4};

/// The most planes that are tested below the root. Leaving one out only keeps more.
const MOST_PLANES: usize = 32;
/// Planes move outwards by this share of the numbers in their sums, which is more than f32 rounding can take.
const SLACK: f64 = 1e-6;
/// A leaf with less than this share of its depth inside a plane shows few plants, so picking them out costs
/// few draws and saves nearly the whole leaf.
const GRAZING_SHARE: f32 = 0.13;

/// How a box that is not outside lies against the planes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Inside,
    Crossing,
    /// It barely reaches inside one plane.
    Grazing,
}

/// Four planes, one in each lane.
#[derive(Clone, Copy)]
struct Group {
    normal: [Vec4; 3],
    offset: Vec4,
    /// Moved outwards by an instance's reach, so that its position is all there is to test.
    instance_offset: Vec4,
}

impl Group {
    /// A plane of zeros has everything inside it.
    const UNUSED: Self =
        Self { normal: [Vec4::ZERO; 3], offset: Vec4::ZERO, instance_offset: Vec4::INFINITY };

    /// The least and the greatest of `normal · point` over a box.
    #[inline]
    fn span(&self, [min, max]: &Bounds) -> [Vec4; 2] {
        let along = |axis: usize| (self.normal[axis] * min[axis], self.normal[axis] * max[axis]);
        let (x, y, z) = (along(0), along(1), along(2));
        [x.0.min(x.1) + y.0.min(y.1) + z.0.min(z.1), x.0.max(x.1) + y.0.max(y.1) + z.0.max(z.1)]
    }
}

pub(crate) struct Planes {
    groups: [Group; MOST_PLANES / 4],
    count: usize,
}

impl Planes {
    pub const NONE: Self = Self { groups: [Group::UNUSED; MOST_PLANES / 4], count: 0 };

    /// Takes those of the world's planes that cross the root's box. Returns false if it is outside one.
    pub fn gather(
        &mut self,
        planes: &[[f64; 4]],
        origin: [f64; 3],
        root: &Bounds,
        reach: Option<&Bounds>,
    ) -> bool {
        let [min, max] = root.map(|corner| Vec3::from(corner).as_dvec3());
        for &plane in planes {
            let normal = DVec4::from(plane).truncate();
            let offset = plane[3] + normal.dot(origin.into());
            let (low, high) = (normal * min, normal * max);
            let sum =
                |pick: fn(f64, f64) -> f64| pick(low.x, high.x) + pick(low.y, high.y) + pick(low.z, high.z);
            if offset + sum(most) < 0.0 {
                return false;
            }
            if offset + sum(least) < 0.0 && self.count < MOST_PLANES {
                self.push(normal, offset + SLACK * (offset.abs() + low.abs().max(high.abs()).element_sum()));
            }
        }
        if let Some(reach) = reach {
            for group in &mut self.groups[..self.count.div_ceil(4)] {
                group.instance_offset = group.offset + group.span(reach)[1];
            }
        }
        true
    }

    fn push(&mut self, normal: DVec3, offset: f64) {
        // Planes come at any scale, which need not fit an f32.
        let plane = (normal.extend(offset) * normal.abs().element_sum().recip()).as_vec4();
        let (group, lane) = (&mut self.groups[self.count / 4], self.count % 4);
        for axis in 0..3 {
            group.normal[axis][lane] = plane[axis];
        }
        group.offset[lane] = plane.w;
        self.count += 1;
    }

    #[inline]
    fn groups(&self) -> &[Group] {
        &self.groups[..self.count.div_ceil(4)]
    }

    /// `None` if the box is wholly outside a plane.
    #[inline]
    pub fn overlap(&self, bounds: &Bounds) -> Option<Overlap> {
        let (mut is_crossing, mut is_grazing) = (false, false);
        for group in self.groups() {
            let [low, high] = group.span(bounds);
            let (outermost, innermost) = (low + group.offset, high + group.offset);
            if innermost.cmplt(Vec4::ZERO).any() {
                return None;
            }
            is_crossing |= outermost.cmplt(Vec4::ZERO).any();
            is_grazing |= innermost.cmplt((high - low) * GRAZING_SHARE).any();
        }
        Some(match (is_crossing, is_grazing) {
            (false, _) => Overlap::Inside,
            (true, false) => Overlap::Crossing,
            (true, true) => Overlap::Grazing,
        })
    }

    /// A bit for each of four instances that is wholly outside a plane, given their x, y and z. With no reach, none is.
    #[inline]
    pub fn exclude(&self, [x, y, z]: [Vec4; 3]) -> u32 {
        let outside = |index: usize| {
            let Group { normal, instance_offset, .. } = &self.groups[index / 4];
            let lane = |numbers: &Vec4| numbers.as_ref()[index % 4];
            let along = x * lane(&normal[0]) + y * lane(&normal[1]) + z * lane(&normal[2]);
            along.cmplt(Vec4::splat(-lane(instance_offset))).bitmask()
        };
        (0..self.count).fold(0, |bits, index| bits | outside(index))
    }
}
