//! The dependency table of the architecture holds.

use std::collections::BTreeSet;
use std::process::Command;

/// Each library, and the crates of ours that it may name. The program, `cli`, may name any.
const TABLE: [(&str, &[&str]); 16] = [
    ("terrain", &[]),
    ("grassmap", &["terrain"]),
    ("scatter", &[]),
    ("hism", &[]),
    ("foliage", &["terrain", "scatter"]),
    ("runtime", &["terrain", "grassmap", "scatter", "hism", "foliage"]),
    ("mesh", &["hism"]),
    ("baked", &["scatter", "hism"]),
    ("raster", &[]),
    ("gltf", &["mesh"]),
    ("scene", &["runtime", "mesh", "raster", "gltf"]),
    ("export", &["runtime", "mesh", "scene", "baked", "gltf"]),
    ("files", &["baked", "scene", "export"]),
    ("render", &["runtime", "mesh", "baked"]),
    ("c", &["runtime", "mesh", "scene"]),
    ("web", &["runtime", "mesh", "scene"]),
];

const GPU: [&str; 2] = ["wgpu", "naga"];
const IMAGE_DECODERS: [&str; 4] = ["image", "png", "tiff", "exr"];
/// What `sward-scene` leaves to its features. PNG is not among them, since a save writes it.
const OPTIONAL_DECODERS: [&str; 8] =
    ["image", "zune-jpeg", "tiff", "ruzstd", "lerc-reader", "exr", "dds", "gltf"];
const EXPORTER_AND_FONT: [&str; 2] = ["sward-export", "noto-sans-mono-bitmap"];
const WINDOWS_AND_ECS: [&str; 5] = ["winit", "eframe", "egui", "hecs", "bevy_ecs"];

/// What a project gets by depending on `sward-{name}` alone.
fn dependencies(name: &str, flags: &[&str]) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("CARGO_RESOLVER_FEATURE_UNIFICATION", "selected")
        .args(["tree", "--edges=normal,build", "--prefix=none", "--package", &format!("sward-{name}")])
        .args(flags)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().skip(1).filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

fn assert_lacks(name: &str, flags: &[&str], banned: &[&str]) {
    let dependencies = dependencies(name, flags);
    let found: Vec<_> = banned.iter().filter(|&&banned| dependencies.contains(banned)).collect();
    assert!(found.is_empty(), "sward-{name} {flags:?} pulls in {found:?}");
}

#[test]
fn the_table_names_every_crate() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates")).unwrap();
    let folders: BTreeSet<_> =
        folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let names = TABLE.iter().map(|&(name, _)| name).chain(["cli"]);
    // The Bevy plugin is a workspace of its own.
    assert_eq!(folders, names.map(|name| format!("sward-{name}")).chain(["bevy_sward".into()]).collect());
}

#[test]
fn each_library_names_only_the_crates_in_its_row() {
    for (name, allowed) in TABLE {
        let direct = dependencies(name, &["--all-features", "--depth=1"]);
        for ours in direct.iter().filter_map(|dependency| dependency.strip_prefix("sward-")) {
            assert!(allowed.contains(&ours), "sward-{name} depends on sward-{ours}");
        }
    }
}

#[test]
fn scatter_and_hism_pull_in_neither_wgpu_nor_an_image_decoder() {
    for name in ["scatter", "hism"] {
        assert_lacks(name, &["--all-features"], &[&GPU[..], &IMAGE_DECODERS].concat());
    }
}

#[test]
fn a_server_gets_wgpu_only_with_the_gpu_feature() {
    assert_lacks("runtime", &[], &[&GPU[..], &IMAGE_DECODERS].concat());
    assert_lacks("files", &[], &GPU);
    assert!(dependencies("runtime", &["--features=gpu"]).contains("wgpu"));
}

#[test]
fn a_game_that_reads_baked_files_builds_no_exporter_font_decoder_or_runtime() {
    let scenes = ["sward-scene", "sward-runtime", "toml_edit", "rayon"];
    let banned = [&EXPORTER_AND_FONT[..], &IMAGE_DECODERS, &OPTIONAL_DECODERS, &GPU, &scenes].concat();
    assert_lacks("baked", &["--all-features"], &banned);
}

#[test]
fn a_game_that_reads_scenes_builds_no_exporter_or_font() {
    assert_lacks("scene", &["--all-features"], &EXPORTER_AND_FONT);
}

#[test]
fn a_game_that_reads_scenes_builds_only_the_decoders_that_it_asks_for() {
    let cases: [(&str, &[&str]); 6] = [
        ("", &[]),
        ("bitmap", &["image", "zune-jpeg"]),
        ("dds", &["dds"]),
        ("exr", &["exr"]),
        ("gltf", &["image", "zune-jpeg", "gltf"]),
        ("tiff", &["zune-jpeg", "tiff", "ruzstd", "lerc-reader"]),
    ];
    for (feature, expected) in cases {
        let built = dependencies("scene", &["--features", feature]);
        let decoders: Vec<_> = OPTIONAL_DECODERS.into_iter().filter(|&name| built.contains(name)).collect();
        assert_eq!(decoders, expected, "with the features {feature:?}");
    }
}

#[test]
fn sward_files_has_every_decoder_and_exporter() {
    let built = dependencies("files", &["--no-default-features"]);
    for name in OPTIONAL_DECODERS.into_iter().chain(EXPORTER_AND_FONT) {
        assert!(built.contains(name), "sward-files lacks {name}");
    }
}

#[test]
fn the_c_library_has_no_wgpu_or_exporter_and_can_leave_out_the_decoders() {
    assert_lacks("c", &["--all-features"], &[GPU, EXPORTER_AND_FONT].concat());
    assert_lacks("c", &["--no-default-features"], &OPTIONAL_DECODERS);
}

#[test]
fn no_library_knows_a_window_or_an_ecs() {
    for (name, _) in TABLE {
        assert_lacks(name, &["--all-features"], &WINDOWS_AND_ECS);
    }
}

#[test]
fn the_program_opens_windows_only_with_its_viewer() {
    assert_lacks("cli", &["--no-default-features"], &WINDOWS_AND_ECS);
    assert!(dependencies("cli", &["--features=viewer"]).contains("eframe"));
}
