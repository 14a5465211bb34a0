//! Culling by planes and distance.

use crate::bounds::{self, Bounds};
use crate::{Distances, Node, Tree, View, runs::Runs};
use std::ops::Range;

/// Metres. Leaves up to this width hold plants so dense that a draw for each would cost more than it saves.
const NARROW_LEAF: f64 = 12.0;
/// A leaf with less than this share of its depth inside a plane shows few plants, so picking them out costs
/// few draws and saves nearly the whole leaf.
const GRAZING_SHARE: f64 = 0.2;
/// The most planes that single instances are tested against. Leaving one out only keeps more.
const INSTANCE_PLANES: usize = 6;

impl Tree {
    /// Gives `emit` the instances to draw, as ranges with a LOD, in order and with neighbours merged. It
    /// allocates nothing.
    ///
    /// `origin` is where the tree's own space lies in the world. `instance` gives an instance's position in
    /// that space and its rank. Each position must lie inside its leaf's box, and ranks must ascend within a
    /// leaf; give every instance rank 0 for a sharp edge at the end of the cull distances.
    ///
    /// An instance is never left out if its box is inside the planes and it is nearer than
    /// [`Distances::vanishes_at`], and its LOD is never coarser than [`Distances::lod_at`]. A narrow leaf is
    /// decided as a whole, by its nearest point. A leaf that is wide against a distance which crosses it is
    /// decided instance by instance, and so, given [`Distances::with_reach`], is one that barely reaches inside
    /// a plane, or is wide and crossed by one.
    pub fn cull(
        &self,
        view: &View,
        origin: [f64; 3],
        distances: &Distances,
        instance: impl Fn(u32) -> ([f32; 3], u8),
        emit: impl FnMut(Range<u32>, usize),
    ) {
        let Some(root) = self.root() else { return };
        let eye = view.eye();
        let mut walk = Walk {
            nodes: &self.nodes,
            planes: view.planes(),
            origin,
            eye: [eye[0] - origin[0], eye[1] - origin[1], eye[2] - origin[2]],
            scale: view.distance_scale(),
            distances,
            instance,
            runs: Runs::new(emit),
        };
        walk.siblings(std::slice::from_ref(root), PlaneSet::first(view.planes().len()));
        walk.runs.flush();
    }
}

/// The planes that a box crosses, one bit each. The last bit stands for all of the remaining planes.
#[derive(Clone, Copy, PartialEq)]
struct PlaneSet(u32);

impl PlaneSet {
    const NONE: Self = Self(0);

    #[inline]
    fn first(count: usize) -> Self {
        Self(((1_u64 << count.min(32)) - 1) as u32)
    }

    #[inline]
    fn bit(plane: usize) -> u32 {
        1 << plane.min(31)
    }

    #[inline]
    fn of(self, planes: &[[f64; 4]]) -> impl Iterator<Item = (usize, &[f64; 4])> {
        let planes = if self == Self::NONE { &[] } else { planes };
        planes.iter().enumerate().filter(move |&(index, _)| self.0 & Self::bit(index) != 0)
    }
}

/// How a box that is not outside lies against the planes.
#[derive(Clone, Copy)]
struct Crossing {
    planes: PlaneSet,
    is_grazing: bool,
}

struct Walk<'a, I, E> {
    nodes: &'a [Node],
    planes: &'a [[f64; 4]],
    origin: [f64; 3],
    /// In the tree's space.
    eye: [f64; 3],
    scale: f64,
    distances: &'a Distances<'a>,
    instance: I,
    runs: Runs<E>,
}

