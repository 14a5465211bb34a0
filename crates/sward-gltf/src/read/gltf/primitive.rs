//! One glTF primitive as a part of a mesh.

use glam::{Mat3, Mat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use sward_mesh::{Material, Part, Vertex};

use super::accessor;
use super::document::Document;
use super::material::Mapping;
use crate::read::shape::flat_shaded;
use crate::read::{Reading, Result};

/// Four joints to a set.
const MAX_JOINT_SETS: u32 = 8;

/// What a node does to its mesh, in the order in which it is done.
pub struct Pose<'a> {
    /// Of the morph targets.
    pub weights: &'a [f32],
    /// Empty without a skin.
    pub joints: &'a [Mat4],
    pub instances: &'a [Mat4],
}

/// A primitive that has triangles, measured but not yet read.
pub struct Triangles<'a> {
    document: &'a Document,
    primitive: &'a Primitive,
    pub positions: usize,
    corners: usize,
    pub triangles: usize,
}

impl<'a> Triangles<'a> {
    pub fn measure(
        document: &'a Document,
        primitive: &'a Primitive,
        reading: &mut Reading,
    ) -> Result<Option<Self>> {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            reading.note("its points and lines were left out");
            return Ok(None);
        };
        let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
        if positions.value() >= document.accessors.len() {
            return Err("its positions do not exist".into());
        }
        let positions = accessor::count(document, positions.value())?;
        let corners =
            primitive.indices.map_or(Ok(positions), |index| accessor::count(document, index.value()))?;
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        Ok((triangles > 0).then_some(Self { document, primitive, positions, corners, triangles }))
    }

    /// The most vertices that it has while it is read.
    pub fn vertices(&self) -> usize {
        if self.has(Semantic::Normals) {
            self.positions
        } else {
            self.positions.max(self.triangles.saturating_mul(3))
        }
    }

    pub fn material(&self) -> Option<usize> {
        self.primitive.material.map(|index| index.value())
    }

    fn has(&self, name: Semantic) -> bool {
        self.primitive.attributes.contains_key(&Valid(name))
    }

    /// All of its instances in one part.
    pub fn read(
        &self,
        (material, mapping): (Material, Mapping),
        pose: &Pose,
        reading: &mut Reading,
    ) -> Result<Part> {
        let mut vertices = self.stored_vertices(mapping, reading)?;
        let triangles = self.stored_triangles(reading)?;
        self.morph(&mut vertices, pose.weights, reading)?;
        let mut is_mirrored = false;
        let mut instances = pose.instances;
        if !pose.joints.is_empty() && self.has(Semantic::Joints(0)) {
            is_mirrored = self.skin(&mut vertices, pose.joints, reading)?;
            // The joints alone place a skinned mesh.
            instances = &[Mat4::IDENTITY];
        }

        let mut all_vertices = Vec::with_capacity(vertices.len() * instances.len());
        let mut all_triangles = Vec::with_capacity(triangles.len() * instances.len());
        for transform in instances {
            let first = all_vertices.len() as u32;
            all_vertices.extend(vertices.iter().map(mover(*transform)));
            // A mirroring transform turns front faces into back faces.
            let order = if is_mirrored != (transform.determinant() < 0.0) { [0, 2, 1] } else { [0, 1, 2] };
            all_triangles
                .extend(triangles.iter().map(|triangle| order.map(|corner| first + triangle[corner])));
        }
        drop((vertices, triangles));
        // glTF prescribes flat shading where there are no normals.
        if !self.has(Semantic::Normals) {
            (all_vertices, all_triangles) = flat_shaded(&all_vertices, &all_triangles);
        }
        Part::new(all_vertices, all_triangles.into_flattened(), material).map_err(|error| error.to_string())
    }

    /// Empty if the primitive lacks it.
    fn attribute<const N: usize>(&self, name: Semantic, reading: &mut Reading) -> Result<Vec<[f32; N]>> {
        let Some(index) = self.primitive.attributes.get(&Valid(name.clone())) else { return Ok(Vec::new()) };
        accessor::floats(self.document, index.value(), self.positions, reading)
            .map_err(|cause| format!("{}: {cause}", name.to_string()))
    }

    fn stored_vertices(&self, mapping: Mapping, reading: &mut Reading) -> Result<Vec<Vertex>> {
        let positions = self.attribute(Semantic::Positions, reading)?.into_iter();
        let mut vertices: Vec<Vertex> =
            positions.map(|position| Vertex::new(position, Vec3::Y.into())).collect();
        for (vertex, normal) in vertices.iter_mut().zip(self.attribute(Semantic::Normals, reading)?) {
            vertex.normal = normal;
        }
        for (vertex, uv) in
            vertices.iter_mut().zip(self.attribute::<2>(Semantic::TexCoords(mapping.set), reading)?)
        {
            vertex.uv = mapping.transform.transform_point2(uv.into()).into();
        }
        for (vertex, color) in vertices.iter_mut().zip(self.attribute(Semantic::Colors(0), reading)?) {
            vertex.color = color;
        }
        Ok(vertices)
    }

    fn stored_triangles(&self, reading: &mut Reading) -> Result<Vec<[u32; 3]>> {
        let order: Vec<u32> = match self.primitive.indices {
            Some(at) => {
                accessor::read(self.document, at.value(), self.corners, reading, |[index]| index as u32)?
            }
            None => (0..self.corners as u32).collect(),
        };
        if let Some(index) = order.iter().find(|&&index| index as usize >= self.positions) {
            return Err(format!("index {index} is past the last of {} vertices", self.positions));
        }
        Ok(match self.primitive.mode {
            Valid(Mode::TriangleStrip) => (order.windows(3).enumerate())
                .map(|(i, run)| if i % 2 == 0 { [run[0], run[1], run[2]] } else { [run[0], run[2], run[1]] })
                .collect(),
            Valid(Mode::TriangleFan) => {
                order.windows(2).skip(1).map(|edge| [edge[0], edge[1], order[0]]).collect()
            }
            _ => order.as_chunks().0.to_vec(),
        })
    }

    fn morph(&self, vertices: &mut [Vertex], weights: &[f32], reading: &mut Reading) -> Result<()> {
        let targets = self.primitive.targets.iter().flatten().zip(weights);
        for (target, &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            let mut offsets = |index: Option<Index<Accessor>>| {
                index.map_or(Ok(Vec::new()), |index| {
                    accessor::floats(self.document, index.value(), self.positions, reading)
                })
            };
            let moved = |from: [f32; 3], by: [f32; 3]| (Vec3::from(from) + Vec3::from(by) * weight).into();
            for (vertex, offset) in vertices.iter_mut().zip(offsets(target.positions)?) {
                vertex.position = moved(vertex.position, offset);
            }
            for (vertex, offset) in vertices.iter_mut().zip(offsets(target.normals)?) {
                vertex.normal = moved(vertex.normal, offset);
            }
        }
        Ok(())
    }

    /// Moves each vertex by the weighted mean of its joints, and says whether that mirrors the mesh.
    fn skin(&self, vertices: &mut [Vertex], joints: &[Mat4], reading: &mut Reading) -> Result<bool> {
        let mut blends = vec![Mat4::ZERO; vertices.len()];
        for set in 0..MAX_JOINT_SETS {
            let numbers = self.attribute::<4>(Semantic::Joints(set), reading)?;
            let weights = self.attribute::<4>(Semantic::Weights(set), reading)?;
            for (blend, (numbers, weights)) in blends.iter_mut().zip(numbers.into_iter().zip(weights)) {
                for (number, weight) in numbers.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                    let joint = joints
                        .get(number as usize)
                        .ok_or_else(|| format!("its skin has no joint {number}"))?;
                    *blend += *joint * weight;
                }
            }
        }
        let mut mirrored = 0;
        // The last element has summed the weights.
        for (vertex, blend) in vertices.iter_mut().zip(blends).filter(|(_, blend)| blend.w_axis.w > 0.0) {
            *vertex = mover(blend / blend.w_axis.w)(vertex);
            mirrored += usize::from(blend.determinant() < 0.0);
        }
        Ok(2 * mirrored > vertices.len())
    }
}

fn mover(transform: Mat4) -> impl Fn(&Vertex) -> Vertex {
    let for_normals = Mat3::from_mat4(transform).inverse().transpose();
    move |vertex| Vertex {
        position: transform.transform_point3(vertex.position.into()).into(),
        normal: (for_normals * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into(),
        ..*vertex
    }
}
