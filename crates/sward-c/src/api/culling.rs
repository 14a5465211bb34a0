//! Culling

use crate::boundary::{In, Out, Result, guard, sized};
use crate::{SwardStatus, SwardVariety, SwardVec3, SwardWorld, state};
use bytemuck::{Pod, Zeroable, cast, cast_slice};
use std::ops::Range;
use sward_runtime::{View, frustum_planes};

/// A point is inside where `a * x + b * y + c * z + d >= 0`. It need not be normalised.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SwardPlane {
    /// The normal's x.
    pub a: f64,
    /// The normal's y.
    pub b: f64,
    /// The normal's z.
    pub c: f64,
    /// The offset.
    pub d: f64,
}

/// A convex volume to keep, and a point to measure distances from, both in the world. A shadow cascade passes its own
/// planes with the camera's eye, and so gets the camera's LODs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardView {
    /// The size of this struct.
    pub size: u32,
    /// The point that distances are measured from.
    pub eye: SwardVec3,
    /// Multiplies every distance. A lens that magnifies twice passes 0.5. Default 1.
    pub distance_scale: f64,
    /// The planes that bound what is seen.
    pub planes: In<SwardPlane>,
    /// The length of `planes`. The default, 0, sees all around.
    pub plane_count: usize,
    /// The varieties that `sward_cull` leaves out, such as the grass in a far cascade. They cost nothing.
    pub hidden: In<SwardVariety>,
    /// The length of `hidden`. Default 0.
    pub hidden_count: usize,
}
sized!(SwardView);

/// Some instances to draw, which lie next to each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SwardRange {
    /// The index of their batch. A tree alone gives 0.
    pub batch: u32,
    /// The first of them.
    pub first: u32,
    /// How many there are.
    pub count: u32,
    /// Their level of detail, where 0 is the finest.
    pub lod: u32,
}

/// Fills in a view from the world's origin, with no planes.
#[unsafe(no_mangle)]
pub extern "C" fn sward_view_init(view: Out<SwardView>, size: usize) -> SwardStatus {
    let defaults = SwardView {
        size: SwardView::SIZE,
        eye: SwardVec3::default(),
        distance_scale: 1.0,
        planes: In::NULL,
        plane_count: 0,
        hidden: In::NULL,
        hidden_count: 0,
    };
    guard(|| view.fill(size, "view", || Ok(defaults)))
}

/// Gives 6 planes for the 16 numbers of a view-projection matrix, column by column.
/// Depth runs from 0 to 1, as in Vulkan, Direct3D and Metal. It may be reversed, and the far plane may be at infinity.
#[unsafe(no_mangle)]
pub extern "C" fn sward_frustum_planes(view_projection: In<f64>, planes: Out<SwardPlane>) -> SwardStatus {
    guard(|| {
        let matrix = cast_slice(view_projection.slice(16, "view_projection")?)[0];
        planes.slots(6, "planes")?.write_copy_of_slice(cast_slice(&frustum_planes(matrix)));
        Ok(())
    })
}

/// The ranges to draw for a view. Those of one batch follow each other. Several threads may cull at once.
#[unsafe(no_mangle)]
pub extern "C" fn sward_cull(
    world: SwardWorld,
    view: In<SwardView>,
    ranges: Out<SwardRange>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let mut ranges = ranges.buffer(capacity, count, "ranges")?;
        let view = view.sized("view")?;
        state::read(world, |state| {
            let hidden = state.varieties.names(view.hidden, view.hidden_count)?;
            state.stage.running()?.0.cull_views(
                &[view.convert()?],
                |_, variety| !hidden.contains(&variety.name.as_str()),
                |_, batch, range, lod| ranges.push(SwardRange::new(batch.live_index(), range, lod)),
            );
            ranges.finish()
        })
    })
}

impl SwardView {
    pub(crate) fn convert(&self) -> Result<View<'_>> {
        let planes = cast_slice(self.planes.slice(self.plane_count, "planes")?);
        Ok(View::new(planes, cast(self.eye)).with_distance_scale(self.distance_scale))
    }
}

impl SwardRange {
    #[inline]
    pub(crate) fn new(batch: u32, range: Range<u32>, lod: usize) -> Self {
        Self { batch, first: range.start, count: range.end - range.start, lod: lod as u32 }
    }
}
