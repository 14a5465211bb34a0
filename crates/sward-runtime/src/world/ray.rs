//! Finding the first plant along a ray.

use super::query::{Best, typical_gap};
use crate::error::{require, require_point};
use crate::recipe::{Recipe, Source};
use crate::{Batch, Error, Found, Instance, Region, TerrainSource, World};
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

impl<S: TerrainSource> World<S> {
    /// The first plant whose mesh bounds, turned and scaled with it, a ray hits. The terrain does not stop the ray.
    pub fn raycast(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
        varieties: &[&str],
    ) -> Result<Option<Found>, Error> {
        require_point("origin", origin)?;
        require(max_distance >= 0.0, "max_distance", max_distance, "must not be negative")?;
        let unit = DVec3::from(direction).normalize_or_zero();
        require(unit != DVec3::ZERO, "direction", direction, "must be finite and not zero")?;
        let near = Region::around([origin[0], origin[2]], 0.0);
        self.asking(near, || self.march(origin.into(), unit, max_distance, varieties))
    }

    /// Grows each variety along the ray, a stretch at a time, until nothing later can be nearer.
    fn march(
        &self,
        origin: DVec3,
        unit: DVec3,
        max_distance: f64,
        varieties: &[&str],
    ) -> Result<Option<Found>, Error> {
        let mut best = Best { found: None, limit: max_distance };
        for recipe in self.chosen(varieties)? {
            let reach = self.reach(&recipe);
            let domain = Region::of_quads(&self.layout, self.domain(recipe.growth())).grown(reach);
            let column = [(domain.min, -1e15), (domain.max, 1e15)].map(|([x, z], y)| DVec3::new(x, y, z));
            let Some([mut from, to]) = cross(origin, unit, column, best.limit) else { continue };
            // Long enough that the margin around a stretch is not most of the work.
            let stretch = (4.0 * reach).max(16.0 * typical_gap(&recipe)) / unit.xz().length();
            if (to - from) / stretch > 1e6 {
                return Err(Error::TooLarge("the ray"));
            }
            loop {
                let end = (from + stretch).min(to).min(best.limit);
                let [a, b]: [DVec2; 2] = [from, end].map(|along| origin.xz() + unit.xz() * along);
                self.visit(
                    &recipe,
                    Region::new(a.min(b).into(), a.max(b).into()).grown(reach),
                    |batch, instance| {
                        if let Some(distance) = hit(batch, instance, origin, unit) {
                            best.offer(batch, instance, distance);
                        }
                    },
                )?;
                if end >= to.min(best.limit) || end <= from {
                    break;
                }
                from = end;
            }
        }
        Ok(best.found)
    }

    /// The farthest that any of a variety's meshes reaches from its position.
    fn reach(&self, recipe: &Recipe) -> f64 {
        let scale = match recipe.growth().source {
            Source::Lattice(_) => recipe.variety.placement.greatest_scale(),
            Source::Placed => self.foliage.max_scale(&recipe.growth().name),
        };
        let [min, max] = recipe.variety.bounds.map(Vec3::from);
        f64::from(min.abs().max(max.abs()).length() * scale) * 1.01
    }
}

/// How far along a ray it enters a plant's own box.
fn hit(batch: &Batch, instance: &Instance, origin: DVec3, direction: DVec3) -> Option<f64> {
    let back = DQuat::from_vec4(Vec4::from(instance.quaternion()).as_dvec4()).normalize().inverse();
    let scale = Vec3::from(instance.scales()).as_dvec3();
    let bounds = batch.variety().bounds.map(|corner| Vec3::from(corner).as_dvec3() * scale);
    let origin = back * (origin - DVec3::from(batch.position(instance)));
    cross(origin, back * direction, bounds, f64::INFINITY).map(|[enters, _]| enters)
}

/// The distances, up to a limit, at which a ray enters and leaves a box.
fn cross(origin: DVec3, direction: DVec3, [min, max]: [DVec3; 2], limit: f64) -> Option<[f64; 2]> {
    (0..3).try_fold([0.0, limit], |[enters, leaves]: [f64; 2], k| {
        if direction[k] == 0.0 {
            return (min[k]..=max[k]).contains(&origin[k]).then_some([enters, leaves]);
        }
        let [a, b] = [min[k], max[k]].map(|face| (face - origin[k]) / direction[k]);
        Some([enters.max(a.min(b)), leaves.min(a.max(b))]).filter(|[enters, leaves]| enters <= leaves)
    })
}
