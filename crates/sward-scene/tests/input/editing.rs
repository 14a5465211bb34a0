//! Editing by keys. After each edit the scene is saved, and must load as the world that was edited.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use sward_runtime::foliage::Plant;
use sward_runtime::{Brush, Exclusion, Sampler, Shape, World};
use sward_scene::{EditError, Scene, SceneEditor, ScenePart, scene_schema};

use crate::support::*;

const SCENE: &str = r#"# 1 the field
seed = 3  # 2

[terrain]
heightmap = "height.png"  # 3
height_range = [0, 8]  # 4

[layers]
lush = { file = "splat.png", channel = "a" }  # 5
dirt = { file = "splat.png", channel = "r" }  # 6

[paths]
# 7
road = { points = [[0, 10], [36, 12]] }

[masks]
verge = "ramp(distance(road, 6), 6, 2)"  # 8

# 9
[[grass]]
name = "meadow"
layers = ["lush"]  # 10

# 11
[[grass.variety]]
name = "tuft"
density = 2  # 12
cull = [200, 260]

[[grass]]
name = "roadside"
mask = "verge"

[[grass.variety]]
name = "post"
mesh = "meshes/post.obj"  # 13
sampler = "path"
along = "road"
spacing = 3
avoid = { variety = "oak", radius = 1 }

# 14
[[foliage_variety]]
name = "oak"
mesh = "builtin:tree"

# 15
[[exclude]]
circle = { center = [5, 5], radius = 2 }  # 16

# 17
[[exclude]]
path = { along = "road", width = 2 }
varieties = ["tuft"]
"#;

struct Session {
    folder: Folder,
    scene: Scene,
    editor: SceneEditor,
    world: World,
}

fn variety(name: &str) -> ScenePart {
    ScenePart::Variety(name.into())
}

fn layer_part(name: &str) -> ScenePart {
    ScenePart::Layer(name.into())
}

impl Session {
    fn new() -> Self {
        let folder = Folder::new();
        folder.write("meshes/post.obj", "v 0 0 0\nv 0.2 0 0\nv 0 1 0\nf 1 2 3\n");
        let scene = folder.load(SCENE);
        Self { folder, editor: scene.editor(), world: scene.world.clone(), scene }
    }

    fn try_set(&mut self, part: &ScenePart, key: &str, value: Json) -> Result<ScenePart, EditError> {
        self.editor.set(&mut self.world, part, key, Some(value).filter(|value| !value.is_null()))
    }

    #[track_caller]
    fn set(&mut self, part: &ScenePart, key: &str, value: Json) {
        self.try_set(part, key, value).unwrap();
    }

    fn value(&self, part: &ScenePart, key: &str) -> Json {
        self.editor.values(&self.world, part).unwrap().remove(key).unwrap_or_default()
    }

    fn exclusion(&self, place: usize) -> ScenePart {
        ScenePart::Exclusion(self.world.exclusions().nth(place).unwrap().0)
    }

    fn paint(&mut self, layer: &str) {
        let layer = self.world.terrain().layout().layer(layer).unwrap();
        self.world.edit_terrain(|terrain| terrain.paint(layer, &Brush::new([20.0, 5.0], 4.0), 1.0)).unwrap();
    }

    /// Gives the scene's text.
    #[track_caller]
    fn save(&mut self) -> String {
        self.scene.take_edits(&self.editor);
        self.scene.save(&self.world).unwrap();
        self.check()
    }

