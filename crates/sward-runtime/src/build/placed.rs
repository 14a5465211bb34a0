//! Sorts hand-placed plants into a tree.

use super::pool::Pool;
use super::{Buffers, Order};
use crate::{Bounds, Instance, Terrain};
use glam::Vec3;
use std::sync::Arc;
use sward_hism::merge_bounds;

/// Scratch memory for the hand-placed plants of one batch.
#[derive(Default)]
pub(super) struct Placed {
    unsorted: Vec<Instance>,
    boxes: Vec<Bounds>,
    tree: sward_hism::Scratch,
}

impl Placed {
    /// Stands an order's plants on the ground. Returns a box around a plant's position that holds any of them.
    pub(super) fn stand(&mut self, order: &Order, terrain: &Terrain) -> Bounds {
        let planting = &order.recipe.planting;
        let is_wanted = |instance: &Instance| {
            f32::from(instance.rank) < planting.density_scale * 256.0 && order.wants(instance)
        };
        let standing = order.inputs.standing(terrain, order.section.origin()).map(|(_, instance)| instance);
        self.unsorted.clear();
        self.unsorted.extend(standing.filter(is_wanted));
        self.boxes.clear();
        let mut reach = [[0.0; 3]; 2];
        for instance in &self.unsorted {
            // Rounding must not leave the position outside its own box.
            let [min, max] =
                merge_bounds([instance.position; 2], instance.bounds(planting.mesh)).map(Vec3::from);
            let corners = [min - 0.001, max + 0.001];
            self.boxes.push(corners.map(Vec3::into));
            reach =
                merge_bounds(reach, corners.map(|corner| (corner - Vec3::from(instance.position)).into()));
        }
        reach
    }

    /// Builds the tree of the plants that were stood last, if there are any.
    pub(super) fn sort(&mut self, pool: &Arc<Pool>) -> Option<Buffers> {
        let mut buffers = (!self.unsorted.is_empty()).then(|| pool.take(self.unsorted.len()))?;
        let Buffers { instances, tree, .. } = &mut buffers;
        let order = tree.build(&self.boxes, &mut self.tree);
        instances.extend(order.iter().map(|&index| self.unsorted[index as usize]));
        for leaf in tree.leaves() {
            instances[leaf.start as usize..leaf.end as usize]
                .sort_unstable_by_key(|instance| (instance.rank, instance.id));
        }
        Some(buffers)
    }
}
