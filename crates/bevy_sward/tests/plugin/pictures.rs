//! Our plants look as the same plants do when each is an ordinary entity.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::ShadowLodOrigin;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::light::NotShadowReceiver;
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_sward::sward_mesh::{self as mesh, Builtin};
use bevy_sward::sward_runtime::{Brush, Quality};
use bevy_sward::{Look, Looks, PlantMeshes, Sward, SwardScene};

use crate::entities::{Parts, assert_matches};
use crate::stage::Stage;
use crate::worlds::*;

const EYE: Vec3 = vec3(100.0, 2.5, 100.0);
const AHEAD: Vec3 = vec3(0.0, -1.5, -10.0);

fn set_up(stage: &mut Stage, plants: impl Bundle) -> (Entity, Entity) {
    stage.floor();
    stage.sun();
    (stage.spawn(plants), stage.camera(EYE, EYE + AHEAD))
}

#[test]
fn plants_cast_and_receive_the_suns_shadows_beside_a_mirrored_mesh() {
    let mut stage = Stage::new();
    // As the first mesh, it has the index that a plant would read its flags at.
    let cube =
        (Mesh3d(stage.add(Cuboid::default())), MeshMaterial3d::<StandardMaterial>(stage.add(Color::WHITE)));
    let mirrored = Transform::from_translation(EYE + vec3(-2.0, -0.5, -6.0)).with_scale(vec3(-1.0, 2.0, 1.0));
    stage.spawn((cube, mirrored, NotShadowReceiver));
    let (sward, camera) = set_up(&mut stage, grown(heath()));
    stage.insert(camera, Msaa::Sample4);
    let shaded = assert_matches(&mut stage, sward, camera, None);

    let world = stage.world_mut();
    world.query::<&mut DirectionalLight>().single_mut(world).unwrap().shadow_maps_enabled = false;
    stage.steps(4);
    assert!(stage.picture(camera).difference(&shaded) > 0.03, "there were no shadows to compare");
}

#[test]
fn plants_follow_edits_and_teleports() {
    let mut stage = Stage::new();
    let (sward, camera) = set_up(&mut stage, grown(heath()));
    let mut last = assert_matches(&mut stage, sward, camera, None);
    let changes: [fn(&mut Stage, Entity, Entity); 5] = [
        |stage, sward, _| {
            let mut sward = stage.sward(sward);
            sward.world_mut().edit_terrain(|it| it.paint(0, &Brush::new([98.0, 92.0], 4.0), 0.0)).unwrap();
            sward.world_mut().edit_terrain(|it| it.sculpt(&Brush::new([103.0, 90.0], 5.0), 1.0)).unwrap();
        },
        |stage, sward, _| {
            let mut sward = stage.sward(sward);
            for tree in sward.world().in_sphere([100.0, 0.0, 75.0], 20.0, &["tree"]).unwrap() {
                assert!(sward.world_mut().remove_plant("tree", tree.id).unwrap());
            }
        },
        |stage, _, camera| {
            stage.world_mut().get_mut::<Transform>(camera).unwrap().translation += vec3(400.0, 0.0, 400.0)
        },
        |stage, sward, _| {
            let mut flora = stage.sward(sward).world().flora().clone();
            flora.variety_mut("tree").unwrap().color = Some([1.0, 0.3, 0.1]);
            stage.sward(sward).world_mut().set_flora(flora).unwrap();
        },
        |stage, sward, _| {
            stage.insert(sward, Sward::new(world_of(600, [variety(Builtin::Shrub, 0.1, 30.0)])))
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut stage, sward, camera);
        let picture = assert_matches(&mut stage, sward, camera, None);
        assert!(picture.difference(&last) > 0.01, "change {index} is not in sight");
        last = picture;
    }

    stage.sward(sward).set_quality(Quality::new(0.0, 1.0)).unwrap();
    stage.settle(sward);
    let thinned = stage.picture(camera);
    stage.insert(sward, Visibility::Hidden);
    stage.steps(2);
    assert_eq!(stage.picture(camera).difference(&thinned), 0.0);
}

#[test]
fn a_scene_is_drawn_anew_when_its_file_or_an_image_changes() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), 1);
    let mut stage = Stage::drawing(folder.path(), |_| {});
    let scene = SwardScene(stage.load("scene.toml"));
    let (sward, camera) = set_up(&mut stage, scene);
    let first = assert_matches(&mut stage, sward, camera, None);

    write_scene(folder.path(), 2);
    stage.until(|world| world.get::<Sward>(sward).unwrap().world().flora().seed == 2);
    let second = assert_matches(&mut stage, sward, camera, None);
    assert!(second.difference(&first) > 0.05);

    write_lush(folder.path(), |x| if x < 102 { 255 } else { 0 });
    stage.until(|world| {
        world.get::<Sward>(sward).unwrap().world().terrain().weight_at(0, 120.0, 9.0) == Some(0.0)
    });
    assert!(assert_matches(&mut stage, sward, camera, None).difference(&second) > 0.01);
}

