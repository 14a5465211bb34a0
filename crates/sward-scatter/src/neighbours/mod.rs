//! The varieties that others keep clear of, grown only where a plant asks about them.
//!
//! The unit is the block. One is grown when a plant that is still standing comes within reach of it, and is then kept for
//! the plants that ask next. So a rock among dense grass costs a block or two of grass, whatever the radius is.
//!
//! A neighbour may keep clear of others in turn. That is worked out only for those of its plants that would drop one, so a
//! long chain of varieties is followed only as far as plants touch.

mod grown;
mod search;
mod trial;

use crate::axes::both;
use crate::kernel::{self, Job, Scratch, Survivors};
use crate::{Ground, Obstacles, Placement, Simd};
use grown::{BlockKey, Candidate, Grown};
use search::Need;
use trial::Trial;

/// The fates of about so many blocks are kept, which is 1 MB, unless a few plants alone depend on more.
const KEPT_FATES: usize = 8192;

/// How far one variety keeps from the plants of another, or how near to them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Clearance {
    /// The other variety, as [`Neighbours`] numbers it.
    pub neighbour: usize,
    /// In metres on the map.
    pub radius: f64,
    /// Which side of the radius the plants grow on.
    pub proximity: Proximity,
}

/// What a [`Clearance`] asks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Proximity {
    /// No plant grows within the radius.
    Avoid,
    /// Plants grow only within the radius of this clearance, or of another of this kind.
    Near {
        /// They thin out over so many metres inside the radius.
        fade: f64,
    },
}

/// The varieties that a [selection](crate::Selection::keep_clear_of) can keep clear of. They are numbered from 0, in the
/// order in which they are added.
///
/// Use one for all the sections on a piece of ground, so that they share what has been grown.
#[derive(Default)]
#[doc(hidden)]
pub struct Neighbours<'a> {
    varieties: Vec<Neighbour<'a>>,
    grown: Grown,
    /// The most blocks whose fates one need has added, with all that it depends on.
    largest_need: usize,
    spare: Vec<Survivors>,
}

enum Neighbour<'a> {
    Grown(Box<Rules<'a>>),
    /// In order of z.
    Listed(Vec<[f64; 2]>),
}

impl<'a> Neighbour<'a> {
    fn rules(&self) -> &Rules<'a> {
        let Self::Grown(rules) = self else { unreachable!("a list has no blocks") };
        rules
    }
}

struct Rules<'a> {
    placement: &'a Placement,
    ground: Ground<'a>,
    obstacles: Obstacles<'a>,
    clearances: &'a [Clearance],
}

/// Some plants of one block, which wait for those that they keep clear of in turn.
struct Waiting<'a> {
    key: BlockKey,
    asked: Vec<Candidate>,
    survivors: Survivors,
    search: Trial<'a>,
}

impl<'a> Neighbours<'a> {
    /// Adds a variety that grows on a ground, and returns its number. Its own clearances must name earlier ones.
    ///
    /// The ground must reach as far beyond the plants that keep clear of it as their radius does.
    ///
    /// # Panics
    /// If a clearance names a variety that has not been added.
    pub fn add_grown(
        &mut self,
        placement: &'a Placement,
        ground: Ground<'a>,
        obstacles: Obstacles<'a>,
        clearances: &'a [Clearance],
    ) -> usize {
        let number = self.varieties.len();
        assert!(clearances.iter().all(|clearance| clearance.neighbour < number), "a neighbour is missing");
        self.varieties.push(Neighbour::Grown(Box::new(Rules { placement, ground, obstacles, clearances })));
        number
    }

    /// Adds a variety whose plants stand at these world x and z, and returns its number. A point that is not finite is
    /// passed over.
    pub fn add_listed(&mut self, mut points: Vec<[f64; 2]>) -> usize {
        points.retain(|[x, z]| x.is_finite() && z.is_finite());
        points.sort_unstable_by(|a, b| a[1].total_cmp(&b[1]));
        self.varieties.push(Neighbour::Listed(points));
        self.varieties.len() - 1
    }

    pub(crate) fn clear(
        &mut self,
        simd: Simd,
        scratch: &mut Scratch,
        survivors: &mut Survivors,
        clearances: &[Clearance],
    ) {
        let mut search = Trial::new(clearances);
        while let Some(need) = search.advance(simd, &self.varieties, &self.grown, survivors) {
            // Twice the largest need leaves room for as much new work as is then done again.
            let is_full = self.grown.blocks_with_fates() > KEPT_FATES.max(2 * self.largest_need);
            if is_full && matches!(need, Need::Block(_)) {
                self.grown.forget_fates();
            }
            let before = self.grown.blocks_with_fates();
            self.meet(simd, scratch, need);
            self.largest_need = self.largest_need.max(self.grown.blocks_with_fates() - before);
        }
    }

    /// Meets a need, after all that it needs in turn. A chain of varieties may be longer than a thread's stack is deep.
    fn meet(&mut self, simd: Simd, scratch: &mut Scratch, need: Need) {
        let mut stack = Vec::new();
        let mut next = Some(need);
        loop {
            match next {
                Some(Need::Block(key)) => self.grow(simd, scratch, key),
                Some(Need::Fates(key, asked)) => stack.push(self.ask(key, asked)),
                None => {
                    let Waiting { key, asked, survivors, .. } =
                        stack.pop().expect("only a waiting search can be done");
                    self.grown.settle(key, &asked, &survivors);
                    self.spare.push(survivors);
                }
            }
            let Some(Waiting { search, survivors, .. }) = stack.last_mut() else { return };
            next = search.advance(simd, &self.varieties, &self.grown, survivors);
        }
    }

    /// Takes a block through every rule but its clearances.
    fn grow(&mut self, simd: Simd, scratch: &mut Scratch, key: BlockKey) {
        let Rules { placement, ground, obstacles, .. } = self.varieties[key.neighbour].rules();
        let blocks = Some(both(|k| [key.at[k], key.at[k] + 1]));
        let job = Job { placement, ground, blocks, quads: both(|k| [ground.min[k], ground.max[k]]) };
        let mut survivors = self.spare.pop().unwrap_or_default();
        kernel::select(simd, job, obstacles, scratch, &mut survivors);
        self.grown.insert(key, &survivors);
        self.spare.push(survivors);
    }

    /// Starts on the fates of some candidates of a block.
    fn ask(&mut self, key: BlockKey, asked: Vec<Candidate>) -> Waiting<'a> {
        let Rules { placement, ground, clearances, .. } = self.varieties[key.neighbour].rules();
        let (block, _) = self.grown.candidates(key).expect("a search has just looked at the block");
        let mut survivors = self.spare.pop().unwrap_or_default();
        survivors.start(placement, &ground.frame);
        survivors.add_block(*block, asked.iter().map(|candidate| (candidate.at, candidate.tag)));
        Waiting { key, asked, survivors, search: Trial::new(clearances) }
    }
}

impl std::fmt::Debug for Neighbours<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Neighbours").field("varieties", &self.varieties.len()).finish_non_exhaustive()
    }
}
