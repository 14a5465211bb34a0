//! How much the plants hide, and which of them a character stands in.

use super::{Best, Specimen};
use crate::error::{require, require_point};
use crate::geometry::Line;
use crate::{Collider, Error, TerrainSource, World};
use glam::DVec3;
use std::sync::Arc;

/// Lengths are summed as whole numbers, so many to the metre, because the order of the plants must not matter.
const STEPS_PER_METRE: f64 = (1u64 << 40) as f64;
/// In metres.
const FIRST_RADIUS: f64 = 4.0;

impl<S: TerrainSource> World<S> {
    /// The share of a sight line that vegetation blocks, from 0 to 1. Each metre inside a plant's bounds blocks its
    /// variety's [`cover`](crate::Variety::cover) of what is left. The terrain blocks nothing.
    ///
    /// It ignores the quality setting, and gives the same bits on every machine.
    pub fn cover(&self, from: [f64; 3], to: [f64; 3]) -> Result<f64, Error> {
        require_point("from", from)?;
        require_point("to", to)?;
        let Some(unit) = (DVec3::from(to) - DVec3::from(from)).try_normalize() else { return Ok(0.0) };
        let line = Line { origin: from.into(), unit };
        let span = [0.0, line.origin.distance(to.into())];
        let varieties = || self.recipes.iter().map(|recipe| &recipe.variety).enumerate();
        let hiding = varieties().filter(|(_, variety)| variety.cover > 0.0);
        let sweep = self.sweep_of(line, 0.0, hiding.map(|(index, variety)| (index, variety.bounds)));
        let mut steps = vec![0_u128; self.recipes.len()];
        let mut add = |_: &mut Best, plant: &Specimen| {
            let bounds = self.recipes[plant.variety].variety.bounds;
            if let Some([enters, leaves]) = plant.pose().inside(bounds, &line, span) {
                steps[plant.variety] += ((leaves - enters) * STEPS_PER_METRE) as u128;
            }
        };
        self.asking(sweep.start(), || self.sweep(&sweep, span, &mut Best::within(span[1]), &mut add))?;
        // The platform's own power function differs between machines.
        let left = varieties().map(|(index, variety)| {
            libm::pow(1.0 - f64::from(variety.cover), steps[index] as f64 / STEPS_PER_METRE)
        });
        Ok(1.0 - left.product::<f64>())
    }

    /// The varieties that have a plant whose bounds, turned and scaled with it, come within `radius` of a point. They are
    /// in the flora's order, and taken from the named ones, or from all if none is named.
    ///
    /// The radius may be from 0 to 1,000 m. Like [`World::cover`], this ignores the quality setting.
    pub fn varieties_at(
        &self,
        point: [f64; 3],
        radius: f64,
        varieties: &[&str],
    ) -> Result<Vec<Arc<str>>, Error> {
        require_point("point", point)?;
        require((0.0..=1e3).contains(&radius), "radius", radius, "must be from 0 to 1,000")?;
        // A point is a line of no length.
        let line = Line { origin: point.into(), unit: DVec3::X };
        let bounds = |variety: usize| self.recipes[variety].variety.bounds;
        let mut unmet = self.choose(varieties)?;
        let mut is_met = vec![false; self.recipes.len()];
        // A variety's first plant settles its answer, so a wide radius is searched from the middle outwards.
        let wider = |searched: &f64| (*searched < radius).then(|| radius.min(4.0 * searched));
        for radius in std::iter::successors(Some(radius.min(FIRST_RADIUS)), wider) {
            let sweep = self.sweep_of(line, radius, unmet.iter().map(|&variety| (variety, bounds(variety))));
            let mut test = |_: &mut Best, plant: &Specimen| {
                let [min, max] = bounds(plant.variety);
                let is_met = &mut is_met[plant.variety];
                *is_met =
                    *is_met || plant.pose().contact(Collider::Box { min, max }, &line, radius, 0.0).is_some();
            };
            self.asking(sweep.start(), || self.sweep(&sweep, [0.0; 2], &mut Best::within(0.0), &mut test))?;
            unmet.retain(|variety| !is_met[*variety]);
        }
        let met = self.growths().zip(is_met).filter(|(_, is_met)| *is_met);
        Ok(met.map(|(growth, _)| growth.name.clone()).collect())
    }
}
