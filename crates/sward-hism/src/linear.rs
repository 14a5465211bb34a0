//! The linear builder, for leaves that are already clustered.

use crate::{Bounds, Node, Tree};

impl Tree {
    /// Builds the tree over leaves given as (box, number of instances), in the order of their instances.
    ///
    /// Every 16 leaves in a row share a parent, so leaves that follow each other should lie close together, as
    /// along a Hilbert curve. Leaves with no instances are left out. Nothing is sorted, and nothing is
    /// allocated once the tree has held as many leaves.
    ///
    /// # Panics
    /// If there are more than `u32::MAX` instances.
    pub fn build_from_leaves(&mut self, leaves: impl IntoIterator<Item = (Bounds, u32)>) {
        self.nodes.clear();
        for (bounds, count) in leaves.into_iter().filter(|&(_, count)| count > 0) {
            self.push_leaf(bounds, count);
        }
        self.stack_levels(0);
    }

    /// Adds levels over the nodes from `start` on, until one node is left.
    pub(crate) fn stack_levels(&mut self, start: usize) {
        let mut level = start..self.nodes.len();
        while level.len() > 1 {
            for first in level.clone().step_by(Node::MAX_CHILDREN) {
                self.push_parent(first..level.end.min(first + Node::MAX_CHILDREN));
            }
            level = level.end..self.nodes.len();
        }
    }
}
