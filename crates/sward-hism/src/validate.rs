//! Checks of a tree's invariants.

use crate::bounds::{self, Bounds};
use crate::{Node, Tree};

/// Walks recurse, so this bounds the stack that a tree from a file can use. The builders need 16 at most.
const MAX_LEVELS: usize = 32;

/// What is wrong with a tree. Nodes are named by their index in [`Tree::nodes`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// A node's box is inside out or not finite.
    #[error("node {node} has the box {bounds:?}, which is inside out or not finite")]
    Bounds {
        /// The node at fault.
        node: usize,
        /// Its box.
        bounds: Bounds,
    },
    /// A node does not fit with the others.
    #[error("node {node} {problem}")]
    Structure {
        /// The node at fault.
        node: usize,
        /// What is wrong, as the rest of a sentence.
        problem: &'static str,
    },
    /// The tree was built over another number of instances.
    #[error("the tree covers {tree} instances, but there are {given}")]
    Count {
        /// How many the tree covers.
        tree: usize,
        /// How many were given.
        given: usize,
    },
    /// An instance sticks out of its leaf.
    #[error("instance {instance} has the box {bounds:?}, which its leaf, node {node}, does not enclose")]
    Instance {
        /// The instance's place in the tree's order.
        instance: u32,
        /// Its box.
        bounds: Bounds,
        /// Its leaf.
        node: usize,
    },
}

impl Tree {
    /// Makes a tree from what [`Tree::nodes`] gave, if it passes [`Tree::validate`]. The nodes may come from an
    /// untrusted file. Compare [`Tree::len`] with the number of instances before using its ranges.
    pub fn from_nodes(nodes: Vec<Node>) -> Result<Self, TreeError> {
        let tree = Self { nodes };
        tree.validate()?;
        Ok(tree)
    }

    /// Checks that the nodes form one tree, that its leaves cover each instance once, and that every box is
    /// finite and encloses its children.
    pub fn validate(&self) -> Result<(), TreeError> {
        // The nodes from `orphan` on have no parent yet, and parents adopt them in order.
        let mut orphan = 0;
        let (mut levels, mut level_start) = (1, 0);
        for (index, node) in self.nodes.iter().enumerate() {
            let require = |holds: bool, problem| {
                if holds { Ok(()) } else { Err(TreeError::Structure { node: index, problem }) }
            };
            if !bounds::is_valid(&node.bounds) {
                return Err(TreeError::Bounds { node: index, bounds: node.bounds });
            }
            require(!node.instances().is_empty(), "has no instances")?;
            if node.is_leaf() {
                let start = self.nodes[..index].last().map_or(0, |leaf| leaf.instances[1]);
                require(orphan == 0 && node.children == [0, 0], "is a leaf out of place")?;
                require(node.instances[0] == start, "does not start where the leaf before it ends")?;
                continue;
            }
            let children = node.children();
            require(
                children.start == orphan && orphan < children.end && children.end <= index,
                "has children other than the next nodes that lack a parent",
            )?;
            require(children.len() <= Node::MAX_CHILDREN, "has more than 16 children")?;
            if children.end > level_start {
                (levels, level_start) = (levels + 1, index);
                require(levels <= MAX_LEVELS, "is more than 32 levels high")?;
            }
            orphan = children.end;
            let children = &self.nodes[children];
            let end = children.iter().try_fold(node.instances[0], |start, child| {
                (child.instances[0] == start).then_some(child.instances[1])
            });
            require(end == Some(node.instances[1]), "does not cover the same instances as its children")?;
            require(
                children.iter().all(|child| bounds::encloses(&node.bounds, &child.bounds)),
                "does not enclose its children",
            )?;
        }
        if orphan + 1 < self.nodes.len() {
            return Err(TreeError::Structure { node: orphan, problem: "has no parent, and is not the root" });
        }
        Ok(())
    }

    /// Does [`Tree::validate`], and checks that each instance lies inside its leaf. `boxes` has one box for
    /// each instance, in the tree's order.
    pub fn validate_instances(&self, boxes: impl IntoIterator<Item = Bounds>) -> Result<(), TreeError> {
        self.validate()?;
        let (mut boxes, mut given) = (boxes.into_iter().fuse(), 0);
        for (node, instances) in self.leaves().enumerate() {
            for (instance, bounds) in instances.zip(&mut boxes) {
                given += 1;
                if !bounds::encloses(&self.nodes[node].bounds, &bounds) {
                    return Err(TreeError::Instance { instance, bounds, node });
                }
            }
        }
        given += boxes.count();
        if given == self.len() { Ok(()) } else { Err(TreeError::Count { tree: self.len(), given }) }
    }
}
