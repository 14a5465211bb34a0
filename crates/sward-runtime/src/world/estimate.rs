//! Estimates how many plants a world has, without growing them all.

mod cost;
mod trial;

use crate::recipe::{Growth, IdSpace, Lattice, Planting, Reads, Recipe, Source};
use crate::{Error, Region, Sampler, TerrainSource, World};
use std::sync::Arc;
use sward_scatter::Placement;

/// How many candidates a first sample tries, whatever the real density is.
const TRIALS: f64 = 16_384.0;
/// A region of more quads than this is first tried in so many patches of 2 × 2.
const MOST_QUADS: f64 = 262_144.0;
const PATCHES: u32 = 512;
/// A patch takes about as long as sweeping so many quads.
const QUADS_PER_PATCH: f64 = 2048.0;
/// A sample is believed once its standard error is within this share of it.
const TOLERANCE: f64 = 0.07;
/// A sweep tries a candidate on each quad, and at least so many in all.
const SWEEP_TRIALS: f64 = 1_048_576.0;
/// A sweep reads every tile, so it is kept to so many quads, and to fewer where the terrain is endless.
const MOST_SWEPT: f64 = 16_384.0 * 16_384.0;
const MOST_SWEPT_IF_ENDLESS: f64 = 4096.0 * 4096.0;
/// The work that all varieties may do beyond their first samples, in swept quads, and what each adds to that.
const SHARED_EFFORT: f64 = 2.0 * MOST_SWEPT;
const OWN_EFFORT: f64 = 2048.0 * 2048.0;

/// What is known of one variety in one region.
#[derive(Default)]
struct Census {
    plants: f64,
    /// Where some of them might stand, as thickly as they do.
    places: Vec<[f64; 2]>,
    /// The look that would tell more, unless this one is sure.
    next: Option<Look>,
}

#[derive(Clone, Copy)]
enum Look {
    /// At the whole of a small region, with few candidates.
    Glance,
    Patches(u32),
    Sweep,
}

/// The plants that were met in some patches.
struct Tally {
    counts: Vec<f64>,
    places: Vec<[f64; 2]>,
}

impl<S: TerrainSource> World<S> {
    /// The plants to expect in a region, or on the whole terrain, for each of
    /// [`Flora::varieties`](crate::Flora::varieties).
    ///
    /// It tries a sample of places against every rule but `avoid`, and ignores removals, so its time does not grow with
    /// the density. Hand-placed plants are counted.
    ///
    /// A variety that the sample meets too seldom is sought on every quad, which reads all the region's tiles. That
    /// search is left out past 16,384² quads, or 4,096² of an endless terrain. It also ends once it has covered twice
    /// 16,384² quads, and 2,048² more for each variety. Past those limits, a variety on a small plot may be missed.
    pub fn estimate(&self, region: Option<Region>) -> Result<Vec<f64>, Error> {
        let region = Region::checked(region)?;
        let subjects: Vec<_> = self.recipes.iter().map(|recipe| (&**recipe, region)).collect();
        let censuses = self.asking(region, || self.censuses(&subjects, 0))?;
        Ok(censuses.iter().map(|census| census.plants).collect())
    }

    /// Looks ever closer at the varieties that are not sure yet, in turns, for as long as the effort lasts.
    fn censuses(&self, subjects: &[(&Recipe, Region)], most_places: usize) -> Result<Vec<Census>, Error> {
        let mut censuses = Vec::new();
        for &(recipe, region) in subjects {
            censuses.push(self.census(recipe, region, None, most_places)?);
        }
        let mut effort = SHARED_EFFORT + OWN_EFFORT * subjects.len() as f64;
        while censuses.iter().any(|census| census.next.is_some()) {
            for (census, &(recipe, region)) in censuses.iter_mut().zip(subjects) {
                let Some(look) = census.next.take() else { continue };
                let needed = match look {
                    Look::Patches(count) => f64::from(count) * QUADS_PER_PATCH,
                    Look::Glance | Look::Sweep => self.quad_count(self.ground_in(recipe, region)?),
                };
                if needed <= effort {
                    effort -= needed;
                    *census = self.census(recipe, region, Some(look), most_places)?;
                }
            }
        }
        Ok(censuses)
    }

