//! `sward mask`.

use crate::support::*;

/// It has a grass type with a layer's name, and tiles of 62 quads.
fn folder() -> Folder {
    let more = r#"
[paths]
road = { points = [[-40, -10], [40, -10]] }

[masks]
verge = "distance(road, 51) / 51"

[[grass]]
name = "lush"
mask = "(1 - lush) * verge"

[[grass.variety]]
name = "poppy"
"#;
    Folder::with_scene(&format!("{SCENE}{more}"))
}

fn picture(folder: &Folder, name: &str) -> image::GrayImage {
    folder.run(&format!("mask scene.toml {name} --out mask.png"));
    let image::DynamicImage::ImageLuma8(picture) = image::open(folder.path("mask.png")).unwrap() else {
        panic!("not grey")
    };
    picture
}

#[test]
fn it_writes_a_layer_a_named_mask_or_a_grass_types_mask_with_a_pixel_for_each_sample() {
    let folder = folder();
    let lush = picture(&folder, "lush");
    assert_eq!((lush.dimensions(), lush[(3, 9)].0, lush[(77, 9)].0), ((81, 61), [255], [0]));
    assert_eq!(picture(&folder, "meadow"), lush);
    let verge = picture(&folder, "verge");
    assert!(verge.enumerate_pixels().all(|(_, row, pixel)| u32::from(pixel[0]) == 5 * row.abs_diff(20)));
    let grass = picture(&folder, "grass:lush");
    assert_eq!((grass[(3, 9)].0, grass[(77, 9)].0), ([0], [55]));
}

#[test]
fn it_refuses_an_unknown_name_another_format_and_its_own_input() {
    let folder = folder();
    let before = folder.contents();
    assert_mentions(
        &folder.fail("mask scene.toml vrege --out mask.png", 1),
        &["\"vrege\"", "the nearest is \"verge\""],
    );
    assert_mentions(&folder.fail("mask scene.toml poppy --out mask.png", 1), &["its mask is \"grass:lush\""]);
    assert_mentions(&folder.fail("mask scene.toml road --out mask.png", 1), &["that is a path"]);
    assert_mentions(&folder.fail("mask scene.toml verge --out mask.jpg", 2), &[".png"]);
    assert_mentions(&folder.fail("mask scene.toml verge --out lush.png", 1), &["the scene reads that file"]);
    assert!(folder.contents() == before);
}
