//! The scenes that are measured.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_sward::sward_mesh::Builtin;
use bevy_sward::sward_runtime::{
    self as runtime, BakeSettings, Flora, GrassType, Layout, Rect, Terrain, TerrainSource, TileState, Variety,
};
use bevy_sward::{Look, Looks, PlantMeshes, Sward, SwardPlugin, SwardSource, TerrainSourcePlugin};

use crate::highlands::{self, Highlands};
use crate::looks;

pub type SetUp = fn(&mut App) -> Result<Stage>;

pub const CASES: [(&str, SetUp); 4] =
    [("empty", empty), ("entities", entities), ("plugin", plugin), ("open-world", open_world)];

/// The middle of a field of 200 m a side.
const IN_THE_FIELD: Vec3 = vec3(100.0, 1.7, 100.0);

pub struct Stage {
    pub eye: Vec3,
    /// How many there are, once they can be drawn.
    pub plants: fn(&mut World) -> Option<usize>,
}

#[derive(Component)]
struct Plant;

/// 200,000 plants, which are never thinned and have one level, so that both sides draw the same.
fn field() -> Result<runtime::World> {
    let mut blade = Variety::new("blade").with_density(5.0);
    blade.cull = None;
    blade.bounds = [[-0.05, 0.0, -0.05], [0.05, 0.5, 0.05]];
    let terrain = Terrain::flat(Layout::new(default())?, Rect::new([0, 0], [200, 200]), 0.0)?;
    Ok(runtime::World::new(terrain, Flora::new(1).with_grass(GrassType::new("field").with_variety(blade)))?)
}

/// Lays the ground, and gives a blade of grass.
fn ground_and_blade(app: &mut App) -> (Handle<Mesh>, Handle<StandardMaterial>) {
    let world = app.world_mut();
    let ground = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(400.0))));
    let green = world.add_asset(StandardMaterial { cull_mode: None, ..Color::srgb(0.2, 0.5, 0.1).into() });
    world.spawn((ground, MeshMaterial3d(green.clone())));
    (world.add_asset(Triangle3d::new(Vec3::X * -0.05, Vec3::X * 0.05, Vec3::Y * 0.5)), green)
}

fn empty(app: &mut App) -> Result<Stage> {
    ground_and_blade(app);
    Ok(Stage { eye: IN_THE_FIELD, plants: |_| Some(0) })
}

fn entities(app: &mut App) -> Result<Stage> {
    let (mesh, material) = ground_and_blade(app);
    for batch in field()?.bake(&BakeSettings::default())? {
        let batch = batch?;
        app.world_mut().spawn_batch(batch.instances().iter().map(|instance| {
            let pose = Transform {
                translation: DVec3::from(batch.position(instance)).as_vec3(),
                rotation: Quat::from_array(instance.quaternion()).normalize(),
                scale: instance.scales().into(),
            };
            (Plant, pose, Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()))
        }));
    }
    Ok(Stage { eye: IN_THE_FIELD, plants: |world| Some(world.query::<&Plant>().iter(world).count()) })
}

fn plugin(app: &mut App) -> Result<Stage> {
    app.add_plugins(SwardPlugin);
    let look = Look::default().with_lod([ground_and_blade(app)]).casting_shadows(true);
    let mut sward = Sward::new(field()?);
    sward.flush(&[IN_THE_FIELD])?;
    app.world_mut().spawn((sward, Looks::default().with("blade", look)));
    Ok(Stage { eye: IN_THE_FIELD, plants: plants_on::<Terrain> })
}

fn plants_on<S: SwardSource>(world: &mut World) -> Option<usize> {
    let (sward, _stand_ins) = world.query::<(&Sward<S>, &Children)>().single(world).ok()?;
    Some(sward.runtime().counters().instances)
}

/// The highlands of sward's other benchmarks, in a form that can be a component.
#[derive(Clone)]
struct Shared(Layout, Arc<Mutex<Highlands>>);

impl TerrainSource for Shared {
    fn layout(&self) -> &Layout {
        &self.0
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        self.1.lock().expect("making a tile does not panic").tile(tile)
    }
}

/// As in `cargo xtask bench-draw`: 30 varieties, seen from 30 m over a wood, with trees to 8 km.
fn open_world(app: &mut App) -> Result<Stage> {
    app.add_plugins((SwardPlugin, TerrainSourcePlugin::<Shared>::default()));
    let share = |highlands: Highlands| Shared(highlands.layout().clone(), Arc::new(Mutex::new(highlands)));
    let mut world = Highlands::at_once()?.map_terrain(share);
    let mut flora = world.flora().clone();
    let mut meshes = PlantMeshes::default();
    for variety in flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties) {
        let plant = looks::builtin(&variety.name);
        let lods = Vec::from_iter((0..Builtin::LODS).map(|lod| Arc::new(plant.mesh(lod))));
        variety.bounds = bevy_sward::sward_mesh::Mesh::bounds_around(&lods);
        variety.impostor = looks::impostor(variety);
        meshes.0.insert(variety.name.clone(), lods);
    }
    world.set_flora(flora)?;

    let [x, z] = looks::WOOD;
    let eye = DVec3::new(x, highlands::height_at([x, z]) + 30.0, z).as_vec3();
    let mut sward = Sward::new(world);
    sward.flush(&[eye])?;
    app.world_mut().spawn((sward, meshes));
    Ok(Stage { eye, plants: plants_on::<Shared> })
}
