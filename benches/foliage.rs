//! Adding one plant among ten thousand and among a million at equal density, and painting a dab.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use sward_foliage::{Foliage, FoliageBrush, Plant};
use sward_runtime::{Flora, Runtime, RuntimeSettings, Threads, Variety, World};
use sward_scatter::PlacementSettings;
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

const SMALL: u32 = 10_000;
const LARGE: u32 = 1_000_000;
/// Plants per m².
const DENSITY: f64 = 0.1;
/// Plants that are added before they are undone again, so that the set keeps its size.
const ROUND: u64 = 100;

/// Endless points of the R2 sequence, each far from the last, over the square that `count` plants fill.
fn scattered(count: u32) -> impl Iterator<Item = Plant> {
    let side = (f64::from(count) / DENSITY).sqrt();
    let steps = [0.754_877_666_246_693, 0.569_840_290_998_053];
    (0u64..).map(move |index| Plant::new(steps.map(|step| (index as f64 * step).fract() * side)))
}

/// `in_one_area` adds to the same 316 m square of either set, as an editor does, and so compares the work.
/// `anywhere` jumps over the whole large set, and so also pays for memory that is in no cache.
fn add_one(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("foliage/add_one");
    for (count, area, reach) in
        [(SMALL, "in_one_area", SMALL), (LARGE, "in_one_area", SMALL), (LARGE, "anywhere", LARGE)]
    {
        let mut foliage = Foliage::default();
        for plant in scattered(count).take(count as usize) {
            foliage.place("oak", plant).unwrap();
        }
        let mut plants = scattered(reach).skip(count as usize);
        for (name, shared) in [("alone", false), ("under_a_snapshot", true)] {
            group.bench_function(format!("{name}/{area}/{count}"), |bencher| {
                bencher.iter_custom(|iterations| {
                    let rounds =
                        (0..iterations).step_by(ROUND as usize).map(|done| ROUND.min(iterations - done));
                    rounds
                        .map(|size| {
                            round(&mut foliage, plants.by_ref().take(size as usize).collect(), shared)
                        })
                        .sum()
                });
            });
        }
    }
    group.finish();
}

/// Times only the adding. With `shared`, fresh snapshots hold the ground around every new plant.
fn round(foliage: &mut Foliage, plants: Vec<Plant>, shared: bool) -> Duration {
    let around = |plant: &Plant| {
        let [min, max] = [-16.0, 16.0].map(|reach| plant.position().map(|at| at + reach));
        foliage.snapshot("oak", min, max)
    };
    let snapshots: Vec<_> = plants.iter().filter(|_| shared).map(around).collect();
    let start = Instant::now();
    for &plant in &plants {
        black_box(foliage.place("oak", plant).unwrap());
    }
    let elapsed = start.elapsed();
    drop(snapshots);
    for _ in plants {
        assert!(foliage.undo());
    }
    elapsed
}

/// What a host pays from the edit to the new batch, for a plant anywhere in the world with a viewer by it.
fn add_one_and_rebuild(criterion: &mut Criterion) {
    for count in [SMALL, LARGE] {
        let side = (f64::from(count) / DENSITY).sqrt().ceil() as i32;
        let layout = Layout::new(TerrainSettings::default()).unwrap();
        let terrain = Terrain::flat(layout, Rect::new([0, 0], [side; 2]), 0.0).unwrap();
        let mut flora = Flora::default();
        flora.foliage.push(Variety::new("oak"));
        let mut world = World::new(terrain, flora).unwrap();
        let mut plants = scattered(count);
        world.edit_foliage(|foliage, _| {
            for plant in plants.by_ref().take(count as usize) {
                foliage.place("oak", plant).unwrap();
            }
        });
        let mut settings = RuntimeSettings::default();
        settings.threads = Threads::None;
        let mut runtime = Runtime::new(world, settings).unwrap();

        // The last components are partial and so cheaper, and the small world has a larger share of them.
        let whole = f64::from(side / 126 * 126);
        let mut plants = plants.filter(|plant| plant.position().iter().all(|&at| at < whole));
        let mut add = |plant: Plant| {
            let viewers = [[plant.position()[0], 2.0, plant.position()[1]]];
            runtime.flush(&viewers).unwrap().for_each(drop);
            let start = Instant::now();
            runtime.world_mut().edit_foliage(|foliage, _| foliage.place("oak", plant)).unwrap();
            assert_eq!(runtime.flush(&viewers).unwrap().count(), 1, "one edit rebuilds one batch");
            let elapsed = start.elapsed();
            assert!(runtime.world_mut().edit_foliage(|foliage, _| foliage.undo()));
            elapsed
        };
        criterion.bench_function(&format!("foliage/add_one_and_rebuild/{count}"), |bencher| {
            bencher.iter_custom(|iterations| plants.by_ref().take(iterations as usize).map(&mut add).sum());
        });
    }
}

fn paint(criterion: &mut Criterion) {
    let layout = Layout::new(TerrainSettings::default()).unwrap();
    let terrain = Terrain::flat(layout, Rect::new([0, 0], [100, 100]), 0.0).unwrap();
    let brush = FoliageBrush::new([50.0, 50.0], 10.0, &PlacementSettings::with_density(3.0));
    let paint = |foliage: &mut Foliage| foliage.paint("fern", &brush, &terrain).unwrap();
    criterion.bench_function("foliage/dab_of_940/bare_ground", |bencher| {
        bencher.iter_batched_ref(Foliage::default, paint, BatchSize::LargeInput);
    });
    let mut full = Foliage::default();
    paint(&mut full);
    criterion.bench_function("foliage/dab_of_940/already_full", |bencher| bencher.iter(|| paint(&mut full)));
}

criterion_group!(benches, add_one, add_one_and_rebuild, paint);
criterion_main!(benches);
