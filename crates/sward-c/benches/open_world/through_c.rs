//! The host that uses only what the header declares.

use crate::highlands::Highlands;
use crate::loader::Loader;
use crate::{Host, Planes, TICK_TIME};
use anyhow::{Result, ensure};
use bytemuck::{cast, cast_slice};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_void};
use std::hint::black_box;
use std::mem::MaybeUninit;
use sward_c::*;
use sward_runtime::{Rect, Terrain, TerrainSource, Tile, World};
use sward_scene::Scene;

pub struct ThroughC {
    world: SwardWorld,
    layout: SwardLayout,
    queues: &'static Queues,
    view: SwardView,
    ranges: Vec<SwardRange>,
}

/// What the callbacks get as `user`.
struct Queues {
    loader: Loader<SwardTile>,
    tasks: RefCell<Vec<SwardTask>>,
}

unsafe extern "C" fn give(user: *mut c_void, x: i32, z: i32, tile: *mut SwardTile) -> u32 {
    // SAFETY: `user` is the queues, and the library passes a place for the tile.
    let (queues, tile) = unsafe { (&*user.cast::<Queues>(), &mut *tile) };
    let Some(loaded) = queues.loader.take([x, z]) else { return SwardTileState::Pending as u32 };
    *tile = loaded;
    SwardTileState::Ready as u32
}

unsafe extern "C" fn spawn(user: *mut c_void, task: SwardTask) {
    // SAFETY: `user` is the queues.
    unsafe { &*user.cast::<Queues>() }.tasks.borrow_mut().push(task);
}

fn check(status: SwardStatus) -> Result<()> {
    // SAFETY: the message always ends in a zero.
    ensure!(status == SwardStatus::SwardOk, "{:?}", unsafe { CStr::from_ptr(sward_last_error()) });
    Ok(())
}

fn input<T>(values: &[T]) -> In<T> {
    // SAFETY: each use here passes the slice's own length, and ends before the slice does.
    unsafe { In::new(values.as_ptr()) }
}

fn output<T>(place: *mut T) -> Out<T> {
    // SAFETY: as above.
    unsafe { Out::new(place) }
}

/// The value that a call writes.
fn answer<T>(call: impl FnOnce(Out<T>) -> SwardStatus) -> Result<T> {
    let mut value = MaybeUninit::uninit();
    check(call(output(value.as_mut_ptr())))?;
    // SAFETY: a call that succeeds has written it.
    Ok(unsafe { value.assume_init() })
}

fn defaults<T>(init: extern "C" fn(Out<T>, usize) -> SwardStatus) -> Result<T> {
    answer(|value| init(value, size_of::<T>()))
}

type Function<A, B, C, D> = extern "C" fn(SwardWorld, A, B, C, D) -> SwardStatus;

/// Hides which function it is, so that nothing can be inlined across the boundary.
fn unknown<A, B, C, D>(function: Function<A, B, C, D>) -> Function<A, B, C, D> {
    black_box(function)
}

impl ThroughC {
    /// The layout and the flora get here as a saved scene.
    pub fn new(highlands: &World<Highlands>, cull_scale: f32) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("scene.toml");
        let plot = Terrain::flat(highlands.terrain().layout().clone(), Rect::new([0, 0], [8, 8]), 0.0)?;
        let plot = World::new(plot, highlands.flora().clone())?;
        Scene::new(plot.clone(), Default::default()).save_as(&path, &plot)?;
        let path = CString::new(path.to_string_lossy().as_ref())?;
        let path = input(cast_slice(path.as_bytes_with_nul()));
        let plot = answer(|world| sward_world_load(path, In::NULL, world))?;
        let layout = answer(|layout| sward_world_layout(plot, layout))?;
        let flora = answer(|flora| sward_flora_load(path, In::NULL, flora))?;

        let queues: &Queues =
            Box::leak(Box::new(Queues { loader: Loader::new(), tasks: RefCell::default() }));
        let user = std::ptr::from_ref(queues).cast_mut().cast();
        let source = [SwardTileSource { tile: Some(give), user, ..defaults(sward_tile_source_init)? }];
        let world = answer(|world| sward_world_from_tiles(layout, input(&source), flora, world))?;

        let mut settings = defaults(sward_runtime_settings_open_world)?;
        settings.threads = SwardThreads::Host as u32;
        settings.spawn = Some(spawn);
        settings.user = user;
        settings.quality.cull_scale = cull_scale;
        check(sward_start(world, input(&[settings])))?;
        let budgets = [SwardBudgets { tick_seconds: TICK_TIME, ..defaults(sward_budgets_init)? }];
        check(sward_set_budgets(world, input(&budgets)))?;
        let ranges = vec![SwardRange::default(); 1 << 18];
        Ok(Self { world, layout, queues, view: defaults(sward_view_init)?, ranges })
    }

    fn copy(&self, tile: &Tile) -> Result<SwardTile> {
        let layers =
            (0..tile.layout().settings().layers.len()).map(|layer| tile.layer(layer).map_or(In::NULL, input));
        let layers: Vec<In<u8>> = layers.collect();
        let ground = [SwardGround {
            rect: tile.rect().into(),
            heights: input(tile.heights()),
            height_count: tile.heights().len(),
            layers: input(&layers),
            layer_count: layers.len(),
            weight_count: tile.heights().len(),
            ..defaults(sward_ground_init)?
        }];
        answer(|copy| sward_tile_create(self.layout, input(&ground), copy))
    }
}

impl Host for ThroughC {
    fn tick(&mut self, eye: [f64; 3]) -> Result<usize> {
        let tick = unknown(sward_tick);
        let mut first = std::ptr::null();
        let count = answer(|count| tick(self.world, input(&[cast(eye)]), 1, output(&raw mut first), count))?;
        // SAFETY: the events last until the next tick.
        unsafe { std::slice::from_raw_parts(first, count) }.iter().for_each(|event| _ = black_box(*event));
        Ok(count)
    }

    fn cull(&mut self, eye: [f64; 3], views: &[Planes]) -> Result<&[SwardRange]> {
        let cull = unknown(sward_cull);
        let mut filled = 0;
        for planes in views {
            let view = [SwardView {
                eye: cast(eye),
                planes: input(cast_slice(planes)),
                plane_count: planes.len(),
                ..self.view
            }];
            let room = &mut self.ranges[filled..];
            filled +=
                answer(|count| cull(self.world, input(&view), output(room.as_mut_ptr()), room.len(), count))?;
        }
        Ok(&self.ranges[..filled])
    }

    fn work(&mut self, ground: &dyn TerrainSource) -> Result<bool> {
        let has_loaded = self.queues.loader.load(ground, |tile| self.copy(&tile))?;
        let mut tasks = self.queues.tasks.borrow_mut();
        let has_tasks = !tasks.is_empty();
        tasks.drain(..).try_for_each(|task| check(sward_task_run(task)))?;
        Ok(has_loaded || has_tasks)
    }
}
