//! Narrows a search for a variety to the ground on which its layers are painted.

use crate::world::asking::despite_loading;
use crate::{Error, MaskSettings, Rect, Region, TerrainSource, Tile, World};
use std::collections::HashMap;

/// Reads each layer of each tile once, however many varieties ask.
pub(super) struct Painted<'a, S: TerrainSource> {
    world: &'a World<S>,
    /// By the names of the grown varieties.
    masks: HashMap<&'a str, &'a MaskSettings>,
    /// By tile and layer.
    boxes: HashMap<([i32; 2], &'a str), Rect>,
}

impl<'a, S: TerrainSource> Painted<'a, S> {
    pub(super) fn new(world: &'a World<S>) -> Self {
        let mut masks = HashMap::new();
        for grass in &world.flora().grass {
            masks.extend(grass.varieties.iter().map(|variety| (variety.name.as_str(), &grass.mask)));
        }
        Self { world, masks, boxes: HashMap::new() }
    }

    /// Parts of `ground` that do not overlap, outside which a grown variety's mask is zero.
    pub(super) fn plots(&mut self, variety: &str, ground: Region) -> Result<Vec<Region>, Error> {
        let mask = self.masks[variety];
        if mask.layers.is_empty() && mask.times.is_empty() {
            return Ok(vec![ground]);
        }
        let layout = self.world.layout();
        let mut plots = Vec::new();
        despite_loading(layout.tiles_in(ground.quads(layout)), |tile| {
            let mut quads = if mask.layers.is_empty() { layout.tile_rect(tile) } else { Rect::EMPTY };
            for (layer, _) in &mask.layers {
                quads = quads.union(self.quads(tile, layer)?);
            }
            for layer in &mask.times {
                quads = quads.intersection(self.quads(tile, layer)?).unwrap_or(Rect::EMPTY);
            }
            if !quads.is_empty() {
                plots.extend(Region::of_quads(layout, quads).shared(ground));
            }
            Ok(())
        })?;
        Ok(plots)
    }

    fn quads(&mut self, index: [i32; 2], layer: &'a str) -> Result<Rect, Error> {
        if let Some(&quads) = self.boxes.get(&(index, layer)) {
            return Ok(quads);
        }
        let layout = self.world.layout();
        let terrain = self.world.tiles(layout.tile_rect(index))?;
        let tile_and_layer = terrain.get_tile(index).zip(layout.layer(layer));
        let quads =
            tile_and_layer.and_then(|(tile, layer)| painted_quads(tile, layer)).unwrap_or(Rect::EMPTY);
        self.boxes.insert((index, layer), quads);
        Ok(quads)
    }
}

/// A rectangle around the quads of a tile that touch a sample with any weight.
fn painted_quads(tile: &Tile, layer: usize) -> Option<Rect> {
    let (detail, rect) = (tile.layout().settings().detail, tile.rect());
    let mut samples = Rect::EMPTY;
    for (row, weights) in (0..).zip(tile.layer(layer)?.chunks_exact(rect.samples(detail)[0])) {
        let Some(first) = weights.iter().position(|&weight| weight > 0) else { continue };
        let last = weights.iter().rposition(|&weight| weight > 0).unwrap_or(first);
        samples = samples.union(Rect::new([first as i32, row], [last as i32 + 1, row + 1]));
    }
    let quad = |sample: [i32; 2]| [0, 1].map(|k| rect.min[k] + sample[k] / detail as i32);
    let [min, max] = [quad(samples.min).map(|edge| edge - 1), quad(samples.max).map(|edge| edge + 1)];
    Rect::new(min, max).intersection(rect).filter(|_| !samples.is_empty())
}
