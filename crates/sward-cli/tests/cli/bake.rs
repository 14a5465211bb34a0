//! What `sward bake` grows, whatever it is run on.

use std::collections::BTreeMap;

use sward_runtime::grassmap::{Adapters, Gpu};
use sward_runtime::scatter::Simd;

use crate::support::{Folder, Printed, SCENE, assert_mentions, real_data, skip};

#[test]
fn the_bytes_are_the_same_for_every_back_end_thread_count_and_simd_level() {
    let Some(scene) = real_data("stride/scene.toml") else { return };
    let folder = Folder::new();
    let bake = |flags: &str| {
        let mut command = folder.command(&format!("bake --out x.sward --stats stats.json {flags}"));
        Printed::expect(command.arg(&scene).output().unwrap(), 0);
        (folder.read("x.sward"), folder.json("stats.json"))
    };
    let (expected, stats) = bake("--grassmap cpu --threads 1");
    assert!(stats["instances"].as_u64().unwrap() > 1_000_000);
    assert_eq!((&stats["grassmap"], &stats["threads"]), (&"cpu".into(), &1.into()));

    for level in Simd::available() {
        let (bytes, stats) = bake(&format!("--grassmap cpu --threads 4 --simd {}", level.name()));
        assert_eq!((&stats["simd"], &stats["threads"]), (&level.name().into(), &4.into()));
        assert!(bytes == expected, "{} on four threads differs", level.name());
    }
    if let Err(error) = Gpu::request(Adapters::Any) {
        return skip(&error.to_string());
    }
    let (bytes, stats) = bake("--grassmap gpu");
    assert_eq!(stats["grassmap"], "gpu");
    assert!(bytes == expected, "the GPU differs");
}

#[test]
fn a_region_has_the_same_bytes_on_either_back_end() {
    if let Err(error) = Gpu::request(Adapters::Any) {
        return skip(&error.to_string());
    }
    let avoiding = SCENE.replace("lod = [20.0]", "avoid = { variety = \"oak\", radius = 2.5 }");
    for scene in [SCENE, &avoiding] {
        let folder = Folder::with_scene(scene);
        // The first lies inside one component, and the second cuts through several.
        for region in ["-30,-20,-20,-10", "-23.37,-11,20.5,17"] {
            let [cpu, gpu] = ["cpu", "gpu"].map(|back_end| {
                folder.run(&format!("bake scene.toml --out x.sward --region {region} --grassmap {back_end}"));
                folder.read("x.sward")
            });
            assert!(cpu == gpu, "{region}");
        }
    }
}

#[test]
fn the_real_scenes_bake() {
    // From each scene's area, density and mean weight; the spruce's rules only bound its count.
    let scenes = [
        ("stride", "shrub", 511.0 * 511.0 * 0.2 * 40.41 / 255.0, 0.95..1.05),
        ("gameplay", "bush", 1e8 * 0.005 * 232.74 / 255.0, 0.99..1.01),
        ("srtm", "spruce", 1200.0 * 66.0 * 1200.0 * 93.0 * 0.0002, 0.05..0.5),
    ];
    for (name, variety, full, share) in scenes {
        let Some(scene) = real_data(&format!("{name}/scene.toml")) else { return };
        let folder = Folder::new();
        Printed::expect(folder.command("bake --out x.sward --grassmap cpu").arg(scene).output().unwrap(), 0);
        let count = folder.run("info x.sward --json").json()["varieties"][variety].as_f64().unwrap();
        assert!(share.contains(&(count / full)), "{name} grew {count} of {full}");
    }
}

