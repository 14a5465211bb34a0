//! Turns a world's edits into dirty slots.

use super::slots::{Slot, Slots};
use super::survey::Tracked;
use super::{Allowance, Runtime};
use crate::build::Tiles;
use crate::recipe::{Recipe, Rule, SLACK, quads_of};
use crate::world::{Edit, Varieties};
use crate::{Change, Rect, Region, TerrainSource};
use std::sync::Arc;

impl<S: TerrainSource> Runtime<S> {
    pub(super) fn take_edits(&mut self, allowance: &Allowance) {
        self.notice_new_world();
        while let Some(edit) = self.world.journal.edits.pop_front() {
            match edit {
                Edit::Flora(recipes) => self.follow_recipes(&recipes),
                Edit::Terrain(change) => self.follow_terrain(&change),
                Edit::Area(region, varieties) => self.dirty_area(region, &varieties, |_| true),
                Edit::Shape(shape, varieties) => {
                    self.dirty_area(Region::of(shape.area()), &varieties, |near| {
                        shape.touches(near.corners())
                    });
                }
            }
            if self.world.journal.edits.is_empty() || !allowance.has_time() {
                for tracked in &mut self.varieties {
                    tracked.set_domain(&self.layout, self.world.domain(&tracked.recipe.rule));
                }
                break;
            }
        }
    }

    /// Starts over if the host has put another world in place of the last. Live batches stay until they are replaced.
    pub(super) fn notice_new_world(&mut self) {
        if self.world.journal.is_read_by(&self.token) {
            return;
        }
        self.token = self.world.journal.open();
        self.tiles = Tiles::default();
        self.slots.stop_waiting();
        if self.layout != *self.world.layout() {
            self.layout = self.world.layout().clone();
            self.varieties.drain(..).for_each(|tracked| self.slots.retire(tracked.number));
        }
        self.follow_flora();
        for tracked in &self.varieties {
            self.memory.reconsider |= self.slots.dirty(Slots::all_ids(tracked.number), |_| true);
        }
    }

    /// Brings the tracked varieties in line with the world's recipes and the quality setting.
    pub(super) fn follow_flora(&mut self) {
        let recipes = self.world.recipes().to_vec();
        self.follow_recipes(&recipes);
    }

    fn follow_recipes(&mut self, recipes: &[Arc<Recipe>]) {
        let mut before = std::mem::take(&mut self.varieties);
        for recipe in recipes {
            let (recipe, layout) = (Arc::new(recipe.at_quality(self.quality)), &self.layout);
            let same_sections = |old: &Tracked| {
                old.recipe.rule.name == recipe.rule.name
                    && old.recipe.sections(layout, [0, 0]) == recipe.sections(layout, [0, 0])
            };
            let domain = self.world.domain(&recipe.rule);
            let mut tracked =
                match before.iter().position(same_sections).map(|index| before.swap_remove(index)) {
                    Some(old) if old.recipe == recipe => old,
                    Some(old) => {
                        self.memory.reconsider |= self.slots.dirty(Slots::all_ids(old.number), |_| true);
                        Tracked::new(old.number, recipe)
                    }
                    None => {
                        self.numbers += 1;
                        Tracked::new(self.numbers, recipe)
                    }
                };
            tracked.set_domain(&self.layout, domain);
            self.varieties.push(tracked);
        }
        self.varieties.sort_by_key(|tracked| tracked.number);
        for gone in before {
            self.slots.retire(gone.number);
            self.memory.reconsider = true;
        }
    }

    fn follow_terrain(&mut self, change: &Change) {
        self.tiles.forget(&self.layout, change.quads());
        self.slots.stop_waiting();
        let (settings, ground) = (self.layout.settings(), change.heights() || change.holes());
        let reads = |rule: &Rule| {
            let painted = |mask: &sward_grassmap::Mask| {
                (0..settings.layers.len()).any(|layer| change.has_layer(layer) && mask.reads_layer(layer))
            };
            ground || rule.mask.as_ref().is_some_and(painted)
        };
        for Tracked { number, recipe, .. } in &self.varieties {
            // The quads by which a job reads beyond its section: see `Job::new`.
            let beyond = |(rule, margin): (&Arc<Rule>, f64)| {
                let quads = (margin / settings.spacing[0].min(settings.spacing[1])).ceil() as i32;
                quads + i32::from(rule.is_placed())
            };
            let Some(beyond) = recipe.rules().filter(|(rule, _)| reads(rule)).map(beyond).max() else {
                continue;
            };
            let quads = change.quads().grown(beyond);
            let touched = |slot: &Slot| quads_of(&slot.section).intersection(quads).is_some();
            self.memory.reconsider |= self.slots.dirty(Slots::ids(*number, self.components(quads)), touched);
        }
    }

    /// `touches` can narrow the region down. It is given the ground that a slot's plants depend on.
    fn dirty_area(&mut self, region: Region, varieties: &Varieties, touches: impl Fn(Region) -> bool) {
        for Tracked { number, recipe, .. } in &self.varieties {
            let affected = recipe.rules().filter(|(rule, _)| varieties.include(&rule.name, rule.is_placed()));
            let margins =
                affected.map(|(rule, margin)| if rule.is_placed() { margin } else { margin + SLACK });
            let Some(margin) = margins.reduce(f64::max) else { continue };
            let components = self.components(region.grown(margin).quads(&self.layout).grown(1));
            let touched = |slot: &Slot| {
                let near = slot.region().grown(margin);
                near.shared(region).is_some() && touches(near)
            };
            self.memory.reconsider |= self.slots.dirty(Slots::ids(*number, components), touched);
        }
    }

    /// The components of the first and the last sample of some quads.
    fn components(&self, quads: Rect) -> Rect {
        Rect::new(self.layout.component_of(quads.min), self.layout.component_of(quads.max))
    }
}
