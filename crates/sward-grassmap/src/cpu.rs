//! The CPU twin: the same bytes as the GPU, for any rectangle.

use sward_terrain::{Rect, Terrain, Tile};

use crate::fixed_point::scaled;
use crate::mask::{FULL, Term, UNIT, check_layout};
use crate::scratch::Scratch;
use crate::window::Window;
use crate::{DrawError, GrassMap, Mask, holes};

/// 32,768² bytes for each mask.
const MAX_SAMPLES: usize = 1 << 30;

/// Draws the heights, masks and holes of `rect` into `map`.
///
/// The rectangle may cross tiles and leave the terrain; where there is no tile, heights and layers read
/// zero and the quads are holes. Once `map` has held one as large, this allocates nothing.
pub fn draw(terrain: &Terrain, masks: &[Mask], rect: Rect, map: &mut GrassMap) -> Result<(), DrawError> {
    profiling::scope!("grass map");
    let detail = terrain.layout().settings().detail;
    check_layout(masks, terrain.layout())?;
    if rect.intersection(Rect::ALL) != Some(rect) {
        return Err(DrawError::Rect {
            rect,
            rule: "it needs at least one quad, and all within `Rect::LIMIT`",
        });
    }
    let [columns, rows] = rect.samples(detail);
    if columns.saturating_mul(rows) > MAX_SAMPLES {
        return Err(DrawError::Rect { rect, rule: "one grass map holds at most 2^30 layer samples" });
    }

    let area = Area { terrain, rect, detail };
    let mut scratch = std::mem::take(&mut map.scratch);
    map.reshape(rect, detail, masks.len());
    Area { detail: 1, ..area }.gather(|tile| Some(tile.heights()), map.heights_mut());
    for (index, mask) in masks.iter().enumerate() {
        area.draw_mask(mask, map.mask_mut(index), &mut scratch);
    }
    holes::gather(terrain, rect, &mut map.holes);
    map.scratch = scratch;
    Ok(())
}

#[derive(Clone, Copy)]
struct Area<'a> {
    terrain: &'a Terrain,
    rect: Rect,
    detail: u32,
}

impl<'a> Area<'a> {
    /// Each stage is one plain loop over the whole map, which the compiler vectorises. Until the last
    /// stage, `out` holds the layer that is being read.
    fn draw_mask(self, mask: &Mask, out: &mut [u8], scratch: &mut Scratch) {
        let Scratch { sums, values, noise } = scratch;
        values.clear();
        if mask.sums_in_bytes() {
            self.subtract_whole_layers(mask, out, values);
            if mask.times.is_empty() && mask.remap.is_none() && mask.noise.is_none() {
                return;
            }
            values.clear();
            values.extend(out.iter().map(|&weight| u16::from(weight) << 8));
        } else {
            sums.clear();
            sums.resize(out.len(), mask.start);
            for &Term { layer, factor } in &mask.terms {
                self.gather(|tile| tile.layer(layer), out);
                add_weighted(sums, out, factor);
            }
            values.extend(sums.iter().map(|&sum| (sum >> 4).clamp(0, FULL.into()) as u16));
        }

        for &layer in &mask.times {
            self.gather(|tile| tile.layer(layer), out);
            for (value, &weight) in values.iter_mut().zip(&*out) {
                *value = scaled(*value, u16::from_le_bytes([weight; 2]));
            }
        }
        if let Some(remap) = mask.remap {
            for value in values.iter_mut() {
                *value = remap.apply(*value);
            }
        }
        if let Some(field) = &mask.noise {
            let first = self.rect.min.map(|sample| sample * self.detail as i32);
            let [width, _] = self.rect.samples(self.detail);
            field.apply(values, first, width, noise);
        }
        for (byte, &value) in out.iter_mut().zip(&*values) {
            *byte = (value.wrapping_add(128) >> 8) as u8;
        }
    }

    /// The sum of a mask that [`Mask::sums_in_bytes`]. A single layer is just a copy.
    fn subtract_whole_layers(self, mask: &Mask, out: &mut [u8], spare: &mut Vec<u16>) {
        match mask.terms.first() {
            Some(&Term { layer, factor: UNIT }) => self.gather(|tile| tile.layer(layer), out),
            _ => out.fill((mask.start / UNIT) as u8),
        }
        for &Term { layer, .. } in mask.terms.iter().filter(|term| term.factor < 0) {
            spare.resize(out.len().div_ceil(2), 0);
            let weights: &mut [u8] = &mut bytemuck::cast_slice_mut(spare)[..out.len()];
            self.gather(|tile| tile.layer(layer), weights);
            for (left, &weight) in out.iter_mut().zip(&*weights) {
                *left = left.saturating_sub(weight);
            }
        }
    }

    /// Copies one texture of every tile into `out`. Only tiles with a quad in the rectangle are read, so
    /// a component never depends on whether its neighbours are loaded.
    fn gather<T: Copy + Default + 'a>(self, texture: impl Fn(&'a Tile) -> Option<&'a [T]>, out: &mut [T]) {
        let mut cleared = false;
        for tile in self.terrain.tiles_over(self.rect) {
            let Some((part, samples)) = tile.rect().intersection(self.rect).zip(texture(tile)) else {
                continue;
            };
            if !std::mem::replace(&mut cleared, true) && part != self.rect {
                out.fill(T::default());
            }
            let [length, rows] = part.samples(self.detail);
            let from = Window::new(tile.rect(), part, self.detail);
            let to = Window::new(self.rect, part, self.detail);
            let sources = samples[from.start..].chunks(from.stride);
            let targets = out[to.start..].chunks_mut(to.stride);
            for (target, source) in targets.zip(sources).take(rows) {
                target[..length].copy_from_slice(&source[..length]);
            }
        }
        if !cleared {
            out.fill(T::default());
        }
    }
}

fn add_weighted(sums: &mut [i32], weights: &[u8], factor: i32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum = sum.wrapping_add(i32::from(weight).wrapping_mul(factor));
    }
}
