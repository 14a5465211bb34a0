//! One plant, as it goes to the GPU.

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};
use half::f16;

/// A box, as its least and its greatest corner.
pub type Bounds = [[f32; 3]; 2];

/// One plant in 32 bytes, ready to upload.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Metres from the origin of the plant's batch.
    pub position: [f32; 3],
    /// The low 16 bits of the cell's x, then those of its z. See [`Instance::wide_id`].
    pub id: u32,
    /// A quaternion (x, y, z, w) in signed normalised 16 bits.
    pub rotation: [i16; 4],
    /// The scale along the mesh's own axes, as the bits of half floats.
    pub scale: [u16; 3],
    /// Keeping the ranks below any threshold thins the plants evenly.
    pub rank: u8,
    /// A value that is independent of the rest, for a shader's own use.
    pub random: u8,
}

impl Instance {
    /// Packs a plant. `rotation` is a quaternion (x, y, z, w) of any length.
    pub fn new(
        position: [f32; 3],
        id: u32,
        rotation: [f32; 4],
        scale: [f32; 3],
        rank: u8,
        random: u8,
    ) -> Self {
        let rotation = unit(rotation).map(|part| (part * f32::from(i16::MAX)).round() as i16);
        Self { position, id, rotation, scale: scale.map(|s| f16::from_f32(s).to_bits()), rank, random }
    }

    /// The rotation as a unit quaternion (x, y, z, w).
    pub fn quaternion(&self) -> [f32; 4] {
        unit(self.rotation.map(f32::from))
    }

    /// The scale along the mesh's x, y and z.
    pub fn scales(&self) -> [f32; 3] {
        self.scale.map(|bits| f16::from_bits(bits).to_f32())
    }

    /// The three rows of the 3 × 4 matrix from mesh space to batch space.
    pub fn matrix(&self) -> [[f32; 4]; 3] {
        let basis = self.basis();
        [0, 1, 2].map(|row| basis.row(row).extend(self.position[row]).to_array())
    }

    /// The box in batch space around a mesh's box, when the mesh stands as this plant.
    pub fn bounds(&self, mesh: Bounds) -> Bounds {
        let (basis, [min, max]) = (self.basis(), mesh.map(Vec3A::from));
        let centre = Vec3A::from(self.position) + basis * ((min + max) * 0.5);
        let half = basis.abs() * ((max - min) * 0.5);
        [(centre - half).to_array(), (centre + half).to_array()]
    }

    /// The id that names this plant in its variety for as long as the lattice lasts: the cell's x as an `i32`
    /// in the low half, and its z in the high half. `base` is the [`id_base`](crate::Section::id_base) of the
    /// section that the plant grew in.
    pub fn wide_id(&self, base: [i32; 2]) -> u64 {
        let widen =
            |low: u32, base: i32| base.wrapping_add(i32::from((low as u16).wrapping_sub(base as u16)));
        crate::lattice::cell_id([widen(self.id, base[0]), widen(self.id >> 16, base[1])])
    }

    fn basis(&self) -> Mat3A {
        Mat3A::from_quat(Quat::from_array(self.quaternion()))
            * Mat3A::from_diagonal(Vec3::from(self.scales()))
    }
}

/// Summed in a fixed order, because the result is stored and must be the same on every processor.
fn unit(q @ [x, y, z, w]: [f32; 4]) -> [f32; 4] {
    let length = (x * x + y * y + z * z + w * w).sqrt();
    if length.is_normal() { q.map(|part| part / length) } else { Vec4::W.to_array() }
}
