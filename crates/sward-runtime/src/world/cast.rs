//! Casting a ray or a sphere against colliders and the terrain.

use super::sweep::Sweep;
use super::{Best, Specimen};
use crate::error::require;
use crate::geometry::{Contact, Line, Span};
use crate::{Collider, Error, Found, TerrainSource, World};

/// A ray, or a sphere that moves along one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// Where the ray, or the sphere's centre, starts.
    pub origin: [f64; 3],
    /// Of any length but zero.
    pub direction: [f64; 3],
    /// In metres. It may be infinite if the cast leaves the terrain, or the range of its heights.
    pub max_distance: f64,
    /// The sphere's, from 0 to 1,000 m. A ray has 0.
    pub radius: f64,
    /// Whether the ground is hit too, and hides what lies behind it. Default false.
    pub stops_at_terrain: bool,
    /// Whether a variety that has no collider is hit by its bounds. Default false, which passes through it.
    pub falls_back_to_bounds: bool,
}

impl Cast {
    /// A ray against the colliders.
    pub fn ray(origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Self {
        Self {
            origin,
            direction,
            max_distance,
            radius: 0.0,
            stops_at_terrain: false,
            falls_back_to_bounds: false,
        }
    }

    /// Makes it a sphere.
    #[must_use]
    pub fn with_radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Has it hit the ground too.
    #[must_use]
    pub fn stopping_at_terrain(self) -> Self {
        Self { stops_at_terrain: true, ..self }
    }

    /// Has it hit the bounds of the varieties that have no collider.
    #[must_use]
    pub fn falling_back_to_bounds(self) -> Self {
        Self { falls_back_to_bounds: true, ..self }
    }
}

/// What a cast hit first.
///
/// A cast that starts in touch with something has a distance of 0. Its point is then the nearest one on that surface, and
/// its normal is the shortest way out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// `None` for the terrain.
    pub plant: Option<Found>,
    /// How many metres the ray, or the sphere's centre, went.
    pub distance: f64,
    /// Where it touches, in the world.
    pub point: [f64; 3],
    /// The surface's unit normal there.
    pub normal: [f64; 3],
}

impl Impact {
    fn new(plant: Option<Found>, Contact { distance, point, normal }: Contact) -> Self {
        Self { plant, distance, point: point.into(), normal: normal.into() }
    }
}

/// Takes a plant that a cast may hit.
pub(crate) type Offer<'a> = &'a mut dyn FnMut(&mut Best, &Specimen);

impl<S: TerrainSource> World<S> {
    /// The first [collider](crate::Variety::collider) that a ray or a sphere hits, among those of the named varieties, or of
    /// all if none is named. It fails with [`Error::TilePending`] if it needs a tile that is still loading.
    pub fn cast(&self, cast: &Cast, varieties: &[&str]) -> Result<Option<Impact>, Error> {
        self.cast_among(cast, varieties, |sweep, span, best, mut offer| {
            self.sweep(sweep, span, best, &mut offer)
        })
    }

    /// `search` must offer every plant that the sweep can meet within a span and before the best so far.
    pub(crate) fn cast_among(
        &self,
        cast: &Cast,
        varieties: &[&str],
        mut search: impl FnMut(&Sweep, Span, &mut Best, Offer<'_>) -> Result<(), Error>,
    ) -> Result<Option<Impact>, Error> {
        let Cast { radius, max_distance, .. } = *cast;
        let line = Line::checked(cast.origin, cast.direction, max_distance)?;
        require((0.0..=1e3).contains(&radius), "radius", radius, "must be from 0 to 1,000")?;
        let collider = |variety: usize| {
            let variety = &self.recipes[variety].variety;
            let [min, max] = variety.bounds;
            variety.collider.or(cast.falls_back_to_bounds.then_some(Collider::Box { min, max }))
        };
        let among = self.choose(varieties)?;
        let shapes = among.iter().filter_map(|&variety| Some((variety, collider(variety)?.bounds())));
        let sweep = self.sweep_of(line, radius, shapes);
        let contact =
            |plant: &Specimen, limit| plant.pose().contact(collider(plant.variety)?, &line, radius, limit);
        let mut offer = |best: &mut Best, plant: &Specimen| {
            if let Some(contact) = contact(plant, best.limit) {
                best.offer(plant, contact.distance);
            }
        };
        let mut best = Best::within(max_distance);
        let mut ground = None;
        self.asking(sweep.start(), || {
            // The ground and the plants take turns, so that neither is searched far beyond a hit on the other.
            let mut searched = 0.0;
            let tiles =
                cast.stops_at_terrain.then(|| self.tiles_along(&line, radius, max_distance)).transpose()?;
            for step in tiles.into_iter().flatten() {
                if step.not_before > searched {
                    search(&sweep, [searched, step.not_before], &mut best, &mut offer)?;
                    searched = step.not_before;
                }
                if searched > best.limit {
                    return Ok(());
                }
                let hit = self.cast_at_tile(&line, radius, step, best.limit)?;
                let is_first = |hit: &Contact| match best.plant {
                    Some(_) => hit.distance < best.limit,
                    None => ground.is_none_or(|earlier| hit.precedes(&earlier, &line)),
                };
                if let Some(hit) = hit.filter(is_first) {
                    best = Best::within(hit.distance);
                    ground = Some(hit);
                }
            }
            search(&sweep, [searched, max_distance], &mut best, &mut offer)
        })?;
        let on_plant = best.plant.and_then(|plant| {
            Some(Impact::new(Some(self.found(&plant, best.limit)), contact(&plant, best.limit)?))
        });
        Ok(on_plant.or(ground.map(|contact| Impact::new(None, contact))))
    }
}
