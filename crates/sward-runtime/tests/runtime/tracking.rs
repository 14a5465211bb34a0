//! The plants near players.

use crate::brute_force::*;
use crate::worlds::*;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

/// A host that knows only what the events tell it.
pub struct Physics {
    pub tracker: Tracker,
    plants: BTreeMap<Name, TrackedPlant>,
}

fn name_of(plant: &TrackedPlant) -> Name {
    (plant.variety.to_string(), plant.id)
}

impl Physics {
    pub fn new(settings: TrackerSettings) -> Self {
        Self { tracker: Tracker::new(settings).unwrap(), plants: BTreeMap::new() }
    }

    pub fn update(&mut self, world: &World<impl TerrainSource>, points: &[[f64; 3]]) -> Vec<TrackerEvent> {
        let events = self.tracker.update(world, points).unwrap().to_vec();
        self.follow(events)
    }

    pub fn flush(&mut self, world: &World<impl TerrainSource>, points: &[[f64; 3]]) -> Vec<TrackerEvent> {
        let events = self.tracker.flush(world, points).unwrap().to_vec();
        self.follow(events)
    }

    /// Fails on an event that does not fit those before it.
    fn follow(&mut self, events: Vec<TrackerEvent>) -> Vec<TrackerEvent> {
        for event in &events {
            match event {
                TrackerEvent::Entered(plant) => {
                    assert_eq!(self.plants.insert(name_of(plant), plant.clone()), None)
                }
                TrackerEvent::Changed(plant) => {
                    assert_ne!(self.plants.insert(name_of(plant), plant.clone()).unwrap(), *plant)
                }
                TrackerEvent::Left(plant) => {
                    assert_eq!(self.plants.remove(&name_of(plant)).as_ref(), Some(plant))
                }
            }
        }
        assert_eq!(self.tracker.plants().count(), self.plants.len());
        events
    }

    /// It holds every plant with a collider within the radius, none beyond the hysteresis, and each as it is now.
    #[track_caller]
    pub fn assert_matches(&self, truth: &Truth, points: &[[f64; 3]]) {
        let TrackerSettings { radius, hysteresis, .. } = *self.tracker.settings();
        let mut unmatched = self.plants.len();
        for plant in truth.0.iter().filter(|plant| plant.variety.collider.is_some()) {
            let Some(held) = self.plants.get(&plant.name) else {
                assert!(distance(plant, points) > radius, "{:?} is missing", plant.name);
                continue;
            };
            unmatched -= 1;
            assert!(distance(plant, points) <= radius + hysteresis, "{:?} should have left", plant.name);
            assert_eq!(held.position, plant.position.to_array());
            assert_eq!((held.rotation, held.scale), (plant.instance.quaternion(), plant.instance.scales()));
            assert_eq!(held.collider, plant.variety.collider.map(|collider| collider.scaled(held.scale)));
            assert_eq!(held.cover, plant.variety.cover);
        }
        assert_eq!(unmatched, 0, "some plants are gone");
    }
}

fn distance(plant: &TruePlant, points: &[[f64; 3]]) -> f64 {
    points.iter().map(|point| plant.position.distance((*point).into())).fold(f64::INFINITY, f64::min)
}

fn unlimited(radius: f64) -> TrackerSettings {
    let mut settings = TrackerSettings::with_radius(radius);
    settings.update_time = Duration::MAX;
    settings
}

const PLAYER: [[f64; 3]; 1] = [[0.0, 20.0, -15.0]];

#[test]
fn a_plant_enters_at_the_radius_and_leaves_at_the_hysteresis() {
    let world = solid_wood(31);
    let mut truth = Truth::of(&world);
    truth.0.retain(|plant| plant.variety.collider.is_some());
    let mut physics = Physics::new(unlimited(14.0));
    let mut expected = BTreeSet::new();
    let mut events = 0;
    for step in 0..600 {
        let walker = |player: i32| {
            // Each is teleported now and then.
            let time = f64::from(step + (step + 40 * player) / 170 * 90) * 0.004 * f64::from(player + 1);
            [10.0 + 45.0 * time.sin(), 20.0 + 6.0 * (time * 3.0).sin(), 10.0 + 40.0 * (time * 0.7).cos()]
        };
        let mut points: Vec<[f64; 3]> = (0..[3, 4, 1, 0, 5, 2][step as usize / 100]).map(walker).collect();
        if step % 50 > 45 {
            points.reverse();
        }
        events += physics.update(&world, &points).len();
        let stays = |plant: &&TruePlant| {
            distance(plant, &points) <= if expected.contains(&plant.name) { 18.0 } else { 14.0 }
        };
        expected = truth.0.iter().filter(stays).map(|plant| plant.name.clone()).collect();
        assert!(physics.tracker.is_complete());
        assert!(physics.plants.keys().eq(&expected), "step {step}");
    }
    assert!(events > 1000);
}

