//! A bake that fails says why, and leaves every file as it was.

use crate::support::{Folder, SCENE, assert_mentions};

const BAKE: &str = "bake scene.toml --out earlier.sward --out new.csv --stats stats.json --grassmap cpu";

fn with_earlier_output(scene: &str) -> Folder {
    let folder = Folder::with_scene(scene);
    folder.write("earlier.sward", "an earlier bake");
    folder
}

#[test]
fn a_bad_scene_is_named_with_its_line_and_cause() {
    let faults = [
        ("\"height.png\"", "\"absent.png\"", "absent.png"),
        ("\"lush.png\"", "\"cut.png\"", "cut.png"),
        ("density = 2.0", "densty = 2.0", "density"),
        ("name = \"oak\"", "name = \"tuft\"", "tuft"),
        ("[\"lush\"]", "[\"lash\"]", "lash"),
        ("density = 2.0", "density = nan", "density"),
        ("density = 2.0", "density = -2.0", "-2"),
        ("density = 2.0", "density = 1e30", "density"),
    ];
    for (good, bad, cause) in faults {
        let folder = with_earlier_output(&SCENE.replace(good, bad));
        let image = folder.read("lush.png");
        folder.write("cut.png", &image[..image.len() / 2]);
        let line = SCENE.lines().position(|line| line.contains(good)).unwrap() + 1;
        assert_mentions(&folder.fail(BAKE, 1), &[&format!("scene.toml:{line}"), cause]);
    }
    assert_mentions(&Folder::new().fail("bake absent.toml --out x.csv", 1), &["absent.toml"]);
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    let folder = Folder::new();
    let faults = [
        ("", "--out"),
        ("--out x.obj", ".sward, .csv"),
        ("--out x.csv --out ./x.csv", "twice"),
        ("--out x.csv --stats x.csv", "twice"),
        ("--out x.csv --region 0,0,10", "four numbers"),
        ("--out x.csv --region 10,0,-10,5", "no area"),
        ("--out x.csv --region 0,0,nan,5", "nan"),
        ("--out x.csv --simd mmx", "scalar"),
        ("--out x.csv --threads 100000", "--threads"),
        ("--out x.csv --max-instances many", "whole number"),
    ];
    for (flags, cause) in faults {
        assert_mentions(&folder.fail(&format!("bake scene.toml {flags}"), 2), &[cause]);
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    for flags in ["--out height.png", "--out ./lush.png", "--out x.csv --stats scene.toml"] {
        assert_mentions(&folder.fail(&format!("bake scene.toml {flags}"), 1), &["the scene reads that file"]);
    }
}

#[test]
fn one_output_that_cannot_be_written_stops_them_all() {
    let message = with_earlier_output(SCENE).fail(&format!("{BAKE} --out absent/x.glb"), 1);
    assert_mentions(&message, &["absent/x.glb", "does not exist"]);
}

#[test]
fn too_many_plants_are_refused_with_the_likely_mistake() {
    let in_wrong_units =
        SCENE.replace("seed = 3\n\n[terrain]", "[terrain]\nspacing = 100").replace("= 2.0", "= 400");
    let message = with_earlier_output(&in_wrong_units).fail(BAKE, 1);
    let advice =
        ["\"tuft\"", "500,000,000", "100 m²", "its 400 is 4 here", "8,000 × 6,000 m", "--max-instances"];
    assert_mentions(&message, &advice);

    let folder = with_earlier_output(SCENE);
    assert_mentions(&folder.fail(&format!("{BAKE} --max-instances 1000"), 1), &["limit is 1,000"]);
    folder.run(&format!("{BAKE} --max-instances 1e4"));
}

#[test]
fn a_format_states_its_ceiling_before_the_bake() {
    let scene = SCENE.replace("[terrain]", "[terrain]\nspacing = 10").replace("= 2.0", "= 600");
    let message = with_earlier_output(&scene).fail(&format!("{BAKE} --out x.glb"), 1);
    assert_mentions(&message, &["x.glb", "4,294,967,295 bytes"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};
    use std::time::Duration;
    use std::{fs, thread};

    use super::*;
    use crate::support::Printed;

    #[test]
    fn a_full_disk_leaves_the_earlier_output_whole() {
        for format in ["sward", "csv", "glb", "usda", "tscn", "png"] {
            let (folder, name) = (Folder::new(), format!("x.{format}"));
            folder.write(&name, "an earlier bake");
            let before = folder.contents();
            let output = Command::new("sh")
                .args(["-c", "ulimit -f 64 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_sward")])
                .args(["bake", "scene.toml", "--grassmap", "cpu", "--out", &name])
                .current_dir(folder.path(""))
                .output();
            assert_mentions(&Printed::expect(output.unwrap(), 1).stderr, &[&format!("cannot write {name}")]);
            assert!(folder.contents() == before, "{format}: {:?}", folder.contents().keys());
        }
    }

    #[test]
    fn an_interrupt_leaves_the_earlier_output_whole() {
        // 240 million plants: far more than can be written before the signal arrives.
        let scene = SCENE.replace("[terrain]", "[terrain]\nspacing = 10").replace("= 2.0", "= 1000");
        for signal in ["INT", "TERM"] {
            let folder = with_earlier_output(&scene);
            let before = folder.contents();
            let mut child = folder.command(BAKE).stderr(Stdio::piped()).spawn().unwrap();
            let under_way = || {
                let mut files = fs::read_dir(folder.path("")).unwrap().flatten();
                files.any(|file| file.metadata().is_ok_and(|file| file.len() > 100_000))
            };
            while !under_way() && child.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_millis(2));
            }
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
            assert_mentions(&Printed::expect(child.wait_with_output().unwrap(), 1).stderr, &["interrupted"]);
            assert!(folder.contents() == before, "{signal}: {:?}", folder.contents().keys());
        }
    }

    #[test]
    fn an_output_has_ordinary_permissions_and_keeps_its_link() {
        let folder = with_earlier_output(SCENE);
        let mode = |name: &str| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        fs::set_permissions(folder.path("earlier.sward"), fs::Permissions::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink("real.csv", folder.path("new.csv")).unwrap();
        folder.run(BAKE);
        assert_eq!([mode("earlier.sward"), mode("stats.json")], [0o640, mode("scene.toml")]);
        assert!(folder.path("new.csv").is_symlink());
        assert!(folder.text("real.csv").starts_with("variety,"));
    }
}
