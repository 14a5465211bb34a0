//! Random histories of everything that a host can do, against fresh builds.

use crate::brute_force::*;
use crate::host::*;
use crate::tracking::Physics;
use crate::worlds::*;
use rand_pcg::{Pcg32, rand_core::Rng};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;
use sward_runtime::foliage::{FoliageBrush, Plant};
use sward_runtime::*;

const HISTORIES: u64 = 2000;
const GROUND: Rect = Rect::new([-17, -12], [25, 19]);

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    /// Often right on a component's border.
    fn point(&mut self) -> [f64; 2] {
        let point = [self.between(-20.0, 28.0), self.between(-15.0, 22.0)];
        if self.below(4) == 0 { point.map(|v| (v / 7.0).round() * 7.0) } else { point }
    }

    fn viewer(&mut self) -> [f64; 3] {
        [self.between(-50.0, 60.0), self.pick(&[20.0, 20.0, 35.0, 70.0]), self.between(-40.0, 50.0)]
    }

    fn brush(&mut self) -> Brush {
        Brush::new(self.point(), self.between(0.3, 6.0))
    }

    fn shape(&mut self) -> Exclusion {
        let shape = match self.below(4) {
            0 => Shape::Circle { center: self.point(), radius: self.between(0.0, 6.0) },
            1 => Shape::Box {
                center: self.point(),
                size: [self.between(0.0, 12.0), 3.0],
                yaw: self.between(0.0, 360.0),
            },
            2 => Shape::Polygon(vec![self.point(), self.point(), self.point()]),
            _ => Shape::Path { points: vec![self.point(), self.point(), self.point()], width: 1.0 },
        };
        Exclusion::new(shape, self.pick(&[0.0, 2.0])).unwrap()
    }
}

struct History {
    dice: Dice,
    runtime: Runtime<Streamed>,
    executor: Manual,
    host: Host,
    viewers: Vec<[f64; 3]>,
    exclusions: Vec<ExclusionId>,
    first: World<Streamed>,
    is_preset: bool,
}

impl History {
    fn new(seed: u64) -> Self {
        let (mut dice, executor) = (Dice(Pcg32::new(seed, 1)), Manual::default());
        let has_rules = seed % 8 == 3;
        let mut flora = solid(if has_rules { ruled_flora(0.5) } else { wood_flora(0.5) });
        if dice.below(2) == 0 {
            // With nothing avoided, a missed edit is not covered up by a margin.
            flora
                .grass
                .iter_mut()
                .flat_map(|grass| &mut grass.varieties)
                .for_each(|variety| variety.avoid.clear());
        }
        let mut first = World::new(Streamed::new(hills(GROUND, dice.pick(&[7, 14, 21]))), flora).unwrap();
        if has_rules {
            clear_road(&mut first);
        }
        let settings = if dice.below(8) == 0 { unhurried(Threads::None) } else { executor.settings() };
        let is_preset = dice.below(3) == 0;
        let settings = if is_preset { as_preset(settings) } else { settings };
        let runtime = Runtime::new(first.clone(), settings).unwrap();
        Self {
            viewers: vec![[0.0; 3]],
            dice,
            runtime,
            executor,
            host: Host::default(),
            exclusions: vec![],
            first,
            is_preset,
        }
    }

    fn edit_ground(&mut self) {
        let (dice, first) = (&mut self.dice, &self.first.terrain().terrain);
        let edit = |source: &mut Streamed| {
            let terrain = &mut source.terrain;
            let tile = terrain.layout().tile_of(dice.point().map(|v| v as i32));
            match dice.below(10) {
                0..3 => terrain.paint(dice.pick(&[LUSH, DIRT]), &dice.brush(), dice.pick(&[0.0, 1.0])),
                3 => terrain.sculpt(&dice.brush(), dice.between(-4.0, 4.0)),
                4 => terrain.punch_holes(&dice.brush()),
                5 => terrain.write_heights(Rect::new([6, 6], [7, 7]), &[dice.below(65536) as u16; 4]),
                6 => Ok(terrain.remove_tile(tile)),
                7 => terrain.restore(first),
                _ => {
                    source.loading.get_mut().insert(tile);
                    Ok(Change::everything(terrain.layout().tile_rect(tile)))
                }
            }
        };
        // An edit may be refused, as where its tile is gone. Then nothing has changed.
        let _ = self.runtime.world_mut().edit_terrain(edit);
    }

