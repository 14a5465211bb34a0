//! A host gives a scene from memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io;

use serde_json::json;
use sward_runtime::foliage::Plant;
use sward_runtime::{Foliage, Removals};
use sward_scene::{Assets, Scene};

use crate::square::{buffer, square};
use crate::support::*;

const SCENE: &str = r#"
foliage = "placed.foliage"
removals = "felled.removals"

[terrain]
heightmap = "..\Maps\h_{x}_{y}.r16"
height_range = [0, 8]

[layers]
lush = { file = "../maps/SPLAT.png", channel = "g" }
dirt = { file = "./../maps/splat.png", channel = "r" }

[[grass]]
name = "meadow"
layers = ["lush"]

[[grass.variety]]
name = "tuft"
mesh = "../plants/square.gltf"

[[foliage_variety]]
name = "oak"
"#;

fn level() -> BTreeMap<String, Vec<u8>> {
    let mut gltf = square();
    gltf["buffers"][0]["uri"] = json!("data/square.bin");
    let mut foliage = Foliage::default();
    foliage.place("oak", Plant::new([3.0, 4.0])).unwrap();
    let tile = |left: usize| grid([9, 9], |x, y| word(left + x, y, 0).to_le_bytes()).concat();
    let files = [
        ("levels/scene.toml", SCENE.into()),
        ("levels/placed.foliage", foliage.to_bytes()),
        ("levels/felled.removals", Removals::default().to_bytes()),
        ("maps/h_0_0.r16", tile(0)),
        ("maps/h_1_0.r16", tile(8)),
        ("maps/splat.png", Folder::new().read("splat.png")),
        ("plants/square.gltf", gltf.to_string().into()),
        ("plants/data/square.bin", buffer()),
    ];
    files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect()
}

/// Cannot list, and records what it is asked for.
struct Archive {
    files: BTreeMap<String, Vec<u8>>,
    asked: RefCell<Vec<String>>,
}

impl Archive {
    fn with_scene(text: &str) -> Self {
        let mut files = level();
        files.insert("scene.toml".into(), text.into());
        Self { files, asked: RefCell::default() }
    }
}

impl Assets for Archive {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.asked.borrow_mut().push(path.into());
        if path == "locked.png" {
            return Err(io::Error::other("the archive needs a password"));
        }
        self.files.read(path)
    }
}

#[test]
fn assets_give_the_same_scene_as_files() {
    let folder = Folder::new();
    level().iter().for_each(|(path, bytes)| folder.write(path, bytes));
    let from_disk = Scene::load(folder.path("levels/scene.toml")).unwrap();
    let hashed: HashMap<_, _> = level().into_iter().collect();
    for assets in [&level() as &dyn Assets, &hashed] {
        let scene = Scene::load_from(assets, "levels/scene.toml").unwrap();
        assert_eq!(heights(&scene), grid([17, 9], |x, y| word(x, y, 0)));
        assert!(plants(&scene.world) == plants(&from_disk.world));
        assert!(scene.meshes == from_disk.meshes);
        assert_eq!(scene.world.foliage().len("oak"), 1);
        let mut files: Vec<&str> = scene.files().iter().map(|path| path.to_str().unwrap()).collect();
        files.sort();
        assert_eq!(files, Vec::from_iter(level().keys()));
    }
}

#[test]
fn a_scene_from_assets_is_saved_whole_and_only_where_the_host_says() {
    let mut scene = Scene::load_from(&level(), "levels/scene.toml").unwrap();
    let world = scene.world.clone();
    assert_mentions(scene.save(&world).unwrap_err().message(), "it has no file yet");
    let folder = Folder::new();
    scene.save_as(folder.path("copy.toml"), &world).unwrap();
    assert_eq!(scene.path(), Some(folder.path("copy.toml").as_path()));
    assert!(plants(&Scene::load(folder.path("copy.toml")).unwrap().world) == plants(&world));
}

#[test]
fn every_image_with_the_files_beside_it_is_the_same_from_assets() {
    for folder in ["images", "gis"] {
        let mut assets = BTreeMap::new();
        for entry in std::fs::read_dir(image_fixture(folder)).unwrap().map(Result::unwrap) {
            assets.insert(entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        let disk = Folder::new();
        assets.iter().for_each(|(name, bytes)| disk.write(name, bytes));
        let is_image = |name: &&String| ![".xml", ".msk", ".prj"].iter().any(|end| name.ends_with(end));
        for name in Vec::from_iter(assets.keys().filter(is_image).cloned()) {
            let text = over(&format!("{{ file = '{name}', channel = 1 }}"));
            let from_disk = disk.load(&text);
            assets.insert("scene.toml".into(), text.into());
            let scene = Scene::load_from(&assets, "scene.toml").unwrap();
            assert!(heights(&scene) == heights(&from_disk) && holes(&scene) == holes(&from_disk), "{name}");
            assert_eq!(scene.notes.concat(), disk.plain(&from_disk.notes.concat()));
            assert_eq!(scene.files().len(), from_disk.files().len(), "{name}");
        }
    }
}

#[test]
fn a_store_that_cannot_list_is_asked_once_for_each_file() {
    let archive = Archive::with_scene(&over("'maps\\h_0_0.r16'"));
    Scene::load_from(&archive, "./scene.toml").unwrap();
    assert_eq!(archive.asked.take(), ["scene.toml", "maps/h_0_0.r16"]);
}

#[test]
fn an_asset_that_cannot_be_had_is_named_with_the_cause() {
    let on_disk = image_fixture("images/16-1.png");
    let cases = [
        ("'maps/h_{x}_{y}.r16'", "the host's assets cannot be listed"),
        ("'locked.png'", "locked.png: the archive needs a password"),
        (&quoted(&on_disk), "16-1.png: there is no such file"),
    ];
    for (heightmap, cause) in cases {
        let error = Scene::load_from(&Archive::with_scene(&over(heightmap)), "scene.toml").unwrap_err();
        assert_mentions(&error.to_string(), "scene.toml:2: ");
        assert_mentions(error.message(), cause);
    }
}
