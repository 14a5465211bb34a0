//! A set of cells of one lattice.

use crate::lattice::{block_of, id_of};
use crate::{Frame, Placement};
use std::collections::BTreeMap;

/// One bit for each cell of a block, along its rows, lowest bit first.
pub(crate) type BlockBits = [u8; 32];

/// A set of [wide ids](crate::Instance::wide_id) on one lattice, at one bit for each cell of the blocks in use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    /// No entry is all zero.
    blocks: BTreeMap<[i32; 2], BlockBits>,
}

impl CellSet {
    /// Adds an id, and says whether it is new.
    pub fn insert(&mut self, id: u64) -> bool {
        let (block, cell) = block_of(id);
        let bits = self.blocks.entry(block).or_default();
        let new = !is_set(bits, cell);
        bits[cell / 8] |= 1 << (cell % 8);
        new
    }

    /// Takes an id out, and says whether it was there.
    pub fn remove(&mut self, id: u64) -> bool {
        let (block, cell) = block_of(id);
        let Some(bits) = self.blocks.get_mut(&block) else { return false };
        let present = is_set(bits, cell);
        bits[cell / 8] &= !(1 << (cell % 8));
        if *bits == BlockBits::default() {
            self.blocks.remove(&block);
        }
        present
    }

    /// Whether the id is in the set.
    pub fn contains(&self, id: u64) -> bool {
        let (block, cell) = block_of(id);
        self.blocks.get(&block).is_some_and(|bits| is_set(bits, cell))
    }

    /// How many ids there are.
    pub fn len(&self) -> usize {
        self.blocks.values().flatten().map(|byte| byte.count_ones() as usize).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Every id, block by block.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.blocks.iter().flat_map(|(&block, bits)| ids_in(block, bits))
    }

    /// Adds all of another set's ids.
    pub fn merge(&mut self, other: &Self) {
        other.blocks().for_each(|(block, bits)| _ = self.insert_block(block, bits));
    }

    /// Takes all of another set's ids out. The time goes with the size of the other set.
    pub fn subtract(&mut self, other: &Self) {
        for (block, gone) in &other.blocks {
            let Some(bits) = self.blocks.get_mut(block) else { continue };
            bits.iter_mut().zip(gone).for_each(|(bits, gone)| *bits &= !gone);
            if *bits == BlockBits::default() {
                self.blocks.remove(block);
            }
        }
    }

    /// The ids that another set lacks. The time goes with the size of this set.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        self.combined(other, |own, others| own & !others)
    }

    /// The ids that another set has too. The time goes with the size of this set.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |own, others| own & others)
    }

    fn combined(&self, other: &Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let mut combined = Self::default();
        for (&block, own) in &self.blocks {
            let others = other.block(block).copied().unwrap_or_default();
            combined.insert_block(block, std::array::from_fn(|byte| combine(own[byte], others[byte])));
        }
        combined
    }

    /// A copy of the part that lies in an area, given as its least and greatest world x and z, and a little more.
    #[must_use]
    pub fn within(&self, placement: &Placement, frame: &Frame, area: [[f64; 2]; 2]) -> Self {
        let mut part = Self::default();
        let (Some(first), Some(last)) = (self.blocks.keys().next(), self.blocks.keys().next_back()) else {
            return part;
        };
        placement.pieces_under(frame, area, |piece| {
            let [[x0, x1], [z0, z1]] = piece.map(|ends| ends.map(|block| block as i32));
            let columns = x0.max(first[0])..x1.min(last[0].saturating_add(1));
            part.blocks.extend(columns.flat_map(|x| self.blocks.range([x, z0]..[x, z1.max(z0)])));
        });
        part
    }

    /// The ids whose candidates lie in an area, which holds its least world x and z and not its greatest. They may be
    /// those of any variety on the placement's lattice.
    #[must_use]
    #[doc(hidden)]
    pub fn inside(&self, placement: &Placement, frame: &Frame, area: [[f64; 2]; 2]) -> Self {
        let whole = Placement { share: None, ..placement.clone() };
        let holds = |point: [f64; 2]| (0..2).all(|k| (area[0][k]..area[1][k]).contains(&point[k]));
        let mut inside = Self::default();
        for (block, bits) in self.within(placement, frame, area).blocks {
            if block_area(placement, frame, block).into_iter().all(holds) {
                inside.insert_block(block, bits);
                continue;
            }
            let held = ids_in(block, &bits).filter(|&id| whole.position(frame, id).is_some_and(holds));
            held.for_each(|id| _ = inside.insert(id));
        }
        inside
    }

    /// For each block that is in use, the least and greatest world x and z of its candidates, and its ids.
    #[doc(hidden)]
    pub fn by_area<'a>(
        &'a self,
        placement: &'a Placement,
        frame: &'a Frame,
    ) -> impl Iterator<Item = ([[f64; 2]; 2], impl Iterator<Item = u64> + Clone)> {
        self.blocks.iter().map(|(&block, bits)| (block_area(placement, frame, block), ids_in(block, bits)))
    }

    /// The set in a form to store: each block of 16 × 16 cells that is in use, in order, with one bit for each
    /// of its cells, along the rows, lowest bit first.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = ([i32; 2], [u8; 32])> + '_ {
        self.blocks.iter().map(|(block, bits)| (*block, *bits))
    }

    /// Adds the cells of one block, as [`CellSet::blocks`] gives them, and says whether any is new.
    pub fn insert_block(&mut self, block: [i32; 2], bits: [u8; 32]) -> bool {
        if bits == BlockBits::default() {
            return false;
        }
        let held = self.blocks.entry(block).or_default();
        let before = *held;
        held.iter_mut().zip(bits).for_each(|(held, more)| *held |= more);
        *held != before
    }

    pub(crate) fn block(&self, block: [i32; 2]) -> Option<&BlockBits> {
        self.blocks.get(&block)
    }
}

fn ids_in(block: [i32; 2], bits: &BlockBits) -> impl Iterator<Item = u64> + Clone {
    (0..bits.len() * 8).filter(|&cell| is_set(bits, cell)).map(move |cell| id_of(block, cell))
}

fn block_area(placement: &Placement, frame: &Frame, block: [i32; 2]) -> [[f64; 2]; 2] {
    let [min, max] = placement.area_of(frame, block.map(|first| [i64::from(first), i64::from(first) + 1]));
    let slack = placement.rounding(frame);
    [min.map(|edge| edge - slack), max.map(|edge| edge + slack)]
}

#[inline(always)]
pub(crate) fn is_set(bits: &BlockBits, cell: usize) -> bool {
    bits[cell / 8] >> (cell % 8) & 1 == 1
}
