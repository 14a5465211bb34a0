//! Felling and mowing

use crate::boundary::{In, Out, Result, guard};
use crate::state::{self, Source};
use crate::{SwardShape, SwardStatus, SwardVariety, SwardWorld};
use sward_runtime::{Error, Exclusion, World};

/// Removes one plant, grown or placed by hand. It stays gone, whatever is painted or streamed later.
/// `changed` may be null. It is false if the plant was removed already, or if the variety can have no such id.
#[unsafe(no_mangle)]
pub extern "C" fn sward_remove_plant(
    world: SwardWorld,
    variety: SwardVariety,
    id: u64,
    changed: Out<bool>,
) -> SwardStatus {
    guard(|| one(world, variety, changed, |world, name| world.remove_plant(name, id)))
}

/// Undoes the removal of one plant. `changed` may be null. It is false if the plant had not been removed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_restore_plant(
    world: SwardWorld,
    variety: SwardVariety,
    id: u64,
    changed: Out<bool>,
) -> SwardStatus {
    guard(|| one(world, variety, changed, |world, name| world.restore_plant(name, id)))
}

/// Whether a plant has been removed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_is_removed(
    world: SwardWorld,
    variety: SwardVariety,
    id: u64,
    is_removed: Out<bool>,
) -> SwardStatus {
    guard(|| {
        let answer = state::read(world, |state| {
            Ok(state.stage.world().is_removed(state.varieties.name(variety)?, id)?)
        })?;
        is_removed.slot("is_removed")?.write(answer);
        Ok(())
    })
}

/// Removes the grown plants of the given varieties, or of all if none is given, from a shape.
#[unsafe(no_mangle)]
pub extern "C" fn sward_mow(
    world: SwardWorld,
    shape: In<SwardShape>,
    varieties: In<SwardVariety>,
    variety_count: usize,
) -> SwardStatus {
    guard(|| all_in(world, shape, varieties, variety_count, World::mow))
}

/// Undoes the removal of every plant that `sward_mow` would take with the same arguments.
#[unsafe(no_mangle)]
pub extern "C" fn sward_restore_plants(
    world: SwardWorld,
    shape: In<SwardShape>,
    varieties: In<SwardVariety>,
    variety_count: usize,
) -> SwardStatus {
    guard(|| all_in(world, shape, varieties, variety_count, World::restore_plants))
}

fn one(
    world: SwardWorld,
    variety: SwardVariety,
    changed: Out<bool>,
    edit: impl FnOnce(&mut World<Source>, &str) -> Result<bool, Error>,
) -> Result {
    let changed = changed.optional("changed")?;
    let did =
        state::change(world, |state| Ok(edit(state.stage.world_mut(), state.varieties.name(variety)?)?))?;
    if let Some(changed) = changed {
        changed.write(did);
    }
    Ok(())
}

fn all_in(
    world: SwardWorld,
    shape: In<SwardShape>,
    varieties: In<SwardVariety>,
    count: usize,
    edit: impl FnOnce(&mut World<Source>, &Exclusion, &[&str]) -> Result<(), Error>,
) -> Result {
    state::change(world, |state| {
        let world = state.stage.world_mut();
        let shape = shape.sized("shape")?.convert(world.flora())?;
        Ok(edit(world, &shape, &state.varieties.names(varieties, count)?)?)
    })
}
