//! Whole scenes over files as artists bring them. The right values are GDAL's, or follow from a formula.

use std::fs;

use sward_runtime::BakeSettings;
use sward_scene::{Scene, Starter};

use crate::support::*;

/// The scene of a fixture, with `extra` keys for its heightmap or, if it has one, its layer.
fn load(name: &str, extra: &str) -> Scene {
    let folder = Folder::new();
    for entry in fs::read_dir(fixture("artists").join(name)).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    let text = folder.text("scene.toml");
    if extra.is_empty() {
        return folder.load(text);
    }
    let with_extra = |line: &str| match line.split_once(" = ") {
        Some(("heightmap", file)) if !text.contains("[layers]") => {
            format!("heightmap = {{ file = {file}, {extra} }}\n")
        }
        Some(("w", table)) => format!("w = {}, {extra} }}\n", table.trim_end_matches('}')),
        _ => format!("{line}\n"),
    };
    folder.load(text.lines().map(with_extra).collect::<String>())
}

/// How many plants grow, and the least and the greatest of their coordinates along `axis`.
fn spread(scene: &Scene, axis: usize) -> (usize, [f64; 2]) {
    let mut all = Vec::new();
    for batch in scene.world.bake(&BakeSettings::default()).unwrap().map(Result::unwrap) {
        all.extend(batch.instances().iter().map(|instance| batch.position(instance)[axis]));
    }
    all.sort_by(f64::total_cmp);
    (all.len(), [all[0], all[all.len() - 1]])
}

#[track_caller]
fn assert_grows(scene: &Scene, [low, high]: [f64; 2], what: &str) {
    let (count, [lowest, highest]) = spread(scene, 1);
    assert!(count.abs_diff(1024) < 20, "{what}: {count} plants");
    assert!((lowest - low).abs() < 1.0 && (highest - high).abs() < 1.0, "{what}: {lowest} to {highest} m");
}

#[test]
fn elevation_models_grow_their_plants_at_their_heights() {
    assert_grows(&load("band-scale", ""), [228.0, 285.0], "band-scale");
    for name in ["dem-alpha", "layer-extent", "cog-zstd", "cog-lerc", "esri-ascii"] {
        assert_grows(&load(name, ""), [401.0, 404.0], name);
    }
}

#[test]
fn packed_heights_are_noticed_and_read() {
    assert_mentions(&load("terrain-rgb", "").notes.concat(), "try `encoding = \"terrain_rgb\"`");
    assert_grows(&load("terrain-rgb", "encoding = 'terrain_rgb'"), [405.7, 417.1], "terrain-rgb");
}

#[test]
fn a_first_scene_over_packed_heights_has_their_encoding() {
    let folder = Folder::new();
    let text = Starter::new(fixture("artists/terrain-rgb/tile.png")).text(folder.path("")).unwrap();
    assert_mentions(&text, "A GUESS: its colours pack heights of 406 to 417 m");
    let height = folder.load(text).world.terrain().height_at(16.0, 16.0).unwrap();
    assert!((405.7..417.1).contains(&height));
}

#[test]
fn a_first_scene_over_esris_web_mercator_has_its_true_spacing() {
    let folder = fixture("artists/merc-3857-esri");
    assert_mentions(
        &Starter::new(folder.join("merc-3857-esri.tif")).text(folder).unwrap(),
        "spacing = 10.0 ",
    );
}

#[test]
fn splat_maps_in_dds_and_interleaved_raw_grow_their_painted_half() {
    assert_mentions(&load("raw-rgba-splat", "").notes.concat(), "`channels = 4`");
    for scene in [load("dds-splat", ""), load("raw-rgba-splat", "channels = 4")] {
        let (count, [_, east]) = spread(&scene, 0);
        assert!(count.abs_diff(512) < 20 && east < 17.0, "{count} plants up to x = {east}");
        assert_eq!(scene.notes, [""; 0]);
    }
}

#[test]
fn overlapping_tiles_are_noticed_and_joined() {
    assert_mentions(&load("tile-overlap-2", "").notes.concat(), "`overlap = 2`");
    assert_eq!(heights(&load("tile-overlap-2", "overlap = 2")).len(), 64 * 64);
}
