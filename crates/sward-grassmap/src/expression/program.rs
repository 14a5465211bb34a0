//! An expression as a list of steps, each after those that it reads.

use std::collections::HashMap;

use super::node::{Node, Op};

/// In quads. A gradient reads the next height sample, and whether that has ground depends on the quad beyond it.
pub(crate) const RIM: i32 = 2;

#[derive(Debug)]
pub(crate) struct Program {
    /// The last gives the result. What an expression says twice is here once.
    pub steps: Vec<Step>,
    /// Whether it has a term that reads other samples than its own and their gradient.
    pub is_wide: bool,
    /// The quads that it reads beyond its reach: [`RIM`], or none if it reads each sample alone.
    pub rim: i32,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub op: Op,
    /// Earlier steps.
    pub inputs: Vec<usize>,
    /// As a [`Node`] has them.
    pub key: u128,
    pub reach: [i32; 2],
}

impl Program {
    pub fn new(root: &Node) -> Self {
        let mut program = Self { steps: Vec::new(), is_wide: false, rim: 0 };
        program.add(root, &mut HashMap::new());
        program
    }

    fn add(&mut self, node: &Node, added: &mut HashMap<u128, usize>) -> usize {
        if let Some(&index) = added.get(&node.key) {
            return index;
        }
        let inputs: Vec<usize> = node.inputs.iter().map(|input| self.add(input, added)).collect();
        self.is_wide |= node.op.reach().is_some();
        if self.is_wide || matches!(node.op, Op::Gradient(_)) {
            self.rim = RIM;
        }
        let index = self.steps.len();
        self.steps.push(Step { op: node.op.clone(), inputs, key: node.key, reach: node.reach });
        added.insert(node.key, index);
        index
    }

    pub fn root(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.steps.iter().map(|step| &step.op)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.root().key == other.root().key
    }
}

impl std::hash::Hash for Program {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.root().key.hash(state);
    }
}
