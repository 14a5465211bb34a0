//! Binary glTF, built front to back.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::Vec3;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use serde_json::{Value, json};
use sward_mesh::{Material, Mesh, Part, Texture, Vertex};

use crate::excess::{Excess, brightened};

/// The most bytes in a `.glb` file, whose length field has 32 bits.
pub const MAX_GLB_BYTES: u64 = u32::MAX as u64;

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The fields of a [`Vertex`], with their numbers of components.
const ATTRIBUTES: [(&str, usize); 4] = [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("COLOR_0", 4)];

/// The document's top-level arrays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
enum List {
    Nodes,
    Meshes,
    Materials,
    Textures,
    Images,
    Accessors,
    BufferViews,
    Buffers,
}

/// The cause inside the [`io::Error`] of a file that has outgrown [`MAX_GLB_BYTES`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a .glb file holds at most {MAX_GLB_BYTES} bytes, and this one would need {needed} or more")]
#[non_exhaustive]
pub struct GlbTooLarge {
    /// The length that the file had reached.
    pub needed: u64,
}

/// Writes one mesh alone as a `.glb` file, which [`read_mesh`](crate::read_mesh) reads.
pub fn write_mesh(name: &str, mesh: &Mesh, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = GlbWriter::new(Cursor::new(Vec::new()));
    let mut node = json!({ "name": name });
    if !mesh.parts().is_empty() {
        node["mesh"] = writer.add_mesh(name, mesh.parts())?.into();
    }
    let root = writer.add_node(&node);
    writer.finish(root, &[], out)
}

/// Builds a `.glb` file. Each `add_` method gives the index by which glTF's JSON names what was added.
///
/// The format puts its JSON before its binary data, so that data waits in a scratch store until the end. With a
/// file for the store, memory does not grow with the data.
pub struct GlbWriter<S: Write> {
    /// Each array's length and its items as text, which takes a tenth of the memory of values.
    lists: BTreeMap<List, (usize, String)>,
    binary: BufWriter<S>,
    binary_length: u64,
    /// Indices by the materials' JSON.
    materials: HashMap<String, usize>,
    /// Indices by the texture, and the bits of what its colour was multiplied by.
    textures: HashMap<(Arc<Texture>, [u32; 3]), usize>,
    /// For each mesh, its primitives without their materials.
    geometry: Vec<Vec<Geometry>>,
}

/// The accessors of a primitive.
#[derive(Clone, Copy)]
struct Geometry {
    /// In the order of `ATTRIBUTES`.
    attributes: [usize; 4],
    indices: usize,
    vertices: usize,
}

impl<S: Read + Write + Seek> GlbWriter<S> {
    /// Starts a file. `scratch` must be empty.
    pub fn new(scratch: S) -> Self {
        Self {
            lists: BTreeMap::new(),
            binary: BufWriter::new(scratch),
            binary_length: 0,
            materials: HashMap::new(),
            textures: HashMap::new(),
            geometry: Vec::new(),
        }
    }

    /// Adds a node, which is a JSON object as the glTF specification describes it.
    pub fn add_node(&mut self, node: &Value) -> usize {
        self.push(List::Nodes, node)
    }

    /// Appends an item and gives its index.
    fn push(&mut self, list: List, item: &Value) -> usize {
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
        let start = self.binary_length;
        let padded = bytes.len().next_multiple_of(4);
        self.binary.write_all(bytes)?;
        self.binary.write_all(&[0; 3][..padded - bytes.len()])?;
        self.binary_length += padded as u64;
        checked_length(self.binary_length)?;
        view["buffer"] = 0.into();
        view["byteOffset"] = start.into();
        view["byteLength"] = bytes.len().into();
        Ok(self.push(List::BufferViews, &view))
    }

    /// Adds an accessor of vectors with 2, 3 or 4 components, such as one attribute of a node's instances.
    pub fn add_vectors<const N: usize>(
        &mut self,
        vectors: impl Iterator<Item = [f32; N]>,
    ) -> io::Result<usize> {
        let vectors: Vec<_> = vectors.collect();
        let view = self.view(cast_slice(vectors.as_flattened()), json!({}))?;
        Ok(self.push(List::Accessors, &float_accessor(view, N, vectors.len())))
    }

    /// Adds a mesh of one or more parts. Equal materials and textures are stored once in the file.
    pub fn add_mesh(&mut self, name: &str, parts: &[Part]) -> io::Result<usize> {
        let geometry = parts.iter().map(|part| self.geometry(part)).collect::<io::Result<_>>()?;
        self.mesh(name, geometry, parts)
    }

    /// Adds a mesh whose `parts` differ from those of the mesh `original` only in their materials. The two share
    /// their vertices and indices in the file.
    #[doc(hidden)]
    pub fn add_variant(&mut self, name: &str, original: usize, parts: &[Part]) -> io::Result<usize> {
        let lengths = || parts.iter().map(|part| part.vertices().len());
        let geometry =
            self.geometry.get(original).filter(|own| own.iter().map(|own| own.vertices).eq(lengths()));
        let geometry =
            geometry.ok_or_else(|| io::Error::other("a variant must have its original's vertices"))?;
        self.mesh(name, geometry.clone(), parts)
    }

    fn mesh(&mut self, name: &str, geometry: Vec<Geometry>, parts: &[Part]) -> io::Result<usize> {
        let primitives = geometry.iter().zip(parts).map(|(&geometry, part)| self.primitive(geometry, part));
        let primitives = primitives.collect::<io::Result<Vec<_>>>()?;
        self.geometry.push(geometry);
        Ok(self.push(List::Meshes, &json!({ "name": name, "primitives": primitives })))
    }

