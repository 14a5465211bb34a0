//! The tick, culling of all live batches, and queries.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use std::hint::black_box;
use sward_runtime::{
    Brush, Flora, GrassType, Layout, PlacementSettings, Rect, Runtime, RuntimeSettings, Terrain, Threads,
    Variety, View, World,
};

const EYE: [f64; 3] = [500.0, 12.0, 500.0];

/// Grass that keeps clear of a wood.
fn world() -> World {
    let terrain =
        Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [1008, 1008]), 10.0)
            .unwrap();
    let oak =
        Variety::new("oak").with_placement(PlacementSettings::with_min_distance(6.0)).with_cull(300.0, 400.0);
    let tuft = Variety::new("tuft").with_density(10.0).avoiding("oak", 1.5);
    World::new(terrain, Flora::new(7).with_grass(GrassType::new("wood").with_variety(oak).with_variety(tuft)))
        .unwrap()
}

fn ticks(criterion: &mut Criterion) {
    let mut runtime = Runtime::new(world(), RuntimeSettings::with_threads(Threads::None)).unwrap();
    runtime.flush(&[EYE]).unwrap().for_each(drop);
    criterion.bench_function("tick/idle", |b| b.iter(|| runtime.tick(&[EYE]).unwrap().len()));
    criterion.bench_function("cull/all live batches", |b| {
        let ahead = [[0.7, 0.0, 0.7, -700.0], [0.7, 0.0, -0.7, 0.0]];
        b.iter(|| runtime.cull(&View::new(&ahead, EYE), |_, range, lod| _ = black_box((range, lod))));
    });
    let mut sway = 2.5;
    criterion.bench_function("tick/survey", |b| {
        b.iter(|| {
            sway = -sway;
            runtime.tick(&[[EYE[0] + sway, EYE[1], EYE[2]]]).unwrap().len()
        });
    });
    criterion.bench_function("flush/after a 5 m dab", |b| {
        b.iter(|| {
            sway = -sway;
            runtime
                .world_mut()
                .edit_terrain(|terrain| terrain.sculpt(&Brush::new([480.0, 480.0], 5.0), sway))
                .unwrap();
            assert!(runtime.flush(&[EYE]).unwrap().len() > 0);
        });
    });
}

fn queries(criterion: &mut Criterion) {
    let world = world();
    criterion.bench_function("query/sphere of 5 m", |b| b.iter(|| world.in_sphere(EYE, 5.0, &[]).unwrap()));
    criterion.bench_function("query/box of 50 m, trees", |b| {
        b.iter(|| world.in_box([475.0, 0.0, 475.0], [525.0; 3], &["oak"]).unwrap())
    });
    criterion
        .bench_function("query/nearest tree", |b| b.iter(|| world.nearest(EYE, 100.0, &["oak"]).unwrap()));
    criterion.bench_function("query/ray of 100 m, trees", |b| {
        b.iter(|| world.raycast([500.0, 10.5, 500.0], [1.0, 0.0, 0.3], 100.0, &["oak"]).unwrap())
    });
}

criterion_group!(benches, ticks, queries);
criterion_main!(benches);
