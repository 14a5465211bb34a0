//! Textures are shared, and decoded only when they are needed.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use sward_gltf::{MeshReader, write_mesh};
use sward_mesh::{Material, Mesh, MeshError, Part, Texture, Vertex, decode_textures, srgb_to_linear};

use crate::square::{data_uri, square};
use crate::{assert_refused, read, read_bytes};

pub fn picture() -> RgbaImage {
    RgbaImage::from_fn(8, 4, |x, y| [30 * x as u8, 60 * y as u8, 7, if x < 4 { 255 } else { 9 }].into())
}

pub fn encoded(picture: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn texture_of(mesh: &Mesh) -> &Arc<Texture> {
    mesh.parts()[0].material().texture.as_ref().unwrap()
}

fn textured(image: &[u8]) -> Value {
    let mut gltf = square();
    gltf["materials"][0] = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    gltf["textures"] = json!([{ "source": 0 }]);
    gltf["images"] = json!([{ "uri": data_uri(image) }]);
    gltf
}

/// A TGA file's header, with none of its pixels.
fn header_only(width: u16, height: u16) -> Vec<u8> {
    [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &width.to_le_bytes(), &height.to_le_bytes(), &[24, 0]]
        .concat()
}

#[test]
fn a_webp_texture_is_read() {
    let mut gltf = textured(&encoded(picture(), ImageFormat::WebP));
    gltf["extensionsRequired"] = json!(["EXT_texture_webp"]);
    gltf["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    assert_eq!(texture_of(&read(&gltf)).decode().unwrap(), picture().as_raw());
}

#[test]
fn a_texture_that_we_cannot_decode_names_its_extension() {
    let mut gltf = textured(b"KTX");
    assert_refused(&gltf, "save it as PNG");
    gltf["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
    assert_refused(&gltf, "KHR_texture_basisu");
}

#[test]
fn files_with_the_same_image_share_one_texture() {
    let png = encoded(picture(), ImageFormat::Png);
    let mut beside = textured(&png);
    beside["images"] = json!([{ "uri": "leaf.png" }]);
    let mut reader = MeshReader::default();
    let [a, b] = [textured(&png), beside]
        .map(|gltf| reader.read("plant", gltf.to_string().as_bytes(), |_| Ok(png.clone())).unwrap().mesh);
    assert!(Arc::ptr_eq(texture_of(&a), texture_of(&b)));
}

#[test]
fn damaged_pixels_are_found_only_when_they_are_needed() {
    let file = textured(&header_only(2, 2)).to_string();
    let mesh = MeshReader::default().read("oak.gltf", file.as_bytes(), |_| unreachable!()).unwrap().mesh;
    let message = decode_textures([&mesh]).unwrap_err().to_string();
    assert!(message.starts_with("image 0 of oak.gltf cannot be decoded"), "{message}");
    assert_eq!(texture_of(&mesh).pixels(), [255; 16]);
    assert!(write_mesh("oak", &mesh, &mut Vec::new()).is_err());
}

#[test]
fn textures_are_held_to_their_limits_by_their_headers() {
    assert_refused(&textured(&header_only(16_385, 1)), "past the limit of 16384 pixels a side");
    let meshes = [16_384, 16_383, 16_382].map(|height| read(&textured(&header_only(16_384, height))));
    let Err(MeshError::TexturesTooLarge { bytes, .. }) = decode_textures(&meshes) else {
        panic!("the textures should be too large");
    };
    assert_eq!(bytes, 4 * 16_384 * (16_384 + 16_383 + 16_382));
    assert_eq!(sward_mesh::check_textures([&meshes[0]; 70]), Ok(()));
}

#[test]
fn a_base_colour_above_one_keeps_its_product_in_a_file() {
    let grey = Arc::new(Texture::new(1, 1, vec![100, 100, 100, 255]).unwrap());
    let product = |mesh: &Mesh| {
        let (part, material) = (&mesh.parts()[0], mesh.parts()[0].material());
        let texel =
            material.texture.as_ref().map_or(1.0, |own| srgb_to_linear(f32::from(own.pixels()[0]) / 255.0));
        part.vertices()[0].color[0] * material.base_color[0] * texel
    };
    for (texture, shade) in [(None, 0.2), (Some(grey.clone()), 0.2), (Some(grey), 0.8)] {
        let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let vertices = corners.map(|at| Vertex { color: [shade; 4], ..Vertex::new(at, [0.0, 0.0, 1.0]) });
        let mut material = Material::default();
        material.texture = texture;
        let mesh = Mesh::new(vec![Part::new(vertices.into(), vec![0, 1, 2], material).unwrap()])
            .tinted([3.0, 1.0, 0.5]);
        let mut file = Vec::new();
        write_mesh("bright", &mesh, &mut file).unwrap();
        let back = read_bytes(&file).unwrap().mesh;
        assert_eq!(back.parts()[0].material().base_color, [1.0, 1.0, 0.5, 1.0]);
        assert!((product(&back) / product(&mesh) - 1.0).abs() < 0.01, "with vertices of {shade}");
    }
}
