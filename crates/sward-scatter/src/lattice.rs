//! The lattice: where its blocks lie on the terrain's quads, and the hash that each block draws from.
//!
//! Everything here is a function of the key and a block's coordinates alone. That is what makes a plant
//! independent of the component that it is grown with.

use crate::axes::both;
use crate::sampler::poisson;
use crate::{Frame, PlacementSettings, Sampler};
use rand_pcg::{Pcg64, rand_core::Rng};

/// Cells along a block's side.
pub(crate) const BLOCK_SIDE: i32 = 16;
/// Cells in a block.
pub(crate) const BLOCK_CELLS: usize = 256;
/// A candidate's place in its block is a fixed-point number with this many steps along a side.
pub(crate) const BLOCK_STEPS: f32 = (1 << 20) as f32;
/// Past this block, a cell's coordinate would not fit an `i32`.
pub(crate) const LAST_BLOCK: i64 = (1 << 27) - 1;

/// A range of blocks in x, and one in z. Each runs from the first to one past the last.
pub(crate) type Piece = [[i64; 2]; 2];

/// Row by row.
pub(crate) fn blocks_of([x, z]: Piece) -> impl Iterator<Item = [i64; 2]> {
    (z[0]..z[1]).flat_map(move |z| (x[0]..x[1]).map(move |x| [x, z]))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    key: u64,
    /// A block's side in metres.
    pub(crate) block_size: f64,
    /// In blocks, and less than a cell where there are cells. Without it, lattices of equal density would share their points.
    shift: [f64; 2],
    /// Chooses which part of the Halton or Poisson tile lies at the origin.
    pub(crate) tile_shift: [i64; 2],
}

impl Lattice {
    pub(crate) fn new(settings: &PlacementSettings, seed: u64, name: &str) -> Self {
        debug_assert!(settings.check().is_ok(), "the settings were not checked");
        let stream = name.bytes().fold(name.len() as u64, |hash, byte| scramble(hash ^ u64::from(byte)));
        let mut random = Pcg64::new(u128::from(seed), u128::from(stream));
        let (block_size, cells_to_shift) = match settings.sampler {
            // Poisson's tile can move only by whole blocks, so the shift must cover the rest.
            Sampler::Poisson => (settings.min_distance * poisson::BLOCK_SIZE, BLOCK_SIDE),
            _ => (f64::from(BLOCK_SIDE) / settings.points_per_square_metre().sqrt(), 1),
        };
        let key = random.next_u64();
        let steps = [(); 2].map(|()| (random.next_u32() >> 16) * cells_to_shift as u32);
        let shift = steps.map(|steps| f64::from(steps) / f64::from(BLOCK_STEPS));
        Self { key, block_size, shift, tile_shift: [(); 2].map(|()| i64::from(random.next_u32())) }
    }

    pub(crate) fn axis(&self, frame: &Frame, k: usize) -> Axis {
        let spacing = frame.spacing[k];
        Axis {
            block_quads: self.block_size / spacing,
            shift: self.shift[k],
            spacing,
            origin: frame.origin[2 * k],
        }
    }

    pub(crate) fn axes(&self, frame: &Frame) -> [Axis; 2] {
        both(|k| self.axis(frame, k))
    }

    /// The range of blocks in x, and the one in z, that can have a candidate in an area of the world.
    pub(crate) fn blocks_under(&self, frame: &Frame, [min, max]: [[f64; 2]; 2]) -> [[i64; 2]; 2] {
        [0, 1].map(|k| {
            let axis = self.axis(frame, k);
            axis.blocks_over([min[k], max[k]].map(|metres| (metres - axis.origin) / axis.spacing))
        })
    }

    /// The metres that a plant keeps from its quad's edges, so that rounding its position to an `f32` or to
    /// 0.1 mm cannot carry it into a hole or off the terrain.
    pub(crate) fn margin(&self) -> f64 {
        (self.block_size / f64::from(BLOCK_SIDE) / 1024.0).min(0.000_25)
    }

    /// The metres that are added to an obstacle's radius, so that a plant is still outside once its position is rounded.
    pub(crate) fn clearance_margin(&self) -> f64 {
        4.0 * self.margin()
    }

    #[inline(always)]
    pub(crate) fn block_hash(&self, block: [i32; 2]) -> BlockHash {
        BlockHash(scramble(self.key ^ cell_id(block)))
    }
}

/// One direction of a lattice, laid over one terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub(crate) block_quads: f64,
    shift: f64,
    pub(crate) spacing: f64,
    pub(crate) origin: f64,
}

impl Axis {
    /// The quads in one fixed-point step.
    pub(crate) fn step(&self) -> f32 {
        self.block_quads as f32 / BLOCK_STEPS
    }

    /// Where a block starts, in quads.
    fn start(&self, block: i64) -> f64 {
        (block as f64 + self.shift) * self.block_quads
    }

    /// Where a block starts, in world metres.
    pub(crate) fn metres(&self, block: i64) -> f64 {
        self.origin + self.start(block) * self.spacing
    }

