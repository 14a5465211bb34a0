//! What is known so far of the neighbours' blocks.

use crate::cell_set::{BlockBits, is_set};
use crate::kernel::{Block, Survivors};
use crate::sampler::cell_of;
use std::collections::BTreeMap;
use std::ops::Range;

/// Candidates are soon grown again, so only so many are kept, which is 1 MB.
const KEPT_CANDIDATES: usize = 80_000;

/// One block of one neighbour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockKey {
    pub(super) neighbour: usize,
    pub(super) at: [i64; 2],
}

/// One that has passed every rule but its own variety's clearances.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// In quads from the quad that its block starts in.
    pub(super) at: [f32; 2],
    pub(super) tag: u32,
}

/// What their clearances make of a block's candidates, by cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Fates {
    known: BlockBits,
    standing: BlockBits,
}

impl Fates {
    /// Whether it has mattered to no other plant so far.
    pub(super) fn is_open(&self, candidate: &Candidate) -> bool {
        !is_set(&self.known, cell_of(candidate.tag))
    }

    pub(super) fn stands(&self, candidate: &Candidate) -> bool {
        is_set(&self.standing, cell_of(candidate.tag))
    }
}

#[derive(Default)]
pub(super) struct Grown {
    blocks: BTreeMap<BlockKey, (Block, Range<usize>)>,
    candidates: Vec<Candidate>,
    /// One fate may have taken a whole chain of others to work out, so these outlast the candidates.
    fates: BTreeMap<BlockKey, Fates>,
}

impl Grown {
    /// Keeps the candidates of one block, and may forget those of the others.
    pub(super) fn insert(&mut self, key: BlockKey, survivors: &Survivors) {
        // A block's own entry takes as much as ten candidates.
        if self.candidates.len() + 10 * self.blocks.len() > KEPT_CANDIDATES {
            self.candidates.clear();
            self.blocks.clear();
        }
        let first = self.candidates.len();
        self.candidates.extend(survivors.candidates().map(|(at, tag)| Candidate { at, tag }));
        self.blocks.insert(key, (survivors.first_block(), first..self.candidates.len()));
    }

    pub(super) fn candidates(&self, key: BlockKey) -> Option<(&Block, &[Candidate])> {
        let (block, candidates) = self.blocks.get(&key)?;
        Some((block, &self.candidates[candidates.clone()]))
    }

    pub(super) fn fates(&self, key: BlockKey) -> Fates {
        self.fates.get(&key).copied().unwrap_or_default()
    }

    /// Of the candidates that were asked about, only the survivors stand.
    pub(super) fn settle(&mut self, key: BlockKey, asked: &[Candidate], survivors: &Survivors) {
        let fates = self.fates.entry(key).or_default();
        asked.iter().for_each(|candidate| set(&mut fates.known, cell_of(candidate.tag)));
        survivors.candidates().for_each(|(_, tag)| set(&mut fates.standing, cell_of(tag)));
    }

    pub(super) fn blocks_with_fates(&self) -> usize {
        self.fates.len()
    }

    pub(super) fn forget_fates(&mut self) {
        self.fates.clear();
    }
}

fn set(bits: &mut BlockBits, cell: usize) {
    bits[cell / 8] |= 1 << (cell % 8);
}
