//! What lies behind a world's handle.

mod assets;
mod events;
mod source;
mod varieties;

pub use assets::HostAssets;
pub use events::Events;
pub use source::{HostTiles, Source};
pub use varieties::Varieties;

use crate::boundary::handles::{self, Object};
use crate::boundary::{Failure, Result, c_string, exclusive, shared};
use crate::{SwardStatus, SwardWorld};
use std::ffi::CString;
use std::sync::RwLock;
use sward_runtime::{Delta, Runtime, World};
use sward_scene::Scene;

/// Empty once it is destroyed, for the threads that were waiting for it.
pub struct SharedWorld(RwLock<Option<State>>);

impl Object for SharedWorld {
    const KIND: &str = "world";
}

pub struct State {
    pub stage: Stage,
    pub varieties: Varieties,
    pub notes: Vec<CString>,
    /// The scene that it was loaded from or last saved to.
    pub scene: Option<Box<Scene>>,
    /// What was taken for a buffer that turned out too short.
    pub unsent: Delta,
}

pub enum Stage {
    Still(Box<World<Source>>),
    Running(Box<Runtime<Source>>, Events),
}

impl Stage {
    pub fn world(&self) -> &World<Source> {
        match self {
            Self::Still(world) => world,
            Self::Running(runtime, _) => runtime.world(),
        }
    }

    pub fn world_mut(&mut self) -> &mut World<Source> {
        match self {
            Self::Still(world) => world,
            Self::Running(runtime, _) => runtime.world_mut(),
        }
    }

    pub fn running(&self) -> Result<(&Runtime<Source>, &Events)> {
        match self {
            Self::Still(_) => Err(not_started()),
            Self::Running(runtime, events) => Ok((runtime, events)),
        }
    }

    pub fn running_mut(&mut self) -> Result<(&mut Runtime<Source>, &mut Events)> {
        match self {
            Self::Still(_) => Err(not_started()),
            Self::Running(runtime, events) => Ok((runtime, events)),
        }
    }
}

fn not_started() -> Failure {
    Failure::new(SwardStatus::SwardWrongState, "this world has no runtime: call sward_start first")
}

pub fn create(
    world: World<Source>,
    meshes: &varieties::Meshes,
    notes: &[String],
    scene: Option<Scene>,
) -> SwardWorld {
    let mut varieties = Varieties::default();
    varieties.follow(world.flora(), meshes);
    let state = State {
        stage: Stage::Still(Box::new(world)),
        varieties,
        notes: notes.iter().map(|note| c_string(note)).collect(),
        scene: scene.map(Box::new),
        unsent: Delta::default(),
    };
    handles::insert(SharedWorld(RwLock::new(Some(state))))
}

pub fn read<T>(world: SwardWorld, read: impl FnOnce(&State) -> Result<T>) -> Result<T> {
    shared(&handles::get::<SharedWorld>(world)?.0, |state| read(state.as_ref().ok_or_else(|| stale(world))?))
}

pub fn change<T>(world: SwardWorld, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
    exclusive(&handles::get::<SharedWorld>(world)?.0, |state, soundness| {
        soundness?;
        change(state.as_mut().ok_or_else(|| stale(world))?)
    })
}

/// For a change that must own the stage for a moment. It hands one back even if it fails.
pub fn replace_stage(world: SwardWorld, replace: impl FnOnce(Stage) -> (Stage, Result)) -> Result {
    exclusive(&handles::get::<SharedWorld>(world)?.0, |state, soundness| {
        soundness?;
        let before = state.take().ok_or_else(|| stale(world))?;
        let (stage, outcome) = replace(before.stage);
        *state = Some(State { stage, ..before });
        outcome
    })
}

/// Waits for the calls that other threads are making on it.
pub fn destroy(world: SwardWorld) -> Result {
    exclusive(&handles::get::<SharedWorld>(world)?.0, |state, _| {
        *state = None;
        handles::destroy::<SharedWorld>(world)
    })
}

fn stale(world: SwardWorld) -> Failure {
    handles::stale::<SharedWorld>(world)
}
