//! Counts one variety's plants in a sample of its ground.

use crate::recipe::{Growth, IdSpace, Lattice, Planting, Reads, Recipe, Source};
use crate::world::asking::despite_loading;
use crate::{Error, Region, Sampler, TerrainSource, World, YawFrom};
use std::sync::Arc;
use sward_scatter::{Placement, Proximity};

/// How many candidates a first sample tries, whatever the real density is, and in how many patches.
const TRIALS: f64 = 16_384.0;
pub(super) const PATCHES: u32 = 512;
/// A sweep tries a candidate on each quad, and at least so many in all.
const SWEEP_TRIALS: f64 = 1_048_576.0;
/// A sample is believed once its standard error is within this share of it.
const TOLERANCE: f64 = 0.07;

/// What is known of one variety in one region.
pub(super) struct Census {
    pub(super) plants: f64,
    /// Where some of them might stand, as thickly as they do.
    pub(super) places: Vec<[f64; 2]>,
    /// Whether a closer look would tell little more.
    pub(super) is_sure: bool,
}

pub(super) enum Look {
    /// At the whole of a small region, with few candidates.
    Glance(Region),
    /// At so many patches of 2 × 2 quads.
    Patches(Region, u32),
    /// At every quad of the only plots that can have plants.
    Sweep(Vec<Region>),
}

impl<S: TerrainSource> World<S> {
    pub(super) fn count_placed(&self, recipe: &Recipe, region: Region, most_places: usize) -> Census {
        let plants = self.foliage.snapshot(&recipe.growth().name, region.min, region.max);
        let mut places = Places::new(most_places);
        plants.iter().for_each(|(_, plant)| places.offer(plant.position()));
        Census { plants: places.offered as f64, places: places.kept, is_sure: true }
    }

    pub(super) fn census(
        &self,
        recipe: &Recipe,
        lattice: &Lattice,
        look: &Look,
        most_places: usize,
    ) -> Result<Census, Error> {
        let spacing = self.layout.settings().spacing;
        let (patches, whole, trials) = match *look {
            Look::Glance(ground) => (vec![ground], ground.area(), TRIALS),
            Look::Patches(ground, count) => {
                (patches(ground, spacing, count), ground.area(), TRIALS * f64::from(count / PATCHES))
            }
            Look::Sweep(ref plots) => (plots.clone(), area(plots), self.quad_count(plots).max(SWEEP_TRIALS)),
        };
        if whole == 0.0 {
            return Ok(Census { plants: 0.0, places: Vec::new(), is_sure: true });
        }
        let is_sweep = matches!(look, Look::Sweep(_));
        let candidates = whole * lattice.density;
        let mut places = Places::new(most_places);
        if is_sweep && (candidates <= trials || is_on_path(recipe)) {
            // The variety's own lattice is no more work, and gives the very number.
            self.tally(&undisturbed(recipe, lattice), &patches, &mut places)?;
            return Ok(Census { plants: places.offered as f64, places: places.kept, is_sure: true });
        }

        let density = (trials / area(&patches)).clamp(1e-6, 1e4);
        let counts = self.tally(&stand_in(recipe, lattice, density), &patches, &mut places)?;
        let tried = area(&patches) * density;
        let survival = (places.offered as f64 / tried).min(1.0);
        Ok(Census {
            plants: survival * candidates * lattice.share,
            places: places.kept,
            is_sure: is_sweep || is_sure(&counts, tried),
        })
    }

    /// The plants in each patch.
    fn tally(
        &self,
        recipe: &Arc<Recipe>,
        patches: &[Region],
        places: &mut Places,
    ) -> Result<Vec<f64>, Error> {
        let mut counts = Vec::new();
        despite_loading(patches, |&patch| {
            let before = places.offered;
            self.visit(recipe, patch, |batch, instance| {
                let [x, _, z] = batch.position(instance);
                if patch.contains([x, z]) {
                    places.offer([x, z]);
                }
            })?;
            counts.push((places.offered - before) as f64);
            Ok(())
        })?;
        Ok(counts)
    }
}

/// A sample of places says nothing of such plants, so they are counted.
pub(super) fn is_on_path(recipe: &Recipe) -> bool {
    recipe.variety.placement.sampler == Sampler::Path
}

pub(super) fn area(regions: &[Region]) -> f64 {
    regions.iter().map(|region| region.area()).sum()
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
pub(super) fn spread(index: u32, count: u32) -> [f64; 2] {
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
pub(super) fn undisturbed(recipe: &Recipe, real: &Lattice) -> Arc<Recipe> {
    alone(recipe, Lattice { mask: real.mask.clone(), placement: real.placement.clone(), ..*real })
}

/// The variety on a lattice of its own, at another density.
fn stand_in(recipe: &Recipe, real: &Lattice, density: f64) -> Arc<Recipe> {
    let mut settings = recipe.variety.placement.clone();
    settings.sampler = Sampler::Grid;
    settings.jitter = 1.0;
    settings.yaw_from = YawFrom::East;
    settings.density = density;
    let placement =
        Placement::new(&settings, 0, "").expect("the settings were checked, and the density is in range");
    alone(recipe, Lattice { mask: real.mask.clone(), placement, density, share: 1.0, ..*real })
}

/// The variety on a lattice, with no other plants to avoid and no removals. It still keeps near those that it must.
fn alone(recipe: &Recipe, lattice: Lattice) -> Arc<Recipe> {
    let company = recipe.planting.reads.links().filter(|(_, link)| link.proximity != Proximity::Avoid);
    let (others, links) = company.map(|(other, link)| (other.clone(), link.clone())).unzip();
    let growth = Growth {
        name: recipe.growth().name.clone(),
        source: Source::Lattice(Box::new(lattice)),
        // No real lattice has a spacing of zero, so no removal applies.
        ids: IdSpace { spacing: 0, ..recipe.growth().ids.clone() },
        links,
    };
    let planting = Planting { reads: Reads::new(Arc::new(growth), others), ..*recipe.planting };
    Arc::new(Recipe { planting: Arc::new(planting), ..recipe.clone() })
}