    fn edit_flora(&mut self) {
        let (dice, mut flora) = (&mut self.dice, self.runtime.world().flora().clone());
        if let Some(road) = flora.paths.get_mut("road").filter(|_| dice.below(2) == 0) {
            road.points[dice.below(5)] = dice.point();
            (road.curved, road.closed) = (dice.below(4) > 0, dice.below(4) == 0);
            return self.runtime.world_mut().set_flora(flora).unwrap();
        }
        match dice.below(8) {
            0 => flora.seed += 1,
            1 => flora = solid(wood_flora(0.5)),
            2 => flora.grass.reverse(),
            3 => flora.grass.retain(|grass| grass.name != "meadow"),
            4 if flora.masks.contains_key("damp") => {
                flora = flora.with_mask("damp", format!("blur(dirt, {})", dice.between(0.0, 9.0)));
            }
            4 => flora.grass[0].mask.remap = [0.1, dice.between(0.5, 1.0) as f32],
            _ => {
                let Some(variety) = flora.variety_mut(dice.pick(&["tuft", "shrub", "oak", "rock"])) else {
                    return;
                };
                match dice.below(8) {
                    0 => variety.placement.density = dice.between(0.05, 1.0),
                    1 => variety.placement.amount = dice.between(0.0, 1.0) as f32,
                    2 => {
                        variety.cull =
                            Some([1.0, dice.between(2.0, 40.0) as f32 * dice.pick(&[1.0, 1.0, 8.0])])
                    }
                    3 => variety.share = dice.between(0.0, 4.0) as f32,
                    4 => variety.lod = vec![dice.between(1.0, 9.0) as f32],
                    5 => {
                        let ball =
                            Collider::Sphere { radius: dice.between(0.1, 3.0) as f32, center: [0.0; 3] };
                        variety.collider = dice.pick(&[None, Some(ball), Some(ball)]);
                    }
                    6 => variety.cover = dice.between(0.0, 1.0) as f32,
                    _ => variety.avoid.clear(),
                }
            }
        }
        self.runtime.world_mut().set_flora(flora).unwrap();
    }

    fn play(&mut self) {
        let (dice, world) = (&mut self.dice, self.runtime.world_mut());
        let exclusion = self.exclusions.get(dice.below(3)).copied();
        match dice.below(12) {
            0 => self.exclusions.push(
                world
                    .add_exclusion(dice.shape(), dice.pick(&[&[][..], &["oak"], &["shrub", "birch"]]))
                    .unwrap(),
            ),
            1 => exclusion.into_iter().for_each(|id| _ = world.set_exclusion(id, dice.shape())),
            2 => exclusion.into_iter().for_each(|id| _ = world.remove_exclusion(id)),
            3 => world.mow(&dice.shape(), dice.pick(&[&[][..], &["oak"]])).unwrap(),
            4 => _ = world.set_removals(Removals::default()),
            5 | 6 => {
                let names = ["oak", "shrub", "rock", "post", "vine"];
                let names = &names[..if world.flora().paths.is_empty() { 3 } else { 5 }];
                if let Ok(Some(found)) = world.nearest(dice.viewer(), 100.0, &[dice.pick(names)]) {
                    assert!(world.remove_plant(&found.variety, found.id).unwrap());
                }
            }
            7 => world.set_foliage(Foliage::default()),
            8 => world.restore_plants(&dice.shape(), &[]).unwrap(),
            9 | 10 => {
                let mut server = world.clone();
                server.take_delta();
                server.mow(&dice.shape(), &[]).unwrap();
                server.restore_plants(&dice.shape(), dice.pick(&[&[][..], &["oak"]])).unwrap();
                world.apply_delta(&Delta::from_bytes(&server.take_delta().to_bytes()).unwrap()).unwrap();
                assert_eq!(world.removals(), server.removals());
            }
            _ => *world = self.first.clone(),
        }
    }

    fn edit_foliage(&mut self) {
        let dice = &mut self.dice;
        self.runtime.world_mut().edit_foliage(|foliage, source| {
            let some = foliage.iter().nth(dice.below(3)).map(|(id, ..)| id);
            match dice.below(7) {
                0 | 1 => _ = foliage.place("rock", Plant::new(dice.point())).unwrap(),
                2 => _ = foliage.place("rock", Plant::pinned(dice.viewer())).unwrap(),
                3 => some.into_iter().for_each(|id| foliage.move_to(id, dice.point()).unwrap()),
                4 => some.into_iter().for_each(|id| _ = foliage.remove(id)),
                5 => _ = foliage.undo(),
                _ => {
                    let brush = FoliageBrush::new(dice.point(), 6.0, &PlacementSettings::with_density(0.05));
                    foliage.paint("rock", &brush, &source.terrain).unwrap();
                }
            }
        });
    }

