//! A scene's plants on a host's own terrain.

use std::path::Path;

use sward_runtime::{Layout, Rect, Terrain, World};
use sward_scene::{Scene, Vegetation};

const MEADOW: &str = "[[grass]]\nname = 'meadow'\n\n[[grass.variety]]\nname = 'tuft'\ndensity = 2\n";

fn flat() -> Terrain {
    Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [64, 64]), 0.0).unwrap()
}

fn plants(world: &World) -> Vec<Vec<u8>> {
    let bake = world.bake(&Default::default()).unwrap();
    bake.map(|batch| bytemuck::cast_slice(batch.unwrap().instances()).to_vec()).collect()
}

#[test]
fn a_whole_scene_gives_the_same_plants_on_its_own_terrain() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/input/fixtures/version-1/scene.toml");
    let scene = Scene::load(&path).unwrap();
    let planted = Vegetation::load(&path).unwrap().plant_on(scene.world.terrain().clone()).unwrap();
    assert!(!scene.world.removals().is_empty());
    assert!(plants(&planted.world) == plants(&scene.world));
    assert!(planted.meshes.keys().eq(scene.meshes.keys()));
}

#[test]
fn a_layer_that_the_terrain_lacks_is_told_with_its_line() {
    let text = MEADOW.replace("'meadow'\n", "'meadow'\nlayers = ['dirt']\n");
    let error = Vegetation::from_text(&text).unwrap().plant_on(flat()).unwrap_err();
    assert_eq!(error.line(), Some(3), "{error}");

    let mut world = Vegetation::from_text(MEADOW).unwrap().plant_on(flat()).unwrap().world;
    assert_eq!(Vegetation::from_text(&text).unwrap().set_flora_of(&mut world), Err(error));
}

#[test]
fn a_text_alone_never_reads_the_disk() {
    let error = Vegetation::from_text(&format!("removals = 'Cargo.toml'\n{MEADOW}")).unwrap_err();
    assert!(error.message().contains("there is no such file"), "{error}");
}
