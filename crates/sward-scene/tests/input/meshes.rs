//! Mesh files, the files that they name, and the keys that change them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use sward_mesh::Mesh;
use sward_scene::{Scene, tint_of};

use crate::square::{buffer, data_uri, square};
use crate::support::*;

fn try_read(folder: &Folder, file: impl AsRef<[u8]>) -> Result<Arc<Mesh>, String> {
    folder.write("plants/plant.gltf", file);
    Ok(folder.try_load(format!("{TERRAIN}{GRASS}mesh = 'plants/plant.gltf'"))?.meshes["tuft"][0].clone())
}

#[test]
fn a_texture_comes_from_a_file_a_data_uri_or_the_binary_chunk() {
    let folder = Folder::new();
    let png = folder.read("splat.png");
    folder.write("plants/leaf maps/leaf.png", &png);
    let mut gltf = square();
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 2], "offset": [0.5, 0] } } });
    gltf["materials"][0] = json!({
        "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": texture },
    });
    gltf["textures"] = json!([{ "source": 0 }]);
    let mut files = Vec::new();
    for uri in ["leaf%20maps/leaf.png".into(), "leaf maps\\leaf.png".into(), data_uri(&png)] {
        gltf["images"] = json!([{ "uri": uri }]);
        files.push(gltf.to_string().into_bytes());
    }
    gltf["images"] = json!([{ "bufferView": 2, "mimeType": "image/png" }]);
    gltf["buffers"] = json!([{ "byteLength": 104 + png.len() }]);
    gltf["bufferViews"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "buffer": 0, "byteOffset": 104, "byteLength": png.len() }));
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let (json, bin) = (gltf.to_string().into_bytes().into(), Some([buffer(), png].concat().into()));
    files.push(gltf::Glb { header, json, bin }.to_vec().unwrap());

    for file in files {
        let mesh = try_read(&folder, file).unwrap();
        let (part, material) = (&mesh.parts()[0], mesh.parts()[0].material());
        assert_eq!(
            (material.alpha_cutoff, material.double_sided, material.base_color[0]),
            (Some(0.25), true, 0.5)
        );
        assert_eq!(
            material.texture.as_ref().unwrap().pixels()[4..8],
            [0, 1, 2, 3].map(|channel| byte(1, 0, channel))
        );
        assert_eq!(part.vertices()[1].uv, [2.5, 0.0]);
    }
}

#[test]
fn a_percent_sign_in_a_name_can_mean_itself() {
    let folder = Folder::new();
    folder.write("plants/50%25.bin", buffer());
    let mut gltf = square();
    gltf["buffers"][0]["uri"] = json!("50%25.bin");
    assert_eq!(try_read(&folder, gltf.to_string()).unwrap().bounds(), [[0.0; 3], [1.0, 1.0, 0.0]]);
}

#[test]
fn a_missing_buffer_is_named_with_its_folder() {
    let mut gltf = square();
    gltf["buffers"][0]["uri"] = json!("gone.bin");
    let error = try_read(&Folder::new(), gltf.to_string()).unwrap_err();
    assert_mentions(&error, "gone.bin: there is no such file");
    assert_mentions(&error, "buffer plants");
}

/// A folder with one of the glTF reader's files as `plant.gltf`, and the start of a scene that names it.
fn with_plant(name: &str) -> (Folder, String) {
    let folder = Folder::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sward-gltf/tests/gltf/fixtures");
    folder.write("plant.gltf", std::fs::read(fixtures.join(name)).unwrap());
    (folder, format!("{TERRAIN}{GRASS}mesh = 'plant.gltf'\n"))
}

fn triangles(scene: &Scene) -> Vec<usize> {
    let count = |mesh: &Arc<Mesh>| mesh.parts().iter().map(|part| part.indices().len() / 3).sum();
    scene.meshes["tuft"].iter().map(count).collect()
}

#[test]
fn a_file_gives_as_many_of_its_levels_as_lod_asks_for() {
    let (folder, text) = with_plant("lods-in-one-file.gltf");
    let scene = folder.load(&text);
    assert_eq!(triangles(&scene), [8]);
    assert_mentions(
        &scene.notes.concat(),
        "3 levels of detail, of which variety \"tuft\" draws only the first;",
    );
    let scene = folder.load(format!("{text}lod = [10, 20, 30]"));
    assert_eq!((triangles(&scene), scene.notes), (vec![8, 4, 1], vec![]));

    folder.write("far.obj", "v -0.5 0 0\nv 0.5 0 0\nv 0 2 0\nf 1 2 3\nf 3 2 1");
    let list = text.replace("'plant.gltf'", "['plant.gltf', 'plant.gltf', 'far.obj']");
    assert_eq!(triangles(&folder.load(format!("{list}lod = [10, 20]"))), [8, 4, 2]);
}

