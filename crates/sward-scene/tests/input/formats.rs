//! How images become a terrain.

use std::fs;

use sward_scene::Scene;

use crate::support::*;

const SIZE: [usize; 2] = [WIDTH, HEIGHT];

#[test]
fn one_terrain_gives_the_same_plants_in_every_format() {
    let folder = Folder::new();
    let grow = |source: &str| plants(&folder.load(over(source) + GRASS).world);
    let words = grid(SIZE, |x, y| word(x, y, 0));
    let floats = || words.iter().map(|&word| f32::from(word) / 65535.0);
    folder.write("little.R16", Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())));
    folder.write("big.raw", Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes())));
    folder.write("little.r32", Vec::from_iter(floats().flat_map(f32::to_le_bytes)));
    folder.write("big.r32", Vec::from_iter(floats().flat_map(f32::to_be_bytes)));
    folder.write("bytes.r8", grid(SIZE, |x, y| byte(x, y, 0)));
    let deep = grow("'height.png'");
    for (name, order) in
        [("little.R16", "little"), ("big.raw", "big"), ("little.r32", "little"), ("big.r32", "BIG")]
    {
        assert!(
            grow(&format!("{{ file = '{name}', size = [37, 21], byte_order = '{order}' }}")) == deep,
            "{name}"
        );
    }
    let shallow = grow("{ file = 'bytes.r8', size = [37, 21] }");
    assert!(shallow != deep);
    let mut compared = 0;
    for entry in fs::read_dir(image_fixture("images")).unwrap().map(Result::unwrap) {
        let expected = match entry.file_name().to_str().unwrap().split('-').next() {
            Some("16") => &deep,
            Some("8") => &shallow,
            _ => continue,
        };
        assert!(grow(&quoted(&entry.path())) == *expected, "{entry:?}");
        compared += 1;
    }
    assert_eq!(compared, 34);

    // With limits of whole metres, a .hgt can hold the very same steps.
    let signed = words.iter().flat_map(|&word| ((i32::from(word) - 32768) as i16).to_be_bytes());
    folder.write("tile.hgt", Vec::from_iter(signed));
    let hgt =
        "[terrain]\nheightmap = { file = 'tile.hgt', size = [37, 21] }\nheight_limits = [-32768, 32767]\n";
    let png = "[terrain]\nheightmap = 'height.png'\nheight_range = [-32768, 32767]\n";
    assert!(
        plants(&folder.load(hgt.to_owned() + GRASS).world)
            == plants(&folder.load(png.to_owned() + GRASS).world)
    );
}

#[test]
fn geotiffs_hold_metres_and_their_no_data_is_holes() {
    for name in ["utm-sparse", "utm-scaled", "degrees", "feet"] {
        let file = quoted(&image_fixture(&format!("images/geo-{name}.tif")));
        let scene = Folder::new().load(format!("[terrain]\nheightmap = {file}"));
        assert_eq!(holes(&scene), grid([36, 20], |x, y| x < 16 && y < 16), "{name}");
        for [x, z] in [[17.0, 0.0], [36.0, 20.0], [1.0, 18.0]] {
            let metres = scene.world.terrain().height_at(x, z).unwrap();
            assert!((metres - (10.0 * x + 3.0 * z - 100.0)).abs() < 0.01, "{name}: {metres}");
        }
        // The data runs from -52 to 320.
        let [low, high] = scene.world.terrain().layout().settings().height_range;
        assert!((low + 145.0).abs() < 1e-3 && (high - 413.0).abs() < 1e-3, "{name}: {low} to {high}");
        assert_mentions(&scene.notes.concat(), "`spacing` is left at 1");
    }
}

#[test]
fn what_an_exr_data_window_leaves_out_is_no_data() {
    let file = quoted(&image_fixture("images/cropped.exr"));
    let scene =
        Folder::new().load(format!("{}[layers]\nit = {{ file = {file}, invert = true }}", over(&file)));
    assert_eq!(holes(&scene), grid([36, 20], |x, _| x < 4));
    assert_eq!(heights(&scene)[4], word(4, 0, 0));
    assert_eq!(layer(&scene, "it")[3..5], [0, 239]);
}

#[test]
fn flip_range_and_invert_apply_before_rounding() {
    let scene = Folder::new().load(
        over("{ file = 'height.png', flip = 'rows' }")
            + "[layers]
            columns = { file = 'splat.png', channel = 2, flip = 'Columns' }
            both = { file = 'splat.png', channel = 'b', flip = 'both', invert = true }
            fine = { file = 'height.png', range = [0.0, 0.1] }",
    );
    assert_eq!(heights(&scene), grid(SIZE, |x, y| word(x, 20 - y, 0)));
    assert_eq!(layer(&scene, "columns"), grid(SIZE, |x, y| byte(36 - x, y, 1)));
    assert_eq!(layer(&scene, "both"), grid(SIZE, |x, y| 255 - byte(36 - x, 20 - y, 2)));
    assert_eq!(layer(&scene, "fine"), grid(SIZE, |x, y| (f64::from(word(x, y, 0)) / 25.7).round() as u8));
}

