//! Scene files as assets.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_sward::sward_runtime::{Brush, Flora, World};
use bevy_sward::sward_scene::Scene;
use bevy_sward::{SceneLoaded, Sward, SwardScene, SwardSceneAsset, SwardVegetation, Viewer};

use crate::stage::Stage;
use crate::worlds::*;

#[derive(Resource, Default)]
struct Loads(usize);

fn server(folder: &std::path::Path) -> Stage {
    Stage::server(folder, |app| {
        app.init_resource::<Loads>().add_observer(
            |loaded: On<SceneLoaded>, swards: Query<&Sward>, mut loads: ResMut<Loads>| {
                assert!(swards.get(loaded.entity).unwrap().world().flora().varieties().count() > 0);
                loads.0 += 1;
            },
        );
    })
}

fn bare(side: i32) -> Sward {
    Sward::new(World::new(plain(side), Flora::new(0)).unwrap())
}

fn seed_of(stage: &mut Stage, entity: Entity) -> u64 {
    stage.sward(entity).world().flora().seed
}

fn error_of(stage: &mut Stage, path: &'static str) -> String {
    let handle = stage.load::<SwardSceneAsset>(path);
    stage.until(|world| world.resource::<AssetServer>().load_state(&handle).is_failed());
    let LoadState::Failed(error) = stage.world().resource::<AssetServer>().load_state(&handle) else {
        unreachable!()
    };
    error.to_string()
}

#[test]
fn a_scene_asset_has_the_plants_that_the_file_has_from_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("levels/één");
    write_scene(&level, 5);
    // As it may come from Windows.
    let text = std::fs::read_to_string(level.join("scene.toml"))
        .unwrap()
        .replace("maps/lush.png", r"Maps\\LUSH.png");
    std::fs::write(level.join("scene.toml"), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();

    let mut stage = server(folder.path());
    let sward = stage.spawn(SwardScene(stage.load("levels/één/scene.toml")));
    stage.until(|world| world.get::<Sward>(sward).is_some());
    let plants = |world: &World| world.in_sphere([64.0, 0.0, 64.0], 50.0, &[]).unwrap();
    let expected = plants(&Scene::load(level.join("scene.toml")).unwrap().world);
    assert!(expected.len() > 300);
    assert_eq!(plants(stage.sward(sward).world()), expected);

    stage.steps(5);
    assert_eq!(stage.world().resource::<Loads>().0, 1);
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let terrain = |path: &str| format!("\n[terrain]\nheightmap = '{path}'\nheight_range = [0, 1]");
    std::fs::write(folder.path().join("missing.toml"), terrain("gone.r16")).unwrap();
    std::fs::write(folder.path().join("outside.toml"), terrain("../above.r16")).unwrap();
    let mut stage = server(folder.path());
    for (path, words) in [("missing.toml", "no such file"), ("outside.toml", "outside the assets folder")] {
        let error = error_of(&mut stage, path);
        assert!(error.contains(&format!("{path}:3")) && error.contains(words), "{error}");
    }
}

#[test]
fn a_mistake_in_a_changed_file_leaves_the_world_as_it_is_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    let mut stage = server(folder.path());
    let handle = stage.load("scene.toml");
    let sward = stage.spawn(SwardScene(handle.clone()));
    stage.until(|world| world.get::<Sward>(sward).is_some());

    std::fs::write(folder.path().join("scene.toml"), "seed = ").unwrap();
    stage.until(|world| world.resource::<AssetServer>().load_state(&handle).is_failed());
    assert_eq!(stage.sward(sward).world().flora().seed, 1);

    write_scene(folder.path(), 2);
    stage.until(|world| world.get::<Sward>(sward).unwrap().world().flora().seed == 2);
}

#[test]
fn vegetation_is_planted_on_the_games_terrain_which_outlasts_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    let mut stage = server(folder.path());
    let sward = stage.spawn((bare(500), SwardVegetation(stage.load("scene.toml"))));
    stage.until(|world| world.resource::<Loads>().0 == 1);
    let shrubs = |stage: &mut Stage, x: f64| {
        stage.sward(sward).world().in_sphere([x, 0.0, 400.0], 15.0, &[]).unwrap().len()
    };
    assert!(shrubs(&mut stage, 400.0) > 20);

    let clearing = Brush::new([400.0, 400.0], 20.0).with_falloff(0.0);
    stage.sward(sward).world_mut().edit_terrain(|terrain| terrain.paint(0, &clearing, 0.0)).unwrap();
    write_scene(folder.path(), 2);
    stage.until(|world| world.get::<Sward>(sward).unwrap().world().flora().seed == 2);
    assert_eq!(shrubs(&mut stage, 400.0), 0);
    assert!(shrubs(&mut stage, 300.0) > 20);
}

