//! Cut and corrupt files give an error or a scene, and never a panic.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

/// `PROPTEST_CASES` asks for a longer run.
fn runner(cases: u32) -> TestRunner {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    })
}

/// Some bytes replaced, and perhaps the end cut off.
fn damaged(bytes: Vec<u8>, byte: impl Strategy<Value = u8>) -> impl Strategy<Value = Vec<u8>> {
    let changes = prop::collection::vec((any::<Index>(), byte), 0..4);
    (changes, prop::option::weighted(0.2, any::<Index>())).prop_map(move |(changes, cut)| {
        let mut bytes = bytes.clone();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}

fn text_byte() -> impl Strategy<Value = u8> {
    prop_oneof![4 => prop::sample::select(&b"0123456789e-"[..]), 2 => prop::sample::select(&b"\"'\\[]{}=,.#\n "[..]), 1 => any::<u8>()]
}

fn check(folder: &Folder, scene: impl AsRef<[u8]>) -> Result<(), TestCaseError> {
    match folder.try_load(scene) {
        Ok(scene) => scene.world.terrain().validate().unwrap(),
        Err(error) => prop_assert!(error.starts_with("scene.toml:"), "{error}"),
    }
    Ok(())
}

fn images() -> impl Iterator<Item = (String, Vec<u8>)> {
    let entries = fs::read_dir(image_fixture("images")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
}

#[test]
fn damaged_scene_files() {
    let folder = Folder::new();
    for name in ["scene.1.foliage", "scene.1.removals"] {
        fs::copy(fixture("version-1").join(name), folder.path(name)).unwrap();
    }
    let scene = fs::read(fixture("version-1/scene.toml")).unwrap();
    runner(400).run(&damaged(scene, text_byte()), |scene| check(&folder, scene)).unwrap();
}

#[test]
fn damaged_headerless_files() {
    let folder = Folder::new();
    let bytes: Vec<u8> = grid([8, 8], |x, y| (x as f32 + y as f32 / 3.0).to_le_bytes()).concat();
    let names = prop::sample::select(&["a.raw", "a.r8", "a.r16", "a.r32", "a.hgt"][..]);
    let keys = prop::sample::select(
        &["", ", size = [16, 8]", ", bits = 32", ", byte_order = 'big'", ", size = 65537"][..],
    );
    let property = |(bytes, name, keys): (Vec<u8>, &str, &str)| {
        folder.write(name, bytes);
        let source = format!("{{ file = '{name}'{keys} }}");
        let range = if name == "a.hgt" { "" } else { "height_range = [0, 1]" };
        check(&folder, format!("[terrain]\nheightmap = {source}\n{range}\n[layers]\nit = {source}"))
    };
    runner(400).run(&(damaged(bytes, any::<u8>()), names, keys), property).unwrap();
}

#[test]
fn damaged_images() {
    let folder = Folder::new();
    for (name, bytes) in images() {
        let property = |bytes: Vec<u8>| {
            folder.write(&name, bytes);
            check(&folder, format!("{TERRAIN}detail = 1\n[layers]\nit = {{ file = '{name}', channel = 1 }}"))
        };
        runner(20)
            .run(&damaged(bytes, any::<u8>()), property)
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn damaged_gis_files() {
    let beside = |name: &'static str, suffix: &str| (name, format!("{name}{suffix}"));
    let cases = [
        beside("scale-vertical.tif", ""),
        beside("map-scaled-feet-pe.tif", ""),
        beside("void-lerc.tif", ""),
        beside("void-value.asc", ""),
        beside("void-mask.tif", ".msk"),
        beside("layer-larger.png", ".aux.xml"),
        ("map-caspian.asc", "map-caspian.prj".into()),
    ];
    let heights = quoted(&image_fixture("gis/heights.tif"));
    for (image, victim) in cases {
        let folder = Folder::new();
        let original = |name: &str| fs::read(image_fixture("gis").join(name)).unwrap();
        folder.write(image, original(image));
        let property = |bytes: Vec<u8>| {
            folder.write(&victim, bytes);
            check(&folder, format!("[terrain]\nheightmap = {heights}\n[layers]\nit = '{image}'"))
        };
        let bytes = damaged(original(&victim), prop_oneof![text_byte(), any::<u8>()]);
        runner(30).run(&bytes, property).unwrap_or_else(|error| panic!("{victim}: {error}"));
    }
}

#[test]
fn damaged_meshes() {
    let folder = Folder::new();
    let property = |bytes: Vec<u8>| {
        folder.write("plant.gltf", bytes);
        check(&folder, format!("{TERRAIN}{GRASS}mesh = 'plant.gltf'"))
    };
    runner(400).run(&damaged(crate::square::square().to_string().into(), text_byte()), property).unwrap();
}
