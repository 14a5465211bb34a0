//! Casts and picking

use crate::boundary::{In, Out, Result, guard, not_found, sized};
use crate::state::{self, State};
use crate::{SwardPlant, SwardStatus, SwardVariety, SwardVec3, SwardView, SwardWorld};
use bytemuck::cast;
use sward_runtime::{Cast, Impact};

/// A ray, or a sphere that moves along one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardCast {
    /// The size of this struct.
    pub size: u32,
    /// Whether the ground is hit too, and hides what lies behind it. Default false.
    pub stops_at_terrain: bool,
    /// Whether a variety that has no collider is hit by its bounds. Default false, which passes through it.
    pub falls_back_to_bounds: bool,
    /// Where it starts.
    pub origin: SwardVec3,
    /// Of any length but 0.
    pub direction: SwardVec3,
    /// It may be infinite (default) if the cast leaves the terrain, or the range of its heights.
    pub max_distance: f64,
    /// The sphere's, up to 1,000. The default, 0, is a ray.
    pub radius: f64,
    /// The varieties that it can hit.
    pub varieties: In<SwardVariety>,
    /// The length of `varieties`. The default, 0, stands for all.
    pub variety_count: usize,
}
sized!(SwardCast);

/// What a cast hit first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardImpact {
    /// False for the terrain.
    pub is_plant: bool,
    /// The plant, or zeros.
    pub plant: SwardPlant,
    /// How far the ray, or the sphere's centre, went.
    pub distance: f64,
    /// Where it touches.
    pub point: SwardVec3,
    /// The surface's unit normal there.
    pub normal: SwardVec3,
}

/// Fills in the defaults, with no direction.
#[unsafe(no_mangle)]
pub extern "C" fn sward_cast_init(cast: Out<SwardCast>, size: usize) -> SwardStatus {
    let defaults = SwardCast {
        size: SwardCast::SIZE,
        stops_at_terrain: false,
        falls_back_to_bounds: false,
        origin: SwardVec3::default(),
        direction: SwardVec3::default(),
        max_distance: f64::INFINITY,
        radius: 0.0,
        varieties: In::NULL,
        variety_count: 0,
    };
    guard(|| cast.fill(size, "cast", || Ok(defaults)))
}

/// The first collider that a cast hits, or `SWARD_NOT_FOUND`. It is a query like the others.
#[unsafe(no_mangle)]
pub extern "C" fn sward_cast(
    world: SwardWorld,
    cast: In<SwardCast>,
    impact: Out<SwardImpact>,
) -> SwardStatus {
    guard(|| hit(world, cast, impact, |state, cast, names| Ok(state.stage.world().cast(cast, names)?)))
}

/// As `sward_cast`, but only among the plants that are drawn from the view's eye. It grows nothing. Its answer depends on
/// the quality setting, so use it for a cursor, and not for what a server must agree with.
#[unsafe(no_mangle)]
pub extern "C" fn sward_pick(
    world: SwardWorld,
    cast: In<SwardCast>,
    view: In<SwardView>,
    impact: Out<SwardImpact>,
) -> SwardStatus {
    guard(|| {
        let view = view.sized("view")?;
        hit(world, cast, impact, |state, cast, names| {
            Ok(state.stage.running()?.0.pick(cast, &view.convert()?, names)?)
        })
    })
}

/// The index of the live batch that holds a plant, and the plant's place among its instances, or `SWARD_NOT_FOUND` if it
/// is not drawn now. A host that swaps a plant for an entity hides that instance.
#[unsafe(no_mangle)]
pub extern "C" fn sward_find_instance(
    world: SwardWorld,
    variety: SwardVariety,
    id: u64,
    batch: Out<u32>,
    instance: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let batch = batch.slot("batch")?;
        let instance = instance.slot("instance")?;
        state::read(world, |state| {
            let found = state.stage.running()?.0.instance(state.varieties.name(variety)?, id)?;
            let (holder, place) = found.ok_or_else(|| not_found("no live batch holds that plant"))?;
            batch.write(holder.live_index());
            instance.write(place);
            Ok(())
        })
    })
}

fn hit(
    world: SwardWorld,
    given: In<SwardCast>,
    impact: Out<SwardImpact>,
    search: impl FnOnce(&State, &Cast, &[&str]) -> Result<Option<Impact>>,
) -> Result {
    let impact = impact.slot("impact")?;
    let given = given.sized("cast")?;
    let mut ray =
        Cast::ray(cast(given.origin), cast(given.direction), given.max_distance).with_radius(given.radius);
    ray.stops_at_terrain = given.stops_at_terrain;
    ray.falls_back_to_bounds = given.falls_back_to_bounds;
    state::read(world, |state| {
        let found = search(state, &ray, &state.varieties.names(given.varieties, given.variety_count)?)?;
        let found = found.ok_or_else(|| not_found("the cast hits nothing"))?;
        impact.write(SwardImpact {
            is_plant: found.plant.is_some(),
            plant: found.plant.map(|plant| SwardPlant::new(&plant, &state.varieties)).unwrap_or_default(),
            distance: found.distance,
            point: cast(found.point),
            normal: cast(found.normal),
        });
        Ok(())
    })
}
