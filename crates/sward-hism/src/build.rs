//! The general builder, for instances in any order.
//!
//! One counting sort lays the instances along a Z-order curve. Halving the curve halves space, so leaves are
//! cut where a half holds few enough instances, and never straddle one of the curve's jumps. A cell that is
//! still too full holds a clump, and is sorted again on a finer grid of its own.

use crate::bounds::{self, Bounds};
use crate::{Node, Tree, grid::Grid};
use std::ops::Range;

const LEAF_INSTANCES: usize = 256;
/// Cells are much smaller than leaves, so that even input needs only one sort.
const CELL_INSTANCES: usize = 32;
/// Past this many levels the cuts are too lopsided to follow, and plain groups of 16 bound the depth.
const LEVELS_ALONG_CUTS: usize = 8;

/// Working memory for [`Tree::build`]: about 10 bytes for each instance. Keep it to build again without
/// allocating.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    order: Vec<u32>,
    unsorted: Vec<u32>,
    cells: Vec<u16>,
    grid: Grid,
    /// For each sort in progress, where each cell starts in `order`, and where the last one ends.
    starts: Vec<u32>,
    /// For each node, how many halvings deep the cut before it lies. A shallow cut parts distant nodes.
    cut_depths: Vec<u32>,
}

impl Tree {
    /// Builds the tree over one box for each instance, and returns the order that the instances must take:
    /// place `i` belongs to the instance that was at `order[i]`.
    ///
    /// A leaf holds up to 256 instances, and they may be reordered within it. To thin by rank, sort each of
    /// [`Tree::leaves`] by rank. A box that is not finite does no harm to the others, and
    /// [`Tree::validate_instances`] reports it.
    ///
    /// # Panics
    /// If there are more than `u32::MAX` instances.
    pub fn build<'a>(&mut self, boxes: &[Bounds], scratch: &'a mut Scratch) -> &'a [u32] {
        let count = u32::try_from(boxes.len()).expect("a tree holds at most u32::MAX instances");
        self.nodes.clear();
        scratch.cut_depths.clear();
        scratch.order.clear();
        scratch.order.extend(0..count);
        let mut builder = Builder { tree: self, boxes, scratch, next_cut: 0 };
        builder.cluster(0..boxes.len(), 0);
        builder.stack_levels();
        &scratch.order
    }
}

struct Builder<'a> {
    tree: &'a mut Tree,
    boxes: &'a [Bounds],
    scratch: &'a mut Scratch,
    /// The shallowest cut passed since the last leaf.
    next_cut: u32,
}

impl Builder<'_> {
    /// Makes leaves of a part of the order that is not sorted yet.
    fn cluster(&mut self, part: Range<usize>, depth: u32) {
        if part.len() <= LEAF_INSTANCES {
            return self.leaf(part);
        }
        let first_cell = self.scratch.starts.len();
        if self.sort(part.clone()) {
            self.cut_cells(first_cell..self.scratch.starts.len() - 1, depth);
        } else {
            self.cut_evenly(part, depth);
        }
        self.scratch.starts.truncate(first_cell);
    }

    /// Sorts a part by cell and appends the cells' starts. Returns whether it fills more than one cell.
    fn sort(&mut self, part: Range<usize>) -> bool {
        let Scratch { order, unsorted, cells, grid, starts, .. } = &mut *self.scratch;
        unsorted.clear();
        unsorted.extend_from_slice(&order[part.clone()]);
        let centers = || unsorted.iter().map(|&index| bounds::center(&self.boxes[index as usize]));

        let finite = centers().filter(|[x, y, z]| (x * 0.0 + y * 0.0 + z * 0.0) == 0.0);
        let around = finite.fold(bounds::EMPTY, |around, center| bounds::union(around, &[center; 2]));
        let bits = (part.len() / CELL_INSTANCES).next_power_of_two().ilog2().min(Grid::MAX_BITS);
        grid.cover(around, bits);
        cells.clear();
        cells.extend(centers().map(|center| grid.cell(center)));

        let first_cell = starts.len();
        starts.resize(first_cell + (1 << bits) + 1, 0);
        starts[first_cell] = part.start as u32;
        // Each slot holds its cell's count, then its start, and at last its end, which is the next one's start.
        let slots = &mut starts[first_cell + 1..];
        for &cell in cells.iter() {
            slots[usize::from(cell)] += 1;
        }
        let is_spread = (slots[usize::from(cells[0])] as usize) < part.len();
        let mut start = part.start as u32;
        for slot in slots.iter_mut() {
            start += std::mem::replace(slot, start);
        }
        for (&cell, &index) in cells.iter().zip(unsorted.iter()) {
            let slot = &mut slots[usize::from(cell)];
            order[*slot as usize] = index;
            *slot += 1;
        }
        is_spread
    }

    /// Makes leaves of a run of cells, whose length is a power of two.
    fn cut_cells(&mut self, cells: Range<usize>, depth: u32) {
        let part = self.scratch.starts[cells.start] as usize..self.scratch.starts[cells.end] as usize;
        if part.len() <= LEAF_INSTANCES || cells.len() == 1 {
            return self.cluster(part, depth);
        }
        let middle = cells.start + cells.len() / 2;
        self.cut_cells(cells.start..middle, depth + 1);
        self.next_cut = self.next_cut.min(depth);
        self.cut_cells(middle..cells.end, depth + 1);
    }

    /// Makes leaves of instances that no grid can tell apart.
    fn cut_evenly(&mut self, part: Range<usize>, depth: u32) {
        if part.len() <= LEAF_INSTANCES {
            return self.leaf(part);
        }
        let middle = part.start + part.len() / 2;
        self.cut_evenly(part.start..middle, depth + 1);
        self.next_cut = self.next_cut.min(depth);
        self.cut_evenly(middle..part.end, depth + 1);
    }

    fn leaf(&mut self, part: Range<usize>) {
        if part.is_empty() {
            return;
        }
        let indices = &self.scratch.order[part];
        let boxes = indices.iter().map(|&index| &self.boxes[index as usize]);
        self.tree.push_leaf(boxes.fold(bounds::EMPTY, bounds::union), indices.len() as u32);
        self.scratch.cut_depths.push(std::mem::replace(&mut self.next_cut, u32::MAX));
    }

    fn stack_levels(&mut self) {
        let mut level = 0..self.tree.nodes.len();
        for _ in 0..LEVELS_ALONG_CUTS {
            if level.len() > 1 {
                self.group(level.clone());
                level = level.end..self.tree.nodes.len();
            }
        }
        self.tree.stack_levels(level.start);
    }

    /// Gives parents to a run of nodes, parting it at its shallowest cuts.
    fn group(&mut self, nodes: Range<usize>) {
        let depths = &mut self.scratch.cut_depths;
        let cut = (nodes.start + 1..nodes.end).min_by_key(|&node| depths[node]);
        match cut {
            Some(cut) if nodes.len() > Node::MAX_CHILDREN => {
                self.group(nodes.start..cut);
                self.group(cut..nodes.end);
            }
            _ => {
                depths.push(depths[nodes.start]);
                self.tree.push_parent(nodes);
            }
        }
    }
}
