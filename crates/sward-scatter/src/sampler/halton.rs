//! The Halton (2, 3) sequence as a tile of offsets.
//!
//! Its first 2⁸ × 3⁵ points fall one to a cell on a grid of 256 × 243. So a table of each point's offset in its
//! cell tiles the world, and a block's candidates can be had without walking the sequence.

use std::sync::LazyLock;

const COLUMNS: usize = 256;
const ROWS: usize = 243;
/// Entries from one row to the next. The first 16 columns and rows come again at the ends, so that no block wraps.
pub(crate) const STRIDE: usize = COLUMNS + 16;
/// The entries from a block's first cell to its last.
pub(crate) const SPAN: usize = 15 * STRIDE + 16;

/// Offsets in 65,536ths of a cell, x in the low half.
static OFFSETS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut table = vec![0; STRIDE * (ROWS + 16)];
    for index in 0..COLUMNS * ROWS {
        let (x, z) = (radical_inverse::<2>(index, 16), radical_inverse::<3>(index, 11));
        // Of z's 11 digits, five choose the row and six the offset.
        let (column, row) = (x >> 8, z / 729);
        let offset = (x & 255) << 8 | (z % 729 * 65536 / 729) << 16;
        for row in (row..ROWS + 16).step_by(ROWS) {
            (column..STRIDE).step_by(COLUMNS).for_each(|column| table[row * STRIDE + column] = offset as u32);
        }
    }
    table
});

/// The lowest `digits` digits of `index`, in reverse.
fn radical_inverse<const BASE: usize>(index: usize, digits: u32) -> usize {
    (0..digits).fold((0, index), |(reversed, rest), _| (reversed * BASE + rest % BASE, rest / BASE)).0
}

/// The offsets of the block that starts at a cell, in rows that are [`STRIDE`] apart.
#[inline(always)]
pub(crate) fn block([x, z]: [i64; 2]) -> &'static [u32; SPAN] {
    let first = z.rem_euclid(ROWS as i64) as usize * STRIDE + x.rem_euclid(COLUMNS as i64) as usize;
    OFFSETS[first..].first_chunk().expect("the table ends in spare rows and columns")
}
