//! The few shapes that the plants are made of.

use glam::Vec3;

use super::dice::heading;
use crate::{Material, Part, Vertex};

/// A point along a ribbon or a tube.
#[derive(Clone, Copy)]
pub struct Joint {
    pub centre: Vec3,
    /// Half the width.
    pub radius: f32,
    pub color: Vec3,
}

#[derive(Default)]
pub struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Builder {
    pub fn vertex(&mut self, position: Vec3, normal: Vec3, uv: [f32; 2], color: Vec3) -> u32 {
        self.vertices.push(Vertex {
            position: position.into(),
            normal: normal.normalize().into(),
            uv,
            color: color.extend(1.0).into(),
        });
        self.vertices.len() as u32 - 1
    }

    pub fn triangle(&mut self, corners: [u32; 3]) {
        self.indices.extend(corners);
    }

    pub fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    /// A strip that ends in a point at its last joint. Its normals fan out, so that it shades as if round.
    pub fn ribbon(&mut self, joints: &[Joint], across: Vec3, normal: Vec3) {
        let Some((tip, body)) = joints.split_last() else { return };
        let edges: Vec<[u32; 2]> = (body.iter())
            .map(|joint| {
                [-across, across].map(|side| {
                    self.vertex(
                        joint.centre + side * joint.radius,
                        normal + side * 0.3,
                        [0.0; 2],
                        joint.color,
                    )
                })
            })
            .collect();
        for pair in edges.windows(2) {
            self.quad([pair[0][0], pair[0][1], pair[1][1], pair[1][0]]);
        }
        if let Some(&[left, right]) = edges.last() {
            let tip = self.vertex(tip.centre, normal, [0.0; 2], tip.color);
            self.triangle([left, right, tip]);
        }
    }

    /// A tube of level rings, for wood that rises.
    pub fn tube(&mut self, joints: &[Joint], sides: u32) {
        let first = self.vertices.len() as u32;
        for joint in joints {
            for side in 0..sides {
                let out = heading(side as f32 / sides as f32);
                self.vertex(joint.centre + out * joint.radius, out, [0.0; 2], joint.color);
            }
        }
        for ring in 1..joints.len() as u32 {
            let (below, above) = (first + (ring - 1) * sides, first + ring * sides);
            for side in 0..sides {
                let next = (side + 1) % sides;
                self.quad([below + side, above + side, above + next, below + next]);
            }
        }
    }

    pub fn finish(self, material: Material) -> Part {
        Part::new(self.vertices, self.indices, material).expect("the shapes make whole, finite triangles")
    }
}

/// The material of anything thin.
pub fn two_sided(name: &str) -> Material {
    Material { double_sided: true, ..Material::new(name) }
}
