//! The smoothing brush, against a plain mean.

use sward_terrain::{Brush, Rect, Terrain};

use crate::{hash, samples, small_tiles};

const WHOLE: Rect = Rect::new([-20, -20], [20, 20]);

fn ground(height: impl Fn([i32; 2]) -> u16) -> Terrain {
    Terrain::from_heights(small_tiles(|_| {}), WHOLE, &samples(WHOLE, 1).map(height).collect::<Vec<_>>())
        .unwrap()
}

#[test]
fn heights_under_the_brush_become_their_mean_and_no_others_change() {
    let rough = |at| hash(1, at);
    let mut terrain = ground(rough);
    terrain.smooth(&Brush::new([0.0, 0.0], 16.0).with_falloff(0.0)).unwrap();
    for ([x, z], height) in samples(WHOLE, 1).zip(terrain.read_heights(WHOLE).unwrap()) {
        let around = samples(Rect::new([x - 2, z - 2], [x + 2, z + 2]), 1);
        let mean = around.map(|at| f64::from(rough(at))).sum::<f64>() / 25.0;
        let expected = if x * x + z * z < 16 * 16 { mean } else { rough([x, z]).into() };
        assert!((f64::from(height) - expected).abs() < 0.51, "{height} at {x}, {z}");
    }
    terrain.validate().unwrap();
}

#[test]
fn an_even_slope_stays_at_the_edge_and_beside_a_void() {
    let is_void = |[x, z]: [i32; 2]| (3..6).contains(&x) && (3..6).contains(&z);
    let mut terrain = ground(|[x, z]| if is_void([x, z]) { 0 } else { (30_000 + 200 * x - 70 * z) as u16 });
    terrain.write_holes(WHOLE, &samples(WHOLE, 1).map(is_void).collect::<Vec<_>>()).unwrap();
    assert!(terrain.smooth(&Brush::new([10.0, 10.0], 40.0)).unwrap().is_empty());
}

#[test]
fn a_bad_brush_is_refused_and_one_off_the_terrain_does_nothing() {
    let mut terrain = ground(|at| hash(1, at));
    assert_eq!(terrain.smooth(&Brush::new([0.0, 0.0], -1.0)).unwrap_err().field(), Some("radius"));
    assert!(terrain.smooth(&Brush::new([500.0, 0.0], 9.0)).unwrap().is_empty());
}
