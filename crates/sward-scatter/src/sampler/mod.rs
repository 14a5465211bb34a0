//! The samplers. Their constant tables are built in integers on first use, so they are the same everywhere.

pub(crate) mod blue_noise;
pub(crate) mod halton;
pub(crate) mod lines;
pub(crate) mod poisson;
pub(crate) mod rows;

/// A candidate's *tag* holds its cell's column in bits 0..4, its rank in bits 8..16 and its row in bits 16..20.
/// So the cell bits are the low bits of its id.
pub(crate) const CELL_BITS: u32 = 0x000f_000f;

pub(crate) const fn tag(column: u32, row: u32, rank: u32) -> u32 {
    debug_assert!(column < 16 && row < 16 && rank < 256, "the parts of a tag would overlap");
    column | rank << 8 | row << 16
}

/// The tag's cell, counted along the block's rows.
#[inline(always)]
pub(crate) const fn cell_of(tag: u32) -> usize {
    ((tag & 15) | (tag >> 12 & 0xf0)) as usize
}
