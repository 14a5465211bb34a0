//! Apps with no window, and the pictures that they draw.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, PointLightShadowMap};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_sward::{PlantEffects, Sward, SwardPlugin, Viewer};
use image::RgbImage;

pub const FRAME: Duration = Duration::from_millis(50);

#[derive(Deref, DerefMut)]
pub struct Stage(App);

fn files_in(folder: &Path) -> AssetPlugin {
    AssetPlugin {
        file_path: folder.to_str().unwrap().into(),
        watch_for_changes_override: Some(true),
        ..default()
    }
}

impl Stage {
    /// With no renderer.
    pub fn server(folder: &Path, more: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, files_in(folder), SwardPlugin));
        Self::start(app, more)
    }

    /// A server that reads the folder `assets` through Bevy's asset processor, which writes beside it.
    pub fn processing(folder: &Path) -> Self {
        let files = AssetPlugin {
            mode: AssetMode::Processed,
            processed_file_path: folder.join("processed").to_str().unwrap().into(),
            use_asset_processor_override: Some(true),
            ..files_in(&folder.join("assets"))
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, files, SwardPlugin));
        let log = Box::new(FileTransactionLogFactory { file_path: folder.join("log") });
        app.world().resource::<AssetProcessor>().data().set_log_factory(log).unwrap();
        Self::start(app, |_| {})
    }

    /// With no wind and no variation, which ordinary entities do not have.
    pub fn drawing(folder: &Path, more: impl FnOnce(&mut App)) -> Self {
        let plugins = DefaultPlugins
            .set(files_in(folder))
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, SwardPlugin))
            .insert_resource(ClearColor(Color::srgb(0.5, 0.7, 0.9)))
            .insert_resource(DirectionalLightShadowMap { size: 512 })
            .insert_resource(PointLightShadowMap { size: 256 });
        let mut effects = app.world_mut().resource_mut::<PlantEffects>();
        effects.wind = Vec2::ZERO;
        effects.color_variation = 0.0;
        Self::start(app, more)
    }

    pub fn new() -> Self {
        Self::drawing(Path::new(env!("CARGO_TARGET_TMPDIR")), |_| {})
    }

    fn start(mut app: App, more: impl FnOnce(&mut App)) -> Self {
        // Bevy's messages say why a picture is wrong.
        _ = bevy::log::tracing_subscriber::fmt()
            .with_env_filter("error,bevy_sward=warn")
            .with_test_writer()
            .try_init();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        more(&mut app);
        app.finish();
        app.cleanup();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().add_asset(asset)
    }

    pub fn load<A: Asset>(&self, path: &'static str) -> Handle<A> {
        self.world().load_asset(path)
    }

    pub fn sward(&mut self, entity: Entity) -> Mut<'_, Sward> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn camera(&mut self, eye: Vec3, target: Vec3) -> Entity {
        let image =
            self.add::<Image>(Image::new_target_texture(320, 200, TextureFormat::Rgba8UnormSrgb, None));
        let pose = Transform::from_translation(eye).looking_at(target, Vec3::Y);
        let plain = (Tonemapping::Reinhard, DebandDither::Disabled, Msaa::Off);
        self.spawn((Camera3d::default(), RenderTarget::from(image), pose, plain, Viewer))
    }

    pub fn sun(&mut self) -> Entity {
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 15.0,
            maximum_distance: 120.0,
            ..default()
        };
        let light = DirectionalLight { shadow_maps_enabled: true, ..default() };
        self.spawn((light, cascades.build(), Transform::IDENTITY.looking_to(vec3(0.6, -0.6, -0.3), Vec3::Y)))
    }

    pub fn floor(&mut self) {
        let mesh = self.add::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(2000.0)));
        let material = self.add::<StandardMaterial>(Color::srgb(0.7, 0.6, 0.5));
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material)));
    }

    pub fn step(&mut self) {
        self.update();
        assert_eq!(self.should_exit(), None, "the renderer has failed");
        if let Some(device) = self.world().get_resource::<RenderDevice>() {
            device.poll(PollType::wait_indefinitely()).unwrap();
        }
    }

    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.step());
    }

    /// The limit is only there to end a test that would hang.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut World) -> bool) {
        let start = Instant::now();
        self.step();
        while !is_done(self.world_mut()) {
            assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.step();
        }
    }

    /// Until the plants have grown and can be drawn.
    #[track_caller]
    pub fn settle(&mut self, entity: Entity) {
        self.until(|world| world.get::<Sward>(entity).is_some_and(Sward::is_ready));
        self.steps(4);
    }

    /// Of the next frame.
    pub fn picture(&mut self, camera: Entity) -> Picture {
        let image = self.world().get::<RenderTarget>(camera).unwrap().as_image().unwrap().clone();
        let taken = Arc::new(Mutex::new(None));
        let slot = taken.clone();
        self.world_mut().spawn(Screenshot::image(image)).observe(move |captured: On<ScreenshotCaptured>| {
            *slot.lock().unwrap() = Some(captured.image.clone().try_into_dynamic().unwrap().to_rgb8());
        });
        self.until(|_| taken.lock().unwrap().is_some());
        Picture(taken.lock().unwrap().take().unwrap())
    }
}

pub fn children_named(world: &World, parent: Entity, name: &str) -> Vec<Entity> {
    let children = world.get::<Children>(parent).into_iter().flatten().copied();
    children.filter(|&child| world.get::<Name>(child).is_some_and(|it| it.as_str() == name)).collect()
}

#[derive(Deref)]
pub struct Picture(RgbImage);

impl Picture {
    /// The share of the pixels that differ visibly.
    pub fn difference(&self, other: &Self) -> f64 {
        let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|k| a[k].abs_diff(b[k]) > 6);
        self.pixels().zip(other.pixels()).filter(differs).count() as f64 / self.pixels().len() as f64
    }

    /// Into `target/tmp`, under the test's name.
    pub fn keep(&self, name: &str) -> String {
        let test = std::thread::current().name().unwrap().replace("::", "-");
        let path = format!("{}/{test}-{name}.png", env!("CARGO_TARGET_TMPDIR"));
        self.save(&path).unwrap();
        path
    }
}
