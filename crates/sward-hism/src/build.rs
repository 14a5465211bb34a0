//! The general builder, for instances in any order.
//!
//! Instances are counted into the cells of a Z-order curve. Halving the curve halves space, so it is halved into
//! bins until each holds few enough for a leaf, and no bin straddles one of the curve's jumps. One more pass
//! deals the instances to their bins. A single cell that is too full holds a clump, and goes through the same
//! steps on a finer grid of its own.

use crate::bounds::{Bounds, Hull};
use crate::{Node, Tree, grid::Grid};
use std::ops::Range;

const LEAF_INSTANCES: usize = 256;
/// Plants on patchy hills fill a small share of the cells. With this many, those that they do fill are still
/// smaller than leaves, and one grid is enough.
const INSTANCES_PER_CELL: usize = 2;
/// Past this many levels the cuts are too lopsided to follow, and plain groups of 16 bound the depth.
const LEVELS_ALONG_CUTS: usize = 8;

/// Working memory for [`Tree::build`]: about 20 bytes for each instance. Keep it to build again without
/// allocating.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    order: Vec<u32>,
    unsorted: Vec<u32>,
    grid: Grid,
    cell_of_instance: Vec<u32>,
    /// Where each cell's instances start in `order`, and where the last one's end.
    cell_starts: Vec<u32>,
    bin_of_cell: Vec<u32>,
    /// A stack: the bins of each grid that is in progress.
    bins: Vec<Bin>,
    /// For each node, how many halvings deep the cut before it lies. A shallow cut parts distant nodes.
    cut_depths: Vec<u32>,
}

/// A run of cells, which becomes one leaf unless it is a clump.
#[derive(Clone, Copy, Debug)]
struct Bin {
    hull: Hull,
    /// Its part of the order. The end moves up from the start as instances are dealt.
    start: u32,
    end: u32,
    /// How many halvings made it.
    depth: u32,
    /// The depth of the cut before it.
    cut: u32,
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
        let mut builder = Builder { tree: self, boxes, scratch };
        builder.cluster(0..boxes.len(), 0, 0);
        builder.stack_levels();
        &scratch.order
    }
}

struct Builder<'a> {
    tree: &'a mut Tree,
    boxes: &'a [Bounds],
    scratch: &'a mut Scratch,
}

impl Builder<'_> {
    /// Makes leaves of a part of the order, which lies `depth` halvings deep and follows a cut at depth `cut`.
    fn cluster(&mut self, part: Range<usize>, depth: u32, cut: u32) {
        if part.len() <= LEAF_INSTANCES {
            return self.cut_evenly(part, depth, cut);
        }
        let first_bin = self.scratch.bins.len();
        self.count(part.clone());
        self.cut_cells(0..self.scratch.bin_of_cell.len(), depth, cut);
        if self.scratch.bins.len() == first_bin + 1 {
            self.cut_evenly(part, depth, cut);
        } else {
            self.deal();
            for bin in first_bin..self.scratch.bins.len() {
                let Bin { hull, start, end, depth, cut } = self.scratch.bins[bin];
                match start as usize..end as usize {
                    clump if clump.len() > LEAF_INSTANCES => self.cluster(clump, depth, cut),
                    part => self.leaf(hull, part.len(), cut),
                }
            }
        }
        self.scratch.bins.truncate(first_bin);
    }

    /// Lays a grid over a part, and finds each instance's cell and each cell's start.
    fn count(&mut self, part: Range<usize>) {
        let Scratch { order, unsorted, grid, cell_of_instance, cell_starts, bin_of_cell, .. } =
            &mut *self.scratch;
        unsorted.clear();
        unsorted.extend_from_slice(&order[part.clone()]);
        let boxes = unsorted.iter().map(|&index| &self.boxes[index as usize]);
        let bits = (part.len() / INSTANCES_PER_CELL).next_power_of_two().ilog2().min(Grid::MAX_BITS);
        grid.cover(boxes.clone(), bits);
        cell_of_instance.clear();
        grid.locate(boxes, cell_of_instance);

        bin_of_cell.resize(1 << bits, 0);
        cell_starts.clear();
        cell_starts.resize((1 << bits) + 1, 0);
        for &cell in cell_of_instance.iter() {
            cell_starts[cell as usize] += 1;
        }
        let mut start = part.start as u32;
        for count in cell_starts {
            start += std::mem::replace(count, start);
        }
    }

    /// Makes bins of a run of cells, whose length is a power of two.
    fn cut_cells(&mut self, cells: Range<usize>, depth: u32, cut: u32) {
        debug_assert!(cells.len().is_power_of_two(), "the cells {cells:?} do not halve evenly");
        let Scratch { cell_starts, bin_of_cell, bins, .. } = &mut *self.scratch;
        let middle = cells.start.midpoint(cells.end);
        let [start, half, end] = [cells.start, middle, cells.end].map(|cell| cell_starts[cell]);
        if (end - start) as usize > LEAF_INSTANCES && cells.len() > 1 {
            self.cut_cells(cells.start..middle, depth + 1, cut);
            self.cut_cells(middle..cells.end, depth + 1, if half > start { depth } else { cut });
        } else if end > start {
            bin_of_cell[cells].fill(bins.len() as u32);
            bins.push(Bin { hull: Hull::EMPTY, start, end: start, depth, cut });
        }
    }

    /// Moves the counted instances to their bins. The bins grow their boxes in the same pass, because reading
    /// the boxes in their old order is much faster than gathering them in the new one.
    fn deal(&mut self) {
        let Scratch { order, unsorted, cell_of_instance, bin_of_cell, bins, .. } = &mut *self.scratch;
        let (order, bins, bin_of_cell) = (&mut order[..], &mut bins[..], &bin_of_cell[..]);
        for (&index, &cell) in unsorted.iter().zip(cell_of_instance.iter()) {
            let bin = &mut bins[bin_of_cell[cell as usize] as usize];
            bin.hull = bin.hull.with(&self.boxes[index as usize]);
            order[bin.end as usize] = index;
            bin.end += 1;
        }
    }

    /// Makes leaves of instances that are too few to sort, or that no grid can tell apart.
    fn cut_evenly(&mut self, part: Range<usize>, depth: u32, cut: u32) {
        if part.len() > LEAF_INSTANCES {
            let middle = part.start.midpoint(part.end);
            self.cut_evenly(part.start..middle, depth + 1, cut);
            self.cut_evenly(middle..part.end, depth + 1, depth);
        } else if !part.is_empty() {
            let boxes = self.scratch.order[part.clone()].iter().map(|&index| &self.boxes[index as usize]);
            self.leaf(boxes.fold(Hull::EMPTY, Hull::with), part.len(), cut);
        }
    }

    fn leaf(&mut self, hull: Hull, count: usize, cut: u32) {
        debug_assert!(count <= LEAF_INSTANCES, "a leaf has no room for {count} instances");
        self.tree.push_leaf(hull.bounds(), count as u32);
        self.scratch.cut_depths.push(cut);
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