#[test]
fn layers_of_any_size_span_the_terrain_from_edge_to_edge() {
    let folder = Folder::new();
    for (size, detail) in [([2, 2], 1), ([10, 7], 1), ([74, 42], 2), ([200, 150], 4), ([700, 400], 4)] {
        let ramp = |x, y, size: [usize; 2]| {
            200.0 * x as f64 / (size[0] - 1) as f64 + 55.0 * y as f64 / (size[1] - 1) as f64
        };
        folder.png8("ramp.png", size, |x, y| ramp(x, y, size).round() as u8);
        let scene = folder.load(format!("{TERRAIN}component_quads = 7\n[layers]\nramp = 'ramp.png'"));
        assert_eq!(scene.world.terrain().layout().settings().detail as usize, detail);
        scene.world.terrain().validate().unwrap();
        let fine = [36 * detail + 1, 20 * detail + 1];
        for (weight, expected) in layer(&scene, "ramp").into_iter().zip(grid(fine, |x, y| ramp(x, y, fine))) {
            assert!((f64::from(weight) - expected).abs() < 1.2, "{size:?}: {weight} for {expected}");
        }
    }
}

#[test]
fn a_much_finer_layer_is_averaged_and_not_skipped_through() {
    let folder = Folder::new();
    folder.png8("stripes.png", [289, 161], |x, _| if x % 2 == 0 { 255 } else { 0 });
    let scene = folder.load(format!("{TERRAIN}detail = 1\n[layers]\nstripes = 'stripes.png'"));
    assert!(layer(&scene, "stripes").iter().all(|weight| (120..=145).contains(weight)));
}

#[test]
fn a_hole_mask_cuts_at_half() {
    let folder = Folder::new();
    folder.png8("holes.png", SIZE, |x, y| if [x, y] == [14, 14] { 128 } else { 127 });
    let scene = folder.load(format!("{TERRAIN}component_quads = 7\nholes = {{ file = 'holes.png' }}"));
    assert_eq!(holes(&scene), grid([36, 20], |x, y| (13..15).contains(&x) && (13..15).contains(&y)));
}

#[test]
fn doubtful_images_get_a_note_and_ordinary_ones_none() {
    let folder = Folder::new();
    let notes = |text: String| folder.load(text).notes.join("\n");
    assert_eq!(notes(format!("{TERRAIN}[layers]\na = {{ file = 'splat.png', channel = 'a' }}\n{GRASS}")), "");
    assert_mentions(&notes(over("{ file = 'splat.png', channel = 'r' }")), "0.031 m makes 1.8° of slope");
    assert_mentions(&notes(over("'splat.png'")), "not grey");
    assert_mentions(&notes(format!("{TERRAIN}height_limits = [1, 2]")), "clamped");
    folder.write("metres.r32", bytemuck::cast_slice(&grid([4, 4], |x, _| x as f32 * 100.0)));
    assert_mentions(&notes(over("'metres.r32'")), "if it holds metres");
    assert_mentions(&notes(format!("{TERRAIN}[layers]\nit = 'metres.r32'")), "from 0 to 300");
    let white = image::RgbaImage::from_fn(37, 21, |x, _| [255, 255, 255, x as u8].into());
    white.save(folder.path("white.png")).unwrap();
    assert_mentions(&notes(format!("{TERRAIN}[layers]\nit = 'white.png'")), "channel = \"a\"");
}

#[test]
fn the_stated_side_and_layer_count_load() {
    let folder = Folder::new();
    folder.png16("long.png", [16_385, 2], |x, _| x as u16);
    let layers: String = (0..64).map(|index| format!("l{index} = 'long.png'\n")).collect();
    let scene: Scene = folder.load(format!("{}[layers]\n{layers}", over("'long.png'")));
    assert_eq!((heights(&scene)[16_384], layer(&scene, "l63")[16_384]), (16_384, 64));
}

#[test]
fn a_tile_set_takes_its_order_from_the_scene_and_lists_every_file() {
    let folder = Folder::new();
    for row in 0..2 {
        folder.png16(&format!("h_x0_y{}.png", 1 - row), [9; 2], |x, y| word(x, 8 * row + y, 0));
    }
    let scene =
        folder.load(over("{ file = 'h_x{x}_y{y}.png', tile_order = 'bottom_up', shared_edges = true }"));
    assert_eq!(heights(&scene), grid([9, 17], |x, y| word(x, y, 0)));
    assert_eq!((scene.files().len(), scene.notes.len()), (3, 0));
}
