//! The points that a brush paints on: one endless, progressive sequence for each variety.
//!
//! The map is a quadtree of cells with one point each. A cell hands its point down to the child that it
//! lies in, and the other three get new ones. Each point has a threshold, such that those below any density
//! are evenly spread at just that density. So dabs that overlap agree on their points, a higher density
//! only adds to a lower one, and erasing down to a density leaves what painting it would have put there.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// The side of the largest cells, in metres: just under 0.000001 points per m².
const LARGEST: f64 = 1024.0;
/// The side of the smallest, for just over 10,000.
const SMALLEST: f64 = 1.0 / 128.0;

/// A cell and its point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub index: [i64; 2],
    side: f64,
    pub point: [f64; 2],
    /// The point is there at any density above this, per m².
    pub threshold: f64,
}

impl Cell {
    /// A random place in the cell. It has 12 bits, so that the sum is exact even 1e10 m out.
    pub fn any_point(&self, draws: &mut Draws) -> [f64; 2] {
        self.index.map(|index| (index as f64 + (draws.unit() * 4096.0).floor() / 4096.0) * self.side)
    }

    fn touches(&self, [min, max]: [[f64; 2]; 2]) -> bool {
        let (first, last) = (index_at(min, self.side), index_at(max, self.side));
        (0..2).all(|axis| (first[axis]..=last[axis]).contains(&self.index[axis]))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequence {
    key: u64,
}

impl Sequence {
    pub fn new(variety: &str) -> Self {
        Self { key: variety.bytes().fold(0, |key, byte| scramble(key ^ u64::from(byte))) }
    }

    /// The side of the largest cells that have a point for every plant at this density.
    pub fn side_for(density: f64) -> f64 {
        let mut side = LARGEST;
        while side > SMALLEST && density * side * side > 1.0 {
            side /= 2.0;
        }
        side
    }

    /// Visits each cell of this side that touches `area`.
    pub fn visit(&self, area: [[f64; 2]; 2], side: f64, mut visit: impl FnMut(Cell)) {
        let [first, last] = area.map(|corner| index_at(corner, LARGEST));
        let mut stack = Vec::new();
        for index in (first[1]..=last[1]).flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z])) {
            stack.push(self.root(index));
            while let Some(cell) = stack.pop() {
                if cell.side <= side {
                    visit(cell);
                } else {
                    let children = [[0, 0], [1, 0], [0, 1], [1, 1]]
                        .map(|[x, z]| [2 * cell.index[0] + x, 2 * cell.index[1] + z]);
                    stack.extend(
                        children
                            .map(|index| self.child(&cell, index))
                            .into_iter()
                            .filter(|child| child.touches(area)),
                    );
                }
            }
        }
    }

    /// The threshold of the point at exactly this place, or `None` for a plant that stands elsewhere.
    pub fn threshold_at(&self, position: [f64; 2]) -> Option<f64> {
        let mut cell = self.root(index_at(position, LARGEST));
        while cell.point != position && cell.side > SMALLEST {
            cell = self.child(&cell, index_at(position, cell.side / 2.0));
        }
        (cell.point == position).then_some(cell.threshold)
    }

    /// Random numbers that belong to a point.
    pub fn draws_at(&self, point: [f64; 2]) -> Draws {
        self.draws(point.map(f64::to_bits), 0)
    }

    fn draws(&self, [x, z]: [u64; 2], stream: u64) -> Draws {
        Draws(Pcg32::new(scramble(scramble(scramble(self.key ^ stream) ^ x) ^ z), stream))
    }

    fn root(&self, index: [i64; 2]) -> Cell {
        self.fresh(index, LARGEST, |draw| draw / (LARGEST * LARGEST))
    }

    fn child(&self, parent: &Cell, index: [i64; 2]) -> Cell {
        let side = parent.side / 2.0;
        let with_point = index_at(parent.point, side);
        // The child across the diagonal comes first, since it is farthest from the parent's point. The other
        // two take turns from cell to cell, or the points would line up in rows.
        let x_first = scramble(parent.threshold.to_bits()) & 1 == 0;
        let turn = match [0, 1].map(|axis| index[axis] != with_point[axis]) {
            [false, false] => return Cell { index, side, ..*parent },
            [true, true] => 1.0,
            [along_x, _] if along_x == x_first => 2.0,
            _ => 3.0,
        };
        self.fresh(index, side, |draw| (turn + draw) / (parent.side * parent.side))
    }

    fn fresh(&self, index: [i64; 2], side: f64, threshold: impl Fn(f64) -> f64) -> Cell {
        let mut draws = self.draws(index.map(i64::cast_unsigned), side.to_bits());
        let cell = Cell { index, side, point: [0.0; 2], threshold: threshold(draws.unit()) };
        Cell { point: cell.any_point(&mut draws), ..cell }
    }
}

pub(crate) struct Draws(Pcg32);

impl Draws {
    /// At least 0 and below 1.
    pub fn unit(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1u64 << 32) as f64
    }
}

/// The cell that a point is in, on a grid of this side.
pub(crate) fn index_at(point: [f64; 2], side: f64) -> [i64; 2] {
    point.map(|metres| (metres / side).floor() as i64)
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014), whose multipliers are David Stafford's Mix13.
pub(crate) fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
