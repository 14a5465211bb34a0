//! Georeferenced layers over georeferenced heights. `make_gis.py` gives each layer the value 2 x + 3 y + 50 at the
//! heights' column x and row y.

use sward_runtime::terrain::Rect;
use sward_scene::Scene;

use crate::support::*;

const SIZE: [usize; 2] = [WIDTH, HEIGHT];

fn image(name: &str, keys: &str) -> String {
    format!("{{ file = {}{keys} }}", quoted(&image_fixture("gis").join(name)))
}

fn terrain() -> String {
    format!("[terrain]\nheightmap = {}\nspacing = 100\n", image("heights.tif", ""))
}

fn load(name: &str, keys: &str) -> Scene {
    Folder::new().load(format!("{}[layers]\nit = {}", terrain(), image(name, keys)))
}

fn on_ground(x: usize, y: usize) -> u8 {
    byte(x, y, 0) + 50
}

#[test]
fn a_layer_that_covers_more_ground_is_cropped_with_a_note() {
    for name in ["layer-larger.tif", "layer-larger.png", "layer-coarse.tif"] {
        let scene = load(name, "");
        assert_eq!(layer(&scene, "it"), grid(SIZE, on_ground), "{name}");
        assert_eq!(scene.notes.len(), 1, "{:?}", scene.notes);
        assert_mentions(&scene.notes[0], "was cropped to their extent");
    }
}

#[test]
fn the_detail_comes_from_the_part_that_is_used() {
    let found = layer(&load("layer-fine.tif", ""), "it");
    let expected = grid([73, 41], |x, y| x as f64 + 1.5 * y as f64 + 50.0);
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(&own, expected)| (f64::from(own) - expected).abs() <= 1.0));
}

#[test]
fn a_layer_is_zero_on_the_ground_that_it_lacks() {
    let scene = load("layer-part.tif", ", invert = true");
    assert_eq!(layer(&scene, "it"), grid(SIZE, |x, y| if x < 10 { 0 } else { 255 - on_ground(x, y) }));
    assert_mentions(&scene.notes.concat(), "only part of the heights' ground");
}

#[test]
fn a_flip_mirrors_the_cropped_part() {
    let scene = load("layer-larger.tif", ", flip = 'both'");
    assert_eq!(layer(&scene, "it"), grid(SIZE, |x, y| on_ground(36 - x, 20 - y)));
}

#[test]
fn extents_within_a_pixel_count_as_equal() {
    let scene = load("layer-near.tif", "");
    assert_eq!(layer(&scene, "it"), layer(&load("layer-near.tif", ", stretch = true"), "it"));
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn a_layer_can_be_stretched_all_the_same() {
    let scene = load("layer-larger.tif", ", stretch = true, range = [0, 1]");
    // Its first sample lies 9 columns west and 4 rows north of the heights'.
    assert_eq!(layer(&scene, "it")[0], 50 - 2 * 9 - 3 * 4);
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn a_layer_on_another_map_is_stretched_with_a_note() {
    let scene = load("layer-other-map.tif", "");
    assert_eq!(layer(&scene, "it"), layer(&load("layer-other-map.tif", ", stretch = true"), "it"));
    assert_mentions(&scene.notes.concat(), "it is in EPSG:32619 and the heights are in EPSG:32618");
}

#[test]
fn a_hole_mask_is_cropped_too() {
    let scene = Folder::new().load(format!("{}holes = {}", terrain(), image("layer-larger.tif", "")));
    assert_eq!(holes(&scene), grid([36, 20], |x, y| on_ground(x + 1, y + 1) >= 128));
}

#[test]
fn what_was_cropped_stays_in_place_when_the_heights_are_saved() {
    let folder = Folder::new();
    let larger = image("layer-larger.tif", "");
    let mut scene = folder.load(format!("{}holes = {larger}\n[layers]\nit = {larger}", terrain()));
    let mut terrain = scene.world.terrain().clone();
    terrain.write_heights(Rect::new([1, 1], [1, 1]), &[40_000]).unwrap();
    let world = sward_runtime::World::new(terrain, scene.world.flora().clone()).unwrap();
    scene.save(&world).unwrap();
    let saved = Scene::load(folder.path("scene.toml")).unwrap();
    assert_eq!(layer(&saved, "it"), grid(SIZE, on_ground));
    assert_eq!(holes(&saved), holes(&scene));
}
