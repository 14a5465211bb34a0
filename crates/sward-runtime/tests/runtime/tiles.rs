//! A tile is held only while it is needed, and is loaded as seldom as can be.

use crate::host::*;
use crate::streaming::started;
use crate::worlds::*;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use sward_runtime::*;

/// Flat and without end. A tile comes when it is asked for the second time, and is then forgotten.
struct Loader {
    ground: Endless,
    loading: RefCell<BTreeSet<[i32; 2]>>,
    loads: RefCell<BTreeMap<[i32; 2], u32>>,
}

impl TerrainSource for Loader {
    fn layout(&self) -> &Layout {
        self.ground.layout()
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        if self.loading.borrow_mut().insert(tile) {
            return TileState::Pending;
        }
        self.loading.borrow_mut().remove(&tile);
        *self.loads.borrow_mut().entry(tile).or_default() += 1;
        self.ground.tile(tile)
    }

    fn cancel_tile(&self, tile: [i32; 2]) {
        assert!(self.loading.borrow_mut().remove(&tile), "{tile:?} was not loading");
    }
}

/// Three trees, seen to 200, 300 and 400 m, on tiles that are 14 m wide and take 450 bytes.
fn forest(tile_memory: usize) -> (Runtime<Loader>, Host) {
    let mut terrain = TerrainSettings::default();
    terrain.component_quads = 7;
    let source = Loader {
        ground: Endless(Layout::new(terrain).unwrap()),
        loading: RefCell::default(),
        loads: RefCell::default(),
    };
    let tree = |cull: f32| Variety::new(format!("to {cull}")).with_density(0.02).with_cull(cull, cull);
    let wood =
        [200.0, 300.0, 400.0].map(tree).into_iter().fold(GrassType::new("wood"), GrassType::with_variety);
    let mut settings = unhurried(Threads::None);
    settings.budgets.tile_memory = tile_memory;
    (
        Runtime::new(World::new(source, Flora::new(1).with_grass(wood)).unwrap(), settings).unwrap(),
        Host::default(),
    )
}

fn load(runtime: &mut Runtime<Loader>, host: &mut Host, viewer: [f64; 3]) {
    host.follow(runtime.flush(&[viewer]));
    while !runtime.status().is_complete() || runtime.counters().tiles_loading > 0 {
        host.follow(runtime.flush(&[viewer]));
    }
}

#[test]
fn any_tile_budget_builds_the_same_batches_and_is_kept() {
    let contents = [usize::MAX, 20_000, 0].map(|budget| {
        let (mut runtime, mut host) = forest(budget);
        load(&mut runtime, &mut host, [0.0; 3]);
        let counters = runtime.counters();
        assert!(counters.tile_budget == budget && counters.tile_bytes <= budget);
        host.contents()
    });
    assert!(contents[0].len() > 10_000 && contents[0] == contents[1] && contents[0] == contents[2]);
}

#[test]
fn a_batch_that_needs_more_tiles_than_the_budget_holds_is_still_built() {
    let mut settings = unhurried(Threads::None);
    settings.budgets.tile_memory = 0;
    let (mut runtime, mut host) = (Runtime::new(wood(7), settings).unwrap(), Host::default());
    host.follow(runtime.flush(&[[10.0; 3]]));
    host.assert_matches(runtime.world(), &[[10.0; 3]]);
    assert_eq!(runtime.counters().tiles, 0);
}

#[test]
fn a_journey_does_not_load_a_far_tile_once_for_each_cull_distance() {
    let (mut runtime, mut host) = forest(50_000);
    for step in 0..40 {
        load(&mut runtime, &mut host, [f64::from(step) * 20.0, 0.0, 0.0]);
    }
    assert!(runtime.counters().ahead_bytes > 0);
    // All three ranges have passed over these.
    let loads = runtime.world().terrain().loads.borrow().clone();
    let passed: Vec<u32> =
        (36..56).flat_map(|x| (-10..10).map(move |z| [x, z])).map(|tile| loads[&tile]).collect();
    assert!(passed.iter().sum::<u32>() < passed.len() as u32 * 3 / 2, "{passed:?}");

    let (mut fresh, mut expected) = forest(usize::MAX);
    load(&mut fresh, &mut expected, [780.0, 0.0, 0.0]);
    let held = host.contents();
    assert!(expected.contents().iter().all(|(place, bytes)| held.get(place) == Some(bytes)));
}

