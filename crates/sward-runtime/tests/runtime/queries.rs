//! Queries against a brute-force search of a bake.

use crate::worlds::*;
use glam::{DMat4, DVec3, Vec3};
use sward_runtime::*;

pub fn point(i: i32) -> DVec3 {
    DVec3::new(f64::from(i * 37 % 150) - 60.0, 18.0 + f64::from(i % 7), f64::from(i * 61 % 130) - 50.0)
}

pub const CHOICES: [&[&str]; 4] = [&[], &["oak"], &["rock"], &["shrub", "birch", "shrub"]];

fn among<'a>(
    plants: &'a Plants,
    varieties: &'a [&str],
) -> impl Iterator<Item = (&'a (String, u64), &'a (DVec3, Instance))> {
    plants.iter().filter(move |((name, _), _)| varieties.is_empty() || varieties.contains(&name.as_str()))
}

#[track_caller]
fn assert_found<'a>(
    found: Vec<Found>,
    expected: impl Iterator<Item = (&'a (String, u64), &'a (DVec3, Instance))>,
) -> usize {
    assert!(found.is_sorted_by(|a, b| a.distance <= b.distance));
    let mut found: Vec<_> =
        found.into_iter().map(|f| ((f.variety.to_string(), f.id), f.position, f.rotation, f.scale)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let expected: Vec<_> =
        expected.map(|(name, (at, i))| (name.clone(), at.to_array(), i.quaternion(), i.scales())).collect();
    assert_eq!(found, expected);
    found.len()
}

#[test]
fn spheres_boxes_and_the_nearest_equal_brute_force_to_the_bit() {
    let (world, mut total) = (wood(31), 0);
    let plants = grown(&world);
    for (i, varieties) in (0..120).zip(CHOICES.into_iter().cycle()) {
        let (centre, radius) = (point(i), f64::from(i % 13) * 1.5);
        let inside = among(&plants, varieties).filter(|(_, (at, _))| at.distance(centre) <= radius);
        total += assert_found(world.in_sphere(centre.into(), radius, varieties).unwrap(), inside);

        let (min, max) = (centre - radius, centre + DVec3::new(9.0, 2.0, 0.5));
        let inside =
            among(&plants, varieties).filter(|(_, (at, _))| at.cmpge(min).all() && at.cmple(max).all());
        total += assert_found(world.in_box(min.into(), max.into(), varieties).unwrap(), inside);

        for (from, limit) in [(centre, radius), (centre * 3.0, f64::INFINITY)] {
            let nearest = among(&plants, varieties).min_by_key(|(_, (at, _))| at.distance(from).to_bits());
            let expected = nearest.into_iter().filter(|(_, (at, _))| at.distance(from) <= limit);
            total += assert_found(
                world.nearest(from.into(), limit, varieties).unwrap().into_iter().collect(),
                expected,
            );
        }
    }
    assert!(total > 5000);
    assert_eq!(world.in_box([f64::NEG_INFINITY; 3], [f64::INFINITY; 3], &[]).unwrap().len(), plants.len());
}

#[test]
fn a_ray_hits_the_first_box_in_its_way() {
    let (world, mut hits) = (wood(31), 0);
    let plants = grown(&world);
    for (i, varieties) in (0..120).zip(CHOICES.into_iter().cycle()) {
        let origin = point(i) + DVec3::Y * 3.0;
        let direction = [(point(i * 3 + 1) - origin).normalize(), DVec3::NEG_Y, DVec3::X][i as usize % 3];
        let limit = [f64::INFINITY, 30.0][i as usize / 4 % 2];
        let hit = |((name, id), (at, instance)): (&(String, u64), &(DVec3, Instance))| {
            let rotation = glam::Quat::from_array(instance.quaternion()).as_dquat().normalize();
            let back = DMat4::from_scale_rotation_translation(
                Vec3::from(instance.scales()).as_dvec3(),
                rotation,
                *at,
            )
            .inverse();
            let (from, along) = (back.transform_point3(origin), back.transform_vector3(direction));
            let bounds = world.flora().varieties().find(|variety| variety.name == *name).unwrap().bounds;
            let [a, b] = bounds.map(|corner| (Vec3::from(corner).as_dvec3() - from) / along);
            let enters = a.min(b).max_element().max(0.0);
            (enters <= a.max(b).min_element().min(limit)).then_some((enters, *id))
        };
        let expected: Vec<_> = among(&plants, varieties).filter_map(hit).collect();
        let first = expected.iter().map(|hit| hit.0).reduce(f64::min);
        match (world.raycast(origin.into(), (direction * 3.0).into(), limit, varieties).unwrap(), first) {
            (Some(found), Some(first)) => {
                assert!(
                    (found.distance - first).abs() < 1e-6
                        && expected.iter().any(|hit| hit.1 == found.id && hit.0 < first + 1e-6)
                );
                hits += 1;
            }
            (found, first) => {
                assert!(found.is_none() && first.is_none(), "ray {i}: {found:?} against {first:?}")
            }
        }
    }
    assert!(hits > 30);
}

#[test]
fn a_query_says_when_a_tile_is_loading_and_sees_later_edits() {
    let source = Streamed::new(lawn().terrain().clone());
    source.loading.borrow_mut().insert([0, 0]);
    let mut world = World::new(source, lawn().flora().clone()).unwrap();
    let count =
        |world: &World<Streamed>| world.in_sphere([10.0, 22.0, 10.0], 5.0, &[]).map(|found| found.len());
    assert_eq!(count(&world), Err(Error::TilePending([0, 0])));
    world.terrain().loading.borrow_mut().clear();
    assert!(count(&world).unwrap() > 20);
    world.edit_terrain(|source| source.terrain.punch_holes(&Brush::new([10.0, 10.0], 9.0))).unwrap();
    assert_eq!(count(&world), Ok(0));
}

#[test]
fn bad_or_endless_queries_are_errors() {
    let world = endless(Variety::new("tuft")).unwrap();
    assert!(world.nearest([7e6, world.terrain().0.height_to_metres(0), 0.0], 50.0, &[]).unwrap().is_some());
    assert!(matches!(world.nearest([0.0; 3], f64::INFINITY, &[]), Err(Error::TooLarge(_))));
    assert!(matches!(
        world.raycast([0.0, 9.0, 0.0], [1.0, 0.0, 0.0], f64::INFINITY, &[]),
        Err(Error::TooLarge(_))
    ));
    assert!(matches!(world.in_sphere([0.0; 3], 1e9, &[]), Err(Error::TooLarge(_))));
    assert!(matches!(world.in_sphere([0.0; 3], f64::NAN, &[]), Err(Error::Invalid { field: "radius", .. })));
    assert!(matches!(world.in_box([1.0; 3], [0.0; 3], &[]), Err(Error::Invalid { field: "box", .. })));
    assert!(matches!(
        world.raycast([0.0; 3], [0.0; 3], 1.0, &[]),
        Err(Error::Invalid { field: "direction", .. })
    ));
    assert_eq!(world.nearest([0.0; 3], 1.0, &["oak"]), Err(Error::UnknownVariety("oak".into())));
}

#[test]
fn a_plant_is_found_by_its_id_until_it_is_removed() {
    let mut world = wood(31);
    for ((variety, id), (at, _)) in
        grown(&world).into_iter().filter(|((variety, id), _)| variety != "tuft" && id % 5 == 0)
    {
        assert_eq!(world.plant(&variety, id).unwrap().unwrap().position, at.to_array());
        world.remove_plant(&variety, id).unwrap();
        assert_eq!(world.plant(&variety, id), Ok(None));
    }
    assert_eq!(world.plant("tuft", u64::MAX / 3), Ok(None));
}

#[test]
fn an_open_box_measures_on_its_closed_axes_and_a_far_plant_is_still_the_nearest() {
    let mut world =
        World::new(lawn().terrain().clone(), Flora::new(0).with_foliage(Variety::new("rock"))).unwrap();
    let rocks = [[13.0, 7.0, 14.0], [6e5, 0.0, 6e5]].map(foliage::Plant::pinned);
    let ids = world.edit_foliage(|foliage, _| rocks.map(|rock| foliage.place("rock", rock).unwrap()));
    assert_eq!(world.in_box([0.0; 3], [20.0, f64::INFINITY, 20.0], &[]).unwrap()[0].distance, 5.0);
    assert_eq!(world.nearest([5e5; 3], f64::INFINITY, &[]).unwrap().unwrap().id, u64::from(ids[1]));
}
