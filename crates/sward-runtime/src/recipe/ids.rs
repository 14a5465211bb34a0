//! What gives a plant's id its meaning.

use crate::{Sampler, Variety};

/// Ids mean the same plants only within one of these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IdSpace {
    /// The lattice's, or the hand-placed variety's.
    pub(crate) name: String,
    pub(crate) kind: IdKind,
    pub(crate) seed: u64,
    /// The bits of the density, or of Poisson's least distance.
    pub(crate) spacing: u64,
}

/// Stored in files of removals by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IdKind {
    Placed = 0,
    Grid = 1,
    Halton = 2,
    Poisson = 3,
}

impl IdSpace {
    pub(super) fn placed(variety: &Variety) -> Self {
        Self { name: variety.name.clone(), kind: IdKind::Placed, seed: 0, spacing: 0 }
    }

    pub(super) fn grown(variety: &Variety, seed: u64) -> Self {
        let placement = &variety.placement;
        let (kind, spacing) = match placement.sampler {
            Sampler::Poisson => (IdKind::Poisson, placement.min_distance),
            Sampler::Halton => (IdKind::Halton, placement.density),
            _ => (IdKind::Grid, placement.density),
        };
        Self { name: variety.lattice_name().to_owned(), kind, seed, spacing: spacing.to_bits() }
    }
}
