//! Questions about the lattice alone, which need no ground.

use super::candidates::{Candidates, keep_owned};
use super::list::List;
use super::{Block, Scratch};
use crate::axes::both;
use crate::cell_set::BlockBits;
use crate::lattice::{Piece, block_of, blocks_of};
use crate::sampler::cell_of;
use crate::{CellSet, Exclusion, Frame, Placement};
use fearless_simd::{Fallback, Simd};

/// Adds the candidates of some pieces that an exclusion drops to `cells`, and says whether any is new.
#[inline(always)]
pub(crate) fn cells_under<S: Simd>(
    simd: S,
    placement: &Placement,
    frame: &Frame,
    exclusion: &Exclusion,
    pieces: Vec<Piece>,
    cells: &mut CellSet,
    scratch: &mut Scratch,
) -> bool {
    let (mut list, mut any) = (List::default(), false);
    for piece in pieces {
        // The box of a fitted block starts at a whole quad.
        let [min, max] = placement.area_of(frame, piece);
        let area = [both(|k| min[k] - frame.spacing[k]), both(|k| max[k] + frame.spacing[k])];
        scratch.outlines.gather(placement, frame, area, std::slice::from_ref(exclusion));
        for at in blocks_of(piece) {
            let block = offer_all(simd, placement, frame, at, &mut list);
            // A cell that is flipped before and after the exclusion survived it.
            let mut bits = BlockBits::default();
            let mut flip = |list: &List| {
                list.iter()
                    .map(|(_, _, tag)| cell_of(tag))
                    .for_each(|cell| bits[cell / 8] ^= 1 << (cell % 8));
            };
            flip(&list);
            scratch.outlines.apply(simd, &block, &mut list);
            flip(&list);
            any |= cells.insert_block(block.at(), bits);
        }
    }
    any
}

pub(crate) fn position(placement: &Placement, frame: &Frame, id: u64) -> Option<[f64; 2]> {
    let ((at, cell), mut list) = (block_of(id), List::default());
    let block = offer_all(Fallback::new(), placement, frame, at.map(i64::from), &mut list);
    let (x, z, _) = list.iter().find(|&(_, _, tag)| cell_of(tag) == cell)?;
    Some(block.in_world(&placement.lattice.axes(frame), [x, z]))
}

pub(crate) fn candidate_quads(
    placement: &Placement,
    frame: &Frame,
    min: [i32; 2],
    max: [i32; 2],
) -> Vec<[i32; 2]> {
    let mut quads = Vec::new();
    if min[0] >= max[0] || min[1] >= max[1] {
        return quads;
    }
    let simd = Fallback::new();
    let ranges = both(|k| [min[k], max[k]]);
    let candidates = Candidates::new(placement, frame);
    let mut list = List::default();
    placement.pieces_under(frame, frame.area_of(ranges), |piece| {
        for at in blocks_of(piece) {
            let block = Block::new(placement, placement.spans(frame, at, ranges));
            candidates.offer(simd, &block, placement.settings.amount, f32::INFINITY, &mut list);
            keep_owned(simd, &block, &mut list);
            quads.extend(
                list.iter().map(|(x, z, _)| both(|k| (block.spans[k].quad + [x, z][k] as i64) as i32)),
            );
        }
    });
    quads
}

/// Fills the list with every candidate of a block that could be this variety's.
#[inline(always)]
fn offer_all<S: Simd>(simd: S, placement: &Placement, frame: &Frame, at: [i64; 2], list: &mut List) -> Block {
    let block = Block::new(placement, placement.spans(frame, at, [[i32::MIN, i32::MAX]; 2]));
    Candidates::new(placement, frame).offer(simd, &block, 1.0, f32::INFINITY, list);
    block
}
