//! What a world holds, and that it lets go of it.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy_sward::sward_mesh::Builtin;
use bevy_sward::{Ground, Look, Looks, PlantMeshes, Sward, Trampler, Viewer};

use crate::stage::{Stage, children_named};
use crate::worlds::*;

/// Entities, meshes, images and materials.
fn counts(stage: &mut Stage) -> [usize; 4] {
    let world = stage.world_mut();
    [
        world.query::<&Transform>().iter(world).count(),
        world.resource::<Assets<Mesh>>().len(),
        world.resource::<Assets<Image>>().len(),
        world.resource::<Assets<StandardMaterial>>().len(),
    ]
}

/// In the GPU's allocations whose label has these words.
fn gpu_bytes(stage: &Stage, words: &str) -> u64 {
    let report = stage.world().resource::<RenderDevice>().wgpu_device().generate_allocator_report().unwrap();
    report.allocations.iter().filter(|it| it.name.contains(words)).map(|it| it.size).sum()
}

#[test]
fn despawning_frees_entities_assets_and_buffers() {
    let mut stage = Stage::new();
    stage.sun();
    stage.camera(vec3(100.0, 2.0, 100.0), vec3(100.0, 1.0, 90.0));
    stage.spawn(Trampler::sphere(1.0));
    stage.steps(4);
    let empty = counts(&mut stage);

    let mut tree = variety(Builtin::Tree, 0.003, 70.0);
    tree.impostor = Some(30.0);
    let (sward, meshes) = grown(world_of(200, [tree, variety(Builtin::Tuft, 2.0, 15.0)]));
    let tree_mesh = meshes.0["tree"][0].clone();
    let sward = stage.spawn((sward, meshes, Ground::default()));
    stage.settle(sward);
    stage.until(|world| !children_named(world, sward, "Ground").is_empty());
    assert!(counts(&mut stage).into_iter().zip(empty).all(|(full, empty)| full > empty));
    assert!(gpu_bytes(&stage, "sward instances") > 0 && gpu_bytes(&stage, "sward trails") > 0);
    assert!(children_named(stage.world(), sward, "Plants").len() < 10);

    stage.world_mut().despawn(sward);
    stage.steps(6);
    assert_eq!(counts(&mut stage), empty);
    assert_eq!(gpu_bytes(&stage, "sward"), gpu_bytes(&stage, "sward no trails"));
    assert_eq!(std::sync::Arc::strong_count(&tree_mesh), 1);
}

#[test]
fn the_gpus_memory_does_not_grow_with_the_distance_travelled() {
    let mut stage = Stage::new();
    let camera = stage.camera(Vec3::ZERO, Vec3::NEG_Y + Vec3::X);
    stage.world_mut().get_mut::<Camera>(camera).unwrap().is_active = false;
    let sward = stage.spawn(grown(world_of(1200, [variety(Builtin::Tuft, 20.0, 30.0)])));
    let mut uploaded = 0;
    for stop in 0..8 {
        stage
            .insert(camera, Transform::from_translation(vec3(1.0, 0.0, 1.0) * (100.0 + 140.0 * stop as f32)));
        stage.settle(sward);
        uploaded += 32 * stage.sward(sward).runtime().counters().instances as u64;
    }
    assert!(gpu_bytes(&stage, "sward instances") < uploaded * 2 / 3, "of {uploaded}");
}

fn small_world(stage: &mut Stage) -> Entity {
    stage.spawn((grown(world_of(50, [variety(Builtin::Shrub, 0.1, 30.0)])), Ground::default()))
}

#[test]
fn a_world_can_be_despawned_in_any_frame_of_its_making() {
    #[derive(Component)]
    struct FramesLeft(u32);
    let mut stage = Stage::drawing(env!("CARGO_TARGET_TMPDIR").as_ref(), |app| {
        app.add_systems(PostUpdate, |worlds: Query<(Entity, &mut FramesLeft)>, mut commands: Commands| {
            for (entity, mut left) in worlds {
                left.0 -= 1;
                if left.0 == 0 {
                    commands.entity(entity).despawn();
                }
            }
        });
    });
    stage.spawn(Viewer);
    stage.step();
    let empty = counts(&mut stage);
    for frames in 1..10 {
        let sward = small_world(&mut stage);
        stage.insert(sward, FramesLeft(frames));
    }
    stage.steps(12);
    assert_eq!(counts(&mut stage)[0], empty[0]);
}

#[test]
fn children_come_back_if_the_game_despawns_them_and_go_with_the_sward() {
    let mut stage = Stage::new();
    stage.spawn(Viewer);
    let sward = small_world(&mut stage);
    let children =
        |stage: &Stage| ["Plants", "Ground"].map(|name| children_named(stage.world(), sward, name).len());
    stage.settle(sward);
    let whole = children(&stage);
    assert!(whole[0] > 0 && whole[1] > 0);

    stage.world_mut().entity_mut(sward).despawn_related::<Children>();
    stage.settle(sward);
    assert_eq!(children(&stage), whole);

    stage.world_mut().entity_mut(sward).remove::<Sward>();
    stage.step();
    assert_eq!(children(&stage), [0, 0]);
}

#[test]
fn looks_that_are_touched_in_every_frame_are_still_made_and_leave_the_flora_alone() {
    let mut stage = Stage::drawing(env!("CARGO_TARGET_TMPDIR").as_ref(), |app| {
        app.add_systems(Update, |worlds: Query<&mut PlantMeshes>| {
            worlds.into_iter().for_each(|mut it| it.set_changed())
        });
    });
    stage.spawn(Viewer);
    let sward = small_world(&mut stage);
    let flora = stage.sward(sward).world().flora().clone();
    stage.settle(sward);
    assert!(!children_named(stage.world(), sward, "Plants").is_empty());

    let huge = Look::default().with_lod([(stage.add(Cuboid::from_length(9.0)), stage.add(Color::WHITE))]);
    stage.insert(sward, Looks::default().with("shrub", huge));
    stage.settle(sward);
    assert_eq!(*stage.sward(sward).world().flora(), flora);
}
