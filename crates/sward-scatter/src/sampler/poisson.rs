//! A Poisson-disk tile that wraps around its edges, so the least distance holds across the whole world.

use super::blue_noise;
use crate::axes::both;
use crate::lattice::BLOCK_CELLS;
use rand_pcg::{Pcg32, rand_core::Rng};
use std::sync::LazyLock;

/// Points per square of the least distance.
pub(crate) const PACKING: f64 = 0.65;
/// A block's side in least distances. At that packing, a block's points just fit its 256 ids.
pub(crate) const BLOCK_SIZE: f64 = 19.0;
/// Blocks along the tile's side.
const BLOCKS: u32 = 8;
/// Steps along the tile's side, at 65,536 to a block.
const SIDE: u32 = BLOCKS << 16;
/// The least distance in steps, with half a percent to spare for the rounding of positions.
const DISTANCE: u32 = (65536.0 / BLOCK_SIZE * 1.005) as u32;
/// The search grid has cells of this many bits of steps: too small for two points.
const CELL_BITS: u32 = 11;

/// One block's points in rank order. A point's index stands in for a cell, and its rank is stretched over 0..256.
pub(crate) struct Points {
    pub(crate) len: usize,
    /// In 65,536ths of the block, x in the low half.
    pub(crate) places: [u32; BLOCK_CELLS],
}

static TILE: LazyLock<Vec<Points>> = LazyLock::new(|| {
    let pack = |points: Vec<[u16; 2]>| {
        let mut block = Points { len: points.len(), places: [0; BLOCK_CELLS] };
        for (i, [x, z]) in blue_noise::rank(points).into_iter().enumerate() {
            block.places[i] = u32::from(x) | u32::from(z) << 16;
        }
        block
    };
    throw_darts().into_iter().map(pack).collect()
});

#[inline(always)]
pub(crate) fn block(block: [i64; 2]) -> &'static Points {
    let [x, z] = both(|k| block[k].rem_euclid(BLOCKS.into()) as usize);
    &TILE[z * BLOCKS as usize + x]
}

/// Throws darts at the tile, and keeps each that lands clear of the others, until the packing is reached.
fn throw_darts() -> Vec<Vec<[u16; 2]>> {
    let cells = SIDE >> CELL_BITS;
    let cell = |x: u32, z: u32| ((z % cells) * cells + x % cells) as usize;
    let mut grid: Vec<Option<[u32; 2]>> = vec![None; (cells * cells) as usize];
    let mut blocks: Vec<Vec<[u16; 2]>> = vec![Vec::new(); (BLOCKS * BLOCKS) as usize];
    let mut taken = Taken::default();
    let mut random = Pcg32::new(1, 1);
    let mut missing = (PACKING * BLOCK_SIZE * BLOCK_SIZE * blocks.len() as f64).round() as u32;
    // Nearest first, since most darts fail on a close neighbour.
    let steps = [0, 1, cells - 1, 2, cells - 2];
    while missing > 0 {
        let dart @ [x, z] = both(|_| random.next_u32() % SIDE);
        if taken.has(dart) {
            continue;
        }
        let too_close = |other: [u32; 2]| {
            let [x, z] = both(|k| dart[k].abs_diff(other[k]).min(SIDE - dart[k].abs_diff(other[k])));
            x * x + z * z < DISTANCE * DISTANCE
        };
        let (column, row) = (x >> CELL_BITS, z >> CELL_BITS);
        let blocked =
            |dz: &u32| steps.iter().any(|dx| grid[cell(column + dx, row + dz)].is_some_and(too_close));
        let block = &mut blocks[((z >> 16) * BLOCKS + (x >> 16)) as usize];
        if !steps.iter().any(blocked) && block.len() < BLOCK_CELLS {
            grid[cell(column, row)] = Some(dart);
            block.push([x as u16, z as u16]);
            taken.add(dart);
            missing -= 1;
        }
    }
    blocks
}

/// The squares of the tile that lie wholly too close to a point. They turn most of two million darts away at one look.
struct Taken(Vec<[u64; Self::SQUARES / 64]>);

impl Default for Taken {
    fn default() -> Self {
        Self(vec![[0; Self::SQUARES / 64]; Self::SQUARES])
    }
}

impl Taken {
    /// The bits of steps along a square's side.
    const BITS: u32 = 9;
    /// Along the tile's side.
    const SQUARES: usize = (SIDE >> Self::BITS) as usize;

    fn has(&self, [x, z]: [u32; 2]) -> bool {
        let column = (x >> Self::BITS) as usize;
        self.0[(z >> Self::BITS) as usize][column / 64] >> (column % 64) & 1 == 1
    }

    fn add(&mut self, point: [u32; 2]) {
        let [x, z] = both(|k| point[k] as i32);
        let side = 1 << Self::BITS;
        let squares_within =
            |centre: i32, reach: i32| (centre - reach + side) >> Self::BITS..(centre + reach) >> Self::BITS;
        for row in squares_within(z, DISTANCE as i32) {
            let farthest = z.abs_diff(row * side).max(z.abs_diff((row + 1) * side));
            let reach = f64::from(DISTANCE * DISTANCE - farthest * farthest).sqrt() as i32 - 1;
            let bits = &mut self.0[row as usize % Self::SQUARES];
            for column in squares_within(x, reach).map(|column| column as usize % Self::SQUARES) {
                bits[column / 64] |= 1 << (column % 64);
            }
        }
    }
}
