//! The outputs of one command change together, with the textures beside them, or not at all.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Folder, SCENE, assert_mentions};

/// The oak is a triangle, drawn once with each of so many textures. The first is in the file `first`.
fn with_textures(first: &str, count: u8) -> Folder {
    let folder = Folder::with_scene(&SCENE.replace("builtin:tree", "oak.gltf"));
    let name = |index: u8| if index == 0 { first.into() } else { format!("leaf{index}.png") };
    for index in 0..count {
        RgbaImage::from_pixel(2, 2, Rgba([index, 200, 30, 255])).save(folder.path(&name(index))).unwrap();
    }
    let positions_and_uvs: [f32; 15] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 1.];
    folder.write("oak.bin", bytemuck::cast_slice(&positions_and_uvs));
    let each = |item: &dyn Fn(u8) -> serde_json::Value| (0..count).map(item).collect::<Vec<_>>();
    let primitive = |index| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": index });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": each(&primitive) }],
        "materials": each(&|index| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } })),
        "textures": each(&|index| json!({ "source": index })),
        "images": each(&|index| json!({ "uri": name(index) })),
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{ "byteLength": 60, "uri": "oak.bin" }],
    });
    folder.write("oak.gltf", gltf.to_string());
    folder
}

#[test]
fn a_name_that_cannot_work_is_refused_before_the_bake() {
    let folder = Folder::new();
    folder.write("first.csv", "an earlier bake");
    std::fs::create_dir(folder.path("folder.glb")).unwrap();
    let long = format!("{}.glb", "z".repeat(300));
    for name in ["z.glb/", "z.glb/.", "folder.glb", "first.csv/z.glb", &long] {
        // A wrong back end would be the error if the bake began.
        let mut command = folder.command(&format!("bake scene.toml -o first.csv -o {name} --grassmap gpu"));
        let before = folder.contents();
        let output = command.env("WGPU_BACKEND", "noop").output().unwrap();
        assert_mentions(
            &crate::support::Printed::expect(output, 1).stderr,
            &[&format!("cannot write {name}")],
        );
        assert!(folder.contents() == before, "{name}");
    }
    assert_mentions(&folder.fail("init height.png --out new.toml/", 1), &["cannot write new.toml/"]);
}

#[test]
fn init_never_replaces_a_tile() {
    let folder = Folder::new();
    folder.write("h_x0_y0.png", folder.read("height.png"));
    let message = folder.fail("init h_x{x}_y{y}.png --out h_x0_y0.png --force", 1);
    assert_mentions(&message, &["the scene reads that file"]);
}

#[test]
fn textures_are_written_beside_a_usda() {
    let folder = with_textures("leaf.png", 1);
    std::fs::create_dir(folder.path("out")).unwrap();
    let said = folder.run("bake scene.toml --out out/plants.usda --grassmap cpu").stderr;
    assert_mentions(&said, &["plants.texture-1.png"]);
    let pixels = |name| image::open(folder.path(name)).unwrap().into_rgba8();
    assert_eq!(pixels("out/plants.texture-1.png"), pixels("leaf.png"));
}

