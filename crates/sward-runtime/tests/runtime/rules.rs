//! Mask expressions, paths, rows and companions in a whole world.

use crate::host::*;
use crate::worlds::*;
use glam::{DVec2, Vec3Swizzles};
use std::collections::BTreeSet;
use sward_runtime::*;

fn places(plants: &Plants, variety: &str) -> Vec<DVec2> {
    of(plants, variety).map(|(_, at)| at.xz()).collect()
}

fn gap(point: DVec2, others: &[DVec2]) -> f64 {
    others.iter().map(|other| other.distance(point)).fold(f64::INFINITY, f64::min)
}

/// The plants that one has and the other lacks, or has otherwise.
fn differences(a: &Plants, b: &Plants) -> Vec<(String, DVec2)> {
    let only_in = |a: &Plants, b: &Plants| {
        let own = a.iter().filter(|(name, plant)| b.get(name) != Some(plant));
        own.map(|((variety, _), (at, _))| (variety.clone(), at.xz())).collect::<Vec<_>>()
    };
    [only_in(a, b), only_in(b, a)].concat()
}

#[test]
fn companions_grow_just_where_a_plant_of_theirs_is_near_and_thin_over_the_fade() {
    let world = ruled_wood(31);
    let all = grown(&world);
    for variety in world.flora().varieties().filter(|variety| !variety.near.is_empty()) {
        let mut anywhere = world.clone();
        change_variety(&mut anywhere, &variety.name, |variety| variety.near.clear());
        let company: Vec<_> = variety.near.iter().map(|near| (near, places(&all, &near.variety))).collect();
        let kept: BTreeSet<u64> = of(&all, &variety.name).map(|(id, _)| id).collect();
        let (mut surplus, mut variance, mut met) = (0.0, 0.0, 0);
        for (id, at) in of(&grown(&anywhere), &variety.name) {
            let chance = |slack: f64| {
                let chances = company
                    .iter()
                    .map(|(near, others)| (near.radius + slack - gap(at.xz(), others)) / near.fade);
                chances.fold(0.0, f64::max).min(1.0)
            };
            let is_kept = kept.contains(&id);
            assert!(
                if is_kept { chance(0.001) > 0.0 } else { chance(-0.001) < 1.0 },
                "{} at {at}",
                variety.name
            );
            surplus += f64::from(is_kept) - chance(0.0);
            variance += chance(0.0) * (1.0 - chance(0.0));
            met += usize::from(is_kept);
        }
        assert!(
            met == kept.len() && met > 50 && surplus.abs() <= 4.0 * variance.sqrt() + 2.0,
            "{}",
            variety.name
        );
    }
}

#[test]
fn threads_simd_levels_and_back_ends_change_no_byte() {
    let all_bytes = |batches: Vec<Batch>| batches.iter().flat_map(bytes).collect::<Vec<u8>>();
    let expected = all_bytes(bake(&ruled_wood(31)));
    for (simd, threads) in Simd::available().into_iter().zip([4, 1, 2].into_iter().cycle()) {
        assert!(
            all_bytes(bake_with(&ruled_wood(31), |s| (s.simd, s.threads) = (simd, threads))) == expected,
            "{simd:?}"
        );
    }
    #[cfg(feature = "gpu")]
    assert!(all_bytes(bake_with(&ruled_wood(31), |settings| settings.gpu = gpu())) == expected);
}

#[test]
fn the_component_size_moves_no_plant() {
    let world = ruled_wood(126);
    let expected = grown(&world);
    for variety in world.flora().varieties() {
        assert!(of(&expected, &variety.name).count() > 20, "{} hardly grows", variety.name);
    }
    crate::baking::assert_same_at_other_sizes(&expected, ruled_wood);
}

#[test]
fn others_keep_clear_of_rows_and_of_plants_on_a_path() {
    let world = ruled_wood(14);
    let mut careless = world.clone();
    change_variety(&mut careless, "reed", |reed| reed.avoid.clear());
    let (all, unhindered) = (grown(&world), grown(&careless));
    let (posts, vines) = (places(&all, "post"), places(&all, "vine"));
    for (id, at) in of(&unhindered, "reed") {
        let room = (gap(at.xz(), &posts) - 1.0).min(gap(at.xz(), &vines) - 0.5);
        assert!(room.abs() < 0.003 || all.contains_key(&("reed".into(), id)) == (room > 0.0), "{at}");
    }
    assert!(of(&all, "reed").count() < of(&unhindered, "reed").count() * 19 / 20);
}

