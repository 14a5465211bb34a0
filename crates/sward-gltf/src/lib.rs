//! Reads a plant's mesh from glTF, GLB or OBJ, and writes binary glTF.
//!
//! [`read_mesh`] makes one [`Mesh`](sward_mesh::Mesh) of a file's whole scene, and [`write_mesh`] writes one back.
//! A [`MeshReader`] reads many files that share textures, and a [`GlbWriter`] builds a larger file node by node.
//! Nothing here opens a file: the caller gives the bytes.
//!
//! ```
//! use sward_mesh::Builtin;
//!
//! let flower = Builtin::Flower.mesh(0);
//! let mut glb = Vec::new();
//! sward_gltf::write_mesh("flower", &flower, &mut glb)?;
//!
//! // A GLB file holds its own buffers and textures, so it asks for no other file.
//! let read = sward_gltf::read_mesh(&glb, |name| Err(format!("{name}: there is no such file")))?;
//! assert_eq!(read.mesh.bounds(), flower.bounds());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod excess;
mod read;
mod write;

pub use read::{GltfError, GltfMesh, MeshReader, read_mesh};
pub use write::{GlbTooLarge, GlbWriter, MAX_GLB_BYTES, encode_png, write_mesh};