    fn act(&mut self) {
        let dice = &mut self.dice;
        match dice.below(16) {
            0..3 => {
                self.viewers.iter_mut().for_each(|viewer| viewer[dice.below(3)] += dice.between(-6.0, 6.0))
            }
            3 => self.viewers = (0..dice.pick(&[0, 1, 1, 1, 2, 3])).map(|_| dice.viewer()).collect(),
            4 => self
                .runtime
                .set_quality(Quality::new(dice.pick(&[0.0, 0.5, 1.0, 1.0]), dice.pick(&[0.5, 1.0, 2.0])))
                .unwrap(),
            5 => {
                let mut budgets = self.runtime.budgets();
                (budgets.tasks_in_flight, budgets.bytes_per_tick) =
                    (dice.pick(&[1, 5, 64]), dice.pick(&[0, 5000, 1 << 30]));
                budgets.tick_time = dice.pick(&[Duration::ZERO, Duration::MAX]);
                budgets.memory = dice.pick(&[0, 9000, 1 << 30, 1 << 30]);
                budgets.tile_memory = dice.pick(&[0, 5000, 1 << 30]);
                self.runtime.set_budgets(budgets).unwrap();
            }
            6 => _ = self.runtime.world().terrain().loading.borrow_mut().pop_first(),
            7 | 8 => self.edit_flora(),
            9 | 10 => self.play(),
            11 | 12 => self.edit_foliage(),
            _ => self.edit_ground(),
        }
    }

    /// Runs some of the tasks, out of order, and lists the viewers in another order.
    fn between_frames(&mut self) {
        self.viewers.reverse();
        let mut tasks = self.executor.take();
        for _ in 0..self.dice.below(tasks.len() + 1) {
            tasks.swap_remove(self.dice.below(tasks.len())).run();
        }
        *self.executor.0.lock().unwrap() = tasks;
    }

    /// A tick whose events are read only in part.
    fn interrupted_frame(&mut self) {
        self.between_frames();
        let read = 1 + self.dice.below(4);
        self.host.follow(self.runtime.tick(&self.viewers).map(|events| events.take(read)));
    }

    fn frame(&mut self) {
        self.between_frames();
        self.host.follow(self.runtime.tick(&self.viewers));
        assert!(
            self.host.live.len() == self.runtime.batches().count()
                && self.runtime.batches().all(|batch| self.host.live.contains_key(&batch.id()))
        );
        let counters = self.runtime.counters();
        assert_eq!(counters.live_bytes, self.host.bytes());
        assert!(counters.live_bytes + counters.ahead_bytes <= self.runtime.budgets().memory);
        assert!(
            counters.tiles_loading > 0
                || self.runtime.work().count() > 0
                || counters.tile_bytes <= counters.tile_budget
        );
        let status = self.runtime.status();
        if status.is_complete() && status.over_budget == 0 && self.dice.below(4) == 0 {
            self.assert_nothing_is_missing();
        }
    }

    fn flush_and_check(&mut self) {
        let mut budgets = self.runtime.budgets();
        budgets.memory = 1 << 30;
        self.runtime.set_budgets(budgets).unwrap();
        self.runtime.world().terrain().loading.borrow_mut().clear();
        self.host.follow(self.runtime.flush(&self.viewers));
        assert!(
            self.runtime.status().is_complete() && self.host.failures.is_empty(),
            "{:?}",
            self.runtime.status()
        );

        if self.runtime.quality() == Quality::default() {
            if !self.is_preset {
                return self.host.assert_matches(self.runtime.world(), &self.viewers);
            }
            self.host.assert_has_plants(self.runtime.world(), &self.viewers);
        }
        let all = self.fresh_build();
        let (held, mut expected): (_, BTreeMap<_, _>) = (self.host.contents(), all.contents());
        assert!(
            held.iter().all(|(place, bytes)| expected.remove(place).as_ref() == Some(bytes)),
            "a batch is stale"
        );
        self.assert_has_all_that_is_seen(&all);
    }