#[test]
fn each_camera_has_its_own_plants_and_shadows() {
    let mut stage = Stage::new();
    let (sward, near) = set_up(&mut stage, grown(heath()));
    // Bevy draws its own meshes beyond this.
    stage.insert(near, Projection::from(PerspectiveProjection { far: 10.0, ..default() }));
    let far = stage.camera(vec3(400.0, 6.0, 300.0), vec3(410.0, 2.0, 300.0));
    stage.insert(far, Camera { order: 1, ..default() });
    assert_matches(&mut stage, sward, near, None);
    let seen = assert_matches(&mut stage, sward, far, None);

    stage.insert(sward, RenderLayers::layer(1));
    stage.steps(3);
    assert!(stage.picture(far).difference(&seen) > 0.05, "a camera saw plants on another layer");

    let world = stage.world_mut();
    let sun = world.query_filtered::<Entity, With<DirectionalLight>>().single(world).unwrap();
    [far, sun].into_iter().for_each(|entity| stage.insert(entity, RenderLayers::from_layers(&[0, 1])));
    stage.steps(3);
    assert!(stage.picture(far).difference(&seen) < 0.001);
}

#[test]
fn plants_cast_the_shadows_of_point_and_spot_lights() {
    let mut stage = Stage::new();
    stage.floor();
    let sward = stage.spawn(grown(world_of(200, [variety(Builtin::Shrub, 0.15, 30.0)])));
    let other_player = stage.camera(vec3(10.0, 2.0, 10.0), vec3(0.0, 5.0, 0.0));
    stage.insert(other_player, (Camera { order: -1, ..default() }, ShadowLodOrigin));
    let camera = stage.camera(EYE, EYE + AHEAD);
    let point = PointLight { shadow_maps_enabled: true, intensity: 3e6, ..default() };
    stage.spawn((point, Transform::from_translation(EYE + vec3(-3.0, 0.0, -8.0))));
    let spot = SpotLight { shadow_maps_enabled: true, intensity: 6e6, ..default() };
    stage.spawn((
        spot,
        Transform::from_translation(EYE + vec3(5.0, 1.0, -3.0)).looking_at(EYE + AHEAD, Vec3::Y),
    ));
    assert_matches(&mut stage, sward, camera, None);
}

#[test]
fn levels_cross_fade_as_visibility_ranges_do() {
    let mut stage = Stage::new();
    let mut shrub = variety(Builtin::Shrub, 0.2, 30.0);
    shrub.lod = vec![6.0, 12.0];
    let (sward, mut meshes) = grown(world_of(200, [shrub]));
    for (lod, color) in meshes.0.get_mut("shrub").unwrap().iter_mut().zip(Vec3::AXES) {
        *lod = Arc::new(lod.tinted(color.into()));
    }
    // There is no sun, since Bevy leaves a visibility range's shadow whole while it fades.
    stage.world_mut().resource_mut::<GlobalAmbientLight>().brightness = 3000.0;
    let sward = stage.spawn((sward, meshes));
    let camera = stage.camera(EYE, EYE + AHEAD);
    let plain = assert_matches(&mut stage, sward, camera, None);

    stage.insert(camera, DepthPrepass);
    stage.steps(4);
    assert!(stage.picture(camera).difference(&plain) < 0.001, "the prepass hides parts of a level");
}

/// Upright cards with round holes and ribs, in Bevy's own assets.
fn cards(stage: &mut Stage, alpha_mode: AlphaMode) -> Parts {
    let mut image = |format, pixel: fn(f32, f32) -> [u8; 4]| {
        let pixels = (0..32 * 32).flat_map(|at| pixel((at % 32) as f32 - 15.5, (at / 32) as f32 - 15.5));
        let size = Extent3d { width: 32, height: 32, depth_or_array_layers: 1 };
        Some(stage.add(Image::new(
            size,
            TextureDimension::D2,
            pixels.collect(),
            format,
            RenderAssetUsages::all(),
        )))
    };
    let material = StandardMaterial {
        base_color_texture: image(TextureFormat::Rgba8UnormSrgb, |x, y| {
            [90, 200, 60, 255 * u8::from(x.hypot(y) > 9.0)]
        }),
        normal_map_texture: image(TextureFormat::Rgba8Unorm, |x, _| {
            [(128.0 + 90.0 * (x / 2.0).sin()) as u8, 128, 220, 255]
        }),
        alpha_mode,
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    // It has no indices, unlike the other tests' meshes.
    let card = Mesh::from(Rectangle::new(1.5, 2.0)).translated_by(Vec3::Y).with_duplicated_vertices();
    let tangents = vec![[1.0, 0.0, 0.0, 1.0]; card.count_vertices()];
    vec![(stage.add(card.with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, tangents)), stage.add(material))]
}

