//! A server's side: tracking, felling and a game's own ground, with no renderer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_sward::sward_mesh::Builtin;
use bevy_sward::sward_runtime::{
    self as runtime, Collider, Layout, TerrainSource, Tile, TileState, TrackerEvent, TrackerSettings,
};
use bevy_sward::{
    NearPlants, PlantMessage, PlantTracker, Sward, SwardSystems, TerrainSourcePlugin, Viewer, transform_of,
};

use crate::stage::Stage;
use crate::worlds::*;

/// What a physics plugin would hold.
#[derive(Resource, Default)]
struct Bodies(BTreeMap<u64, Transform>);

fn mirror(mut messages: MessageReader<PlantMessage>, mut bodies: ResMut<Bodies>) {
    for message in messages.read() {
        match &message.event {
            TrackerEvent::Entered(plant) => assert!(bodies.0.insert(plant.id, transform_of(plant)).is_none()),
            TrackerEvent::Changed(plant) => assert!(bodies.0.insert(plant.id, transform_of(plant)).is_some()),
            TrackerEvent::Left(plant) => assert!(bodies.0.remove(&plant.id).is_some()),
        }
    }
}

fn wood(density: f64) -> runtime::World {
    let trunk = Collider::Cylinder { radius: 0.3, height: 8.0 };
    world_of(
        600,
        [variety(Builtin::Tree, density, 100.0).with_collider(trunk), variety(Builtin::Tuft, 1.0, 20.0)],
    )
}

#[track_caller]
fn assert_bodies_surround(stage: &mut Stage, sward: Entity, point: Vec3) {
    stage.until(|world| world.get::<PlantTracker>(sward).unwrap().is_complete());
    let trees = stage.sward(sward).world().in_sphere(point.as_dvec3().into(), 60.0, &["tree"]).unwrap();
    let within =
        |metres: f64| BTreeSet::from_iter(trees.iter().filter(|it| it.distance < metres).map(|it| it.id));
    let bodies = &stage.world().resource::<Bodies>().0;
    let ids = BTreeSet::from_iter(bodies.keys().copied());
    assert!(within(20.0).len() > 5 && within(20.0).is_subset(&ids) && ids.is_subset(&within(40.0)));
    for tree in trees.iter().filter(|tree| ids.contains(&tree.id)) {
        assert_eq!(bodies[&tree.id].translation.to_array(), tree.position.map(|metres| metres as f32));
        assert_eq!(bodies[&tree.id].scale.to_array(), tree.scale);
    }
}

#[test]
fn messages_keep_a_set_of_bodies_around_a_player() {
    let mut stage = Stage::server(env!("CARGO_TARGET_TMPDIR").as_ref(), |app| {
        app.init_resource::<Bodies>().add_systems(PostUpdate, mirror.after(SwardSystems::Grow));
    });
    let tracker = || PlantTracker::new(TrackerSettings::with_radius(20.0)).unwrap();
    let sward = stage.spawn((Sward::new(wood(0.02)), tracker()));
    let [here, there] = [vec3(100.0, 0.0, 100.0), vec3(400.0, 0.0, 300.0)];
    let player = stage.spawn((NearPlants, Transform::from_translation(here)));
    assert_bodies_surround(&mut stage, sward, here);

    let felled =
        stage.sward(sward).world().nearest(here.as_dvec3().into(), 20.0, &["tree"]).unwrap().unwrap();
    stage.sward(sward).world_mut().remove_plant("tree", felled.id).unwrap();
    stage.step();
    assert!(!stage.world().resource::<Bodies>().0.contains_key(&felled.id));

    stage.insert(player, Transform::from_translation(there));
    assert_bodies_surround(&mut stage, sward, there);
    *stage.sward(sward).world_mut() = wood(0.03);
    assert_bodies_surround(&mut stage, sward, there);
    stage.insert(sward, Sward::new(wood(0.01)));
    assert_bodies_surround(&mut stage, sward, there);
    stage.insert(sward, tracker());
    assert_bodies_surround(&mut stage, sward, there);

    stage.world_mut().entity_mut(sward).remove::<Sward>();
    stage.step();
    assert!(stage.world().resource::<Bodies>().0.is_empty());

    stage.insert(sward, Sward::new(wood(0.5)));
    stage.world_mut().get_mut::<PlantTracker>(sward).unwrap().flush();
    stage.step();
    assert!(stage.world().get::<PlantTracker>(sward).unwrap().is_complete());
    assert!(stage.world().resource::<Bodies>().0.len() > 500);

    stage.world_mut().despawn(sward);
    stage.step();
    assert!(stage.world().resource::<Bodies>().0.is_empty());
}