    /// A bake knows no quality and no wide batches, so a new runtime with a far wider guard band stands in for it.
    fn fresh_build(&self) -> Host {
        let mut settings = unhurried(Threads::None);
        settings.quality = self.runtime.quality();
        settings.wide_batches = self.is_preset;
        settings.guard_band = 10.0;
        let mut all = Host::default();
        all.follow(Runtime::new(self.runtime.world().clone(), settings).unwrap().flush(&self.viewers));
        all
    }

    /// What a complete status promises. Batches of an earlier flora may still be there too, where they reach the guard band.
    fn assert_nothing_is_missing(&self) {
        self.assert_has_all_that_is_seen(&self.fresh_build());
    }

    fn assert_has_all_that_is_seen(&self, all: &Host) {
        for batch in all.live.values() {
            let is_needed = if self.is_preset {
                batch.instances().iter().any(|instance| is_plant_seen(batch, instance, &self.viewers))
            } else {
                is_seen(batch, &self.viewers)
            };
            let is_it = |held: &Batch| place(held) == place(batch) && bytes(held) == bytes(batch);
            assert!(!is_needed || self.host.live.values().any(is_it), "{batch:?} is missing");
        }
    }
}

#[test]
fn a_host_that_follows_the_events_holds_what_a_fresh_build_gives() {
    let compared: usize = (0..HISTORIES)
        .into_par_iter()
        .map(|seed| {
            let outcome = std::panic::catch_unwind(|| {
                let mut history = History::new(seed);
                for round in 0..3 {
                    // The last round has a single action, which nothing later can cover up.
                    for _ in 0..[8, 6, 1][round] {
                        history.act();
                        for _ in 0..history.dice.below(3) {
                            if history.dice.below(3) == 0 {
                                history.interrupted_frame()
                            } else {
                                history.frame()
                            }
                        }
                    }
                    history.flush_and_check();
                }
                history.host.live.len()
            });
            outcome.unwrap_or_else(|_| panic!("history {seed} failed"))
        })
        .sum();
    assert!(compared > 10 * HISTORIES as usize, "the histories end with too little to compare");
}

/// A call may wait only while some tile is loading.
#[track_caller]
fn answered<T>(world: &World<Streamed>, answer: Result<T, Error>) -> Option<T> {
    match answer {
        Err(Error::TilePending(tile)) if world.terrain().loading.borrow().contains(&tile) => None,
        answer => Some(answer.unwrap()),
    }
}

impl History {
    /// Asks each kind of query, and gives the number that had something to say.
    fn check_queries(&mut self, truth: &Truth) -> usize {
        let (dice, world) = (&mut self.dice, self.runtime.world());
        let mut spot = || {
            let [x, z] = dice.point();
            [x, dice.between(17.0, 24.0), z]
        };
        let (from, to) = (spot(), spot());
        let direction = [0, 1, 2].map(|k| to[k] - from[k] + 0.1);
        let radius = dice.between(0.0, 9.0);
        let cast = Cast::ray(from, direction, 40.0).with_radius(dice.pick(&[0.0, 0.7]));
        let checks = [
            answered(world, world.in_sphere(from, radius, &[])).map(|found| {
                let names: Vec<Name> = found.iter().map(name).collect();
                assert_eq!(names, truth.in_sphere(from, radius));
                !names.is_empty()
            }),
            answered(world, world.nearest(to, radius, &[])).map(|found| {
                assert_eq!(found.as_ref().map(name).as_ref(), truth.in_sphere(to, radius).first());
                found.is_some()
            }),
            answered(world, world.raycast(from, direction, 40.0, &[])).map(|found| {
                assert_close(
                    found.as_ref().map(|found| found.distance),
                    truth.raycast(from, direction, 40.0),
                    1e-6,
                );
                found.is_some()
            }),
            answered(world, world.cast(&cast, &[])).map(|impact| truth.assert_impact(&cast, &[], &impact)),
            answered(world, world.cover(from, to)).map(|cover| {
                assert_close(Some(cover), Some(truth.cover(from, to)), 1e-6);
                cover > 0.0
            }),
            answered(world, world.varieties_at(to, 1.0, &[])).map(|met| {
                assert_eq!(met, truth.varieties_at(to, 1.0));
                !met.is_empty()
            }),
        ];
        checks.into_iter().flatten().filter(|has_found| *has_found).count()
    }
}

