//! Removals as sets, and the deltas between them.

use crate::host::*;
use crate::worlds::*;
use glam::Vec3Swizzles;
use std::collections::BTreeSet;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

fn ids(removals: &Removals) -> BTreeSet<(String, u64)> {
    removals.iter().map(|(lattice, id)| (lattice.to_owned(), id)).collect()
}

fn mown(center: [f64; 2]) -> World {
    let mut world = wood(31);
    world.set_removals(Removals::default());
    world.mow(&circle(center, 14.0), &[]).unwrap();
    let rock = world.nearest([center[0], 20.0, center[1]], 99.0, &["rock"]).unwrap().unwrap();
    world.remove_plant("rock", rock.id).unwrap();
    world
}

#[test]
fn removals_are_listed_compared_and_merged_as_sets_are() {
    let [a, b] = [[0.0, 0.0], [-9.0, -12.0]].map(|center| mown(center).removals().clone());
    assert_eq!(ids(&a).len(), a.len());
    assert_eq!(ids(&a.difference(&b)), &ids(&a) - &ids(&b));
    assert_eq!(a.difference(&a), Removals::default());
    let mut both = a.clone();
    both.merge(&b);
    assert_eq!(ids(&both), &ids(&a) | &ids(&b));
    assert_eq!(Delta::between(&a, &b).len(), (&ids(&a) ^ &ids(&b)).len());
}

#[test]
fn regions_share_out_the_removals_by_where_their_plants_stood() {
    let mut world = mown([0.0, 0.0]);
    let (removals, delta) = (world.removals().clone(), world.take_delta());
    let whole = {
        let mut world = world.clone();
        world.set_removals(Removals::default());
        grown(&world)
    };
    let mut parts = Removals::default();
    let mut count = 0;
    for region in [Region::new([-99.0, -99.0], [3.3, 99.0]), Region::new([3.3, -99.0], [f64::INFINITY, 99.0])]
    {
        let part = world.removals_in(region).unwrap();
        assert_eq!(world.delta_in(&delta, region), Ok(Delta::between(&Removals::default(), &part)));
        let mut client = world.clone();
        client.set_removals(part.clone());
        for ((variety, id), (at, _)) in whole.iter().filter(|(_, (at, _))| at.xz().length() < 30.0) {
            let expected = region.contains([at.x, at.z]) && world.is_removed(variety, *id).unwrap();
            assert_eq!(client.is_removed(variety, *id), Ok(expected));
        }
        count += part.len();
        parts.merge(&part);
    }
    assert_eq!((count, &parts), (removals.len(), &removals));
    assert!(matches!(world.removals_in(Region::new([1.0; 2], [0.0; 2])), Err(Error::Invalid { .. })));
}

#[test]
fn a_mown_field_grows_back_where_it_is_restored() {
    let mut world = lawn();
    let mut expected = grown(&world);
    world.mow(&circle([50.0, 50.0], 20.0), &[]).unwrap();
    world.restore_plants(&circle([60.0, 50.0], 15.0), &[]).unwrap();
    let within = |at: glam::DVec3, x: f64, radius: f64| at.xz().distance([x, 50.0].into()) <= radius;
    expected.retain(|_, (at, _)| !within(*at, 50.0, 20.0) || within(*at, 60.0, 15.0));
    assert!(grown(&world) == expected);
    world.restore_plants(&circle([50.0, 50.0], 20.0), &[]).unwrap();
    assert!(world.removals().is_empty());
}

#[test]
fn one_felled_tree_takes_at_most_30_bytes_whatever_its_name_and_place() {
    let name = "a tree whose name is longer than the whole of a delta may ever be allowed to be";
    let mut world = endless(Variety::new(name).with_density(60.0)).unwrap();
    let tree = world.nearest([-2.6e8, -256.0, 2.6e8], 9.0, &[]).unwrap().unwrap();
    world.remove_plant(name, tree.id).unwrap();
    let delta = world.take_delta();
    assert_eq!(delta.len(), 1);
    assert!(delta.to_bytes().len() <= 30, "{}", delta.to_bytes().len());
    assert!(world.take_delta().is_empty());
}

