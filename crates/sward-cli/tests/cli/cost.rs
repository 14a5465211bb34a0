//! `sward info --cost`. Its counts are checked against a bake and a runtime, and its times only against each other.

use image::{ImageBuffer, Luma};
use serde_json::Value;
use sward_files::Scene;
use sward_runtime::foliage::Plant;
use sward_runtime::{Batch, Runtime, RuntimeSettings, Threads};

use crate::support::{Folder, assert_mentions};

const SCENE: &str = r#"
    terrain = { heightmap = "height.png", height_range = [0, 20], component_quads = 15 }
    layers = { west = "west.png", bed = "bed.png" }
    foliage_variety = [{ name = "post", cull = [30, 40] }, { name = "unused" }]

    [[grass]]
    name = "meadow"
    layers = ["west"]
    variety = [
        { name = "tuft", density = 2, cull = [40, 50] },
        { name = "fern", density = 0.5, cull = [60, 70], avoid = { variety = "oak", radius = 5 } },
    ]
    [[grass]]
    name = "garden"
    layers = ["bed"]
    variety = [{ name = "rose", density = 10 }]
    [[grass]]
    name = "wood"
    variety = [
        { name = "oak", density = 0.01, cull = "never" },
        { name = "absent", altitude = { min = 10 } },
    ]
"#;

/// 600 m square, with a meadow in the west, a small bed of roses and a fence of posts.
fn folder() -> Folder {
    let folder = Folder::with_scene(SCENE);
    let save = |name, is_full: fn(u32, u32) -> bool| {
        let pixel = |x, z| Luma([if is_full(x, z) { 255_u8 } else { 0 }]);
        ImageBuffer::from_fn(601, 601, pixel).save(folder.path(name)).unwrap();
    };
    save("height.png", |_, _| false);
    save("west.png", |x, _| x < 300);
    save("bed.png", |x, z| (500..520).contains(&x) && (70..90).contains(&z));
    let mut scene = Scene::load(folder.path("scene.toml")).unwrap();
    let mut world = scene.world.clone();
    for metres in 0..600 {
        let post = Plant::new([f64::from(metres) + 0.5, 307.0]);
        world.edit_foliage(|foliage, _| foliage.place("post", post)).unwrap();
    }
    scene.save(&world).unwrap();
    folder
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_counts_are_within_a_fifth_of_a_bakes_and_a_runtimes() {
    let folder = folder();
    let costs = &folder.run("info scene.toml --cost --json").json()["cost"];
    folder.run("bake scene.toml --out x.sward --stats stats.json --grassmap cpu");
    let world = Scene::load(folder.path("scene.toml")).unwrap().world;
    for name in ["tuft", "fern", "rose", "oak", "post"] {
        let cost = &costs[name];
        let [x, z] = [0, 1].map(|axis| number(&cost["viewer"][axis]));
        let mut runtime = Runtime::new(world.clone(), RuntimeSettings::with_threads(Threads::None)).unwrap();
        runtime.flush(&[[x, 0.0, z]]).unwrap().for_each(drop);
        let live: Vec<&Batch> = runtime.batches().filter(|batch| batch.variety().name == name).collect();
        let cull = live[0].variety().cull.map_or(f64::INFINITY, |[_, end]| end.into());
        let positions =
            || live.iter().flat_map(|batch| batch.instances().iter().map(|plant| batch.position(plant)));

        let truths = [
            ("plants", folder.json("stats.json")["varieties"][name].as_u64().unwrap() as usize),
            ("plants_in_sight", positions().filter(|at| (at[0] - x).hypot(at[2] - z) <= cull).count()),
            ("live_plants", positions().count()),
            ("live_batches", live.len()),
            ("live_bytes", live.iter().map(|batch| batch.bytes()).sum()),
        ];
        for (key, truth) in truths {
            // A batch more or less is within any estimate's error.
            let error = (number(&cost[key]) - truth as f64).abs();
            assert!(error <= (0.2 * truth as f64).max(1.0), "{name}: {key} is {} for {truth}", cost[key]);
        }
    }
}

#[test]
fn the_times_agree_with_each_other() {
    let costs = &folder().run("info scene.toml --cost --json").json()["cost"];
    let rows = || costs.as_object().unwrap().values();
    let total: f64 = rows().map(|row| number(&row["seconds"])).sum();
    for row in rows().filter(|row| row["plants"] != 0) {
        let seconds = number(&row["seconds"]);
        let is_the_same = |other: f64| (other / seconds - 1.0).abs() < 1e-9;
        assert!(is_the_same(number(&row["share"]) * total), "{row}");
        assert!(is_the_same(number(&row["ns_per_plant"]) * number(&row["plants"]) / 1e9), "{row}");
        assert!(is_the_same(number(&row["ms_per_km2"]) * 0.36 / 1e3), "{row}");
    }
    // All of a variety that is never culled is live.
    assert!((number(&costs["oak"]["live_ms"]) / 1e3 / number(&costs["oak"]["seconds"]) - 1.0).abs() < 1e-9);

    // Finding that nothing grows takes time too.
    assert!(number(&costs["absent"]["seconds"]) > 0.0);
    for name in ["absent", "unused"] {
        assert_eq!(costs[name]["live_bytes"], 0, "{name}");
        assert!(costs[name]["ns_per_plant"].is_null() && costs[name]["viewer"].is_null(), "{name}");
    }
}

#[test]
fn the_table_has_a_row_for_each_variety_with_the_dearest_first() {
    let printed = Folder::new().run("info scene.toml --cost").stdout;
    let rows: Vec<&str> = printed.lines().skip_while(|line| !line.contains("ns/plant")).skip(1).collect();
    let [first, second, all] = rows[..] else { panic!("{printed}") };
    let share = |row: &str| row.split_once('%').unwrap().0.trim().parse::<f64>().unwrap();
    assert!(share(first) >= share(second) && share(all) == 100.0, "{printed}");
    assert_mentions(&rows.join("\n"), &["  tuft\n", "  oak\n"]);
}

#[test]
fn only_a_scene_has_a_cost_and_only_when_it_is_asked_for() {
    let folder = Folder::new();
    assert!(folder.run("info scene.toml --json").json().get("cost").is_none());
    folder.run("bake scene.toml --out x.sward --grassmap cpu");
    assert_mentions(&folder.fail("info x.sward --cost", 2), &["--cost needs a scene"]);
    folder.write("bare.toml", "terrain = { heightmap = 'height.png', height_range = [0, 20] }");
    assert_eq!(folder.run("info bare.toml --cost --json").json()["cost"], serde_json::json!({}));
}
