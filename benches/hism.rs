//! Both tree builders, culling and the queries, over a meadow of a million instances.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use glam::DVec3;
use glam::dcamera::rh::{proj::directx, view::look_to_mat4};
use std::hint::black_box;
use sward_hism::{Bounds, Distances, Scratch, Tree, View, frustum_planes};

const COUNT: u32 = 1 << 20;
/// Metres, for 10 plants on each square metre.
const SIDE: f32 = 324.0;
const REACH: Bounds = [[-0.25, 0.0, -0.25], [0.25, 0.5, 0.25]];

/// Points of the R2 sequence, which is even, and has neighbours far apart in its order.
fn meadow() -> Vec<[f32; 3]> {
    let along = |index: u32, step: f64| (f64::from(index) * step).fract() as f32 * SIDE;
    (0..COUNT)
        .map(|index| [along(index, 0.754_877_666_246_693), 0.0, along(index, 0.569_840_290_998_053)])
        .collect()
}

fn boxes(positions: impl Iterator<Item = [f32; 3]>) -> Vec<Bounds> {
    positions.map(|at| REACH.map(|corner| [0, 1, 2].map(|axis| at[axis] + corner[axis]))).collect()
}

fn build(criterion: &mut Criterion) {
    let even = boxes(meadow().into_iter());
    let pull = |at: f32| (at / 40.0).floor() * 1_000.0 + at * 0.2;
    let clumped = boxes(meadow().into_iter().map(|position| position.map(pull)));
    let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
    let mut group = criterion.benchmark_group("hism/build");
    group.throughput(Throughput::Elements(COUNT.into())).sample_size(20);
    for (name, boxes) in [("general_clumped", &clumped), ("general_even", &even)] {
        group.bench_function(name, |bencher| bencher.iter(|| tree.build(boxes, &mut scratch).len()));
    }

    tree.build(&even, &mut scratch);
    let leaves = tree.nodes().iter().filter(|node| node.is_leaf());
    let leaves: Vec<_> = leaves.map(|leaf| (leaf.bounds(), leaf.instances().len() as u32)).collect();
    group.bench_function("linear", |bencher| {
        bencher.iter(|| black_box(&mut tree).build_from_leaves(leaves.iter().copied()));
    });
    group.finish();
}

fn cull_and_query(criterion: &mut Criterion) {
    let (positions, mut tree, mut scratch) = (meadow(), Tree::default(), Scratch::default());
    let order = tree.build(&boxes(positions.iter().copied()), &mut scratch);
    let ranks =
        tree.leaves().flat_map(|leaf| (0..leaf.len()).map(move |place| (place * 256 / leaf.len()) as u8));
    let plants: Vec<_> = order.iter().map(|&old| positions[old as usize]).zip(ranks).collect();

    let eye = [SIDE / 2.0, 1.7, SIDE / 2.0];
    let view = look_to_mat4(eye.map(f64::from).into(), DVec3::new(0.8, 0.0, 0.6), DVec3::Y);
    let projection = directx::perspective(90_f64.to_radians(), 1.0, 0.1, 1_000.0);
    let planes = frustum_planes((projection * view).to_cols_array_2d());
    let view = View::new(&planes, eye.map(f64::from));
    let distances = Distances::new(&[20.0, 45.0], Some([60.0, 80.0])).with_reach(REACH);

    let mut found = 0;
    let mut count = |range: std::ops::Range<u32>| found = black_box(found + range.len());
    let mut group = criterion.benchmark_group("hism");
    group.bench_function("cull", |bencher| {
        let plant = |index| plants[index as usize];
        bencher.iter(|| tree.cull(black_box(&view), [0.0; 3], &distances, plant, |range, _| count(range)));
    });
    group.bench_function("query_box", |bencher| {
        bencher.iter(|| tree.query_box(black_box([[100.0, 0.0, 100.0], [110.0, 2.0, 110.0]]), &mut count));
    });
    group.bench_function("query_sphere", |bencher| {
        bencher.iter(|| tree.query_sphere(black_box(eye), 5.0, &mut count));
    });
    group.bench_function("query_ray", |bencher| {
        bencher.iter(|| tree.query_ray(black_box(eye), [0.8, -0.02, 0.6], 100.0, &mut count));
    });
    group.finish();
}

criterion_group!(benches, build, cull_and_query);
criterion_main!(benches);