#[test]
fn a_sculpt_changes_plants_only_within_the_reach_of_their_masks() {
    let flora = meadow(Variety::new("tuft")).with_grass(
        GrassType::new("hollows")
            .with_mask("ramp(relief(12), 0.3, -0.3)")
            .with_variety(Variety::new("sedge")),
    );
    let mut world = World::new(hills(Rect::new([0, 0], [90, 90]), 7), flora).unwrap();
    let before = grown(&world);
    world
        .edit_terrain(|terrain| terrain.write_heights(Rect::new([40, 40], [43, 43]), &[60_000; 16]))
        .unwrap();
    let reach = |(_, at): &(String, DVec2)| (*at - 41.5).abs().max_element() - 1.5;
    let farthest = differences(&before, &grown(&world)).iter().map(reach).fold(0.0, f64::max);
    assert!((12.0..13.0).contains(&farthest), "{farthest}");
}

#[test]
fn moving_a_point_of_a_path_rebuilds_its_masks_and_exclusions_only_around_its_segments() {
    let mut road = Path::new((0..13).map(|i| [f64::from(i) * 20.0, 120.0]).collect::<Vec<_>>()).curved();
    let verge = GrassType::new("verge").with_mask("ramp(distance(road, 9), 9, 5)");
    let flora = meadow(Variety::new("tuft").with_density(0.3).with_cull(500.0, 500.0))
        .with_grass(verge.with_variety(Variety::new("poppy").with_cull(500.0, 500.0)))
        .with_path("road", road.clone());
    let mut world = World::new(hills(Rect::new([0, 0], [248, 248]), 31), flora).unwrap();
    world.add_exclusion(Exclusion::along("road", &road, 6.0, 0.0).unwrap(), &[]).unwrap();
    let (mut runtime, mut host, viewers) =
        (Runtime::new(world, unhurried(Threads::None)).unwrap(), Host::default(), [[0.0; 3]]);
    host.follow(runtime.flush(&viewers));
    let before = grown(runtime.world());

    road.points[6] = [120.0, 140.0];
    runtime.world_mut().set_path("road", road).unwrap();
    let bend = Region::new([70.0, 105.0], [170.0, 150.0]);
    for event in host.follow(runtime.flush(&viewers)) {
        let (Event::Added(batch) | Event::Replaced(batch)) = event else { continue };
        let Region { min, max } = batch.region();
        assert!((0..2).all(|k| min[k] < bend.max[k] && max[k] > bend.min[k]), "{batch:?} was built again");
    }
    host.assert_matches(runtime.world(), &viewers);
    let after = grown(runtime.world());
    assert!(differences(&before, &after).iter().all(|(_, at)| bend.contains((*at).into())));
    assert!(gap(DVec2::new(120.0, 140.0), &places(&after, "poppy")) > 3.0);
    assert!(gap(DVec2::new(120.0, 120.0), &places(&after, "tuft")) < 3.0);
}

#[test]
fn a_named_mask_that_ten_grass_types_use_is_worked_out_once() {
    let grass = |i: i32| {
        let variety = Variety::new(format!("plant {i}")).with_density([0.01, 5.0][i as usize % 2]);
        GrassType::new(format!("type {i}"))
            .with_mask(format!("shelter * ramp(height, {i}, 40)"))
            .with_variety(variety)
    };
    let flora = (0..10)
        .map(grass)
        .fold(Flora::new(1), Flora::with_grass)
        .with_mask("shelter", "blur(lush * noise(20), 8)");
    let world = World::new(hills(Rect::new([0, 0], [126, 63]), 63), flora).unwrap();
    bake_with(&world, |settings| settings.threads = 2);
    assert_eq!(world.surroundings().named_masks_worked_out(), 2);
}

#[test]
fn it_is_worked_out_once_for_each_component_where_tiles_and_margins_differ() {
    let grass = |i: i32| {
        let variety = Variety::new(format!("plant {i}")).with_density(if i == 9 { 80.0 } else { 0.1 });
        GrassType::new(format!("type {i}"))
            .with_mask(format!("blur(shelter, {}) * ramp(height, 10, 40)", i * 7 % 9))
            .with_variety(variety)
    };
    let flora = (0..10).map(grass).fold(Flora::new(1), Flora::with_grass).with_mask("shelter", "slope / 9");
    let world = World::new(hills(Rect::new([-63, -63], [63, 63]), 63), flora).unwrap();
    bake(&world);
    assert_eq!(world.surroundings().named_masks_worked_out(), 4);
}

#[test]
fn the_estimate_counts_a_path_and_allows_for_companions() {
    let world = ruled_wood(31);
    let all = grown(&world);
    for (variety, estimate) in world.flora().varieties().zip(world.estimate(None).unwrap()) {
        let count = of(&all, &variety.name).count() as f64;
        match variety.name.as_str() {
            "post" => assert_eq!(estimate, count),
            "vine" | "mushroom" => assert!((estimate / count - 1.0).abs() < 0.2, "{estimate} for {count}"),
            _ => {}
        }
    }
}

