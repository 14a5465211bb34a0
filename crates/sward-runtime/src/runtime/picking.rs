//! Finding plants among the live batches.

use super::Runtime;
use crate::recipe::SLACK;
use crate::world::{Home, Specimen};
use crate::{Batch, Cast, Error, Impact, Region, TerrainSource, View};
use glam::{DVec3, Vec3};

impl<S: TerrainSource> Runtime<S> {
    /// As [`World::cast`](crate::World::cast), but only among the plants that are drawn: those in the live batches that
    /// have not faded out at their distance from the view's eye. The view's planes do not matter.
    ///
    /// It grows nothing, and needs tiles only to stop at the terrain. Its answer depends on the quality setting, so use it
    /// for a cursor or a crosshair, and not for what a server must agree with.
    pub fn pick(&self, cast: &Cast, view: &View<'_>, varieties: &[&str]) -> Result<Option<Impact>, Error> {
        self.world.cast_among(cast, varieties, |sweep, span, best, offer| {
            let span = [span[0], span[1].min(best.limit)];
            // A box in a tree holds its plants' positions, but a collider may reach outside it.
            let is_near = |[min, max]: [DVec3; 2], reach: f64| {
                sweep.line.inside([min - reach, max + reach], span).is_some()
            };
            let farthest = sweep.farthest();
            for batch in self.schedule.live.batches_where(|bounds| is_near(bounds.map(DVec3::from), farthest))
            {
                let variety = self.world.index_of(&batch.variety().name).ok();
                let Some(target) = sweep.targets.iter().find(|target| Some(target.variety) == variety) else {
                    continue;
                };
                let (home, distances) = (Home::of(batch), batch.recipe().distances());
                let in_world = |corner: [f32; 3]| home.origin + Vec3::from(corner).as_dvec3();
                batch.tree().query(
                    |bounds| is_near(bounds.map(in_world), target.reach.farthest),
                    |range| {
                        for instance in &batch.instances()[range.start as usize..range.end as usize] {
                            let position = home.position(instance);
                            let seen_from = position.distance(view.eye().into()) * view.distance_scale();
                            if seen_from < distances.vanishes_at(instance.rank).into()
                                && sweep.line.passes(position, target.reach, span)
                            {
                                offer(best, &Specimen::new(target.variety, &home, instance));
                            }
                        }
                    },
                );
            }
            Ok(())
        })
    }

    /// The live batch that holds a plant, and the plant's index among its instances. `None` if it is not drawn now.
    ///
    /// A host that swaps a plant for an entity hides that instance, and shows it again to swap back. The index holds until
    /// the batch is replaced, and [`Batch::index_of`] then gives the new one.
    pub fn instance(&self, variety: &str, id: u64) -> Result<Option<(&Batch, usize)>, Error> {
        let growth = self.world.recipe(variety)?.growth();
        let Some(position) = self.world.position(growth, id) else { return Ok(None) };
        let is_over = |[min, max]: &[[f64; 3]; 2]| {
            Region::new([min[0], min[2]], [max[0], max[2]]).grown(SLACK).contains(position)
        };
        // A batch of an earlier flora may still be live, and its ids mean other plants.
        let is_of_variety = |batch: &&Batch| {
            let its = batch.recipe().growth();
            its.name == growth.name && its.ids == growth.ids
        };
        let mut batches = self.schedule.live.batches_where(is_over).filter(is_of_variety);
        Ok(batches.find_map(|batch| Some((batch, batch.index_of(id)?))))
    }
}
