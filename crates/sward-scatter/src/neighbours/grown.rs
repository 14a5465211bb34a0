//! The neighbours' blocks that have been grown so far.

use crate::kernel::{Block, Survivors};
use std::collections::BTreeMap;
use std::ops::Range;

/// One block of one neighbour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockKey {
    pub(super) neighbour: usize,
    pub(super) at: [i64; 2],
}

/// A candidate that has passed every rule but its own variety's clearances.
#[derive(Clone, Copy)]
pub(super) struct Plant {
    /// In quads from the quad that its block starts in.
    pub(super) at: [f32; 2],
    pub(super) fate: Fate,
}

/// What its clearances make of a plant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It has mattered to no other plant so far.
    Open,
    Stands,
    Dropped,
}

#[derive(Default)]
pub(super) struct Grown {
    blocks: BTreeMap<BlockKey, (Block, Range<usize>)>,
    plants: Vec<Plant>,
}

impl Grown {
    /// The survivors must be those of one block.
    pub(super) fn insert(&mut self, key: BlockKey, survivors: &Survivors, fate: Fate) {
        let first = self.plants.len();
        self.plants.extend(survivors.candidates().map(|(at, _)| Plant { at, fate }));
        self.blocks.insert(key, (survivors.first_block(), first..self.plants.len()));
    }

    pub(super) fn get(&self, key: BlockKey) -> Option<(&Block, &[Plant])> {
        let (block, plants) = self.blocks.get(&key)?;
        Some((block, &self.plants[plants.clone()]))
    }

    /// The block must have been grown.
    pub(super) fn get_mut(&mut self, key: BlockKey) -> (&Block, &mut [Plant]) {
        let (block, plants) = &self.blocks[&key];
        (block, &mut self.plants[plants.clone()])
    }

    /// Roughly its memory.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.plants[..]) + self.blocks.len() * size_of::<(BlockKey, Block, Range<usize>)>()
    }
}
