//! The one kernel, generic over the SIMD level.
//!
//! [`select`] runs each block through the stages that can drop a candidate, and [`place`] turns the survivors into
//! instances. A stage that is switched off is never entered.
//!
//! Every level must give the same bits, so the stages use only IEEE basic operations: no fused multiply-add, no
//! approximate reciprocal and no platform trigonometry. A lane's result never depends on its neighbours.
//! Everything is inlined into the dispatched function, closures too, because that is where the instructions of the
//! chosen level are enabled.

mod arch;
mod candidates;
mod cells;
mod clearance;
mod limits;
mod list;
mod math;
mod pose;
mod stand;
mod surface;
mod survival;
mod window;

pub(crate) use cells::{cells_under, position};

use crate::cell_set::is_set;
use crate::lattice::{BlockHash, Span};
use crate::reach::Reach;
use crate::sampler::cell_of;
use crate::section::MOST_BLOCKS;
use crate::{Bounds, Frame, Ground, Instance, Obstacles, Placement, Section};
use candidates::Candidates;
use clearance::Clearance;
use fearless_simd::Simd;
use limits::Limits;
use list::List;
use stand::Stand;
use survival::Cover;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Job<'a> {
    pub(crate) placement: &'a Placement,
    pub(crate) ground: &'a Ground<'a>,
    pub(crate) section: &'a Section,
}

/// One block, in x and z.
#[derive(Clone, Copy)]
struct Block {
    spans: [Span; 2],
    hash: BlockHash,
}

impl Block {
    #[inline(always)]
    fn new(placement: &Placement, spans: [Span; 2]) -> Self {
        Self { spans, hash: placement.lattice.block_hash([spans[0].block, spans[1].block]) }
    }

    #[inline(always)]
    fn at(&self) -> [i32; 2] {
        [self.spans[0].block, self.spans[1].block]
    }

    fn in_world(&self, frame: &Frame, local: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|k| {
            frame.origin[2 * k] + (self.spans[k].quad as f64 + f64::from(local[k])) * frame.spacing[k]
        })
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    /// The blocks with survivors. Their lists come first in `lists`.
    blocks: Vec<Block>,
    lists: Vec<List>,
    clearance: Clearance,
    pub(crate) leaves: Vec<(Bounds, u32)>,
}

impl Scratch {
    fn survivors(&self) -> usize {
        self.lists[..self.blocks.len()].iter().map(List::len).sum()
    }

    pub(crate) fn points(&self, frame: Frame) -> impl Iterator<Item = [f64; 2]> + '_ {
        self.blocks
            .iter()
            .zip(&self.lists)
            .flat_map(move |(block, list)| list.iter().map(move |(x, z, _)| block.in_world(&frame, [x, z])))
    }
}

/// Leaves the section's survivors in the scratch, and counts them.
#[inline(always)]
pub(crate) fn select<S: Simd>(
    simd: S,
    job: Job<'_>,
    obstacles: &Obstacles<'_>,
    scratch: &mut Scratch,
) -> usize {
    let Job { placement, ground, section } = job;
    scratch.blocks.clear();
    let quads = [0, 1].map(|k| {
        let [from, to] = section.parts[k].quads;
        [from.max(ground.min[k]), to.min(ground.max[k])]
    });
    if quads.iter().any(|[from, to]| from >= to) || survival::is_bare(ground, quads) {
        return 0;
    }
    let mut spans = [[Span::default(); MOST_BLOCKS]; 2];
    for (k, spans) in spans.iter_mut().enumerate() {
        let [first, end] = section.parts[k].blocks;
        let axis = placement.lattice.axis(&ground.frame, k);
        spans.iter_mut().zip(first..end).for_each(|(span, block)| *span = axis.span(block, quads[k]));
    }
    let candidates = Candidates::new(placement, &ground.frame);
    let limits = Limits::new(placement, &ground.frame);
    scratch.clearance.gather(placement, &ground.frame, section.parts.map(|part| part.blocks), obstacles);

    let mut survivors = 0;
    for [column, row] in HILBERT {
        let spans = [spans[0][usize::from(column)], spans[1][usize::from(row)]];
        if spans[0].quads[0] >= spans[0].quads[1] || spans[1].quads[0] >= spans[1].quads[1] {
            continue;
        }
        let block = Block::new(placement, spans);
        let cover = survival::cover(ground, &block);
        if cover == Cover::Bare {
            continue;
        }
        if scratch.lists.len() == scratch.blocks.len() {
            scratch.lists.push(List::default());
        }
        let list = &mut scratch.lists[scratch.blocks.len()];
        candidates.offer(simd, &block, placement.settings.amount, list);
        candidates::keep_owned(simd, &block, list);
        if let Some(share) = placement.share {
            candidates::keep_share(simd, &block, share, list);
        }
        survival::test(simd, job, &block, cover, list);
        if ground.has_holes() {
            survival::keep_off_holes(ground, &block, list);
        }
        if let Some(limits) = &limits {
            limits.apply(simd, ground, &block, list);
        }
        scratch.clearance.apply(simd, &block, list);
        if let Some(bits) = obstacles.removed.and_then(|removed| removed.block(block.at())) {
            list.retain_each(|_, _, tag| !is_set(bits, cell_of(tag)));
        }
        if list.len() > 0 {
            list.pad(simd);
            survivors += list.len();
            scratch.blocks.push(block);
        }
    }
    survivors
}

/// Appends the survivors to `instances`, which has room for them, and leaves one leaf for each block.
/// Returns the box around a position that holds any of the plants.
#[inline(always)]
pub(crate) fn place<S: Simd>(
    simd: S,
    job: Job<'_>,
    mesh: Bounds,
    scratch: &mut Scratch,
    instances: &mut Vec<Instance>,
) -> Bounds {
    debug_assert!(
        scratch.survivors() <= instances.capacity() - instances.len(),
        "there is no room for the survivors"
    );
    let stand = Stand::new(job);
    let reach = Reach::new(mesh, job.placement);
    scratch.leaves.clear();
    let mut greatest_lean = 0.0f32;
    for (block, list) in scratch.blocks.iter().zip(&scratch.lists) {
        let (positions, lean) = stand.block(simd, block, list, instances);
        scratch.leaves.push((reach.around(positions, lean), list.len() as u32));
        greatest_lean = greatest_lean.max(lean);
    }
    reach.around([[0.0; 3]; 2], greatest_lean)
}

/// A section's blocks along a Hilbert curve, so that any run of leaves makes a compact node.
const HILBERT: [[u8; 2]; MOST_BLOCKS * MOST_BLOCKS] = {
    let mut curve = [[0; 2]; MOST_BLOCKS * MOST_BLOCKS];
    let mut side = 1;
    // Each round lays the curve so far into the four quarters of a square of twice the side.
    while side < MOST_BLOCKS as u8 {
        let (count, mut i) = (side as usize * side as usize, 0);
        while i < count {
            let [x, z] = curve[i];
            curve[i] = [z, x];
            curve[i + count] = [x, z + side];
            curve[i + 2 * count] = [x + side, z + side];
            curve[i + 3 * count] = [2 * side - 1 - z, side - 1 - x];
            i += 1;
        }
        side *= 2;
    }
    curve
};