#[test]
fn what_was_built_ahead_follows_an_edit() {
    let (mut runtime, mut host) = forest(50_000);
    load(&mut runtime, &mut host, [0.0; 3]);
    runtime.world_mut().add_exclusion(circle([400.0, 0.0], 40.0), &[]).unwrap();
    load(&mut runtime, &mut host, [300.0, 0.0, 0.0]);
    let plants = plants(host.live.values());
    let nearest = of(&plants, "to 200").map(|(_, at)| (at.x - 400.0).hypot(at.z)).fold(f64::MAX, f64::min);
    assert!((40.0..45.0).contains(&nearest), "{nearest}");
}

#[test]
fn with_no_viewers_nothing_is_held_back_or_loading() {
    let (mut runtime, mut host) = forest(50_000);
    load(&mut runtime, &mut host, [0.0; 3]);
    host.follow(runtime.tick(&[[100.0, 0.0, 0.0]]));
    assert!(runtime.counters().tiles_loading > 0);
    host.follow(runtime.tick(&[]));
    let counters = runtime.counters();
    assert_eq!((counters.ahead_bytes, counters.tiles, counters.tiles_loading), (0, 0, 0));
    assert!(runtime.world().terrain().loading.borrow().is_empty());
}

#[test]
fn a_tick_asks_for_the_nearest_tiles_and_not_for_thousands() {
    let (mut runtime, mut host) = forest(usize::MAX);
    host.follow(runtime.tick(&[[0.0; 3]]));
    let loading = runtime.world().terrain().loading.borrow().clone();
    assert!((50..200).contains(&loading.len()), "{}", loading.len());
    assert!(loading.iter().all(|&[x, z]| f64::from(x).hypot(z.into()) < 8.0));
}

#[test]
fn a_host_can_have_more_tiles_loading_at_once() {
    let (mut runtime, mut host) = forest(usize::MAX);
    let mut budgets = runtime.budgets();
    budgets.tiles_loading = 1000;
    runtime.set_budgets(budgets).unwrap();
    host.follow(runtime.tick(&[[0.0; 3]]));
    assert_eq!(runtime.counters().tiles_loading, 1000);
}

#[test]
fn tiles_that_never_come_do_not_hold_the_others_back() {
    let source = Streamed::new(hills(Rect::new([0, 0], [280, 280]), 7));
    source.loading.borrow_mut().extend(source.terrain.tiles().map(Tile::index).filter(|&[x, _]| x < 15));
    let mut tuft = Variety::new("tuft");
    tuft.cull = None;
    let mut runtime =
        Runtime::new(World::new(source, meadow(tuft)).unwrap(), unhurried(Threads::None)).unwrap();
    (0..300).for_each(|_| runtime.tick(&[[0.0; 3]]).unwrap().for_each(drop));
    assert_eq!(runtime.counters().batches, 10 * 40);
}

/// Flat and without end, but only the tiles around the origin ever load.
struct Island(Endless);

impl TerrainSource for Island {
    fn layout(&self) -> &Layout {
        self.0.layout()
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        if tile.iter().all(|index| index.abs() <= 3) { self.0.tile(tile) } else { TileState::Pending }
    }
}

const ON_THE_ISLAND: [[f64; 3]; 1] = [[60.0, 2.0, 60.0]];

fn island() -> (Runtime<Island>, Manual) {
    let wood = GrassType::new("wood")
        .with_variety(Variety::new("tuft").with_density(0.1).with_cull(80.0, 100.0))
        .with_variety(Variety::new("oak").with_density(0.002).with_cull(4000.0, 4000.0));
    let source = Island(Endless(Layout::new(TerrainSettings::default()).unwrap()));
    let executor = Manual::default();
    (
        Runtime::new(World::new(source, Flora::new(1).with_grass(wood)).unwrap(), executor.settings())
            .unwrap(),
        executor,
    )
}

