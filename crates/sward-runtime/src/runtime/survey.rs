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
    /// The viewers when the last survey began.
    viewers: Vec<[f64; 2]>,
    pub(super) surveyed: bool,
    /// How many strips an unfinished survey has covered.
    strips_done: Option<u32>,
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
        Self { number, recipe, domain: Rect::EMPTY, viewers: Vec::new(), surveyed: false, strips_done: None }
    }

    pub(super) fn set_domain(&mut self, layout: &Layout, mut domain: Rect) {
        if !domain.is_empty() {
            // Whole components, since a batch's distance is that of its whole region.
            let [first, last] =
                [domain.min, domain.max.map(|edge| edge - 1)].map(|quad| layout.component_of(quad));
            domain = layout.component_rect(first).union(layout.component_rect(last));
        }
        if self.domain != domain {
            (self.domain, self.surveyed, self.strips_done) = (domain, false, None);
        }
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
        !self.surveyed || self.has_moved(viewers, ranges)
    }

    fn has_moved(&self, viewers: &[[f64; 2]], ranges: &Ranges) -> bool {
        let step = ranges.guard / 4.0;
        let moved = |(now, then): (&[f64; 2], &[f64; 2])| {
            (now[0] - then[0]).powi(2) + (now[1] - then[1]).powi(2) > step * step
        };
        viewers.len() != self.viewers.len() || viewers.iter().zip(&self.viewers).any(moved)
    }
}

impl<S: TerrainSource> Runtime<S> {
    /// Surveys the varieties that need it, in turn, while there is time.
    pub(super) fn survey(&mut self, allowance: &Allowance) {
        let (mut any, mut begun) = (false, false);
        for _ in 0..self.varieties.len() {
            let index = self.next_survey % self.varieties.len();
            let tracked = &self.varieties[index];
            let ranges = tracked.ranges(&self.layout, self.guard_band);
            if tracked.needs_survey(&self.viewers, &ranges) {
                if std::mem::replace(&mut any, true) && !allowance.has_time() {
                    break;
                }
                profiling::scope!("sward survey");
                if tracked.strips_done.is_none() || tracked.has_moved(&self.viewers, &ranges) {
                    self.begin_survey(index, &ranges);
                    begun = true;
                }
                while self.survey_strip(index, &ranges) && allowance.has_time() {}
            }
            self.next_survey = index + 1;
        }
        if any {
            self.memory.order_changed();
        }
        if begun || self.varieties.is_empty() {
            self.slots.reorder();
            self.release_far_tiles();
        }
    }

    /// Measures the slots that there are, and removes the far ones.
    fn begin_survey(&mut self, index: usize, ranges: &Ranges) {
        let (tracked, viewers) = (&mut self.varieties[index], &self.viewers);
        let mut gone = Vec::new();
        for (id, slot) in self.slots.map.range_mut(Slots::all_ids(tracked.number)) {
            let distance = slot.region().distance_to(viewers);
            slot.farness = (distance / ranges.unit) as f32;
            if viewers.is_empty()
                || distance > ranges.kept()
                || !tracked.domain.contains(slot.section.quads()[0])
            {
                gone.push(*id);
            }
        }
        gone.into_iter().for_each(|id| self.slots.remove(id));
        tracked.viewers.clone_from(viewers);
        (tracked.surveyed, tracked.strips_done) = (false, Some(0));
    }

    /// Adds the slots of the next strip on either side of each viewer, and says whether more strips remain.
    /// Working outwards lets a large survey span many ticks and still begin with what matters.
    fn survey_strip(&mut self, index: usize, ranges: &Ranges) -> bool {
        let tracked = &mut self.varieties[index];
        let (done, domain) =
            (tracked.strips_done.unwrap_or(0), Region::of_quads(&self.layout, tracked.domain));
        let depth = 2.0 * tracked.recipe.rule.section_size(&self.layout)[1];
        let [inner, outer] = [done, done + 1].map(|strips| f64::from(strips) * depth);
        let mut more = false;
        for viewer in &tracked.viewers {
            let Some(near) = Region::around(*viewer, ranges.built()).shared(domain) else { continue };
            let middle = viewer[1].clamp(near.min[1], near.max[1]);
            more |= middle - outer > near.min[1] || middle + outer < near.max[1];
            for [from, to] in [[-outer, -inner], [inner, outer]] {
                let Some(strip) =
                    Region::new([near.min[0], middle + from], [near.max[0], middle + to]).shared(near)
                else {
                    continue;
                };
                let quads =
                    strip.quads(&self.layout).grown(1).intersection(tracked.domain).unwrap_or(Rect::EMPTY);
                let components = self.layout.components_in(quads);
                for (id, section) in components
                    .flat_map(|at| tracked.recipe.sections_in(tracked.number, &self.layout, at, strip))
                {
                    let region = Region::of(section.area());
                    if region.distance_to(&[*viewer]) <= ranges.built() && !self.slots.map.contains_key(&id) {
                        self.slots.add(
                            id,
                            section,
                            (region.distance_to(&tracked.viewers) / ranges.unit) as f32,
                        );
                    }
                }
            }
        }
        (tracked.surveyed, tracked.strips_done) = (!more, more.then_some(done + 1));
        more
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
