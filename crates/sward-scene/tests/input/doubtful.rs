//! Files that a naive reading takes for something else.

use sward_scene::Starter;

use crate::support::*;

const SIZE: [usize; 2] = [WIDTH, HEIGHT];

fn tiff(name: &str) -> String {
    quoted(&image_fixture(&format!("tiff/{name}.tif")))
}

fn in_metres(name: &str) -> String {
    format!("[terrain]\nheightmap = {}\nspacing = 10", tiff(name))
}

fn hills(x: usize, y: usize) -> u16 {
    (30_000.0 + 9_000.0 * (x as f64 * 0.045).sin() + 7_000.0 * (y as f64 * 0.06).cos()) as u16
}

fn words(size: [usize; 2], value: fn(usize, usize) -> u16) -> Vec<u8> {
    grid(size, |x, y| value(x, y).to_le_bytes()).concat()
}

#[test]
fn a_vertical_code_gives_the_unit_of_heights() {
    for (code, unit) in [(6360, 1200.0 / 3937.0), (8228, 0.3048), (5703, 1.0), (5754, 1.0)] {
        let scene = Folder::new().load(in_metres(&format!("vertical-{code}")));
        let metres = scene.world.terrain().height_at(360.0, 200.0).unwrap();
        assert!((metres - f64::from(byte(36, 20, 0)) * unit).abs() < 0.01, "{code}: {metres}");
        assert_eq!(scene.notes.concat().contains("EPSG:"), code == 5754, "{:?}", scene.notes);
    }
}

#[test]
fn the_spacing_of_a_map_in_an_unknown_unit_is_a_guess() {
    let text = |name| Starter::new(image_fixture(name)).text(image_fixture("tiff")).unwrap();
    assert_mentions(&text("tiff/vertical-6360.tif"), "spacing = 10.0  # A GUESS");
    assert_mentions(&text("tiff/vertical-5703.tif"), "spacing = 10.0  # metres");
}

#[test]
fn the_spacing_of_a_world_map_that_is_no_mercator_is_a_guess() {
    let text = Starter::new(image_fixture("gis/map-plate-carree.tif")).text(image_fixture("gis")).unwrap();
    assert_mentions(&text, "spacing = 20.0  # A GUESS");
}

