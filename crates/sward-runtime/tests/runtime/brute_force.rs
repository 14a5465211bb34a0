//! The answers to gameplay's queries, from a loop over every plant of a bake and from searches that know no geometry.

use crate::worlds::*;
use glam::{DMat4, DQuat, DVec3, Quat, Vec3, Vec3Swizzles};
use std::sync::Arc;
use sward_runtime::*;

pub type Name = (String, u64);

pub fn name(found: &Found) -> Name {
    (found.variety.to_string(), found.id)
}

#[track_caller]
pub fn assert_close(found: Option<f64>, expected: Option<f64>, tolerance: f64) {
    let is_close = found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close, "{found:?} should be {expected:?}");
}

pub struct TruePlant {
    pub name: Name,
    pub variety: Arc<Variety>,
    pub position: DVec3,
    pub instance: Instance,
}

impl TruePlant {
    fn rotation(&self) -> DQuat {
        Quat::from_array(self.instance.quaternion()).as_dquat().normalize()
    }

    fn scale(&self) -> DVec3 {
        Vec3::from(self.instance.scales()).as_dvec3()
    }

    fn bounds(&self) -> Collider {
        Collider::Box { min: self.variety.bounds[0], max: self.variety.bounds[1] }
    }

    /// The point of a solid collider that is nearest to another.
    fn nearest(&self, collider: Collider, point: DVec3) -> DVec3 {
        let (local, scale) = (self.rotation().inverse() * (point - self.position), self.scale());
        let scaled = |point: [f32; 3]| Vec3::from(point).as_dvec3() * scale;
        let nearest = match collider {
            Collider::Box { min, max } => local.clamp(scaled(min), scaled(max)),
            Collider::Sphere { radius, center } => {
                scaled(center)
                    + (local - scaled(center)).clamp_length_max(f64::from(radius) * scale.max_element())
            }
            Collider::Cylinder { radius, height } => {
                let across = local.xz().clamp_length_max(f64::from(radius) * scale.x.max(scale.z));
                DVec3::new(across.x, local.y.clamp(0.0, f64::from(height) * scale.y), across.y)
            }
            _ => unreachable!(),
        };
        self.position + self.rotation() * nearest
    }

    fn collider(&self, cast: &Cast) -> Option<Collider> {
        self.variety.collider.or(cast.falls_back_to_bounds.then(|| self.bounds()))
    }

    /// Finds the nearest approach by thirds, and then the first touch by halves.
    pub fn cast(&self, cast: &Cast) -> Option<f64> {
        let collider = self.collider(cast)?;
        let (origin, unit) = (DVec3::from(cast.origin), DVec3::from(cast.direction).normalize());
        let abreast = (self.position - origin).dot(unit);
        // No shape of these tests reaches farther from its plant.
        let reach =
            self.variety.bounds[1][1].max(3.0) as f64 * 1.5 * self.scale().max_element() + cast.radius;
        if (origin + unit * abreast).distance(self.position) > reach {
            return None;
        }
        let gap = |along: f64| self.nearest(collider, origin + unit * along).distance(origin + unit * along);
        let (mut low, mut high) = (0.0, cast.max_distance.min(abreast.abs() + reach));
        for _ in 0..60 {
            let third = (high - low) / 3.0;
            if gap(low + third) <= gap(high - third) + 1e-13 { high -= third } else { low += third }
        }
        // Where the gap is zero over a stretch, the search ends at the start of it.
        let touches = |along: f64| gap(along) <= cast.radius + 1e-7;
        if !touches(high) {
            return None;
        }
        low = 0.0;
        for _ in 0..50 {
            let middle = low.midpoint(high);
            if touches(middle) { high = middle } else { low = middle }
        }
        Some(high)
    }

    /// The part of a line from 0 to `end` that lies in its bounds.
    fn crossing(&self, origin: DVec3, unit: DVec3, end: f64) -> Option<[f64; 2]> {
        let back =
            DMat4::from_scale_rotation_translation(self.scale(), self.rotation(), self.position).inverse();
        let (from, along) = (back.transform_point3(origin), back.transform_vector3(unit));
        let [a, b] = self.variety.bounds.map(|corner| (Vec3::from(corner).as_dvec3() - from) / along);
        Some([a.min(b).max_element().max(0.0), a.max(b).min_element().min(end)])
            .filter(|[from, to]| from <= to)
    }
}