    /// Takes one look, or else the first.
    fn census(
        &self,
        recipe: &Recipe,
        region: Region,
        look: Option<Look>,
        most_places: usize,
    ) -> Result<Census, Error> {
        let Some(lattice) = recipe.growth().lattice() else {
            let plants = self.foliage.snapshot(&recipe.growth().name, region.min, region.max);
            let mut places = Places::new(most_places);
            plants.iter().for_each(|(_, plant)| places.offer(plant.position()));
            return Ok(Census { plants: places.offered as f64, places: places.kept, next: None });
        };
        let ground = self.ground_in(recipe, region)?;
        let quads = self.quad_count(ground);
        if quads == 0.0 {
            return Ok(Census::default());
        }
        let look = look.unwrap_or(if quads <= MOST_QUADS { Look::Glance } else { Look::Patches(PATCHES) });
        let spacing = self.layout.settings().spacing;
        let (patches, trials) = match look {
            Look::Glance => (vec![ground], TRIALS),
            Look::Patches(count) => (patches(ground, spacing, count), TRIALS * f64::from(count / PATCHES)),
            Look::Sweep => (vec![ground], quads.max(SWEEP_TRIALS)),
        };
        let candidates = ground.area() * lattice.density;
        if matches!(look, Look::Sweep) && candidates <= trials {
            // The variety's own lattice is no more work, and gives the very number.
            let Tally { counts, places } =
                self.tally(&undisturbed(recipe, lattice), &patches, most_places)?;
            return Ok(Census { plants: counts[0], places, next: None });
        }

        let area: f64 = patches.iter().map(|patch| patch.area()).sum();
        let density = (trials / area).clamp(1e-6, 1e4);
        let Tally { counts, places } =
            self.tally(&stand_in(recipe, lattice, density), &patches, most_places)?;
        let tried = area * density;
        let survival = (counts.iter().sum::<f64>() / tried).min(1.0);
        let next = self.look_after(look, quads).filter(|_| !is_sure(&counts, tried));
        Ok(Census { plants: survival * candidates * lattice.share, places, next })
    }

    /// Patches grow in number until they would take a good part of a sweep's time.
    fn look_after(&self, look: Look, quads: f64) -> Option<Look> {
        let most_swept = if self.terrain.extent().is_some() { MOST_SWEPT } else { MOST_SWEPT_IF_ENDLESS };
        match look {
            _ if quads.floor() > most_swept => None,
            Look::Patches(count) if f64::from(4 * count) * QUADS_PER_PATCH <= quads / 4.0 => {
                Some(Look::Patches(4 * count))
            }
            Look::Glance | Look::Patches(_) => Some(Look::Sweep),
            Look::Sweep => None,
        }
    }

    /// The part of a region on which a variety can have plants. It may have no area.
    fn ground_in(&self, recipe: &Recipe, region: Region) -> Result<Region, Error> {
        let quads = Region::of_quads(&self.layout, self.quads_in(recipe.growth(), region, "an estimate")?);
        Ok(quads.shared(region).unwrap_or(Region::around([0.0; 2], 0.0)))
    }

    fn quad_count(&self, region: Region) -> f64 {
        region.area() / self.layout.settings().spacing.iter().product::<f64>()
    }