/// Level ground without end, whose tiles come only when they are asked for a second time.
#[derive(Clone)]
struct Endless {
    layout: Layout,
    asked: Arc<Mutex<BTreeSet<[i32; 2]>>>,
}

impl TerrainSource for Endless {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        if self.asked.lock().unwrap().insert(tile) {
            return TileState::Pending;
        }
        let rect = self.layout.tile_rect(tile);
        let samples = rect.samples(1).into_iter().product();
        TileState::Ready(
            Tile::new(&self.layout, rect, &vec![0; samples])
                .unwrap()
                .with_layer(0, &vec![255; samples])
                .unwrap(),
        )
    }
}

#[test]
fn a_games_own_source_is_drawn_as_a_terrain_with_the_same_ground_is() {
    let mut stage = Stage::drawing(env!("CARGO_TARGET_TMPDIR").as_ref(), |app| {
        app.add_plugins(TerrainSourcePlugin::<Endless>::default());
    });
    let camera = stage.camera(vec3(250.0, 3.0, 260.0), vec3(250.0, 1.0, 250.0));
    let (on_terrain, meshes) = grown(heath());
    let sward = stage.spawn((on_terrain, meshes));
    stage.settle(sward);
    let expected = stage.picture(camera);

    stage.world_mut().entity_mut(sward).remove::<Sward>();
    stage.steps(2);
    assert!(stage.picture(camera).difference(&expected) > 0.05);

    let endless =
        heath().map_terrain(|terrain| Endless { layout: terrain.layout().clone(), asked: default() });
    stage.insert(sward, Sward::new(endless));
    stage.until(|world| world.get::<Sward<Endless>>(sward).unwrap().is_ready());
    stage.steps(4);
    assert!(stage.picture(camera).difference(&expected) < 0.001);
}

#[test]
fn plants_grow_on_bevys_task_pool() {
    let mut stage = Stage::server(env!("CARGO_TARGET_TMPDIR").as_ref(), |_| {});
    let sward = stage.spawn(Sward::new(heath()));
    stage.spawn((Viewer, Transform::from_xyz(100.0, 2.0, 100.0)));

    // While every thread of the pool is held, nothing grows.
    let pool = bevy::tasks::AsyncComputeTaskPool::get();
    let barrier = Arc::new(std::sync::Barrier::new(pool.thread_num() + 1));
    for barrier in vec![barrier.clone(); pool.thread_num()] {
        pool.spawn(async move { [barrier.wait(), barrier.wait()] }).detach();
    }
    barrier.wait();
    stage.steps(20);
    let held = stage.sward(sward).runtime().counters();
    barrier.wait();
    assert!(held.tasks_in_flight > 0 && held.builds == 0);

    stage.until(|world| world.get::<Sward>(sward).unwrap().runtime().status().is_complete());
    assert!(stage.sward(sward).runtime().counters().instances > 1000);
}

#[test]
fn a_world_is_ready_only_with_a_viewer_and_passes_over_one_that_is_nowhere() {
    let mut stage = Stage::server(env!("CARGO_TARGET_TMPDIR").as_ref(), |_| {});
    let sward = stage.spawn(Sward::new(heath()));
    stage.spawn((Viewer, Transform::from_translation(Vec3::NAN)));
    stage.steps(5);
    assert!(!stage.sward(sward).is_ready());

    stage.spawn((Viewer, Transform::from_xyz(100.0, 2.0, 100.0)));
    stage.settle(sward);
    assert!(stage.sward(sward).runtime().counters().instances > 1000);
}
