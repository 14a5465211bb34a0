//! Finding the first plant whose bounds lie along a ray.

use super::{Best, Specimen};
use crate::geometry::Line;
use crate::{Error, Found, TerrainSource, World};

impl<S: TerrainSource> World<S> {
    /// The first plant whose mesh bounds, turned and scaled with it, a ray hits. The terrain does not stop the ray.
    /// To hit trunks and not crowns, use [`World::cast`].
    pub fn raycast(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
        varieties: &[&str],
    ) -> Result<Option<Found>, Error> {
        let line = Line::checked(origin, direction, max_distance)?;
        let bounds = |variety: usize| self.recipes[variety].variety.bounds;
        let among = self.choose(varieties)?;
        let sweep = self.sweep_of(line, 0.0, among.iter().map(|&variety| (variety, bounds(variety))));
        let mut best = Best::within(max_distance);
        let mut offer = |best: &mut Best, plant: &Specimen| {
            if let Some([enters, _]) = plant.pose().inside(bounds(plant.variety), &line, [0.0, best.limit]) {
                best.offer(plant, enters);
            }
        };
        self.asking(sweep.start(), || self.sweep(&sweep, [0.0, max_distance], &mut best, &mut offer))?;
        Ok(best.plant.map(|plant| self.found(&plant, best.limit)))
    }
}
