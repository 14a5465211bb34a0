//! What both formats do with triangles: count them against the limits, and shade those that have no normals.

use glam::Vec3;
use sward_mesh::Vertex;

use super::Result;

const MAX_VERTICES: usize = 1 << 24;
const MAX_TRIANGLES: usize = 1 << 25;

/// What a file will hold once it is read. It is added up before any memory is taken for it.
#[derive(Default)]
pub struct Size {
    vertices: usize,
    triangles: usize,
}

impl Size {
    pub fn add(&mut self, vertices: usize, triangles: usize, copies: usize) -> Result<()> {
        self.vertices = self.vertices.saturating_add(vertices.saturating_mul(copies));
        self.triangles = self.triangles.saturating_add(triangles.saturating_mul(copies));
        if self.vertices > MAX_VERTICES {
            return Err(format!("it is past the limit of {MAX_VERTICES} vertices"));
        }
        if self.triangles > MAX_TRIANGLES {
            return Err(format!("it is past the limit of {MAX_TRIANGLES} triangles"));
        }
        Ok(())
    }
}

/// Gives each triangle three vertices of its own, with the normal of its face.
pub fn flat_shaded(vertices: &[Vertex], triangles: &[[u32; 3]]) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let mut shaded = Vec::with_capacity(triangles.len() * 3);
    for triangle in triangles {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y).into();
        shaded.extend(corners.map(|corner| Vertex { normal, ..corner }));
    }
    (shaded, (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect())
}
