//! The tree and its nodes.

use crate::bounds::{Bounds, Hull};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// A box over one contiguous range of instances.
///
/// A node is 40 bytes with no padding: the box as six `f32`, then as `u32` its first instance, the end of its
/// instances, its first child and the end of its children.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Node {
    pub(crate) bounds: Bounds,
    pub(crate) instances: [u32; 2],
    pub(crate) children: [u32; 2],
}

impl Node {
    /// The most children that a node has.
    pub const MAX_CHILDREN: usize = 16;

    /// The box around all of its instances.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The instances under it. The range is never empty.
    #[inline]
    pub fn instances(&self) -> Range<u32> {
        self.instances[0]..self.instances[1]
    }

    /// Its children, as indices into [`Tree::nodes`]. The range is empty for a leaf.
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.children[0] as usize..self.children[1] as usize
    }

    /// Whether it has no children.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.children[0] == self.children[1]
    }
}

/// A cluster tree. The default one is empty, and building again reuses its memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
}

impl Tree {
    /// Every node: the leaves in the order of their instances, then each level above them, the root last.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The instances of each leaf, in order.
    pub fn leaves(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.nodes.iter().take_while(|node| node.is_leaf()).map(Node::instances)
    }

    /// The box around every instance, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.root().map(Node::bounds)
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.root().map_or(0, |root| root.instances[1] as usize)
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The heap memory that the tree holds, spare capacity included.
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    #[inline]
    pub(crate) fn root(&self) -> Option<&Node> {
        self.nodes.last()
    }

    /// Appends a leaf over the next `count` instances. Only leaves may precede it.
    #[inline]
    pub(crate) fn push_leaf(&mut self, bounds: Bounds, count: u32) {
        debug_assert!(count > 0, "a leaf needs an instance");
        debug_assert!(self.nodes.last().is_none_or(Node::is_leaf), "a leaf cannot follow a parent");
        let start = self.nodes.last().map_or(0, |leaf| leaf.instances[1]);
        let end = start.checked_add(count).expect("a tree holds at most u32::MAX instances");
        self.nodes.push(Node { bounds, instances: [start, end], children: [0, 0] });
    }

    /// Appends the parent of `children`, which are neighbours on one level.
    pub(crate) fn push_parent(&mut self, children: Range<usize>) {
        debug_assert!((1..=Node::MAX_CHILDREN).contains(&children.len()), "no node can hold {children:?}");
        let nodes = &self.nodes[children.clone()];
        self.nodes.push(Node {
            bounds: nodes.iter().map(|node| &node.bounds).fold(Hull::EMPTY, Hull::with).bounds(),
            instances: [nodes[0].instances[0], nodes[nodes.len() - 1].instances[1]],
            children: [children.start as u32, children.end as u32],
        });
    }
}
