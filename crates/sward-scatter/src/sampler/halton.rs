//! The Halton (2, 3) sequence as a tile of offsets.
//!
//! Its first 2⁸ × 3⁵ points fall one to a cell on a grid of 256 × 243. So a table of each point's offset in its
//! cell tiles the world, and a block's candidates can be had without walking the sequence.

use crate::lattice::BLOCK_CELLS;
use std::sync::LazyLock;

const COLUMNS: usize = 256;
const ROWS: usize = 243;
/// The first 15 rows come again at the end, so that no block wraps.
const STORED_ROWS: usize = ROWS + 15;

/// Offsets in 65,536ths of a cell, x in the low half. The tile is stored in strips one block wide, which makes
/// each block contiguous.
static OFFSETS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut table = vec![0; COLUMNS * STORED_ROWS];
    for index in 0..COLUMNS * ROWS {
        let (x, z) = (radical_inverse::<2>(index, 16), radical_inverse::<3>(index, 11));
        // Of z's 11 digits, five choose the row and six the offset.
        let (column, row) = (x >> 8, z / 729);
        let offset = (x & 255) << 8 | (z % 729 * 65536 / 729) << 16;
        for row in (row..STORED_ROWS).step_by(ROWS) {
            table[(column / 16 * STORED_ROWS + row) * 16 + column % 16] = offset as u32;
        }
    }
    table
});

/// The lowest `digits` digits of `index`, in reverse.
fn radical_inverse<const BASE: usize>(index: usize, digits: u32) -> usize {
    (0..digits).fold((0, index), |(reversed, rest), _| (reversed * BASE + rest % BASE, rest / BASE)).0
}

/// The offsets of one block's cells, along its rows.
#[inline(always)]
pub(crate) fn block([x, z]: [i64; 2]) -> &'static [u32; BLOCK_CELLS] {
    let (strip, row) = (x.rem_euclid(16) as usize, (z * 16).rem_euclid(ROWS as i64) as usize);
    OFFSETS[(strip * STORED_ROWS + row) * 16..].first_chunk().expect("every strip ends in 15 spare rows")
}
