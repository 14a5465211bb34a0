//! What each variety costs to grow, and to keep around a viewer.

use super::sample::Census;
use super::trial::Trial;
use crate::recipe::Recipe;
use crate::{Error, Region, RuntimeSettings, World};
use std::f64::consts::PI;
use std::time::Duration;

/// The varieties share this time for their trials.
const TRIAL_TIME: Duration = Duration::from_secs(2);
/// The varieties share the memory for so many places.
const PLACES: usize = 1 << 22;
/// The viewer stands at the best of so many places.
const VIEWPOINTS: usize = 32;

/// What one variety costs. Every figure is an estimate from samples, and the times are those of this machine.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// On the whole terrain. Unlike [`World::estimate`], this allows for `avoid`.
    pub plants: f64,
    /// To grow them on one thread, with their masks, their trees and the varieties that they avoid.
    pub seconds: f64,
    /// The world x and z of a viewer who stands where they grow thickly. `None` if none was found.
    pub viewer: Option<[f64; 2]>,
    /// Within the cull distance of that viewer.
    pub plants_in_sight: f64,
    /// In the batches that a runtime with the default settings builds for that viewer. They reach past the cull distance.
    pub live_plants: f64,
    /// The number of those batches.
    pub live_batches: f64,
    /// Their instances and trees.
    pub live_bytes: f64,
    /// To grow them on one thread.
    pub live_seconds: f64,
}

/// The ground whose sections come within a distance of a viewer, on average over how the sections may lie.
#[derive(Clone, Copy)]
struct Surroundings {
    viewer: [f64; 2],
    distance: f64,
    section: [f64; 2],
}

impl Surroundings {
    fn contains(self, place: [f64; 2]) -> bool {
        let [x, z] = [0, 1].map(|k| ((place[k] - self.viewer[k]).abs() - self.section[k] / 2.0).max(0.0));
        x * x + z * z <= self.distance * self.distance
    }

    fn count(self, places: &[[f64; 2]]) -> usize {
        places.iter().filter(|&&place| self.contains(place)).count()
    }

    /// The plants that it holds, of a census that covers it.
    fn plants(self, census: &Census) -> f64 {
        census.plants * self.count(&census.places) as f64 / census.places.len().max(1) as f64
    }

    fn region(self) -> Region {
        Region::around(self.viewer, self.distance + self.section[0].max(self.section[1]) / 2.0)
    }

    fn area(self) -> f64 {
        let [width, depth] = self.section;
        PI * self.distance * self.distance + 2.0 * self.distance * (width + depth) + width * depth
    }
}

/// A variety that has been counted and tried on the whole terrain.
struct Subject<'a> {
    recipe: &'a Recipe,
    ground: Region,
    census: Census,
    trial: Trial,
    /// What a runtime builds for the viewer.
    live: Option<Surroundings>,
}

impl World {
    /// Measures what each of [`Flora::varieties`](crate::Flora::varieties) costs, by growing a sample of its sections.
    ///
    /// Each variety is grown alone, so it pays in full for a mask or an avoided variety that it would share with others
    /// in a bake. This takes two seconds at most, or a few sections for each variety if that is longer, and besides
    /// about twice as long as an [estimate](Self::estimate).
    pub fn costs(&self) -> Result<Vec<Cost>, Error> {
        self.asking(Region::ALL, || {
            let most_places = (PLACES / self.recipes.len().max(1)).clamp(256, 4096);
            let subjects = self.subjects(most_places)?;
            let wanted: Vec<_> = subjects
                .iter()
                .filter_map(|subject| Some((subject.recipe, subject.closer_look()?)))
                .collect();
            let mut nearby = self.censuses(&wanted, most_places)?.into_iter();
            let cost = |subject: &Subject<'_>| {
                let nearby = subject.closer_look().and_then(|_| nearby.next());
                subject.cost(nearby.as_ref().unwrap_or(&subject.census))
            };
            Ok(subjects.iter().map(cost).collect())
        })
    }

    fn subjects(&self, most_places: usize) -> Result<Vec<Subject<'_>>, Error> {
        let wanted: Vec<_> = self.recipes.iter().map(|recipe| (&**recipe, Region::ALL)).collect();
        let time = TRIAL_TIME.div_f64(wanted.len().max(1) as f64);
        let mut subjects = Vec::new();
        for (recipe, census) in self.recipes.iter().zip(self.censuses(&wanted, most_places)?) {
            let ground = self.ground_in(recipe, Region::ALL)?;
            let trial = Trial::run(self, recipe, ground, &census.places, time)?;
            let live = fullest_surroundings(recipe, &census.places, trial.section_size());
            subjects.push(Subject { recipe, ground, census, trial, live });
        }
        Ok(subjects)
    }
}

impl Subject<'_> {
    /// The region around the viewer, if that is too small a part of the ground for the first census to tell of.
    fn closer_look(&self) -> Option<Region> {
        let region = self.live?.region().shared(self.ground)?;
        (region.area() < self.ground.area() / 2.0).then_some(region)
    }

    /// `nearby` covers the viewer's surroundings.
    fn cost(&self, nearby: &Census) -> Cost {
        let Self { recipe, ground, census, trial, live } = self;
        let whole = trial.scaled_to(ground.area(), census.plants);
        let cost = Cost { plants: whole.plants, seconds: whole.seconds, ..Cost::default() };
        let Some(live) = *live else { return cost };

        let sight = Surroundings { distance: cull_distance(recipe), section: [0.0; 2], ..live };
        let area = live.region().shared(*ground).map_or(0.0, Region::area).min(live.area());
        // Two censuses differ a little, and no part may come out above the whole.
        let part = |part: Surroundings| trial.scaled_to(area, part.plants(nearby).min(census.plants));
        let around = part(live);
        Cost {
            viewer: Some(live.viewer),
            plants_in_sight: part(sight).plants,
            live_plants: around.plants,
            live_batches: around.batches,
            live_bytes: around.bytes,
            live_seconds: around.seconds,
            ..cost
        }
    }
}

fn cull_distance(recipe: &Recipe) -> f64 {
    recipe.cull.map_or(f64::INFINITY, |[_, end]| end.into())
}

/// Stands a viewer on each of a few places, and takes the one who has the most others around.
fn fullest_surroundings(recipe: &Recipe, places: &[[f64; 2]], section: [f64; 2]) -> Option<Surroundings> {
    let distance = cull_distance(recipe) * (1.0 + f64::from(RuntimeSettings::default().guard_band));
    let viewers = places.iter().step_by(places.len().div_ceil(VIEWPOINTS).max(1));
    viewers
        .map(|&viewer| Surroundings { viewer, distance, section })
        .max_by_key(|around| around.count(places))
}
