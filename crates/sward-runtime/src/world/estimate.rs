//! Estimates how many plants a world has, without growing them.

use crate::recipe::{Growth, IdSpace, Lattice, Planting, Reads, Recipe, Source};
use crate::{Error, Region, Sampler, TerrainSource, World};
use std::sync::Arc;
use sward_scatter::Placement;

/// How many candidates are tried, whatever the real density is.
const TRIALS: f64 = 16_384.0;
/// A region of more quads than this is tried in patches of 2 × 2.
const MOST_QUADS: f64 = 262_144.0;
const PATCHES: u32 = 512;

impl<S: TerrainSource> World<S> {
    /// The plants to expect in a region, or on the whole terrain, for each of
    /// [`Flora::varieties`](crate::Flora::varieties).
    ///
    /// It tries a sample of places against every rule but `avoid`, and ignores removals, so its time depends little
    /// on the size of the world and not on the density. It may miss a variety that covers a tiny share of the
    /// ground. Hand-placed plants are counted.
    pub fn estimate(&self, region: Option<Region>) -> Result<Vec<f64>, Error> {
        let region = Region::checked(region)?;
        let estimate = |recipe: &Arc<Recipe>| {
            let growth = recipe.growth();
            let Some(lattice) = growth.lattice() else {
                return Ok(self.foliage.snapshot(&growth.name, region.min, region.max).iter().count() as f64);
            };
            let ground = Region::of_quads(&self.layout, self.quads_in(growth, region, "an estimate")?);
            let Some(region) = ground.shared(region).filter(|shared| shared.area() > 0.0) else {
                return Ok(0.0);
            };
            Ok(self.survival(recipe, lattice, region)? * region.area() * lattice.density * lattice.share)
        };
        self.asking(region, || self.recipes.iter().map(estimate).collect())
    }

    /// The share of a variety's candidates that survive in a region.
    fn survival(&self, recipe: &Recipe, lattice: &Lattice, region: Region) -> Result<f64, Error> {
        let (size, spacing) = (region.size(), self.layout.settings().spacing);
        let patch = |index: u32| {
            // A golden-ratio lattice, which has no rows for a pattern in the terrain to line up with.
            let along = f64::from(index) + 0.5;
            let at = [(along * 0.618_033_988_749_895).fract(), along / f64::from(PATCHES)];
            let min = [0, 1].map(|k| region.min[k] + at[k] * (size[k] - 2.0 * spacing[k]));
            Region::new(min, [0, 1].map(|k| min[k] + 2.0 * spacing[k]))
        };
        let is_small = region.area() <= MOST_QUADS * spacing[0] * spacing[1];
        let patches: Vec<Region> = if is_small { vec![region] } else { (0..PATCHES).map(patch).collect() };
        let area: f64 = patches.iter().map(|patch| patch.area()).sum();
        let density = (TRIALS / area).clamp(1e-6, 1e4);
        let stand_in = stand_in(recipe, lattice, density);

        let mut found = 0;
        for patch in patches {
            self.visit(&stand_in, patch, |batch, instance| {
                let [x, _, z] = batch.position(instance);
                found += u32::from(patch.contains([x, z]));
            })?;
        }
        Ok((f64::from(found) / (area * density)).min(1.0))
    }
}

/// The variety on a lattice of its own, at another density.
fn stand_in(recipe: &Recipe, real: &Lattice, density: f64) -> Arc<Recipe> {
    let mut settings = recipe.variety.placement.clone();
    settings.sampler = Sampler::Grid;
    settings.jitter = 1.0;
    settings.density = density;
    let placement =
        Placement::new(&settings, 0, "").expect("the settings were checked, and the density is in range");
    let growth = Growth {
        name: recipe.growth().name.clone(),
        source: Source::Lattice(Box::new(Lattice {
            mask: real.mask.clone(),
            placement,
            density,
            share: 1.0,
        })),
        // No real lattice has a spacing of zero, so no removal applies.
        ids: IdSpace { spacing: 0, ..recipe.growth().ids.clone() },
        avoid: Vec::new(),
    };
    let planting = Planting { reads: Reads::new(Arc::new(growth), Vec::new()), ..*recipe.planting };
    Arc::new(Recipe { planting: Arc::new(planting), ..recipe.clone() })
}
