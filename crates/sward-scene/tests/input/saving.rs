use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::sync::Arc;

use sward_mesh::{Builtin, Material, Mesh, Part, Vertex};
use sward_runtime::foliage::Plant;
use sward_runtime::{
    Exclusion, Flora, GrassType, Layout, Rect, Sampler, Shape, Terrain, TerrainSettings, Variety, World,
};
use sward_scene::{AtomicFile, Scene};

use crate::support::*;

const COMMENTED: &str = r#"# The south field.
seed = 3  # lucky

[terrain]
# From the survey.
heightmap = "height.png"  # 16 bits
height_range = [0, 8]
height_limits = [-4, 12]

[layers]
lush = { file = "splat.png", channel = "a" }  # painted by hand
dirt = { file = "splat.png", channel = "r" }

# What grows.
[[grass]]
name = "meadow"
layers = ["lush"]

[[grass.variety]]
name = "tuft"
# Per square metre.
density = 2  # sparse
jitter = 1.0

[grass.variety.slope]
max = 40

[[foliage_variety]]
name = "oak"  # by the gate
mesh = "builtin:tree"

# The barn.
[[exclude]]
circle = { center = [5, 5], radius = 2 }
"#;

/// Saves, and checks that the scene on disk then is `world`.
#[track_caller]
fn save(scene: &mut Scene, world: &World) -> Scene {
    scene.save(world).unwrap();
    assert_is_on_disk(scene)
}

#[track_caller]
fn assert_is_on_disk(scene: &Scene) -> Scene {
    let loaded = Scene::load(scene.path().unwrap()).unwrap_or_else(|error| panic!("{error}"));
    assert!(plants(&loaded.world) == plants(&scene.world));
    assert_eq!(loaded.world.terrain().layout(), scene.world.terrain().layout());
    assert!(heights(&loaded) == heights(scene) && holes(&loaded) == holes(scene));
    for name in &scene.world.terrain().layout().settings().layers {
        assert!(layer(&loaded, name) == layer(scene, name), "{name}");
    }
    loaded
}

fn paint(world: &mut World, weight: u8) {
    let rect = Rect::new([20, 10], [24, 14]);
    let [width, height] = rect.samples(world.terrain().layout().settings().detail);
    world.edit_terrain(|terrain| terrain.write_layer(0, rect, &vec![weight; width * height])).unwrap();
}

fn set_hole(world: &mut World, corner: [i32; 2], hole: bool) {
    let rect = Rect::new(corner, corner.map(|index| index + 1));
    world.edit_terrain(|terrain| terrain.write_holes(rect, &[hole; 4])).unwrap();
}

fn edit_flora(world: &mut World, edit: impl FnOnce(&mut Flora)) {
    let mut flora = world.flora().clone();
    edit(&mut flora);
    world.set_flora(flora).unwrap();
}

#[test]
fn saving_what_is_unchanged_writes_nothing() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED);
    let names = folder.names();
    assert!(scene.save(&scene.world.clone()).unwrap().is_empty());
    assert_eq!((folder.text("scene.toml"), folder.names()), (COMMENTED.into(), names));
}

#[test]
fn every_edit_survives_and_so_do_the_sources_and_comments() {
    let folder = Folder::new();
    let sources = [folder.read("height.png"), folder.read("splat.png")];
    let mut scene = folder.load(COMMENTED);
    let mut world = scene.world.clone();
    paint(&mut world, 0);
    set_hole(&mut world, [30, 4], true);
    world.edit_terrain(|terrain| terrain.write_heights(Rect::new([1, 1], [2, 2]), &[60_000; 4])).unwrap();
    world.edit_foliage(|foliage, _| foliage.place("oak", Plant::new([12.0, 12.0]))).unwrap();
    edit_flora(&mut world, |flora| {
        let tuft = &mut flora.grass[0].varieties[0].placement;
        (tuft.density, tuft.sampler, tuft.align, tuft.slope.max) = (3.5, Sampler::Halton, 0.1, 30.0);
        flora.grass[0].varieties.insert(0, Variety::new("clover").avoiding("oak", 2.0));
    });
    let felled = world.nearest([10.0, 2.0, 15.0], 10.0, &["tuft"]).unwrap().unwrap();
    assert!(world.remove_plant("tuft", felled.id).unwrap());
    let road = Shape::Path { points: vec![[0.0, 18.0], [36.0, 18.0]], width: 1.0 };
    world.add_exclusion(Exclusion::new(road, 0.5).unwrap(), &["tuft"]).unwrap();

    assert_eq!(save(&mut scene, &world).world.flora(), world.flora());
    assert!([folder.read("height.png"), folder.read("splat.png")] == sources);
    insta::assert_snapshot!(folder.text("scene.toml"));

    // A second save touches only what has changed since, and again overwrites nothing.
    let first = folder.read("scene.layer-lush.1.png");
    paint(&mut world, 77);
    assert_eq!(scene.save(&world).unwrap(), [folder.path("scene.layer-lush.2.png")]);
    assert_eq!(folder.read("scene.layer-lush.1.png"), first);
    assert_is_on_disk(&scene);
}

