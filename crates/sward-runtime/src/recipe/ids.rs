//! What gives a plant's id its meaning.

use crate::{Sampler, Variety};

/// Ids mean the same plants only within one of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct IdSpace {
    /// The lattice's, or the hand-placed variety's.
    pub(crate) name: String,
    pub(crate) kind: IdKind,
    pub(crate) seed: u64,
    /// The bits of the density, of Poisson's least distance, or of the spacing along a row or a path.
    pub(crate) spacing: u64,
    /// The bits of the spacing between rows, and of their angle. They are 0 for the other kinds.
    pub(crate) rows: [u64; 2],
}

/// Stored in files of removals by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum IdKind {
    Placed = 0,
    Grid = 1,
    Halton = 2,
    Poisson = 3,
    Rows = 4,
    Path = 5,
}

impl IdSpace {
    pub(super) fn placed(variety: &Variety) -> Self {
        Self { name: variety.name.clone(), kind: IdKind::Placed, seed: 0, spacing: 0, rows: [0; 2] }
    }

    pub(super) fn grown(variety: &Variety, seed: u64) -> Self {
        let placement = &variety.placement;
        let (kind, spacing) = match placement.sampler {
            Sampler::Poisson => (IdKind::Poisson, placement.min_distance),
            Sampler::Halton => (IdKind::Halton, placement.density),
            Sampler::Rows => (IdKind::Rows, placement.spacing[0]),
            Sampler::Path => (IdKind::Path, placement.spacing[0]),
            _ => (IdKind::Grid, placement.density),
        };
        // Adding 0 turns an angle of -0 into 0.
        let rows =
            if kind == IdKind::Rows { [placement.spacing[1], placement.angle + 0.0] } else { [0.0; 2] };
        Self {
            name: variety.lattice_name().to_owned(),
            kind,
            seed,
            spacing: spacing.to_bits(),
            rows: rows.map(f64::to_bits),
        }
    }
}
