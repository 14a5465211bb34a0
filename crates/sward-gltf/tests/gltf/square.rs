//! A small glTF file for tests to vary.

use base64::Engine;
use serde_json::{Value, json};

/// A unit square in the xy plane as a strip, then its texture coordinates, colours and two triangles.
pub fn buffer() -> Vec<u8> {
    let positions: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let uvs: [f32; 8] = [0., 0., 1., 0., 0., 1., 1., 1.];
    let colours = [255, 0, 51, 0].repeat(4);
    [bytemuck::cast_slice(&positions), bytemuck::cast_slice(&uvs), &colours[..], &[0, 1, 2, 2, 1, 3, 0, 0]]
        .concat()
}

pub fn data_uri(bytes: &[u8]) -> String {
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
