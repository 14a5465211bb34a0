//! The keys for the ground's colours, and for how plants take to them.

use image::{GrayImage, Luma, Rgb, RgbImage};
use sward_runtime::Brush;
use sward_scene::Scene;

use crate::support::*;

const LAYERS: &str = "[layers]\n\
    moss = { file = 'full.png', color = [0.1, 0.4, 0.0] }  # damp\n\
    wet = 'full.png'  # no kind of ground\n\
    [layers.road]\nfile = 'fifth.png'\ncolor = [0.6, 0.4, 0.5]  # gravel\n";

/// `corners.png` is red, green, blue and mid grey, from the top left.
fn folder() -> Folder {
    let folder = Folder::new();
    GrayImage::from_pixel(2, 2, Luma([255])).save(folder.path("full.png")).unwrap();
    GrayImage::from_pixel(2, 2, Luma([51])).save(folder.path("fifth.png")).unwrap();
    let corners = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [188; 3]];
    RgbImage::from_fn(2, 2, |x, y| Rgb(corners[(2 * y + x) as usize]))
        .save(folder.path("corners.png"))
        .unwrap();
    folder
}

#[track_caller]
fn assert_color(scene: &Scene, at: [f64; 2], expected: [f32; 4]) {
    let color = scene.colors.at(scene.world.terrain(), at);
    assert!(color.iter().zip(expected).all(|(own, expected)| (own - expected).abs() < 0.005), "{color:?}");
}

#[test]
fn a_later_layer_takes_its_weight_and_one_without_a_colour_takes_nothing() {
    assert_color(&folder().load(format!("{TERRAIN}{LAYERS}")), [5.0, 5.0], [0.2, 0.4, 0.1, 1.0]);
}

#[test]
fn a_thin_layer_leaves_the_rest_without_a_colour() {
    let scene =
        folder().load(format!("{TERRAIN}[layers]\nroad = {{ file = 'fifth.png', color = [1, 0.5, 0] }}"));
    assert_color(&scene, [5.0, 5.0], [0.2, 0.1, 0.0, 0.2]);
}

#[test]
fn an_image_wins_over_the_layers_and_spans_the_terrain() {
    let scene = folder().load(format!("{TERRAIN}color = 'corners.png'\n{LAYERS}"));
    assert_color(&scene, [0.0, 0.0], [1.0, 0.0, 0.0, 1.0]);
    assert_color(&scene, [18.0, 0.0], [0.5, 0.5, 0.0, 1.0]);
    assert_color(&scene, [36.0, 20.0], [0.5, 0.5, 0.5, 1.0]);
    assert!(scene.files().iter().any(|file| file.ends_with("corners.png")));
}

#[test]
fn an_image_can_be_flipped_or_grey() {
    let flipped = folder().load(format!("{TERRAIN}color = {{ file = 'corners.png', flip = 'rows' }}"));
    assert_color(&flipped, [0.0, 0.0], [0.0, 0.0, 1.0, 1.0]);
    assert_color(&folder().load(format!("{TERRAIN}color = 'full.png'")), [3.0, 3.0], [1.0; 4]);
}

#[test]
fn colours_outlast_painting_and_a_save_under_another_name() {
    let folder = folder();
    let mut scene = folder.load(format!("{TERRAIN}color = 'corners.png'\n{LAYERS}"));
    let mut world = scene.world.clone();
    for layer in [0, 2] {
        world.edit_terrain(|terrain| terrain.paint(layer, &Brush::new([5.0, 5.0], 3.0), 0.5)).unwrap();
    }
    assert_eq!(scene.save(&world).unwrap().len(), 2);
    assert_eq!(Scene::load(folder.path("scene.toml")).unwrap().colors, scene.colors);
    scene.save_as(folder.path("copy.toml"), &world).unwrap();
    assert_eq!(Scene::load(folder.path("copy.toml")).unwrap().colors, scene.colors);
}

#[test]
fn changed_colours_are_saved_and_the_comments_stay() {
    let folder = folder();
    let mut scene = folder.load(format!("{TERRAIN}color = 'corners.png'\n{LAYERS}"));
    scene.colors.image = None;
    scene.colors.layers = [("wet".into(), [0.0, 0.1, 0.3]), ("road".into(), [0.3; 3])].into();
    scene.save(&scene.world.clone()).unwrap();
    assert_eq!(Scene::load(folder.path("scene.toml")).unwrap().colors, scene.colors);
    for comment in ["# damp", "# no kind of ground", "# gravel"] {
        assert_eq!(folder.text("scene.toml").matches(comment).count(), 1, "{}", folder.text("scene.toml"));
    }
}

#[test]
fn the_keys_for_far_and_tinted_plants_reach_the_variety_and_move_none() {
    let folder = folder();
    let scene = folder.load(format!("{TERRAIN}{GRASS}ground_tint = 0.5\nimpostor = 40"));
    let variety = &scene.world.flora().grass[0].varieties[0];
    assert_eq!((variety.ground_tint, variety.impostor), (0.5, Some(40.0)));
    assert!(plants(&scene.world) == plants(&folder.load(format!("{TERRAIN}{GRASS}")).world));
}

#[test]
fn a_value_out_of_range_or_a_missing_image_is_named() {
    let folder = folder();
    for (text, name) in [
        (format!("{GRASS}ground_tint = 2"), "ground_tint"),
        (format!("{GRASS}impostor = -1"), "impostor"),
        ("[layers]\nroad = { file = 'full.png', color = [200, 180, 90] }".into(), "color"),
        ("color = 'absent.png'".into(), "ground colour"),
    ] {
        folder.write("scene.toml", format!("{TERRAIN}{text}"));
        let message = Scene::load(folder.path("scene.toml")).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
