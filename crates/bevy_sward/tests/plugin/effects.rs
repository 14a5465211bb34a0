//! What ordinary entities do not have: wind, trampling and impostors.

use bevy::asset::uuid_handle;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::light::NotShadowCaster;
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy_sward::sward_mesh::Builtin;
use bevy_sward::{PlantEffects, PlantLens, Trampler, Viewer};

use crate::entities::spawn_entities;
use crate::stage::{FRAME, Picture, Stage};
use crate::worlds::*;

const EYE: Vec3 = vec3(100.0, 2.0, 100.0);
const SPOT: Vec3 = vec3(100.0, 0.0, 96.0);

fn meadow(stage: &mut Stage) -> (Entity, Entity) {
    stage.floor();
    let sward = stage.spawn(grown(world_of(200, [variety(Builtin::Tuft, 6.0, 12.0)])));
    let camera = stage.camera(EYE, SPOT);
    (sward, camera)
}

fn set_wind(stage: &mut Stage, wind: Vec2) {
    stage.world_mut().resource_mut::<PlantEffects>().wind = wind;
}

#[test]
fn the_wind_moves_plants_while_time_passes() {
    let mut stage = Stage::new();
    let (sward, camera) = meadow(&mut stage);
    stage.sun();
    stage.settle(sward);
    assert_eq!(stage.picture(camera).difference(&stage.picture(camera)), 0.0);

    set_wind(&mut stage, vec2(0.5, 0.0));
    assert!(stage.picture(camera).difference(&stage.picture(camera)) > 0.02);

    stage.world_mut().resource_mut::<Time<Virtual>>().pause();
    stage.step();
    assert_eq!(stage.picture(camera).difference(&stage.picture(camera)), 0.0);
}

#[test]
fn a_trampler_leaves_a_trail_that_recovers() {
    let mut stage = Stage::new();
    let other_player = stage.camera(vec3(10.0, 2.0, 10.0), vec3(0.0, 5.0, 0.0));
    stage.insert(other_player, Camera { order: -1, ..default() });
    let (sward, camera) = meadow(&mut stage);
    stage.sun();
    stage.world_mut().resource_mut::<PlantEffects>().trails.recovery = 30.0 * FRAME.as_secs_f32();
    stage.settle(sward);
    let upright = stage.picture(camera);

    // More than one update takes, and all of them out of sight.
    for index in 0..100 {
        stage.spawn((
            Trampler::sphere(0.5),
            Transform::from_translation(EYE + vec3(index as f32 * 0.1, -2.0, 20.0)),
        ));
    }
    let walker =
        stage.spawn((Trampler::capsule(1.0, 1.0), Transform::from_translation(SPOT + Vec3::Y * 9.0)));
    assert_eq!(stage.picture(camera).difference(&upright), 0.0, "it flies over the grass");

    stage.insert(walker, Transform::from_translation(SPOT + Vec3::Y * 1.5));
    stage.step();
    stage.world_mut().despawn(walker);
    let trail = stage.picture(camera);
    assert!(trail.difference(&upright) > 0.02, "{}", trail.keep("trail"));
    stage.steps(30);
    assert_eq!(stage.picture(camera).difference(&upright), 0.0);
}

#[test]
fn a_lens_moves_and_scales_the_distances_that_plants_are_thinned_by() {
    let mut stage = Stage::new();
    let shrubs = |cull: f32| grown(world_of(200, [variety(Builtin::Shrub, 0.2, cull)]));
    let sward = stage.spawn(shrubs(20.0));
    let camera = stage.camera(EYE, SPOT);
    let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height: 20.0 };
    let lens = OrthographicProjection { scaling_mode, near: -100.0, ..OrthographicProjection::default_3d() };
    stage.insert(camera, Projection::from(lens));
    stage.spawn((Viewer, Transform::from_translation(EYE)));
    stage.settle(sward);
    let close = stage.picture(camera);

    let pose = *stage.world().get::<Transform>(camera).unwrap();
    stage.insert(camera, pose.with_translation(EYE + pose.back() * 50.0));
    assert!(stage.picture(camera).difference(&close) > 0.1);
    stage.insert(camera, PlantLens::focused(50.0));
    assert!(stage.picture(camera).difference(&close) < 0.002);

    stage.insert(camera, (pose, PlantLens::zoomed(0.5)));
    stage.insert(sward, shrubs(40.0));
    stage.settle(sward);
    assert!(stage.picture(camera).difference(&close) < 0.002);
}

const SHOW_MOTION: Handle<Shader> = uuid_handle!("6d1c0c57-7a53-4c8e-8b1e-1d4f3b9a7e10");

/// Shows motion to the right in red, and motion to the left in green.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct ShowMotion {}