#[test]
fn the_estimate_counts_the_plants_on_the_edges_of_a_paths_box() {
    let hedge = Variety::new("hedge").with_placement(PlacementSettings::on_path("plot", 1.0));
    let plot = Path::new([[3.0, 3.0], [13.0, 3.0], [13.0, 8.0], [3.0, 8.0]]).closed();
    let flora = Flora::new(1).with_path("plot", plot).with_grass(GrassType::new("all").with_variety(hedge));
    assert_eq!(
        World::new(hills(Rect::new([0, 0], [20, 20]), 7), flora).unwrap().estimate(None).unwrap(),
        [30.0]
    );
}

#[test]
fn the_longest_lines_fit_one_batch_with_an_id_for_each_plant() {
    let mut placement = PlacementSettings::on_path("maze", 0.01);
    placement.offset = vec![0.0, 0.25];
    // 655.35 m, to and fro.
    let turns = (0..=30).map(|turn| [4.0 + f64::from(turn % 2) * 21.845, 9.0]);
    let flora = Flora::new(1)
        .with_path("maze", Path::new(turns.collect::<Vec<_>>()))
        .with_grass(GrassType::new("all").with_variety(Variety::new("pebble").with_placement(placement)));
    let [batch] = &bake(&World::new(hills(Rect::new([0, 0], [31, 31]), 31), flora).unwrap())[..] else {
        panic!()
    };
    let ids: BTreeSet<u64> = batch.instances().iter().map(|instance| batch.plant_id(instance)).collect();
    assert!(ids.into_iter().eq((0..2).flat_map(|line| (0..65_536).map(move |number| line << 32 | number))));
    batch.tree().validate_instances(batch.instances().iter().map(|instance| [instance.position; 2])).unwrap();
}

fn felled() -> World {
    let mut world = ruled_wood(31);
    world.set_removals(Removals::default());
    world.remove_plant("post", 1 << 32 | 40).unwrap();
    world.mow(&circle([40.0, -20.0], 4.0), &["vine"]).unwrap();
    world
}

#[test]
fn plants_in_rows_and_on_paths_are_found_and_felled_by_id() {
    let mut world = ruled_wood(31);
    let before = grown(&world);
    for variety in ["post", "vine"] {
        let (id, at) = of(&before, variety).nth(11).unwrap();
        assert_eq!(world.plant(variety, id).unwrap().unwrap().position, at.to_array());
        assert!(world.remove_plant(variety, id).unwrap() && world.plant(variety, id).unwrap().is_none());
        assert_eq!(of(&grown(&world), variety).count() + 1, of(&before, variety).count());
    }
    assert!(!world.remove_plant("post", 60_000).unwrap() && !world.remove_plant("post", 2 << 32).unwrap());
}

#[test]
fn their_removals_are_version_2_and_the_others_stay_version_1() {
    let stored = include_bytes!("version-2.removals");
    assert_eq!(felled().removals().to_bytes(), stored);
    assert_eq!((stored[8], &Removals::from_bytes(stored).unwrap()), (2, felled().removals()));
    assert_eq!(ruled_wood(31).removals().to_bytes()[8], 1);
}

#[test]
fn turning_the_rows_makes_their_removals_stale() {
    let mut world = felled();
    change_variety(&mut world, "vine", |vine| vine.placement.angle = 31.0);
    let stale = world.stale_removals();
    assert!(
        stale.len() == 1
            && stale[0].to_string().contains("spacing [1, 2.5] and angle 30, but it is now rows")
    );
}

#[test]
fn a_rule_that_cannot_be_followed_names_its_field() {
    type Edit = fn(&mut Flora);
    let cases: [(Edit, &str, &str); 6] = [
        (
            |f| f.variety_mut("oak").unwrap().near.push(Near::new("mushroom", 1.0, 0.0)),
            "near",
            "\"oak\" grows near \"mushroom\"",
        ),
        (|f| f.variety_mut("oak").unwrap().near.push(Near::new("elm", 1.0, 0.0)), "near", "no such variety"),
        (|f| f.variety_mut("rock").unwrap().near.push(Near::new("oak", 1.0, 0.0)), "near", "hand-placed"),
        (|f| f.variety_mut("post").unwrap().placement.along = "lane".into(), "along", "no such path"),
        (|f| f.paths.get_mut("road").unwrap().points.truncate(1), "paths", "at least 2"),
        (|f| drop(f.masks.insert("bank".into(), "slop".into())), "masks", "the nearest is `slope`"),
    ];
    for (change, field, words) in cases {
        let mut flora = ruled_flora(1.0);
        change(&mut flora);
        let error = flora.check(hills(Rect::new([0, 0], [9, 9]), 7).layout()).unwrap_err();
        assert!(error.field() == field && error.to_string().contains(words), "{error}");
    }
}
