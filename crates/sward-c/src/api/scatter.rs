//! Scatter alone, on the caller's arrays

use crate::boundary::handles::{self, Object};
use crate::boundary::{In, Out, Result, UserData, guard, null, sized};
use crate::{
    SwardBox, SwardInstance, SwardLayout, SwardPlacement, SwardRect, SwardShape, SwardStatus, SwardVec2,
    SwardVec3,
};
use bytemuck::{cast, cast_slice};
use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};
use sward_runtime::scatter::{Circle, Frame, Ground, Obstacles, Placement, Scatterer};
use sward_runtime::{Bounds, Exclusion, Flora, Instance, Layout, scatter_frame};

/// One variety's checked placement, with about 1 MB of scratch memory. Threads may share one, but are quicker with their own.
pub type SwardScatterer = u64;

struct SharedScatterer {
    placement: Placement,
    frame: Frame,
    detail: u32,
    bounds: Bounds,
    /// A call takes these out and puts them back, so no lock is held while the host's callback runs.
    scratch: Mutex<Option<(Scatterer, Vec<Instance>)>>,
}

impl Object for SharedScatterer {
    const KIND: &str = "scatterer";
}

/// A disk in which nothing grows, such as the ground around a tree.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardCircle {
    /// Its middle.
    pub center: SwardVec2,
    /// Its radius.
    pub radius: f64,
}

/// The ground to scatter on. The arrays run along the rows with no padding, and are read in place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardScatterGround {
    /// The size of this struct.
    pub size: u32,
    /// The quads that it covers. A plant is the same whichever rectangle it is grown in.
    pub rect: SwardRect,
    /// A height for each sample.
    pub heights: In<u16>,
    /// The length of `heights`.
    pub height_count: usize,
    /// How much grows at each sample, at the layout's detail, from 0 to 255.
    pub mask: In<u8>,
    /// The length of `mask`. The default, 0, is a full mask.
    pub mask_count: usize,
    /// A bit for each quad, lowest bit first, which is set for a hole.
    pub hole_bits: In<u8>,
    /// The bytes in `hole_bits`. The default, 0, is no holes.
    pub hole_byte_count: usize,
    /// Shapes in which nothing grows.
    pub exclusions: In<SwardShape>,
    /// The length of `exclusions`.
    pub exclusion_count: usize,
    /// Disks in which nothing grows. There may be many thousands.
    pub circles: In<SwardCircle>,
    /// The length of `circles`.
    pub circle_count: usize,
}
sized!(SwardScatterGround);

/// Instances that lie close together, in the order of their ranks.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardLeaf {
    /// A box around their meshes.
    pub bounds: SwardBox,
    /// How many there are.
    pub count: u32,
}

/// The plants on a part of the ground that has at most 65,536 candidates.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardSection {
    /// The point in the world that its instances and leaves are measured from.
    pub origin: SwardVec3,
    /// Its plants, leaf by leaf.
    pub instances: *const SwardInstance,
    /// The length of `instances`.
    pub instance_count: usize,
    /// For `sward_tree_from_leaves`.
    pub leaves: *const SwardLeaf,
    /// The length of `leaves`.
    pub leaf_count: usize,
    /// For `SwardTreeCull`.
    pub reach: SwardBox,
    /// For `sward_instance_id`.
    pub id_base: [i32; 2],
}

/// Takes one section that has plants, and returns whether to go on. The section is valid until it returns.
pub type SwardTakeSection =
    Option<unsafe extern "C" fn(user: *mut c_void, section: *const SwardSection) -> bool>;

/// Fills in a ground with no arrays.
#[unsafe(no_mangle)]
pub extern "C" fn sward_scatter_ground_init(ground: Out<SwardScatterGround>, size: usize) -> SwardStatus {
    let defaults = SwardScatterGround {
        size: SwardScatterGround::SIZE,
        rect: SwardRect::default(),
        heights: In::NULL,
        height_count: 0,
        mask: In::NULL,
        mask_count: 0,
        hole_bits: In::NULL,
        hole_byte_count: 0,
        exclusions: In::NULL,
        exclusion_count: 0,
        circles: In::NULL,
        circle_count: 0,
    };
    guard(|| ground.fill(size, "ground", || Ok(defaults)))
}