    /// The blocks, from the first to one past the last, that can have a candidate between two places in quads.
    pub(crate) fn blocks_over(&self, [from, to]: [f64; 2]) -> [i64; 2] {
        // Rounding to f32 carries a candidate less than this far out of its block.
        let slack = 1e-6 * (self.block_quads + 1.0);
        let block = |quads: f64| (quads / self.block_quads - self.shift).floor() as i64;
        let blocks = [block(from - slack), block(to + slack).saturating_add(1)];
        both(|end| blocks[end].clamp(-LAST_BLOCK, LAST_BLOCK))
    }

    /// The world metres between which the lattice has cells.
    pub(crate) fn ends(&self) -> [f64; 2] {
        [self.metres(-LAST_BLOCK), self.metres(LAST_BLOCK)]
    }

    /// The part of a block that lies on the quads `from..to`.
    pub(crate) fn span(&self, block: i64, [from, to]: [i32; 2]) -> Span {
        debug_assert!(i32::try_from(block).is_ok(), "block {block} is off the lattice");
        debug_assert!(from < to, "there are no quads in {from}..{to}");
        let start = self.start(block);
        let (quad, offset) = (start.floor() as i64, (start - start.floor()) as f32);
        // The kernel's own sum for a candidate at the far edge. Rounding is monotonic, so none lies beyond.
        let far_edge = offset + BLOCK_STEPS * self.step();
        Span::new(block, quad, [offset, far_edge], [from, to])
    }
}

/// The least and greatest world x and z of a range of blocks in x and one in z.
#[inline(always)]
pub(crate) fn area_of(axes: &[Axis; 2], blocks: [[i64; 2]; 2]) -> [[f64; 2]; 2] {
    both(|end| both(|k| axes[k].metres(blocks[k][end])))
}

/// One direction of one block. The kernel measures in quads from `quad`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) block: i32,
    /// The quad that the block starts in.
    pub(crate) quad: i64,
    /// How far into that quad it starts.
    pub(crate) offset: f32,
    /// No candidate lies beyond this.
    pub(crate) far_edge: f32,
    /// The quads to grow on, from the first to one past the last, counted from `quad`.
    pub(crate) quads: [i32; 2],
    /// Whether some of the block lies outside `quads`.
    pub(crate) clipped: bool,
    /// Whether it is the box around a block of rows or of a path, and not a square of the lattice.
    pub(crate) is_fitted: bool,
}

impl Span {
    /// The part of a box that lies on the quads `on`. `ends` are in quads.
    pub(crate) fn fitted(block: i64, ends: [f64; 2], on: [i32; 2]) -> Self {
        let quad = ends[0].floor();
        let far_edge = (ends[1] - quad) as f32;
        Self { is_fitted: true, ..Self::new(block, quad as i64, [0.0, far_edge], on) }
    }

    fn new(block: i64, quad: i64, [offset, far_edge]: [f32; 2], on: [i32; 2]) -> Self {
        let end = far_edge as i64 + 1;
        let quads = both(|i| (i64::from(on[i]) - quad).clamp(0, end) as i32);
        let clipped = quads != [0, end as i32];
        Self { block: block as i32, quad, offset, far_edge, quads, clipped, is_fitted: false }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.quads[0] >= self.quads[1]
    }

    /// The steps of a grid with `detail` of them to a quad that candidates can stand on, as `quads` counts them.
    #[inline(always)]
    pub(crate) fn steps(&self, detail: u32) -> [i64; 2] {
        let step_at = |quads: f32| (quads * detail as f32) as i64;
        let on_quads = both(|end| i64::from(self.quads[end]) * i64::from(detail));
        [on_quads[0].max(step_at(self.offset)), on_quads[1].min(step_at(self.far_edge) + 1)]
    }
}

/// What a random number is for. Each purpose draws independently, so switching one rule on changes no other.
///
/// The order is frozen: a purpose's number goes into its hash, so a new order would change every plant.
/// Add a new purpose at the end, and never remove one.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Order = 0,
    Jitter = 1,
    Survival = 2,
    Share = 3,
    Limits = 4,
    Exclusion = 5,
    Pose = 6,
    Scale = 7,
    Tilt = 8,
    Offset = 9,
    Company = 10,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockHash(u64);

impl BlockHash {
    #[inline(always)]
    pub(crate) fn seed(self, purpose: Purpose) -> u32 {
        // Multiply-shift hashing, with an unrelated odd multiplier for each purpose.
        (self.0.wrapping_mul(scramble(purpose as u64) | 1) >> 32) as u32
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014), as in Sebastiano Vigna's `splitmix64.c`.
///
/// The increment is 2⁶⁴ over the golden ratio. The shifts and multipliers are David Stafford's Mix13.
#[inline(always)]
pub(crate) const fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[inline(always)]
pub(crate) fn cell_id([x, z]: [i32; 2]) -> u64 {
    u64::from(x as u32) | u64::from(z as u32) << 32
}

/// The block that a wide id lies in, and its cell there, counted along the rows.
pub(crate) fn block_of(id: u64) -> ([i32; 2], usize) {
    let [x, z] = [id as i32, (id >> 32) as i32];
    ([x >> 4, z >> 4], ((z & 15) * BLOCK_SIDE + (x & 15)) as usize)
}

/// The inverse of [`block_of`].
pub(crate) fn id_of([x, z]: [i32; 2], cell: usize) -> u64 {
    cell_id([(x << 4) | (cell as i32 % BLOCK_SIDE), (z << 4) | (cell as i32 / BLOCK_SIDE)])
}
