//! What a variety's plants depend on, and how far beyond their own ground.
//!
//! The tiles that a job asks for, the batches that an edit makes dirty and the cost of a job all follow from this.

use super::{Growth, SLACK, Source};
use crate::{Change, Layout, Rect, Region};
use std::sync::Arc;

/// The varieties that one variety avoids, directly or not, each after those that it avoids in turn, and then itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reads(Vec<Read>);

/// A variety that is grown for a batch, and how many metres beyond it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub(crate) growth: Arc<Growth>,
    pub(crate) margin: f64,
}

impl Read {
    /// The quads that are read beyond those under the margin.
    fn rim(&self) -> i32 {
        match self.growth.source {
            Source::Lattice(_) => 0,
            // A plant on the terrain's far edge stands on the quad before it.
            Source::Placed => 1,
        }
    }

    fn is_changed_by(&self, change: &Change, layout: &Layout) -> bool {
        let mut layers = (0..layout.settings().layers.len()).filter(|&layer| change.has_layer(layer));
        let is_painted =
            self.growth.lattice().is_some_and(|lattice| layers.any(|layer| lattice.mask.reads_layer(layer)));
        change.heights() || change.holes() || is_painted
    }

    fn quads_beyond(&self, layout: &Layout) -> i32 {
        let [x, z] = layout.settings().spacing;
        (self.margin / x.min(z)).ceil() as i32 + self.rim()
    }
}

impl Reads {
    pub(crate) fn new(own: Arc<Growth>, mut avoided: Vec<Read>) -> Self {
        avoided.push(Read { growth: own, margin: 0.0 });
        Self(avoided)
    }

    pub(crate) fn own(&self) -> &Arc<Growth> {
        &self.0[self.0.len() - 1].growth
    }

    pub(crate) fn avoided(&self) -> &[Read] {
        &self.0[..self.0.len() - 1]
    }

    /// The quads that are read to grow the plants of a region that stand on the quads `own`.
    pub(crate) fn quads(&self, layout: &Layout, region: Region, own: Rect) -> Rect {
        let wider = self.0.iter().filter(|read| read.margin > 0.0 || read.rim() > 0);
        wider.map(|read| region.grown(read.margin).quads(layout).grown(read.rim())).fold(own, Rect::union)
    }

    /// The most quads by which [`Reads::quads`] reaches beyond a section.
    pub(crate) fn quads_beyond(&self, layout: &Layout) -> i32 {
        self.0.iter().map(|read| read.quads_beyond(layout)).max().unwrap_or(0)
    }

    /// How many quads beyond itself a change of the terrain can alter a plant. `None` if it alters none.
    pub(crate) fn reach_of_change(&self, change: &Change, layout: &Layout) -> Option<i32> {
        let changed = self.0.iter().filter(|read| read.is_changed_by(change, layout));
        changed.map(|read| read.quads_beyond(layout)).max()
    }

    /// How many metres beyond itself an edit of some varieties' plants can alter a plant. `None` if it alters none.
    pub(crate) fn reach_of_edit(&self, is_edited: impl Fn(&Growth) -> bool) -> Option<f64> {
        let reach = |read: &Read| match read.growth.source {
            Source::Lattice(_) => read.margin + SLACK,
            Source::Placed => read.margin,
        };
        self.0.iter().filter(|read| is_edited(&read.growth)).map(reach).reduce(f64::max)
    }

    /// The candidates that are tried for a batch of this size in metres.
    pub(crate) fn candidates(&self, [x, z]: [f64; 2]) -> f64 {
        let tried = |read: &Read| (x + 2.0 * read.margin) * (z + 2.0 * read.margin) * read.growth.density();
        self.0.iter().map(tried).sum()
    }
}
