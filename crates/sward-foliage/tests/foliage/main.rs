//! Plants, brushes, undo and bytes, against plain lists and closed forms.

mod agreement;
mod brush;
mod bytes;
mod edits;
mod standing;

use proptest::test_runner::{Config, RngSeed};
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Ground from -100 to 100 m in x and z, with one stored height to 1/128 m.
fn ground(metres: impl Fn(f64, f64) -> f64) -> Terrain {
    let mut settings = TerrainSettings::default();
    settings.height_range = [-256.0, 256.0 - 1.0 / 128.0];
    settings.layers = vec!["lush".into(), "dirt".into()];
    let layout = Layout::new(settings).unwrap();
    let samples = (-100..=100).flat_map(|z| (-100..=100).map(move |x| (f64::from(x), f64::from(z))));
    let heights: Vec<_> = samples.map(|(x, z)| layout.metres_to_height(metres(x, z))).collect();
    Terrain::from_heights(layout, Rect::new([-100; 2], [100; 2]), &heights).unwrap()
}