#[test]
fn a_new_sward_gets_its_entitys_scene_or_vegetation_again() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    let mut stage = server(folder.path());
    let planted = stage.spawn((bare(50), SwardVegetation(stage.load("scene.toml"))));
    let whole = stage.spawn(SwardScene(stage.load("scene.toml")));
    stage.until(|world| world.resource::<Loads>().0 == 2);

    stage.insert(planted, bare(50));
    stage.world_mut().entity_mut(whole).remove::<Sward>();
    stage.steps(3);
    assert_eq!(stage.world().resource::<Loads>().0, 4);
}

#[test]
fn a_scene_can_be_despawned_as_it_arrives() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    let mut stage = server(folder.path());
    stage.add_observer(|added: On<Add<Sward>>, mut commands: Commands| {
        commands.entity(added.entity).despawn()
    });
    let scene = stage.spawn(SwardScene(stage.load("scene.toml")));
    stage.until(|world| world.get_entity(scene).is_err());
    assert_eq!(stage.world().resource::<Loads>().0, 0);
}

#[test]
fn a_sward_is_not_ready_before_its_scene_or_vegetation_is_in_place() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    write_scene(&folder.path().join("plants"), 2);
    let text = std::fs::read_to_string(folder.path().join("scene.toml")).unwrap();
    std::fs::write(folder.path().join("misfit.toml"), text.replace(r#"["lush"]"#, r#"["dry"]"#)).unwrap();
    let mut stage = server(folder.path());
    stage.spawn(Viewer);
    let misfit = stage.load("misfit.toml");
    let never = [
        stage.spawn((bare(50), SwardScene(stage.load("missing.toml")))),
        stage.spawn((bare(50), SwardVegetation(stage.load("missing.toml")))),
        stage.spawn((bare(50), SwardVegetation(misfit.clone()))),
    ];
    let whole = stage.spawn((bare(50), SwardScene(stage.load("scene.toml"))));
    let planted = stage.spawn((bare(50), SwardVegetation(stage.load("plants/scene.toml"))));
    stage.until(|world| {
        for sward in [whole, planted].map(|entity| world.get::<Sward>(entity).unwrap()) {
            assert!(!sward.is_ready() || sward.runtime().counters().instances > 0);
        }
        [whole, planted].iter().all(|&entity| world.get::<Sward>(entity).unwrap().is_ready())
    });
    stage.until(|world| world.resource::<AssetServer>().is_loaded(&misfit));
    stage.steps(5);
    assert_eq!(never.map(|entity| stage.sward(entity).is_ready()), [false; 3]);

    let next_level = SwardScene(stage.load("plants/missing.toml"));
    stage.insert(whole, next_level);
    stage.step();
    assert!(!stage.sward(whole).is_ready());
}

#[test]
fn vegetation_beside_a_scene_takes_the_place_of_its_plants_also_after_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    write_scene(&folder.path().join("winter"), 2);
    let mut stage = server(folder.path());
    stage.spawn(Viewer);
    let sward =
        stage.spawn((SwardScene(stage.load("scene.toml")), SwardVegetation(stage.load("winter/scene.toml"))));
    stage.settle(sward);
    assert_eq!(seed_of(&mut stage, sward), 2);
    assert_eq!(stage.world().resource::<Loads>().0, 2);

    write_lush(folder.path(), |_| 0);
    stage.until(|world| {
        world.get::<Sward>(sward).unwrap().world().terrain().weight_at(0, 9.0, 9.0) == Some(0.0)
    });
    assert_eq!(seed_of(&mut stage, sward), 2);
}

#[test]
fn the_asset_processor_knows_scenes_and_vegetation_by_their_extensions() {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    for (seed, name) in [(1, "heath.sward.toml"), (2, "heath.vegetation.toml")] {
        write_scene(&assets, seed);
        std::fs::rename(assets.join("scene.toml"), assets.join(name)).unwrap();
    }
    let mut stage = Stage::processing(folder.path());
    stage.spawn(Viewer);
    let whole = stage.spawn(SwardScene(stage.load("heath.sward.toml")));
    let planted = stage.spawn((bare(50), SwardVegetation(stage.load("heath.vegetation.toml"))));
    for (entity, seed) in [(whole, 1), (planted, 2)] {
        stage.settle(entity);
        assert_eq!(seed_of(&mut stage, entity), seed);
    }
    assert_eq!(stage.sward(whole).world().terrain().weight_at(0, 9.0, 9.0), Some(1.0));
}
