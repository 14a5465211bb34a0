//! The distances at which one variety's batches are seen, built and dropped.

use super::grid::Grid;
use crate::Region;

const LEAST_GUARD: f64 = 4.0;
/// The most sections that one variety keeps around one viewer. It bounds the memory that the bookkeeping takes.
const MOST_SECTIONS: f64 = 65_536.0;

/// All are in metres.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ranges {
    /// Farness is a share of this.
    pub(super) unit: f64,
    /// Plants are seen within this.
    pub(super) seen: f64,
    pub(super) guard: f64,
    /// Whether `seen` falls short of the cull distance, for the sake of [`MOST_SECTIONS`].
    pub(super) is_cut_short: bool,
}

impl Ranges {
    /// `domain` is where the variety can have plants, if anywhere.
    pub(super) fn new(cull: Option<[f32; 2]>, grid: &Grid, domain: Option<Region>, guard_band: f64) -> Self {
        let [width, depth] = domain.map_or([0.0; 2], Region::size);
        let [x, z] = grid.section_size();
        let wanted = cull.map_or(f64::INFINITY, |[_, end]| end.into());
        let fits = (width / x + 1.0) * (depth / z + 1.0) <= 4.0 * MOST_SECTIONS;
        let most = (MOST_SECTIONS * x * z).sqrt() / 2.0 / (1.0 + guard_band);
        let seen = if fits { wanted } else { wanted.min(most) };
        let unit = if seen.is_finite() { seen } else { width.hypot(depth).max(1.0) };
        Self { unit, seen, guard: (unit * guard_band).max(LEAST_GUARD), is_cut_short: seen < wanted }
    }

    /// The viewers may shift this far before the variety is surveyed again.
    pub(super) fn step(&self) -> f64 {
        // Short steps make many small passes, and so even ticks.
        (self.guard / 4.0).min((self.unit / 120.0).max(3.0))
    }

    /// How far the viewers may get from where a survey saw them, before the status can no longer rely on it. It leaves them
    /// one more step while the next pass is under way.
    pub(super) fn slack(&self) -> f64 {
        2.0 * self.step()
    }

    /// The status counts the batches within this, since any of them may be in sight.
    pub(super) fn counted(&self) -> f64 {
        self.seen + self.slack()
    }

    pub(super) fn built(&self) -> f64 {
        self.seen + self.guard
    }

    pub(super) fn kept(&self) -> f64 {
        self.seen + 2.0 * self.guard
    }
}