#[test]
fn voids_stay_holes_after_a_sculpt_and_can_be_filled() {
    let folder = Folder::new();
    let text =
        format!("[terrain]\nheightmap = {}\n{GRASS}", quoted(&image_fixture("images/geo-degrees.tif")));
    let mut scene = folder.load(&text);
    let mut world = scene.world.clone();
    world.edit_terrain(|terrain| terrain.write_heights(Rect::new([20, 1], [21, 2]), &[9; 4])).unwrap();
    assert!(holes(&save(&mut scene, &world))[0]);

    let mut scene = folder.load(&text);
    let mut world = scene.world.clone();
    set_hole(&mut world, [0, 0], false);
    assert!(!holes(&save(&mut scene, &world))[0]);
}

#[test]
fn the_finest_layer_can_be_repainted_without_changing_the_detail() {
    let folder = Folder::new();
    folder.png8("fine.png", [80, 50], |x, y| (x + y) as u8);
    let mut scene =
        folder.load(format!("{TERRAIN}[layers]\n'../a {{x}}' = 'fine.png'\n{GRASS}").replace('\n', "\r\n"));
    let mut world = scene.world.clone();
    paint(&mut world, 200);
    assert_eq!(save(&mut scene, &world).world.terrain().layout().settings().detail, 2);
    assert_eq!(
        folder.text("scene.toml").matches('\n').count(),
        folder.text("scene.toml").matches("\r\n").count()
    );
}

#[test]
fn edits_made_to_the_file_in_the_meantime_are_kept() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED);
    folder.write(
        "scene.toml",
        COMMENTED.replace("seed = 3", "seed = 4").replace("jitter = 1.0", "align = 0.5"),
    );
    let mut world = scene.world.clone();
    edit_flora(&mut world, |flora| flora.grass[0].varieties[0].placement.density = 5.0);
    scene.save(&world).unwrap();
    let loaded = Scene::load(folder.path("scene.toml")).unwrap();
    let (seed, tuft) = (loaded.world.flora().seed, &loaded.world.flora().grass[0].varieties[0].placement);
    assert_eq!((seed, tuft.align, tuft.density), (4, 0.5, 5.0));
}

#[test]
fn a_deleted_variety_leaves_its_exclusions_too() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED.to_owned() + "varieties = ['tuft']");
    let mut world = scene.world.clone();
    edit_flora(&mut world, |flora| flora.grass[0].varieties[0].name = "sedge".into());
    assert_eq!(save(&mut scene, &world).world.exclusions().count(), 0);
}

#[test]
fn a_failed_save_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED);
    let mut world = scene.world.clone();
    paint(&mut world, 0);
    let writable = fs::metadata(folder.path("scene.toml")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path("scene.toml"), read_only).unwrap();
    let names = folder.names();
    assert_mentions(&scene.save(&world).unwrap_err().to_string(), "read-only");
    assert_mentions(&scene.save_as(folder.path("height.png"), &world).unwrap_err().to_string(), "exists");
    assert_eq!((folder.text("scene.toml"), folder.names()), (COMMENTED.into(), names));

    fs::set_permissions(folder.path("scene.toml"), writable).unwrap();
    save(&mut scene, &world);
}

