//! Estimates how many plants a world has, without growing them.

use crate::recipe::{Recipe, Rule};
use crate::{Error, Region, TerrainSource, World};
use std::sync::Arc;
use sward_scatter::Placement;

/// How many patches are grown along each side of the region.
const PATCHES: u32 = 24;
/// A patch's side, in candidates.
const PATCH_SIDE: f64 = 6.0;

impl<S: TerrainSource> World<S> {
    /// The plants to expect in a region, or on the whole terrain, for each of [`Flora::varieties`](crate::Flora::varieties).
    ///
    /// It grows a few hundred small patches with every rule but `avoid`, so its time does not depend on the size
    /// of the world or on the density. It is usually within a tenth, and may miss a variety that covers a tiny share
    /// of the ground. Hand-placed plants are counted.
    pub fn estimate(&self, region: Option<Region>) -> Result<Vec<f64>, Error> {
        let region = Region::checked(region)?;
        let estimate = |recipe: &Arc<Recipe>| {
            if recipe.rule.is_placed() {
                return Ok(
                    self.foliage.snapshot(&recipe.rule.name, region.min, region.max).iter().count() as f64
                );
            }
            let ground = Region::of_quads(&self.layout, self.quads_in(&recipe.rule, region, "an estimate")?);
            match ground.shared(region).filter(|shared| shared.size().iter().all(|side| *side > 0.0)) {
                Some(region) => self.sample(recipe, region),
                None => Ok(0.0),
            }
        };
        self.recipes.iter().map(estimate).collect()
    }

    fn sample(&self, recipe: &Recipe, region: Region) -> Result<f64, Error> {
        // Stands in at a density that puts a few dozen candidates on a patch of a few quads, whatever the real one is.
        let (size, spacing) = (region.size(), self.layout.settings().spacing);
        let patch = (2.0 * spacing[0].min(spacing[1])).min(size[0].min(size[1]) / f64::from(PATCHES));
        let mut settings = recipe.variety.placement.clone();
        (settings.sampler, settings.jitter) = (crate::Sampler::Grid, 1.0);
        settings.density = (PATCH_SIDE * PATCH_SIDE / (patch * patch)).clamp(1e-6, 1e4);
        let placement =
            Placement::new(&settings, 0, "").expect("the settings were checked, and the density is in range");
        let Rule { name, mask, ids, density, share, .. } = &*recipe.rule;
        // Another seed, since removals name the cells of the real lattice.
        let ids = crate::recipe::IdSpace { seed: !ids.seed, ..ids.clone() };
        let rule = Rule {
            name: name.clone(),
            mask: mask.clone(),
            placement,
            density: settings.density,
            share: 1.0,
            ids,
            avoid: Vec::new(),
        };
        let stand_in = Arc::new(Recipe { rule: Arc::new(rule), needs: Vec::new(), ..recipe.clone() });

        let mut found = 0;
        for index in 0..PATCHES * PATCHES {
            // A golden-ratio lattice, which has no rows for a pattern in the terrain to line up with.
            let along = f64::from(index) + 0.5;
            let at = [(along * 0.618_033_988_749_895).fract(), along / f64::from(PATCHES * PATCHES)];
            let min = [0, 1].map(|k| region.min[k] + at[k] * (size[k] - patch));
            let patch = Region::new(min, min.map(|edge| edge + patch));
            for component in self.layout.components_in(patch.quads(&self.layout)) {
                for section in stand_in.sections_in(0, &self.layout, component, patch) {
                    found +=
                        self.build_now(&stand_in, section, patch)?.map_or(0, |batch| batch.instances().len());
                }
            }
        }
        let offered = f64::from(PATCHES * PATCHES) * patch * patch * settings.density;
        Ok((found as f64 / offered).min(1.0) * size[0] * size[1] * density * share)
    }
}
