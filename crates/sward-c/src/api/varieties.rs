//! Varieties

use crate::boundary::{In, Out, guard, sized};
use crate::{SwardBox, SwardStatus, SwardWorld, state};
use bytemuck::cast;
use std::ffi::c_char;
use sward_runtime::{Collider, Error};

/// One kind of plant in a world. They count from 0 in the order of the first flora. A name keeps its number for as long as
/// the world lasts, and a later flora's new names get the next numbers.
pub type SwardVariety = u32;

/// The shape of a plant's solid part.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub enum SwardColliderKind {
    /// It has none.
    #[default]
    None = 0,
    /// By `radius` and `height`. It stands on the mesh's origin.
    Cylinder = 1,
    /// By `radius` and `center`.
    Sphere = 2,
    /// By `bounds`.
    Box = 3,
}

/// The solid part of a plant, in the mesh's space. The fields that its kind does not use are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SwardCollider {
    /// Its shape.
    pub kind: SwardColliderKind,
    /// Of a cylinder or a sphere.
    pub radius: f32,
    /// Of a cylinder.
    pub height: f32,
    /// Of a sphere.
    pub center: [f32; 3],
    /// Of a box.
    pub bounds: SwardBox,
}

/// What a renderer and a game need to know of a variety. Its pointers are valid until `sward_world_set_flora`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardVarietyInfo {
    /// The size of this struct.
    pub size: u32,
    /// False if a later flora has left it out. Its last batches may still be live.
    pub is_in_flora: bool,
    /// Whether it ignores the quality setting.
    pub essential: bool,
    /// Its name.
    pub name: *const c_char,
    /// Its `user` key as JSON, or "null".
    pub user: *const c_char,
    /// The distances at which LOD 1, 2 and so on start.
    pub lod: *const f32,
    /// The length of `lod`.
    pub lod_count: usize,
    /// How many meshes it has, from the finest on. Any further LOD uses the last.
    pub mesh_count: usize,
    /// The distances at which its plants start to thin and are gone, at full quality. Both are infinite if they never are.
    pub cull: [f32; 2],
    /// The box around its meshes.
    pub bounds: SwardBox,
    /// Multiplies the mesh's colour, as linear red, green and blue.
    pub color: [f32; 3],
    /// The share of the remaining sight that each metre inside a plant's bounds blocks.
    pub cover: f32,
    /// Before a plant's scale.
    pub collider: SwardCollider,
}
sized!(SwardVarietyInfo);

/// How many varieties the world has ever had.
#[unsafe(no_mangle)]
pub extern "C" fn sward_variety_count(world: SwardWorld, count: Out<u32>) -> SwardStatus {
    guard(|| {
        let count = count.preset(0, "count")?;
        *count = state::read(world, |state| Ok(state.varieties.len()))? as u32;
        Ok(())
    })
}

/// The variety with this name.
#[unsafe(no_mangle)]
pub extern "C" fn sward_variety_find(
    world: SwardWorld,
    name: In<c_char>,
    variety: Out<SwardVariety>,
) -> SwardStatus {
    guard(|| {
        let variety = variety.slot("variety")?;
        let name = name.text("name")?;
        let found = state::read(world, |state| Ok(state.varieties.find(name)))?;
        variety.write(found.ok_or_else(|| Error::UnknownVariety(name.into()))?);
        Ok(())
    })
}

/// Describes a variety.
#[unsafe(no_mangle)]
pub extern "C" fn sward_variety_info(
    world: SwardWorld,
    variety: SwardVariety,
    info: Out<SwardVarietyInfo>,
    size: usize,
) -> SwardStatus {
    let describe = |state: &state::State| {
        let known = state.varieties.get(variety)?;
        let variety = &known.variety;
        Ok(SwardVarietyInfo {
            size: SwardVarietyInfo::SIZE,
            is_in_flora: known.is_in_flora,
            essential: variety.essential,
            name: known.name.as_ptr(),
            user: known.user.as_ptr(),
            lod: variety.lod.as_ptr(),
            lod_count: variety.lod.len(),
            mesh_count: known.meshes.len(),
            cull: variety.cull.unwrap_or([f32::INFINITY; 2]),
            bounds: cast(variety.bounds),
            color: variety.color.unwrap_or([1.0; 3]),
            cover: variety.cover,
            collider: variety.collider.into(),
        })
    };
    guard(|| info.fill(size, "info", || state::read(world, describe)))
}

impl From<Option<Collider>> for SwardCollider {
    fn from(collider: Option<Collider>) -> Self {
        let none = Self::default();
        match collider {
            Some(Collider::Cylinder { radius, height }) => {
                Self { kind: SwardColliderKind::Cylinder, radius, height, ..none }
            }
            Some(Collider::Sphere { radius, center }) => {
                Self { kind: SwardColliderKind::Sphere, radius, center, ..none }
            }
            Some(Collider::Box { min, max }) => {
                Self { kind: SwardColliderKind::Box, bounds: SwardBox { min, max }, ..none }
            }
            _ => none,
        }
    }
}
