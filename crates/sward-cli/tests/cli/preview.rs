//! `sward preview`, on whatever adapter there is.

use image::{ImageBuffer, Luma, Rgb, RgbImage};
use sward_runtime::grassmap::{Adapters, Gpu};

use crate::support::{Folder, Printed, SCENE, assert_mentions, real_data, skip};

/// Straight down on the middle of the test scene, from so high that it fills a square picture's width.
const FROM_ABOVE: &str = "--camera 0,105,0 --look-at 0,0,0 --size 96x96";

fn can_draw() -> bool {
    Gpu::request(Adapters::Any).inspect_err(|error| skip(&error.to_string())).is_ok()
}

fn preview(folder: &Folder, arguments: &str) -> (RgbImage, String) {
    let printed = folder.run(&format!("preview {arguments} --out picture.png"));
    (image::open(folder.path("picture.png")).unwrap().into_rgb8(), printed.stderr)
}

fn plants_drawn(message: &str) -> u64 {
    message.split("Drew ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "").parse().unwrap()
}

fn is_sky(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    blue > 170 && blue >= green && blue >= red.saturating_sub(8)
}

fn is_green(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    green > red && green > blue
}

fn share(picture: &RgbImage, rows: std::ops::Range<u32>, test: impl Fn(&Rgb<u8>) -> bool) -> f64 {
    let pixels = picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y));
    pixels.filter(|(.., pixel)| test(pixel)).count() as f64 / (rows.len() as f64 * f64::from(picture.width()))
}

fn without_plants() -> String {
    SCENE
        .replace("density = 2.0", "amount = 0\ndensity = 2.0")
        .replace("density = 0.01", "amount = 0\ndensity = 0.01")
}

#[test]
fn the_built_in_scene_is_a_meadow_under_a_sky() {
    if !can_draw() {
        return;
    }
    let (picture, message) = preview(&Folder::new(), "--size 160x90");
    assert_eq!(picture.dimensions(), (160, 90));
    assert!(share(&picture, 0..8, is_sky) > 0.6 && share(&picture, 60..90, is_green) > 0.6);
    assert!(plants_drawn(&message) > 10_000, "{message}");
}

