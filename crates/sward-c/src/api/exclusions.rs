//! Shapes and exclusions

use crate::boundary::{Failure, In, Out, Result, guard, invalid, not_found, sized};
use crate::{SwardStatus, SwardVariety, SwardVec2, SwardWorld, state};
use bytemuck::{cast, cast_slice};
use std::ffi::c_char;
use sward_runtime::{Exclusion, ExclusionId, Flora, Shape};

/// Names an exclusion in its world. It is never 0, and never used again.
pub type SwardExclusion = u64;

/// The kinds of `SwardShape`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardShapeKind {
    /// By `center` and `radius`.
    Circle = 0,
    /// By `center`, `sides` and `yaw`.
    Box = 1,
    /// The inside of three or more `points`.
    Polygon = 2,
    /// A line through two or more `points`, with a `width`.
    Path = 3,
    /// A strip of some `width` along the flora's path that `along` names. It moves with that path.
    Along = 4,
}

/// An area on the map.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardShape {
    /// The size of this struct.
    pub size: u32,
    /// A `SwardShapeKind`, which says which fields are read. Default a circle.
    pub kind: u32,
    /// The width of a band outside any shape, over which the plants come back. Default 0.
    pub fade: f64,
    /// Of a circle or a box.
    pub center: SwardVec2,
    /// Of a circle.
    pub radius: f64,
    /// A box's whole width and depth.
    pub sides: SwardVec2,
    /// Turns a box. At 90, its width runs along -z.
    pub yaw: f64,
    /// The whole width of a path.
    pub width: f64,
    /// Of a polygon or a path.
    pub points: In<SwardVec2>,
    /// The length of `points`.
    pub point_count: usize,
    /// The name of one of the flora's paths.
    pub along: In<c_char>,
}
sized!(SwardShape);

/// Fills in a circle with no radius.
#[unsafe(no_mangle)]
pub extern "C" fn sward_shape_init(shape: Out<SwardShape>, size: usize) -> SwardStatus {
    let defaults = SwardShape {
        size: SwardShape::SIZE,
        kind: SwardShapeKind::Circle as u32,
        fade: 0.0,
        center: SwardVec2::default(),
        radius: 0.0,
        sides: SwardVec2::default(),
        yaw: 0.0,
        width: 0.0,
        points: In::NULL,
        point_count: 0,
        along: In::NULL,
    };
    guard(|| shape.fill(size, "shape", || Ok(defaults)))
}

/// Keeps the given varieties out of a shape, or all if none is given. It leaves hand-placed plants alone.
#[unsafe(no_mangle)]
pub extern "C" fn sward_exclusion_add(
    world: SwardWorld,
    shape: In<SwardShape>,
    varieties: In<SwardVariety>,
    variety_count: usize,
    exclusion: Out<SwardExclusion>,
) -> SwardStatus {
    guard(|| {
        let exclusion = exclusion.preset(0, "exclusion")?;
        state::change(world, |state| {
            let world = state.stage.world_mut();
            let shape = shape.sized("shape")?.convert(world.flora())?;
            *exclusion =
                world.add_exclusion(shape, &state.varieties.names(varieties, variety_count)?)?.to_bits();
            Ok(())
        })
    })
}

/// Moves or reshapes an exclusion.
#[unsafe(no_mangle)]
pub extern "C" fn sward_exclusion_set(
    world: SwardWorld,
    exclusion: SwardExclusion,
    shape: In<SwardShape>,
) -> SwardStatus {
    guard(|| {
        state::change(world, |state| {
            let world = state.stage.world_mut();
            let shape = shape.sized("shape")?.convert(world.flora())?;
            existed(world.set_exclusion(ExclusionId::from_bits(exclusion), shape), exclusion)
        })
    })
}

/// Lets the plants back.
#[unsafe(no_mangle)]
pub extern "C" fn sward_exclusion_remove(world: SwardWorld, exclusion: SwardExclusion) -> SwardStatus {
    let id = ExclusionId::from_bits(exclusion);
    guard(|| state::change(world, |state| existed(state.stage.world_mut().remove_exclusion(id), exclusion)))
}

/// Every exclusion, oldest first. A scene's come first, in its order.
#[unsafe(no_mangle)]
pub extern "C" fn sward_exclusions(
    world: SwardWorld,
    exclusions: Out<SwardExclusion>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let exclusions = exclusions.buffer(capacity, count, "exclusions")?;
        state::read(world, |state| {
            exclusions.finish_with(state.stage.world().exclusions().map(|(id, ..)| id.to_bits()))
        })
    })
}

fn existed(did: bool, exclusion: SwardExclusion) -> Result {
    let stale = || {
        Failure::new(SwardStatus::SwardStaleHandle, format_args!("this world has no exclusion {exclusion}"))
    };
    did.then_some(()).ok_or_else(stale)
}

impl SwardShape {
    pub(crate) fn convert(&self, flora: &Flora) -> Result<Exclusion> {
        const CIRCLE: u32 = SwardShapeKind::Circle as u32;
        const BOX: u32 = SwardShapeKind::Box as u32;
        const POLYGON: u32 = SwardShapeKind::Polygon as u32;
        const PATH: u32 = SwardShapeKind::Path as u32;
        const ALONG: u32 = SwardShapeKind::Along as u32;
        let points =
            || self.points.slice(self.point_count, "points").map(|points| cast_slice(points).to_vec());
        let shape = match self.kind {
            CIRCLE => Shape::Circle { center: cast(self.center), radius: self.radius },
            BOX => Shape::Box { center: cast(self.center), size: cast(self.sides), yaw: self.yaw },
            POLYGON => Shape::Polygon(points()?),
            PATH => Shape::Path { points: points()?, width: self.width },
            ALONG => {
                let name = self.along.text("along")?;
                let path = flora
                    .paths
                    .get(name)
                    .ok_or_else(|| not_found(format_args!("there is no path named {name:?}")))?;
                return Ok(Exclusion::along(name, path, self.width, self.fade)?);
            }
            other => return Err(invalid(format_args!("`kind` is {other}, which is no SwardShapeKind"))),
        };
        Ok(Exclusion::new(shape, self.fade)?)
    }
}
