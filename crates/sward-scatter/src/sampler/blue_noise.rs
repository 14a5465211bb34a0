//! The order in which a block's candidates are visited. Every prefix of it is spread evenly.

use super::tag;
use crate::axes::both;
use crate::lattice::{BLOCK_CELLS, scramble};
use std::sync::LazyLock;

/// The tags of a block in rank order, under each of the square's eight symmetries. The order wraps around the
/// block's edges, so a block can also shift it.
pub(crate) static ORDERS: LazyLock<[[u32; BLOCK_CELLS]; 8]> = LazyLock::new(|| {
    let cells: Vec<[u16; 2]> = (0..BLOCK_CELLS as u16).map(|i| [(i % 16) << 12, (i / 16) << 12]).collect();
    // Ranking the cells' exact centres would lay the first ranks out in rows.
    let nudge = |[x, z]: [u16; 2]| {
        let random = scramble(u64::from(x) << 16 | u64::from(z));
        [x + (random & 0x7ff) as u16, z + (random >> 32 & 0x7ff) as u16]
    };
    let order = rank(cells.into_iter().map(nudge).collect());
    std::array::from_fn(|symmetry| {
        std::array::from_fn(|rank| {
            let flip = |k: usize| u32::from(order[rank][k] >> 12) ^ (15 * (symmetry as u32 >> k & 1));
            let first = symmetry >> 2;
            tag(flip(first), flip(1 - first), rank as u32)
        })
    })
});

/// Orders points on a torus 65,536 steps wide so that each lies in the widest gap that those before it leave.
pub(crate) fn rank(mut points: Vec<[u16; 2]>) -> Vec<[u16; 2]> {
    let mut gaps = vec![u32::MAX; points.len()];
    for next in 1..points.len() {
        let last = points[next - 1];
        for (gap, point) in gaps[next..].iter_mut().zip(&points[next..]) {
            let [x, z] = both(|k| u32::from((point[k].wrapping_sub(last[k]) as i16).unsigned_abs()));
            *gap = (*gap).min(x * x + z * z);
        }
        let widest = gaps[next..].iter().copied().fold(0, u32::max);
        let widest = next + gaps[next..].iter().position(|&gap| gap == widest).unwrap_or(0);
        points.swap(next, widest);
        gaps.swap(next, widest);
    }
    points
}
