//! Queries

use crate::boundary::{Buffer, In, Out, Result, guard, not_found};
use crate::state::{self, Source, Varieties};
use crate::{SwardStatus, SwardVariety, SwardVec2, SwardVec3, SwardWorld};
use bytemuck::cast;
use sward_runtime::{Error, Found, QueryBudgets, Region, World};

/// A plant, wherever it was found.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SwardPlant {
    /// With the variety, this names the plant on every machine.
    pub id: u64,
    /// In the world.
    pub position: SwardVec3,
    /// What it is.
    pub variety: SwardVariety,
    /// A unit quaternion (x, y, z, w).
    pub rotation: [f32; 4],
    /// Along the mesh's axes.
    pub scale: [f32; 3],
    /// From the query's point or its box's centre, or along the cast. A tracker gives 0.
    pub distance: f64,
}

/// The plant with this id, or `SWARD_NOT_FOUND` if it is not there now.
///
/// Queries need no runtime and ignore the quality setting, and several threads may make them at once. One that takes
/// `varieties` looks among those, or among all if there are none. Any may give `SWARD_TILE_PENDING`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_plant(
    world: SwardWorld,
    variety: SwardVariety,
    id: u64,
    plant: Out<SwardPlant>,
) -> SwardStatus {
    guard(|| {
        let plant = plant.slot("plant")?;
        state::read(world, |state| {
            let found = state.stage.world().plant(state.varieties.name(variety)?, id)?;
            plant.write(SwardPlant::new(
                &found.ok_or_else(|| not_found("no such plant is there now"))?,
                &state.varieties,
            ));
            Ok(())
        })
    })
}

/// The plant whose position is nearest to a point, or `SWARD_NOT_FOUND` if none is within the distance.
#[unsafe(no_mangle)]
pub extern "C" fn sward_nearest(
    world: SwardWorld,
    point: SwardVec3,
    max_distance: f64,
    varieties: In<SwardVariety>,
    variety_count: usize,
    plant: Out<SwardPlant>,
) -> SwardStatus {
    guard(|| {
        let plant = plant.slot("plant")?;
        state::read(world, |state| {
            let names = state.varieties.names(varieties, variety_count)?;
            let found = state.stage.world().nearest(cast(point), max_distance, &names)?;
            plant.write(SwardPlant::new(
                &found.ok_or_else(|| not_found("no plant is that near"))?,
                &state.varieties,
            ));
            Ok(())
        })
    })
}

/// The plants whose positions lie in a sphere, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sward_in_sphere(
    world: SwardWorld,
    center: SwardVec3,
    radius: f64,
    varieties: In<SwardVariety>,
    variety_count: usize,
    plants: Out<SwardPlant>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let plants = plants.buffer(capacity, count, "plants")?;
        find(world, varieties, variety_count, plants, |world, names| {
            world.in_sphere(cast(center), radius, names)
        })
    })
}

/// The plants whose positions lie in a box, nearest to its centre first. A face may be infinitely far.
#[unsafe(no_mangle)]
pub extern "C" fn sward_in_box(
    world: SwardWorld,
    least: SwardVec3,
    greatest: SwardVec3,
    varieties: In<SwardVariety>,
    variety_count: usize,
    plants: Out<SwardPlant>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let plants = plants.buffer(capacity, count, "plants")?;
        find(world, varieties, variety_count, plants, |world, names| {
            world.in_box(cast(least), cast(greatest), names)
        })
    })
}

/// The share of a sight line that vegetation blocks, from 0 to 1, by each variety's `cover`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_cover(
    world: SwardWorld,
    from: SwardVec3,
    to: SwardVec3,
    cover: Out<f64>,
) -> SwardStatus {
    guard(|| {
        cover
            .slot("cover")?
            .write(state::read(world, |state| Ok(state.stage.world().cover(cast(from), cast(to))?))?);
        Ok(())
    })
}

/// The varieties that have a plant whose bounds come within `radius` of a point, such as those that a character stands in.
#[unsafe(no_mangle)]
pub extern "C" fn sward_varieties_at(
    world: SwardWorld,
    point: SwardVec3,
    radius: f64,
    varieties: In<SwardVariety>,
    variety_count: usize,
    found: Out<SwardVariety>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        // The host may pass one array as both, so it is read before it is written.
        let numbers: Vec<SwardVariety> = state::read(world, |state| {
            let names = state.varieties.names(varieties, variety_count)?;
            let met = state.stage.world().varieties_at(cast(point), radius, &names)?;
            Ok(met.iter().map(|name| state.varieties.number(name)).collect())
        })?;
        found.buffer(capacity, count, "found")?.finish_with(numbers)
    })
}

/// The ground's height in the world, or `SWARD_NOT_FOUND` in a hole or off the terrain. `normal` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn sward_ground_at(
    world: SwardWorld,
    point: SwardVec2,
    y: Out<f64>,
    normal: Out<SwardVec3>,
) -> SwardStatus {
    guard(|| {
        let y = y.slot("y")?;
        let normal = normal.optional("normal")?;
        let SwardVec2 { x, z } = point;
        // The neighbours of 0 are denormal, and many engines have the processor take those for 0.
        let around =
            Region::new([x, z].map(|at| (at - 1e-9).next_down()), [x, z].map(|at| (at + 1e-9).next_up()));
        let ground = state::read(world, |state| Ok(state.stage.world().snapshot(around)?))?;
        let found = ground.height_at(x, z).zip(ground.normal_at(x, z));
        let (height, up) = found.ok_or_else(|| not_found("there is no ground there"))?;
        y.write(height);
        if let Some(normal) = normal {
            normal.write(cast(up));
        }
        Ok(())
    })
}

/// How many bytes the queries may keep: of plants, of tiles, and of the tiles of queries that still wait for others.
/// Each is 128 MiB at first. No setting changes an answer.
#[unsafe(no_mangle)]
pub extern "C" fn sward_set_query_budgets(
    world: SwardWorld,
    plant_memory: usize,
    tile_memory: usize,
    awaited_tile_memory: usize,
) -> SwardStatus {
    let mut budgets = QueryBudgets::default();
    budgets.plant_memory = plant_memory;
    budgets.tile_memory = tile_memory;
    budgets.awaited_tile_memory = awaited_tile_memory;
    guard(|| {
        state::change(world, |state| {
            state.stage.world_mut().set_query_budgets(budgets);
            Ok(())
        })
    })
}

fn find(
    world: SwardWorld,
    varieties: In<SwardVariety>,
    count: usize,
    plants: Buffer<'_, SwardPlant>,
    query: impl FnOnce(&World<Source>, &[&str]) -> Result<Vec<Found>, Error>,
) -> Result {
    state::read(world, |state| {
        let found = query(state.stage.world(), &state.varieties.names(varieties, count)?)?;
        plants.finish_with(found.iter().map(|plant| SwardPlant::new(plant, &state.varieties)))
    })
}

impl SwardPlant {
    pub(crate) fn new(found: &Found, varieties: &Varieties) -> Self {
        Self {
            variety: varieties.number(&found.variety),
            id: found.id,
            position: cast(found.position),
            rotation: found.rotation,
            scale: found.scale,
            distance: found.distance,
        }
    }
}
