//! How a runtime may use the machine.

use crate::error::require;
use crate::tasks::{Runner, Workers, cores};
use crate::{Error, Executor, Simd};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// How to start a runtime.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuntimeSettings {
    /// Where batches are built.
    pub threads: Threads,
    /// The limits to start with.
    pub budgets: Budgets,
    /// The quality to start with.
    pub quality: Quality,
    /// Batches are built this share of their cull distance before they can be seen, and at least 4 m. They are
    /// dropped twice as far out. From 0 to 10; default 0.2.
    pub guard_band: f32,
    /// Lets a batch of a sparse variety [span](crate::Batch::span) several components, more for a longer cull distance.
    /// The plants are the same, in far fewer batches. A change of `cull` may then have a variety cut and grown anew.
    /// Default false.
    pub wide_batches: bool,
    /// Leaves ground unbuilt while every viewer is too far above or below it to see its plants. Default false, which goes
    /// by the distance on the map alone.
    pub count_height: bool,
    /// Has culling give fewer and longer ranges. They hold some more plants that are out of sight, and some at a finer
    /// LOD than need be. Default false.
    pub long_ranges: bool,
    /// The default is the best that the processor has.
    pub simd: Simd,
    /// Draws the grass maps. The default is the CPU, which gives the same bytes and has them a frame sooner.
    #[cfg(feature = "gpu")]
    pub gpu: Option<crate::Gpu>,
    /// A GPU that has not answered after this long counts as [lost](crate::Event::GpuLost). Default 10 s.
    #[cfg(feature = "gpu")]
    pub gpu_timeout: Duration,
}

impl Default for RuntimeSettings {
    fn default() -> Self {
        Self {
            threads: Threads::Auto,
            budgets: Budgets::default(),
            quality: Quality::default(),
            guard_band: 0.2,
            wide_batches: false,
            count_height: false,
            long_ranges: false,
            simd: Simd::best(),
            #[cfg(feature = "gpu")]
            gpu: None,
            #[cfg(feature = "gpu")]
            gpu_timeout: Duration::from_secs(10),
        }
    }
}

impl RuntimeSettings {
    /// The settings for a world with many varieties and far views: the defaults, with `wide_batches`, `count_height` and
    /// `long_ranges` on. A new host should start from these.
    pub fn open_world() -> Self {
        Self { wide_batches: true, count_height: true, long_ranges: true, ..Self::default() }
    }

    /// The defaults, on these threads.
    pub fn with_threads(threads: Threads) -> Self {
        Self { threads, ..Self::default() }
    }
}

/// Where batches are built.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Threads {
    /// On our own threads: one for every two cores, from 1 to 4. WebAssembly cannot start threads, so there it is
    /// [`Threads::None`].
    #[default]
    Auto,
    /// On so many of our own threads, at least 1.
    Own(usize),
    /// On the host's executor.
    Host(Arc<dyn Executor>),
    /// Inside the tick, which may then overrun its time by one task.
    None,
}

impl Threads {
    /// On the host's executor, which may be a closure that takes a [`Task`](crate::Task).
    pub fn host(executor: impl Executor + 'static) -> Self {
        Self::Host(Arc::new(executor))
    }

    pub(super) fn start(self) -> Result<Runner, Error> {
        Ok(match self {
            Self::Auto if cfg!(target_family = "wasm") => Runner::Caller,
            Self::Auto => Runner::Own(Workers::start((cores() / 2).clamp(1, 4))?),
            Self::Own(count) => Runner::Own(Workers::start(count)?),
            Self::Host(executor) => Runner::Host(executor),
            Self::None => Runner::Caller,
        })
    }
}

impl std::fmt::Debug for Threads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Auto => f.write_str("Auto"),
            Self::Own(count) => write!(f, "Own({count})"),
            Self::Host(_) => f.write_str("Host"),
            Self::None => f.write_str("None"),
        }
    }
}

/// What a runtime may spend. Each tick makes some progress, however small these are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Budgets {
    /// After this long, a tick leaves the rest for the next. Work that nothing in sight is waiting for gets at most
    /// a quarter of this. Default 1 ms.
    pub tick_time: Duration,
    /// Tasks that are queued, running, or finished and not yet handed over. At least 1; default 64.
    pub tasks_in_flight: usize,
    /// The bytes of instances that one tick hands over, or one batch if that is more. Default 16 MiB.
    pub bytes_per_tick: usize,
    /// The bytes in live batches, those built ahead, and pooled buffers. Past it, the batches that are farthest, as a share
    /// of their cull distance, are left out. Default 1 GiB.
    pub memory: usize,
    /// The bytes of tiles that are kept in case they are needed again. Tiles that a waiting batch needs, and those in a
    /// task's hands, are kept even past it, so any budget builds everything. Default 128 MiB.
    pub tile_memory: usize,
    /// While so many tiles are loading, a tick asks for no further far ones, which would stand in the way of nearer tiles
    /// that are wanted later. A loader is given more for as long as that does not make its loads take longer. At least 1;
    /// default 96.
    pub tiles_loading: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            tick_time: Duration::from_millis(1),
            tasks_in_flight: 64,
            bytes_per_tick: 16 << 20,
            memory: 1 << 30,
            tile_memory: 128 << 20,
            tiles_loading: 96,
        }
    }
}

impl Budgets {
    pub(super) fn checked(self) -> Result<Self, Error> {
        require(self.tasks_in_flight > 0, "tasks_in_flight", self.tasks_in_flight, "must be at least 1")?;
        require(self.tiles_loading > 0, "tiles_loading", self.tiles_loading, "must be at least 1")?;
        Ok(self)
    }
}

/// The player's graphics setting. It leaves [essential](crate::Variety::essential) varieties alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Quality {
    /// The share of the plants to keep, from 0 to 1 (default). Less gives a subset of the same plants.
    pub density_scale: f32,
    /// Multiplies the cull distances. From 0.01 to 100; default 1.
    pub cull_scale: f32,
}

impl Default for Quality {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

impl Quality {
    /// A quality with these scales.
    pub fn new(density_scale: f32, cull_scale: f32) -> Self {
        Self { density_scale, cull_scale }
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        require(
            (0.0..=1.0).contains(&self.density_scale),
            "density_scale",
            self.density_scale,
            "must be from 0 to 1",
        )?;
        require(
            (0.01..=100.0).contains(&self.cull_scale),
            "cull_scale",
            self.cull_scale,
            "must be from 0.01 to 100",
        )?;
        Ok(self)
    }
}
