use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::{Material, MeshError};

/// One corner of a triangle: 48 bytes that go to the GPU as they are.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// Metres from the point where the plant meets the ground.
    pub position: [f32; 3],
    /// A unit vector.
    pub normal: [f32; 3],
    /// Texture coordinates, from the top left corner.
    pub uv: [f32; 2],
    /// Linear RGBA.
    pub color: [f32; 4],
}

impl Vertex {
    /// A white vertex at the texture's corner.
    pub fn new(position: [f32; 3], normal: [f32; 3]) -> Self {
        Self { position, normal, uv: [0.0; 2], color: [1.0; 4] }
    }
}

/// Triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) material: Material,
}

impl Part {
    /// Checks that there is at least one triangle, every index names a vertex, and every number is finite.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, material: Material) -> Result<Self, MeshError> {
        if indices.is_empty() || !indices.len().is_multiple_of(3) {
            return Err(MeshError::NotTriangles { count: indices.len() });
        }
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(MeshError::IndexOutOfRange { index, vertices: vertices.len() });
        }
        let finite =
            |vertex: &Vertex| bytemuck::cast_ref::<_, [f32; 12]>(vertex).iter().all(|n| n.is_finite());
        if let Some(vertex) = vertices.iter().position(|vertex| !finite(vertex)) {
            return Err(MeshError::NotFinite { vertex });
        }
        Ok(Self { vertices, indices, material })
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// How the triangles look.
    pub fn material(&self) -> &Material {
        &self.material
    }
}

/// One plant at one level of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub(crate) parts: Vec<Part>,
    bounds: [[f32; 3]; 2],
}

impl Mesh {
    /// Gathers parts and measures them.
    pub fn new(parts: Vec<Part>) -> Self {
        let bounds = merged(parts.iter().flat_map(Part::vertices).map(|vertex| [vertex.position; 2]));
        Self { parts, bounds }
    }

    /// The parts, in drawing order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The lowest and highest corners of the box around every vertex; zeros with no parts.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    /// The box around several meshes, such as a variety's levels of detail; zeros with no meshes.
    pub fn bounds_around(meshes: &[Arc<Self>]) -> [[f32; 3]; 2] {
        merged(meshes.iter().map(|mesh| mesh.bounds))
    }
}

/// The box around boxes, each given by its lowest and highest corner.
fn merged(boxes: impl Iterator<Item = [[f32; 3]; 2]>) -> [[f32; 3]; 2] {
    boxes.reduce(sward_hism::merge_bounds).unwrap_or_default()
}
