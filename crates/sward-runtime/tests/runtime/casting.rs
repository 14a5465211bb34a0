//! Rays and spheres against colliders and the terrain.

use crate::brute_force::*;
use crate::queries::{CHOICES, point};
use crate::worlds::*;
use glam::DVec3;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

pub fn some_cast(i: i32) -> Cast {
    let origin = point(i) + DVec3::Y * 2.0;
    let direction =
        [point(i * 3 + 1) - origin, DVec3::NEG_Y, DVec3::NEG_Z, point(i + 5) - origin][i as usize / 4 % 4];
    let mut cast = Cast::ray(origin.into(), direction.into(), [f64::INFINITY, 30.0, 60.0][i as usize % 3]);
    cast.radius = [0.0, 0.0, 0.3, 0.0, 2.0][i as usize % 5];
    cast.falls_back_to_bounds = i % 7 == 0;
    cast
}

#[test]
fn a_cast_hits_the_first_collider_in_its_way() {
    let world = solid_wood(31);
    let truth = Truth::of(&world);
    let hits = (0..300).zip(CHOICES.into_iter().cycle()).filter(|(i, varieties)| {
        let cast = some_cast(*i);
        truth.assert_impact(&cast, varieties, &world.cast(&cast, varieties).unwrap())
    });
    assert!(hits.count() > 60);
}

/// One plant at (50, 10, 50), turned so that its +x is the world's -z, on level ground at 10 m.
fn one_plant(collider: Collider) -> World {
    let terrain =
        Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [99, 99]), 10.0).unwrap();
    let mut world =
        World::new(terrain, Flora::new(0).with_foliage(Variety::new("it").with_collider(collider))).unwrap();
    let plant = Plant::pinned([50.0, 10.0, 50.0]).with_yaw(90.0).with_scale([2.0, 4.0, 3.0]);
    world.edit_foliage(|foliage, _| foliage.place("it", plant)).unwrap();
    world
}

#[test]
fn each_shape_turns_and_scales_as_the_manual_says() {
    let cylinder = Collider::Cylinder { radius: 0.5, height: 2.0 };
    let sphere = Collider::Sphere { radius: 0.5, center: [1.0, 1.0, 0.0] };
    let block = Collider::Box { min: [0.0, 0.0, -1.0], max: [5.0, 1.0, 2.0] };
    let cases = [
        (cylinder, [40.0, 11.0, 50.0], DVec3::X, 8.5),
        (cylinder, [51.0, 30.0, 50.0], DVec3::NEG_Y, 12.0),
        (sphere, [40.0, 14.0, 48.0], DVec3::X, 8.0),
        (block, [40.0, 11.0, 41.0], DVec3::X, 7.0),
        (block, [55.0, 11.0, 30.0], DVec3::Z, 10.0),
    ];
    for (collider, origin, direction, distance) in cases {
        for radius in [0.0, 0.25] {
            let cast = Cast::ray(origin, direction.into(), 100.0).with_radius(radius);
            let impact = one_plant(collider).cast(&cast, &[]).unwrap().unwrap();
            assert_close(Some(impact.distance), Some(distance - radius), 1e-3);
            assert!(DVec3::from(impact.point).distance(DVec3::from(origin) + direction * distance) < 1e-3);
            assert!(DVec3::from(impact.normal).distance(-direction) < 1e-3);
        }
    }
}

#[test]
fn a_cast_that_starts_inside_is_shown_the_shortest_way_out() {
    let world = one_plant(Collider::Cylinder { radius: 0.5, height: 2.0 });
    let impact = world.cast(&Cast::ray([50.0, 14.0, 51.0], [1.0, 0.0, 0.0], 9.0), &[]).unwrap().unwrap();
    assert_eq!(impact.distance, 0.0);
    assert!(DVec3::from(impact.point).distance(DVec3::new(50.0, 14.0, 51.5)) < 1e-3);
    assert!(DVec3::from(impact.normal).distance(DVec3::Z) < 1e-3);
}

#[test]
fn a_ray_that_stops_at_the_terrain_gives_the_nearer_of_ground_and_plant() {
    let world = solid_wood(15);
    let mut counts = [0; 2];
    for i in 0..300 {
        let mut cast = some_cast(i).with_radius(0.0);
        // On an edge between quads, either normal would be right.
        cast.origin[0] += 0.3;
        cast.origin[2] += 0.4;
        let plant = world.cast(&cast, &[]).unwrap();
        let ground = world.terrain().raycast(cast.origin, cast.direction, cast.max_distance);
        let both = world.cast(&cast.stopping_at_terrain(), &[]).unwrap();
        match ground.filter(|ground| plant.as_ref().is_none_or(|plant| ground.distance < plant.distance)) {
            Some(ground) => {
                let both = both.unwrap();
                assert_eq!(both.plant, None);
                assert_close(Some(both.distance), Some(ground.distance), 1e-9);
                assert!(DVec3::from(both.normal).distance(ground.normal.into()) < 1e-9);
                counts[0] += 1;
            }
            None => {
                counts[1] += usize::from(plant.is_some());
                assert_eq!(both, plant);
            }
        }
    }
    assert!(counts.iter().all(|count| *count > 30), "{counts:?}");
}

