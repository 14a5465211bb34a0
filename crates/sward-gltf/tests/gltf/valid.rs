//! Files that the specification allows, and what it says they show.

use serde_json::{Value, json};
use sward_mesh::Mesh;

use crate::square::{buffer, square};
use crate::{assert_refused, read, read_bytes};

fn fixture(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn triangles(mesh: &Mesh) -> usize {
    mesh.parts().iter().map(|part| part.indices().len() / 3).sum()
}

fn assert_bounds(mesh: &Mesh, expected: [[f32; 3]; 2]) {
    let bounds = mesh.bounds();
    let near = bounds.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(near, "{bounds:?} is not {expected:?}");
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut gltf = fixture(include_str!("fixtures/skinned.gltf"));
    assert_bounds(&read(&gltf), [[-0.5, 0.0, 0.0], [0.5, 2.0, 0.0]]);
    gltf["nodes"][1]["translation"] = json!([700, 0, 0]);
    // The armature's scale of 0.01 makes this 3 m.
    gltf["nodes"][2]["translation"] = json!([0, 0, 300]);
    assert_bounds(&read(&gltf), [[-0.5, 0.0, 3.0], [0.5, 2.0, 3.0]]);
}

#[test]
fn each_instance_of_a_node_is_drawn() {
    // The triangle's own corners are its three instances' translations.
    let mut gltf = fixture(include_str!("fixtures/instancing-required.gltf"));
    gltf["nodes"][0]["scale"] = json!([2, 1, 1]);
    let mesh = read(&gltf);
    assert_eq!(triangles(&mesh), 3);
    assert_bounds(&mesh, [[-2.0, 0.0, 0.0], [2.0, 4.0, 0.0]]);
}

#[test]
fn an_empty_second_scene_is_passed_over() {
    assert_eq!(triangles(&read(&fixture(include_str!("fixtures/empty-second-scene.gltf")))), 1);
}

#[test]
fn a_plant_is_found_outside_an_empty_default_scene_and_outside_any_node() {
    let mut gltf = square();
    gltf["scene"] = json!(0);
    gltf["scenes"] = json!([{}, { "nodes": [0] }]);
    let found = read_bytes(gltf.to_string().as_bytes()).unwrap();
    assert_eq!(found.mesh, read(&square()));
    assert_eq!(found.notes, ["its default scene is empty, so scene 1 was read"]);

    let mut gltf = square();
    gltf["scenes"] = json!([]);
    gltf["nodes"] = json!([{ "name": "empty" }]);
    assert_eq!(read(&gltf), read(&square()));
}

#[test]
fn morph_targets_count_by_the_nodes_weights_or_else_the_meshs() {
    // The target moves each corner by its own position.
    let mut gltf = square();
    gltf["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }]);
    assert_bounds(&read(&gltf), [[0.0; 3], [1.0, 1.0, 0.0]]);
    gltf["meshes"][0]["weights"] = json!([0.5]);
    assert_bounds(&read(&gltf), [[0.0; 3], [1.5, 1.5, 0.0]]);
    gltf["nodes"][0]["weights"] = json!([-0.75]);
    assert_bounds(&read(&gltf), [[0.0; 3], [0.25, 0.25, 0.0]]);
}

#[test]
fn what_is_not_drawn_may_hold_anything() {
    let mut gltf = square();
    let mut push = |list: &str, item: Value| gltf[list].as_array_mut().unwrap().push(item);
    push("accessors", json!({ "componentType": 5126, "count": 4_000_000_000_u64, "type": "MAT4" }));
    push("buffers", json!({ "byteLength": 4, "uri": "absent.bin" }));
    push("scenes", json!({}));
    gltf["animations"] = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
    gltf["cameras"] = json!([{ "type": "fisheye" }]);
    gltf["textures"] = json!([{}]);
    gltf["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_animation_pointer"]);
    gltf["nodes"][0] = json!({ "mesh": 0.0, "extras": "DEEP" });
    gltf["asset"]["extras"] = json!("DEEP");
    gltf["materials"][0]["extensions"] = json!({ "X_mine": "DEEP" });
    gltf["meshes"][0]["primitives"][0]["extras"] = json!("DEEP");
    gltf["meshes"][0]["primitives"][0]["attributes"]["_WIND"] = json!(1);
    let deep = "[".repeat(500) + &"]".repeat(500);
    let file = gltf.to_string().replace("\"DEEP\"", &deep);
    assert_eq!(read_bytes(file.as_bytes()).unwrap().mesh, read(&square()));
}

#[test]
fn a_glb_may_have_chunks_that_we_do_not_know() {
    let chunk = |kind: &[u8; 4], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes[..]].concat()
    };
    let mut with_chunk = square();
    with_chunk["buffers"] = json!([{ "byteLength": 104 }]);
    for (gltf, binary) in [(square(), Vec::new()), (with_chunk, chunk(b"BIN\0", buffer()))] {
        let chunks = [chunk(b"JSON", gltf.to_string().into()), binary, chunk(b"MINE", vec![1; 8])].concat();
        let file =
            [b"glTF", &2_u32.to_le_bytes(), &(chunks.len() as u32 + 12).to_le_bytes(), &chunks[..]].concat();
        assert_eq!(read_bytes(&file).unwrap().mesh, read(&square()));
        for length in 0..file.len() {
            assert!(read_bytes(&file[..length]).is_err(), "cut to {length} bytes");
        }
    }
}