impl Material for ShowMotion {
    fn fragment_shader() -> ShaderRef {
        SHOW_MOTION.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

/// Looks at the meadow through a pane that shows the motion vectors behind it.
fn motion_stage() -> (Stage, Entity, Entity) {
    let mut stage = Stage::drawing(env!("CARGO_TARGET_TMPDIR").as_ref(), |app| {
        app.add_plugins(MaterialPlugin::<ShowMotion>::default());
    });
    let source = "
        import bevy_pbr::prepass::utils::prepass_motion_vector;
        @fragment fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
            let right = prepass_motion_vector(pixel, 0u).x * 50.0;
            return vec4(saturate(right), saturate(-right), 0.0, 1.0);
        }";
    let mut shaders = stage.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&SHOW_MOTION, Shader::from_wesl(source, "show_motion.wesl")).unwrap();
    let (sward, camera) = meadow(&mut stage);
    stage.insert(camera, (DepthPrepass, MotionVectorPrepass));
    let pane =
        (Mesh3d(stage.add(Rectangle::default())), MeshMaterial3d::<ShowMotion>(stage.add(ShowMotion {})));
    stage.spawn((pane, ChildOf(camera), Transform::from_xyz(0.0, 0.0, -0.2), NotShadowCaster));
    stage.settle(sward);
    (stage, sward, camera)
}

/// The numbers of pixels that move to the right and to the left.
fn moving(picture: &Picture) -> [usize; 2] {
    [0, 1].map(|channel| picture.pixels().filter(|pixel| pixel[channel] > 20).count())
}

#[test]
fn motion_vectors_follow_the_camera_the_wind_and_trampling() {
    let (mut stage, sward, camera) = motion_stage();
    assert_eq!(moving(&stage.picture(camera)), [0, 0]);

    // A wind that sets in can only push plants downwind.
    set_wind(&mut stage, vec2(0.5, 0.0));
    let [right, left] = moving(&stage.picture(camera));
    assert!(right > 2000 && left == 0, "{right} {left}");
    set_wind(&mut stage, Vec2::ZERO);
    let [right, left] = moving(&stage.picture(camera));
    assert!(left > 2000 && right == 0, "{right} {left}");

    let step_aside = |stage: &mut Stage| {
        let pose = *stage.world().get::<Transform>(camera).unwrap();
        stage.insert(camera, pose.with_translation(EYE + Vec3::X * 0.05));
        stage.steps(4);
        stage.insert(camera, pose);
        stage.picture(camera)
    };
    let ours = step_aside(&mut stage);
    stage.insert(sward, Visibility::Hidden);
    let entities = spawn_entities(&mut stage, sward, camera, None);
    let theirs = step_aside(&mut stage);
    assert!(ours.difference(&theirs) < 0.002, "{} {}", ours.keep("ours"), theirs.keep("entities"));

    stage.world_mut().despawn(entities);
    stage.insert(sward, Visibility::Inherited);
    stage.steps(4);
    stage.spawn((Trampler::sphere(1.0), Transform::from_translation(SPOT)));
    let [right, left] = moving(&stage.picture(camera));
    assert!(right > 200 && left > 200, "{right} {left}");
}

/// The number of pixels that differ from `bare`, and their mean colour.
fn cover(picture: &Picture, bare: &Picture) -> (f32, Vec3) {
    let colors =
        picture.pixels().zip(bare.pixels()).filter(|(a, b)| (0..3).any(|k| a[k].abs_diff(b[k]) > 20));
    let colors = Vec::from_iter(colors.map(|(pixel, _)| Vec3::from(pixel.0.map(f32::from))));
    (colors.len() as f32, colors.iter().sum::<Vec3>() / colors.len() as f32)
}

fn assert_impostors_look_like_meshes(mut stage: Stage, on_camera: impl Bundle) {
    stage.floor();
    stage.sun();
    let camera = stage.camera(vec3(100.0, 45.0, 160.0), vec3(100.0, 0.0, 100.0));
    stage.insert(camera, on_camera);
    let [meshes, impostors] = [None, Some(20.0)].map(|impostor| {
        let mut tree = variety(Builtin::Tree, 0.003, 170.0);
        tree.impostor = impostor;
        let sward = stage.spawn(grown(world_of(200, [tree])));
        stage.settle(sward);
        let picture = stage.picture(camera);
        stage.world_mut().despawn(sward);
        picture
    });
    stage.steps(2);
    let bare = stage.picture(camera);
    let paths = [meshes.keep("meshes"), impostors.keep("impostors")];
    assert!(impostors.difference(&meshes) > 0.01, "no impostor was drawn: {paths:?}");
    // The trees' shadows count as well.
    let [(area, color), (impostor_area, impostor_color)] = [meshes, impostors].map(|it| cover(&it, &bare));
    println!("{area} pixels of {color}, and {impostor_area} of {impostor_color}");
    assert!((impostor_area / area - 1.0).abs() < 0.15, "{paths:?}");
    assert!(impostor_color.distance(color) < 0.15 * color.length(), "{paths:?}");
}

#[test]
fn impostors_look_like_their_meshes() {
    assert_impostors_look_like_meshes(Stage::new(), ());
}

#[test]
fn impostors_look_like_their_meshes_after_a_multisampled_prepass() {
    assert_impostors_look_like_meshes(
        Stage::new(),
        (Msaa::Sample4, DepthPrepass, NormalPrepass, MotionVectorPrepass),
    );
}

#[test]
fn impostors_look_like_their_meshes_when_deferred() {
    let mut stage = Stage::new();
    stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
    assert_impostors_look_like_meshes(stage, (DepthPrepass, DeferredPrepass));
}
