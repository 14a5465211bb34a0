//! Walk through a meadow and a wood, paint the ground, and fell trees.
//!
//! Edit `assets/glade.toml` while it runs, and the plants follow.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_sward::sward_runtime::{Brush, Cast};
use bevy_sward::{Ground, Sward, SwardPlugin, SwardScene, Trampler, Viewer};

const CONTROLS: &str =
    "WASD walks, the right button looks, the left paints a path (grass with Shift), F fells";
const SKY: Color = Color::srgb(0.68, 0.8, 0.93);
const EYE_HEIGHT: f32 = 1.7;
/// In metres a second.
const PACE: f32 = 5.0;
/// How far away the ground can be painted and a tree felled, in metres.
const REACH: f64 = 80.0;

fn main() -> AppExit {
    let window = Window { title: CONTROLS.into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            SwardPlugin,
        ))
        .insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 1000.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, (look, walk, paint, fell).chain())
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((SwardScene(assets.load("glade.toml")), Ground::default()));
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(186.0, 20.0, 250.0).looking_to(vec3(0.1, -0.04, -1.0), Vec3::Y),
        // Bevy's default needs the feature `tonemapping_luts`.
        Tonemapping::Reinhard,
        DistanceFog { color: SKY, falloff: FogFalloff::Exponential { density: 0.0006 }, ..default() },
        Viewer,
        Trampler::capsule(0.5, 2.0 * EYE_HEIGHT - 1.0),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 8000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { maximum_distance: 300.0, ..default() }.build(),
        Transform::IDENTITY.looking_to(vec3(0.66, -0.62, -0.42), Vec3::Y),
    ));
}

fn look(
    mut pose: Single<&mut Transform, With<Viewer>>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
) {
    if buttons.pressed(MouseButton::Right) {
        let turn = motion.delta * 0.003;
        let (yaw, pitch, _) = pose.rotation.to_euler(EulerRot::YXZ);
        pose.rotation = Quat::from_euler(EulerRot::YXZ, yaw - turn.x, (pitch - turn.y).clamp(-1.5, 1.5), 0.0);
    }
}

fn walk(
    mut pose: Single<&mut Transform, With<Viewer>>,
    sward: Single<&Sward>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let axis = |plus: KeyCode, minus: KeyCode| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let heading = pose.forward() * axis(KeyCode::KeyW, KeyCode::KeyS)
        + pose.right() * axis(KeyCode::KeyD, KeyCode::KeyA);
    let next = pose.translation + heading.with_y(0.0).normalize_or_zero() * PACE * time.delta_secs();
    if let Some(ground) = sward.world().terrain().height_at(next.x.into(), next.z.into()) {
        pose.translation = next.with_y(ground as f32 + EYE_HEIGHT);
    }
}

/// The start and the direction of the ray under the pointer.
fn aim(window: &Window, (camera, pose): (&Camera, &GlobalTransform)) -> Option<[[f64; 3]; 2]> {
    let ray = camera.viewport_to_world(pose, window.cursor_position()?).ok()?;
    Some([ray.origin, *ray.direction].map(|vector| vector.as_dvec3().into()))
}

fn paint(
    mut sward: Single<&mut Sward>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    if buttons.pressed(MouseButton::Left)
        && let Some([start, direction]) = aim(&window, *camera)
        && let Some(hit) = sward.world().terrain().raycast(start, direction, REACH)
        && let Some(dirt) = sward.world().terrain().layout().layer("dirt")
    {
        let brush = Brush::new(DVec3::from(hit.position).xz().into(), 2.5);
        let weight = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { 0.0 } else { 1.0 };
        sward.world_mut().edit_terrain(|terrain| terrain.paint(dirt, &brush, weight))?;
    }
    Ok(())
}

fn fell(
    mut sward: Single<&mut Sward>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    if keys.just_pressed(KeyCode::KeyF)
        && let Some([start, direction]) = aim(&window, *camera)
    {
        let cast = Cast::ray(start, direction, REACH).with_radius(0.5).stopping_at_terrain();
        if let Some(plant) = sward.world().cast(&cast, &[])?.and_then(|impact| impact.plant) {
            sward.world_mut().remove_plant(&plant.variety, plant.id)?;
            info!("Felled {} {}.", plant.variety, plant.id);
        }
    }
    Ok(())
}
