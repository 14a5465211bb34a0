//! The runtime's settings, and the host's job system

use crate::SwardStatus;
use crate::boundary::handles::{self, Object};
use crate::boundary::{Out, Result, UserData, duration, guard, invalid, null, sized};
use std::ffi::c_void;
use std::sync::Arc;
use sward_runtime::{Budgets, Executor, Quality, RuntimeSettings, Task, Threads};

/// The building of the batches on one piece of ground. It takes from microseconds to a few milliseconds, and never waits.
pub type SwardTask = u64;

impl Object for Task {
    const KIND: &str = "task";
}

/// Hands the host a task, to be given to `sward_task_run` on any thread and in any order. It is called inside a tick, a
/// flush or a bake, and must not wait. A flush or a bake builds what the host has not begun, so busy workers cannot hang it.
pub type SwardSpawn = Option<unsafe extern "C" fn(user: *mut c_void, task: SwardTask)>;

/// Where batches are built.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardThreads {
    /// On `thread_count` threads of sward's own.
    Own = 0,
    /// On the host's job system, through `spawn`.
    Host = 1,
    /// Inside the tick, which may then overrun its time by one task.
    None = 2,
}

/// What a runtime may spend. Each tick makes some progress, however small these are.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardBudgets {
    /// The size of this struct.
    pub size: u32,
    /// After this long, a tick leaves the rest for the next. Default 0.001.
    pub tick_seconds: f64,
    /// Tasks that are queued, running, or finished and not yet handed over. At least 1; default 64.
    pub tasks_in_flight: usize,
    /// The bytes of instances that one tick hands over, or one batch if that is more. Default 16 MiB.
    pub bytes_per_tick: usize,
    /// The bytes in batches. Past it, the farthest are left out. Default 1 GiB.
    pub memory: usize,
    /// The bytes of tiles that are kept in case they are needed again. Default 128 MiB.
    pub tile_memory: usize,
    /// While so many tiles are loading, far ones wait. At least 1; default 96.
    pub tiles_loading: usize,
}
sized!(SwardBudgets);

/// The player's graphics setting. It leaves essential varieties, and all queries, alone.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardQuality {
    /// The share of the plants to keep, from 0 to 1 (default). Less gives a subset of the same plants.
    pub density_scale: f32,
    /// Multiplies the cull distances. From 0.01 to 100; default 1.
    pub cull_scale: f32,
}

/// How to start a runtime. No setting moves a plant.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardRuntimeSettings {
    /// The size of this struct.
    pub size: u32,
    /// A `SwardThreads`. Default `SWARD_THREADS_OWN`.
    pub threads: u32,
    /// For `SWARD_THREADS_OWN`. The default, 0, is one for every two cores, up to 4.
    pub thread_count: u32,
    /// For `SWARD_THREADS_HOST`.
    pub spawn: SwardSpawn,
    /// Passed to `spawn`. It must outlast the runtime.
    pub user: *mut c_void,
    /// The quality to start with.
    pub quality: SwardQuality,
    /// Batches are built this share of their cull distance before they can be seen. From 0 to 10; default 0.2.
    pub guard_band: f32,
    /// Lets a batch of a sparse variety span several components, which gives far fewer batches.
    pub wide_batches: bool,
    /// Leaves ground unbuilt while every viewer is too far above or below it.
    pub count_height: bool,
    /// Has culling give fewer and longer ranges. They are not thinned, so the shader must fade the plants out.
    pub long_ranges: bool,
}
sized!(SwardRuntimeSettings);

/// Fills in the defaults, in which `wide_batches`, `count_height` and `long_ranges` are off.
#[unsafe(no_mangle)]
pub extern "C" fn sward_runtime_settings_init(
    settings: Out<SwardRuntimeSettings>,
    size: usize,
) -> SwardStatus {
    guard(|| settings.fill(size, "settings", || Ok(SwardRuntimeSettings::new(&RuntimeSettings::default()))))
}

/// Fills in the defaults with those three on, which suits many varieties and far views.
#[unsafe(no_mangle)]
pub extern "C" fn sward_runtime_settings_open_world(
    settings: Out<SwardRuntimeSettings>,
    size: usize,
) -> SwardStatus {
    guard(|| {
        settings.fill(size, "settings", || Ok(SwardRuntimeSettings::new(&RuntimeSettings::open_world())))
    })
}

