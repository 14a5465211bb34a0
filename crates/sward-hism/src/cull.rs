//! Culling by planes and distance.

use crate::bounds;
use crate::planes::{Overlap, Planes};
use crate::sieve::Sieve;
use crate::{Distances, Node, Tree, View, runs::Runs};
use std::ops::Range;

/// Metres. Leaves up to this width hold plants so dense that a draw for each would cost more than it saves.
const NARROW_LEAF: f64 = 12.0;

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
    /// a plane, or is wide and crossed by one. Of the planes that cross the whole tree's box, the first 32 are used.
    /// [`Distances::with_long_ranges`] decides more leaves as a whole.
    pub fn cull(
        &self,
        view: &View,
        origin: [f64; 3],
        distances: &Distances,
        instance: impl Fn(u32) -> ([f32; 3], u8),
        emit: impl FnMut(Range<u32>, usize),
    ) {
        let Some(root) = self.root() else { return };
        let (eye, scale) = (view.eye(), view.distance_scale());
        let eye = [eye[0] - origin[0], eye[1] - origin[1], eye[2] - origin[2]];
        // Most trees are out of range, and are spared the planes.
        if distances.hides(0, bounds::squared_distances(&root.bounds, eye)[0].sqrt() * scale) {
            return;
        }
        let planes = &mut { Planes::NONE };
        if planes.gather(view.planes(), origin, &root.bounds, distances.reach.as_ref()) {
            let (nodes, runs) = (&self.nodes[..], Runs::new(emit));
            let mut walk = Walk { nodes, planes, eye, scale, distances, instance, runs };
            walk.siblings(std::slice::from_ref(root));
            walk.runs.flush();
        }
    }
}

struct Walk<'a, I, E> {
    nodes: &'a [Node],
    planes: &'a Planes,
    /// In the tree's space.
    eye: [f64; 3],
    scale: f64,
    distances: &'a Distances<'a>,
    instance: I,
    runs: Runs<E>,
}

impl<I: Fn(u32) -> ([f32; 3], u8), E: FnMut(Range<u32>, usize)> Walk<'_, I, E> {
    fn siblings(&mut self, nodes: &[Node]) {
        let distances = *self.distances;
        let gone = f64::from(distances.vanishes_at(0));
        let thinned = distances.thinned_from();
        for node in nodes {
            let Some(overlap) = self.planes.overlap(&node.bounds) else { continue };
            let [near, far] = bounds::squared_distances(&node.bounds, self.eye);
            let (near, far) = (near.sqrt() * self.scale, far.sqrt() * self.scale);
            if near >= gone {
                continue;
            }
            let lod = distances.lod_at(near);
            let next_lod =
                distances.lod.get(lod).map(|&start| f64::from(start)).filter(|&start| far >= start);
            let is_thinned = far >= thinned;

            if overlap == Overlap::Inside && next_lod.is_none() && !is_thinned {
                self.runs.push(node.instances(), lod);
            } else if !node.is_leaf() {
                self.siblings(&self.nodes[node.children()]);
            } else if distances.long_ranges {
                // Only the finest LOD is dear enough to pick instances out for.
                if lod == 0 && next_lod.is_some_and(|start| width(node) > start / self.scale) {
                    let sieve =
                        Sieve::new(None, self.eye, self.scale, &Distances::new(distances.lod, None), 0..1);
                    sieve.sift(node.instances(), &self.instance, &mut self.runs);
                } else {
                    self.runs.push(node.instances(), lod);
                }
            } else {
                let width = width(node);
                let is_wide = |distance: f64| is_wide(width, distance / self.scale);
                let by_distance = next_lod.is_some_and(is_wide) || (is_thinned && is_wide(gone));
                let by_planes = match overlap {
                    Overlap::Inside => false,
                    Overlap::Crossing => width > NARROW_LEAF && is_wide(near),
                    Overlap::Grazing => true,
                };

                let shown =
                    if near >= thinned { self.thin(node.instances(), near) } else { node.instances() };
                if by_distance || (by_planes && distances.reach.is_some()) {
                    let planes = (overlap != Overlap::Inside).then_some(self.planes);
                    let sieve =
                        Sieve::new(planes, self.eye, self.scale, &distances, lod..distances.lod_at(far));
                    sieve.sift(shown, &self.instance, &mut self.runs);
                } else {
                    self.runs.push(shown, lod);
                }
            }
        }
    }

    /// The prefix of a leaf whose ranks still show at `distance`.
    #[inline]
    fn thin(&self, leaf: Range<u32>, distance: f64) -> Range<u32> {
        let Some(hidden) = self.distances.first_hidden_rank(distance) else { return leaf };
        let shows = |index| (self.instance)(index).1 < hidden;
        // Ranks are usually spread evenly, so the search starts where they would put the end, and reads few
        // cache lines. Its steps double, so it is logarithmic for any ranks.
        let guess = leaf.start + (leaf.len() as u64 * u64::from(hidden) / 256) as u32;
        let (mut unknown, mut probe, mut step) = (leaf.clone(), guess, 1_u32);
        while !unknown.is_empty() {
            if !unknown.contains(&probe) {
                probe = unknown.start.midpoint(unknown.end);
            }
            if shows(probe) {
                (unknown.start, probe) = (probe + 1, probe.saturating_add(step));
            } else {
                (unknown.end, probe) = (probe, probe.saturating_sub(step));
            }
            step = step.saturating_mul(2);
        }
        leaf.start..unknown.start
    }
}

/// The longest side of a node's box.
#[inline]
fn width(node: &Node) -> f64 {
    let [min, max] = node.bounds;
    bounds::most(bounds::most(max[0] - min[0], max[1] - min[1]), max[2] - min[2]).into()
}

/// Whether deciding a leaf as a whole would be too coarse at `distance`. Leaves of an eighth of a distance
/// widen the area inside it by about 16%.
#[inline]
fn is_wide(width: f64, distance: f64) -> bool {
    width > distance / 2.0 || (width > NARROW_LEAF && width > distance / 8.0)
}
