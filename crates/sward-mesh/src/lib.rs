//! Plain vertices and materials, sward's built-in plants, and the [`Impostor`] of any mesh.
//!
//! A [`Mesh`] is a list of [`Part`]s, each a triangle list with one [`Material`]. Lengths are metres,
//! Y is up, and a front face winds counter-clockwise, as in glTF.
//!
//! ```
//! use sward_mesh::{Material, Mesh, Part, Vertex};
//!
//! let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.5, 0.0]];
//! let vertices = corners.map(|position| Vertex::new(position, [0.0, 0.0, 1.0]));
//! let blade = Part::new(vertices.to_vec(), vec![0, 1, 2], Material::default())?;
//! assert_eq!(Mesh::new(vec![blade]).bounds(), [[0.0, 0.0, 0.0], [0.1, 0.5, 0.0]]);
//! # Ok::<(), sward_mesh::MeshError>(())
//! ```

mod builtin;
mod error;
mod impostor;
mod material;
mod mesh;
mod mipmaps;
mod rasterizer;
mod restyle;
mod silhouette;
mod srgb;
mod texture;

pub use builtin::Builtin;
pub use error::MeshError;
pub use impostor::Impostor;
pub use material::Material;
pub use mesh::{Mesh, Part, Vertex};
pub use silhouette::Silhouette;
pub use srgb::{linear_to_srgb, srgb_to_linear};
pub use texture::{MAX_TEXTURE_BYTES, Texture, check_textures, decode_textures};
