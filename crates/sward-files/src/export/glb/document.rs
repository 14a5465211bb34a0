//! A glTF document that is built front to back, with its binary chunk on the disk.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::Vec3;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use serde_json::{Value, json};
use sward_mesh::{Material, Part, Texture, Vertex};

use super::MAX_BYTES;
use crate::export::spool::Spool;
use crate::export::{ExportError, ExportSettings, Format};

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The document's top-level arrays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum List {
    Nodes,
    Meshes,
    Materials,
    Textures,
    Images,
    Accessors,
    BufferViews,
    Buffers,
}

pub struct Document {
    /// Each array's length and its items as text, which takes a tenth of the memory of values.
    lists: BTreeMap<List, (usize, String)>,
    binary: Spool,
    materials: Vec<Material>,
    textures: Vec<Arc<Texture>>,
}

impl Document {
    pub fn new(settings: &ExportSettings) -> io::Result<Self> {
        Ok(Self {
            lists: BTreeMap::new(),
            binary: Spool::new(settings)?,
            materials: vec![],
            textures: vec![],
        })
    }

    /// Appends an item and gives its index.
    pub fn push(&mut self, list: List, item: &Value) -> usize {
        let (count, text) = self.lists.entry(list).or_default();
        if *count > 0 {
            text.push(',');
        }
        text.push_str(&item.to_string());
        *count += 1;
        *count - 1
    }

    /// Stores bytes, and gives the index of the buffer view that `view` is completed to.
    fn view(&mut self, bytes: &[u8], mut view: Value) -> io::Result<usize> {
        let range = self.binary.append(bytes)?;
        self.binary.append(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])?;
        checked_length(self.binary.length())?;
        view["buffer"] = 0.into();
        view["byteOffset"] = range.start.into();
        view["byteLength"] = bytes.len().into();
        Ok(self.push(List::BufferViews, &view))
    }

    /// Stores one attribute of a batch's instances and gives its accessor.
    pub fn vectors<const N: usize>(&mut self, vectors: impl Iterator<Item = [f32; N]>) -> io::Result<usize> {
        let vectors: Vec<_> = vectors.collect();
        let view = self.view(cast_slice(vectors.as_flattened()), json!({}))?;
        Ok(self.push(List::Accessors, &float_accessor(view, N, vectors.len())))
    }

    pub fn mesh(&mut self, name: &str, parts: &[Part]) -> io::Result<usize> {
        let primitives = parts.iter().map(|part| self.primitive(part)).collect::<io::Result<Vec<_>>>()?;
        Ok(self.push(List::Meshes, &json!({ "name": name, "primitives": primitives })))
    }

    fn primitive(&mut self, part: &Part) -> io::Result<Value> {
        // glTF demands unit normals and colours from 0 to 1, which a part does not.
        let lawful = |vertex: &Vertex| Vertex {
            normal: Vec3::from(vertex.normal).normalize_or(Vec3::Y).into(),
            color: vertex.color.map(|channel| channel.clamp(0.0, 1.0)),
            ..*vertex
        };
        let vertices: Vec<Vertex> = part.vertices().iter().map(lawful).collect();
        let interleaved = json!({ "target": ARRAY_BUFFER, "byteStride": size_of::<Vertex>() });
        let view = self.view(cast_slice(&vertices), interleaved)?;

        let positions = vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let mut attributes = json!({});
        let mut offset = 0;
        for (name, width) in [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("COLOR_0", 4)] {
            let mut accessor = float_accessor(view, width, vertices.len());
            accessor["byteOffset"] = offset.into();
            if name == "POSITION" {
                accessor["min"] = json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
                accessor["max"] = json!(positions.clone().fold(Vec3::MIN, Vec3::max).to_array());
            }
            attributes[name] = self.push(List::Accessors, &accessor).into();
            offset += width * size_of::<f32>();
        }

        let view = self.view(cast_slice(part.indices()), json!({ "target": ELEMENT_ARRAY_BUFFER }))?;
        let count = part.indices().len();
        let indices =
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" });
        let indices = self.push(List::Accessors, &indices);
        Ok(
            json!({ "attributes": attributes, "indices": indices, "material": self.material(part.material())? }),
        )
    }

    fn material(&mut self, material: &Material) -> io::Result<usize> {
        if let Some(index) = self.materials.iter().position(|known| known == material) {
            return Ok(index);
        }
        let color = material.base_color.map(|channel| channel.clamp(0.0, 1.0));
        let mut surface = json!({ "baseColorFactor": color, "metallicFactor": 0 });
        if let Some(texture) = &material.texture {
            surface["baseColorTexture"] = json!({ "index": self.texture(texture)? });
        }
        let mut item = json!({ "name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
        if let Some(cutoff) = material.alpha_cutoff {
            item["alphaMode"] = "MASK".into();
            item["alphaCutoff"] = cutoff.max(0.0).into();
        }
        self.materials.push(material.clone());
        Ok(self.push(List::Materials, &item))
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> io::Result<usize> {
        if let Some(index) = self.textures.iter().position(|known| known == texture) {
            return Ok(index);
        }
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(texture.pixels(), texture.width(), texture.height(), image::ExtendedColorType::Rgba8)
            .map_err(io::Error::other)?;
        let view = self.view(&png, json!({}))?;
        let image = self.push(List::Images, &json!({ "bufferView": view, "mimeType": "image/png" }));
        self.textures.push(texture.clone());
        Ok(self.push(List::Textures, &json!({ "source": image })))
    }

    /// Writes the container. `top` is an object with the document's other properties.
    pub fn write(&mut self, top: Value, out: &mut dyn Write) -> io::Result<()> {
        let binary_length = self.binary.length();
        if binary_length > 0 {
            self.push(List::Buffers, &json!({ "byteLength": binary_length }));
        }
        let mut json = top.to_string().into_bytes();
        json.pop();
        for (list, (_, items)) in &self.lists {
            write!(json, ",{}:[{items}]", json!(list))?;
        }
        json.push(b'}');
        json.resize(json.len().next_multiple_of(4), b' ');

        let binary_chunk = if binary_length > 0 { 8 + binary_length } else { 0 };
        let length = checked_length(12 + 8 + json.len() as u64 + binary_chunk)?;
        let start = [
            *b"glTF",
            2_u32.to_le_bytes(),
            length.to_le_bytes(),
            (json.len() as u32).to_le_bytes(),
            *b"JSON",
        ];
        out.write_all(start.as_flattened())?;
        out.write_all(&json)?;
        if binary_length > 0 {
            out.write_all([(binary_length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
            self.binary.copy(0..binary_length, out)?;
        }
        Ok(())
    }
}

fn float_accessor(view: usize, width: usize, count: usize) -> Value {
    json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": format!("VEC{width}") })
}

/// Catches a file that outgrows the estimate it was checked against.
fn checked_length(needed: u64) -> io::Result<u32> {
    let too_large = ExportError::TooLarge { format: Format::Glb, unit: "bytes", most: MAX_BYTES, needed };
    u32::try_from(needed).map_err(|_| io::Error::new(io::ErrorKind::FileTooLarge, too_large))
}
