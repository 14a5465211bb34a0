//! Box, sphere and ray queries.
//!
//! Each works in the space of the tree's boxes, allocates nothing, and gives the instances of every leaf that
//! the shape touches, in order, with neighbours merged. The caller tests those candidates exactly.

use crate::bounds::{self, Bounds};
use crate::{Node, Tree, runs::Runs};
use std::ops::Range;

impl Tree {
    /// Gives ranges that hold every instance whose box touches `bounds`, and their leaves' other instances.
    pub fn query_box(&self, [min, max]: Bounds, emit: impl FnMut(Range<u32>)) {
        self.query(|node| (0..3).all(|axis| node[0][axis] <= max[axis] && min[axis] <= node[1][axis]), emit);
    }

    /// Gives ranges that hold every instance whose box touches the sphere, and their leaves' other instances.
    pub fn query_sphere(&self, center: [f32; 3], radius: f32, emit: impl FnMut(Range<u32>)) {
        if radius >= 0.0 && !center.iter().any(|value| value.is_nan()) {
            let (center, radius) = (center.map(f64::from), f64::from(radius));
            self.query(|node| bounds::squared_distances(node, center)[0] <= radius * radius, emit);
        }
    }

    /// Gives ranges that hold every instance whose box touches `origin + t × direction` for a `t` from 0 to
    /// `max_t`, and their leaves' other instances. They come in the tree's order, not nearest first.
    pub fn query_ray(&self, origin: [f32; 3], direction: [f32; 3], max_t: f32, emit: impl FnMut(Range<u32>)) {
        if max_t >= 0.0 && origin.iter().chain(&direction).all(|value| value.is_finite()) {
            let (origin, direction) = (origin.map(f64::from), direction.map(f64::from));
            self.query(|node| ray_touches(node, origin, direction, f64::from(max_t)), emit);
        }
    }

    /// Gives the instances of every leaf whose box passes a test of the caller's own. The test must pass any box that
    /// holds one that passes.
    pub fn query(&self, touches: impl Fn(&Bounds) -> bool, mut emit: impl FnMut(Range<u32>)) {
        let mut runs = Runs::new(|range, _| emit(range));
        if let Some(root) = self.root() {
            self.visit_leaves(root, &touches, &mut |leaf| runs.push(leaf, 0));
        }
        runs.flush();
    }

    fn visit_leaves(
        &self,
        node: &Node,
        touches: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(Range<u32>),
    ) {
        if !touches(&node.bounds) {
            return;
        }
        if node.is_leaf() {
            visit(node.instances());
        }
        for child in &self.nodes[node.children()] {
            self.visit_leaves(child, touches, visit);
        }
    }
}

fn ray_touches(bounds: &Bounds, origin: [f64; 3], direction: [f64; 3], max_t: f64) -> bool {
    let (mut enter, mut leave) = (0.0_f64, max_t);
    for axis in 0..3 {
        let [low, high] = bounds.map(|corner| f64::from(corner[axis]) - origin[axis]);
        if direction[axis] != 0.0 {
            let (a, b) = (low / direction[axis], high / direction[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= leave
}