    fn tally(&self, recipe: &Arc<Recipe>, patches: &[Region], most_places: usize) -> Result<Tally, Error> {
        let mut counts = Vec::new();
        let mut places = Places::new(most_places);
        let mut outcome = Ok(());
        for &patch in patches {
            let before = places.offered;
            let visited = self.visit(recipe, patch, |batch, instance| {
                let [x, _, z] = batch.position(instance);
                if patch.contains([x, z]) {
                    places.offer([x, z]);
                }
            });
            counts.push((places.offered - before) as f64);
            match visited {
                // Going on asks for the other tiles, so that they load side by side.
                Err(Error::TilePending(_)) => outcome = outcome.and(visited),
                _ => visited?,
            }
        }
        outcome.map(|()| Tally { counts, places: places.kept })
    }
}

/// Counts places, and keeps an even sample of them.
struct Places {
    most: usize,
    offered: u64,
    /// A power of two.
    stride: u64,
    kept: Vec<[f64; 2]>,
}

impl Places {
    fn new(most: usize) -> Self {
        Self { most, offered: 0, stride: 1, kept: Vec::new() }
    }

    fn offer(&mut self, place: [f64; 2]) {
        if self.most > 0 && self.offered & (self.stride - 1) == 0 {
            self.kept.push(place);
        }
        self.offered += 1;
        if self.kept.len() > self.most {
            self.kept = self.kept.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }
}

/// Whether the plants of some equal patches, of so many candidates in all, tell the whole closely enough.
fn is_sure(counts: &[f64], tried: f64) -> bool {
    let found: f64 = counts.iter().sum();
    let variance = if let [_] = counts {
        found
    } else {
        // One more patch is taken to be full, for a plot that lies between them all.
        let number = counts.len() as f64;
        let squares = counts.iter().chain([&(tried / number)]).map(|count| count * count).sum::<f64>();
        squares - found * found / number
    };
    variance.sqrt() < TOLERANCE * found
}

/// One of `count` points on a golden-ratio lattice, which has no rows for a pattern in the terrain to line up with.
fn spread(index: u32, count: u32) -> [f64; 2] {
    let along = f64::from(index) + 0.5;
    [(along * 0.618_033_988_749_895).fract(), along / f64::from(count)]
}

/// Squares of 2 × 2 quads, spread over a region.
fn patches(region: Region, spacing: [f64; 2], count: u32) -> Vec<Region> {
    let size = [0, 1].map(|k| region.size()[k].min(2.0 * spacing[k]));
    let patch = |index: u32| {
        let at = spread(index, count);
        let min = [0, 1].map(|k| region.min[k] + at[k] * (region.size()[k] - size[k]));
        Region::new(min, [0, 1].map(|k| min[k] + size[k]))
    };
    (0..count).map(patch).collect()
}

/// The variety on its own lattice, as an estimate sees it.
fn undisturbed(recipe: &Recipe, real: &Lattice) -> Arc<Recipe> {
    alone(recipe, Lattice { mask: real.mask.clone(), placement: real.placement.clone(), ..*real })
}

/// The variety on a lattice of its own, at another density.
fn stand_in(recipe: &Recipe, real: &Lattice, density: f64) -> Arc<Recipe> {
    let mut settings = recipe.variety.placement.clone();
    settings.sampler = Sampler::Grid;
    settings.jitter = 1.0;
    settings.density = density;
    let placement =
        Placement::new(&settings, 0, "").expect("the settings were checked, and the density is in range");
    alone(recipe, Lattice { mask: real.mask.clone(), placement, density, share: 1.0 })
}

/// The variety on a lattice, with no other plants to avoid and no removals.
fn alone(recipe: &Recipe, lattice: Lattice) -> Arc<Recipe> {
    let growth = Growth {
        name: recipe.growth().name.clone(),
        source: Source::Lattice(Box::new(lattice)),
        // No real lattice has a spacing of zero, so no removal applies.
        ids: IdSpace { spacing: 0, ..recipe.growth().ids.clone() },
        avoid: Vec::new(),
    };
    let planting = Planting { reads: Reads::new(Arc::new(growth), Vec::new()), ..*recipe.planting };
    Arc::new(Recipe { planting: Arc::new(planting), ..recipe.clone() })
}
