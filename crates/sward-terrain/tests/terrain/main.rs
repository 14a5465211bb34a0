//! Tiles, edits and the surface, against plain arrays and closed forms.

mod blending;
mod edits;
mod errors;
mod smoothing;
mod surface;
mod tiles;

use proptest::test_runner::{Config, RngSeed};
use sward_terrain::{Layout, TerrainSettings};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Tiles of 14 quads, so that small terrains have many shared edges.
fn small_tiles(edit: impl FnOnce(&mut TerrainSettings)) -> Layout {
    let mut settings = TerrainSettings::default();
    settings.component_quads = 7;
    settings.layers = vec!["lush".into(), "dirt".into()];
    edit(&mut settings);
    Layout::new(settings).unwrap()
}

fn hash(seed: u64, [x, z]: [i32; 2]) -> u16 {
    let bits = (seed ^ (x as u64) << 32 ^ u64::from(z as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48) as u16
}

/// The samples of a rectangle, row by row, on a grid `detail` times as fine as the heights'.
fn samples(rect: sward_terrain::Rect, detail: u32) -> impl Iterator<Item = [i32; 2]> {
    let along = move |axis: usize| rect.min[axis] * detail as i32..=rect.max[axis] * detail as i32;
    along(1).flat_map(move |z| along(0).map(move |x| [x, z]))
}

fn quads(rect: sward_terrain::Rect) -> impl Iterator<Item = [i32; 2]> {
    samples(rect, 1).filter(move |&quad| rect.contains(quad))
}