    fn primitive(&mut self, geometry: Geometry, part: &Part) -> io::Result<Value> {
        let mut attributes = json!({});
        for ((name, _), accessor) in ATTRIBUTES.into_iter().zip(geometry.attributes) {
            attributes[name] = accessor.into();
        }
        let excess = Excess::of(part);
        if excess.for_vertices != Vec3::ONE {
            let colors = excess.vertex_colors(part);
            let view = self.view(cast_slice(&colors), json!({ "target": ARRAY_BUFFER }))?;
            attributes["COLOR_0"] = self.push(List::Accessors, &float_accessor(view, 4, colors.len())).into();
        }
        let material = self.material(part.material(), excess.for_texture)?;
        Ok(json!({ "attributes": attributes, "indices": geometry.indices, "material": material }))
    }

    fn geometry(&mut self, part: &Part) -> io::Result<Geometry> {
        // glTF demands unit normals and colours from 0 to 1, which a part does not.
        let conforming = |vertex: &Vertex| Vertex {
            normal: Vec3::from(vertex.normal).normalize_or(Vec3::Y).into(),
            color: vertex.color.map(|channel| channel.clamp(0.0, 1.0)),
            ..*vertex
        };
        let vertices: Vec<Vertex> = part.vertices().iter().map(conforming).collect();
        let interleaved = json!({ "target": ARRAY_BUFFER, "byteStride": size_of::<Vertex>() });
        let view = self.view(cast_slice(&vertices), interleaved)?;

        let positions = vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let mut offset = 0;
        let attributes = ATTRIBUTES.map(|(name, width)| {
            let mut accessor = float_accessor(view, width, vertices.len());
            accessor["byteOffset"] = offset.into();
            if name == "POSITION" {
                accessor["min"] = json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
                accessor["max"] = json!(positions.clone().fold(Vec3::MIN, Vec3::max).to_array());
            }
            offset += width * size_of::<f32>();
            self.push(List::Accessors, &accessor)
        });

        let view = self.view(cast_slice(part.indices()), json!({ "target": ELEMENT_ARRAY_BUFFER }))?;
        let count = part.indices().len();
        let indices =
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" });
        let indices = self.push(List::Accessors, &indices);
        Ok(Geometry { attributes, indices, vertices: vertices.len() })
    }

    fn material(&mut self, material: &Material, brightening: Vec3) -> io::Result<usize> {
        let color = material.base_color.map(|channel| channel.clamp(0.0, 1.0));
        let mut surface = json!({ "baseColorFactor": color, "metallicFactor": 0 });
        if let Some(texture) = &material.texture {
            surface["baseColorTexture"] = json!({ "index": self.texture(texture, brightening)? });
        }
        let mut item = json!({ "name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
        if let Some(cutoff) = material.alpha_cutoff {
            item["alphaMode"] = "MASK".into();
            item["alphaCutoff"] = cutoff.max(0.0).into();
        }
        let next = self.materials.len();
        let index = *self.materials.entry(item.to_string()).or_insert(next);
        if index == next {
            self.push(List::Materials, &item);
        }
        Ok(index)
    }

    fn texture(&mut self, texture: &Arc<Texture>, brightening: Vec3) -> io::Result<usize> {
        texture.decode().map_err(io::Error::other)?;
        let key = (texture.clone(), brightening.to_array().map(f32::to_bits));
        if let Some(&index) = self.textures.get(&key) {
            return Ok(index);
        }
        let png = encode_png(&*brightened(texture, brightening).map_err(io::Error::other)?)?;
        let view = self.view(&png, json!({}))?;
        let image = self.push(List::Images, &json!({ "bufferView": view, "mimeType": "image/png" }));
        let index = self.push(List::Textures, &json!({ "source": image }));
        self.textures.insert(key, index);
        Ok(index)
    }

    /// Writes the file, whose scene is the node `root`. `extensions` are those that the nodes use. Call it once.
    pub fn finish(&mut self, root: usize, extensions: &[&str], out: &mut dyn Write) -> io::Result<()> {
        let asset = json!({ "version": "2.0", "generator": "sward" });
        let mut top = json!({ "asset": asset, "scene": 0, "scenes": [{ "nodes": [root] }] });
        if !extensions.is_empty() {
            top["extensionsUsed"] = json!(extensions);
        }
        let binary_length = self.binary_length;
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
            self.binary.rewind()?;
            if io::copy(&mut self.binary.get_mut().take(binary_length), out)? != binary_length {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the scratch file was cut short"));
            }
        }
        Ok(())
    }
}

/// A texture as a PNG file.
#[doc(hidden)]
pub fn encode_png(texture: &Texture) -> io::Result<Vec<u8>> {
    let pixels = texture.decode().map_err(io::Error::other)?;
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(pixels, texture.width(), texture.height(), image::ExtendedColorType::Rgba8)
        .map_err(io::Error::other)?;
    Ok(png)
}

fn float_accessor(view: usize, width: usize, count: usize) -> Value {
    json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": format!("VEC{width}") })
}

fn checked_length(needed: u64) -> io::Result<u32> {
    u32::try_from(needed).map_err(|_| io::Error::new(io::ErrorKind::FileTooLarge, GlbTooLarge { needed }))
}
