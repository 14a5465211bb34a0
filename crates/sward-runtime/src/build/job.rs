//! A snapshot of all that one batch depends on, which any thread can build from.

use super::Tiles;
use crate::recipe::{Recipe, Rule, SLACK, frame, quads_of};
use crate::{BatchId, Error, Exclusion, Rect, Region, Terrain, TerrainSource, World};
use std::sync::Arc;
use sward_grassmap::GrassMap;
use sward_scatter::{CellSet, Section};

pub(crate) struct Job {
    pub(crate) id: BatchId,
    pub(crate) version: u64,
    pub(super) recipe: Arc<Recipe>,
    pub(super) section: Section,
    /// Only the plants inside are wanted.
    pub(super) clip: Option<Region>,
    /// The quads to grow on: the section's, as far as they are wanted and exist. It may be empty.
    pub(super) quads: Rect,
    pub(super) terrain: Terrain,
    /// One for each of the recipe's rules.
    pub(super) inputs: Vec<Inputs>,
    /// A grass map from the GPU, and which of its masks is this variety's. Without one, the task draws its own.
    pub(super) map: Option<(Arc<GrassMap>, usize)>,
}

/// What one variety's plants depend on in one region, besides the terrain.
pub(super) struct Inputs {
    pub(super) rule: Arc<Rule>,
    pub(super) region: Region,
    pub(super) exclusions: Vec<Exclusion>,
    pub(super) removed: Option<Arc<CellSet>>,
    pub(super) placed: Option<sward_foliage::Snapshot>,
}

impl Job {
    pub(crate) fn new(
        world: &World<impl TerrainSource>,
        tiles: &mut Tiles,
        recipe: &Arc<Recipe>,
        (id, section): (BatchId, Section),
        clip: Option<Region>,
    ) -> Result<Self, Error> {
        let layout = world.layout();
        let whole = Region::of(section.area());
        let region = clip.and_then(|clip| clip.grown(SLACK).shared(whole)).unwrap_or(whole);
        let mut quads = quads_of(&section);
        if region != whole {
            quads = quads.intersection(region.grown(SLACK).quads(layout)).unwrap_or(Rect::EMPTY);
        }
        let mut read = quads;
        let mut inputs = Vec::with_capacity(recipe.needs.len() + 1);
        for (rule, margin) in recipe.rules() {
            let region = region.grown(margin);
            if margin > 0.0 || rule.is_placed() {
                // A plant on the terrain's far edge stands on the quad before it.
                read = read.union(region.quads(layout).grown(i32::from(rule.is_placed())));
            }
            inputs.push(Inputs::new(world, rule, region));
        }
        let terrain = tiles.snapshot(world.terrain(), read)?;
        let ground = terrain.tiles_over(quads).next().and_then(|tile| tile.rect().intersection(quads));
        let quads = ground.unwrap_or(Rect::EMPTY);
        Ok(Self { id, version: 0, recipe: recipe.clone(), section, clip, quads, terrain, inputs, map: None })
    }

    /// Whether it is plain, with no work, that there are no plants.
    pub(crate) fn is_barren(&self) -> bool {
        match self.inputs.last().and_then(|own| own.placed.as_ref()) {
            Some(placed) => placed.is_empty(),
            None => self.quads.is_empty(),
        }
    }
}

impl Inputs {
    fn new(world: &World<impl TerrainSource>, rule: &Arc<Rule>, region: Region) -> Self {
        let (removed, near) = (world.removals().cells(&rule.ids), region.grown(SLACK));
        let mut inputs =
            Self { rule: rule.clone(), region, exclusions: Vec::new(), removed: None, placed: None };
        if rule.is_placed() {
            inputs.placed = Some(world.foliage().snapshot(&rule.name, region.min, region.max));
            inputs.removed = removed.cloned();
        } else {
            inputs.exclusions = world.exclusions_over(&rule.name, near);
            // A copy of the few blocks needed, or a mower would have the whole set copied on every tick.
            let part =
                |cells: &Arc<CellSet>| cells.within(&rule.placement, &frame(world.layout()), near.corners());
            inputs.removed = removed.map(part).map(Arc::new);
        }
        inputs
    }
}