#[test]
fn a_texture_replaces_neither_an_input_nor_another_output() {
    let folder = with_textures("plants.texture-1.png", 1);
    let message = folder.fail("bake scene.toml --out plants.usda", 1);
    assert_mentions(&message, &["plants.texture-1.png", "the scene reads that file"]);
    let message = folder.fail("bake scene.toml --out x.usda --out x.texture-1.png", 1);
    assert_mentions(&message, &["x.texture-1.png", "another output"]);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File};
    use std::io::{self, Read};
    use std::os::unix::fs::symlink;
    use std::process::{Child, Command, Stdio};
    use std::thread;
    use std::time::Duration;

    use super::*;
    use crate::support::Printed;

    fn make_pipe(folder: &Folder, name: &str) {
        assert!(Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
    }

    fn start(folder: &Folder, line: &str) -> Child {
        folder.command(line).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Waits for something that must come, and ends the child if it never does.
    fn wait_until(child: &mut Child, mut has_come: impl FnMut(&mut Child) -> bool) {
        for _ in 0..12_000 {
            if has_come(child) {
                return;
            }
            thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        panic!("the program hangs");
    }

    /// Does what Ctrl-C does, and waits for the end.
    fn interrupt(child: &mut Child) {
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        wait_until(child, |child| child.try_wait().unwrap().is_some());
    }

    #[test]
    fn a_late_failure_takes_back_every_output_and_texture() {
        let folder = with_textures("leaf.png", 1);
        folder.write("x.sward", "an earlier bake");
        folder.write("x.texture-1.png", "an earlier texture");
        make_pipe(&folder, "pipe.csv");
        let before = folder.contents();
        let child =
            start(&folder, "bake scene.toml -o x.sward -o x.usda -o pipe.csv -o last.glb --grassmap cpu");
        // The rows overfill the pipe, so the bake cannot end before they are read.
        let mut pipe = File::open(folder.path("pipe.csv")).unwrap();
        fs::create_dir(folder.path("last.glb")).unwrap();
        io::copy(&mut pipe, &mut io::sink()).unwrap();
        let message = Printed::expect(child.wait_with_output().unwrap(), 1).stderr;
        assert_mentions(&message, &["cannot write last.glb: it is a folder"]);
        fs::remove_dir(folder.path("last.glb")).unwrap();
        assert!(folder.contents() == before, "{:?}", folder.contents().keys());
    }

    #[test]
    fn a_dangling_link_does_not_hide_that_a_file_is_named_twice() {
        let folder = Folder::new();
        symlink("real.csv", folder.path("link.glb")).unwrap();
        symlink("link.glb", folder.path("far.sward")).unwrap();
        symlink(".", folder.path("here")).unwrap();
        for flags in
            ["-o real.csv -o link.glb", "-o far.sward -o link.glb", "-o here/link.glb --stats real.csv"]
        {
            assert_mentions(&folder.fail(&format!("bake scene.toml {flags}"), 2), &["twice"]);
        }
    }

    #[test]
    fn an_interrupt_ends_the_wait_for_a_pipes_reader() {
        let folder = Folder::new();
        make_pipe(&folder, "pipe.csv");
        let before = folder.contents();
        let mut child = start(&folder, "bake scene.toml -o pipe.csv -o x.sward");
        let is_temporary =
            |file: fs::DirEntry| file.path().is_file() && file.path().extension().unwrap() == "tmp";
        wait_until(&mut child, |_| fs::read_dir(folder.path("")).unwrap().flatten().any(is_temporary));
        // The pipe is opened next.
        thread::sleep(Duration::from_millis(100));
        interrupt(&mut child);
        assert_mentions(&Printed::expect(child.wait_with_output().unwrap(), 1).stderr, &["interrupted"]);
        assert!(folder.contents() == before, "{:?}", folder.contents().keys());
    }

    #[test]
    fn an_interrupt_after_the_outputs_have_changed_is_no_failure() {
        // The report of so long a name overfills the pipe, so the program waits there.
        let folder = Folder::with_scene(&SCENE.replace("\"oak\"", &format!("{:?}", "oak".repeat(400_000))));
        let mut child = start(&folder, "bake scene.toml -o x.sward --grassmap cpu");
        wait_until(&mut child, |_| folder.path("x.sward").exists());
        interrupt(&mut child);
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }

    #[test]
    fn a_usda_in_a_pipe_stands_alone_and_says_so() {
        let folder = with_textures("leaf.png", 1);
        make_pipe(&folder, "pipe.usda");
        let before = folder.contents();
        let child = start(&folder, "bake scene.toml -o pipe.usda --grassmap cpu");
        let mut usda = String::new();
        File::open(folder.path("pipe.usda")).unwrap().read_to_string(&mut usda).unwrap();
        assert_mentions(
            &Printed::expect(child.wait_with_output().unwrap(), 0).stderr,
            &["note: pipe.usda", "textures"],
        );
        assert!(usda.starts_with("#usda") && !usda.contains(".png"));
        assert!(folder.contents() == before, "{:?}", folder.contents().keys());
    }

    #[test]
    fn textures_go_where_a_link_leads() {
        let folder = with_textures("leaf.png", 1);
        fs::create_dir(folder.path("assets")).unwrap();
        symlink("assets/real.usda", folder.path("link.usda")).unwrap();
        folder.run("bake scene.toml -o link.usda --grassmap cpu");
        assert!(folder.path("assets/real.texture-1.png").is_file());
    }

    #[test]
    fn there_may_be_more_textures_than_open_files() {
        let folder = with_textures("leaf.png", 40);
        let output = Command::new("sh")
            .args(["-c", "ulimit -n 24 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_sward")])
            .args(["bake", "scene.toml", "--grassmap", "cpu", "--out", "x.usda"])
            .current_dir(folder.path(""))
            .output();
        Printed::expect(output.unwrap(), 0);
        assert!(folder.path("x.texture-40.png").is_file());
    }

    #[test]
    fn standard_output_adds_to_a_log_and_does_not_replace_it() {
        let folder = Folder::new();
        folder.write("log", "earlier lines\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        let mut command = folder.command("bake scene.toml -o x.sward --stats /dev/stdout --grassmap cpu");
        Printed::expect(command.stdout(log).output().unwrap(), 0);
        assert!(folder.text("log").starts_with("earlier lines\n{"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn init_writes_no_scene_if_it_cannot_also_print_it() {
        let folder = Folder::new();
        let full = File::options().write(true).open("/dev/full").unwrap();
        Printed::expect(folder.command("init height.png --force").stdout(full).output().unwrap(), 1);
        assert_eq!(folder.text("scene.toml"), SCENE);
    }
}