#[test]
fn transparency_outside_gis_gets_a_note_until_it_is_made_holes() {
    let folder = Folder::new();
    let island = |x, _| [900 * x as u16, if x < 3 { 0 } else { u16::MAX }].into();
    image::ImageBuffer::<image::LumaA<u16>, _>::from_fn(9, 2, island)
        .save(folder.path("island.png"))
        .unwrap();
    assert_mentions(&folder.load(over("'island.png'")).notes.concat(), "name it under `holes` too");
    let scene =
        folder.load(over("'island.png'") + "holes = { file = 'island.png', channel = 'a', invert = true }");
    assert_eq!(holes(&scene), grid([8, 1], |x, _| x < 3));
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn an_internal_mask_and_a_rounded_marker_are_holes() {
    for name in ["masked", "rounded-marker"] {
        let scene = Folder::new().load(in_metres(name));
        assert_eq!(holes(&scene), grid([36, 20], |x, y| x < 18 && y < 5), "{name}");
    }
}

#[test]
fn what_is_not_read_is_named_in_plain_words() {
    let folder = Folder::new();
    assert_mentions(&folder.error(over(&tiff("lzma"))), "a TIFF with LZMA compression");
    folder
        .write("deep.tga", [&[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 16, 0][..], &[0; 8]].concat());
    assert_mentions(&folder.error(over("'deep.tga'")), "a TGA of this depth");
    let exr = quoted(&image_fixture("images/cropped.exr"));
    assert_mentions(&folder.error(format!("[terrain]\nheightmap = {exr}")), "an EXR");
    assert_mentions(&folder.load(format!("{TERRAIN}spacing = 0.005")).notes.concat(), "step of 1.2e-4 m");
}

#[test]
fn a_mask_of_0_and_1_gets_the_range_that_mends_it() {
    let folder = Folder::new();
    folder.png8("mask.png", SIZE, |x, _| u8::from(x > 9));
    for keys in ["holes = 'mask.png'", "[layers]\nit = 'mask.png'"] {
        assert_mentions(&folder.load(TERRAIN.to_owned() + keys).notes.concat(), "`range = [0, 3.92e-3]`");
    }
    let scene = folder.load(format!("{TERRAIN}[layers]\nit = {{ file = 'mask.png', range = [0, 3.92e-3] }}"));
    assert_eq!(layer(&scene, "it"), grid(SIZE, |x, _| if x > 9 { 255 } else { 0 }));
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn heights_that_come_out_flat_get_a_note() {
    let folder = Folder::new();
    let white = image::RgbaImage::from_fn(9, 9, |x, _| [255, 255, 255, x as u8].into());
    white.save(folder.path("white.png")).unwrap();
    assert_mentions(&folder.load(over("'white.png'")).notes.concat(), "flat; if the heights are in another");
    folder.png16("bytes.png", SIZE, |x, y| byte(x, y, 0).into());
    assert_mentions(&folder.load(over("'bytes.png'")).notes.concat(), "only from 0 to 132");
}

#[test]
fn an_oblong_raw_file_gets_its_true_size_and_depth() {
    let folder = Folder::new();
    let notes = |name: &str, bytes: Vec<u8>| {
        folder.write(name, bytes);
        folder.load(over(&format!("'{name}'"))).notes.concat()
    };
    for size in [[32, 128], [100, 64], [144, 64], [64, 144], [1024, 4096]] {
        assert_mentions(
            &notes("a.r16", words(size, |x, y| hills(x, y) / 2 + 5 * x as u16)),
            &format!("try `size = {size:?}`"),
        );
    }
    for size in [[128, 64], [64, 128]] {
        let bytes = grid(size, |x, y| (hills(x, y) / 256) as u8);
        assert_mentions(&notes("b.raw", bytes), &format!("`bits = 8` and `size = {size:?}`"));
    }
    let floats = grid([64, 32], |x, y| (f32::from(hills(x, y)) / 65535.0).to_le_bytes()).concat();
    assert_mentions(&notes("c.raw", floats), "`bits = 32` and `size = [64, 32]`");

    let squares: [fn(usize, usize) -> u16; 5] = [
        hills,
        |x, y| hills(x, y) / 256 * 257,
        |x, _| 700 * x as u16,
        |_, y| 700 * y as u16,
        |_, y| if y < 30 { 0 } else { u16::MAX },
    ];
    for (index, square) in squares.into_iter().enumerate() {
        assert_eq!(notes("d.raw", words([64, 64], square)), "", "{index}");
    }
}

#[test]
fn a_first_scene_has_the_byte_order_of_its_files() {
    let folder = Folder::new();
    folder.write("a.raw", grid([65, 65], |x, y| hills(x, y).to_be_bytes()).concat());
    folder.write("b.r32", grid([65, 65], |x, y| (f32::from(hills(x, y)) / 65535.0).to_be_bytes()).concat());
    for name in ["a.raw", "b.r32"] {
        let mut starter = Starter::new(folder.path(name));
        starter.layers.push(folder.path(name));
        let text = starter.text(folder.path("")).unwrap();
        assert_eq!(text.matches("byte_order = \"big\"").count(), 2, "{text}");
        assert_eq!(folder.load(text).notes, [""; 0]);
    }
}

#[test]
fn tiles_with_x_and_y_swapped_are_noticed() {
    let folder = Folder::new();
    for (column, row) in grid([3, 2], |column, row| (column, row)) {
        folder.png16(&format!("h_{row}_{column}.png"), [16; 2], |x, y| hills(column * 16 + x, row * 16 + y));
    }
    assert_mentions(&folder.load(over("'h_{x}_{y}.png'")).notes.concat(), "swapping {x} and {y}");
    assert_eq!(folder.load(over("'h_{y}_{x}.png'")).notes, [""; 0]);
}

#[test]
fn backslashes_are_slashes_only_under_keys_that_take_paths() {
    let folder = Folder::new();
    folder.write("maps/new.mask", folder.read("height.png"));
    let scene = folder.load(
        TERRAIN.to_owned()
            + r#"holes = { file = "maps\new.mask" }
            [layers]
            user = "maps\new.mask"
            [[grass]]
            name = "a\"b\n.png"
            [[grass.variety]]
            name = "tuft"
            user = { file = "a\tb.png" }"#,
    );
    let grass = &scene.world.flora().grass[0];
    assert_eq!(grass.name, "a\"b\n.png");
    assert_eq!(grass.varieties[0].user["file"], "a\tb.png");
}
