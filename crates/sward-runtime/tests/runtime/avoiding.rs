//! `avoid`, shared lattices and exclusions, against brute force.

use crate::worlds::*;
use glam::Vec3Swizzles;
use sward_runtime::*;

/// Checks each variety that avoids others against a loop over all of their plants.
#[track_caller]
fn assert_keeps_clear(mut world: World) {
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
        assert!(lost > 0, "{} loses nothing", variety.name);
    }
}

fn on_hills(
    side: i32,
    component_quads: u32,
    varieties: impl IntoIterator<Item = Variety>,
) -> Result<World, FloraError> {
    let grass = varieties.into_iter().fold(GrassType::new("all").with_layer("lush"), GrassType::with_variety);
    World::new(hills(Rect::new([0, 0], [side; 2]), component_quads), Flora::new(5).with_grass(grass))
}

/// Each variety avoids the one before it.
fn chain(length: usize, density: f64, radius: f64) -> impl Iterator<Item = Variety> {
    (0..length).map(move |i| {
        let variety = Variety::new(format!("link {i}")).with_density(density);
        if i == 0 { variety } else { variety.avoiding(format!("link {}", i - 1), radius) }
    })
}

#[test]
fn a_variety_loses_exactly_the_plants_near_those_that_it_avoids() {
    assert_keeps_clear(wood(14));
}

#[test]
fn sparse_rocks_keep_clear_of_dense_grass() {
    let rock = Variety::new("rock").with_density(0.05).avoiding("grass", 0.1);
    assert_keeps_clear(on_hills(50, 31, [Variety::new("grass").with_density(25.0), rock]).unwrap());
}

#[test]
fn a_wide_radius_finds_the_one_painted_patch_of_dense_grass() {
    let rock = Variety::new("rock").with_density(0.02).avoiding("grass", 70.0);
    let mut world = on_hills(150, 31, []).unwrap();
    let patch =
        GrassType::new("patch").with_layer("dirt").with_variety(Variety::new("grass").with_density(50.0));
    world.set_flora(meadow(rock).with_grass(patch)).unwrap();
    world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([100.0, 40.0], 2.0), 1.0)).unwrap();
    assert_keeps_clear(world);
}

#[test]
fn every_link_of_a_chain_keeps_clear_of_the_last_whether_few_plants_touch_or_all() {
    for radius in [0.6, 2.5] {
        assert_keeps_clear(on_hills(60, 14, chain(9, 0.2, radius)).unwrap());
    }
}

#[test]
fn the_end_of_a_chain_of_thousands_grows_on_a_small_stack() {
    let grow = || {
        let world = on_hills(7, 7, chain(5000, 1.0, 0.3)).unwrap();
        let settings = BakeSettings::default().with_varieties(["link 4998", "link 4999"]);
        grown_by(&world, settings)
    };
    let plants = std::thread::Builder::new().stack_size(256 << 10).spawn(grow).unwrap().join().unwrap();
    assert!(of(&plants, "link 4999").count() > 10);
    for (_, at) in of(&plants, "link 4999") {
        assert!(of(&plants, "link 4998").all(|(_, other)| other.xz().distance(at.xz()) > 0.3));
    }
}

fn grown_by(world: &World, mut settings: BakeSettings) -> Plants {
    settings.threads = 1;
    plants(&world.bake(&settings).unwrap().map(Result::unwrap).collect::<Vec<_>>())
}

#[test]
fn a_tree_can_avoid_45_dense_grasses_at_any_component_size() {
    let names = || (0..45).map(|i| format!("grass {i}"));
    let tree =
        names().fold(Variety::new("tree").with_density(0.01), |tree, grass| tree.avoiding(grass, 0.007));
    let trees = |component_quads| {
        let grasses = names().map(|name| Variety::new(name).with_density(100.0));
        let world = on_hills(126, component_quads, grasses.chain([tree.clone()])).unwrap();
        grown_by(&world, BakeSettings::default().with_varieties(["tree"])).into_keys().collect::<Vec<_>>()
    };
    let kept = trees(126);
    assert_eq!(kept, trees(510));
    // The mask keeps nine tenths of each variety, and a tree stands if no grass is in its circle.
    let expected = 126.0 * 126.0 * 0.009 * (-45.0 * 90.0 * std::f64::consts::PI * 0.0074f64.powi(2)).exp();
    assert!((kept.len() as f64 - expected).abs() < 25.0, "{} for {expected}", kept.len());
}

#[test]
fn the_radii_of_a_chain_add_up_against_the_limit() {
    // At 100 to the m², 20 million candidates make a square of 447 m.
    assert!(on_hills(7, 7, chain(3, 100.0, 111.0)).is_ok());
    let error = on_hills(7, 7, chain(3, 100.0, 112.0)).unwrap_err();
    assert_eq!((error.variety(), error.field()), (Some(2), "avoid"));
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
