//! Plants placed by hand

use crate::boundary::{In, Out, Result, guard, invalid, not_found, sized};
use crate::state::{self, State};
use crate::{SwardStatus, SwardVariety, SwardVec2, SwardVec3, SwardWorld};
use bytemuck::cast;
use sward_runtime::foliage::{FoliageBrush, Plant};
use sward_runtime::{Region, Variety};

/// How one plant of a `[[foliage_variety]]` stands.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardPlacedPlant {
    /// The size of this struct.
    pub size: u32,
    /// Whether it stays at its position whatever the ground does. Default false.
    pub pinned: bool,
    /// Its y is metres above the ground, unless it is pinned.
    pub position: SwardVec3,
    /// A quaternion (x, y, z, w), applied before it leans with the ground.
    pub rotation: [f32; 4],
    /// Along the mesh's axes, from 0.001 to 10,000. Default 1.
    pub scale: [f32; 3],
    /// The share of the ground's slope that it leans by. Default 0.
    pub align: f32,
    /// It sinks by this radius times the ground's gradient. Default 0.
    pub footprint: f32,
}
sized!(SwardPlacedPlant);

/// Fills in an upright plant on the ground at the world's origin.
#[unsafe(no_mangle)]
pub extern "C" fn sward_placed_plant_init(plant: Out<SwardPlacedPlant>, size: usize) -> SwardStatus {
    let upright = Plant::new([0.0; 2]);
    let defaults = SwardPlacedPlant {
        size: SwardPlacedPlant::SIZE,
        pinned: upright.is_pinned(),
        position: SwardVec3::default(),
        rotation: upright.rotation(),
        scale: upright.scale(),
        align: upright.align(),
        footprint: upright.footprint(),
    };
    guard(|| plant.fill(size, "plant", || Ok(defaults)))
}

/// Adds a plant, and gives its id.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_place(
    world: SwardWorld,
    variety: SwardVariety,
    plant: In<SwardPlacedPlant>,
    id: Out<u64>,
) -> SwardStatus {
    guard(|| {
        let id = id.slot("id")?;
        let plant = plant.sized("plant")?.into();
        state::change(world, |state| {
            let name = placed_variety(state, variety)?.name.clone();
            id.write(state.stage.world_mut().edit_foliage(|foliage, _| foliage.place(&name, plant))?.into());
            Ok(())
        })
    })
}

/// Moves, turns, scales or pins a plant. Its id and variety stay.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_replace(
    world: SwardWorld,
    id: u64,
    plant: In<SwardPlacedPlant>,
) -> SwardStatus {
    guard(|| {
        let plant = plant.sized("plant")?.into();
        state::change(world, |state| {
            let id = placed_id(state, id)?;
            Ok(state.stage.world_mut().edit_foliage(|foliage, _| foliage.replace(id, plant))?)
        })
    })
}

/// Deletes a plant from the level. To fell one in a game, use `sward_remove_plant`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_delete(world: SwardWorld, id: u64) -> SwardStatus {
    guard(|| {
        state::change(world, |state| {
            let id = placed_id(state, id)?;
            state.stage.world_mut().edit_foliage(|foliage, _| foliage.remove(id));
            Ok(())
        })
    })
}

/// Tops a variety up to `density` plants per square metre in a circle, with the limits and poses that the flora gives it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_paint(
    world: SwardWorld,
    variety: SwardVariety,
    center: SwardVec2,
    radius: f64,
    density: f64,
) -> SwardStatus {
    guard(|| {
        state::change(world, |state| {
            let (name, mut brush) = brush(state, variety, center, radius)?;
            brush.density = density;
            let world = state.stage.world_mut();
            let corner = |sign: f64| brush.center.map(|middle| middle + sign * (radius + 1.0));
            let ground = world.snapshot(Region::new(corner(-1.0), corner(1.0)))?;
            world.edit_foliage(|foliage, _| foliage.paint(&name, &brush, &ground))?;
            Ok(())
        })
    })
}

/// Thins a variety down to `density` plants per square metre in a circle. With 0, all go.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_erase(
    world: SwardWorld,
    variety: SwardVariety,
    center: SwardVec2,
    radius: f64,
    density: f64,
) -> SwardStatus {
    guard(|| {
        state::change(world, |state| {
            let (name, mut brush) = brush(state, variety, center, radius)?;
            brush.erase_density = density;
            state.stage.world_mut().edit_foliage(|foliage, _| foliage.erase(&name, &brush))?;
            Ok(())
        })
    })
}

fn brush(
    state: &State,
    variety: SwardVariety,
    center: SwardVec2,
    radius: f64,
) -> Result<(String, FoliageBrush)> {
    let variety = placed_variety(state, variety)?;
    Ok((variety.name.clone(), FoliageBrush::new(cast(center), radius, &variety.placement)))
}

fn placed_variety(state: &State, variety: SwardVariety) -> Result<&Variety> {
    let name = state.varieties.name(variety)?;
    let found = state.stage.world().flora().foliage.iter().find(|variety| variety.name == name);
    found.ok_or_else(|| invalid(format_args!("{name:?} is no [[foliage_variety]] of the flora")))
}

fn placed_id(state: &State, id: u64) -> Result<u32> {
    let found = u32::try_from(id).ok().filter(|id| state.stage.world().foliage().get(*id).is_some());
    found.ok_or_else(|| not_found(format_args!("no hand-placed plant has the id {id}")))
}

impl From<SwardPlacedPlant> for Plant {
    fn from(plant: SwardPlacedPlant) -> Self {
        let SwardVec3 { x, y, z } = plant.position;
        let placed = if plant.pinned { Self::pinned([x, y, z]) } else { Self::new([x, z]).with_height(y) };
        placed
            .with_rotation(plant.rotation)
            .with_scale(plant.scale)
            .with_align(plant.align)
            .with_footprint(plant.footprint)
    }
}
