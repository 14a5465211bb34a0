//! What queries keep, and how they share a source of tiles.

use crate::brute_force::*;
use crate::queries::point;
use crate::worlds::*;
use rayon::prelude::*;
use std::collections::{BTreeSet, VecDeque};
use std::sync::{Barrier, Mutex};
use sward_runtime::foliage::Plant;
use sward_runtime::*;

fn budgets(plant_memory: usize, tile_memory: usize) -> QueryBudgets {
    let mut budgets = QueryBudgets::default();
    budgets.plant_memory = plant_memory;
    budgets.tile_memory = tile_memory;
    budgets
}

fn ask(world: &World<impl TerrainSource>, i: i32) -> (Vec<Found>, Option<Found>) {
    let near = world.in_sphere(point(i).into(), 6.0, &[]).unwrap();
    (near, world.raycast(point(i).into(), [1.0, 0.1, 0.5], 30.0, &[]).unwrap())
}

#[test]
fn many_threads_get_the_same_answers_within_any_budget() {
    let mut world = wood(7);
    world.set_query_budgets(budgets(0, 0));
    let expected: Vec<_> = (0..100).map(|i| ask(&world, i)).collect();
    assert_eq!(world.query_counters().plant_bytes, 0);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    for bytes in [1 << 30, 200_000, 20_000] {
        world.set_query_budgets(budgets(bytes, bytes));
        threads.install(|| {
            (0..300).into_par_iter().for_each(|i| assert_eq!(ask(&world, i / 3), expected[i as usize / 3]))
        });
        let counters = world.query_counters();
        assert!((1..=bytes).contains(&counters.plant_bytes), "{counters:?}");
        assert!((1..=bytes).contains(&counters.tile_bytes), "{counters:?}");
    }
}

#[test]
fn only_an_edit_that_can_move_a_plant_has_its_ground_grown_again() {
    let mut world = solid_wood(31);
    let regrown = |world: &World| {
        let before = world.query_counters().plots_grown;
        world.in_sphere([0.0, 20.0, 0.0], 200.0, &["shrub", "oak"]).unwrap();
        world.query_counters().plots_grown - before
    };
    assert!(regrown(&world) >= 50);
    assert_eq!(regrown(&world), 0);
    change_variety(&mut world, "oak", |oak| {
        oak.collider = None;
        oak.cover = 0.9;
    });
    world.mow(&circle([0.0, 0.0], 20.0), &["tuft"]).unwrap();
    world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([0.0, 0.0], 20.0), 1.0)).unwrap();
    assert_eq!(regrown(&world), 0);
    world.mow(&circle([45.0, -15.0], 5.0), &["oak"]).unwrap();
    assert_eq!(regrown(&world), 2, "the oaks, and the shrubs that avoid them");
}

#[test]
fn an_edit_where_nobody_has_asked_is_seen_by_the_plants_that_avoid_it() {
    let tuft = Variety::new("tuft").avoiding("rock", 25.0);
    let flora = meadow(tuft).with_foliage(Variety::new("rock"));
    let mut world = World::new(lawn().terrain().clone(), flora).unwrap();
    let tufts = |world: &World| world.in_sphere([25.0, 22.0, 15.0], 5.0, &["tuft"]).unwrap().len();
    assert!(tufts(&world) > 0);
    // It stands in the next component.
    world.edit_foliage(|foliage, _| foliage.place("rock", Plant::new([42.0, 15.0]))).unwrap();
    assert_eq!(tufts(&world), 0);
}

#[test]
fn a_ray_grows_nothing_that_it_passes_above() {
    let world = lawn();
    assert_eq!(world.raycast([0.0, 27.0, 0.0], [1.0, 0.0, 1.0], 400.0, &[]), Ok(None));
    assert_eq!(world.query_counters().plots_grown, 0);
}

#[test]
fn foliage_that_an_edit_replaces_as_a_whole_is_seen_at_once() {
    let mut world = wood(31);
    let rocks = |world: &World| world.in_sphere([0.0, 20.0, 0.0], 30.0, &["rock"]).unwrap().len();
    let (saved, count) = (world.foliage().clone(), rocks(&world));
    world.edit_foliage(|foliage, _| *foliage = Foliage::default());
    assert_eq!(rocks(&world), 0);
    world.edit_foliage(|foliage, _| *foliage = saved);
    assert_eq!(rocks(&world), count);
    world.edit_foliage(|foliage, _| {
        foliage.place("rock", Plant::new([1.0, 1.0])).unwrap();
        foliage.take_changes();
    });
    assert_eq!(rocks(&world), count + 1);
}