    #[track_caller]
    fn check(&mut self) -> String {
        self.editor.catch_up(&self.scene);
        let text = std::fs::read_to_string(self.scene.path().unwrap()).unwrap();
        let loaded =
            Scene::load(self.scene.path().unwrap()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let exclusions = |world: &World| {
            format!("{:?}", Vec::from_iter(world.exclusions().map(|(_, own, names)| (own, names))))
        };
        let change = loaded.world.terrain().clone().restore(self.world.terrain());
        assert!(change.is_ok_and(|change| change.is_empty()), "{text}");
        assert_eq!(loaded.world.flora(), self.world.flora(), "{text}");
        assert_eq!(exclusions(&loaded.world), exclusions(&self.world), "{text}");
        assert!(
            loaded.world.foliage() == self.world.foliage()
                && loaded.world.removals() == self.world.removals()
        );
        assert!(loaded.meshes == self.editor.meshes && loaded.colors == self.editor.colors, "{text}");
        text
    }
}

/// The numbers of the comments that a text has lost.
fn lost(text: &str) -> Vec<u32> {
    let kept: Vec<u32> =
        text.split("# ").filter_map(|rest| rest.split_whitespace().next()?.parse().ok()).collect();
    (1..=17).filter(|number| !kept.contains(number)).collect()
}

#[test]
fn every_key_takes_its_example_or_refuses_it_and_changes_nothing() {
    let probe = Session::new();
    let named =
        [ScenePart::Path("road".into()), ScenePart::Mask("verge".into()), ScenePart::Grass("meadow".into())];
    let others =
        [ScenePart::Top, ScenePart::Terrain, layer_part("lush"), probe.exclusion(0), probe.exclusion(1)];
    let mut refused = Vec::new();
    for part in named.into_iter().chain(others).chain(["tuft", "post", "oak"].map(variety)) {
        for key in probe.editor.keys(&probe.world, &part).into_iter().filter(|key| key.name != "name") {
            let mut session = Session::new();
            let (world, editor) = (session.world.checkpoint(), session.editor.clone());
            if session.try_set(&part, key.name, key.example.clone()).is_err() {
                assert!(session.world.is_at(&world) && session.editor.is_like(&editor));
                refused.push((part.clone(), key.name));
            }
            assert_eq!(lost(&session.save()), [0; 0], "{part} {}", key.name);
        }
    }
    // An image's keys depend on its file, and a path needs points that differ.
    refused
        .retain(|(part, key)| !matches!(part, ScenePart::Terrain | ScenePart::Layer(_)) && *key != "points");
    assert_eq!(refused, []);
}

#[test]
fn every_key_of_the_schema_is_offered() {
    let mut session = Session::new();
    let schema = scene_schema()["properties"].clone();
    let offered = |session: &Session, part: &ScenePart| -> BTreeSet<String> {
        session.editor.keys(&session.world, part).iter().map(|key| key.name.into()).collect()
    };
    let in_schema = |table: &Json| -> BTreeSet<String> {
        table["properties"].as_object().unwrap().keys().cloned().collect()
    };
    assert_eq!(offered(&session, &ScenePart::Terrain), in_schema(&schema["terrain"]));
    assert_eq!(
        offered(&session, &layer_part("lush")),
        in_schema(&schema["layers"]["additionalProperties"]["anyOf"][1])
    );
    let mut of_grass = offered(&session, &ScenePart::Grass("meadow".into()));
    of_grass.insert("variety".into());
    assert_eq!(of_grass, in_schema(&schema["grass"]["anyOf"][1]));

    let mut of_varieties = BTreeSet::new();
    for sampler in ["poisson", "rows", "path", "halton", "grid"] {
        session.set(&variety("tuft"), "sampler", json!(sampler));
        of_varieties.extend(offered(&session, &variety("tuft")));
    }
    assert_eq!(of_varieties, in_schema(&schema["foliage_variety"]["anyOf"][1]));
}

#[test]
fn a_value_brings_the_keys_that_it_needs_and_drops_those_that_it_rules_out() {
    let mut session = Session::new();
    let tuft = variety("tuft");
    session.set(&tuft, "sampler", json!("poisson"));
    assert_eq!(session.value(&tuft, "min_distance"), 0.57);
    session.set(&tuft, "sampler", json!("path"));
    session.set(&tuft, "yaw", json!([0, 0]));
    let placement = &session.world.flora().grass[0].varieties[0].placement;
    assert_eq!((placement.sampler, &*placement.along, placement.jitter), (Sampler::Path, "road", 0.0));

    session.set(&tuft, "scale", json!({ "xz": [1, 2] }));
    session.set(&tuft, "scale", json!({ "xz": [1, 2], "x": [3, 4] }));
    assert_eq!(session.value(&tuft, "scale"), json!({ "x": [3.0, 4.0], "y": [1.0, 1.0], "z": [1.0, 1.0] }));
    session.set(&ScenePart::Grass("meadow".into()), "mask", json!("dirt"));
    let text = session.save();
    assert!(!text.contains("density") && !text.contains("layers = ") && lost(&text).is_empty(), "{text}");
}

#[test]
fn one_end_of_a_range_pushes_the_other_only_when_it_passes_it() {
    let mut session = Session::new();
    for (given, expected) in [([200, 500], [200.0, 500.0]), ([200, 5], [5.0, 5.0]), ([70, 5], [70.0, 70.0])] {
        session.set(&variety("tuft"), "cull", json!(given));
        assert_eq!(session.value(&variety("tuft"), "cull"), json!(expected));
    }
}

#[test]
fn a_refusal_gives_its_cause_and_the_place_in_an_expression() {
    let mut session = Session::new();
    let mistake =
        session.try_set(&ScenePart::Mask("verge".into()), "mask", json!("lush * drit")).unwrap_err();
    assert_eq!(mistake.offset(), Some(7));
    assert_mentions(&mistake.to_string(), "dirt");
    for (key, value, cause) in [
        ("density", json!(-1), "density"),
        ("mesh", json!(["no.glb"]), "no such file"),
        ("sed", json!(1), "no key"),
    ] {
        assert_mentions(&session.try_set(&variety("tuft"), key, value).unwrap_err().to_string(), cause);
    }
    assert_eq!(session.save(), SCENE);
}

#[test]
fn a_new_name_moves_no_plant_and_keeps_the_comments() {
    let mut session = Session::new();
    session.world.edit_foliage(|foliage, _| foliage.place("oak", Plant::new([9.0, 10.5]))).unwrap();
    let instances = |world: &World| BTreeSet::from_iter(plants(world).into_iter().map(|(.., bytes)| bytes));
    let before = instances(&session.world);
    let parts =
        [ScenePart::Path("road".into()), ScenePart::Mask("verge".into()), ScenePart::Grass("meadow".into())];
    for part in parts.into_iter().chain(["tuft", "post", "oak"].map(variety)) {
        let between = session.try_set(&part, "name", json!("between")).unwrap();
        session.set(&between, "name", json!(format!("new_{}", part.name().unwrap())));
    }
    assert!(instances(&session.world) == before);
    assert_mentions(
        &session.try_set(&variety("new_oak"), "name", json!("new_tuft")).unwrap_err().to_string(),
        "already",
    );
    let text = session.save();
    assert!(
        lost(&text).is_empty() && text.contains("# 7\nnew_road = ") && text.contains("distance(new_road, 6)"),
        "{text}"
    );
}

#[test]
fn a_moved_exclusion_keeps_its_comments_and_an_undone_removal_its_place() {
    let mut session = Session::new();
    let (circle, before) = (session.exclusion(0), session.world.checkpoint());
    session.set(&circle, "circle", json!({ "center": [9, 9], "radius": 2 }));
    session.set(&circle, "varieties", json!(["post"]));
    assert_mentions(
        &session.save(),
        "# 15\n[[exclude]]\ncircle = { center = [9.0, 9.0], radius = 2.0 }  # 16",
    );
    session.editor.remove(&mut session.world, &circle).unwrap();
    assert_eq!(lost(&session.save()), [15, 16]);
    session.world.restore(&before);
    session
        .world
        .add_exclusion(
            Exclusion::new(Shape::Polygon(vec![[0.0; 2], [3.0, 0.0], [0.0, 3.0]]), 0.0).unwrap(),
            &[],
        )
        .unwrap();
    assert_eq!(lost(&session.save()), [15, 16]);
}

#[test]
fn layers_come_and_go_and_the_other_images_stay_the_artists_own() {
    let mut session = Session::new();
    for name in ["snow", "bare", "imported"] {
        session.editor.add_layer(&mut session.world, name).unwrap();
    }
    session.paint("snow");
    session.set(&layer_part("snow"), "color", json!([0.9, 0.9, 1.0]));
    session.set(&layer_part("imported"), "file", json!("height.png"));
    session.editor.remove(&mut session.world, &layer_part("dirt")).unwrap();
    let in_use = session.editor.remove(&mut session.world, &layer_part("lush")).unwrap_err();
    assert_mentions(&in_use.to_string(), "meadow");

    let text = session.save();
    assert!(
        lost(&text).is_empty()
            && text.contains("heightmap = \"height.png\"")
            && text.contains("lush = { file = \"splat.png\""),
        "{text}"
    );
    let names = session.folder.names();
    assert_eq!(session.save(), text);
    assert_eq!(session.folder.names(), names);
}

#[test]
fn a_key_of_the_terrain_keeps_unsaved_paint_and_can_be_undone_across_a_save() {
    let mut session = Session::new();
    let (world, editor) = (session.world.checkpoint(), session.editor.clone());
    session.paint("dirt");
    session.world.edit_terrain(|terrain| terrain.sculpt(&Brush::new([5.0, 5.0], 3.0), 0.5)).unwrap();
    let height = session.world.terrain().height_at(5.0, 5.0).unwrap();
    session.set(&ScenePart::Terrain, "spacing", json!([2, 2]));
    session.set(&ScenePart::Terrain, "height_range", json!([0, 16]));
    session.set(&layer_part("lush"), "invert", json!(true));
    assert_eq!(session.world.terrain().height_at(10.0, 10.0), Some(2.0 * height));
    assert_eq!(session.world.terrain().weight_at(1, 40.0, 10.0), Some(1.0));
    let refusal = session.try_set(&layer_part("dirt"), "invert", json!(true)).unwrap_err();
    assert_mentions(&refusal.to_string(), "unsaved work");

    assert_eq!(lost(&session.save()), [0; 0]);
    session.set(&layer_part("dirt"), "invert", json!(true));
    session.save();
    session.world.restore(&world);
    session.editor = editor;
    assert_mentions(&session.save(), "heightmap = \"height.png\"  # 3");
}

#[test]
fn a_mesh_of_ones_own_is_named_and_never_copied() {
    let mut session = Session::new();
    let rail =
        session.editor.add_variety(&mut session.world, Some("meadow"), "rail", "meshes/post.obj").unwrap();
    session.editor.add_variety(&mut session.world, None, "bush", "builtin:shrub").unwrap();
    session.set(&variety("post"), "lod", json!([20]));
    session.set(&rail, "vertex_colors", json!(false));
    assert_eq!(session.value(&rail, "mesh"), json!(["meshes/post.obj"]));
    let text = session.save();
    assert!(text.matches("meshes/post.obj").count() == 2 && !text.contains(".glb"), "{text}");
}

#[test]
fn what_is_in_use_stays_and_a_variety_takes_its_plants_and_exclusions_along() {
    let mut session = Session::new();
    let Session { editor, world, .. } = &mut session;
    world.edit_foliage(|foliage, _| foliage.place("oak", Plant::new([9.0, 9.0]))).unwrap();
    for part in [ScenePart::Path("road".into()), ScenePart::Mask("verge".into()), variety("oak")] {
        assert_mentions(&editor.remove(world, &part).unwrap_err().to_string(), "in use");
    }
    for part in [
        ScenePart::Grass("roadside".into()),
        variety("oak"),
        variety("tuft"),
        ScenePart::Mask("verge".into()),
        ScenePart::Path("road".into()),
    ] {
        editor.remove(world, &part).unwrap();
    }
    assert!(world.foliage().is_empty() && world.exclusions().count() == 1);
    session.save();
}

#[test]
fn a_copy_in_another_folder_keeps_every_comment_and_shares_no_image() {
    let mut session = Session::new();
    session.world.edit_foliage(|foliage, _| foliage.place("oak", Plant::new([9.0, 9.0]))).unwrap();
    session.set(&ScenePart::Terrain, "spacing", json!([2, 2]));
    session.set(&ScenePart::Terrain, "color", json!({ "file": "splat.png" }));
    let original = session.save();
    let (world, editor) = (session.world.checkpoint(), session.editor.clone());
    session.set(&ScenePart::Terrain, "spacing", Json::Null);
    session.set(&variety("tuft"), "name", json!("blade"));
    session.set(&session.exclusion(0), "fade", json!(1));
    session.editor.remove(&mut session.world, &layer_part("dirt")).unwrap();

    std::fs::create_dir(session.folder.path("other")).unwrap();
    session.scene.take_edits(&session.editor);
    session.scene.save_as(session.folder.path("other/copy.toml"), &session.world).unwrap();
    let text = session.check();
    assert!(
        lost(&text).is_empty() && text.contains("../meshes/post.obj") && !text.contains("splat"),
        "{text}"
    );
    assert_eq!(session.folder.text("scene.toml"), original);

    // Its keys name the images of the first folder.
    session.world.restore(&world);
    session.editor = editor;
    session.editor.catch_up(&session.scene);
    session.save();
}
