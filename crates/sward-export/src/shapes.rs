//! The varieties' meshes as the exports hold them: each once, however many varieties share it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::sync::Arc;

use glam::Vec3;
use sward_mesh::{Mesh, Part, Vertex};
use sward_scene::tint_of;

use super::Source;

/// The mean cosine between a part's normals and its faces, below which the normals are taken as bent on purpose.
const LEAST_AGREEMENT: f32 = 0.9;

/// The gap between the two sides of a sheet, as a share of the mesh's size.
const THICKNESS: f32 = 5e-4;

/// The distinct meshes that were asked for so far.
#[derive(Default)]
pub struct Shapes {
    shapes: Vec<Shape>,
    /// Places in `shapes`, by the addresses of the scene's meshes.
    by_address: HashMap<usize, usize>,
    /// The same, by the meshes' hashes, since equal meshes may come from different files.
    by_hash: HashMap<u64, Vec<usize>>,
}

struct Shape {
    original: Arc<Mesh>,
    exported: Mesh,
}

/// How a variety is drawn. Varieties with equal looks can share all that a format writes for one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    /// Shapes are numbered from 0, in the order in which they are first asked for.
    pub shape: usize,
    tint_bits: [u32; 3],
}

impl Shapes {
    pub fn look(&mut self, source: &Source, variety: usize) -> io::Result<Look> {
        let tint = tint_of(source.varieties[variety]).unwrap_or([1.0; 3]);
        Ok(Look { shape: self.shape(source.mesh(variety))?, tint_bits: tint.map(f32::to_bits) })
    }

    fn shape(&mut self, mesh: &Arc<Mesh>) -> io::Result<usize> {
        let address = Arc::as_ptr(mesh).addr();
        if let Some(&shape) = self.by_address.get(&address) {
            return Ok(shape);
        }
        let alike = self.by_hash.entry(hash_of(mesh)).or_default();
        let shape = match alike.iter().find(|&&shape| self.shapes[shape].original == *mesh) {
            Some(&shape) => shape,
            None => {
                self.shapes.push(Shape { exported: exported(mesh)?, original: mesh.clone() });
                alike.push(self.shapes.len() - 1);
                self.shapes.len() - 1
            }
        };
        self.by_address.insert(address, shape);
        Ok(shape)
    }

    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    pub fn untinted(&self, shape: usize) -> &Mesh {
        &self.shapes[shape].exported
    }

    pub fn tinted(&self, look: Look) -> Mesh {
        self.untinted(look.shape).tinted(look.tint_bits.map(f32::from_bits))
    }
}

fn hash_of(mesh: &Mesh) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in mesh.parts() {
        let material = part.material();
        hasher.write(bytemuck::cast_slice(part.vertices()));
        (part.indices(), &material.name, material.base_color.map(f32::to_bits), &material.texture)
            .hash(&mut hasher);
    }
    hasher.finish()
}

fn exported(mesh: &Mesh) -> io::Result<Mesh> {
    let [min, max] = mesh.bounds().map(Vec3::from);
    let gap = THICKNESS * (max - min).max_element();
    let part = |part: &Part| {
        if part.material().double_sided && has_bent_normals(part) {
            with_back(part, gap)
        } else {
            Ok(part.clone())
        }
    };
    Ok(Mesh::new(mesh.merged().parts().iter().map(part).collect::<io::Result<_>>()?))
}

/// Each triangle's corners, and its normal times twice its area.
fn faces(part: &Part) -> impl Iterator<Item = ([usize; 3], Vec3)> {
    part.indices().as_chunks::<3>().0.iter().map(|corners| {
        let corners = corners.map(|index| index as usize);
        let [a, b, c] = corners.map(|index| Vec3::from(part.vertices()[index].position));
        (corners, (b - a).cross(c - a))
    })
}

/// Whether the normals point somewhere of their own, as those of grass point up. Flipping such a normal for a back
/// face turns it to the ground, whereas flipping a true one is right.
fn has_bent_normals(part: &Part) -> bool {
    let (mut agreement, mut area) = (0.0, 0.0);
    for (corners, face) in faces(part) {
        for index in corners {
            agreement += f64::from(Vec3::from(part.vertices()[index].normal).normalize_or_zero().dot(face));
            area += f64::from(face.length());
        }
    }
    agreement < f64::from(LEAST_AGREEMENT) * area
}

/// Gives each triangle a twin that faces the other way with the same normals, so that no back face is ever seen.
///
/// A path tracer culls no face, and would hit either of two that coincide. So the twin lies `gap` behind.
fn with_back(part: &Part, gap: f32) -> io::Result<Part> {
    let mut fronts = vec![Vec3::ZERO; part.vertices().len()];
    for (corners, face) in faces(part) {
        corners.into_iter().for_each(|index| fronts[index] += face.normalize_or_zero());
    }
    let behind = |(vertex, front): (&Vertex, Vec3)| Vertex {
        position: (Vec3::from(vertex.position) - front.normalize_or_zero() * gap).into(),
        ..*vertex
    };
    let vertices = part.vertices().iter().copied().chain(part.vertices().iter().zip(fronts).map(behind));
    let count = part.vertices().len();
    let twins = faces(part).flat_map(|([a, b, c], _)| [a, c, b].map(|index| (count + index) as u32));
    let mut material = part.material().clone();
    material.double_sided = false;
    let indices = part.indices().iter().copied().chain(twins).collect();
    Part::new(vertices.collect(), indices, material).map_err(io::Error::other)
}