#[test]
fn a_sphere_stops_where_it_first_touches_rough_ground() {
    for surface in [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped] {
        let mut settings = TerrainSettings::default();
        settings.surface = surface;
        settings.component_quads = 7;
        settings.spacing = [1.0, 1.5];
        settings.height_range = [0.0, 2.0];
        let heights: Vec<u16> =
            (0..21 * 21_u32).map(|i| (i.wrapping_mul(i).wrapping_mul(2_654_435_761) >> 16) as u16).collect();
        let terrain =
            Terrain::from_heights(Layout::new(settings).unwrap(), Rect::new([-10; 2], [10; 2]), &heights);
        let world = World::new(terrain.unwrap(), Flora::new(0)).unwrap();
        for i in (0..8).map(f64::from) {
            let (origin, radius) = (DVec3::new(-6.0 + 0.37 * i, 4.0, 5.0 - i), 0.2 + 0.1 * i);
            let unit = DVec3::new(1.0, -0.5 - 0.1 * i, 0.1 * i - 0.5).normalize();
            let cast = Cast::ray(origin.into(), unit.into(), f64::INFINITY).with_radius(radius);
            let impact = world.cast(&cast.stopping_at_terrain(), &[]).unwrap().unwrap();
            let point = DVec3::from(impact.point);
            assert_close(world.terrain().height_at(point.x, point.z), Some(point.y), 2e-4);
            assert!(
                (origin + unit * impact.distance).distance(point + DVec3::from(impact.normal) * radius)
                    < 1e-6
            );
            // No point of the ground lies inside the sphere anywhere on its way.
            for [x, z] in (0..200 * 200).map(|at| [at % 200, at / 200].map(|step| f64::from(step) * 0.04)) {
                let (x, z) = (point.x + x - 6.0, point.z + z - 4.0);
                let Some(y) = world.terrain().height_at(x, z) else { continue };
                let offset = DVec3::new(x, y, z) - origin;
                assert!(offset.distance(unit * offset.dot(unit).clamp(0.0, impact.distance)) > radius - 2e-4);
            }
        }
    }
}

#[test]
fn a_sphere_that_starts_in_the_ground_of_several_tiles_is_shown_the_nearest_point() {
    let terrain = Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([-9; 2], [9; 2]), 0.0);
    let world = World::new(terrain.unwrap(), Flora::new(0)).unwrap();
    for [x, z] in [[0.5, 0.5], [-0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]] {
        let cast = Cast::ray([x, 1.0, z], [1.0, 0.0, 0.0], 5.0).with_radius(2.0).stopping_at_terrain();
        let impact = world.cast(&cast, &[]).unwrap().unwrap();
        assert_eq!((impact.distance, impact.normal), (0.0, [0.0, 1.0, 0.0]));
    }
}

#[test]
fn a_sphere_falls_through_a_hole_only_if_it_fits() {
    let world = World::new(wood(31).terrain().clone(), Flora::new(0)).unwrap();
    let drop = Cast::ray([20.0, 60.0, -20.0], [0.0, -1.0, 0.0], f64::INFINITY).stopping_at_terrain();
    assert_eq!(world.cast(&drop.with_radius(1.0), &[]), Ok(None));
    assert!(world.cast(&drop.with_radius(7.0), &[]).unwrap().is_some());
}

#[test]
fn endless_ground_takes_an_endless_cast_only_if_that_climbs_or_falls() {
    let world = endless(
        Variety::new("post")
            .with_density(0.01)
            .with_collider(Collider::Cylinder { radius: 0.1, height: 1.0 }),
    );
    let world = world.unwrap();
    let cast = |direction| Cast::ray([0.0, -250.0, 0.0], direction, f64::INFINITY).stopping_at_terrain();
    assert_close(
        world.cast(&cast([4.0, -3.0, 0.0]), &[]).unwrap().map(|impact| impact.distance),
        Some(10.0),
        1e-9,
    );
    assert_eq!(world.cast(&cast([1.0, 1.0, 0.0]), &[]), Ok(None));
    assert!(matches!(world.cast(&cast([1.0, 0.0, 0.0]), &[]), Err(Error::TooLarge(_))));
}

#[test]
fn a_bad_cast_is_an_error_that_names_its_field() {
    let (world, sound) = (solid_wood(31), Cast::ray([0.0; 3], [1.0; 3], 1.0));
    let cases = [
        (sound.with_radius(-1.0), "radius"),
        (sound.with_radius(f64::NAN), "radius"),
        (Cast::ray([f64::NAN; 3], [1.0; 3], 1.0), "origin"),
        (Cast::ray([0.0; 3], [0.0; 3], 1.0), "direction"),
        (Cast::ray([0.0; 3], [1.0; 3], f64::NAN), "max_distance"),
    ];
    for (cast, expected) in cases {
        assert!(matches!(world.cast(&cast, &[]), Err(Error::Invalid { field, .. }) if field == expected));
    }
    assert_eq!(world.cast(&sound, &["elm"]), Err(Error::UnknownVariety("elm".into())));
}
