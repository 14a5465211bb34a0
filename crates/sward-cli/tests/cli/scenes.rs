//! `sward init`, `sward schema`, and `sward info` on a scene.

use crate::support::{Folder, SCENE, assert_mentions};

#[test]
fn init_writes_a_scene_that_bakes_from_any_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("scenes")).unwrap();
    let printed =
        folder.run("init height.png lush.png --out scenes/first.toml --spacing 0.5 --height-range -5,15");
    assert_mentions(&printed.stderr, &["Wrote scenes/first.toml"]);
    folder.run("bake scenes/first.toml --out plants.csv");
    let rows = folder.rows("plants.csv");
    // Ten for each m² of the painted 39.5 × 60 quads.
    assert!(rows.len().abs_diff(5925) < 100, "{} plants", rows.len());
    assert!(rows.iter().all(|row| row.position[0] <= 20.0 && (0.0..15.0).contains(&row.position[1])));
}

#[test]
fn init_replaces_a_scene_only_when_forced_and_never_an_image() {
    let folder = Folder::new();
    assert_mentions(&folder.fail("init height.png", 1), &["scene.toml exists", "--force"]);
    folder.fail("init height.png lush.png --out lush.png --force", 1);
    assert_mentions(&folder.fail("init heigth.png --force", 1), &["heigth.png", "\"height.png\""]);
    assert_mentions(&folder.fail("init height.png --force --spacing 1e9", 1), &["spacing"]);
    folder.fail("init height.png --force --height-range 5", 2);

    let printed = folder.run("init height.png --out -").stdout;
    assert_eq!(folder.text("scene.toml"), SCENE);
    folder.run("init height.png --force");
    assert_eq!(folder.text("scene.toml"), printed);
}

#[test]
fn info_gives_a_scenes_sizes_heights_coverage_and_plants() {
    let folder = Folder::new();
    let info = folder.run("info scene.toml --json").json();
    let number = |pointer: &str| info.pointer(pointer).unwrap().as_f64().unwrap();
    assert_eq!((number("/samples/0"), number("/size/1"), number("/components")), (81.0, 60.0, 6.0));
    let samples = image::open(folder.path("height.png")).unwrap().into_luma16();
    for (end, sample) in
        [("/height_range/0", samples.iter().min()), ("/height_range/1", samples.iter().max())]
    {
        assert!((number(end) - 20.0 * f64::from(*sample.unwrap()) / 65_535.0).abs() < 1e-9);
    }
    assert!((number("/layers/lush/coverage") - 40.0 / 81.0).abs() < 1e-9);
    assert!((number("/varieties/tuft") / (2.0 * 39.5 * 60.0) - 1.0).abs() < 0.05);
    assert_eq!(number("/expected_bytes"), 32.0 * number("/expected_instances"));
    assert_mentions(
        &folder.run("info scene.toml").stdout,
        &["81 × 61 samples", "49.4%  lush", "16-bit PNG", "oak"],
    );
}

#[test]
fn schema_prints_the_keys_of_a_scene_as_json() {
    let schema = Folder::new().run("schema").json();
    assert_eq!(schema["$schema"], "http://json-schema.org/draft-07/schema#");
    assert_eq!(schema["properties"]["terrain"]["required"][0], "heightmap");
}