#[test]
fn a_plant_far_from_its_origin_gets_a_note() {
    let (folder, text) = with_plant("mesh-off-origin.gltf");
    assert_mentions(&folder.load(&text).notes.concat(), "19.50 m from its file's origin");
    folder.write("plant.gltf", folder.text("plant.gltf").replace("[20, 0, 0]", "[0.7, 0, 0]"));
    assert_eq!(folder.load(&text).notes, [""; 0]);
}

#[test]
fn vertex_colours_are_left_out_only_for_the_variety_that_asks() {
    let (folder, text) = with_plant("wind-colours.gltf");
    let scene = folder
        .load(format!("{text}vertex_colors = false\n[[grass.variety]]\nname = 'red'\nmesh = 'plant.gltf'"));
    let [plain, red] = ["tuft", "red"].map(|name| &scene.meshes[name][0].parts()[0]);
    assert!(plain.vertices().iter().all(|vertex| vertex.color == [1.0; 4]));
    assert_eq!(plain.material().base_color, [0.2, 0.6, 0.1, 1.0]);
    assert_eq!(red.vertices()[2].color, [1.0, 0.0, 0.0, 1.0]);
    let [note] = &scene.notes[..] else { panic!("{:?}", scene.notes) };
    assert_mentions(note, "variety \"red\" is partly cut away");
}

#[test]
fn levels_and_left_out_colours_survive_a_save() {
    for (file, keys) in [
        ("wind-colours.gltf", "mesh = 'plant.gltf'\nvertex_colors = false"),
        ("wind-colours.gltf", "mesh = 'plant.gltf'"),
        ("wind-colours.gltf", "mesh = 'builtin:shrub'\nlod = [10]\nvertex_colors = false"),
        ("lods-in-one-file.gltf", "mesh = 'plant.gltf'\nlod = [10, 20]"),
        ("lods-in-one-file.gltf", "mesh = ['plant.gltf', 'builtin:tuft']\nlod = [10]\nvertex_colors = false"),
    ] {
        let (folder, _) = with_plant(file);
        let mut scene = folder.load(format!("{TERRAIN}{GRASS}{keys}"));
        let (mut world, mut flora) = (scene.world.clone(), scene.world.flora().clone());
        flora.grass[0].varieties[0].placement.density = 3.0;
        world.set_flora(flora).unwrap();
        for name in ["scene.toml", "copy.toml"] {
            scene.save_as(folder.path(name), &world).unwrap();
            assert!(Scene::load(folder.path(name)).unwrap().meshes == scene.meshes, "{keys} in {name}");
            assert_eq!(
                folder.text(name).contains("vertex_colors = false"),
                keys.contains("false"),
                "{keys} in {name}"
            );
        }
        assert!(!folder.names().iter().any(|name| name.ends_with(".glb")), "{keys}");
    }
}

#[test]
fn a_level_that_its_file_cannot_name_is_saved_as_a_new_file() {
    let (folder, text) = with_plant("lods-in-one-file.gltf");
    let mut scene = folder.load(format!("{text}lod = [10, 20]"));
    scene.meshes.get_mut("tuft").unwrap().reverse();
    scene.save(&scene.world.clone()).unwrap();
    assert_eq!(triangles(&Scene::load(folder.path("scene.toml")).unwrap()), [1, 4, 8]);
}

#[test]
fn a_hosts_meshes_share_their_texture() {
    let folder = Folder::new();
    let obj = b"mtllib leaf.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";
    let text = format!("{TERRAIN}{GRASS}mesh = ['plants/a.obj', 'plants/b.obj']\nlod = [9]");
    let files = [
        ("scene.toml", text.into_bytes()),
        ("height.png", folder.read("height.png")),
        ("maps/leaf.png", folder.read("splat.png")),
        ("plants/leaf.mtl", b"newmtl leaf\nmap_Kd ../maps/leaf.png".into()),
        ("plants/a.obj", obj.into()),
        ("plants/b.obj", obj.into()),
    ];
    let assets = BTreeMap::from(files.map(|(name, bytes)| (name.to_owned(), bytes)));
    let scene = Scene::load_from(&assets, "scene.toml").unwrap();
    let [a, b] =
        [0, 1].map(|level| scene.meshes["tuft"][level].parts()[0].material().texture.as_ref().unwrap());
    assert!(Arc::ptr_eq(a, b));
    assert_eq!(a.decode().unwrap()[4..8], [0, 1, 2, 3].map(|channel| byte(1, 0, channel)));
}

#[test]
fn the_color_key_wins_over_the_users_color() {
    let scene = Folder::new().load(format!("{TERRAIN}{GRASS}color = [0.5, 1, 2]\nuser.color = [1, 0, 0]"));
    assert_eq!(tint_of(&scene.world.flora().grass[0].varieties[0]), Some([0.5, 1.0, 2.0]));
}
