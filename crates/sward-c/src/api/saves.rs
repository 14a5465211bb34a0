//! Saves and deltas

use crate::boundary::{In, Out, guard, on_passing_threads};
use crate::{SwardRegion, SwardStatus, SwardWorld, state};
use std::ffi::c_char;
use sward_runtime::{Delta, Foliage, Removals, StaleRemovals};
use sward_scene::Scene;

/// What has been felled and mown, for a saved game or a client that joins: in a region, or everywhere if that is null.
/// These bytes, like the others here, are versioned and checksummed, and every later release can read them.
#[unsafe(no_mangle)]
pub extern "C" fn sward_removals_save(
    world: SwardWorld,
    region: In<SwardRegion>,
    bytes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let bytes = bytes.buffer(capacity, count, "bytes")?;
        bytes.finish_with(state::read(world, |state| {
            let world = state.stage.world();
            if region.is_null() {
                return Ok(world.removals().to_bytes());
            }
            Ok(world.removals_in((*region.get("region")?).into())?.to_bytes())
        })?)
    })
}

/// Replaces all of the removals, or with `merge` adds to them. `stale` may be null. It gets the number of removals that were
/// made under another seed, density or sampler. Those are kept, but remove nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sward_removals_load(
    world: SwardWorld,
    bytes: In<u8>,
    count: usize,
    merge: bool,
    stale: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let stale = stale.optional("stale")?;
        let mut removals = Removals::from_bytes(bytes.slice(count, "bytes")?)?;
        let idle = state::change(world, |state| {
            let world = state.stage.world_mut();
            if merge {
                removals.merge(world.removals());
            }
            Ok(world.set_removals(removals))
        })?;
        if let Some(stale) = stale {
            stale.write(idle.iter().map(StaleRemovals::count).sum());
        }
        Ok(())
    })
}

/// What has been removed and restored since the last call that succeeded, for a server to send. The first gives every
/// removal. With no change, the count is 0. After `SWARD_SHORT_BUFFER` nothing is lost.
#[unsafe(no_mangle)]
pub extern "C" fn sward_delta_take(
    world: SwardWorld,
    bytes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let bytes = bytes.buffer(capacity, count, "bytes")?;
        state::change(world, |state| {
            state.unsent.merge(&state.stage.world_mut().take_delta());
            bytes.finish_with(encode(&state.unsent))?;
            state.unsent = Delta::default();
            Ok(())
        })
    })
}

/// The part of a delta that lies in a region, for a client that is only there.
#[unsafe(no_mangle)]
pub extern "C" fn sward_delta_cut(
    world: SwardWorld,
    delta: In<u8>,
    delta_count: usize,
    region: SwardRegion,
    bytes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let delta = decode(delta.slice(delta_count, "delta")?)?;
        let bytes = bytes.buffer(capacity, count, "bytes")?;
        bytes.finish_with(encode(&state::read(world, |state| {
            Ok(state.stage.world().delta_in(&delta, region.into())?)
        })?))
    })
}

/// Removes and restores what a delta says. Apply deltas in order; applying one twice does no harm.
/// One that is damaged, or was made for another flora, gives `SWARD_BAD_DATA`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_delta_apply(world: SwardWorld, bytes: In<u8>, count: usize) -> SwardStatus {
    guard(|| {
        let delta = decode(bytes.slice(count, "bytes")?)?;
        state::change(world, |state| Ok(state.stage.world_mut().apply_delta(&delta)?))
    })
}

/// The plants that were placed by hand.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_save(
    world: SwardWorld,
    bytes: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let bytes = bytes.buffer(capacity, count, "bytes")?;
        bytes.finish_with(state::read(world, |state| Ok(state.stage.world().foliage().to_bytes()))?)
    })
}

/// Replaces all of the plants that were placed by hand.
#[unsafe(no_mangle)]
pub extern "C" fn sward_foliage_load(world: SwardWorld, bytes: In<u8>, count: usize) -> SwardStatus {
    guard(|| {
        let foliage = Foliage::from_bytes(bytes.slice(count, "bytes")?)?;
        state::change(world, |state| {
            state.stage.world_mut().set_foliage(foliage);
            Ok(())
        })
    })
}

/// Saves a world from a scene or from arrays as a scene on the disk, with what was edited in new files beside it.
/// `path` must be the world's own scene, whose comments stay, or a file that does not exist yet.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_save(world: SwardWorld, path: In<c_char>) -> SwardStatus {
    guard(|| {
        let path = path.text("path")?;
        state::change(world, |state| {
            let terrain = state.stage.world().terrain().own()?.clone();
            let world = state.stage.world().clone().map_terrain(|_| terrain);
            let scene =
                state.scene.get_or_insert_with(|| Box::new(Scene::new(world.clone(), Default::default())));
            scene.meshes = state.varieties.meshes();
            on_passing_threads(|| scene.save_as(path, &world))??;
            Ok(())
        })
    })
}

/// A delta that changes nothing need not be sent, so it has no bytes.
fn encode(delta: &Delta) -> Vec<u8> {
    if delta.is_empty() { Vec::new() } else { delta.to_bytes() }
}

fn decode(bytes: &[u8]) -> Result<Delta, sward_runtime::DeltaError> {
    if bytes.is_empty() { Ok(Delta::default()) } else { Delta::from_bytes(bytes) }
}
