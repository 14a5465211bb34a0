//! The files that a mesh names.

use std::sync::Arc;

use serde_json::json;
use sward_mesh::Mesh;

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
