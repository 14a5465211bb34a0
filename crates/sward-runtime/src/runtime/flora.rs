//! Brings the tracked varieties in line with a world's flora and the quality setting.

use super::schedule::Schedule;
use super::tracked::{Tracked, Varieties};
use crate::recipe::Recipe;
use crate::{TerrainSource, World};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Schedule {
    /// Starts over for another world. Live batches stay until they are replaced.
    pub(super) fn follow_new_world(&mut self, world: &World<impl TerrainSource>) {
        self.tiles.forget_source();
        self.layout = world.layout().clone();
        self.follow_flora(world);
        self.varieties.iter().for_each(|tracked| self.sweeps.add_planting(tracked.number));
    }

    pub(super) fn follow_flora(&mut self, world: &World<impl TerrainSource>) {
        self.follow_recipes(world.recipes());
        self.follow_domains(world);
    }

    /// Must be called after any edit, since that may have moved the edge of the terrain or of the foliage.
    pub(super) fn follow_domains(&mut self, world: &World<impl TerrainSource>) {
        for tracked in self.varieties.iter_mut() {
            tracked.measure(world.domain(tracked.recipe.growth()), self.guard_band);
        }
    }

    fn follow_recipes(&mut self, recipes: &[Arc<Recipe>]) {
        let named = |tracked: Tracked| (tracked.recipe.growth().name.clone(), tracked);
        let mut before: BTreeMap<_, _> =
            std::mem::take(&mut self.varieties).into_vec().into_iter().map(named).collect();
        let mut gone = Vec::new();
        let mut after = Vec::new();
        for recipe in recipes {
            let recipe = Arc::new(recipe.tuned(self.tuning, &self.layout));
            let new = Tracked::new(self.last_number + 1, recipe, &self.layout);
            after.push(match before.remove(&new.recipe.growth().name) {
                Some(old) if old.grid.cuts_like(&new.grid) => self.with_recipe(old, new.recipe),
                old => {
                    gone.extend(old);
                    self.last_number = new.number;
                    new
                }
            });
        }
        self.varieties = Varieties::new(after);
        gone.extend(before.into_values());
        if !gone.is_empty() {
            // Under a held slider nearer keys keep coming, so the far ones would never reach the head and be dropped.
            self.queue.retain(|key| self.varieties.numbered(key.variety).is_some());
        }
        self.retired.add(gone, &self.live);
        self.next_tile_trim = None;
    }

    /// Gives a variety a recipe that cuts its ground as the last did.
    fn with_recipe(&mut self, mut tracked: Tracked, recipe: Arc<Recipe>) -> Tracked {
        if recipe.planting != tracked.recipe.planting {
            self.sweeps.add_planting(tracked.number);
            tracked.recipe = recipe;
        } else if recipe != tracked.recipe {
            self.sweeps.add_look(tracked.number);
            // A batch is known to have the right plants by the address of its planting.
            let planting = tracked.recipe.planting.clone();
            tracked.recipe = Arc::new(Recipe { planting, ..Arc::unwrap_or_clone(recipe) });
        }
        tracked
    }
}
