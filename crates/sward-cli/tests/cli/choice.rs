//! `--only` and `--skip`.

use std::collections::BTreeSet;

use sward_files::Scene;
use sward_runtime::foliage::Plant;

use crate::support::{Folder, Printed, assert_mentions};

/// The tufts avoid the oaks and the placed well, and the oaks share a lattice with the pines.
const SCENE: &str = r#"
    terrain = { heightmap = "height.png", height_range = [0, 20], component_quads = 31 }
    layers = { lush = "lush.png" }
    foliage_variety = [{ name = "well" }]

    [[grass]]
    name = "meadow"
    layers = ["lush"]
    variety = [
        { name = "tuft", avoid = [{ variety = "oak", radius = 3 }, { variety = "well", radius = 5 }] },
        { name = "daisy, white", density = 0.1 },
    ]
    [[grass]]
    name = "wood"
    variety = [
        { name = "oak", density = 0.02, lattice = "trees" },
        { name = "pine", density = 0.02, lattice = "trees" },
    ]
    [[grass]]
    name = "rock"
    variety = [{ name = "rock", density = 0.01 }, { name = "pebble", density = 0.05 }]
"#;

fn folder() -> Folder {
    let folder = Folder::with_scene(SCENE);
    let mut scene = Scene::load(folder.path("scene.toml")).unwrap();
    let mut world = scene.world.clone();
    world.edit_foliage(|foliage, _| foliage.place("well", Plant::new([20.0, 20.0]))).unwrap();
    scene.save(&world).unwrap();
    folder
}

#[test]
fn the_chosen_varieties_have_exactly_the_plants_of_a_whole_bake() {
    let folder = folder();
    folder.run("bake scene.toml --out whole.csv --grassmap cpu");
    let whole = folder.rows("whole.csv");
    let cases: [(&[&str], &[&str]); 11] = [
        (&["--only", "tuft"], &["tuft"]),
        (&["--only", "pine"], &["pine"]),
        (&["--only", "well"], &["well"]),
        (&["--only", "wood"], &["oak", "pine"]),
        (&["--only", "tuft, oak,", "--only", "well,oak"], &["tuft", "oak", "well"]),
        (&["--only", "daisy, white"], &["daisy, white"]),
        (&["--only", "rock"], &["rock"]),
        (&["--only", "grass:rock"], &["rock", "pebble"]),
        (&["--skip", "wood,grass:rock", "--skip", "well"], &["tuft", "daisy, white"]),
        (&["--only", "wood", "--skip", "oak"], &["pine"]),
        (&["--skip", "oak", "--only", "wood"], &["pine"]),
    ];
    for (flags, varieties) in cases {
        let output = folder.command("bake scene.toml --out part.csv --grassmap cpu").args(flags).output();
        Printed::expect(output.unwrap(), 0);
        let part = folder.rows("part.csv");
        let grown: BTreeSet<&str> = part.iter().map(|row| row.variety.as_str()).collect();
        assert_eq!(grown, varieties.iter().copied().collect(), "{flags:?}");
        assert!(part.iter().eq(whole.iter().filter(|row| grown.contains(row.variety.as_str()))), "{flags:?}");
    }
}

#[test]
fn a_file_lists_every_variety_and_the_report_only_those_grown() {
    let folder = folder();
    let said =
        folder.run("bake scene.toml --only oak --out x.sward --stats stats.json --grassmap cpu").stderr;
    assert!(said.contains("  oak\n") && !said.contains("tuft"), "{said}");
    let counts = &folder.run("info x.sward --json").json()["varieties"];
    assert_eq!(counts["tuft"], 0);
    assert_eq!(*counts, folder.json("stats.json")["varieties"]);
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    let folder = folder();
    for (flags, parts) in [
        ("--only tuft,oka", ["--only", "\"oka\"", "nearest is \"oak\""]),
        ("--skip Medow", ["--skip", "\"Medow\"", "nearest is \"meadow\""]),
        ("--only grass:wod", ["--only", "\"grass:wod\"", "nearest is \"grass:wood\""]),
    ] {
        assert_mentions(&folder.fail(&format!("bake scene.toml --out x.csv {flags}"), 2), &parts);
    }
}

#[test]
fn a_choice_of_nothing_is_refused() {
    let folder = folder();
    for (flags, cause) in [("--only oak --skip wood", "no variety to grow"), ("--only=", "needs the name")] {
        assert_mentions(&folder.fail(&format!("bake scene.toml --out x.csv {flags}"), 2), &[cause]);
    }
}

#[test]
fn a_variety_that_is_left_out_counts_towards_no_limit() {
    let folder = folder();
    let bake = "bake scene.toml --out x.sward --max-instances 1000 --grassmap cpu";
    assert_mentions(&folder.fail(bake, 1), &["would grow", "tuft"]);
    folder.run(&format!("{bake} --skip tuft"));
}
