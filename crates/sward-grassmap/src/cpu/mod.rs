//! The CPU twin: the same bytes as the GPU, for any rectangle or at single places.

mod dispatch;
mod formula;
mod probe;
mod program;
mod scratch;
mod squares;
mod surroundings;

pub(crate) use formula::is_zero;
pub use probe::Probe;
pub(crate) use scratch::Scratch;
pub use surroundings::Surroundings;

use fearless_simd::{Level, Simd};
use sward_terrain::{Rect, Terrain, Tile};

use self::dispatch::dispatch;
use crate::mask::check_layout;
use crate::noise::{NoiseField, NoiseScratch};
use crate::window::Window;
use crate::{DrawError, GrassMap, Mask, holes};

/// 32,768² bytes for each mask.
const MAX_SAMPLES: usize = 1 << 30;

/// Draws the heights, masks and holes of `rect` into `map`.
///
/// The rectangle may cross tiles and leave the terrain; where there is no tile, heights and layers read
/// zero and the quads are holes. Once `map` has held one as large, this allocates nothing, unless
/// a mask [needs the CPU](Mask::needs_cpu).
pub fn draw(terrain: &Terrain, masks: &[Mask], rect: Rect, map: &mut GrassMap) -> Result<(), DrawError> {
    let surroundings = masks.iter().any(Mask::needs_cpu).then(Surroundings::default);
    draw_at(Level::new(), surroundings.as_ref(), terrain, masks, rect, map)
}

/// As [`draw`], with the paths and the extent that expressions may need. The terrain must hold the tiles within each mask's
/// [margin](Mask::margin) of the rectangle.
pub fn draw_within(
    surroundings: &Surroundings,
    terrain: &Terrain,
    masks: &[Mask],
    rect: Rect,
    map: &mut GrassMap,
) -> Result<(), DrawError> {
    draw_at(Level::new(), Some(surroundings), terrain, masks, rect, map)
}

fn draw_at(
    level: Level,
    surroundings: Option<&Surroundings>,
    terrain: &Terrain,
    masks: &[Mask],
    rect: Rect,
    map: &mut GrassMap,
) -> Result<(), DrawError> {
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
    let Scratch { sums, values, noise } = &mut scratch;
    sums.resize(sums.len().max(columns * rows), 0);
    values.resize(values.len().max(columns * rows), 0);
    map.reshape(rect, detail, masks.len());
    Area { detail: 1, ..area }.gather(|tile| Some(tile.heights()), map.heights_mut());
    for (index, mask) in masks.iter().enumerate() {
        if let Some((program, surroundings)) = mask.program.as_ref().zip(surroundings) {
            program::Runner::new(level, program, terrain, surroundings).draw(rect, map.mask_mut(index));
            continue;
        }
        let (samples, out) = (&mut Rows { area, noise }, map.mask_mut(index));
        dispatch!(level, simd => formula::work_out(simd, mask, samples, out, sums, values));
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

/// Every sample of an area, along the rows.
struct Rows<'a> {
    area: Area<'a>,
    noise: &'a mut NoiseScratch,
}

impl formula::Samples for Rows<'_> {
    fn read_layer(&self, layer: usize, weights: &mut [u8]) {
        self.area.gather(|tile| tile.layer(layer), weights);
    }

    #[inline(always)]
    fn apply_noise<S: Simd>(&mut self, simd: S, noise: &NoiseField, values: &mut [u16]) {
        let Area { rect, detail, .. } = self.area;
        let first = rect.min.map(|sample| sample * detail as i32);
        noise.apply_to_rows(simd, values, first, rect.samples(detail)[0], self.noise);
    }
}

impl<'a> Area<'a> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MaskSettings, Noise};
    use sward_terrain::{Layout, TerrainSettings};

    #[test]
    fn plain_code_draws_and_probes_the_same_noise_as_the_best_simd_level() {
        let layout = Layout::new(TerrainSettings::default()).unwrap();
        let rect = Rect::new([-20, -9], [17, 12]);
        let terrain = Terrain::flat(layout.clone(), rect, 0.0).unwrap();
        for size in [2.0, 6.0, 50.0] {
            let settings = MaskSettings { noise: Some(Noise::new(size, 1.0)), ..MaskSettings::default() };
            let masks = [Mask::new(&settings, &layout, 1, "").unwrap()];
            let places: Vec<_> = (-9..12).map(|z| [-z, z]).collect();
            let [plain, best] = [Level::fallback(), Level::new()].map(|level| {
                let (mut map, mut corners) = (GrassMap::default(), vec![[0; 4]; places.len()]);
                draw_at(level, None, &terrain, &masks, rect, &mut map).unwrap();
                Probe { level, ..Probe::new(&terrain, &masks[0]).unwrap() }.masks(&places, &mut corners);
                (map, corners)
            });
            assert_eq!(plain, best);
        }
    }
}