impl<I: Fn(u32) -> ([f32; 3], u8), E: FnMut(Range<u32>, usize)> Walk<'_, I, E> {
    fn siblings(&mut self, nodes: &[Node], planes: PlaneSet) {
        let distances = self.distances;
        for node in nodes {
            let [near, far] = bounds::squared_distances(&node.bounds, self.eye);
            let near = near.sqrt() * self.scale;
            if distances.hides(0, near) {
                continue;
            }
            let Some(crossing) = self.cross(&node.bounds, planes) else { continue };
            let far = far.sqrt() * self.scale;
            let lod = distances.lod_at(near);
            let next_lod =
                distances.lod.get(lod).map(|&start| f64::from(start)).filter(|&start| far >= start);
            let is_thinned = distances.hides(u8::MAX, far);

            if crossing.planes == PlaneSet::NONE && next_lod.is_none() && !is_thinned {
                self.runs.push(node.instances(), lod);
            } else if !node.is_leaf() {
                self.siblings(&self.nodes[node.children()], crossing.planes);
            } else {
                let [min, max] = node.bounds;
                let width = f64::from((max[0] - min[0]).max(max[1] - min[1]).max(max[2] - min[2]));
                let is_wide = |distance: f64| is_wide(width, distance / self.scale);
                let by_distance = next_lod.is_some_and(is_wide)
                    || (is_thinned && is_wide(f64::from(distances.vanishes_at(0))));
                let by_planes = distances.reach.is_some()
                    && crossing.planes != PlaneSet::NONE
                    && (crossing.is_grazing || (width > NARROW_LEAF && is_wide(near)));

                let shown = self.thin(node.instances(), near);
                if by_distance || by_planes {
                    self.one_by_one(shown, crossing.planes);
                } else {
                    self.runs.push(shown, lod);
                }
            }
        }
    }

    /// `None` if the box is wholly outside one of `planes`.
    #[inline]
    fn cross(&self, bounds: &Bounds, planes: PlaneSet) -> Option<Crossing> {
        let mut crossing = Crossing { planes: PlaneSet::NONE, is_grazing: false };
        for (index, plane) in planes.of(self.planes) {
            let [least, most] = self.sides(plane, bounds);
            if most < 0.0 {
                return None;
            }
            if least < 0.0 {
                crossing.planes.0 |= PlaneSet::bit(index);
                crossing.is_grazing |= most < GRAZING_SHARE * (most - least);
            }
        }
        Some(crossing)
    }

    /// The least and the greatest value that a plane takes over a box in the tree's space.
    #[inline]
    fn sides(&self, plane: &[f64; 4], [min, max]: &Bounds) -> [f64; 2] {
        let (mut least, mut most) = (plane[3], plane[3]);
        for axis in 0..3 {
            let low = plane[axis] * (self.origin[axis] + f64::from(min[axis]));
            let high = plane[axis] * (self.origin[axis] + f64::from(max[axis]));
            least += if low < high { low } else { high };
            most += if low > high { low } else { high };
        }
        [least, most]
    }

    /// The prefix of a leaf whose ranks still show at `distance`.
    #[inline]
    fn thin(&self, leaf: Range<u32>, distance: f64) -> Range<u32> {
        if !self.distances.hides(u8::MAX, distance) {
            return leaf;
        }
        let shows = |index| !self.distances.hides((self.instance)(index).1, distance);
        let (mut base, mut count) = (leaf.start, leaf.end - leaf.start);
        while count > 1 {
            let half = count / 2;
            base = std::hint::select_unpredictable(shows(base + half), base + half, base);
            count -= half;
        }
        leaf.start..base + u32::from(shows(base))
    }

    #[inline(never)]
    fn one_by_one(&mut self, instances: Range<u32>, crossed: PlaneSet) {
        // Moved into the tree's space, and outwards by the reach, so that a position is all there is to test.
        let (mut planes, mut count) = ([[0.0; 4]; INSTANCE_PLANES], 0);
        if let Some(reach) = &self.distances.reach {
            for (moved, (_, plane)) in planes.iter_mut().zip(crossed.of(self.planes)) {
                *moved = *plane;
                moved[3] = self.sides(plane, reach)[1];
                count += 1;
            }
        }
        let planes = &planes[..count];
        for index in instances {
            let ([x, y, z], rank) = (self.instance)(index);
            let [x, y, z] = [f64::from(x), f64::from(y), f64::from(z)];
            if planes.iter().any(|plane| side(plane, [x, y, z]) < 0.0) {
                continue;
            }
            let [x, y, z] = [x - self.eye[0], y - self.eye[1], z - self.eye[2]];
            let distance = (x * x + y * y + z * z).sqrt() * self.scale;
            if !self.distances.hides(rank, distance) {
                self.runs.push(index..index + 1, self.distances.lod_at(distance));
            }
        }
    }
}

/// Whether deciding a leaf as a whole would be too coarse at `distance`. Leaves of an eighth of a distance
/// widen the area inside it by about 16%.
#[inline]
fn is_wide(width: f64, distance: f64) -> bool {
    width > distance / 2.0 || (width > NARROW_LEAF && width > distance / 8.0)
}

#[inline]
fn side(plane: &[f64; 4], [x, y, z]: [f64; 3]) -> f64 {
    plane[0] * x + plane[1] * y + plane[2] * z + plane[3]
}