#[test]
fn a_held_brush_shows_while_far_ground_waits_for_the_loader() {
    let (mut runtime, executor) = island();
    let brush = runtime.world_mut().add_exclusion(circle([60.0, 60.0], 2.0), &["tuft"]).unwrap();
    for frame in 0..55 {
        runtime.world_mut().set_exclusion(brush, circle([60.0 + f64::from(frame % 10), 60.0], 2.0));
        let has_shown =
            runtime.tick(&ON_THE_ISLAND).unwrap().any(|event| matches!(event, Event::Replaced(_)));
        assert!(has_shown || frame < 10, "frame {frame}");
        runtime.tick(&ON_THE_ISLAND).unwrap().for_each(drop);
        executor.run_all();
    }
}

#[test]
fn a_source_that_has_stopped_loading_is_soon_asked_for_all_that_is_missing() {
    let (mut runtime, executor) = island();
    for _ in 0..70 {
        runtime.tick(&ON_THE_ISLAND).unwrap().for_each(drop);
        executor.run_all();
    }
    let status = runtime.status();
    assert!(status.missing > 3000 && status.missing == status.waiting_for_tiles, "{status:?}");
}

/// With no room for tiles, and slots that hold on to some while they wait for the one under the viewer.
fn short_of_one_tile(viewer: &[[f64; 3]], tick_time: Duration) -> (Runtime<Streamed>, Manual) {
    let mut flora = meadow(Variety::new("tuft").with_cull(90.0, 100.0).avoiding("oak", 1.0));
    flora.grass[0].varieties.push(Variety::new("oak").with_density(0.01).with_cull(90.0, 100.0));
    let source = Streamed::new(lawn().terrain().clone());
    source.loading.borrow_mut().insert([1, 1]);
    let (mut runtime, _, executor) = started(World::new(source, flora).unwrap(), viewer);
    let mut budgets = runtime.budgets();
    (budgets.tile_memory, budgets.tasks_in_flight, budgets.tick_time) = (0, 4, tick_time);
    runtime.set_budgets(budgets).unwrap();
    (runtime, executor)
}

#[test]
fn a_full_cache_takes_in_a_tile_while_other_ground_is_rebuilt_without_pause() {
    let viewer = [[100.0, 20.0, 100.0]];
    let (mut runtime, executor) = short_of_one_tile(&viewer, Duration::MAX);
    let mover = runtime.world_mut().add_exclusion(circle([170.0, 170.0], 40.0), &[]).unwrap();
    for frame in 0..12 {
        if frame == 10 {
            runtime.world().terrain().loading.borrow_mut().clear();
        }
        runtime.world_mut().set_exclusion(mover, circle([170.0 + f64::from(frame), 170.0], 40.0));
        runtime.tick(&viewer).unwrap().for_each(drop);
        executor.run_all();
    }
    assert_eq!(runtime.counters().tiles_loading, 0);
}

#[test]
fn a_flush_takes_in_the_tiles_that_have_come_wherever_the_last_tick_stopped() {
    let viewer = [[100.0, 20.0, 100.0]];
    for ticks in 1..12 {
        let (mut runtime, _executor) = short_of_one_tile(&viewer, Duration::ZERO);
        runtime.world_mut().add_exclusion(circle([170.0, 170.0], 1.0), &["tuft"]).unwrap();
        (0..ticks).for_each(|_| runtime.tick(&viewer).unwrap().for_each(drop));
        runtime.world().terrain().loading.borrow_mut().clear();
        runtime.flush(&viewer).unwrap().for_each(drop);
        assert!(runtime.status().is_complete(), "after {ticks} ticks: {:?}", runtime.status());
    }
}

#[test]
fn the_source_hears_of_a_load_that_is_no_longer_wanted_and_of_no_other() {
    let source = Streamed::new(lawn().terrain().clone());
    source.loading.borrow_mut().extend([[0, 0], [3, 3]]);
    let (here, there) = ([20.0, 20.0, 20.0], [220.0, 20.0, 220.0]);
    let (mut runtime, mut host, _) =
        started(World::new(source, lawn().flora().clone()).unwrap(), &[here, there]);
    assert_eq!(runtime.counters().tiles_loading, 2);
    host.follow(runtime.flush(&[there]));
    assert_eq!(*runtime.world().terrain().cancelled.borrow(), [[0, 0]]);
    assert_eq!(*runtime.into_world().terrain().cancelled.borrow(), [[0, 0], [3, 3]]);
}
