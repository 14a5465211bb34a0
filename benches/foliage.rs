//! Adding one plant among ten thousand and among a million at equal density, and painting a dab.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use sward_foliage::{Foliage, FoliageBrush, Plant};
use sward_scatter::PlacementSettings;
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

/// Plants per m².
const DENSITY: f64 = 0.1;
/// Plants that are added before they are undone again, so that the set keeps its size.
const ROUND: u64 = 100;

/// Points of the R2 sequence: each lies far from the last, so a large set gets no help from the cache.
fn scattered(count: u32) -> impl Iterator<Item = Plant> {
    let side = (f64::from(count) / DENSITY).sqrt();
    let steps = [0.754_877_666_246_693, 0.569_840_290_998_053];
    (0u64..).map(move |index| Plant::new(steps.map(|step| (index as f64 * step).fract() * side)))
}

fn add_one(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("foliage/add_one");
    for count in [10_000, 1_000_000] {
        let (mut foliage, mut plants) = (Foliage::default(), scattered(count));
        for plant in plants.by_ref().take(count as usize) {
            foliage.place("oak", plant).unwrap();
        }
        for (name, shared) in [("alone", false), ("under_a_snapshot", true)] {
            group.bench_function(format!("{name}/{count}"), |bencher| {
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

criterion_group!(benches, add_one, paint);
criterion_main!(benches);
