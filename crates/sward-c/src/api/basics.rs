//! Points, boxes and instances

use crate::SwardStatus;
use crate::boundary::{In, Out, guard};
use bytemuck::{Pod, Zeroable, cast};
use sward_runtime::{Instance, Rect, Region};

/// A point on the map.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SwardVec2 {
    /// East.
    pub x: f64,
    /// South.
    pub z: f64,
}

/// A point or a direction in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SwardVec3 {
    /// East.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// South.
    pub z: f64,
}

/// The quads from `min` up to but not including `max`, and so the samples from `min` to `max` with both included.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SwardRect {
    /// The first column and row.
    pub min: [i32; 2],
    /// The last sample's column and row.
    pub max: [i32; 2],
}

/// A rectangle on the map. It holds its lower edges and not its upper ones.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SwardRegion {
    /// The least x and z.
    pub min: SwardVec2,
    /// The greatest x and z.
    pub max: SwardVec2,
}

/// A box along the axes, in the space of a mesh or a batch.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SwardBox {
    /// The least corner.
    pub min: [f32; 3],
    /// The greatest corner.
    pub max: [f32; 3],
}

/// One plant in 32 bytes, ready to upload.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SwardInstance {
    /// Metres from the origin of its batch.
    pub position: [f32; 3],
    /// Part of the plant's id. `sward_batch_plant_id` gives the whole.
    pub id: u32,
    /// A quaternion (x, y, z, w) in signed normalised 16 bits.
    pub rotation: [i16; 4],
    /// The scale along the mesh's axes, as the bits of half floats.
    pub scale: [u16; 3],
    /// Keeping the ranks below any threshold thins the plants evenly.
    pub rank: u8,
    /// A value that is independent of the rest, for a shader's own use.
    pub random: u8,
}

/// The transform from a mesh's space to a batch's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SwardMatrix {
    /// Each row ends with its part of the translation.
    pub rows: [[f32; 4]; 3],
}

/// Unpacks `count` instances into as many matrices, for a renderer that takes those.
#[unsafe(no_mangle)]
pub extern "C" fn sward_instance_matrices(
    instances: In<SwardInstance>,
    count: usize,
    matrices: Out<SwardMatrix>,
) -> SwardStatus {
    guard(|| {
        let instances = instances.slice(count, "instances")?;
        for (instance, matrix) in instances.iter().zip(matrices.slots(count, "matrices")?) {
            matrix.write(SwardMatrix { rows: cast::<_, Instance>(*instance).matrix() });
        }
        Ok(())
    })
}

impl From<SwardRect> for Rect {
    fn from(rect: SwardRect) -> Self {
        Self::new(rect.min, rect.max)
    }
}

impl From<Rect> for SwardRect {
    fn from(rect: Rect) -> Self {
        Self { min: rect.min, max: rect.max }
    }
}

impl From<SwardRegion> for Region {
    fn from(region: SwardRegion) -> Self {
        Self::new(cast(region.min), cast(region.max))
    }
}

impl From<Region> for SwardRegion {
    fn from(region: Region) -> Self {
        cast([region.min, region.max])
    }
}