#[test]
fn queries_equal_brute_force_on_coarse_fine_and_distant_ground() {
    let layouts = [([30.0, 20.0], 7, 2, 0.0), ([0.1, 0.07], 100, 500, 0.0), ([1.0, 1.0], 50, 50, -7e6)];
    for (spacing, component_quads, quads, far) in layouts {
        let mut settings = TerrainSettings::default();
        settings.spacing = spacing;
        settings.component_quads = component_quads;
        settings.origin = [far, 0.0, -far];
        settings.layers = vec!["lush".into(), "dirt".into()];
        let rect = Rect::new([-quads / 2; 2], [quads / 2; 2]);
        let mut terrain = Terrain::flat(Layout::new(settings).unwrap(), rect, 20.0).unwrap();
        terrain.write_layer(LUSH, rect, &vec![255; rect.samples(1).iter().product()]).unwrap();
        terrain.sculpt(&Brush::new([far, -far], 25.0), 4.0).unwrap();
        let mut flora = solid(wood_flora(6.0));
        // Its clumps are finer than the coarsest ground allows.
        flora.grass[1].mask.noise = None;
        let world = World::new(terrain, flora).unwrap();
        let truth = Truth::of(&world);
        let at = |i: i32| [far + point(i).x * 0.3, 20.5 + f64::from(i % 5), -far + point(i).z * 0.3];
        for (from, to) in (0..20).map(|i| (at(i), at(i + 2))) {
            let found: Vec<Name> = world.in_sphere(from, 7.0, &[]).unwrap().iter().map(name).collect();
            assert_eq!(found, truth.in_sphere(from, 7.0));
            assert_close(world.cover(from, to).ok(), Some(truth.cover(from, to)), 1e-6);
        }
    }
}

#[test]
fn a_loading_tile_holds_up_only_the_queries_that_read_it() {
    let plain = World::new(hills(Rect::new([0, 0], [124, 62]), 31), wood_flora(1.0)).unwrap();
    let world = World::new(Streamed::new(plain.terrain().clone()), plain.flora().clone()).unwrap();
    world.terrain().loading.borrow_mut().insert([1, 0]);
    let near = [45.0, 20.0, 20.0];
    assert_eq!(world.in_sphere(near, 5.0, &[]), plain.in_sphere(near, 5.0, &[]));
    assert_eq!(world.in_sphere(near, 16.0, &[]), Err(Error::TilePending([1, 0])));
}

/// Endless ground that loads a few tiles in each frame, hands each over once, and keeps none.
struct Loader {
    ground: Endless,
    queue: Mutex<VecDeque<[i32; 2]>>,
    loaded: Mutex<BTreeSet<[i32; 2]>>,
}

impl Loader {
    fn world() -> World<Self> {
        let mut settings = TerrainSettings::default();
        settings.component_quads = 15;
        let ground = Endless(Layout::new(settings).unwrap());
        let trees = GrassType::new("wood").with_variety(Variety::new("tree").with_density(0.02));
        let loader = Self { ground, queue: Mutex::default(), loaded: Mutex::default() };
        World::new(loader, Flora::new(1).with_grass(trees)).unwrap()
    }

    fn frame(&self) {
        let mut queue = self.queue.lock().unwrap();
        self.loaded.lock().unwrap().extend((0..16).map_while(|_| queue.pop_front()));
    }
}

impl TerrainSource for Loader {
    fn layout(&self) -> &Layout {
        self.ground.layout()
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        if self.loaded.lock().unwrap().remove(&tile) {
            return self.ground.tile(tile);
        }
        let mut queue = self.queue.lock().unwrap();
        if !queue.contains(&tile) {
            queue.push_back(tile);
        }
        TileState::Pending
    }
}

#[test]
fn every_player_gets_an_answer_from_a_source_that_keeps_nothing() {
    for budgets in [QueryBudgets::default(), budgets(0, 0)] {
        let mut world = Loader::world();
        world.set_query_budgets(budgets);
        // Each needs nine tiles, and shares three of them with the next.
        let mut waiting: Vec<[f64; 3]> =
            (0..64).map(|i| [15.0 + 60.0 * f64::from(i), -256.0, 15.0]).collect();
        for _ in 0..=(64 * 6 + 3_usize).div_ceil(16) {
            world.terrain().frame();
            waiting.retain(|player| world.in_sphere(*player, 30.0, &[]).is_err());
            // Other calls come between, and have their answers.
            world.snapshot(Region::new([14.0; 2], [16.0; 2])).ok();
        }
        assert_eq!(waiting.len(), 0);
        assert_eq!(world.query_counters().awaited_tile_bytes, 0);
    }
}

#[test]
fn queries_that_are_given_up_hold_tiles_within_a_budget_and_not_for_ever() {
    let mut world = Loader::world();
    let mut budgets = budgets(0, 0);
    budgets.awaited_tile_memory = 100_000;
    world.set_query_budgets(budgets);
    let mut most = 0;
    for player in (0..200).map(|i| [15.0 + 90.0 * f64::from(i), -256.0, 15.0]) {
        assert!(world.in_sphere(player, 30.0, &[]).is_err());
        world.terrain().frame();
        most = most.max(world.query_counters().awaited_tile_bytes);
    }
    assert!((50_000..=100_000).contains(&most), "{most}");
    for _ in 0..17_000 {
        world.terrain().frame();
        world.snapshot(Region::new([-99.0; 2], [-98.0; 2])).ok();
    }
    assert_eq!(world.query_counters().awaited_tile_bytes, 0);
}