/// Checks a placement. The layout says where the samples lie; its components, tiles and layers play no part.
#[unsafe(no_mangle)]
pub extern "C" fn sward_scatterer_create(
    layout: SwardLayout,
    placement: In<SwardPlacement>,
    scatterer: Out<SwardScatterer>,
) -> SwardStatus {
    guard(|| {
        let scatterer = scatterer.preset(0, "scatterer")?;
        let given = placement.sized("placement")?;
        let layout = handles::get::<Layout>(layout)?;
        let frame = scatter_frame(&layout);
        let placement = given.convert()?;
        placement.check_frame(&frame)?;
        *scatterer = handles::insert(SharedScatterer {
            placement,
            frame,
            detail: layout.settings().detail,
            bounds: cast(given.bounds),
            scratch: Mutex::default(),
        });
        Ok(())
    })
}

/// Frees its memory.
#[unsafe(no_mangle)]
pub extern "C" fn sward_scatterer_destroy(scatterer: SwardScatterer) -> SwardStatus {
    guard(|| handles::destroy::<SharedScatterer>(scatterer))
}

/// Grows the plants of a rectangle on the calling thread, and hands them to `take` section by section.
#[unsafe(no_mangle)]
pub extern "C" fn sward_scatter(
    scatterer: SwardScatterer,
    ground: In<SwardScatterGround>,
    take: SwardTakeSection,
    user: *mut c_void,
) -> SwardStatus {
    let user = UserData::new(user);
    guard(|| {
        let ground = ground.sized("ground")?;
        let take = take.ok_or_else(|| null("take"))?;
        // SAFETY: the host promises that its callback and its data last for the call.
        handles::get::<SharedScatterer>(scatterer)?
            .scatter(&ground, |section| unsafe { take(user.get(), section) })
    })
}

/// The id that names a grown plant for good, from the `id_base` of its section or its batch.
#[unsafe(no_mangle)]
pub extern "C" fn sward_instance_id(
    instance: In<SwardInstance>,
    base_x: i32,
    base_z: i32,
    id: Out<u64>,
) -> SwardStatus {
    guard(|| {
        id.slot("id")?.write(cast::<_, Instance>(*instance.get("instance")?).wide_id([base_x, base_z]));
        Ok(())
    })
}

impl SharedScatterer {
    fn scatter(&self, given: &SwardScatterGround, mut take: impl FnMut(&SwardSection) -> bool) -> Result {
        let ground = given.ground(self.frame, self.detail)?;
        let exclusions = given.exclusions()?;
        let circles = given.circles.slice(given.circle_count, "circles")?.iter();
        let circles: Vec<Circle> =
            circles.map(|circle| Circle { center: cast(circle.center), radius: circle.radius }).collect();
        let obstacles = Obstacles::default().with_exclusions(&exclusions).with_circles(&circles);

        let kept = || self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = kept().take();
        let (mut scatterer, mut instances) = taken.unwrap_or_default();
        let mut leaves = Vec::new();
        for section in self.placement.sections(&self.frame, given.rect.min, given.rect.max).iter() {
            let placed = scatterer
                .select(&self.placement, &ground, &section, &obstacles)
                .place(self.bounds, &mut instances);
            leaves.clear();
            leaves.extend(placed.iter().map(|(bounds, count)| SwardLeaf { bounds: cast(bounds), count }));
            let section = SwardSection {
                origin: cast(section.origin()),
                instances: cast_slice(&instances).as_ptr(),
                instance_count: instances.len(),
                leaves: leaves.as_ptr(),
                leaf_count: leaves.len(),
                reach: cast(placed.reach()),
                id_base: section.id_base(),
            };
            if !instances.is_empty() && !take(&section) {
                break;
            }
        }
        *kept() = Some((scatterer, instances));
        Ok(())
    }
}

impl SwardScatterGround {
    fn ground(&self, frame: Frame, detail: u32) -> Result<Ground<'_>> {
        let mut ground = Ground::new(
            frame,
            self.rect.min,
            self.rect.max,
            self.heights.slice(self.height_count, "heights")?,
        )?;
        if self.mask_count > 0 {
            ground = ground.with_mask(self.mask.slice(self.mask_count, "mask")?, detail)?;
        }
        Ok(ground.with_holes(self.hole_bits.slice(self.hole_byte_count, "hole_bits")?)?)
    }

    fn exclusions(&self) -> Result<Vec<Exclusion>> {
        let no_paths = Flora::default();
        self.exclusions
            .each_sized(self.exclusion_count, "exclusions")?
            .iter()
            .map(|shape| shape.convert(&no_paths))
            .collect()
    }
}
