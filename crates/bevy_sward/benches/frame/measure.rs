//! Runs an app with no window, and counts what its frames cost.

use anyhow::{Result, bail, ensure};
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_sward::Viewer;

use crate::cases::{SetUp, Stage};
use crate::heap;

const WARM_UP: usize = 6;
const FRAMES: usize = 15;
/// What the camera does in each frame: metres, and radians.
const STRIDE: (f32, f32) = (0.1, 0.01);

/// Plants, entities with a mesh, milliseconds of a frame, and megabytes on the heap and on the GPU.
pub type Cost = [f64; 5];

pub fn run(set_up: SetUp) -> Result<Cost> {
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin { level: Level::ERROR, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    );
    let Stage { eye, plants } = set_up(&mut app)?;
    app.finish();
    app.cleanup();

    // The picture is small, since a software driver has to draw it. That changes nothing for the CPU's side.
    let world = app.world_mut();
    let picture =
        world.add_asset::<Image>(Image::new_target_texture(320, 180, TextureFormat::Rgba8UnormSrgb, None));
    let camera = (Camera3d::default(), RenderTarget::from(picture), Tonemapping::Reinhard, Viewer);
    let lens = Projection::from(PerspectiveProjection { far: 10_000.0, ..default() });
    let camera = world.spawn((camera, lens, Transform::from_translation(eye))).id();
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    world.spawn((sun, Transform::IDENTITY.looking_to(vec3(0.6, -0.6, -0.3), Vec3::Y)));

    let frame = |app: &mut App| -> Result<f64> {
        let mut pose = app.world_mut().get_mut::<Transform>(camera).expect("the camera stays");
        pose.rotate_y(STRIDE.1);
        pose.translation.z -= STRIDE.0;
        let start = bevys_milliseconds()?;
        app.update();
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        ensure!(app.should_exit().is_none(), "the renderer has failed");
        Ok(bevys_milliseconds()? - start)
    };
    while plants(app.world_mut()).is_none() {
        frame(&mut app)?;
    }
    let mut times =
        (0..WARM_UP + FRAMES).map(|_| frame(&mut app)).collect::<Result<Vec<_>>>()?.split_off(WARM_UP);
    times.sort_by(f64::total_cmp);

    let world = app.world_mut();
    let heap = heap::in_use();
    let Some(gpu) = world.resource::<RenderDevice>().wgpu_device().generate_allocator_report() else {
        bail!("this backend does not count its memory");
    };
    Ok([
        plants(world).expect("the plants stay") as f64,
        world.query::<&Mesh3d>().iter(world).count() as f64,
        times[FRAMES / 2],
        heap as f64 / 1e6,
        gpu.total_allocated_bytes as f64 / 1e6,
    ])
}

/// The processor time of the main thread and of the task pools. A software driver's own threads are left out.
fn bevys_milliseconds() -> Result<f64> {
    // The kernel brings a running thread's count up to date when it gives way.
    std::thread::yield_now();
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let thread = thread?;
        let Ok(name) = std::fs::read_to_string(thread.path().join("comm")) else { continue };
        let is_main = thread.file_name() == *std::process::id().to_string();
        if is_main || ["Compute Task", "Async Compute", "IO Task"].iter().any(|pool| name.starts_with(pool)) {
            let counts = std::fs::read_to_string(thread.path().join("schedstat"))?;
            nanoseconds += counts.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
    }
    Ok(nanoseconds / 1e6)
}
