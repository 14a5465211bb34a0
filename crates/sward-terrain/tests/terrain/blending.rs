//! Layers that give way to each other, and a terrain whose list of layers changes.

use proptest::prelude::*;
use sward_terrain::{Brush, Rect, Terrain};

use crate::{hash, samples, seeded, small_tiles};

const WHOLE: Rect = Rect::new([-16, -9], [9, 16]);
const NAMES: [&str; 4] = ["lush", "dirt", "rock", "wet"];

fn painted(weights: impl Fn([i32; 2]) -> [u8; 4]) -> Terrain {
    let layout = small_tiles(|settings| {
        settings.layers = NAMES.map(String::from).into();
        settings.detail = 2;
    });
    let mut terrain = Terrain::flat(layout, WHOLE, 0.0).unwrap();
    for layer in 0..4 {
        let plane: Vec<u8> = samples(WHOLE, 2).map(|at| weights(at)[layer]).collect();
        terrain.write_layer(layer, WHOLE, &plane).unwrap();
    }
    terrain
}

fn at_the_middle(terrain: &Terrain) -> [u8; 4] {
    [0, 1, 2, 3].map(|layer| (terrain.weight_at(layer, 0.0, 0.0).unwrap() * 255.0).round() as u8)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn weights_that_add_up_to_one_go_on_doing_so(
        center in [-20.0..12.0, -12.0..20.0],
        radius in 0.5..20.0,
        strength in 0.0..1.0,
        target in 0.0..1f32,
    ) {
        let mut terrain = painted(|at| {
            let [lush, dirt] = [1, 2].map(|seed| (hash(seed, at) % 127) as u8);
            [lush, dirt, 255 - lush - dirt, 77]
        });
        let mut plain = terrain.clone();
        let brush = Brush::new(center, radius).with_strength(strength);
        terrain.paint_blended(0, &[1, 2], &brush, target).unwrap();
        plain.paint(0, &brush, target).unwrap();

        let [lush, dirt, rock, wet] = [0, 1, 2, 3].map(|layer| terrain.read_layer(layer, WHOLE).unwrap());
        prop_assert_eq!(&lush, &plain.read_layer(0, WHOLE).unwrap());
        prop_assert!((0..lush.len()).all(|i| u32::from(lush[i]) + u32::from(dirt[i]) + u32::from(rock[i]) == 255));
        prop_assert!(wet.iter().all(|&weight| weight == 77));
        terrain.validate().unwrap();
    }
}

#[test]
fn the_others_give_way_and_grow_back_in_proportion() {
    let half = Brush::new([0.0, 0.0], 4.0).with_strength(0.5);
    let mut terrain = painted(|_| [15, 160, 80, 0]);
    let change = terrain.paint_blended(0, &[1, 2, 3], &half, 1.0).unwrap();
    assert_eq!(at_the_middle(&terrain), [135, 80, 40, 0]);
    assert_eq!([0, 1, 2, 3].map(|layer| change.has_layer(layer)), [true, true, true, false]);
    terrain.paint_blended(0, &[1, 2, 3], &half.with_strength(1.0), 0.0).unwrap();
    assert_eq!(at_the_middle(&terrain), [0, 170, 85, 0]);
}

#[test]
fn overlapping_layers_give_way_gradually_and_erasing_nothing_adds_nothing() {
    let half = Brush::new([0.0, 0.0], 4.0).with_strength(0.5);
    let mut terrain = painted(|_| [255, 200, 100, 0]);
    terrain.paint_blended(0, &[1, 2], &half, 1.0).unwrap();
    assert_eq!(at_the_middle(&terrain), [255, 100, 50, 0]);
    assert!(terrain.paint_blended(3, &[1, 2], &half, 0.0).unwrap().is_empty());
}

#[test]
fn a_bad_list_of_others_changes_nothing() {
    let mut terrain = painted(|_| [15, 160, 80, 0]);
    for others in [[0, 1], [1, 1], [1, 4]] {
        assert!(terrain.paint_blended(0, &others, &Brush::new([0.0, 0.0], 4.0), 1.0).is_err());
    }
    assert_eq!(at_the_middle(&terrain), [15, 160, 80, 0]);
}

#[test]
fn layers_keep_their_paint_by_name_in_a_new_list() {
    let terrain = painted(|_| [15, 160, 80, 9]);
    let other = terrain.with_layers(["rock", "snow", "lush", "wet"].map(String::from).into()).unwrap();
    assert_eq!(at_the_middle(&other), [80, 0, 15, 9]);
    assert_eq!(other.extent(), Some(WHOLE));
    assert!(terrain.with_layers(vec!["a".into(), "a".into()]).is_err());
}
