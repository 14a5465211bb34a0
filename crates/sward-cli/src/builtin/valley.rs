//! The built-in terrain: a square kilometre around the origin, with the valley running along z.

use glam::DVec2;
use sward_runtime::terrain::{Layout, Rect, Terrain, TerrainError, TerrainSettings};

use super::noise::{noise, octaves, ramp};

const QUADS: u32 = 504;
const SPACING: f64 = 2.0;
const DETAIL: u32 = 2;
const HALF_WIDTH: f64 = QUADS as f64 * SPACING / 2.0;

/// Each layer's name and linear colour.
pub const LAYERS: [(&str, [f32; 3]); 4] = [
    ("meadow", [0.13, 0.22, 0.034]),
    ("dry", [0.26, 0.245, 0.075]),
    ("wood", [0.085, 0.13, 0.03]),
    ("dirt", [0.31, 0.225, 0.125]),
];

pub fn terrain() -> Result<Terrain, TerrainError> {
    let mut settings = TerrainSettings::default();
    settings.origin = [-HALF_WIDTH, 0.0, -HALF_WIDTH];
    settings.spacing = [SPACING; 2];
    settings.height_range = [-40.0, 216.0];
    settings.component_quads = 63;
    settings.detail = DETAIL;
    settings.layers = LAYERS.map(|(name, _)| name.into()).into();
    let layout = Layout::new(settings)?;

    let rect = Rect::new([0; 2], [QUADS as i32; 2]);
    let heights: Vec<u16> = samples(1).map(|at| layout.metres_to_height(height(at))).collect();
    let mut terrain = Terrain::from_heights(layout, rect, &heights)?;
    let weights: Vec<[u8; 4]> =
        samples(DETAIL).map(|at| paint(at).map(|weight| (weight * 255.0 + 0.5) as u8)).collect();
    for layer in 0..4 {
        terrain.write_layer(layer, rect, &weights.iter().map(|sample| sample[layer]).collect::<Vec<_>>())?;
    }
    Ok(terrain)
}

fn samples(detail: u32) -> impl Iterator<Item = DVec2> {
    let line = move || {
        (0..=QUADS * detail).map(move |index| f64::from(index) * SPACING / f64::from(detail) - HALF_WIDTH)
    };
    line().flat_map(move |z| line().map(move |x| DVec2::new(x, z)))
}

/// Where the middle of the path crosses a line of constant z.
pub fn path_x(z: f64) -> f64 {
    let along = DVec2::new(0.0, z);
    24.0 * noise(1, along, 130.0) + 6.0 * noise(2, along, 38.0)
}

/// 0 on the valley's floor, rising past 1 in the hills that ring it.
fn upland(at: DVec2) -> f64 {
    (at * DVec2::new(1.0, 0.62)).length() / 400.0 + 0.14 * noise(3, at, 190.0)
}

fn height(at: DVec2) -> f64 {
    let hills = ramp(upland(at), 0.12, 1.05);
    // The valley falls away from a rise at its near end, which opens the view.
    let rise = 13.0 * ramp(at.y, 10.0, 210.0);
    rise + 3.2 * octaves(1, at, 75.0, 3) + hills * (72.0 + 42.0 * octaves(2, at, 230.0, 5))
}

/// The weights of meadow, dry, wood and dirt.
fn paint(at: DVec2) -> [f64; 4] {
    let (upland, ragged) = (upland(at), noise(4, at, 17.0));
    let off_path = (at.x - path_x(at.y)).abs();
    let dirt = if off_path < 4.0 { ramp(off_path + 0.35 * noise(5, at, 3.0), 2.0, 0.7) } else { 0.0 };

    // Trees keep to the left of the path and to the far hills, and leave the sunny side to scrub.
    let shelter = ramp(at.x + 0.25 * at.y, 45.0, -45.0) * 0.75 + 0.55 * noise(6, at, 120.0) + 0.1 * ragged;
    let wood = ramp(shelter, 0.42, 0.6) * ramp(off_path + 8.0 * ragged, 14.0, 30.0);
    // A trace of wood in the open gives lone trees and copses.
    let wood = wood.max(0.09 * ramp(noise(7, at, 60.0), 0.05, 0.5) * ramp(off_path, 12.0, 20.0));
    let dry = ramp(upland + 0.05 * ragged + 0.1 * ramp(at.x, 0.0, 80.0), 0.36, 0.56) * (1.0 - wood);
    [(1.0 - dry) * (1.0 - 0.85 * wood), dry, wood, dirt]
}