#[test]
fn a_new_collider_or_cover_is_a_change_and_regrows_nothing() {
    let (mut world, mut physics) = (solid_wood(31), Physics::new(unlimited(20.0)));
    physics.update(&world, &PLAYER);
    let oaks = physics.plants.keys().filter(|(variety, _)| variety == "oak").count();
    let grown = world.query_counters().plots_grown;
    let changes: [fn(&mut Variety); 2] = [
        |oak| oak.collider = Some(Collider::Sphere { radius: 1.0, center: [0.0; 3] }),
        |oak| oak.cover = 0.7,
    ];
    for change in changes {
        change_variety(&mut world, "oak", change);
        let events = physics.update(&world, &PLAYER);
        assert!(oaks > 5 && events.len() == oaks);
        assert!(events.iter().all(|event| matches!(event, TrackerEvent::Changed(_))));
        physics.assert_matches(&Truth::of(&world), &PLAYER);
    }
    assert_eq!(world.query_counters().plots_grown, grown);
}

#[test]
fn a_plant_that_is_moved_to_another_plot_changes_and_does_not_leave() {
    let flora = Flora::new(0).with_foliage(Variety::new("rock"));
    let mut world = World::new(lawn().terrain().clone(), flora).unwrap();
    let id = world.edit_foliage(|foliage, _| foliage.place("rock", Plant::new([25.0, 9.0]))).unwrap();
    let mut settings = unlimited(20.0);
    settings.varieties = vec!["rock".into()];
    let (mut physics, player) = (Physics::new(settings), [[31.0, 20.0, 9.0]]);
    assert!(
        matches!(&physics.update(&world, &player)[..], [TrackerEvent::Entered(rock)] if rock.collider.is_none())
    );
    for x in [40.0, 20.0] {
        world.edit_foliage(|foliage, _| foliage.move_to(id, [x, 9.0])).unwrap();
        assert!(
            matches!(&physics.update(&world, &player)[..], [TrackerEvent::Changed(rock)] if rock.position[0] == x)
        );
    }
}

#[test]
fn under_a_budget_the_nearest_enter_first_and_none_is_missed() {
    let world = solid_wood(31);
    let truth = Truth::of(&world);
    for update_time in [Duration::MAX, Duration::ZERO] {
        let mut settings = TrackerSettings::with_radius(25.0);
        settings.update_time = update_time;
        settings.entries_per_update = 7;
        let mut physics = Physics::new(settings);
        for points in [PLAYER, [[50.0, 20.0, 45.0]]] {
            let mut distances = Vec::new();
            let updates = (1..200).find(|_| {
                let before = distances.len();
                for event in physics.update(&world, &points) {
                    let TrackerEvent::Entered(plant) = event else { continue };
                    distances.push(glam::DVec3::from(plant.position).distance(points[0].into()));
                }
                assert!(distances.len() - before <= 7);
                physics.tracker.is_complete()
            });
            assert!(updates > Some(5));
            assert!(update_time == Duration::ZERO || distances.is_sorted());
            physics.assert_matches(&truth, &points);
        }
    }
}

#[test]
fn ground_that_is_loading_holds_up_no_other_and_is_told_when_it_comes() {
    let plain = World::new(hills(Rect::new([0, 0], [186, 62]), 31), solid(wood_flora(1.0))).unwrap();
    let world = World::new(Streamed::new(plain.terrain().clone()), plain.flora().clone()).unwrap();
    world.terrain().loading.borrow_mut().insert([0, 0]);
    let mut settings = TrackerSettings::with_radius(15.0);
    settings.update_time = Duration::ZERO;
    let (mut physics, truth) = (Physics::new(settings), Truth::of(&plain));
    let players = [[20.0, 20.0, 30.0], [160.0, 20.0, 30.0]];
    (0..100).for_each(|_| _ = physics.update(&world, &players));
    assert!(!physics.tracker.is_complete());
    physics.assert_matches(&truth, &players[1..]);
    world.terrain().loading.borrow_mut().clear();
    physics.flush(&world, &players);
    physics.assert_matches(&truth, &players);
}

#[test]
fn a_tracker_that_has_missed_thousands_of_edits_catches_up() {
    let (mut world, mut physics) = (solid_wood(31), Physics::new(unlimited(20.0)));
    physics.update(&world, &PLAYER);
    world.mow(&circle([0.0, -15.0], 9.0), &[]).unwrap();
    (0..5000).for_each(|_| world.invalidate(&Change::of_heights(Rect::new([70, 60], [71, 61]))));
    assert!(!physics.update(&world, &PLAYER).is_empty());
    physics.assert_matches(&Truth::of(&world), &PLAYER);
}

#[test]
fn new_settings_apply_at_the_next_update_and_bad_ones_lose_nothing() {
    let (world, mut physics) = (solid_wood(31), Physics::new(unlimited(5.0)));
    let truth = Truth::of(&world);
    physics.update(&world, &PLAYER);
    assert!(matches!(Tracker::new(unlimited(f64::NAN)), Err(Error::Invalid { field: "radius", .. })));
    assert!(matches!(
        physics.tracker.update(&world, &[[f64::NAN; 3]]),
        Err(Error::Invalid { field: "point", .. })
    ));
    let mut unknown = unlimited(5.0);
    unknown.varieties = vec!["elm".into()];
    for (settings, error) in [
        (unknown, Error::UnknownVariety("elm".into())),
        (unlimited(1e5), Error::TooLarge("the tracker's radius")),
    ] {
        physics.tracker.set_settings(settings).unwrap();
        assert_eq!(physics.tracker.update(&world, &PLAYER), Err(error));
    }
    for radius in [50.0, 8.0] {
        physics.tracker.set_settings(unlimited(radius)).unwrap();
        physics.update(&world, &PLAYER);
        physics.assert_matches(&truth, &PLAYER);
    }
}