#[test]
fn a_client_follows_every_kind_of_change_and_a_repeated_delta_rebuilds_nothing() {
    let (mut server, viewer) = (wood(31), [[0.0, 20.0, 0.0]]);
    let (mut client, mut host) = (Runtime::new(wood(31), unhurried(Threads::None)).unwrap(), Host::default());
    let mut latecomer = wood(31);
    let mut missed = Delta::default();
    let changes: [fn(&mut World); 5] = [
        |world| world.mow(&circle([0.0, 0.0], 14.0), &[]).unwrap(),
        |world| world.restore_plants(&circle([5.0, 0.0], 4.0), &["tuft", "oak"]).unwrap(),
        |world| assert!(world.remove_plant("rock", 3).unwrap()),
        |world| _ = world.set_removals(mown([-9.0, -12.0]).removals().clone()),
        |world| {
            world.mow(&circle([9.0, 9.0], 6.0), &[]).unwrap();
            world.restore_plants(&circle([0.0, 0.0], 12.0), &[]).unwrap();
        },
    ];
    for change in changes {
        change(&mut server);
        let delta = Delta::from_bytes(&server.take_delta().to_bytes()).unwrap();
        missed.merge(&delta);
        client.world_mut().apply_delta(&delta).unwrap();
        host.follow(client.flush(&viewer));
        assert_eq!(client.world().removals(), server.removals());
        host.assert_matches(&server, &viewer);
        let builds = client.counters().builds;
        client.world_mut().apply_delta(&delta).unwrap();
        host.follow(client.flush(&viewer));
        assert_eq!(client.world().removals(), server.removals());
        assert_eq!(client.counters().builds, builds);
    }
    latecomer.apply_delta(&missed).unwrap();
    assert_eq!(latecomer.removals(), server.removals());
}

#[test]
fn a_delta_for_another_flora_is_refused_and_changes_nothing() {
    let mut client = wood(31);
    client.set_removals(Removals::default());
    change_variety(&mut client, "shrub", |shrub| shrub.placement.density = 0.2);
    assert_eq!(client.apply_delta(&mown([0.0, 0.0]).take_delta()), Err(Error::OtherFlora));
    assert!(client.removals().is_empty());
}

const VERSION_1: &[u8] = include_bytes!("version-1.delta");

/// The file must open, and change the same plants, in every release. It has a block of each form.
#[test]
fn a_version_1_delta_applies() {
    let mut server = wood(31);
    server.take_delta();
    server.mow(&circle([-20.0, -15.0], 13.0), &[]).unwrap();
    server.restore_plants(&circle([31.0, 31.0], 2.0), &[]).unwrap();
    server.remove_plant("rock", 3).unwrap();
    let mut client = wood(63);
    client.apply_delta(&Delta::from_bytes(VERSION_1).unwrap()).unwrap();
    assert_eq!(client.removals(), server.removals());
}

fn with_checksum(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

#[test]
fn a_delta_is_written_as_the_manual_says() {
    let mut world =
        World::new(lawn().terrain().clone(), Flora::new(0).with_foliage(Variety::new("rock"))).unwrap();
    (0..20).for_each(|_| _ = world.edit_foliage(|foliage, _| foliage.place("rock", Plant::new([1.0; 2]))));
    world.remove_plant("rock", 18).unwrap();
    // FNV-1a of 24 zero bytes and "rock", from Python.
    let lattice = 0x94af_e309_522e_e234_u64.to_le_bytes();
    assert_eq!(
        world.take_delta().to_bytes(),
        with_checksum(&[&b"SWDL\x01"[..], &lattice, &[1, 1, 0, 1, 2, 0]].concat())
    );
}

#[test]
fn foreign_newer_cut_and_altered_deltas_are_told_apart() {
    assert_eq!(Delta::from_bytes(&wood(31).removals().to_bytes()), Err(DeltaError::NotDelta));
    assert_eq!(Delta::from_bytes(&with_checksum(b"SWDL\x02")), Err(DeltaError::Newer(2)));
    let mut world = World::new(hills(Rect::new([0, 0], [9, 9]), 7), wood_flora(3.0)).unwrap();
    for at in 4..VERSION_1.len() {
        assert_eq!(Delta::from_bytes(&VERSION_1[..at]), Err(DeltaError::Damaged));
        for flip in [1, 0x80, 0xff] {
            let mut bytes = VERSION_1.to_vec();
            bytes[at] ^= flip;
            assert_eq!(Delta::from_bytes(&bytes), Err(DeltaError::Damaged));
            // With a mended checksum it may be another delta, but must do no harm.
            if let Ok(delta) = Delta::from_bytes(&with_checksum(&bytes[..bytes.len() - 4])) {
                assert!(matches!(world.apply_delta(&delta), Ok(()) | Err(Error::OtherFlora)));
            }
        }
    }
}

#[test]
fn a_shape_too_large_to_mow_still_restores_what_lies_in_it() {
    let mut world = lawn();
    world.mow(&circle([30.0, 30.0], 3.0), &[]).unwrap();
    let outside = world.nearest([200.0, 20.0, 200.0], 20.0, &[]).unwrap().unwrap().id;
    world.remove_plant("tuft", outside).unwrap();
    world.restore_plants(&circle([-99_900.0, 30.0], 100_000.0), &[]).unwrap();
    assert!(world.removed_plants().eq([("tuft", outside)]));
}
