//! Reading a plant from glTF and OBJ.

mod obj;
mod square;
mod textures;
mod valid;

use serde_json::{Value, json};
use sward_gltf::{GltfError, GltfMesh, read_mesh};
use sward_mesh::Mesh;

use square::square;

fn read_bytes(file: &[u8]) -> Result<GltfMesh, GltfError> {
    read_mesh(file, |name| Err(format!("{name}: there is no such file")))
}

fn try_read(gltf: &Value) -> Result<Mesh, GltfError> {
    Ok(read_bytes(gltf.to_string().as_bytes())?.mesh)
}

fn read(gltf: &Value) -> Mesh {
    try_read(gltf).unwrap()
}

#[track_caller]
fn assert_refused(gltf: &Value, cause: &str) {
    let message = try_read(gltf).unwrap_err().to_string();
    assert!(message.contains(cause), "{cause:?} is not in: {message}");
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
    for (pointer, value, cause) in cases {
        let mut gltf = square();
        *gltf.pointer_mut(pointer).unwrap() = value;
        assert_refused(&gltf, cause);
    }
    let mut gltf = square();
    gltf["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused(&gltf, "KHR_draco_mesh_compression");
}
