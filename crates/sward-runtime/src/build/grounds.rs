//! The ground that an order grows on: a drawn grass map, or a probe that reads the terrain only at the candidates.

use super::recent_maps::RecentMaps;
use super::{Job, Order};
use crate::recipe::{SharedMask, frame};
use crate::{Layout, Rect, Terrain};
use std::sync::Arc;
use sward_grassmap::cpu::{self, Surroundings};
use sward_grassmap::{GrassMap, Mask};
use sward_scatter::Ground;

/// Probing the mask at one candidate takes about as long as drawing so many of its samples.
const SAMPLES_PER_PROBE: f64 = 32.0;

/// What orders must have in common to share a grass map. Sorting by it brings them together.
pub(super) fn sharing_key(order: &Order, layout: &Layout) -> Option<(u64, [i32; 2])> {
    Some((mask_to_draw(order)?.key(), only_tile(layout, order.quads)?))
}

/// The mask of an order that has no grass map from the GPU.
pub(super) fn mask_to_draw(order: &Order) -> Option<&SharedMask> {
    let lattice = order.recipe.growth().lattice().filter(|_| order.gpu_map.is_none())?;
    Some(&lattice.mask)
}

/// Ground that crosses tiles is always probed. So each plant comes from its own tile alone, whatever else the job builds,
/// even where a host's tiles disagree about their shared edge.
fn only_tile(layout: &Layout, quads: Rect) -> Option<[i32; 2]> {
    let tile = layout.tile_of(quads.min);
    layout.tile_rect(tile).contains([quads.max[0] - 1, quads.max[1] - 1]).then_some(tile)
}

/// The quads of one grass map for some orders, unless probing costs less.
pub(super) fn worth_drawing<'a>(orders: impl Iterator<Item = &'a Order>, layout: &Layout) -> Option<Rect> {
    let (mut quads, mut probes) = (Rect::EMPTY, 0.0);
    for order in orders {
        quads = quads.union(order.quads);
        probes += order.probes(layout);
    }
    let [columns, rows] = quads.samples(layout.settings().detail);
    (probes * SAMPLES_PER_PROBE > (columns * rows) as f64).then_some(quads)
}

/// Gives a recent map that holds some quads of one tile, or else draws one into `map`.
pub(super) fn find_or_draw(
    Job { terrain, surroundings, .. }: &Job,
    mask: &SharedMask,
    quads: Rect,
    recent: &RecentMaps,
    map: &mut GrassMap,
) -> Option<Arc<GrassMap>> {
    profiling::scope!("sward grass map");
    let tile = terrain.get_tile(terrain.layout().tile_of(quads.min)).expect("an order lies on ground");
    // An expression may read more than its tile. The surroundings keep what is dear in it.
    let recent = (!mask.needs_cpu()).then_some(recent);
    let found = recent.and_then(|recent| recent.find(mask, tile, quads));
    if found.is_none() {
        cpu::draw_within(surroundings, terrain, std::slice::from_ref(mask), quads, map)
            .expect("a recipe's rectangles were checked");
        recent.inspect(|recent| recent.keep(mask, tile, map));
    }
    found
}

pub(super) fn drawn<'a>(layout: &Layout, map: &'a GrassMap, mask: usize) -> Ground<'a> {
    Ground::new(frame(layout), map.rect().min, map.rect().max, map.heights())
        .and_then(|ground| ground.with_mask(map.mask(mask), map.detail())?.with_holes(map.holes()))
        .expect("a grass map's slices fit its rectangle")
}

/// A mask and a terrain, as `sward-scatter` reads them.
pub(crate) struct Probe<'a> {
    probe: cpu::Probe<'a>,
    layout: &'a Layout,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(surroundings: &Surroundings, terrain: &'a Terrain, mask: &'a Mask) -> Self {
        let probe = cpu::Probe::within(surroundings, terrain, mask)
            .expect("the recipe was made for the terrain's layout");
        Self { probe, layout: terrain.layout() }
    }

    /// There must be some quads.
    pub(crate) fn ground(&self, quads: Rect) -> Ground<'_> {
        Ground::probed(frame(self.layout), quads.min, quads.max, self.layout.settings().detail, self)
            .expect("a terrain's quads are within a ground's limits")
    }
}

/// It is used as a trait object, which would keep the code that prints a whole terrain in every program.
impl std::fmt::Debug for Probe<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Probe").finish_non_exhaustive()
    }
}

impl sward_scatter::Probe for Probe<'_> {
    fn masks(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]) {
        self.probe.masks(places, corners);
    }

    fn heights(&self, quads: &[[i32; 2]], corners: &mut [[u16; 4]]) {
        self.probe.heights(quads, corners);
    }
}