/// Fills in the budgets that a runtime starts with.
#[unsafe(no_mangle)]
pub extern "C" fn sward_budgets_init(budgets: Out<SwardBudgets>, size: usize) -> SwardStatus {
    guard(|| budgets.fill(size, "budgets", || Ok(Budgets::default().into())))
}

/// Runs a task and destroys it. It does nothing if the task is no longer needed, or its world is gone.
#[unsafe(no_mangle)]
pub extern "C" fn sward_task_run(task: SwardTask) -> SwardStatus {
    guard(|| {
        // Nothing else takes a task from the table, so this is the only reference.
        Arc::into_inner(handles::remove::<Task>(task)?).into_iter().for_each(Task::run);
        Ok(())
    })
}

/// Destroys a task without running it, as when the job system shuts down. Its batches fail if they are still wanted.
#[unsafe(no_mangle)]
pub extern "C" fn sward_task_destroy(task: SwardTask) -> SwardStatus {
    guard(|| handles::destroy::<Task>(task))
}

pub(crate) fn executor(
    spawn: unsafe extern "C" fn(*mut c_void, SwardTask),
    user: *mut c_void,
) -> impl Executor {
    let user = UserData::new(user);
    // SAFETY: the host promises that its callback and its data outlast the runtime or the bake.
    move |task: Task| unsafe { spawn(user.get(), handles::insert(task)) }
}

impl SwardRuntimeSettings {
    fn new(settings: &RuntimeSettings) -> Self {
        Self {
            size: Self::SIZE,
            threads: SwardThreads::Own as u32,
            thread_count: 0,
            spawn: None,
            user: std::ptr::null_mut(),
            quality: settings.quality.into(),
            guard_band: settings.guard_band,
            wide_batches: settings.wide_batches,
            count_height: settings.count_height,
            long_ranges: settings.long_ranges,
        }
    }

    pub(crate) fn convert(&self) -> Result<RuntimeSettings> {
        let mut settings = RuntimeSettings::with_threads(self.threads()?);
        settings.quality = self.quality.into();
        settings.guard_band = self.guard_band;
        settings.wide_batches = self.wide_batches;
        settings.count_height = self.count_height;
        settings.long_ranges = self.long_ranges;
        Ok(settings)
    }

    fn threads(&self) -> Result<Threads> {
        const OWN: u32 = SwardThreads::Own as u32;
        const HOST: u32 = SwardThreads::Host as u32;
        const NONE: u32 = SwardThreads::None as u32;
        match (self.threads, self.spawn) {
            (HOST, Some(spawn)) => Ok(Threads::host(executor(spawn, self.user))),
            (HOST, None) => Err(null("spawn")),
            (OWN | NONE, Some(_)) => Err(invalid("`spawn` is set, so `threads` must be SWARD_THREADS_HOST")),
            (OWN, None) if self.thread_count == 0 => Ok(Threads::Auto),
            (OWN, None) => Ok(Threads::Own(self.thread_count as usize)),
            (NONE, None) => Ok(Threads::None),
            (other, _) => Err(invalid(format_args!("`threads` is {other}, which is no SwardThreads"))),
        }
    }
}

impl SwardBudgets {
    pub(crate) fn convert(&self) -> Result<Budgets> {
        let mut budgets = Budgets::default();
        budgets.tick_time = duration(self.tick_seconds, "tick_seconds")?;
        budgets.tasks_in_flight = self.tasks_in_flight;
        budgets.bytes_per_tick = self.bytes_per_tick;
        budgets.memory = self.memory;
        budgets.tile_memory = self.tile_memory;
        budgets.tiles_loading = self.tiles_loading;
        Ok(budgets)
    }
}

impl From<Budgets> for SwardBudgets {
    fn from(budgets: Budgets) -> Self {
        Self {
            size: Self::SIZE,
            tick_seconds: budgets.tick_time.as_secs_f64(),
            tasks_in_flight: budgets.tasks_in_flight,
            bytes_per_tick: budgets.bytes_per_tick,
            memory: budgets.memory,
            tile_memory: budgets.tile_memory,
            tiles_loading: budgets.tiles_loading,
        }
    }
}

impl From<Quality> for SwardQuality {
    fn from(quality: Quality) -> Self {
        Self { density_scale: quality.density_scale, cull_scale: quality.cull_scale }
    }
}

impl From<SwardQuality> for Quality {
    fn from(quality: SwardQuality) -> Self {
        Self::new(quality.density_scale, quality.cull_scale)
    }
}