#[test]
fn with_no_scene_it_bakes_the_built_in_one_and_says_what_it_made() {
    let folder = Folder::new();
    let mut command = folder.command("bake --out meadow.SWARD --region 100,100,150,150");
    let printed = Printed::expect(command.env_remove("XDG_RUNTIME_DIR").output().unwrap(), 0);
    assert!(printed.stderr.starts_with("Grew"), "{}", printed.stderr);
    let count = folder.run("info meadow.SWARD --json").json()["instances"].as_u64().unwrap();
    assert!(count > 0);
    assert_mentions(
        &printed.stderr,
        &[&format!("Grew {} plants", indicatif::HumanCount(count)), "Wrote meadow.SWARD"],
    );
    assert!(printed.stdout.is_empty());
    assert!(!printed.stderr.contains(['\r', '\x1b']), "a progress bar went to a pipe");
}

#[test]
fn the_bytes_do_not_depend_on_the_paths() {
    let [first, second] = [Folder::new(), Folder::new()];
    second.write("other.toml", SCENE);
    for format in ["sward", "csv", "glb", "usda", "tscn"] {
        first.run(&format!("bake scene.toml --out a.{format} --grassmap cpu --threads 1"));
        second.run(&format!("bake other.toml --out b.{format} --grassmap cpu --threads 3"));
    }
    for format in ["sward", "csv", "glb", "tscn"] {
        assert!(first.read(&format!("a.{format}")) == second.read(&format!("b.{format}")), "{format}");
    }
    // A .usda names the textures beside it, which are named after it.
    assert!(first.text("a.usda").replace("@./a.texture-", "@./b.texture-") == second.text("b.usda"));
    assert!(first.read("a.texture-1.png") == second.read("b.texture-1.png"));
}

#[test]
fn regions_that_tile_the_terrain_give_exactly_the_whole_bake() {
    let avoiding = SCENE.replace("lod = [20.0]", "avoid = { variety = \"oak\", radius = 2.5 }");
    let folder = Folder::with_scene(&avoiding);
    folder.run("bake scene.toml --out whole.csv --grassmap cpu");
    let by_name = |name: &str| folder.rows(name).into_iter().map(|row| ((row.variety.clone(), row.id), row));
    let whole: BTreeMap<_, _> = by_name("whole.csv").collect();
    assert_eq!(whole.len(), folder.rows("whole.csv").len(), "ids repeat");
    assert!(whole.len() > 3000);

    // One cut runs along a component's border, and the others through cells.
    let mut parts = BTreeMap::new();
    for [x0, x1] in [[-40.0, -23.37], [-23.37, -9.0], [-9.0, 1000.0]] {
        for [z0, z1] in [[-500.0, 0.123], [0.123, 30.0]] {
            folder
                .run(&format!("bake scene.toml --out part.csv --grassmap cpu --region {x0},{z0},{x1},{z1}"));
            for (name, row) in by_name("part.csv") {
                let [x, _, z] = row.position;
                assert!((x0..=x1).contains(&x) && (z0..=z1).contains(&z), "{row:?} is outside its region");
                assert_eq!(parts.insert(name, row), None, "a plant grew in two regions");
            }
        }
    }
    assert!(parts == whole, "{} plants in the parts, {} in the whole", parts.len(), whole.len());
}

#[test]
fn stats_agree_with_the_outputs() {
    let folder = Folder::new();
    folder.run("bake scene.toml -o x.sward -o x.csv --stats stats.json --simd scalar --grassmap cpu");
    let (stats, info) = (folder.json("stats.json"), folder.run("info x.sward --json").json());
    assert_eq!(stats["instances"], folder.rows("x.csv").len());
    for key in ["instances", "batches", "varieties"] {
        assert_eq!(stats[key], info[key], "{key}");
    }
    assert_eq!(stats["simd"], "scalar");
    for stage in ["load", "grassmap", "scatter", "tree", "write", "total"] {
        assert!(stats["seconds"][stage].as_f64().unwrap() > 0.0, "{stage}");
    }
}

#[test]
fn a_closed_reader_is_no_panic() {
    let folder = Folder::new();
    for line in ["bake scene.toml --out x.sward --grassmap cpu", "info x.sward", "info x.sward --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            folder.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}
