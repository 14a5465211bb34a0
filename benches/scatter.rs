//! Scatter over one component: each sampler, each SIMD level, each kind of mask, and the rules.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use std::hint::black_box;
use sward_scatter::{
    Circle, Exclusion, Frame, Ground, Limits, Obstacles, Placement, PlacementSettings, Sampler, Scatterer,
    Shape, Simd,
};

const QUADS: i32 = 126;
const DENSITY: f64 = 10.0;

fn samples<T>(field: impl Fn(f32, f32) -> T) -> Vec<T> {
    (0..=QUADS)
        .flat_map(|z| (0..=QUADS).map(move |x| (x as f32, z as f32)))
        .map(|(x, z)| field(x, z))
        .collect()
}

/// What one benchmark scatters. The default is a jittered grid under a patchy mask.
struct Case<'a> {
    settings: PlacementSettings,
    simd: Simd,
    mask: Vec<u8>,
    obstacles: Obstacles<'a>,
}

impl Default for Case<'_> {
    fn default() -> Self {
        Self {
            settings: PlacementSettings::with_density(DENSITY),
            simd: Simd::best(),
            mask: samples(|x, z| (128.0 + 560.0 * (x * 0.05).sin() * (z * 0.04).cos()) as u8),
            obstacles: Obstacles::default(),
        }
    }
}

impl Case<'_> {
    fn bench(&self, group: &mut BenchmarkGroup<WallTime>, name: &str) {
        let frame = Frame::new([0.0; 3], [1.0; 2], [0.0, 100.0]).unwrap();
        let heights = samples(|x, z| (32_768.0 + 9_000.0 * (x * 0.04).sin() * (z * 0.05).cos()) as u16);
        let ground =
            Ground::new(frame, [0; 2], [QUADS; 2], &heights).unwrap().with_mask(&self.mask, 1).unwrap();
        let placement = Placement::new(&self.settings, 7, "tuft").unwrap();
        let (mut scatterer, mut instances) = (Scatterer::new(self.simd), Vec::new());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for section in placement.sections(&frame, [0; 2], [QUADS; 2]).iter() {
                    let selection = scatterer.select(&placement, &ground, &section, &self.obstacles);
                    black_box(selection.place([[-0.2, 0.0, -0.2], [0.2, 0.5, 0.2]], &mut instances));
                }
            });
        });
    }
}

/// Throughput is in candidates, of which every case has as many.
fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(format!("scatter/{name}"));
    group.throughput(Throughput::Elements((f64::from(QUADS * QUADS) * DENSITY) as u64));
    group
}

fn samplers(criterion: &mut Criterion) {
    let group = &mut group(criterion, "sampler");
    let mut case = Case::default();
    case.bench(group, "grid");
    case.settings.sampler = Sampler::Halton;
    case.bench(group, "halton");
    let at_one_metre = PlacementSettings::with_min_distance(1.0).points_per_square_metre();
    case.settings = PlacementSettings::with_min_distance((at_one_metre / DENSITY).sqrt());
    case.bench(group, "poisson");
}

fn simd_levels(criterion: &mut Criterion) {
    let group = &mut group(criterion, "simd");
    for simd in Simd::available() {
        Case { simd, ..Case::default() }.bench(group, simd.name());
    }
}

fn masks(criterion: &mut Criterion) {
    let group = &mut group(criterion, "mask");
    for (name, value) in [("zero", 0), ("half", 128), ("full", 255)] {
        Case { mask: samples(|_, _| value), ..Case::default() }.bench(group, name);
    }
}

fn rules(criterion: &mut Criterion) {
    let group = &mut group(criterion, "rules");
    let mut limited = Case::default();
    limited.settings.slope = Limits::new(0.0, 32.0, 5.0);
    limited.settings.altitude = Limits::new(38.0, 62.0, 2.0);
    limited.bench(group, "slope_and_altitude");

    let centers = (0..100).map(|index| [index % 10, index / 10].map(|step| 6.0 + 12.5 * f64::from(step)));
    let clearing = |center| Exclusion::new(Shape::Circle { center, radius: 2.0 }, 1.0).unwrap();
    let exclusions: Vec<_> = centers.clone().map(clearing).collect();
    Case { obstacles: Obstacles::default().with_exclusions(&exclusions), ..Case::default() }
        .bench(group, "exclusions");
    let trunks: Vec<_> = centers.map(|center| Circle { center, radius: 1.5 }).collect();
    Case { obstacles: Obstacles::default().with_circles(&trunks), ..Case::default() }.bench(group, "avoid");
}

criterion_group!(benches, samplers, simd_levels, masks, rules);
criterion_main!(benches);