#[test]
fn the_camera_that_it_picks_sees_plants_and_can_be_given_back() {
    if !can_draw() {
        return;
    }
    let folder = Folder::new();
    let (picked, message) = preview(&folder, "scene.toml --size 96x54");
    assert!(plants_drawn(&message) > 100, "{message}");
    let flags = &message[message.find("--camera").unwrap()..];
    let (given, _) = preview(&folder, &format!("scene.toml --size 96x54 {flags}"));
    let error: u32 = picked.iter().zip(given.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(f64::from(error) / (picked.len() as f64) < 3.0, "{error}");
}

#[test]
fn the_ground_shows_its_layers_and_its_holes_where_they_are() {
    if !can_draw() {
        return;
    }
    let scene =
        without_plants().replace("component_quads", "holes = { file = \"holes.png\" }\ncomponent_quads");
    let folder =
        Folder::with_scene(&scene.replace("name = \"wood\"", "name = \"wood\"\nlayers = [\"lush\"]"));
    // From 10 to 20 m in x, and -20 to -10 m in z.
    let hole = |x, z| Luma([if (50..=60).contains(&x) && (10..=20).contains(&z) { 255_u8 } else { 0 }]);
    ImageBuffer::from_fn(81, 61, hole).save(folder.path("holes.png")).unwrap();
    let (picture, _) = preview(&folder, &format!("scene.toml {FROM_ABOVE}"));
    // A metre is about 1.2 pixels.
    assert!(is_green(&picture[(30, 48)]) && is_green(&picture[(30, 30)]));
    assert!(!is_green(&picture[(66, 66)]) && !is_sky(&picture[(66, 66)]));
    assert!(is_sky(&picture[(66, 30)]) && is_sky(&picture[(48, 3)]));
    let inside = picture.enumerate_pixels().filter(|(x, y, _)| (4..92).contains(x) && (16..80).contains(y));
    let gaps = inside.filter(|(.., pixel)| is_sky(pixel)).count();
    assert!((150..260).contains(&gaps), "the hole is 12 m square, and shows {gaps} pixels of sky");
}

#[test]
fn a_camera_far_above_still_sees_the_ground_and_says_why_it_sees_no_plants() {
    if !can_draw() {
        return;
    }
    let folder = Folder::with_scene(&without_plants().replace("origin =", "spacing = 1000\norigin ="));
    let (picture, message) =
        preview(&folder, "scene.toml --camera 40000,60000,30000 --look-at 40000,0,30000 --size 32x32");
    assert!(share(&picture, 0..32, is_green) > 0.95);
    assert_mentions(&message, &["Drew 0 plants", "`cull` distance"]);
}

#[test]
fn the_sun_the_fog_and_the_lens_follow_their_flags() {
    if !can_draw() {
        return;
    }
    let folder = Folder::with_scene(&without_plants());
    let from_above = |flags: &str| preview(&folder, &format!("scene.toml {FROM_ABOVE} {flags}")).0;
    let light = |picture: &RgbImage, rows: std::ops::Range<u32>| {
        picture
            .enumerate_pixels()
            .filter(|(_, y, _)| rows.contains(y))
            .map(|(.., at)| u32::from(at[1]))
            .sum::<u32>()
    };
    // The ground rises towards the south, so it faces north.
    let [north, south] = ["--sun 0,15 --fog 0", "--sun 180,15 --fog 0"].map(from_above);
    assert!(light(&north, 55..75) > light(&south, 55..75) * 11 / 10);
    // The terrain leaves a quarter of the picture to the sky, until a longer lens or the fog hides its edge.
    assert!((0.15..0.4).contains(&share(&north, 0..96, is_sky)));
    assert_eq!(share(&from_above("--fov 20"), 0..96, is_sky), 0.0);
    assert_eq!(share(&from_above("--fog 0.1"), 0..96, is_sky), 1.0);
}

#[test]
fn the_ground_has_the_colours_that_the_scene_gives_it() {
    if !can_draw() {
        return;
    }
    let is_red = |&Rgb([red, green, blue]): &Rgb<u8>| red > 150 && green.max(blue) < 80;
    let scene = without_plants().replace("\"lush.png\"", "\"lush.png\", color = [0.5, 0, 0]");
    let folder = Folder::with_scene(&scene);
    let (picture, _) = preview(&folder, &format!("scene.toml {FROM_ABOVE}"));
    assert!(is_red(&picture[(30, 48)]) && !is_red(&picture[(66, 48)]));

    RgbImage::from_fn(4, 1, |x, _| Rgb(if x < 2 { [0, 150, 0] } else { [190, 0, 0] }))
        .save(folder.path("map.png"))
        .unwrap();
    folder.write("scene.toml", scene.replace("component_quads", "color = 'map.png'\ncomponent_quads"));
    let (picture, _) = preview(&folder, &format!("scene.toml {FROM_ABOVE}"));
    assert!(is_green(&picture[(20, 48)]) && is_red(&picture[(76, 48)]));
}

#[test]
fn a_bake_is_drawn_as_the_scene_that_it_was_made_from() {
    if !can_draw() {
        return;
    }
    let folder = Folder::with_scene(&format!("{SCENE}impostor = 25"));
    folder.run("bake scene.toml --out plants.sward");
    let flags = "scene.toml --camera 25,16,5 --look-at -20,9,-3 --size 96x54";
    let (grown, message) = preview(&folder, flags);
    folder.write("scene.toml", SCENE.replace("seed = 3", "seed = 4"));
    let (baked, baked_message) = preview(&folder, &format!("{flags} --baked plants.sward"));
    assert_eq!(plants_drawn(&baked_message), plants_drawn(&message));
    assert!(grown.iter().zip(baked.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count() < 30);
    assert_mentions(
        &folder.fail(&format!("preview {flags} --out picture.png --baked lush.png"), 1),
        &["lush.png"],
    );
}

#[test]
fn a_gltf_mesh_is_drawn_with_its_texture() {
    let Some(mesh) = real_data("kenney/grass.glb").filter(|_| can_draw()) else { return };
    let mesh = format!("mesh = '{}'\nscale = 3\ndensity = 0.3", mesh.display());
    let scene = SCENE.replace("mesh = \"builtin:tree\"\ndensity = 0.01", &mesh);
    let folder = Folder::with_scene(&scene);
    let camera = "scene.toml --camera 25,16,5 --look-at 20,9,-3 --size 96x96";
    let (planted, _) = preview(&folder, camera);
    folder.write("scene.toml", without_plants());
    let (bare, _) = preview(&folder, camera);
    // The material is white. Only its texture has this green, which is bluer than any ground.
    let is_mint =
        |&Rgb([red, green, blue]): &Rgb<u8>| green > red.saturating_add(40) && blue > red && green > blue;
    assert!(share(&planted, 0..96, is_mint) > 0.03 && share(&bare, 0..96, is_mint) == 0.0);
}

#[test]
fn real_terrains_get_a_camera_with_plants_ground_and_sky() {
    for name in ["stride", "gameplay", "srtm"] {
        let Some(scene) = real_data(&format!("{name}/scene.toml")).filter(|_| can_draw()) else { return };
        let folder = Folder::new();
        let output = folder.command("preview --size 64x36 --out picture.png").arg(scene).output().unwrap();
        let message = Printed::expect(output, 0).stderr;
        let picture = image::open(folder.path("picture.png")).unwrap().into_rgb8();
        assert!(plants_drawn(&message) > 100, "{name}: {message}");
        assert!(share(&picture, 0..4, is_sky) > 0.5 && share(&picture, 28..36, is_sky) < 0.02, "{name}");
    }
}

#[test]
fn with_no_adapter_it_says_what_to_install() {
    let folder = Folder::new();
    let before = folder.contents();
    // The program is built without this back end, so asking for it finds nothing.
    let output = folder.command("preview scene.toml --out picture.png").env("WGPU_BACKEND", "noop").output();
    assert_mentions(&Printed::expect(output.unwrap(), 1).stderr, &["mesa-vulkan-drivers", "map.png"]);
    assert!(folder.contents() == before);
}

#[test]
fn a_wrong_command_line_names_its_flag_and_an_input_is_never_overwritten() {
    let folder = Folder::new();
    for flags in [
        "--size 0x10",
        "--size 9000x10",
        "--size 640",
        "--camera 1,2",
        "--look-at 1,nan,3",
        "--fov 0",
        "--fov 180",
        "--sun 90",
        "--sun 90,-5",
        "--fog -1",
        "--fog nan",
        "--camera -1,2,3 --look-at -1,2,3",
    ] {
        let message = folder.fail(&format!("preview scene.toml --out picture.png {flags}"), 2);
        assert_mentions(&message, &[flags.split(' ').next().unwrap()]);
    }
    assert_mentions(&folder.fail("preview scene.toml --out picture.jpg", 2), &[".png"]);
    assert_mentions(&folder.fail("preview scene.toml --out height.png", 1), &["the scene reads that file"]);
}