/// Every plant, in the flora's order and then by id.
pub struct Truth(pub Vec<TruePlant>);

impl Truth {
    pub fn of(world: &World<impl TerrainSource>) -> Self {
        Self::among(world.flora(), &grown(world))
    }

    pub fn among(flora: &Flora, plants: &Plants) -> Self {
        let mut all = Vec::new();
        for variety in flora.varieties().cloned().map(Arc::new) {
            for (name, &(position, instance)) in plants.iter().filter(|(name, _)| name.0 == variety.name) {
                all.push(TruePlant { name: name.clone(), variety: variety.clone(), position, instance });
            }
        }
        Self(all)
    }

    /// Nearest first.
    pub fn in_sphere(&self, centre: [f64; 3], radius: f64) -> Vec<Name> {
        let distance = |plant: &TruePlant| plant.position.distance(centre.into());
        let mut inside: Vec<&TruePlant> = self.0.iter().filter(|plant| distance(plant) <= radius).collect();
        inside.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        inside.into_iter().map(|plant| plant.name.clone()).collect()
    }

    pub fn raycast(&self, origin: [f64; 3], direction: [f64; 3], end: f64) -> Option<f64> {
        let unit = DVec3::from(direction).normalize();
        self.0.iter().filter_map(|plant| Some(plant.crossing(origin.into(), unit, end)?[0])).reduce(f64::min)
    }

    pub fn cover(&self, from: [f64; 3], to: [f64; 3]) -> f64 {
        let (unit, length) = (DVec3::from(to) - DVec3::from(from)).normalize_and_length();
        let left = |plant: &TruePlant| {
            let [enters, leaves] = plant.crossing(from.into(), unit, length)?;
            Some((1.0 - f64::from(plant.variety.cover)).powf(leaves - enters))
        };
        1.0 - self.0.iter().filter(|_| length > 0.0).filter_map(left).product::<f64>()
    }

    pub fn varieties_at(&self, point: [f64; 3], radius: f64) -> Vec<Arc<str>> {
        let point = DVec3::from(point);
        let met = self
            .0
            .iter()
            .filter(|plant| plant.nearest(plant.bounds(), point).distance(point) <= radius + 1e-9);
        let mut names: Vec<Arc<str>> = met.map(|plant| plant.name.0.as_str().into()).collect();
        names.dedup();
        names
    }

    pub fn cast(&self, cast: &Cast, varieties: &[&str]) -> Option<f64> {
        let chosen =
            self.0.iter().filter(|plant| varieties.is_empty() || varieties.contains(&&*plant.name.0));
        chosen.filter_map(|plant| plant.cast(cast)).reduce(f64::min)
    }

    /// Checks the distance, the plant, the point and the normal of a cast that ignores the terrain. Says whether it hit.
    #[track_caller]
    pub fn assert_impact(&self, cast: &Cast, varieties: &[&str], impact: &Option<Impact>) -> bool {
        assert_close(impact.as_ref().map(|impact| impact.distance), self.cast(cast, varieties), 1e-4);
        let Some(impact) = impact else { return false };
        let found = impact.plant.as_ref().unwrap();
        let plant = self.0.iter().find(|plant| plant.name == name(found)).unwrap();
        assert_close(Some(found.distance), plant.cast(cast), 1e-4);
        // Only the right normal leads straight back to the point.
        let (point, normal) = (DVec3::from(impact.point), DVec3::from(impact.normal));
        assert_close(Some(normal.length()), Some(1.0), 1e-9);
        assert_close(
            Some(plant.nearest(plant.collider(cast).unwrap(), point + normal).distance(point)),
            Some(0.0),
            1e-5,
        );
        if impact.distance > 0.0 {
            let centre = DVec3::from(cast.origin) + DVec3::from(cast.direction).normalize() * impact.distance;
            assert_close(Some(centre.distance(point + normal * cast.radius)), Some(0.0), 1e-6);
        }
        true
    }
}
