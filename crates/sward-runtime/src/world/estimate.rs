//! Estimates how many plants a world has, without growing them all.

mod cost;
mod painted;
mod sample;
mod trial;

pub use cost::Cost;

use crate::recipe::{Recipe, SLACK, frame};
use crate::{Error, Region, TerrainSource, World};
use painted::Painted;
use sample::{Census, Look, PATCHES};
use std::collections::VecDeque;

/// A region of more quads than this is first tried in patches.
const MOST_QUADS: f64 = 262_144.0;
/// A patch takes about as long as sweeping so many quads.
const QUADS_PER_PATCH: f64 = 2048.0;
/// A sweep reads every tile, so it is kept to so many quads, and to fewer where the terrain is endless.
const MOST_SWEPT: f64 = 16_384.0 * 16_384.0;
const MOST_SWEPT_IF_ENDLESS: f64 = 4096.0 * 4096.0;
/// The work that all varieties may do beyond their first samples, in swept quads, and what each adds to that.
const SHARED_EFFORT: f64 = 2.0 * MOST_SWEPT;
const OWN_EFFORT: f64 = 2048.0 * 2048.0;

impl<S: TerrainSource> World<S> {
    /// The plants to expect in a region, or on the whole terrain, for each of
    /// [`Flora::varieties`](crate::Flora::varieties).
    ///
    /// It tries a sample of places against every rule but `avoid`, and ignores removals, so its time does not grow with
    /// the density. Hand-placed plants, and those along a path, are counted.
    ///
    /// A variety that the sample meets too seldom is sought on every quad where its layers are painted, which reads all
    /// the region's tiles. That search is left out in a region of more than 16,384² quads, or 4,096² of an endless
    /// terrain. It also ends once it has covered twice 16,384² quads, and 2,048² more for each variety. Past those
    /// limits, a variety on a small plot may be missed.
    pub fn estimate(&self, region: Option<Region>) -> Result<Vec<f64>, Error> {
        let region = Region::checked(region)?;
        let subjects: Vec<_> = self.recipes.iter().map(|recipe| (&**recipe, region)).collect();
        let censuses = self.asking(region, || self.censuses(&subjects, 0))?;
        Ok(censuses.iter().map(|census| census.plants).collect())
    }

    /// Looks ever closer at the varieties that are not sure yet, in turns, for as long as the effort lasts.
    fn censuses(&self, subjects: &[(&Recipe, Region)], most_places: usize) -> Result<Vec<Census>, Error> {
        let most_swept = if self.terrain.extent().is_some() { MOST_SWEPT } else { MOST_SWEPT_IF_ENDLESS };
        let mut censuses = Vec::new();
        let mut doubtful = VecDeque::new();
        for (index, &(recipe, region)) in subjects.iter().enumerate() {
            let Some(lattice) = recipe.growth().lattice() else {
                censuses.push(self.count_placed(recipe, region, most_places));
                continue;
            };
            let ground = self.ground_in(recipe, region)?;
            let quads = self.quad_count(&[ground]);
            let look = match quads {
                _ if sample::is_on_path(recipe) => Look::Sweep(vec![ground]),
                ..=MOST_QUADS => Look::Glance(ground),
                _ => Look::Patches(ground, PATCHES),
            };
            censuses.push(self.census(recipe, lattice, &look, most_places)?);
            if !censuses[index].is_sure && quads.floor() <= most_swept {
                doubtful.push_back((index, lattice, ground, PATCHES));
            }
        }

        let mut painted = Painted::new(self);
        let mut effort = SHARED_EFFORT + OWN_EFFORT * subjects.len() as f64;
        while let Some((index, lattice, ground, patches)) = doubtful.pop_front() {
            let (recipe, _) = subjects[index];
            let plots = painted.plots(&recipe.growth().name, ground)?;
            let sweeping = self.quad_count(&plots);
            // Patches grow in number until they would take a good part of a sweep's time.
            let patching = f64::from(4 * patches) * QUADS_PER_PATCH;
            let (look, needed) = if patching <= sweeping / 4.0 {
                (Look::Patches(ground, 4 * patches), patching)
            } else {
                (Look::Sweep(plots), sweeping)
            };
            if needed <= effort {
                effort -= needed;
                censuses[index] = self.census(recipe, lattice, &look, most_places)?;
                doubtful.extend((!censuses[index].is_sure).then_some((index, lattice, ground, 4 * patches)));
            }
        }
        Ok(censuses)
    }

    /// The part of a region on which a variety can have plants. It may have no area.
    fn ground_in(&self, recipe: &Recipe, region: Region) -> Result<Region, Error> {
        let quads = Region::of_quads(&self.layout, self.quads_in(recipe.growth(), region, "an estimate")?);
        let path = recipe.growth().lattice().and_then(|it| it.placement.area_of_path(&frame(&self.layout)));
        let ground = quads
            .shared(region)
            .and_then(|ground| ground.shared(path.map_or(Region::ALL, |area| Region::of(area).grown(SLACK))));
        Ok(ground.unwrap_or(Region::around([0.0; 2], 0.0)))
    }

    fn quad_count(&self, regions: &[Region]) -> f64 {
        sample::area(regions) / self.layout.settings().spacing.iter().product::<f64>()
    }
}