#[test]
fn every_key_survives_a_save_to_another_folder() {
    let folder = Folder::new();
    let mut scene = Scene::load(fixture("version-1/scene.toml")).unwrap();
    scene.save_as(folder.path("copy.toml"), &scene.world.clone()).unwrap();
    let loaded = assert_is_on_disk(&scene);
    assert_eq!(loaded.world.flora(), scene.world.flora());
    assert!(
        loaded.meshes == scene.meshes && loaded.files().iter().all(|file| file.starts_with(folder.path("")))
    );
}

#[test]
fn a_scene_made_by_code_saves_whole() {
    let mut settings = TerrainSettings::default();
    (settings.component_quads, settings.detail, settings.layers) =
        (50, 4, vec!["lush".into(), "unused".into()]);
    let rect = Rect::new([-30, -300], [40, 20]);
    let ground = grid(rect.samples(1), |x, y| (30_000 + 7 * x + 11 * y) as u16);
    let mut terrain = Terrain::from_heights(Layout::new(settings).unwrap(), rect, &ground).unwrap();
    terrain.write_layer(0, rect, &grid(rect.samples(4), |x, y| (x + 3 * y) as u8)).unwrap();
    terrain.remove_tile([-1, -2]);
    let varieties =
        [Variety::new("blade"), Variety::new("flower").with_density(0.2), Variety::new("no mesh")];
    let meadow =
        varieties.into_iter().fold(GrassType::new("meadow").with_layer("lush"), GrassType::with_variety);
    let world = World::new(terrain, Flora::new(u64::MAX).with_grass(meadow)).unwrap();
    let corners =
        [[0.0; 3], [0.1, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|corner| Vertex::new(corner, [0.0, 0.0, 1.0]));
    let blade = Mesh::new(vec![Part::new(corners.into(), vec![0, 1, 2], Material::new("green")).unwrap()]);
    let meshes = [("blade", blade), ("flower", Builtin::Flower.mesh(0))];
    let meshes = BTreeMap::from(meshes.map(|(name, mesh)| (name.to_owned(), vec![Arc::new(mesh)])));

    let mut scene = Scene::new(world.clone(), meshes);
    assert_mentions(scene.save(&world).unwrap_err().message(), "no file yet");
    let folder = Folder::new();
    scene.save_as(folder.path("made.toml"), &world).unwrap();
    let loaded = assert_is_on_disk(&scene);
    assert_eq!(loaded.world.flora(), world.flora());
    assert!(scene.meshes.iter().all(|(name, meshes)| loaded.meshes[name] == *meshes));
}

#[test]
fn sub_tables_are_edited_in_place_and_a_removed_key_leaves_its_comments() {
    let text = r#"[terrain]
heightmap = "height.png"
height_range = [0, 8]
# Room to dig.
height_limits = [-4, 12]  # metres
detail = 1

# The track.
[layers.dirt]  # brown
# From the painter.
file = "splat.png"  # all four
channel = "r"  # red
"#;
    let saved = r#"[terrain]
heightmap = "scene.heights.1.png"
height_range = [-4.0, 12.0]
# Room to dig.
# metres
detail = 1

# The track.
[layers.dirt]  # brown
# From the painter.
file = "scene.layer-dirt.1.png"  # all four
# red
"#;
    let folder = Folder::new();
    let mut scene = folder.load(format!("{text}{GRASS}"));
    let mut world = scene.world.clone();
    paint(&mut world, 0);
    world.edit_terrain(|terrain| terrain.write_heights(Rect::new([1, 1], [2, 2]), &[9; 4])).unwrap();
    save(&mut scene, &world);
    assert_eq!(folder.text("scene.toml"), format!("{saved}{GRASS}"));
}

#[test]
fn each_comment_is_kept_once_however_the_tables_are_written() {
    let inline = r#"#a
terrain = { heightmap = "height.png", height_range = [0, 8], height_limits = [-4, 12] } #b
#c
layers = { dirt = { file = "splat.png", channel = "r" } } #d
grass = [ #e
    { name = "meadow", variety = [{ name = "tuft", density = 2, slope = { min = 1 }, lod = [ #f
        5, #g
    ] }] }, #h
] #i
"#;
    let dotted = r#"#a
terrain.heightmap.file = "height.png" #b
terrain.height_range = [ #c
    0, #d
    8,
]
terrain.height_limits = [-4, 12] #e
layers.dirt.channel = "r" #f
layers.dirt.file = "splat.png"
[[grass]]
name = "meadow"
[[grass.variety]]
name = "tuft"
density = 2
#g
[grass.variety.slope] #h
min = 1 #i
"#;
    for text in [inline, dotted] {
        let folder = Folder::new();
        let mut scene = folder.load(text);
        let mut world = scene.world.clone();
        paint(&mut world, 0);
        world.edit_terrain(|terrain| terrain.write_heights(Rect::new([1, 1], [2, 2]), &[9; 4])).unwrap();
        edit_flora(&mut world, |flora| flora.grass[0].varieties[0].placement.slope = Default::default());
        assert_eq!(save(&mut scene, &world).world.flora(), world.flora());
        let saved = folder.text("scene.toml");
        assert!(('a'..='i').all(|letter| saved.matches(&format!("#{letter}")).count() == 1), "{saved}");
    }
}

#[test]
fn a_name_that_cannot_work_is_refused_when_the_file_is_started() {
    let folder = Folder::new();
    let names = folder.names();
    let long = "x".repeat(300);
    for name in
        ["new.csv/", "new.csv/.", "height.png/", "height.png/new.csv", "absent/new.csv", "a\0b", &long]
    {
        assert!(AtomicFile::create(folder.path(name)).is_err(), "{name:?}");
    }
    assert_eq!(folder.names(), names);
}

fn started(folder: &Folder, name: &str) -> AtomicFile {
    let mut file = AtomicFile::create(folder.path(name)).unwrap();
    file.write_all(b"new").unwrap();
    file
}

#[test]
fn files_that_are_committed_together_all_change_and_leave_nothing_else() {
    let folder = Folder::new();
    folder.write("a", "earlier");
    let mut names = folder.names();
    AtomicFile::commit_all(["a", "b"].map(|name| started(&folder, name))).unwrap();
    assert_eq!([folder.text("a"), folder.text("b")], ["new", "new"]);
    names.push("b".into());
    names.sort();
    assert_eq!(folder.names(), names);
}

#[test]
fn a_failed_rename_takes_back_those_before_it() {
    let order = ["earlier-1", "absent-1", "earlier-2", "absent-2"];
    for failing in 0..order.len() {
        let folder = Folder::new();
        folder.write("earlier-1", "one");
        folder.write("earlier-2", "two");
        let names = folder.names();
        let files = order.map(|name| started(&folder, name));
        fs::remove_file(files[failing].temporary_path().unwrap()).unwrap();
        assert_mentions(&AtomicFile::commit_all(files).unwrap_err().to_string(), order[failing]);
        assert_eq!([folder.text("earlier-1"), folder.text("earlier-2")], ["one", "two"]);
        assert_eq!(folder.names(), names);
    }
}

#[test]
fn one_target_twice_in_a_commit_changes_nothing() {
    let folder = Folder::new();
    let names = folder.names();
    let error = AtomicFile::commit_all(["a", "./a"].map(|name| started(&folder, name))).unwrap_err();
    assert_mentions(&error.to_string(), "twice");
    assert_eq!(folder.names(), names);
}

#[test]
fn a_save_to_a_name_that_cannot_work_leaves_no_image() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED);
    let (world, names) = (scene.world.clone(), folder.names());
    assert_mentions(&scene.save_as(folder.path("copy.toml/"), &world).unwrap_err().to_string(), "folder");
    assert_eq!(folder.names(), names);
}

#[test]
fn a_scene_that_would_not_load_again_is_not_saved() {
    let folder = Folder::new();
    let mut scene = folder.load(COMMENTED);
    let (mut world, names) = (scene.world.clone(), folder.names());
    paint(&mut world, 0);
    let deep = (0..140).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner]));
    edit_flora(&mut world, |flora| flora.grass[0].varieties[0].user = deep);
    assert_mentions(&scene.save(&world).unwrap_err().to_string(), "too deeply nested");
    assert_eq!((folder.text("scene.toml"), folder.names()), (COMMENTED.into(), names));
}
