//! Varieties, checked once and put in the form that tasks read.

mod check;
mod entry;
mod growth;
mod ids;
mod links;
mod names;
mod planting;
mod reads;
mod shared_mask;

pub(crate) use check::{Cooked, cook};
pub use growth::frame;
pub(crate) use growth::{Growth, Lattice, Link, Source};
pub(crate) use ids::{IdKind, IdSpace};
pub(crate) use planting::{Planting, quads_of};
pub(crate) use reads::Reads;
pub(crate) use shared_mask::SharedMask;

use crate::{Layout, Quality, Variety};
use std::sync::Arc;
use sward_hism::Distances;

/// Covers the rounding by which a plant may stand outside its section's area, in metres.
pub(crate) const SLACK: f64 = 0.05;

/// A cooked variety. Its planting decides what its batches hold, and the rest only how they are shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) planting: Arc<Planting>,
    pub(crate) variety: Variety,
    /// Under the quality setting.
    pub(crate) cull: Option<[f32; 2]>,
    pub(crate) long_ranges: bool,
}

/// The settings of a runtime that go into its recipes.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub(crate) quality: Quality,
    pub(crate) wide_batches: bool,
    pub(crate) long_ranges: bool,
}

impl Recipe {
    pub(crate) fn growth(&self) -> &Arc<Growth> {
        self.planting.reads.own()
    }

    pub(crate) fn distances(&self) -> Distances<'_> {
        let distances = Distances::new(&self.variety.lod, self.cull);
        if self.long_ranges { distances.with_long_ranges() } else { distances }
    }

    /// A world's recipe, as a runtime builds it.
    pub(crate) fn tuned(&self, tuning: Tuning, layout: &Layout) -> Self {
        let quality = if self.variety.essential { Quality::default() } else { tuning.quality };
        // The span ignores the quality setting, so that a player who changes it does not have everything cut anew.
        let span = if tuning.wide_batches { self.planting.widest_span(layout, self.cull) } else { 1 };
        let planting = Planting { density_scale: quality.density_scale, span, ..(*self.planting).clone() };
        Self {
            planting: Arc::new(planting),
            variety: self.variety.clone(),
            cull: self.cull.map(|ends| ends.map(|end| end * quality.cull_scale)),
            long_ranges: tuning.long_ranges,
        }
    }
}
