//! Finding plants by id, sphere, box and nearness.
//!
//! A query grows just the ground that it covers, at full quality. So it needs no viewer, and it gives the same bits as
//! the batches that a runtime holds.

use crate::error::{require, require_point};
use crate::recipe::{Recipe, Source};
use crate::{Batch, Error, Instance, Region, TerrainSource, World};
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

impl Found {
    fn new(batch: &Batch, instance: &Instance, distance: f64) -> Self {
        let (variety, id) = (batch.recipe().growth().name.clone(), batch.plant_id(instance));
        Self {
            variety,
            id,
            position: batch.position(instance),
            rotation: instance.quaternion(),
            scale: instance.scales(),
            distance,
        }
    }
}

/// Each query takes the varieties to look among, or none for all. It fails with [`Error::TilePending`] if it needs a
/// tile that is still loading.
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
        let mut best = Best { found: None, limit: max_distance };
        self.asking(Region::around([point[0], point[2]], 0.0), || {
            self.chosen(varieties)?.iter().try_for_each(|recipe| self.widen(recipe, point.into(), &mut best))
        })?;
        Ok(best.found)
    }

    /// Searches ever wider squares, until one has covered all that could be nearer than the best.
    fn widen(&self, recipe: &Arc<Recipe>, point: DVec3, best: &mut Best) -> Result<(), Error> {
        let around = |radius: f64| Region::around(point.xz().into(), radius);
        if let Source::Lattice(_) = recipe.growth().source {
            self.quads_in(recipe.growth(), around(best.limit), "the search")?;
        }
        let (domain, mut radius) =
            (Region::of_quads(&self.layout, self.domain(recipe.growth())), typical_gap(recipe));
        loop {
            let region = around(radius.min(best.limit));
            self.visit(recipe, region, |batch, instance| {
                best.offer(batch, instance, point.distance(batch.position(instance).into()));
            })?;
            if radius >= best.limit || region.encloses(domain) {
                return Ok(());
            }
            radius *= 2.0;
        }
    }

    /// The plants of a region whose positions have a distance, in its order.
    fn collect(
        &self,
        region: Region,
        varieties: &[&str],
        distance: impl Fn(DVec3) -> Option<f64>,
    ) -> Result<Vec<Found>, Error> {
        let mut found = Vec::new();
        let mut offer = |batch: &Batch, instance: &Instance| {
            found.extend(
                distance(batch.position(instance).into())
                    .map(|distance| Found::new(batch, instance, distance)),
            );
        };
        self.asking(region, || {
            self.chosen(varieties)?.iter().try_for_each(|recipe| self.visit(recipe, region, &mut offer))
        })?;
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(found)
    }
}

/// The nearest plant so far, and the distance beyond which no other counts.
pub(super) struct Best {
    pub(super) found: Option<Found>,
    pub(super) limit: f64,
}

impl Best {
    pub(super) fn offer(&mut self, batch: &Batch, instance: &Instance, distance: f64) {
        if distance < self.limit || distance == self.limit && self.found.is_none() {
            *self = Self { found: Some(Found::new(batch, instance, distance)), limit: distance };
        }
    }
}

/// In metres, between neighbouring plants.
pub(super) fn typical_gap(recipe: &Recipe) -> f64 {
    match &recipe.growth().source {
        Source::Lattice(lattice) => lattice.density.sqrt().recip(),
        Source::Placed => 4.0,
    }
}
