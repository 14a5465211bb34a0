//! Decides which sections are near enough to the viewers to be kept.
//!
//! A variety is surveyed only when a viewer has moved by a part of its guard band. So an idle tick costs the same in any
//! world, and a wobbling viewer changes nothing.

use super::slots::Slots;
use super::{Allowance, Runtime};
use crate::recipe::Recipe;
use crate::{Layout, Rect, Region, TerrainSource};
use std::sync::Arc;

const LEAST_GUARD: f64 = 4.0;
/// The most sections that one variety keeps around one viewer. Beyond it, the bookkeeping alone would stall a frame.
const MOST_SECTIONS: f64 = 65_536.0;

/// A variety, as the runtime follows it.
pub(super) struct Tracked {
    /// The variety's part of its batch ids. It changes when the sections are cut anew.
    pub(super) number: u32,
    pub(super) recipe: Arc<Recipe>,
    domain: Rect,
    /// The viewers at the last survey, which counts only while `surveyed`.
    viewers: Vec<[f64; 2]>,
    pub(super) surveyed: bool,
}

/// The distances that a survey goes by, in metres.
pub(super) struct Ranges {
    /// Farness is a share of this.
    pub(super) unit: f64,
    /// Plants are seen within this.
    pub(super) seen: f64,
    guard: f64,
    /// Whether `seen` falls short of the cull distance, for the sake of [`MOST_SECTIONS`].
    pub(super) cut_short: bool,
}

impl Ranges {
    fn built(&self) -> f64 {
        self.seen + self.guard
    }

    fn kept(&self) -> f64 {
        self.seen + 2.0 * self.guard
    }
}

impl Tracked {
    pub(super) fn new(number: u32, recipe: Arc<Recipe>) -> Self {
        Self { number, recipe, domain: Rect::EMPTY, viewers: Vec::new(), surveyed: false }
    }

    pub(super) fn set_domain(&mut self, layout: &Layout, mut domain: Rect) {
        if !domain.is_empty() {
            // Whole components, since a batch's distance is that of its whole region.
            let [first, last] =
                [domain.min, domain.max.map(|edge| edge - 1)].map(|quad| layout.component_of(quad));
            domain = layout.component_rect(first).union(layout.component_rect(last));
        }
        self.surveyed &= self.domain == domain;
        self.domain = domain;
    }

    pub(super) fn ranges(&self, layout: &Layout, guard_band: f64) -> Ranges {
        let ([width, depth], [x, z]) =
            (Region::of_quads(layout, self.domain).size(), self.recipe.rule.section_size(layout));
        let wanted = self.recipe.cull.map_or(f64::INFINITY, |[_, end]| end.into());
        let fits = (width / x + 1.0) * (depth / z + 1.0) <= 4.0 * MOST_SECTIONS;
        let most = (MOST_SECTIONS * x * z).sqrt() / 2.0 / (1.0 + guard_band);
        let seen = if fits { wanted } else { wanted.min(most) };
        let unit = if seen.is_finite() { seen } else { width.hypot(depth).max(1.0) };
        Ranges { unit, seen, guard: (unit * guard_band).max(LEAST_GUARD), cut_short: seen < wanted }
    }

    /// Whether some ground that can be seen may have no slot.
    pub(super) fn needs_survey(&self, viewers: &[[f64; 2]], ranges: &Ranges) -> bool {
        let step = ranges.guard / 4.0;
        let moved = |(now, then): (&[f64; 2], &[f64; 2])| {
            (now[0] - then[0]).powi(2) + (now[1] - then[1]).powi(2) > step * step
        };
        !self.surveyed || viewers.len() != self.viewers.len() || viewers.iter().zip(&self.viewers).any(moved)
    }
}

impl<S: TerrainSource> Runtime<S> {
    /// Surveys the varieties that need it, in turn, while there is time.
    pub(super) fn survey(&mut self, allowance: &Allowance) {
        let mut any = false;
        for _ in 0..self.varieties.len() {
            let index = self.next_survey % self.varieties.len();
            let ranges = self.varieties[index].ranges(&self.layout, self.guard_band);
            if self.varieties[index].needs_survey(&self.viewers, &ranges) {
                if any && !allowance.has_time() {
                    break;
                }
                self.survey_variety(index, &ranges);
                any = true;
            }
            self.next_survey = index + 1;
        }
        if any || self.varieties.is_empty() {
            self.slots.reorder();
            self.memory.reconsider |= self.memory.is_short;
            self.release_far_tiles();
        }
    }

    fn survey_variety(&mut self, index: usize, ranges: &Ranges) {
        profiling::scope!("sward survey");
        let (tracked, viewers) = (&mut self.varieties[index], &self.viewers);
        let domain = Region::of_quads(&self.layout, tracked.domain);
        let mut gone = Vec::new();
        for (id, slot) in self.slots.map.range_mut(Slots::all_ids(tracked.number)) {
            let distance = slot.region().distance_to(viewers);
            slot.farness = (distance / ranges.unit) as f32;
            if viewers.is_empty()
                || distance > ranges.kept()
                || tracked.domain.is_empty()
                || slot.region().shared(domain).is_none()
            {
                gone.push(*id);
            }
        }
        gone.into_iter().for_each(|id| self.slots.remove(id));

        for viewer in viewers {
            let Some(near) = Region::around(*viewer, ranges.built()).shared(domain) else { continue };
            let Some(quads) = near.quads(&self.layout).intersection(tracked.domain) else { continue };
            for component in self.layout.components_in(quads) {
                for (id, section) in tracked.recipe.sections_in(tracked.number, &self.layout, component, near)
                {
                    let region = Region::of(section.area());
                    if region.distance_to(&[*viewer]) <= ranges.built() && !self.slots.map.contains_key(&id) {
                        self.slots.add(id, section, (region.distance_to(viewers) / ranges.unit) as f32);
                    }
                }
            }
        }
        tracked.viewers.clone_from(viewers);
        tracked.surveyed = true;
    }

    fn release_far_tiles(&mut self) {
        let reach = |tracked: &Tracked| {
            // A job reads the margins all around its section, the far side too.
            let [x, z] = tracked.recipe.rule.section_size(&self.layout);
            let margin = tracked.recipe.rules().map(|(_, margin)| margin).fold(0.0, f64::max);
            let beyond =
                if margin > 0.0 || tracked.recipe.rule.is_placed() { x.hypot(z) + 2.0 * margin } else { 0.0 };
            tracked.ranges(&self.layout, self.guard_band).kept() + beyond
        };
        let reach = self.varieties.iter().map(reach).fold(0.0, f64::max);
        self.tiles.retain(&self.layout, |square| {
            Region::of_quads(&self.layout, square).distance_to(&self.viewers) < reach
        });
        // A slot must not wait for a tile that is no longer being asked for.
        self.slots.stop_waiting();
    }
}
