//! The ground's meshes.

use bevy::prelude::*;
use bevy_sward::sward_runtime::{self as runtime, Brush, Flora, Layout, Rect, Terrain, TerrainSettings};
use bevy_sward::{Ground, Sward, Viewer};

use crate::stage::{Stage, children_named};

/// A ramp that rises along x. Its sides are no multiple of anything, and it lies across sample (0, 0).
fn ramp() -> Terrain {
    let mut settings = TerrainSettings::default();
    settings.spacing = [2.0, 1.0];
    settings.height_range = [0.0, 655.35];
    let rect = Rect::new([-101, -30], [900, 303]);
    let heights = Vec::from_iter((-30..=303).flat_map(|_| (0..=1001).map(|column| column * 20)));
    Terrain::from_heights(Layout::new(settings).unwrap(), rect, &heights).unwrap()
}

/// Without the skirts, which are upright.
fn triangles(world: &World, sward: Entity) -> Vec<[Vec3; 3]> {
    let of_patch = |patch: Entity| {
        let corner = world.get::<Transform>(patch).unwrap().translation;
        let mesh = world.resource::<Assets<Mesh>>().get(world.get::<Mesh3d>(patch).unwrap()).unwrap();
        mesh.triangles().unwrap().map(move |triangle| triangle.vertices.map(|vertex| corner + vertex))
    };
    children_named(world, sward, "Ground")
        .into_iter()
        .flat_map(of_patch)
        .filter(|it| area(it) != 0.0)
        .collect()
}

/// On the map. It is negative for one that faces down.
fn area([a, b, c]: &[Vec3; 3]) -> f64 {
    f64::from((b - a).cross(c - a).y) / 2.0
}

fn finest_near(triangles: &[[Vec3; 3]], place: Vec2) -> bool {
    triangles.iter().filter(|it| it[0].xz().distance(place) < 40.0).all(|it| area(it) == 1.0)
}

#[test]
fn the_ground_covers_the_terrain_once_and_follows_viewers_and_edits() {
    let mut stage = Stage::new();
    let viewer = stage.spawn(Viewer);
    let sward =
        stage.spawn((Sward::new(runtime::World::new(ramp(), Flora::new(0)).unwrap()), Ground::default()));
    stage.until(|world| !children_named(world, sward, "Ground").is_empty());
    let first = triangles(stage.world(), sward);
    assert_eq!(first.iter().map(area).sum::<f64>(), 2002.0 * 333.0);
    assert!(first.as_flattened().iter().all(|point| (point.y - (point.x + 202.0) / 10.0).abs() < 1e-3));
    assert!(finest_near(&first, Vec2::ZERO) && first.len() < 1001 * 333);

    let far = vec2(1600.0, 200.0);
    assert!(!finest_near(&first, far));
    stage.insert(viewer, Transform::from_xyz(far.x, 0.0, far.y));
    stage.until(|world| finest_near(&triangles(world, sward), far));

    let before = children_named(stage.world(), sward, "Ground");
    let brush = |x: f64| Brush::new([x, 200.0], 5.0).with_falloff(0.0);
    let mut edited = stage.sward(sward);
    edited.world_mut().edit_terrain(|terrain| terrain.flatten(&brush(1600.0), 500.0)).unwrap();
    edited.world_mut().edit_terrain(|terrain| terrain.punch_holes(&brush(1620.0))).unwrap();
    let holes = edited.world().terrain().read_holes(Rect::new([780, 170], [840, 230])).unwrap();
    let holes = holes.into_iter().filter(|&is_hole| is_hole).count() as f64;
    stage.until(|world| children_named(world, sward, "Ground") != before);
    let last = triangles(stage.world(), sward);
    assert!(holes > 10.0);
    assert_eq!(last.iter().map(area).sum::<f64>(), 2002.0 * 333.0 - 2.0 * holes);
    assert!(last.as_flattened().iter().any(|point| point.distance(vec3(1600.0, 500.0, 200.0)) < 0.01));
    assert!(
        before.iter().any(|&patch| stage.world().get_entity(patch).is_ok()),
        "far patches were made anew"
    );

    stage.world_mut().entity_mut(sward).remove::<Ground>();
    stage.step();
    assert!(children_named(stage.world(), sward, "Ground").is_empty());
}
