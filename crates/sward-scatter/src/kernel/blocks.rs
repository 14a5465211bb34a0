//! The blocks that a job grows, in the order of their leaves.

use super::{Block, Job};
use crate::arrangement::Arrangement;
use crate::axes::both;
use crate::lattice::{Piece, Span, area_of, blocks_of};
use crate::path::hull;
use crate::section::MOST_BLOCKS;
use glam::DVec2;

/// Replaces `blocks` with those of the job that lie on some quads. Returns an area that holds them.
#[inline(never)]
pub(super) fn list(job: Job<'_>, quads: [[i32; 2]; 2], blocks: &mut Vec<Block>) -> [[f64; 2]; 2] {
    let Job { placement, ground, .. } = job;
    let axes = placement.lattice.axes(&ground.frame);
    blocks.clear();
    let mut add = |spans: [Span; 2]| {
        if !spans[0].is_empty() && !spans[1].is_empty() {
            blocks.push(Block::new(placement, spans));
        }
    };
    if let (Some(piece), Arrangement::Squares) = (job.blocks, &placement.arrangement) {
        let mut spans = [[Span::default(); MOST_BLOCKS]; 2];
        for (k, spans) in spans.iter_mut().enumerate() {
            for (span, block) in spans.iter_mut().zip(piece[k][0]..piece[k][1]) {
                *span = axes[k].span(block, quads[k]);
            }
        }
        // The curve fills each square whose side is a power of two before it leaves it.
        let side = ((piece[0][1] - piece[0][0]).max(piece[1][1] - piece[1][0]) as usize).next_power_of_two();
        for &[column, row] in &HILBERT[..side * side] {
            add([spans[0][usize::from(column)], spans[1][usize::from(row)]]);
        }
        return area_of(&axes, piece);
    }

    let mut add_piece =
        |piece: Piece| blocks_of(piece).for_each(|at| add(placement.spans(&ground.frame, at, quads)));
    match job.blocks {
        Some(piece) => add_piece(piece),
        None => placement.pieces_under(&ground.frame, ground.frame.area_of(quads), add_piece),
    }
    let around = hull(blocks.iter().flat_map(|block| block.place(&axes).area).map(DVec2::from));
    both(|end| around[end].into())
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