#[test]
fn a_waiting_query_holds_only_the_tiles_that_it_asked_for() {
    let world = Loader::world();
    let spot = |i: i32| [15.0 + 90.0 * f64::from(i), -256.0, 15.0];
    for i in (0..20).flat_map(|i| [i; 2]) {
        world.nearest(spot(i), 1.0, &[]).ok();
        world.terrain().frame();
    }
    let kept = world.query_counters().tile_bytes;
    assert!(world.nearest(spot(21), 5000.0, &[]).is_err());
    assert_eq!(world.query_counters().tile_bytes, kept);
}

#[test]
fn a_source_may_query_the_world_while_it_loads() {
    struct Curious(Endless, std::sync::Weak<World<Self>>);
    impl TerrainSource for Curious {
        fn layout(&self) -> &Layout {
            self.0.layout()
        }
        fn tile(&self, tile: [i32; 2]) -> TileState {
            if tile != [0, 0] {
                return self.0.tile(tile);
            }
            self.1.upgrade().unwrap().snapshot(Region::new([-9.0; 2], [-8.0; 2])).unwrap();
            TileState::Pending
        }
    }
    let world = std::sync::Arc::new_cyclic(|world| {
        let source = Curious(Endless(Layout::new(Default::default()).unwrap()), world.clone());
        World::new(source, Flora::new(1)).unwrap()
    });
    for _ in 0..3 {
        assert_eq!(world.snapshot(Region::new([8.0; 2], [9.0; 2])).err(), Some(Error::TilePending([0, 0])));
    }
}

#[test]
fn a_wide_look_at_the_varieties_stops_at_their_first_plants() {
    let world = lawn();
    assert_eq!(world.varieties_at([120.0, 20.0, 120.0], 1000.0, &[]).unwrap(), ["tuft".into()]);
    assert!(world.query_counters().plots_grown <= 4);
}

#[test]
fn a_budget_too_small_for_a_plot_grows_no_whole_plots() {
    let mut world = lawn();
    world.set_query_budgets(budgets(100_000, 1 << 20));
    assert!(world.nearest([120.0, 20.0, 120.0], 9.0, &[]).unwrap().is_some());
    assert_eq!(world.query_counters().plots_grown, 0);
}

#[test]
fn a_sphere_that_starts_in_the_ground_is_shown_the_way_up() {
    let world = Loader::world();
    let sinking = Cast::ray([5.3, -256.1, 5.6], [0.0, -1.0, 0.0], 1.0).with_radius(0.5).stopping_at_terrain();
    world.cast(&sinking, &[]).ok();
    world.terrain().frame();
    assert_eq!(world.cast(&sinking, &[]).unwrap().unwrap().normal, [0.0, 1.0, 0.0]);
}

#[test]
fn removed_plants_are_listed_by_their_own_varieties() {
    let mut world = World::new(lawn().terrain().clone(), wood_flora(0.01)).unwrap();
    let ids = ["oak", "birch"]
        .map(|tree| (tree, world.nearest([99.0, 20.0, 99.0], 99.0, &[tree]).unwrap().unwrap().id));
    assert!(ids.iter().all(|(tree, id)| world.remove_plant(tree, *id).unwrap()));
    assert!(world.removed_plants().eq(ids));
}

#[test]
fn a_tile_is_collected_even_if_its_query_is_never_made_again() {
    let world = Loader::world();
    assert!(world.in_sphere([15.0, -256.0, 15.0], 1.0, &[]).is_err());
    world.terrain().frame();
    assert!(world.in_sphere([915.0, -256.0, 15.0], 1.0, &[]).is_err());
    assert!(world.terrain().loaded.lock().unwrap().is_empty());
}

#[test]
fn a_query_goes_on_while_another_is_inside_the_source() {
    struct Slow(Endless, Barrier);
    impl TerrainSource for Slow {
        fn layout(&self) -> &Layout {
            self.0.layout()
        }
        fn tile(&self, tile: [i32; 2]) -> TileState {
            if tile == [0, 0] {
                (0..2).for_each(|_| _ = self.1.wait());
            }
            self.0.tile(tile)
        }
    }
    let source = Slow(Endless(Layout::new(Default::default()).unwrap()), Barrier::new(2));
    let world = World::new(source, endless(Variety::new("tuft")).unwrap().flora().clone()).unwrap();
    let nearest = |x: f64| world.nearest([x, -256.0, 99.0], 5.0, &[]).unwrap();
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| nearest(99.0));
        world.terrain().1.wait();
        let quick = scope.spawn(|| nearest(-99.0));
        // The wait ends as soon as the query does. Its limit only turns a deadlock into a failure.
        let has_finished = (0..60_000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            quick.is_finished()
        });
        world.terrain().1.wait();
        assert!(has_finished);
        assert!(slow.join().unwrap().is_some() && quick.join().unwrap().is_some());
    });
}
