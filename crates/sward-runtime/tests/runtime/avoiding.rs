//! `avoid`, shared lattices and exclusions, against brute force.

use crate::worlds::*;
use glam::Vec3Swizzles;
use sward_runtime::*;

#[test]
fn a_variety_loses_exactly_the_plants_near_those_that_it_avoids() {
    let mut world = wood(14);
    let (all, flora) = (grown(&world), world.flora().clone());
    for variety in flora.varieties().filter(|variety| !variety.avoid.is_empty()) {
        let mut careless = flora.clone();
        careless.variety_mut(&variety.name).unwrap().avoid.clear();
        world.set_flora(careless).unwrap();
        let circles: Vec<_> = variety
            .avoid
            .iter()
            .flat_map(|avoid| of(&all, &avoid.variety).map(|(_, at)| (at.xz(), avoid.radius)))
            .collect();
        let mut lost = 0;
        for (id, at) in of(&grown(&world), &variety.name) {
            let room = circles
                .iter()
                .map(|(centre, radius)| centre.distance(at.xz()) - radius)
                .fold(f64::MAX, f64::min);
            let kept = all.contains_key(&(variety.name.clone(), id));
            assert!(if kept { room > 0.0 } else { room < 0.002 }, "{} at {at} has {room} m", variety.name);
            lost += usize::from(!kept);
        }
        assert!(lost > 0);
    }
}

#[test]
fn the_species_of_a_mixed_wood_keep_their_distance_and_their_shares() {
    let mut world = lawn();
    world.set_flora(wood_flora(0.001)).unwrap();
    let plants = grown(&world);
    let trees: Vec<_> = of(&plants, "oak").chain(of(&plants, "birch")).map(|(_, at)| at.xz()).collect();
    assert!(trees.iter().enumerate().all(|(i, a)| trees[..i].iter().all(|b| a.distance(*b) >= 4.0)));
    assert!(
        trees.len() > 1000 && (of(&plants, "oak").count() as f64 / trees.len() as f64 - 0.75).abs() < 0.05
    );
}

#[test]
fn felling_or_painting_out_a_tree_lets_the_grass_back() {
    let mut world = wood(31);
    let oak = world.nearest([0.0, 20.0, -15.0], f64::INFINITY, &["oak"]).unwrap().unwrap();
    let [x, _, z] = oak.position;
    let tufts = |world: &World| {
        world.in_box([x - 1.0, -1e3, z - 1.0], [x + 1.0, 1e3, z + 1.0], &["tuft"]).unwrap().len()
    };
    assert_eq!(tufts(&world), 0);
    assert!(world.remove_plant("oak", oak.id).unwrap() && tufts(&world) > 0);
    assert!(world.restore_plant("oak", oak.id).unwrap() && tufts(&world) == 0);
    world.add_exclusion(circle([x, z], 0.1), &["oak"]).unwrap();
    assert!(tufts(&world) > 0);
}

#[test]
fn exclusions_are_added_moved_and_removed_by_handle_among_thousands() {
    let mut world = lawn();
    let all = grown(&world);
    let mut centres: Vec<[f64; 2]> =
        (0..10_000).map(|i| [f64::from(i % 100) * 25.0 + 3.0, f64::from(i / 100) * 25.0 + 6.0]).collect();
    let mut ids: Vec<_> =
        centres.iter().map(|centre| world.add_exclusion(circle(*centre, 4.0), &[]).unwrap()).collect();
    centres[9999] = [40.0, 42.0];
    assert!(world.set_exclusion(ids[9999], circle(centres[9999], 4.0)));
    let gone = (ids.remove(101), centres.remove(101)).0;
    assert!(
        world.remove_exclusion(gone)
            && !world.remove_exclusion(gone)
            && !world.set_exclusion(gone, circle([0.0; 2], 9.0))
    );
    assert!(world.exclusions().map(|(id, ..)| id).eq(ids));
    assert_eq!(
        world.add_exclusion(circle([0.0; 2], 1.0), &["fern"]),
        Err(Error::UnknownVariety("fern".into()))
    );

    centres.retain(|[x, z]| x.max(*z) < 260.0);
    let kept = grown(&world);
    for (name, (at, _)) in &all {
        let room =
            centres.iter().map(|centre| at.xz().distance((*centre).into()) - 4.0).fold(f64::MAX, f64::min);
        assert!(if kept.contains_key(name) { room > 0.0 } else { room < 0.002 });
    }
}
