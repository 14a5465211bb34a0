//! Felling, mowing, saved games and hand-placed plants.

use crate::streaming::started;
use crate::worlds::*;
use glam::Vec3Swizzles;
use proptest::prelude::*;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

#[test]
fn a_removed_plant_stays_gone_after_streaming_and_repainting() {
    let viewer = [[124.0, 20.0, 124.0]];
    let (mut runtime, mut host, _) = started(lawn(), &viewer);
    let mut expected = plants(host.live.values());
    let (world, snapshot) = (runtime.world_mut(), lawn().terrain().clone());
    let found = world.nearest(viewer[0], 50.0, &[]).unwrap().unwrap();
    assert_eq!(
        [world.remove_plant("tuft", found.id), world.remove_plant("tuft", found.id)],
        [Ok(true), Ok(false)]
    );
    expected.remove(&("tuft".to_owned(), found.id)).unwrap();

    // Mown while it is bare, so only the places can be remembered, and not the plants.
    world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([120.0, 120.0], 40.0), 1.0)).unwrap();
    world.mow(&circle([110.0, 124.0], 5.0), &[]).unwrap();
    expected.retain(|_, (at, _)| at.xz().distance([110.0, 124.0].into()) > 5.0);
    host.follow(runtime.flush(&[]));
    runtime.world_mut().edit_terrain(|terrain| terrain.restore(&snapshot)).unwrap();
    host.follow(runtime.flush(&viewer));
    assert!(plants(host.live.values()) == expected);
}

fn felled_wood() -> World {
    let mut world = wood(31);
    for variety in ["oak", "rock"] {
        let found = world.nearest([0.0, 20.0, -15.0], 99.0, &[variety]).unwrap().unwrap();
        assert!(world.remove_plant(variety, found.id).unwrap());
    }
    world
}

/// The file must open, and remove the same plants, in every release.
#[test]
fn version_1_removals_load_into_a_fresh_world() {
    let (felled, mut fresh) = (felled_wood(), wood(63));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runtime/version-1.removals");
    let stored = Removals::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(Removals::from_bytes(&felled.removals().to_bytes()).unwrap(), stored);
    assert_eq!(stored.len(), fresh.removals().len() + 2);
    assert!(fresh.set_removals(stored).is_empty() && grown(&fresh).keys().eq(grown(&felled).keys()));
}

#[test]
fn removals_from_another_lattice_are_reported_kept_and_idle() {
    let mut saved = lawn();
    saved.mow(&circle([50.0, 50.0], 10.0), &[]).unwrap();
    let changes: [fn(&mut Flora); 3] = [
        |f| f.seed = 8,
        |f| f.grass[0].varieties[0].placement.density = 1.5,
        |f| f.grass[0].varieties[0].name = "reed".into(),
    ];
    let messages = changes.map(|change| {
        let (mut world, mut flora) = (lawn(), lawn().flora().clone());
        change(&mut flora);
        world.set_flora(flora).unwrap();
        let untouched = grown(&world);
        let stale = world.set_removals(saved.removals().clone());
        assert!(
            stale.len() == 1
                && grown(&world) == untouched
                && world.removals().to_bytes() == saved.removals().to_bytes()
        );
        world.set_flora(saved.flora().clone()).unwrap();
        assert!(world.stale_removals().is_empty() && grown(&world) == grown(&saved));
        stale[0].to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn foreign_newer_and_cut_bytes_are_told_apart() {
    let mut bytes = felled_wood().removals().to_bytes();
    assert!((8..bytes.len()).all(|len| Removals::from_bytes(&bytes[..len]) == Err(RemovalsError::Damaged)));
    assert_eq!(Removals::from_bytes(b"seed = 7\n"), Err(RemovalsError::NotRemovals));
    bytes[8] = 3;
    assert_eq!(Removals::from_bytes(&bytes), Err(RemovalsError::Newer(3)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn altered_bytes_are_refused_and_with_a_mended_checksum_do_no_harm(at in 12..120usize, flip in 1..=255u8) {
        let mut bytes = include_bytes!("version-1.removals").to_vec();
        bytes[at] ^= flip;
        prop_assert_eq!(Removals::from_bytes(&bytes), Err(RemovalsError::Damaged));
        let end = bytes.len() - 4;
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(removals) = Removals::from_bytes(&bytes) {
            let mut world = World::new(hills(Rect::new([0, 0], [9, 9]), 7), wood_flora(1.0)).unwrap();
            world.set_removals(removals);
            prop_assert!(!grown(&world).is_empty());
        }
    }
}

#[test]
fn hand_placed_plants_follow_a_sculpt_unless_pinned() {
    let (mut runtime, mut host, _) = started(wood(31), &[[10.0; 3]]);
    let plants_to_place = [Plant::new([12.0, 12.0]), Plant::pinned([13.0, 21.0, 12.0])];
    assert_eq!(plants_to_place.map(|plant| plant.is_pinned()), [false, true]);
    let ids = runtime
        .world_mut()
        .edit_foliage(|foliage, _| plants_to_place.map(|plant| foliage.place("rock", plant).unwrap()));
    host.follow(runtime.flush(&[[10.0; 3]]));
    runtime.world_mut().edit_terrain(|terrain| terrain.sculpt(&Brush::new([12.0, 12.0], 6.0), 5.0)).unwrap();
    host.follow(runtime.flush(&[[10.0; 3]]));
    let live = plants(host.live.values());
    let [loose, pinned] = ids.map(|id| live[&("rock".to_owned(), u64::from(id))].0.y);
    assert!((loose - runtime.world().terrain().height_at(12.0, 12.0).unwrap()).abs() < 1e-4 && loose > 25.0);
    assert!((pinned - 21.0).abs() < 1e-4);
}
