use std::sync::Arc;

use base64::Engine;
use serde_json::{Value, json};
use sward_mesh::Mesh;

use crate::support::*;

/// A unit square in the xy plane as a strip, then its texture coordinates, colours and two triangles.
fn buffer() -> Vec<u8> {
    let positions: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let uvs: [f32; 8] = [0., 0., 1., 0., 0., 1., 1., 1.];
    let colours = [255, 0, 51, 0].repeat(4);
    [bytemuck::cast_slice(&positions), bytemuck::cast_slice(&uvs), &colours[..], &[0, 1, 2, 2, 1, 3, 0, 0]]
        .concat()
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

pub fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2 }, "indices": 3, "material": 0 },
        ] }],
        "materials": [{}],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 96, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 104 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 16, "byteStride": 4 },
        ],
        "buffers": [{ "byteLength": 104, "uri": data_uri(&buffer()) }],
    })
}

fn try_read(folder: &Folder, file: impl AsRef<[u8]>) -> Result<Arc<Mesh>, String> {
    folder.write("plants/plant.gltf", file);
    Ok(folder.try_load(format!("{TERRAIN}{GRASS}mesh = 'plants/plant.gltf'"))?.meshes["tuft"][0].clone())
}

fn read(gltf: &Value) -> Arc<Mesh> {
    try_read(&Folder::new(), gltf.to_string()).unwrap()
}

#[test]
fn nested_transforms_apply_and_a_mirror_keeps_its_front() {
    let mut gltf = square();
    gltf["nodes"] = json!([
        { "translation": [10, 0, 0], "children": [1, 2] },
        { "mesh": 0, "scale": [2, 3, 1] },
        { "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
        { "mesh": 0, "translation": [99, 99, 99] },
    ]);
    let mesh = read(&gltf);
    assert_eq!((mesh.parts().len(), mesh.bounds()), (2, [[9.0, 0.0, 0.0], [12.0, 3.0, 5.0]]));
    for vertex in mesh.parts().iter().flat_map(|part| part.vertices()) {
        assert_eq!((vertex.normal, vertex.color), ([0.0, 0.0, 1.0], [1.0, 0.0, 0.2, 1.0]));
    }
}

#[test]
fn strips_and_fans_without_indices_become_triangles() {
    let mut gltf = square();
    let primitive = |mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode });
    gltf["meshes"][0]["primitives"] = json!([primitive(5), primitive(1), primitive(6)]);
    let mesh = read(&gltf);
    let corner = |vertex: &sward_mesh::Vertex| (vertex.position[0] + 2.0 * vertex.position[1]) as u8;
    let corners: Vec<Vec<u8>> =
        mesh.parts().iter().map(|part| part.vertices().iter().map(corner).collect()).collect();
    assert_eq!(corners, [[0, 1, 2, 1, 3, 2], [1, 2, 0, 2, 3, 0]]);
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
fn sparse_accessors_replace_their_elements() {
    let mut gltf = square();
    // Element 3, which the last index names, takes the value of element 0.
    gltf["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": 0, "byteOffset": 101, "componentType": 5121 },
        "values": { "bufferView": 0 },
    });
    assert_eq!(read(&gltf).parts()[0].vertices()[5].position, [0.0; 3]);
}

#[test]
fn a_broken_file_gets_its_cause() {
    let cases: [(&str, Value, &str); 6] = [
        ("/accessors/0/count", json!(400), "past its buffer"),
        ("/accessors/3/componentType", json!(5123), "past its buffer"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "positions do not exist"),
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0", json!({}), "no triangles"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin: there is no such file"),
    ];
    let folder = Folder::new();
    for (pointer, value, cause) in cases {
        let mut gltf = square();
        *gltf.pointer_mut(pointer).unwrap() = value;
        assert_mentions(&try_read(&folder, gltf.to_string()).unwrap_err(), cause);
    }
    let mut gltf = square();
    gltf["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_mentions(&try_read(&folder, gltf.to_string()).unwrap_err(), "KHR_draco_mesh_compression");
}