#[test]
fn other_json_is_told_from_a_damaged_file() {
    assert_refused(&json!({ "asset": { "version": "1.0" }, "nodes": { "a": {} } }), "it is glTF 1");
    assert_refused(&json!({ "nodes": "many" }), "it is JSON, but not glTF");
}

#[test]
fn named_levels_are_kept_apart() {
    let read = read_bytes(include_bytes!("fixtures/lods-in-one-file.gltf")).unwrap();
    assert_eq!([&read.mesh].into_iter().chain(&read.coarser).map(triangles).collect::<Vec<_>>(), [8, 4, 1]);
}

#[test]
fn a_level_is_inherited_and_a_part_without_one_is_in_all() {
    let mut gltf = square();
    gltf["scenes"][0]["nodes"] = json!([0, 1, 2]);
    gltf["nodes"] = json!([
        { "name": "Oak_lod10.001", "mesh": 0 },
        { "name": "Oak_LOD2", "children": [3, 4] },
        { "name": "Lodgepole trunk", "mesh": 0 },
        { "name": "leaves", "mesh": 0 },
        { "mesh": 0 },
    ]);
    let read = read_bytes(gltf.to_string().as_bytes()).unwrap();
    assert_eq!((triangles(&read.mesh), read.coarser.iter().map(triangles).collect()), (6, vec![4]));
}

#[test]
fn a_small_file_cannot_ask_for_gigabytes() {
    let sparse = json!({
        "count": 1, "indices": { "bufferView": 0, "byteOffset": 96, "componentType": 5121 }, "values": { "bufferView": 0 },
    });
    let mut gltf = square();
    gltf["accessors"][3] =
        json!({ "componentType": 5125, "count": 90_000_000, "type": "SCALAR", "sparse": sparse });
    assert_refused(&gltf, "past the limit");

    // Each use is within the limit, and all of them together are not.
    gltf["accessors"][3]["count"] = json!(900_000);
    gltf["nodes"] = vec![json!({ "mesh": 0 }); 1000].into();
    gltf["scenes"][0]["nodes"] = (0..1000).collect();
    assert_refused(&gltf, "past the limit of 16777216 vertices");

    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 3 } } });
    gltf["nodes"][0]["extensions"] = instancing;
    gltf["scenes"][0]["nodes"] = json!([0]);
    assert_refused(&gltf, "past the limit of 16777216 vertices");

    let mut gltf = square();
    gltf["accessors"][1] = json!({ "componentType": 5126, "count": 4_000_000_000_u64, "type": "VEC2" });
    assert_refused(&gltf, "where 4 are needed");
}

#[test]
fn control_characters_do_not_reach_a_message() {
    let mut gltf = square();
    gltf["extensionsRequired"] = json!(["X_\u{1b}[2J\u{9b}\u{202e}"]);
    let notes = read_bytes(gltf.to_string().as_bytes()).unwrap().notes;
    assert_eq!(notes, ["it asks for the extension X_\\u{1b}[2J\\u{9b}\\u{202e}, and was read without it"]);
    gltf["buffers"][0]["uri"] = json!("%1b[2J\n.bin");
    assert_refused(&gltf, "\\u{1b}[2J\\n.bin: there is no such file");
}
