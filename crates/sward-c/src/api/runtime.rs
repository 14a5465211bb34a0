//! The frame

use crate::boundary::{Failure, In, Out, Result, guard, not_found};
use crate::state::{self, Events, Source, Stage, State, Varieties};
use crate::{
    SwardBatch, SwardBudgets, SwardEvent, SwardQuality, SwardRuntimeSettings, SwardStatus, SwardVec3,
    SwardWorld,
};
use bytemuck::cast_slice;
use sward_runtime::Runtime;

/// Gives a world a runtime, and starts its threads if they are sward's. Nothing is built before the first tick, so
/// `sward_set_budgets` may follow.
#[unsafe(no_mangle)]
pub extern "C" fn sward_start(world: SwardWorld, settings: In<SwardRuntimeSettings>) -> SwardStatus {
    guard(|| {
        let settings = settings.sized("settings")?.convert()?;
        state::replace_stage(world, |stage| match stage {
            Stage::Still(still) => match Runtime::try_new(*still, settings) {
                Ok(runtime) => (Stage::Running(Box::new(runtime), Events::default()), Ok(())),
                Err((error, still)) => (Stage::Still(still), Err(error.into())),
            },
            Stage::Running(..) => {
                let message = "this world has a runtime: call sward_stop first";
                (stage, Err(Failure::new(SwardStatus::SwardWrongState, message)))
            }
        })
    })
}

/// Ends the runtime, if there is one, and keeps the world. Every batch is gone with no event, and pending tiles are cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn sward_stop(world: SwardWorld) -> SwardStatus {
    let stop = |stage| match stage {
        Stage::Running(runtime, _) => Stage::Still(Box::new(runtime.into_world())),
        Stage::Still(_) => stage,
    };
    guard(|| state::replace_stage(world, |stage| (stop(stage), Ok(()))))
}

/// Does one frame's share of the work, and never waits for a task or a tile. Plants are kept around each viewer.
///
/// It points `*events` at what has changed. That array is valid until the next tick, flush or `sward_stop`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tick(
    world: SwardWorld,
    viewers: In<SwardVec3>,
    viewer_count: usize,
    events: Out<*const SwardEvent>,
    event_count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let viewers = cast_slice(viewers.slice(viewer_count, "viewers")?);
        advance(world, events, event_count, |runtime, events, varieties| {
            Ok(events.tell(runtime.tick(viewers)?, varieties))
        })
    })
}

/// As `sward_tick`, but waits until all is built, and helps with the work. It does not wait for pending tiles.
#[unsafe(no_mangle)]
pub extern "C" fn sward_flush(
    world: SwardWorld,
    viewers: In<SwardVec3>,
    viewer_count: usize,
    events: Out<*const SwardEvent>,
    event_count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let viewers = cast_slice(viewers.slice(viewer_count, "viewers")?);
        advance(world, events, event_count, |runtime, events, varieties| {
            Ok(events.tell(runtime.flush(viewers)?, varieties))
        })
    })
}

fn advance(
    world: SwardWorld,
    first: Out<*const SwardEvent>,
    count: Out<usize>,
    step: impl for<'a> FnOnce(&mut Runtime<Source>, &'a mut Events, &Varieties) -> Result<&'a [SwardEvent]>,
) -> Result {
    let count = count.preset(0, "event_count")?;
    let first = first.preset(std::ptr::null(), "events")?;
    state::change(world, |state| {
        let (runtime, events) = state.stage.running_mut()?;
        let told = step(runtime, events, &state.varieties)?;
        *first = told.as_ptr();
        *count = told.len();
        Ok(())
    })
}

/// Every live batch, in the order of their indices.
#[unsafe(no_mangle)]
pub extern "C" fn sward_batches(
    world: SwardWorld,
    batches: Out<SwardBatch>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let batches = batches.buffer(capacity, count, "batches")?;
        state::read(world, |state| {
            let (_, events) = state.stage.running()?;
            batches.finish_with(events.batches().map(|batch| SwardBatch::new(batch, &state.varieties)))
        })
    })
}

/// The live batch with this index.
#[unsafe(no_mangle)]
pub extern "C" fn sward_batch(world: SwardWorld, index: u32, batch: Out<SwardBatch>) -> SwardStatus {
    guard(|| {
        let batch = batch.slot("batch")?;
        state::read(world, |state| {
            let (_, events) = state.stage.running()?;
            let found = events
                .batch(index)
                .ok_or_else(|| not_found(format_args!("no live batch has the index {index}")))?;
            batch.write(SwardBatch::new(found, &state.varieties));
            Ok(())
        })
    })
}

/// The quality setting.
#[unsafe(no_mangle)]
pub extern "C" fn sward_quality(world: SwardWorld, quality: Out<SwardQuality>) -> SwardStatus {
    guard(|| {
        quality
            .slot("quality")?
            .write(state::read(world, |state| Ok(state.stage.running()?.0.quality()))?.into());
        Ok(())
    })
}

/// Changes the quality setting. Live batches stay until their replacements are ready.
#[unsafe(no_mangle)]
pub extern "C" fn sward_set_quality(world: SwardWorld, quality: SwardQuality) -> SwardStatus {
    guard(|| state::change(world, |state| Ok(state.stage.running_mut()?.0.set_quality(quality.into())?)))
}

/// The budgets.
#[unsafe(no_mangle)]
pub extern "C" fn sward_budgets(world: SwardWorld, budgets: Out<SwardBudgets>, size: usize) -> SwardStatus {
    let report = |state: &State| Ok(state.stage.running()?.0.budgets().into());
    guard(|| budgets.fill(size, "budgets", || state::read(world, report)))
}

/// Changes the budgets, from the next tick on.
#[unsafe(no_mangle)]
pub extern "C" fn sward_set_budgets(world: SwardWorld, budgets: In<SwardBudgets>) -> SwardStatus {
    guard(|| {
        let budgets = budgets.sized("budgets")?.convert()?;
        state::change(world, |state| Ok(state.stage.running_mut()?.0.set_budgets(budgets)?))
    })
}