#[test]
fn queries_and_a_tracker_equal_brute_force_through_edits_and_late_tiles() {
    const HISTORIES: usize = 150;
    let run = |seed: usize| {
        let mut history = History::new(seed as u64);
        let mut settings = TrackerSettings::with_radius(history.dice.pick(&[6.0, 25.0]));
        settings.update_time = history.dice.pick(&[Duration::ZERO, Duration::MAX, Duration::MAX]);
        settings.entries_per_update = history.dice.pick(&[3, 4096]);
        let mut physics = Physics::new(settings);
        let mut budgets = QueryBudgets::default();
        budgets.plant_memory = history.dice.pick(&[0, 60_000, 1 << 30, 1 << 30]);
        budgets.tile_memory = history.dice.pick(&[0, 1 << 30]);
        history.runtime.world_mut().set_query_budgets(budgets);
        let mut found = 0;
        for step in 0..16 {
            history.act();
            if history.dice.below(3) == 0 {
                history.edit_ground();
            }
            let loaded = history.runtime.world().clone();
            loaded.terrain().loading.borrow_mut().clear();
            let truth = Truth::of(&loaded);
            found += history.check_queries(&truth) + history.check_queries(&truth);
            let world = history.runtime.world();
            let points: Vec<[f64; 3]> =
                history.viewers.iter().map(|[x, _, z]| [x * 0.5, 20.0, z * 0.5]).collect();
            if step % 8 == 7 {
                world.terrain().loading.borrow_mut().clear();
                physics.flush(world, &points);
                assert!(physics.tracker.is_complete());
            } else {
                physics.update(world, &points);
            }
            if physics.tracker.is_complete() {
                physics.assert_matches(&truth, &points);
            }
        }
        found
    };
    let found: usize = (0..HISTORIES)
        .into_par_iter()
        .map(|seed| {
            std::panic::catch_unwind(|| run(seed)).unwrap_or_else(|_| panic!("history {seed} failed"))
        })
        .sum();
    assert!(found > 40 * HISTORIES, "only {found} queries found anything");
}

#[test]
fn ticks_alone_finish_and_come_to_rest_under_any_budgets() {
    (0..300).into_par_iter().for_each(|seed| {
        let mut history = History::new(seed);
        let mut budgets = history.runtime.budgets();
        budgets.memory = history.dice.pick(&[2000, 9000, 40_000, 1 << 30]);
        budgets.tile_memory = history.dice.pick(&[0, 5000, 1 << 30]);
        history.runtime.set_budgets(budgets).unwrap();
        for _ in 0..8 {
            history.act();
            history.interrupted_frame();
        }
        history.runtime.world().terrain().loading.borrow_mut().clear();
        let mut quiet_ticks = 0;
        let has_rested = (0..5000).any(|_| {
            let builds = history.runtime.counters().builds;
            history.executor.run_all();
            let is_quiet = history.host.follow(history.runtime.tick(&history.viewers)).is_empty()
                && history.runtime.counters().builds == builds
                && history.runtime.status().is_complete();
            quiet_ticks = if is_quiet { quiet_ticks + 1 } else { 0 };
            quiet_ticks == 30
        });
        assert!(has_rested, "history {seed}: {:?}", history.runtime.status());
    });
}

/// Each place that had plants before the edit and has some after it has some in every frame between.
#[test]
fn there_is_never_a_gap_between_a_batch_and_its_replacement() {
    for seed in 0..200 {
        let mut history = History::new(seed);
        history.flush_and_check();
        let before = plants(history.host.live.values());
        match seed % 4 {
            0 => history.edit_ground(),
            1 => {
                *history.runtime.world_mut() =
                    World::new(Streamed::new(hills(GROUND, 9)), wood_flora(0.5)).unwrap()
            }
            _ => history.edit_flora(),
        }
        let mut frames = vec![];
        for _ in 0..6 {
            history.frame();
            frames.push(history.host.live.clone());
        }
        history.flush_and_check();
        let covers = |live: &BTreeMap<BatchId, Batch>, variety: &str, at: glam::DVec3| {
            live.values()
                .any(|batch| batch.variety().name == variety && batch.region().contains([at.x, at.z]))
        };
        for ((variety, _), (at, _)) in before
            .iter()
            .step_by(7)
            .filter(|((variety, _), (at, _))| covers(&history.host.live, variety, *at))
        {
            assert!(
                frames.iter().all(|live| covers(live, variety, *at)),
                "history {seed} has a gap in {variety} at {at}"
            );
        }
    }
}
