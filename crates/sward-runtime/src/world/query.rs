//! Finding plants by id, sphere, box and nearness.
//!
//! A query grows the ground that it covers, at full quality. So it needs no viewer, and it gives the same bits as the
//! batches that a runtime holds.

use super::{Best, Specimen};
use crate::error::{require, require_point};
use crate::recipe::Recipe;
use crate::{Error, Region, TerrainSource, World};
use glam::{DVec3, Vec3Swizzles};
use std::sync::Arc;

/// A plant that a query found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The name of its variety.
    pub variety: Arc<str>,
    /// With the variety, this names the plant.
    pub id: u64,
    /// In the world.
    pub position: [f64; 3],
    /// A unit quaternion (x, y, z, w).
    pub rotation: [f32; 4],
    /// Along the mesh's own axes.
    pub scale: [f32; 3],
    /// In metres: from the query's point or its box's centre to the position, or along the ray to the hit.
    pub distance: f64,
}

/// Each query takes the varieties to look among, or none for all. It fails with [`Error::TilePending`] if it needs a
/// tile that is still loading. Of plants at the same distance, the first is that of the earlier variety in the flora, and
/// then that with the lower id.
impl<S: TerrainSource> World<S> {
    /// The plant with this id, if it is there now.
    pub fn plant(&self, variety: &str, id: u64) -> Result<Option<Found>, Error> {
        let Some(position) = self.position(self.recipe(variety)?.growth(), id) else { return Ok(None) };
        let near = self.collect(Region::around(position, 0.0), &[variety], |_| Some(0.0))?;
        Ok(near.into_iter().find(|found| found.id == id))
    }

    /// The plants whose positions lie in a sphere, nearest first.
    pub fn in_sphere(&self, center: [f64; 3], radius: f64, varieties: &[&str]) -> Result<Vec<Found>, Error> {
        require_point("center", center)?;
        require(radius >= 0.0, "radius", radius, "must not be negative")?;
        let distance =
            |position: DVec3| Some(position.distance(center.into())).filter(|distance| *distance <= radius);
        self.collect(Region::around([center[0], center[2]], radius), varieties, distance)
    }

    /// The plants whose positions lie in a box or on its faces, nearest to its centre first. A face may be
    /// infinitely far, and then its axis does not count towards the distance.
    pub fn in_box(&self, min: [f64; 3], max: [f64; 3], varieties: &[&str]) -> Result<Vec<Found>, Error> {
        let (min, max) = (DVec3::from(min), DVec3::from(max));
        require(min.cmple(max).all(), "box", [min.to_array(), max.to_array()], "must run from low to high")?;
        let centre = min.midpoint(max);
        let distance = |position: DVec3| {
            let inside = position.cmpge(min).all() && position.cmple(max).all();
            inside.then(|| position.distance(DVec3::select(centre.is_finite_mask(), centre, position)))
        };
        self.collect(Region::new(min.xz().into(), max.xz().into()), varieties, distance)
    }

    /// The plant whose position is nearest to a point, within a distance that may be infinite on a finite terrain.
    pub fn nearest(
        &self,
        point: [f64; 3],
        max_distance: f64,
        varieties: &[&str],
    ) -> Result<Option<Found>, Error> {
        require_point("point", point)?;
        require(max_distance >= 0.0, "max_distance", max_distance, "must not be negative")?;
        let among = self.choose(varieties)?;
        let mut best = Best::within(max_distance);
        self.asking(Region::around([point[0], point[2]], 0.0), || {
            among.iter().try_for_each(|&variety| self.widen(variety, &among, point.into(), &mut best))
        })?;
        Ok(best.plant.map(|plant| self.found(&plant, best.limit)))
    }

    /// Searches ever wider squares, until one has covered all that could be nearer than the best.
    fn widen(&self, variety: usize, among: &[usize], point: DVec3, best: &mut Best) -> Result<(), Error> {
        self.require_walkable(variety, point, best.limit, "the search")?;
        let mut radius = typical_gap(&self.recipes[variety]);
        loop {
            let region = Region::around(point.xz().into(), radius.min(best.limit));
            self.in_region(variety, among, region, |home, instance| {
                let distance = point.distance(home.position(instance));
                if distance <= best.limit {
                    best.offer(&Specimen::new(variety, home, instance), distance);
                }
            })?;
            if radius >= best.limit || region.encloses(self.ground_of(variety)) {
                return Ok(());
            }
            radius *= 2.0;
        }
    }

    /// Refuses to grow a variety so far around a point, if that is more ground than can be walked.
    pub(super) fn require_walkable(
        &self,
        variety: usize,
        point: DVec3,
        metres: f64,
        asker: &'static str,
    ) -> Result<(), Error> {
        let [x, z] = self.layout.settings().spacing;
        let growth = self.recipes[variety].growth();
        // A thousand quads are always few enough, and the full check would take longer than most queries.
        if metres > 1000.0 * x.min(z) && growth.source.is_predictable() {
            self.quads_in(growth, Region::around(point.xz().into(), metres), asker)?;
        }
        Ok(())
    }

    /// The plants of a region whose positions have a distance, in its order.
    fn collect(
        &self,
        region: Region,
        varieties: &[&str],
        distance: impl Fn(DVec3) -> Option<f64>,
    ) -> Result<Vec<Found>, Error> {
        let among = self.choose(varieties)?;
        let mut found = Vec::new();
        self.asking(region, || {
            among.iter().try_for_each(|&variety| {
                let first = found.len();
                self.in_region(variety, &among, region, |home, instance| {
                    let distance = distance(home.position(instance));
                    found.extend(
                        distance.map(|metres| self.found(&Specimen::new(variety, home, instance), metres)),
                    );
                })?;
                sort_one_variety(&mut found[first..]);
                Ok(())
            })
        })?;
        merge_varieties(&mut found);
        Ok(found)
    }

    pub(super) fn found(&self, plant: &Specimen, distance: f64) -> Found {
        Found {
            variety: self.recipes[plant.variety].growth().name.clone(),
            id: plant.id,
            position: plant.position.into(),
            rotation: plant.instance.quaternion(),
            scale: plant.instance.scales(),
            distance,
        }
    }
}

fn sort_one_variety(found: &mut [Found]) {
    found.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id)));
}

/// A stable sort merges the varieties' runs, and keeps their order among equals.
fn merge_varieties(found: &mut [Found]) {
    found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
}

/// In metres, between neighbouring plants.
#[inline]
pub(super) fn typical_gap(recipe: &Recipe) -> f64 {
    recipe.growth().lattice().map_or(4.0, |lattice| lattice.density.sqrt().recip())
}
