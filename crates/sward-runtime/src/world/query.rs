//! Finding plants by sphere, box, ray and nearness.
//!
//! A query grows just the ground that it covers, at full quality. So it needs no viewer, and it gives the same bits as
//! the batches that a runtime holds.

use crate::build::{Job, Tiles, Workshop, lock};
use crate::error::{require, require_point};
use crate::recipe::{Recipe, SLACK};
use crate::{Batch, Error, Instance, Layout, Rect, Region, Simd, TerrainSource, World};
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};
use std::sync::{Arc, Mutex};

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
        let (variety, id) = (batch.0.recipe.rule.name.clone(), batch.plant_id(instance));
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

/// What one query leaves for the next.
pub(super) struct Memory {
    tiles: Mutex<Tiles>,
    workshop: Workshop,
}

impl Memory {
    pub(super) fn forget(&mut self, layout: &Layout, quads: Rect) {
        lock(&self.tiles).forget(layout, quads);
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self { tiles: Mutex::default(), workshop: Workshop::for_streaming(Simd::best()) }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Each query takes the varieties to look among, or none for all. It fails with [`Error::TilePending`] if it needs a
/// tile that is still loading.
impl<S: TerrainSource> World<S> {
    /// The plants whose positions lie in a sphere, nearest first.
    pub fn in_sphere(&self, center: [f64; 3], radius: f64, varieties: &[&str]) -> Result<Vec<Found>, Error> {
        require_point("center", center)?;
        require(radius >= 0.0, "radius", radius, "must not be negative")?;
        let region = Region::around([center[0], center[2]], radius);
        self.collect(region, center.into(), varieties, |_, distance| distance <= radius)
    }

    /// The plants whose positions lie in a box or on its faces, nearest to its centre first.
    pub fn in_box(&self, min: [f64; 3], max: [f64; 3], varieties: &[&str]) -> Result<Vec<Found>, Error> {
        let (min, max) = (DVec3::from(min), DVec3::from(max));
        require(min.cmple(max).all(), "box", [min.to_array(), max.to_array()], "must run from low to high")?;
        // A box may be open upwards, or in any other direction.
        let centre = min.max(DVec3::splat(-1e15)).midpoint(max.min(DVec3::splat(1e15)));
        let inside = |position: DVec3, _| position.cmpge(min).all() && position.cmple(max).all();
        self.collect(Region::new(min.xz().into(), max.xz().into()), centre, varieties, inside)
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
        let (point, mut best) = (DVec3::from(point), Best { found: None, limit: max_distance });
        for recipe in self.chosen(varieties)? {
            let around = |radius: f64| Region::around(point.xz().into(), radius);
            self.quads_in(&recipe.rule, around(best.limit), "the search")?;
            let domain = Region::of_quads(&self.layout, self.domain(&recipe.rule));
            // Widens until it has covered all that could be nearer than the best.
            let mut radius = typical_gap(&recipe);
            loop {
                let region = around(radius.min(best.limit));
                self.visit(&recipe, region, |batch, instance| {
                    best.offer(batch, instance, point.distance(batch.position(instance).into()));
                })?;
                if radius >= best.limit || region.encloses(domain) {
                    break;
                }
                radius *= 2.0;
            }
        }
        Ok(best.found)
    }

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
        let (origin, mut best) = (DVec3::from(origin), Best { found: None, limit: max_distance });
        for recipe in self.chosen(varieties)? {
            let reach = self.reach(&recipe);
            let domain = Region::of_quads(&self.layout, self.domain(&recipe.rule)).grown(reach);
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

    fn collect(
        &self,
        region: Region,
        centre: DVec3,
        varieties: &[&str],
        keep: impl Fn(DVec3, f64) -> bool,
    ) -> Result<Vec<Found>, Error> {
        let mut found = Vec::new();
        for recipe in self.chosen(varieties)? {
            self.visit(&recipe, region, |batch, instance| {
                let position = DVec3::from(batch.position(instance));
                if keep(position, position.distance(centre)) {
                    found.push(Found::new(batch, instance, position.distance(centre)));
                }
            })?;
        }
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(found)
    }

    /// Gives each plant of a variety in a region, and some just outside it.
    fn visit(
        &self,
        recipe: &Arc<Recipe>,
        region: Region,
        mut each: impl FnMut(&Batch, &Instance),
    ) -> Result<(), Error> {
        let region = region.grown(SLACK);
        for component in self.layout.components_in(self.quads_in(&recipe.rule, region, "the query")?) {
            for section in recipe.sections_in(0, &self.layout, component, region) {
                if let Some(batch) = self.build_now(recipe, section, region)? {
                    batch.instances().iter().for_each(|instance| each(&batch, instance));
                }
            }
        }
        Ok(())
    }

    /// Builds the part of a section that lies in a region, on this thread.
    pub(super) fn build_now(
        &self,
        recipe: &Arc<Recipe>,
        section: (crate::BatchId, sward_scatter::Section),
        region: Region,
    ) -> Result<Option<Batch>, Error> {
        let mut tiles = lock(&self.queries.tiles);
        tiles.ask_again(&self.terrain);
        tiles.stay_near(&self.layout, self.layout.component_rect(section.0.component()));
        let job = Job::new(self, &mut tiles, recipe, section, Some(region))?;
        drop(tiles);
        Ok(self.queries.workshop.build(job)?.batch)
    }

    /// The farthest that any of a variety's meshes reaches from its position.
    fn reach(&self, recipe: &Recipe) -> f64 {
        let scale = if recipe.rule.is_placed() {
            self.foliage.max_scale(&recipe.rule.name)
        } else {
            recipe.variety.placement.scale.ranges().iter().fold(0.0, |most, range| range[1].max(most))
        };
        let [min, max] = recipe.variety.bounds.map(Vec3::from);
        f64::from(min.abs().max(max.abs()).length() * scale) * 1.01
    }
}

/// The nearest plant so far, and the distance beyond which no other counts.
struct Best {
    found: Option<Found>,
    limit: f64,
}

impl Best {
    fn offer(&mut self, batch: &Batch, instance: &Instance, distance: f64) {
        if distance < self.limit || distance == self.limit && self.found.is_none() {
            *self = Self { found: Some(Found::new(batch, instance, distance)), limit: distance };
        }
    }
}

/// In metres, between neighbouring plants.
fn typical_gap(recipe: &Recipe) -> f64 {
    if recipe.rule.is_placed() { 4.0 } else { recipe.rule.density.sqrt().recip() }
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
