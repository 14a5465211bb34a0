//! The plants that `sward info` expects, where they cover little of the ground.

use std::path::Path;

use image::{ImageBuffer, Luma};

use crate::support::{Folder, Printed};

/// Checks every variety's estimate against a bake.
#[track_caller]
fn assert_within_a_fifth(folder: &Folder, scene: &Path) {
    let run = |line| Printed::expect(folder.command(line).arg(scene).output().unwrap(), 0);
    let info = run("info --json").json();
    run("bake --out x.sward --stats stats.json --grassmap cpu");
    for (variety, count) in folder.json("stats.json")["varieties"].as_object().unwrap() {
        let [count, expected] = [count, &info["varieties"][variety]].map(|plants| plants.as_f64().unwrap());
        assert!((expected / count - 1.0).abs() < 0.2, "{variety}: {expected} for {count}");
    }
}

#[test]
fn an_orchard_in_a_wide_land_is_found() {
    let folder = Folder::new();
    let scene = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/small-plot/scene.toml");
    assert_within_a_fifth(&folder, &scene);
    assert_eq!(folder.json("stats.json")["instances"], 167);
}

#[test]
fn a_small_plot_is_found_whichever_rule_makes_it() {
    const SCENE: &str = r#"
        terrain = { heightmap = "height.png", height_range = [0, 20] }
        layers = { bed = "bed.png", path = "path.png" }
        [[grass]]
        name = "bed"
        layers = ["bed"]
        variety = [{ name = "dense", density = 300 }, { name = "sparse", density = 0.2 }]
        [[grass]]
        name = "path"
        layers = ["path"]
        variety = [{ name = "verge", density = 5 }]
        [[grass]]
        name = "anywhere"
        variety = [
            { name = "summit", density = 2, altitude = { min = 10 } },
            { name = "cliff", density = 2, slope = { min = 45 } },
        ]
    "#;
    // The smaller terrain is sampled whole, and the larger in patches.
    for side in [500, 800] {
        let folder = Folder::with_scene(SCENE);
        let save = |name, is_full: fn(u32, u32) -> bool| {
            let pixel = |x, z| Luma([if is_full(x, z) { 255_u8 } else { 0 }]);
            ImageBuffer::from_fn(side, side, pixel).save(folder.path(name)).unwrap();
        };
        save("height.png", |x, z| (200..215).contains(&x) && (310..325).contains(&z));
        save("bed.png", |x, z| (401..409).contains(&x) && (33..41).contains(&z));
        save("path.png", |_, z| z == 77);
        assert_within_a_fifth(&folder, &folder.path("scene.toml"));
    }
}

#[test]
fn a_sparse_variety_is_counted_exactly_out_to_the_rim_of_its_paint() {
    const SCENE: &str = r#"
        layers = { dots = "dots.png", line = "line.png", west = "west.png" }
        grass = [
            { name = "one", layers = ["dots"], variety = [{ name = "one", density = 3 }] },
            { name = "sum", layers = ["dots", "line"], variety = [{ name = "sum", density = 3 }] },
            { name = "product", layers = ["west"], times = ["dots"], variety = [{ name = "product", density = 3 }] },
            { name = "factor", times = ["line"], variety = [{ name = "factor", density = 3 }] },
        ]
        [terrain]
        heightmap = "flat.png"
        height_range = [0, 20]
        component_quads = 15
    "#;
    for detail in [1, 2, 4] {
        let folder = Folder::with_scene(&format!("{SCENE}detail = {detail}"));
        ImageBuffer::from_pixel(301, 301, Luma([0_u16])).save(folder.path("flat.png")).unwrap();
        let save = |name, is_full: fn(u32, u32) -> bool| {
            let pixel = |x, z| Luma([if is_full(x, z) { 255_u8 } else { 0 }]);
            ImageBuffer::from_fn(300 * detail + 1, 300 * detail + 1, pixel).save(folder.path(name)).unwrap();
        };
        save("dots.png", |x, z| x % 61 == 0 && z % 59 == 0);
        save("line.png", |x, z| z == 120 && x < 100);
        save("west.png", |x, _| x < 200);
        folder.run("bake scene.toml --out x.sward --stats stats.json --grassmap cpu");
        let grown = &folder.json("stats.json")["varieties"];
        assert!(grown.as_object().unwrap().values().all(|count| *count != 0), "{grown}");
        assert_eq!(folder.run("info scene.toml --json").json()["varieties"], *grown, "at detail {detail}");
    }
}
