//! A seed keeps its plants: each scene here must grow what the release that recorded it grew.

mod plants;

use plants::Plants;
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use sward_files::{BakedReader, Scene};
use sward_runtime::{Adapters, BakeSettings, Gpu, Runtime, RuntimeSettings, Simd, World};

const SCENES: [&str; 6] = ["meadow", "scree", "wood", "orchard", "vale", "skyline"];

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn world(name: &str) -> World {
    Scene::load(in_checkout(&format!("tests/recorded/scenes/{name}.toml"))).unwrap().world
}

fn recording(name: &str) -> Plants {
    Plants::read(&std::fs::read(in_checkout(&format!("tests/recorded/bakes/{name}.sward"))).unwrap())
}

fn baked(world: &World, settings: &BakeSettings) -> Plants {
    Plants::of(world.bake(settings).unwrap().map(Result::unwrap))
}

#[test]
fn every_simd_level_bakes_the_recorded_plants() {
    for name in SCENES {
        for simd in Simd::available() {
            let mut settings = BakeSettings::default();
            settings.simd = simd;
            assert_eq!(baked(&world(name), &settings).compare(&recording(name)), Ok(()), "{name}, {simd:?}");
        }
    }
}

#[test]
fn the_gpu_bakes_the_recorded_plants() {
    let Ok(gpu) = Gpu::request(Adapters::Any) else {
        assert!(std::env::var_os("CI").is_none(), "CI needs a GPU adapter");
        return eprintln!("skipped: there is no graphics adapter");
    };
    let mut settings = BakeSettings::default();
    settings.gpu = Some(gpu);
    for name in SCENES {
        assert_eq!(baked(&world(name), &settings).compare(&recording(name)), Ok(()), "{name}");
    }
}

#[test]
fn a_runtime_streams_the_recorded_plants() {
    for name in SCENES {
        for mut settings in [RuntimeSettings::default(), RuntimeSettings::open_world()] {
            let world = world(name);
            let viewer = world.terrain().layout().settings().origin;
            settings.quality.cull_scale = 10.0;
            let mut runtime = Runtime::new(world, settings).unwrap();
            runtime.flush(&[viewer]).unwrap().for_each(drop);
            assert_eq!(Plants::of(runtime.batches().cloned()).compare(&recording(name)), Ok(()), "{name}");
        }
    }
}

/// The names under every `properties` of a JSON Schema.
fn key_names(schema: &Json) -> Vec<String> {
    match schema {
        Json::Array(items) => items.iter().flat_map(key_names).collect(),
        Json::Object(fields) => {
            let own =
                fields.get("properties").and_then(Json::as_object).into_iter().flat_map(|keys| keys.keys());
            own.cloned().chain(fields.values().flat_map(key_names)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_key_is_in_a_recorded_scene() {
    let read =
        |name| std::fs::read_to_string(in_checkout(&format!("tests/recorded/scenes/{name}.toml"))).unwrap();
    let text = SCENES.map(read).concat();
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let keys = key_names(&sward_files::scene_schema());
    assert!(keys.len() > 60);
    for key in keys {
        assert!(words.contains(&key.as_str()), "no recorded scene has `{key}`");
    }
}

#[test]
fn the_version_1_scene_keeps_its_plants() {
    let scene = Scene::load(in_checkout("crates/sward-scene/tests/input/fixtures/version-1/scene.toml"));
    let plants = baked(&scene.unwrap().world, &BakeSettings::default());
    assert_eq!(plants.compare(&recording("version-1")), Ok(()));
}

#[test]
fn every_variety_has_plants_in_its_recording() {
    for name in SCENES {
        let recording = recording(name);
        for variety in world(name).flora().varieties() {
            assert!(recording.count(&variety.name) >= 10, "{name} has few of {}", variety.name);
        }
    }
}

/// In these scenes the noise reaches each plant's scale, through `scale_by_mask`.
#[test]
fn a_thousandth_more_in_a_noise_size_is_noticed() {
    for name in ["meadow", "scree"] {
        let mut world = world(name);
        let mut flora = world.flora().clone();
        flora.grass[0].mask.noise.as_mut().unwrap().size *= 1.001;
        world.set_flora(flora).unwrap();
        assert!(baked(&world, &BakeSettings::default()).compare(&recording(name)).is_err(), "{name}");
    }
}