fn set_up_cards(stage: &mut Stage, parts: &Parts) -> (Entity, Entity) {
    set_up(stage, planted_with(parts))
}

fn planted_with(parts: &Parts) -> (Sward, Looks) {
    let card = variety(Builtin::Shrub, 0.1, 30.0).with_bounds([[-0.75, 0.0, 0.0], [0.75, 2.0, 0.0]]);
    (
        Sward::new(world_of(200, [card])),
        Looks::default().with("shrub", Look::default().with_lod(parts.clone())),
    )
}

#[test]
fn a_games_own_look_has_its_alpha_mask_and_normal_map_in_the_forward_pass_and_the_prepass() {
    let mut stage = Stage::new();
    let parts = cards(&mut stage, AlphaMode::Mask(0.5));
    let (sward, camera) = set_up_cards(&mut stage, &parts);
    let ribbed = assert_matches(&mut stage, sward, camera, Some(&parts));

    stage.insert(camera, (DepthPrepass, NormalPrepass, MotionVectorPrepass));
    assert_matches(&mut stage, sward, camera, Some(&parts));

    stage
        .world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .get_mut(&parts[0].1)
        .unwrap()
        .normal_map_texture = None;
    assert!(assert_matches(&mut stage, sward, camera, Some(&parts)).difference(&ribbed) > 0.02);
}

#[test]
fn opaque_and_masked_plants_are_drawn_deferred() {
    let mut stage = Stage::new();
    stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
    let (sward, camera) = set_up(&mut stage, grown(heath()));
    stage.insert(camera, (DepthPrepass, MotionVectorPrepass, DeferredPrepass));
    assert_matches(&mut stage, sward, camera, None);

    stage.world_mut().despawn(sward);
    let parts = cards(&mut stage, AlphaMode::Mask(0.5));
    let sward = stage.spawn(planted_with(&parts));
    assert_matches(&mut stage, sward, camera, Some(&parts));
}

#[test]
fn a_blended_material_is_drawn_where_the_order_does_not_matter() {
    let mut stage = Stage::new();
    let parts = cards(&mut stage, AlphaMode::Multiply);
    let (sward, camera) = set_up_cards(&mut stage, &parts);
    assert_matches(&mut stage, sward, camera, Some(&parts));
}

#[test]
fn a_scenes_texture_is_cut_out() {
    let mut stage = Stage::new();
    let mut material = mesh::Material::new("leaf");
    // A red left half, and nothing to the right.
    let pixels = (0..16 * 16).flat_map(|at| [255, 0, 0, if at % 16 < 8 { 255 } else { 0 }]);
    material.texture = Some(Arc::new(mesh::Texture::new(16, 16, pixels.collect()).unwrap()));
    material.alpha_cutoff = Some(0.5);
    material.double_sided = true;
    let card = |width: f32, material: mesh::Material| {
        let corners = [[0.0, 0.0], [width, 0.0], [width, 1.0], [0.0, 1.0]];
        let corners = corners
            .map(|[u, v]| mesh::Vertex { uv: [u, v], ..mesh::Vertex::new([u, v, 0.0], [0.0, 1.0, 0.0]) });
        let part = mesh::Part::new(corners.into(), vec![0, 1, 2, 0, 2, 3], material).unwrap();
        PlantMeshes([("shrub".into(), vec![Arc::new(mesh::Mesh::new(vec![part]))])].into())
    };
    let world = world_of(200, [variety(Builtin::Shrub, 0.3, 12.0)]);
    let (sward, camera) = set_up(&mut stage, (Sward::new(world.clone()), card(1.0, material.clone())));
    stage.settle(sward);
    let cut_out = stage.picture(camera);

    stage.world_mut().despawn(sward);
    material.texture = None;
    material.alpha_cutoff = None;
    material.base_color = [1.0, 0.0, 0.0, 1.0];
    let sward = stage.spawn((Sward::new(world), card(0.5, material)));
    stage.settle(sward);
    let halved = stage.picture(camera);
    assert!(halved.pixels().filter(|pixel| pixel[0] > 2 * pixel[1].min(100)).count() > 1000);
    assert!(cut_out.difference(&halved) < 0.01, "{} {}", cut_out.keep("cut-out"), halved.keep("halved"));
}

#[test]
fn a_compressed_mesh_is_left_out() {
    let mut stage = Stage::new();
    let mut cube = Mesh::from(Cuboid::default());
    cube.compress_positions().unwrap();
    let parts = vec![(stage.add(cube), stage.add(Color::WHITE))];
    let (sward, camera) = set_up_cards(&mut stage, &parts);
    stage.settle(sward);
    let picture = stage.picture(camera);
    stage.world_mut().despawn(sward);
    stage.steps(2);
    assert_eq!(stage.picture(camera).difference(&picture), 0.0);
}
