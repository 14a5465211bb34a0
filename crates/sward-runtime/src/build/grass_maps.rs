//! The grass maps of one job. Each mask is drawn once, over all the ground on which the job needs it.

use super::Job;
use crate::recipe::frame;
use crate::{Layout, Rect, Terrain};
use sward_grassmap::{GrassMap, Mask, cpu};
use sward_scatter::Ground;

pub(super) struct GrassMaps<'a> {
    terrain: &'a Terrain,
    plans: Vec<Plan<'a>>,
    /// One for each plan, and perhaps spare ones.
    maps: &'a mut Vec<GrassMap>,
}

struct Plan<'a> {
    mask: &'a Mask,
    /// A map within one tile is kept apart from those that cross tiles. So a component's plants come from its own
    /// tile alone, whatever else the job builds, even where a host's tiles disagree about their shared edge.
    tile: Option<[i32; 2]>,
    quads: Rect,
    is_drawn: bool,
}

impl<'a> GrassMaps<'a> {
    /// `maps` is scratch memory.
    pub(super) fn new(job: &'a Job, maps: &'a mut Vec<GrassMap>) -> Self {
        let avoided = job.avoided.iter().filter_map(|inputs| Some((inputs, job.quads_of_avoided(inputs)?)));
        let own = job.orders.iter().filter(|order| order.gpu_map.is_none());
        let mut plans: Vec<Plan<'_>> = Vec::new();
        for (inputs, quads) in avoided.chain(own.map(|order| (&order.inputs, order.quads))) {
            let Some(lattice) = inputs.growth.lattice() else { continue };
            let tile = only_tile(job.terrain.layout(), quads);
            match plans.iter_mut().find(|plan| plan.tile == tile && *plan.mask == lattice.mask) {
                Some(plan) => plan.quads = plan.quads.union(quads),
                None => plans.push(Plan { mask: &lattice.mask, tile, quads, is_drawn: false }),
            }
        }
        maps.resize_with(maps.len().max(plans.len()), GrassMap::default);
        Self { terrain: &job.terrain, plans, maps }
    }

    /// A ground that holds some quads, which must be those of one of the job's orders or avoided varieties.
    pub(super) fn ground(&mut self, mask: &Mask, quads: Rect) -> Ground<'_> {
        let tile = only_tile(self.terrain.layout(), quads);
        let found = self.plans.iter().position(|plan| plan.tile == tile && plan.mask == mask);
        let index = found.expect("every map was planned");
        let (plan, map) = (&mut self.plans[index], &mut self.maps[index]);
        if !plan.is_drawn {
            profiling::scope!("sward grass map");
            cpu::draw(self.terrain, std::slice::from_ref(mask), plan.quads, map)
                .expect("a recipe's rectangles were checked");
            plan.is_drawn = true;
        }
        ground(self.terrain.layout(), map, 0)
    }
}

fn only_tile(layout: &Layout, quads: Rect) -> Option<[i32; 2]> {
    let first = layout.tile_of(quads.min);
    (first == layout.tile_of(quads.max.map(|edge| edge - 1))).then_some(first)
}

pub(super) fn ground<'a>(layout: &Layout, map: &'a GrassMap, mask: usize) -> Ground<'a> {
    Ground::new(frame(layout), map.rect().min, map.rect().max, map.heights())
        .and_then(|ground| ground.with_mask(map.mask(mask), map.detail())?.with_holes(map.holes()))
        .expect("a grass map's slices fit its rectangle")
}
